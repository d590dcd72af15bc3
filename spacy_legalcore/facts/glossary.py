"""One entry for each defined term, with its meaning, kind and uses."""

from collections.abc import Mapping
from datetime import date

from ..annotations.definitions import MEANING, USE
from ..annotations.table import Entry
from .definitions import Site
from .parties import FoundParty
from .term_kinds import term_kind
from .term_uses import Key, find_uses, term_key
from .text import ContractText, Extent


def choose_sites(contract: ContractText, sites: list[Site]) -> dict[Key, Site]:
    """The definition of each term: its first, unless that only points to another."""
    chosen: dict[Key, Site] = {}
    for site in sites:
        key = term_key(contract.text[slice(*site.term)])
        if key and (key not in chosen or chosen[key].is_pointer > site.is_pointer):
            chosen[key] = site
    return chosen


def build_glossary(
    contract: ContractText,
    chosen: dict[Key, Site],
    parties: list[FoundParty],
    dates: Mapping[Key, date],
) -> list[Entry]:
    text = contract.text
    names = [party.name for party in parties if party.name]
    aliases = {term_key(contract.words(a)): p.name for p in reversed(parties) for a in p.aliases}
    terms = {key: text[slice(*site.term)] for key, site in chosen.items()}
    uses = find_uses(text, terms, [*names, *contract.titles, *(s.term for s in chosen.values())])
    entries = []
    for key, site in sorted(chosen.items(), key=lambda item: item[1].term):
        if site.is_doubtful and not uses[key]:
            continue
        meaning = site.meaning
        # An alias stands for its party, and not for the words of the preamble before the name.
        if meaning and (name := aliases.get(key)) and meaning.start < name.start < meaning.end:
            meaning = Extent(name.start, meaning.end)
        is_party = key in aliases or key == ("party",)
        kind = (
            "party"
            if is_party
            else term_kind(key, text[meaning.start : meaning.start + 100] if meaning else "")
        )
        meanings = [contract.mark(meaning, MEANING)] if meaning else []
        parts = [meanings, [contract.mark(use, USE) for use in uses[key]]]
        value = dates[key].isoformat() if key in dates else ""
        entries.append(Entry(contract.mark(site.term, kind), parts, value))
    return entries
