"""Pair the names and short names that are tagged where a contract introduces its parties."""

import re
from collections import Counter
from dataclasses import dataclass, field

from .definitions import open_bracket
from .names import is_two_columns, whole_names
from .tags import Tag, Tags
from .term_uses import Key, term_key
from .text import ContractText, Extent

_COLLECTIVE = re.compile(
    r"\b(?:together|collectively|jointly|individually|both|each)\b", re.IGNORECASE
)
_WITH_OTHERS = re.compile(r"\bwith (?:its|their|any|all|each|such|the other)\b", re.IGNORECASE)
_NEXT_PARTY = re.compile(
    r"(?:\band\b|;)(?! (?:as|in its|its|having|with)\b)|,\s*(?:the |_|\[)", re.I
)
_BRACKETS = re.compile(r"\([^()]*\)")
_ROLE = re.compile(
    r"\b(Party [A-D]|(?:Sub)?[Ll]icens(?:or|ee)|Less(?:or|ee)|Landlord|Tenant|Buyer|Seller"
    r"|Purchaser|Vendor|Supplier|Customer|Client|Provider|Contractor|Consultant|Company"
    r"|Employe[er]|Executive|Borrower|Lender|Distributor|Reseller|Partner|Owner|Discloser"
    r"|Recipient|[Yy]ou|[Ww]e) (?:shall|will|may|must|agrees?|hereby)\b"
)
_RECITALS = re.compile(r"\b(?:whereas|recitals|witnesseth|background|definitions)\b", re.I)
_SIGNATURE = re.compile(r"\b(?:By|BY|Signature) ?:|/s/")
_CLASS = re.compile(r"\b(?=[A-Z])(?i:lender|guarantor|borrower|purchaser|investor|bank)[sS]\b")

# The parties are introduced near the start, after at most a cover page and a table of contents.
OPENING = 30_000
# The longest stretch between two tags of one introduction, such as an address.
_GAP, _BLOCK_GAP = 600, 2000
_MOST_PARTIES = 100


@dataclass
class FoundParty:
    name: Extent | None
    aliases: list[Extent] = field(default_factory=list)


def find_parties(contract: ContractText, tags: Tags) -> tuple[list[FoundParty], Extent]:
    """The parties, and the words that introduce them."""
    names = whole_names(contract, tags.get("party"))
    signatories = [tag for tag in names if _signs(contract, tag)]
    whole = Tags(names)
    aliases = [
        tag
        for tag in tags.get("alias")
        if term_key(contract.words(tag.extent)) != ("party",)
        and not whole.score("party", tag.extent)
    ]
    groups = _group(contract, sorted({*names, *aliases} - {*signatories}), _GAP)
    opening = [group for group in groups if group[0].start < OPENING] or groups[:1]
    # The first with two names and two short names, or else the fullest.
    best = max(opening, key=lambda group: _strength(contract, group), default=[])
    parties = _read_list(contract, best[: 5 * _MOST_PARTIES])
    # Beside two that have short names, a doubtful name is someone who is only mentioned.
    if sum(bool(party.name and party.aliases) for party in parties) > 1:
        parties = [p for p in parties if p.aliases or p.name and whole.score("party", p.name) > 0.9]
    if signatories and sum(party.name is not None for party in parties) < 2:
        block = _group(contract, signatories, _BLOCK_GAP)[0][: 5 * _MOST_PARTIES]
        parties = _with_signatories(contract, parties, block)
    extent = Extent(0, 0)
    if best:
        extent = Extent(best[0].start, contract.sentence_at(best[-1].start).end)
        for match in _CLASS.finditer(contract.text, best[0].start, best[-1].end):
            _add_role(contract, parties, Extent(*match.span()))
    for role in _roles(contract) if len(parties) < 2 else ():
        if len(parties) < 2:
            _add_role(contract, parties, role)
    return sorted(parties, key=lambda party: party.name or party.aliases[0]), extent


def _group(contract: ContractText, tags: list[Tag], gap: int) -> list[list[Tag]]:
    groups: list[list[Tag]] = []
    for tag in tags:
        reached = groups[-1][-1].end if groups else -gap - 1
        if tag.start > reached + gap or _RECITALS.search(contract.text, reached, tag.start):
            groups.append([])
        groups[-1].append(tag)
    return groups


def _strength(contract: ContractText, group: list[Tag]) -> tuple[int, bool]:
    """A cover page lists the parties too, but puts no short name in quotation marks."""
    sure = Counter(tag.label for tag in group if tag.score > 0.6)
    is_quoted = any(contract.before(tag.start, 1) in ('"', "'") for tag in group)
    return min(sure["party"], 2) + min(sure["alias"], 2), is_quoted


def _signs(contract: ContractText, name: Tag) -> bool:
    around = contract.text[max(name.start - 40, 0) : name.end + 150]
    return _SIGNATURE.search(around) is not None and '("' not in around


def _with_signatories(
    contract: ContractText, parties: list[FoundParty], names: list[Tag]
) -> list[FoundParty]:
    """A name goes to the role that stands over it, as in "TENANT: Oak Ltd"."""
    known = [party.name for party in parties if party.name]
    for name in filter(None, (_whole_words(contract, tag) for tag in names)):
        if is_two_columns(contract, name, known):
            continue
        role = term_key(contract.before(name.start, 30))[-1:]
        unnamed = (own for own in parties if not own.name and role in keys(contract, own))
        if bearer := next(unnamed, None):
            bearer.name = name
        else:
            parties.append(FoundParty(name))
    return _merged(contract, parties)


