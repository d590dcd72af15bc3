"""What each open list's lead-in hands to its items."""

import re

from .acts import Act

_FIRST_MARKS = frozenset(["a", "i", "1", "a.", "i.", "1."])
_ROMAN = re.compile(r"[ivx]+\.?")


class Lists:
    """Lists are told apart by the style of their marks: (a), (i), 1., 3.1 or a bullet."""

    def __init__(self) -> None:
        self._lead_ins: dict[str, tuple[Act | None, int | None]] = {}
        self._last_letter = ""

    def opens(self, mark: str, after_colon: bool) -> bool:
        """Whether the mark is the first of a list."""
        if mark == "i" and self._last_letter == "h":
            return after_colon
        return after_colon or mark in _FIRST_MARKS

    def start(self, mark: str, cue: Act | None, clause_kind: int | None) -> None:
        self._last_letter = mark if self._style(mark) == "a" else self._last_letter
        self._lead_ins[self._style(mark)] = (cue, clause_kind)

    def resume(self, mark: str) -> tuple[Act | None, int | None]:
        """The cue and the kind of clause that the item takes from its lead-in."""
        style = self._style(mark)
        if style == "a":
            self._last_letter = mark
        return self._lead_ins.get(style, (None, None))

    def _style(self, mark: str) -> str:
        dot = "." if mark.endswith(".") else ""
        if mark[0].isdecimal():
            return mark.rstrip(".").rpartition(".")[0] + "#" + dot
        follows_letter = len(mark) == 1 and self._last_letter in (mark, chr(ord(mark) - 1))
        if _ROMAN.fullmatch(mark) and not follows_letter:
            return "i" + dot
        return "a" + dot if mark[0].isalpha() else mark
