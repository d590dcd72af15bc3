"""The model-labelled passages of assets/model-labelled, as Docs in the corpus folder."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import srsly
from spacy.tokens import Doc, DocBin, Span

from ..annotations.conventions import MODEL_LABELLED
from ..annotations.copying import slice_doc
from ..annotations.duties import Duty, set_duties
from ..annotations.events import set_clusters, set_events
from ..errors import FormatError
from ..scoring.folders import Folds
from ..tokenizer import blank_pipeline
from .contracts import DEV, TEST, TRAIN, Origin, read_contracts

LINKS, DUTIES, CLAUSES = "links", "duties", "clauses"
_MAX_JOINED_CLAUSES = 8
_FOLD = "copies fold "

Row = dict[str, Any]


def write_labelled(labels: Path, contracts: list[Path], gold: Folds, corpus: Path) -> Counter[str]:
    """Write a DocBin for each kind and split, and count their passages and the missing ones."""
    rows: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    for kind in (LINKS, DUTIES):
        for row in _read_rows(labels / f"{kind}.jsonl"):
            rows[PurePosixPath(row["contract"]).name].append((kind, row))
    paths = {path.name: path for path in contracts if path.name in rows}
    bins = {(kind, split): DocBin() for kind in (LINKS, DUTIES) for split in (TRAIN, DEV, TEST)}
    for path, contract, origin in read_contracts([*paths.values()], gold):
        for kind, row in rows.pop(path.name):
            doc = _passage(contract, row, path)
            doc.cats = {MODEL_LABELLED: 1.0} | {f"{_FOLD}{fold}": 1.0 for fold in origin.folds}
            bins[kind, origin.split].add(doc)
    bins[CLAUSES, TRAIN] = DocBin(docs=_join_clauses(_read_rows(labels / f"{CLAUSES}.jsonl")))
    for (kind, split), docs in bins.items():
        labelled_path(corpus, kind, split).parent.mkdir(parents=True, exist_ok=True)
        docs.to_disk(labelled_path(corpus, kind, split))
    counts = Counter({f"{kind}, {split}": len(docs) for (kind, split), docs in bins.items()})
    counts["contract not found"] = sum(map(len, rows.values()))
    return counts


def labelled_path(corpus: Path, kind: str, split: str) -> Path:
    return corpus / "model-labelled" / f"{kind}-{split}.spacy"


def read_labelled(corpus: Path, kind: str, split: str) -> list[Doc]:
    path = labelled_path(corpus, kind, split)
    return [*DocBin().from_disk(path).get_docs(blank_pipeline().vocab)] if path.exists() else []


def training_passages(corpus: Path, kind: str, unseen_folds: Collection[int]) -> list[Doc]:
    return [
        doc
        for split in (TRAIN, DEV, TEST)
        for doc in read_labelled(corpus, kind, split)
        if Origin(split, copied_folds(doc)).may_teach(unseen_folds)
    ]


def copied_folds(doc: Doc) -> frozenset[int]:
    return frozenset(int(key.removeprefix(_FOLD)) for key in doc.cats if key.startswith(_FOLD))


def _read_rows(path: Path) -> list[Any]:
    return list(srsly.read_jsonl(path))


def _passage(contract: Doc, row: Row, path: Path) -> Doc:
    whole = contract.char_span(row["start"], row["end"], alignment_mode="expand")
    if not whole:
        raise FormatError("This is not the text that was labelled.", path)
    doc = slice_doc(whole)
    if "clusters" in row:
        mentions = [_span(doc, bounds, -whole.start_char) for bounds in row["mentions"]]
        # The reader blanks page headers and footers, which the labellers saw.
        shown = {i: mention for i, mention in enumerate(mentions) if mention.text.strip()}
        set_events(doc, shown.values())
        set_clusters(doc, [[shown[i] for i in own if i in shown] for own in row["clusters"]])
    else:
        set_duties(doc, [_duty(doc, duty, -whole.start_char) for duty in row["duties"]])
    return doc


def _span(doc: Doc, bounds: list[int], shift: int) -> Span:
    span = doc.char_span(bounds[0] + shift, bounds[1] + shift, alignment_mode="expand")
    if not span:
        raise FormatError(f"The label at characters {bounds[0]}-{bounds[1]} misses its passage.")
    return span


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


def _join_clauses(rows: list[Row]) -> Iterator[Doc]:
    """A few at a time, since a clause must be read alone as well as among others."""
    nlp, chance = blank_pipeline(), random.Random(0)
    nlp.add_pipe("contract_sections")
    chance.shuffle(rows)
    while rows:
        group = [rows.pop() for _ in range(min(chance.randint(1, _MAX_JOINED_CLAUSES), len(rows)))]
        gap = chance.choice([" ", "\n\n"])
        doc = nlp(gap.join(row["text"] for row in group))
        duties, shift = [], 0
        for row in group:
            duties += [_duty(doc, duty, shift) for duty in row["duties"]]
            shift += len(row["text"]) + len(gap)
        set_duties(doc, duties)
        doc.cats = {MODEL_LABELLED: 1.0}
        yield doc
