import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.models.candidates import find_candidates
from spacy_legalcore.models.linking import decode_links
from spacy_legalcore.models.pair_features import (
    FEATURE_SIZES,
    REFERENCE_SIZES,
    pair_features,
    reference_features,
)
from spacy_legalcore.models.pairs import link_targets
from spacy_legalcore.models.tagger import agree_on_terms, decode_mentions, tag_targets
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline

BLANK = blank_pipeline()
SECTIONED = blank_pipeline()
SECTIONED.add_pipe("contract_sections")


def single_words(positions):
    return numpy.array([(i, i + 1) for i in positions], dtype=int).reshape(-1, 2)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), max_size=20))
def test_tags_decode_to_their_mentions(gaps_and_lengths):
    mentions = numpy.cumsum(gaps_and_lengths, dtype=int).reshape(-1, 2)
    decoded, scores = decode_mentions(tag_targets(mentions.max(initial=0), mentions), 0.5)
    assert decoded.tolist() == mentions.tolist()
    assert (scores == 1).all()


def test_a_mention_is_as_sure_as_its_least_sure_word():
    tags = numpy.array([[0.1, 0.9, 0], [0.3, 0, 0.7], [0.9, 0.1, 0]])
    mentions, scores = decode_mentions(tags, 0.5)
    assert mentions.tolist() == [[0, 2]]
    assert scores == pytest.approx([0.7])


@given(st.lists(st.sampled_from(["pay", "payment", "deliver", "end"]), max_size=80))
def test_candidates_are_earlier_distinct_and_bounded(forms):
    words = Words(BLANK(" ".join(forms)))
    candidates = find_candidates(
        words, single_words(range(len(forms))), max_nearby=3, max_distant=4
    )
    assert candidates.shape == (len(forms), 9)
    for mention, row in enumerate(candidates):
        offered = row[row >= 0].tolist()
        assert offered == sorted(set(offered), reverse=True)
        assert all(other < mention for other in offered)


def test_a_pair_60000_words_apart_is_offered():
    words = Words(BLANK("terminate " + "deliver " * 60_000 + "termination"))
    candidates = find_candidates(words, single_words(range(60_002)), max_nearby=6, max_distant=10)
    assert 0 in candidates[-1]


def test_without_a_window_every_earlier_mention_is_offered():
    words = Words(BLANK("pay deliver end"))
    candidates = find_candidates(words, single_words(range(3)), max_nearby=None, max_distant=0)
    assert candidates.tolist() == [[-1, -1], [0, -1], [1, 0]]


def test_an_antecedent_that_is_not_offered_is_counted():
    targets, unreachable = link_targets(numpy.array([[-1], [0], [1]]), numpy.array([0, 1, 0]))
    assert targets[:, 0].all()
    assert unreachable == 1


def test_a_weak_link_does_not_merge_two_large_clusters():
    candidates = numpy.maximum(numpy.arange(20)[:, None] - [1, 10], -1)
    probabilities = numpy.tile([0.0, 1.0, 0.0], (20, 1))
    probabilities[[0, 10]] = [1, 0, 0]
    probabilities[15] = [0, 0.6, 0.4]
    links = decode_links(probabilities, candidates, numpy.ones(20), 0.3)
    assert [link[:2] for link in links] == [(i - 1, i) for i in range(1, 20) if i != 10]


def test_a_clusters_earlier_members_count_half():
    candidates = numpy.array([[-1, -1], [0, -1], [1, 0]])
    probabilities = numpy.array([[1, 0, 0], [0, 1, 0], [0.25, 0.25, 0.5]])
    assert decode_links(probabilities, candidates, numpy.ones(3), 0.4)[1] == (1, 2, 0.5)


def test_a_link_is_scaled_by_the_scores_of_both_its_mentions():
    candidates, probabilities = numpy.array([[-1], [0]]), numpy.array([[1, 0], [0.25, 0.75]])
    certainty = numpy.array([0.5, 0.5])
    assert decode_links(probabilities, candidates, certainty, 0.1) == [(0, 1, 0.1875)]
    assert decode_links(probabilities, candidates, certainty, 0.2) == []