def _read_list(contract: ContractText, tags: list[Tag]) -> list[FoundParty]:
    text = contract.text
    parties: list[FoundParty] = []
    labels: list[Extent] = []  # "Landlord:" stands before its name.
    reached = 0
    for tag in tags:
        words = _whole_words(contract, tag)
        if words is None:
            continue
        if tag.label == "party":
            parties.append(FoundParty(words, labels))
            labels = []
        elif (
            re.match(r"\)?(?: \(\w+\))? ?:\s", text[words.end : words.end + 20])
            and text[words.start - 1] != '"'
        ):
            labels.append(words)
        else:
            _give_alias(contract, parties, words, reached)
        reached = words.end
    return _merged(contract, [*parties, *(FoundParty(None, [label]) for label in labels)])


def _whole_words(contract: ContractText, tag: Tag) -> Extent | None:
    """Without quotation marks or a sentence's full stop, and with a bracket that it opened."""
    words = contract.trim(tag.start, tag.end, ' \n",;:(-')
    if words is None or not any(map(str.isalpha, name := contract.words(words))):
        return None
    start, end = words
    end += (name.count("(") > name.count(")")) * contract.text.startswith(")", end)
    end -= name.endswith(")") and "(" not in name
    return Extent(start, end)


def _give_alias(
    contract: ContractText, parties: list[FoundParty], alias: Extent, reached: int
) -> None:
    """To the party before it, to those that it covers together, or to one without a name.

    reached (int): The end of the name or the alias before it.
    """
    text = contract.text
    bracket = open_bracket(text, alias.start)
    is_same_bracket = bracket is not None and bracket < reached
    lead_in = text[reached if bracket is None else max(bracket, reached) : alias.start]
    between = _BRACKETS.sub("", text[reached : alias.start if bracket is None else bracket])
    is_shared = _COLLECTIVE.search(lead_in) and not _WITH_OTHERS.search(lead_in)
    bearers = _named_in(contract, parties, lead_in) if is_shared else []
    if not bearers and (not parties or parties[-1].aliases and _NEXT_PARTY.search(between)):
        parties.append(FoundParty(None))
    # In `(each a "Borrower" and together the "Borrowers")`, both have the same bearers.
    latest = parties[-1:]
    if is_same_bracket and parties[-1].aliases:
        latest = [party for party in parties if party.aliases[-1:] == parties[-1].aliases[-1:]]
    if bearers:
        bearers += latest if re.search(r"\bwith\b", lead_in) else []
    elif is_shared and not is_same_bracket:
        bearers = _without_aliases(parties) or parties[-2:]
    else:
        bearers = latest + (_without_aliases(parties[:-1]) if is_shared else [])
    for party in bearers:
        party.aliases.append(alias)


def _named_in(contract: ContractText, parties: list[FoundParty], words: str) -> list[FoundParty]:
    """Those whose short names are among the words. "Oak" is not in "Oak Holding"."""
    names = {contract.words(alias) for party in parties for alias in party.aliases}
    longest = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    found = set(re.findall(rf"\b(?:{longest})(?!\w)", words))
    return [party for party in parties if found.intersection(map(contract.words, party.aliases))]


def _without_aliases(parties: list[FoundParty]) -> list[FoundParty]:
    """Those at the end of the list that have no short name yet."""
    last = max((i for i, party in enumerate(parties) if party.aliases), default=-1)
    return parties[last + 1 :]


def _merged(contract: ContractText, parties: list[FoundParty]) -> list[FoundParty]:
    """One for each name, which a title may repeat. It stands where it has its short name."""

    def letters(words: Extent) -> str:
        return "".join(term_key(contract.words(words)))

    kept: dict[str, FoundParty] = {}
    last_first = [party for party in reversed(parties) if party.aliases]
    ordered = last_first + [party for party in parties if not party.aliases]
    for party in sorted(ordered, key=lambda party: not party.name):
        name = letters(party.name or party.aliases[0])
        aliases = {letters(alias) for own in kept.values() for alias in own.aliases}
        is_part = not party.aliases and any(
            own.endswith(name) or name.endswith(own) or (kept[own].aliases and name in own)
            for own in kept
        )
        if not is_part and (name not in aliases or party.name and party.aliases):
            first = kept.setdefault(name, party)
            every = sorted(first.aliases + party.aliases, reverse=True)
            first.aliases = sorted({contract.words(alias): alias for alias in every}.values())
    return list(kept.values())[:_MOST_PARTIES]


def keys(contract: ContractText, party: FoundParty) -> set[Key]:
    return {term_key(contract.words(name)) for name in (party.name, *party.aliases) if name}


def _add_role(contract: ContractText, parties: list[FoundParty], role: Extent) -> None:
    """Add one such as "the Lenders", unless it is an alias or ends a name, as "Company" may."""
    key = term_key(contract.words(role))
    start = 0 if contract.words(role)[-1] in "sS" else -len(key)
    if all(known[start:] != key for party in parties for known in keys(contract, party)):
        parties.append(FoundParty(None, [role]))


def _roles(contract: ContractText) -> list[Extent]:
    """The roles that bear the most duties, for standard terms that name nobody."""
    first: dict[str, Extent] = {}
    counts: Counter[str] = Counter()
    for match in _ROLE.finditer(contract.text):
        first.setdefault(match[1].lower(), Extent(*match.span(1)))
        counts[match[1].lower()] += 1
    return [first[role] for role, _ in counts.most_common()]
