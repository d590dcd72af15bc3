"""The day that a phrase names, such as "ten days after the end of the month in which X falls"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from .calendars import Calendar, shift_date
from .dates import find_dates
from .numbers import ORDINAL_WORDS, parse_number
from .periods import MONTHS_IN, Period, find_nth_days, find_periods

_NTH = rf"(?P<nth>{ORDINAL_WORDS}|\d\d?(?:st|nd|rd|th))(?: ?\(\w+\))?"
_FILLER = re.compile(
    r"(?:the |close of business on |(?:date|day) (?:that|which) is |date falling )*"
)
_ANNIVERSARY = re.compile(
    rf"(?:{_NTH}(?:[- ]year| annual)?|(?P<years>.+?)) anniversary(?: date)? of "
)
_NEXT_DAY = re.compile(r"(?:next )?(?P<business>business )?day(?= )")
_FROM = re.compile(
    r" (?:immediately |next )?(?:(?P<before>before|prior to|preceding)|after|following|from|of) "
)
_PART_OF = re.compile(
    rf"(?:(?P<last>end|close|last(?P<business> business)? day)|beginning|start|{_NTH}(?: day)?) of "
)
# A bare quarter or year may be a fiscal one.
_UNIT = r"(?:the )?(?:calendar (?P<unit>month|quarter|year)|month)"
_AROUND = re.compile(rf"(?:{_UNIT}|that) (?:in|during) which (?P<day>.+) (?:falls|occurs)")
_NEXT = re.compile(rf"{_UNIT} (?:immediately |next )?(?:following|after) (?P<day>.+)")
_YEAR = re.compile(r"(?:the )?(?:(?:calendar )?year )?((?:19|20)\d\d)(?: calendar year)?")
_LONGEST = 300

Resolve = Callable[[str], date | None]


def read_day(
    words: str,
    resolve: Resolve = lambda words: None,
    *,
    day_first: bool | None = None,
    calendar: Calendar | None = None,
) -> date | None:
    """The day that the words name as a whole, or None.

    resolve (Callable): The day of a name, given in lower case and without "the".
    """
    words = " ".join(words.lower().split()).strip(" .,;")
    return _Reader(resolve, day_first, calendar).day(words) if len(words) <= _LONGEST else None


def count_from(
    origin: str, day: date, period: Period, *, before: bool, calendar: Calendar | None
) -> date | None:
    """Count from the day that `origin` names. Months from the end of a month end with a month."""
    is_end = re.match(r"(?i)(?:the\s+)?(?:end|close|last\s+day)\s+of", origin)
    if is_end and period.unit in MONTHS_IN and day < date.max and (day + timedelta(1)).day == 1:
        first = shift_date(day + timedelta(1), period, before=before)
        return first and first - timedelta(1)
    return shift_date(day, period, before=before, calendar=calendar)


@dataclass
class _Reader:
    resolve: Resolve
    day_first: bool | None
    calendar: Calendar | None

    def day(self, words: str) -> date | None:
        words = _FILLER.sub("", words, count=1)
        for written in find_dates(words.title(), day_first=self.day_first):
            if written[:2] == (0, len(words)) and written.value:
                return written.value
        return self.resolve(words) or self._counted(words) or self._in_stretch(words)

    def _counted(self, words: str) -> date | None:
        periods = {
            match.end: match.period
            for match in (*find_periods(words), *find_nth_days(words))
            if match.start == 0
        }
        if next_day := _NEXT_DAY.match(words):
            periods[next_day.end()] = Period(1, "day", bool(next_day["business"]))
        for end, period in periods.items():
            link = _FROM.match(words, end)
            # "The tenth day of" is a place in a month.
            if link and (link[0] != " of " or words[end - 1] == "s"):
                origin, before = words[link.end() :], bool(link["before"])
                day = self.day(origin)
                return day and count_from(
                    origin, day, period, before=before, calendar=self.calendar
                )
        if match := _ANNIVERSARY.match(words):
            count = Period(parse_number(match["nth"]), "year") if match["nth"] else None
            length = count or periods.get(match.end("years"))
            day = self.day(words[match.end() :])
            return day and length and shift_date(day, length)
        return None

    def _in_stretch(self, words: str) -> date | None:
        part = _PART_OF.match(words)
        stretch = part and self._stretch(words[part.end() :])
        if not part or not stretch:
            return None
        first, unit = stretch
        following = shift_date(first, Period(1, unit))
        if part["last"]:
            back = Period(1, "day", bool(part["business"]))
            return following and shift_date(following, back, before=True, calendar=self.calendar)
        day = shift_date(first, Period((parse_number(part["nth"] or "1") or 1) - 1, "day"))
        return day if day and following and day < following else None

    def _stretch(self, words: str) -> tuple[date, str] | None:
        """The first day of the month, quarter or year that the words name, and which it is."""
        if year := _YEAR.fullmatch(words):
            return date(int(year[1]), 1, 1), "year"
        if match := _NEXT.fullmatch(words):
            inner = self._stretch(match["day"])
            if inner and inner[1] != (match["unit"] or "month"):
                return None
            day = inner[0] if inner else self.day(match["day"])
            day = day and shift_date(day, Period(1, match["unit"] or "month"))
        elif match := _AROUND.fullmatch(words):
            day = self.day(match["day"])
        else:
            day = self.day(f"1 {words}") if re.fullmatch(r"[a-z]+,? \d{4}", words) else None
        unit = match and match["unit"] or "month"
        if day is None:
            return None
        return date(day.year, day.month - (day.month - 1) % MONTHS_IN[unit], 1), unit
