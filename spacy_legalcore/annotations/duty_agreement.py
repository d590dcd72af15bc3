"""Keeps the modality, party and deadline of each mention in step with `doc._.duties`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span

from ..quantities.times import parse_time
from .duties import MODALITIES, TRIGGERS, Duty, get_duties, set_duties
from .events import get_mentions
from .mention_readings import DUTIES, Deadline, Extent, Reading, get_readings, set_readings

# What stands between "use" and "disclose" in "use, reverse engineer or otherwise disclose".
_JOINER = r"(?:\s*(?:[,/]|\b(?:and|or|nor)\b))++\s*"
_VERB = r"(?!(?:the|an?|any|all|its|their|such|of|in|for|by|with|if|to)\b)[^\W\d_]++(?:-\w++)*+"
_JOINED = re.compile(
    rf"(?: (?:up|out|off|over|of|to|with))?(?:{_JOINER}{_VERB}(?:\s+{_VERB})??)*{_JOINER}"
    r"(?:(?:otherwise|\w+ly)\s+)*(?:(?:reverse|re|sub)[-\s]+)?",
    re.IGNORECASE,
)
# After one of these, a verb has another sense than its duty: "cease to use".
_REVERSES = re.compile(
    r"\b(?:not?|never|without|ceas\w+|stop\w*|discontinu\w+|desist\w*|refrain\w*|abstain\w*"
    r"|forbear\w*|avoid\w*|prevent\w*|prohibit\w*|forbid\w*|fail\w*|refus\w+|declin\w+|omit\w*"
    r"|neglect\w*|suspend\w*)\b",
    re.IGNORECASE,
)
_SETS_LIMIT = re.compile(r"\b(?:within|by|later\s+than|or\s+(?:before|prior))\b", re.IGNORECASE)
_LIMITS_OBLIGATION = re.compile(r"\b(?:before|prior\s+to)\b|^on\b.*(?:\d|da(?:y|te))", re.I | re.S)
_MAX_GAP = 40


def agree_with_duties(
    doc: Doc, readings: Iterable[Reading], duties: list[Duty] | None = None
) -> list[Reading]:
    """Correct what the rules say of the mentions. A Doc without `spans["duties"]` needs nothing.

    A duty's trigger, and the verbs that share its sense, get its modality, party and deadline.
    No other mention is left with one of the four modalities of duties.

    duties: The Doc's own, in order, which saves reading them back.
    """
    if TRIGGERS not in doc.spans:
        return list(readings)
    by_start = {reading.mention.start: reading for reading in readings}
    mentions = get_mentions(doc)
    owners = _find_owners(get_duties(doc) if duties is None else duties, mentions)
    return [
        _correct(mention, by_start.get(mention.start, Reading(mention)), owners.get(i))
        for i, mention in enumerate(mentions)
    ]


def assign_duties(doc: Doc, duties: Iterable[Duty]) -> None:
    """Replace `doc._.duties`, and correct the mentions if they have been read."""
    readings = get_readings(doc)
    set_duties(doc, duties)
    if DUTIES in doc.spans:
        set_readings(doc, agree_with_duties(doc, readings))


def _find_owners(duties: list[Duty], mentions: list[Span]) -> dict[int, Duty]:
    """For each mention, the duty that it triggers, or else the last one whose action holds it."""
    ends = [mention.end for mention in mentions]

    def touching(span: Span) -> Iterator[int]:
        i = bisect_right(ends, span.start)
        while i < len(mentions) and mentions[i].start < span.end:
            yield i
            i += 1

    owners = {i: duty for duty in duties for i in touching(duty.action)}
    return owners | {i: duty for duty in reversed(duties) for i in touching(duty.trigger)}


def _correct(mention: Span, reading: Reading, duty: Duty | None) -> Reading:
    is_ruled = reading.modality in MODALITIES
    modality = None if is_ruled else reading.modality
    if duty is None:
        return reading._replace(modality=modality)
    if _shares_sense(mention, reading, duty):
        return Reading(mention, duty.modality, duty.party, _choose_deadline(duty, reading))
    time = _same_time(duty, reading)
    party = duty.party if is_ruled else reading.party
    return Reading(mention, modality, party, None if time is None else _to_deadline(time))


def _shares_sense(mention: Span, reading: Reading, duty: Duty) -> bool:
    doc, trigger = mention.doc, duty.trigger
    if _overlap(mention, trigger):
        return True
    first, last = (trigger, mention) if trigger.start < mention.start else (mention, trigger)
    if last.start - first.end > _MAX_GAP:
        return False
    between = first[-1].whitespace_ + doc[first.end : last.start].text_with_ws
    if _JOINED.fullmatch(between):
        return not re.search(r"(?i)\b(?:not|never)\b", between)
    # Only the rules see a chain, as in "use best efforts to sell".
    return reading.modality == duty.modality and not _REVERSES.search(first.text + between)


def _choose_deadline(duty: Duty, reading: Reading) -> Deadline | None:
    time = _same_time(duty, reading)
    if time is None:
        time = next((time for time in duty.times if _is_deadline(time.text, duty.modality)), None)
    return None if time is None else _to_deadline(time)


def _same_time(duty: Duty, reading: Reading) -> Span | None:
    limit = reading.deadline
    return next((time for time in duty.times if limit and _overlap(time, limit.span)), None)


def _is_deadline(text: str, modality: str) -> bool:
    """By assets/duties/guide.md, which is narrower than the kinds of time."""
    words = parse_time(text)
    if words.kind not in ("deadline", "notice"):
        return False
    if modality == "prohibition" and text.lower().startswith("within"):
        return False  # It says how long the ban lasts.
    if words.period or (words.kind == "deadline" and _SETS_LIMIT.search(text)):
        return True
    return modality == "obligation" and _LIMITS_OBLIGATION.search(text) is not None


def _to_deadline(time: Span) -> Deadline:
    text = time.text
    words = parse_time(text)
    if words.kind == "frequency" or words.day is not None:
        return Deadline(time)
    amount, unit, is_business = words.period or (None, None, False)
    start, length = None, text
    if words.start is not None:
        first, last = (time.start_char + offset for offset in words.start)
        start = time.doc.char_span(first, last, alignment_mode="expand")
        length = text[: words.start[0]]
    is_calendar = unit is not None and "calendar" in length.lower()
    day_type = "business" if is_business else "calendar" if is_calendar else None
    return Deadline(time, amount, unit, day_type, start)


def _overlap(a: Span | Extent, b: Span | Extent) -> bool:
    return a.start < b.end and b.start < a.end


Doc.set_extension("duties", getter=get_duties, setter=assign_duties, force=True)
