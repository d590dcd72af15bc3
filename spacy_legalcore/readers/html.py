"""The text that a browser shows for an HTML contract, as EDGAR serves it or otherwise."""

import re
from collections.abc import Iterator
from itertools import count

from lxml import etree

from ..errors import FormatError
from .contract import Contract
from .furniture import find_furniture
from .limits import MAX_MARKUP_BYTES, MEGABYTE
from .numerals import format_number
from .paragraphs import (
    BULLET,
    attach_labels,
    ends_clause,
    join_row,
    runs_on,
    starts_with_label,
    tidy,
)
from .plain import decode

# Stands in a list of paragraphs, none of which is blank.
_PAGE_BREAK = "\f"
_FULL_LINE = 100

_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "page", "pre", "section",
    "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_UNSHOWN = {"title", "script", "style", "template", "xml", "del", "s", "strike"}
_LIST_FORMATS = {
    "a": "lowerLetter", "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter",
    "A": "upperLetter", "upper-alpha": "upperLetter", "upper-latin": "upperLetter",
    "i": "lowerRoman", "lower-roman": "lowerRoman", "I": "upperRoman", "upper-roman": "upperRoman",
    "1": "decimal", "decimal": "decimal", "decimal-leading-zero": "decimalZero", "none": "none",
}  # fmt: skip

_CHARSET = re.compile(rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding) *= *["']?([\w-]+)""", re.I)
_FILING_HEADER = re.compile(r"<DOCUMENT>\s*<TYPE>.{0,1000}?<TEXT>", re.I | re.S)
# The parser may ignore what follows these, and a browser does not.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)
_MARKUP = re.compile(r"<(?:html|body|p|div|br|pre|font)\b", re.I)
_UNSHOWN_STYLE = re.compile(r"display:none|visibility:hidden|line-through")
_SET_APART = re.compile(
    r"display:(?:inline-block|table-cell)|(?:padding|margin)-(?:left|right):[0.]*[1-9]"
)
_BREAK = re.compile(r"break-(before|after):(?:always|page|left|right)")
_LIST_STYLE = re.compile(r"list-style(?:-type)?:([a-z-]+)")


