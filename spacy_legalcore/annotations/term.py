"""`doc._.term`."""

from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..quantities.numbers import parse_number
from ..quantities.periods import Period
from .contracts import CONTRACTS, by_contract
from .span_rows import cached
from .table import Entry, Mark, Table

# A span is the source of one value. Its label is the field, and its `kb_id_` the value.
TERM = Table("term")
_by_contract = cached(TERM.key, CONTRACTS.key)(lambda doc: by_contract(doc, TERM.read(doc)))

DATE_FIELDS = ("signed", "effective", "expires", "notice_by")
PERIOD_FIELDS = ("length", "renewal", "notice")
FLAGS = ("perpetual", "auto_renews")
# Each kind of renewal, by the label of its source.
RENEWAL_KINDS = {
    "auto_renews": "automatic",
    "renews_by_option": "option",
    "renews_by_agreement": "agreement",
    "never_renews": "none",
}


class TermValue(NamedTuple):
    """A date or a period, and the words that it comes from.

    value: None if the contract is silent, or if the words in `source` do not settle it.
    computed (bool): Whether it was worked out from other values, rather than read.
    """

    value: date | Period | None = None
    source: Span | None = None
    computed: bool = False

    @property
    def iso(self) -> str | None:
        if isinstance(self.value, Period):
            return self.value.iso
        return None if self.value is None else self.value.isoformat()


class Term(NamedTuple):
    """When a contract starts, ends and renews. `expires` and `length` are of its first term.

    renewal_kind: "automatic", "option", "agreement" or "none". None if it is unknown.
    """

    signed: TermValue = TermValue()
    effective: TermValue = TermValue()
    expires: TermValue = TermValue()
    renewal: TermValue = TermValue()
    notice: TermValue = TermValue()
    notice_by: TermValue = TermValue()
    length: TermValue = TermValue()
    perpetual: bool = False
    auto_renews: bool = False
    renewal_kind: str | None = None
    renewal_source: Span | None = None


def term_entry(source: Mark, value: date | Period | None = None, computed: bool = False) -> Entry:
    """The stored form of a value or a flag. The label of `source` is its field."""
    if isinstance(value, Period):
        days = " business" * value.business_days
        words = "" if value.amount is None else f"{value.amount} {value.unit}{days}"
    else:
        words = "" if value is None else value.isoformat()
    return Entry(source, value=words + " computed" * (computed and bool(words)))


def get_term(doc: Doc) -> Term:
    return term_of_contract(doc, 0)


def term_of_contract(doc: Doc, number: int) -> Term:
    entries = _by_contract(doc).get(number, [])
    fields: dict = {
        entry.head.label: entry.head.label in FLAGS or _to_value(doc, entry)
        for entry in entries
        if entry.head.label in Term._fields
    }
    for head, *_ in entries:
        if kind := RENEWAL_KINDS.get(head.label):
            fields |= {"renewal_kind": kind, "renewal_source": head.to_span(doc)}
    return Term(**fields)


def _to_value(doc: Doc, entry: Entry) -> TermValue:
    words = entry.value.split()
    value: date | Period | None = None
    if words and entry.head.label in DATE_FIELDS:
        value = date.fromisoformat(words[0])
    elif words:
        value = Period(parse_number(words[0]), words[1], "business" in words)
    return TermValue(value, entry.head.to_span(doc), "computed" in words)


Doc.set_extension("term", getter=get_term, force=True)
