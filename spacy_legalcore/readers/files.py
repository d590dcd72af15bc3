"""Choose a file's reader and report what stops it."""

from os import PathLike
from pathlib import Path

from ..errors import FormatError
from .contract import Contract
from .plain import decode

SUFFIXES = (".txt", ".md")


def read_contract(path: str | PathLike[str], *, encoding: str | None = None) -> Contract:
    """Read a contract file, or raise a FormatError that names the file and the cause."""
    try:
        if Path(path).suffix.lower() not in SUFFIXES:
            raise FormatError(f"unknown extension; expected one of {', '.join(SUFFIXES)}")
        contract = Contract(decode(Path(path).read_bytes(), encoding or "UTF-8"))
        if not contract.text.strip():
            raise FormatError("empty: the file holds no text")
    except OSError as error:
        raise FormatError(error.strerror or str(error), path) from None
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    return contract
