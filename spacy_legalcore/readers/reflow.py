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
_USUAL_MARGIN = 0.85
_HEADER_ZONE = 0.15
_FOOTER_LINES = 5
_OUTER_MARGIN = 0.07
_MOST_LINES_REORDERED = 300
# The end of a line that stops in mid-sentence, unlike a heading or an address.
_OPEN_PROSE = re.compile(r"(?: [a-z]+,?){4}(?: [A-Z][a-z’']+){1,3}$")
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
    margins: list[float]
    """The right margin of the lines that start in each tenth of the page's width."""

    def room_after(self, line: Line) -> float:
        return self.margins[min(max(int(line.left * 10), 0), 9)] - line.right


def reflow(pages: Sequence[Sequence[Line]]) -> Contract:
    """Join each page's lines, given as they were drawn, leaving out the page furniture."""
    pages = [_reading_order(lines) for lines in _without_furniture(pages)]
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
    # Many programs draw the footer first, so drawing order does not show the edges.
    downwards = [sorted(lines, key=lambda line: line.top) for lines in pages]
    centred = frozenset(
        (p, i)
        for p, lines in enumerate(downwards)
        for i, line in enumerate(lines)
        if 0.35 < line.left < line.right < 0.65
    )
    body = {(p, i) for p, lines in enumerate(downwards) for i in _body(lines)}
    texts = [[line.text for line in lines] for lines in downwards]
    places = find_furniture(texts, centred=centred, body=body)
    furniture = {(p, downwards[p][i]) for p, i in places}
    return [[line for line in lines if (p, line) not in furniture] for p, lines in enumerate(pages)]


def _body(downwards: list[Line]) -> range:
    """The lines that no gap sets apart at the top or bottom of the page."""
    count = len(downwards)
    gaps = [
        i
        for i, (above, below) in enumerate(pairwise(downwards), 1)
        if below.top - above.bottom > 0.6 * (above.bottom - above.top)
    ]
    start = max((i for i in gaps if downwards[i - 1].top < _HEADER_ZONE), default=0)
    stop = min((i for i in gaps if count - i <= _FOOTER_LINES), default=count)
    # In the outer margin no gap is needed: a page may hold nothing but its footer.
    while stop > start and downwards[stop - 1].top > 1 - _OUTER_MARGIN:
        stop -= 1
    while start < stop and downwards[start].bottom < _OUTER_MARGIN:
        start += 1
    return range(start, stop)


def _reading_order(lines: list[Line]) -> list[Line]:
    """Keep the drawing order, which follows columns and cells, unless it puts a line out of turn.

    Converters draw a page's lists and tables after the paragraphs around them.
    """
    if len(lines) > _MOST_LINES_REORDERED:
        return lines
    ordered: list[Line] = []
    place = -1
    for line in lines:
        stacked = [
            (i, other)
            for i, other in enumerate(ordered)
            if other.left < line.right and line.left < other.right
        ]
        middle = (line.top + line.bottom) / 2
        above = max((i for i, other in stacked if other.top <= middle), default=-1)
        below = min((i for i, other in stacked if other.top > middle), default=len(ordered))
        place = min(max(place, above) + 1, below)
        ordered.insert(place, line)
    return ordered


def _measure(lines: Sequence[Line]) -> _Measure:
    prose = [line for line in lines if len(line.text) >= _PROSE_LENGTH]
    wrapped = [
        b.bottom - a.bottom
        for a, b in pairwise(lines)
        if b.top > a.top and len(a.text) >= _PROSE_LENGTH and runs_on(a.text, b.text)
    ]
    heights = [1.3 * (line.bottom - line.top) for line in lines]
    pitch = _quantile(wrapped or heights or [0], 0.5)
    margin = _quantile([line.right for line in prose], 0.85) if prose[2:] else _USUAL_MARGIN
    margins = []
    for tenth in range(10):
        column = [line.right for line in prose if abs(line.left - (tenth + 0.5) / 10) < 0.12]
        edge = _quantile(column, 0.75) if column else margin
        has_next_column = sum(line.left > edge for line in prose) > len(prose) / 5
        margins.append(edge if has_next_column else margin)
    return _Measure(pitch, margins)


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))]


def _opens_paragraph(before: Line, measure: _Measure, line: Line, *, new_page: bool) -> bool:
    if runs_on(before.text, line.text):
        return False
    if is_label(before.text) and line.top < before.bottom and not new_page:
        return False
    if not new_page and line.bottom - before.bottom > _PARAGRAPH_GAP * measure.pitch:
        return True
    labelled = starts_with_label(line.text)
    if ends_clause(before.text) and (new_page or labelled):
        return True
    if _OPEN_PROSE.search(before.text[-200:]) and not labelled and not line.text[:7].isupper():
        return False
    # Wrapping never leaves room for the next word. Capitals are wide, so allow for a few more.
    letter = (line.right - line.left) / len(line.text)
    is_short = measure.room_after(before) > letter * (len(line.text.split()[0]) + 8)
    return is_short or len(before.text) < _PROSE_LENGTH / 2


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
