"""`span._.parsed_time` and `span._.parsed_amount`, read from a Span's words on each access."""

import datetime
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..quantities.amounts import Amount, infer_dollar, parse_amount
from ..quantities.dates import find_dates
from ..quantities.times import Offsets, parse_time
from .contracts import CONTRACTS, contract_at, day_first
from .due_dates import date_named, due_date
from .span_rows import cached_index


class Time(NamedTuple):
    """What the words of a time say. Whatever they leave open is None.

    kind: "deadline", "notice", "duration", "frequency" or "vague".
    starting_point: The event or date that it counts from.
    before: Whether it lies before its starting point or its date.
    date: The day on which it falls or ends.
    """

    kind: str
    amount: int | float | None = None
    unit: str | None = None
    business_days: bool = False
    starting_point: Span | None = None
    before: bool = False
    date: datetime.date | None = None


def parse_duty_time(span: Span) -> Time:
    text = span.text
    words = parse_time(text)
    amount, unit, business_days = words.period or (None, None, False)
    start = _locate(span, words.start)
    if not words.is_settled:
        date = None
    elif words.day is not None:
        date = _read_day(span, words.day)
    else:
        date = due_date(span.doc, amount, unit, business_days, start, words.before)
    return Time(words.kind, amount, unit, business_days, start, words.before, date)


def parse_duty_amount(span: Span) -> Amount:
    dollars = cached_index(span.doc, (CONTRACTS.key,), _dollar_by_contract)
    return parse_amount(span.text, dollar=dollars[contract_at(span.doc, span.start_char)])


def _locate(span: Span, offsets: Offsets | None) -> Span | None:
    if offsets is None:
        return None
    start, end = (span.start_char + offset for offset in offsets)
    return span.doc.char_span(start, end, alignment_mode="expand")


def _read_day(span: Span, day: Offsets) -> datetime.date | None:
    # A written date is read from the characters: its last token may hold a full stop too.
    for written in find_dates(span.text, day_first=day_first(span)):
        if written[:2] == day:
            return written.value
    named = _locate(span, day)
    return None if named is None else date_named(named)


def _dollar_by_contract(doc: Doc) -> list[str | None]:
    text = doc.text
    bounds = [contract.head[:2] for contract in CONTRACTS.read(doc)] or [(0, len(text))]
    return [infer_dollar(text[start:end]) for start, end in bounds]


Span.set_extension("parsed_time", getter=parse_duty_time, force=True)
Span.set_extension("parsed_amount", getter=parse_duty_amount, force=True)
