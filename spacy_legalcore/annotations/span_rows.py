"""Span groups read by character offset, which stays right when a Doc is retokenised."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

T = TypeVar("T")

# One span in SpanGroup.to_bytes(), the only place that exposes its stored character offsets.
_RECORD = numpy.dtype(
    [("msgpack_header", ">u2"), *((name, ">u8") for name in ("id", "kb_id", "label"))]
    + [(name, ">i4") for name in ("start", "end", "start_char", "end_char")]
)
_indexes: WeakKeyDictionary[Doc, dict[Callable, tuple[Any, Any]]] = WeakKeyDictionary()


class Row(NamedTuple):
    """A stored span, free of its Doc."""

    start_char: int
    end_char: int
    label: int
    kb_id: int
    id: int

    def to_span(self, doc: Doc) -> Span:
        start, end, label, kb_id, span_id = self
        span = doc.char_span(start, end, label, kb_id, span_id=span_id, alignment_mode="expand")
        assert span is not None  # "expand" always finds tokens
        return span


def read_rows(doc: Doc, key: str, *, widen: bool = True) -> list[Row]:
    """The spans of a group in stored order, widened to whole tokens. Empty if it is missing."""
    if not (group := doc.spans.get(key)):
        return []
    # The spans come last. Unpacking them with srsly would search all the entry points each time.
    records = numpy.frombuffer(group.to_bytes()[-len(group) * _RECORD.itemsize :], dtype=_RECORD)
    if not widen:
        return [*map(Row._make, records[list(Row._fields)].tolist())]
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(numpy.int64).T
    first = numpy.searchsorted(starts, records["start_char"], side="right") - 1
    last = numpy.searchsorted(starts, records["end_char"], side="left") - 1
    empty = records["start_char"] == records["end_char"]
    columns = (
        starts[first],
        numpy.where(empty, starts[first], starts[last] + lengths[last]),
        *(records[name] for name in ("label", "kb_id", "id")),
    )
    return [*map(Row, *(column.tolist() for column in columns))]


def group_states(groups: Sequence[SpanGroup | None]) -> list[tuple[int, int]]:
    """Changes when a group is replaced or resized. Hold the groups, or their ids may be reused."""
    return [(id(group), len(group or ())) for group in groups]


def cached_index(doc: Doc, keys: Sequence[str], build: Callable[[Doc], T]) -> T:
    """`build(doc)`, kept until one of the groups is replaced or resized, or the Doc retokenised.

    Without it, reading an extension on every mention would be quadratic. The result must not
    refer to the Doc or to its Spans, or the Doc would never be freed.
    """
    groups = [doc.spans.get(key) for key in keys]
    state = (len(doc), group_states(groups))
    entries = _indexes.setdefault(doc, {})
    if build not in entries or entries[build][0][0] != state:
        entries[build] = ((state, groups), build(doc))
    return entries[build][1]


def cached(*keys: str) -> Callable[[Callable[[Doc], T]], Callable[[Doc], T]]:
    """`cached_index` as a decorator."""
    return lambda build: wraps(build)(lambda doc: cached_index(doc, keys, build))


@cached()
def cached_text(doc: Doc) -> str:
    """`doc.text` joins the tokens anew on each access."""
    return doc.text
