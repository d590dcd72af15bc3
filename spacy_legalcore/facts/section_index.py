"""Look sections up by the numbers that cite them."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from ..numerals import ROMAN
from ..quantities.numbers import NUMBER_WORDS, parse_number
from .citations import Citation
from .text import ATTACHMENTS, ContractText, Section

Path = tuple[str, ...]

_ATTACHMENT = re.compile(rf"({ATTACHMENTS})(?: ([^,]+))?(?:, |$)", re.IGNORECASE)
# Item (1) of section 2 is not section 2.1.
_PART = re.compile(r"\(\d+\)|\d+|[^\W\d_]+")
_SPELLED = re.compile(NUMBER_WORDS, re.IGNORECASE)
_INLINE = re.compile(
    r"\((?<![\w)]\()(\w{1,5})\)|\d(?<![^\s(]\d)\d?(?:\.\d{1,2}){1,3}\.?(?=\s?[A-Z\"(])"
)
_TITLE = re.compile(r"[.:)]?[\s-]*[A-Z\"(\[]")
_MAX_RANGE = 100


class Scope(NamedTuple):
    """A stretch that is numbered on its own: the body, an attachment, or a second agreement."""

    attachment: Path = ()
    run: int = 0


def to_path(number: str) -> Path:
    """One form for "4.01(b)", "IV.1(b)" and "4.1.b"."""
    parts = _PART.findall(number)
    if words := _SPELLED.match(number):
        parts = [str(parse_number(words[0])), *_PART.findall(number, words.end())]
    elif parts and number[0] != "(" and parts[0].isupper():
        parts[0] = str(ROMAN.get(parts[0].lower(), parts[0]))
    parts = [part.lstrip("0").lower() for part in parts]
    return tuple(filter(None, parts))


def is_numbered(path: Path) -> bool:
    return bool(path) and path[0].isdigit()


def attachment_path(keyword: str, number: str) -> Path:
    return (keyword.lower().removesuffix("ure"), *to_path(number))


class SectionIndex:
    def __init__(self, contract: ContractText, citations: list[Citation]) -> None:
        self.contract = contract
        self._cited = [place.extent for citation in citations for place in citation.places]
        self.attachments: dict[Path, Section] = {}
        self._numbered: dict[tuple[Scope, Path], Section] = {}
        self._places: dict[tuple[int, str], tuple[Scope, Path, int]] = {}
        self._runs: dict[Path, Counter[Scope]] = {}
        for i, section in enumerate(contract.sections):
            self._add(section, i)
        self._inline: dict[Path, list[int]] = {}
        for match in _INLINE.finditer(contract.text):
            if not self._is_cited(match.start()):
                path = to_path(match[0].lower() if match[1] else match[0])
                self._inline.setdefault(path, []).append(match.start())
        self._largest = {name: runs.most_common(1)[0][0] for name, runs in self._runs.items()}

    def scope_of(self, section: Section | None) -> Scope:
        return self.largest(()) if section is None else self._place(section)[0]

    def path_of(self, section: Section) -> Path:
        return self._place(section)[1]

    def largest(self, attachment: Path) -> Scope:
        """The main numbering of an attachment or, for (), of the body."""
        return self._largest.get(attachment, Scope(attachment))

    def get(self, scope: Scope, path: Path) -> Section | None:
        """A citation of 2(1) may mean 2.1."""
        dotted = tuple(part.strip("()") for part in path)
        return self._numbered.get((scope, path)) or self._numbered.get((scope, dotted))

    def attachment(self, path: Path) -> list[Section]:
        """An attachment or, for "Schedule 1(a)", the item in it."""
        if path in self.attachments:
            return [self.attachments[path]]
        item = self.get(self.largest(path[:2]), path[2:]) if path[2:] else None
        return [item] if item else []

    def descend(self, scope: Scope, path: Path, least_depth: int = 1) -> Section | None:
        """The section at a path, or the deepest on the way whose text has the remaining items."""
        for depth in range(len(path), least_depth - 1, -1):
            if section := self.get(scope, path[:depth]):
                return section if all(self.has_item(section, i) for i in path[depth:]) else None
        return None

    def inside(self, outer: Section, path: Path) -> Section | None:
        """What a path names within a section: "(b)" in 4.1, or "4.1" in Article IV."""
        scope, base, _ = self._place(outer)
        found = self.descend(scope, base + path, len(base))
        if found is None and base and path[: len(base)] == base:
            return self.descend(scope, path, len(base) + 1)
        return found

    def parts_of(self, scope: Scope, path: Path) -> list[Section]:
        """4.1, 4.2 and so on, where the outline has no Article 4 above them."""
        numbered = (self.get(scope, (*path, str(n))) for n in range(1, _MAX_RANGE))
        return [section for section in takewhile(bool, numbered) if section]

    def around_heading(self, path: Path) -> list[Section]:
        """The section around a heading such as "5.2 Notice" that the outline has missed."""
        positions = self._inline.get(path, []) if len(path) > 1 else []
        return list(filter(None, map(self.contract.section_at, positions[-1:])))

    def between(self, first: Section, last: Section) -> list[Section]:
        """The sections of a range, at the depth of its ends."""
        (_, path, start), (_, last_path, end) = self._place(first), self._place(last)
        depth = max(len(path), len(last_path))
        inner = self.contract.sections[start + 1 : min(end, start + 20 * _MAX_RANGE)]
        middle = [s for s in inner if s.start >= first.end and len(self.path_of(s)) == depth]
        return [first, *middle[:_MAX_RANGE], last] if first is not last else [first]

    def has_item(self, section: Section, item: str) -> bool:
        """Whether the text of a section has an item "(b)" that is no section of its own."""
        positions = self._inline.get((item,), [])
        i = bisect_left(positions, section.start)
        return i < len(positions) and positions[i] < section.end

    def has_items(self, section: Section, first: str) -> bool:
        """Whether a list starts with that item, in a section's outline or in its text."""
        scope, path, _ = self._place(section)
        return bool(self.get(scope, (*path, first))) or self.has_item(section, first)

    def may_head(self, number: str) -> bool:
        """Whether a number stands anywhere as a heading's might, outside the citations."""
        digits = r" ?\. ?".join(f"0?{part}" for part in to_path(number))
        heads = re.compile(rf"(?<![\w.,$/-])(?:{digits}|{re.escape(number)})(?:\.0+)?(?!\d|\.\d)")
        return any(
            _TITLE.match(self.contract.text, match.end()) and not self._is_cited(match.start())
            for match in heads.finditer(self.contract.text)
        )

    def _is_cited(self, position: int) -> bool:
        i = bisect_left(self._cited, (position + 1,))
        return i > 0 and position < self._cited[i - 1].end

    def _place(self, section: Section) -> tuple[Scope, Path, int]:
        return self._places[section.start, section.label]

    def _add(self, section: Section, position: int) -> None:
        attachment: Path = ()
        number = section.label
        if match := _ATTACHMENT.match(number):
            attachment, number = attachment_path(match[1], match[2] or ""), number[match.end() :]
        path = to_path(number)
        runs = self._runs.setdefault(attachment, Counter())
        scope = next(reversed(runs), Scope(attachment))
        if attachment and not path:
            # A list of attachments repeats their names in a line each.
            other = self.attachments.get(attachment)
            if other is None or other.end - other.start < section.end - section.start:
                self.attachments[attachment] = section
        elif path == ("1",) and (scope, path) in self._numbered:
            scope = Scope(attachment, scope.run + 1)
        runs[scope] += section.end - section.start if is_numbered(path) else 0
        self._numbered.setdefault((scope, path), section)
        self._places[section.start, section.label] = (scope, path, position)
