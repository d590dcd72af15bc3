"""The files and folders that annotations are kept in."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import FormatError

_MAX_NAME_BYTES = 200


def read_text(path: Path, *, verbatim: bool = False) -> str:
    """verbatim (bool): Whether to keep a byte-order mark and carriage returns."""
    try:
        text = path.read_bytes().decode() if verbatim else path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError("This is not UTF-8 text. Save it as UTF-8.", path, line) from error
    if "\0" in text:
        raise FormatError("This is UTF-16 or binary data. Save it as UTF-8 text.", path)
    return text


def list_files(source: Path) -> list[Path]:
    """The file itself, or those in a folder and below it, hidden ones aside, 2 before 10."""
    if source.is_file():
        return [source]
    if not source.is_dir():
        raise FormatError("There is no such file or folder.", source)
    paths = (
        path
        for path in source.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(source).parts)
    )
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def file_stems(names: Iterable[str]) -> list[str]:
    """A distinct stem for each name, safe on any file system and never outside the folder."""
    stems, taken = [], set()
    for name in names:
        safe = re.sub(r'[<>:"/\\|?*\x00-\x1f\x7f]', "_", name).strip(". ") or "document"
        stem = safe = safe.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{safe}-{copy}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def write_files(files: dict[Path, bytes], *, overwrite: bool) -> None:
    """Write all the files, or none if that would replace somebody's corrections."""
    for path, data in files.items():
        if not overwrite and path.exists() and path.stat().st_size and path.read_bytes() != data:
            raise FormatError("This file exists. Choose another target, or --overwrite.", path)
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
