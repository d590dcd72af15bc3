"""Bytes to text."""

import codecs
import re

from w3lib.encoding import read_bom

from ..errors import FormatError


def decode(data: bytes, encoding: str | None = None) -> str:
    """A file's characters, in the encoding of its byte-order mark, else `encoding`, else UTF-8."""
    name = encoding or "UTF-8"
    try:
        "".encode(name)  # Refuses codecs such as "zip".
        codec = codecs.lookup(name).name
        # The mark of UTF-32 starts with that of UTF-16.
        marked = None if codec == "utf-32" else read_bom(data)[0]
        text = data.decode(marked or name)
    except LookupError:
        raise FormatError(f"{name!r} is not a known text encoding") from None
    except UnicodeError as error:
        raise FormatError(
            f"cannot be decoded as {name}; if it is text, save it as UTF-8, or read it by itself "
            "with its own --encoding, such as cp1252 or utf-8",
            line=data.count(b"\n", 0, getattr(error, "start", 0)) + 1,
        ) from None
    if "\0" in text or text.startswith("%PDF-"):
        raise FormatError("binary data, not text; check its extension, or try --encoding utf-16")
    if not marked and not codec.startswith("utf-8"):
        _refuse_garbled(data, text, name)
    return text.removeprefix("\ufeff")


def _refuse_garbled(data: bytes, text: str, name: str) -> None:
    """Most encodings accept any bytes, so a wrong one raises no error of its own."""
    beyond_ascii = re.sub(r"[\0-\x7f]+", "", data.decode("utf-8", "replace"))
    if 2 * beyond_ascii.count("\ufffd") < len(beyond_ascii):
        raise FormatError(f"UTF-8, which {name} would garble; read it with --encoding utf-8")
    if re.search("[\x80-\x9f]", text) or (b" " in data and " " not in text):
        raise FormatError(f"not in {name}, which would garble it; name its own --encoding")
