"""What the formats with a JSON object to a line have in common."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ..errors import FormatError
from .files import read_text
from .ledger import Ledger

T = TypeVar("T")


def read_json_lines(
    path: Path, convert: Callable[[Any, str, int, Ledger], T], ledger: Ledger
) -> Iterator[T]:
    """convert: Takes a line's value, a name for a document that has none, and the line's number."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield convert(json.loads(line), f"{path.stem}-{number}", number, ledger)
        except json.JSONDecodeError as error:
            message = f"Expected a whole JSON object on this line ({error.msg})."
            raise FormatError(message, path, number) from error
        except FormatError as error:
            raise FormatError(error.message, path, number) from error


def get_field(record: Any, key: str, kind: type, default: Any = None) -> Any:
    if not isinstance(record, dict):
        raise FormatError(f'Expected an object with "{key}", not {str(record)[:40]!r}.')
    value = default if record.get(key) is None else record[key]
    if not isinstance(value, kind):
        raise FormatError(f'"{key}" is missing, or is not of type {kind.__name__}.')
    return value


def check_encodable(*texts: str) -> None:
    try:
        "".join(texts).encode()
    except UnicodeEncodeError as error:
        raise FormatError("A \\u escape stands for half a character.") from error
