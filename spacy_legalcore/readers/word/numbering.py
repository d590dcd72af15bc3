"""Word's automatic numbering, resolved to the labels that Word shows."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from ...errors import FormatError
from ..numerals import format_number
from ..paragraphs import BULLET
from .package import Element, W, find, switch, value
from .styles import Styles

_DEPTHS = range(9)
_LONGEST_TEMPLATE = 255


@dataclass(frozen=True)
class _Level:
    template: str = ""
    format: str = "decimal"
    start: int = 1
    restarted_by: int = len(_DEPTHS)
    """How many of the outermost levels restart this one."""
    legal: bool = False
    capitals: bool = False
    style: str | None = None


@dataclass(frozen=True)
class _List:
    definition: str | None
    """Lists with one definition count on from each other."""
    name: str | None
    levels: dict[int, _Level]
    restarts: set[int]
    """The levels that start afresh when this list first uses them."""


def _built_in(name: str, templates: str, formats: str) -> _List:
    kinds = {"a": "lowerLetter", "i": "lowerRoman", "A": "upperLetter", "I": "upperRoman"}
    levels = {
        d: _Level(t, kinds.get(formats[d], "decimal")) for d, t in enumerate(templates.split())
    }
    return _List(name, name, levels, set())


# The lists that a LISTNUM field may name though no file defines them (ECMA-376, 17.16.5.33).
_BUILT_IN = [
    _built_in("NumberDefault", "%1) %2) %3) (%4) (%5) (%6) %7. %8. %9.", "1ai1ai1ai"),
    _built_in("OutlineDefault", "%1. %2. %3. %4) (%5) (%6) (%7) (%8) (%9)", "IA1a1aiai"),
    _built_in(
        "LegalDefault",
        " ".join("%1.%2.%3.%4.%5.%6.%7.%8.%9."[: 3 * d + 3] for d in _DEPTHS),
        "1" * 9,
    ),
]


class Numbering:
    """Counts numbered paragraphs, which must be shown to it in document order."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {e.get(f"{W}abstractNumId"): e for e in part.iter(f"{W}abstractNum")}
        self._instances = {e.get(f"{W}numId"): e for e in part.iter(f"{W}num")}
        self._lists = {key: self._read_list(instance) for key, instance in self._instances.items()}
        lists = [*_BUILT_IN, *reversed(self._lists.values())]
        self._named = {item.name.lower(): item for item in lists if item.name}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._latest: tuple[_List, int] | None = None

    def label(self, paragraph: Element) -> str:
        """Count a paragraph and return its label, which is empty if it has none."""
        styles = self._styles.of_paragraph(paragraph)
        keys = (value(source, "pPr/numPr/numId") for source in (paragraph, *styles))
        if (numbered := self._lists.get(next(filter(None, keys), "0"))) is None:
            return ""
        self._latest = numbered, _depth(paragraph, styles, numbered)
        return self._count(*self._latest)

    def inline_label(self, instruction: str) -> str:
        """Count a LISTNUM field, which numbers a clause inside a paragraph."""
        found = re.match(r'\s*LISTNUM\s+"?([^\\"]*)', instruction, re.IGNORECASE)
        name = found[1].strip().lower() if found else ""
        numbered, depth = self._latest or (_BUILT_IN[0], -1)
        if name and name != (numbered.name or "").lower():
            if name not in self._named:
                self._named[name] = replace(_BUILT_IN[0], definition=f"LISTNUM {name}")
            numbered, depth = self._named[name], -1
        options = {key: int(n) for key, n in re.findall(r"\\([ls]) *(\d{1,5})", instruction)}
        depth = options.get("l", depth + 2) - 1
        return self._count(numbered, depth, options.get("s"))

    def automatic_label(self, name: str, instruction: str, paragraph: Element) -> str:
        """Count an AUTONUM field. Its legal and outline kinds take a heading's level."""
        styles = self._styles.of_paragraph(paragraph)
        levels = (value(source, "pPr/outlineLvl") for source in (paragraph, *styles))
        depth = _integer(next(filter(None, levels), "0"))
        depth = depth if depth in _DEPTHS and name != "AUTONUM" else 0
        numbered = replace(_BUILT_IN[1 if name == "AUTONUMOUT" else 2], definition=name)
        label = self._count(numbered, depth)
        if case := re.search(r"\\\* *(alphabetic|roman)", instruction, re.IGNORECASE):
            kind = "Roman" if case[1].lower() == "roman" else "Letter"
            kind = ("lower" if case[1].islower() else "upper") + kind
            label = re.sub(r"\d+", lambda number: format_number(int(number[0]), kind), label)
        if stop := re.search(r'\\e|\\s *"?([^"\s])', instruction):
            label = label.removesuffix(".") + (stop[1] or "")
        return label

    def _count(self, numbered: _List, depth: int, start: int | None = None) -> str:
        levels, counts = numbered.levels, self._counts[numbered.definition]
        if depth not in levels:
            return ""
        level = levels[depth]
        if depth in numbered.restarts:
            numbered.restarts.remove(depth)
            counts.pop(depth, None)
        counts[depth] = counts.get(depth, level.start - 1) + 1 if start is None else start
        for other in _DEPTHS:
            if other < depth:
                # A level that was skipped counts as begun.
                counts.setdefault(other, levels[other].start)
            elif depth < other and depth < levels[other].restarted_by:
                counts.pop(other, None)
        if level.format == "bullet":
            return BULLET

        def number(placeholder: re.Match[str]) -> str:
            cited = int(placeholder[1]) - 1
            style = levels[cited].format
            if level.legal and style != "decimalZero":
                style = "decimal"
            return format_number(counts[cited], style) if cited <= depth else ""

        label = re.sub(r"%([1-9])", number, level.template)
        return label.upper() if level.capitals else label

    def _read_list(self, instance: Element) -> _List:
        key = value(instance, "abstractNumId")
        # A definition may only point to a list style, whose own list has the levels.
        for style in self._styles.chain(value(self._definitions.get(key), "numStyleLink"))[:1]:
            key = value(self._instances.get(value(style, "pPr/numPr/numId")), "abstractNumId")
        definition = self._definitions.get(key)
        levels = dict.fromkeys(_DEPTHS, _Level())
        for level in () if definition is None else definition.iter(f"{W}lvl"):
            levels[_integer(level.get(f"{W}ilvl"))] = _read_level(level)
        restarts = set()
        for override in instance.iter(f"{W}lvlOverride"):
            depth = _integer(override.get(f"{W}ilvl"))
            if (level := find(override, "lvl")) is not None:
                levels[depth] = _read_level(level)
            if (start := value(override, "startOverride")) and depth in levels:
                levels[depth] = replace(levels[depth], start=_integer(start))
                restarts.add(depth)
        levels = {depth: levels[depth] for depth in _DEPTHS}
        return _List(key, value(definition, "name"), levels, restarts)


