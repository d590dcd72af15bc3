import json

from scripts.fact_passages import count_passage, read_passages
from scripts.facts import count_calendar, count_contract, party_names, pool_scores, read_answers
from scripts.recipe.contracts import split_of

ANSWERS = {
    "parties": 'Oak Mills Limited ("Seller"); Ash Inc. ("Ash"); Seller and Ash (the "Parties")',
    "signed": "1/15/27",
    "effective": "03/[]/2027",
    "expires": "3/1/29",
    "renewal": "successive 12 months",
    "notice": "90 days",
    "governing_law": "Ohio",
}


def test_counts(read, supply_text):
    doc = read(supply_text)
    assert count_contract(doc, ANSWERS) == {
        "parties": (1, 2, 2),
        "signed": (1, 1, 1),
        "effective": (0, 1, 0),
        "expires": (1, 1, 1),
        "renewal": (1, 1, 1),
        "notice": (0, 1, 1),
        "governing_law": (0, 0, 1),
    }
    assert party_names(ANSWERS["parties"]) == {"oakmills", "ash"}
    labels = {"expires": "2029-02-28", "notice_by": None}
    assert count_calendar(doc, labels) == {"expires": (1, 1, 1), "notice_by": (0, 1, 0)}


def test_answers_are_joined_and_split(tmp_path):
    (tmp_path / "oak.txt").write_text("Text.")
    for name, field in (("facts", "signed"), ("clauses", "governing_law")):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"contract": "oak.txt", field: "x"}))
    ((path, answers),) = read_answers(tmp_path, split_of("oak.txt"))
    assert (path.name, answers["signed"], answers["governing_law"]) == ("oak.txt", "x", "x")
    assert not list(read_answers(tmp_path, "another"))


def test_floors_on_development_passages(make_pipeline, shared_data, root):
    nlp = make_pipeline(tagger=None)
    passages = read_passages(root / "assets/facts/dev.jsonl", shared_data)
    counts = [count_passage(nlp(text), labels) for text, labels in passages if len(text) < 50_000]
    for field, score in pool_scores(counts).items():
        assert score.precision[0] >= 0.9, field
        assert score.recall[0] >= 0.8, field
