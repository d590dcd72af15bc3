"""The span keys and extensions for sections and pages."""

from bisect import bisect_right
from collections.abc import Iterator

from spacy.tokens import Doc, Span

from .span_rows import Row, cached, cached_index, read_rows

SECTIONS = "sections"
SECTION_TITLES = "section_titles"
PAGES = "pages"


class _Outline:
    """Nested spans, searchable for the innermost one at a character."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = sorted(rows, key=lambda row: (row.start_char, -row.end_char))
        self.starts = [row.start_char for row in self.rows]
        self.parents: list[int] = []
        for i, row in enumerate(self.rows):
            self.parents.append(self._enclosing(i - 1, row.start_char))

    def _enclosing(self, i: int, char: int) -> int:
        while i >= 0 and self.rows[i].end_char <= char:
            i = self.parents[i]
        return i

    def around(self, char: int) -> Iterator[Row]:
        """From the innermost out."""
        i = bisect_right(self.starts, char) - 1
        while (i := self._enclosing(i, char)) >= 0:
            yield self.rows[i]
            i = self.parents[i]


_sections = cached(SECTIONS)(lambda doc: _Outline(read_rows(doc, SECTIONS)))
_pages = cached(PAGES)(lambda doc: _Outline(read_rows(doc, PAGES)))


def _titles_by_label(doc: Doc) -> dict[int, list[Row]]:
    titles: dict[int, list[Row]] = {}
    for row in sorted(read_rows(doc, SECTION_TITLES)):
        titles.setdefault(row.label, []).append(row)
    return titles


def get_section(span: Span) -> Span | None:
    row = next(_sections(span.doc).around(span.start_char), None)
    return None if row is None else row.to_span(span.doc)


def get_section_title(span: Span) -> Span | None:
    for row in cached_index(span.doc, (SECTION_TITLES,), _titles_by_label).get(span.label, ()):
        if span.start_char <= row.start_char < span.end_char:
            return row.to_span(span.doc)
    return None


def nearest_title(doc: Doc, char: int) -> Span | None:
    """The title of the innermost section around a character that has one."""
    titles = (get_section_title(row.to_span(doc)) for row in _sections(doc).around(char))
    return next((title for title in titles if title is not None), None)


def get_page(span: Span) -> int | None:
    row = next(_pages(span.doc).around(span.start_char), None)
    label = "" if row is None else span.doc.vocab.strings[row.label]
    return int(label) if label.isdecimal() else None


Span.set_extension("section", getter=get_section, force=True)
Span.set_extension("section_title", getter=get_section_title, force=True)
Span.set_extension("page", getter=get_page, force=True)
