"""A contract's term, as the lines that people read."""

import datetime
import re
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.excerpts import QUOTE_LIMIT, quote
from ..annotations.reviews import corrected_fields
from ..annotations.sections import get_page, get_section
from ..annotations.sentences import sentence_around
from ..annotations.span_rows import cached_text
from ..annotations.term import TermValue, get_term
from ..quantities.periods import Period
from .inert import one_line

LABELS = {
    "signed": "Signed",
    "effective": "Effective",
    "length": "First term",
    "expires": "Expires",
    "renewal_kind": "Renews",
    "renewal": "Renews for",
    "notice": "Notice to stop renewal",
    "notice_by": "Last day for notice",
}
RENEWALS = {
    "automatic": "automatically",
    "option": "at a party's option",
    "agreement": "only by agreement",
    "none": "never",
}
NO_END = "no fixed end"
_ISO_UNITS = {"D": "day", "W": "week", "M": "month", "Y": "year", "TH": "hour", "TM": "minute"}


class KeyDate(NamedTuple):
    """One value of the term. `shown` is the value in words, and `at` where the contract's stand.

    stored: The value as a corrections file has it.
    """

    field: str
    what: str
    date: datetime.date | None
    shown: str
    stored: str | None = None
    computed: bool = False
    corrected: bool = False
    at: tuple[int, int] | None = None
    section: str | None = None
    page: int | None = None
    clause: str | None = None


def key_dates(doc: Doc) -> list[KeyDate]:
    """Every value that the contract speaks of, also where it leaves it open."""
    term, corrected = get_term(doc), corrected_fields(doc)
    rows = []
    for field, label in LABELS.items():
        is_kind = field == "renewal_kind"
        own = TermValue(None, term.renewal_source) if is_kind else getattr(term, field)
        value, source, computed = own
        if source is None:
            if field == "expires" and term.perpetual:
                rows.append(KeyDate(field, label, None, NO_END))
            continue
        date, stored, shown = None, None, "uncertain: see the clause"
        if is_kind and term.renewal_kind:
            stored, shown = term.renewal_kind, RENEWALS[term.renewal_kind]
        elif field == "expires" and term.perpetual:
            shown = NO_END
        elif isinstance(value, datetime.date):
            date, stored, shown = value, value.isoformat(), f"{value.day} {value:%B %Y}"
        elif value is not None and value.amount is not None:
            stored = _singular(value)
            shown = stored + "s" * (value.amount != 1)
        row = KeyDate(field, label, date, shown, stored, computed, field in corrected)
        if corrected.get(field, True):
            section = get_section(source)
            row = row._replace(
                at=(source.start_char, source.end_char),
                section=None if section is None else one_line(section.label_),
                page=get_page(source),
                clause=one_line(quote(cached_text(doc), _with_sentence(source)) or ""),
            )
        rows.append(row)
    return rows


def period_in_words(iso: str, business_days: bool) -> str:
    """A period of a record, such as "P30D"."""
    if not (parts := re.fullmatch(r"P(T?)([\d.]+)([DWMYH])", iso)):
        return iso
    amount = float(parts[2])
    unit = _ISO_UNITS[parts[1] + parts[3]]
    return _singular(Period(amount, unit, business_days)) + "s" * (amount != 1)


def _singular(period: Period) -> str:
    return f"{period.amount:g} {'business ' * period.business_days}{period.unit}"


def _with_sentence(words: Span) -> Span:
    """The sentence of some words, if it can be quoted whole."""
    if not words.doc.has_annotation("SENT_START"):
        return words
    sentence = sentence_around(words)
    return sentence if sentence.end_char - sentence.start_char <= QUOTE_LIMIT else words
