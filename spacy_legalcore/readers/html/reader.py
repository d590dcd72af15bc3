"""The text that a browser shows for an HTML contract, as EDGAR serves it or otherwise."""

import re

from lxml import etree
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from ...errors import FormatError
from ..contract import Contract
from ..furniture import find_furniture
from ..grid import Cell, table_paragraphs
from ..limits import MAX_MARKUP_BYTES, MEGABYTE
from ..numerals import format_number
from ..paragraphs import BULLET, attach_labels, continues_on_next_page, tidy
from ..plain import decode
from ..raised import lower_raised, raised
from .css import LIST_FORMATS, Counters, Style, Styles, is_positive, keywords, named_numbers

# Stands in a list of paragraphs, none of which is blank.
_PAGE_BREAK = "\f"

_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "page", "pre", "section",
    "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_UNSHOWN = {"title", "script", "style", "template", "xml", "datalist", "option", "optgroup"}
_STRUCK = {"del", "s", "strike"}
_LIST_TYPES = {
    "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "1": "decimal",
}  # fmt: skip
_ITEM = "list-item"
_SIDES = ("margin-left", "margin-right", "padding-left", "padding-right")
_TOO_DEEP = "damaged HTML: its tags are nested too deeply to read"

_FILING_HEADER = re.compile(r"<DOCUMENT>\s*<TYPE>.{0,1000}?<TEXT>", re.I | re.S)
# The parser may ignore what follows these, and a browser does not.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)
_MARKUP = re.compile(r"<(?:html|body|p|div|br|pre|font)\b", re.I)


