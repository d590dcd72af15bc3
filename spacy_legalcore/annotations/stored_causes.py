"""The span groups of causes and rights to terminate. They name a duty by repeating its trigger."""

from collections.abc import Iterable

from spacy.tokens import Doc

from .span_rows import cached_index
from .table import Entry, Mark, Table

# A head is the event's words, labelled with its type. Its value is the score.
CAUSES = Table("causes", "cause_effects", "cause_sources", clipped=["causes"])
EFFECTS, SOURCES = range(2)
# A head is a trigger, labelled with the ground. Its value is the score, then the notice.
RIGHTS = Table("termination_rights")
# The mentions that have a type, labelled with it.
TYPED_MENTIONS = Table("event_types")

EVENT_TYPES = (
    *("commencement", "termination", "expiry", "breach", "insolvency", "transfer"),
    *("force_majeure", "claim", "dispute", "order", "delivery", "acceptance", "invoice"),
    *("payment", "request", "audit", "other"),
)
GROUNDS = ("convenience", "breach", "insolvency", "transfer", "force_majeure", "other")

Range = tuple[int, int]


def causes_naming(doc: Doc, trigger: Mark, part: int) -> list[Entry]:
    """The stored causes that have this trigger among their EFFECTS, or among their SOURCES."""
    return cached_index(doc, CAUSES.keys, _by_trigger)[part].get(trigger[:2], [])


def effect_marks(doc: Doc, trigger: Mark) -> list[Mark]:
    """The triggers of the duties that this one sets off."""
    return distinct(
        mark for entry in causes_naming(doc, trigger, SOURCES) for mark in entry.parts[EFFECTS]
    )


def distinct(marks: Iterable[Mark]) -> list[Mark]:
    return sorted({Mark(*mark[:2]) for mark in marks})


def _by_trigger(doc: Doc) -> list[dict[Range, list[Entry]]]:
    indexes: list[dict[Range, list[Entry]]] = [{}, {}]
    for entry in CAUSES.read(doc):
        for index, marks in zip(indexes, entry.parts, strict=True):
            for mark in distinct(marks):
                index.setdefault(mark[:2], []).append(entry)
    return indexes
