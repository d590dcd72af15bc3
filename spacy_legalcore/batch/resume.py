"""What a stopped run had finished, read from its output alone."""

import csv
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from ..errors import FormatError
from ..records import RECORD_VERSION
from ..report.spreadsheet import CSV_HEADER, source_cell
from .settings import OutputFormat
from .sources import source_name

_RECORD_OPENING = b'{"source": '
_FOREIGN = "cannot resume: this is not what legalcore extract writes as {}"


@dataclass
class _Written:
    """`ends` maps each source to the byte at which its whole lines end, in file order."""

    ends: dict[str, int] = field(default_factory=dict)
    model: str | None = None


@dataclass(frozen=True)
class Resumed:
    remaining: list[Path]
    append: bool = False
    model: str | None = None


def resume(
    output: Path, format: OutputFormat, paths: Sequence[Path], *, duties_only: bool
) -> Resumed:
    """Cut off whatever is unfinished at the end of the output, and list what is left to do."""
    if not output.exists():
        return Resumed(list(paths))
    with output.open("r+b") as file:
        if format is OutputFormat.CSV:
            written = _read_csv(file, output, duties_only)
        else:
            written = _read_jsonl(file, output, duties_only)
        # The same file may have been named another way last time.
        by_real_path = {os.path.realpath(source): source for source in written.ends}
        sources = {}
        for path in paths:
            name = (
                source_cell(source_name(path)) if format is OutputFormat.CSV else source_name(path)
            )
            sources[path] = by_real_path.get(os.path.realpath(path), name)
        wanted = set(sources.values())
        if written.ends and wanted.isdisjoint(written.ends):
            raise FormatError(
                "cannot resume: it holds none of these contracts; "
                "run the first command again, from the same folder",
                output,
            )
        # Rows do not say which is a contract's last, so the last contract is done again.
        if format is OutputFormat.CSV and next(reversed(written.ends), None) in wanted:
            written.ends.popitem()
        if written.ends:
            file.seek(max(written.ends.values()) - 1)
            if file.read(1) != b"\n":
                file.write(b"\n")
            file.truncate()
    remaining = [path for path in paths if sources[path] not in written.ends]
    return Resumed(remaining, bool(written.ends), written.model)


def _read_jsonl(file: BinaryIO, path: Path, duties_only: bool) -> _Written:
    written = _Written()
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            source, version = os.fspath(record["source"]), record["version"]
            written.model, filtered = record["model"], record["duties_only"]
        except (ValueError, KeyError, TypeError):
            # After a power cut, the part that never reached the disk may read as zeros.
            opening = line.rstrip(b"\0")[: len(_RECORD_OPENING)]
            if not line.endswith(b"\n") and _RECORD_OPENING.startswith(opening):
                break
            raise FormatError(_FOREIGN.format("JSONL"), path, number) from None
        if version != RECORD_VERSION:
            message = f"cannot resume: its records are of version {version}, not {RECORD_VERSION}"
            raise FormatError(message, path, number)
        if filtered != duties_only:
            raise _other_filter(path, number, filtered)
        written.ends[source] = file.tell()
    return written


def _read_csv(file: BinaryIO, path: Path, duties_only: bool) -> _Written:
    written = _Written()
    header = file.readline()
    if not CSV_HEADER.encode().startswith(header):
        raise FormatError(_FOREIGN.format("CSV"), path, 1)
    columns = CSV_HEADER.split(",")
    for number, line in enumerate(file, 2):
        if not line.endswith(b"\n") or not line.strip():
            continue
        try:
            row = dict(zip(columns, next(csv.reader([line.decode()])), strict=True))
        except (ValueError, csv.Error):
            raise FormatError(_FOREIGN.format("CSV"), path, number) from None
        if duties_only and not row["modality"]:
            raise _other_filter(path, number, False)
        source = row[columns[0]]
        if source in written.ends and source != next(reversed(written.ends)):
            raise FormatError("cannot resume: its rows have been reordered", path, number)
        written.ends[source] = file.tell()
    return written


def _other_filter(path: Path, line: int, filtered: bool) -> FormatError:
    how = "with" if filtered else "without"
    return FormatError(f"cannot resume: it was written {how} --duties", path, line)
