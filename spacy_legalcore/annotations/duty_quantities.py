"""`span._.parsed_time` and `span._.parsed_amount`."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Span

from ..quantities.amounts import Amount
from ..quantities.dates import find_dates
from ..quantities.times import Offsets, TimeWords, parse_time
from .amendments import is_amended
from .contracts import day_first
from .due_dates import date_named, due_date
from .whole_quantities import amounts_at, around, times_at, widened

# Beside a time, these show that it is one of two, or only the start of the day's name.
_CHOICE_BEFORE = re.compile(r"(?i)\b(?:later|latest|last)\s+(?:to\s+occur\s+)?of\b[^.;]*$")
_CHOICE_AFTER = re.compile(r"(?i)[^.;]*?\b(?:whichever\s+(?:\w+\s+){1,2}la[ts]|if\s+later)")
_GOES_ON = re.compile(r"\s+(?:of|in\s+which|following|after)\b|['’]s")


class Time(NamedTuple):
    """What the words of a time say. Whatever they leave open is None.

    kind: "deadline", "notice", "duration", "frequency" or "vague".
    starting_point: The event or date that it counts from.
    before: Whether it lies before its starting point or its date.
    date: The day on which it falls or ends.
    due: The last day on which a deadline or a notice can be met.
    """

    kind: str
    amount: int | float | None = None
    unit: str | None = None
    business_days: bool = False
    starting_point: Span | None = None
    before: bool = False
    date: datetime.date | None = None
    due: datetime.date | None = None


def read_time(span: Span) -> tuple[Span, TimeWords]:
    """The time with no quantity cut, and its words. What stands around them may unsettle it."""
    span = widened(span, times_at(span))
    words = parse_time(span.text)
    lead, rest = around(span)
    is_cut = _GOES_ON.match(rest) and not span.text[-1:].isdigit()
    is_choice = _CHOICE_BEFORE.search(lead) or _CHOICE_AFTER.match(rest)
    is_open = is_cut or is_choice or is_amended(span)
    return span, words._replace(is_settled=False) if is_open else words


def parse_duty_time(span: Span) -> Time:
    span, words = read_time(span)
    amount, unit, business_days = words.period or (None, None, False)
    start = _locate(span, words.start)
    if not words.is_settled:
        date = None
    elif words.day is not None:
        date = _read_day(span, words.day)
    else:
        date = due_date(span.doc, amount, unit, business_days, start, words.before)
    due = None if date is None or words.due is None else date + datetime.timedelta(words.due)
    return Time(words.kind, amount, unit, business_days, start, words.before, date, due)


def due_dates(modality: str, times: Iterable[Span]) -> list[datetime.date | None]:
    """For each of a duty's times, the last day on which to act. "Shall not sell before 1 May"
    has none."""
    is_act = modality in ("obligation", "permission")
    return [parse_duty_time(time).due if is_act else None for time in times]


def parse_duty_amount(span: Span) -> Amount:
    """Of several amounts that differ, only what they share."""
    found = amounts_at(span)
    amounts = [match.amount for match in found if match.is_certain] or [m.amount for m in found]
    fields: list = [own[0] if len({*own}) == 1 else None for own in zip(*amounts, strict=True)]
    return Amount(*fields)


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


Span.set_extension("parsed_time", getter=parse_duty_time, force=True)
Span.set_extension("parsed_amount", getter=parse_duty_amount, force=True)
