import pytest
from spacy.tokens import Span

from scripts.evaluation.bootstrap import estimate, estimate_difference
from scripts.evaluation.figures import tally_document
from scripts.evaluation.tables import evaluate_pairs
from spacy_legalcore.annotations.events import EVENTS, set_events
from spacy_legalcore.annotations.sections import SECTIONS
from spacy_legalcore.errors import AnnotationError


@pytest.fixture
def figures(make_doc):
    return lambda gold, predicted: evaluate_pairs([(make_doc(gold), make_doc(predicted))])["all"]


def values(figures):
    return [figure["value"] for figure in figures.values()]


def test_each_side_is_split_by_its_own_clusters(figures):
    result = figures(
        "1. pay/a pay/a ship/b ship/b 2. ship/b sue/c sue/c",
        "1. pay/a pay/a ship/b ship/b 2. ship/x sue/c sue/c",
    )
    assert values(result["muc"])[:2] == [1, 0.75]
    assert values(result["local_muc"])[:2] == pytest.approx([2 / 3, 1], abs=1e-4)
    assert values(result["cross_section_muc"]) == [0, 0, 0]
    errors = {scope: values(counts) for scope, counts in result["errors"].items()}
    assert errors == {"local": [1, 0, 1], "cross_section": [0, 2, 0], "overall": [0, 1, 0]}


def test_the_introduction_is_one_section_and_subsections_do_not_count(make_doc):
    doc = make_doc("sign/a Preamble sign/a Recitals sign/a 1. x pay/b y pay/b")
    doc.spans[SECTIONS].extend([Span(doc, 6, 8, "1.1"), Span(doc, 8, 10, "1.2")])
    assert tally_document(doc, doc)["local"].tolist() == [3, 3, 3, 3]


@pytest.mark.parametrize(
    "gap, band",
    [(0, "under_50"), (49, "under_50"), (50, "50_to_200"), (200, "50_to_200"), (201, "over_200")],
)
def test_distance_bands(figures, gap, band):
    text = f"pay/a {'word ' * gap} pay/a"
    distances = {name: values(found) for name, found in figures(text, text)["distances"].items()}
    assert distances.pop(band) == [1, 1]
    assert list(distances.values()) == [[0, None]] * 2


def test_thresholds_and_link_calibration(figures):
    result = figures(
        "pay/a pay/a pay/a ship/b ship/b sue/c be",
        "pay/a pay/a/.9 pay/x ship/b ship/b/.6 sue/c be/c/.6",
    )
    assert values(result["thresholds"]["0.60"]) == pytest.approx([3, 2 / 3, 2 / 3], abs=1e-4)
    assert values(result["thresholds"]["0.90"]) == pytest.approx([1, 1, 1 / 3], abs=1e-4)
    assert values(result["thresholds"]["0.95"]) == [0, None, 0]
    assert values(result["calibration_error"]) == [None, 0.1]


def test_event_calibration(make_doc):
    gold, predicted = make_doc("pay/a ship/b be"), make_doc("pay/a ship/b be/c")
    set_events(predicted, predicted.spans[EVENTS], [1.0, 0.7, 0.6])
    result = evaluate_pairs([(gold, predicted)])["full"]
    assert result["calibration_error"]["event"] == {"value": 0.3, "low": None, "high": None}
    assert values(result["thresholds"]["0.00"]) == [0, None, None]


def test_intervals_and_paired_differences(make_doc):
    gold = make_doc("a/a b/b c/c d/d")
    one, two, three, four = (
        tally_document(gold, make_doc(text))
        for text in ("a/a b c d", "a/a b/b c d", "a/a b/b c/c d", "a/a b/b c/c d/d")
    )
    recall = estimate([two, four] * 50)["detection"]["recall"]
    # The standard error of a mean of 100 values that are 0.5 or 1 is 0.025.
    assert list(recall.values()) == pytest.approx([0.75, 0.70, 0.80], abs=0.006)
    difference = estimate_difference([two, four] * 5, [one, three] * 5)
    assert difference["detection"]["recall"] == {"value": 0.25, "low": 0.25, "high": 0.25}


@pytest.mark.parametrize("key", [EVENTS, SECTIONS])
def test_gold_must_be_annotated(make_doc, key):
    gold = make_doc("pay/a")
    del gold.spans[key]
    with pytest.raises(AnnotationError, match=f"no {key}"):
        evaluate_pairs([(gold, make_doc("pay/a"))])
