"""Run the finders over a Doc, and store what they find."""

from datetime import date

from spacy.tokens import Doc

from ..fact_annotations.contracts import set_contract
from ..fact_annotations.definitions import DEFINITIONS
from ..fact_annotations.parties import ALIAS, NAMED, PARTIES, UNNAMED
from ..fact_annotations.references import REFERENCES
from ..fact_annotations.table import Entry
from ..fact_annotations.term import TERM, term_entry
from ..quantities.dates import infer_day_first
from .definitions import find_sites
from .glossary import build_glossary, choose_sites
from .key_dates import PAGE_FOOTER, KeyDates
from .parties import FoundParty, find_parties
from .references import find_references
from .term import TermReader
from .term_clauses import Weights, find_clauses
from .text import ContractText


def set_facts(
    doc: Doc,
    *,
    day_first: bool | None = None,
    calendar: str | None = None,
    weights: Weights | None = None,
) -> None:
    """Replace the parties, defined terms, references and term of a Doc that has sections."""
    contract = ContractText(doc)
    if day_first is None:
        day_first = infer_day_first(PAGE_FOOTER.sub("", contract.text))
    sites = find_sites(contract)
    introduction = find_parties(contract, sites)
    chosen = choose_sites(contract, sites)
    dates = KeyDates(contract, chosen, introduction.extent, day_first)
    term = TermReader(dates, find_clauses(contract, weights), calendar).read()
    named = {key: day for key, (day, _, _) in dates.named.items() if isinstance(day, date)}
    set_contract(doc, day_first=day_first, calendar=calendar)
    PARTIES.write(doc, [_party_entry(contract, party) for party in introduction.parties])
    DEFINITIONS.write(doc, build_glossary(contract, chosen, introduction.parties, named))
    REFERENCES.write(doc, find_references(contract))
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
