"""Modality, party and deadline against labels that hold only offsets into other people's texts."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.events import set_events
from ..errors import FormatError
from .bootstrap import RESAMPLES

FIELDS = ("modality", "party", "deadline", "deadline, exact span")

# How often each field was (right, predicted, labelled).
Counts = Counter[tuple[str, str]]
_OUTCOMES = ("right", "predicted", "labelled")


class Estimate(NamedTuple):
    """A figure, with its 95% interval from resampling contracts."""

    value: float
    low: float
    high: float


class Score(NamedTuple):
    labelled: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


def read_labelled(labels: Path, folder: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Yield each contract's text and labelled mentions. A text that has changed is refused."""
    try:
        contracts: list[Any] = list(srsly.read_jsonl(labels))
        entries = [(c["file"], c["sha256"], c["mentions"]) for c in contracts]
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError(f"Not a file of duty labels ({error}).", labels) from error
    if not entries:
        raise FormatError("There are no labels in it.", labels)
    for name, checksum, mentions in entries:
        path = folder / name
        text = path.read_text(encoding="utf-8", errors="replace")
        if hashlib.sha256(text.encode()).hexdigest() != checksum:
            raise FormatError("This is not the text that was labelled.", path)
        yield text, mentions


def count_contract(nlp: Language, text: str, labels: Sequence[dict[str, Any]]) -> Counts:
    """Run `nlp` on the labelled mentions. A field that a label leaves out is not scored."""
    doc = nlp.make_doc(text)
    mentions = [_span(doc, *label["span"]) for label in labels]
    set_events(doc, mentions)
    nlp(doc)
    counts: Counts = Counter()
    for mention, label in zip(mentions, labels, strict=True):
        for field, predicted, labelled, agree in _compare(mention, label, text):
            counts[field, "predicted"] += predicted is not None
            counts[field, "labelled"] += labelled is not None
            counts[field, "right"] += bool(agree)
    return counts


def _span(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand")
    if span is None:
        raise FormatError(f"The label at characters {start}-{end} lies outside its text.")
    return span


def _compare(
    mention: Span, label: dict[str, Any], text: str
) -> Iterator[tuple[str, Any, Any, Any]]:
    if "modality" in label:
        found, wanted = mention._.modality, label["modality"]
        yield "modality", found, wanted, found and found == wanted
    if "party" in label:
        # A name is the same party wherever it stands.
        found, wanted = mention._.party, label["party"]
        agree = found and wanted and _name(found.text) == _name(text[wanted[0] : wanted[1]])
        yield "party", found, wanted, agree
    if "deadline" in label:
        found, wanted = mention._.deadline, label["deadline"]
        agree = found and wanted and _is_same_limit(mention, wanted)
        yield "deadline", found, wanted, agree
        is_exact = agree and [found.start_char, found.end_char] == wanted["span"]
        yield "deadline, exact span", found, wanted, is_exact


def _name(text: str) -> list[str]:
    return text.lower().rstrip(".").split()


def _is_same_limit(mention: Span, wanted: dict[str, Any]) -> bool:
    """Whether the spans overlap, and agree in amount, unit and type of day."""
    found, (start, end) = mention._.deadline, wanted["span"]
    parts = ("amount", "unit", "day_type")
    is_same_length = all(mention._.get(f"deadline_{part}") == wanted[part] for part in parts)
    return is_same_length and found.start_char < end and start < found.end_char


def pool_scores(contracts: Sequence[Counts]) -> dict[str, Score]:
    """Sum over the contracts. A figure with nothing to divide by is 0."""
    n = len(contracts)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    weights = np.vstack([np.ones(n), draws])
    scores = {}
    for field in FIELDS:
        table = np.array([[counts[field, name] for name in _OUTCOMES] for counts in contracts])
        right, predicted, labelled = (weights @ table).T
        scores[field] = Score(
            int(labelled[0]),
            _estimate(right, predicted),
            _estimate(right, labelled),
            _estimate(2 * right, predicted + labelled),
        )
    return scores


def _estimate(numerators: np.ndarray, denominators: np.ndarray) -> Estimate:
    values = numerators / np.maximum(denominators, 1)
    return Estimate(float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist())
