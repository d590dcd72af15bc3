"""Carrying every annotation over to other tokens, or to a part of the text."""

from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from .duties import copy_duties
from .events import EVENTS, LINKS, EventIndex, Link, set_events, set_links
from .facts import FACT_TABLES
from .sections import PAGES, SECTION_TITLES, SECTIONS
from .sentences import SENTENCES
from .span_rows import read_rows
from .stored_causes import CAUSES, RIGHTS, TYPED_MENTIONS
from .stored_readings import STORED_READINGS
from .table import Table, text_end

_LAYOUT = [Table(key, clipped=[key]) for key in (SECTIONS, SECTION_TITLES, PAGES, SENTENCES)]


class Losses(NamedTuple):
    """What `project` could not copy."""

    mentions: int
    links: int


def realign(doc: Doc) -> None:
    """Repair every span group after retokenising, which leaves their token indices stale.

    A mention that was merged with its neighbours is widened. Two mentions merged into one token
    become one, which keeps the first one's score and links.
    """
    index = EventIndex(doc)
    if LINKS in doc.spans:
        set_links(doc, [row.to_span(doc) for row in index.rows], index.links.values())
    for key in list(doc.spans):
        attrs = doc.spans[key].attrs
        is_joined = key == EVENTS and len(index.rows) < len(doc.spans[key])
        rows = index.rows if is_joined else read_rows(doc, key)
        doc.spans[key] = [row.to_span(doc) for row in rows]
        doc.spans[key].attrs = attrs


def slice_doc(span: Span) -> Doc:
    """Like `Span.as_doc`, but keeps the annotations inside, and clipped sections.

    A duty is kept whole or, with a warning, not at all.
    """
    doc = span.as_doc()
    doc.cats = dict(span.doc.cats)
    _copy_annotations(span.doc, doc, span.start_char)
    return doc


def project(reference: Doc, predicted: Doc) -> Losses:
    """Copy the annotations to another tokenisation of the same text.

    RETURNS (Losses): How many mentions missed its token boundaries, and the links lost with them.
    """
    if reference.text != predicted.text:
        raise AnnotationError("Annotations can only be projected onto the same text.")
    return _copy_annotations(reference, predicted, 0)


def _copy_annotations(source: Doc, target: Doc, offset: int) -> Losses:
    for table in (*_LAYOUT, *FACT_TABLES, CAUSES, RIGHTS, TYPED_MENTIONS, STORED_READINGS):
        table.copy(source, target, offset)
    copy_duties(source, target, offset)
    return _copy_events(source, target, offset)


def _copy_events(source: Doc, target: Doc, offset: int) -> Losses:
    if EVENTS not in source.spans:
        return Losses(0, 0)
    index = EventIndex(source)
    strings, length = source.vocab.strings, text_end(target)
    kept = {}
    for i, row in enumerate(index.rows):
        start, end = row.start_char - offset, row.end_char - offset
        labels = strings[row.label], strings[row.kb_id]
        if start >= 0 and end <= length and (span := target.char_span(start, end, *labels)):
            kept[i] = span
    set_events(target, kept.values())
    position = {i: n for n, i in enumerate(kept)}
    links = []
    for cluster in index.clusters:
        for earlier, later in pairwise(i for i in cluster if i in kept):
            old = index.links.get(later)
            if old is not None and old.antecedent in kept:
                links.append(Link(position[old.antecedent], position[later], old.score))
            else:
                links.append(Link(position[earlier], position[later]))
    if LINKS in source.spans:
        set_links(target, list(kept.values()), links)
    return Losses(len(index.rows) - len(kept), len(index.links) - len(links))
