"""All that `contract_facts` reads and stores."""

from spacy.tokens import Doc

from .amendments import AMENDMENTS
from .contracts import CONTRACTS
from .definitions import DEFINITIONS
from .key_clauses import KEY_CLAUSES, KEY_VALUES
from .parties import PARTIES
from .references import REFERENCES
from .table import Table
from .term import TERM

# What `fact_tagger` has found. assets/model-labelled/fact-guide.md has the labels.
FACT_SENTENCES, FACT_SPANS = "fact_sentences", "fact_spans"
_TAGGED = [Table(key, clipped=[key]) for key in (KEY_CLAUSES, FACT_SENTENCES, FACT_SPANS)]
FACT_TABLES = (CONTRACTS, DEFINITIONS, TERM, KEY_VALUES, PARTIES, REFERENCES, AMENDMENTS, *_TAGGED)


def has_facts(doc: Doc) -> bool:
    """Whether `contract_facts` has read the Doc."""
    return all(table.key in doc.spans for table in (PARTIES, DEFINITIONS, REFERENCES, TERM))
