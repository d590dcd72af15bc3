import numpy
import pytest
from spacy.language import Language

from scripts.recipe.calibration import calibrate_duties
from scripts.recipe.link_calibration import calibrate_links
from spacy_legalcore import Duty, set_clusters, set_events
from spacy_legalcore.models.duty_scores import Evidence
from spacy_legalcore.models.linking import decode_links
from spacy_legalcore.pipeline.coref import Choices
from spacy_legalcore.tokenizer import blank_pipeline

CANDIDATES = numpy.array([[-1], [0]])


def odds(claimed):
    return numpy.array([[1, 0], [1 - claimed, claimed]])


class TextAlone:
    """Reads without an encoder."""

    def __init__(self, nlp):
        self.nlp = nlp

    def __call__(self, reference, heads=(), given=False):
        return self.nlp.make_doc(reference.text)


class Boastful:
    """Gives two mentions the odds that their text claims."""

    def __call__(self, doc):
        return doc

    def weigh_antecedents(self, doc):
        set_events(doc, [doc[0:1], doc[1:2]])
        spans, claimed = [*doc.spans["events"]], float(doc[2].text)
        return Choices(spans, numpy.ones(2), numpy.zeros(2, bool), CANDIDATES, odds(claimed))


def test_overconfident_odds_become_the_share_of_right_links():
    Language.component("boastful", func=Boastful())
    nlp, docs = blank_pipeline(), []
    nlp.add_pipe("boastful", name="event_coref")
    for claimed, right in ((0.99, 80), (0.8, 25)):
        for i in range(100):
            doc = nlp.make_doc(f"pay payment {claimed}")
            pair = [doc[0:1], doc[1:2]]
            set_clusters(doc, [pair] if i < right else [[span] for span in pair])
            docs.append(doc)
    settings = calibrate_links(TextAlone(nlp), docs)
    for claimed, share in ((0.99, 0.8), (0.8, 0.25)):
        (link,) = decode_links(
            odds(claimed), CANDIDATES, numpy.ones(2), 0.1, settings["calibration"]
        )
        assert link.score == pytest.approx(share, abs=0.03)
    assert settings["threshold"] == 0.75


def test_the_weight_of_the_mentions_scores_is_not_fitted():
    class Doubtful(Boastful):
        def weigh_antecedents(self, doc):
            return super().weigh_antecedents(doc)._replace(scores=numpy.full(2, float(doc[3].text)))

    Language.component("doubtful", func=Doubtful())
    nlp = blank_pipeline()
    nlp.add_pipe("doubtful", name="event_coref")
    sure, doubted = (nlp.make_doc(f"pay payment 0.9 {score}") for score in (1, 0.6))
    set_clusters(sure, [[sure[0:1], sure[1:2]]])
    set_clusters(doubted, [[doubted[0:1]], [doubted[1:2]]])
    assert calibrate_links(TextAlone(nlp), [sure, doubted] * 20)["calibration"][2] == 1


def test_a_row_with_the_wrong_party_counts_against_the_score():
    def duty(doc, party):
        return Duty("obligation", "payment", doc[2:3], doc[2:3], doc[party : party + 1])

    class Sure(Boastful):
        def weigh(self, doc):
            return [(duty(doc, 0), Evidence(0.99, 0.99, float(doc[4].text), 0.99, True))]

    Language.component("sure", func=Sure())
    nlp, docs = blank_pipeline(), []
    nlp.add_pipe("sure", name="event_duties")
    for claimed, right in ((0.99, 90), (0.8, 40)):
        for i in range(100):
            docs.append(doc := nlp.make_doc(f"Buyer shall pay Seller {claimed}"))
            doc._.duties = [duty(doc, 0 if i < right else 3)]
    weights = calibrate_duties(TextAlone(nlp), docs)["calibration"]
    for claimed, share in ((0.99, 0.9), (0.8, 0.4)):
        score = Evidence(0.99, 0.99, claimed, 0.99, True).score(weights)
        assert score == pytest.approx(share, abs=0.03)
