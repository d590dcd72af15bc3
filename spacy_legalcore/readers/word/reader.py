"""A Word document's text as it reads with every tracked change accepted."""

import re
from dataclasses import dataclass

from ...errors import FormatError
from .. import doubts
from ..contract import Contract
from ..grid import Cell, table_paragraphs
from ..paragraphs import tidy
from ..raised import lower_raised, raised
from .bindings import refresh_controls
from .fields import equation, instruction_text, part_numbers, symbol
from .numbering import Numbering
from .package import Element, W, children, descend, find, local_name, read_parts, switch, value
from .styles import Styles

_INLINE = ("r", "fldSimple", "oMath")
_DEEPEST_FIELD = 100
_TALL_PICTURE = 3 * 914_400  # Three inches.
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(data: bytes) -> Contract:
    parts = read_parts(data)
    document = parts["document"]
    if next(document.iter(f"{W}altChunk", f"{W}subDoc"), None) is not None:
        raise FormatError(
            "part of its text is in an embedded or linked document; merge it in Word and save again"
        )
    refresh_controls(document, parts)
    reader = _Reader(parts)
    try:
        text = "\n\n".join(reader.blocks(document))
    except RecursionError:
        raise FormatError("damaged Word file: its content is nested too deeply") from None
    if not all(field.has_result for field in reader.fields):
        raise FormatError("damaged Word file: a field never ends, and hides the text after it")
    if not text and next(document.iter(f"{W}drawing", f"{W}pict"), None) is not None:
        raise FormatError(doubts.NO_TEXT)
    return Contract(text, warnings=tuple(dict.fromkeys(reader.warnings)))


@dataclass
class _Field:
    """A field that has begun. Its instruction comes first, and then the result that is shown."""

    start: Element
    instruction: str = ""
    has_result: bool = False
    has_text: bool = False


