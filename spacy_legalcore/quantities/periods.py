"""Whole periods, such as "thirty (30) business days" and "two years and six months"."""

import re
from fractions import Fraction
from typing import NamedTuple

from ..letters import in_plain_letters
from .dates import MONTH
from .numbers import (
    BLANK,
    DASH,
    LABEL,
    NUMBER,
    NUMBER_BEFORE,
    NUMBER_WORDS,
    ORDINAL_WORDS,
    TILDE,
    only_value,
    parse_number,
    read_number,
)

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
DAYS_IN = {"day": 1, "week": 7}
_MINUTES_IN = {"minute": 1, "hour": 60}

_GAP = rf"[{DASH}\s]{{0,40}}"
_AMOUNT = rf"(?:{NUMBER}|{BLANK})"
_UNITS = "minute|hour|day|week|fortnight|month|quarter|year"
_KINDS = (
    "business|working|work|banking|trading|calendar|consecutive|successive|additional|further|full"
    "|clear|contract|fiscal|complete|continuous|more|whole|renewal|lease|straight|cumulative"
    "|natural|uninterrupted|plan|previous|vacation"
    # Whose business days: "Domestic Business Days", "New York Banking Days".
    r"|(?:(?-i:[A-Z])[\w.-]+(?:\s+York|\s+Kong)?|euro-?dollar|domestic|local)"
    r"(?=\s{1,4}(?:business|banking|working))"
)
_PERIOD = re.compile(
    rf"""(?<![\w$/])(?<!\d[.,:])(?:
        (?P<half>(?:(?:an?|one){_GAP})?half{_GAP}(?:of\s+)?an?\b)
        |(?P<first>{_AMOUNT})(?:{_GAP}[(\[]\s{{0,2}}(?:(?P<second>{_AMOUNT})|[Il])\s{{0,2}}[)\]]?)?
        |[(\[]\s?(?P<bracketed>{_AMOUNT})\s?[)\]]
        |(?P<article>an?(?=\s))
    )
    (?P<kinds>(?:{_GAP}(?:{_KINDS})(?![a-z]),?){{0,3}}){_GAP}
    (?P<unit>(?a:{_UNITS}))(?P<plural>s|\(s\))?(?![^\W\d])""",
    re.IGNORECASE | re.VERBOSE,
)
_NTH_DAY = re.compile(
    rf"\b(?P<first>{ORDINAL_WORDS}|\d{{1,3}}(?:st|nd|rd|th))(?:\s*\((?P<second>\w+)\))?"
    rf"(?P<kinds>(?:{_GAP}(?:{_KINDS})\b){{0,2}})\s+day\b",
    re.IGNORECASE,
)
_UNIT = re.compile(_UNITS, re.IGNORECASE)
# "Within a month" counts one, but "$5 a month" and "the end of a month" do not.
_COUNTS = re.compile(
    r"(?:\b(?:within|(?<!other\s)than|least|for|(?:period|term)\s+of|up\s+to|by))\s*$", re.I
)
_COUNTED = re.compile(
    rf"(?i)['’]s\s+(?:\w+\s+){{0,2}}notice|\s+(?:and\s+\w+\s+(?:half|{_UNITS})|in\s+adv)"
)
_NO_COUNT = re.compile(r"[-\s]to[-\s](?:day|month|year)|\s+(?:in\s+which|that|which)\b", re.I)
_FRACTION = re.compile(r"\s*(?:of\b|per\s?cent|\([\d.]*[\d/¼¾]+%?\))", re.IGNORECASE)
_NAMES_IT = re.compile(
    r"(?i)(?:\b(?:section|article|clause|december|june|march|september|page\s+\d+\s+of)\s+"
    r"|[$£€]\s?)$"
)
_NUMBERED_THING = re.compile(rf"(?i)(?:\b(?:{LABEL}|{MONTH}|(?-i:Year))\s+|[$£€]\s?)$")
# "A year and a half", but not "a year and a half share".
_AND_A_HALF = re.compile(
    r"\s+and\s+a\s+half(?=\s*(?:[.,;:)]|$|(?:after|before|from|following|prior|later)\b))", re.I
)
_BARE = rf"(?:{NUMBER_WORDS}|\d{{1,3}})(?:\s*\(\d+\))?"
_FIRST_BARE = rf"(?<![\w.,/$])(?=({NUMBER_WORDS}|\d{{1,3}})){_BARE}"
_LOWER_END = re.compile(
    rf"(?i){_FIRST_BARE}(?:-?\s+(?:to|through|and)\s+|(?<=\d) ?[{DASH}{TILDE}] ?)\Z"
)
# "One, three or six months" and "5, 10, 15 years".
_OTHER_CHOICES = re.compile(
    rf"{_FIRST_BARE}(?:(?:-?,\s*{_BARE})*-?,?\s+or\s+|(?:,\s*{_BARE})+,\s*)\Z", re.I
)
# A way to count days, a street, a heading, a drawing, a time of day, "one year to the next".
_NO_AMOUNT = re.compile(
    r"30/36[05]|Half\s+[A-Z]|\d+\.\d+\.\d|0 [A-Z][a-z]+ [A-Z]|(?:\d\d\.\d\d|0\d\d\d)\s*hours"
    rf"|one day\s+in\b|(?<=from\s)one\s+(\w+\s+)?(?i:{_UNITS})\s+(in)?to\s+(another|the)\b"
)
# A day of the month that has lost its ending: "this 31 day of July".
_OF_MONTH = re.compile(rf"\s+of\s+{MONTH}", re.IGNORECASE)
# In a flattened table the unit opens the next label: "500 Year 2", "200 Hours in the year 8760".
_OPENS_LABEL = re.compile(rf"[A-Z][a-z]+(?:(?<!s) \d\d?(?!\S)| in (?:the|a) (?:{_UNITS}):? \d)")
# What precedes, and what opens, a page's number, "5.8 HOURS OF WORK" and "7 Hours of Work".
_LAYOUT = [
    (re.compile(r"(?i)(?:\n|\bpage>?)\s*-?\Z"), re.compile(r"\d+-?[^\S\n]*\n\s*\n")),
    (re.compile(r"[.\n]\s*\Z"), re.compile(r"\d+\.\d+\s+[A-Z]{3}")),
    (re.compile(r"\.\s*\n\s*\Z"), re.compile(r"\d+\s+[A-Z]\w+\s+(?i:of)\s+[A-Z]")),
]
_ORDINAL_LAST = re.compile(rf"{ORDINAL_WORDS}\s*$", re.IGNORECASE)
_RESTATED = re.compile(r"\s?\((\d+)\)")
_PLUS = re.compile(r",?\s+(?:(?:and|plus|&)\s+)?|,?\s+(?P<less>less|minus)\s+", re.IGNORECASE)
_REACH = 160
_BUSINESS = re.compile("business|work|banking|trading", re.IGNORECASE)


