"""The text that a browser shows for an HTML contract, as EDGAR serves it or otherwise."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from ...errors import FormatError
from .. import doubts
from ..contract import Contract
from ..furniture import find_furniture
from ..grid import Cell, table_paragraphs
from ..limits import MAX_MARKUP_BYTES, MEGABYTE
from ..paragraphs import attach_labels, continues_on_next_page, tidy
from ..plain import decode
from ..raised import lower_raised, raised
from .counters import Counters, named_numbers
from .css import Style, Styles, keywords, number
from .look import Look, look_of
from .tree import parse

# Stands in a list of paragraphs, none of which is blank.
_PAGE_BREAK = "\f"

_BLOCKS = {"block", "flow-root", "list-item", "table-caption", "grid", "line", "column"}
_TABLES = {"table", "inline-table", "flex"}
_FRAMES = {"iframe", "frame", "object", "embed"}
_TALL_PICTURE = 300
_ITEM = "list-item"
_SIDES = ("margin-left", "margin-right", "padding-left", "padding-right")

_FILING_HEADER = re.compile(r"<DOCUMENT>\s*<TYPE>.{0,1000}?<TEXT>", re.I | re.S)
# In a plain-text filing, <S> marks a table's first column, and strikes nothing.
_COLUMN_MARKS = re.compile(r"<S>(?=\s*<C>)|<C>")
_PLAIN_TABLE = re.compile(r"</?(?:TABLE|CAPTION|FN|S)>")
_MARKUP = re.compile(r"<(?:html|body|p|div|br|pre|font)\b", re.I)


def read_html(data: bytes, encoding: str | None) -> Contract:
    if len(data) > MAX_MARKUP_BYTES:
        raise FormatError(f"too large: over {MAX_MARKUP_BYTES // MEGABYTE} MB of HTML")
    declared = html_body_declared_encoding(data)
    root = parse(_COLUMN_MARKS.sub("", _unwrap(decode(data, encoding or declared))))
    try:
        reader = _Reader(Styles(root))
    except RecursionError:
        raise FormatError("damaged HTML: its style rules are nested too deeply to read") from None
    text = "\n\n".join(attach_labels(_join_pages(reader.read(root))))
    if not text and root.find(".//img") is not None:
        raise FormatError(doubts.NO_TEXT)
    warnings = reader.warnings
    if any(element.tag in _FRAMES for element in root.iter()):
        warnings.append("a frame or an embedded document is not read")
    if any(_number(picture, "height", 0) >= _TALL_PICTURE for picture in root.iter("img")):
        warnings.append(doubts.PICTURE)
    if reader.styles.is_partial:
        warnings.append("a linked style sheet is not read; it may strike out, hide or number text")
    if encoding and declared and resolve_encoding(encoding) != declared and not data.isascii():
        warnings.append(f"read as {encoding}, though it declares {declared}")
    return Contract(text, warnings=tuple(dict.fromkeys(warnings)))


def _unwrap(markup: str) -> str:
    """Remove the SGML that EDGAR puts around each document."""
    _, *documents = _FILING_HEADER.split(markup)
    if len(documents) > 1:
        raise FormatError(
            f"a whole EDGAR filing of {len(documents)} documents; save the one exhibit by itself"
        )
    if not documents:
        return markup
    if re.match(r"\s*(?:<PDF>|begin \d{3} )", documents[0]):
        raise FormatError("a PDF or picture in an EDGAR wrapper; download the file itself")
    if _MARKUP.search(documents[0]):
        return documents[0]
    return f"<pre>{_PLAIN_TABLE.sub('', documents[0])}</pre>"


def _join_pages(paragraphs: list[str]) -> list[str]:
    runs = groupby(paragraphs, lambda paragraph: paragraph == _PAGE_BREAK)
    pages = [list(page) for is_break, page in runs if not is_break]
    furniture = find_furniture(pages)
    joined: list[str] = []
    interrupted = False
    for p, page in enumerate(pages):
        for i, paragraph in enumerate(page):
            if (p, i) in furniture:
                interrupted = True
                continue
            if interrupted and joined and continues_on_next_page(joined[-1], paragraph):
                joined[-1] += f" {paragraph}"
            else:
                joined.append(paragraph)
            interrupted = False
        interrupted = True
    return joined


class _Reader:
    """Walks without recursion, since tags that are never closed nest deeply."""

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.counters = Counters(styles.counter_styles)
        self.warnings: list[str] = []
        self.pieces: list[str] = []
        self.label = ""
        # Rules in another file may put any colour behind the text.
        self.looks = [Look(ground=None) if styles.is_partial else Look()]
        # The paragraphs of the page, and of each row and cell that is open.
        self.outputs: list[list[str]] = [[]]
        self.rows: list[list[list[Cell]]] = []
        self.steps: list[int] = []
        """How each open list counts."""

    def read(self, root: Element) -> list[str]:
        opened: list[tuple[Element, Style, Iterator[Element]]] = [(root, {}, iter([root]))]
        while True:
            if (element := next(opened[-1][2], None)) is None:
                element, style, _ = opened.pop()
                if not opened:
                    break
                self._close(element, style)
                self._write(element.tail)
                continue
            style = self.styles.of(element)
            if (look := look_of(element, style, self.looks[-1])).display == "none":
                self._write(element.tail)
            else:
                opened.append((element, style, iter(element)))
                self._open(element, style, look)
                self._write(element.text)
        self._end_paragraph()
        return self.outputs[0]

    def _write(self, text: str | None) -> None:
        look = self.looks[-1]
        if not text or look.is_struck:
            return
        if look.is_unseen:
            self.warnings += [doubts.UNSEEN] * doubts.has_words(text)
            text = " "  # It still takes up room.
        elif look.is_red and doubts.has_words(text):
            self.warnings.append(doubts.RED)
        text = text if look.keeps_lines else re.sub(r"\s+", " ", text)
        self.pieces.append(raised(text) if look.is_raised else text)

    def _end_paragraph(self) -> None:
        lowered = lower_raised("".join(self.pieces), self.warnings)
        for text in filter(None, map(tidy, re.split(r"\n\s*\n", lowered))):
            self.outputs[-1].append(self.label + text)
            self.label = ""
        self.pieces = []

    def _break_page(self) -> None:
        self._end_paragraph()
        self.outputs[-1].append(_PAGE_BREAK)

    def _set_apart(self, style: Style, look: Look) -> None:
        is_floated = bool({"left", "right"}.intersection(keywords(style, "float")))
        if look.display in _BLOCKS or look.is_cell or look.display in _TABLES:
            self._end_paragraph()
        elif (
            is_floated
            or look.display.startswith(("inline-", "table-"))
            or self.looks[-1].display in ("inline-flex", "inline-grid", "line")
            or any(number(style, side) > 0 for side in _SIDES)
        ):
            self.pieces.append(" ")

    def _open(self, element: Element, style: Style, look: Look) -> None:
        tag = element.tag
        self._set_apart(style, look)
        self.looks.append(look)
        # A rule across the page is how older filings end one. In a table it is for a signature.
        is_rule = tag == "hr" and not self.rows and element.get("width", "100%") == "100%"
        if tag == "page" or is_rule or _breaks_page(style, "break-before"):
            self._break_page()
        self.counters.apply(style)
        if tag == "li":
            self._start_item(element, style, look)
        self.counters.enter()
        if look.is_cell:
            self.outputs.append([])
        if look.display in _TABLES:
            self.rows.append([[]])
        elif look.display == "table-row" and self.rows:
            self.rows[-1].append([])
        if tag == "br":
            self.pieces.append("\n")
        elif tag == "q":
            self._write("“")
        elif tag in ("input", "select"):
            self._write_field(_input_text(element) if tag == "input" else _chosen(element))
        elif tag in ("ol", "ul"):
            self._start_list(element, style)
        self._generate(element, "before")

    def _write_field(self, text: str) -> None:
        is_tight = bool(self.pieces) and self.pieces[-1][-1:].isalnum()
        self._write(f" {text}" if is_tight else text)

    def _start_list(self, element: Element, style: Style) -> None:
        step = -1 if "reversed" in element.attrib else 1
        start = _number(element, "start", 1 if step > 0 else len(element.findall("li")))
        if _ITEM not in named_numbers(style, "counter-reset", 0):
            self.counters.reset(_ITEM, start - step)
        self.steps.append(step)

    def _start_item(self, item: Element, style: Style, look: Look) -> None:
        step = self.steps[-1] if self.steps else 1
        numbers = self.counters.values(_ITEM)
        if _ITEM not in named_numbers(style, "counter-increment", 1):
            numbers[-1] = _number(item, "value", numbers[-1] + step)
        if look.display != _ITEM:
            return
        if "content" in (marker := self.styles.of(item, "marker")):
            self._add_label(self.counters.content(marker, item))
        else:
            self._add_label(self.counters.marker(numbers[-1], look.marker))

    def _add_label(self, label: str) -> None:
        look = self.looks[-1]
        if (label := " ".join(label.split())) and not (look.is_struck or look.is_unseen):
            # Without its stop, a clause's number would pass for an amount.
            self.label += f"{label}. " if label.isdecimal() else f"{label} "

    def _generate(self, element: Element, place: str) -> None:
        """Write what a style sheet puts before or after an element's own text."""
        style = self.styles.of(element, place)
        if "content" not in style or "none" in keywords(style, "display") + keywords(
            style, "content"
        ):
            return
        self.counters.apply(style)
        text = self.counters.content(style, element)
        is_counted = any(token.type == "function" for token in style["content"])
        if is_counted and place == "before" and not "".join(self.pieces[-3:]).strip():
            self._add_label(text)
        else:
            self._write(text)

    def _close(self, element: Element, style: Style) -> None:
        tag = element.tag
        self._generate(element, "after")
        if tag == "q":
            self._write("”")
        self.counters.leave()
        look = self.looks.pop()
        self._set_apart(style, look)
        if look.display in _TABLES:
            rows = self.rows.pop()
            self.outputs[-1] += table_paragraphs(rows)
        if look.is_cell:
            self._close_cell(element)
        if tag in ("ol", "ul"):
            self.steps.pop()
        elif tag == "li":
            self.label = ""
        elif tag in ("input", "select") and (element.tail or "")[:1].isalnum():
            self._write(" ")
        elif look.display in _BLOCKS and self.label and self.styles.of(element, "before"):
            self.outputs[-1].append(self.label.strip())
            self.label = ""
        if _breaks_page(style, "break-after"):
            self._break_page()

    def _close_cell(self, element: Element) -> None:
        paragraphs = self.outputs.pop()
        is_in_row = self.looks[-1].display in ("table-row", *_TABLES) and bool(self.rows)
        if is_in_row and _PAGE_BREAK not in paragraphs:
            spans = (max(_number(element, name, 1), 1) for name in ("colspan", "rowspan"))
            self.rows[-1][-1].append(Cell(paragraphs, *spans))
        else:
            if is_in_row:
                self.outputs[-1] += table_paragraphs(self.rows[-1])
                self.rows[-1] = [[]]
            self.outputs[-1] += paragraphs


def _breaks_page(style: Style, side: str) -> bool:
    return any(word in ("always", "page", "left", "right") for word in keywords(style, side))


def _chosen(menu: Element) -> str:
    options = list(menu.iter("option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in menu.attrib:
        chosen = chosen[-1:] or [o for o in options if "disabled" not in o.attrib][:1]
    return ", ".join(o.get("label") or "".join(o.itertext()).strip() for o in chosen)


def _number(element: Element, attribute: str, default: int) -> int:
    text = element.get(attribute, "").strip()
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def _input_text(field: Element) -> str:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrib else "☐"
    return field.get("value", "") if kind in ("text", "date", "number", "email") else ""
