"""The modality, party and deadline of each event mention: views of `doc._.duties`."""

import re
from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..quantities.times import parse_time
from .contracts import contract_at
from .duties import DUTIES, Duty, get_duties
from .events import EVENTS, mention_rows
from .span_rows import cached_index, cached_text
from .stored_readings import STORED_READINGS
from .table import Mark

# What stands between "use" and "disclose" in "use, reverse engineer or otherwise disclose".
_JOINER = r"(?:\s*(?:[,/]|\b(?:and|or|nor)\b))+\s*"
_VERB = (
    r"\b(?!(?:the|an?|any|all|its|their|such|of|in|for|by|with|if|to|and|n?or|not|never)\b)\w+\b"
)
_SHARES_SENSE = re.compile(
    rf"(?: (?:up|out|off|over|of|to|with))?(?:{_JOINER}{_VERB}(?:[-\s]+{_VERB})?)*{_JOINER}"
    r"(?:(?:otherwise|\w+ly)\s+)*(?:(?:reverse|re|sub)[-\s]+)?"
    r"|\s+(?:\w+\s+){0,4}(?:efforts|endeavou?rs)\s+to\s+",
    re.IGNORECASE,
)
_SETS_LIMIT = re.compile(r"\b(?:within|by|later\s+than|or\s+(?:before|prior))\b", re.IGNORECASE)
_LIMITS_OBLIGATION = re.compile(r"\b(?:before|prior\s+to)\b|^on\b.*(?:\d|da(?:y|te))", re.I | re.S)
_MAX_GAP = 250


class _Reading(NamedTuple):
    modality: str | None = None
    party: Mark | None = None
    deadline: Mark | None = None
    start: Mark | None = None
    amount: int | float | None = None
    unit: str | None = None
    day_type: str | None = None


class _Readings:
    """By the character offsets of the mentions, and of their deadlines."""

    def __init__(self, doc: Doc) -> None:
        mentions = [(row.start_char, row.end_char) for row in mention_rows(doc)]
        stored = _stored(doc)
        # A contract that an earlier release read keeps that release's values.
        old = {contract_at(doc, start) for start, _ in stored}
        viewed = _viewed(doc, [m for m in mentions if not old or contract_at(doc, m[0]) not in old])
        self.by_mention = viewed | {m: stored[m] for m in mentions if m in stored}
        self.by_deadline = {
            own.deadline[:2]: own for own in self.by_mention.values() if own.deadline
        }


def _viewed(doc: Doc, mentions: list[tuple[int, int]]) -> dict[tuple[int, int], _Reading]:
    def touching(span: Span) -> list[tuple[int, int]]:
        first = bisect_right(mentions, span.start_char, key=lambda mention: mention[1])
        return mentions[first : bisect_right(mentions, (span.end_char, 0))]

    text = cached_text(doc)
    joined, conditions, triggers = {}, {}, {}
    for duty in reversed(get_duties(doc)):
        reading, trigger = _of_duty(duty), duty.trigger
        triggers |= dict.fromkeys(touching(trigger), reading)
        for condition in duty.conditions:
            conditions |= dict.fromkeys(touching(condition), _Reading("condition"))
        for start, end in touching(duty.action):
            gap = (
                (trigger.end_char, start)
                if start > trigger.start_char
                else (end, trigger.start_char)
            )
            if 0 < gap[1] - gap[0] <= _MAX_GAP and _SHARES_SENSE.fullmatch(text, *gap):
                joined[start, end] = reading
    return joined | conditions | triggers


def _of_duty(duty: Duty) -> _Reading:
    reading = _Reading(duty.modality, None if duty.party is None else Mark.of(duty.party))
    time = next((time for time in duty.times if _is_deadline(time.text, duty.modality)), None)
    if time is None:
        return reading
    words = parse_time(time.text)
    reading = reading._replace(deadline=Mark.of(time))
    if words.day is not None:
        return reading
    amount, unit, is_business = words.period or (None, None, False)
    start = words.start and Mark(*(time.start_char + offset for offset in words.start))  # type: ignore[arg-type]
    is_calendar = unit and "calendar" in time.text[: words.start and words.start[0]].lower()
    day_type = "business" if is_business else "calendar" if is_calendar else None
    return reading._replace(start=start, amount=amount, unit=unit, day_type=day_type)


def _is_deadline(text: str, modality: str) -> bool:
    words = parse_time(text)
    if words.kind not in ("deadline", "notice"):
        return False
    if modality == "prohibition" and text.lower().startswith("within"):
        return False  # It says how long the ban lasts.
    if words.period or (words.kind == "deadline" and _SETS_LIMIT.search(text)):
        return True
    return modality == "obligation" and _LIMITS_OBLIGATION.search(text) is not None


def _stored(doc: Doc) -> dict[tuple[int, int], _Reading]:
    entries = STORED_READINGS.read(doc)
    claims = Counter(entry.head[:2] for entry in entries)
    readings = {}
    for head, parts, _ in entries:
        party, deadline, start = (next(iter(marks), None) for marks in parts)
        amount, unit, day_type = (deadline.value if deadline else "||").split("|")
        number = None if not amount else int(amount) if amount.isdecimal() else float(amount)
        modality = None if head.label == "none" else head.label
        own = _Reading(modality, party, deadline, start, number, unit or None, day_type or None)
        # Mentions that were merged into one token have no single reading.
        readings[head[:2]] = own if claims[head[:2]] == 1 else _Reading()
    return readings


def _find(span: Span, *, or_deadline: bool = False) -> _Reading:
    index = cached_index(span.doc, (EVENTS, *DUTIES.keys, *STORED_READINGS.keys), _Readings)
    offsets = (span.start_char, span.end_char)
    own = index.by_mention.get(offsets) or or_deadline and index.by_deadline.get(offsets)
    return own or _Reading()


def _to_span(span: Span, mark: Mark | None) -> Span | None:
    return None if mark is None else mark.to_span(span.doc)


def get_modality(span: Span) -> str | None:
    return _find(span).modality


def get_party(span: Span) -> Span | None:
    return _to_span(span, _find(span).party)


def get_deadline(span: Span) -> Span | None:
    return _to_span(span, _find(span).deadline)


def get_deadline_amount(span: Span) -> int | float | None:
    return _find(span, or_deadline=True).amount


def get_deadline_unit(span: Span) -> str | None:
    return _find(span, or_deadline=True).unit


def get_deadline_day_type(span: Span) -> str | None:
    return _find(span, or_deadline=True).day_type


def get_deadline_start(span: Span) -> Span | None:
    return _to_span(span, _find(span, or_deadline=True).start)


Span.set_extension("modality", getter=get_modality, force=True)
Span.set_extension("party", getter=get_party, force=True)
Span.set_extension("deadline", getter=get_deadline, force=True)
# These four answer on a mention and on its deadline alike.
Span.set_extension("deadline_amount", getter=get_deadline_amount, force=True)
Span.set_extension("deadline_unit", getter=get_deadline_unit, force=True)
Span.set_extension("deadline_day_type", getter=get_deadline_day_type, force=True)
Span.set_extension("deadline_start", getter=get_deadline_start, force=True)
