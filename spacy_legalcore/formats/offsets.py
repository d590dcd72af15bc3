"""JSONL with a document to a line: its text, and its annotations at character offsets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..annotations.duties import LISTS
from ..annotations.events import EVENT_LABEL
from ..errors import FormatError
from .json_lines import check_encodable, get_field, read_json_lines
from .ledger import Ledger
from .standoff import DutyOffsets, Mention, Offsets, Standoff, trim

_FIELDS = ("id", "text", "mentions", "clusters", "duties")


def read(path: Path, ledger: Ledger) -> Iterator[Standoff]:
    return read_json_lines(path, _read_document, ledger)


def recognises(path: Path) -> bool:
    """Whether a .jsonl file has this layout rather than MAVEN's, going by its first line."""
    records = read_json_lines(path, lambda record, *_: record, Ledger())
    first = next(records, None)
    return isinstance(first, dict) and "text" in first and "tokens" not in first


def render(standoff: Standoff, ledger: Ledger) -> str:
    record: dict[str, Any] = {"id": standoff.name, "text": standoff.text}
    if standoff.has_events:
        record["mentions"] = [
            [m.start, m.end, *([m.label] if m.label != EVENT_LABEL else [])]
            for m in standoff.mentions
        ]
    if standoff.has_links:
        position = {mention: i for i, mention in enumerate(standoff.mentions)}
        linked = (cluster for cluster in standoff.clusters if len(cluster) > 1)
        record["clusters"] = [[position[mention] for mention in cluster] for cluster in linked]
    if standoff.duties is not None:
        record["duties"] = [duty._asdict() for duty in standoff.duties]
    return json.dumps(record) + "\n"


def _read_document(record: Any, default_name: str, line: int, ledger: Ledger) -> Standoff:
    text = get_field(record, "text", str)
    has_events, has_links, has_duties = (record.get(key) is not None for key in _FIELDS[2:])
    if not (has_events or has_duties):
        raise FormatError('Expected "mentions" or "duties".')
    _count_others(record, _FIELDS, ledger)
    mentions = []
    for i, entry in enumerate(get_field(record, "mentions", list, [])):
        extra = entry.pop() if isinstance(entry, list) and len(entry) == 3 else EVENT_LABEL
        ledger.count("scores left out", not isinstance(extra, str))
        label = extra if isinstance(extra, str) and extra else EVENT_LABEL
        mentions.append(Mention(*_read_span(entry, text), f"alone {i}", label, line))
    unused = set(range(len(mentions)))
    for number, cluster in enumerate(get_field(record, "clusters", list, [])):
        for i in cluster if isinstance(cluster, list) else [-1]:
            if type(i) is not int or i not in unused:
                raise FormatError(
                    f'The cluster {str(cluster)[:40]} should list positions in "mentions", from 0, '
                    "that are in no other cluster."
                )
            unused.remove(i)
            mentions[i] = mentions[i]._replace(cluster=str(number))
    duties = [_read_duty(duty, text, ledger) for duty in get_field(record, "duties", list, [])]
    name = str(record.get("id") or default_name)
    check_encodable(name, text, *(mention.label for mention in mentions))
    return Standoff(
        name,
        text,
        mentions,
        duties=duties if has_duties else None,
        has_events=has_events,
        has_links=has_events and has_links,
    )


def _read_duty(entry: Any, text: str, ledger: Ledger) -> DutyOffsets:
    def spans(key: str) -> list[Offsets]:
        return [_read_span(span, text) for span in get_field(entry, key, list, [])]

    modality, score = get_field(entry, "modality", str), entry.get("score")
    if score is not None and not (type(score) in (int, float) and 0 <= score <= 1):
        raise FormatError('"score" should be a number from 0 to 1.')
    _count_others(entry, DutyOffsets._fields, ledger)
    ledger.count("duties without a topic, read as 'other'", entry.get("topic") is None)
    duty = DutyOffsets(
        modality,
        get_field(entry, "topic", str, "other"),
        _read_span(get_field(entry, "trigger", list), text),
        _read_span(get_field(entry, "action", list), text),
        None if entry.get("party") is None else _read_span(entry["party"], text),
        score=score,
        **{name: spans(name) for name in LISTS},
    )
    if fault := duty.fault():
        raise FormatError(fault)
    return duty


def _read_span(span: Any, text: str) -> Offsets:
    is_pair = isinstance(span, list) and list(map(type, span)) == [int, int]
    if not (is_pair and 0 <= span[0] < span[1] <= len(text)):
        raise FormatError(f"{str(span)[:40]} is not [start, end] within {len(text)} characters.")
    start, end = trim(text, *span)
    if start == end:
        raise FormatError(f"{span} holds no words.")
    return start, end


def _count_others(record: dict[str, Any], known: tuple[str, ...], ledger: Ledger) -> None:
    for key in record:
        ledger.count(f"fields {key!r} left out", key not in known)
