"""The text of a PDF, or the reason why it has none to give."""

import logging
import threading
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from ...errors import FormatError
from ..contract import Contract
from ..limits import MAX_PAGES, MAX_PDF_CHARACTERS
from .annotations import flatten
from .printed import Page
from .reflow import reflow
from .streams import check_streams
from .text_layer import find_garbled, mend_ligatures
from .words import read_words

# It logs that it cannot load the XFA half of a form, which is not needed.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())

# PDFium crashes if two threads enter it, even for different documents.
_PDFIUM = threading.Lock()

_PICTURE = "left out, a picture with no text"
_NO_LETTERS = "left out, its fonts do not say which letters they draw"
_STRUCK = "struck-out text is left out"
_CROSSED = "a line crosses words that are kept, and may strike them out"
_INSERTED = "a comment inserts text, which is not read"
_SKIP = "run OCR on it first, or go on with --skip-unreadable-pages"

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
    check_streams(data)
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, causes = _read_pages(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FormatError("encrypted PDF; save a copy without a password") from None
        raise FormatError("damaged PDF: its pages cannot be read") from None
    _refuse_unreadable(pages, causes, skip_unreadable_pages)
    for fault, examples in (
        ("a font misnames letters, so {}", mend_ligatures(pages)),
        ('the text layer is broken, as in "{}"; duties may be missed', find_garbled(pages)),
    ):
        if examples:
            causes[fault.format(next(iter(examples.values())))] = list(examples)
    contract = reflow(pages)
    warnings = [f"{_listed(numbers)}: {cause}" for cause, numbers in causes.items() if numbers]
    return replace(contract, warnings=(*warnings, *contract.warnings))


def _read_pages(pdf: pypdfium2.PdfDocument) -> tuple[list[Page], dict[str, list[int]]]:
    """The pages, and the numbers of those that have each cause for a warning."""
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise FormatError("an XFA form, whose text is not in its pages; print it to a new PDF")
    pdf.init_forms()  # Some forms leave it to the viewer to draw their values.
    if len(pdf) > MAX_PAGES:
        raise FormatError(f"too large: {len(pdf):,} pages, and the limit is {MAX_PAGES:,}")
    pages, characters = [], 0
    causes: dict[str, list[int]] = defaultdict(list)
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            annotations = flatten(page)
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            characters += text_page.count_chars()
            if characters > MAX_PDF_CHARACTERS:
                raise FormatError(f"too large: over {MAX_PDF_CHARACTERS:,} characters")
            printed, is_crossed = read_words(page, text_page, annotations)
            text = "".join(word.text for word in printed.words)
            found = {
                _NO_LETTERS: text.count("\ufffd") > max(20, len(text) / 4),
                _PICTURE: not (printed.struck or _has_body(printed)) and _is_picture(page),
                _STRUCK: bool(printed.struck),
                _CROSSED: is_crossed,
                _INSERTED: annotations.has_insertions,
            }
        for cause in filter(found.get, found):
            causes[cause].append(index + 1)
        printed.left_out = found[_NO_LETTERS] or found[_PICTURE]
        pages.append(replace(printed, words=[], sideways=[]) if found[_NO_LETTERS] else printed)
    return pages, causes


def _refuse_unreadable(pages: list[Page], causes: dict[str, list[int]], skip: bool) -> None:
    has_text = any(map(_has_body, pages))
    if causes[_NO_LETTERS] and not (skip and has_text):
        raise FormatError(
            f"unreadable PDF: the fonts on {_listed(causes[_NO_LETTERS], 10)} do not say which "
            f"letters they draw; {_SKIP if has_text else 'run OCR on it first'}"
        )
    if causes[_PICTURE] and not has_text:
        raise FormatError("scanned PDF: its pages are pictures, with no text; run OCR on it first")
    if causes[_PICTURE] and not skip:
        listed = _listed(causes[_PICTURE], 10)
        raise FormatError(f"partly scanned PDF: a picture and no text on {listed}; {_SKIP}")


def _listed(numbers: list[int], most: int = MAX_PAGES) -> str:
    return f"page {', '.join(map(str, numbers[:most]))}{' and more' if numbers[most:] else ''}"


def _has_body(page: Page) -> bool:
    return any(_STAMP_MARGIN < word.top / page.height < 1 - _STAMP_MARGIN for word in page.words)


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
