"""A page's words as lines, in the order in which a person reads them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..paragraphs import is_label, runs_on
from .printed import NUMBER, Page, Row, Run, Word, rows
from .tables import ruled_rows, spaced_rows

# Distances are in font sizes.
_WORD_GAP = 0.7
_NARROWEST_GUTTER = 0.9
_WIDEST_BLANK = 8
_LINE_DISTANCE = 2.2
_COLUMN_WORDS = 4
_COLUMN_LETTERS = 14
_BOX = re.compile(r"[\Wx]+")
_MOST_COLUMNS = 6
_MOST_RUNS_ORDERED = 600


def read_lines(page: Page) -> list[Run]:
    words = _on_their_blanks(page.words)
    table = ruled_rows(words, page)
    lines = _by_columns(_runs(_outside(table, words), _NARROWEST_GUTTER), _MOST_COLUMNS)
    return _with_rows(lines, table)


def _outside(table: list[Row], words: list[Word]) -> list[Word]:
    taken = {id(word) for row in table for word in row.words}
    return [word for word in words if id(word) not in taken]


def _with_rows(lines: list[Run], table: list[Row]) -> list[Run]:
    """Put each row after the last line that is above it, in its own column of the page."""
    for row in table:
        above = [i for i, line in enumerate(lines) if line.baseline < row.baseline]
        is_beside = any(a + 1 < b for a, b in pairwise(above))
        above = [i for i in above if not is_beside or lines[i].overlaps(row)]
        lines.insert(max(above, default=-1) + 1, row)
    return lines


def _on_their_blanks(words: list[Word]) -> list[Word]:
    """Put what was written on a row of underscores or dots in its place."""
    blanks = [word for word in words if len(word.text) > 2 and not word.text.strip("_.…")]
    if not blanks:
        return words
    others = sorted((w for w in words if w.text.strip("_.…")), key=lambda word: word.baseline)
    baselines = [word.baseline for word in others]
    moved: set[int] = set()
    for blank in blanks:
        start = bisect_left(baselines, blank.baseline - 0.7 * blank.size)
        near = others[start : bisect_right(baselines, blank.baseline + 0.5 * blank.size)]
        written = [
            word
            for word in near
            if blank.left < (word.left + word.right) / 2 < blank.right and id(word) not in moved
        ]
        if written:
            blank.text = Run(sorted(written, key=lambda word: word.left)).text
            moved.update(map(id, written))
    return [word for word in words if id(word) not in moved]


def _runs(words: Sequence[Word], widest_gap: float) -> list[Run]:
    """Group the words that were drawn one after another along a line."""
    groups: list[list[Word]] = []
    for last, word in pairwise([None, *words]):
        assert word is not None
        size = max(word.size, last.size) if last else 0
        if last and (
            word.attached
            or (
                abs(word.baseline - last.baseline) < 0.55 * size
                and -0.5 * size < word.left - last.right < widest_gap * size
                and word.filled_in == last.filled_in
            )
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Run(group) for group in groups]


class _Gutter(NamedTuple):
    """An upright strip with prose on both sides, and the heights between which it is clear."""

    prose_lines: int
    x: float
    top: float
    bottom: float


def _by_columns(runs: list[Run], depth: int) -> list[Run]:
    # Of equals, the first is the leftmost, which leaves hanging numbers with their clauses.
    gutters = _gutters(runs) if depth else ()
    gutter = max(gutters, key=lambda gutter: gutter.prose_lines, default=None)
    if gutter is None:
        words = [word for run in runs for word in run.words]
        table = spaced_rows(words)
        return _with_rows(_in_turn(_lines(_outside(table, words))), table)
    band = [run for run in runs if gutter.top <= run.baseline <= gutter.bottom]
    parts = [
        [run for run in runs if run.baseline < gutter.top],
        [run for run in band if run.left < gutter.x],
        [run for run in band if run.left >= gutter.x],
        [run for run in runs if run.baseline > gutter.bottom],
    ]
    return [line for part in parts for line in _by_columns(part, depth - 1)]


def _gutters(runs: list[Run]) -> Iterator[_Gutter]:
    lines = rows(runs)
    drawn = {id(run): i for i, run in enumerate(runs)}
    leftmost = min((run.left for run in runs), default=0)
    # A column's lines start at one place, and its gutter is just before the first of them.
    edges = sorted(
        {round(run.left) for run in runs if run.left > leftmost + 8 * run.size}
        & {round(run.left) for run in runs if len(run.words) > 1 or is_label(run.text)}
    )
    for x in (edge - 2 for edge in edges[:100]):
        band: list[list[Run]] = []
        for row in [*lines, None]:
            if row is not None and not any(run.left < x < run.right for run in row):
                band.append(row)
            else:
                yield from _gutter(band, x, drawn)
                band = []


def _gutter(band: list[list[Run]], x: float, drawn: dict[int, int]) -> Iterator[_Gutter]:
    # Headers and footers stand apart, and belong to neither column.
    while len(band) > 2 and _is_apart(band[0], band[1]):
        band = band[1:]
    while len(band) > 2 and _is_apart(band[-2], band[-1]):
        band = band[:-1]
    if len(band) < 2:
        return
    size = band[0][0].size
    sides = [
        [part for row in band if (part := [run for run in row if (run.left >= x) == is_right])]
        for is_right in (False, True)
    ]
    prose = [[part for part in side if _is_prose(part)] for side in sides]
    if any(len(found) < max(1, 0.4 * len(side)) for found, side in zip(prose, sides, strict=True)):
        return
    # Columns stand side by side, and signature blocks are staggered.
    left = [part[0].baseline for part in sides[0]]
    beside = (
        bisect_left(left, part[0].baseline - size) < bisect_right(left, part[0].baseline + size)
        for part in sides[1]
    )
    # Numbers and boxes that hang before the right side's lines belong to it.
    hanging = sum(
        part[-1].left > x - 4 * size
        and (is_label(part[-1].text) or _BOX.fullmatch(part[-1].text) is not None)
        for part in sides[0]
    )
    if sum(beside) < 2 or hanging > len(sides[0]) / 5:
        return
    # The lines of a column wrap in mid-sentence, and those of a list or a form do not.
    if not all(any(_wraps(*pair) for pair in pairwise(side)) for side in sides):
        return
    in_order = sorted((run for row in band for run in row), key=lambda run: drawn[id(run)])
    if _is_table(in_order, x):
        return
    width = min(part[0].left for part in sides[1]) - max(part[-1].right for part in sides[0])
    if width >= _NARROWEST_GUTTER * size:
        top, bottom = min(r.baseline for r in band[0]), max(r.baseline for r in band[-1])
        yield _Gutter(len(prose[0]) + len(prose[1]), x, top, bottom)


def _is_apart(above: list[Run], below: list[Run]) -> bool:
    return below[0].baseline - above[0].baseline > 3 * above[0].size


def _is_prose(part: list[Run]) -> bool:
    part = part[1:] if is_label(part[0].text) or NUMBER.fullmatch(part[0].text) else part
    words = [word.text for run in part for word in run.words]
    is_spread = any(b.left - a.right > 3 * b.size for a, b in pairwise(part))
    letters = sum(len(word) for word in words if word[0].isalpha())
    return len(words) >= _COLUMN_WORDS and letters >= _COLUMN_LETTERS and not is_spread


def _wraps(line: list[Run], following: list[Run]) -> bool:
    before, after = line[-1].text, following[0].text
    is_shouted = before.isupper() and after.isupper() and _is_prose(following)
    return _is_prose(line) and (is_shouted or runs_on(before, after))


def _is_table(in_order: list[Run], x: float) -> bool:
    """Whether it was drawn cell by cell, row after row."""
    cells: list[list[Run]] = []
    for run in in_order:
        if not cells or (cells[-1][0].left >= x) != (run.left >= x):
            cells.append([])
        cells[-1].append(run)
    if len(cells) < 4 or cells[0][0].left >= x:
        return False
    tops, bottoms = ([edge(run.baseline for run in cell) for cell in cells] for edge in (min, max))
    lefts = range(0, len(cells) - 1, 2)
    # The pen goes back up to start a right cell, and a row ends before the next one starts.
    climbs = sum(tops[i + 1] < bottoms[i] - 0.5 * in_order[0].size for i in lefts)
    is_stacked = all(max(bottoms[i - 2 : i]) < min(tops[i : i + 2]) for i in lefts[1:])
    return is_stacked and climbs > len(lefts) / 3


def _lines(words: list[Word]) -> list[Run]:
    """Join the runs of each line, whenever they were drawn, but not those of wrapped cells."""
    runs = _runs(words, float("inf"))
    drawn = {id(run): i for i, run in enumerate(runs)}

    def wrapped_with(run: Run) -> list[Run]:
        i = drawn[id(run)]
        return [other for other in runs[max(i - 1, 0) : i + 2] if _is_wrapped(run, other)]

    cells = list(accumulate(not _is_wrapped(a, b) for a, b in pairwise(runs[:1] + runs)))

    def belongs(group: list[Run], run: Run) -> bool:
        last = max(group, key=lambda other: other.right)
        if run.left < last.right - 0.5 * run.size:
            return not any(_collide(other, run) for other in group[-20:])
        if is_label(last.text) or last.words[-1].filled_in or run.words[0].filled_in:
            return True
        before, after = wrapped_with(last), wrapped_with(run)
        is_squeezed = all(any(len(o.words) > 2 for o in cell) for cell in (before, after))
        if run.left - last.right < _WORD_GAP * run.size and not is_squeezed:
            return True
        if all(NUMBER.fullmatch(other.text) for other in [last, *before]):
            return all(other.baseline > run.baseline for other in after) or bool(before)
        if all(other.text.endswith(":") for other in [last, *before]) and ":" not in run.text:
            return len(before) > 0 or not after
        # A value that was typed in later follows no cell.
        follows_cell = cells[drawn[id(run)] - 1] == cells[drawn[id(last)]]
        if not after and not follows_cell and run.left - last.right < _WIDEST_BLANK * run.size:
            return True
        # Between cells, the gap goes on in the lines above or below.
        return not (
            any(other.right <= run.left for other in before)
            or any(other.left >= last.right for other in after)
        )

    lines: list[tuple[int, Run]] = []
    for row in rows(runs):
        groups = [row[:1]]
        for run in row[1:]:
            if len(groups[-1]) < _MOST_RUNS_ORDERED and belongs(groups[-1], run):
                groups[-1].append(run)
            else:
                groups.append([run])
        for group in groups:
            longest = max(group, key=lambda run: (not run.words[0].filled_in, len(run.text)))
            lines.append((drawn[id(longest)], _merge(group)))
    return [line for _, line in sorted(lines, key=lambda item: item[0])]


def _is_wrapped(run: Run, other: Run) -> bool:
    """Whether the two may be neighbouring lines of one paragraph."""
    distance = abs(other.baseline - run.baseline) / run.size
    return other.overlaps(run) and 0.5 < distance < _LINE_DISTANCE


def _collide(first: Run, second: Run) -> bool:
    """Whether one is printed over the other, rather than in a gap of it."""
    if first.words[0].filled_in or second.words[0].filled_in or not first.overlaps(second):
        return False
    words = sorted([*first.words, *second.words], key=lambda word: word.left)
    return any(b.left < a.right - a.size for a, b in pairwise(words))


def _merge(group: list[Run]) -> Run:
    if len(group) == 1:
        return group[0]
    words = sorted((word for run in group for word in run.words), key=lambda word: word.left)
    source = {id(word): i for i, run in enumerate(group) for word in run.words}
    for a, b in pairwise(words):
        if source[id(a)] != source[id(b)]:
            touches = abs(b.left - a.right) < 0.1 * a.size and not (a.filled_in or b.filled_in)
            b.attached = touches or b.text in tuple(".,;:)%") or a.text in tuple("($£€")
    return Run(words)


def _in_turn(lines: list[Run]) -> list[Run]:
    """Keep the drawing order, which follows a table's cells, unless it puts a line out of turn.

    Converters draw a page's lists and tables after the paragraphs around them.
    """
    if len(lines) > _MOST_RUNS_ORDERED:
        return lines
    ordered: list[Run] = []
    place = -1
    for line in lines:
        stacked = [(i, other.baseline) for i, other in enumerate(ordered) if other.overlaps(line)]
        level = line.baseline + 0.5 * line.size
        above = max((i for i, baseline in stacked if baseline <= level), default=-1)
        below = min((i for i, baseline in stacked if baseline > level), default=len(ordered))
        place = min(max(place, above) + 1, below)
        ordered.insert(place, line)
    return ordered
