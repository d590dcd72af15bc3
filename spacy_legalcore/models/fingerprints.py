"""Recognising a document by its wording, whatever its name, spacing or small repairs."""

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from spacy.tokens import Doc

from .lexicon import SYMBOL
from .words import Words

_PHRASE_WORDS = 8
_MARKS = 24
# A text that holds more than this share of a document's phrases is that document, or its twin.
_COPY_SHARE = 0.75


def phrases(words: Words) -> set[int]:
    """A hash of each run of eight words."""
    lower = words.column("lower")[words.column("case") != SYMBOL]
    if len(lower) < _PHRASE_WORDS:
        return set()
    hashes = sliding_window_view(lower, _PHRASE_WORDS) @ 31 ** numpy.arange(_PHRASE_WORDS)
    return set((hashes & (2**48 - 1)).tolist())


def fingerprint(doc: Doc) -> list[int]:
    """The lowest hashes, which are the same sample of phrases in every copy."""
    return sorted(phrases(Words(doc)))[:_MARKS]


def is_among(doc: Doc, marks: set[int]) -> bool:
    """Whether the document's fingerprint is one of those that were pooled in `marks`."""
    own = fingerprint(doc)
    return len(marks.intersection(own)) > _COPY_SHARE * len(own)
