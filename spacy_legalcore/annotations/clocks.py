"""Which of a duty's times count from one of its causes, and their dates once it has happened."""

import re
from bisect import bisect_left
from datetime import date, timedelta
from typing import NamedTuple

from spacy.tokens import Span

from ..quantities.days import count_from, read_day
from ..quantities.periods import Period
from .causes import mention_types
from .contracts import chosen_calendar
from .duties import Duty
from .duty_quantities import read_time
from .events import event_index
from .span_rows import cached_text
from .stored_causes import EFFECTS, causes_naming
from .table import Mark

# What may stand before an event's words without naming another day.
_LEAD = re.compile(
    r"(?>(?:\W|\b(?:the|an?|any|such|said|that|this|its|their|his|her|each|it|of|on|which|date|day"
    r"|time|effective|occurrence|receipt|receiv\w+|written|notice|notification|applicable|relevant"
    r"|valid|correct|proper|undisputed|earl(?:y|ier)|sooner|other|(?:\w+\W+){1,6}or"
    r"|\w+['’]s|(?-i:[A-Z])\w+)\b)*)",
    re.IGNORECASE,
)
_ANOTHER_DAY = re.compile(
    r"(?i)\b(?:(?:week|month|quarter|year)s?|days|anniversary|day\s+(?:after|before|following)"
    r"|(?:later|latest|last|earlier|earliest|first)\s+(?:of|to)|period\s+(?:in|during|after)"
    r"|and|provided|after|following|before|prior)\b"
)
_POINTS_BACK = re.compile(
    r"(?i)(?:the\s+(?:date|occurrence)\s+of\s+)?(?:such|that|said)\s+(?:date|event|occurrence)\W*"
)
_BARE = re.compile(r"(?i).*\b(?:hour|day|week|month|year)s?(?:\s+there(?:after|of|from))?\W*", re.S)
# "Within the delivery time" is a stretch of unknown length, and not the day of delivery.
_STRETCH = re.compile(r"(?i)\bwithin\s+(?!\s*the\s+da(?:y|te)\b)")
_NOTICE = re.compile(r"(?i)\bnoti[cf]")
_EITHER = re.compile(r"(?i)[^.;]{0,40}\bor\b[^.;,]{0,40}|\s*[,/]\s*")
# Notice of these comes first, so counting it from the event would give too late a date.
_ANNOUNCED = ("termination", "expiry")


class Clock(NamedTuple):
    """A time that starts at an event.

    period: How long after the event, or before it. None on the day itself.
    origin: The words that the period counts from, if they name another day than the event's, as
        "the end of the month in which the invoice is received" does.
    event: The end of `origin`, from the words that name the event.
    due: As in `TimeWords`.
    """

    period: Period | None
    before: bool
    due: int | None
    origin: str = ""
    event: str = ""


def find_clock(duty: Duty, time: Span, cause: Mark) -> Clock | None:
    """None unless the time surely counts from this cause of the duty."""
    time, words = read_time(time)
    if words.kind in ("frequency", "vague") or not words.is_settled:
        return None
    due = words.due if duty.modality in ("obligation", "permission") else None
    clock = Clock(None if words.day else words.period, words.before, due)
    offsets = words.day or words.start
    if offsets is None:
        is_bare = words.kind == "deadline" and words.period and _BARE.fullmatch(time.text)
        return clock if is_bare and _is_sole(duty, cause) else None
    if not (words.day or words.period):
        return None
    if words.day and any(cue.end() == words.day[0] for cue in _STRETCH.finditer(time.text)):
        return None
    start, end = (time.start_char + offset for offset in offsets)
    text = cached_text(time.doc)
    if _POINTS_BACK.fullmatch(text, start, end):
        return clock if _is_sole(duty, cause) else None
    named = _named_at(time, cause, start, end)
    if named is None or (cause.label in _ANNOUNCED and _NOTICE.search(text, start, end)):
        return None
    # The longest ending that is the event's own day. What precedes it counts from that day.
    for word in re.compile(r"(?<!\S)\S").finditer(text, start, end):
        at = word.start()
        lead = _LEAD.match(text, at, max(at, named))
        if lead and lead.end() >= named and not _ANOTHER_DAY.search(text, at, end):
            if at == start:
                return clock
            clock = clock._replace(origin=text[start:end], event=text[at:end])
            return clock if _origin_day(clock, date(2001, 1, 1), "US") else None
        if at >= named and (named > start or at >= cause.end):
            break
    return None


def clock_dates(clock: Clock, time: Span, day: date) -> tuple[date | None, date | None]:
    """The day on which the time falls or ends, and the last day to act."""
    calendar = chosen_calendar(time)
    found = _origin_day(clock, day, calendar) if clock.origin else day
    if found and clock.period:
        before = clock.before
        found = count_from(clock.origin, found, clock.period, before=before, calendar=calendar)
    if found is None or clock.due is None or found == date.min:
        return found, None
    return found, found + timedelta(clock.due)


def _origin_day(clock: Clock, day: date, calendar: str | None) -> date | None:
    event = " ".join(clock.event.lower().split()).strip(" .,;")
    # `read_day` knows one verb for the month "in which" something happens.
    origin = re.sub(r"(?i)\s+(?:falls|occurs)\W*$", "", clock.origin)
    origin += " occurs" * bool(re.search(r"(?i)\b(?:in|during)\s+which\b", origin))
    event = re.sub(r" (?:falls|occurs)$", "", re.sub(r"^(?:which |of |the )+", "", event))

    def resolve(words: str) -> date | None:
        return day if words == event else None

    return read_day(origin, resolve, calendar=calendar)


def _named_at(time: Span, cause: Mark, start: int, end: int) -> int | None:
    """Where, in a starting point, the cause's words begin, or a mention of its type."""
    if cause.start < end and start < cause.end:
        return max(cause.start, start)
    rows, types = event_index(time.doc).rows, mention_types(time.doc)
    first, last = (bisect_left(rows, at, key=lambda row: row.start_char) for at in (start, end))
    return next((rows[i].start_char for i in range(first, last) if types[i] == cause.label), None)


def _is_sole(duty: Duty, cause: Mark) -> bool:
    """Whether each other cause is the same words, or stands in its place: "or expiry"."""
    doc = duty.trigger.doc
    for other, *_ in causes_naming(doc, Mark.of(duty.trigger), EFFECTS):
        gap = min(other.end, cause.end), max(other.start, cause.start)
        if gap[0] < gap[1] and not _EITHER.fullmatch(cached_text(doc), *gap):
            return False
    return True
