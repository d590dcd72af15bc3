"""What each output format makes of one contract, and how those pieces reach the file."""

import io
import sys
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..corrections.file import ReviewedContract
from ..errors import FormatError
from ..formats.standoff import set_name
from ..records import Record, json_line
from ..report.duty_lines import duty_lines
from ..report.page import assemble_page
from ..report.page_data import contract_json
from ..report.register import build_register
from ..report.spreadsheet import CSV_HEADER, DUTY_CSV_HEADER, csv_rows, duty_csv_rows
from ..report.summary import summarise
from ..safe_write import is_stream, safe_write
from .settings import OutputFormat

_HEADERS = {OutputFormat.CSV: CSV_HEADER, OutputFormat.DUTY_CSV: DUTY_CSV_HEADER}
_WRITTEN_AT_THE_END = (OutputFormat.XLSX, OutputFormat.ICS, OutputFormat.HTML, OutputFormat.SPACY)


class Extracted(NamedTuple):
    """One contract's piece of the output: bytes, or rows for a workbook or a calendar."""

    source: str
    model: str
    events: int
    piece: Any
    warnings: tuple[str, ...] = ()


def render(
    doc: Doc, record: Record, format: OutputFormat, corrections: ReviewedContract | None = None
) -> Extracted:
    """corrections (Optional[ReviewedContract]): Those that have been applied to the Doc."""
    source, warnings = record["source"], list(record["warnings"])
    piece: Any
    match format:
        case OutputFormat.TEXT | OutputFormat.MENTIONS:
            piece = summarise(record, mentions=format is OutputFormat.MENTIONS).encode()
        case OutputFormat.JSONL:
            piece = json_line(record).encode()
        case OutputFormat.CSV:
            piece = csv_rows(record).encode()
        case OutputFormat.DUTY_CSV:
            piece = duty_csv_rows(duty_lines(doc, source)).encode()
        case OutputFormat.XLSX:
            piece = build_register(doc, source, record["model"], warnings)
        case OutputFormat.ICS:
            from ..report.ical import calendar_entries

            piece = calendar_entries(doc, source, corrections)
            if not piece:
                warnings.append("no calendar entry: no expiry or deadline with a date was found")
        case OutputFormat.HTML:
            piece = contract_json(
                doc,
                source,
                duties_only=record["duties_only"],
                warnings=warnings,
                corrections=corrections,
            ).encode()
        case OutputFormat.SPACY:
            set_name(doc, Path(source).stem)
            piece = DocBin(docs=[doc]).to_bytes()
    return Extracted(source, record["model"], len(record["events"]), piece, tuple(warnings))


def _join(results: list[Extracted], format: OutputFormat) -> bytes:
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


class Output:
    """A file, or standard output. An old file stays as it is until there is a result to write."""

    def __init__(self, path: Path | None, format: OutputFormat, *, append: bool = False) -> None:
        self._path = path
        self._format = format
        self._started = append
        self._held: list[Extracted] = []
        self._file: io.FileIO | None = None

    def add(self, result: Extracted) -> None:
        if self._format in _WRITTEN_AT_THE_END:
            self._held.append(result)
        elif self._format in _HEADERS and not self._started:
            self._write(_HEADERS[self._format].encode() + result.piece)
        else:
            self._write(result.piece)

    def finish(self) -> None:
        """Write the formats that cannot be streamed."""
        if self._held:
            self._write(_join(self._held, self._format))

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _write(self, data: bytes) -> None:
        first, self._started = not self._started, True
        try:
            if first and self._path is not None and not is_stream(self._path):
                with safe_write(self._path) as file:
                    file.write(data)
            else:
                self._append(data)
        except BrokenPipeError:
            raise  # The reader has had enough, as `head` does.
        except OSError as error:
            place = self._path or "standard output"
            raise FormatError(error.strerror or str(error), place) from None

    def _append(self, data: bytes) -> None:
        if self._path is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        if self._file is None:
            # Unbuffered, so that each piece is one system call and a kill falls between pieces.
            self._file = io.FileIO(self._path, "a")
        written = 0
        try:
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError:
            if written and self._file.seekable():
                self._file.truncate(self._file.tell() - written)
            raise
