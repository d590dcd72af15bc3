"""What the review page's script needs of one contract. A range is a pair of character offsets."""

import json
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations.definitions import DEFINITIONS
from ..annotations.duties import LISTS, NO_DUTY_HEAD, TRIGGERS
from ..annotations.events import EVENTS
from ..annotations.parties import Party, get_parties
from ..annotations.references import REFERENCES
from ..annotations.sections import PAGES, SECTIONS, get_section_title
from ..annotations.span_rows import read_rows
from ..corrections.file import Range, ReviewedContract, checksum
from ..records import DutyRow, duty_rows, event_rows
from .key_dates import key_dates


def contract_json(
    doc: Doc,
    title: str,
    *,
    duties_only: bool = False,
    warnings: list[str] | None = None,
    corrections: ReviewedContract | None = None,
) -> str:
    """JSON that is safe to put inside a script element.

    corrections (Optional[ReviewedContract]): Those already applied to the Doc. The page needs
        them too, or saving from it would forget what was dismissed.
    """
    text, strings = doc.text, doc.vocab.strings
    has_duties = TRIGGERS in doc.spans
    events = [] if has_duties and EVENTS not in doc.spans else event_rows(doc)
    mentions = {event["start"]: (event["start"], event["end"]) for event in events}
    contract = {
        "title": title,
        "text": text,
        "sha256": checksum(text),
        "wholeDuties": has_duties,
        "dutiesOnly": duties_only,
        "warnings": warnings or [NO_DUTY_HEAD] * (not has_duties),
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
        "duties": [_duty(row) for row in duty_rows(doc)] if has_duties else [],
        "parties": [_party(party) for party in get_parties(doc)],
        "dates": [
            {"label": row.label, "value": row.shown, "computed": row.computed, "at": row.at}
            for row in key_dates(doc)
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
    return json.dumps(contract, separators=(",", ":")).replace("<", "\\u003c")


def _range(span: Span | None) -> Range | None:
    return None if span is None else (span.start_char, span.end_char)


def _party(party: Party) -> dict[str, Any]:
    aliases = [own.text for own in party.aliases]
    at = _range(party.name or party.aliases[0])
    return {"name": str(party), "short": [*aliases, str(party)][0], "aliases": aliases, "at": at}


def _sections(doc: Doc) -> list[dict[str, Any]]:
    rows = sorted(read_rows(doc, SECTIONS), key=lambda row: (row.start_char, -row.end_char))
    return [
        {
            "label": doc.vocab.strings[row.label],
            "at": row[:2],
            "title": _range(get_section_title(row.to_span(doc))),
        }
        for row in rows
    ]


def _duty(row: DutyRow) -> dict[str, Any]:
    return {
        "modality": row["modality"],
        "topic": row["topic"],
        "trigger": (row["start"], row["end"]),
        "action": (row["action_start"], row["action_end"]),
        "party": None if row["party"] is None else (row["party_start"], row["party_end"]),
        **{name: [(part["start"], part["end"]) for part in row[name]] for name in LISTS},  # type: ignore[literal-required]
        "score": row["score"],
        "clause": (row["clause_offset"], row["clause_offset"] + len(row["clause"])),
        "clauseCut": row["clause_cut"],
        "bound": row["parties"],
        "dates": [time["due"] or time["date"] for time in row["times"]],
    }


def _decisions(corrections: ReviewedContract | None) -> dict[str, list[dict[str, Any]]]:
    if corrections is None:
        return {"duties": [], "links": []}
    return {
        "duties": [duty.model_dump() for duty in corrections.duties if duty.status != "unreviewed"],
        "links": [link.model_dump() for link in corrections.links if link.removed],
    }