class Period(NamedTuple):
    """A length of time. The amount is None if it is blank, or its words and figures disagree."""

    amount: int | float | None
    unit: str
    business_days: bool = False

    @property
    def iso(self) -> str | None:
        """ISO 8601 in one unit, such as "P60D". It has no way to say business days."""
        if self.amount is None:
            return None
        if self.unit == "quarter":
            return Period(3 * self.amount, "month").iso
        return f"{'PT' if self.unit in _MINUTES_IN else 'P'}{self.amount:g}{self.unit[0].upper()}"


class PeriodMatch(NamedTuple):
    start: int
    end: int
    period: Period


@in_plain_letters
def find_periods(text: str, *, whole_ranges: bool = True) -> list[PeriodMatch]:
    """Every period in the text, whole, with its character offsets.

    whole_ranges (bool): Whether "30 to 60 days" is one period with no amount, or else "60 days".
    """
    found: list[PeriodMatch] = []
    searched = 0
    # Units are far quicker to find than the numbers before them.
    for unit in _UNIT.finditer(text):
        match = _PERIOD.search(text, max(searched, unit.start() - _REACH), unit.end() + 4)
        searched = unit.end()
        if match and _is_period(text, match):
            own = _read_period(text, match)
            for others in (_OTHER_CHOICES, _LOWER_END) if whole_ranges else (_OTHER_CHOICES,):
                own = _with_smaller(text, own, others, found[-1].end if found else 0)
            if found and (both := _added(text, found[-1], own)):
                found[-1] = both
            else:
                found.append(own)
    return found


