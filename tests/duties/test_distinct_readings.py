import pytest

from spacy_legalcore.models.duty_decoding import Reading
from spacy_legalcore.pipeline.duties import distinct_readings

# Mill need not mend or replace the loom
WHOLE = Reading("exemption", "other", (3, 4), (3, 8), (0, 1), [], [], [], ())
TAIL = WHOLE._replace(modality="prohibition", trigger=(5, 6), action=(5, 8))


def test_of_two_senses_of_the_same_words_the_surer_is_kept():
    assert distinct_readings([(0.9, WHOLE), (0.6, TAIL)]) == [(0.9, WHOLE)]
    assert distinct_readings([(0.6, WHOLE), (0.9, TAIL)]) == [(0.9, TAIL)]


def test_two_verbs_of_one_action_are_one_duty():
    second = WHOLE._replace(trigger=(5, 6))
    assert distinct_readings([(0.6, WHOLE), (0.9, second)]) == [(0.9, second)]


@pytest.mark.parametrize(
    "change", [{"party": (7, 8)}, {"modality": "exemption"}, {"action": (5, 7)}]
)
def test_readings_that_do_not_clash_are_both_kept(change):
    readings = [(0.6, WHOLE), (0.9, TAIL._replace(**change))]
    assert distinct_readings(readings) == readings
