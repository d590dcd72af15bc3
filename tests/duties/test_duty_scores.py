import hashlib
import json
import re

import pytest
from typer.testing import CliRunner

from spacy_legalcore.cli import app

TEXT = "Buyer shall pay within 5 days. Seller may audit. Seller shall ship within 9 days."
FIELD_ROW = re.compile(r"^\| (?:Modality|Party|Deadline)[^|]*\| \d+ \|.*", re.MULTILINE)


def offsets(words):
    return [TEXT.index(words), TEXT.index(words) + len(words)]


def limit(words, amount):
    return {"span": offsets(words), "amount": amount, "unit": "day", "day_type": None}


# The rules disagree on the modality of "audit", the amount for "ship" and the span for "pay".
MENTIONS = [
    {
        "span": offsets("pay"),
        "modality": "obligation",
        "party": offsets("Buyer"),
        "deadline": limit("5 days", 5),
    },
    {"span": offsets("audit"), "modality": "exemption", "party": None, "deadline": None},
    {"span": offsets("ship"), "deadline": limit("within 9 days", 8)},
]


def score(folder, labels):
    return CliRunner().invoke(app, ["workflow", "duties", str(folder), "--labels", str(labels)])


def figures(table):
    """Each field's precision, recall and F1."""
    return {
        row.split(" | ")[0][2:]: [float(value) for value in re.findall(r"([\d.]+) \(", row)]
        for row in FIELD_ROW.findall(table)
    }


def read_labels(root, name):
    lines = (root / "assets/duties" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "sale.txt").write_text(TEXT, encoding="utf-8")
    checksum = hashlib.sha256(TEXT.encode()).hexdigest()
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps({"file": "sale.txt", "sha256": checksum, "mentions": MENTIONS}))
    return path


def test_only_labelled_fields_are_scored(labels):
    assert figures(score(labels.parent, labels).output) == {
        "Modality": [50.0, 50.0, 50.0],
        "Party": [50.0, 100.0, 66.7],
        "Deadline": [50.0, 50.0, 50.0],
        "Deadline, exact span": [0.0, 0.0, 0.0],
    }


def test_a_changed_text_is_refused(labels):
    (labels.parent / "sale.txt").write_text(" " + TEXT, encoding="utf-8")
    result = score(labels.parent, labels)
    assert result.exit_code != 0
    assert "not the text that was labelled" in f"{result.output} {result.exception}"


def test_the_test_set_is_large_and_apart_from_the_development_data(root):
    test, dev = (read_labels(root, name) for name in ("test.jsonl", "dev.jsonl"))
    assert len(test) >= 20
    assert sum("modality" in mention for contract in test for mention in contract["mentions"]) > 300
    for key in ("file", "sha256"):
        assert {contract[key] for contract in test}.isdisjoint(contract[key] for contract in dev)


def test_the_rules_hold_their_floors_on_development_contracts(root, shared_data, tmp_path):
    # Every other contract, which halves the time.
    lines = (root / "assets/duties/dev.jsonl").read_text(encoding="utf-8").splitlines(True)
    (tmp_path / "dev.jsonl").write_text("".join(lines[::2]), encoding="utf-8")
    scores = figures(score(shared_data / "cuad/unlabelled", tmp_path / "dev.jsonl").output)
    assert scores["Modality"][2] >= 91
    assert scores["Party"][2] >= 85
    assert scores["Deadline"][2] >= 89
