"""The tables on a page, which a PDF marks only by lines and by gaps between the words."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import TypeAlias

from ..grid import Cell, is_signature, table_rows
from ..paragraphs import ends_clause, is_label, runs_on, starts_with_label
from .footnotes import line_text
from .printed import NUMBER, Page, Row, Run, Word, word_lines

# Distances are in font sizes.
_CELL_GAP = 0.9
_TYPED_CELL_GAP = 1.3
_LINE_DISTANCE = 1.6
_ROW_DISTANCE = 3.6
_WIDE_CELL = 25

_Cells: TypeAlias = dict[int, list[Word]]
"""The words of a row, by column."""


def ruled_rows(words: list[Word], page: Page) -> list[Row]:
    """The rows of the tables that have lines between their cells."""
    if not (page.walls and page.borders):
        return []
    boxes: dict[tuple[float, float], list[Word]] = defaultdict(list)
    for line in word_lines(words):
        y = line[0].baseline - 0.3 * line[0].size
        walls = [wall.place for wall in page.walls if wall.start < y < wall.end]
        # A line between two rows runs into a wall that stands between two cells.
        inner = [x for x in walls if x > min(walls) + 9 and x < max(walls) - 9] or walls[:1]
        borders = [b for b in page.borders if any(b.start - 2 < x < b.end + 2 for x in inner)]
        heights = [border.place for border in borders]
        above, below = [h for h in heights if h < y], [h for h in heights if h > y]
        # The box of a form's field leaves the rest of its line outside.
        is_inside = any(b.start - 2 < line[0].left and line[-1].left < b.end for b in borders)
        if above and below and is_inside:
            boxes[round(max(above)), round(min(below))] += line
    tables: list[list[tuple[float, float]]] = []
    for box in sorted(boxes):
        if not tables or box[0] > tables[-1][-1][1] + 30:
            tables.append([])
        tables[-1].append(box)
    found = []
    for table in tables:
        walls_by_row = [
            sorted({round(w.place) for w in page.walls if w.start < (top + bottom) / 2 < w.end})
            for top, bottom in table
        ]
        starts = sorted({x for xs in walls_by_row for x in xs})
        grid: list[_Cells] = []
        for box, xs in zip(table, walls_by_row, strict=True):
            grid.append(defaultdict(list))
            for word in boxes[box]:
                n = bisect_left(xs, (word.left + word.right) / 2)
                grid[-1][bisect_right(starts, xs[n - 1]) if n else 0].append(word)
        # A framed page of two columns is one tall row.
        if all(bottom - top < 0.6 * page.height for top, bottom in table):
            found += _rows(grid)
    return found


def spaced_rows(words: list[Word]) -> list[Row]:
    """The rows of the tables whose columns only gaps set apart. `words` are in drawing order."""
    drawn = {id(word): i for i, word in enumerate(words)}
    lines = [_cut_at_gaps(line) for line in word_lines(words)]
    found: list[Row] = []
    start = floor = 0
    while start < len(lines):
        stop, columns = _band(lines, start, drawn)
        if stop == start + 1:
            start = stop
            continue
        first, lefts = start, [left for left, _ in columns]
        # The first lines of a cell that is taller than the rest of its row.
        while (
            first > floor
            and len(above := lines[first - 1]) == 1
            and above[0].left > columns[0][1]
            and _is_next_line(above[0], lines[first][0])
            and len(_columns([*above], columns)) == len(columns)
        ):
            first -= 1
        placed = [
            (max(bisect_left(lefts, run.right) - 1, 0), run)
            for line in lines[first:stop]
            for run in line
        ]
        placed.sort(key=lambda item: drawn[id(item[1].words[0])])
        if table := _rows(_by_drawing_order(placed)):
            found += table
            floor = stop
        start = stop
    return found


def _cut_at_gaps(line: list[Word]) -> list[Run]:
    cells = [line[:1]]
    for last, word in pairwise(line):
        # Two spaces of a typewriter's font are a wide gap too.
        is_typed = abs((word.right - word.left) / len(word.text) / word.size - 0.6) < 0.005
        if word.left - last.right > (_TYPED_CELL_GAP if is_typed else _CELL_GAP) * word.size:
            cells.append([])
        cells[-1].append(word)
    return [Run(cell) for cell in cells]


def _is_next_line(above: Run, below: Run) -> bool:
    return below.baseline - above.baseline < _LINE_DISTANCE * below.size


def _columns(line: list[Run], known: list[tuple[float, float]]) -> list[tuple[float, float]]:
    columns: list[tuple[float, float]] = []
    for left, right in sorted([*known, *((run.left, run.right) for run in line)]):
        if columns and left < columns[-1][1] + 0.5 * line[0].size:
            columns[-1] = columns[-1][0], max(columns[-1][1], right)
        else:
            columns.append((left, right))
    return columns


def _band(
    lines: list[list[Run]], start: int, drawn: dict[int, int]
) -> tuple[int, list[tuple[float, float]]]:
    """Where the lines that keep the first one's gaps clear end, and the columns that they fill."""
    columns = kept = _columns(lines[start], [])
    last, stop = start, start + 1
    is_open = len(lines[start]) > 1 and not _is_clause(lines[start])
    for n in range(stop, len(lines) if is_open else 0):
        above, line = lines[n - 1][0], lines[n]
        wider = _columns(line, columns)
        if (
            line[0].baseline - above.baseline > _ROW_DISTANCE * above.size
            or any(sum(a <= left and right <= b for left, right in columns) > 1 for a, b in wider)
            or (len(line) == 1 and len(wider) > len(columns))
            or (len(line) == 1 and line[0].left < wider[0][1] and line[0].text.endswith(":"))
            or (line[0].left < wider[0][1] and _is_clause(line))
        ):
            break
        columns = wider
        is_wrapped = line[0].left > columns[0][1] or line[0].text[0].islower()
        # A first cell may be the tallest, and is drawn before those beside it.
        is_wrapped |= drawn[id(line[0].words[0])] < drawn[id(lines[last][-1].words[0])]
        last = n if len(line) > 1 else last
        if len(line) > 1 or (stop == n and is_wrapped and _is_next_line(above, line[0])):
            stop, kept = n + 1, columns
    return stop, kept


