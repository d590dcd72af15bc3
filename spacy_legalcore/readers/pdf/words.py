"""The words that a PDF's page shows, without its watermarks and its struck or hidden text."""

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage, raw

from ..doubts import is_red, is_white
from ..paragraphs import BULLET
from .annotations import Annotations, Box
from .printed import Page, Run, Word, usual_size
from .rules import find_struck, read_rules
from .sight import Sight, Text, look

_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd\ufdd0-\ufdef]")
# PDFium puts one of the first two in place of a hyphen at the end of a line.
_CHARACTERS = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\u00ad": "-", "\uf0b7": BULLET, "\uf0a7": BULLET}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | {"\u200b": "", "\ufeff": ""}
)
_INKLESS = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
_MOST_SKEW = math.radians(8)
_WATERMARK_SIZE = 1.8
_STAMP_SIZE = 28
_STAMP = re.compile(r"(?:(?:draft|copy|confidential|sample|specimen|void|do|not)\W*)+", re.I)


class _Pen(NamedTuple):
    """How one text object is drawn."""

    turns: int | None
    """Quarter turns anticlockwise, or None for a slant."""
    size: float
    is_pale: bool
    is_red: bool
    is_white: bool
    is_inkless: bool
    handle: Any


class _Letter(NamedTuple):
    text: str
    pen: _Pen
    box: Box
    ink: Box
    origin: tuple[float, float]
    spaced: bool


class Reading(NamedTuple):
    page: Page
    has_crossed_text: bool
    """Whether a line runs through words that are kept, since it may not be meant for them."""
    has_red_text: bool
    unseen: str
    sight: Sight


def read_words(page: PdfPage, text_page: PdfTextPage, annotations: Annotations) -> Reading:
    drawn = [letter for letter in _letters(text_page) if letter.pen.turns is not None]
    letters, unseen, sight = _seen(page, drawn)
    directions = Counter(letter.pen.turns or 0 for letter in letters)
    turns = max(directions, key=directions.__getitem__, default=0)
    upright, width, height = _upright(page, turns)
    rules, borders, walls = read_rules(page, annotations.strikes, upright)
    level = [letter for letter in letters if letter.pen.turns == turns]
    glyphs = [_place(letter, upright) for letter in level]
    struck, crossed = find_struck(glyphs, rules)
    pale = {id(glyph) for glyph, letter in zip(glyphs, level, strict=True) if letter.pen.is_pale}
    words = _without_watermarks(_words(glyphs, struck), pale)
    _fill_in(words, annotations, upright)
    sideways = [
        "".join(f" {letter.text}" if letter.spaced else letter.text for letter in group).strip()
        for is_sideways, group in groupby(letters, lambda letter: _is_sideways(letter, turns))
        if is_sideways
    ]
    heights = sorted({glyphs[i].baseline for i in struck})
    red = {id(glyph) for glyph, letter in zip(glyphs, level, strict=True) if letter.pen.is_red}
    has_red = any(id(word) in red and word.text[0].isalnum() for word in words)
    printed = Page(width, height, words, rules, sideways, heights, borders, walls)
    return Reading(printed, crossed, has_red, unseen, sight)


def _seen(page: PdfPage, letters: list[_Letter]) -> tuple[list[_Letter], str, Sight]:
    """The letters that a person sees, and the text of the rest."""
    words: list[list[_Letter]] = []
    for letter in letters:
        if not words or letter.spaced or letter.pen is not words[-1][0].pen:
            words.append([])
        words[-1].append(letter)
    by_pen: dict[int, list[list[_Letter]]] = {}
    for word in words:
        by_pen.setdefault(id(word[0].pen), []).append(word)
    texts = [
        Text((pen := own[0][0].pen).handle, list(map(_ink, own)), pen.is_white, pen.is_inkless)
        for own in by_pen.values()
    ]
    sight = look(page, texts)
    lost = {
        id(word)
        for own, flags in zip(by_pen.values(), sight.seen, strict=True)
        for word, is_seen in zip(own, flags, strict=True)
        # A sign or a script that the file has no font for may not be drawn on this machine.
        if not is_seen and min(letter.text for letter in word) < "\u2100"
    }
    kept: list[_Letter] = []
    unseen, spaced = "", False
    for word in words:
        if id(word) in lost:
            unseen += " " * word[0].spaced + "".join(letter.text for letter in word)
            spaced |= word[0].spaced
        else:
            kept += [word[0]._replace(spaced=True), *word[1:]] if spaced else word
            spaced = False
    return kept, unseen, sight


