"""Defined terms that stand for parties: `"Loan Parties" means the Borrower and each Guarantor`."""

import re
from itertools import islice

from .definitions import Site
from .parties import FoundParty, keys
from .tags import Tags
from .term_uses import Key, term_key
from .text import ContractText

_ACTS = re.compile(r"((?:\b[A-Z][\w-]* ){1,5})(?:shall|will|may|must|agrees?|hereby)\b")
_JOINERS = (
    r"\b(?:and|or|together|with|the|each|any|all|both|of|its|collectively|individually|initially)\b"
)
_BETWEEN_ITEMS = re.compile(rf"(?:[\s,;:/]|{_JOINERS}|\(\w{{1,4}}\))*", re.IGNORECASE)
_AFTER_NAME = re.compile(r"\.?(?:$|[,;:.]| \(| (?:and|or|together|in|as|acting|unless|until)\b)")
# An item that is no party, or words that describe one. After a relative clause the list is lost.
_OTHER_ITEM = re.compile(
    r"(?:(?!\b(?:and|or|that|which|who|whose|provided|between|by|to|for)\b)[^,;])+"
)
_LONGEST_MEANING = 600
_PASSES = 3


def add_defined_aliases(
    contract: ContractText, tags: Tags, parties: list[FoundParty], sites: dict[Key, Site]
) -> None:
    """A term whose meaning opens with a party stands for all the parties that it lists.

    It is their alias if the contract says what it shall or may do, unlike a trade mark.
    """
    known: dict[Key, list[FoundParty]] = {}
    for party in parties:
        for key in keys(contract, party):
            known.setdefault(key, []).append(party)
    open_sites = {
        key: site
        for key, site in sites.items()
        if site.meaning and not site.is_pointer and not contract.is_attached(site.term.start)
    }
    for key, site in open_sites.items():
        _name_role(contract, tags, known.get(key, []), site, known)
    subjects = {term_key(match[1]) for match in _ACTS.finditer(contract.text)}
    acting = {subject[i:] for subject in subjects for i in range(len(subject))}
    terms = {key: site for key, site in open_sites.items() if key not in known}
    terms.pop(("party",), None)
    # A term may rest on a later one, as in an alphabetical list.
    for key, site in list(terms.items()) * _PASSES:
        for party in _listed(contract, site, known):
            if not any(party is own for own in known.setdefault(key, [])):
                known[key].append(party)
                party.aliases += [site.term] * (key in acting)


def _name_role(
    contract: ContractText,
    tags: Tags,
    bearers: list[FoundParty],
    site: Site,
    known: dict[Key, list[FoundParty]],
) -> None:
    """Give a party that has only a role the name in `"Servicer" means Oak LLC`."""
    if len(bearers) == 1 and bearers[0].name is None and site.meaning and not site.bracket:
        names = tags.get("party", within=site.meaning)
        if len(names) == 1 and names[0].start <= site.meaning.start + len("the "):
            key = term_key(contract.words(names[0].extent))
            if key not in known:
                bearers[0].name, known[key] = names[0].extent, bearers


def _listed(
    contract: ContractText, site: Site, known: dict[Key, list[FoundParty]]
) -> list[FoundParty]:
    assert site.meaning is not None
    text, (position, end) = contract.text, site.meaning
    end = min(end, position + _LONGEST_MEANING)
    if site.bracket and contract.before(position, 9).rstrip().endswith(("between", "among")):
        return []
    found: list[FoundParty] = []
    while (gap := _BETWEEN_ITEMS.match(text, position, end)) and gap.end() < end:
        words = list(islice(re.compile(r"[^\W_]+|&").finditer(text, gap.end(), end), 12))
        names = (text[gap.end() : word.end()] for word in reversed(words))
        for name in names:
            if term_key(name) in known and (
                after := _AFTER_NAME.match(text, gap.end() + len(name), end)
            ):
                found += known[term_key(name)]
                position = after.start() + text.startswith(".", after.start())
                break
        else:
            other = _OTHER_ITEM.match(text, gap.end(), end)
            # Before a bracket stands a whole clause, which may only start with a party.
            if not found or site.bracket and not text.startswith(("a ", "an "), gap.end()):
                return []
            if not other:
                break
            position = other.end()
    return found