def _is_clause(line: list[Run]) -> bool:
    """Whether its only gaps follow a number, a bullet or a box."""
    marks = [run.text for run in line[:-1]]
    if not marks:
        return starts_with_label(line[0].text)
    return all(is_label(m) or NUMBER.fullmatch(m) or len(m) == 1 for m in marks)


def _by_drawing_order(placed: list[tuple[int, Run]]) -> list[_Cells]:
    """A row ends where the pen goes back to the left. Empty if that gives no table."""
    grid: list[_Cells] = []
    reach = {round(run.baseline): column for column, run in sorted(placed, key=lambda p: p[0])}
    for column, run in placed:
        if not grid:
            grid.append(defaultdict(list))
        elif column < max(grid[-1]):
            # Drawn line by line, the rest of a wrapped cell comes after the cells beside it.
            is_alone = reach[round(run.baseline)] == column
            if column <= min(grid[-1]) and not (is_alone and run.text[0].islower()):
                grid.append(defaultdict(list))
        grid[-1][column] += run.words
    heights = [[word.baseline for cell in row.values() for word in cell] for row in grid]
    is_stacked = all(max(above) < min(below) for above, below in pairwise(heights))
    is_signed = any(is_signature(run.text) for _, run in placed)
    is_prose = all(
        column == 0 or starts_with_label(r[column][0].text) for r in grid for column in r
    )
    is_table = sum(len(row) > 1 for row in grid) > 1 and is_stacked
    return grid if is_table and not is_signed and not is_prose else []


def _rows(grid: list[_Cells]) -> list[Row]:
    """Empty unless some row holds data, since a table may only lay out numbered clauses."""
    doubts: list[list[str]] = [[] for _ in grid]
    width = max((max(row) for row in grid), default=0) + 1
    texts = table_rows(
        [
            [Cell(_paragraphs(row.get(column, []), raised)) for column in range(width)]
            for row, raised in zip(grid, doubts, strict=True)
        ]
    )
    if not any(re.search(r"\D\t|\t.*\t", text) for row in texts for text in row[:1]):
        return []
    return [
        Row([word for n in sorted(row) for word in row[n]], "\n\n".join(text), raised)
        for row, text, raised in zip(grid, texts, doubts, strict=True)
    ]


def _paragraphs(words: list[Word], doubts: list[str]) -> list[str]:
    lines = [Run(line) for line in word_lines(words)]
    left, right = min((r.left for r in lines), default=0), max((r.right for r in lines), default=0)
    paragraphs: list[str] = []
    for above, line in pairwise([None, *lines]):
        assert line is not None
        text = line_text(line, doubts) or line.text
        is_short = above is not None and right - above.right > _WIDE_CELL / 2 * line.size
        if above is None or (
            not runs_on(paragraphs[-1], text)
            and (
                not _is_next_line(above, line)
                or is_signature(text)
                or (starts_with_label(text) and ends_clause(paragraphs[-1]))
                or (is_short and right - left > _WIDE_CELL * line.size)
            )
        ):
            paragraphs.append(text)
        else:
            paragraphs[-1] += text if re.search(r"\w-$", paragraphs[-1][-2:]) else f" {text}"
    return paragraphs
