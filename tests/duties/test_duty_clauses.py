import json

import pytest
import spacy
from typer.testing import CliRunner

from scripts.__main__ import app
from spacy_legalcore.tokenizer import blank_pipeline

CLAUSES = ["Buyer may audit the books.", "Audits are free.", "Buyer must not assign this deal."]
TEXT = " ".join(CLAUSES)
DUTIES = [
    {"modality": "permission", "action": "*audit* the books", "topic": "audit"},
    {"modality": "permission", "action": "*assign* this deal", "topic": "assignment"},
]


@pytest.fixture
def measure(tmp_path, monkeypatch, with_duties):
    class Pipeline:
        make_doc = blank_pipeline().make_doc

        def __call__(self, doc):
            return with_duties(doc, *DUTIES)

    spans = [[TEXT.index(clause), TEXT.index(clause) + len(clause)] for clause in CLAUSES]
    clauses = {"Audit Rights": spans[:2], "Anti-Assignment": spans[2:]}
    rows = [{"contract": f"{name}.txt", "clauses": clauses} for name in "abc"]
    (tmp_path / "facts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for row in rows:
        (tmp_path / row["contract"]).write_text(TEXT)
    monkeypatch.setattr(spacy, "load", {"en_legalcore": Pipeline(), "blank": blank_pipeline()}.get)
    command = ["duty-clauses", str(tmp_path / "facts.jsonl"), str(tmp_path)]
    return lambda *options: CliRunner().invoke(app, [*command, *options])


def test_a_clause_needs_the_right_topic_and_sense(measure):
    lines = measure("--sample", "2").output.splitlines()
    assert "| Audit Rights | 2 | 100.0 (100.0-100.0) | 4 | 50.0 (50.0-50.0) |" in lines
    assert "| Insurance | 0 | none | 0 | none |" in lines
    assert "| All four | 4 | 50.0 (50.0-50.0) | 6 | 33.3 (33.3-33.3) |" in lines


def test_what_cannot_be_measured_is_refused(measure, tmp_path):
    assert "no trained event_duties" in str(measure("--model", "blank").exception)
    (tmp_path / "b.txt").unlink()
    assert "b.txt is not under" in str(measure().exception)
