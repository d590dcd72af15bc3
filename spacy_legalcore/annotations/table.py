"""Records as span groups: one group of heads, and one for each kind of part that a head has.

A head's `kb_id_` starts with how many parts of each kind it has, and the parts are stored in the
order of their heads. There are no identifiers, so joining Docs cannot mix them up.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from ..letters import plain_letters
from .span_rows import cached_index, read_rows


class Mark(NamedTuple):
    """A labelled range of characters, free of its Doc. A part's `value` is its `kb_id_`."""

    start: int
    end: int
    label: str = ""
    value: str = ""

    @classmethod
    def of(cls, span: Span, label: str = "", value: str = "") -> "Mark":
        return cls(span.start_char, span.end_char, label, value)

    def to_span(self, doc: Doc, kb_id: str = "") -> Span:
        kb_id = kb_id or self.value
        span = doc.char_span(self.start, self.end, self.label, kb_id, alignment_mode="expand")
        if span is None:
            raise AnnotationError(f"Characters {self.start}-{self.end} are not in the Doc.")
        return span


class Entry(NamedTuple):
    """One record: its own words, its parts of each kind, and a value."""

    head: Mark
    parts: Sequence[Sequence[Mark]] = ()
    value: str = ""


class Window:
    """The stretch of one Doc's text that another Doc holds."""

    def __init__(self, target: Doc, offset: int) -> None:
        self.start = offset
        self.end = offset + text_end(target)

    def move(self, marks: Iterable[Mark], *, clip: bool = False) -> list[Mark]:
        """The marks that lie inside, by the other Doc's offsets, and if asked what is left of
        those that cross an edge."""
        moved = []
        for mark in marks:
            start, end = max(mark.start, self.start), min(mark.end, self.end)
            if start < end and (clip or (start, end) == mark[:2]):
                moved.append(mark._replace(start=start - self.start, end=end - self.start))
        return moved


class Table:
    """The span groups of one kind of record.

    clipped (Sequence[str]): The keys whose spans are cut at the edge of a slice, not dropped.
    """

    def __init__(self, key: str, *part_keys: str, clipped: Sequence[str] = ()) -> None:
        self.key = key
        self.part_keys = part_keys
        self.keys = (key, *part_keys)
        self.clipped = clipped

    def write(self, doc: Doc, entries: Iterable[Entry]) -> None:
        groups: dict[str, list[Span]] = {key: [] for key in self.keys}
        for head, parts, value in entries:
            kb_id = self.pack([len(marks) for marks in parts], value)
            groups[self.key].append(head.to_span(doc, kb_id))
            for key, marks in zip(self.part_keys, parts, strict=True):
                groups[key].extend(mark.to_span(doc) for mark in marks)
        for key, spans in groups.items():
            doc.spans[key] = spans

    def read(self, doc: Doc) -> list[Entry]:
        """The entries in stored order. The list is shared: do not change it."""
        return cached_index(doc, self.keys, self._read)

    def move(self, entry: Entry, window: Window) -> Entry | None:
        """What the window holds of an entry. None if its head lies outside."""
        groups = zip(self.keys, ([entry.head], *entry.parts), strict=True)
        heads, *parts = (window.move(marks, clip=key in self.clipped) for key, marks in groups)
        return Entry(heads[0], parts, entry.value) if heads else None

    def copy(self, source: Doc, target: Doc, offset: int) -> None:
        if self.key in source.spans:
            window = Window(target, offset)
            self.write(target, filter(None, (self.move(e, window) for e in self.read(source))))

    def pack(self, counts: Sequence[int], value: str) -> str:
        """A head's `kb_id_`."""
        return " ".join([*map(str, counts), value]).strip()

    def unpack(self, kb_id: str) -> tuple[list[str], str]:
        *counts, value = f"{kb_id} ".split(" ", len(self.part_keys))
        return counts, value

    def _read(self, doc: Doc) -> list[Entry]:
        strings = doc.vocab.strings
        heads, *groups = (
            [Mark(*row[:2], strings[row.label], strings[row.kb_id]) for row in read_rows(doc, key)]
            for key in self.keys
        )
        queues = [*map(iter, groups)]
        entries = []
        for head in heads:
            counts, value = self.unpack(head.value)
            if len(counts) < len(queues) or not all(map(str.isdecimal, counts)):
                raise self._mismatch()
            parts = [list(islice(queue, int(n))) for queue, n in zip(queues, counts, strict=True)]
            if list(map(len, parts)) != list(map(int, counts)):
                raise self._mismatch()
            entries.append(Entry(Mark(*head[:3]), parts, value.strip()))
        if any(next(queue, None) for queue in queues):
            raise self._mismatch()
        return entries

    def _mismatch(self) -> AnnotationError:
        return AnnotationError(
            f"The span groups {', '.join(self.keys)} do not match each other: one was edited or "
            "removed. Run the pipeline again."
        )


def text_end(doc: Doc) -> int:
    """Where the last token ends."""
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def own_mark(doc: Doc, span: Span, label: str = "", value: str = "") -> Mark:
    if span.doc is not doc:
        raise AnnotationError(f"{span.text!r} belongs to another Doc.")
    return Mark.of(span, label, value)


def one_of(value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise AnnotationError(f"{value!r} is not one of: {', '.join(choices)}.")
    return value


def plain_text(span: Span) -> str:
    """The words of a span on one line."""
    return " ".join(plain_letters(span.text).split())
