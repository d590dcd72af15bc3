"""Between whole duties and the modality, party and deadline that a mention carries."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from . import duty_annotations as on_mentions
from .annotations import event_index, get_mentions
from .duty_quantities import parse_duty_time
from .duty_records import MODALITIES, TRIGGERS, Duty, get_duties, set_duties

_ACTION_TOKENS = 60
_SUBJECT_TOKENS = 20


def with_duties(doc: Doc) -> Doc:
    """The Doc itself or, if its pipeline reads no whole duties, a copy with its mentions'."""
    if TRIGGERS in doc.spans:
        return doc
    copy = doc.copy()
    set_duties(copy, duties_of_mentions(copy))
    return copy


def duties_of_mentions(doc: Doc) -> list[Duty]:
    """Mentions say nothing of topics or conditions, so the action is the rest of the clause."""
    duties = []
    for mention in get_mentions(doc):
        modality = on_mentions.get_modality(mention)
        if modality in MODALITIES:
            party, deadline = on_mentions.get_party(mention), on_mentions.get_deadline(mention)
            # With no party, the words before say what is meant: "The fee shall be paid".
            action = _widen(mention, _SUBJECT_TOKENS if party is None else 0, _ACTION_TOKENS)
            times = [] if deadline is None else [deadline]
            duties.append(Duty(modality, "other", mention, action, party, times=times))
    return duties


def update_mentions(doc: Doc, changed: Iterable[Span]) -> None:
    """Make the mentions at these triggers say what `doc._.duties` says now."""
    if on_mentions.DUTIES not in doc.spans:
        return
    index = event_index(doc)
    stale = {index.touching(trigger) for trigger in changed}
    duties = {index.touching(duty.trigger): duty for duty in reversed(get_duties(doc))}
    readings = []
    for i, mention in enumerate(get_mentions(doc)):
        if i not in stale:
            readings.append(_stored_reading(mention))
        elif duty := duties.get(i):
            readings.append(on_mentions.Duty(mention, duty.modality, duty.party, _deadline(duty)))
    on_mentions.set_duties(doc, readings)


def _widen(mention: Span, before: int, after: int) -> Span:
    doc, start, end = mention.doc, mention.start, mention.end
    while start > max(mention.start - before, 0) and not doc[start].is_sent_start:
        if doc[start - 1].text in (";", ":"):
            break
        start -= 1
    while end < min(mention.end + after, len(doc)) and not doc[end].is_sent_start:
        if doc[end].text == ";":
            break
        end += 1
    while end > mention.end and (doc[end - 1].is_space or doc[end - 1].text in (".", ",")):
        end -= 1
    return doc[start:end]


def _stored_reading(mention: Span) -> on_mentions.Duty:
    deadline = None
    if (words := on_mentions.get_deadline(mention)) is not None:
        deadline = on_mentions.Deadline(
            words,
            on_mentions.get_deadline_amount(mention),
            on_mentions.get_deadline_unit(mention),
            on_mentions.get_deadline_day_type(mention),
            on_mentions.get_deadline_start(mention),
        )
    modality, party = on_mentions.get_modality(mention), on_mentions.get_party(mention)
    return on_mentions.Duty(mention, modality, party, deadline)


def _deadline(duty: Duty) -> on_mentions.Deadline | None:
    for words in duty.times:
        time = parse_duty_time(words)
        if time.kind in ("deadline", "notice"):
            day_type = "business" if time.business_days else None
            unit = time.unit if time.unit in on_mentions.UNITS else None
            return on_mentions.Deadline(words, time.amount, unit, day_type, time.starting_point)
    return None
