"""Plain text, left as it is so that offsets slice the decoded file."""

from ..errors import FormatError


def decode(data: bytes, encoding: str) -> str:
    """The characters of a text file, without its byte-order mark."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise FormatError(f"{encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FormatError(
            f"cannot be decoded as {encoding}; if it is text, name its encoding with --encoding, "
            "such as cp1252 or utf-16",
            line=line,
        ) from None
    if "\0" in text or text.startswith("%PDF-"):
        raise FormatError("binary data, not text; check its extension, or try --encoding utf-16")
    return text.removeprefix("\ufeff")
