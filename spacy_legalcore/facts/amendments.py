"""Find amendments, the words that they delete, and what they change in the contract before them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from ..annotations.amendments import APPENDED, WHOLE
from ..annotations.table import Entry
from ..quantities.dates import find_dates
from .citations import Citation
from .definitions import Site
from .section_index import SectionIndex, attachment_path, to_path
from .tags import Tag, Tags
from .term_uses import Key, term_key
from .text import ContractText, Extent

_QUOTE = re.compile(r'(?<![^\s(:])"([^"]{1,3000})"')
_DATED = re.compile(r"[^.;]{0,120}?\b(?:dated|of|on|effective)(?: as of)?(?: the)? $", re.I)
_REWRITES = re.compile(r"delet|replac|restat|to read|strik|struck|substitut", re.IGNORECASE)
# How far the first change may be from the words that announce it, and these from the start.
_REACH = 5000
_OPENING = 2500
_NEW_WORDS = 1500


@dataclass
class FoundAmendment:
    """new_terms: The tags in its changes and in the new words that follow them."""

    extent: Extent
    is_appended: bool
    name: Extent | None
    dated: date | None
    deleted: list[Extent]
    new_terms: Tags
    changed: list[Extent] = field(default_factory=list)

    def changes(self, words: Extent) -> bool:
        return any(map(words.overlaps, self.changed))

    def deletes(self, words: Extent) -> bool:
        return any(map(words.overlaps, self.deleted))

    def entry(self, contract: ContractText) -> Entry:
        groups = ([self.name] if self.name else [], self.deleted, self.changed)
        parts = [[contract.mark(extent, "") for extent in group] for group in groups]
        head = contract.mark(self.extent, APPENDED if self.is_appended else WHOLE)
        return Entry(head, parts, self.dated.isoformat() if self.dated else "")


def find_amendments(
    contract: ContractText, tags: Tags, day_first: bool | None
) -> list[FoundAmendment]:
    """Each runs from the words that announce it to the next, or to the end of the text."""
    starts: list[int] = []
    has_changes = True
    for tag in tags.get("amends", "change"):
        if tag.label == "change":
            has_changes = True
        elif has_changes and _is_opening(contract, tags, tag, is_first=not starts):
            is_whole = not starts and tag.start < _OPENING and not _has_body(contract, tags, tag)
            starts.append(0 if is_whole else tag.start)
            has_changes = False
    extents = map(Extent._make, pairwise([*starts, len(contract.text)]))
    return [_read(contract, tags.part(extent), extent, day_first) for extent in extents]


def _has_body(contract: ContractText, tags: Tags, tag: Tag) -> bool:
    """Whether a contract stands before a place: it has a term, or numbered sections."""
    numbered = (s for s in contract.sections if s.start < tag.start and s.label[0].isdigit())
    return bool(tags.get("term", within=Extent(0, tag.start)) or next(numbered, None))


def _is_opening(contract: ContractText, tags: Tags, tag: Tag, *, is_first: bool) -> bool:
    """It needs a change after it. Within an amendment, it needs a title or a date too."""
    if not tags.get("change", within=Extent(tag.start, tag.end + _REACH)):
        return False
    is_title = re.search(r"(?i)amendment|addendum|variation", contract.words(tag.extent))
    return is_first or bool(is_title) and not tags.score("change", tag.extent)


def _read(
    contract: ContractText, tags: Tags, extent: Extent, day_first: bool | None
) -> FoundAmendment:
    changes = tags.get("change")
    names = [tag.extent for tag in tags.get("amended") if tag.start < extent.start + _REACH]
    days = (day for name in names if (day := _date_after(contract, tags, name, day_first)))
    items = [Extent(tag.start, tag.end + _NEW_WORDS) for tag in changes]
    new_terms = Tags({tag for item in items for tag in tags.part(item).all()})
    quotations = (_whole_quotation(contract, tags, tag) for tag in tags.get("deleted"))
    deleted = sorted({*filter(None, quotations)})
    name = next(iter(names), None)
    return FoundAmendment(extent, extent.start > 0, name, next(days, None), deleted, new_terms)


def _date_after(
    contract: ContractText, tags: Tags, name: Extent, day_first: bool | None
) -> date | None:
    """The date in "the Supply Agreement dated 1 May 2026", unless it is the amendment's own."""
    rest = contract.text[name.end : name.end + 200]
    for start, end, day in find_dates(rest, day_first=day_first)[:1]:
        is_own = tags.get("signed", "start", within=Extent(name.end + start, name.end + end))
        return day if _DATED.match(rest, 0, start) and not is_own else None
    return None