def read_html(data: bytes, encoding: str | None) -> Contract:
    if len(data) > MAX_MARKUP_BYTES:
        raise FormatError(f"too large: over {MAX_MARKUP_BYTES // MEGABYTE} MB of HTML")
    markup = _unwrap(decode(data, encoding or _declared_encoding(data)))
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(_EARLY_END.sub("", markup).encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise FormatError("damaged HTML: its tags are nested too deeply to read")
    if root is None:
        return Contract("")
    text = "\n\n".join(attach_labels(_join_pages(_Reader().read(root))))
    if not text and root.find(".//img") is not None:
        raise FormatError("scanned: it holds pictures and no text; run OCR on it first")
    return Contract(text)


def _declared_encoding(data: bytes) -> str:
    declared = _CHARSET.search(data[:4096])
    if declared is None or data.startswith(b"\xef\xbb\xbf"):
        return "UTF-8"
    name = declared[1].decode()
    # As in a browser: pages that claim these use the curly quotes of cp1252.
    return "cp1252" if name.lower() in ("iso-8859-1", "latin1", "us-ascii") else name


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
            if interrupted and joined and _continues(joined[-1][-400:], paragraph):
                joined[-1] += f" {paragraph}"
            else:
                joined.append(paragraph)
            interrupted = False
        interrupted = True
    return joined


def _continues(before: str, after: str) -> bool:
    if runs_on(before, after):
        return True
    is_prose = len(before) > _FULL_LINE and "\t" not in before and not before.endswith("]")
    is_heading = starts_with_label(after) or (after[:7].isupper() and not before[-20:].isupper())
    return is_prose and not ends_clause(before) and not is_heading


class _Reader:
    """Walks without recursion, since tags that are never closed nest deeply."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.label = ""
        self.preformatted = 0
        # The paragraphs of the page, and of each row and cell that is open.
        self.outputs: list[list[str]] = [[]]
        self.rows: list[list[list[str]]] = []
        self.lists: list[tuple[str, Iterator[int], int]] = []

    def read(self, root: etree._Element) -> list[str]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag, style = element.tag, "".join(element.get("style", "").lower().split())
            shown = not _is_unshown(element, style, self.preformatted > 0)
            if event == "end":
                if shown:
                    self._close(tag, style)
                self._write(element.tail)
            elif shown:
                self._open(element, style)
                self._write(element.text)
            else:
                walk.skip_subtree()
        self._end_paragraph()
        return self.outputs[0]

    def _write(self, text: str | None) -> None:
        if text:
            self.pieces.append(text if self.preformatted else re.sub(r"\s+", " ", text))

    def _end_paragraph(self) -> None:
        for text in filter(None, map(tidy, re.split(r"\n\s*\n", "".join(self.pieces)))):
            self.outputs[-1].append(self.label + text)
            self.label = ""
        self.pieces = []

    def _break_page(self) -> None:
        self._end_paragraph()
        self.outputs[-1].append(_PAGE_BREAK)

    def _open(self, element: etree._Element, style: str) -> None:
        tag = element.tag
        if tag in _BLOCKS and "display:inline" not in style:
            self._end_paragraph()
        elif _SET_APART.search(style) or (tag == "sup" and (element.text or "").isdecimal()):
            self.pieces.append(" ")
        # A rule across the page is how older filings end one. In a table it is for a signature.
        is_rule = tag == "hr" and not self.rows and element.get("width", "100%") == "100%"
        if tag == "page" or is_rule or "before" in _BREAK.findall(style):
            self._break_page()
        if tag == "br":
            self.pieces.append("\n")
        elif tag == "pre":
            self.preformatted += 1
        elif tag == "input":
            self._write(_input_text(element))
        elif tag == "tr":
            self.rows.append([])
            self.outputs.append([])
        elif tag in ("td", "th"):
            self.outputs.append([])
        elif tag in ("ol", "ul"):
            step = -1 if "reversed" in element.attrib else 1
            start = _number(element, "start", 1 if step > 0 else len(element.findall("li")))
            default = "decimal" if tag == "ol" else "bullet"
            self.lists.append((_list_format(element, style) or default, count(start, step), step))
        elif tag == "li" and self.lists:
            self._start_item(element, style)

    def _start_item(self, item: etree._Element, style: str) -> None:
        list_format, numbers, step = self.lists[-1]
        number = _number(item, "value", next(numbers))
        self.lists[-1] = list_format, count(number + step, step), step
        list_format = _list_format(item, style) or list_format
        if list_format == "bullet":
            self.label += f"{BULLET} "
        elif list_format != "none":
            self.label += f"{format_number(number, list_format)}. "

    def _close(self, tag: str, style: str) -> None:
        if tag in _BLOCKS and "display:inline" not in style:
            self._end_paragraph()
        elif _SET_APART.search(style):
            self.pieces.append(" ")
        if tag == "pre":
            self.preformatted -= 1
        elif tag in ("td", "th", "tr"):
            self._end_paragraph()
            self._close_table_part(tag, self.outputs.pop())
        elif tag in ("ol", "ul"):
            self.lists.pop()
        elif tag == "li":
            self.label = ""
        if "after" in _BREAK.findall(style):
            self._break_page()

    def _close_table_part(self, tag: str, paragraphs: list[str]) -> None:
        if tag == "tr":
            cells = [paragraphs, *self.rows.pop()]
            if any(_PAGE_BREAK in cell for cell in cells):
                self.outputs[-1] += [paragraph for cell in cells for paragraph in cell]
            else:
                self.outputs[-1] += join_row(cells)
        elif self.rows:
            self.rows[-1].append(paragraphs)
        else:
            self.outputs[-1] += paragraphs


def _is_unshown(element: etree._Element, style: str, preformatted: bool) -> bool:
    if element.tag == "s" and preformatted:
        # In a plain-text filing, <S> marks a table's first column and is never closed.
        return False
    return (
        element.tag in _UNSHOWN or "hidden" in element.attrib or bool(_UNSHOWN_STYLE.search(style))
    )


def _list_format(element: etree._Element, style: str) -> str | None:
    styled = _LIST_STYLE.search(style)
    return _LIST_FORMATS.get(styled[1] if styled else element.get("type", ""))


def _number(element: etree._Element, attribute: str, default: int) -> int:
    text = element.get(attribute, "").strip()
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def _input_text(field: etree._Element) -> str:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrib else "☐"
    return field.get("value", "") if kind in ("text", "date", "number", "email") else ""
