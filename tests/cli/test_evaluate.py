import json

from typer.testing import CliRunner

from spacy_legalcore.cli import app


def evaluate(documents, metrics):
    arguments = ["workflow", "evaluate", "en_legalcore", documents, "--metrics", metrics]
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_shipped_pipeline_is_not_scored_on_its_training_folds(tiny_corpus, tmp_path):
    result = evaluate(tiny_corpus / "fold-1.spacy", tmp_path)
    assert "folds 1 to 4" in str(result.exception)
    assert not (tmp_path / "tables.json").exists()


def test_the_shipped_pipeline_is_scored_on_its_held_out_fold(tiny_corpus, tmp_path):
    assert evaluate(tiny_corpus / "fold-0.spacy", tmp_path).exit_code == 0
    tables = json.loads((tmp_path / "tables.json").read_bytes())
    assert tables["systems"]["pipeline"]["end-to-end"]["all"]["detection"]["f1"]["value"] > 0.5
