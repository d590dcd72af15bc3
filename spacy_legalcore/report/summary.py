"""A record as a summary for the terminal."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from ..records import DutyRow, EventRow, Record
from .inert import escape_controls, one_line

_WIDTH = 100
_LABEL_WIDTH = 26
_CONTEXT = 34
_PART_WIDTH = 160
_VERBS = {
    "obligation": "must",
    "prohibition": "must not",
    "permission": "may",
    "exemption": "need not",
}
_TERM_LABELS = {
    "signed": "signed",
    "effective": "effective",
    "expires": "expires",
    "renewal": "renews for",
    "notice": "notice to stop a renewal",
    "notice_by": "last day for that notice",
}
_ISO_UNITS = {"D": "day", "W": "week", "M": "month", "Y": "year"}


def summarise(record: Record) -> str:
    events = record["events"]
    whole = record.get("duties")
    if whole is None:
        duties = [_mention_cells(event) for event in events if event["modality"]]
    else:
        duties = [_duty_cells(duty) for duty in whole]
    grouped: dict[int, list[EventRow]] = {}
    for event in events:
        if event["cluster"] is not None:
            grouped.setdefault(event["cluster"], []).append(event)
    clusters = {number: group for number, group in sorted(grouped.items()) if len(group) > 1}
    counts = [
        count(len(events), "event"),
        count(len(duties), "duty", "duties"),
        count(len(clusters), "cluster"),
    ]
    parts = [f"{escape_controls(record['source'])}: {', '.join(counts)}"]
    for heading, lines in (
        ("Warnings", [one_line(warning) for warning in record.get("warnings") or ()]),
        ("Parties", list(_parties(record))),
        ("Term", _table(list(_term(record)))),
        ("Events", [] if record["duties_only"] else list(_events_by_section(events))),
        ("Duties", _table(duties)),
        ("References to sections that are not there", _broken_references(record)),
        ("Clusters (mentions of one event, with the score of each link)", _clusters(clusters)),
    ):
        if lines:
            parts.append("\n".join([heading, *(f"  {line}".rstrip() for line in lines)]))
    return "\n\n".join(parts) + "\n\n"


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _events_by_section(events: list[EventRow]) -> Iterator[str]:
    for (label, title), group in groupby(events, lambda e: (e["section"], e["section_title"])):
        name = one_line(f"{label or '-'} {title or ''}")
        if len(name) > _LABEL_WIDTH:
            name = name[: _LABEL_WIDTH - 1] + "…"
        yield from textwrap.wrap(
            ", ".join(one_line(event["text"]) for event in group),
            _WIDTH - 2,
            initial_indent=name.ljust(_LABEL_WIDTH + 2),
            subsequent_indent=" " * (_LABEL_WIDTH + 2),
        )


def _parties(record: Record) -> Iterator[str]:
    for party in record.get("parties") or ():
        aliases = f" ({', '.join(party['aliases'])})" if party["aliases"] else ""
        yield one_line((party["name"] or "-") + aliases)


def _term(record: Record) -> Iterator[list[str]]:
    term: Mapping[str, Any] = record.get("term") or {}
    sources = {source["field"]: source for source in record.get("term_sources") or ()}
    for field, label in _TERM_LABELS.items():
        if field not in sources:
            continue
        value, source = term[field], sources[field]
        if value is None:
            value = f"not settled: {_shorten(source['text'])}"
        elif period := re.fullmatch(r"P(\d+)([DWMY])", value):
            unit = "business day" if source["business_days"] else _ISO_UNITS[period[2]]
            value = count(int(period[1]), unit)
        yield [label, value + " (computed)" * source["computed"]]


def _broken_references(record: Record) -> list[str]:
    references = record.get("references") or ()
    broken = dict.fromkeys(one_line(row["text"]) for row in references if row["status"] == "broken")
    return textwrap.wrap("; ".join(broken), _WIDTH - 2)


def _duty_cells(duty: DutyRow) -> list[str]:
    """Such as: 3.1, payment, Buyer must: pay the price | within 30 days | if the goods conform."""
    party, verb = one_line(duty["party"] or "(no party)"), _VERBS[duty["modality"]]
    # "Neither party must not" would read as the opposite.
    if duty["modality"] in ("prohibition", "exemption"):
        if re.match(r"(?i)neither\b.*\bnor\b", party):
            party = re.sub(r"(?i)\bnor\b", "and", party[len("neither ") :])
        party = re.sub(r"(?i)^(?:neither|no|none)\b", "Each", party)
    if duty["action"].lower().startswith(("liable", "responsible", "entitled")):
        verb += " be"
    parts = [_shorten(duty["action"])]
    for time in duty["times"]:
        day = time.get("due") or time["date"]
        parts.append(_shorten(time["text"]) + (f" [{day}]" if day else ""))
    parts += [_shorten(condition["text"]) for condition in duty["conditions"]]
    for amount in duty["amounts"]:
        if not any(one_line(amount["text"]) in part for part in parts):
            parts.append(_shorten(amount["text"]))
    return [_place(duty), duty["topic"], f"{party} {verb}: {' | '.join(parts)}"]


def _shorten(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _PART_WIDTH else line[:_PART_WIDTH].rsplit(" ", 1)[0] + "…"


def _mention_cells(event: EventRow) -> list[str]:
    cells = (event["party"] or "-", event["modality"], event["text"], event["deadline"])
    return [_place(event), *(one_line(cell or "") for cell in cells)]


def _clusters(clusters: dict[int, list[EventRow]]) -> list[str]:
    return _table(
        [
            [
                f"#{number}" if event is group[0] else "",
                _place(event),
                "" if event["link_score"] is None else f"{event['link_score']:.2f}",
                _in_context(event),
            ]
            for number, group in clusters.items()
            for event in group
        ]
    )


def _place(event: EventRow | DutyRow) -> str:
    page = f" p.{event['page']}" if event["page"] else ""
    return one_line(event["section"] or "-") + page


def _in_context(event: EventRow) -> str:
    clause = event["clause"]
    before = clause[: event["start"] - event["clause_offset"]]
    after = clause[event["end"] - event["clause_offset"] :]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + "…"
    return one_line(f"{before}[{event['text']}]{after}")


def _table(rows: list[list[str]]) -> list[str]:
    # One long cell overflows its column, rather than widening every row.
    widths = [min(max(map(len, column)), _LABEL_WIDTH) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]
