"""Superscripts, which must not join the word or number before them."""

import re
from collections.abc import Container

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = re.compile(rf"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}|[{_DIGITS}]+")
LOWERED = str.maketrans(_DIGITS, "0123456789")
_UNMARKED = str.maketrans("", "", _OPEN + _CLOSE)
_NOTE_MARK = re.compile(
    r"[(\[]?(?:[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*|[*†‡§¶]{1,3}|[a-z]|[ivx]{2,4})[)\]]?"
)
_UNIT = re.compile(r"(?:\d|\b)(?:[ck]?m|mm|ft|yd)$")


def raised(text: str) -> str:
    """Mark text as a superscript, for `lower_raised`."""
    return f"{_OPEN}{text}{_CLOSE}"


def is_note_mark(text: str) -> bool:
    return _NOTE_MARK.fullmatch(text) is not None


def lower_raised(text: str, doubts: list[str], notes: Container[str] = ()) -> str:
    """Leave out note marks, and put other superscripts on the line.

    doubts: Gains a warning for each mark on a number, since that may be a power.
    notes: The marks that are known to have a note, and so raise no doubt.
    """

    def lower(match: re.Match[str]) -> str:
        inner = match[0].translate(_UNMARKED)
        mark = inner.strip().translate(LOWERED)
        before = match.string[max(match.start() - 20, 0) : match.start()].translate(_UNMARKED)
        after = match.string[match.end() : match.end() + 1]
        if mark in ("2", "3") and _UNIT.search(before):
            return inner.replace(mark, _DIGITS[int(mark)])
        if mark.isdecimal() and after in ("/", "⁄"):
            return f" {mark}" if before[-1:].isdecimal() else mark
        if not is_note_mark(mark) or before.endswith(tuple("$£€(")):
            return f" {inner}" if before[-1:].isdecimal() and mark[:1].isdecimal() else inner
        if not before.rpartition("\n")[2].strip():
            return f"{mark} "  # A note's own number, or a clause's.
        number = re.search(r"\d[\d,.]*(?<=\d)$", before.rstrip())
        if number and mark.isdecimal() and mark not in notes:
            doubts.append(f'the raised "{mark}" after "{number[0]}" is left out as a note\'s mark')
        return " " if inner != inner.strip() or after.isalnum() else ""

    return _RAISED.sub(lower, text.replace(_CLOSE + _OPEN, "")).translate(_UNMARKED)
