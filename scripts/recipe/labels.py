"""The labels of one contract, which are character offsets, and passages of it that carry them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import numpy
import srsly
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from spacy_legalcore.annotations.conventions import MODEL_LABELLED, TAUGHT, UNREAD
from spacy_legalcore.annotations.duties import Duty, set_duties
from spacy_legalcore.annotations.events import format_score, set_clusters, set_events
from spacy_legalcore.annotations.sections import SECTION_TITLES, SECTIONS
from spacy_legalcore.annotations.stored_causes import CAUSES, RIGHTS
from spacy_legalcore.annotations.table import Entry, Mark, Window
from spacy_legalcore.errors import FormatError
from spacy_legalcore.tokenizer import blank_pipeline

from .contracts import CONTRACT, FIRST_TOKEN

LINKS, DUTIES, CHAINS, FACTS, KEY_CLAUSES = "links", "duties", "chains", "facts", "key_clauses"
# What CUAD's lawyers marked in a few words, and the labels of facts cover.
_DATES = ("Agreement Date", "Effective Date")
_MAX_JOINED_CLAUSES = 8

Row = dict[str, Any]
Range = tuple[int, int]


def read_rows(*paths: Path) -> list[Any]:
    return [row for path in paths if path.exists() for row in srsly.read_jsonl(path)]


def by_contract(rows: dict[str, list[Row]]) -> dict[str, dict[str, list[Row]]]:
    """From the rows of each kind to each contract's own."""
    grouped: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for kind, own in rows.items():
        for row in own:
            if "contract" in row:
                grouped[PurePosixPath(row["contract"]).name][kind].append(row)
    return grouped


class Labelled:
    def __init__(self, contract: Doc, rows: dict[str, list[Row]]) -> None:
        self.contract = contract
        self.rows = rows
        self.length = _length(contract)
        # `slice_doc` would go through the whole contract for each passage.
        self._tokens = contract.to_array([ORTH, SPACY, SENT_START])
        self._groups = {
            key: [(span.start, span.end, span.label_) for span in contract.spans[key]]
            for key in (SECTIONS, SECTION_TITLES)
        }

    def ranges(self, kind: str) -> list[Range]:
        """The stretches in which those labels are complete."""
        rows = self.rows.get(kind, [])
        if kind == FACTS:
            return [(start, end) for row in rows for start, end in row["regions"]]
        return [(row.get("start", 0), row.get("end", self.length)) for row in rows]

    def passage(self, start: int, end: int, *kinds: str) -> Doc:
        """A Doc with those kinds of label, where the contract has them for this stretch."""
        whole = _span(self.contract, [start, end], 0)
        tokens, shift = self._tokens[whole.start : whole.end], -whole.start_char
        doc = Doc(whole.vocab, tokens[:, 0].tolist(), (tokens[:, 1] == 1).tolist())
        doc.from_array([SENT_START], tokens[:, 2].copy())  # type: ignore[arg-type]
        for key, spans in self._groups.items():
            doc.spans[key] = [
                Span(doc, max(a - whole.start, 0), min(b, whole.end) - whole.start, label)
                for a, b, label in spans
                if a < whole.end and b > whole.start
            ]
        doc.cats = {MODEL_LABELLED: 1.0}
        doc.user_data = {CONTRACT: self.contract.user_data[CONTRACT], FIRST_TOKEN: whole.start}
        for kind in kinds:
            if kind == DUTIES:
                _add_duties(doc, self.rows.get(kind, []), shift)
                continue
            for row in self.rows.get(kind, []):
                if kind == CHAINS:
                    _add_causes(doc, row, shift)
                if kind != LINKS:
                    _add_groups(doc, _groups(kind, row), shift)
                elif row["start"] <= start and end <= row["end"]:
                    _add_links(doc, row, shift)
        return doc


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws)


def _span(doc: Doc, bounds: list[int], shift: int, label: str = "") -> Span:
    span = doc.char_span(bounds[0] + shift, bounds[1] + shift, label, alignment_mode="expand")
    if not span:
        raise FormatError(f"The label at characters {bounds[0]}-{bounds[1]} misses its text.")
    return span


def _add_links(doc: Doc, row: Row, shift: int) -> None:
    """The mentions are a tagger's, so event_tagger learns them with that tagger's doubts."""
    length, rows = _length(doc), row["mentions"]
    inside = (i for i, own in enumerate(rows) if own[0] + shift >= 0 and own[1] + shift <= length)
    # The reader blanks page headers and footers, which the labellers saw.
    shown = {i: span for i in inside if (span := _span(doc, rows[i], shift)).text.strip()}
    set_events(doc, shown.values())
    doc.spans[TAUGHT] = [
        Span(doc, at, at + 1, "B" if at == span.start else "I", kb_id=format_score(rows[i][2]))
        for i, span in shown.items()
        for at in range(span.start, span.end)
    ]
    set_clusters(doc, [[shown[i] for i in own if i in shown] for own in row["clusters"]])


