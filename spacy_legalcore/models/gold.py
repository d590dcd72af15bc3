"""A reference Doc's annotations as training targets for the words that the model sees."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..annotations.conventions import Convention, get_convention
from ..annotations.events import EventIndex
from ..errors import AnnotationError
from .tagger import tag_targets
from .words import Ints, Words

# Losses are sums over a fixed divisor, so that a short document does not weigh as much as a long.
WORDS_PER_LOSS = 1000


class Gold(NamedTuple):
    tags: NDArray[numpy.float32]
    mentions: Ints
    cluster_ids: Ints
    lost_mentions: int
    lost_links: int


def align_gold(reference: Doc, predicted: Doc, words: Words) -> Gold:
    """Align by character. Words that hold only part of a mention are left out of the loss."""
    if reference is not predicted and reference.text != predicted.text:
        raise AnnotationError("An example's two Docs must have the same text.")
    index = EventIndex(reference)
    tokens, cluster_ids = [], []
    unknown: list[int] = []
    for row, cluster in zip(index.rows, index.cluster_of, strict=True):
        span = predicted.char_span(row.start_char, row.end_char, alignment_mode="expand")
        assert span is not None  # "expand" always finds tokens
        start, end = words.from_tokens(numpy.array([span.start, span.end]))
        if (span.start_char, span.end_char) == row[:2] and start < end:
            tokens.append((start, end))
            cluster_ids.append(cluster[0])
        else:
            unknown.extend(range(start, end))
    mentions = numpy.array(tokens, dtype=numpy.int64).reshape(-1, 2)
    tags = tag_targets(len(words), mentions)
    tags[unknown] = 0
    tags *= get_convention(reference) != Convention.MODEL_LABELLED
    return Gold(
        tags,
        mentions,
        numpy.array(cluster_ids, dtype=numpy.int64),
        len(index.rows) - len(mentions),
        len(index.links) - (len(mentions) - len(set(cluster_ids))),
    )
