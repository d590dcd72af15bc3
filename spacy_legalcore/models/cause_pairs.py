"""The sentences that may provide for an event, and what ties each of them to it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ..annotations.stored_causes import EVENT_TYPES, GROUNDS
from .lexicon import CONTENT
from .named_grounds import NamedGrounds
from .words import Ints, Words, one_table

# A sentence's labels: the types of its causes, then the grounds on which it lets a party terminate.
LABELS = (*EVENT_TYPES, *GROUNDS)
TERMINATION = EVENT_TYPES.index("termination")

# An event has a bounded number of candidates, so that time is linear in a contract's length.
_BEFORE, _AFTER, _MOST_OF_A_KIND, _REACH = 10, 4, 24, 600
_MAX_EVENT_WORDS, _MAX_SENTENCE_WORDS, _MARGIN = 40, 200, 8
_RECENT = 4
_DISTANCES = (-60, -20, -8, -3, -1, 0, 2, 4, 9, 21, 61)
_SHARES = (0.01, 0.15, 0.3, 0.5, 0.8)
_RANKS = (1, 2, 4, 8, 16)
PAIR_SIZES = (12, 4, 6, 6, 6, 6, 6, 6, 6, 2, 2, 3, 2)


class Event(NamedTuple):
    """The sentence that reacts, the type's place in EVENT_TYPES, and the event's words."""

    sentence: int
    type: int
    start: int
    end: int


class _Index:
    """The sentences that hold each root, or each stem."""

    def __init__(self, keys: Ints, is_content: NDArray, sentence_of: Ints, n: int) -> None:
        self.n = n
        self.keys = numpy.where(is_content, numpy.unique(keys, return_inverse=True)[1], -1)
        self.postings = numpy.unique((self.keys * n + sentence_of)[is_content])

    def shared(self, start: int, end: int, first: int, last: int) -> NDArray:
        """What share of these words each sentence in first:last has. Rare words count for more."""
        keys = numpy.unique(self.keys[start:end])
        keys = keys[keys >= 0] * self.n
        lows, highs = numpy.searchsorted(self.postings, (keys + first, keys + last))
        counts = highs - lows
        weights = numpy.log((last - first + 1) / numpy.maximum(counts, 1))
        places = numpy.repeat(lows - counts.cumsum() + counts, counts) + numpy.arange(counts.sum())
        sentences = self.postings[places] % self.n - first
        totals = numpy.bincount(sentences, weights.repeat(counts), last - first)
        return totals / max(weights.sum(), 1e-6)


class Candidates:
    """labels: Which of LABELS each sentence has.

    citations: Rows of a citation's first word and the word range of a section that it names.
    """

    def __init__(self, words: Words, labels: NDArray[numpy.bool_], citations: Ints) -> None:
        self.words = words
        self.edges = numpy.append(numpy.flatnonzero(words.opens_sentence), len(words))
        self.sentence_of = numpy.cumsum(words.opens_sentence) - 1
        self.types, self.grounds = numpy.hsplit(labels, [len(EVENT_TYPES)])
        self.rights = numpy.flatnonzero(self.grounds.any(axis=1))
        self.citations = citations[numpy.argsort(citations[:, 0], kind="stable")]
        self.named = NamedGrounds(words)
        is_content = words.column("role") == CONTENT
        self.roots, self.stems = (
            _Index(words.column(field), is_content, self.sentence_of, len(labels))
            for field in ("root", "stem")
        )
        self.is_such = words.is_one_of({"such", "said"})

    def __call__(self, events: Sequence[Event]) -> tuple[Ints, Ints]:
        """Rows of an event's number and a sentence's, and the features of each such pair."""
        pairs, features = [numpy.zeros((0, 2), "q")], [numpy.zeros((0, len(PAIR_SIZES)), "q")]
        for i, event in enumerate(events):
            others, own = self._describe(event)
            pairs.append(numpy.stack([numpy.full(len(others), i), others], axis=1))
            features.append(own)
        return numpy.concatenate(pairs), numpy.concatenate(features)

    def _describe(self, event: Event) -> tuple[Ints, Ints]:
        words, own, start = self.words, event.sentence, event.start
        end = min(event.end, start + _MAX_EVENT_WORDS)
        holder = self.sentence_of[start]
        opening = max(self.edges[holder], start - _MAX_SENTENCE_WORDS)
        close = min(self.edges[holder + 1], start + _MAX_SENTENCE_WORDS)
        wide_end = min(end + _MARGIN, close)
        around = slice(max(start - _MARGIN, opening), wide_end)
        first, last = max(own - _REACH, 0), min(own + _REACH, len(self.types))
        by_root, by_stem, by_wide, by_sentence = shares = (
            self.roots.shared(start, end, first, last),
            self.stems.shared(start, end, first, last),
            self.roots.shared(around.start, around.stop, first, last),
            self.roots.shared(opening, close, first, last),
        )
        cited = self.citations[slice(*numpy.searchsorted(self.citations[:, 0], (opening, close)))]
        cited = cited[:_MOST_OF_A_KIND]
        nearness = 0.3 / (3 + abs(numpy.arange(first, last) - own)) ** 0.5
        likeness = by_root + by_stem + by_sentence + nearness
        at = numpy.searchsorted(self.rights, own)
        chosen = [
            numpy.arange(max(own - _BEFORE, 0), min(own + _AFTER + 1, last)),
            first + numpy.argsort(-likeness, kind="stable")[:_MOST_OF_A_KIND],
            *(numpy.unique(self.sentence_of[a : min(b, a + 600)]) for _, a, b in cited),
        ]
        if event.type == TERMINATION:
            chosen.append(self.rights[max(at - _MOST_OF_A_KIND, 0) : at + _MOST_OF_A_KIND])
        others = numpy.setdiff1d(numpy.concatenate(chosen), own)
        is_cited = (self.edges[others + 1, None] > cited[:, 1]) & (
            self.edges[others, None] < cited[:, 2]
        )
        if event.type == TERMINATION:
            is_out = is_cited[:, self.named.excepts_section[cited[:, 0]]].any(axis=1)
            is_out |= self.named.rule_out(opening, close, self.grounds[others], others)
            others, is_cited = others[~is_out], is_cited[~is_out]

        def near(values: NDArray) -> NDArray:
            return values[(others - first).clip(0, last - first - 1)] * (
                (first <= others) & (others < last)
            )

        here, there = self.edges[own], self.edges[others]
        in_event = (start <= cited[:, 0]) & (cited[:, 0] < wide_end)
        is_right = self.grounds[others].any(axis=1)
        columns: list[Any] = [
            numpy.digitize(others - own, _DISTANCES),
            (words.top_section[there] == words.top_section[here]) * 1
            + (words.headings[there, 0, 0] == words.headings[here, 0, 0])
            + (words.section[there] == words.section[here]),
            numpy.select(
                [is_cited[:, in_event].any(axis=1), is_cited.any(axis=1)],
                [5, 3 + in_event.any()],
                (len(cited) > 0) + int(in_event.any()),
            ),
            *(numpy.digitize(near(share), _SHARES) for share in shares),
            *(
                numpy.digitize(numpy.argsort(numpy.argsort(-share, kind="stable")), _RANKS)
                for share in (near(likeness), near(by_wide + nearness))
            ),
            is_right,
            self.types[others, event.type],
            (holder != own) * (1 + (others == holder)),
            numpy.full(len(others), self.grounds[own].any()),
        ]
        is_meant: Any = numpy.ones(len(others), dtype=bool)
        if event.type == TERMINATION:
            # Words that say which termination is meant leave no other.
            is_named = is_right & is_cited[:, cited[:, 0] >= start].any(axis=1) & in_event.any()
            is_recent = is_right & (own - _RECENT <= others) & (others < own)
            if is_named.any():
                is_meant = is_named
            elif is_recent.any() and self.is_such[max(start - _RECENT, opening) : end].any():
                is_meant = is_recent
        return others[is_meant], one_table(columns, PAIR_SIZES)[is_meant]
