"""A contract as the finders read it: flat text, with its sentences and sections."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc

from ..annotations.sections import SECTION_TITLES, SECTIONS
from ..annotations.sentences import sentence_flags
from ..annotations.span_rows import cached_text, read_rows
from ..annotations.table import Mark
from ..structure.flat import shared_flat_text

# Typewritten underlining and the page footers of EDGAR's filings, which fall inside sentences.
_FURNITURE = re.compile(r"(?:---(?<!\S---)-*+|Source: [^\n]{1,90}?\d/\d\d?/\d{4})(?:\s|$)")
ATTACHMENTS = "exhibit|schedule|annex(?:ure)?|appendix|attachment|addendum"
_ATTACHED = re.compile(ATTACHMENTS, re.IGNORECASE)

Placed = TypeVar("Placed", bound=tuple)


class Extent(NamedTuple):
    """A range of the flat text."""

    start: int
    end: int

    def overlaps(self, other: "Extent") -> bool:
        return self.start < other.end and other.start < self.end


class Section(NamedTuple):
    """A section by its offsets in the flat text. `mark` has those in the Doc."""

    start: int
    end: int
    mark: Mark
    title: str
    parent: "Section | None"

    @property
    def label(self) -> str:
        return self.mark.label


class ContractText:
    """Words parted by one space and paragraphs by one "\\n", with straight quotes."""

    def __init__(self, doc: Doc) -> None:
        self.source = cached_text(doc)
        flat = shared_flat_text(self.source)
        is_kept = np.ones(len(flat.text), dtype=bool)

        def drop(match: re.Match[str]) -> str:
            is_kept[match.start() : match.end()] = False
            return ""

        self.text = _FURNITURE.sub(drop, flat.text)
        self._offsets = flat.offsets[is_kept]
        starts = doc.to_array(IDX)[sentence_flags(doc)]
        self.sentence_starts = sorted({0, *self.flatten(starts.tolist())})
        titles = self._read_group(doc, SECTION_TITLES)
        self.titles = [extent for extent, _ in titles]
        self.sections: list[Section] = []
        self._starts: list[int] = []
        for (start, end), mark in self._read_group(doc, SECTIONS):
            i = bisect_right(self.titles, (start, start))
            has_title = i < len(self.titles) and titles[i][1].label == mark.label
            title = self.text[slice(*self.titles[i])] if has_title else ""
            self.sections.append(Section(start, end, mark, title, self.section_at(start)))
            self._starts.append(start)

    def mark(self, extent: tuple[int, int], label: str) -> Mark:
        """The same words by their offsets in the Doc."""
        start, end = extent
        return Mark(self._offsets.item(start), self._offsets.item(end - 1) + 1, label)

    def sentence_at(self, position: int) -> Extent:
        i = bisect_right(self.sentence_starts, position)
        end = self.sentence_starts[i] if i < len(self.sentence_starts) else len(self.text)
        return Extent(self.sentence_starts[i - 1], end)

    def section_at(self, position: int) -> Section | None:
        """The innermost section around a position."""
        i = bisect_right(self._starts, position)
        section = self.sections[i - 1] if i else None
        while section is not None and section.end <= position:
            section = section.parent
        return section

    def sections_at(self, position: int) -> list[Section]:
        """The sections around a position, from the innermost outwards."""
        found = []
        section = self.section_at(position)
        while section is not None:
            found.append(section)
            section = section.parent
        return found

    def is_attached(self, position: int) -> bool:
        """Whether a position lies in an exhibit, a schedule or the like."""
        section = self.section_at(position)
        return section is not None and _ATTACHED.match(section.label) is not None

    def in_body(self, found: Sequence[Placed]) -> list[Placed]:
        """Those outside the attachments, in order, or all if there are none."""
        return sorted([own for own in found if not self.is_attached(own[0])] or found)

    def words(self, extent: Extent) -> str:
        return self.text[extent.start : extent.end]

    def before(self, position: int, reach: int) -> str:
        return self.text[max(position - reach, 0) : position]

    def trim(self, start: int, end: int, characters: str = " \n,;:.-") -> Extent | None:
        """The range without those characters at its ends. None if nothing is left."""
        words = self.text[start:end]
        start += len(words) - len(words.lstrip(characters))
        end -= len(words) - len(words.rstrip(characters))
        return Extent(start, end) if start < end else None

    def flatten(self, offsets: Sequence[int]) -> list[int]:
        """Offsets in the Doc as offsets in the flat text."""
        return np.searchsorted(self._offsets, np.array(offsets, dtype=np.int64)).tolist()

    def _read_group(self, doc: Doc, key: str) -> list[tuple[Extent, Mark]]:
        rows = sorted(read_rows(doc, key), key=lambda row: (row.start_char, -row.end_char))
        marks = [Mark(*row[:2], doc.vocab.strings[row.label]) for row in rows]
        starts = self.flatten([mark.start for mark in marks])
        ends = self.flatten([mark.end for mark in marks])
        return list(zip(map(Extent, starts, ends), marks, strict=True))