class _Reader:
    def __init__(self, parts: dict[str, Element]) -> None:
        self.styles = Styles(parts["styles"])
        self.numbering = Numbering(parts["numbering"], self.styles)
        self.notes = {
            (f"{kind}Reference", note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            for note in parts[f"{kind}s"]
        }
        self.has_shapes = next(parts["document"].iter("{*}anchor", f"{W}pict"), None) is not None
        self.fields: list[_Field] = []
        self.warnings: list[str] = []
        self.mark_follows = False
        """Whether the next text is a note's own mark, typed in place of its number."""

    def blocks(self, container: Element) -> list[str]:
        """The paragraphs of the body, a cell, a text box or a note."""
        paragraphs: list[str] = []
        waiting: list[Element] = []
        for block in descend(container, "p", "tbl"):
            if block.tag == f"{W}tbl":
                paragraphs += self._paragraph(waiting) + self._table(block)
                waiting = []
                continue
            waiting.append(block)
            if not _mark_is_deleted(block) and not self._mark_is_hidden(block):
                paragraphs += self._paragraph(waiting)
                waiting = []
        paragraphs += self._paragraph(waiting)
        return paragraphs

    def _table(self, table: Element) -> list[str]:
        rows: list[list[Cell]] = []
        merged: dict[int, tuple[list[Cell], int]] = {}
        for row in descend(table, "tr"):
            if find(row, "trPr/del") is not None:
                continue
            column = _count(row, "trPr/gridBefore", 0)
            rows.append(cells := [Cell([], column)] if column else [])
            for cell in descend(row, "tc"):
                across = _count(cell, "tcPr/gridSpan", 1) or 1
                if _is_stub(cell, "tcPr/vMerge") and column in merged:
                    above, i = merged[column]
                    above[i] = above[i]._replace(down=above[i].down + 1)
                else:
                    merged[column] = cells, len(cells)
                    cells.append(Cell(self.blocks(cell) if _is_shown(cell) else [], across))
                column += across
        return table_paragraphs(rows)

    def _mark_is_hidden(self, paragraph: Element) -> bool:
        styles = self.styles.of_paragraph(paragraph)
        return self.styles.is_on("vanish", find(paragraph, "pPr"), styles)

    def _paragraph(self, parts: list[Element]) -> list[str]:
        """Read paragraphs that have no mark between them as one, then its boxes and notes."""
        # A deleted mark takes its number with it. A hidden one joins a heading to its clause.
        owners = (
            part
            for part in parts
            if not _mark_is_deleted(part)
            and (self._has_text(part) or not (self._mark_is_hidden(part) or _is_blanked(part)))
        )
        owner = next(owners, None)
        pieces = ["" if owner is None else self.numbering.label(owner), " "]
        asides: list[Element] = []
        for part in parts:
            styles = self.styles.of_paragraph(part)
            for item in descend(part, *_INLINE):
                pieces += self._inline(item, styles, asides)
            pieces.append("" if _mark_is_deleted(part) else " ")
        text = tidy(lower_raised(part_numbers("".join(pieces)), self.warnings))
        self.mark_follows = False
        paragraphs = [text] if text else []
        outer_fields = self.fields
        for aside in asides:
            self.fields = []
            paragraphs += self.blocks(aside)
        self.fields = outer_fields
        return paragraphs

    def _has_text(self, paragraph: Element) -> bool:
        styles = self.styles.of_paragraph(paragraph)
        return any(
            find(run, "t") is not None and self._is_visible(run, styles)
            for run in descend(paragraph, "r")
        )

    def _is_visible(self, run: Element, styles: list[Element]) -> bool:
        return not any(self.styles.is_on(e, run, styles) for e in ("vanish", "strike", "dstrike"))

    def _inline(self, item: Element, styles: list[Element], asides: list[Element]) -> list[str]:
        if local_name(item) == "oMath":
            return [] if self._in_instruction() else [equation(item)]
        if item.tag == f"{W}fldSimple":
            field = _Field(item, item.get(f"{W}instr", ""))
            inner = descend(item, *_INLINE)
            result = "".join(piece for run in inner for piece in self._inline(run, styles, asides))
            if self._repeats_mark(field, next(descend(item, "r"), item)):
                return []
            return [result or self._unstored_result(field)]
        visible = self._is_visible(item, styles)
        pieces = []
        for child in children(item):
            name, text = local_name(child), ""
            if name == "fldChar":
                text = self._field_mark(child)
            elif name == "instrText" and self.fields:
                self.fields[-1].instruction += child.text or ""
            elif name in ("t", "sym") and self.fields:
                self.fields[-1].has_text |= self.fields[-1].has_result
            if not visible or self._in_instruction():
                continue
            if name in ("t", "sym") and self._is_note_mark(item):
                self.mark_follows = False
                continue
            if name == "t":
                text = (child.text or "").replace("\n", " ")
            elif name == "sym":
                text = _symbol(child)
            elif name == "ruby":
                text = "".join(t.text or "" for t in descend(child, "t"))
            elif (note := self.notes.pop((name, child.get(f"{W}id")), None)) is not None:
                asides.append(note)
                self.mark_follows = child.get(f"{W}customMarkFollows") in ("1", "true", "on")
            else:
                asides += descend(child, "txbxContent")
                self.warnings += _unread(child)
            pieces.append(_CHARACTERS.get(name, text))
        shown = "".join(pieces)
        colour = self.styles.colour(item, styles)
        has_words = doubts.has_words(shown)
        # A shape may be behind any text, but no one is meant to see an e-signature's anchor.
        is_bare = not (self.has_shapes and has_words)
        if doubts.is_white(colour) and is_bare and self.styles.is_on_white(item, styles):
            self.warnings += [doubts.UNSEEN] * has_words
            return [re.sub(r"\S", " ", shown)]
        self.warnings += [doubts.RED] * (has_words and doubts.is_red(colour))
        return [raised(shown) if shown and self.styles.is_raised(item) else shown]

    def _in_instruction(self) -> bool:
        return not all(field.has_result for field in self.fields)

    def _is_note_mark(self, run: Element) -> bool:
        return self.mark_follows or any(self._repeats_mark(field, run) for field in self.fields)

    def _repeats_mark(self, field: _Field, run: Element) -> bool:
        """Whether a field cites a note by its raised mark, rather than as in "see note 2"."""
        code = field.instruction.upper()
        return code.split()[:1] == ["NOTEREF"] and ("\\F" in code or self.styles.is_raised(run))

    def _field_mark(self, mark: Element) -> str:
        kind = mark.get(f"{W}fldCharType")
        if len(self.fields) > _DEEPEST_FIELD:
            raise FormatError("damaged Word file: its fields are nested too deeply")
        if kind == "begin":
            self.fields.append(_Field(mark))
        elif self.fields and kind == "separate":
            self.fields[-1].has_result = True
        elif self.fields:
            field = self.fields.pop()
            return self._unstored_result(field)
        return ""

    def _unstored_result(self, field: _Field) -> str:
        """What Word shows for the fields whose result it does not keep in the file."""
        if (box := find(field.start, "ffData/checkBox")) is not None:
            checked = switch(box, "checked")
            return "☒" if (switch(box, "default") if checked is None else checked) else "☐"
        if (menu := find(field.start, "ffData/ddList")) is not None:
            entries = {str(i): e for i, e in enumerate(menu.iter(f"{W}listEntry"))}
            chosen = entries.get(value(menu, "result") or value(menu, "default") or "0")
            return "" if chosen is None else chosen.get(f"{W}val", "")
        if field.has_text:
            return ""
        name = next(iter(field.instruction.upper().split()), "")
        if name in ("AUTONUM", "AUTONUMLGL", "AUTONUMOUT"):
            paragraph = next(field.start.iterancestors(f"{W}p"))
            return self.numbering.automatic_label(name, field.instruction, paragraph) + " "
        if name == "LISTNUM":
            return self.numbering.inline_label(field.instruction)
        return instruction_text(field.instruction)


def _unread(item: Element) -> list[str]:
    """A warning for what is drawn in a run, if it may have text."""
    if item.tag == f"{W}object" or next(item.iter("{*}chart", "{*}relIds"), None) is not None:
        return ["an embedded object, chart or diagram is not read"]
    heights = (size.get("cy", "") for size in item.iter("{*}extent"))
    is_tall = any(height.isdecimal() and float(height) >= _TALL_PICTURE for height in heights)
    return [doubts.PICTURE] if is_tall and item.find(".//{*}blip") is not None else []


def _mark_is_deleted(paragraph: Element) -> bool:
    mark = find(paragraph, "pPr/rPr")
    return find(mark, "del") is not None or find(mark, "moveFrom") is not None


def _is_blanked(paragraph: Element) -> bool:
    """Whether a paragraph without text is a section break or struck out, and so has no number."""
    return find(paragraph, "pPr/sectPr") is not None or bool(switch(paragraph, "pPr/rPr/strike"))


def _count(element: Element, path: str, default: int) -> int:
    text = value(element, path) or ""
    return int(text) if re.fullmatch("[0-9]{1,3}", text) else default


def _is_shown(cell: Element) -> bool:
    is_stub = _is_stub(cell, "tcPr/vMerge") or _is_stub(cell, "tcPr/hMerge")
    return not is_stub and find(cell, "tcPr/cellDel") is None


def _is_stub(cell: Element, merge: str) -> bool:
    """Whether it is the rest of a merged cell, whose empty paragraph may still carry numbering."""
    is_merged = find(cell, merge) is not None and value(cell, merge) != "restart"
    return is_merged and next(descend(cell, "t"), None) is None


def _symbol(element: Element) -> str:
    code = element.get(f"{W}char", "")
    number = int(code, 16) if re.fullmatch("[0-9A-Fa-f]{1,4}", code) else 0
    return symbol(number, element.get(f"{W}font", ""))
