"""The contract files behind a list of files and folders."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import FormatError
from ..readers import SUFFIXES

# Hidden files, Word's lock files, and the metadata that macOS adds to archives.
_CLUTTER = (".", "~$", "__MACOSX")
# Results are known by their opening, since they may have been redirected, moved or written in.
_RESULT_OPENING = re.compile(
    rb"""
      [^\n]+:(?:\ [\d,]+\ (?:events?|duty|duties|clusters?)[,\r\n]){3}      # the summary
    | \{"source":\ "                                                        # JSONL
    | \xef\xbb\xbf(?:source|contract),                                      # CSV
    | BEGIN:VCALENDAR.*PRODID:-//spacy-legalcore//                          # a calendar
    | <!DOCTYPE\ html>(?=.*Content-Security-Policy).*<link\ rel="icon"\ href="data:,">  # the page
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING_BYTES = 8192


@dataclass
class Sources:
    """`passed_over` lists the files in folders whose extension no reader takes."""

    contracts: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    results: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def find_contracts(paths: Iterable[Path], *, output: Path | None = None) -> Sources:
    """List each contract once: named files as they are, folders at every depth by name."""
    sources = Sources()
    target = None if output is None else os.path.realpath(output)
    seen = {target}

    def visit(path: Path, named: bool) -> None:
        real = os.path.realpath(path)
        if named and real == target:
            raise FormatError("is both an input and the output", path)
        if real in seen:
            return
        seen.add(real)
        if os.path.isdir(path):
            try:
                children = sorted(path.iterdir())
            except OSError as error:
                sources.errors.append(f"{path}: {error.strerror}")
                return
            for child in children:
                if not child.name.startswith(_CLUTTER):
                    visit(child, named=False)
        elif path.suffix.lower() in SUFFIXES and _is_result(path):
            sources.results.append(path)
        elif named or path.suffix.lower() in SUFFIXES:
            sources.contracts.append(path)
        else:
            sources.passed_over.append(path)

    for path in paths:
        before = (len(sources.contracts), len(sources.errors))
        visit(path, named=True)
        if before == (len(sources.contracts), len(sources.errors)) and _is_barren(path, sources):
            sources.errors.append(f"{path}: holds no file ending in {', '.join(SUFFIXES)}")
    return sources


def _is_result(path: Path) -> bool:
    with suppress(OSError):  # Its reader will say why it cannot be opened.
        if path.is_file():
            with path.open("rb") as file:
                return bool(_RESULT_OPENING.match(file.read(_OPENING_BYTES)))
    return False


def _is_barren(folder: Path, sources: Sources) -> bool:
    """Whether nothing came of it for lack of contracts, not because they were listed already."""
    real = Path(os.path.realpath(folder))
    return real.is_dir() and not any(
        Path(os.path.realpath(path)).is_relative_to(real) for path in sources.contracts
    )


def source_name(path: str | bytes | Path) -> str:
    """The path as records give it: valid Unicode, even if the file's name is not."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def file_checksum(path: Path) -> str:
    """Empty for what is no file, or cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
