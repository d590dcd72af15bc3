"""The files and folders that annotations are kept in."""

from pathlib import Path

from ..errors import FormatError


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")
