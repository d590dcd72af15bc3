"""Resolve each citation to its sections, or find that it cites another document or nothing."""

import re

from ..annotations.references import BROKEN, EXTERNAL, RESOLVED
from ..annotations.table import Entry
from .amendments import FoundAmendment
from .citation_owners import Owner, Owners
from .citations import Citation, Place
from .section_index import Path, SectionIndex, attachment_path, is_numbered, to_path
from .text import Section

# EDGAR gives every filed contract an exhibit number of its own.
_FILING_NUMBER = re.compile(r"\bEX(?:HIBIT)?[-\s](\d+\.\d+)", re.IGNORECASE)
_HEAD = 1000
_FEW_FAULTS, _MOST_FAULTS = 3, 100


def find_references(
    index: SectionIndex,
    citations: list[Citation],
    headings: list[Citation],
    amendments: list[FoundAmendment],
) -> list[Entry]:
    return _Resolver(index, citations, headings, amendments).entries()


class _Resolver:
    def __init__(
        self,
        index: SectionIndex,
        citations: list[Citation],
        headings: list[Citation],
        amendments: list[FoundAmendment],
    ) -> None:
        self.index, self.citations = index, citations
        self._may_exist: dict[str, bool] = {}
        self.contract = contract = index.contract
        is_amendment = bool(amendments) and not amendments[0].is_appended
        self.appended_from = amendments[0].extent.start if amendments else len(contract.text)
        self.owners = Owners(contract, citations, is_amendment=is_amendment)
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
            _attachment(heading, heading.places[0]): self._reach(heading)
            for heading in sorted([*headings, *filter(self._may_head, citations)], key=self._reach)
            if heading.is_attachment
        }
        for number in _FILING_NUMBER.findall(contract.text, 0, _HEAD)[:1]:
            self.missed[attachment_path("exhibit", number)] = len(contract.text)

    def _may_head(self, citation: Citation) -> bool:
        """A heading in text without line breaks looks like a citation."""
        rest = self.contract.text[citation.places[0].extent.end :][:3]
        return (
            bool(re.match(r" [A-Z]|\n|$", rest)) or self.contract.before(citation.start, 1) == "\n"
        )

    def _reach(self, heading: Citation) -> int:
        section = self.contract.section_at(heading.start)
        is_plain = section and section.label != "Preamble"
        is_plain = is_plain and self.contract.words(heading.places[0].extent).isupper()
        return len(self.contract.text) if is_plain else heading.start

    def entries(self) -> list[Entry]:
        found = []
        following: list[Section] = []
        # Backwards, since "clause (b) of Section 4" needs Section 4 first.
        for i in reversed(range(len(self.citations))):
            citation, owner = self.citations[i], self.owners.of[i]
            containers = following[:1] if self.owners.is_inside_next[i] else None
            for place in reversed(citation.places):
                following = self._resolve(citation, place, owner, containers)
                status = RESOLVED if following else self._fault(citation, place, owner)
                found.append((citation, place, status, following))
        numbered = [own for own in found if not own[0].is_attachment and own[1].number]
        lost, resolved = (
            {place.number for _, place, status, _ in numbered if status == wanted}
            for wanted in (BROKEN, RESOLVED)
        )
        # So many faults are the outline's, and not the drafter's.
        is_outline_poor = len(lost) > _FEW_FAULTS + len(resolved) / 20
        return [
            Entry(self.contract.mark(place.extent, status), [[own.mark for own in sections]])
            for citation, place, status, sections in reversed(found)
            if status and not (status == BROKEN and is_outline_poor and not citation.is_attachment)
        ]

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
                found = [self.index.inside(outer, path) for outer in containers]
                ends.append(list(filter(None, found)))
            elif citation.is_attachment:
                ends.append(self.index.attachment(attachment_path(citation.keyword, number)))
            elif self.owners.kind == "amendment" and owner is not Owner.HERE:
                return []
            elif number[0] == "(":
                ends.append(self._item(path, around))
            else:
                found_here = self._around_this(path, around) if citation.is_this else []
                ends.append(self._numbered(path, place, owner, around) or found_here)
        if not all(ends):
            return []
        return self.index.between(ends[0][0], ends[1][-1]) if place.last else ends[0]

    def _item(self, path: Path, around: list[Section]) -> list[Section]:
        """A bare "clause (b)" is in a list around it, and not beyond its numbered section."""
        for outer in around:
            if found := self.index.inside(outer, path):
                return [found]
            if not outer.label.endswith(")"):
                break
        return []

    def _numbered(
        self, path: Path, place: Place, owner: Owner, around: list[Section]
    ) -> list[Section]:
        """Look in the citation's own numbering, then the body's, then its own article."""
        index = self.index
        scope, body = index.scope_of(around[0] if around else None), index.largest(())
        is_amending = 0 < self.appended_from <= place.extent.start and owner is not Owner.HERE
        if is_amending:
            body = index.scope_of(self.contract.section_at(0))
        is_outward = is_amending or (owner is Owner.BODY and scope.attachment)
        scopes = [body] if is_outward else [scope, index.largest(scope.attachment), body]
        for candidate in scopes:
            if found := index.descend(candidate, path):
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
            path = _attachment(citation, place)
            is_there = self.missed.get(path, -1) >= citation.start or self.index.attachment(path)
            return "" if is_there or _is_doubtful(citation, place) else BROKEN
        stem = _stem(place.number)
        is_statute = stem in self.foreign or (is_numbered(stem) and len(stem[0]) > 2)
        if owner is Owner.UNSAID and is_statute:
            return EXTERNAL
        return BROKEN if not _is_doubtful(citation, place) and self._is_absent(place) else ""

    def _is_absent(self, place: Place) -> bool:
        """Whether the text surely lacks it, although the outline may have missed a section."""
        number, bracket, items = place.number.partition("(")
        index, path = self.index, to_path(number)
        scope = index.largest(())
        if section := index.get(scope, path):
            item = items.partition(")")[0]
            first = "(1)" if item.isdigit() else "a"
            return bool(bracket) and "(" not in items and index.has_items(section, first)
        if not all(map(str.isdigit, path)) or index.get(scope, (*path[:-1], f"({path[-1]})")):
            return False
        # The outline must reach that depth, in that article or, if it lacks it, in the first.
        parent = path[:-1] if index.get(scope, path[:1]) else ("1",) * (len(path) - 1)
        is_known = index.get(scope, (*parent, "1")) or len(path) == 2 and index.get(scope, ("1",))
        if number not in self._may_exist:
            self._may_exist[number] = len(self._may_exist) > _MOST_FAULTS or index.may_head(number)
        return bool(is_known) and not self._may_exist[number]


def _is_doubtful(citation: Citation, place: Place) -> bool:
    """The end of a range, or a later item without figures, may be no part of the citation."""
    words = place.extent.end - place.extent.start
    is_later = place is not citation.places[0]
    is_partial = words < len(place.number) or (place.number.isalpha() and words > 1)
    return bool(place.last) or (is_later and (is_partial or "-" in place.number))


def _attachment(citation: Citation, place: Place) -> Path:
    return attachment_path(citation.keyword, place.number.partition("(")[0])


def _stem(number: str) -> Path:
    """A number without its lettered items."""
    return to_path(number.partition("(")[0])
