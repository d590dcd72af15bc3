"""Printed lines back into paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .contract import Contract
from .furniture import find_furniture
from .paragraphs import ends_clause, is_label, runs_on, starts_with_label

_PROSE_LENGTH = 30
_PARAGRAPH_GAP = 1.3
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")


class Line(NamedTuple):
    """A printed line. Positions are shares of the page's size, from its top left corner."""

    text: str
    left: float
    right: float
    top: float
    bottom: float


class _Measure(NamedTuple):
    """How one page's prose is set."""

    pitch: float
    margin: float
    first_column_margin: float


def reflow(pages: Sequence[Sequence[Line]]) -> Contract:
    """Join each page's lines, given in reading order, leaving out the page furniture."""
    pages = _without_furniture(pages)
    hyphens = _Hyphens([line.text for lines in pages for line in lines])
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    last: tuple[Line, _Measure] | None = None
    for number, lines in enumerate(pages, 1):
        measure = _measure(lines)
        for i, line in enumerate(lines):
            if last is None:
                gap = ""
            elif re.search(r"\w-$", last[0].text[-2:]) and not starts_with_label(line.text):
                gap = " " if re.match(r"(?:and|or)\b", line.text) else ""
                if not gap and hyphens.splits_a_word(last[0].text, line.text):
                    pieces[-1] = pieces[-1][:-1]
                    length -= 1
            else:
                gap = "\n\n" if _opens_paragraph(*last, line, new_page=i == 0) else " "
            length += len(gap)
            starts += [length] * (number - len(starts))
            length += len(line.text)
            pieces += [gap, line.text]
            last = line, measure
    starts += [length] * (len(pages) - len(starts))
    return Contract("".join(pieces), tuple(starts))


def _without_furniture(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    # Many programs draw the footer first, so reading order does not show the edges.
    downwards = [sorted(lines, key=lambda line: line.top) for lines in pages]
    centred = frozenset(
        (p, i)
        for p, lines in enumerate(downwards)
        for i, line in enumerate(lines)
        if 0.35 < line.left < line.right < 0.65
    )
    places = find_furniture([[line.text for line in lines] for lines in downwards], centred)
    furniture = {(p, downwards[p][i]) for p, i in places}
    return [[line for line in lines if (p, line) not in furniture] for p, lines in enumerate(pages)]


def _measure(lines: Sequence[Line]) -> _Measure:
    prose = [line for line in lines if len(line.text) >= _PROSE_LENGTH]
    wrapped = [
        b.bottom - a.bottom
        for a, b in pairwise(lines)
        if b.top > a.top and len(a.text) >= _PROSE_LENGTH and runs_on(a.text, b.text)
    ]
    heights = [1.3 * (line.bottom - line.top) for line in lines]
    pitch = _quantile(wrapped or heights or [0], 0.5)
    if len(prose) < 3:
        margin = min(1 - min((line.left for line in lines), default=0), 0.88)
        return _Measure(pitch, margin, margin)
    margin = _quantile([line.right for line in prose], 0.85)
    if sum(line.left > 0.48 for line in prose) < len(prose) / 5:
        return _Measure(pitch, margin, margin)
    first_column = [line.right for line in prose if line.left < 0.48]
    return _Measure(pitch, margin, _quantile(first_column or [margin], 0.75))


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))]


def _opens_paragraph(before: Line, measure: _Measure, line: Line, *, new_page: bool) -> bool:
    if is_label(before.text) and before.text[-1] != "." or runs_on(before.text, line.text):
        return False
    letter = (line.right - line.left) / len(line.text)
    margin = measure.first_column_margin if before.left < 0.48 else measure.margin
    # Wrapping never leaves room for the next word. Capitals are wide, so allow for a few more.
    if margin - before.right > letter * (len(line.text.split()[0]) + 8):
        return not is_label(before.text)
    if ends_clause(before.text) and (new_page or starts_with_label(line.text)):
        return True
    return not new_page and line.bottom - before.bottom > _PARAGRAPH_GAP * measure.pitch


class _Hyphens:
    """Tells "termi-/nation" from "non-/exclusive" by the contract's own vocabulary."""

    def __init__(self, lines: list[str]) -> None:
        self.words = Counter(word.lower() for line in lines for word in _WORD.findall(line))
        halves = [half for pair in pairwise(lines) if (half := self._halves(*pair))]
        self.words.subtract(tail for _, tail in halves)
        self.hyphenates = (
            sum(self.words[head + tail] > 0 for head, tail in halves) > len(halves) / 4
        )

    @staticmethod
    def _halves(before: str, after: str) -> tuple[str, str] | None:
        head = _BROKEN_WORD.search(before[-40:]) if before.endswith("-") else None
        tail = _WORD.match(after)
        return (head[1].lower(), tail[0].lower()) if head and tail else None

    def splits_a_word(self, before: str, after: str) -> bool:
        if not (halves := self._halves(before, after)):
            return False
        head, tail = halves
        whole, compound = self.words[head + tail], self.words[f"{head}-{tail}"]
        if whole > 0 or compound > 0:
            return whole > compound
        return self.hyphenates and self.words[tail] <= 0 and head not in ("non", "self")
