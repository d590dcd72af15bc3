"""A table's cells as text, in the form that `find_tables` reads."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .paragraphs import attach_labels, ends_clause, is_label, starts_with_label

_CURRENCY = re.compile(r"[A-Z]{0,3}[$£€¥₹]\(?")
_CLOSING = re.compile(r"\)?%\)?|\)")
_BOX = re.compile(r"[☐☒☑]|\( [xX]? ?\)|\[ ?[xX]? ?\]")
_SIGNATURE = re.compile(r"(?:by|name|title|its|signature|attn|attention) ?:|by$|/s/|___", re.I)
_MOST_LINES = 4
_SHORT = 80


class Cell(NamedTuple):
    paragraphs: Sequence[str]
    across: int = 1
    down: int = 1
    """How many columns and rows it covers."""


def table_paragraphs(rows: Sequence[Sequence[Cell]]) -> list[str]:
    return [paragraph for row in table_rows(rows) for paragraph in row]


def is_signature(line: str) -> bool:
    return _SIGNATURE.match(line) is not None


def table_rows(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    """The paragraphs of each row that has text: one line, unless its cells only lay out a page."""
    placed = [_with_signs_joined(row) for row in _place(rows)]
    data = [_as_data(row) for row in placed]
    columns = _columns([row for row, cells in zip(placed, data, strict=True) if cells])
    width = max(columns.values(), default=0) + 1
    paragraphs: list[list[str]] = []
    for n, (row, cells) in enumerate(zip(placed, data, strict=True)):
        own = [paragraph for cell in row.values() for paragraph in cell.paragraphs]
        # A subheading or a lone value between rows of data is a row too.
        if len(own) == 1 and _is_short(own) and 0 < n < len(data) - 1 and data[n - 1]:
            cells = [own] if data[n + 1] and not starts_with_label(own[0]) else None
        if cells:
            line = [""] * width
            for start, cell in zip(row, cells, strict=True):
                line[columns.get(start, 0)] = cell[0]
            paragraphs.append(["\t".join(line), *cells[-1][1:]])
        else:
            if len(row) > 1 and own[0].isdecimal():
                own[:2] = ["\t".join(own[:2])]
            paragraphs.append(attach_labels(own))
    return paragraphs


def _place(rows: Sequence[Sequence[Cell]]) -> Iterator[dict[int, Cell]]:
    """Each row's cells that have text, by the column in which they start."""
    from_above: dict[int, Cell] = {}
    for row in rows:
        own: dict[int, Cell] = {}
        column = 0
        for cell in row:
            while column in from_above:
                column += from_above[column].across
            own[column] = cell
            column += cell.across
        # A date or a name that is merged down the rows holds for each.
        repeated = {start: c for start, c in from_above.items() if _is_value(c.paragraphs)}
        if filled := {start: cell for start, cell in own.items() if cell.paragraphs}:
            yield dict(sorted((repeated | filled).items()))
        from_above = {
            start: cell._replace(down=cell.down - 1)
            for start, cell in (from_above | own).items()
            if cell.down > 1
        }


def _is_value(paragraphs: Sequence[str]) -> bool:
    text = " ".join(paragraphs)
    return 0 < len(text) <= _SHORT and not starts_with_label(text) and not ends_clause(text)


def _with_signs_joined(row: dict[int, Cell]) -> dict[int, Cell]:
    """Filings give "$" and "%" cells of their own, to line the digits up. Forms do so to boxes."""
    joined: dict[int, Cell] = {}
    for start, cell in row.items():
        last = next(reversed(joined), start)
        before = joined[last].paragraphs if joined else ()
        if len(before) == len(cell.paragraphs) == 1 and (
            _CURRENCY.fullmatch(before[0]) or _CLOSING.fullmatch(cell.paragraphs[0])
        ):
            joined[last] = Cell([before[0] + cell.paragraphs[0]], start + cell.across - last)
        elif len(joined) == len(before) == 1 and len(row) == 2 and _BOX.fullmatch(before[0]):
            first, *rest = cell.paragraphs
            joined[last] = Cell([f"{before[0]} {first}", *rest])
        else:
            joined[start] = cell
    return joined


def _as_data(row: dict[int, Cell]) -> list[list[str]] | None:
    """Each cell on one line, but for the last one's further paragraphs. None for a layout row."""
    cells = [cell.paragraphs for cell in row.values()]
    if all(len(cell) == 1 and is_label(cell[0]) for cell in cells[:-1]):
        return None
    if not all(map(_is_one_line, cells[:-1])):
        return None
    *first, last = cells
    lines = [[" ".join(" ".join(cell).split())] for cell in first]
    if _is_one_line(last):
        return [*lines, [" ".join(" ".join(last).split())]]
    if "\t" in last[0]:
        return None  # It holds a table of its own.
    return [*lines, attach_labels([*last[0].split("\n", 1), *last[1:]])]


def _is_one_line(paragraphs: Sequence[str]) -> bool:
    lines = [line for paragraph in paragraphs for line in paragraph.split("\n")]
    if len(lines) == 1:
        return True
    if any("\t" in line or is_signature(line) for line in lines):
        return False
    is_list = any(map(starts_with_label, lines[1:]))
    return not is_list and (len(paragraphs) == 1 or _is_short(lines))


def _is_short(lines: Sequence[str]) -> bool:
    return len(lines) <= _MOST_LINES and all(len(s) <= _SHORT and "\t" not in s for s in lines)


def _columns(rows: list[dict[int, Cell]]) -> dict[int, int]:
    """The column that a person sees at each start. Spacers and merged cells make more of them."""
    users: dict[int, set[int]] = {}
    reach: dict[int, int] = {}
    for n, row in enumerate(rows):
        for start, cell in row.items():
            users.setdefault(start, set()).add(n)
            reach[start] = max(reach.get(start, 0), start + cell.across)
    columns: dict[int, int] = {}
    column, end, taken = -1, 0, set[int]()
    for start in sorted(users):
        if start >= end or taken & users[start]:
            column, end, taken = column + 1, 0, set()
        columns[start] = column
        end = max(end, reach[start])
        taken |= users[start]
    return columns
