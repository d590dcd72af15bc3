"""Dates in any usual spelling. A date that the words do not settle has no value."""

import re
from calendar import monthrange
from datetime import date
from typing import NamedTuple

from ..letters import in_plain_letters
from .numbers import BLANK, NUMBER_WORDS, ORDINAL_WORDS, parse_number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?a:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
# Conversion from PDF parts a raised ending: "1s t".
_ENDING = r"[\s_]{0,2}(?:s ?t|n ?d|r ?d|t ?h)(?![a-z])"
_DAY = rf"(?:\d\d?(?!\d|[.,:/]\d{{1,3}}\b)(?:{_ENDING})?|{ORDINAL_WORDS})"
_YEAR = rf"(?:(?:19|2[01])\d\d(?!\d|[.,]\d{{3}})|(?=two\s+thousand){NUMBER_WORDS})"
_OPEN_YEAR = rf"(?:(?:19|20)\d?\s?{BLANK}|(?:19|20)\d?_|{BLANK})"
# A form that was filled in keeps its rules and brackets: "__3rd__ day of [May], 2027".
_GAP = r"[\s_\[\]]{0,24}"
_BEFORE_YEAR = rf"\.?{_GAP}(?:,{_GAP})?(?:(?:of|in\s+the\s+year(?:\s+of)?|A\.D\.,?)\s+)?"
_FORMS = [
    re.compile(rf"(?<![^\W_])(?:{form})", re.IGNORECASE)
    for form in (
        rf"(?P<day>end)\s+of\s+(?:the\s+month\s+of\s+)?(?P<month>{MONTH})"
        rf"{_BEFORE_YEAR}(?P<year>{_YEAR})",
        rf"(?:(?P<day>{_DAY}|last)(?:\s\(\d\d?\w\w\))?|{BLANK}(?:th)?)?{_GAP}day\s{{1,4}}of{_GAP}"
        rf"(?:(?P<month>{MONTH})|{BLANK})(?:{_BEFORE_YEAR}(?:(?P<year>{_YEAR})|{_OPEN_YEAR}))?",
        rf"(?P<day>{_DAY})\.?{_GAP}(?:of\s{{1,4}})?(?P<month>{MONTH})"
        rf"{_BEFORE_YEAR}(?:(?P<year>{_YEAR})|{_OPEN_YEAR}(?!{_GAP}\d))",
        rf"(?P<month>{MONTH})\.?,?{_GAP}(?:the\s)?(?P<day>{_DAY})"
        rf"(?:{_BEFORE_YEAR}(?:(?P<year>{_YEAR})|{_OPEN_YEAR}))?",
        rf"(?P<day>\d\d?)[-/.](?P<month>{MONTH})[-/.](?P<year>{_YEAR}|\d\d\b)",
        rf"(?P<day>{_DAY})\s{{1,4}}(?:of\s{{1,4}})?(?P<month>{MONTH})",
        rf"(?:(?P<month>{MONTH})(?:\s{{0,4}}{BLANK})?|{BLANK}(?:\s{{0,4}}(?:{BLANK}|\d\d?))?"
        r"(?=\s?,))"
        rf"{_BEFORE_YEAR}(?:(?P<year>{_YEAR})|(?=19|20){_OPEN_YEAR})",
    )
]
_NUMERIC = re.compile(
    r"(?=\d)(?<![^\W_])(?<!\d[-/.])"
    r"(?:(?P<iso>(?:19|2[01])\d\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)"
    r"|(?P<first>\d\d?)(?:\s?/\s?|-|(?P<dot>\.))(?P<second>\d\d?)(?:\s?/\s?|[-.])"
    r"(?P<year>(?:19|2[01])\d\d|(?(dot)(?!)|\d\d)))(?!\d|[-/.]\d)"
)
_ANCHOR = re.compile(rf"(?<![a-z]){MONTH}|day\s+of\s*[_\[*●]|[_\]*●]\s?,\s*(?:19|20)", re.I)
_STATED_ORDER = re.compile(r"\b(?:(dd)[-/.]mm|mm[-/.]dd)[-/.]yy", re.IGNORECASE)
_REACH = 100
# As in POSIX, "68" is 2068 and "69" is 1969.
_PIVOT = 69


