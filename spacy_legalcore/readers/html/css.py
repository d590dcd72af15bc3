"""The style that a page's own sheets and attributes give each element."""

from collections.abc import Iterator
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ...errors import FormatError
from .conditions import holds

Style: TypeAlias = dict[str, Any]
"""Each property's value, as tinycss2's tokens without the white space."""

_Declaration: TypeAlias = tuple[bool, str, list[Any]]

_SAME_PROPERTY = {
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
    "background-color": "background",
    "flex-flow": "flex-direction",
    "white-space-collapse": "white-space",
    "overflow-y": "overflow",
    "font": "font-size",
}
_MOST_COMPARISONS = 2_000_000


def keywords(style: Style, name: str) -> list[str]:
    return [token.lower_value for token in style.get(name, ()) if token.type == "ident"]


def number(style: Style, name: str) -> float:
    """The first number of a property, in any unit. NaN, which fails every comparison, if none."""
    kinds = ("number", "dimension", "percentage")
    return next((token.value for token in style.get(name, ()) if token.type in kinds), float("nan"))


class Styles:
    """The cascade of a page's `style` elements and attributes."""

    def __init__(self, root: Element) -> None:
        self.is_partial = any(
            "stylesheet" in link.get("rel", "").lower() for link in root.iter("link")
        )
        """Whether some rules are in another file."""
        self.counter_styles: dict[str, Style] = {}
        self._inline: dict[str, list[_Declaration]] = {}
        self._matches: dict[Element, list[Any]] = {}
        matcher = cssselect2.Matcher()
        for sheet in root.iter("style"):
            rules = tinycss2.parse_stylesheet(sheet.text or "", True, True)
            media = {m for m in ("screen", "print") if holds(sheet.get("media", ""), m)}
            for selector, declarations in self._rules(rules, media, ""):
                matcher.add_selector(selector, declarations)
        # A rule that names no class or id is tried on every element of its tag.
        by_tag, for_all = matcher.lower_local_name_selectors, len(matcher.other_selectors)
        if sum(len(by_tag.get(e.tag, ())) + for_all for e in root.iter()) > _MOST_COMPARISONS:
            raise FormatError("too large: its style sheets have too many rules for its elements")
        if matcher.order:
            for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
                # cssselect2 finds these by recursion, unless each parent has them already.
                _ = element.ancestors
                if matches := matcher.match(element):
                    self._matches[element.etree_element] = matches

    def of(self, element: Element, pseudo: str | None = None) -> Style:
        """pseudo: "before", "after" or "marker", for the style of that part of the element."""
        found = [
            declaration
            for _, _, part, declarations in self._matches.get(element, ())
            if part == pseudo
            for declaration in declarations
        ]
        if pseudo is None and (inline := element.get("style")):
            if inline not in self._inline:
                self._inline[inline] = _declarations(tinycss2.parse_blocks_contents(inline))
            found += self._inline[inline]
        return {name: value for _, name, value in sorted(found, key=lambda d: d[0])}

    def _rules(
        self, rules: list[Any], media: set[str], parent: str
    ) -> Iterator[tuple[Any, list[_Declaration]]]:
        """parent: The selector of the rule that holds these, if one does."""
        # Where the pages break is all that is taken from the rules for print.
        found = [d for d in _declarations(rules) if "screen" in media or "break-" in d[1]]
        try:
            selectors = cssselect2.compile_selector_list(parent) if found and media else []
        except cssselect2.SelectorError:
            return  # As in a browser.
        yield from ((selector, found) for selector in selectors)
        for rule in rules:
            if rule.type not in ("at-rule", "qualified-rule"):
                continue
            prelude = tinycss2.serialize(rule.prelude).strip()
            inner = tinycss2.parse_blocks_contents(rule.content or [], True, True)
            match getattr(rule, "lower_at_keyword", None):
                case None if parent:
                    parts = (p if "&" in p else f"& {p}" for p in prelude.split(","))
                    nested = ",".join(parts).replace("&", f":is({parent})")
                    yield from self._rules(inner, media, nested)
                case None:
                    yield from self._rules(inner, media, prelude)
                case "media":
                    yield from self._rules(inner, {m for m in media if holds(prelude, m)}, parent)
                case "supports" | "layer" as kind if kind == "layer" or holds(prelude, None):
                    yield from self._rules(inner, media, parent)
                case "counter-style":
                    self.counter_styles[prelude] = {n: v for _, n, v in _declarations(inner)}
                case "import":
                    self.is_partial = True


def _declarations(items: list[Any]) -> list[_Declaration]:
    return [
        (
            item.important,
            _SAME_PROPERTY.get(item.lower_name, item.lower_name),
            [token for token in item.value if token.type not in ("whitespace", "comment")],
        )
        for item in items
        if item.type == "declaration"
    ]
