"""`doc._.references`, and `span._.cited_by` on a section."""

from typing import NamedTuple

from spacy.tokens import Doc, Span

from .span_rows import cached_index
from .table import Entry, Mark, Table, Window

RESOLVED = "resolved"
EXTERNAL = "external"
BROKEN = "broken"


class _ReferenceTable(Table):
    def move(self, entry: Entry, window: Window) -> Entry | None:
        """A section that the slice leaves out is in another document now, and no drafting fault."""
        moved = super().move(entry, window)
        if moved and moved.head.label == RESOLVED and not moved.parts[0]:
            return Entry(moved.head._replace(label=EXTERNAL), [[]])
        return moved


# A citation's label is its status. A target repeats a section, with that section's label.
REFERENCES = _ReferenceTable("references", "reference_targets", clipped=["reference_targets"])


class Reference(NamedTuple):
    """A citation, and the sections that it names.

    status (str): "resolved"; "external" if it cites a statute or another document; "broken" if
        it cites this contract, which has no such section.
    """

    span: Span
    sections: list[Span]
    status: str


def get_references(doc: Doc) -> list[Reference]:
    return [
        Reference(head.to_span(doc), [section.to_span(doc) for section in parts[0]], head.label)
        for head, parts, _ in REFERENCES.read(doc)
    ]


def get_cited_by(span: Span) -> list[Span]:
    index = cached_index(span.doc, REFERENCES.keys, _citations_by_section)
    citations = index.get(Mark(span.start_char, span.end_char, span.label_), ())
    return [citation.to_span(span.doc) for citation in citations]


def _citations_by_section(doc: Doc) -> dict[Mark, list[Mark]]:
    citations: dict[Mark, list[Mark]] = {}
    for entry in REFERENCES.read(doc):
        for section in entry.parts[0]:
            citations.setdefault(section, []).append(entry.head)
    return citations


Doc.set_extension("references", getter=get_references, force=True)
Span.set_extension("cited_by", getter=get_cited_by, force=True)
