"""Causes and rights to terminate as plain values, for JSONL and Ray records."""

from collections.abc import Iterable
from typing import TypedDict

from spacy.tokens import Doc

from ..quantities.periods import DAYS_IN, MONTHS_IN, Period
from .amendments import is_amended
from .causes import get_rights
from .clocks import find_clock
from .duties import Duty, duty_entries
from .excerpts import excerpt
from .fact_rows import SourceRow
from .sections import get_section
from .span_rows import cached_text
from .stored_causes import CAUSES, EFFECTS, SOURCES, causes_naming, effect_marks
from .table import Mark


class ClockRow(TypedDict):
    """One of the duty's `times` falls `amount` days or months after the cause.

    due: How many days after that is the last on which to act. None if there is no last day.
    """

    time: int
    amount: int
    unit: str
    business_days: bool
    due: int | None


class CauseRow(TypedDict):
    type: str
    text: str
    start: int
    end: int
    score: float | None
    sources: list[SourceRow]
    clocks: list[ClockRow]


class CauseFields(TypedDict, total=False):
    """Missing if the pipeline did not look for causes. A duty is given by its trigger."""

    causes: list[CauseRow]
    effects: list[SourceRow]


class RightRow(SourceRow):
    """`text`, `start` and `end` are those of its duty's trigger."""

    ground: str
    party: str | None
    parties: list[str]
    notice: str | None
    business_days: bool
    score: float | None
    amended: bool


def cause_fields(duty: Duty) -> CauseFields:
    doc, trigger = duty.trigger.doc, Mark.of(duty.trigger)
    if CAUSES.key not in doc.spans:
        return {}
    return {
        "causes": [
            {
                "type": head.label,
                "text": _quote(doc, head),
                "start": head.start,
                "end": head.end,
                "score": float(score) if score else None,
                "sources": _duty_places(doc, parts[SOURCES]),
                "clocks": _clock_rows(duty, head),
            }
            for head, parts, score in causes_naming(doc, trigger, EFFECTS)
        ],
        "effects": _duty_places(doc, effect_marks(doc, trigger)),
    }


def right_rows(doc: Doc) -> list[RightRow]:
    return [
        {
            **_place(doc, Mark.of(right.duty.trigger)),
            "ground": right.ground,
            "party": _quote(doc, Mark.of(right.duty.party)) if right.duty.party else None,
            "parties": list(map(str, right.parties)),
            "notice": right.notice.iso if right.notice else None,
            "business_days": bool(right.notice and right.notice.business_days),
            "score": right.score,
            "amended": any(map(is_amended, [right.duty.trigger, *right.duty.times])),
        }
        for right in get_rights(doc)
    ]


def _clock_rows(duty: Duty, cause: Mark) -> list[ClockRow]:
    """Those that need nothing but a count of days or months."""
    rows: list[ClockRow] = []
    for i, time in enumerate(duty.times):
        clock = find_clock(duty, time, cause)
        if clock is None or clock.origin:
            continue
        amount, unit, business_days = clock.period or Period(0, "day")
        size = (MONTHS_IN | DAYS_IN | {"hour": 1 / 24}).get(unit)
        if amount is not None and size and float(count := round(amount * size, 6)).is_integer():
            rows.append(
                {
                    "time": i,
                    "amount": -int(count) if clock.before else int(count),
                    "unit": "month" if unit in MONTHS_IN else "day",
                    "business_days": business_days,
                    "due": clock.due,
                }
            )
    return rows


def _quote(doc: Doc, mark: Mark) -> str:
    return excerpt(cached_text(doc), mark.start, mark.end)


def _place(doc: Doc, mark: Mark) -> SourceRow:
    section = get_section(mark.to_span(doc))
    label = None if section is None else section.label_
    return {"text": _quote(doc, mark), "section": label, "start": mark.start, "end": mark.end}


def _duty_places(doc: Doc, triggers: Iterable[Mark]) -> list[SourceRow]:
    present = duty_entries(doc)
    return [_place(doc, mark) for mark in triggers if mark[:2] in present]
