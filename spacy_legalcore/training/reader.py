"""The corpus reader for `spacy train`."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from ..annotations.conventions import VERBS_ONLY, is_verbs_only


@registry.readers("spacy-legalcore.Corpus.v1")
def create_corpus(
    path: Path, full_repeats: int = 1, labelled: Path | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Whole documents from DocBins. The model is told which of them mark only verbs.

    full_repeats (int): How often each full-convention document is given.
    labelled (Optional[Path]): A DocBin of model-labelled passages to add, if the file exists.
    """
    corpus = Corpus(path)

    def read(nlp: Language) -> Iterator[Example]:
        for example in corpus(nlp):
            if is_verbs_only(example.reference):
                example.predicted.cats[VERBS_ONLY] = 1.0
                yield example
            else:
                yield from [example] * full_repeats
        if labelled is not None and Path(labelled).exists():
            yield from Corpus(labelled)(nlp)

    return read
