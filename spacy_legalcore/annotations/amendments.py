"""`doc._.amendments`, and the words that they delete or change."""

from bisect import bisect_left
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .span_rows import cached_index
from .table import Entry, Table, Window

WHOLE = "AMENDMENT"
APPENDED = "APPENDED_AMENDMENT"
_DELETED, _CHANGED = 1, 2


class _AmendmentTable(Table):
    def move(self, entry: Entry, window: Window) -> Entry | None:
        """A slice that leaves an amendment out still knows which of its passages were changed."""
        moved = super().move(entry, window)
        if not moved and (changed := window.move(entry.parts[_CHANGED], clip=True)):
            return Entry(changed[0]._replace(label=APPENDED), [[], [], changed], entry.value)
        return moved


_PASSAGES = ("deleted_words", "amended_passages")
# An amendment's value is the ISO date of the document that it amends, if it gives one.
AMENDMENTS = _AmendmentTable(
    "amendments", "amended_documents", *_PASSAGES, clipped=["amendments", *_PASSAGES]
)


class Amendment(NamedTuple):
    """A document that changes a contract.

    appended (bool): Whether it follows its contract in the same text.
    amends, dated: The name and the date of what it amends.
    deleted (list[Span]): The words that it quotes in order to delete them.
    changed (list[Span]): The passages of the contract before it that no longer hold as written.
    """

    span: Span
    appended: bool
    amends: Span | None
    dated: date | None
    deleted: list[Span]
    changed: list[Span]


def get_amendments(doc: Doc) -> list[Amendment]:
    amendments = []
    for head, parts, value in AMENDMENTS.read(doc):
        names, deleted, changed = ([mark.to_span(doc) for mark in marks] for marks in parts)
        amends, dated = next(iter(names), None), date.fromisoformat(value) if value else None
        amendments.append(
            Amendment(head.to_span(doc), head.label == APPENDED, amends, dated, deleted, changed)
        )
    return amendments


def is_deleted(span: Span) -> bool:
    """Whether an amendment quotes any of these words in order to delete them."""
    return _touches(span, _DELETED)


def is_amended(span: Span) -> bool:
    """Whether an amendment deletes or changes any of these words."""
    return _touches(span, _DELETED) or _touches(span, _CHANGED)


def _touches(span: Span, part: int) -> bool:
    starts, reached = cached_index(span.doc, AMENDMENTS.keys, _bounds)[part]
    i = bisect_left(starts, span.end_char)
    return i > 0 and reached[i - 1] > span.start_char


def _bounds(doc: Doc) -> dict[int, tuple[list[int], list[int]]]:
    """For each kind of part, where each starts, and how far it or an earlier one reaches."""
    bounds = {}
    for part in (_DELETED, _CHANGED):
        marks = sorted(mark for entry in AMENDMENTS.read(doc) for mark in entry.parts[part])
        bounds[part] = [m.start for m in marks], list(accumulate((m.end for m in marks), max))
    return bounds


Doc.set_extension("amendments", getter=get_amendments, force=True)
