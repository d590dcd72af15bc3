"""Run the finders over a Doc, and store what they find."""

from spacy.tokens import Doc

from ..annotations.amendments import AMENDMENTS
from ..annotations.contracts import set_contract
from ..annotations.definitions import DEFINITIONS
from ..annotations.key_clauses import KEY_VALUES
from ..annotations.parties import ALIAS, NAMED, PARTIES, UNNAMED
from ..annotations.references import REFERENCES
from ..annotations.table import Entry
from ..annotations.term import TERM, term_entry
from ..quantities.dates import infer_day_first
from .amendments import find_amendments, mark_changes
from .citations import find_citations
from .definitions import find_sites
from .glossary import build_glossary, choose_sites
from .key_dates import KeyDates
from .key_values import find_key_values
from .parties import FoundParty, find_parties
from .party_terms import add_defined_aliases
from .references import find_references
from .section_index import SectionIndex
from .tags import read_tags
from .term import find_term
from .text import ContractText, Extent


def set_facts(
    doc: Doc, tagged: Doc, *, day_first: bool | None = None, calendar: str | None = None
) -> None:
    """Replace the facts of a Doc that has sections.

    tagged (Doc): The same text with the spans of `fact_tagger`. It is usually the same Doc.
    """
    contract = ContractText(doc)
    if day_first is None:
        day_first = infer_day_first(contract.text)
    tags = read_tags(tagged, contract)
    sites = choose_sites(contract, find_sites(contract))
    citations, headings = find_citations(contract)
    index = SectionIndex(contract, citations)
    amendments = find_amendments(contract, tags, day_first)
    mark_changes(index, tags, amendments, citations, sites)
    if appended := [own.extent.start for own in amendments if own.is_appended]:
        tags = tags.part(Extent(0, appended[0]))

    parties, opening = find_parties(contract, tags)
    add_defined_aliases(contract, tags, parties, sites)
    dates = KeyDates(contract, tags, sites, opening, day_first, calendar)
    term = find_term(dates, tags, amendments)
    named_days = {
        key: value.day
        for key in sites
        if key[-1] == "date" and (value := dates.named(key)) and value.day
        if not any(own.changes(value.source) or own.deletes(value.source) for own in amendments)
    }

    set_contract(doc, day_first=day_first, calendar=calendar)
    PARTIES.write(doc, [_party_entry(contract, party) for party in parties])
    DEFINITIONS.write(doc, build_glossary(contract, sites, parties, named_days))
    REFERENCES.write(doc, find_references(index, citations, headings, amendments))
    KEY_VALUES.write(doc, find_key_values(contract, tags, amendments))
    AMENDMENTS.write(doc, [amendment.entry(contract) for amendment in amendments])
    TERM.write(
        doc,
        [
            term_entry(contract.mark(source, field), value, computed)
            for field, (value, source, computed) in term.items()
        ],
    )


def _party_entry(contract: ContractText, party: FoundParty) -> Entry:
    aliases = [contract.mark(alias, ALIAS) for alias in party.aliases]
    head = contract.mark(party.name, NAMED) if party.name else aliases[0]._replace(label=UNNAMED)
    return Entry(head, [aliases])
