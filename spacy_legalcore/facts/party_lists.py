"""Read a list of parties, such as `Oak Ltd, of Leeds ("Seller"), and Elm Inc. ("Buyer")`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..quantities.periods import BLANK
from .definitions import Site, open_bracket
from .party_names import ROLE, has_legal_form, is_described, read_name
from .term_uses import Key, term_key
from .text import ContractText, Extent

_NUMBER = r"\(?(?:\d|[a-e]|i{1,3}|iv)[).]"
_SEPARATOR = re.compile(
    r"(?P<and>\b(?:and|AND|And)\b(?:/or)?:?(?: -)?|&(?<=\) &))|"
    rf"(?P<item>;|\n|(?<=\s){_NUMBER}(?=\s))|[,):.]"
    r"|(?P<word>\b(?:order of|favou?r of|(?!(?:of|in|at|as|by|the|an?) )[a-z]++) (?=[A-Z]))"
)
_LEAD_IN = re.compile(
    rf"[\s,:●•-]*(?:{_NUMBER}\s)?(?:on the (?:one|other) (?:hand|part),? )?"
    r"(?:the (?=[A-Z]))?(?:(?:Mr|Ms|Mrs|Dr)\.? )?"
)
_BLANK = re.compile(BLANK)
_ROLE = re.compile(rf"(?:the )?{ROLE}s?|you|we", re.IGNORECASE)
_ACTS = re.compile(
    r"\b(\w+) (?:agrees?|represents?|acknowledges?|warrants?|hereby|desires?|wishes)\b"
)
_ENDS_IN_ROLE = re.compile(rf"(?:{ROLE}s?|\byou|\bbanks)$", re.IGNORECASE)
_CLASS = re.compile(r"(?:each of )?the (?:\w+ ){0,2}(?:lenders|banks|\w+ institutions|\w+ors)\b")
_LENDERS = re.compile(
    r"(?:(?:each of )?the|each|certain|various) (?:(?:several|other|following|commercial) ){0,2}"
    r"(?:(?P<role>lenders?|banks)|(?:financial|lending) institutions)\b"
    r"(?! (?:trust|life|inc|corp|llc))",
    re.IGNORECASE,
)
_BRACKET = re.compile(r",?\s?\(")
_AS_ROLE = re.compile(
    r"\bas (?:the |an? )?((?:[A-Z][A-Za-z/-]+ ){0,2}"
    r"(?:Agent|Lender|Borrower|Trustee|Guarantor|Issuer|Landlord|Tenant|Company)"
    r"|(?i:(?:administrative|collateral|documentation|syndication) agent))s?\b"
)
_BARE_ALIAS = re.compile(r"""[("]\s?(?:the )?["'-]?([A-Z][\w&-]*(?: [A-Z][\w&-]*){0,2})["')]""")
_COLLECTIVE = re.compile(r"\b(?:together|collectively|jointly|both|each)\b", re.IGNORECASE)
_WITH_OTHERS = re.compile(r"\bwith (?:its|their|any|all|each|such|the other)\b", re.IGNORECASE)
_ALL_OF_THEM = re.compile(r"\((?:together|(?:individually (?:and|or) )?collectively|each,? and)")
_CAPACITY = re.compile(r"capacit|hereinafter", re.IGNORECASE)
_NO_ALIAS = re.compile(
    r"part(?:y|ies)(?: hereto| to this agreement)?|.*\b"
    r"(?:agreement|date|amendment|term|contract|act"
    r"|lease|stock|shares|notes|order|services|products?|premises|property|plan|offering)s?"
    r"(?: no\. \d+)?",
    re.IGNORECASE,
)
_REACH = 700
_MOST_PARTIES = 100


@dataclass
class FoundParty:
    name: Extent | None
    start: int
    aliases: list[Extent] = field(default_factory=list)


class ListReader:
    def __init__(self, contract: ContractText, sites: list[Site]) -> None:
        self.contract = contract
        self.text = contract.text
        self.sites = [
            site
            for site in sites
            if site.bracket and not _NO_ALIAS.fullmatch(contract.words(site.term))
        ]
        self.site_starts = [site.term.start for site in self.sites]

    def read(self, start: int, end: int) -> list[FoundParty]:
        """The parties from `start`, where the first is expected."""
        parties = self._read_names(start, end, joined=True)
        if len(parties) < 2:  # "Ann Lee and Oak Ltd" is no name like "Salt and Vine Ltd".
            parties = self._read_names(start, end, joined=False)
        for i, party in enumerate(parties):
            limit = parties[i + 1].start if i + 1 < len(parties) else end
            self._give_aliases(party, parties[:i], limit)
        distinct: list[FoundParty] = []
        self.merge(distinct, [party for party in parties if party.name or self._acts(party)])
        certain = [party for party in distinct if party.aliases or self._is_plain(party.name)]
        return certain if len(certain) > 1 else distinct[:2]

    def merge(self, parties: list[FoundParty], others: list[FoundParty]) -> None:
        """Add those that are new, and fill in what the others lack."""
        for other in others[:_MOST_PARTIES]:
            same = next((party for party in parties if self._is_same(party, other)), None)
            if same is None:
                parties.append(other)
            else:
                same.name, same.aliases = same.name or other.name, same.aliases or other.aliases

    def keys(self, party: FoundParty) -> set[Key]:
        return {self._key(name) for name in (party.name, *party.aliases) if name}

    def has_alias(self, start: int, end: int) -> bool:
        return bool(self._sites_in(start, end))

    def _key(self, extent: Extent) -> Key:
        return term_key(self.contract.words(extent))

    def _acts(self, party: FoundParty) -> bool:
        """Whether an alias without a name stands for someone, rather than for something."""
        aliases = list(map(self.contract.words, party.aliases))
        if any(map(_ENDS_IN_ROLE.search, aliases)):
            return True
        return any(alias.split()[-1].lower() in self._actors for alias in aliases)

    @cached_property
    def _actors(self) -> set[str]:
        return {word.lower() for word in _ACTS.findall(self.text)} - {"party", "parties"}

    def _is_plain(self, name: Extent | None) -> bool:
        if name is None:
            return False
        return has_legal_form(self.contract.words(name)) or is_described(self.text, name.end)

    def _is_same(self, party: FoundParty, other: FoundParty) -> bool:
        if other.name and party.name:
            shorter, longer = sorted(map(self._key, (party.name, other.name)), key=len)
            is_short_form = longer[:-1] == shorter and has_legal_form(f" {longer[-1]}")
            return is_short_form or self._key(other.name) in self.keys(party)
        return self.keys(other) <= self.keys(party) or self.keys(party) <= self.keys(other)

    def _read_names(self, start: int, end: int, joined: bool) -> list[FoundParty]:
        parties: list[FoundParty] = []
        reached = start
        for position, separator in self._starts(start, end):
            lead_in = _LEAD_IN.match(self.text, position, end)
            position = lead_in.end() if lead_in else position
            if position < reached or len(parties) == _MOST_PARTIES:
                continue
            last = parties[-1] if parties else None
            is_closed = bool(last and (last.aliases or self.has_alias(last.start, position)))
            # "The Lenders" are a party of their own, whose alias is not the last company's.
            article = position - 4 * (self.contract.before(position, 4) == "the ")
            if last and separator != "word" and (lenders := _LENDERS.match(self.text, article)):
                is_term = lenders["role"] and lenders["role"][0].isupper()
                aliases = [Extent(*lenders.span("role"))] if is_term else []
                parties.append(FoundParty(None, position, aliases))
                reached = lenders.end()
                continue
            is_expected = last is None or (separator == "and" and is_closed)
            opens_item = separator in ("and", "item") or self.contract.before(position, 2) == ": "
            may_join = joined and (opens_item or self._follows_bracket(position))
            name = read_name(self.text, position, end, joined=may_join)
            if name is None:
                is_blank = separator == "and" and _BLANK.match(self.text, position)
                if is_expected or is_blank or (is_closed and _CLASS.match(self.text, position)):
                    parties.append(FoundParty(None, position))
            elif is_expected and (labelled := self._after_label(name, end)):
                parties.append(FoundParty(labelled, labelled.start, [name]))
                reached = labelled.end
            elif _ROLE.fullmatch(self.contract.words(name)):
                if is_expected or separator == "and":
                    parties.append(FoundParty(None, position, [name]))
            elif is_expected or self._is_party(name, separator, is_closed, position - reached):
                # In "the golfer, Ann Lee", the name fills the place that the description opened.
                if last and not (last.name or is_closed):
                    parties.pop()
                parties.append(FoundParty(name, position))
                reached = name.end
            elif last and not (last.name or is_closed) and self._is_named(name):
                last.name, reached = name, name.end
        return parties

    def _is_party(self, name: Extent, separator: str, is_closed: bool, gap: int) -> bool:
        """Whether a name opens a party, rather than being part of an address."""
        if separator == "word":  # "... engages Ann Lee ("Consultant")"
            aliases = [site.term for site in self._sites_in(name.end, name.end + 40)]
            has_role = any(_ENDS_IN_ROLE.search(self.text, *alias) for alias in aliases)
            is_aliased = self._is_plain(name) and self.has_alias(name.end, name.end + 150)
            return is_closed and (is_aliased or (has_role and self._has_bracket(name)))
        if has_legal_form(self.contract.words(name)) or (separator == "and" and gap < 8):
            return True
        if self.contract.before(name.start, 6) == ", and " and self._has_bracket(name):
            return True
        if is_described(self.text, name.end):
            return bool(separator) or is_closed
        return is_closed and self._follows_bracket(name.start) and self._has_bracket(name)

    def _follows_bracket(self, position: int) -> bool:
        return self.contract.before(position, 4).rstrip(",; \n").endswith(")")

    def _after_label(self, label: Extent, end: int) -> Extent | None:
        """The name in "the Owner: Oak Ltd"."""
        if self.text[label.end : label.end + 1] != ":" or has_legal_form(
            self.contract.words(label)
        ):
            return None
        return read_name(self.text, label.end + 2, end)

    def _is_named(self, name: Extent) -> bool:
        return self._has_bracket(name) or self._is_plain(name)

    def _has_bracket(self, name: Extent) -> bool:
        return bool(_BRACKET.match(self.text, name.end)) and self.has_alias(name.end, name.end + 60)

    def _starts(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Where a name may start, outside brackets: after an "and", an "item" mark, or neither."""
        yield start, "item"
        for match in _SEPARATOR.finditer(self.text, start, end):
            bracket = open_bracket(self.text, match.end())
            if bracket is None or bracket < start:
                yield match.end(), match.lastgroup or ""

    def _sites_in(self, start: int, end: int) -> list[Site]:
        return self.sites[bisect_left(self.site_starts, start) : bisect_left(self.site_starts, end)]

    def _give_aliases(self, party: FoundParty, earlier: list[FoundParty], limit: int) -> None:
        start = party.name.end if party.name else party.start
        limit = min(limit, start + _REACH)
        own_bracket = None
        for term, _, bracket, *_ in self._sites_in(start, limit):
            lead_in = self.text[bracket.start if bracket else term.start : term.start]
            is_own = own_bracket in (None, bracket)
            is_shared = _COLLECTIVE.search(lead_in) and not _WITH_OTHERS.search(lead_in)
            sharers = self._sharers(earlier, lead_in, is_own) if is_shared else []
            is_role = _CAPACITY.search(lead_in) or _ENDS_IN_ROLE.search(self.text, *term)
            if not (is_own or sharers or is_role):
                continue
            for sharer in sharers:
                self._add_alias(sharer, term)
            own_bracket = own_bracket or bracket
            self._add_alias(party, term)
        if not party.aliases:
            # Without quotation marks, "(Oak)" is an alias only if the contract goes on to use it.
            bare = _BARE_ALIAS.search(self.text, start, limit)
            if bare and not _NO_ALIAS.fullmatch(bare[1]) and self.text.count(bare[1], start) > 2:
                self._add_alias(party, Extent(*bare.span(1)))
            for role in _AS_ROLE.finditer(self.text, start, limit):
                self._add_alias(party, Extent(*role.span(1)))

    def _sharers(self, earlier: list[FoundParty], lead_in: str, is_own: bool) -> list[FoundParty]:
        """The other parties in `together with Oak, the "Sellers"` or `each a "Seller"`."""
        words = self.contract.words
        named = [p for p in earlier if any(words(alias) in lead_in for alias in p.aliases)]
        if named or is_own:
            return named or [party for party in earlier[-1:] if not party.aliases]
        return earlier if _ALL_OF_THEM.match(lead_in) else []

    def _add_alias(self, party: FoundParty, alias: Extent) -> None:
        words = self.contract.words
        if all(words(alias) != words(other) for other in party.aliases):
            party.aliases.append(alias)
