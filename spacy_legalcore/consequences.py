"""`what_follows`: the duties that an event sets off, and when each is due."""

from datetime import date, datetime

from spacy.tokens import Doc, Span

from .annotations.causes import get_event_type
from .annotations.clocks import clock_dates, find_clock
from .annotations.duties import Duty, get_duties
from .annotations.events import get_cluster
from .annotations.stored_causes import (
    CAUSES,
    EFFECTS,
    EVENT_TYPES,
    SOURCES,
    causes_naming,
    distinct,
)
from .annotations.table import Entry, Mark
from .errors import AnnotationError, LegalCoreError
from .records import DutyRow, Record, duty_rows

# Each happens to a contract only once, whichever clause speaks of it.
_SINGLE_EVENTS = ("commencement", "termination", "expiry")


def what_follows(doc: Doc, event: str | Duty | Span, *, on: date | None = None) -> list[DutyRow]:
    """The rows of `duty_rows` for the duties that an event sets off, in document order.

    event (Union[str, Duty, Span]): A type such as "invoice", the duty or right whose performance
        is the event, or a mention of it.
    on (Optional[date]): The day of the event. The times that count from it get their dates.
    """
    if CAUSES.key not in doc.spans:
        raise AnnotationError(
            'The Doc has no spans["causes"], since its pipeline has no event_causes. '
            "Run en_legalcore over it, or assign to doc._.causes."
        )
    if on is not None and not isinstance(on, date):
        raise LegalCoreError(f"`on` must be a datetime.date, not {on!r}.")
    day = on.date() if isinstance(on, datetime) else on
    by_trigger: dict[tuple[int, int], list[Mark]] = {}
    for entry in _causes_of(doc, event):
        for trigger in entry.parts[EFFECTS]:
            by_trigger.setdefault(trigger[:2], []).append(entry.head)
    rows = []
    for duty, row in zip(get_duties(doc), duty_rows(doc), strict=True):
        if causes := by_trigger.get((row["start"], row["end"])):
            rows.append(row)
            if day is not None:
                _add_dates(row, duty, causes, day)
    return rows


def narrow_record(record: Record, doc: Doc, after: str | None, on: str | None) -> Record:
    """The record with only the duties that a type of event sets off, and the mentions in them."""
    if after is None:
        return record
    rows = what_follows(doc, after, on=date.fromisoformat(on) if on else None)
    inside = {at for row in rows for at in range(row["action_start"], row["action_end"])}
    events = [event for event in record["events"] if event["start"] in inside]
    return {**record, "after": {"type": after, "on": on}, "duties": rows, "events": events}


def _add_dates(row: DutyRow, duty: Duty, causes: list[Mark], day: date) -> None:
    for time, time_row in zip(duty.times, row["times"], strict=True):
        if clock := next(filter(None, (find_clock(duty, time, own) for own in causes)), None):
            dates = clock_dates(clock, time, day)
            time_row["date"], time_row["due"] = (own.isoformat() if own else None for own in dates)
    row["due"] = min(filter(None, (time["due"] for time in row["times"])), default=None)


def _causes_of(doc: Doc, event: str | Duty | Span) -> list[Entry]:
    if isinstance(event, str):
        if event not in EVENT_TYPES:
            raise LegalCoreError(f"{event!r} is not one of: {', '.join(EVENT_TYPES)}.")
        return [entry for entry in CAUSES.read(doc) if entry.head.label == event]
    if not isinstance(event, Duty | Span):
        raise LegalCoreError(
            f"The event must be a type, a Duty or a mention, not a {type(event).__name__}. "
            "For a right to terminate, give right.duty."
        )
    span = event.trigger if isinstance(event, Duty) else event
    if span.doc is not doc:
        raise AnnotationError(f"{span.text!r} belongs to another Doc.")
    if isinstance(event, Duty):
        return causes_naming(doc, Mark.of(span), SOURCES)
    return _causes_of_mention(span)


def _causes_of_mention(mention: Span) -> list[Entry]:
    """Those that its cluster names or provides for. With no such tie, all of its type."""
    doc, kind = mention.doc, get_event_type(mention)
    cluster = [Mark.of(span) for span in get_cluster(mention) or [mention]]

    def is_mentioned(mark: Mark) -> bool:
        return any(own.start < mark.end and mark.start < own.end for own in cluster)

    triggers = [*filter(is_mentioned, (Mark.of(duty.trigger) for duty in get_duties(doc)))]
    entries = CAUSES.read(doc)
    # "Termination for breach" holds mentions of two events.
    named = [e for e in entries if is_mentioned(e.head) and kind in (None, e.head.label)]
    if not named and not triggers:
        return _causes_of(doc, kind) if kind else []
    found = named + [entry for mark in triggers for entry in causes_naming(doc, mark, SOURCES)]
    # What follows any termination follows this one too. A duty says more exactly which it is.
    for own in [] if triggers else named:
        sources = set(distinct(own.parts[SOURCES]))
        if sources or own.head.label in _SINGLE_EVENTS:
            same = (entry for entry in entries if entry.head.label == own.head.label)
            found += [entry for entry in same if sources <= set(distinct(entry.parts[SOURCES]))]
    return found
