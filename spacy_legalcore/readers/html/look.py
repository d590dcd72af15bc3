"""How an element shows its text, given its own style and its parent's look."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from tinycss2.color3 import parse_color

from ..doubts import is_red
from .css import Style, keywords, number

_DISPLAYS = {
    tag: display
    for display, tags in {
        "block": "address article aside blockquote body caption center dd details dialog dir div "
        "dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend "
        "listing main menu nav ol p page plaintext pre section summary text ul xmp",
        "none": "title desc script style template xml datalist option optgroup rp noscript noembed "
        "noframes iframe audio video canvas",
        "list-item": "li", "table": "table", "table-row": "tr", "table-cell": "td th",
        "inline-block": "button textarea",
    }.items()
    for tag in tags.split()
}  # fmt: skip
_PREFORMATTED = {"pre", "listing", "plaintext", "xmp", "textarea"}
_KEEPS_LINES = {"pre", "pre-wrap", "pre-line", "break-spaces", "preserve", "preserve-breaks"}
_LIST_TYPES = {
    "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman", "1": "decimal",
}  # fmt: skip
_LISTS = {"ol": "decimal", "ul": "disc", "menu": "disc", "dir": "disc"}
_FAR_OFF = -999


class Look(NamedTuple):
    display: str = "block"
    """Besides CSS's values, "column" and "line" are flex boxes that are not a row of cells."""
    is_cell: bool = False
    is_struck: bool = False
    is_invisible: bool = False
    is_tiny: bool = False
    is_erased: bool = False
    """Whether it is transparent, clipped away or off the page, with all that it holds."""
    is_raised: bool = False
    keeps_lines: bool = False
    colour: Any = (0, 0, 0, 1)
    ground: Any = (1, 1, 1, 1)
    """Either colour is None where it cannot be told."""
    marker: str = "disc"
    """A list style's name, or its own text after a quotation mark."""

    @property
    def is_unseen(self) -> bool:
        ink, ground = self.colour, self.ground
        is_same = ink and ground and all(abs(ink[n] - ground[n]) < 0.03 for n in range(3))
        is_clear = ink and ground and not ink[3]
        return bool(is_same or is_clear or self.is_invisible or self.is_tiny or self.is_erased)

    @property
    def is_red(self) -> bool:
        return self.colour is not None and is_red(self.colour)


def look_of(element: Element, style: Style, parent: Look) -> Look:
    tag = element.tag
    decoration, spacing = keywords(style, "text-decoration"), keywords(style, "white-space")
    visibility = {"hidden", "collapse", "visible"}.intersection(keywords(style, "visibility"))
    is_placed = bool({"absolute", "fixed"}.intersection(keywords(style, "position")))
    size = next((t for t in style.get("font-size", ()) if t.type != "number" or not t.value), None)
    is_relative = size is None or size.type == "percentage" or getattr(size, "unit", "") == "em"
    colour = style.get("color") or ([element.get("color")] if tag == "font" else [None])
    colour = colour if colour[0] else [element.get("text") if tag == "body" else None]
    return Look(
        display=(display := _display(element, style, parent)),
        is_cell=display == "table-cell" or parent.display == "flex",
        is_struck=parent.is_struck
        or tag == "del"
        or ("line-through" in decoration if decoration else tag in ("s", "strike")),
        is_invisible="visible" not in visibility if visibility else parent.is_invisible,
        is_tiny=getattr(size, "value", None) == 0
        or (parent.is_tiny and is_relative and not element.get("size")),
        is_erased=parent.is_erased or _is_erased(style, is_placed),
        is_raised=parent.is_raised or tag == "sup" or "super" in keywords(style, "vertical-align"),
        keeps_lines=bool(_KEEPS_LINES.intersection(spacing))
        if spacing and spacing != ["inherit"]
        else parent.keeps_lines or tag in _PREFORMATTED,
        colour=_colour(colour[0]) if colour[0] else parent.colour,
        ground=_ground(element, style, None if is_placed else parent.ground),
        marker=_marker(element, style) or parent.marker,
    )


def _display(element: Element, style: Style, parent: Look) -> str:
    is_closed = element.tag == "dialog" and "open" not in element.attrib
    usual = "none" if is_closed or "hidden" in element.attrib else _DISPLAYS.get(element.tag)
    display = "-".join(keywords(style, "display")) or usual or "inline"
    if display == "none" or _DISPLAYS.get(element.tag) == "none":
        return "none"
    if parent.display in ("grid", "column") and display.startswith("inline"):
        return "block"
    if display == "flex" and any("column" in word for word in keywords(style, "flex-direction")):
        return "column"
    if display == "flex" and any(
        (t or "").strip() for t in (element.text, *(c.tail for c in element))
    ):
        return "line"
    return display


def _is_erased(style: Style, is_placed: bool) -> bool:
    sizes = (number(style, name) for name in ("height", "max-height", "width", "max-width"))
    is_cut = bool({"hidden", "clip"}.intersection(keywords(style, "overflow")))
    offsets = ("text-indent", "margin-left", *(("left", "top") if is_placed else ()))
    return (
        number(style, "opacity") == 0
        or (is_cut and any(size == 0 or (is_placed and size == 1) for size in sizes))
        or any(number(style, name) <= _FAR_OFF for name in offsets)
    )


def _colour(value: Any) -> Any:
    colour = parse_color(value)
    return None if isinstance(colour, str) else colour


def _ground(element: Element, style: Style, behind: Any) -> Any:
    values = style.get("background") or [element.get("bgcolor") or "transparent"]
    if "background-image" in style or "background" in element.attrib or values[1:]:
        return None
    if keywords(style, "background") == ["none"]:
        return behind
    colour = _colour(values[0])
    return behind if colour and not colour[3] else colour if colour and colour[3] == 1 else None


def _marker(element: Element, style: Style) -> str | None:
    for token in style.get("list-style", ()):
        if token.type == "string":
            return f'"{token.value}'
        if token.type == "ident" and token.lower_value not in ("inside", "outside", "inherit"):
            return token.value
    if element.tag == "li" or element.tag in _LISTS:
        return _LIST_TYPES.get(element.get("type", ""), _LISTS.get(element.tag))
    return None
