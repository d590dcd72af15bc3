"""Printed lines back into paragraphs."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..contract import Contract
from ..furniture import find_furniture
from ..paragraphs import continues_on_next_page, ends_clause, is_label, runs_on, starts_with_label
from .footnotes import find_body_size, line_text, split_notes
from .layout import read_lines
from .line_numbers import remove_line_numbers
from .printed import Page, Row, Run

_PROSE_LENGTH = 30
_PARAGRAPH_GAP = 1.3
_USUAL_MARGIN = 0.85
_HEADER_ZONE = 0.15
_FOOTER_LINES = 5
_OUTER_MARGIN = 0.07
# The end of a line that stops in mid-sentence, unlike a heading or an address.
_OPEN_PROSE = re.compile(r"(?: [a-z]+,?){4}(?: [A-Z][a-z’']+){1,3}$")
_FULL_STOP = re.compile(r"""\.[\])"”’]*$""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")


class Line(NamedTuple):
    """A printed line. Positions are shares of the page's size, from its top left corner."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_row: bool


class _Measure(NamedTuple):
    """How one page's prose is set."""

    pitch: float
    margins: list[float]
    """The right margin of the lines that start in each tenth of the page's width."""

    def room_after(self, line: Line) -> float:
        return self.margins[min(max(int(line.left * 10), 0), 9)] - line.right


class _Piece(NamedTuple):
    """A line of the text, and the index of its page."""

    text: str
    page: int


def reflow(pages: Sequence[Page]) -> Contract:
    """Join the pages' words into paragraphs, leaving out the page furniture."""
    remove_line_numbers(pages)
    body_size = find_body_size(pages)
    bodies: list[list[Line]] = []
    asides: list[list[str]] = []
    warnings: list[str] = []
    stamps = Counter(text for page in pages for text in set(page.sideways))
    for number, (page, runs) in enumerate(zip(pages, _without_furniture(pages), strict=True), 1):
        runs, notes = split_notes(runs, page, body_size)
        doubts: list[str] = []
        marks = {note.mark for note in notes}
        lines = (_line(run, page, line_text(run, doubts, marks)) for run in runs)
        bodies.append([line for line in lines if line.text])
        sideways = [text for text in page.sideways if stamps[text] < max(len(pages) / 2, 2)]
        asides.append([*(note.text for note in notes), *sideways])
        warnings += [f"page {number}: {doubt}" for doubt in doubts]
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    for paragraph in _with_asides(_paragraphs(bodies, pages), asides):
        pieces.append("\n\n" if pieces else "")
        length += len(pieces[-1])
        for text, page_index in paragraph:
            starts += [length + text.startswith(" ")] * (page_index + 1 - len(starts))
            pieces.append(text)
            length += len(text)
    starts += [length] * (len(pages) - len(starts))
    return Contract("".join(pieces), tuple(starts), tuple(warnings))


def _line(run: Run, page: Page, text: str) -> Line:
    is_row = isinstance(run, Row)
    last = max(word.baseline for word in run.words) if is_row else run.baseline
    top = (run.baseline - 0.9 * run.size) / page.height
    bottom = (last + 0.2 * run.size) / page.height
    return Line(text, run.left / page.width, run.right / page.width, top, bottom, is_row)


def _paragraphs(bodies: list[list[Line]], pages: Sequence[Page]) -> list[list[_Piece]]:
    hyphens = _Hyphens([line.text for lines in bodies for line in lines])
    paragraphs: list[list[_Piece]] = []
    last: tuple[Line, _Measure] | None = None
    for p, lines in enumerate(bodies):
        measure = _measure(lines)
        if pages[p].left_out:
            last = None
        for i, line in enumerate(lines):
            gap = " "
            if last and (last[0].is_row or line.is_row):
                # Only the last cell of a row can run on, and only from one page to the next.
                if i or "\t" in line.text or not line.text[0].islower():
                    paragraphs.append([])
                    gap = ""
            elif (
                last and re.search(r"\w-$", last[0].text[-2:]) and not starts_with_label(line.text)
            ):
                gap = " " if re.match(r"(?:and|or)\b", line.text) else ""
                if not gap and hyphens.splits_a_word(last[0].text, line.text):
                    broken = paragraphs[-1].pop()
                    paragraphs[-1].append(broken._replace(text=broken.text[:-1]))
            elif last is None or (
                _opens_paragraph(*last, line, new_page=i == 0)
                and not _spans_struck_lines(last[0], line, pages[p])
            ):
                paragraphs.append([])
                gap = ""
            paragraphs[-1].append(_Piece(gap + line.text, p))
            last = line, measure
    return paragraphs


def _spans_struck_lines(before: Line, line: Line, page: Page) -> bool:
    is_struck = any(before.bottom < height / page.height < line.top for height in page.struck)
    return is_struck and continues_on_next_page(before.text, line.text)


def _with_asides(paragraphs: list[list[_Piece]], asides: list[list[str]]) -> Iterator[list[_Piece]]:
    """Put a page's notes after its last finished sentence, so that they cut no sentence or list."""
    finished = [i for i, pieces in enumerate(paragraphs) if _FULL_STOP.search(pieces[-1].text)]
    ends = [paragraphs[i][-1].page for i in finished]
    placed: dict[int, list[list[_Piece]]] = defaultdict(list)
    for p, texts in enumerate(asides):
        n = bisect_right(ends, p) - 1
        if n < 0 or ends[n] < p:
            n += 1
        after = finished[n] if n < len(finished) else len(paragraphs)
        placed[after] += [[_Piece(text, p)] for text in texts]
    for i, paragraph in enumerate(paragraphs):
        yield paragraph
        yield from placed[i]
    yield from placed[len(paragraphs)]


def _without_furniture(pages: Sequence[Page]) -> list[list[Run]]:
    runs = [read_lines(page) for page in pages]
    # The edges of a page are not the ends of its reading order.
    by_height = [sorted(lines, key=lambda run: run.baseline) for lines in runs]
    downwards = [
        [_line(run, page, run.text) for run in lines]
        for page, lines in zip(pages, by_height, strict=True)
    ]
    centred = frozenset(
        (p, i)
        for p, lines in enumerate(downwards)
        for i, line in enumerate(lines)
        if 0.35 < line.left < line.right < 0.65
    )
    body = {(p, i) for p, lines in enumerate(downwards) for i in _body(lines)}
    texts = [[line.text for line in lines] for lines in downwards]
    furniture = {by_height[p][i] for p, i in find_furniture(texts, centred=centred, body=body)}
    return [[run for run in lines if run not in furniture] for lines in runs]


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


def _measure(lines: Sequence[Line]) -> _Measure:
    lines = [line for line in lines if not line.is_row]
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
    if (
        new_page
        and len(before.text) >= _PROSE_LENGTH
        and continues_on_next_page(before.text, line.text)
    ):
        return False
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
