"""Choose a file's reader and report what stops it."""

import re
from codecs import BOM_UTF8
from dataclasses import astuple, replace
from os import PathLike
from pathlib import Path
from stat import S_ISREG
from typing import Any

from ..errors import FormatError
from ..language import language_warning
from .contract import Contract
from .guard import guarded
from .limits import MAX_FILE_BYTES, MEGABYTE
from .markdown import blank_markup
from .plain import decode
from .text import blank_page_breaks

SUFFIXES = (".txt", ".md", ".markdown", ".pdf", ".docx", ".htm", ".html")

# Plain filings have tags too, such as <PAGE> and <TABLE>, and Markdown may have any but the first.
_HTML_PAGE = re.compile(
    r"^[ \t]*(?:<\?xml[^>]{0,200}>\s*)?<(?:!doctype html|html)[\s>]", re.I | re.M
)
_HTML_TAG = re.compile(r"<(?:html|body|p|div|br|font|span|h[1-6]|td|li)(?:\s[^<>]*)?/?>", re.I)


def read_contract(
    path: str | PathLike[str], *, encoding: str | None = None, skip_unreadable_pages: bool = False
) -> Contract:
    """Read a contract file, or raise a FormatError that names the file and the cause.

    path (str | PathLike): A file with one of the `SUFFIXES`, in any case.
    encoding (Optional[str]): For text, Markdown and HTML. The default is UTF-8, or what an HTML
        file declares. A byte-order mark overrules it.
    skip_unreadable_pages (bool): Leave out a PDF's pages that are pictures or whose fonts give
        no letters, with a warning for each, instead of refusing the file.
    """
    try:
        size = _check_file(Path(path))
        arguments: list[Any] = [str(Path(path).absolute()), encoding, skip_unreadable_pages]
        # Plain text has no parser that could run away.
        is_plain = Path(path).suffix.lower() == ".txt"
        fields = read_unguarded(*arguments) if is_plain else guarded(arguments, size)
        contract = Contract(fields[0], *map(tuple, fields[1:]))
    except OSError as error:
        raise FormatError(error.strerror or str(error), path) from None
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from error.__cause__
    if not contract.text.strip():
        raise FormatError("empty: the file holds no text", path)
    if warning := language_warning(contract.text):
        return replace(contract, warnings=(*contract.warnings, warning))
    return contract


def read_unguarded(path: str, encoding: str | None, skip_unreadable_pages: bool) -> tuple[Any, ...]:
    """The fields of a Contract, in a form that can pass between processes as JSON."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise FormatError(error.strerror or str(error)) from None
    return astuple(_parse(data, Path(path).suffix.lower(), encoding, skip_unreadable_pages))


def _check_file(path: Path) -> int:
    """RETURNS (int): Its size."""
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise FormatError("a folder or device, not a file")
    if path.suffix.lower() == ".doc":
        raise FormatError("an old Word .doc file; save it as .docx")
    if path.suffix.lower() not in SUFFIXES:
        raise FormatError(f"unknown extension; expected one of {', '.join(SUFFIXES)}")
    if status.st_size > MAX_FILE_BYTES:
        raise FormatError(f"too large: over {MAX_FILE_BYTES // MEGABYTE} MB")
    return status.st_size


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
    if data.removeprefix(BOM_UTF8).lstrip().startswith(b"{\\rtf"):
        raise FormatError("an RTF file under another name; open it in Word and save it as .docx")
    if suffix in (".htm", ".html"):
        from .html import read_html

        return read_html(data, encoding)
    text = decode(data, encoding)
    if _is_html(text, suffix):
        raise FormatError("HTML under another name; rename it to end in .html")
    return Contract(blank_page_breaks(text) if suffix == ".txt" else blank_markup(text))


def _is_html(text: str, suffix: str) -> bool:
    opens_with_tag = text.lstrip().startswith("<")
    if suffix != ".txt":
        return opens_with_tag and _HTML_PAGE.search(text, 0, 2000) is not None
    return bool(_HTML_PAGE.search(text) or (opens_with_tag and _HTML_TAG.search(text, 0, 5000)))
