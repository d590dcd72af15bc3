"""Records as CSV for Excel: one event or duty to a row, and one row to a line."""

import csv
import io
import re
from collections.abc import Iterable

from ..records import EventRow, Record
from .duty_lines import DutyLine
from .inert import escape_controls, one_line

# The byte-order mark is what tells Excel that the file is UTF-8.
CSV_HEADER = "\ufeff" + ",".join(["source", *EventRow.__annotations__]) + "\r\n"
DUTY_CSV_HEADER = "\ufeff" + ",".join(DutyLine._fields) + "\r\n"

# Where Excel separates with semicolons, a cell also starts after each one, whatever the quoting.
_FORMULA = re.compile(r"""(?:^|;)[\s"]*+(?=[-=+@＝＋－＠])""")
# Section 3.10 would open as 3.1, section (1) as -1, and section 3-1 as a date.
_ALTERED = re.compile(r"\d+\.\d*0|0\d+|\(\d+\)|\d+[-/]\d+")


def csv_rows(record: Record) -> str:
    source = source_cell(record["source"])
    lines = io.StringIO()
    writer = csv.writer(lines)
    for event in record["events"]:
        cells = (_as_text(one_line(v)) if isinstance(v, str) else v for v in event.values())
        writer.writerow([source, *cells])
    return lines.getvalue()


def duty_csv_rows(duties: Iterable[DutyLine]) -> str:
    lines = io.StringIO()
    writer = csv.writer(lines)
    for duty in duties:
        values = (" | ".join(v) if isinstance(v, list) else v for v in duty)
        writer.writerow(_as_text(v) if isinstance(v, str) else v for v in values)
    return lines.getvalue()


def source_cell(source: str) -> str:
    return _as_text(escape_controls(source))


def _as_text(cell: str) -> str:
    return f"'{cell}" if _ALTERED.fullmatch(cell) else _FORMULA.sub(r"\g<0>'", cell)
