"""spaCy's training protocol, on an untrained two-layer encoder."""

import logging
import math

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_legalcore import AnnotationError, LegalCoreError, set_clusters

TEXT = "Buyer shall pay and sign up . Seller shall deliver . Such payment follows delivery ."
CLUSTERS = [[(2, 3), (12, 13)], [(4, 6)], [(9, 10), (14, 15)]]


@pytest.fixture
def blank(tiny_models):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_encoder", config={"model": {"name": str(tiny_models / "bert")}})
    for name in ("event_tagger", "event_coref", "event_cleaner"):
        nlp.add_pipe(name)
    return nlp


def example(nlp, text, clusters):
    reference = nlp.make_doc(text)
    set_clusters(reference, [[reference[a:b] for a, b in cluster] for cluster in clusters])
    return Example(nlp.make_doc(text), reference)


def test_overfits_and_reloads(blank, tmp_path, describe):
    examples = [example(blank, TEXT, CLUSTERS)]
    blank.initialize(lambda: examples)
    optimizer = Adam(2e-3)
    for _ in range(60):
        blank.update(examples, sgd=optimizer, annotates=["contract_sections"])
    scores = blank.evaluate(examples)
    assert scores["events_f"] == scores["coref_f"] == 1
    blank.to_disk(tmp_path)
    assert describe(spacy.load(tmp_path)(TEXT)) == describe(blank(TEXT))


@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("", []),
        ("pay", [[(0, 1)]]),
        ("The price", []),
        ("Buyer shall pay", [[(2, 3)]]),
        ("pay and deliver", [[(0, 1)], [(2, 3)]]),
    ],
)
def test_the_smallest_documents(blank, text, clusters):
    examples = [example(blank, text, clusters)]
    optimizer = blank.initialize(lambda: examples)
    for _ in range(2):
        assert all(map(math.isfinite, blank.update(examples, sgd=optimizer).values()))
    scores = blank.evaluate(examples)
    assert all(math.isfinite(scores[key]) for key in ("events_f", "coref_f"))


def test_the_end_of_a_long_contract_adds_to_the_loss(blank):
    text = "the price " * 4000 + "pay payment"
    examples = [example(blank, text, [[(8000, 8001), (8001, 8002)]]), example(blank, text, [])]
    blank.initialize(lambda: examples)
    losses = []
    for one in examples:
        fix_random_seed(0)
        losses.append(blank.update([one], sgd=False))
    assert losses[0]["event_coref"] > losses[1]["event_coref"] == 0
    assert losses[0]["event_tagger"] != losses[1]["event_tagger"]


def test_gold_that_misses_the_tokens_is_counted(blank, caplog):
    reference = Doc(blank.vocab, ["re", "pay", "payment"], [False, True, False])
    set_clusters(reference, [[reference[1:2], reference[2:3]]])
    with caplog.at_level(logging.WARNING, logger="spacy"):
        blank.initialize(lambda: [Example(blank.make_doc(reference.text), reference)])
    assert "event_tagger: 1 gold mentions" in caplog.text
    assert "event_coref: 1 gold links" in caplog.text


def test_an_unannotated_reference_is_refused(blank):
    blank.initialize()
    with pytest.raises(AnnotationError, match="splitting drops span groups"):
        blank.update([Example(blank.make_doc(TEXT), blank.make_doc(TEXT))])


def test_a_head_needs_an_encoder():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_tagger")
    with pytest.raises(LegalCoreError, match="needs an event_encoder"):
        nlp.initialize()
    with pytest.raises(LegalCoreError, match="no weights"):
        nlp(TEXT)


@pytest.mark.parametrize("threshold", [0.0, 30.0])
def test_a_threshold_is_a_probability(threshold):
    with pytest.raises(LegalCoreError, match="threshold"):
        spacy.blank("en").add_pipe("event_coref", config={"threshold": threshold})