@in_plain_letters
def find_nth_days(text: str) -> list[PeriodMatch]:
    """ "The tenth business day", as the period that leads up to it."""
    found: list[PeriodMatch] = []
    for day in re.finditer(r"day\b|Day\b|DAY\b", text):
        start = max(day.start() - _REACH // 2, found[-1].end if found else 0)
        if not (match := _NTH_DAY.search(text, start, day.end())):
            continue
        amounts = set(map(parse_number, filter(None, match.group("first", "second"))))
        amount = amounts.pop() if len(amounts) == 1 else None
        if NUMBER_BEFORE.search(text, max(match.start() - _REACH, 0), match.start()):
            amount = None
        period = Period(amount, "day", bool(_BUSINESS.search(match["kinds"])))
        found.append(PeriodMatch(*match.span(), period))
    return found


def _is_period(text: str, match: re.Match[str]) -> bool:
    lead, kinds = text[max(match.start() - 40, 0) : match.start()], match["kinds"].lower().split()
    if match["unit"].lower() == "quarter" and not kinds and _FRACTION.match(text, match.end()):
        return False
    if _NO_AMOUNT.match(text, match.start()):
        return False
    if _is_day_of_month(text, match, lead) or _is_label(text, match, lead):
        return False
    if match["article"]:
        if match["plural"] or _NO_COUNT.match(text, match.end()):
            return False
        is_more = {"further", "additional"} & {*kinds} or _COUNTED.match(text, match.end())
        is_part = re.search(r"(?i)(?:years?|months?)\s+(?:and|plus|less)\s+$", lead)
        is_plain = not {"calendar", "fiscal", "contract", "lease", "plan"} & {*kinds}
        is_plain &= match["unit"].lower() != "quarter"
        return bool(is_more or is_part or is_plain and (not match.start() or _COUNTS.search(lead)))
    # "The thirty-sixth month" and "the tenth (10) day" count nothing.
    if _ORDINAL_LAST.search(match["first"] or match["bracketed"] and lead or ""):
        return False
    if match["second"] or match["half"]:
        return True
    # "The 2027 calendar year", and the number of a heading: "1.4 Business Day".
    words = match[0][len(match["first"] or match["bracketed"]) :].strip("()[] \xa0\t\r\n")
    is_numbered = re.match(r"\d+\.\d|\(\d+\)|.*\n\s*\n", match[0], re.DOTALL)
    is_heading = words.istitle() and is_numbered is not None
    is_heading = is_heading or words.isupper() and not match["plural"] and "." in match[0]
    is_year = re.fullmatch(r"(?:19|20)\d\d", match["first"] or "") and "hour" not in words.lower()
    is_heading = is_heading and not (match["plural"] and "." not in match[0])
    return not (is_year or is_heading or _NAMES_IT.search(lead))


def _is_day_of_month(text: str, match: re.Match[str], lead: str) -> bool:
    if match["unit"].lower() != "day" or match["plural"]:
        return False
    rest = text[match.end() : match.end() + 40]
    is_definite = re.search(r"(?i)\b(?:the|this)\s*$", lead) and match[0][:3].lower() != "one"
    return bool(is_definite and re.match(r"(?i)\s+of\b", rest) or _OF_MONTH.match(rest))


def _is_label(text: str, match: re.Match[str], lead: str) -> bool:
    first = match["first"] or "a"
    if first in "•●":
        return match["unit"].istitle() and not match["second"]
    # Columns headed "year 1 year 2 year 3".
    rest = text[match.end() : match.end() + 40]
    if lead.split()[-1:] == [match["unit"]] and not match["plural"] and re.match(r"\s+\d", rest):
        return True
    if any(before.search(lead) and own.match(text, match.start()) for before, own in _LAYOUT):
        return True
    is_cell = not first[0].isalpha() and first != "1" and "-" not in match[0]
    return is_cell and bool(_OPENS_LABEL.match(text, match.start("unit")))


def _read_period(text: str, match: re.Match[str]) -> PeriodMatch:
    unit, end = match["unit"].lower(), match.end()
    stated = list(filter(None, match.group("first", "second", "bracketed")))
    if len(stated) == 1 and stated[0][0].isalpha() and (figure := _RESTATED.match(text, end)):
        stated, end = [*stated, figure[1]], figure.end()
    if stated:
        amounts = set.intersection(*map(read_number, stated))
    else:
        amounts = {Fraction(1, 2 if match["half"] else 1)}
    if match["plural"] and re.fullmatch(r"\d+/\d+", match["first"] or ""):
        amounts = set()  # "365/366 days" is either, and no fraction.
    # "Two five-year terms" are counted, but "one eighty days" and "1 4 days" are garbled.
    lead = text[max(match.start() - _REACH, 0) : match.start()]
    after_number = NUMBER_BEFORE.search(lead) or re.search(r"[a-z] \(\d+\)\s+$", lead)
    if re.match(r"\d\s", match[0]) and not _NUMBERED_THING.search(lead[:-2]):
        after_number = after_number or re.search(r"(?<!\S)\d \Z", lead)
    if len(stated) == 1 and match["plural"] and after_number:
        amounts = amounts if "and" in after_number[0].split() else set()
    if half := _AND_A_HALF.match(text, end):
        amounts, end = {amount + Fraction(1, 2) for amount in amounts}, half.end()
    if unit == "fortnight":
        amounts, unit = {2 * amount for amount in amounts}, "week"
    period = Period(only_value(amounts), unit, bool(_BUSINESS.search(match["kinds"])))
    return PeriodMatch(match.start(), end, period)


def _with_smaller(
    text: str, own: PeriodMatch, others: re.Pattern[str], reached: int
) -> PeriodMatch:
    """Smaller numbers that share the period's unit leave it no one amount."""
    lower = others.search(text, max(own.start - 50, reached), own.start)
    if not lower or _NUMBERED_THING.search(text, max(lower.start() - 20, 0), lower.start()):
        return own
    number = parse_number(lower[1])
    if number is None or number >= (own.period.amount or 0):
        return own
    return PeriodMatch(lower.start(), own.end, own.period._replace(amount=None))


def _added(text: str, first: PeriodMatch, second: PeriodMatch) -> PeriodMatch | None:
    """Larger and smaller units as one period. Months and days add up to no one amount."""
    link = _PLUS.fullmatch(text, first.end, second.start)
    large, small = first.period, second.period
    units = _UNITS.split("|")
    if not link or large.unit == "quarter" or units.index(large.unit) <= units.index(small.unit):
        return None
    # "Seven days, 24 hours a day" and "after one year, 30 days' notice" are two periods.
    rest = text[second.end : second.end + 12]
    is_other = re.match(r"(?i)['’]|s?\s+(?:a|per|each|prior|written|notice)\b", rest)
    is_bare = not link[0].strip(", \xa0\t\r\n")
    if is_bare and (is_other or (large.unit, small.unit) != ("year", "month")):
        return None
    amount = None
    for sizes in (MONTHS_IN, DAYS_IN, _MINUTES_IN):
        if {large.unit, small.unit} <= sizes.keys() and large.amount and small.amount:
            more = -small.amount if link["less"] else small.amount
            amount = large.amount * (sizes[large.unit] // sizes[small.unit]) + more
    if large.business_days or small.business_days:
        amount = None
    return PeriodMatch(first.start, second.end, small._replace(amount=amount))
