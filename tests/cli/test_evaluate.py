import json
import shutil

import pytest
import spacy
from typer.testing import CliRunner

from spacy_legalcore.cli import app
from spacy_legalcore.models.fingerprints import fingerprint, is_among
from spacy_legalcore.scoring.folders import read_folds, save_docs


def evaluate(model, documents, metrics):
    arguments = ["workflow", "evaluate", model, documents, "--metrics", metrics]
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def model(tiny_corpus, tmp_path_factory):
    nlp, folder = spacy.load("en_legalcore"), tmp_path_factory.mktemp("model")
    nlp.get_pipe("event_tagger").remember(read_folds(tiny_corpus)[1])
    nlp.to_disk(folder)
    return folder


def test_training_documents_are_refused_under_any_file_name(model, tiny_corpus, tmp_path):
    renamed = shutil.copy(tiny_corpus / "fold-1.spacy", tmp_path / "fold-0.spacy")
    assert "was trained on" in str(evaluate(model, renamed, tmp_path).exception)
    assert not (tmp_path / "tables.json").exists()


def test_unseen_documents_are_scored_but_for_studied_ones(model, tiny_corpus, tmp_path):
    docs = [*read_folds(tiny_corpus)[0], *read_folds(tiny_corpus)[2]]
    docs[0].cats["studied"] = 1.0
    save_docs(tmp_path / "fold-1.spacy", docs)
    assert evaluate(model, tmp_path / "fold-1.spacy", tmp_path).exit_code == 0
    tables = json.loads((tmp_path / "tables.json").read_bytes())
    scores = tables["systems"]["pipeline"]["end-to-end"]["all"]
    assert scores["documents"] == len(docs) - 1
    assert scores["detection"]["f1"]["value"] > 0.5


def test_a_fingerprint_outlasts_spacing_and_small_repairs(nlp, sample_text):
    marks = set(fingerprint(nlp.make_doc(sample_text)))
    assert is_among(nlp.make_doc(f"Page 1\n{' '.join(sample_text.split())}"), marks)
    assert not is_among(nlp.make_doc(" ".join(sample_text.split()[::-1])), marks)
