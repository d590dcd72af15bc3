"""`doc._.duties`: each duty as one record, stored in span groups.

`doc.spans["duties"]` holds the triggers, each labelled with its modality. An action's label is the
topic, and its `kb_id_` the score.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from spacy.tokens import Doc, Span

from .binding import bound_parties
from .events import event_index, format_score, get_cluster
from .parties import Party
from .span_rows import cached
from .stored_causes import EFFECTS, Range, causes_naming, effect_marks
from .stored_readings import STORED_READINGS
from .table import Entry, Mark, Table, Window, one_of, own_mark

TRIGGERS = "duties"
# The fields that are lists of Spans, in stored order. A new one goes last.
LISTS = ("conditions", "times", "amounts", "qualifiers", "alternatives")
NO_DUTY_HEAD = "the pipeline has no trained event_duties, so no duties were read"


class _DutyTable(Table):
    """Every duty has one action, which is not counted. Older Docs count fewer kinds of part."""

    def pack(self, counts: Sequence[int], value: str) -> str:
        return super().pack(counts[1:], value)

    def unpack(self, kb_id: str) -> tuple[list[str], str]:
        return ["1", *kb_id.split(), *["0"] * len(LISTS)][: len(self.part_keys)], ""


DUTIES = _DutyTable(TRIGGERS, *(f"duty_{name}" for name in ("actions", "parties", *LISTS)))
GROUP_KEYS = DUTIES.keys
# A slice that lacks any of these would say something else than the contract.
_ESSENTIAL = {*GROUP_KEYS} - {"duty_parties"}

# Trained models depend on the order of these two.
MODALITIES = ("obligation", "prohibition", "permission", "exemption")
TOPICS = (
    *("payment", "delivery", "reporting", "audit", "confidentiality", "ip", "termination"),
    *("renewal", "assignment", "competition", "insurance", "liability", "compliance"),
    *("disputes", "other"),
)


@dataclass
class Duty:
    """One thing that a party must, must not, may or need not do.

    qualifiers: The stretches of its clause that limit it, and lie in no other part.
    alternatives: The triggers of the duties that may be done in its place.
    """

    modality: str
    topic: str
    trigger: Span
    action: Span
    party: Span | None = None
    conditions: list[Span] = field(default_factory=list)
    times: list[Span] = field(default_factory=list)
    amounts: list[Span] = field(default_factory=list)
    score: float | None = None
    qualifiers: list[Span] = field(default_factory=list)
    alternatives: list[Span] = field(default_factory=list)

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

    @property
    def causes(self) -> list["Cause"]:
        """The events that set it off, or start its clock."""
        doc = self.trigger.doc
        return [to_cause(doc, own) for own in causes_naming(doc, Mark.of(self.trigger), EFFECTS)]

    @property
    def effects(self) -> list["Duty"]:
        """The duties that it sets off: those that have it among the sources of a cause."""
        doc = self.trigger.doc
        return duties_at(doc, effect_marks(doc, Mark.of(self.trigger)))


@dataclass
class Cause:
    """An event that sets duties off, or starts their clock.

    effects: The duties that it sets off.
    sources: The duties and rights, in any section, that provide for the event.
    """

    span: Span
    type: str
    effects: list[Duty]
    sources: list[Duty] = field(default_factory=list)
    score: float | None = None


def set_duties(doc: Doc, duties: Iterable[Duty]) -> None:
    """Replace the duties. An alternative that is not among them is left out."""
    ordered = sorted(duties, key=lambda duty: duty.trigger.start)
    triggers = {(duty.trigger.start_char, duty.trigger.end_char) for duty in ordered}
    mark = partial(own_mark, doc)
    entries = []
    for duty in ordered:
        head = mark(duty.trigger, one_of(duty.modality, MODALITIES))
        action = mark(duty.action, one_of(duty.topic, TOPICS), format_score(duty.score))
        parties = [] if duty.party is None else [mark(duty.party, "PARTY")]
        lists = {
            name: [mark(span, name[:-1].upper()) for span in getattr(duty, name)] for name in LISTS
        }
        lists["alternatives"] = [own for own in lists["alternatives"] if own[:2] in triggers]
        entries.append(Entry(head, [[action], parties, *lists.values()]))
    DUTIES.write(doc, entries)
    # The mentions follow the new duties.
    for key in STORED_READINGS.keys:
        doc.spans.pop(key, None)


def get_duties(doc: Doc) -> list[Duty]:
    """The duties in document order."""
    return [_to_duty(doc, entry) for entry in DUTIES.read(doc)]


def duties_at(doc: Doc, triggers: Iterable[Mark]) -> list[Duty]:
    """The duties that have these triggers. One that has been removed is passed over."""
    entries = duty_entries(doc)
    return [_to_duty(doc, entry) for mark in triggers for entry in entries.get(mark[:2], ())]


@cached(*DUTIES.keys)
def duty_entries(doc: Doc) -> dict[Range, list[Entry]]:
    """The stored duties by the offsets of their triggers."""
    entries: dict[Range, list[Entry]] = {}
    for entry in DUTIES.read(doc):
        entries.setdefault(entry.head[:2], []).append(entry)
    return entries


def to_cause(doc: Doc, entry: Entry) -> Cause:
    head, (effects, sources), score = entry
    duties = duties_at(doc, effects), duties_at(doc, sources)
    return Cause(head.to_span(doc), head.label, *duties, float(score) if score else None)


def _to_duty(doc: Doc, entry: Entry) -> Duty:
    head, ((action,), *parts), _ = entry
    parties, *lists = ([mark.to_span(doc) for mark in marks] for marks in parts)
    trigger, words = head.to_span(doc), action.to_span(doc)
    party = parties[0] if parties else None
    score = float(action.value) if action.value else None
    listed = dict(zip(LISTS, lists, strict=True))
    return Duty(head.label, action.label, trigger, words, party, score=score, **listed)


def copy_duties(source: Doc, target: Doc, offset: int) -> None:
    """Copy the duties that lie whole in `target`, which starts at `offset` of `source`."""
    if TRIGGERS not in source.spans:
        return
    window = Window(target, offset)
    whole, cut = [], 0
    for entry in DUTIES.read(source):
        if moved := DUTIES.move(entry, window):
            parts = zip(DUTIES.part_keys, entry.parts, moved.parts, strict=True)
            if any(key in _ESSENTIAL and len(old) > len(new) for key, old, new in parts):
                cut += 1
            else:
                whole.append(moved)
    DUTIES.write(target, whole)
    if cut:
        message = (
            f"The slice leaves out {cut} of its duties, since a part of each, such as a "
            "lead-in's condition, lies outside it. Take a wider slice to keep them."
        )
        warnings.warn(message, stacklevel=4)


Doc.set_extension("duties", getter=get_duties, setter=set_duties, force=True)
