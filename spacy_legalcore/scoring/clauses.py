"""The spaCy scorer for labelled clauses: one is right if it overlaps a gold one of its label."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy import registry
from spacy.tokens import Doc, Span
from spacy.training import Example

from .metrics import Floats, prf


def tally_clauses(reference: Doc, predicted: Doc, key: str) -> dict[str, Floats]:
    """For each label: how many found ones are right, and of how many; the same for the gold."""
    sides: dict[str, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, doc in enumerate((predicted, reference)):
        for span in doc.spans.get(key, ()):
            sides[span.label_][side].append(span)

    def met(spans: list[Span], others: list[Span]) -> tuple[int, int]:
        hits = (
            any(a.start_char < b.end_char and b.start_char < a.end_char for b in others)
            for a in spans
        )
        return sum(hits), len(spans)

    return {
        label: numpy.array([*met(found, gold), *met(gold, found)], dtype=float)
        for label, (found, gold) in sides.items()
    }


def score_clauses(
    examples: Iterable[Example], *, keys: Sequence[str] = ("key_clauses",), **kwargs: Any
) -> dict[str, Any]:
    """RETURNS (dict): For each key, KEY_f, the mean F1 of the labels, and KEY_per_type."""
    examples, scores = list(examples), dict[str, Any]()
    for key in keys:
        totals: dict[str, Floats] = defaultdict(lambda: numpy.zeros(4))
        for example in examples:
            if key in example.reference.spans:
                for label, tally in tally_clauses(
                    example.reference, example.predicted, key
                ).items():
                    totals[label] += tally
        each = {own: dict(zip("prf", prf(totals[own]).tolist(), strict=True)) for own in totals}
        scores[f"{key}_f"] = sum(own["f"] for own in each.values()) / len(each) if each else None
        scores[f"{key}_per_type"] = dict(sorted(each.items()))
    return scores


@registry.scorers("spacy-legalcore.ClauseScorer.v1")
def make_clause_scorer() -> Callable[..., dict[str, Any]]:
    return score_clauses
