"""Resolve each citation to its sections, or find that it cites another document or nothing."""

import re
from collections import Counter
from collections.abc import Iterator

from ..fact_annotations.references import BROKEN, EXTERNAL, RESOLVED
from ..fact_annotations.table import Entry
from .citations import Citation, Place, find_citations
from .section_index import Path, Scope, SectionIndex, attachment_path, to_path
from .text import ContractText, Section

_OWNER = re.compile(
    r",?\s(?i:(?P<here>here(?:of|in|to|under)|above|below|attached|(?:of|to|in) (?:this|these)\b)"
    r"|(?P<there>there(?:of|in|to|under)|(?:of|to) (?:such|said|that|each such|any)\b))"
    r"|\s(?P<link>of|OF|to|under|in) (?i:the |an? )?"
    r"(?P<name>(?:\d{4} )?[A-Z][\w.'&-]*(?: (?:and |of )?[A-Z][\w.'&-]*){0,6}|(?:main )?agreement)"
)
_STATUTE_BEFORE = re.compile(
    r"(?:U\.? ?S\.? ?C\.?(?:A\.)?|C\.? ?F\.? ?R\.?|\b"
    r"(?:Code|CODE|Act|Regulations?|Regs?\.|Stat\.|Statutes?"
    r"|Laws?|ERISA|UCC|IRC|FAR|DFARS|Ann\.|Rule|(?:Title|Chapter) \w+)\)?),? \(?$"
)
_DOCUMENT = re.compile(r"(?i:agreement|contract|lease|plan|act|code|regulation|indenture|form)s?\b")
_SELF = re.compile(
    r"(?:[Tt]his|THIS) ((?:[A-Z][\w-]+ ){0,4}?"
    r"(?i:agreement|contract|lease|amendment|addendum|terms|plan|note|license))\b"
)
_LIST_GAP = re.compile(r",?\s(?:and|or|and/or)\s")
_COMMA = re.compile(r",\s")
_INSIDE = re.compile(r",? (?i:of|in|to) (?i:this |the )?")


def find_references(contract: ContractText) -> list[Entry]:
    return list(_Resolver(contract).entries())