def read_html(data: bytes, encoding: str | None) -> Contract:
    if len(data) > MAX_MARKUP_BYTES:
        raise FormatError(f"too large: over {MAX_MARKUP_BYTES // MEGABYTE} MB of HTML")
    declared = html_body_declared_encoding(data)
    markup = _unwrap(decode(data, encoding or declared))
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(_EARLY_END.sub("", markup).encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise FormatError(_TOO_DEEP)
    if root is None:
        return Contract("")
    try:
        reader = _Reader(Styles(root))
    except RecursionError:
        raise FormatError(_TOO_DEEP) from None
    text = "\n\n".join(attach_labels(_join_pages(reader.read(root))))
    if not text and root.find(".//img") is not None:
        raise FormatError("scanned: it holds pictures and no text; run OCR on it first")
    warnings = reader.warnings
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
    return documents[0] if _MARKUP.search(documents[0]) else f"<pre>{documents[0]}</pre>"


def _join_pages(paragraphs: list[str]) -> list[str]:
    pages: list[list[str]] = [[]]
    for paragraph in paragraphs:
        if paragraph != _PAGE_BREAK:
            pages[-1].append(paragraph)
        elif pages[-1]:
            pages.append([])
    pages = [page for page in pages if page]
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
        self.counters = Counters()
        self.warnings: list[str] = []
        self.pieces: list[str] = []
        self.label = ""
        # How many of the open elements have each effect.
        self.preformatted = self.struck = self.raised = 0
        # The paragraphs of the page, and of each row and cell that is open.
        self.outputs: list[list[str]] = [[]]
        self.rows: list[list[list[Cell]]] = []
        self.lists: list[tuple[str, int]] = []
        """Each open list's format and step."""

    def read(self, root: etree._Element) -> list[str]:
        walk = etree.iterwalk(root, events=("start", "end"))
        opened: list[Style | None] = []
        for event, element in walk:
            if event == "end":
                if (style := opened.pop()) is not None:
                    self._close(element, style)
                self._write(element.tail)
            elif _is_unshown(element, style := self.styles.of(element)):
                opened.append(None)
                walk.skip_subtree()
            else:
                opened.append(style)
                self._open(element, style)
                self._write(element.text)
        self._end_paragraph()
        return self.outputs[0]

    def _write(self, text: str | None) -> None:
        if text and not self.struck:
            text = text if self.preformatted else re.sub(r"\s+", " ", text)
            self.pieces.append(raised(text) if self.raised else text)

    def _end_paragraph(self) -> None:
        lowered = lower_raised("".join(self.pieces), self.warnings)
        for text in filter(None, map(tidy, re.split(r"\n\s*\n", lowered))):
            self.outputs[-1].append(self.label + text)
            self.label = ""
        self.pieces = []

    def _break_page(self) -> None:
        self._end_paragraph()
        self.outputs[-1].append(_PAGE_BREAK)

    def _set_apart(self, tag: str, style: Style) -> None:
        display = "".join(keywords(style, "display"))
        if display in ("block", _ITEM) or (tag in _BLOCKS and not display.startswith("inline")):
            self._end_paragraph()
        elif display in ("inline-block", "table-cell") or any(
            is_positive(style, s) for s in _SIDES
        ):
            self.pieces.append(" ")

    def _count_effects(self, tag: str, style: Style, change: int) -> None:
        # In a plain-text filing, <S> marks a table's first column and is never closed.
        is_struck = tag in _STRUCK and not (tag == "s" and self.preformatted)
        is_struck |= "line-through" in keywords(style, "text-decoration")
        self.struck += change * (is_struck or "hidden" in keywords(style, "visibility"))
        self.raised += change * (tag == "sup" or "super" in keywords(style, "vertical-align"))
        self.preformatted += change * (tag == "pre")

    def _open(self, element: etree._Element, style: Style) -> None:
        tag = element.tag
        self._set_apart(tag, style)
        self._count_effects(tag, style, 1)
        # A rule across the page is how older filings end one. In a table it is for a signature.
        is_rule = tag == "hr" and not self.rows and element.get("width", "100%") == "100%"
        if tag == "page" or is_rule or _breaks_page(style, "break-before"):
            self._break_page()
        self.counters.apply(style)
        if tag == "li" and self.lists:
            self._start_item(element, style)
        self.counters.enter()
        if tag == "br":
            self.pieces.append("\n")
        elif tag in ("input", "select"):
            self._write_field(_input_text(element) if tag == "input" else _chosen(element))
        elif tag == "table":
            self.rows.append([[]])
        elif tag == "tr" and self.rows:
            self.rows[-1].append([])
        elif tag in ("td", "th"):
            self.outputs.append([])
        elif tag in ("ol", "ul"):
            self._start_list(element, style)
        self._generate(element, "before")

    def _write_field(self, text: str) -> None:
        is_tight = bool(self.pieces) and self.pieces[-1][-1:].isalnum()
        self._write(f" {text}" if is_tight else text)

    def _start_list(self, element: etree._Element, style: Style) -> None:
        step = -1 if "reversed" in element.attrib else 1
        start = _number(element, "start", 1 if step > 0 else len(element.findall("li")))
        if _ITEM not in named_numbers(style, "counter-reset", 0):
            self.counters.reset(_ITEM, start - step)
        default = "decimal" if element.tag == "ol" else "bullet"
        self.lists.append((_list_format(element, style) or default, step))

    def _start_item(self, item: etree._Element, style: Style) -> None:
        list_format, step = self.lists[-1]
        numbers = self.counters.values(_ITEM)
        if _ITEM not in named_numbers(style, "counter-increment", 1):
            numbers[-1] = _number(item, "value", numbers[-1] + step)
        list_format = _list_format(item, style) or list_format
        if keywords(style, "display") not in ([], [_ITEM]) and self.styles.of(item, "before"):
            return
        if "content" in (marker := self.styles.of(item, "marker")):
            self._add_label(self.counters.content(marker, item))
        elif list_format == "bullet":
            self._add_label(BULLET)
        elif list_format != "none":
            self._add_label(f"{format_number(numbers[-1], list_format)}.")

    def _add_label(self, label: str) -> None:
        if (label := " ".join(label.split())) and not self.struck:
            # Without its stop, a clause's number would pass for an amount.
            self.label += f"{label}. " if label.isdecimal() else f"{label} "

    def _generate(self, element: etree._Element, place: str) -> None:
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

    def _close(self, element: etree._Element, style: Style) -> None:
        tag = element.tag
        self._generate(element, "after")
        self.counters.leave()
        self._set_apart(tag, style)
        self._count_effects(tag, style, -1)
        if tag in ("td", "th", "table"):
            self._end_paragraph()
            self._close_table_part(element)
        elif tag in ("ol", "ul"):
            self.lists.pop()
        elif tag == "li":
            self.label = ""
        elif tag in ("input", "select") and (element.tail or "")[:1].isalnum():
            self._write(" ")
        elif tag in _BLOCKS and self.label and self.styles.of(element, "before"):
            self.outputs[-1].append(self.label.strip())
            self.label = ""
        if _breaks_page(style, "break-after"):
            self._break_page()

    def _close_table_part(self, element: etree._Element) -> None:
        if element.tag == "table":
            rows = self.rows.pop()
            self.outputs[-1] += table_paragraphs(rows)
            return
        paragraphs = self.outputs.pop()
        if self.rows and _PAGE_BREAK not in paragraphs:
            spans = (max(_number(element, name, 1), 1) for name in ("colspan", "rowspan"))
            self.rows[-1][-1].append(Cell(paragraphs, *spans))
        else:
            if self.rows:
                self.outputs[-1] += table_paragraphs(self.rows[-1])
                self.rows[-1] = [[]]
            self.outputs[-1] += paragraphs


def _is_unshown(element: etree._Element, style: Style) -> bool:
    is_hidden = "hidden" in element.attrib or "none" in keywords(style, "display")
    return is_hidden or element.tag in _UNSHOWN


def _breaks_page(style: Style, side: str) -> bool:
    return any(word in ("always", "page", "left", "right") for word in keywords(style, side))


def _list_format(element: etree._Element, style: Style) -> str | None:
    styled = (LIST_FORMATS[word] for word in keywords(style, "list-style") if word in LIST_FORMATS)
    return next(styled, _LIST_TYPES.get(element.get("type", "")))


def _chosen(menu: etree._Element) -> str:
    options = list(menu.iter("option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in menu.attrib:
        chosen = chosen[-1:] or [o for o in options if "disabled" not in o.attrib][:1]
    return ", ".join(o.get("label") or "".join(o.itertext()).strip() for o in chosen)


def _number(element: etree._Element, attribute: str, default: int) -> int:
    text = element.get(attribute, "").strip()
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def _input_text(field: etree._Element) -> str:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrib else "☐"
    return field.get("value", "") if kind in ("text", "date", "number", "email") else ""
