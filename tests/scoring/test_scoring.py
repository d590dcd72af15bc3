import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_legalcore.annotations.events import set_clusters
from spacy_legalcore.scoring.events import score_clusters, score_events

WORDS = ["Acme", "pays", "and", "pays", "the", "payment", "on", "delivery"]


def annotate(clusters, words=WORDS):
    doc = Doc(Vocab(), words=words)
    if clusters is not None:
        set_clusters(doc, [[doc[i : i + 1] for i in cluster] for cluster in clusters])
    return doc


def test_mentions_and_clusters():
    examples = [Example(annotate([[1, 3], [7], [0], [2]]), annotate([[1, 3, 5], [7]]))]
    assert score_events(examples) == pytest.approx(
        {"events_p": 3 / 5, "events_r": 3 / 4, "events_f": 2 / 3}
    )
    scores = score_clusters(iter(examples))
    assert (scores["coref_muc_p"], scores["coref_muc_r"]) == (1, 0.5)
    parts = [scores[f"coref_{metric}_f"] for metric in ("muc", "b3", "ceafe", "blanc")]
    assert scores["coref_f"] == pytest.approx(sum(parts) / 4)


def test_tokenisation_does_not_matter():
    merged = annotate([[1, 3]], ["Acme", "pays", "and pays the", "payment", "on", "delivery"])
    examples = [Example(merged, annotate([[1, 5]]))]
    assert score_events(examples)["events_f"] == score_clusters(examples)["coref_f"] == 1


def test_unannotated_references_are_skipped():
    skipped, right = Example(annotate([[1]]), annotate(None)), Example(*[annotate([[1, 3]])] * 2)
    for scorer, key in (score_events, "events_p"), (score_clusters, "coref_b3_p"):
        assert scorer([skipped, right])[key] == 1
        assert scorer([skipped]) == dict.fromkeys(scorer([right]))


@pytest.mark.parametrize("gold", [[], [[1]], [[1], [3]]])
@pytest.mark.parametrize("predicted", [None, [], [[1]], [[1, 3]]])
def test_sparse_documents_give_numbers(gold, predicted):
    examples = [Example(annotate(predicted), annotate(gold))]
    assert all(0 <= x <= 1 for x in (score_events(examples) | score_clusters(examples)).values())


def test_scorers_are_registered():
    assert spacy.registry.scorers.get("spacy-legalcore.EventScorer.v1")() is score_events
    assert spacy.registry.scorers.get("spacy-legalcore.CorefScorer.v1")() is score_clusters
