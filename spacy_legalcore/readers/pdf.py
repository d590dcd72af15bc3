"""The lines of a PDF and where they stand, or the reason why it has none to give."""

import re
import threading
import zlib
from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from ..errors import FormatError
from .contract import Contract
from .limits import MAX_PAGES, MAX_PDF_CHARACTERS, MAX_UNZIPPED_BYTES, MEGABYTE
from .paragraphs import BULLET
from .reflow import Line, reflow

# PDFium crashes if two threads enter it, even for different documents.
_PDFIUM = threading.Lock()

# PDFium replaces a hyphen at the end of a line, and the line break, with one of these marks.
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_CHARACTERS = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\u00ad": "-", "\uf0b7": BULLET, "\uf0a7": BULLET}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\u200b": "", "\ufeff": ""}
)
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

_STREAM_START = re.compile(rb">>\s*stream\r?\n")
_ZIPPED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")

# A scan may carry a stamp as text, in this share of the page's height at either end.
_STAMP_MARGIN = 0.12
_SCAN_COVER = 0.4
_OUTLINED_LETTERS = 300


def read_pdf(data: bytes, skip_unreadable_pages: bool = False) -> Contract:
    if b"%PDF-" not in data[:1024]:
        raise FormatError("not a PDF, or a damaged one: it has no PDF header")
    # PDFium would open what is left of a cut file, without a word about the rest.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-2048:]:
        raise FormatError("damaged PDF: its end is missing")
    if b"/Encrypt" not in data:
        _check_streams(data)
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, scanned = _read_pages(pdf, skip_unreadable_pages)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FormatError("encrypted PDF; save a copy without a password") from None
        raise FormatError("damaged PDF: its pages cannot be read") from None
    warnings = tuple(f"page {number}: left out, a picture with no text" for number in scanned)
    return replace(reflow(pages), warnings=warnings)


def _check_streams(data: bytes) -> None:
    """PDFium shows a corrupt stream as a blank page, and unzips one of any size."""
    room, position = MAX_UNZIPPED_BYTES, 0
    while start := _STREAM_START.search(data, position):
        header = data[position : start.start()].rpartition(b"endobj")[2]
        if (position := data.find(b"endstream", start.end())) < 0:
            raise FormatError("damaged PDF: part of its data is missing")
        stream = data[start.end() : position]
        if _ZIPPED.search(header) and not re.search(rb"/Image\b", header) and stream.strip():
            try:
                # Some programs omit the checksum, and the line end must not pass for one.
                room -= len(zlib.decompressobj().decompress(stream.rstrip(b"\r\n"), room + 1))
            except zlib.error:
                raise FormatError("damaged PDF: part of its data is corrupt") from None
            if room < 0:
                limit = MAX_UNZIPPED_BYTES // MEGABYTE
                raise FormatError(f"too large once unzipped: over {limit} MB")


def _read_pages(pdf: pypdfium2.PdfDocument, skip: bool) -> tuple[list[list[Line]], list[int]]:
    if len(pdf) > MAX_PAGES:
        raise FormatError(f"too large: {len(pdf):,} pages, and the limit is {MAX_PAGES:,}")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise FormatError("an XFA form, whose text is not in its pages; print it to a new PDF")
    pages, scanned, characters = [], [], 0
    for index in range(len(pdf)):
        # Filled-in fields and typed additions are annotations until they are flattened.
        with closing(pdf[index]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            characters += text_page.count_chars()
            if characters > MAX_PDF_CHARACTERS:
                raise FormatError(f"too large: over {MAX_PDF_CHARACTERS:,} characters")
            pages.append(_read_lines(page, text_page, index + 1))
            if not _has_body(pages[-1]) and _is_picture(page):
                scanned.append(index + 1)
    if scanned and not any(map(_has_body, pages)):
        raise FormatError("scanned PDF: its pages are pictures, with no text; run OCR on it first")
    if scanned and not skip:
        listed = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        raise FormatError(
            f"partly scanned PDF: a picture and no text on page {listed}; run OCR on it first"
        )
    return pages, scanned


def _read_lines(
    page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, number: int
) -> list[Line]:
    text = text_page.get_text_range(errors="replace")
    if len(_UNMAPPED.findall(text)) > max(20, len(text) / 4):
        raise FormatError(
            f"unreadable PDF: the fonts on page {number} do not say which letters they draw; "
            "run OCR on it first"
        )
    left, bottom, right, top = page.get_bbox()
    turns = page.get_rotation() // 90

    def corners(offset: int) -> list[tuple[float, float]]:
        """A character's box, in shares of the page as it is shown, from its top left."""
        index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, offset)
        x0, y0, x1, y1 = text_page.get_charbox(index, loose=True)
        points = [
            ((x - left) / (right - left or 1), (top - y) / (top - bottom or 1))
            for x, y in ((x0, y0), (x1, y1))
        ]
        for _ in range(turns):
            points = [(1 - y, x) for x, y in points]
        return points

    # PDFium counts in UTF-16 units.
    units = re.sub("[\U00010000-\U0010ffff]", "??", text)
    lines = []
    for match, place in zip(_LINE.finditer(text), _LINE.finditer(units), strict=True):
        if words := _UNMAPPED.sub("\ufffd", match[0].translate(_CHARACTERS)).split():
            first = corners(place.end() - len(place[0].lstrip()))
            last = corners(place.start() + len(place[0].rstrip()) - 1)
            xs, ys = [x for x, _ in first + last], [y for _, y in last]
            lines.append(Line(" ".join(words), min(xs), max(xs), min(ys), max(ys)))
    return lines


def _has_body(lines: list[Line]) -> bool:
    return any(_STAMP_MARGIN < line.top < 1 - _STAMP_MARGIN for line in lines)


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    """Whether images cover much of the page, or its letters were turned into outlines."""
    covered, outlines = 0.0, 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            box, form = item.get_bounds(), item.container
            while form is not None:
                box, form = form.get_matrix().on_rect(*box), form.container
            covered += (box[2] - box[0]) * (box[3] - box[1])
    width, height = page.get_size()
    return covered > _SCAN_COVER * width * height or outlines > _OUTLINED_LETTERS
