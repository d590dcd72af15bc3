"""Parts of duties that cut no quantity.

Quantities are found in the text around a Span, which only selects among them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..quantities.amounts import AmountMatch, find_amounts
from ..quantities.columns import find_column_amounts
from ..quantities.currencies import infer_currencies
from ..quantities.dates import find_dates
from ..quantities.periods import find_nth_days, find_periods
from ..tables import part_cells
from .contracts import CONTRACTS
from .duties import Duty
from .span_rows import cached, cached_text

_REACH = 250
_CUE_BEFORE = re.compile(
    r"(?i)\b(?:(?:on\s+or\s+|not\s+)?(?:before|prior\s+to|after)|by|within|until|at\s+least"
    r"|(?:not?\s+)?(?:later|earlier|less|more)\s+than)\s+(?:the\s+)?$"
)


def snap_quantities(duty: Duty) -> Duty:
    """The duty with no quantity cut. Its amounts are the whole ones that they touch, and the
    sums of money in its action."""
    doc, action = duty.action.doc, _uncut(duty.action)
    amounts = [_span(doc, *match[:2]) for match in amounts_at(action) if _is_money(match)]
    return replace(
        duty,
        action=action,
        conditions=_merged(map(_uncut, duty.conditions)),
        times=_merged(map(_whole_time, duty.times)),
        amounts=_merged(amounts + whole_amounts(duty.amounts)),
    )


def amounts_in(span: Span) -> list[Span]:
    return [_span(span.doc, *match[:2]) for match in amounts_at(span) if match.is_certain]


def times_in(span: Span) -> list[Span]:
    """Its dates and periods, without their opening words."""
    return [_span(span.doc, *match[:2]) for match in times_at(span)]


def whole_amounts(spans: Iterable[Span]) -> list[Span]:
    amounts = []
    for span in spans:
        found = amounts_at(span)
        found = [match for match in found if match.is_certain] or found
        amounts += [_span(span.doc, *match[:2]) for match in found] or [_uncut(span)]
    return _merged(amounts)


def _is_money(match: AmountMatch) -> bool:
    return match.is_certain and match.amount.value is not None


def around(span: Span) -> tuple[str, str]:
    text = _quantities(span.doc).text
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
            found = [*found, *find_column_amounts(source[start:end], meanings)]
            found.sort(key=lambda match: match.start)
            self.amounts += [m._replace(start=start + m.start, end=start + m.end) for m in found]


_quantities = cached(CONTRACTS.key)(_Quantities)


def _touched(span: Span, found: list) -> list:
    first = bisect_right(found, span.start_char, key=lambda match: match.end)
    return found[first : bisect_left(found, span.end_char, key=lambda match: match.start)]


def amounts_at(span: Span) -> list[AmountMatch]:
    return _touched(span, _quantities(span.doc).amounts)


def times_at(span: Span) -> list:
    return [match for found in _quantities(span.doc).times for match in _touched(span, found)]


def widened(span: Span, found: list) -> Span:
    start = min([span.start_char, *(match.start for match in found)])
    return _span(span.doc, start, max([span.end_char, *(match.end for match in found)]))


def _uncut(span: Span) -> Span:
    return widened(span, times_at(span) + [m for m in amounts_at(span) if m.is_certain])


def _whole_time(time: Span) -> Span:
    """With its opening words: "1 May" is not the time of "before 1 May"."""
    if not (found := times_at(time)):
        return time
    time = widened(time, found)
    lead = around(time)[0][-40:]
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
