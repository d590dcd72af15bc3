"""What was added to a PDF's page: values in a form, typed text and strike-outs."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from pypdfium2 import PdfPage, raw

Box: TypeAlias = tuple[float, float, float, float]

_TICKED_FIELDS = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
_UNREAD = (
    raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_HIGHLIGHT,
)  # fmt: skip


class Field(NamedTuple):
    box: Box
    value: str
    is_drawn: bool
    """Whether the page may show the value in its own way, such as 1,000.00 for 1000."""


class Annotations(NamedTuple):
    fields: list[Field]
    strikes: list[Box]
    has_insertions: bool
    """Whether a caret marks text to insert, which the page does not show."""


def flatten(page: PdfPage) -> Annotations:
    """Make the annotations part of the page, as it will be once it is loaded again."""
    fields: list[Field] = []
    strikes: list[Box] = []
    has_insertions = False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if not (annotation := raw.FPDFPage_GetAnnot(page, index)):
            continue
        kind, flags = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_GetFlags(annotation)
        is_read = not flags & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
        if is_read:
            field = _field(page, annotation, kind)
            if field and field.value:
                fields.append(field)
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                strikes += _marked_boxes(annotation)
            has_insertions |= kind == raw.FPDF_ANNOT_CARET
            is_read = kind not in _UNREAD and (field is None or field.is_drawn)
        if not is_read:
            raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return Annotations(fields, strikes, has_insertions)


def _field(page: PdfPage, annotation: Any, kind: int) -> Field | None:
    def read(key: bytes) -> str:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, key)

    has_appearance = bool(raw.FPDFAnnot_HasKey(annotation, b"AP"))
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return Field(_box(annotation), read(b"Contents"), has_appearance)
    if kind != raw.FPDF_ANNOT_WIDGET:
        return None
    if not (form := page.formenv):
        return Field(_box(annotation), read(b"V") * (read(b"FT") == "Tx"), has_appearance)
    field_type = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if field_type in _TICKED_FIELDS:
        # Its tick is drawn as a letter of a symbol font, such as "4".
        tick = "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
        return Field(_box(annotation), tick, False)
    if field_type == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return Field(_box(annotation), "", False)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    is_list = field_type == raw.FPDF_FORMFIELD_LISTBOX  # It draws the choices not taken too.
    return Field(_box(annotation), value, has_appearance and not is_list)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())


def _box(annotation: Any) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return box.left, box.bottom, box.right, box.top


def _marked_boxes(annotation: Any) -> list[Box]:
    boxes = []
    points = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, ctypes.byref(points))
        xs, ys = ([getattr(points, f"{axis}{n}") for n in range(1, 5)] for axis in "xy")
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes or [_box(annotation)]
