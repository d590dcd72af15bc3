"""spaCy's training protocol, on an untrained two-layer encoder."""

import logging
import math

import numpy
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_legalcore import AnnotationError, Duty, LegalCoreError, set_clusters, set_events
from spacy_legalcore.pipeline.head import LISTENER

TEXT = "Buyer shall pay and sign up . Seller shall deliver . Such payment follows delivery ."
CLUSTERS = [[(2, 3), (12, 13)], [(4, 6)], [(9, 10), (14, 15)]]


@pytest.fixture(params=["PairScorer.v1", "PairScorer.v2"])
def blank(tiny_models, request):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_encoder", config={"model": {"name": str(tiny_models / "bert")}})
    nlp.add_pipe("event_tagger")
    for name, architecture in {
        "event_coref": request.param,
        "event_duties": "DutyReader.v1",
    }.items():
        model = {"@architectures": f"spacy-legalcore.{architecture}", "tok2vec": LISTENER}
        nlp.add_pipe(name, config={"model": model})
    nlp.add_pipe("event_cleaner")
    return nlp


def example(nlp, text, clusters):
    reference = nlp.make_doc(text)
    set_clusters(reference, [[reference[a:b] for a, b in cluster] for cluster in clusters])
    return Example(nlp.make_doc(text), reference)


def test_overfits_and_reloads(blank, tmp_path, describe):
    examples = [example(blank, TEXT, CLUSTERS)]
    doc = examples[0].reference
    doc._.duties = [
        Duty("obligation", "delivery", doc[9:10], doc[9:10], doc[7:8], [], [doc[11:14]])
    ]
    blank.initialize(lambda: examples)
    optimizer = Adam(2e-3)
    for _ in range(60):
        blank.update(examples, sgd=optimizer, annotates=["contract_sections"])
    scores = blank.evaluate(examples)
    assert scores["events_f"] == scores["coref_f"] == 1
    assert scores["duties_f"] == scores["duties_party"] == scores["duties_times_f"] == 1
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
        blank.initialize()
        blank.update([Example(blank.make_doc(reference.text), reference)])
    assert "event_tagger: so far, 1 gold mentions" in caplog.text
    assert "event_coref: so far, 1 gold links" in caplog.text


def test_an_unannotated_reference_is_refused(blank):
    with pytest.raises(AnnotationError, match="splitting drops span groups"):
        blank.initialize(lambda: [Example(blank.make_doc(TEXT), blank.make_doc(TEXT))])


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


def test_a_link_rescues_a_doubtful_mention_unless_the_caller_changed_them(blank, monkeypatch):
    blank.initialize()
    tagger, coref = blank.get_pipe("event_tagger"), blank.get_pipe("event_coref")
    tagger.rescue_margin = 0.25
    inside = numpy.array([0.9, 0.4, 0.4, 0.1])
    tags = numpy.stack([1 - inside, inside, 0 * inside], axis=1)
    monkeypatch.setattr(tagger, "probabilities", lambda *arguments: tags)

    def link_payment(doc, words, features):
        odds = numpy.zeros(features[-1].shape)
        odds[:, 0] = 1
        odds[2:, [0, 2]] = 0, 1
        return odds

    monkeypatch.setattr(coref, "probabilities", link_payment)
    doc = blank("pay fee payment now")
    assert [span.text for span in doc.spans["events"]] == ["pay", "payment"]
    assert doc[2:3]._.antecedent.text == "pay"
    assert not doc.user_data

    doc = blank(doc.text, disable=["event_coref", "event_cleaner"])
    assert [span.text for span in doc.spans["events"]] == ["pay"]
    set_events(doc, [doc[3:4]])
    assert [span.text for span in coref(doc).spans["events"]] == ["now"]
