"""spaCy scorers for mentions and clusters, by character offset and pooled over documents."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.events import EVENTS, LINKS, EventIndex
from ..annotations.span_rows import read_rows
from .metrics import Floats, cluster_scores, pool_clusters, prf, tally_matches

Offsets = tuple[int, int]
Scores = dict[str, float | None]


def score_events(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Score mentions by exact match, whatever their labels.

    examples (Iterable[Example]): Those whose reference has no "events" group are skipped.
    RETURNS (dict): events_p, events_r and events_f; None if every example was skipped.
    """
    tallies = [
        tally_matches(_mention_offsets(example.reference), _mention_offsets(example.predicted))
        for example in examples
        if EVENTS in example.reference.spans
    ]
    return _name_scores("events", prf(np.sum(tallies, axis=0)) if tallies else None)


def score_clusters(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Score clusters, singletons included, with MUC, B3, CEAFe and BLANC.

    examples (Iterable[Example]): Those whose reference has no "event_links" group are skipped.
    RETURNS (dict): coref_muc_p, coref_muc_r, coref_muc_f and the same for b3, ceafe and blanc,
        with their means as coref_p, coref_r and coref_f; None if every example was skipped.
    """
    documents = [
        (_cluster_offsets(example.reference), _cluster_offsets(example.predicted))
        for example in examples
        if LINKS in example.reference.spans
    ]
    by_metric = cluster_scores(pool_clusters(documents))
    scores = _name_scores("coref", np.mean([*by_metric.values()], axis=0) if documents else None)
    for metric, values in by_metric.items():
        scores |= _name_scores(f"coref_{metric}", values if documents else None)
    return scores


@registry.scorers("spacy-legalcore.EventScorer.v1")
def make_event_scorer() -> Callable[..., Scores]:
    return score_events


@registry.scorers("spacy-legalcore.CorefScorer.v1")
def make_coref_scorer() -> Callable[..., Scores]:
    return score_clusters


def _mention_offsets(doc: Doc) -> set[Offsets]:
    return {(row.start_char, row.end_char) for row in read_rows(doc, EVENTS)}


def _cluster_offsets(doc: Doc) -> list[list[Offsets]]:
    index = EventIndex(doc)
    offsets = [(row.start_char, row.end_char) for row in index.rows]
    return [[offsets[i] for i in cluster] for cluster in index.clusters]


def _name_scores(prefix: str, values: Floats | None) -> Scores:
    names = [f"{prefix}_{letter}" for letter in "prf"]
    return dict(zip(names, [None] * 3 if values is None else values.tolist(), strict=True))