def _add_duties(doc: Doc, rows: list[Row], shift: int) -> None:
    """What nobody read is marked as such, and so is a duty that the passage's edge cuts."""
    length = _length(doc)
    unread, duties = numpy.ones(length, dtype=bool), []
    for row in rows:
        unread[max(row["start"] + shift, 0) : max(row["end"] + shift, 0)] = False
    if unread.all():
        return
    for duty in (duty for row in rows for duty in row["duties"]):
        parts = [duty["action"], duty["party"], *duty["conditions"], *duty["times"]]
        edges = [edge + shift for part in parts + duty["amounts"] for edge in part or ()]
        if min(edges) >= 0 and max(edges) <= length:
            duties.append(_duty(doc, duty, shift))
        else:
            unread[slice(*(max(edge + shift, 0) for edge in duty["action"]))] = True
    set_duties(doc, sorted(duties, key=lambda duty: duty.trigger.start))
    gaps = numpy.flatnonzero(numpy.diff(unread, prepend=False, append=False)).reshape(-1, 2)
    inside = (doc.char_span(start, end, alignment_mode="contract") for start, end in gaps.tolist())
    doc.spans[UNREAD] = [span for span in inside if span]


def _duty(doc: Doc, row: Row, shift: int) -> Duty:
    def spans(key: str) -> list[Span]:
        return [_span(doc, bounds, shift) for bounds in row[key]]

    return Duty(
        row["modality"],
        row["topic"],
        _span(doc, row["trigger"], shift),
        _span(doc, row["action"], shift),
        row["party"] and _span(doc, row["party"], shift),
        spans("conditions"),
        spans("times"),
        spans("amounts"),
    )


def _add_causes(doc: Doc, row: Row, shift: int) -> None:
    """These labels are by sentence, so a whole sentence stands where a duty's trigger would."""
    window = Window(doc, -shift)

    def marks(ranges: list[list[int]], label: str = "") -> list[Mark]:
        return window.move((Mark(start, end, label) for start, end in ranges), clip=True)

    causes = (
        Entry(head, [marks([own["sentence"]]), marks(own["sources"])])
        for own in row["reactions"]
        for head in marks([own["event"]], own["type"])
    )
    CAUSES.write(doc, causes)
    rights = (marks([own["sentence"]], own["ground"]) for own in row["terminations"])
    RIGHTS.write(doc, (Entry(head) for heads in rights for head in heads))


def _groups(kind: str, row: Row) -> dict[str, list[list]]:
    """The span groups that a `clause_tagger` learns from, as [start, end, label]."""
    if kind == FACTS:
        return {"fact_sentences": row["sentences"], "fact_spans": row["spans"]}
    if kind == KEY_CLAUSES:
        kinds = (item for item in row["clauses"].items() if item[0] not in _DATES)
        return {KEY_CLAUSES: [[*bounds, label] for label, own in kinds for bounds in own]}
    rights = [[*right["sentence"], f"right:{right['ground']}"] for right in row["terminations"]]
    return {
        "cause_sentences": [[*own["sentence"], own["type"]] for own in row["reactions"]] + rights,
        "cause_spans": [[*own["event"], own["type"]] for own in row["reactions"]],
    }


def _add_groups(doc: Doc, groups: dict[str, list[list]], shift: int) -> None:
    length = _length(doc)
    for key, labels in groups.items():
        clipped = {(max(a + shift, 0), min(b + shift, length), label) for a, b, label in labels}
        spans = (
            doc.char_span(start, end, label, alignment_mode="expand")
            for start, end, label in sorted(clipped)
            if start < end
        )
        doc.spans[key] = [span for span in spans if span and span.text.strip()]


def written_docs(rows: list[Row]) -> Iterator[Doc]:
    """Rows with their own text, a few at a time: a clause must be read among others too."""
    nlp, chance = blank_pipeline(), random.Random(0)
    nlp.add_pipe("contract_sections")
    rows = [row for row in rows if "text" in row]
    chance.shuffle(rows)
    while rows:
        group = [rows.pop() for _ in range(min(chance.randint(1, _MAX_JOINED_CLAUSES), len(rows)))]
        is_plain = all("\n" not in row["text"] for row in group)
        gap = chance.choice([" ", "\n\n"]) if is_plain else "\n\n"
        doc = nlp(gap.join(row["text"] for row in group))
        doc.cats = {MODEL_LABELLED: 1.0}
        shifts = numpy.cumsum([0, *(len(row["text"]) + len(gap) for row in group)]).tolist()
        placed = [*zip(group, shifts, strict=False)]
        if DUTIES in group[0]:
            set_duties(doc, [_duty(doc, duty, at) for row, at in placed for duty in row[DUTIES]])
        else:
            moved = {
                key: [[a + at, b + at, label] for row, at in placed for a, b, label in row[key]]
                for key in ("sentences", "spans")
            }
            _add_groups(doc, _groups(FACTS, moved), 0)
        yield doc
