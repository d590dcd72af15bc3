"""The hidden file beside an output that says what was written to it, from what, and how.

It tells a result from a user's own file, and lets a stopped run go on. Each line is JSON: the
run's settings, one piece of the output, or the word that the output is finished.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

FINISHED = "finished"
_OPENING_BYTES = 16


class Piece(NamedTuple):
    """One contract's part of an output. A header, or a whole workbook, has no source."""

    source: str
    source_checksum: str
    start: int
    size: int
    checksum: str
    opening: str

    @classmethod
    def of(cls, data: bytes, start: int, source: str = "", source_checksum: str = "") -> Self:
        checksum, opening = sha256(data).hexdigest(), data[:_OPENING_BYTES].hex()
        return cls(source, source_checksum, start, len(data), checksum, opening)

    def read(self, file: BinaryIO) -> bytes | None:
        """None if the file no longer holds it."""
        file.seek(self.start)
        data = file.read(self.size)
        return data if sha256(data).hexdigest() == self.checksum else None

    def is_torn(self, file: BinaryIO) -> bool:
        """Whether the file ends amid it. After a power cut, the rest may read as zeros."""
        file.seek(self.start)
        data = file.read(self.size + 1).rstrip(b"\0")
        return len(data) < self.size and self.opening.startswith(data[:_OPENING_BYTES].hex())


@dataclass(frozen=True)
class Receipt:
    """`pieces` are those that the file still holds."""

    file: Path
    run: dict[str, Any]
    pieces: list[Piece]
    is_unchanged: bool


def beside(path: Path, kind: str) -> Path:
    """A hidden file that belongs to this one, and whose name is never too long."""
    name = sha256(os.fsencode(path.name.casefold())).hexdigest()[:8]
    return path.with_name(f".{path.name[:40]}-{name}.{kind}")


def receipt_line(entry: dict[str, Any] | Piece | str) -> bytes:
    # The line break comes first, and so ends a line that a stopped run left torn.
    return b"\n" + json.dumps(entry).encode()


def read_receipt(path: Path) -> Receipt | None:
    """path (Path): The output, not its receipt."""
    try:
        lines = beside(path, "receipt").read_bytes().splitlines()
        file = path.open("rb")
    except OSError:
        return None
    run: dict[str, Any] = {}
    listed, is_finished = [], False
    for line in lines:
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case dict() as run:
                    pass
                case [str(), str(), int(start), int(size), str(), str()] as row if (
                    min(start, size) >= 0
                ):
                    listed.append(Piece(*row))
                case entry:
                    is_finished = entry == FINISHED
    with file:
        held = [piece for piece in listed if piece.read(file) is not None]
        if held == listed:
            is_unchanged = file.seek(0, os.SEEK_END) == sum(piece.size for piece in listed)
        else:
            is_unchanged = not is_finished and held == listed[:-1] and listed[-1].is_torn(file)
    return Receipt(path, run, held, is_unchanged)
