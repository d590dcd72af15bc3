"""Claim the output file: one that may be written, is nobody's contract, and has no other writer."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import FormatError
from ..safe_write import is_stream

# No contract is kept under these, and they name nothing but a format.
_RESULT_SUFFIXES = (".jsonl", ".csv", ".spacy", ".xlsx")
_RESULT_OPENING = re.compile(
    rb"""
      [^\n]+:\ [\d,]+\ (?:events?|duty|duties),\ [\d,]+\ \w+,\ [\d,]+\ \w+  # the summary
    | \{"source":\                                                          # JSONL
    | \xef\xbb\xbf(?:source|contract),                                      # CSV
    | BEGIN:VCALENDAR.*PRODID:-//spacy-legalcore//                          # a calendar
    | x\x9c                                                                 # a DocBin
    | <!DOCTYPE\ html>(?=.*Content-Security-Policy).*<link\ rel="icon"\ href="data:,">  # the page
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING_BYTES = 8192


@contextmanager
def claim(path: Path | None) -> Iterator[None]:
    """Refuse an output that cannot be used, and keep other runs from it until the block ends."""
    if path is not None and path.is_dir():
        raise FormatError("is a folder; the output is one file", path)
    if path is None or is_stream(path):
        yield
        return
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FormatError(f"there is no folder {path.parent}", path)
    if not all(os.access(place, os.W_OK) for place in (target, target.parent) if place.exists()):
        raise FormatError("no permission to write it, or in its folder", path)
    if _is_foreign(target):
        message = "exists, and is not a result of legalcore extract; give -o another name"
        raise FormatError(message, path)
    name = sha256(os.fsencode(target.name.casefold())).hexdigest()[:16]
    lock = target.with_name(f".{name}.lock")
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


def _is_foreign(target: Path) -> bool:
    # The list of inputs cannot tell: `-o in/*.txt` takes the first contract off it.
    if not target.exists() or target.suffix.lower() in _RESULT_SUFFIXES:
        return False
    with target.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    return bool(opening) and not _RESULT_OPENING.match(opening)
