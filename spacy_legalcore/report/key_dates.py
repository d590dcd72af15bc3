"""A contract's term, as the lines that people read."""

import datetime
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations.term import get_term
from ..quantities.periods import Period

LABELS = {
    "signed": "Signed",
    "effective": "Effective",
    "length": "First term",
    "expires": "Expires",
    "renewal": "Renews for",
    "notice": "Notice to stop renewal",
    "notice_by": "Last day for notice",
}


class KeyDate(NamedTuple):
    """One value of the term. `at` is where its words stand, and `shown` the value in words."""

    field: str
    label: str
    date: datetime.date | None
    shown: str
    computed: bool = False
    at: tuple[int, int] | None = None


def key_dates(doc: Doc) -> list[KeyDate]:
    """Every value that the contract speaks of, also where it leaves it open."""
    term = get_term(doc)
    rows = []
    for field, label in LABELS.items():
        value, source, computed = getattr(term, field)
        if source is not None:
            date = value if isinstance(value, datetime.date) else None
            at = (source.start_char, source.end_char)
            rows.append(KeyDate(field, label, date, _in_words(value), computed, at))
        elif field == "expires" and term.perpetual:
            rows.append(KeyDate(field, label, None, "no fixed end"))
        elif field == "renewal" and term.auto_renews:
            rows.append(KeyDate(field, "Renews", None, "automatically"))
    return rows


def _in_words(value: datetime.date | Period | None) -> str:
    if isinstance(value, datetime.date):
        return f"{value.day} {value:%B %Y}"
    if value is None or value.amount is None:
        return "uncertain: see the clause"
    unit = "business " * value.business_days + value.unit
    return f"{value.amount:g} {unit}{'s' * (value.amount != 1)}"
