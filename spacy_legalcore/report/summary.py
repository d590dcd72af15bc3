"""A record as a summary for the terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from ..annotations.term import PERIOD_FIELDS
from ..records import DutyRow, EventRow, Record
from .duty_lines import actions_by_trigger, after_in_words, alternatives, checks, set_off_by
from .inert import escape_controls, one_line
from .intake import amendments, key_values, right_lines
from .key_dates import LABELS, NO_END, RENEWALS, period_in_words

_WIDTH = 100
_LABEL_WIDTH = 26
_PLACE_WIDTH = 12
_CONTEXT = 34


def summarise(record: Record, *, mentions: bool = False) -> str:
    """mentions (bool): Whether to list events and clusters too, as for a record without duties."""
    events, duties = record["events"], record.get("duties", [])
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
    blocks = {
        "Warnings": [*map(one_line, record.get("warnings") or ()), *amendments(record)],
        "Parties": list(_parties(record)),
        "Term": _table(_term(record)),
        "Rights to terminate": _table(_rights(record)),
        "Key clauses": _table(_key_clauses(record)),
        "Duties": list(_duties(duties)),
        "References to sections that are not there": _broken_references(record),
    }
    if after := record.get("after"):
        in_time = sorted(duties, key=lambda duty: (duty["due"] is None, duty["due"] or ""))
        counts = [f"{counts[1]} {after_in_words(after)}"]
        blocks = {
            "Warnings": blocks["Warnings"],
            "Rights to terminate": blocks["Rights to terminate"] * (after["type"] == "termination"),
            "What follows": list(_duties(in_time)),
        }
    if mentions or "duties" not in record:
        blocks["Events"] = list(_events_by_section(events))
        heading = "Clusters (mentions of one event, with the score of each link)"
        blocks[heading] = _table(_clusters(clusters))
    parts = [f"{escape_controls(record['source'])}: {', '.join(counts)}"]
    for heading, lines in blocks.items():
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
    for field, label in LABELS.items():
        if field == "expires" and term.get("perpetual"):
            yield [label, NO_END]
        elif source := sources.get(field):
            value = term[field]
            if value is None:
                value = f"not settled: {textwrap.shorten(one_line(source['text']), _WIDTH)}"
            elif field in PERIOD_FIELDS:
                value = period_in_words(value, source["business_days"])
            yield [label, RENEWALS.get(value, value) + " (computed)" * source["computed"]]


def _rights(record: Record) -> Iterator[list[str]]:
    for right in right_lines(record.get("termination_rights", ()), record.get("duties", [])):
        ground = "on another ground" if right["ground"] == "other" else f"for {right['ground']}"
        notice = f", after {right['notice']}" if right["notice"] else ""
        yield [right["section"] or "-", f"{right['who']}, {ground}{notice}{_flags(right['check'])}"]


def _key_clauses(record: Record) -> Iterator[list[str]]:
    values = key_values(record)
    kinds: dict[str, list[str]] = {kind: [] for kind, *_ in values}
    for clause in record.get("key_clauses", ()):
        kinds.setdefault(clause["kind"], []).append(clause["section"] or "-")
    for kind, sections in sorted(kinds.items()):
        stated = [value for own, value, _ in values if own == kind]
        yield [kind, one_line(", ".join(dict.fromkeys([*stated, *sections])))]


def _broken_references(record: Record) -> list[str]:
    references = record.get("references") or ()
    broken = dict.fromkeys(one_line(row["text"]) for row in references if row["status"] == "broken")
    return textwrap.wrap("; ".join(broken), _WIDTH - 2)


def _duties(duties: list[DutyRow]) -> Iterator[str]:
    """Each duty's sentence, and under it a line for each part that the sentence lacks."""
    actions = actions_by_trigger(duties)
    width = min(max((len(_place(duty)) for duty in duties), default=0), _PLACE_WIDTH)
    for duty in duties:
        yield f"{_place(duty):{width}}  {one_line(duty['reading'])}{_flags(checks(duty))}"
        parts = [("condition", part["text"]) for part in duty["conditions"]]
        for time in duty["times"]:
            day = time["due"] or time["date"]
            parts.append(("when", f"{time['text']} [{day}]" if day else time["text"]))
        parts += [("qualifier", part["text"]) for part in duty["qualifiers"]]
        shown = [duty["action"], *(words for _, words in parts)]
        amounts = (amount["text"] for amount in duty["amounts"])
        parts += [("amount", own) for own in amounts if not any(own in words for words in shown)]
        parts += [("or instead", action) for action in alternatives(duty, actions)]
        parts += [("set off by", set_off_by(cause)) for cause in duty.get("causes", ())]
        yield from (f"{'':{width}}    {label}: {one_line(words)}" for label, words in parts)


def _flags(warnings: list[str]) -> str:
    return "".join(f" [{warning}]" for warning in warnings)


def _clusters(clusters: dict[int, list[EventRow]]) -> Iterator[list[str]]:
    for number, group in clusters.items():
        for event in group:
            score = "" if event["link_score"] is None else f"{event['link_score']:.2f}"
            yield [f"#{number}" * (event is group[0]), _place(event), score, _in_context(event)]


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


def _table(lines: Iterable[list[str]]) -> list[str]:
    rows = list(lines)
    # One long cell overflows its column, rather than widening every row.
    widths = [min(max(map(len, column)), _LABEL_WIDTH) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]
