"""A Doc's words with their brackets, list markers and stops. Ranges count words, not spaces."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from spacy.attrs import IDX
from spacy.tokens import Doc, Span

from ..annotations.duties import Duty
from ..annotations.sentences import sentence_flags
from ..annotations.span_rows import cached_text
from ..letters import plain_letters
from ..structure.words import find_words


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


JOINERS = word_set("and or nor but and/or")
MODALS = word_set("shall will must may agrees agree undertakes covenants")
# The words between a party and its action that only give the modality.
CUES = MODALS | word_set(
    "to not also then further hereby be is are has have the right required entitled either both "
    "otherwise thereafter it they he she else can"
)
SUBORDINATORS = word_set(
    "if unless when whenever where while until once because provided except whether so insofar"
)
PREPOSITIONS = word_set(
    "of in on at by for from to with within without under upon during after before prior pursuant "
    "against as into through throughout among between over following subject regarding concerning "
    "than per via"
)
RELATIVES = word_set("that which who whom whose")
ONLY = word_set("only solely exclusively")
_MARKER = re.compile(r"(?<![^\s,;:])\(?(?:\d\d?|([a-z])\1?|[ivx]{1,5})\)(?![(,.)])", re.IGNORECASE)
# "Section 4 (b)" and "ten (10) days" open no item.
_NO_ITEM = re.compile(
    r"(?:\b(?:(?:sub)?(?:section|clause|paragraph)s?|one|two|three|four|five|six|seven|eight|nine"
    r"|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|once|twice)"
    r"|\d\.\d+|\([^)]*\w)\s+$",
    re.IGNORECASE,
)
_LONGEST_BRACKET = 120


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and not word.endswith(("ply", "embly", "july", "mily"))


class Row(NamedTuple):
    """A duty as ranges of words."""

    modality: str
    trigger: range
    action: range
    party: range | None
    conditions: list[range]
    times: list[range]

    @property
    def parts(self) -> list[range]:
        return [self.action, *filter(None, [self.party]), *self.conditions, *self.times]


class Wording:
    """closes: For each opening bracket, the word that closes it.

    markers: For each word of a list marker such as "(b)", the marker's label.
    """

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        texts, begun, ended = find_words(text := cached_text(doc))
        self.text = [*map(str.lower, texts)]
        starts: list[int] = begun.tolist()
        offsets = doc.to_array(IDX).astype("int64")
        # The first and the last token of each word.
        self._firsts: list[int] = (offsets.searchsorted(begun, side="right") - 1).tolist()
        self._lasts: list[int] = (offsets.searchsorted(ended) - 1).tolist()
        sentence = sentence_flags(doc).cumsum()[self._firsts].tolist()
        self.opens = {0, len(self.text)} | {
            i for i in range(1, len(sentence)) if sentence[i] != sentence[i - 1]
        }
        self.markers: dict[int, str] = {}
        for match in _MARKER.finditer(text):
            first, end = (bisect_left(starts, offset) for offset in match.span())
            lead = text[max(match.start() - 30, 0) : match.start()]
            if first in self.opens or not _NO_ITEM.search(plain_letters(lead)):
                self.markers |= dict.fromkeys(range(first, end), match[0].strip("()"))
        self.closes: dict[int, int] = {}
        opened: list[int] = []
        for i, word in enumerate(self.text):
            if word in ("(", "[") and i not in self.markers:
                opened.append(i)
            elif word in (")", "]") and i not in self.markers and opened:
                start = opened.pop()
                if i - start <= _LONGEST_BRACKET:
                    self.closes[start] = i

    def __getitem__(self, i: int) -> str:
        return self.text[i] if 0 <= i < len(self.text) else ""

    def among(self, words: range) -> set[str]:
        return set(self.text[words.start : words.stop])

    def is_word(self, i: int) -> bool:
        return i not in self.markers and any(map(str.isalnum, self[i]))

    def is_stop(self, i: int) -> bool:
        """Whether a clause ends before this word."""
        return i in self.opens or self[i] in (";", ":", ".", "")

    def trimmed(self, words: range) -> range:
        """Without the punctuation, markers and joiners at either end."""
        start, stop = words.start, words.stop

        def is_edge(i: int, kept: str) -> bool:
            return (
                i in self.markers
                or self[i] in JOINERS
                or self[i] in ",;:.-–—/()[]"
                and self[i] not in kept
            )

        while start < stop and is_edge(start, "([" if self.closes.get(start, stop) < stop else ""):
            start += 1
        closed = {self.closes.get(i) for i in range(start, stop)}
        while start < stop and is_edge(stop - 1, ")]" if stop - 1 in closed else ""):
            stop -= 1
        return range(start, stop)

    def locate(self, span: Span) -> range:
        return range(bisect_left(self._lasts, span.start), bisect_left(self._firsts, span.end))

    def span(self, words: range) -> Span:
        return self.doc[self._firsts[words[0]] : self._lasts[words[-1]] + 1]

    def row(self, duty: Duty) -> Row:
        lists = ([*map(self.locate, own)] for own in (duty.conditions, duty.times))
        party = None if duty.party is None else self.locate(duty.party)
        return Row(
            duty.modality, self.locate(duty.trigger), self.locate(duty.action), party, *lists
        )

    def with_parts(self, duty: Duty, row: Row) -> Duty:
        return replace(
            duty,
            action=self.span(row.action),
            party=duty.party if row.party else None,
            conditions=[*map(self.span, row.conditions)],
            times=[*map(self.span, row.times)],
        )

    def seam(self, first: Row, second: Row) -> int:
        """Where the words of one duty give way to those of the next: at their joiner, if any."""
        start = first.action.stop
        later = (part.start for part in second.parts if part.start >= start)
        own = [i for i in later if not any(i in part for part in first.parts)]
        # The nearest name of the party may stand in the item before.
        party = second.party or range(-1, -1)
        if party.start in own and ";" in self.among(range(party.stop, second.action.start)):
            own.remove(party.start)
        opening = min([max(second.action.start, start), *own])
        start = max([start, *(part.stop for part in first.parts if part.stop <= opening)])
        if opening in self.opens:
            return opening
        is_cue, fallback = True, None
        for i in range(opening - 1, start - 1, -1):
            after = self[i + 1]
            opens_phrase = after == "," or i + 1 in self.markers or self[i - 1] in (",", ";")
            if self[i] in JOINERS and (is_cue or opens_phrase) or self[i] in (";", "provided"):
                return i
            if i in self.markers and i - 1 not in self.markers and self[i - 1] not in JOINERS:
                return i
            if i in self.opens or self[i - 1] in (".", ":"):
                return i
            if fallback is None and self[i] in (",", *RELATIVES, *JOINERS):
                fallback = i
            is_cue &= self[i] in CUES or not self.is_word(i) or self[i].endswith("ly")
        return opening if fallback is None else fallback
