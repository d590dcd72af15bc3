"""The corpus reader of the training configs."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Corpus, Example
from spacy.util import registry

from ..annotations.conventions import VERBS_ONLY, is_verbs_only
from ..annotations.copying import slice_doc
from ..annotations.sections import SECTION_TITLES, SECTIONS
from ..models.architectures import VECTORS
from ..models.windows import cut_parts
from ..models.words import Words
from .vectors import StoredVectors


@registry.readers("spacy-legalcore.Corpus.v1")
def create_corpus(
    path: Path | None,
    full_repeats: int = 1,
    labelled: Path | list[Path] | None = None,
    verbs_only_repeats: int = 1,
    max_words: int | None = None,
    vectors: Path | None = None,
    imitate: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """Documents from DocBins. The model is told which of them mark only verbs.

    full_repeats, verbs_only_repeats (int): How often a document of that convention is given.
    labelled (Union[Path, list[Path], None]): DocBins of labelled passages to add, if they exist.
    max_words (Optional[int]): Cut longer documents of `path` between sections, with annotations.
    vectors (Optional[Path]): The folder in which a frozen encoder stored its vectors.
    imitate (bool): Give those as targets for a student encoder, not as input for the heads.
    """
    listed = labelled if isinstance(labelled, list) else [labelled]
    passages = tuple(Path(own) for own in listed if own)
    settings = (path, passages, full_repeats, verbs_only_repeats, max_words, vectors, imitate)
    return lambda nlp: iter(_read_once(nlp, *settings))


# Each component asks for the examples several times when it is initialised.
@lru_cache(maxsize=1)
def _read_once(
    nlp: Language,
    path: Path | None,
    passages: tuple[Path, ...],
    full_repeats: int,
    verbs_only_repeats: int,
    max_words: int | None,
    vectors: Path | None,
    imitate: bool,
) -> list[Example]:
    gold = (example.reference for example in Corpus(path)(nlp)) if path else ()
    counted = [
        (part, verbs_only_repeats if is_verbs_only(doc) else full_repeats)
        for doc in gold
        for part in (_cut(doc, max_words) if max_words else [doc])
    ]
    for own, repeats in Counter(passages).items():
        if own.exists():
            docs = DocBin(store_user_data=True).from_disk(own).get_docs(nlp.vocab)
            counted += [(doc, repeats) for doc in docs]
    stored = vectors and StoredVectors(Path(vectors))
    examples = []
    for doc, repeats in counted:
        example = make_example(nlp, doc)
        if stored:
            side = example.reference if imitate else example.predicted
            side.user_data[VECTORS] = stored[doc]
        examples += [example] * repeats
    return examples


def make_example(nlp: Language, reference: Doc) -> Example:
    """A passage keeps the sentences and sections that it had in its whole contract."""
    if SECTIONS not in reference.spans:
        return Example(tell_convention(nlp.make_doc(reference.text), reference), reference)
    doc = Doc(nlp.vocab, [own.text for own in reference], [bool(t.whitespace_) for t in reference])
    doc.from_array(["SENT_START"], reference.to_array(["SENT_START"]))  # type: ignore[arg-type]
    for key in (SECTIONS, SECTION_TITLES):
        doc.spans[key] = [Span(doc, s.start, s.end, s.label_) for s in reference.spans.get(key, ())]
    return Example(tell_convention(doc, reference), reference)


def tell_convention(doc: Doc, reference: Doc) -> Doc:
    """The model is told of the verbs-only convention, and of no other."""
    if is_verbs_only(reference):
        doc.cats[VERBS_ONLY] = 1.0
    return doc


def _cut(doc: Doc, max_words: int) -> list[Doc]:
    words = Words(doc)
    edges = [words.tokens[first] for first, _ in cut_parts(words, max_words)]
    return [slice_doc(doc[a:b]) for a, b in zip(edges, [*edges[1:], len(doc)], strict=True)]
