"""The style of each element of an HTML page, and the labels that its counters generate."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

import cssselect2
import tinycss2
from lxml import etree

from ..numerals import format_number
from ..paragraphs import BULLET

Style: TypeAlias = dict[str, Any]
"""Each property's value, as tinycss2's tokens without the white space."""

_Declaration: TypeAlias = tuple[bool, str, list[Any]]

_SAME_PROPERTY = {
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
}
_PROPERTIES = {
    *_SAME_PROPERTY.values(), "display", "visibility", "vertical-align", "content",
    "counter-reset", "counter-increment", "counter-set",
    "margin-left", "margin-right", "padding-left", "padding-right",
}  # fmt: skip
LIST_FORMATS = {
    "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter", "lower-roman": "lowerRoman",
    "upper-alpha": "upperLetter", "upper-latin": "upperLetter", "upper-roman": "upperRoman",
    "decimal": "decimal", "decimal-leading-zero": "decimalZero", "none": "none",
    "disc": "bullet", "circle": "bullet", "square": "bullet",
}  # fmt: skip


def keywords(style: Style, name: str) -> list[str]:
    return [token.lower_value for token in style.get(name, ()) if token.type == "ident"]


def is_positive(style: Style, name: str) -> bool:
    return any(t.type in ("dimension", "percentage") and t.value > 0 for t in style.get(name, ()))


class Styles:
    """The cascade of a page's `style` elements and attributes."""

    def __init__(self, root: etree._Element) -> None:
        self.is_partial = any(
            "stylesheet" in link.get("rel", "").lower() for link in root.iter("link")
        )
        """Whether some rules are in another file."""
        self._inline: dict[str, list[_Declaration]] = {}
        self._matches: dict[etree._Element, list[Any]] = {}
        matcher = cssselect2.Matcher()
        for sheet in root.iter("style"):
            rules = tinycss2.parse_stylesheet(sheet.text or "", True, True)
            for selector, declarations in self._rules(rules, sheet.get("media", "")):
                matcher.add_selector(selector, declarations)
        if matcher.order:
            for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
                # cssselect2 finds these by recursion, unless each parent has them already.
                _ = element.ancestors
                if matches := matcher.match(element):
                    self._matches[element.etree_element] = matches

    def of(self, element: etree._Element, pseudo: str | None = None) -> Style:
        """pseudo: "before", "after" or "marker", for the style of that part of the element."""
        found = [
            declaration
            for _, _, part, declarations in self._matches.get(element, ())
            if part == pseudo
            for declaration in declarations
        ]
        if pseudo is None and (inline := element.get("style")):
            if inline not in self._inline:
                self._inline[inline] = _declarations(inline)
            found += self._inline[inline]
        return {name: value for _, name, value in sorted(found, key=lambda d: d[0])}

    def _rules(self, rules: list[Any], media: str) -> Iterator[tuple[Any, list[_Declaration]]]:
        media = media.lower()
        if "max-" in media:
            return  # For small screens.
        is_print = "print" in media and "screen" not in media
        for rule in rules:
            if rule.type == "at-rule":
                self.is_partial |= rule.lower_at_keyword == "import"
                if rule.lower_at_keyword in ("media", "layer", "supports") and rule.content:
                    inner = tinycss2.parse_rule_list(rule.content, True, True)
                    yield from self._rules(inner, media + tinycss2.serialize(rule.prelude))
            elif rule.type == "qualified-rule":
                found = [d for d in _declarations(rule.content) if not is_print or "break" in d[1]]
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude) if found else []
                except cssselect2.SelectorError:
                    continue  # As in a browser.
                yield from ((selector, found) for selector in selectors)


def _declarations(source: Any) -> list[_Declaration]:
    return [
        (item.important, name, [t for t in item.value if t.type not in ("whitespace", "comment")])
        for item in tinycss2.parse_blocks_contents(source)
        if item.type == "declaration"
        and (name := _SAME_PROPERTY.get(item.lower_name, item.lower_name)) in _PROPERTIES
    ]


class Counters:
    """CSS counters. One lasts from the element that resets it to the end of its parent."""

    def __init__(self) -> None:
        self._values: dict[str, list[int]] = defaultdict(list)
        self._scopes: list[set[str]] = [set()]

    def enter(self) -> None:
        self._scopes.append(set())

    def leave(self) -> None:
        for name in self._scopes.pop():
            self._values[name].pop()

    def reset(self, name: str, value: int) -> None:
        if name not in self._scopes[-1]:
            self._scopes[-1].add(name)
            self._values[name].append(value)
        self._values[name][-1] = value

    def values(self, name: str) -> list[int]:
        """The counter's value at each level of nesting."""
        if not self._values[name]:
            self.reset(name, 0)
        return self._values[name]

    def apply(self, style: Style) -> None:
        for name, value in named_numbers(style, "counter-reset", 0).items():
            self.reset(name, value)
        for name, value in named_numbers(style, "counter-increment", 1).items():
            self.values(name)[-1] += value
        for name, value in named_numbers(style, "counter-set", 0).items():
            self.values(name)[-1] = value

    def content(self, style: Style, element: etree._Element) -> str:
        """The text of the `content` property."""
        pieces = []
        for token in style.get("content", ()):
            if token.type == "string":
                pieces.append(token.value)
            elif token == "/":
                break  # What follows is for screen readers.
            elif token.type == "function":
                pieces.append(self._call(token, element))
        return "".join(pieces)

    def _call(self, function: Any, element: etree._Element) -> str:
        names = [token.value for token in function.arguments if token.type == "ident"]
        if names and function.lower_name == "attr":
            return element.get(names[0].lower(), "")
        if not names or function.lower_name not in ("counter", "counters"):
            return ""
        kind = LIST_FORMATS.get(names[-1].lower(), "decimal") if names[1:] else "decimal"
        values = self.values(names[0])[0 if function.lower_name == "counters" else -1 :]
        separator = "".join(token.value for token in function.arguments if token.type == "string")
        return (
            BULLET if kind == "bullet" else separator.join(format_number(n, kind) for n in values)
        )


def named_numbers(style: Style, name: str, default: int) -> dict[str, int]:
    """The counters in a value such as "clause 2 item"."""
    found: dict[str, int] = {}
    for token in style.get(name, ()):
        if token.type == "ident" and token.lower_value != "none":
            found[token.value] = default
        elif token.type == "number" and token.is_integer and found:
            found[next(reversed(found))] = token.int_value
    return found
