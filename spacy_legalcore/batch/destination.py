"""Where results go. A file there survives unless it is an unchanged result of this command, and
even that stays until its replacement is complete."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import FormatError
from ..safe_write import is_stream, open_private, safe_write
from .receipt import FINISHED, Piece, beside, read_receipt, receipt_line


class Stream:
    """Standard output, a pipe or a device."""

    def __init__(self, file: Any, header: bytes) -> None:
        self._file = file
        self._header = header

    def add(self, data: bytes, source: str = "", source_checksum: str = "") -> None:
        self._file.write(self._header + data)
        self._file.flush()
        self._header = b""

    write_whole = add

    def finish(self, sources: Sequence[str]) -> None:
        pass


class ResultFile:
    """Pieces are appended as they come: to the file if it is new, and otherwise to a hidden draft.
    At the end they are put in order, together with those that an earlier run had done."""

    def __init__(self, path: Path, header: bytes, run: dict[str, Any], overwrite: bool) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self.draft = beside(self.target, "draft")
        self.run = run
        self.done: dict[str, tuple[Path, Piece]] = {}
        self._header = header
        self._overwrite = overwrite
        self._work: Path | None = None

    def check_replaceable(self) -> None:
        if self._overwrite or self._is_vacant():
            return
        receipt = read_receipt(self.target)
        if receipt is None or not receipt.is_unchanged:
            cause = "is not a result of legalcore extract"
            if receipt is not None:
                cause = "has changed since legalcore extract wrote it"
            raise FormatError(f"{cause}; give -o another name, or add --overwrite", self.path)

    def add(self, data: bytes, source: str = "", source_checksum: str = "") -> None:
        work = self._work or self._begin()
        with FileIO(work, "a", opener=open_private if work == self.draft else None) as file:
            piece = Piece.of(data, file.tell(), source, source_checksum)
            _note(work, piece)
            _append(file, data)
        if source:
            self.done[source] = work, piece

    def write_whole(self, data: bytes) -> None:
        self._replace([(data, "", "")])

    def finish(self, sources: Sequence[str]) -> None:
        if done := [self.done[source] for source in sources if source in self.done]:
            self._replace(self._read(done))

    def _is_vacant(self) -> bool:
        return not self.target.exists() or not self.target.stat().st_size

    def _begin(self) -> Path:
        if not any(file == self.draft for file, _ in self.done.values()):
            _remove(self.draft)
        self._work = self.draft
        if self._is_vacant():
            self._work = self.target
            beside(self.target, "receipt").unlink(missing_ok=True)
        _note(self._work, self.run)
        self.add(self._header)
        return self._work

    def _read(self, done: list[tuple[Path, Piece]]) -> Iterator[tuple[bytes, str, str]]:
        yield self._header, "", ""
        for path, piece in done:
            with path.open("rb") as file:
                data = piece.read(file)
            if data is None:
                raise FormatError("was changed during the run", self.path)
            yield data, piece.source, piece.source_checksum

    def _replace(self, pieces: Iterable[tuple[bytes, str, str]]) -> None:
        self.check_replaceable()  # Somebody may have written in it meanwhile.
        with (
            safe_write(beside(self.target, "receipt"), private=True) as receipt,
            safe_write(self.target) as file,
        ):
            receipt.write(receipt_line(self.run))
            for data, *source in pieces:
                receipt.write(receipt_line(Piece.of(data, file.tell(), *source)))
                file.write(data)
            receipt.write(receipt_line(FINISHED))
            receipt.flush()
        _remove(self.draft)


@contextmanager
def open_destination(
    path: Path | None, header: bytes, run: dict[str, Any], *, overwrite: bool
) -> Iterator[Stream | ResultFile]:
    """Refuse an output that cannot be used, and keep other runs from it until the block ends.

    run (Dict[str, Any]): All that the results depend on, but for the contracts.
    """
    try:
        with ExitStack() as stack:
            if path is None:
                yield Stream(sys.stdout.buffer, header)
            elif path.is_dir():
                raise FormatError("is a folder; the output is one file", path)
            elif is_stream(path):
                yield Stream(stack.enter_context(path.open("ab")), header)
            else:
                file = ResultFile(path, header, run, overwrite)
                stack.enter_context(_lock(file.target, path))
                file.check_replaceable()
                yield file
    except BrokenPipeError:
        raise  # The reader has had enough, as `head` does.
    except OSError as error:
        raise FormatError(error.strerror or str(error), path or "standard output") from None


@contextmanager
def _lock(target: Path, path: Path) -> Iterator[None]:
    if not target.parent.is_dir():
        raise FormatError(f"there is no folder {path.parent}", path)
    if not all(os.access(place, os.W_OK) for place in (target, target.parent) if place.exists()):
        raise FormatError("no permission to write it, or in its folder", path)
    lock = beside(target, "lock")
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise FormatError("another run is writing it; wait until that one ends", path) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


def _note(path: Path, entry: dict[str, Any] | Piece) -> None:
    """The receipt learns of a piece first, so that a torn one is not taken for a user's edit."""
    with FileIO(beside(path, "receipt"), "a", opener=open_private) as receipt:
        _append(receipt, receipt_line(entry))


def _append(file: FileIO, data: bytes) -> None:
    """Unbuffered, so that a piece is one system call and a kill falls between pieces."""
    start, written = file.tell(), 0
    try:
        while written < len(data):
            written += file.write(data[written:])
        os.fsync(file.fileno())
    except OSError:
        file.truncate(start)
        raise


def _remove(draft: Path) -> None:
    draft.unlink(missing_ok=True)
    beside(draft, "receipt").unlink(missing_ok=True)
