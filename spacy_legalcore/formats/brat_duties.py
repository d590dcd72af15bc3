"""A duty as a brat event: its type is the modality, its arguments the parts."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..annotations.duties import LISTS, MODALITIES, TOPICS
from ..errors import FormatError
from .ledger import Ledger
from .standoff import DutyOffsets, Offsets

# It keeps these apart from a project's own types, such as "Obligation" or "Party".
_PREFIX = "Duty_"
TOPIC = "Topic"
# Each role, with how often brat lets an event have it.
_ROLES = {"Action": "", "Party": "?"} | {name[:-1].title(): "*" for name in LISTS}
PART_TYPES = tuple(_PREFIX + role.lower() for role in _ROLES)
EVENT_TYPES = tuple(_PREFIX + modality for modality in MODALITIES)
TYPES = (*PART_TYPES, *EVENT_TYPES)


class Event(NamedTuple):
    """An E line. Each argument is "Role:id"."""

    label: str
    trigger: str
    arguments: list[str]
    line: int


def read(
    event: Event,
    topic: tuple[str, int] | None,
    locate: Callable[[str, int], Offsets],
    path: Path,
    ledger: Ledger,
) -> DutyOffsets:
    """topic: Its value and line. locate: The offsets of an id that a line uses."""
    parts: dict[str, list[Offsets]] = {role: [] for role in _ROLES}
    for argument in event.arguments:
        role, _, name = argument.partition(":")
        role = re.sub(r"-?\d+$", "", role)  # brat numbers a role that repeats.
        if role not in parts:
            message = f"A duty has no role {role!r}. Choose from {', '.join(_ROLES)}."
            raise FormatError(message, path, event.line)
        parts[role].append(locate(name, event.line))
    actions, parties, *lists = map(sorted, parts.values())
    if len(actions) != 1 or len(parties) > 1:
        raise FormatError("A duty needs one Action, and at most one Party.", path, event.line)
    ledger.count("duties without a topic, read as 'other'", topic is None)
    duty = DutyOffsets(
        event.label.removeprefix(_PREFIX),
        "other" if topic is None else topic[0],
        locate(event.trigger, event.line),
        actions[0],
        parties[0] if parties else None,
        **dict(zip(LISTS, lists, strict=True)),  # type: ignore[arg-type]
    )
    if fault := duty.fault():
        is_topic = topic is not None and duty.topic not in TOPICS
        raise FormatError(fault, path, topic[1] if topic and is_topic else event.line)
    return duty


def render(duties: Iterable[DutyOffsets], name: Callable[[str, Offsets], str]) -> Iterator[str]:
    """The E and A lines. name: The id of the T line with a type and offsets."""
    for number, duty in enumerate(duties, 1):
        label = _PREFIX + duty.modality
        cells = [f"{label}:{name(label, duty.trigger)}"]
        parties = [] if duty.party is None else [duty.party]
        parts = ([duty.action], parties, *(getattr(duty, own) for own in LISTS))
        for role, kind, spans in zip(_ROLES, PART_TYPES, parts, strict=True):
            for n, span in enumerate(spans, 1):
                cells.append(f"{role}{n if n > 1 else ''}:{name(kind, span)}")
        yield f"E{number}\t{' '.join(cells)}"
        yield f"A{number}\t{TOPIC} E{number} {duty.topic}"


def configuration() -> dict[str, list[str]]:
    """The lines that each section of annotation.conf needs."""
    roles = zip(_ROLES.items(), PART_TYPES, strict=True)
    arguments = ", ".join(f"{role}{count}:{kind}" for (role, count), kind in roles)
    return {
        "entities": list(PART_TYPES),
        "relations": ["<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"],
        "events": [f"{label}\t{arguments}" for label in EVENT_TYPES],
        "attributes": [f"{TOPIC}\tArg:<EVENT>, Value:{'|'.join(TOPICS)}"],
    }