def _ink(word: list[_Letter]) -> Box:
    lefts, bottoms, rights, tops = zip(*(letter.ink for letter in word), strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _is_sideways(letter: _Letter, turns: int) -> bool:
    return letter.pen.turns != turns and not letter.pen.is_pale


def _letters(text_page: PdfTextPage) -> Iterator[_Letter]:
    handle, box, x, y = text_page.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
    pens: dict[bytes, _Pen] = {}
    spaced, high = True, ""
    for index in range(text_page.count_chars()):
        text = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if text in " \r\n\t" or (text > "\x1f" and text.isspace()):
            # The line ends are PDFium's guesses, and it puts one after a superscript.
            spaced |= text not in "\r\n"
            continue
        if "\ud800" <= text <= "\udfff":
            if text < "\udc00":
                high = text
                continue
            text = (high + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        drawn_by = bytes(raw.FPDFText_GetTextObject(handle, index))
        if drawn_by not in pens:
            pens[drawn_by] = _pen(text_page, index)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharBox(handle, index, *sides)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        if not " " < text < "\x7f":
            text = _UNMAPPED.sub("\ufffd", text.translate(_CHARACTERS)).strip()
        if text:
            corners = box.left, box.bottom, box.right, box.top
            ink = left.value, bottom.value, right.value, top.value
            if pens[drawn_by].is_inkless:
                ink = corners  # The font of an OCR layer may have no shapes.
            yield _Letter(text, pens[drawn_by], corners, ink, (x.value, y.value), spaced)
            spaced = False


def _pen(text_page: PdfTextPage, index: int) -> _Pen:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    font_size = raw.FPDFText_GetFontSize(text_page, index) or 1
    angle = math.atan2(matrix.b * font_size, matrix.a * font_size)
    turns = round(angle / (math.pi / 2))
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(font_size) * scale
    if size < 2:
        # A bitmap font may have any units, so go by its letters.
        left, bottom, right, top = text_page.get_charbox(index, loose=True)
        size = max(size, right - left if turns % 2 else top - bottom, 1)
    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetFillColor(text_page, index, *colour)
    red, green, blue, opacity = (channel.value / 255 for channel in colour)
    ink = (1 - (red + green + blue) / 3) * opacity
    # With no ink at all, it is white on a dark ground, or the text layer of a scan.
    is_level = abs(angle - turns * math.pi / 2) < _MOST_SKEW
    handle = raw.FPDFText_GetTextObject(text_page, index)
    mode = raw.FPDFTextObj_GetTextRenderMode(handle)
    is_filled = mode == raw.FPDF_TEXTRENDERMODE_FILL
    return _Pen(
        turns % 4 if is_level else None,
        round(size, 1),
        is_pale=0 < ink < 0.42,
        is_red=is_filled and is_red((red, green, blue)),
        is_white=is_filled and is_white((red, green, blue)),
        is_inkless=mode in _INKLESS or (is_filled and not opacity),
        handle=handle,
    )


def _upright(page: PdfPage, turns: int) -> tuple[PdfMatrix, float, float]:
    """The way from the file's coordinates to the page's, turned so that its text reads level."""
    left, bottom, right, top = page.get_bbox()
    matrix = [
        PdfMatrix(1, 0, 0, -1, -left, top),
        PdfMatrix(0, 1, 1, 0, -bottom, -left),
        PdfMatrix(-1, 0, 0, 1, right, -bottom),
        PdfMatrix(0, -1, -1, 0, top, right),
    ][turns]
    width, height = right - left or 1, top - bottom or 1
    return (matrix, height, width) if turns % 2 else (matrix, width, height)


def _place(letter: _Letter, upright: PdfMatrix) -> Word:
    start, baseline = upright.on_point(*letter.origin)
    x0, y0, x1, y1 = letter.box
    end = max(upright.on_point(x0, y0)[0], upright.on_point(x1, y1)[0], start)
    return Word(letter.text, start, end, baseline, letter.pen.size, not letter.spaced)


def _words(glyphs: list[Word], struck: set[int]) -> list[Word]:
    """Join single letters into words. Each word is its first letter, grown."""
    words: list[Word] = []
    last = None
    spaced = False
    for i, glyph in enumerate(glyphs):
        if glyph.attached:
            glyph.attached = (
                last is not None
                and abs(glyph.baseline - last.baseline) < 0.7 * max(glyph.size, last.size)
                and last.right - 1.5 * last.size < glyph.left < last.right + 0.3 * last.size
                # An underscore is a blank, and what is drawn next may be written on it.
                and (last.text[-1] != "_" or glyph.left > last.right - 0.5 * last.size)
            )
        if i in struck:
            spaced |= not glyph.attached
            # Struck words leave no gap, which would pass for the end of a cell or a paragraph.
            if words and abs(glyph.baseline - words[-1].baseline) < 1:
                words[-1].right = max(words[-1].right, glyph.right)
            last = glyph
        elif (
            glyph.attached
            and words
            and last is words[-1]
            and glyph.size == last.size
            and abs(glyph.baseline - last.baseline) < 0.15 * glyph.size
            and (glyph.text == "_") == (last.text[-1] == "_")
        ):
            last.text += glyph.text
            last.right = max(last.right, glyph.right)
        else:
            glyph.attached &= not spaced or glyph.text in ".,;:)"
            words.append(last := glyph)
            spaced = False
    return words


def _without_watermarks(words: list[Word], pale: set[int]) -> list[Word]:
    """Leave out level watermarks: large or pale words across the text, or huge stamps."""
    size = usual_size(word for word in words if id(word) not in pale)
    large = {id(w) for w in words if w.size >= _WATERMARK_SIZE * size and len(w.text) > 1}
    body = [word for word in words if id(word) not in pale and id(word) not in large]
    body.sort(key=lambda word: word.baseline)
    baselines = [word.baseline for word in body]

    def is_across_text(mark: Word) -> bool:
        start = bisect_left(baselines, mark.baseline - 0.7 * mark.size + 0.3 * size)
        near = body[start : bisect_right(baselines, mark.baseline + 0.4 * size)]
        return any(min(w.right, mark.right) - max(w.left, mark.left) > 0.5 * size for w in near)

    kept: list[Word] = []
    for (is_pale, is_large, *_), group in groupby(
        words, lambda w: (id(w) in pale, w.size >= _WATERMARK_SIZE * size, round(w.baseline))
    ):
        line = list(group)
        text = Run(line).text
        stands_out = line[0].size >= _STAMP_SIZE and (is_pale or _STAMP.fullmatch(text))
        may_cross = (is_pale or is_large) and len(text) > 2 and "_" not in text
        is_mark = stands_out or (may_cross and any(map(is_across_text, line)))
        if not is_mark:
            kept += line
    return kept


def _fill_in(words: list[Word], annotations: Annotations, upright: PdfMatrix) -> None:
    """Mark the words of each field, and add its value where the file does not draw it."""
    size = usual_size(words)
    by_height = sorted(words, key=lambda word: word.baseline)
    baselines = [word.baseline for word in by_height]
    for box, value, is_drawn in annotations.fields:
        left, top, right, bottom = upright.on_rect(*box)
        near = by_height[bisect_left(baselines, top) : bisect_right(baselines, bottom + 1)]
        inside = [w for w in near if left - 1 <= w.left < right and w.text.strip("_.")]
        if is_drawn and inside:
            # The letters of a field with a box for each are drawn apart.
            is_combed = len(inside) > 1 and "".join(w.text for w in inside) == value
            for word in inside:
                word.filled_in = True
                word.attached |= is_combed and word is not inside[0]
        else:
            baseline = min((top + bottom) / 2 + 0.3 * size, top + 1.5 * size)
            words.append(Word(value, left + 1, right - 1, baseline, size, filled_in=True))