def _whole_quotation(contract: ContractText, tags: Tags, tag: Tag) -> Extent | None:
    """A quotation is deleted as a whole or not at all."""
    for quote in _QUOTE.finditer(contract.text, max(tag.start - 3000, 0), tag.end + 3000):
        start, end = quote.span(1)
        if start < tag.end and tag.start < end:
            tagged = sum(t.end - t.start for t in tags.get("deleted", within=Extent(start, end)))
            return Extent(start, end) if 2 * tagged >= end - start else None
    return None if tags.score("end", tag.extent) > tag.score else tag.extent


def mark_changes(
    index: SectionIndex,
    tags: Tags,
    amendments: list[FoundAmendment],
    citations: list[Citation],
    sites: dict[Key, Site],
) -> None:
    """Fill in what each appended amendment changes, also in the amendments before it."""
    contract = index.contract
    rewritten: list[tuple[Extent, Extent]] = []
    for amendment in amendments:
        if not amendment.is_appended:
            continue
        body = Extent(0, amendments[0].extent.start or amendment.extent.start)
        changes = tags.get("change", within=amendment.extent)
        items = []
        stops = [*(change.start for change in changes[1:]), amendment.extent.end]
        for change, stop in zip(changes, stops, strict=False):
            found = _targets(index, tags, amendment, change, body, citations, sites)
            items += [(target, Extent(change.start, stop)) for target in found]
        targets = {target for target, _ in items}
        targets |= {item for old, item in rewritten if any(map(old.overlaps, targets))}
        rewritten += items
        amendment.changed = sorted(filter(None, (contract.trim(*own, " \n") for own in targets)))


def _targets(
    index: SectionIndex,
    tags: Tags,
    amendment: FoundAmendment,
    change: Tag,
    body: Extent,
    citations: list[Citation],
    sites: dict[Key, Site],
) -> list[Extent]:
    """The narrowest passages that a change can be placed in. If it cannot be, the whole body."""
    contract, text = index.contract, index.contract.text
    section = contract.section_at(change.start)
    is_item = section is not None and section.start > amendment.extent.start
    item = Extent(section.start if section and is_item else change.start, change.end)
    quotes = [Extent(*quote.span(1)) for quote in _QUOTE.finditer(text, *item)]
    cited = [
        citation
        for citation in citations
        if item.start <= citation.start < item.end
        and not any(start <= citation.start < end for start, end in quotes)
    ]
    sections = [found for citation in cited for found in _cited(index, citation, body)]
    deleted = (own for own in amendment.deleted if change.start <= own.start < change.end)
    sentences = [
        contract.sentence_at(match.start())
        for words in deleted
        for place in sections or [body]
        for match in re.compile(re.escape(contract.words(words).rstrip(".")), re.I).finditer(
            text, *place
        )
    ]
    terms = (sites.get(term_key(contract.words(quote))) for quote in quotes)
    defined = [
        Extent(min(site.term.start, site.meaning.start), max(site.term.end, site.meaning.end))
        for site in terms
        if site
        and site.meaning
        and site.term.start < body.end
        and "defin" in text[slice(*item)].lower()
    ]
    if sentences or defined:
        return sentences + defined
    sets_term = tags.score("term", change.extent)
    if sets_term and not _REWRITES.search(text, *change.extent):
        return [tag.extent for tag in tags.get("end", "length", within=body)]
    is_lead_in = text[change.end - 1] == ":" and tags.get(
        "change", within=Extent(change.end + 1, change.end + 200)
    )
    return sections if cited or is_lead_in or sets_term else [body]


def _cited(index: SectionIndex, citation: Citation, body: Extent) -> Iterator[Extent]:
    """Each section of the body that is cited, or the nearest around it that the outline has."""
    own = [section for section in index.contract.sections if section.start < body.end]
    for place in citation.places:
        ends = []
        for number in filter(None, (place.number, place.last)):
            if citation.is_attachment:
                found = index.attachment(attachment_path(citation.keyword, number))
            else:
                path = to_path(number)
                depths = range(len(path), len(to_path(number.partition("(")[0])) - 1, -1)
                found = [s for n in depths if n for s in own if index.path_of(s) == path[:n]]
            ends += [section for section in found[:1] if section.start < body.end]
        if ends:
            yield Extent(ends[0].start, min(ends[-1].end, body.end))
