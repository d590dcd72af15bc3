"""`doc._.definitions`, and `span._.definition` on a defined term or one of its uses."""

from typing import NamedTuple

from spacy.tokens import Doc, Span

from .span_rows import cached_index
from .table import Entry, Table

# A term's label is its kind. Its value is the ISO date that it stands for, if any.
DEFINITIONS = Table("defined_terms", "definitions", "defined_term_uses", clipped=["definitions"])

KINDS = ("party", "document", "time", "event", "thing")
MEANING = "DEFINITION"
USE = "USE"


class Definition(NamedTuple):
    """A defined term, the words that define it, and its other mentions in document order."""

    term: Span
    definition: Span | None
    uses: list[Span]
    kind: str


def get_definitions(doc: Doc) -> list[Definition]:
    return [_to_definition(doc, entry) for entry in DEFINITIONS.read(doc)]


def get_definition(span: Span) -> Definition | None:
    entry = entry_at(span)
    return None if entry is None else _to_definition(span.doc, entry)


def entry_at(span: Span) -> Entry | None:
    """The term that a span is, or is a use of. Its `head.label` gives the kind at no cost."""
    index = cached_index(span.doc, DEFINITIONS.keys, _by_offsets)
    return index.get((span.start_char, span.end_char))


def _by_offsets(doc: Doc) -> dict[tuple[int, ...], Entry]:
    entries = DEFINITIONS.read(doc)
    return {mark[:2]: entry for entry in entries for mark in (entry.head, *entry.parts[1])}


def _to_definition(doc: Doc, entry: Entry) -> Definition:
    meanings, uses = ([mark.to_span(doc) for mark in marks] for marks in entry.parts)
    meaning = meanings[0] if meanings else None
    return Definition(entry.head.to_span(doc), meaning, uses, entry.head.label)


Doc.set_extension("definitions", getter=get_definitions, force=True)
Span.set_extension("definition", getter=get_definition, force=True)
