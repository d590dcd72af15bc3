"""Fine-tuning the shipped weights on the example annotations, which mark charges as events."""

import hashlib
import json
import re
import zipfile

import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

from spacy_legalcore import AnnotationError, LegalCoreError
from spacy_legalcore.annotations.conventions import UNREAD
from spacy_legalcore.annotations.duties import set_duties
from spacy_legalcore.annotations.reviews import REVIEWS
from spacy_legalcore.cli import app
from spacy_legalcore.formats import read_docs
from spacy_legalcore.models.architectures import get_module
from spacy_legalcore.pipeline.head import HeadPipe
from spacy_legalcore.training import packaging
from spacy_legalcore.training.export import export_pipeline
from spacy_legalcore.training.finetune import find_learners, finetune, split_documents
from spacy_legalcore.training.held_out import HeldOut
from spacy_legalcore.training.reader import make_example

TWO_DUTIES = "Buyer shall pay the price. Seller shall deliver the goods."


def changed_heads(old, new):
    return {
        name
        for name, head in old.pipeline
        if isinstance(head, HeadPipe)
        and head.model.to_bytes() != new.get_pipe(name).model.to_bytes()
    }


@pytest.fixture
def docs(root):
    return read_docs(root / "assets/example-annotations", "inline")


@pytest.fixture
def half_reviewed(nlp):
    """The first duty is dismissed, and nobody looked at the second."""
    doc = nlp.make_doc(TWO_DUTIES)
    set_duties(doc, [])
    doc.spans[UNREAD] = [doc[:2], doc[3:]]
    return doc


def test_the_wheel_has_learnt_and_holds_nothing_of_the_documents(nlp, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = ["finetune", str(root / "assets/example-annotations"), "--name", "en_acme"]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    before, after = map(float, re.search(r"Detection F1 +(\S+) +(\S+)", output).groups())
    assert after > before
    (wheel,) = tmp_path.glob("packages/*/dist/en_acme-1.0.0-*.whl")
    zipfile.ZipFile(wheel).extractall("site")
    tuned = spacy.load("site/en_acme/en_acme-1.0.0")
    assert changed_heads(nlp, tuned) == {"event_tagger", "event_coref"}
    for path in (tmp_path / "site").rglob("*"):
        # The encoder is the shipped one, whose vocabulary has many of these words.
        if path.is_file() and path.parent.name != "event_encoder":
            private = ("crane", "example-annotations", str(tmp_path), "trained_on")
            assert not [word for word in private if word.encode() in path.read_bytes()], path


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
    monkeypatch.chdir(tmp_path)
    arguments = ["finetune", "saved.json", "--epochs", "30", "--rate", "3e-4"]
    assert "Duty F1" in CliRunner().invoke(app, arguments, catch_exceptions=False).output

    def to_pay(pipeline):
        return [d.modality for d in pipeline(text)._.duties if d.trigger.text == "pay"]

    assert (to_pay(nlp), to_pay(packaged[0])) == (["obligation"], ["permission"])
    assert changed_heads(nlp, packaged[0]) == {"event_duties"}


def test_a_dismissal_is_learnt_and_an_unreviewed_duty_is_kept(nlp, half_reviewed):
    tuned = export_pipeline(nlp)
    finetune(tuned, [half_reviewed], epochs=40, rate=3e-4)
    assert [duty.trigger.text for duty in tuned(TWO_DUTIES)._.duties] == ["deliver"]


def test_an_unreviewed_duty_is_neither_right_nor_wrong(nlp):
    doc = nlp(TWO_DUTIES)
    set_duties(doc, doc._.duties[:1])
    doc.spans[UNREAD] = [doc[:2], doc[3:]]
    assert HeldOut(nlp, [doc]).score([nlp.get_pipe("event_duties")]) == {"Duty F1": 1.0}


def test_a_clause_tagger_learns_its_own_labels_and_no_others(nlp):
    tuned = export_pipeline(nlp)
    head = tuned.add_pipe(
        "clause_tagger", "sorts", before="event_cleaner", config={"sentences_key": "sorts"}
    )
    doc = tuned.make_doc(TWO_DUTIES)
    doc.spans["sorts"] = [Span(doc, 0, 6, "Price")]
    encoder = tuned.get_pipe("event_encoder")
    head.model.get_ref("tok2vec").set_dim("nO", encoder.model.shims[0].module.width)
    head.initialize(lambda: [make_example(tuned, doc)])
    finetune(tuned, [doc], epochs=40, rate=3e-4)
    assert HeldOut(tuned, [doc]).score([head]) == {"Sorts F1": 1.0}
    assert export_pipeline(tuned).get_pipe("sorts").labels == ("Price",)
    doc.spans["sorts"] = [Span(doc, 0, 6, "Parking")]
    with pytest.raises(AnnotationError, match="cannot add labels to sorts.*Parking"):
        find_learners(tuned, [doc])


def test_annotations_without_links_leave_the_links_alone(nlp, docs):
    for doc in docs:
        doc._.event_clusters = []
    assert [head.name for head in find_learners(nlp, docs)] == ["event_tagger"]


def test_no_table_of_words_learns_which_words_the_contracts_hold(nlp, docs):
    tuned = export_pipeline(nlp)
    finetune(tuned, docs[:2], epochs=1, rate=1e-4)
    old, new = (get_module(own.get_pipe("event_tagger").model) for own in (nlp, tuned))
    assert old.words.weight.equal(new.words.weight)
    assert not old.output.weight.equal(new.output.weight)


def test_output_with_unreviewed_rows_is_refused(nlp):
    doc = nlp(TWO_DUTIES)
    doc.spans[REVIEWS] = []
    with pytest.raises(AnnotationError, match="Give the corrections file"):
        find_learners(nlp, [doc])


def test_copies_are_held_out_together(docs):
    split = split_documents(docs + [doc.copy() for doc in docs], 0.2)
    assert (len(split.train), len(split.held_out)) == (16, 4)
    assert not {doc.text for doc in split.train} & {doc.text for doc in split.held_out}


def test_too_little_data_is_refused(nlp, docs, half_reviewed):
    with pytest.raises(LegalCoreError, match="two different documents"):
        split_documents([docs[0], docs[0].copy()], 0.2)
    half_reviewed.spans[UNREAD] = [half_reviewed[:]]
    with pytest.raises(AnnotationError, match="no annotations"):
        find_learners(nlp, [half_reviewed, nlp.make_doc("One.")])


@pytest.mark.parametrize("version", ["1.1", "1", "1.0.0rc"])
def test_a_version_that_weasel_may_have_read_as_a_decimal_is_refused(version):
    with pytest.raises(LegalCoreError, match="three numbers"):
        packaging.check_package_name("en_acme", version)
