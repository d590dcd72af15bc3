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
    source = escape_controls(record["source"])
    return _csv(
        [source, *(one_line(v) if isinstance(v, str) else v for v in event.values())]
        for event in record["events"]
    )


def duty_csv_rows(duties: Iterable[DutyLine]) -> str:
    return _csv([" | ".join(v) if isinstance(v, list) else v for v in duty] for duty in duties)


def _csv(rows: Iterable[list[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows([_as_text(v) if isinstance(v, str) else v for v in r] for r in rows)
    return lines.getvalue()


def _as_text(cell: str) -> str:
    return f"'{cell}" if _ALTERED.fullmatch(cell) else _FORMULA.sub(r"\g<0>'", cell)
