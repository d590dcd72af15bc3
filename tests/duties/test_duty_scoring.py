import pytest
import spacy
from spacy.training import Example

from scripts.evaluation.duty_tables import duty_table, render_duty_table
from spacy_legalcore import AnnotationError
from spacy_legalcore.scoring.duties import score_duties

TEXT = (
    "If the goods conform, the Buyer shall pay $900 to Seller within ten days. "
    "Agent shall not use or copy the plans. Seller may inspect the site."
)
PAY = {
    "modality": "obligation",
    "action": "*pay* $900 to Seller",
    "party": "Buyer",
    "topic": "payment",
    "conditions": ["If the goods conform"],
    "times": ["within ten days"],
    "amounts": ["$900"],
}
USE = {"modality": "prohibition", "action": "*use* or copy the plans", "party": "Agent"}
COPY = USE | {"action": "*copy* the plans"}
INSPECT = {"modality": "permission", "action": "*inspect* the site", "party": "Seller"}


@pytest.fixture
def score(with_duties):
    def run(*found):
        return score_duties([Example(with_duties(TEXT, *found), with_duties(TEXT, PAY, USE))])

    return run


def test_the_labels_score_full_marks_against_themselves(score):
    scores = score(PAY, USE)
    assert scores.pop("duties_inverted") == 0
    assert set(scores.values()) == {1}


def test_a_trigger_anywhere_in_the_action_matches_once(score):
    assert score(COPY)["duties_p"] == 1
    scores = score(USE, COPY, INSPECT)
    assert [scores[f"duties_{name}"] for name in "prf"] == [1 / 3, 1 / 2, 2 / 5]


@pytest.mark.parametrize(
    ("modality", "inverted"), [("obligation", 0.5), ("permission", 0.5), ("exemption", 0)]
)
def test_a_wrong_modality_is_matched_but_earns_nothing(score, modality, inverted):
    scores = score(PAY, USE | {"modality": modality})
    assert (scores["duties_f"], scores["duties_inverted"]) == (0.5, inverted)
    assert scores["duties_party"] == 1


def test_a_second_duty_does_not_hide_an_inverted_one(score):
    assert score(USE | {"modality": "obligation"}, COPY)["duties_inverted"] == 1


@pytest.mark.parametrize(
    ("change", "name", "value"),
    [
        ({"party": "the Buyer"}, "party", 1),
        ({"party": "Seller"}, "party", 0),
        ({"party": None}, "party", 0),
        ({"action": "*pay* $900 to"}, "action", 1),
        ({"action": "*pay* $900"}, "action", 0),
        ({"topic": "delivery"}, "topic", 0),
        ({"times": ["ten days"]}, "times_f", 1),
        ({"times": ["days"]}, "times_f", 0),
        ({"times": ["within ten days", "ten days"]}, "times_f", 2 / 3),
        ({"conditions": []}, "conditions_f", 0),
        ({"amounts": []}, "amounts_f", 0),
        ({"amounts": ["900"]}, "amounts_f", 1),
        ({"action": "*pay* $900"}, "whole", 0),
        ({"action": "*pay* $900", "qualifiers": ["to Seller"]}, "whole", 1),
        ({"qualifiers": ["Agent shall not use or copy the plans"]}, "whole", 0),
        ({"qualifiers": ["Agent shall not use or copy the plans"]}, "kept", 1),
        ({"action": "*pay* $900"}, "kept", 0),
        ({"action": "*pay* $900", "qualifiers": ["to Seller"]}, "length", 1),
    ],
)
def test_parts(score, change, name, value):
    assert score(PAY | change)[f"duties_{name}"] == value


def test_finding_nothing_scores_zero(score):
    assert (score()["duties_f"], score()["duties_party"]) == (0, None)


def test_unannotated_references_are_skipped(with_duties):
    scorer = spacy.registry.scorers.get("spacy-legalcore.DutyScorer.v1")()
    predicted, unannotated = with_duties(TEXT, PAY), spacy.blank("en")(TEXT)
    assert set(scorer([Example(predicted, unannotated)]).values()) == {None}
    assert scorer([Example(predicted, with_duties(TEXT))])["duties_f"] == 0
    with pytest.raises(AnnotationError):
        duty_table([(unannotated, predicted)])


def test_the_table_pools_documents_and_gives_intervals(with_duties):
    gold = with_duties(TEXT, USE)
    table = duty_table([(gold, gold), (gold, with_duties(TEXT, INSPECT))])
    assert table["duties_f"] == {"value": 0.5, "low": 0, "high": 1}
    markdown = render_duty_table({"Heads": table})
    assert "| Duty F1 | 50.0 (0.0-100.0) |\n" in markdown
    assert "| Times F1 | none |\n" in markdown
