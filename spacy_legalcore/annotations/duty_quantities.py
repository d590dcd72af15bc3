"""`span._.parsed_time` and `span._.parsed_amount`, and parts of duties that cut no quantity.

Quantities are found in the text around a Span, which only selects among them.
"""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..quantities.amounts import Amount, AmountMatch, find_amounts
from ..quantities.columns import find_column_amounts
from ..quantities.currencies import infer_currencies
from ..quantities.dates import find_dates
from ..quantities.periods import find_nth_days, find_periods
from ..quantities.times import Offsets, TimeWords, parse_time
from ..tables import part_cells
from .amendments import is_amended
from .contracts import CONTRACTS, day_first
from .due_dates import date_named, due_date
from .duties import Duty
from .span_rows import cached_index, cached_text

_REACH = 250
_CUE_BEFORE = re.compile(
    r"(?i)\b(?:(?:on\s+or\s+|not\s+)?(?:before|prior\s+to|after)|by|within|until|at\s+least"
    r"|(?:not?\s+)?(?:later|earlier|less|more)\s+than)\s+(?:the\s+)?$"
)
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
    span = _widened(span, _times_at(span))
    words = parse_time(span.text)
    lead, rest = _around(span)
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
    found = _amounts_at(span)
    amounts = [match.amount for match in found if match.is_certain] or [m.amount for m in found]
    fields: list = [own[0] if len({*own}) == 1 else None for own in zip(*amounts, strict=True)]
    return Amount(*fields)


def snap_quantities(duty: Duty) -> Duty:
    """The duty with no quantity cut. Its amounts are the whole ones that they touch, and the
    sums of money in its action."""
    doc, action = duty.action.doc, _uncut(duty.action)
    amounts = [_span(doc, *match[:2]) for match in _amounts_at(action) if _is_money(match)]
    return replace(
        duty,
        action=action,
        conditions=_merged(map(_uncut, duty.conditions)),
        times=_merged(map(_whole_time, duty.times)),
        amounts=_merged(amounts + whole_amounts(duty.amounts)),
    )


def amounts_in(span: Span) -> list[Span]:
    return [_span(span.doc, *match[:2]) for match in _amounts_at(span) if match.is_certain]


def times_in(span: Span) -> list[Span]:
    """Its dates and periods, without their opening words."""
    return [_span(span.doc, *match[:2]) for match in _times_at(span)]


def whole_amounts(spans: Iterable[Span]) -> list[Span]:
    amounts = []
    for span in spans:
        found = _amounts_at(span)
        found = [match for match in found if match.is_certain] or found
        amounts += [_span(span.doc, *match[:2]) for match in found] or [_uncut(span)]
    return _merged(amounts)


def _is_money(match: AmountMatch) -> bool:
    return match.is_certain and match.amount.value is not None


def _around(span: Span) -> tuple[str, str]:
    text = cached_index(span.doc, (CONTRACTS.key,), _Quantities).text
    start, end = span.start_char, span.end_char
    return text[max(start - _REACH, 0) : start], text[end : end + _REACH]


class _Quantities:
    """The whole amounts, periods and dates of a Doc, each kind in order."""

    def __init__(self, doc: Doc) -> None:
        source = cached_text(doc)
        self.text = text = part_cells(source)
        self.times: list[list] = [find_periods(text), find_nth_days(text), find_dates(text)]
        self.amounts: list[AmountMatch] = []
        starts = [0, *(contract.head.start for contract in CONTRACTS.read(doc)[1:])]
        for start, end in pairwise([*starts, len(text)]):
            meanings = infer_currencies(text[start:end])
            found = find_amounts(text[start:end], meanings)
            found = sorted(
                [*found, *find_column_amounts(source[start:end], meanings)],
                key=lambda match: match.start,
            )
            self.amounts += [m._replace(start=start + m.start, end=start + m.end) for m in found]


def _touched(span: Span, found: list) -> list:
    first = bisect_right(found, span.start_char, key=lambda match: match.end)
    return found[first : bisect_left(found, span.end_char, key=lambda match: match.start)]


def _amounts_at(span: Span) -> list[AmountMatch]:
    return _touched(span, cached_index(span.doc, (CONTRACTS.key,), _Quantities).amounts)


def _times_at(span: Span) -> list:
    kinds = cached_index(span.doc, (CONTRACTS.key,), _Quantities).times
    return [match for found in kinds for match in _touched(span, found)]


def _widened(span: Span, found: list) -> Span:
    start = min([span.start_char, *(match.start for match in found)])
    return _span(span.doc, start, max([span.end_char, *(match.end for match in found)]))


def _uncut(span: Span) -> Span:
    return _widened(span, _times_at(span) + [m for m in _amounts_at(span) if m.is_certain])


def _whole_time(time: Span) -> Span:
    """With its opening words: "1 May" is not the time of "before 1 May"."""
    if not (found := _times_at(time)):
        return time
    time = _widened(time, found)
    lead = _around(time)[0][-40:]
    cue = _CUE_BEFORE.search(f"{lead}{time[0].text} ") or _CUE_BEFORE.search(lead)
    start = time.start_char - max(len(lead) - cue.start(), 0) if cue else time.start_char
    return _span(time.doc, start, time.end_char)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = span.doc[merged[-1].start : max(span.end, merged[-1].end)]
        else:
            merged.append(span)
    return merged


def _span(doc: Doc, start: int, end: int) -> Span:
    return doc.char_span(start, end, alignment_mode="expand") or doc[:0]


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