class DateMatch(NamedTuple):
    """The words of a date. The value is None if they are incomplete, impossible or ambiguous."""

    start: int
    end: int
    value: date | None


@in_plain_letters
def find_dates(text: str, *, day_first: bool | None = None) -> list[DateMatch]:
    """Every date in the text, in order, with its character offsets.

    day_first (Optional[bool]): How to read 03/04/2027. With None, it has no value.
    """
    found = [
        DateMatch(*match.span(), _read_numeric(match, day_first))
        for match in _NUMERIC.finditer(text)
        if match["iso"] or _readings(match)
    ]
    reached = 0
    for anchor in _ANCHOR.finditer(text):
        if anchor.start() >= reached and (match := _written_at(text, anchor, reached)):
            reached = match.end()
            start = match.end() - len(match[0].lstrip())
            found.append(DateMatch(start, reached, _read_written(match)))
    return sorted(found, key=lambda match: match.start)


def parse_date(text: str, *, day_first: bool | None = None) -> date | None:
    """The value of the first date in the text."""
    found = find_dates(text, day_first=day_first)
    return found[0].value if found else None


def infer_day_first(text: str) -> bool | None:
    """Whether the text puts the day first, going by "31/12/2027" or "dd/mm/yyyy".

    RETURNS (Optional[bool]): None if it gives no such sign, or both kinds.
    """
    orders = {match[1] is not None for match in _STATED_ORDER.finditer(text)}
    for match in _NUMERIC.finditer(text):
        if not match["iso"] and len(readings := _readings(match)) == 1:
            orders.update(readings)
    return orders.pop() if len(orders) == 1 else None


def _written_at(text: str, anchor: re.Match[str], reached: int) -> re.Match[str] | None:
    """The fullest reading of the words around a month, or around the blank for one."""
    start, end = max(reached, anchor.start() - _REACH), anchor.end() + _REACH
    matches = [
        match
        for form in _FORMS
        for match in form.finditer(text, start, end)
        if match.start() <= anchor.start() < match.end()
        # The verb "may" stands next to numbers too.
        and (match["month"] not in ("may", "mar", "march") or match.groupdict().get("year"))
    ]
    # In "Section 2 May 5, 2027" the day that stands by the year wins.
    return max(matches, key=lambda match: (match.end(), -match.start()), default=None)


def _read_written(match: re.Match[str]) -> date | None:
    day, month, year = map(match.groupdict().get, ("day", "month", "year"))
    if not (day and month and year and (year_number := parse_number(year)) is not None):
        return None
    full_year, month_number = _full_year(int(year_number)), _MONTHS.index(month[:3].lower()) + 1
    if day.lower() in ("last", "end"):
        return _date(full_year, month_number, monthrange(full_year, month_number)[1])
    figures = re.match(r"\d+", day)
    return _date(full_year, month_number, int(figures[0] if figures else parse_number(day) or 0))


def _readings(match: re.Match[str]) -> dict[bool, date]:
    """The real dates that the figures can be, by whether the day comes first."""
    first, second, year = map(int, match.group("first", "second", "year"))
    year = _full_year(year)
    readings = {True: _date(year, second, first), False: _date(year, first, second)}
    return {day_first: value for day_first, value in readings.items() if value}


def _read_numeric(match: re.Match[str], day_first: bool | None) -> date | None:
    if match["iso"]:
        return _date(*map(int, match.group("iso", "month", "day")))
    readings = _readings(match)
    if len(values := set(readings.values())) == 1:
        return values.pop()
    return None if day_first is None else readings[day_first]


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year >= _PIVOT else 2000)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
