"""Words and lines as a page shows them. Positions are in points, from its top left corner."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NUMBER = re.compile(r"(?:(?i:section|article|clause|§) ?)?(?:\d+(?:\.\d+)*|[IVXL]+)[.:]?")


@dataclass(slots=True)
class Word:
    """Characters that were drawn one after another, in one size, with no space between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    attached: bool = False
    """Whether it follows the word before it without a space, as a note's mark does."""
    filled_in: bool = False
    """Whether it is the value of a form's field."""

    @property
    def top(self) -> float:
        return self.baseline - 0.9 * self.size


class Run:
    """Words side by side, from left to right."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, max(word.right for word in words)
        self.size = usual_size(words) if words[1:] else words[0].size
        self.baseline = sorted(w.baseline for w in words if w.size == self.size)[0]

    @property
    def text(self) -> str:
        return "".join(w.text if w.attached else f" {w.text}" for w in self.words).strip()

    def overlaps(self, other: "Run") -> bool:
        """Whether one is above the other, at any distance."""
        return self.left < other.right and other.left < self.right


class Row(Run):
    """A row of a table, which may be several lines tall."""

    def __init__(self, words: list[Word], text: str, doubts: list[str]) -> None:
        super().__init__(words)
        self.left = min(word.left for word in words)
        self._text, self.doubts = text, doubts

    @property
    def text(self) -> str:
        return self._text


class Rule(NamedTuple):
    """A line that is drawn on the page. The place of a level one is its height."""

    start: float
    end: float
    place: float


@dataclass
class Page:
    width: float
    height: float
    words: list[Word] = field(default_factory=list)
    """In the order in which they were drawn."""
    rules: list[Rule] = field(default_factory=list)
    sideways: list[str] = field(default_factory=list)
    """Text at a right angle to the rest, such as a stamp in the margin."""
    struck: list[float] = field(default_factory=list)
    """The baselines from which struck-out text was taken."""
    borders: list[Rule] = field(default_factory=list)
    walls: list[Rule] = field(default_factory=list)
    """The level and the upright lines that may be the sides of a table's cells."""
    left_out: bool = False


def usual_size(words: Iterable[Word]) -> float:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    return max(sizes, key=lambda size: (sizes[size], size), default=10.0)


def rows(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs at each height, from the top down and from left to right."""
    found: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        first = found[-1][0] if found else None
        if first and run.baseline - first.baseline < 0.5 * min(max(run.size, first.size), 14):
            found[-1].append(run)
        else:
            found.append([run])
    return [sorted(row, key=lambda run: run.left) for row in found]


def word_lines(words: Iterable[Word]) -> list[list[Word]]:
    return [[run.words[0] for run in row] for row in rows([Run([word]) for word in words])]
