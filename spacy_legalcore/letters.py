"""A text with its ligatures spelt out and its soft hyphens gone, and the way back."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
# A word that breaks at a soft hyphen goes on in the next line.
_TYPESET = re.compile(r"[ﬀ-ﬆ\xad\u200b\u2060](?:(?<=\w\xad)[ \t]{0,9}[\r\n]\s{0,80}(?=[^\W\d_]))?")

Finder = TypeVar("Finder", bound=Callable[..., list[Any]])


def plain_letters(text: str) -> str:
    return text if text.isascii() else _TYPESET.sub(lambda own: _LIGATURES.get(own[0], ""), text)


class PlainLetters:
    """offsets: Where each character of `text` stands in the source, and then the source's end."""

    def __init__(self, source: str) -> None:
        self.text = plain_letters(source)
        self.offsets = np.arange(len(source) + 1)
        if self.text != source:
            widths = np.ones(len(source) + 1, dtype=np.int64)
            for match in _TYPESET.finditer(source):
                widths[match.start() : match.end()] = len(_LIGATURES.get(match[0], ""))
            self.offsets = self.offsets.repeat(widths)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """A range of `text` as a range of the source."""
        first = self.offsets.item(start)
        return first, self.offsets.item(end - 1) + 1 if start < end else first


def in_plain_letters(find: Finder) -> Finder:
    """Let a finder, whose matches have `start` and `end`, see through the typesetting."""

    @wraps(find)
    def find_plain(text: str, *args: Any, **kwargs: Any) -> list[Any]:
        if plain_letters(text) == text:
            return find(text, *args, **kwargs)
        plain = PlainLetters(text)
        matches = find(plain.text, *args, **kwargs)
        places = (plain.locate(match.start, match.end) for match in matches)
        return [m._replace(start=a, end=b) for m, (a, b) in zip(matches, places, strict=True)]

    return cast(Finder, find_plain)
