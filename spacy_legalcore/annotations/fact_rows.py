"""The facts of a Doc as plain values, for JSONL and Ray records."""

from typing import TypedDict

from spacy.tokens import Doc

from ..quantities.periods import Period
from .definitions import DEFINITIONS
from .parties import NAMED, PARTIES
from .references import REFERENCES
from .table import Mark
from .term import DATE_FIELDS, PERIOD_FIELDS, get_term

# The most characters that a row quotes. Definitions may overlap, so whole ones could be quadratic.
QUOTE_LIMIT = 1000


class PartyRow(TypedDict):
    name: str | None
    aliases: list[str]


class TermRow(TypedDict):
    signed: str | None
    effective: str | None
    expires: str | None
    renewal: str | None
    notice: str | None
    notice_by: str | None
    length: str | None
    perpetual: bool
    auto_renews: bool


class TermSourceRow(TypedDict):
    field: str
    text: str
    start: int
    end: int
    computed: bool
    business_days: bool


class DefinitionRow(TypedDict):
    term: str
    kind: str
    definition: str | None
    definition_cut: bool
    uses: int
    start: int
    end: int


class ReferenceRow(TypedDict):
    text: str
    status: str
    sections: list[str]
    start: int
    end: int


class FactFields(TypedDict):
    parties: list[PartyRow]
    term: TermRow
    term_sources: list[TermSourceRow]
    definitions: list[DefinitionRow]
    references: list[ReferenceRow]


def fact_fields(doc: Doc) -> FactFields:
    """The parties, term, definitions and references. A missing value is None."""
    text = doc.text

    def quote(mark: Mark) -> str:
        return " ".join(text[mark.start : min(mark.end, mark.start + QUOTE_LIMIT)].split())

    term = get_term(doc)
    values = {field: getattr(term, field) for field in (*DATE_FIELDS, *PERIOD_FIELDS)}
    return {
        "parties": [
            {
                "name": quote(head) if head.label == NAMED else None,
                "aliases": list(map(quote, aliases)),
            }
            for head, (aliases,), _ in PARTIES.read(doc)
        ],
        "term": {
            "signed": term.signed.iso,
            "effective": term.effective.iso,
            "expires": term.expires.iso,
            "renewal": term.renewal.iso,
            "notice": term.notice.iso,
            "notice_by": term.notice_by.iso,
            "length": term.length.iso,
            "perpetual": term.perpetual,
            "auto_renews": term.auto_renews,
        },
        "term_sources": [
            {
                "field": field,
                "text": quote(Mark(source.start_char, source.end_char)),
                "start": source.start_char,
                "end": source.end_char,
                "computed": computed,
                "business_days": isinstance(value, Period) and value.business_days,
            }
            for field, (value, source, computed) in values.items()
            if source is not None
        ],
        "definitions": [
            {
                "term": quote(head),
                "kind": head.label,
                "definition": quote(meanings[0]) if meanings else None,
                "definition_cut": any(mark.end - mark.start > QUOTE_LIMIT for mark in meanings),
                "uses": len(uses),
                "start": head.start,
                "end": head.end,
            }
            for head, (meanings, uses), _ in DEFINITIONS.read(doc)
        ],
        "references": [
            {
                "text": quote(head).rstrip("."),  # "A." is one token.
                "status": head.label,
                "sections": [section.label for section in sections],
                "start": head.start,
                "end": head.end,
            }
            for head, (sections,), _ in REFERENCES.read(doc)
        ],
    }
