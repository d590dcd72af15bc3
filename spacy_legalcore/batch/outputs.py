"""What each output format makes of one contract, and how those pieces reach the file."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, DocBin

from ..errors import FormatError
from ..formats.standoff import set_name
from ..records import Record, json_line
from ..report.page import assemble_page, contract_json
from ..report.spreadsheet import CSV_HEADER, csv_rows
from ..report.summary import summarise
from ..safe_write import is_stream, safe_write


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"
    SPACY = "spacy"


class Extracted(NamedTuple):
    """One contract's piece of the output."""

    source: str
    model: str
    events: int
    piece: bytes
    warnings: tuple[str, ...] = ()


def render(doc: Doc, record: Record, format: Format) -> Extracted:
    match format:
        case Format.TEXT:
            piece = summarise(record).encode()
        case Format.JSONL:
            piece = json_line(record).encode()
        case Format.CSV:
            piece = csv_rows(record).encode()
        case Format.HTML:
            piece = contract_json(doc, record["source"], record["events"]).encode()
        case Format.SPACY:
            set_name(doc, Path(record["source"]).stem)
            piece = DocBin(docs=[doc]).to_bytes()
    warnings = tuple(record["warnings"])
    return Extracted(record["source"], record["model"], len(record["events"]), piece, warnings)


class Output:
    """A file, or standard output. An old file stays as it is until there is a result to write."""

    def __init__(self, path: Path | None, format: Format, *, append: bool = False) -> None:
        self._path = path
        self._format = format
        self._started = append
        self._held: list[Extracted] = []
        self._file: io.FileIO | None = None

    def add(self, result: Extracted) -> None:
        if self._format in (Format.HTML, Format.SPACY):
            self._held.append(result)
        elif self._format is Format.CSV and not self._started:
            self._write(CSV_HEADER.encode() + result.piece)
        else:
            self._write(result.piece)

    def finish(self) -> None:
        """Write the formats that cannot be streamed."""
        if self._held and self._format is Format.HTML:
            contracts = [result.piece.decode() for result in self._held]
            self._write(assemble_page(contracts, [result.source for result in self._held]).encode())
        elif self._held:
            docs = DocBin()
            for result in self._held:
                docs.merge(DocBin().from_bytes(result.piece))
            self._write(docs.to_bytes())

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
