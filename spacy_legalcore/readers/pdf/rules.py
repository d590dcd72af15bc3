"""The lines on a PDF's page, and the letters that they strike out."""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from pypdfium2 import PdfMatrix, PdfObject, PdfPage, raw

from .annotations import Box
from .printed import Rule, Word, usual_size

_THICKEST_RULE = 2.5
# Where a line strikes letters out, in font sizes above their baseline.
_STRIKE = 0.12, 0.55
_MOST_OVERSHOOT = 4


def read_rules(
    page: PdfPage, strikes: list[Box], upright: PdfMatrix
) -> tuple[list[Rule], list[Rule], list[Rule]]:
    """The level lines, with those of strike-out annotations, and a page's borders and walls."""
    marked = (upright.on_rect(*box) for box in strikes)
    rules = [Rule(left, right, (top + bottom) / 2) for left, top, right, bottom in marked]
    borders, walls = [], []
    for (left, top, right, bottom), is_outline in _boxes(page, upright):
        width, height = right - left, bottom - top
        if height <= _THICKEST_RULE and width > 2 * height + 1:
            rules.append(Rule(left, right, (top + bottom) / 2))
            borders.append(rules[-1])
        elif width <= _THICKEST_RULE and height > 2 * width + 1:
            walls.append(Rule(top, bottom, (left + right) / 2))
        elif is_outline:
            borders += [Rule(left, right, top), Rule(left, right, bottom)]
            walls += [Rule(top, bottom, left), Rule(top, bottom, right)]
    return _joined(rules), _joined(borders), _joined(walls)


def _boxes(page: PdfPage, upright: PdfMatrix) -> Iterator[tuple[Box, bool]]:
    for item in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        outer, form = PdfMatrix(), item.container
        while form is not None:
            outer, form = outer.multiply(form.get_matrix()), form.container
        outer = outer.multiply(upright)
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            yield outer.on_rect(*item.get_bounds()), False
        else:
            yield from _strokes(item, item.get_matrix().multiply(outer))


def _strokes(path: PdfObject, matrix: PdfMatrix) -> Iterator[tuple[Box, bool]]:
    """The box of each straight-sided part of a path that is not white, and if it is an outline."""
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    *colour, opacity = channels = [ctypes.c_uint() for _ in range(4)]
    get_colour = raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor
    get_colour(path, *channels)
    if not opacity or all(channel.value > 240 for channel in colour):
        return
    x, y = ctypes.c_float(), ctypes.c_float()
    parts: list[list[tuple[float, float]]] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        parts[-1].append(matrix.on_point(x.value, y.value))
    for part in parts:
        xs, ys = zip(*part, strict=True)
        yield (min(xs), min(ys), max(xs), max(ys)), bool(is_stroked) and len(part) > 3


def _joined(rules: list[Rule]) -> list[Rule]:
    """Many programs draw one line in pieces."""
    joined: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.place, 1), rule.start)):
        last = joined[-1] if joined else None
        if last and abs(last.place - rule.place) < 0.1 and last.start <= rule.start <= last.end + 1:
            joined[-1] = last._replace(end=max(last.end, rule.end))
        else:
            joined.append(rule)
    return joined


def find_struck(glyphs: list[Word], rules: list[Rule]) -> tuple[set[int], bool]:
    """The letters under a line that starts and ends with them, and whether another crosses any."""
    order = sorted(range(len(glyphs)), key=lambda i: glyphs[i].baseline) if rules else []
    baselines = [glyphs[i].baseline for i in order]
    size = usual_size(glyphs) if rules else 0
    struck: set[int] = set()
    crossed: set[int] = set()
    for left, right, height in rules:
        near = order[bisect_left(baselines, height) : bisect_right(baselines, height + 1.5 * size)]
        hit = [
            i
            for i in near
            if left <= ((glyph := glyphs[i]).left + glyph.right) / 2 <= right
            and _STRIKE[0] < (glyph.baseline - height) / glyph.size < _STRIKE[1]
        ]
        if not hit:
            continue
        spans = sorted((glyphs[i].left, glyphs[i].right) for i in hit)
        bare = [b[0] - a[1] for a, b in pairwise([(left, left), *spans, (right, right)])]
        # The blank of a form is a line too, and its value may be written low.
        fits = max(bare[0], bare[-1]) < _MOST_OVERSHOOT * size and sum(bare) < 0.6 * (right - left)
        (struck if fits else crossed).update(hit)
    return struck, sum(glyphs[i].text.isalnum() for i in crossed - struck) > 2
