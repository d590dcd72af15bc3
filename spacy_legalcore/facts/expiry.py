"""Work out the end of a contract's first term from the words that are tagged in its clauses."""

import re
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from ..quantities.calendars import last_day_of_term, shift_date
from .key_dates import CHOICE, KeyDates, Value
from .tags import Tag, Tags
from .term_uses import term_key
from .text import Extent

# What joins a length to the day from which it is counted.
_FROM = re.compile(
    r"(?: date| period| term)?(?: ?\([^()]{0,40}\))?,? (?:immediately )?"
    r"(?:(?P<after>after|following)|from(?: and (?:after|including))?"
    r"|(?P<starts>commencing|beginning|starting)(?: on| with| from| as of)?"
    r"|(?<=[yYeE] )of) ",
    re.IGNORECASE,
)
_ANNIVERSARY = re.compile(r"(?:.{0,30}?)anniversary", re.IGNORECASE)
_SAME_START = re.compile(r"(?:that|such|said) date|its (?:start|commencement)")
_STARTS_ON = re.compile(
    r"\b(?:commenc\w+|begin\w*|start\w*|effective|takes? effect) (?:on|upon|when|with|as of) ", re.I
)
_MATURITY = re.compile(r'((?:\w+ ){0,4})Maturity Date"?(?: shall)?(?::| mean| -)', re.IGNORECASE)
_WHOLE_LOAN = ("", "final", "scheduled", "stated")
# A clause whose odds are this much lower than the likeliest's casts no doubt on it.
_DOUBT = 1 / 15
_SCORE = attrgetter("score")


class Expiry(NamedTuple):
    """What one clause says. `is_open`: it lasts until an event, or for ever."""

    clause: Tag
    start: Value | None
    end: Value | None
    length: Value | None
    is_open: bool
    is_perpetual: bool


def read_clauses(dates: KeyDates, tags: Tags, start: Value | None) -> list[Expiry]:
    """The clauses on the term, the likeliest first. An attachment's count if the body has none.

    start: From when a length is counted, unless a clause says otherwise.
    """
    clauses = {tag.extent: tag for tag in sorted(tags.get("term", "perpetual"), key=_SCORE)}
    own = sorted(dates.contract.in_body(list(clauses.values())), key=_SCORE, reverse=True)
    # A sentence beside the clause may say when the term starts.
    places = [own[0].extent] if own else []
    for first, last in places[:]:
        around = map(dates.contract.sentence_at, (last + 1, max(first - 2, 0)))
        places += [sentence for sentence in around if tags.get("start", within=sentence)]
    stated = next(filter(None, (_own_start(dates, tags, place) for place in places)), None)
    return [_read(dates, tags, clause, stated or start) for clause in own]


def choose_expiry(dates: KeyDates, clauses: list[Expiry]) -> Expiry | None:
    """The one that the likely clauses agree on. It has no day if they differ."""
    clauses = [own for own in clauses if own.end or own.is_open]
    if loan := _maturity(dates, clauses):
        return loan
    likely = [own for own in clauses if _odds(own.clause) >= _DOUBT * _odds(clauses[0].clause)]
    dated = [own for own in likely if own.end and own.end.day]
    # A period that starts when another has ended is a renewal.
    first_end = min((own.end.day for own in dated if own.end and own.end.day), default=date.max)
    dated = [
        own for own in dated if not (own.start and own.start.day and own.start.day > first_end)
    ]
    if not dated or likely[0].is_open:
        return next(iter(likely), None)
    # A written day is surer than a counted one.
    best = min(dated, key=lambda own: bool(own.end and own.end.computed))
    days = [own.end.day for own in dated if own.end and own.end.day]
    if (max(days) - min(days)).days > 1 or any(own.is_perpetual for own in likely):
        return best._replace(end=best.end and Value(None, best.end.source))
    return best._replace(length=best.length or next((o.length for o in likely if o.length), None))


def _maturity(dates: KeyDates, clauses: list[Expiry]) -> Expiry | None:
    """When a loan falls due before any extension, or the last of several."""
    names = ((_MATURITY.search(dates.text, *own.clause.extent), own) for own in clauses)
    ends = {" ".join(term_key(name[1])).removeprefix("the "): own for name, own in names if name}
    whole = [own for name, own in ends.items() if name in _WHOLE_LOAN and own.end and own.end.day]
    parts = [own for name, own in ends.items() if "extended" not in name]
    return max(whole or parts, key=lambda own: own.end and own.end.day or date.max, default=None)


