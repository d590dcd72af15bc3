"""What PDFium does not tell: it shows a corrupt stream as a blank page, and hides the catalog."""

import re
import zlib

from ...errors import FormatError
from ..limits import MAX_UNZIPPED_BYTES, MEGABYTE

_START = re.compile(rb">>\s*stream\r?\n")
_ZIPPED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_PORTFOLIO = re.compile(rb"/Collection\s*(?:<<|\d+ \d+ R)")


def check_streams(data: bytes, has_attachments: bool) -> None:
    room, is_encrypted = MAX_UNZIPPED_BYTES, b"/Encrypt" in data
    for piece in data.split(b"endstream"):
        objects, *stream = _START.split(piece, maxsplit=1)
        head = objects.rpartition(b"endobj")[2]
        if stream and _ZIPPED.search(head) and not _IMAGE.search(head) and not is_encrypted:
            try:
                # Some programs omit the checksum, and the line end must not pass for one.
                unzipped = zlib.decompressobj().decompress(stream[0].rstrip(b"\r\n"), room + 1)
            except zlib.error:
                raise FormatError("damaged PDF: part of its data is corrupt") from None
            room -= len(unzipped)
            objects += unzipped if b"/ObjStm" in head else b""
        if room < 0:
            raise FormatError(f"too large once unzipped: over {MAX_UNZIPPED_BYTES // MEGABYTE} MB")
        if has_attachments and _PORTFOLIO.search(objects):
            raise FormatError("a PDF portfolio; save the files inside it, and read those")
