import json
import shutil

import pytest
from typer.testing import CliRunner

from scripts.__main__ import app
from scripts.evaluation.baselines import link_stems
from scripts.evaluation.folders import END_TO_END, save_docs
from scripts.evaluation.folds import read_folds, read_predictions
from scripts.evaluation.paper import quote_paper
from spacy_legalcore.annotations.events import get_clusters, get_mentions
from spacy_legalcore.errors import LegalCoreError


def script(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def rules(corpus, tmp_path):
    assert script("baselines", corpus, "--output", tmp_path / "rules").exit_code == 0
    return tmp_path / "rules"


@pytest.fixture
def oracle(corpus, tmp_path):
    (tmp_path / "oracle").mkdir()
    shutil.copy(corpus / "fold-1.spacy", tmp_path / "oracle" / "fold-1.end-to-end.spacy")
    return tmp_path / "oracle"


def test_word_lists_come_from_other_folds_in_the_same_convention(corpus, rules):
    _, _, docs = next(read_predictions(rules, read_folds(corpus), END_TO_END))
    assert [[span.text for span in get_mentions(doc)] for doc in docs] == [
        ["pays", "payment", "ships", "pays"],
        ["pays", "ships", "pays"],
    ]


def test_stems_are_linked_only_nearby(make_doc):
    doc = link_stems(make_doc(f"Ships/a pays/b shipment/c {'word ' * 61} ships/d"))
    assert [[span.text for span in c] for c in get_clusters(doc)] == [["Ships", "shipment"]]


def test_systems_with_different_folds_and_settings(corpus, rules, oracle, tmp_path):
    script("tables", corpus, f"rules={rules}", f"best|ever={oracle}", "--output", tmp_path)
    tables = json.loads((tmp_path / "tables.json").read_text())
    measured = tables["systems"]["rules"]["end-to-end"]
    assert [measured[subset]["documents"] for subset in ("full", "all")] == [2, 4]
    assert measured["full"]["detection"]["recall"]["value"] == 0.8
    (difference,) = tables["differences"]
    assert "gold-mentions" not in difference
    assert difference["end-to-end"]["full"]["detection"]["recall"]["value"] == 0.2
    page = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert "| rules | yes | folds 0, 1; documents: 4 (2 full) |" in page
    assert r"| best\|ever | not stated | – | folds 1; documents: 2 (1 full) |" in page
    assert "| rules | 2 | 100.0 | 80.0 | 88.9 (88.9 to 88.9) |" in page
    assert "| Paper: RoBERTa-base | – | 43.1 | 63.9 | 51.5 | 44.6 | 45.8 | 45.2 |" in page
    assert r"| best\|ever − rules | 1 | 11.1 |" in page
    assert "Warning" not in page


def test_one_fold_with_link_scores(corpus, make_doc, tmp_path):
    text = "1. Acme pays/a and the payment/a/.72 is final 2. Bolt ships/a/.55 and then pays"
    docs = [make_doc(f"{text} and signs"), make_doc(text)]
    save_docs(tmp_path / "fold-0.gold-mentions.spacy", docs)
    (tmp_path / "fold-1.gold-mentions.spacy").write_text("never read")
    script("tables", corpus, f"x={tmp_path}", "--fold", 0, "--output", tmp_path)
    page = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert "| x | 0.70 | 1 | 100.0 | 50.0 |\n| x | 0.50 | 2 | 50.0 | 50.0 |\n\n" in page
    assert "x has other mentions in its gold-mention files" in page


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("fold-0.end-to-end.spacy", ["one"], "1 documents; the fold has 2"),
        ("fold-0.end-to-end.spacy", ["one", "two"], "spacy: Document 1: .* text"),
        ("fold-0.end-to-end.spacy", "cut", "not a whole DocBin"),
        ("system.json", '{"told": true}', "system.json: Expected"),
        ("system.json", '{"told_convention": "yes"}', "system.json: Expected"),
    ],
)
def test_bad_predictions_name_their_file(corpus, oracle, make_doc, name, content, message):
    if isinstance(content, str):
        (oracle / name).write_text(content)
    else:
        save_docs(oracle / name, map(make_doc, content))
    with pytest.raises(LegalCoreError, match=message):
        script("tables", corpus, f"x={oracle}", "--output", oracle)


def test_bad_arguments(corpus, oracle):
    for arguments, message in [
        ([oracle, f"x={oracle}"], "No fold-K.spacy"),
        ([corpus, f"x={corpus}"], "No fold-K.gold-mentions.spacy"),
        ([corpus, f"x={oracle}", "--fold", 7], "no fold 7"),
        ([corpus, f"x={oracle}", "--compare", "x=y"], "Cannot compare 'y'"),
    ]:
        with pytest.raises(LegalCoreError, match=message):
            script("tables", *arguments, "--output", oracle)
    for systems in [oracle], [f"x={oracle}"] * 2:
        assert script("tables", corpus, *systems, "--output", oracle).exit_code == 2


def test_quoted_f1_follows_from_precision_and_recall():
    for system in quote_paper([0, 1, 2]).values():
        for figures in system.values():
            for metric in figures.keys() - {"blanc", "errors"}:
                p, r, f1 = (part["value"] for part in figures[metric].values())
                assert 2 * p * r / (p + r) == pytest.approx(f1, abs=0.004)
