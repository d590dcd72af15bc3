"""Registers as an Excel workbook."""

import datetime
import io
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ..errors import LegalCoreError
from .duty_lines import CAUTION
from .key_dates import LABELS
from .register import Register

_ROW_LIMIT = 1_048_575
_CELL_LIMIT = 32_767
_CUT = " [cut at Excel's limit]"
_FIRST_DATE = datetime.date(1900, 3, 1)  # Excel miscounts the days before it.

# Each sheet's columns after "contract". That of the contracts has all that its lines hold.
_SHEETS = {
    # What reads by itself comes first, then the parts to filter by.
    "Duties": (
        "section section_title page duty check conditions times due qualifiers alternatives "
        "set_off_by amounts amount currency percentage party parties topic modality review score "
        "action clause filter"
    ),
    "Parties": "name aliases duties",
    "Key dates": "what date value computed section page clause corrected",
    "Contracts": "",
    "Rights to terminate": "section who ground notice check conditions parties score clause",
    "Key clauses": "kind section check score clause",
}
_WIDTHS = {
    **dict.fromkeys(("page", "score", "duties"), 9),
    **dict.fromkeys(("section_title", "party", "amounts", "review", "topic", "check", "who"), 17),
    **dict.fromkeys(("contract", "name", "aliases", "parties", "what", "value", "model"), 26),
    **dict.fromkeys(("party_names", "kind", "amendment", "filter", "alternatives"), 26),
    **dict.fromkeys(("times", "qualifiers", "set_off_by", "other_key_clauses"), 30),
    **dict.fromkeys(("duty", "action", "what_is_uncapped", "warnings"), 52),
    "conditions": 38,
    "clause": 90,
}
_NUMBER_FORMATS = {
    **dict.fromkeys(("due", "date", "signed", "effective", "expires", "notice_by"), "yyyy-mm-dd"),
    **dict.fromkeys(("amount", "cap_sum"), "#,##0.00##"),
    "percentage": "0.00##%",
    "score": "0.00",
}
_HEADINGS = {
    **LABELS,
    "notice": "Notice",
    "parties": "Parties bound",
    "party_names": "Parties",
    "alternatives": "Or instead",
    "cap": "Cap on liability",
    "uncapped": "Uncapped liability",
    "assignment": "Assignment restricted",
    "non_compete": "Non-compete",
}


def write_workbook(registers: Sequence[Register]) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        for title, columns in _SHEETS.items():
            lines = [line for register in registers for line in register[title]]
            fields = [*lines[0]] if lines and not columns else ["contract", *columns.split()]
            _add_sheet(book, title, fields, lines)
        about = book.add_worksheet("About")
        about.set_column(0, 0, 80)
        about.write_string(0, 0, CAUTION, book.add_format({"text_wrap": True}))
    return file.getvalue()


def _add_sheet(book: Workbook, title: str, fields: list[str], lines: list[dict[str, Any]]) -> None:
    if len(lines) > _ROW_LIMIT:
        message = f"a sheet holds at most {_ROW_LIMIT:,} rows; use --format duty-csv instead"
        raise LegalCoreError(message)
    sheet = book.add_worksheet(title)
    cell = {"text_wrap": True, "valign": "top"}
    header = book.add_format(cell | {"bold": True, "bg_color": "#E4EDFC", "bottom": 1})
    for column, field in enumerate(fields):
        style = book.add_format(cell | {"num_format": _NUMBER_FORMATS.get(field, "")})
        if field == "check":
            style.set_font_color("#B3261E")
        sheet.set_column(column, column, _WIDTHS.get(field, 14))
        sheet.write_string(0, column, _heading(field), header)
        for row, line in enumerate(lines, 1):
            _write_cell(sheet, row, column, line[field], style)
    sheet.freeze_panes(1, int(title == "Contracts"))
    sheet.autofilter(0, 0, len(lines), len(fields) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A:AZ"})
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer(f"&L{CAUTION}&R&P")


def _heading(field: str) -> str:
    if field.endswith("_section"):
        return f"{_heading(field.removesuffix('_section'))}: section"
    return _HEADINGS.get(field, field.replace("_", " ").capitalize())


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