@given(st.lists(st.sampled_from(["pay", "payment", "such", "the", "Fees", ";"]), max_size=40))
def test_every_pair_feature_stays_in_its_own_rows_of_the_table(forms):
    words = Words(BLANK(" ".join(["paid", *forms])))
    earlier, later = numpy.triu_indices(len(words), 1)
    features = pair_features(words, single_words(range(len(words))), earlier, later)
    ends = numpy.cumsum(FEATURE_SIZES)
    assert ((features >= ends - FEATURE_SIZES) & (features < ends)).all()


def test_the_scorer_sees_whether_two_mentions_have_the_same_object():
    def features(second_object):
        filler = "of the " * 10
        text = f"deliver {filler}goods {filler}and Seller {filler}deliver {filler}{second_object}"
        words = Words(BLANK(text))
        return pair_features(words, single_words([0, 64]), numpy.array([0]), numpy.array([1]))

    assert (features("goods") != features("notice")).any()
    assert (features("reports") == features("notice")).all()


def test_a_calibration_counts_a_whole_cluster_and_knows_the_callers_mentions():
    candidates = numpy.array([[-1, -1], [0, -1], [1, 0]])
    probabilities = numpy.array([[1, 0, 0], [0, 1, 0], [0.5, 0.25, 0.25]])
    weights = [0.0, 1.0, 1.0, numpy.log(3)]
    for scores, expected in (([1, 1, 1], 0.5), ([1, 1, 1 / 3], 0.25), ([numpy.nan] * 3, 0.75)):
        links = decode_links(probabilities, candidates, numpy.array(scores), 0.1, weights)
        assert links[1] == (1, 2, pytest.approx(expected))


def test_a_mention_in_other_words_reaches_the_section_that_it_cites():
    doc = SECTIONED(
        "1. Ending.\n1.1 Notice. Buyer may resign.\n1.2 Fault. Seller may cancel the order.\n"
        f"2. Goods. {'Seller shall deliver. ' * 40}\n"
        "3. Effect. Upon termination under Section 1.2, Buyer shall return them."
    )
    words = Words(doc)
    events = [t.i for t in doc if t.text in ("resign", "cancel", "deliver", "termination")]
    mentions = words.from_tokens(single_words(events))
    for max_cited, expected in ((0, set()), (4, {1})):
        offered = find_candidates(words, mentions, max_nearby=3, max_distant=3, max_cited=max_cited)
        assert {0, 1} & set(offered[-1]) == expected
    last = numpy.full(2, len(events) - 1)
    uncited, cited = reference_features(words, mentions, numpy.arange(2), last)[:, 0]
    assert uncited != cited


@given(st.lists(st.sampled_from(["pay", "Fees", "Section", "1", "2", "\n2. Terms."]), max_size=40))
def test_every_reference_feature_stays_in_its_own_rows_of_the_table(forms):
    words = Words(SECTIONED(" ".join(["1. Price.", *forms])))
    earlier, later = numpy.triu_indices(len(words), 1)
    features = reference_features(words, single_words(range(len(words))), earlier, later)
    ends = numpy.cumsum(REFERENCE_SIZES) + sum(FEATURE_SIZES)
    assert ((features >= ends - REFERENCE_SIZES) & (features < ends)).all()


def test_every_use_of_a_term_gets_the_same_tags():
    words = Words(BLANK("the Services and Services and services and Services Fee"))
    inside = numpy.array([0, 0.9, 0, 0.3, 0, 0.1, 0, 0.2, 0])
    agreed = agree_on_terms(numpy.stack([1 - inside, inside, 0 * inside], axis=1), words)
    assert agreed[:, 1] == pytest.approx([0, 0.6, 0, 0.6, 0, 0.1, 0, 0.2, 0])
