"""Resolve each citation to its sections, or find that it cites another document or nothing."""

import re

from ..annotations.references import BROKEN, EXTERNAL, RESOLVED
from ..annotations.table import Entry
from .citation_owners import Owner, Owners
from .citations import Citation, Place, find_citations
from .section_index import Path, SectionIndex, attachment_path, is_numbered, to_path
from .text import ContractText, Section

# EDGAR gives every filed contract an exhibit number of its own.
_FILING_NUMBER = re.compile(r"\bEX(?:HIBIT)?[-\s](\d+\.\d+)", re.IGNORECASE)
_HEAD = 1000


def find_references(contract: ContractText) -> list[Entry]:
    return _Resolver(contract).entries()


class _Resolver:
    def __init__(self, contract: ContractText) -> None:
        self.contract = contract
        self.index = SectionIndex(contract)
        self.citations, headings = find_citations(contract)
        self.owners = Owners(contract, self.citations)
        # "Section 409A" needs no "of the Code" the second time.
        self.foreign = {
            _stem(place.number)
            for citation, owner in zip(self.citations, self.owners.of, strict=True)
            for place in citation.places
            if owner is Owner.OTHER and not citation.is_attachment
        }
        # Where each attachment last has a heading that the outline missed. One in capitals
        # outside the preamble is no line of the contents, wherever it stands.
        self.missed = {
            attachment_path(heading.keyword, heading.places[0].number): self._reach(heading)
            for heading in headings
            if heading.is_attachment
        }
        for number in _FILING_NUMBER.findall(contract.text, 0, _HEAD)[:1]:
            self.missed[attachment_path("exhibit", number)] = len(contract.text)

    def _reach(self, heading: Citation) -> int:
        section = self.contract.section_at(heading.start)
        is_plain = section and section.label != "Preamble"
        is_plain = is_plain and self.contract.words(heading.places[0].extent).isupper()
        return len(self.contract.text) if is_plain else heading.start

    def entries(self) -> list[Entry]:
        entries = []
        following: list[Section] = []
        # Backwards, since "clause (b) of Section 4" needs Section 4 first.
        for i in reversed(range(len(self.citations))):
            citation, owner = self.citations[i], self.owners.of[i]
            containers = following[:1] if self.owners.is_inside_next[i] else None
            for place in reversed(citation.places):
                following = self._resolve(citation, place, owner, containers)
                status = RESOLVED if following else self._fault(citation, place, owner)
                if status:
                    head = self.contract.mark(place.extent, status)
                    entries.append(Entry(head, [[section.mark for section in following]]))
        return entries[::-1]

    def _resolve(
        self, citation: Citation, place: Place, owner: Owner, containers: list[Section] | None
    ) -> list[Section]:
        if owner is Owner.OTHER:
            return []
        around = self.contract.sections_at(place.extent.start)
        if not place.number:
            return self._this(citation, around)
        ends = []
        for number in filter(None, (place.number, place.last)):
            path = to_path(number)
            if citation.keyword in ("recital", "part"):
                path = (citation.keyword, *path)
            if containers is not None:
                found = [self.index.inside(outer, path, place.extent) for outer in containers]
                ends.append(list(filter(None, found)))
            elif citation.is_attachment:
                ends.append(self.index.attachment(attachment_path(citation.keyword, number)))
            elif self.owners.kind == "amendment" and owner is not Owner.HERE:
                return []
            elif number[0] == "(":
                nearby = (self.index.inside(outer, path, place.extent) for outer in around)
                ends.append(list(filter(None, nearby))[:1])
            else:
                found_here = self._around_this(path, around) if citation.is_this else []
                ends.append(self._numbered(path, place, owner, around) or found_here)
        if not all(ends):
            return []
        return self.index.between(ends[0][0], ends[1][-1]) if place.last else ends[0]

    def _numbered(
        self, path: Path, place: Place, owner: Owner, around: list[Section]
    ) -> list[Section]:
        """Look in the citation's own numbering, then the body's, then its own article."""
        index = self.index
        scope, body = index.scope_of(around[0] if around else None), index.largest(())
        is_outward = owner is Owner.BODY and scope.attachment
        scopes = [body] if is_outward else [scope, index.largest(scope.attachment), body]
        for candidate in scopes:
            if found := index.descend(candidate, path, place.extent):
                return [found]
        for outer in around:
            if not is_outward and (found := index.get(scope, index.path_of(outer) + path)):
                return [found]
        for candidate in scopes:
            if parts := index.parts_of(candidate, path):
                return parts
        return index.around_heading(path)

    def _around_this(self, path: Path, around: list[Section]) -> list[Section]:
        """The section that holds "this Section 8.6.1", if the outline stops at 8.6."""
        own = self.index.path_of(around[0]) if around else ()
        return around[:1] if own and path[: len(own)] == own else []

    def _this(self, citation: Citation, around: list[Section]) -> list[Section]:
        """The section that "this Article", "this Section" or "this paragraph" stands in."""
        if citation.is_attachment:
            return [
                outer for outer in around[-1:] if outer.label.lower().startswith(citation.keyword)
            ]
        divisions = [section for section in around if self.index.path_of(section)]
        if citation.keyword in ("article", "part"):
            return divisions[-1:]
        if citation.keyword in ("section", "clause"):
            divisions = [s for s in divisions if not s.label.endswith(")")] or divisions
        return divisions[:1]

    def _fault(self, citation: Citation, place: Place, owner: Owner) -> str:
        """The status of a citation without a section, or "" if that cannot be told."""
        if owner is Owner.OTHER:
            return EXTERNAL
        if not place.number or place.number[0] == "(" or citation.keyword == "part":
            return ""
        if owner is Owner.UNSAID and self.owners.is_supplement:
            return EXTERNAL
        if citation.is_attachment:
            heading = self.missed.get(attachment_path(citation.keyword, place.number), -1)
            return "" if heading > citation.start else BROKEN
        stem = _stem(place.number)
        is_statute = stem in self.foreign or (is_numbered(stem) and len(stem[0]) > 2)
        return EXTERNAL if owner is Owner.UNSAID and is_statute else BROKEN


def _stem(number: str) -> Path:
    """A number without its lettered items."""
    return to_path(number.partition("(")[0])
