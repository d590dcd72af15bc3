"""Registers as an Excel workbook."""

import datetime
import io
from collections.abc import Iterable, Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ..errors import LegalCoreError
from .register import CAUTION, ContractLine, DateLine, DutyLine, PartyLine, Register

_ROW_LIMIT = 1_048_575
_CELL_LIMIT = 32_767
_CUT = " [cut at Excel's limit]"
_FIRST_DATE = datetime.date(1900, 3, 1)  # Excel miscounts the days before it.

_WIDTHS = {
    **dict.fromkeys(("page", "score", "duties"), 9),
    **dict.fromkeys(("contract", "name", "aliases", "parties", "what", "value", "model"), 26),
    **dict.fromkeys(("section_title", "party", "amounts", "review", "topic"), 17),
    "action": 48,
    "conditions": 38,
    "times": 30,
    "clause": 90,
    "warnings": 60,
}
_NUMBER_FORMATS = {
    **dict.fromkeys(("due", "date"), "yyyy-mm-dd"),
    "amount": "#,##0.00##",
    "percentage": "0.00##%",
    "score": "0.00",
}
_HEADINGS = {"parties": "Parties bound"}


def write_workbook(registers: Sequence[Register]) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        _add_sheet(book, "Duties", DutyLine, (row for r in registers for row in r.duties))
        _add_sheet(book, "Parties", PartyLine, (row for r in registers for row in r.parties))
        _add_sheet(book, "Key dates", DateLine, (row for r in registers for row in r.dates))
        _add_sheet(book, "Contracts", ContractLine, (r.contract for r in registers))
        about = book.add_worksheet("About")
        about.set_column(0, 0, 80)
        about.write_string(0, 0, CAUTION, book.add_format({"text_wrap": True}))
    return file.getvalue()


def _add_sheet(book: Workbook, title: str, line_type: Any, lines: Iterable[tuple]) -> None:
    sheet = book.add_worksheet(title)
    fields = line_type._fields
    header = book.add_format({"bold": True, "bg_color": "#E4EDFC", "bottom": 1})
    styles = []
    for column, field in enumerate(fields):
        style = {"text_wrap": True, "valign": "top", "num_format": _NUMBER_FORMATS.get(field, "")}
        styles.append(book.add_format(style))
        sheet.set_column(column, column, _WIDTHS.get(field, 13))
        heading = _HEADINGS.get(field, field.replace("_", " ").capitalize())
        sheet.write_string(0, column, heading, header)
    row = 0
    for row, line in enumerate(lines, 1):
        if row > _ROW_LIMIT:
            raise LegalCoreError(
                f"a sheet holds at most {_ROW_LIMIT:,} rows; use --format duty-csv instead"
            )
        for column, value in enumerate(line):
            _write_cell(sheet, row, column, value, styles[column])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(fields) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A:Z"})
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer(f"&L{CAUTION}&R&P")


def _write_cell(sheet: Worksheet, row: int, column: int, value: Any, style: Any) -> None:
    """Each value is written as its own type, so no text is taken for a formula or a link."""
    if isinstance(value, list):
        value = "\n".join(value)
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_string(row, column, "yes" if value else "no", style)
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value, style)
    elif isinstance(value, datetime.date) and value >= _FIRST_DATE:
        sheet.write_datetime(row, column, value, style)
    else:
        sheet.write_string(row, column, _as_cell_text(str(value)), style)


def _as_cell_text(text: str) -> str:
    # Excel counts UTF-16 units.
    if len(units := text.encode("utf-16-le")) >= 2 * _CELL_LIMIT:
        text = units[: 2 * (_CELL_LIMIT - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    # XlsxWriter takes text between these tags for its own XML.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
