"""A Doc as plain rows, for JSONL, CSV, Parquet and the review page."""

import json
from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

from spacy.tokens import Doc, Span

from .annotations.amendments import is_amended
from .annotations.cause_rows import CauseFields, RightRow, cause_fields, right_rows
from .annotations.duties import TRIGGERS, Duty, get_duties
from .annotations.duty_quantities import due_dates, parse_duty_amount, parse_duty_time
from .annotations.events import EVENTS, EventIndex, get_event_score
from .annotations.excerpts import QUOTE_LIMIT, Clauses, quote
from .annotations.fact_rows import FactFields, fact_fields
from .annotations.facts import has_facts
from .annotations.mention_readings import read_mention
from .annotations.reviews import UNREVIEWED, review_statuses
from .annotations.sections import get_page, get_section, get_section_title
from .annotations.span_rows import cached_text
from .annotations.stored_causes import RIGHTS
from .annotations.wording import is_doubted, word_duty
from .errors import AnnotationError
from .language import language_warning

# Adding a field keeps the version. Removing one, or changing its meaning, needs a new one.
RECORD_VERSION = 1


class EventRow(TypedDict):
    """One mention. The order of the fields is that of the CSV columns."""

    section: str | None
    section_title: str | None
    page: int | None
    party: str | None
    modality: str | None
    text: str
    deadline: str | None
    deadline_amount: float | None
    deadline_unit: str | None
    deadline_day_type: str | None
    deadline_start: str | None
    clause: str
    clause_cut: bool
    cluster: int | None
    score: float | None
    link_score: float | None
    start: int
    end: int
    antecedent_offset: int | None
    clause_offset: int


class QuoteRow(TypedDict):
    text: str
    start: int
    end: int


class TimeRow(QuoteRow):
    kind: str
    amount: float | None
    unit: str | None
    business_days: bool
    starting_point: str | None
    before: bool
    date: str | None
    due: str | None


class AmountRow(QuoteRow):
    value: float | None
    currency: str | None
    percentage: float | None
    per: str | None


class _DutyFields(TypedDict):
    section: str | None
    section_title: str | None
    page: int | None
    party: str | None
    parties: list[str]
    modality: str
    topic: str
    trigger: str
    action: str
    conditions: list[QuoteRow]
    times: list[TimeRow]
    amounts: list[AmountRow]
    qualifiers: list[QuoteRow]
    alternatives: list[QuoteRow]
    due: str | None
    clause: str
    clause_cut: bool
    cluster: int | None
    score: float | None
    start: int
    end: int
    action_start: int
    action_end: int
    party_start: int | None
    party_end: int | None
    clause_offset: int
    amended: bool
    reading: str
    doubtful: bool
    review: str


class DutyRow(_DutyFields, CauseFields):
    """One duty. `start` and `end` are its trigger's."""


class AfterRow(TypedDict):
    """The event to whose consequences a record was narrowed, and its day."""

    type: str
    on: str | None


class _RowFields(TypedDict):
    source: str
    version: int
    model: str
    duties_only: bool
    events: list[EventRow]
    duties: NotRequired[list[DutyRow]]
    after: NotRequired[AfterRow]
    termination_rights: NotRequired[list[RightRow]]


class Record(_RowFields, FactFields):
    """One contract. A field is missing if the pipeline, or the release, did not look for it."""

    warnings: NotRequired[list[str]]


def event_rows(doc: Doc) -> list[EventRow]:
    """One dict for each mention, in document order."""
    if EVENTS not in doc.spans:
        raise AnnotationError(
            'The Doc has no spans["events"]. Run a pipeline that has event_tagger over it.'
        )
    text = doc.text
    index = EventIndex(doc)
    numbers = _cluster_numbers(index)
    clauses = Clauses(doc)
    rows: list[EventRow] = []
    for i, stored in enumerate(index.rows):
        mention = stored.to_span(doc)
        clause_start, clause_end, cut = clauses.around(mention)
        reading, link = read_mention(mention), index.links.get(i)
        antecedent = None if link is None else index.rows[link.antecedent].start_char
        rows.append(
            {
                **_place_fields(text, mention),  # type: ignore[typeddict-item]
                "party": quote(text, reading["party"]),
                "modality": reading["modality"],
                "text": text[stored.start_char : stored.end_char],
                "deadline": quote(text, reading["deadline"]),
                "deadline_amount": reading["deadline_amount"],
                "deadline_unit": reading["deadline_unit"],
                "deadline_day_type": reading["deadline_day_type"],
                "deadline_start": quote(text, reading["deadline_start"]),
                "clause": text[clause_start:clause_end],
                "clause_cut": cut,
                "cluster": numbers.get(i),
                "score": get_event_score(mention),
                "link_score": None if link is None else link.score,
                "start": stored.start_char,
                "end": stored.end_char,
                "antecedent_offset": antecedent,
                "clause_offset": clause_start,
            }
        )
    return rows


