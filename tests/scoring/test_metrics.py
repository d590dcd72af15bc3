from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.scoring.metrics import (
    cluster_scores,
    pool_clusters,
    prf,
    tally_clusters,
    tally_matches,
    tally_muc,
)


def group(cluster_by_mention):
    numbers = sorted(set(cluster_by_mention.values()))
    return [{m for m, n in cluster_by_mention.items() if n == number} for number in numbers]


clusterings = st.dictionaries(st.integers(0, 9), st.integers(0, 4)).map(group)


def test_scores_worked_out_on_paper():
    scores = cluster_scores(tally_clusters(["abc", "d"], ["ab", "cd", "e"]))
    assert scores["muc"] == pytest.approx([1 / 2, 1 / 2, 1 / 2])
    assert scores["b3"][:2] == pytest.approx([3 / 5, (5 / 3 + 1) / 4])
    assert scores["ceafe"][:2] == pytest.approx([(4 / 5 + 2 / 3) / 3, (4 / 5 + 2 / 3) / 2])
    assert scores["blanc"][:2] == pytest.approx([(1 / 2 + 2 / 8) / 2, (1 / 3 + 2 / 3) / 2])


def test_exact_match():
    assert prf(tally_matches({1, 2, 3, 4}, {1, 5})) == pytest.approx([1 / 2, 1 / 4, 1 / 3])


@given(clusterings, clusterings)
def test_ceafe_equals_the_best_of_all_alignments(key, response):
    few, many = sorted([key, response], key=len)
    best = max(
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(few, order, strict=True))
        for order in permutations(many, len(few))
    )
    assert tally_clusters(key, response)[2, 0] == pytest.approx(best)


@given(clusterings, clusterings)
def test_blanc_equals_listing_every_pair(key, response):
    def pairs(clusters):
        links = {pair for cluster in clusters for pair in combinations(sorted(cluster), 2)}
        return links, set(combinations(sorted(set().union(*clusters)), 2)) - links

    expected = [tally_matches(*sides) for sides in zip(pairs(key), pairs(response), strict=True)]
    assert np.array_equal(tally_clusters(key, response)[3:], expected)


@given(clusterings, clusterings)
def test_swapping_the_sides_swaps_precision_and_recall(key, response):
    forward, backward = tally_clusters(key, response), tally_clusters(response, key)
    assert forward == pytest.approx(backward[:, [2, 3, 0, 1]])
    assert np.array_equal(forward[0], tally_muc(key, response))
    assert all(0 <= x <= 1 + 1e-9 for row in cluster_scores(forward).values() for x in row)


def test_documents_are_pooled_not_averaged():
    tallies = pool_clusters([(["abcd"], ["abcd"]), (["ab"], ["a", "b"])])
    assert cluster_scores(tallies)["muc"][1] == pytest.approx(3 / 4)


def test_many_singletons_need_no_square_matrix():
    singletons = [[i] for i in range(50_000)]
    assert cluster_scores(tally_clusters(singletons, singletons))["ceafe"].tolist() == [1, 1, 1]


@pytest.mark.parametrize("clusters", [["ab", "bc"], ["aa"], ["a", ""]])
def test_malformed_clusters_are_refused(clusters):
    with pytest.raises(ValueError, match="repeat or share"):
        tally_clusters(["a"], clusters)
