"""The section that a mention cites, as in "termination under Section 5.2"."""

import numpy
from numpy.typing import NDArray

from .words import Ints, Words

# How many words after a mention its citation may start.
_REACH = 12


def cited_ranges(words: Words, heads: Ints) -> Ints:
    """For each mention, the word range of the next section cited in its sentence, or (0, 0)."""
    following = numpy.flatnonzero(words.cites[:, 1] > words.cites[:, 0])
    if not len(following):
        return numpy.zeros((len(heads), 2), dtype=numpy.int64)
    at = following.take(numpy.searchsorted(following, heads), mode="clip")
    is_near = (at > heads) & (at - heads <= _REACH) & (words.sentence[at] == words.sentence[heads])
    return words.cites[at] * is_near[:, None]


def lies_in(heads: Ints, ranges: Ints) -> NDArray[numpy.bool_]:
    return (heads >= ranges[..., 0]) & (heads < ranges[..., 1])
