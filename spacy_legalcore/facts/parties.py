"""Find where a contract introduces its parties."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .definitions import Site
from .party_lists import FoundParty, ListReader
from .party_names import ROLE, has_legal_form, is_described, read_name
from .term_uses import Key, term_key
from .text import ContractText, Extent

_BETWEEN = re.compile(
    r"\b(?:between|among(?:st)?|b e t w e e n|(?:made|entered into|executed) by(?! and)"
    r"|(?=P)parties(?=:|\s\(?1))\b[:,]?(?: the following(?: \w+){0,3}:)?",
    re.IGNORECASE,
)
_ANOTHER_MATTER = re.compile(
    r"(?i:whereas|that certain|previously)|\b(?:shall|will|may)\b"
    r"(?! be(?:come)? (?:effective|made|(?:further )?(?:amended|modified|supplemented)))"
)
_MADE = re.compile(r"\b(?:made|entered|dated|effective)\b", re.IGNORECASE)
_BODY_STARTS = re.compile(
    r"(?i:\b(?:whereas|witnesseth|w i t n e s|r e c i t a l|now,? therefore|agrees? as follows"
    r"|table of contents|in consideration of|amends|it is (?:hereby )?agreed|shall mean)\b)"
    r"|\b(?:RECITALS?|Recitals?|BACKGROUND|Background|PREAMBLE|CONTENTS|DEFINITIONS)\b"
)
_LIST_ENDS = re.compile(
    r"\)\s?\.\s(?!\(?\w\)|\d\. [A-Z]{2}|(?i:and)\b)|\.\"\s|\w\.\s(?:The|This|Each|In|For|It|\d\.)\s"
)
_LABELLED = re.compile(
    rf"(?<![a-z] )\b(?=[A-Z])(?P<role>(?i:{ROLE}))(?: [Nn]ame| \([^()]{{1,30}}\))? ?:\s"
    r"|(?P<letter>Party [A-D])(?: ?\(\w+\))? ?:\s"
)
_NAME_START = re.compile(
    r"(?<![\w.&'(\"-])(?<!\b[aA] )(?<!\ban )(?<!(?<!behalf )\bof )(?<!& )(?=[A-Z])"
)
_SIGNATURE_LINE = re.compile(r"\s(?:By|BY|Per|Signature|Signed)\b ?[:_/]")
_NO_SIGNER = re.compile(
    r"(?:[\w.' ]*\b(?:attest|witness|accepted|agreed|signed|officer|president|director|secretary"
    rf"|partner|manager|member|signatory|counsel|treasurer|ceo|cfo)\s)?(?:{ROLE}:?\s)?",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"\b([A-Z][A-Za-z]*(?: [A-D])?|you|we) (?:shall|will|may|must|agrees?|hereby)\b"
)
_ROLE = re.compile(rf"{ROLE}s?|you|we|i", re.IGNORECASE)
_CLASS = re.compile(r"\b(?=[A-Z])(?i:lender|guarantor|borrower|purchaser|investor|bank)[sS]\b")

# The parties are introduced near the start, after at most a cover page and a table of contents.
OPENING = 30_000
_LONGEST_INTRODUCTION = 4000
_MOST_TRIES = 12


class Introduction(NamedTuple):
    """The parties, and the sentence that names them."""

    extent: Extent
    parties: list[FoundParty]

    @property
    def strength(self) -> int:
        """Up to 4, for two parties that each have a name and an alias."""
        return sum(bool(party.name) + bool(party.aliases) for party in self.parties[:2])


def find_parties(contract: ContractText, sites: list[Site]) -> Introduction:
    reader = ListReader(contract, sites)
    found = _after_between(reader)
    if found.strength < 4:
        reader.merge(found.parties, list(_labelled(contract)))
    if found.strength < 3:
        found = max(found, _first_described(reader), key=lambda other: other.strength)
    parties = found.parties
    _add_defined(reader, parties, sites)
    if len(parties) < 2:
        reader.merge(parties, list(_signers(contract)))
    for party in _classes(contract, found.extent):
        _add_role(reader, parties, party)
    for party in _roles(contract) if len(parties) < 2 else ():
        if len(parties) < 2:
            _add_role(reader, parties, party)
    parties.sort(key=lambda party: party.start)
    return found


def _add_defined(reader: ListReader, parties: list[FoundParty], sites: list[Site]) -> None:
    """Aliases from the definitions: `"Supplier" means Oak Ltd`."""
    contract = reader.contract
    known = {key: party for party in reversed(parties) for key in reader.keys(party)}
    for term, meaning, bracket, *_ in sites:
        if bracket or meaning is None or not _ROLE.fullmatch(contract.text, *term):
            continue
        name = read_name(contract.text, *meaning)
        if (
            name is None
            or contract.is_attached(term.start)
            or contract.text.startswith("'", name.end)
        ):
            continue
        party = known.get(term_key(contract.words(name)))
        role = known.get(term_key(contract.words(term)))
        is_company = has_legal_form(contract.words(name))
        if party and not role:
            party.aliases.append(term)
        elif role and not role.name and not party and is_company:
            role.name = name
        elif not role and is_company and len(parties) < 2:
            party = FoundParty(name, name.start, [term])
            parties.append(party)
        if party:
            known |= dict.fromkeys(reader.keys(party), party)


def _add_role(reader: ListReader, parties: list[FoundParty], role: FoundParty) -> None:
    """Add a role, unless it is an alias or ends a name, as "Company" may."""
    (key,) = reader.keys(role)
    if all(known[-len(key) :] != key for party in parties for known in reader.keys(party)):
        parties.append(role)


def _after_between(reader: ListReader) -> Introduction:
    """The first "between A and B" with names and aliases, or else the fullest."""
    contract, text = reader.contract, reader.text
    best = Introduction(Extent(0, 0), [])
    openings = list(islice(_BETWEEN.finditer(text, 0, OPENING), _MOST_TRIES))
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        start = max(contract.sentence_at(opening.start()).start, opening.start() - 600)
        if _ANOTHER_MATTER.search(text, max(start, opening.start() - 200), opening.start()):
            continue
        if best.strength >= 3 and not _MADE.search(text, start, opening.start()):
            continue
        end = _end_of_list(text, opening.end())
        # A cover page runs on into the sentence that repeats it.
        if following and not reader.has_alias(opening.end(), following.start()):
            end = min(end, following.start())
        found = Introduction(Extent(start, end), reader.read(opening.end(), end))
        section = contract.section_at(start)
        is_in_body = section is not None and section.label != "Preamble"
        names = [{key for p in side.parties for key in reader.keys(p)} for side in (found, best)]
        is_another = best.strength > 1 and names[0].isdisjoint(names[1])
        # A cover page may give roles, but defines no alias.
        is_cover = not reader.has_alias(*best.extent) and reader.has_alias(start, end)
        if found.strength + (is_cover and not is_another) > best.strength + (
            is_in_body and is_another
        ):
            best = found
        if best.strength == 4 and reader.has_alias(*best.extent):
            break
    return best


def _first_described(reader: ListReader) -> Introduction:
    """A list without a "between", from the first company that is given an alias."""
    text = reader.text
    for start in _NAME_START.finditer(text, 0, _LONGEST_INTRODUCTION):
        name = read_name(text, start.start(), len(text))
        if name is None:
            continue
        described = is_described(text, name.end)
        is_company = described or has_legal_form(reader.contract.words(name))
        if is_company and reader.has_alias(name.end, name.end + (250 if described else 80)):
            end = _end_of_list(text, name.start)
            sentence_start = reader.contract.sentence_at(name.start).start
            return Introduction(Extent(sentence_start, end), reader.read(name.start, end))
    return Introduction(Extent(0, 0), [])


def _end_of_list(text: str, start: int) -> int:
    """The end of the sentence, which the full stops and line breaks of addresses hide."""
    end = min(start + _LONGEST_INTRODUCTION, len(text))
    if body := _BODY_STARTS.search(text, start, end):
        end = body.start()
    stop = _LIST_ENDS.search(text, start, end)
    return stop.start() + 2 if stop else end


def _labelled(contract: ContractText) -> Iterator[FoundParty]:
    """`Landlord: Oak Ltd`, as forms and cover sheets have it."""
    for label in _LABELLED.finditer(contract.text, 0, _LONGEST_INTRODUCTION):
        if name := read_name(contract.text, label.end(), len(contract.text)):
            yield FoundParty(name, name.start, [Extent(*label.span(label.lastgroup or 0))])


def _signers(contract: ContractText) -> Iterator[FoundParty]:
    """Companies whose names stand above a signature line."""
    text = contract.text
    reached = 0
    for line in islice(_SIGNATURE_LINE.finditer(text), 4 * _MOST_TRIES):
        for start in _NAME_START.finditer(text, max(reached, line.start() - 120), line.start()):
            if start.start() < reached:
                continue
            title = _NO_SIGNER.match(text, start.start())
            name = read_name(text, title.end() if title else start.start(), line.start())
            if name and has_legal_form(contract.words(name)):
                # The name after "By:" signs for another.
                if name.start > reached + 2 or text[reached - 1] != ":":
                    yield FoundParty(name, name.start)
                reached = name.end
        reached = line.end()


def _classes(contract: ContractText, introduction: Extent) -> Iterator[FoundParty]:
    """Parties such as "the Lenders party hereto", whom only the signature pages name."""
    for match in _CLASS.finditer(contract.text, *introduction):
        yield FoundParty(None, match.start(), [Extent(*match.span())])


def _roles(contract: ContractText) -> list[FoundParty]:
    """The roles that bear the most duties, for standard terms that name nobody."""
    first: dict[Key, Extent] = {}
    counts: Counter[Key] = Counter()
    for match in _SUBJECT.finditer(contract.text):
        if _ROLE.fullmatch(match[1]):
            first.setdefault(term_key(match[1]), Extent(*match.span(1)))
            counts[term_key(match[1])] += 1
    return [FoundParty(None, first[key].start, [first[key]]) for key, _ in counts.most_common()]
