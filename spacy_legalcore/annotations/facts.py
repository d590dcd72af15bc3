"""All that `contract_facts` reads and stores."""

from spacy.tokens import Doc

from .amendments import copy_amendments
from .contracts import CONTRACTS
from .definitions import DEFINITIONS
from .key_clauses import KEY_CLAUSES, KEY_VALUES
from .parties import PARTIES, copy_parties
from .references import REFERENCES, copy_references
from .table import Table
from .term import TERM

# What `fact_tagger` has found. assets/model-labelled/fact-guide.md has the labels.
FACT_SENTENCES, FACT_SPANS = "fact_sentences", "fact_spans"
_TAGGED = [Table(key, clipped=[key]) for key in (KEY_CLAUSES, FACT_SENTENCES, FACT_SPANS)]


def has_facts(doc: Doc) -> bool:
    """Whether `contract_facts` has read the Doc."""
    return all(table.key in doc.spans for table in (PARTIES, DEFINITIONS, REFERENCES, TERM))


def copy_facts(source: Doc, target: Doc, offset: int) -> None:
    """Copy the facts that lie in `target`, whose text starts at character `offset` of `source`."""
    for table in (CONTRACTS, DEFINITIONS, TERM, KEY_VALUES, *_TAGGED):
        table.copy(source, target, offset)
    for copy in (copy_parties, copy_references, copy_amendments):
        copy(source, target, offset)
