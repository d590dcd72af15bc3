"""All that `contract_facts` stores: parties, defined terms, cross-references and the term."""

from spacy.tokens import Doc

from .contracts import CONTRACTS
from .definitions import DEFINITIONS
from .parties import PARTIES, copy_parties
from .references import REFERENCES, copy_references
from .term import TERM


def has_facts(doc: Doc) -> bool:
    """Whether `contract_facts` has read the Doc."""
    return all(table.key in doc.spans for table in (PARTIES, DEFINITIONS, REFERENCES, TERM))


def copy_facts(source: Doc, target: Doc, offset: int) -> None:
    """Copy the facts that lie in `target`, whose text starts at character `offset` of `source`."""
    for table in (CONTRACTS, DEFINITIONS, TERM):
        table.copy(source, target, offset)
    copy_parties(source, target, offset)
    copy_references(source, target, offset)