class _Resolver:
    def __init__(self, contract: ContractText) -> None:
        self.contract = contract
        self.index = SectionIndex(contract)
        self.citations = list(find_citations(contract))
        names = Counter(name.lower() for name in _SELF.findall(contract.text))
        own = max(names, key=names.__getitem__, default="agreement")
        self.is_amendment = own.endswith(("amendment", "addendum"))
        self.own_names = {name for name in names if name.endswith(own.split()[-1])} | {own}
        if not self.is_amendment:
            self.own_names |= {"agreement", "main agreement", own.split()[-1]}

    def entries(self) -> Iterator[Entry]:
        owners = self._owners()
        # "Section 409A" needs no "of the Code" the second time.
        foreign = {
            to_path(place.number)[:1]
            for citation, owner in zip(self.citations, owners, strict=True)
            for place in citation.places
            if owner == "other" and place.number
        }
        for i, (citation, owner) in enumerate(zip(self.citations, owners, strict=True)):
            for place in citation.places:
                sections = [] if owner == "other" else self._resolve(i, place, owner)
                status = RESOLVED if sections else self._fault(citation, place, owner, foreign)
                if status:
                    head = self.contract.mark(place.extent, status)
                    yield Entry(head, [[section.mark for section in sections]])

    def _owners(self) -> list[str]:
        """Whose sections each citation says it means: "here", "body", "other", or "" if unsaid."""
        owners: list[str] = []
        in_list = False
        for i in reversed(range(len(self.citations))):
            owner = self._stated_owner(self.citations[i])
            # The last words of "Section 13 or Section 15 of the Act" hold for both.
            in_list = bool(self._joined(i, _LIST_GAP) or (in_list and self._joined(i, _COMMA)))
            if not owner and (in_list or self._joined(i, _INSIDE)):
                owner = owners[-1]
            owners.append(owner)
        return owners[::-1]

    def _stated_owner(self, citation: Citation) -> str:
        if citation.is_this:
            return "here"
        if _STATUTE_BEFORE.search(self.contract.before(citation.start, 16)):
            return "other"
        match = _OWNER.match(self.contract.text, citation.end)
        if match is None or re.match(
            r"(?i:section|article|clause|paragraph|exhibit|schedule|annex|appendix|attachment"
            r"|part)s?\b",
            match["name"] or "",
        ):
            return ""
        if match["here"]:
            names = _SELF.match(self.contract.text, match.end() - 4)
            return "body" if names and not self.is_amendment else "here"
        if match["there"]:
            is_verb_phrase = match["there"].lower().startswith("to ") and not citation.is_attachment
            return "" if is_verb_phrase else "other"
        name = match["name"].lower().rstrip(".").partition(". ")[0]
        if name in self.own_names:
            return "body"
        return "other" if match["link"].lower() == "of" or _DOCUMENT.search(name) else ""

    def _joined(self, i: int, gap: re.Pattern[str]) -> Citation | None:
        """The next citation, if only that gap parts it from this one."""
        if i + 1 == len(self.citations):
            return None
        following = self.citations[i + 1]
        is_joined = gap.fullmatch(self.contract.text, self.citations[i].end, following.start)
        return following if is_joined else None

    def _resolve(self, i: int, place: Place, owner: str) -> list[Section]:
        first = self._find(i, place, place.number, owner)
        if first is None or not place.last:
            return [first] if first else []
        last = self._find(i, place, place.last, owner)
        return self.index.between(first, last) if last else []

    def _find(self, i: int, place: Place, number: str, owner: str) -> Section | None:
        citation, index = self.citations[i], self.index
        around = self.contract.sections_at(place.extent.start)
        if not number:
            return self._this(citation, around)
        if citation.is_attachment:
            return self._attachment(citation.keyword, number)
        path = to_path(number)
        if citation.keyword in ("recital", "part"):
            path = (citation.keyword, *path)
        own = range(*place.extent)
        if container := self._container(i):
            return self._descend(index.scope_of(container), index.path_of(container), path, own)
        if self.is_amendment and owner != "here":
            return None
        scope = index.scope_of(around[0] if around else None)
        relative = [(scope, index.path_of(section)) for section in around]
        scopes = [index.largest(())] if owner == "body" and scope.attachment else [scope]
        absolute = [(s, ()) for s in (*scopes, index.largest(scope.attachment), index.largest(()))]
        if number[0] == "(":
            starts = relative
        elif citation.keyword == "paragraph" and len(path) == 1:
            starts = [*relative[1:], *absolute]
        else:
            starts = [*absolute, *relative[-1:]]
        for start in starts:
            if found := self._descend(*start, path, own, items_only=number[0] == "("):
                return found
        return index.around_heading(path)

    def _container(self, i: int) -> Section | None:
        """The section after "of" in "Section 2 of Exhibit A" or "clause (b) of Section 4"."""
        citation, following = self.citations[i], self._joined(i, _INSIDE)
        if following is None or following.keyword == citation.keyword:
            return None
        if self.contract.text[citation.end] == "," or self._joined(i + 1, _INSIDE) and i % 8 == 7:
            return None
        place = following.places[0]
        return self._find(i + 1, place, place.number, "here")

    def _descend(
        self, scope: Scope, base: Path, path: Path, own: range, items_only: bool = False
    ) -> Section | None:
        """The section at a path, or the deepest on the way whose text has the remaining items."""
        full = (
            path
            if path[: len(base)] == base
            and len(path) > len(base)
            and not items_only
            and base[:1] < (":",)
            else base + path
        )
        for depth in range(len(full), max(len(base), 1) - 1, -1):
            if section := self.index.get(scope, full[:depth]):
                rest = full[depth:]
                is_numbered = (
                    any(map(str.isdigit, rest[:1])) and depth == len(base) and not items_only
                )
                has_items = all(self.index.has_inline(section, item, own) for item in rest)
                return section if has_items and not is_numbered else None
        return None

    def _attachment(self, keyword: str, number: str) -> Section | None:
        path = attachment_path(keyword, number)
        found = self.index.attachments.get(path)
        if found is None and len(path) > 2 and (outer := self.index.attachments.get(path[:2])):
            return self.index.get(self.index.scope_of(outer), path[2:])
        return found

    def _this(self, citation: Citation, around: list[Section]) -> Section | None:
        """The section that "this Article", "this Section" or "this paragraph" stands in."""
        if citation.is_attachment:
            is_named = around and around[-1].label.lower().startswith(citation.keyword)
            return around[-1] if is_named else None
        numbered = [section for section in around if self.index.path_of(section)]
        if citation.keyword in ("article", "part"):
            return numbered[-1] if numbered else None
        if citation.keyword in ("section", "clause"):
            numbered = [s for s in numbered if not s.label.endswith(")")] or numbered
        return numbered[0] if numbered else None

    def _fault(self, citation: Citation, place: Place, owner: str, foreign: set[Path]) -> str:
        """The status of a citation without a section, or "" if it is likely none at all."""
        if owner == "other":
            return EXTERNAL
        if not place.number or place.number[0] == "(" or citation.keyword == "part":
            return ""
        if owner or (citation.is_attachment and not self.is_amendment):
            return BROKEN
        is_statute = re.match(r"\d{3}", place.number) or to_path(place.number)[:1] in foreign
        return EXTERNAL if is_statute or self.is_amendment else BROKEN
