"""A contract's text with its typography taken out, so that no later rule can depend on it."""

import re
from functools import lru_cache

import numpy as np

from ..letters import PlainLetters
from .capitals import restore_case
from .lines import find_heading_breaks, is_double_spaced

_MARKUP = re.compile(r"</?(?:span|a|b|i|u|em|strong|br|p|sup|PAGE)(?:\s[^<>]{0,200})?/?>")
_EMPHASIS = re.compile(r"_(?:(?<!\w_)_?(?=[^\W_])|(?<=[^\s_]_)_?(?!\w))")
_MARKDOWN_HEADING = re.compile(r"#(?<![^\n\ufeff]#)#{0,5}(?=[^\S\n])[^\n]*")
_BULLET = re.compile(r"\n[^\S\n]*+([-+•])(?=[^\S\n]++\**\(?\w{1,4}[.)])")

_SPACE, _LINE, _PARAGRAPH, _DROPPED = map(ord, " \r\n\0")
# In the table every line ending is "\r" and a paragraph separator is "\n".
_PLAIN = np.arange(0x10000, dtype=np.uint32)
for _characters, _plain in {
    "\t\v\x1c\x1d\x1e\x1f\xa0\u1680\u202f\u205f\u3000": " ",
    "".join(map(chr, range(0x2000, 0x200B))): " ",
    "\n\f\x85\u2028": "\r",
    "\u2029": "\n",
    "“”„": '"',
    "‘’": "'",
    "‐‑–—": "-",
    "*\\\ufeff": "\0",
}.items():
    _PLAIN[list(map(ord, _characters))] = ord(_plain)


class FlatText:
    """Words parted by one space, paragraphs by one "\\n", with straight quotes and no markup.

    A lone line break counts as a space, except around a line that is plainly a heading. Ligatures
    are spelt out, and prose in capitals has its usual case.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        plain = PlainLetters(source)
        original = np.frombuffer(plain.text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        codes = _PLAIN.take(original, mode="clip")
        codes[:-1][(original[:-1] == ord("\r")) & (original[1:] == ord("\n"))] = _DROPPED
        _drop_markup(plain.text, codes)
        kept = np.flatnonzero(codes != _DROPPED)
        spacing = 2 if is_double_spaced(plain.text) else 1
        codes, kept = _collapse_spaces(codes.take(kept), kept, spacing)
        self.offsets = plain.offsets.take(kept)
        """Where each character of `text` stands in the source."""
        codes[find_heading_breaks(_decode(codes))] = _PARAGRAPH
        self._line_ends = codes == _LINE
        codes[self._line_ends] = _SPACE
        self.text = restore_case(_decode(codes))

    def locate_start(self, position: int) -> int:
        """Where the word at `position` starts in the source, with the markup that opens it."""
        offset = self.offsets.item(position)
        gap_start = self.offsets.item(position - 1) if position else 0
        if offset - gap_start < 2 or (position and self.text[position - 1] not in " \n"):
            return offset
        gap = self.source[gap_start:offset].rpartition("\n")[2]
        return offset - len(gap.lstrip("\ufeff").lstrip())

    def locate_end(self, position: int) -> int:
        """Where the last word before `position` ends in the source, with its closing markup."""
        position -= self.text[position - 1] in " \n"
        if position < len(self.text) and self.text[position] in " \n":
            return self.offsets.item(position)
        return self.offsets.item(position - 1) + 1

    def indent(self, position: int) -> int | None:
        """How far the word at `position` is indented, or None if it does not begin a line."""
        if position and self.text[position - 1] != "\n" and not self._line_ends[position - 1]:
            return None
        gap = self.source[self.offsets[position - 1] if position else 0 : self.offsets[position]]
        margin = gap.rpartition("\n")[2].lstrip("\ufeff").expandtabs(4)
        return len(margin) - len(margin.lstrip())


def _drop_markup(source: str, codes: np.ndarray) -> None:
    for pattern in (_MARKUP, _EMPHASIS):
        for match in pattern.finditer(source):
            codes[match.start() : match.end()] = _DROPPED
    for match in _BULLET.finditer(source):
        codes[match.start(1)] = _SPACE
    for match in _MARKDOWN_HEADING.finditer(source):
        start, end = match.span()
        codes[start : end - len(match[0].lstrip("#"))] = _PARAGRAPH
        codes[end : end + 1] = _PARAGRAPH


def _collapse_spaces(
    codes: np.ndarray, offsets: np.ndarray, spacing: int
) -> tuple[np.ndarray, np.ndarray]:
    """Keep one character for each run of white space, and none at either end.

    spacing (int): How many line breaks end a line. Any more end a paragraph.
    """
    blank = (codes == _SPACE) | (codes == _LINE) | (codes == _PARAGRAPH)
    keep = ~blank
    keep[1:] |= ~blank[:-1]
    kept = np.flatnonzero(keep)
    flat = codes.take(kept)
    breaks = np.flatnonzero(blank & (codes != _SPACE))
    runs = np.searchsorted(kept, breaks, side="right") - 1
    breaks, runs = breaks[runs >= 0], runs[runs >= 0]
    flat[runs] = _LINE
    flat[runs[spacing:][runs[spacing:] == runs[:-spacing]]] = _PARAGRAPH
    flat[runs[codes[breaks] == _PARAGRAPH]] = _PARAGRAPH
    length = len(kept) - int(len(kept) > 0 and blank[-1])
    return flat[:length], offsets.take(kept[:length])


def _decode(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


# The components ask for the same text in turn.
shared_flat_text = lru_cache(maxsize=1)(FlatText)
