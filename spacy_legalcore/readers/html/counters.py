"""The labels that lists and CSS counters generate."""

from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from ..numerals import format_number
from ..paragraphs import BULLET
from .css import Style, keywords

_FORMATS = {
    "lower-roman": "lowerRoman", "upper-roman": "upperRoman", "none": "none",
    "decimal-leading-zero": "decimalZero",
}  # fmt: skip
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    "lower-alpha": _LATIN, "lower-latin": _LATIN, "lower-greek": "αβγδεζηθικλμνξοπρστυφχψω",
    "upper-alpha": _LATIN.upper(), "upper-latin": _LATIN.upper(),
}  # fmt: skip
_BULLETS = ("disc", "circle", "square")


class Counters:
    """CSS counters. One lasts from the element that resets it to the end of its parent."""

    def __init__(self, counter_styles: dict[str, Style]) -> None:
        self._styles = counter_styles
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

    def content(self, style: Style, element: Element) -> str:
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

    def _call(self, function: Any, element: Element) -> str:
        names = [token.value for token in function.arguments if token.type == "ident"]
        if names and function.lower_name == "attr":
            return element.get(names[0].lower(), "")
        if not names or function.lower_name not in ("counter", "counters"):
            return ""
        kind = names[-1] if names[1:] else "decimal"
        values = self.values(names[0])[0 if function.lower_name == "counters" else -1 :]
        separator = "".join(token.value for token in function.arguments if token.type == "string")
        return separator.join(self._numeral(n, kind) for n in values)

    def marker(self, number: int, kind: str) -> str:
        """What stands before a list's item. `kind` is a `Look.marker`."""
        if kind.startswith('"'):
            return kind[1:]
        numeral, style = self._numeral(number, kind), self._styles.get(kind, {})
        suffix = _strings(style, "suffix") or ["." * (numeral not in ("", BULLET))]
        return "".join([*_strings(style, "prefix"), numeral, *suffix])

    def _numeral(self, number: int, kind: str) -> str:
        style = self._styles.get(kind, {})
        system, symbols = keywords(style, "system"), _strings(style, "symbols")
        kind = system[-1] if system[:1] == ["extends"] else kind.lower()
        alphabet = symbols if system == ["alphabetic"] and symbols[1:] else _ALPHABETS.get(kind)
        if alphabet and number > 0:
            letters = ""
            while number:
                number, letter = divmod(number - 1, len(alphabet))
                letters = alphabet[letter] + letters
            return letters
        if symbols and system != ["numeric"] and (system == ["cyclic"] or number <= len(symbols)):
            return symbols[(number - 1) % len(symbols)]
        return BULLET if kind in _BULLETS else format_number(number, _FORMATS.get(kind, "decimal"))


def _strings(style: Style, name: str) -> list[str]:
    return [token.value for token in style.get(name, ()) if token.type in ("string", "ident")]


def named_numbers(style: Style, name: str, default: int) -> dict[str, int]:
    """The counters in a value such as "clause 2 item"."""
    found: dict[str, int] = {}
    for token in style.get(name, ()):
        if token.type == "ident" and token.lower_value != "none":
            found[token.value] = default
        elif token.type == "number" and token.is_integer and found:
            found[next(reversed(found))] = token.int_value
    return found
