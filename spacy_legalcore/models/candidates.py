"""The earlier mentions that each mention is compared with."""

import numpy

from .citations import cited_ranges, lies_in
from .words import Ints, Words

# A section's window reaches this many words into the section before it.
_NEARBY_WORDS = 60
# A term is usually defined where it first occurs.
_FIRST_MENTIONS = 2


def find_candidates(
    words: Words, mentions: Ints, *, max_nearby: int | None, max_distant: int, max_cited: int = 0
) -> Ints:
    """One row of earlier mentions for each mention, nearest first and padded with -1.

    max_nearby (Optional[int]): How many to take from the mention's section window. None takes
        every earlier mention, at quadratic cost.
    max_distant (int): How many with the same stem to take from anywhere before it.
    max_cited (int): How many to take from the start of a section that it cites, whatever their
        words.
    """
    n = len(mentions)
    own = numpy.arange(n)[:, None]
    if max_nearby is None:
        return numpy.maximum(own - numpy.arange(1, max(n, 2)), -1)
    heads = mentions[:, 1] - 1
    nearby = numpy.maximum(own - numpy.arange(1, max_nearby + 1), -1)
    sections = words.top_section[heads]
    in_window = (sections[nearby] == sections[own]) | (heads[own] - heads[nearby] <= _NEARBY_WORDS)

    stems = words.column("stem")[heads]
    order = numpy.argsort(stems, kind="stable")
    rank = numpy.argsort(order)[:, None]
    first = numpy.searchsorted(stems[order], stems)[:, None]
    ranks = numpy.hstack(
        [rank - numpy.arange(1, max_distant + 1), first + numpy.arange(_FIRST_MENTIONS)]
    )
    distant = numpy.where((ranks >= first) & (ranks < rank), order[ranks.clip(0, n - 1)], -1)

    offered = [numpy.where(in_window, nearby, -1), distant]
    if max_cited:
        ranges = cited_ranges(words, heads)[:, None]
        cited = numpy.searchsorted(heads, ranges[..., 0]) + numpy.arange(max_cited)
        is_cited = (cited < own) & lies_in(heads.take(cited, mode="clip"), ranges)
        offered.append(numpy.where(is_cited, cited, -1))

    candidates = -numpy.sort(-numpy.hstack(offered), axis=1)
    candidates[:, 1:][candidates[:, 1:] == candidates[:, :-1]] = -1
    return -numpy.sort(-candidates, axis=1)
