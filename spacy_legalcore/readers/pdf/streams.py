"""PDFium shows a corrupt stream as a blank page and unzips one of any size, so check them first."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from pypdf import PdfReader
from pypdf.generic import ArrayObject, IndirectObject, NameObject, StreamObject

from ...errors import FormatError
from ..limits import MAX_UNZIPPED_BYTES, MEGABYTE

# Without a handler, Python prints each flaw that pypdf repairs.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def check_streams(data: bytes) -> None:
    room = MAX_UNZIPPED_BYTES
    for zipped in _zipped_streams(data):
        try:
            # Some programs omit the checksum, and the line end must not pass for one.
            room -= len(zlib.decompressobj().decompress(zipped.rstrip(b"\r\n"), room + 1))
        except zlib.error:
            raise FormatError("damaged PDF: part of its data is corrupt") from None
        if room < 0:
            raise FormatError(f"too large once unzipped: over {MAX_UNZIPPED_BYTES // MEGABYTE} MB")


def _zipped_streams(data: bytes) -> Iterator[bytes]:
    """All but the images. What pypdf cannot parse, with errors of any kind, is left to PDFium."""
    try:
        reader = PdfReader(BytesIO(data))
    except Exception:
        return
    for number, generation in [(n, g) for g, numbers in reader.xref.items() for n in numbers]:
        with suppress(Exception):
            item = reader.get_object(IndirectObject(number, generation, reader))
            if not isinstance(item, StreamObject) or item.get("/Subtype") == "/Image":
                continue
            filters = item["/Filter"]
            *outer, inner = filters if isinstance(filters, ArrayObject) else [filters]
            if inner == "/FlateDecode":
                # pypdf would pass over a wrong checksum, so it undoes only the other filters.
                item[NameObject("/Filter")] = ArrayObject(outer)
                yield item.get_data()