def duty_rows(doc: Doc) -> list[DutyRow]:
    """One plain dict for each of `doc._.duties`, as in JSONL, ready for `pandas.DataFrame`."""
    if TRIGGERS not in doc.spans:
        raise AnnotationError(
            'The Doc has no spans["duties"], since its pipeline has no trained event_duties. '
            "Run en_legalcore over it, or assign to doc._.duties."
        )
    text = doc.text
    index = EventIndex(doc)
    numbers = _cluster_numbers(index)
    clauses = Clauses(doc)
    rows: list[DutyRow] = []
    for duty, review in zip(get_duties(doc), review_statuses(doc), strict=True):
        trigger, action, party = duty.trigger, duty.action, duty.party
        clause_start, clause_end, cut = clauses.around(trigger)
        mention = index.touching(trigger)
        dates = [day.isoformat() if day else None for day in due_dates(duty.modality, duty.times)]
        times = [_time_row(text, *own) for own in zip(duty.times, dates, strict=True)]
        rows.append(
            {
                **_place_fields(text, trigger),  # type: ignore[typeddict-item]
                "party": quote(text, party),
                "parties": [str(bound) for bound in duty.parties],
                "modality": duty.modality,
                "topic": duty.topic,
                "trigger": _quote_row(text, trigger)["text"],
                "action": _quote_row(text, action)["text"],
                "conditions": [_quote_row(text, span) for span in duty.conditions],
                "times": times,
                "amounts": [_amount_row(text, span) for span in duty.amounts],
                "qualifiers": [_quote_row(text, span) for span in duty.qualifiers],
                "alternatives": [_quote_row(text, span) for span in duty.alternatives],
                "due": min(filter(None, dates), default=None),
                "clause": text[clause_start:clause_end],
                "clause_cut": cut,
                "cluster": None if mention is None else numbers.get(mention),
                "score": duty.score,
                "start": trigger.start_char,
                "end": trigger.end_char,
                "action_start": action.start_char,
                "action_end": action.end_char,
                "party_start": None if party is None else party.start_char,
                "party_end": None if party is None else party.end_char,
                "clause_offset": clause_start,
                "amended": is_amended(trigger) or any(map(is_amended, duty.times)),
                "reading": _reading(text, duty),
                "doubtful": review == UNREVIEWED and is_doubted(duty.score),
                "review": review,
                **cause_fields(duty),
            }
        )
    return rows


def to_record(
    doc: Doc, source: str, model: str, *, duties_only: bool = False, warnings: Iterable[str] = ()
) -> Record:
    """duties_only (bool): Whether to leave out the events that have no modality.

    warnings (Iterable[str]): What the reader of the file left out or doubted.
    """
    has_duties = TRIGGERS in doc.spans
    events = [] if has_duties and EVENTS not in doc.spans else event_rows(doc)
    record: Record = {
        "source": source,
        "version": RECORD_VERSION,
        "model": model,
        "duties_only": duties_only,
        "events": [row for row in events if row["modality"] or not duties_only],
    }
    if has_duties:
        record["duties"] = duty_rows(doc)
    if RIGHTS.key in doc.spans:
        record["termination_rights"] = right_rows(doc)
    if has_facts(doc):
        record.update(fact_fields(doc))  # type: ignore[typeddict-item]
    notes = [*warnings, language_warning(cached_text(doc))]
    record["warnings"] = list(dict.fromkeys(filter(None, notes)))
    return record


def json_line(record: Record) -> str:
    # ASCII only, so that no reader finds a line break inside and no terminal a control code.
    return json.dumps(record, ensure_ascii=True) + "\n"


def _reading(text: str, duty: Duty) -> str:
    def limited(span: Span) -> tuple[int, int]:
        return span.start_char, min(span.end_char, span.start_char + QUOTE_LIMIT)

    action, party = limited(duty.action), limited(duty.party) if duty.party else None
    wording = word_duty(text, duty.modality, duty.trigger.start_char, action, party)
    if duty.party and party and party[1] < duty.party.end_char:
        wording = wording._replace(party=f"{wording.party}…")
    return str(wording) + "…" * (action[1] < duty.action.end_char)


def _cluster_numbers(index: EventIndex) -> dict[int, int]:
    """For each linked mention, its cluster's position in `doc._.event_clusters`."""
    linked = (cluster for cluster in index.clusters if len(cluster) > 1)
    return {i: number for number, cluster in enumerate(linked) for i in cluster}


def _place_fields(text: str, span: Span) -> dict[str, Any]:
    section = get_section(span)
    title = None if section is None else get_section_title(section)
    return {
        "section": None if section is None else section.label_,
        "section_title": quote(text, title),
        "page": get_page(span),
    }


def _quote_row(text: str, span: Span) -> QuoteRow:
    return {"text": quote(text, span) or "", "start": span.start_char, "end": span.end_char}


def _time_row(text: str, span: Span, due: str | None) -> TimeRow:
    time = parse_duty_time(span)
    day, start = time.date and time.date.isoformat(), quote(text, time.starting_point)
    fields: Any = time._asdict() | {"starting_point": start, "date": day, "due": due}
    return _quote_row(text, span) | fields


def _amount_row(text: str, span: Span) -> AmountRow:
    fields: Any = parse_duty_amount(span)._asdict()
    return _quote_row(text, span) | fields
