"""The earlier words that a window cannot be understood without: headings and lead-ins."""

import numpy

from .words import Ints, Words, shifted

MAX_NESTING = 4
_HEADINGS, _HEADING_WORDS = 2, 6
# Of a long lead-in, its opening has the conditions and its close has the party and the verb.
_OPENING_WORDS, _CLOSING_WORDS = 10, 22


def find_lead_ins(words: Words) -> Ints:
    """For each word, the colon that opens the innermost list around it, or -1."""
    lead_ins = numpy.full(len(words), -1)
    level = 2 * words.outer_depth + words.opens_section
    after_colon = shifted(words.is_one_of({":"}), -1)
    firsts = numpy.flatnonzero(words.opens_section & after_colon & (words.outer_depth > 0))
    for depth in numpy.unique(level[firsts]).tolist():
        outside = numpy.append(numpy.flatnonzero(level < depth), len(words))
        own = firsts[level[firsts] == depth]
        ends = outside[numpy.searchsorted(outside, own)]
        # A later colon in the same list opens no new one.
        ends, first = numpy.unique(ends, return_index=True)
        for start, end in zip(own[first].tolist(), ends.tolist(), strict=True):
            lead_ins[start:end] = start - 1
    return lead_ins


class Contexts:
    def __init__(self, words: Words) -> None:
        self._lead_ins = find_lead_ins(words)
        self._openings = numpy.searchsorted(words.sentence, words.sentence)
        self._headings = words.headings

    def __call__(self, start: int, sizes: Ints, room: int) -> list[int]:
        """The words to put before a window that begins at `start`, within `room` pieces.

        sizes: How many pieces each word has.
        """
        chosen: set[int] = set()
        for stretch in self._stretches(start):
            for word in stretch:
                if word < start and word not in chosen:
                    if sizes[word] > room:
                        return sorted(chosen)
                    chosen.add(word)
                    room -= sizes[word]
        return sorted(chosen)

    def _stretches(self, start: int) -> list[range]:
        """The most telling first."""
        colons: list[int] = []
        colon = self._lead_ins[start]
        while colon >= 0 and len(colons) < MAX_NESTING:
            colons.append(colon)
            colon = self._lead_ins[colon]
        closes = [range(c, max(c - _CLOSING_WORDS, self._openings[c] - 1), -1) for c in colons]
        own = self._openings[start]
        openings = [range(at := self._openings[c], min(at + _OPENING_WORDS, c)) for c in colons]
        headings = [
            range(first, min(last, first + _HEADING_WORDS))
            for first, last in self._headings[start, :_HEADINGS].tolist()
        ]
        sentence = range(own, own + (_OPENING_WORDS if colons else _CLOSING_WORDS))
        return [*closes[:1], *headings, *closes[1:], sentence, *openings]
