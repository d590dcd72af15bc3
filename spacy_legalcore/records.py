"""A Doc as plain rows, for JSONL, CSV, Parquet and the review page."""

import json
from bisect import bisect_left, bisect_right
from typing import Any, TypedDict

from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc, Span

from . import annotations, duty_annotations
from .errors import AnnotationError

# Adding a field keeps the version. Removing one, or changing its meaning, needs a new one.
RECORD_VERSION = 1
# The most characters that a row quotes from around its mention. Without a limit, the output
# for a contract with no full stop would grow with the square of its length.
QUOTE_LIMIT = 1000


class EventRow(TypedDict):
    """One mention. The order of the fields is that of the CSV columns."""

    section: str | None
    section_title: str | None
    page: int | None
    party: str | None
    modality: str | None
    text: str
    deadline: str | None
    deadline_amount: float | None
    deadline_unit: str | None
    deadline_day_type: str | None
    deadline_start: str | None
    clause: str
    clause_cut: bool
    cluster: int | None
    score: float | None
    link_score: float | None
    start: int
    end: int
    antecedent_offset: int | None
    clause_offset: int


class Record(TypedDict):
    """One contract."""

    source: str
    version: int
    model: str
    duties_only: bool
    events: list[EventRow]


def event_rows(doc: Doc) -> list[EventRow]:
    """One dict for each mention, in document order."""
    if annotations.EVENTS not in doc.spans:
        raise AnnotationError(
            'The Doc has no spans["events"]. Run a pipeline that has event_tagger over it.'
        )
    text = doc.text
    index = annotations.EventIndex(doc)
    linked = (cluster for cluster in index.clusters if len(cluster) > 1)
    numbers = {cluster[0]: number for number, cluster in enumerate(linked)}
    clauses = _Clauses(doc)
    rows: list[EventRow] = []
    for i, stored in enumerate(index.rows):
        mention = stored.to_span(doc)
        section = annotations.get_section(mention)
        title = None if section is None else annotations.get_section_title(section)
        clause_start, clause_end, cut = clauses.around(mention)
        link = index.links.get(i)
        antecedent = None if link is None else index.rows[link.antecedent].start_char
        rows.append(
            {
                "section": None if section is None else section.label_,
                "section_title": quote(text, title),
                "page": annotations.get_page(mention),
                "party": quote(text, duty_annotations.get_party(mention)),
                "modality": duty_annotations.get_modality(mention),
                "text": text[stored.start_char : stored.end_char],
                **_deadline_fields(text, mention),  # type: ignore[typeddict-item]
                "clause": text[clause_start:clause_end],
                "clause_cut": cut,
                "cluster": numbers.get(index.cluster_of[i][0]),
                "score": annotations.get_event_score(mention),
                "link_score": None if link is None else link.score,
                "start": stored.start_char,
                "end": stored.end_char,
                "antecedent_offset": antecedent,
                "clause_offset": clause_start,
            }
        )
    return rows


def to_record(doc: Doc, source: str, model: str, *, duties_only: bool = False) -> Record:
    return {
        "source": source,
        "version": RECORD_VERSION,
        "model": model,
        "duties_only": duties_only,
        "events": [row for row in event_rows(doc) if row["modality"] or not duties_only],
    }


def json_line(record: Record) -> str:
    # ASCII only, so that no reader finds a line break inside and no terminal a control code.
    return json.dumps(record, ensure_ascii=True) + "\n"


def quote(text: str, span: Span | None) -> str | None:
    """The span's words, ending in an ellipsis if they pass the limit."""
    if span is None:
        return None
    start, end = span.start_char, span.end_char
    return (
        text[start:end] if end - start <= QUOTE_LIMIT else text[start : start + QUOTE_LIMIT] + "…"
    )


def _deadline_fields(text: str, mention: Span) -> dict[str, Any]:
    deadline = duty_annotations.get_deadline(mention)
    if deadline is None:
        return _NO_DEADLINE
    return {
        "deadline": quote(text, deadline),
        "deadline_amount": duty_annotations.get_deadline_amount(mention),
        "deadline_unit": duty_annotations.get_deadline_unit(mention),
        "deadline_day_type": duty_annotations.get_deadline_day_type(mention),
        "deadline_start": quote(text, duty_annotations.get_deadline_start(mention)),
    }


_NO_DEADLINE = {name: None for name in EventRow.__annotations__ if name.startswith("deadline")}


class _Clauses:
    """Finds a mention's sentence, or as many whole words of it as the limit allows."""

    def __init__(self, doc: Doc) -> None:
        table = doc.to_array([IDX, LENGTH, SENT_START, IS_SPACE]).astype("int64")
        starts, lengths, opens, blank = table.T
        self.sentence_starts = [
            0,
            *starts[opens == 1].tolist(),
            int((starts + lengths).max(initial=0)),
        ]
        self.word_starts = starts[blank == 0].tolist()
        self.word_ends = (starts + lengths)[blank == 0].tolist()

    def around(self, mention: Span) -> tuple[int, int, bool]:
        start, end = mention.start_char, mention.end_char
        first = self.sentence_starts[bisect_right(self.sentence_starts, start) - 1]
        last = self.sentence_starts[bisect_left(self.sentence_starts, end)]
        sentence = self._words_within(first, last, start, end)
        first, last = sentence
        if last - first > QUOTE_LIMIT:
            first = max(first, min((start + end - QUOTE_LIMIT) // 2, last - QUOTE_LIMIT))
            first, last = self._words_within(first, first + QUOTE_LIMIT, start, end)
        return first, last, (first, last) != sentence

    def _words_within(self, first: int, last: int, start: int, end: int) -> tuple[int, int]:
        """Shrink first:last to whole words, but never past start:end."""
        i, j = bisect_left(self.word_starts, first), bisect_right(self.word_ends, last) - 1
        if i > j:
            return start, end
        return min(self.word_starts[i], start), max(self.word_ends[j], end)
