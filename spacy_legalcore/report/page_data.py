"""What the review page's script needs of one contract. A range is a pair of character offsets."""

import json
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import binding, wording
from ..annotations.cause_rows import right_rows
from ..annotations.definitions import DEFINITIONS
from ..annotations.duties import LISTS, NO_DUTY_HEAD, TOPICS, TRIGGERS
from ..annotations.events import EVENTS
from ..annotations.fact_rows import FactFields, fact_fields
from ..annotations.facts import has_facts
from ..annotations.parties import get_parties
from ..annotations.references import REFERENCES
from ..annotations.reviews import UNREVIEWED
from ..annotations.sections import PAGES, SECTIONS, get_section_title
from ..annotations.span_rows import read_rows
from ..annotations.stored_causes import CAUSES, EVENT_TYPES
from ..annotations.term import DATE_FIELDS
from ..corrections.file import Range, ReviewedContract, checksum
from ..records import DutyRow, duty_rows, event_rows
from .duty_lines import PHRASES, DutyLine
from .intake import amendments, clause_checks, key_values
from .key_dates import LABELS, RENEWALS, key_dates, period_in_words

_TIME_FIELDS = ("amount", "unit", "business_days", "before", "date", "due")


def rules_json() -> str:
    """What the script needs in order to word and bind an edited duty as Python will."""
    return _inert_json(
        {
            "senses": wording.SENSES,
            "topics": TOPICS,
            "phrases": PHRASES,
            "columns": DutyLine._fields,
            "forms": [form._asdict() for form in wording.FORMS],
            "endings": wording.ENDINGS,
            "midSentence": wording.MID_SENTENCE,
            "leadReach": wording.LEAD_REACH,
            "subjectReach": wording.SUBJECT_REACH,
            "noParty": wording.NO_PARTY,
            "doubtedBelow": wording.DOUBTED_BELOW,
            "binding": binding.word_lists(),
            "termLabels": LABELS,
            "dateFields": DATE_FIELDS,
            "renewals": RENEWALS,
            "eventTypes": EVENT_TYPES,
        }
    )


def contract_json(
    doc: Doc,
    title: str,
    *,
    duties_only: bool = False,
    warnings: list[str] | None = None,
    corrections: ReviewedContract | None = None,
    after: Mapping[str, Any] | None = None,
) -> str:
    """JSON that is safe to put inside a script element.

    corrections (Optional[ReviewedContract]): Those already applied to the Doc. The page needs
        them too, or saving from it would forget what was dismissed.
    after (Optional[Mapping]): The `type` of event on whose chain the page opens, and its day, `on`.
    """
    text, strings = doc.text, doc.vocab.strings
    has_duties = TRIGGERS in doc.spans
    events = [] if has_duties and EVENTS not in doc.spans else event_rows(doc)
    mentions = {event["start"]: (event["start"], event["end"]) for event in events}
    duties = duty_rows(doc) if has_duties else []
    facts: FactFields = fact_fields(doc) if has_facts(doc) else {}
    contract = {
        "title": title,
        "text": text,
        "sha256": checksum(text),
        "opening": after and {"after": after["type"], "on": after["on"] or ""},
        "wholeDuties": has_duties,
        "dutiesOnly": duties_only,
        "warnings": [*(warnings or [NO_DUTY_HEAD] * (not has_duties)), *amendments(facts)],
        "sections": _sections(doc),
        "pages": [{"label": strings[row.label], "at": row[:2]} for row in read_rows(doc, PAGES)],
        "events": [
            {
                "at": mentions[event["start"]],
                "clause": (event["clause_offset"], event["clause_offset"] + len(event["clause"])),
                "modality": event["modality"],
                "score": event["score"],
                "antecedent": mentions.get(event["antecedent_offset"]),  # type: ignore[arg-type]
                "linkScore": event["link_score"],
            }
            for event in events
        ],
        "duties": list(map(_duty, duties)),
        "times": [
            {"at": _at(time), "from": time["starting_point"]} | _pick(time, *_TIME_FIELDS)
            for row in duties
            for time in row["times"]
            if time["date"]
        ],
        "amounts": [
            {"at": _at(amount)} | _pick(amount, "value", "currency", "percentage")
            for row in duties
            for amount in row["amounts"]
        ],
        "causes": _causes(doc, duties),
        "rights": [
            {
                "trigger": _at(row),
                "ground": row["ground"],
                "notice": row["notice"] and period_in_words(row["notice"], row["business_days"]),
            }
            for row in right_rows(doc)
        ],
        "parties": [
            {"name": _range(party.name), "aliases": list(map(_range, party.aliases))}
            for party in get_parties(doc)
        ],
        "dates": [
            {"value": row.stored} | _pick(row._asdict(), "field", "shown", "computed", "at")
            for row in key_dates(doc)
        ],
        "clauses": [
            *(
                {"kind": kind, "value": value, "at": _at(row), "checks": []}
                for kind, value, row in key_values(facts)
            ),
            *(
                {"kind": row["kind"], "at": _at(row), "checks": clause_checks(row)}
                for row in facts.get("key_clauses", ())
            ),
        ],
        "definitions": [
            {
                "at": head[:2],
                "meaning": meanings[0][:2] if meanings else None,
                "uses": [use[:2] for use in uses],
            }
            for head, (meanings, uses), _ in DEFINITIONS.read(doc)
        ],
        "references": [
            {"at": head[:2], "status": head.label, "targets": [mark[:2] for mark in targets]}
            for head, (targets,), _ in REFERENCES.read(doc)
        ],
        "corrections": _decisions(corrections),
    }
    return _inert_json(contract)


