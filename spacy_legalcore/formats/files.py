"""The formats, files and folders that annotations are kept in."""

import codecs
import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from ..errors import FormatError
from ..readers.plain import decode
from ..safe_write import safe_write

_MAX_NAME_BYTES = 200


class Format(StrEnum):
    INLINE = "inline"
    BRAT = "brat"
    CONLL = "conll"
    MAVEN = "maven"
    OFFSETS = "offsets"
    SPACY = "spacy"


def read_text(path: Path, *, verbatim: bool = False) -> str:
    """verbatim (bool): Whether to keep a byte-order mark and carriage returns."""
    data = path.read_bytes()
    try:
        text = decode(data)
    except FormatError as error:
        # Its own advice is about --encoding, which annotation files do not have.
        cause = "not UTF-8 text" if error.line else "UTF-16 or binary data"
        raise FormatError(f"This is {cause}. Save it as UTF-8 text.", path, error.line) from error
    if verbatim:
        return "\ufeff" * data.startswith(codecs.BOM_UTF8) + text
    return re.sub("\r\n?", "\n", text)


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
        with safe_write(path) as file:
            file.write(data)
