import json

import pytest
from typer.testing import CliRunner

from spacy_legalcore import FormatError
from spacy_legalcore.cli import app
from spacy_legalcore.scoring.fact_sample import count_passage, read_passages
from spacy_legalcore.scoring.facts import (
    count_contract,
    is_held_out,
    party_names,
    pool_scores,
    read_answers,
)

ANSWERS = {
    "contract": "oak.txt",
    "parties": 'Oak Mills Limited ("Seller"); Ash Inc. ("Ash"); Seller and Ash (the "Parties")',
    "signed": "1/15/27",
    "effective": "03/[]/2027",
    "expires": "3/1/29",
    "renewal": "successive 12 months",
    "notice": "90 days",
}


def test_counts(read, supply_text):
    assert count_contract(read(supply_text), ANSWERS) == {
        "parties": (1, 2, 2),
        "signed": (1, 1, 1),
        "effective": (0, 1, 0),
        "expires": (1, 1, 1),
        "renewal": (1, 1, 1),
        "notice": (0, 1, 1),
    }
    assert party_names(ANSWERS["parties"]) == {"oakmills", "ash"}


def test_one_filers_contracts_stay_together():
    for n in range(20):
        assert is_held_out(f"Oak{n}Inc_2020_EX-10.txt") == is_held_out(f"OAK{n},INC_2021_EX-4.txt")


def test_the_commands_train_and_score(tmp_path, supply_text, root):
    name = next(name for n in range(20) if not is_held_out(name := f"oak{n}.txt"))
    (tmp_path / name).write_text(supply_text)
    start = supply_text.index("This Agreement lasts")
    clauses = {"Expiration Date": [[start, start + 50]]}
    answers = tmp_path / "answers.jsonl"
    answers.write_text(json.dumps(ANSWERS | {"contract": name, "clauses": clauses}))
    arguments = [str(answers), str(tmp_path)]
    scored = CliRunner().invoke(app, ["workflow", "facts", *arguments])
    assert "| Parties | 2 | 50.0" in scored.output

    examples = ["--examples", str(root / "assets/facts/term-sentences.tsv")]
    output = tmp_path / "weights.json"
    CliRunner().invoke(app, ["workflow", "train-term-clauses", *arguments, str(output), *examples])
    weights = json.loads(output.read_text())
    assert weights["renew"][1] > 0 > weights["<bias>"][1]

    (tmp_path / name).unlink()
    with pytest.raises(FormatError, match="is not under"):
        list(read_answers(answers, tmp_path, held_out=False))


def test_floors_on_development_contracts(read, shared_data):
    folder = shared_data / "cuad"
    contracts = read_answers(folder / "facts.jsonl", folder, held_out=False)
    short = [(text, fields) for text, fields in contracts if len(text) < 25_000]
    scores = pool_scores([count_contract(read(text), fields) for text, fields in short])
    floors = {"parties": 0.8, "signed": 0.85, "effective": 0.85, "expires": 0.7, "renewal": 0.8}
    for field, floor in (floors | {"notice": 0.8}).items():
        assert scores[field].recall[0] >= floor, field


def test_floors_on_development_passages(read, shared_data, root):
    passages = read_passages(root / "assets/facts/dev.jsonl", shared_data)
    short = [(text, labels) for text, labels in passages if len(text) < 50_000]
    for field, score in pool_scores(
        [count_passage(read(t), labels) for t, labels in short]
    ).items():
        assert score.precision[0] >= 0.9, field
        assert score.recall[0] >= 0.8, field
