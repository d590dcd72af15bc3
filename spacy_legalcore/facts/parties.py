"""Find the parties where a contract introduces them, and the names that it gives them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from .definitions import Site
from .party_names import LEGAL_FORM, has_legal_form, read_blank, read_name
from .term_uses import term_key
from .text import ContractText, Extent

ROLES = (
    r"(?:party [a-d]|(?:sub)?licens[eo][er]|(?:sub)?less[eo][er]|landlord|tenant|buyer|seller"
    r"|purchaser"
    r"|vendor|supplier|customer|client|provider|(?:sub)?contractor|consultant|company|employe[er]"
    r"|executive|borrower|lender|guarantor|franchis[eo][er]|distributor|reseller|manufacturer|owner"
    r"|architect|sponsor|discloser|recipient|carrier|shipper|partner|investor|agent)"
)
_BETWEEN = re.compile(
    r"\b(?:between|among(?:st)?|b e t w e e n|(?:made|entered into|executed) by(?! and)|parties"
    r"(?=:|\n))"
    r"\b[:,]?(?: the following(?: \w+){0,3}:)?",
    re.IGNORECASE,
)
_BODY_STARTS = re.compile(
    r"(?i:\b(?:whereas|witnesseth|w i t n e s|r e c i t a l|now,? therefore|agrees? as follows"
    r"|table of contents|in consideration of|amends|it is (?:hereby )?agreed)\b)"
    r"|\b(?:RECITALS?|Recitals?|BACKGROUND|Background|PREAMBLE|CONTENTS)\b"
)
_SEPARATOR = re.compile(
    r"(?:(?P<strong>\b(?:and|AND|And)\b(?:/or)?:?(?: -)?|;|\n|&(?<=\) &)|(?<=\s)\(?"
    r"(?:\d|[a-e]|i{1,3}|iv)[).](?=\s))|[,):.])"
)
_LEAD_IN = re.compile(
    r"[\s,:●•-]*(?:\(?(?:\d|[a-e]|i{1,3}|iv)[).]\s)?(?:on the (?:one|other) hand,? )?"
    r"(?:the (?=[A-Z])|(?:Mr|Ms|Mrs|Dr)\.? )?"
)
_DESCRIBED = re.compile(
    r",?\s?\(?(?:an?|A|An|AN) (?:[\w.'-]+ ){0,6}?"
    r"(?i:corporation|company|partnership|individual|trust|bank"
    r"|association|entity|resident|llc|society|institution|organi[sz]ation|citizen|person"
    r"|subsidiary|division)\b"
    r"|,? (?:having|with|whose) (?:\w+ ){0,3}(?:offices?|place|address)|,? "
    r"(?:residing|individually)"
    r"|,? (?:in its capacity )?as (?:the )?(?:\w+ ){0,2}"
    r"(?i:agent|lender|borrower|trustee|guarantor|bank)"
)
_AS_ROLE = re.compile(
    r"\bas (?:the |an? )?((?:[A-Z][a-z/]+ ){0,2}"
    r"(?:Agent|Lender|Borrower|Trustee|Guarantor|Issuer|Landlord|Tenant)s?)\b"
)
_BARE_ALIAS = re.compile(r',?\s?\((?:the )?-?([A-Z][\w&-]*(?: [A-Z][\w&-]*){0,2})"?\)')
_LABELLED = re.compile(
    rf"(?<!\w )\b(?=[A-Z])(?P<role>(?i:{ROLES}))(?: \([^()]{{1,30}}\))? ?:\s|"
    r"(?P<letter>Party [A-D]) ?:\s"
)
_SIGNER = re.compile(r"\s(?:By|BY|Per|Signature|Signed)\b ?[:_/]|\s/s/")
_COLLECTIVE = re.compile(r"\b(?:together|collectively|jointly|both|each)\b", re.IGNORECASE)
_GENERIC = re.compile(r"(?i:(?:the )?part(?:y|ies)(?: (?:hereto|to this agreement))?)")
_NO_NAME = re.compile(
    r"(?i:(?:the|each|such|any|all|both|either|in|if|it|for|section|article|exhibit|schedule|page"
    r"|name|title"
    r"|suite|part(?:y|ies)(?: [a-d])?|(?:the )?(?:united )?states?(?: of.*)?|u\.?s\.?a?\.?|\W*)"
    r"(?: [\d.]+)?|.*\b(?:agreement|date|street|avenue|road|floor|exhibit|amendment)\b.*)"
)
_SUBJECT = re.compile(rf"\b(?=[A-Z])((?i:{ROLES})s?) (?:shall|will|may|must|agrees?|hereby)\b")
# The parties are introduced near the start, after at most a cover page and a table of contents.
OPENING = 30_000
_LONGEST_INTRODUCTION = 4000
_MOST_INTRODUCTIONS = 12


@dataclass
class FoundParty:
    name: Extent | None
    start: int
    aliases: list[Extent] = field(default_factory=list)


@dataclass
class Introduction:
    """The sentence that names the parties."""

    extent: Extent
    parties: list[FoundParty]

    @property
    def strength(self) -> int:
        return sum(bool(party.name) + bool(party.aliases) for party in self.parties[:2])


def find_parties(contract: ContractText, sites: list[Site]) -> Introduction:
    reader = _Reader(contract, sites)
    found = reader.best_introduction()
    for fallback in (reader.labelled, reader.described, reader.signers):
        if sum(party.name is not None for party in found.parties) < 2:
            reader.merge(found, list(fallback()))
    reader.add_roles(found)
    found.parties = [party for party in found.parties if party.name or party.aliases]
    return found


class _Reader:
    def __init__(self, contract: ContractText, sites: list[Site]) -> None:
        self.contract = contract
        self.text = contract.text
        self.sites = sites
        self.naming = [site for site in sites if site.bracket]
        self.naming_starts = [site.term.start for site in self.naming]

    def best_introduction(self) -> Introduction:
        """The first "between A and B" with names and aliases, or else the fullest."""
        best = Introduction(Extent(0, 0), [])
        openings = list(_BETWEEN.finditer(self.text, 0, OPENING))[:_MOST_INTRODUCTIONS]
        for i, opening in enumerate(openings):
            start = self.contract.sentence_at(opening.start()).start
            lead = self.text[max(start, opening.start() - 300) : opening.start()]
            if re.search(
                r"(?i:whereas|that certain|\b(?:shall|will|may)\b(?! be (?:effective|made)))",
                lead[-200:],
            ):
                continue
            limit = openings[i + 1].start() if i + 1 < len(openings) else len(self.text)
            end = self._end_of_introduction(opening.end(), limit)
            parties = self._read_list(opening.end(), end, first_is_party=True)
            found = Introduction(Extent(max(start, opening.start() - 600), end), parties)
            # What comes later than the first section must be plainly better.
            if found.strength > best.strength + (best.strength > 1 and self._is_in_body(start)):
                best = found
            if best.strength >= 3:
                break
        return best

    def labelled(self) -> Iterator[FoundParty]:
        """`Landlord: Oak Ltd`, as forms and cover sheets have it."""
        for label in _LABELLED.finditer(self.text, 0, _LONGEST_INTRODUCTION):
            if name := self._name_at(label.end(), len(self.text)):
                yield FoundParty(name, name.start, [Extent(*label.span(label.lastgroup or 0))])

    def described(self) -> Iterator[FoundParty]:
        """Companies that the opening gives an alias, as a letter agreement does."""
        end = min(len(self.text), _LONGEST_INTRODUCTION)
        starts = re.compile(r"(?<![\w.,&-] )(?<![\w.&'-])(?=[A-Z])|(?<=[a-z,.:] )(?=[A-Z])")
        found: list[FoundParty] = []
        for start in starts.finditer(self.text, 0, end):
            if found and found[-1].name and start.start() < found[-1].name.end:
                continue
            name = self._name_at(start.start(), len(self.text))
            if name and (
                has_legal_form(self._words(name)) or _DESCRIBED.match(self.text, name.end)
            ):
                found.append(FoundParty(name, name.start))
        self._give_aliases(found, end, reach=200)
        yield from [party for party in found if party.aliases][:3]

    def signers(self) -> Iterator[FoundParty]:
        """Companies whose names stand above a signature line."""
        names = re.compile(rf"(?:[A-Z][\w&'.-]*,? ){{1,6}}?{LEGAL_FORM}\.?")
        reached = 0
        for n, line in enumerate(_SIGNER.finditer(self.text)):
            if n < _MOST_INTRODUCTIONS:
                for match in names.finditer(
                    self.text, max(reached, line.start() - 120), line.start()
                ):
                    if name := self._name_at(match.start(), line.start()):
                        yield FoundParty(name, name.start)
            reached = line.end() + 60

    def merge(self, found: Introduction, others: list[FoundParty]) -> None:
        for other in others:
            keys = self._keys(other)
            same = next((party for party in found.parties if keys & self._keys(party)), None)
            if same is None:
                found.parties.append(other)
            else:
                same.name, same.aliases = same.name or other.name, same.aliases or other.aliases

    def add_roles(self, found: Introduction) -> None:
        """Parties that have only a role: "the Lenders", or both sides of standard terms."""
        known = set().union(*map(self._keys, found.parties))
        subjects: dict[tuple[str, ...], Extent] = {}
        counts: Counter[tuple[str, ...]] = Counter()
        for match in _SUBJECT.finditer(self.text):
            subjects.setdefault(term_key(match[1]), Extent(*match.span(1)))
            counts[term_key(match[1])] += 1
        introduction = term_key(self._words(found.extent))
        for key, _ in counts.most_common():
            is_introduced = (
                len(key) == 1
                and key[0] in introduction
                and key[0] in ("lender", "guarantor", "borrower", "purchaser", "investor")
            )
            if (
                not any(name[-len(key) :] == key for name in known)
                or (is_introduced and key not in known)
            ) and (is_introduced or len(found.parties) < 2):
                found.parties.append(FoundParty(None, subjects[key].start, [subjects[key]]))

    def _keys(self, party: FoundParty) -> set[tuple[str, ...]]:
        names = [party.name, *party.aliases]
        return {term_key(self._words(name)) for name in names if name}

    def _words(self, extent: Extent) -> str:
        return self.text[extent.start : extent.end]

    def _is_in_body(self, position: int) -> bool:
        section = self.contract.section_at(position)
        return section is not None and section.label != "Preamble"

    def _end_of_introduction(self, start: int, limit: int) -> int:
        """The end of the sentence that closes the list, which addresses and line breaks hide."""
        end = min(start + _LONGEST_INTRODUCTION, len(self.text))
        if not self.text.count('"', start, limit):
            end = min(end, limit)
        if body := _BODY_STARTS.search(self.text, start, end):
            end = body.start()
        closing = re.compile(
            r"\)\s?\.\s(?!\(?\w\)|\d\. [A-Z]{2}|(?i:and)\b)|\.\"\s|\w\.\s"
            r"(?:The|This|Each|In|For|It)\b"
        )
        stop = closing.search(self.text, start, end)
        return stop.start() + 2 if stop else end

    def _name_at(self, start: int, end: int) -> Extent | None:
        name = read_name(self.text, start, end)
        return name if name and not _NO_NAME.fullmatch(self._words(name)) else None

    def _read_list(self, start: int, end: int, first_is_party: bool) -> list[FoundParty]:
        text = self.text
        parties: list[FoundParty] = []
        reached = start
        for position, separator in self._starts(start, end):
            lead_in = _LEAD_IN.match(text, position, end)
            position = lead_in.end() if lead_in else position
            if position < reached:
                continue
            name = self._name_at(position, end)
            follows_alias = bool(parties) and self._has_alias(parties[-1].start, position)
            is_expected = separator == "first" or (separator == "and" and follows_alias)
            if name is None:
                if is_expected or (separator == "and" and read_blank(text, position)):
                    parties.append(FoundParty(None, position))
                continue
            is_plain = has_legal_form(self._words(name)) or _DESCRIBED.match(text, name.end)
            has_bracket = (
                self._has_alias(name.end, name.end + 40)
                and text[name.end :][:3].lstrip(", \n")[:1] == "("
            )
            if separator == "weak":
                is_party = is_plain and (follows_alias or has_legal_form(self._words(name)))
                is_party = is_party or (
                    has_bracket
                    and follows_alias
                    and text[position - 4 : position].strip(", \n")[-1:] == ")"
                )
            else:
                is_party = is_expected or is_plain or (has_bracket and separator == "and")
                is_party = is_party or (
                    separator == "and" and len(parties) == 1 and position - reached < 8
                )
            if is_party:
                if re.fullmatch(rf"(?i:{ROLES})s?", self._words(name)):
                    parties.append(FoundParty(None, position, [name]))
                else:
                    parties.append(FoundParty(name, position))
                reached = name.end
        self._give_aliases(parties, end)
        merged = Introduction(Extent(start, end), [])
        for party in parties:
            same = [
                p
                for p in merged.parties
                if party.name and term_key(self._words(party.name)) in self._keys(p)
            ]
            if same:
                same[0].aliases = same[0].aliases or party.aliases
            elif party.name or party.aliases:
                merged.parties.append(party)
        return merged.parties

    def _starts(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Where a name may start, outside brackets, and after what."""
        yield start, "first"
        for match in _SEPARATOR.finditer(self.text, start, end):
            recent = self.text[max(start, match.end() - 300) : match.end()]
            if recent.rfind("(") <= recent.rfind(")") and not re.search(
                r"\([^()]*\([^()]*\)[^()]*$", recent
            ):
                is_and = match[0][:3].lower() in ("and", "&")
                yield match.end(), "and" if is_and else "strong" if match["strong"] else "weak"

    def _sites_in(self, start: int, end: int) -> list[Site]:
        first, last = (bisect_left(self.naming_starts, position) for position in (start, end))
        return [site for site in self.naming[first:last] if self._names_party(site)]

    def _has_alias(self, start: int, end: int) -> bool:
        return bool(self._sites_in(start, end))

    def _names_party(self, site: Site) -> bool:
        words = self._words(site.term)
        key = term_key(words)
        return (
            bool(key)
            and not _GENERIC.fullmatch(words)
            and key[-1]
            not in ("agreement", "date", "amendment", "term", "contract", "act", "lease")
        )

    def _give_aliases(self, parties: list[FoundParty], end: int, reach: int = 700) -> None:
        for i, party in enumerate(parties):
            start = party.name.end if party.name else party.start
            limit = min(parties[i + 1].start if i + 1 < len(parties) else end, start + reach)
            first_bracket = None
            for site in self._sites_in(start, limit):
                assert site.bracket is not None
                lead_in = self.text[site.bracket.start : site.term.start]
                if _COLLECTIVE.search(lead_in):
                    named = [
                        p for p in parties[:i] if any(self._words(a) in lead_in for a in p.aliases)
                    ]
                    bare = [p for p in parties[:i] if not p.aliases]
                    is_all = (
                        party.aliases and "with" not in lead_in and first_bracket != site.bracket
                    )
                    for sharer in named or bare or (parties[:i] if is_all else []):
                        sharer.aliases.append(site.term)
                elif (
                    first_bracket
                    and first_bracket != site.bracket
                    and not re.fullmatch(rf"(?i:.*{ROLES})", self._words(site.term))
                ):
                    continue
                first_bracket = first_bracket or site.bracket
                party.aliases.append(site.term)
            if not party.aliases:
                bare_alias = _BARE_ALIAS.search(self.text, start, limit)
                matches = [bare_alias] if bare_alias and self.text.count(bare_alias[1]) > 2 else []
                matches = matches or list(_AS_ROLE.finditer(self.text, start, limit))
                party.aliases += [Extent(*match.span(1)) for match in matches]
