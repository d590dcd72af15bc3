"""Which of a page's text a person sees, and what they see besides, found by drawing the page."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy
from pypdfium2 import PdfPage, raw
from scipy import ndimage

from .annotations import Box

MARGIN = 0.12
"""A stamp or a letterhead takes this share of the page's height, at either end."""

_PIXELS_PER_POINT = 1.5
_MOST_PIXELS = 4_000_000
_MOST_DRAWINGS = 4
_SCAN_COVER = 0.4
_OUTLINED_LETTERS = 300
# In levels of grey, of 255.
_FAINTEST = 8
_INK = 60
_PAPER = 220

_Area: TypeAlias = tuple[slice, slice]


class Text(NamedTuple):
    """One of PDFium's text objects."""

    handle: Any
    words: list[Box]
    is_white: bool
    is_inkless: bool


class Sight(NamedTuple):
    seen: list[list[bool]]
    """For each word of each text."""
    is_picture: bool
    """Whether images cover much of the page, or its letters were turned into outlines."""
    is_blank: bool
    """Whether there is nothing but text between the margins."""
    has_layer: bool
    """Whether unseen text stands for a picture's letters, as it does after OCR."""
    unread_marks: int
    """The shapes of a letter's size that no text stands for."""


def look(page: PdfPage, texts: Sequence[Text]) -> Sight:
    """A word is seen if the page looks different with it, whatever colours, clips or covers it."""
    cover, outlines = _hide_text(page)
    is_picture = cover > _SCAN_COVER or outlines > _OUTLINED_LETTERS
    page.set_rotation(0)
    left, bottom, right, top = page.get_bbox()
    scale = min(_PIXELS_PER_POINT, math.sqrt(_MOST_PIXELS / ((right - left) * (top - bottom) or 1)))

    def area(box: Box) -> _Area:
        x0, x1, y0, y1 = box[0] - left, box[2] - left, top - box[3], top - box[1]
        rows, columns = (
            slice(max(math.floor(a * scale), 0), max(math.ceil(b * scale), 0))
            for a, b in ((y0, y1), (x0, x1))
        )
        return rows, columns

    def draw(shown: Sequence[int]) -> numpy.ndarray:
        for i in shown:
            raw.FPDFPageObj_SetIsActive(texts[i].handle, True)
        bitmap = page.render(scale, may_draw_forms=False, draw_annots=False, grayscale=True)
        for i in shown:
            raw.FPDFPageObj_SetIsActive(texts[i].handle, False)
        return bitmap.to_numpy().astype(numpy.int16).reshape(bitmap.height, bitmap.width)

    ground = draw(())
    areas = [[area(box) for box in text.words] for text in texts]
    seen = [[False] * len(words) for words in areas]
    printed, read = numpy.zeros((2, *ground.shape), bool)
    for group in _apart({i: a for i, a in enumerate(areas) if not texts[i].is_inkless}, ground):
        changed = abs(draw(group) - ground) > _FAINTEST
        for i in group:
            for n, word in enumerate(areas[i]):
                # White shows where it crosses a line, but it is legible only on a dark ground.
                is_lost = texts[i].is_white and not _is_most(ground[word] < 255 - _FAINTEST, 0.7)
                if not is_lost and _is_most(changed[word].any(axis=0), 0.3):
                    seen[i][n] = printed[word] = True
    for text, words, flags in zip(texts, areas, seen, strict=True):
        if text.is_inkless or (is_picture and not text.is_white and not any(flags)):
            is_on_ink = any(ground[w].size and numpy.ptp(ground[w]) > _INK for w in words)
            for n, word in enumerate(words):
                if is_on_ink and not _is_most(printed[word], 0.4):
                    flags[n] = read[word] = True
    body = slice(int(MARGIN * len(ground)), int((1 - MARGIN) * len(ground)) + 1)
    marks = _count_marks(ground[body], read[body], scale) if cover or is_picture else 0
    is_blank = (ground[body] < _PAPER).mean() < 0.0002
    return Sight(seen, is_picture, bool(is_blank), bool(read.any()), marks)


def _hide_text(page: PdfPage) -> tuple[float, int]:
    """Also gives the share of the page that images cover, and the number of its paths."""
    covered, outlines = 0.0, 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            raw.FPDFPageObj_SetIsActive(item, False)
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            box, form = item.get_bounds(), item.container
            while form is not None:
                box, form = form.get_matrix().on_rect(*box), form.container
            covered += (box[2] - box[0]) * (box[3] - box[1])
    return covered / (math.prod(page.get_size()) or 1), outlines


def _apart(areas: dict[int, list[_Area]], page: numpy.ndarray) -> list[list[int]]:
    """Groups of texts to draw together. One that lies over another would lend it its ink."""
    groups: list[list[int]] = [[] for _ in range(_MOST_DRAWINGS)]
    taken = numpy.zeros((_MOST_DRAWINGS, *page.shape), bool)
    for i, words in areas.items():
        free = (n for n, used in enumerate(taken) if not any(used[w][:, 1:-1].any() for w in words))
        n = next(free, -1)
        groups[n].append(i)
        for word in words:
            taken[n][word] = True
    return list(filter(None, groups))


def _is_most(flags: numpy.ndarray, share: float) -> bool:
    return bool(numpy.count_nonzero(flags) > share * flags.size)


def _count_marks(ground: numpy.ndarray, read: numpy.ndarray, scale: float) -> int:
    paper = ndimage.maximum_filter(ground, 7)
    shapes, _ = ndimage.label(ground < paper - _INK, numpy.ones((3, 3)))
    count = 0
    for area in ndimage.find_objects(shapes):
        short, long = sorted((side.stop - side.start) / scale for side in area)
        if 2 < short < 24 and 3 < long < 100 and not read[area].any():
            count += math.ceil(long / short / 2)  # Small letters run together.
    return count
