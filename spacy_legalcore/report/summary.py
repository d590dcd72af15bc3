"""A record as a summary for the terminal."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from ..records import EventRow, Record
from .inert import escape_controls, one_line

_WIDTH = 100
_LABEL_WIDTH = 26
_CONTEXT = 34


def summarise(record: Record) -> str:
    events = record["events"]
    duties = [event for event in events if event["modality"]]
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
        ("Events", [] if record["duties_only"] else list(_events_by_section(events))),
        ("Duties", _table([_duty_cells(event) for event in duties])),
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


def _duty_cells(event: EventRow) -> list[str]:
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


def _place(event: EventRow) -> str:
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
