"""What each output format makes of one contract, and of all of them."""

from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..annotations.table import Mark
from ..corrections.file import ReviewedContract
from ..formats.standoff import set_name
from ..records import Record, json_line
from ..report.duty_lines import after_in_words, duty_lines
from ..report.page import assemble_page
from ..report.page_data import contract_json
from ..report.register import build_register
from ..report.spreadsheet import CSV_HEADER, DUTY_CSV_HEADER, csv_rows, duty_csv_rows
from ..report.summary import summarise
from .settings import OutputFormat

# With --after, the triggers of the duties that follow. Each has its due date in `kb_id_`.
FOLLOWS = "follows"
HEADERS = {OutputFormat.CSV: CSV_HEADER, OutputFormat.DUTY_CSV: DUTY_CSV_HEADER}
WRITTEN_AT_THE_END = (OutputFormat.XLSX, OutputFormat.ICS, OutputFormat.HTML, OutputFormat.SPACY)


class Extracted(NamedTuple):
    """One contract's piece of the output: bytes, or rows for a workbook or a calendar."""

    source: str
    model: str
    events: int
    piece: Any
    warnings: tuple[str, ...] = ()
    source_checksum: str = ""


def render(
    doc: Doc,
    record: Record,
    format: OutputFormat,
    corrections: ReviewedContract | None = None,
    uncorrected: Any = (),
) -> Extracted:
    """corrections (Optional[ReviewedContract]): Those that have been applied to the Doc.

    uncorrected: The calendar entries that an event gave before that.
    """
    source, warnings = record["source"], list(record["warnings"])
    after = record.get("after")
    rows, filter = (record["duties"], after_in_words(after)) if after else (None, None)
    piece: Any
    match format:
        case OutputFormat.TEXT | OutputFormat.MENTIONS:
            piece = summarise(record, mentions=format is OutputFormat.MENTIONS).encode()
        case OutputFormat.JSONL:
            piece = json_line(record).encode()
        case OutputFormat.CSV:
            piece = csv_rows(record).encode()
        case OutputFormat.DUTY_CSV:
            piece = duty_csv_rows(duty_lines(doc, source, rows, filter)).encode()
        case OutputFormat.XLSX:
            piece = build_register(doc, source, record["model"], warnings, rows, filter)
        case OutputFormat.ICS:
            from ..report.ical import calendar_entries, cancel_missing

            piece = calendar_entries(doc, source, corrections, after, rows)
            piece += cancel_missing(uncorrected, piece)
            if not piece and after:
                hint = "" if after["on"] else "; give its day with --on"
                warnings.append(f"no calendar entry: nothing {filter} has a date{hint}")
            elif not piece:
                warnings.append("no calendar entry: no expiry or deadline with a date was found")
        case OutputFormat.HTML:
            piece = contract_json(
                doc,
                source,
                duties_only=record["duties_only"],
                warnings=warnings,
                corrections=corrections,
                after=after,
            ).encode()
        case OutputFormat.SPACY:
            set_name(doc, Path(source).stem)
            if after:
                doc.spans[FOLLOWS] = [
                    Mark(row["start"], row["end"], after["type"], row["due"] or "").to_span(doc)
                    for row in record["duties"]
                ]
            piece = DocBin(docs=[doc]).to_bytes()
    return Extracted(source, record["model"], len(record["events"]), piece, tuple(warnings))


def join(results: list[Extracted], format: OutputFormat) -> bytes:
    pieces = [result.piece for result in results]
    match format:
        case OutputFormat.XLSX:
            from ..report.workbook import write_workbook

            return write_workbook(pieces)
        case OutputFormat.ICS:
            from ..report.ical import write_calendar

            return write_calendar(entry for entries in pieces for entry in entries)
        case OutputFormat.HTML:
            titles = [result.source for result in results]
            return assemble_page([piece.decode() for piece in pieces], titles).encode()
    docs = DocBin()
    for piece in pieces:
        docs.merge(DocBin().from_bytes(piece))
    return docs.to_bytes()
