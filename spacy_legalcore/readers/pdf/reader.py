"""The text of a PDF, or the reason why it has none to give."""

import logging
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from ...errors import FormatError
from .. import doubts
from ..contract import Contract
from ..guard import note_page
from ..limits import MAX_PAGES, MAX_PDF_CHARACTERS
from .annotations import flatten
from .printed import Page
from .reflow import reflow
from .sight import MARGIN
from .streams import check_streams
from .text_layer import find_garbled, mend_ligatures
from .words import Reading, read_words

# It logs that it cannot load the XFA half of a form, which is not needed.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())

_PICTURE = "left out, a picture with no text"
_NO_LETTERS = "left out, its fonts do not say which letters they draw"
_STRUCK = "struck-out text is left out"
_CROSSED = "a line crosses words that are kept, and may strike them out"
_INSERTED = "a comment inserts text, which is not read"

# Counts of shapes that look like letters. A logo or a signature has fewer.
_FEWEST_MARKS = 40
_FEWEST_LETTERS = 400


def read_pdf(data: bytes, skip_unreadable_pages: bool = False) -> Contract:
    if b"%PDF-" not in data[:1024]:
        raise FormatError("not a PDF, or a damaged one: it has no PDF header")
    # PDFium would open what is left of a cut file, without a word about the rest.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-2048:]:
        raise FormatError("damaged PDF: its end is missing")
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            attachments, is_signed = pdf.count_attachments(), raw.FPDF_GetSignatureCount(pdf) > 0
            check_streams(data, attachments > 0)
            pages, causes = _read_pages(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FormatError("encrypted PDF; save a copy without a password") from None
        raise FormatError("damaged PDF: its pages cannot be read") from None
    _refuse_unreadable(pages, causes, skip_unreadable_pages, is_signed)
    for fault, examples in (
        ("a font misnames letters, so {}", mend_ligatures(pages)),
        ('the text layer is broken, as in "{}"; duties may be missed', find_garbled(pages)),
    ):
        if examples:
            causes[fault.format(next(iter(examples.values())))] = list(examples)
    contract = reflow(pages)
    warnings = [f"{_listed(numbers)}: {cause}" for cause, numbers in causes.items() if numbers]
    if attachments:
        warnings.append("the files attached to it are not read")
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
            reading = read_words(page, text_page, annotations)
        printed = reading.page
        text = "".join(word.text for word in printed.words)
        is_scan, may_hold_text = _judge_pictures(reading, len(text))
        found = {
            _NO_LETTERS: text.count("\ufffd") > max(20, len(text) / 4),
            _PICTURE: is_scan,
            doubts.PICTURE: may_hold_text and not is_scan,
            doubts.UNSEEN: doubts.has_words(reading.unseen),
            doubts.RED: reading.has_red_text,
            _STRUCK: bool(printed.struck),
            _CROSSED: reading.has_crossed_text,
            _INSERTED: annotations.has_insertions,
        }
        for cause in filter(found.get, found):
            causes[cause].append(index + 1)
        printed.left_out = bool(found[_NO_LETTERS]) or is_scan
        pages.append(replace(printed, words=[], sideways=[]) if printed.left_out else printed)
        note_page()
    return pages, causes


def _judge_pictures(reading: Reading, letters: int) -> tuple[bool, bool]:
    """Whether the page is a scan that has had no OCR, and whether a picture may hold text."""
    sight = reading.sight
    has_marks = sight.unread_marks >= _FEWEST_MARKS
    outweighs = has_marks and sight.unread_marks > letters / 3
    if sight.has_layer:
        return False, outweighs
    is_shown = sight.is_picture and not sight.is_blank
    is_bare = not (reading.page.struck or _has_body(reading.page))
    is_scan = (is_shown and (is_bare or outweighs)) or (has_marks and is_bare)
    return is_scan, has_marks or (sight.is_picture and letters < _FEWEST_LETTERS)


def _refuse_unreadable(
    pages: list[Page], causes: dict[str, list[int]], skip: bool, is_signed: bool
) -> None:
    numbers = sorted({*causes[_NO_LETTERS], *causes[_PICTURE]})
    has_text = any(_has_body(page) and not page.left_out for page in pages)
    if not numbers or (skip and has_text):
        return
    command = "ocrmypdf --force-ocr --deskew --output-type pdf"
    command += f" --pages {_ranges(numbers)}" * has_text
    remedy = f"run `{command} in.pdf out.pdf` and read out.pdf"
    remedy += " (a recent OCRmyPDF needs --invalidate-digital-signatures too)" * is_signed
    remedy += ", or go on with --skip-unreadable-pages" * has_text
    if causes[_NO_LETTERS]:
        listed = _listed(causes[_NO_LETTERS], 10)
        cause = f"unreadable PDF: the fonts on {listed} do not say which letters they draw"
    elif has_text:
        cause = f"partly scanned PDF: a picture in place of text on {_listed(numbers, 10)}"
    else:
        cause = "scanned PDF: its pages are pictures"
    raise FormatError(f"{cause}; {remedy}")


def _ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _listed(numbers: list[int], most: int = MAX_PAGES) -> str:
    return f"page {', '.join(map(str, numbers[:most]))}{' and more' if numbers[most:] else ''}"


def _has_body(page: Page) -> bool:
    return any(MARGIN < word.top / page.height < 1 - MARGIN for word in page.words)