def _read(dates: KeyDates, tags: Tags, clause: Tag, start: Value | None) -> Expiry:
    extent = clause.extent
    own_start = _own_start(dates, tags, extent)
    live = [
        tag
        for tag in tags.get("end", "length", within=extent)
        if tags.score("deleted", tag.extent) < min(tag.score, 0.9)
    ]
    ends = [dates.counted(dates.written(tag.extent)) for tag in live if tag.label == "end"]
    lengths = [tag.extent for tag in live if tag.label == "length"]
    choice = CHOICE.search(dates.text, *extent)
    if choice or not ends:
        ends += [_counted_end(dates, tags, length, own_start or start) for length in lengths]
    end = _choose(dates, ends, choice, extent) if ends else None
    is_perpetual = tags.score("perpetual", extent) > max((tag.score for tag in live), default=0)
    is_open = is_perpetual or tags.score("open_end", extent) > 0
    if is_open or (end and dates.is_past(end, own_start or start)):
        end = Value(None, end.source if end else extent)
    periods = (dates.period(own) for own in lengths if not _anniversary(dates, own))
    length = None if is_perpetual else next(periods, None)
    return Expiry(clause, own_start, end, length, is_open, is_perpetual)


def _choose(dates: KeyDates, ends: list[Value], choice: re.Match | None, clause: Extent) -> Value:
    """ "The earlier of" a date and an event ends by that date. "The later of" them is unknown."""
    days = sorted({end.day: end for end in reversed(ends) if end.day}.items())
    unknown = Value(None, ends[0].source)
    if not days or (choice and choice["later"] and len(days) < 2):
        return unknown
    if choice:
        return days[-1 if choice["later"] else 0][1]
    is_latest = re.search(r"(?i)maturity date|extend", dates.contract.words(clause))
    return days[-1][1] if is_latest or (days[-1][0] - days[0][0]).days < 2 else unknown


def _own_start(dates: KeyDates, tags: Tags, clause: Extent) -> Value | None:
    """When a clause says that the term starts, be it on a date or an event."""
    lengths = tags.get("length", within=clause)
    links = [link for tag in lengths if (link := _link(dates, tag.extent))]
    origins = [link.end() for link in links if not link["starts"]]
    for tag in tags.get("start", within=clause):
        if not any(0 <= tag.start - origin < 20 for origin in origins):
            return dates.counted(_day_at(dates, tag.extent))
    if cue := _STARTS_ON.search(dates.text, *clause):
        return dates.leading(cue.end(), clause.end) or Value(None, clause)
    return None


def _day_at(dates: KeyDates, words: Extent) -> Value:
    """A tag may stop short of the end of "the date of this Agreement"."""
    own = dates.written(words)
    is_written = own.source != words or re.search(r"\d", dates.contract.words(words))
    return own if is_written else dates.leading(words.start, len(dates.text)) or Value(None, words)


def _anniversary(dates: KeyDates, length: Extent) -> Extent | None:
    start = length.start
    if dates.text.startswith("anniversary", start):
        start = dates.text.rfind(" ", 0, max(start - 1, 0)) + 1
    match = _ANNIVERSARY.match(dates.text, start, length.end + len(" (10th) anniversary"))
    return match and Extent(*match.span())


def _link(dates: KeyDates, length: Extent) -> re.Match[str] | None:
    words = _anniversary(dates, length) or dates.period(length).source
    return _FROM.match(dates.text, words.end)


def _counted_end(dates: KeyDates, tags: Tags, length: Extent, start: Value | None) -> Value:
    anniversary, period = _anniversary(dates, length), dates.period(length)
    link = _link(dates, length)
    source = anniversary or period.source
    if link and not _SAME_START.match(dates.text, link.end()):
        start = dates.leading(link.end(), len(dates.text))
        tagged = tags.get("start", within=Extent(link.end(), link.end() + 20))
        start = start or (_day_at(dates, tagged[0].extent) if tagged else None)
        source = source._replace(end=max(source.end, start.source.end if start else link.end() - 1))
    day = None
    if start and start.day and anniversary:
        day = dates.day_of(f"{dates.contract.words(anniversary)} of origin", start.day)
        return dates.counted(Value(day, source, True))
    if start and start.day and period.period:
        count = shift_date if link and link["after"] else last_day_of_term
        day = count(start.day, period.period, calendar=dates.calendar)
    return Value(day, source, day is not None)


def _odds(tag: Tag) -> float:
    return tag.score / max(1 - tag.score, 0.004)
