"""The sentences and words that `fact_tagger` has labelled, by their offsets in the flat text."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations.events import read_score
from ..annotations.facts import FACT_SENTENCES, FACT_SPANS
from ..annotations.span_rows import read_rows
from .text import ContractText, Extent

# A day goes into calendars only if all the labels that it rests on are this likely.
SURE = 0.7
# The same words may get several labels. Of those in one set, the likeliest stays.
_RIVALS = (
    ("party", "alias"),
    ("length", "renewal", "notice", "running_notice"),
    ("start", "end"),
    ("signed", "end"),
)


class Tag(NamedTuple):
    start: int
    end: int
    label: str
    score: float

    @property
    def extent(self) -> Extent:
        return Extent(self.start, self.end)


class Tags:
    def __init__(self, tags: Iterable[Tag]) -> None:
        self._by_label: dict[str, list[Tag]] = {}
        for tag in sorted(tags):
            self._by_label.setdefault(tag.label, []).append(tag)

    def get(self, *labels: str, within: Extent | None = None) -> list[Tag]:
        """Those with one of the labels, in order. `within` keeps those that overlap it."""
        found: list[Tag] = []
        for label in labels:
            tags = self._by_label.get(label, [])
            if within is not None:
                first = bisect_left(tags, within.start + 1, key=lambda tag: tag.end)
                tags = tags[first : bisect_left(tags, within.end, key=lambda tag: tag.start)]
            found += tags
        return sorted(found)

    def score(self, label: str, within: Extent) -> float:
        return max((tag.score for tag in self.get(label, within=within)), default=0.0)

    def all(self) -> list[Tag]:
        return self.get(*self._by_label)

    def part(self, extent: Extent) -> "Tags":
        return Tags(self.get(*self._by_label, within=extent))


def read_tags(doc: Doc, contract: ContractText) -> Tags:
    """A span without a score, such as a caller's own, is certain."""
    found = []
    for row in (*read_rows(doc, FACT_SENTENCES), *read_rows(doc, FACT_SPANS)):
        score = read_score(doc, row.kb_id)
        start, end = contract.flatten([row.start_char, row.end_char])
        if extent := contract.trim(start, end, " \n"):
            found.append(Tag(*extent, doc.vocab.strings[row.label], 1 if score is None else score))
    tags = Tags(found)
    beaten = {
        tag
        for labels in _RIVALS
        for tag in tags.get(*labels)
        if any(rival.score > tag.score for rival in tags.get(*labels, within=tag.extent))
    }
    return Tags(set(found) - beaten)
