"""`doc._.duties`: each duty as one record, stored in span groups.

`doc.spans["duties"]` holds the triggers. A trigger's label is the modality, and its `kb_id_` counts
the duty's parties, conditions, times and amounts. Each kind of part has a group of its own, in the
same order. An action's label is the topic, and its `kb_id_` the score. There are no identifiers, so
joining Docs cannot mix duties up.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from .binding import bound_parties
from .events import event_index, format_score, get_cluster, read_score
from .parties import Party
from .span_rows import read_rows
from .table import Mark, Window

TRIGGERS = "duties"
ACTIONS = "duty_actions"
PART_KEYS = ("duty_parties", "duty_conditions", "duty_times", "duty_amounts")
GROUP_KEYS = (TRIGGERS, ACTIONS, *PART_KEYS)
_PART_LABELS = ("PARTY", "CONDITION", "TIME", "AMOUNT")

# Trained models depend on the order of these two.
MODALITIES = ("obligation", "prohibition", "permission", "exemption")
TOPICS = (
    *("payment", "delivery", "reporting", "audit", "confidentiality", "ip", "termination"),
    *("renewal", "assignment", "competition", "insurance", "liability", "compliance"),
    *("disputes", "other"),
)


@dataclass
class Duty:
    """One thing that a party must, must not, may or need not do."""

    modality: str
    topic: str
    trigger: Span
    action: Span
    party: Span | None = None
    conditions: list[Span] = field(default_factory=list)
    times: list[Span] = field(default_factory=list)
    amounts: list[Span] = field(default_factory=list)
    score: float | None = None

    @property
    def parties(self) -> list[Party]:
        """Those of `doc._.parties` that the words of `party` stand for."""
        return bound_parties(self.party)

    @property
    def event_cluster(self) -> list[Span]:
        """The mentions of the trigger's event. Empty if the trigger is no mention."""
        doc = self.trigger.doc
        index = event_index(doc)
        i = index.touching(self.trigger)
        return [] if i is None else get_cluster(index.rows[i].to_span(doc)) or []


def set_duties(doc: Doc, duties: Iterable[Duty]) -> None:
    """Replace the duties alone. Assigning to `doc._.duties` corrects the mentions too."""
    groups: dict[str, list[Span]] = {key: [] for key in GROUP_KEYS}

    def store(key: str, span: Span, label: str, kb_id: str = "") -> None:
        if span.doc is not doc:
            raise AnnotationError("A duty's span belongs to another Doc.")
        groups[key].append(Span(doc, span.start, span.end, label, kb_id=kb_id))

    for duty in sorted(duties, key=lambda duty: duty.trigger.start):
        for value, choices in ((duty.modality, MODALITIES), (duty.topic, TOPICS)):
            if value not in choices:
                raise AnnotationError(f"{value!r} is not one of: {', '.join(choices)}.")
        parties = [] if duty.party is None else [duty.party]
        parts = (parties, duty.conditions, duty.times, duty.amounts)
        store(TRIGGERS, duty.trigger, duty.modality, " ".join(str(len(part)) for part in parts))
        store(ACTIONS, duty.action, duty.topic, format_score(duty.score))
        for key, label, spans in zip(PART_KEYS, _PART_LABELS, parts, strict=True):
            for span in spans:
                store(key, span, label)
    for key, spans in groups.items():
        doc.spans[key] = spans


def get_duties(doc: Doc) -> list[Duty]:
    """The duties in document order."""
    strings = doc.vocab.strings
    triggers, actions, *parts = (read_rows(doc, key) for key in GROUP_KEYS)
    counts = [[int(count) for count in strings[row.kb_id].split()] for row in triggers]
    expected = [len(triggers), *(sum(own[i] for own in counts) for i in range(len(parts)))]
    if expected != [len(rows) for rows in (actions, *parts)]:
        raise AnnotationError(
            "The span groups of the duties do not match each other: one was edited or removed. "
            "Assign to doc._.duties instead, or run event_duties again."
        )
    queues = [(row.to_span(doc) for row in rows) for rows in parts]
    duties = []
    for trigger, action, own in zip(triggers, actions, counts, strict=True):
        parties, conditions, times, amounts = map(list, map(islice, queues, own))
        duties.append(
            Duty(
                strings[trigger.label],
                strings[action.label],
                trigger.to_span(doc),
                action.to_span(doc),
                parties[0] if parties else None,
                conditions,
                times,
                amounts,
                read_score(doc, action.kb_id),
            )
        )
    return duties


def copy_duties(source: Doc, target: Doc, offset: int) -> None:
    """Copy the duties whose triggers lie in `target`, which starts at `offset` of `source`.

    An action or a condition that crosses an edge is cut there. Any other part is whole or left out.
    """
    if TRIGGERS not in source.spans:
        return
    window = Window(target, offset)

    def move(spans: Iterable[Span | None], clip: bool = False) -> list[Span]:
        marks = (Mark(span.start_char, span.end_char) for span in spans if span is not None)
        return [mark.to_span(target) for mark in window.move(marks, clip=clip)]

    moved = [
        replace(
            duty,
            trigger=triggers[0],
            action=next(iter(move([duty.action], clip=True)), triggers[0]),
            party=next(iter(move([duty.party])), None),
            conditions=move(duty.conditions, clip=True),
            times=move(duty.times),
            amounts=move(duty.amounts),
        )
        for duty in get_duties(source)
        if (triggers := move([duty.trigger]))
    ]
    set_duties(target, moved)
