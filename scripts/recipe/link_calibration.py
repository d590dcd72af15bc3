"""Fitting link probabilities, and choosing thresholds, on development documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
from scipy.optimize import minimize
from spacy.tokens import Doc

from spacy_legalcore.annotations.conventions import Convention, get_convention
from spacy_legalcore.annotations.events import EventIndex, Link
from spacy_legalcore.models.linking import explain_links
from spacy_legalcore.pipeline.coref import Choices
from spacy_legalcore.scoring.metrics import prf, tally_muc

from .reading import Reading

# The odds as they are, times the mentions' scores. Few links leave the fit close to this.
_PRIOR = numpy.array([0.0, 1.0, 1.0, 0.0])
# The weight of the mentions' scores stays 1. Most doubtful mentions are repeats of a few terms,
# so a fit would rest on one or two of those.
_BOUNDS = [(None, None), (None, None), (1.0, 1.0), (None, None)]
_FITTED_FROM = 0.15
_THRESHOLDS = [round(0.05 * step, 2) for step in range(4, 20)]
# A smaller difference in MUC is noise, and is better spent on precision.
_MUC_NOISE = 0.01


class _Case(NamedTuple):
    """One document, with its mentions either given or found."""

    choices: Choices
    key: list[list[tuple[int, int]]]
    offsets: list[tuple[int, int]]

    def links(self, threshold: float, weights: list[float]) -> list[tuple[Link, Any]]:
        choices = self.choices
        return explain_links(
            choices.probabilities, choices.candidates, choices.scores, threshold, weights
        )


def calibrate_links(read: Reading, docs: Sequence[Doc]) -> dict[str, Any]:
    """The `calibration` and `threshold` of event_coref, from documents that it never saw.

    It takes the highest threshold whose MUC is within a point of the best.
    """
    gold = [doc for doc in docs if get_convention(doc) == Convention.FULL]
    labelled = [doc for doc in docs if get_convention(doc) == Convention.MODEL_LABELLED]
    found = [_case(read, doc, given=False) for doc in gold]
    given = [_case(read, doc, given=True) for doc in (*gold, *labelled)]
    weights = _PRIOR.tolist()
    # Which links are made depends on the weights.
    for _ in range(3):
        weights = _fit(found + given, weights)

    def merit(threshold: float) -> float:
        end_to_end, with_mentions = (_muc(cases, threshold, weights) for cases in (found, given))
        return (end_to_end[2] + with_mentions[2]) / 2

    merits = {threshold: merit(threshold) for threshold in _THRESHOLDS}
    best = max(merits.values())
    good = (own for own in _THRESHOLDS if merits[own] >= best - _MUC_NOISE)
    return {"calibration": weights, "threshold": max(good)}


def _case(read: Reading, reference: Doc, *, given: bool) -> _Case:
    doc = read(reference, [] if given else ["event_tagger"], given=given)
    coref: Any = read.nlp.get_pipe("event_coref")
    choices = coref.weigh_antecedents(doc)
    doc.user_data.clear()
    index = EventIndex(reference)
    key = [[index.rows[i][:2] for i in cluster] for cluster in index.clusters]
    return _Case(choices, key, [(span.start_char, span.end_char) for span in choices.spans])


def _judge(cases: Sequence[_Case], threshold: float, weights: list[float]) -> tuple[list, list]:
    """Each link's evidence, and whether it is right."""
    rows, rights = [], []
    for case in cases:
        cluster_of = {mention: i for i, cluster in enumerate(case.key) for mention in cluster}
        for link, evidence in case.links(threshold, weights):
            first, second = (cluster_of.get(case.offsets[end]) for end in link[:2])
            rows.append(evidence)
            rights.append(first is not None and first == second)
    return rows, rights


def _fit(cases: Sequence[_Case], weights: list[float]) -> list[float]:
    rows, rights = _judge(cases, _FITTED_FROM, weights)
    signed = numpy.reshape(rows, (-1, len(_PRIOR))) * numpy.where(rights, 1, -1)[:, None]

    def loss(own: numpy.ndarray) -> float:
        return numpy.logaddexp(0, -signed @ own).sum() + ((own - _PRIOR) ** 2).sum()

    return minimize(loss, _PRIOR, bounds=_BOUNDS).x.round(3).tolist()


def _muc(cases: Sequence[_Case], threshold: float, weights: list[float]) -> numpy.ndarray:
    total = numpy.zeros(4)
    for case in cases:
        clusters = [[mention] for mention in case.offsets]
        for (antecedent, mention, _), _ in case.links(threshold, weights):
            clusters[antecedent].append(case.offsets[mention])
            clusters[mention] = clusters[antecedent]
        total += tally_muc(case.key, [*{id(own): own for own in clusters}.values()])
    return prf(total)
