"""What is counted in each document, and the figures that follow from the summed counts."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_legalcore.annotations.events import (
    EVENTS,
    LINKS,
    EventIndex,
    get_event_score,
    get_mentions,
)
from spacy_legalcore.errors import AnnotationError
from spacy_legalcore.scoring.locality import Locality
from spacy_legalcore.scoring.metrics import (
    PRF_NAMES,
    Floats,
    cluster_scores,
    prf,
    tally_clusters,
    tally_matches,
    tally_muc,
)

Offsets = tuple[int, int]
Tallies = dict[str, Floats]
# A figure's key is its path in the JSON output. NaN stands for a share of nothing.
Figures = dict[tuple[str, ...], Floats]

DISTANCES = ("under_50", "50_to_200", "over_200")
_DISTANCE_LIMITS = (50, 201)
THRESHOLDS = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
_CALIBRATION_BINS = 10


class _Guess(NamedTuple):
    score: float
    right: bool


class _Events:
    """A Doc's mentions and clusters as character offsets."""

    def __init__(self, doc: Doc) -> None:
        index = EventIndex(doc)
        self.mentions = [(row.start_char, row.end_char) for row in index.rows]
        self.clusters = [[self.mentions[i] for i in cluster] for cluster in index.clusters]
        self.links = list(index.links.values())
        self.cluster_of = {m: i for i, cluster in enumerate(self.clusters) for m in cluster}

    def corefer(self, first: Offsets, second: Offsets) -> bool:
        return first in self.cluster_of and self.cluster_of[first] == self.cluster_of.get(second)

    def split_clusters(self, locality: Locality) -> tuple[list[list[Offsets]], ...]:
        """The local clusters, and those that cross sections."""
        local: list[list[Offsets]] = []
        crossing: list[list[Offsets]] = []
        for cluster in self.clusters:
            is_local = locality.is_local(start for start, _ in cluster)
            (local if is_local else crossing).append(cluster)
        return local, crossing


def tally_document(gold: Doc, predicted: Doc) -> Tallies:
    """Every count behind the tables. Sections are the gold Doc's, so all systems share them."""
    text = gold.text
    if predicted.text != text:
        raise AnnotationError("A predicted document does not have the text of its gold document.")
    if EVENTS not in gold.spans or LINKS not in gold.spans:
        raise AnnotationError("A gold document has no events or no event links.")
    key, response, locality = _Events(gold), _Events(predicted), Locality(gold, text)
    local, crossing = map(
        tally_muc, key.split_clusters(locality), response.split_clusters(locality)
    )
    events = [
        _Guess(score, (mention.start_char, mention.end_char) in key.cluster_of)
        for mention in get_mentions(predicted)
        if (score := get_event_score(mention)) is not None
    ]
    links = [
        _Guess(score, key.corefer(response.mentions[antecedent], response.mentions[mention]))
        for antecedent, mention, score in response.links
        if score is not None
    ]
    return {
        "detection": tally_matches(set(key.mentions), set(response.mentions)),
        "clusters": tally_clusters(key.clusters, response.clusters),
        "local": local,
        "cross_section": crossing,
        "distances": _tally_distances(key, response, locality),
        "event_bins": _tally_calibration(events),
        "link_bins": _tally_calibration(links),
        "thresholds": _tally_thresholds(links),
    }


def compute_figures(tallies: Tallies) -> Figures:
    """The figures for summed tallies, keeping their leading axis of resamples."""
    muc = tallies["clusters"][:, 0]
    metrics = cluster_scores(tallies["clusters"])
    scores = {
        "detection": prf(tallies["detection"]),
        **metrics,
        "mean": np.mean([*metrics.values()], axis=0),
        "local_muc": prf(tallies["local"]),
        "cross_section_muc": prf(tallies["cross_section"]),
    }
    figures: Figures = {
        (name, part): values[:, i]
        for name, values in scores.items()
        for i, part in enumerate(PRF_NAMES)
    }
    for scope in ("local", "cross_section", "overall"):
        right, proposed, _, wanted = (muc if scope == "overall" else tallies[scope]).T
        false, missed = proposed - right, wanted - right
        figures["errors", scope, "false"] = false
        figures["errors", scope, "missed"] = missed
        figures["errors", scope, "false_share"] = _share(false, false + missed)
    for i, distance in enumerate(DISTANCES):
        found, wanted = tallies["distances"][:, i].T
        figures["distances", distance, "links"] = wanted
        figures["distances", distance, "recall"] = _share(found, wanted)
    for kind in ("event", "link"):
        count, gap = tallies[f"{kind}_bins"].transpose(2, 0, 1)
        figures["calibration_error", kind] = _share(np.abs(gap).sum(-1), count.sum(-1))
    # A system without link scores has no thresholds, rather than no recall.
    gold_links = muc[:, 3] * (tallies["thresholds"][:, 0, 1] > 0)
    for i, threshold in enumerate(THRESHOLDS):
        right, kept = tallies["thresholds"][:, i].T
        figures["thresholds", f"{threshold:.2f}", "links"] = kept
        figures["thresholds", f"{threshold:.2f}", "precision"] = _share(right, kept)
        figures["thresholds", f"{threshold:.2f}", "recall"] = _share(right, gold_links)
    return figures


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)


def _tally_distances(key: _Events, response: _Events, locality: Locality) -> Floats:
    """For each band of distance: the gold links that were found, and all of them."""
    tally = np.zeros((len(DISTANCES), 2))
    for cluster in key.clusters:
        for earlier, later in pairwise(cluster):
            band = bisect_right(_DISTANCE_LIMITS, locality.words_between(earlier[1], later[0]))
            tally[band] += response.corefer(earlier, later), 1
    return tally


def _tally_calibration(guesses: Sequence[_Guess]) -> Floats:
    """For each bin of scores: the guesses, and their summed scores less the right ones."""
    tally = np.zeros((_CALIBRATION_BINS, 2))
    for score, right in guesses:
        tally[min(int(score * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += 1, score - right
    return tally


def _tally_thresholds(links: Sequence[_Guess]) -> Floats:
    """For each threshold: the right links that reach it, and all that do."""
    kept = [[link.right for link in links if link.score >= threshold] for threshold in THRESHOLDS]
    return np.array([[sum(rights), len(rights)] for rights in kept], dtype=float)
