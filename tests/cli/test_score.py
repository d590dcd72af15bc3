import json

import pytest
from typer.testing import CliRunner

from spacy_legalcore.cli import app
from spacy_legalcore.errors import FormatError


def block(name, cells):
    rows = "".join(f"{name} 0 {i} word {cell}\n" for i, cell in enumerate(cells.split()))
    return f"#begin document ({name}); part 000\n{rows}#end document\n"


def run(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def score(tmp_path):
    def score(key, response, *options):
        (tmp_path / "key").write_text(key)
        (tmp_path / "response").write_text(response)
        return run(tmp_path / "key", tmp_path / "response", *options)

    return score


def test_agrees_with_the_reference_scorer(shared_data):
    folder = shared_data / "conll-scorer"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(cases) == 36
    for case in cases:
        scores = json.loads(run(folder / case["key"], folder / case["response"], "--json").stdout)
        assert list(scores) == ["muc", "b3", "ceafe", "blanc"]
        for metric, values in scores.items():
            assert values == pytest.approx(case[metric], abs=1.01e-4), (case["id"], metric)


def test_documents_are_paired_by_name(score):
    a, b = block("a", "(1) (1) (1)"), block("b", "(1) (2) - (2)")
    result = score(a + b, b + block("a", "(5) (5) (6)"))
    assert result.stdout.splitlines()[1].split() == ["muc", "1.0000", "0.6667", "0.8000"]


def test_a_missing_document_counts_as_missed(score):
    result = score(block("a", "(1) (1)") + block("b", "(1) (1)"), block("a", "(1) (1)"), "--json")
    assert json.loads(result.stdout)["muc"]["recall"] == 0.5
    assert "No document 'b'" in result.stderr


def test_a_repeated_mention_counts_once(score):
    result = score(block("a", "(1) (1) (2)"), block("a", "(1) (1)|(2) (2)"), "--json")
    assert json.loads(result.stdout)["b3"]["f1"] == 1
    assert "response:3: A mention is repeated" in result.stderr


@pytest.mark.parametrize(
    "response, message",
    [
        (block("b", "- -"), "key has no document 'b'"),
        (block("a", "- - -"), "3 tokens, and 2 in the key"),
        (block("a", "- -") * 2, "occurs twice"),
    ],
)
def test_files_that_do_not_match_are_refused(score, response, message):
    with pytest.raises(FormatError, match=message):
        score(block("a", "(1) (1)"), response)
