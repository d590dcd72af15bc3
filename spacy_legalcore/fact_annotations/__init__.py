"""The span keys and extensions for parties, defined terms, cross-references and the term."""

from spacy.tokens import Doc

from .binding import bound_parties
from .contracts import CONTRACTS, day_first
from .definitions import DEFINITIONS, Definition
from .due_dates import due_date
from .parties import PARTIES, Party, copy_parties
from .references import REFERENCES, Reference, copy_references
from .rows import FactFields, fact_fields
from .term import TERM, Term, TermValue

__all__ = [
    "Definition",
    "FactFields",
    "Party",
    "Reference",
    "Term",
    "TermValue",
    "bound_parties",
    "copy_facts",
    "day_first",
    "due_date",
    "fact_fields",
    "has_facts",
]


def has_facts(doc: Doc) -> bool:
    """Whether `contract_facts` has read the Doc."""
    return all(table.key in doc.spans for table in (PARTIES, DEFINITIONS, REFERENCES, TERM))


def copy_facts(source: Doc, target: Doc, offset: int) -> None:
    """Copy the facts that lie in `target`, whose text starts at character `offset` of `source`."""
    for table in (CONTRACTS, DEFINITIONS, TERM):
        table.copy(source, target, offset)
    copy_parties(source, target, offset)
    copy_references(source, target, offset)
