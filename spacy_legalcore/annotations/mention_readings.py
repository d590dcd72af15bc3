"""The span keys and extensions for the modality, party and deadline of each mention.

`doc.spans["event_duties"]` repeats each mention that has a modality, a party or a deadline. Its
label is the modality, and its `kb_id_` lists the parts that it has. Each kind of part has a group
of its own, in the same order. There are no identifiers, so joining Docs cannot mix them up.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from .events import EVENTS
from .span_rows import Row, cached_index, read_rows
from .table import Mark, Window

DUTIES = "event_duties"
PARTIES = "event_parties"
DEADLINES = "event_deadlines"
DEADLINE_STARTS = "event_deadline_starts"
DUTY_KEYS = (DUTIES, PARTIES, DEADLINES, DEADLINE_STARTS)

MODALITIES = ("obligation", "prohibition", "permission", "exemption", "condition", "declaration")
UNITS = ("minute", "hour", "day", "week", "month", "quarter", "year")
DAY_TYPES = ("business", "calendar")

_PART_KEYS = {"party": PARTIES, "deadline": DEADLINES, "start": DEADLINE_STARTS}
_NO_MODALITY = "none"


class Extent(NamedTuple):
    """A range of tokens. It stands in for a Span, which is slow to make."""

    start: int
    end: int


class Deadline(NamedTuple):
    """A time limit. Whatever the words leave uncertain is None."""

    span: Span | Extent
    amount: int | float | None = None
    unit: str | None = None
    day_type: str | None = None
    start: Span | Extent | None = None


class Reading(NamedTuple):
    """What a contract says about one mention."""

    mention: Span | Extent
    modality: str | None = None
    party: Span | Extent | None = None
    deadline: Deadline | None = None


def set_readings(doc: Doc, duties: Iterable[Reading]) -> None:
    """Replace the duties. One is readable for as long as its mention is among the events."""
    groups: dict[str, list[Span]] = {key: [] for key in DUTY_KEYS}

    def store(key: str, span: Span | Extent, label: str, kb_id: str = "") -> None:
        if isinstance(span, Span) and span.doc is not doc:
            raise AnnotationError("A duty's span belongs to another Doc.")
        groups[key].append(Span(doc, span.start, span.end, label, kb_id=kb_id))

    for mention, modality, party, deadline in duties:
        _check_choice("modality", modality, MODALITIES)
        parts = []
        if party is not None:
            parts.append("party")
            store(PARTIES, party, "PARTY")
        if deadline is not None:
            _check_choice("unit", deadline.unit, UNITS)
            _check_choice("day type", deadline.day_type, DAY_TYPES)
            parts.append("deadline")
            length = (deadline.amount, deadline.unit, deadline.day_type)
            packed = "|".join("" if value is None else str(value) for value in length)
            store(DEADLINES, deadline.span, "DEADLINE", packed)
            if deadline.start is not None:
                parts.append("start")
                store(DEADLINE_STARTS, deadline.start, "DEADLINE_START")
        if modality or parts:
            store(DUTIES, mention, modality or _NO_MODALITY, " ".join(parts))
    for key, spans in groups.items():
        doc.spans[key] = spans


def get_readings(doc: Doc) -> list[Reading]:
    """What `set_readings` stored, for the mentions that are still there."""
    duties = []
    for row in read_rows(doc, EVENTS) if DUTIES in doc.spans else ():
        mention = row.to_span(doc)
        if (stored := _find(mention)) is _NOTHING:
            continue
        deadline = None
        if stored.deadline is not None:
            deadline = Deadline(
                stored.deadline.to_span(doc),
                get_deadline_amount(mention),
                get_deadline_unit(mention),
                get_deadline_day_type(mention),
                _to_span(doc, stored.start),
            )
        duties.append(Reading(mention, stored.modality, _to_span(doc, stored.party), deadline))
    return duties


def copy_readings(source: Doc, target: Doc, offset: int) -> None:
    """Copy what lies wholly in `target`, whose text starts at character `offset` of `source`."""
    if DUTIES not in source.spans:
        return
    window = Window(target, offset)

    def move(span: Span | Extent | None) -> Span | None:
        marks = [Mark(span.start_char, span.end_char)] if isinstance(span, Span) else []
        return next((mark.to_span(target) for mark in window.move(marks)), None)

    kept = {row[:2] for row in read_rows(target, EVENTS)}
    duties = []
    for old in get_readings(source):
        mention, deadline = move(old.mention), None
        if mention is None or (mention.start_char, mention.end_char) not in kept:
            continue
        if old.deadline and (limit := move(old.deadline.span)):
            deadline = old.deadline._replace(span=limit, start=move(old.deadline.start))
        duties.append(Reading(mention, old.modality, move(old.party), deadline))
    set_readings(target, duties)


def _check_choice(name: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise AnnotationError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")


class _Stored(NamedTuple):
    modality: str | None = None
    party: Row | None = None
    deadline: Row | None = None
    start: Row | None = None


_NOTHING = _Stored()


class _DutyIndex:
    """The stored duties, by the character offsets of their mentions and of their deadlines."""

    def __init__(self, doc: Doc) -> None:
        strings = doc.vocab.strings
        rows = read_rows(doc, DUTIES)
        listed = [strings[row.kb_id].split() for row in rows]
        parts = {name: read_rows(doc, key) for name, key in _PART_KEYS.items()}
        expected = Counter(name for names in listed for name in names)
        if expected != Counter({name: len(found) for name, found in parts.items()}):
            raise AnnotationError(
                "The span groups of the duties do not match each other: one was edited or "
                "removed. Run event_duties again."
            )
        queues = {name: iter(found) for name, found in parts.items()}
        mentions = {row[:2] for row in read_rows(doc, EVENTS)}
        # Mentions that were merged into one token have no single duty.
        claims = Counter(row[:2] for row in rows)
        self.by_mention: dict[tuple[int, ...], _Stored] = {}
        self.by_deadline: dict[tuple[int, ...], _Stored] = {}
        for row, names in zip(rows, listed, strict=True):
            label = strings[row.label]
            modality = None if label == _NO_MODALITY else label
            stored = _Stored(modality, **{name: next(queues[name]) for name in names})
            if row[:2] in mentions and claims[row[:2]] == 1:
                self.by_mention[row[:2]] = stored
                if stored.deadline is not None:
                    self.by_deadline[stored.deadline[:2]] = stored


def _find(span: Span, *, or_deadline: bool = False) -> _Stored:
    index = cached_index(span.doc, (EVENTS, *DUTY_KEYS), _DutyIndex)
    offsets = (span.start_char, span.end_char)
    fallback = index.by_deadline.get(offsets, _NOTHING) if or_deadline else _NOTHING
    return index.by_mention.get(offsets, fallback)


def _to_span(doc: Doc, row: Row | None) -> Span | None:
    return None if row is None else row.to_span(doc)


def _length(span: Span) -> list[str]:
    row = _find(span, or_deadline=True).deadline
    return ["", "", ""] if row is None else span.doc.vocab.strings[row.kb_id].split("|")


def get_modality(span: Span) -> str | None:
    return _find(span).modality


def get_party(span: Span) -> Span | None:
    return _to_span(span.doc, _find(span).party)


def get_deadline(span: Span) -> Span | None:
    return _to_span(span.doc, _find(span).deadline)


def get_deadline_amount(span: Span) -> int | float | None:
    amount = _length(span)[0]
    if not amount:
        return None
    return int(amount) if amount.isdecimal() else float(amount)


def get_deadline_unit(span: Span) -> str | None:
    return _length(span)[1] or None


def get_deadline_day_type(span: Span) -> str | None:
    return _length(span)[2] or None


def get_deadline_start(span: Span) -> Span | None:
    return _to_span(span.doc, _find(span, or_deadline=True).start)


Span.set_extension("modality", getter=get_modality, force=True)
Span.set_extension("party", getter=get_party, force=True)
Span.set_extension("deadline", getter=get_deadline, force=True)
# These four answer on a mention and on its deadline alike.
Span.set_extension("deadline_amount", getter=get_deadline_amount, force=True)
Span.set_extension("deadline_unit", getter=get_deadline_unit, force=True)
Span.set_extension("deadline_day_type", getter=get_deadline_day_type, force=True)
Span.set_extension("deadline_start", getter=get_deadline_start, force=True)
