"""The sentences that the components go by, which need not be `doc.sents`."""

from bisect import bisect_right

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Span

from .span_rows import cached_index, read_rows

# Set only on a Doc that came with other sentences, such as a parser's.
SENTENCES = "contract_sentences"


def sentence_flags(doc: Doc) -> NDArray[numpy.bool_]:
    """For each token, whether it starts a sentence."""
    offsets, starts = doc.to_array([IDX, SENT_START]).reshape(-1, 2).astype(numpy.int64).T
    flags = starts == 1
    for row in read_rows(doc, SENTENCES):
        first, last = offsets.searchsorted(row[:2])
        flags[first:last] = False
        flags[first] = True
    return flags


def sentence_around(span: Span) -> Span:
    edges = cached_index(span.doc, (SENTENCES,), _edges)
    first, last = (bisect_right(edges, i) for i in (span.start, span.end - 1))
    return span.doc[edges[first - 1] : edges[last]]


def _edges(doc: Doc) -> list[int]:
    return [0, *numpy.flatnonzero(sentence_flags(doc)).tolist(), len(doc)]
