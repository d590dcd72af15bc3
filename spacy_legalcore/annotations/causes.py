"""`doc._.causes`, `doc._.termination_rights` and `span._.event_type`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from ..quantities.periods import Period
from .duties import Cause, Duty, duties_at, to_cause
from .events import EVENTS, LINKS, event_index, format_score
from .parties import Party
from .span_rows import cached
from .stored_causes import CAUSES, EVENT_TYPES, GROUNDS, RIGHTS, TYPED_MENTIONS, distinct
from .table import Entry, Mark, one_of, own_mark


@dataclass
class TerminationRight:
    """One ground on which a party can end the contract early.

    notice: The notice and the time to cure that must pass first. None if none is stated, or if
        the words do not settle it.
    """

    duty: Duty
    ground: str
    notice: Period | None = None
    score: float | None = None

    @property
    def parties(self) -> list[Party]:
        """Those of `doc._.parties` that have the right."""
        return self.duty.parties


def get_causes(doc: Doc) -> list[Cause]:
    """The events that set duties off, in document order."""
    causes = (to_cause(doc, entry) for entry in CAUSES.read(doc))
    return [cause for cause in causes if cause.effects]


def set_causes(doc: Doc, causes: Iterable[Cause]) -> None:
    entries = [
        Entry(
            own_mark(doc, cause.span, one_of(cause.type, EVENT_TYPES)),
            [
                distinct(_trigger(doc, duty) for duty in duties)
                for duties in (cause.effects, cause.sources)
            ],
            format_score(cause.score),
        )
        for cause in causes
    ]
    CAUSES.write(doc, sorted(entries))


def get_rights(doc: Doc) -> list[TerminationRight]:
    rights = []
    for head, _, value in RIGHTS.read(doc):
        score, amount, unit, business_days = value.split("|")
        number = float(amount) if "." in amount else int(amount or 0)
        notice = Period(number, unit, bool(business_days)) if amount else None
        rights += [
            TerminationRight(duty, head.label, notice, float(score) if score else None)
            for duty in duties_at(doc, [head])[:1]
        ]
    return rights


def set_rights(doc: Doc, rights: Iterable[TerminationRight]) -> None:
    entries = []
    for right in rights:
        amount, unit, business_days = right.notice or (None, "", False)
        notice = ["" if amount is None else str(amount), unit, "business" * business_days]
        head = _trigger(doc, right.duty)._replace(label=one_of(right.ground, GROUNDS))
        entries.append(Entry(head, value="|".join([format_score(right.score), *notice])))
    RIGHTS.write(doc, sorted(entries))


def get_event_type(span: Span) -> str | None:
    i = event_index(span.doc).find(span)
    return None if i is None else mention_types(span.doc)[i]


@cached(EVENTS, LINKS, TYPED_MENTIONS.key)
def mention_types(doc: Doc) -> list[str | None]:
    """For each mention, the type that most of its cluster's typed mentions have, as now linked."""
    index = event_index(doc)
    own = {entry.head.start: entry.head.label for entry in TYPED_MENTIONS.read(doc)}
    types: list[str | None] = [None] * len(index.rows)
    for cluster in index.clusters:
        votes = Counter(filter(None, (own.get(index.rows[i].start_char) for i in cluster)))
        winner = next((name for name, n in votes.items() if 2 * n > votes.total()), None)
        for i in cluster:
            types[i] = winner
    return types


def _trigger(doc: Doc, duty: Duty) -> Mark:
    mark = own_mark(doc, duty.trigger)
    if not duties_at(doc, [mark]):
        raise AnnotationError(f"The duty at {duty.trigger.text!r} is not among doc._.duties.")
    return mark


Doc.set_extension("causes", getter=get_causes, setter=set_causes, force=True)
Doc.set_extension("termination_rights", getter=get_rights, setter=set_rights, force=True)
Span.set_extension("event_type", getter=get_event_type, force=True)
