"""From each mention's odds over its antecedents to links with probabilities."""

from math import log
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..annotations.events import Link
from .words import Ints

# Without calibration, counting all of a cluster's members in full gives the highest scores to often
# repeated terms, which are the least reliable links.
_EARLIER_MEMBER_WEIGHT = 0.5
# A mention with lower odds of having any antecedent is not worth a look.
_LEAST_ODDS = 0.02


class Evidence(NamedTuple):
    """What speaks for a link. A calibration has one weight for each."""

    constant: float
    log_odds: float  # that the mention belongs to the antecedent's cluster
    log_certainty: float  # that both are mentions
    given: float  # whether the caller vouches for both


def decode_links(
    probabilities: NDArray,
    candidates: Ints,
    mention_scores: NDArray,
    threshold: float,
    calibration: list[float] | None = None,
) -> list[Link]:
    """The links of `explain_links`."""
    explained = explain_links(probabilities, candidates, mention_scores, threshold, calibration)
    return [link for link, _ in explained]


def explain_links(
    probabilities: NDArray,
    candidates: Ints,
    mention_scores: NDArray,
    threshold: float,
    calibration: list[float] | None,
) -> list[tuple[Link, Evidence]]:
    """From left to right, join each mention to its likeliest cluster, if that is likely enough.

    The link goes to the cluster's latest member. A mention joins one cluster at most, so no link
    merges two.

    mention_scores: NaN for a mention that the caller set.
    calibration: The weights of a logistic model of `Evidence`. Without them, a link's score is the
        product of its odds and its mentions' scores.
    """
    given = numpy.isnan(mention_scores).tolist()
    certainty = numpy.nan_to_num(mention_scores, nan=1.0).tolist()
    least = threshold if calibration is None else _LEAST_ODDS
    earlier_share = _EARLIER_MEMBER_WEIGHT if calibration is None else 1.0
    cluster_of: dict[int, int] = {}
    latest: dict[int, int] = {}
    links = []
    for mention in numpy.flatnonzero(probabilities[:, 1:].sum(axis=1) >= least).tolist():
        odds: dict[int, float] = {}
        offered = zip(
            candidates[mention].tolist(), probabilities[mention, 1:].tolist(), strict=True
        )
        for other, probability in offered:
            if other >= 0:
                end = latest.get(cluster_of.get(other, other), other)
                odds[end] = odds.get(end, 0.0) + probability * (other == end or earlier_share)
        if not odds:
            continue
        end = max(odds, key=lambda other: odds[other] * certainty[other])
        both = certainty[end] * certainty[mention]
        evidence = _weigh(odds[end], both, given[end] and given[mention])
        if calibration is None:
            score = min(odds[end] * both, 1.0)
        else:
            score = float(1 / (1 + numpy.exp(-numpy.dot(calibration, evidence))))
        if score >= threshold:
            links.append((Link(end, mention, score), evidence))
            cluster_of[mention] = cluster_of.get(end, end)
            latest[cluster_of[mention]] = mention
    return links


def _weigh(odds: float, certainty: float, given: bool) -> Evidence:
    odds = min(max(odds, 1e-3), 1 - 1e-3)
    return Evidence(1.0, log(odds / (1 - odds)), log(max(certainty, 1e-3)), float(given))
