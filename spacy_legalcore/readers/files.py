"""Choose a file's reader and report what stops it."""

from os import PathLike
from pathlib import Path
from stat import S_ISREG

from ..errors import FormatError
from .contract import Contract
from .limits import MAX_FILE_BYTES, MEGABYTE
from .markdown import blank_markup
from .plain import decode

SUFFIXES = (".txt", ".md", ".markdown", ".pdf", ".docx", ".htm", ".html")


def read_contract(
    path: str | PathLike[str], *, encoding: str | None = None, skip_unreadable_pages: bool = False
) -> Contract:
    """Read a contract file, or raise a FormatError that names the file and the cause.

    path (str | PathLike): A file with one of the `SUFFIXES`, in any case.
    encoding (Optional[str]): For text, Markdown and HTML. The default is UTF-8, or what an HTML
        file declares.
    skip_unreadable_pages (bool): Leave out a PDF's pages that are pictures or whose fonts give
        no letters, with a warning for each, instead of refusing the file.
    """
    try:
        data = _read_bytes(Path(path))
        contract = _parse(data, Path(path).suffix.lower(), encoding, skip_unreadable_pages)
    except OSError as error:
        raise FormatError(error.strerror or str(error), path) from None
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    if not contract.text.strip():
        raise FormatError("empty: the file holds no text", path)
    return contract


def _read_bytes(path: Path) -> bytes:
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise FormatError("a folder or device, not a file")
    if path.suffix.lower() == ".doc":
        raise FormatError("an old Word .doc file; save it as .docx")
    if path.suffix.lower() not in SUFFIXES:
        raise FormatError(f"unknown extension; expected one of {', '.join(SUFFIXES)}")
    if status.st_size > MAX_FILE_BYTES:
        raise FormatError(f"too large: over {MAX_FILE_BYTES // MEGABYTE} MB")
    return path.read_bytes()


def _parse(data: bytes, suffix: str, encoding: str | None, skip_unreadable_pages: bool) -> Contract:
    # Each library is imported only once a file needs it.
    if not data:
        return Contract("")
    if suffix == ".pdf":
        from .pdf import read_pdf

        return read_pdf(data, skip_unreadable_pages)
    if suffix == ".docx":
        from .word import read_word

        return read_word(data)
    if suffix in (".htm", ".html"):
        from .html import read_html

        return read_html(data, encoding)
    text = decode(data, encoding or "UTF-8")
    return Contract(text if suffix == ".txt" else blank_markup(text))
