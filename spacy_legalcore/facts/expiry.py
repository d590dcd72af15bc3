"""Read the end of a contract's first term from its clause."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from ..quantities.calendars import shift_date
from ..quantities.periods import ORDINAL_WORDS, Period, parse_number
from .key_dates import KeyDates
from .renewal import AUTOMATIC, BLANK_LENGTH, ENDLESS, RENEWS, is_notice
from .signing import THIS_CONTRACT
from .text import Extent
from .values import Value

_CUE = re.compile(
    r"\b(?:(?P<end>until|till|through|thru|(?<!prior )to(?= (?:the )?$)|end(?:s|ing)?|expir\w+"
    r"|terminat(?:es?|ing|ion date)|conclud\w+|ceases?)"
    r"|commenc\w+|begin\w*|start\w*|effective(?! date)|from|as of|dated)\b|(?P<dash>(?<=\d) ?- ?$)",
    re.IGNORECASE,
)
END_NAME = re.compile(
    r"\b(?:(?:Initial|Scheduled|Stated|Lease) )?(?:Expiration|Expiry|Termination|End) Date\b"
)
_ANNIVERSARY = re.compile(
    r"(?:(?P<eve>day (?:immediately )?(?:before|preceding|prior to))|"
    r"(?P<moved>in which|following|after))?"
    rf"(?: the)? (?P<number>{ORDINAL_WORDS}|\d\d?(?:st|nd|rd|th)|\w+(?=[- ](?:\(\d+\)[- ])?year))"
    r"(?: ?\([\w ]{1,6}\))?(?:[- ](?:year|annual))? anniversary(?: date)?(?P<of> (?:of|from)\b)?",
    re.IGNORECASE,
)
_COUNTED_FROM = re.compile(r"(?:anniversary of|after|following)(?: the)? $")
_ORIGIN = re.compile(
    r"(?: (?:period|term))?(?: ?\([^()]{0,40}\))?,? (?:immediately )?(?:(?P<after>after|following)"
    r"|from(?: and after)?|commencing|beginning|starting|to commence)\b",
    re.IGNORECASE,
)
_SAME_START = re.compile(
    rf" (?:(?:that|such|said) date|its (?:start|commencement)|(?=this){THIS_CONTRACT}(?! is))", re.I
)
_FOR = re.compile(
    r"(?: automatically)? (?:for|by(?! (?:\w+ )?(?:agree|consent|the part))|until)\b|(?<= )"
    r"(?:\w+ ){0,6}thereafter until"
)
CHOICE = re.compile(
    r"\b(?:(?P<later>later|latest|last to|longer)|earlier|earliest|sooner|first to) "
    r"(?:(?:to )?occur(?: of)?|of)\b",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"(?:(?! (?:and|unless|or)\b)(?:[^,;.(\n]|, \d{4})){0,80}(?<! )")


class Expiry(NamedTuple):
    end: Value
    length: Value | None = None
    is_perpetual: bool = False


def first_term(dates: KeyDates, clause: Extent) -> Extent:
    """A clause up to where it turns to renewals, passing over "unless extended"."""
    text = dates.text
    stated = [*dates.values.periods(*clause)[:1], *dates.values.dates(*clause)[-1:]]
    stated += [Value(None, Extent(*m.span())) for m in _ANNIVERSARY.finditer(text, *clause)]
    stated_by = min((value.source.end for value in stated), default=clause.end)
    for cue in RENEWS.finditer(text, *clause):
        is_automatic = AUTOMATIC.search(text, max(clause.start, cue.start() - 30), cue.end() + 15)
        is_plain = is_automatic or _FOR.match(text, cue.end()) or "to" in cue[0].split()
        if cue.start() >= stated_by or is_plain:
            return Extent(clause.start, cue.start())
    return clause


def read_expiry(dates: KeyDates, clause: Extent, calendar: str | None) -> Expiry | None:
    """None if the clause gives no date, no length and no sign that it has no end."""
    text, values = dates.text, dates.values
    lengths = (p for p in values.periods(*clause) if not is_notice(values, p))
    # "Such 60-day period" points back to one of notice or of cure.
    length = next((p for p in lengths if dates.contract.before(p.source.start, 5) != "such "), None)
    endless = ENDLESS.search(text, *clause)
    if length and endless and endless.start() < length.source.start:
        length = None
    ends = [*_written_ends(dates, clause), *anniversaries(dates, clause)]
    if not ends and length:
        ends = [_counted_end(dates, clause, length, calendar)]
    if not ends and (name := END_NAME.search(text, *clause)):
        named = dates.resolve(name.start(), clause.end)
        ends = [named] if named and named.day else []
    if ends:
        return Expiry(_choose(text, clause, ends), length)
    if endless:
        return Expiry(Value(None, Extent(*endless.span())), is_perpetual=True)
    blank = BLANK_LENGTH.search(text, *clause)
    return blank and Expiry(Value(None, Extent(*blank.span(1))))


def _choose(text: str, clause: Extent, ends: list[Value]) -> Value:
    """ "The earlier of" a date and an event ends by that date. "The later of" them is unknown."""
    choice = CHOICE.search(text, clause.start, min(end.source.start for end in ends))
    days = sorted((end for end in ends if end.day), key=lambda end: end.day or date.max)
    if choice and choice["later"]:
        unknown = Value(None, Extent(choice.start(), max(end.source.end for end in ends)))
        return days[-1] if len(days) > 1 else unknown
    return days[0] if choice and days else ends[0]


def _written_ends(dates: KeyDates, clause: Extent) -> list[Value]:
    ends = []
    reached = clause.start
    for value in dates.values.dates(*clause):
        lead = (max(reached, value.source.start - 90), value.source.start)
        cues = list(_CUE.finditer(dates.text, *lead))
        if cues and cues[-1].lastgroup and not _COUNTED_FROM.search(dates.text, *lead):
            ends.append(value)
        reached = value.source.end
    return ends


def anniversaries(dates: KeyDates, clause: Extent) -> list[Value]:
    ends = []
    for match in _ANNIVERSARY.finditer(dates.text, *clause):
        origin = _origin(dates, clause, match.end() if match["of"] else None)
        day = origin and shift_date(origin, Period(parse_number(match["number"]), "year"))
        day = day and day - timedelta(bool(match["eve"]))
        source = _phrase(dates.text, match.start("number"), match.end(), clause)
        ends.append(Value(None if match["moved"] else day, source, True))
    return ends


def _counted_end(dates: KeyDates, clause: Extent, length: Value, calendar: str | None) -> Value:
    link = _ORIGIN.match(dates.text, length.source.end, clause.end)
    source = _phrase(dates.text, length.source.start, link.end(), clause) if link else length.source
    origin, period = _origin(dates, clause, link and link.end()), length.period
    day = origin and period and shift_date(origin, period, calendar=calendar)
    if not (day and origin and period):
        return Value(None, source)
    # A term includes its first day, so two years from 1 March end on the last day of February.
    # So does a month from 31 January, which the shift has cut short already.
    is_cut_short = period.unit not in ("day", "week", "hour") and day.day < origin.day
    is_last_day = is_cut_short or (link and link["after"])
    return Value(day if is_last_day else day - timedelta(1), source, True)


def _origin(dates: KeyDates, clause: Extent, position: int | None) -> date | None:
    """The day from which a term is counted: that at `position`, or else the term's start."""
    if position is None or _SAME_START.match(dates.text, position):
        start = dates.start_in(clause) or dates.effective
    else:
        start = dates.resolve(position, clause.end)
    return start and start.day


def _phrase(text: str, start: int, end: int, clause: Extent) -> Extent:
    rest = _PHRASE.match(text, end, clause.end)
    return Extent(start, rest.end() if rest else end)
