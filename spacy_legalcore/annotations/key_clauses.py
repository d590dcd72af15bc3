"""`doc.spans["key_clauses"]`, and two values that such clauses state."""

from typing import NamedTuple

from spacy.tokens import Doc, Span

from .contracts import by_contract
from .table import Entry, Table

# A sentence's label is CUAD's name for its kind, and its `kb_id_` the score.
KEY_CLAUSES = "key_clauses"
# A span is the source of one value. Its label is the field, and its `kb_id_` the value.
KEY_VALUES = Table("key_values")

GOVERNING_LAW = "governing_law"
LIABILITY_CAP = "liability_cap"


class GoverningLaw(NamedTuple):
    """The place whose law governs, such as "New York". None if `source` does not settle it."""

    value: str | None = None
    source: Span | None = None


class LiabilityCap(NamedTuple):
    """The sum to which liability is limited. None if `source` does not settle it."""

    value: float | None = None
    currency: str | None = None
    source: Span | None = None


def get_governing_law(doc: Doc) -> GoverningLaw:
    entry = _first(doc, GOVERNING_LAW)
    return GoverningLaw(entry.value or None, entry.head.to_span(doc)) if entry else GoverningLaw()


def get_liability_cap(doc: Doc) -> LiabilityCap:
    if (entry := _first(doc, LIABILITY_CAP)) is None:
        return LiabilityCap()
    value, _, currency = entry.value.partition(" ")
    return LiabilityCap(float(value) if value else None, currency or None, entry.head.to_span(doc))


def _first(doc: Doc, field: str) -> Entry | None:
    entries = by_contract(doc, KEY_VALUES.read(doc)).get(0, [])
    return next((entry for entry in entries if entry.head.label == field), None)


Doc.set_extension("governing_law", getter=get_governing_law, force=True)
Doc.set_extension("liability_cap", getter=get_liability_cap, force=True)
