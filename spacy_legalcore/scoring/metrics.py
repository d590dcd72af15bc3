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
# How many mentions a key cluster shares with a response cluster, by their positions.
Overlaps = Counter[tuple[int, int]]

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
    return np.array(_muc(_sizes(key), _sizes(response), _overlaps(key, response)), dtype=float)


def tally_clusters(key: Clusters, response: Clusters) -> Floats:
    """Five tallies for one document: MUC, B3, CEAFe, and BLANC's links and non-links.

    Singletons count as clusters. On each side, a mention belongs to one cluster.
    """
    arguments = _sizes(key), _sizes(response), _overlaps(key, response)
    tallies = [_muc(*arguments), _b3(*arguments), _ceafe(*arguments), *_blanc(*arguments)]
    return np.array(tallies, dtype=float)


def pool_clusters(documents: Iterable[tuple[Clusters, Clusters]]) -> Floats:
    """The sum of `tally_clusters` over (key, response) pairs."""
    return sum((tally_clusters(*pair) for pair in documents), np.zeros((5, 4)))


def cluster_scores(tallies: Floats) -> dict[str, Floats]:
    """Precision, recall and F1 for each of COREF_METRICS, from `tally_clusters`."""
    scores = prf(tallies)
    # As in the CoNLL reference scorer, BLANC averages the halves that the key has pairs for.
    in_key = (tallies[..., 3:, 3:] > 0).astype(float)
    blanc = ratio((scores[..., 3:, :] * in_key).sum(-2), in_key.sum(-2))
    return {
        "muc": scores[..., 0, :],
        "b3": scores[..., 1, :],
        "ceafe": scores[..., 2, :],
        "blanc": blanc,
    }


def _sizes(clusters: Clusters) -> list[int]:
    return [len(cluster) for cluster in clusters]


def _overlaps(key: Clusters, response: Clusters) -> Overlaps:
    response_of = _cluster_positions(response)
    return Counter(
        (k, response_of[mention])
        for mention, k in _cluster_positions(key).items()
        if mention in response_of
    )


def _cluster_positions(clusters: Clusters) -> dict[Hashable, int]:
    positions = {mention: i for i, cluster in enumerate(clusters) for mention in cluster}
    if len(positions) != sum(_sizes(clusters)) or not all(_sizes(clusters)):
        raise ValueError("Clusters must not be empty, or repeat or share a mention.")
    return positions


def _muc(key: list[int], response: list[int], overlaps: Overlaps) -> list[float]:
    shared = overlaps.total() - len(overlaps)
    return [shared, sum(response) - len(response), shared, sum(key) - len(key)]


def _b3(key: list[int], response: list[int], overlaps: Overlaps) -> list[float]:
    precision = sum(n * n / response[r] for (_, r), n in overlaps.items())
    recall = sum(n * n / key[k] for (k, _), n in overlaps.items())
    return [precision, sum(response), recall, sum(key)]


def _ceafe(key: list[int], response: list[int], overlaps: Overlaps) -> list[float]:
    similarities = {(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in overlaps.items()}
    total = sum(
        _best_assignment({pair: similarities[pair] for pair in component})
        for component in _components(overlaps)
    )
    return [total, len(response), total, len(key)]


def _components(pairs: Collection[tuple[int, int]]) -> Iterable[list[tuple[int, int]]]:
    """Group the pairs that compete for a cluster. Most groups hold one pair of singletons."""
    parents: dict[int, int] = {}

    def find(k: int) -> int:
        while parents.setdefault(k, k) != k:
            parents[k] = parents[parents[k]]
            k = parents[k]
        return k

    first_key: dict[int, int] = {}
    for k, r in pairs:
        parents[find(k)] = find(first_key.setdefault(r, k))
    components: dict[int, list[tuple[int, int]]] = {}
    for k, r in pairs:
        components.setdefault(find(k), []).append((k, r))
    return components.values()


def _best_assignment(similarities: dict[tuple[int, int], float]) -> float:
    if len(similarities) <= 2:
        return max(similarities.values())
    # Every Language() imports the scorers, and scipy.optimize is slow to import.
    from scipy.optimize import linear_sum_assignment

    rows, columns = (
        np.unique(side, return_inverse=True)[1] for side in np.array([*similarities]).T
    )
    matrix = np.zeros((rows.max() + 1, columns.max() + 1))
    matrix[rows, columns] = list(similarities.values())
    return float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())


def _blanc(key: list[int], response: list[int], overlaps: Overlaps) -> list[list[float]]:
    shared_by_key: Counter[int] = Counter()
    shared_by_response: Counter[int] = Counter()
    for (k, r), n in overlaps.items():
        shared_by_key[k] += n
        shared_by_response[r] += n
    links = _pairs_within(overlaps.values())
    non_links = (
        _pairs_within([overlaps.total()])
        - _pairs_within(shared_by_key.values())
        - _pairs_within(shared_by_response.values())
        + links
    )
    return [
        [links, _pairs_within(response), links, _pairs_within(key)],
        [non_links, _pairs_across(response), non_links, _pairs_across(key)],
    ]


def _pairs_within(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


def _pairs_across(sizes: list[int]) -> int:
    return _pairs_within([sum(sizes)]) - _pairs_within(sizes)
