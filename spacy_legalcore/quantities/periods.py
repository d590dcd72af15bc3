"""Numbers in words or figures, and periods such as "thirty (30) business days"."""

import re
from typing import NamedTuple

from text_to_num import alpha2digit

from ..numerals import TENS, UNDER_TWENTY, ordinal

# A space to fill in, or words that were struck out: "____", "[***]", "[●]".
BLANK = (
    r"(?:\[[^\[\]\w]{0,40}+\]|\[(?:_{1,40}+|(?i:x+|redacted))\]|\{\*+\}|_{2,80}+|\*{2,80}+|[●•])"
)

_TENS = "|".join(TENS)
_CARDINAL = rf"(?:{_TENS}|{'|'.join(UNDER_TWENTY)}|zero|hundred|thousand)\b"
_ORDINAL = "|".join(map(ordinal, [*range(1, 20), *range(20, 100, 10)]))
ORDINAL_WORDS = rf"(?:(?:{_TENS})[-‐‑–\s]{{1,3}})?(?:{_ORDINAL})\b"
NUMBER_WORDS = (
    rf"(?:a\s+(?=hundred))?{_CARDINAL}"
    rf"(?:(?:[-‐‑–\s]{{1,4}}|(?<=dred|sand)\s+and\s+){_CARDINAL}){{0,6}}"
)
_HALF = r"[-‐‑–\s]+and[-‐‑–\s]+(?:a|one)[-‐‑–\s]+half"
_ONE_HALF = (
    r"(?:(?:an?|one)[-‐‑–\s]{1,4})?half[-‐‑–\s]{1,4}(?:of\s{1,4})?an?\b"
    r"|(?:an?|one)[-‐‑–\s]{1,4}half"
)
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+|\d{1,5})(?:\.\d{1,3})?"
_AMOUNT = rf"(?:(?:{NUMBER_WORDS}|{_FIGURE})(?:{_HALF})?|{BLANK})"
_UNITS = "minute|hour|day|week|fortnight|month|quarter|year"
_KINDS = (
    "business|working|work|banking|trading|calendar|consecutive|successive|additional|further|full"
    "|clear|contract|fiscal|complete|continuous|more|whole|renewal|lease"
    # Whose business days: "Domestic Business Days", "New York Banking Days".
    r"|(?:domestic|euro-?(?:dollar|currency)|libor|target|local|london|new\s{1,4}york|u\.?s\.?)"
    r"(?=\s{1,4}(?:business|banking|working))"
)
_PERIOD = re.compile(
    rf"""(?<![\w.,$/])(?:
        (?P<first>{_AMOUNT})(?:\s{{0,4}}[(\[]\s{{0,2}}(?:(?P<second>{_AMOUNT})|[Il])\s{{0,2}}[)\]])?
        |\(\s?(?P<bracketed>{_AMOUNT})\s?\)
        |(?P<article>{_ONE_HALF}|an?(?=\s))
    )
    (?P<kinds>(?:[-‐‑–\s]{{0,4}}(?:{_KINDS})\b,?){{0,3}})[-‐‑–\s]{{0,4}}
    (?P<unit>(?a:{_UNITS}))(?:s|\(s\))?(?![^\W\d])""",
    re.IGNORECASE | re.VERBOSE,
)
_UNIT = re.compile(_UNITS, re.IGNORECASE)
# After "a day" or "a month", these show that nothing is counted.
_NO_COUNT = re.compile(r"s|[-\s]to[-\s](?:day|month|year)", re.IGNORECASE)
# "A year and a half", but not "a year and a half share".
_AND_A_HALF = re.compile(
    r"\s+and\s+a\s+half(?=\s*(?:[.,;:)]|$|(?:after|before|from|following|prior|later)\b))", re.I
)
_REACH = 120
_BUSINESS = re.compile("business|work|banking|trading", re.IGNORECASE)
_ISO_UNITS = {"day": "D", "week": "W", "month": "M", "year": "Y"}
_ISO_TIME_UNITS = {"minute": "M", "hour": "H"}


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
        if self.unit in _ISO_TIME_UNITS:
            return f"PT{self.amount:g}{_ISO_TIME_UNITS[self.unit]}"
        return f"P{self.amount:g}{_ISO_UNITS[self.unit]}"


class PeriodMatch(NamedTuple):
    start: int
    end: int
    period: Period


def parse_number(text: str) -> int | float | None:
    """The value of "1,000", "2.5", "forty-five", "two and a half", "3rd" or "third"."""
    text = " ".join(re.sub("[‐‑–]", "-", text).lower().split())
    text, halves = re.subn(rf"{_HALF}$", "", text)
    figure = re.fullmatch(rf"(?:a )?({_FIGURE})(?:st|nd|rd|th)?", alpha2digit(text, "en", 0))
    if figure is None:
        return None
    value = float(figure[1].replace(",", "")) + halves / 2
    return int(value) if value.is_integer() else value


def find_periods(text: str) -> list[PeriodMatch]:
    """Every period in the text, with its character offsets."""
    found: list[PeriodMatch] = []
    searched = 0
    # Units are far quicker to find than the numbers before them.
    for unit in _UNIT.finditer(text):
        match = _PERIOD.search(text, max(searched, unit.start() - _REACH), unit.end() + 4)
        searched = unit.end()
        if match and not (match["article"] and _NO_COUNT.match(text, match.end("unit"))):
            period, end = _read_period(match), match.end()
            if period.amount and (half := _AND_A_HALF.match(text, end)):
                more = 1 if match["unit"].lower() == "fortnight" else 0.5
                period, end = period._replace(amount=period.amount + more), half.end()
            found.append(PeriodMatch(match.start(), end, period))
    return found


def parse_period(text: str) -> Period | None:
    """The first period in the text."""
    found = find_periods(text)
    return found[0].period if found else None


def _read_period(match: re.Match[str]) -> Period:
    stated = filter(None, match.group("first", "second", "bracketed"))
    article = (match["article"] or "").lower()
    amounts = {0.5 if "half" in article else 1} if article else set(map(parse_number, stated))
    amount = amounts.pop() if len(amounts) == 1 else None
    unit = match["unit"].lower()
    if unit == "fortnight":
        return Period(amount and 2 * amount, "week")
    return Period(amount, unit, unit == "day" and _BUSINESS.search(match["kinds"]) is not None)
