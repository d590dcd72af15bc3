"""Exact match, MUC, B3, CEAFe and BLANC over plain sets.

A tally is four numbers: the numerator and denominator of precision, then those of recall.
Tallies add up, which is how documents are pooled. The functions that turn tallies into scores
keep any leading axes, so one call scores all the resamples of a bootstrap.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence, Set

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Clusters = Sequence[Collection[Hashable]]

COREF_METRICS = ("muc", "b3", "ceafe", "blanc")
PRF_NAMES = ("precision", "recall", "f1")


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Divide, giving 0 where the denominator is 0."""
    return np.where(denominator > 0, numerator / np.where(denominator > 0, denominator, 1), 0.0)


def prf(tally: Floats) -> Floats:
    """Precision, recall and F1, along the last axis."""
    precision = ratio(tally[..., 0], tally[..., 1])
    recall = ratio(tally[..., 2], tally[..., 3])
    return np.stack([precision, recall, ratio(2 * precision * recall, precision + recall)], -1)


def tally_matches(key: Set[Hashable], response: Set[Hashable]) -> Floats:
    shared = len(key & response)
    return np.array([shared, len(response), shared, len(key)], dtype=float)


def tally_muc(key: Clusters, response: Clusters) -> Floats:
    shared = sum(n - 1 for n in _overlaps(key, response).values())
    found, expected = (sum(map(len, side)) - len(side) for side in (response, key))
    return np.array([shared, found, shared, expected], dtype=float)


def tally_clusters(key: Clusters, response: Clusters) -> Floats:
    """Five tallies for one document: MUC, B3, CEAFe, and BLANC's links and non-links.

    Singletons count as clusters. On each side, a mention belongs to one cluster.
    """
    keys, responses = (np.array([*map(len, side)], dtype=float) for side in (key, response))
    rows = [(*pair, n) for pair, n in _overlaps(key, response).items()]
    k, r, n = np.array(rows, dtype=int).reshape(-1, 3).T
    b3 = [(n * n / responses[r]).sum(), responses.sum(), (n * n / keys[k]).sum(), keys.sum()]
    aligned = _best_alignment(k, r, 2 * n / (keys[k] + responses[r]))
    links = _pairs_within(n)
    non_links = _pairs_across(np.bincount(k, n)) - _pairs_within(np.bincount(r, n)) + links
    return np.array(
        [
            tally_muc(key, response),
            b3,
            [aligned, len(response), aligned, len(key)],
            [links, _pairs_within(responses), links, _pairs_within(keys)],
            [non_links, _pairs_across(responses), non_links, _pairs_across(keys)],
        ]
    )


def pool_clusters(documents: Iterable[tuple[Clusters, Clusters]]) -> Floats:
    """The sum of `tally_clusters` over (key, response) pairs."""
    return sum((tally_clusters(*pair) for pair in documents), np.zeros((5, 4)))


def cluster_scores(tallies: Floats) -> dict[str, Floats]:
    """Precision, recall and F1 for each of COREF_METRICS, from `tally_clusters`."""
    scores = prf(tallies)
    # As in the CoNLL reference scorer, BLANC averages the halves that the key has pairs for.
    in_key = (tallies[..., 3:, 3:] > 0).astype(float)
    blanc = ratio((scores[..., 3:, :] * in_key).sum(-2), in_key.sum(-2))
    return dict(zip(COREF_METRICS, [*np.moveaxis(scores, -2, 0)[:3], blanc], strict=True))


def _overlaps(key: Clusters, response: Clusters) -> Counter[tuple[int, int]]:
    """How many mentions a key cluster shares with a response cluster, by their positions."""
    key_of, response_of = _cluster_positions(key), _cluster_positions(response)
    return Counter((k, response_of[own]) for own, k in key_of.items() if own in response_of)


def _cluster_positions(clusters: Clusters) -> dict[Hashable, int]:
    positions = {mention: i for i, cluster in enumerate(clusters) for mention in cluster}
    if len(positions) != sum(map(len, clusters)) or not all(map(len, clusters)):
        raise ValueError("Clusters must not be empty, or repeat or share a mention.")
    return positions


def _best_alignment(keys: NDArray, responses: NDArray, similarities: Floats) -> float:
    """The highest total similarity, if each cluster is paired with at most one other."""
    # Most pairs, such as two singletons, compete with no other.
    has_rival = (np.bincount(keys)[keys] > 1) | (np.bincount(responses)[responses] > 1)
    if not has_rival.any():
        return similarities.sum()
    # Every Language() imports the scorers, and scipy is slow to import.
    from scipy.sparse import coo_array, csgraph, eye_array, hstack

    places = [np.unique(side[has_rival], return_inverse=True)[1] for side in (keys, responses)]
    # Every key must be matched, so each has a spare partner. Every match then counts 1 too much.
    offered = coo_array((1 + similarities[has_rival], places))
    table = hstack([offered, eye_array(offered.shape[0])], format="csr")
    matched = table[csgraph.min_weight_full_bipartite_matching(table, maximize=True)] - 1
    return matched.sum() + similarities[~has_rival].sum()


def _pairs_within(sizes: NDArray) -> float:
    return (sizes * (sizes - 1) / 2).sum()


def _pairs_across(sizes: NDArray) -> float:
    return _pairs_within(sizes.sum()) - _pairs_within(sizes)