def _depth(paragraph: Element, styles: list[Element], numbered: _List) -> int:
    if depth := value(paragraph, "pPr/numPr/ilvl"):
        return _integer(depth)
    for style in styles:
        for linked, level in numbered.levels.items():
            if level.style == style.get(f"{W}styleId"):
                return linked
        if depth := value(style, "pPr/numPr/ilvl"):
            return _integer(depth)
    return 0


def _read_level(level: Element) -> _Level:
    # A custom format comes first, and the standard one that is closest to it last.
    formats = [element.get(f"{W}val", "decimal") for element in level.iter(f"{W}numFmt")]
    return _Level(
        template="" if switch(level, "rPr/vanish") else _template(level),
        format=formats[-1] if formats else "decimal",
        start=_integer(value(level, "start")),
        restarted_by=_integer(value(level, "lvlRestart") or str(len(_DEPTHS))),
        legal=bool(switch(level, "isLgl")),
        capitals=bool(switch(level, "rPr/caps")),
        style=value(level, "pStyle"),
    )


def _template(level: Element) -> str:
    template = value(level, "lvlText") or ""
    if len(template) > _LONGEST_TEMPLATE:
        raise FormatError(f"damaged Word file: a list's label has {len(template):,} characters")
    return template


def _integer(text: str | None) -> int:
    if not re.fullmatch(r"-?\d{1,10}", text or "0"):
        raise FormatError("damaged Word file: its numbering has a value that is not a number")
    return int(text or "0")
