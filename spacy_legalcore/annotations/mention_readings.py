"""The modality, party and deadline of each event mention: views of `doc._.duties`."""

import re
from bisect import bisect_right
from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..quantities.times import parse_time
from .contracts import contract_at
from .duties import DUTIES, Duty, get_duties
from .events import EVENTS, mention_rows
from .span_rows import cached, cached_text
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
    """Each field is an extension of Span."""

    modality: str | None = None
    party: Mark | None = None
    deadline: Mark | None = None
    deadline_start: Mark | None = None
    deadline_amount: int | float | None = None
    deadline_unit: str | None = None
    deadline_day_type: str | None = None


_ByOffsets = dict[tuple[int, int], _Reading]


@cached(EVENTS, *DUTIES.keys, *STORED_READINGS.keys)
def _readings(doc: Doc) -> tuple[_ByOffsets, _ByOffsets]:
    """By the character offsets of the mentions, and of their deadlines."""
    mentions = [(row.start_char, row.end_char) for row in mention_rows(doc)]
    stored = _stored(doc)
    # A contract that an earlier release read keeps that release's values.
    old = {contract_at(doc, start) for start, _ in stored}
    viewed = _viewed(doc, [m for m in mentions if not old or contract_at(doc, m[0]) not in old])
    by_mention = viewed | {m: stored[m] for m in mentions if m in stored}
    return by_mention, {own.deadline[:2]: own for own in by_mention.values() if own.deadline}


def _viewed(doc: Doc, mentions: list[tuple[int, int]]) -> _ByOffsets:
    def touching(span: Span) -> list[tuple[int, int]]:
        first = bisect_right(mentions, span.start_char, key=lambda mention: mention[1])
        return mentions[first : bisect_right(mentions, (span.end_char, 0))]

    text = cached_text(doc)
    joined: _ByOffsets = {}
    conditions: _ByOffsets = {}
    triggers: _ByOffsets = {}
    for duty in reversed(get_duties(doc)):
        reading, trigger = _of_duty(duty), duty.trigger
        triggers |= dict.fromkeys(touching(trigger), reading)
        for condition in duty.conditions:
            conditions |= dict.fromkeys(touching(condition), _Reading("condition"))
        for start, end in touching(duty.action):
            gap = min(end, trigger.end_char), max(start, trigger.start_char)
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
    return _Reading(*reading[:3], start, amount, unit, day_type)


def _is_deadline(text: str, modality: str) -> bool:
    words = parse_time(text)
    if words.kind not in ("deadline", "notice"):
        return False
    if modality == "prohibition" and text.lower().startswith("within"):
        return False  # It says how long the ban lasts.
    if words.period or (words.kind == "deadline" and _SETS_LIMIT.search(text)):
        return True
    return modality == "obligation" and _LIMITS_OBLIGATION.search(text) is not None


def _stored(doc: Doc) -> _ByOffsets:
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


def read_mention(mention: Span) -> dict[str, Any]:
    """The value of each of this module's extensions."""
    return _values(mention.doc, _readings(mention.doc)[0].get(Mark.of(mention)[:2]))


def _values(doc: Doc, reading: _Reading | None) -> dict[str, Any]:
    fields = (reading or _Reading())._asdict()
    return {k: own.to_span(doc) if isinstance(own, Mark) else own for k, own in fields.items()}


def _get(name: str, span: Span) -> Any:
    """The parts of a deadline answer on a mention and on its deadline alike."""
    (by_mention, by_deadline), offsets = _readings(span.doc), Mark.of(span)[:2]
    reading = by_mention.get(offsets)
    if reading is None and name.startswith("deadline_"):
        reading = by_deadline.get(offsets)
    return _values(span.doc, reading)[name]


for _name in _Reading._fields:
    Span.set_extension(_name, getter=partial(_get, _name), force=True)
