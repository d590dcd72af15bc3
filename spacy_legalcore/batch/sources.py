"""The contract files behind a list of files and folders."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import FormatError
from ..readers import SUFFIXES

# Hidden files, Word's lock files, and the metadata that macOS adds to archives.
_CLUTTER = (".", "~$", "__MACOSX")


@dataclass
class Sources:
    """`passed_over` lists the files in folders whose extension no reader takes."""

    contracts: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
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


def _is_barren(folder: Path, sources: Sources) -> bool:
    """Whether nothing came of it for lack of contracts, not because they were listed already."""
    real = Path(os.path.realpath(folder))
    return real.is_dir() and not any(
        Path(os.path.realpath(path)).is_relative_to(real) for path in sources.contracts
    )


def source_name(path: str | bytes | Path) -> str:
    """The path as records give it: valid Unicode, even if the file's name is not."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
