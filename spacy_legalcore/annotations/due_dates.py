"""The calendar date of a duty's time, where it counts from a date that the contract settles."""

import re
from datetime import date
from functools import partial

from spacy.tokens import Doc, Span

from ..errors import LegalCoreError
from ..letters import plain_letters
from ..quantities.calendars import Calendar, business_day_test
from ..quantities.days import count_from, read_day
from ..quantities.periods import Period
from .contracts import CONTRACTS, by_contract, chosen_calendar, contract_at, day_first
from .definitions import DEFINITIONS
from .span_rows import cached_index
from .table import plain_text
from .term import Term, term_of_contract

_THIS = r"(?:this (?:[\w-]+ ){0,3}?|the )(?:agreement|contract|lease|amendment|licen[cs]e)"
_OF_THIS = rf"(?: of {_THIS}| hereof)"
_SIGNING = r"(?:(?:full|mutual) )?(?:execution|signing|signature)(?: and delivery)?"
_SIGNED = re.compile(
    rf"date{_OF_THIS}|(?:agreement|execution|signature|signing) date|(?:date of )?(?:the )?"
    rf"{_SIGNING}(?:{_OF_THIS}| {_THIS})|signing|date first (?:above written|written above)"
)
_EFFECTIVE = re.compile(
    rf"effective date{_OF_THIS}?|(?:start|commencement|beginning) of "
    rf"(?:{_THIS}|the (?:initial )?term)"
)
_EXPIRES = re.compile(
    rf"(?:expiration|expiry) date{_OF_THIS}?|(?:date of )?(?:the )?(?:expiration|expiry|end) of "
    rf"(?:{_THIS}|the (?:(?P<first>initial|original|(?:then[- ])?current) )?term{_OF_THIS}?)"
)


def due_date(
    doc: Doc,
    amount: int | float | None,
    unit: str | None,
    business_days: bool,
    start_span: Span | None,
    before: bool = False,
    calendar: Calendar | None = None,
) -> date | None:
    """The date that lies a period after the day that `start_span` names, or before it.

    calendar (Optional[Calendar]): The business days. By default, the one that `contract_facts`
        was given. With neither, business days give no date.
    """
    if amount is None or unit is None or start_span is None:
        return None
    start = date_named(start_span)
    if start is None:
        return None
    period = Period(amount, unit, business_days)
    calendar = calendar or _calendar(start_span)
    return count_from(
        plain_letters(start_span.text), start, period, before=before, calendar=calendar
    )


def date_named(span: Span) -> date | None:
    """The day that words such as "the Effective Date" or "1 May 2027" stand for, as a whole."""
    resolve = partial(_date_named, span)
    return read_day(
        plain_letters(span.text), resolve, day_first=day_first(span), calendar=_calendar(span)
    )


def _calendar(span: Span) -> str | None:
    """A stored Doc may name a calendar that is incomplete. It then settles no business days."""
    name = chosen_calendar(span)
    try:
        return name if name and business_day_test(name) is not None else None
    except LegalCoreError:
        return None


def _date_named(span: Span, words: str) -> date | None:
    number = contract_at(span.doc, span.start_char)
    defined = cached_index(span.doc, (*DEFINITIONS.keys, CONTRACTS.key), _defined_dates)
    if (number, words) in defined:
        return defined[number, words]
    value = _term_date(term_of_contract(span.doc, number), words)
    return value if isinstance(value, date) else None


def _term_date(term: Term, words: str) -> date | Period | None:
    if _SIGNED.fullmatch(words):
        return term.signed.value
    if _EFFECTIVE.fullmatch(words):
        return term.effective.value
    # A contract that renews itself has no known last day, although its first term has.
    if (match := _EXPIRES.fullmatch(words)) and (match["first"] or not term.auto_renews):
        return term.expires.value
    return None


def _defined_dates(doc: Doc) -> dict[tuple[int, str], date]:
    return {
        (number, plain_text(entry.head.to_span(doc)).lower()): date.fromisoformat(entry.value)
        for number, entries in by_contract(doc, DEFINITIONS.read(doc)).items()
        for entry in reversed(entries)
        if entry.value
    }
