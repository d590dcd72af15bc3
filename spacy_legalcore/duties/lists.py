"""What each open list's lead-in hands to its items."""

from dataclasses import dataclass
from itertools import pairwise

from ..numerals import ROMAN
from .acts import Act

_NEXT_ROMAN = dict(pairwise(ROMAN))
_FIRST_MARKS = ("a", "i", "1")
_MAX_DEPTH = 6


@dataclass(slots=True)
class LeadIn:
    """mark: That of the latest item. clause_kind: What an item with its own subject is."""

    mark: str
    cue: Act | None
    clause_kind: int | None
    has_colon: bool


class Lists:
    """The open lists, outermost first. An item belongs to the one whose last mark it follows."""

    def __init__(self) -> None:
        self._open: list[LeadIn] = []

    def start(self, lead_in: LeadIn) -> None:
        self._open = [*self._open[-_MAX_DEPTH:], lead_in]

    def resume(self, mark: str) -> LeadIn | None:
        for depth in range(len(self._open) - 1, -1, -1):
            lead_in = self._open[depth]
            if _follows(mark, lead_in.mark):
                lead_in.mark = mark
                del self._open[depth + 1 :]
                return lead_in
        if "." in mark[:-1]:
            self._open = []  # a new numbered section
        return None

    def end_sentence(self) -> None:
        """Only a list that a colon opened has items that are sentences of their own."""
        while self._open and not self._open[-1].has_colon:
            self._open.pop()


def is_first(mark: str) -> bool:
    return mark.rstrip(".") in _FIRST_MARKS


def _follows(mark: str, previous: str) -> bool:
    if not mark[0].isalnum():
        return mark == previous
    if mark.endswith(".") != previous.endswith("."):
        return False
    prefix, _, last = mark.rstrip(".").rpartition(".")
    previous_prefix, _, before = previous.rstrip(".").rpartition(".")
    if last.isdecimal():
        return prefix == previous_prefix and before.isdecimal() and int(last) == int(before) + 1
    if len(last) == len(before) == 1 and ord(last) == ord(before) + 1:
        return True
    return _NEXT_ROMAN.get(before) == last
