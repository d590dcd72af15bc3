"""Causes and rights to terminate, after a reviewer has removed some and edited their duties."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ..annotations.stored_causes import CAUSES, RIGHTS
from ..annotations.table import Entry, Mark
from .file import Range, RemovedCause, ReviewedContract


def correct_causes(doc: Doc, contract: ReviewedContract) -> None:
    """They name a duty by its trigger, which an edit may have moved."""
    moved = {duty.original.trigger: duty.trigger for duty in contract.duties if duty.original}

    def move(mark: Mark) -> Mark:
        start, end = moved.get(mark[:2], mark[:2])
        return Mark.of(Mark(start, end).to_span(doc), mark.label)

    if CAUSES.key in doc.spans:
        kept = [own for whole in CAUSES.read(doc) for own in _without(whole, contract.causes)]
        CAUSES.write(doc, [e._replace(parts=[[*map(move, own)] for own in e.parts]) for e in kept])
    if RIGHTS.key in doc.spans:
        RIGHTS.write(doc, [entry._replace(head=move(entry.head)) for entry in RIGHTS.read(doc)])


def _without(entry: Entry, removed: Iterable[RemovedCause]) -> Iterator[Entry]:
    """An effect that has lost a source gets an entry of its own."""
    head, (effects, sources), _ = entry
    own = [other for other in removed if other.type == head.label and _overlap(other.cause, head)]
    by_sources: dict[tuple[Mark, ...], list[Mark]] = {}
    for effect in effects:
        wrong = [other.source for other in own if _overlap(other.effect, effect)]
        if None not in wrong:
            kept = (mark for mark in sources if not any(at and _overlap(at, mark) for at in wrong))
            by_sources.setdefault(tuple(kept), []).append(effect)
    for kept_sources, kept_effects in by_sources.items():
        yield entry._replace(parts=[kept_effects, kept_sources])


def _overlap(place: Range, mark: Mark) -> bool:
    return place[0] < mark.end and mark.start < place[1]
