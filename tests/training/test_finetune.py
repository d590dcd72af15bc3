"""Fine-tuning the shipped weights on the example annotations, which mark charges as events."""

import hashlib
import json
import re
import shutil
import zipfile

import pytest
import spacy
from typer.testing import CliRunner

from spacy_legalcore import AnnotationError, LegalCoreError
from spacy_legalcore.cli import app
from spacy_legalcore.formats import read_docs
from spacy_legalcore.training import packaging
from spacy_legalcore.training.finetune import finetune, split_documents
from spacy_legalcore.training.recipe import Recipe

NEW = "Agent shall collect the rent for the flat. The royalty is five percent, and the fee is due."


def events(doc):
    return {(span.start, span.text) for span in doc.spans["events"]}


def links(doc):
    return {(span.start, span.end) for span in doc.spans["event_links"]}


@pytest.fixture
def docs(root):
    return read_docs(root / "assets/example-annotations", "inline")


def test_it_learns_a_new_habit_and_keeps_the_old_ones(nlp, python, root, sample_text, tmp_path):
    shutil.copy(root / "project.yml", tmp_path)
    output = python(
        *["-m", "weasel", "run", "finetune", ".", "--vars.name", "en_acme"],
        *["--vars.annotations", root / "assets/example-annotations"],
        cwd=tmp_path,
    )
    before, after = map(float, re.search(r"Detection F1 +(\S+) +(\S+)", output).groups())
    assert after > before + 10
    (wheel,) = tmp_path.glob("packages/*/dist/en_acme-1.0.0-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    tuned = spacy.load(tmp_path / "site/en_acme/en_acme-1.0.0")

    learnt = events(tuned(NEW)) - events(nlp(NEW))
    assert {text for _, text in learnt} == {"rent", "royalty", "fee"}
    old, new = nlp(sample_text), tuned(sample_text)
    assert len(events(old) ^ events(new)) <= 0.15 * len(events(old))
    assert len(links(old) & links(new)) >= 0.8 * len(links(old))


def test_annotations_without_links_leave_the_links_alone(nlp, docs, sample_text):
    for doc in docs:
        doc._.event_clusters = []
    tuned = spacy.load("en_legalcore")
    finetune(tuned, docs, Recipe(epochs=4, batch_size=1, encoder_rate=2e-4, head_rate=8e-4))
    old = links(nlp(sample_text))
    assert len(old & links(tuned(sample_text))) >= 0.8 * len(old) > 0


def test_it_learns_from_a_reviewers_corrections(nlp, root, tmp_path, monkeypatch):
    saved = json.loads((root / "tests/fixtures/corrections-1.json").read_bytes())
    (contract,) = saved["contracts"]
    text = contract["text"].replace("Oak", "Ash")
    saved["contracts"].append(
        contract | {"text": text, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    )
    (tmp_path / "saved.json").write_text(json.dumps(saved), encoding="utf-8")
    packaged = []
    monkeypatch.setattr(packaging, "package_pipeline", lambda own, *_, **__: packaged.append(own))
    arguments = ["workflow", "finetune", str(tmp_path / "saved.json"), "--epochs", "20"]
    assert "Duty F1" in CliRunner().invoke(app, arguments, catch_exceptions=False).output

    def to_pay(pipeline):
        return [d.modality for d in pipeline(text)._.duties if d.trigger.text == "pay"]

    assert (to_pay(nlp), to_pay(packaged[0])) == (["obligation"], ["permission"])


def test_copies_are_held_out_together(docs):
    split = split_documents(docs + [doc.copy() for doc in docs], 0.2)
    assert (len(split.train), len(split.held_out)) == (16, 4)
    assert not {doc.text for doc in split.train} & {doc.text for doc in split.held_out}


def test_too_little_data_is_refused(docs):
    with pytest.raises(LegalCoreError, match="two different documents"):
        split_documents([docs[0], docs[0].copy()], 0.2)
    with pytest.raises(AnnotationError, match="no event mentions"):
        split_documents([spacy.blank("en")(text) for text in ("One.", "Two.")], 0.2)
