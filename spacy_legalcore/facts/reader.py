"""Run the finders over a Doc, and store what they find."""

from spacy.tokens import Doc

from ..annotations.contracts import set_contract
from ..annotations.definitions import DEFINITIONS
from ..annotations.parties import ALIAS, NAMED, PARTIES, UNNAMED
from ..annotations.references import REFERENCES
from ..annotations.table import Entry
from ..annotations.term import TERM, term_entry
from ..quantities.dates import infer_day_first
from .definitions import find_sites
from .glossary import build_glossary, choose_sites
from .key_dates import KeyDates
from .parties import find_parties
from .party_lists import FoundParty
from .references import find_references
from .term import find_term
from .term_clauses import Weights, find_clauses
from .text import ContractText
from .values import ValueReader


def set_facts(
    doc: Doc,
    *,
    day_first: bool | None = None,
    calendar: str | None = None,
    weights: Weights | None = None,
) -> None:
    """Replace the parties, defined terms, references and term of a Doc that has sections.

    weights (Optional[Weights]): A model of the clauses on the term, in place of the shipped one.
    """
    contract = ContractText(doc)
    if day_first is None:
        day_first = infer_day_first(contract.text)
    sites = find_sites(contract)
    chosen = choose_sites(contract, sites)
    introduction, parties = find_parties(contract, sites)
    dates = KeyDates(ValueReader(contract, day_first), chosen, introduction)
    term = find_term(dates, find_clauses(contract, weights), calendar)
    named_days = {key: value.day for key, value in dates.named.items() if value.day}

    set_contract(doc, day_first=day_first, calendar=calendar)
    PARTIES.write(doc, [_party_entry(contract, party) for party in parties])
    DEFINITIONS.write(doc, build_glossary(contract, chosen, parties, named_days))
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