def _inert_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _range(span: Span | None) -> Range | None:
    return None if span is None else (span.start_char, span.end_char)


def _at(row: Any) -> Range:
    return row["start"], row["end"]


def _pick(row: Any, *names: str) -> dict[str, Any]:
    return {name: row[name] for name in names}


def _sections(doc: Doc) -> list[dict[str, Any]]:
    rows = sorted(read_rows(doc, SECTIONS), key=lambda row: (row.start_char, -row.end_char))
    sections = (row.to_span(doc) for row in rows)
    return [
        {"label": own.label_, "at": _range(own), "title": _range(get_section_title(own))}
        for own in sections
    ]


def _duty(row: DutyRow) -> dict[str, Any]:
    return {
        "modality": row["modality"],
        "topic": row["topic"],
        "trigger": (row["start"], row["end"]),
        "action": (row["action_start"], row["action_end"]),
        "party": None if row["party"] is None else (row["party_start"], row["party_end"]),
        **{name: list(map(_at, row[name])) for name in LISTS},  # type: ignore[literal-required]
        "score": row["score"],
        "clause": (row["clause_offset"], row["clause_offset"] + len(row["clause"])),
        "clauseCut": row["clause_cut"],
        "bound": row["parties"],
        "status": row["review"],
        "amended": row["amended"],
    }


def _causes(doc: Doc, duties: list[DutyRow]) -> list[dict[str, Any]]:
    """One for each cause and each duty that it sets off, also where that duty is dismissed."""
    clocks = {
        (_at(cause), cause["type"], _at(row)): [
            {"at": _at(row["times"][clock["time"]]), **clock} for clock in cause["clocks"]
        ]
        for row in duties
        for cause in row.get("causes", ())
    }
    return [
        {
            "cause": head[:2],
            "type": head.label,
            "effect": effect[:2],
            "sources": [source[:2] for source in sources],
            "clocks": clocks.get((head[:2], head.label, effect[:2]), []),
        }
        for head, (effects, sources), _ in CAUSES.read(doc)
        for effect in effects
    ]


def _decisions(corrections: ReviewedContract | None) -> dict[str, Any]:
    if corrections is None:
        return {"duties": [], "links": []}
    return corrections.model_dump(include={"parties", "term", "causes"}) | {
        "duties": [duty.model_dump() for duty in corrections.duties if duty.status != UNREVIEWED],
        "links": [link.model_dump() for link in corrections.links if link.removed],
    }
