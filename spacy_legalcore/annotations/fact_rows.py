"""The facts of a Doc as plain values, for JSONL and Ray records."""

from typing import NotRequired, TypedDict

from spacy.tokens import Doc, Span

from ..quantities.periods import Period
from .amendments import AMENDMENTS, get_amendments, is_amended
from .definitions import DEFINITIONS
from .events import read_score
from .excerpts import QUOTE_LIMIT
from .key_clauses import KEY_CLAUSES, KEY_VALUES, get_governing_law, get_liability_cap
from .parties import NAMED, PARTIES
from .references import REFERENCES
from .sections import get_section
from .span_rows import read_rows
from .table import Mark
from .term import DATE_FIELDS, PERIOD_FIELDS, TermValue, get_term

_TERM_VALUES = ("signed", "effective", "expires", "renewal", "notice", "notice_by", "length")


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
    renewal_kind: NotRequired[str | None]


class SourceRow(TypedDict):
    text: str
    section: NotRequired[str | None]
    start: int
    end: int


class TermSourceRow(SourceRow):
    field: str
    computed: bool
    business_days: bool


class LawRow(SourceRow):
    value: str | None


class CapRow(SourceRow):
    value: float | None
    currency: str | None


class KeyClauseRow(SourceRow):
    kind: str
    score: float | None
    amended: bool


class AmendmentRow(TypedDict):
    appended: bool
    amends: str | None
    dated: str | None
    changed: list[SourceRow]
    start: int
    end: int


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


class FactFields(TypedDict, total=False):
    """A field is missing if the pipeline, or the release, did not look for it."""

    parties: list[PartyRow]
    term: TermRow
    term_sources: list[TermSourceRow]
    governing_law: LawRow | None
    liability_cap: CapRow | None
    key_clauses: list[KeyClauseRow]
    amendments: list[AmendmentRow]
    definitions: list[DefinitionRow]
    references: list[ReferenceRow]


def fact_fields(doc: Doc) -> FactFields:
    """What `contract_facts` and `key_clauses` have found. A missing value is None."""
    text = doc.text

    def quote(mark: Mark) -> str:
        return " ".join(text[mark.start : min(mark.end, mark.start + QUOTE_LIMIT)].split())

    def source(span: Span) -> SourceRow:
        start, end, section = span.start_char, span.end_char, get_section(span)
        label = None if section is None else section.label_
        return {"text": quote(Mark(start, end)), "section": label, "start": start, "end": end}

    term = get_term(doc)
    values = {field: getattr(term, field) for field in (*DATE_FIELDS, *PERIOD_FIELDS)}
    values["renewal_kind"] = TermValue(None, term.renewal_source)
    fields: FactFields = {
        "parties": [
            {
                "name": quote(head) if head.label == NAMED else None,
                "aliases": list(map(quote, aliases)),
            }
            for head, (aliases,), _ in PARTIES.read(doc)
        ],
        "term": {
            **{field: values[field].iso for field in _TERM_VALUES},  # type: ignore[typeddict-item]
            "perpetual": term.perpetual,
            "auto_renews": term.auto_renews,
            "renewal_kind": term.renewal_kind,
        },
        "term_sources": [
            {
                "field": field,
                **source(words),
                "computed": computed,
                "business_days": isinstance(value, Period) and value.business_days,
            }
            for field, (value, words, computed) in values.items()
            if words is not None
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
    if KEY_VALUES.key in doc.spans:
        law, cap = get_governing_law(doc), get_liability_cap(doc)
        fields["governing_law"] = {"value": law.value, **source(law.source)} if law.source else None
        fields["liability_cap"] = (
            {"value": cap.value, "currency": cap.currency, **source(cap.source)}
            if cap.source
            else None
        )
    if KEY_CLAUSES in doc.spans:
        clauses = (row.to_span(doc) for row in sorted(read_rows(doc, KEY_CLAUSES)))
        fields["key_clauses"] = [
            {
                "kind": clause.label_,
                "score": read_score(doc, clause.kb_id),
                "amended": is_amended(clause),
                **source(clause),
            }
            for clause in clauses
        ]
    if AMENDMENTS.key in doc.spans:
        fields["amendments"] = [
            {
                "appended": appended,
                "amends": source(amends)["text"] if amends else None,
                "dated": dated.isoformat() if dated else None,
                "changed": list(map(source, changed)),
                "start": span.start_char,
                "end": span.end_char,
            }
            for span, appended, amends, dated, _, changed in get_amendments(doc)
        ]
    return fields
