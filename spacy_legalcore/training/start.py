"""Starting from a released pipeline, whose encoder and tagger hold what its teachers taught."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..models.tagger import WordTagger
from ..models.words import Words
from .fetch import check_out
from .labels import Labels

_PIPELINE = "en_legalcore/pipeline"
_ADVICE = "Run this from the root of a clone that has the project's whole history."


def load_start(source: str) -> Language:
    """source: A pipeline's folder, or the commit of this repository that released one."""
    if Path(source).is_dir():
        return spacy.load(source)
    with TemporaryDirectory(prefix="legalcore-") as scratch:
        check_out(".", source, _PIPELINE, scratch, _ADVICE)
        return spacy.load(Path(scratch) / _PIPELINE)


def copy_weights(source: Any, target: Any, names: Sequence[str]) -> None:
    for name in names:
        target.get_pipe(name).model.from_bytes(source.get_pipe(name).model.to_bytes())


def tag_with(nlp: Any, doc: Doc) -> Labels:
    """The tagger's probabilities, in the full convention."""
    copy = nlp.get_pipe("event_encoder")(doc.copy())
    words = Words(copy)
    features = WordTagger.featurize(words, verbs_only=False)
    return Labels(nlp.get_pipe("event_tagger").probabilities(copy, words, features))
