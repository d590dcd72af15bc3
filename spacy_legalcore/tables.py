"""The tables in a text. A row is one line, with a tab between each two cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias


class Cell(NamedTuple):
    """Character offsets, without the spaces around the text. They are equal in an empty cell."""

    start: int
    end: int


Row: TypeAlias = list[Cell]
Table: TypeAlias = list[Row]

_LINE = re.compile(r"[^\r\n]+")
_LABEL = re.compile(r"(?:\(\w{1,5}\))+|\d+(?:\.\d+)+\.?|(?:\d{1,3}|[A-Za-z]|[ivxIVX]+)[.)]|[•·*-]")


def find_tables(text: str) -> list[Table]:
    """Each run of rows that have the same number of cells. Blank lines may part the rows."""
    return [
        table
        for table in _runs_of_rows(text)
        if any(_holds_columns(text, _filled(row)) for row in table)
    ]


def part_cells(text: str) -> str:
    """The text with a semicolon after each cell of a table, so that nothing is read across two."""
    parts, reached = [], 0
    for table in find_tables(text):
        if len(table) > 1:
            start, end = table[0][0].start, table[-1][-1].end
            parts += [text[reached:start], re.sub(r"[\t\r\n]", ";", text[start:end])]
            reached = end
    return "".join(parts) + text[reached:]


def _runs_of_rows(text: str) -> Iterator[Table]:
    table: Table = []
    is_typed = False
    for line in _LINE.finditer(text):
        if line[0].isspace():
            continue
        row = list(_cells(line))
        if table and (is_typed or len(row) != len(table[0])):
            # A typist lines up a column with as many tabs as it takes.
            width = len(_filled(row))
            if width > 1 and all(
                len(_filled(r)) == width for r in table[: 1 if is_typed else None]
            ):
                table = table if is_typed else [_filled(other) for other in table]
                row, is_typed = _filled(row), True
            else:
                yield table
                table, is_typed = [], False
        if len(row) > 1:
            table.append(row)
    yield table


def _cells(line: re.Match[str]) -> Iterator[Cell]:
    position = line.start()
    for part in line[0].split("\t"):
        start = position + len(part) - len(part.lstrip())
        yield Cell(start, start + len(part.strip()))
        position += len(part) + 1


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell.start < cell.end]


def _holds_columns(text: str, cells: Row) -> bool:
    """Whether the tabs do more than indent a paragraph or follow its number."""
    return len(cells) > 1 and not all(_LABEL.fullmatch(text, *cell) for cell in cells[:-1])
