"""The lettered and numbered items inside one section."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache

from ..numerals import ROMAN
from .markers import Marker, Place
from .titles import find_title

_DEEPEST = 6
_LOOKAHEAD = 40
_DEFINITION = re.compile(
    r'(?:\n|[.:] )(?P<term>"[A-Z][^"\n]{1,80}"[^.\n]{0,80}?|(?:[A-Z][\w/-]*+ ){0,5}[A-Z][\w/-]*+:?)'
    r"(?: (?:shall )?(?:means?|ha(?:s|ve) the meanings?)\b|(?<=\")(?::| -))"
)
_DEFINES = re.compile(r'"[^"\n]{1,80}" (?:shall )?means?\b')
_END_OF_DEFINITION = re.compile(r'\."?\s')
_SHORTEST_GLOSSARY = 5


@dataclass(slots=True, eq=False)
class Item:
    marker: Marker
    lists: list["ItemList"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class ItemList:
    alphabet: str
    style: str
    value: int
    """The position in the alphabet of the last item."""
    items: list[Item]

    @property
    def run_in(self) -> bool:
        """Whether the items are parts of a sentence, in one paragraph."""
        return all(item.marker.place < Place.SENTENCE for item in self.items[:2])


@cache
def _readings(name: str) -> dict[str, int]:
    """The value of a name in each alphabet that has it: "i" is ninth or first."""
    if name.isdigit():
        return {"1": int(name)}
    lower = name.lower()
    readings = {}
    if lower in ROMAN:
        readings["i" if name == lower else "I"] = ROMAN[lower]
    if lower.isalpha() and len(set(lower)) == 1:
        readings["a" if name == lower else "A"] = ord(lower[0]) - 96 + 26 * (len(name) - 1)
    return readings


def drop_parts_of_definitions(
    text: str, markers: list[Marker], start: int, end: int
) -> list[Marker]:
    """In a list of unnumbered definitions, an "(a)" is cited through its term, not its section."""
    numbered = {marker.end for marker in markers}
    entries = [m for m in _DEFINITION.finditer(text, start, end) if m.start("term") not in numbered]
    if len(entries) < _SHORTEST_GLOSSARY:
        return markers
    last = _END_OF_DEFINITION.search(text, entries[-1].end(), end)
    glossary = range(entries[0].start(), last.end() if last else end)

    def is_headed(marker: Marker) -> bool:
        if _DEFINES.match(text, marker.end):
            return True
        title_end = find_title(text, marker.end, end) if marker.place >= Place.SENTENCE else None
        return title_end is not None and text.startswith(".", title_end)

    return [marker for marker in markers if marker.start not in glossary or is_headed(marker)]


def find_lists(markers: list[Marker], sentence_starts: list[int]) -> list[ItemList]:
    """Arrange the markers that count up into nested lists, and ignore the others."""
    outermost: list[ItemList] = []
    stack: list[ItemList] = []
    for i, marker in enumerate(markers):
        ahead = markers[i + 1 : i + _LOOKAHEAD]
        sentence = sentence_starts[bisect_right(sentence_starts, marker.start) - 1]
        depth = _continued_list(stack, marker, ahead, sentence, step=1)
        opened = _open_list(marker, ahead) if depth is None else None
        if depth is None and opened is None and marker.place >= Place.SENTENCE:
            depth = _continued_list(stack, marker, ahead, sentence, step=2)
        if depth is not None:
            del stack[depth + 1 :]
            stack[-1].value = _readings(marker.name)[stack[-1].alphabet]
            stack[-1].items.append(Item(marker))
        elif opened is not None:
            _close_finished(stack, opened, sentence)
            if len(stack) < _DEEPEST:
                (stack[-1].items[-1].lists if stack else outermost).append(opened)
                stack.append(opened)
    return outermost


def _continued_list(
    stack: list[ItemList], marker: Marker, ahead: list[Marker], sentence: int, step: int
) -> int | None:
    readings = _readings(marker.name)
    fallback = None
    for depth in reversed(range(len(stack))):
        open_list = stack[depth]
        if (
            open_list.style != marker.style
            or readings.get(open_list.alphabet) != open_list.value + step
        ):
            continue
        if marker.name in "iI" and _is_roman_one(marker, ahead):
            continue
        last = open_list.items[-1].marker
        if open_list.run_in:
            if last.start >= sentence:
                return depth
            if fallback is None and (marker.place >= Place.CLAUSE or len(open_list.items) == 1):
                fallback = depth
        elif marker.place >= Place.CLAUSE or not _has_better_twin(marker, ahead):
            return depth
    return fallback


def _is_roman_one(marker: Marker, ahead: list[Marker]) -> bool:
    """After (h), an (i) begins an inner list if (ii) comes before (j) or another (i)."""
    names = (other.name.lower() for other in ahead if other.style == marker.style)
    return next((name for name in names if name in ("i", "ii", "j")), None) == "ii"


def _has_better_twin(marker: Marker, ahead: list[Marker]) -> bool:
    alphabets = _readings(marker.name).keys()
    for other in ahead:
        if (
            other.place >= Place.SENTENCE
            and other.style == marker.style
            and alphabets == _readings(other.name).keys()
        ):
            return other.name == marker.name
    return False


def _open_list(marker: Marker, ahead: list[Marker]) -> ItemList | None:
    readings = _readings(marker.name)
    for alphabet, value in readings.items():
        # "(x) ... (y)" is a list of its own, and an excerpt may begin at any item.
        is_first = value == 1 or (marker.name == "x" and alphabet == "a")
        stands_alone = marker.style == "({})" and marker.place >= Place.SENTENCE
        if not is_first and not (stands_alone and len(readings) == 1 and alphabet != "1"):
            continue
        if (stands_alone and (is_first or marker.place is Place.PARAGRAPH)) or any(
            other.style == marker.style
            and _readings(other.name).get(alphabet) == value + 1
            and (is_first or other.place >= Place.CLAUSE)
            for other in ahead
        ):
            return ItemList(alphabet, marker.style, value, [Item(marker)])
    return None


def _close_finished(stack: list[ItemList], opened: ItemList, sentence: int) -> None:
    """Leave on the stack only the lists that the new one can be inside."""
    while stack and stack[-1].run_in and stack[-1].items[-1].marker.start < sentence:
        if len(stack[-1].items) == 1:
            break
        stack.pop()
    for depth, other in enumerate(stack):
        alike = (other.alphabet, other.style) == (opened.alphabet, opened.style)
        if alike and (other.run_in or not opened.run_in) and opened.value != 24:
            del stack[depth:]
            break
