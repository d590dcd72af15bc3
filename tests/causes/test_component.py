import numpy
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.util import fix_random_seed, load_config

from scripts.recipe.contracts import CONTRACT
from scripts.recipe.labels import CHAINS, Labelled
from scripts.recipe.stage import run_stage
from spacy_legalcore import AnnotationError, LegalCoreError, set_events
from spacy_legalcore.models.architectures import VECTORS
from spacy_legalcore.tokenizer import blank_pipeline
from spacy_legalcore.training.finetune import finetune
from spacy_legalcore.training.reader import make_example
from spacy_legalcore.training.vectors import vectors_file

WIDTH = 32


@pytest.fixture
def frozen(tiny_models, chain):
    fix_random_seed(0)
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_encoder", config={"model": {"name": str(tiny_models / "bert")}})
    nlp.add_pipe("event_causes", config={"model": {"hidden_width": 32, "dropout": 0.0}})
    nlp.initialize(lambda: [make_example(nlp, chain)])
    return nlp


def reread(nlp, chain, vectors=None):
    """What event_causes makes of the contract's duties and mentions."""
    doc = chain.copy()
    doc._.causes = doc._.termination_rights = []
    doc.user_data[VECTORS] = vectors
    for name in ("event_encoder", "event_causes")[vectors is not None :]:
        doc = nlp.get_pipe(name)(doc)
    return doc


def summary(doc):
    def verbs(duties):
        return [duty.trigger.text for duty in duties]

    causes = [(c.span.text, c.type, verbs(c.effects), verbs(c.sources)) for c in doc._.causes]
    return causes, [(r.duty.trigger.text, r.ground, r.notice) for r in doc._.termination_rights]


def test_it_learns_from_a_users_doc_and_reloads(frozen, chain, find, tmp_path):
    examples, optimizer = [make_example(frozen, chain)], frozen.create_optimizer()
    for _ in range(120):
        frozen.update(examples, sgd=optimizer)
    frozen.to_disk(tmp_path)
    doc = reread(spacy.load(tmp_path), chain)
    assert summary(doc) == summary(chain)
    assert find(doc, "termination", "3.2")._.event_type == "termination"
    assert find(doc, "cancel")._.event_type == "termination"
    assert find(doc, "Buyer")._.event_type is None


def test_its_config_trains_on_stored_vectors_and_labels_by_sentence(frozen, chain, root, tmp_path):
    def sentence(duty):
        return [duty.trigger.sent.start_char, duty.trigger.sent.end_char]

    reactions = [
        {
            "sentence": sentence(cause.effects[0]),
            "type": cause.type,
            "event": [cause.span.start_char, cause.span.end_char],
            "sources": [*map(sentence, cause.sources)],
        }
        for cause in chain._.causes
    ]
    rights = [
        {"sentence": sentence(r.duty), "ground": r.ground} for r in chain._.termination_rights
    ]
    chain.user_data[CONTRACT] = "a.txt"
    labelled = Labelled(chain, {CHAINS: [{"reactions": reactions, "terminations": rights}]})
    passage = labelled.passage(0, labelled.length, CHAINS)
    (tmp_path / CHAINS).mkdir()
    DocBin(["SENT_START"], True, [passage]).to_disk(tmp_path / CHAINS / "train.spacy")
    vectors = numpy.random.default_rng(0).normal(size=(len(chain), WIDTH)).astype("float16")
    numpy.save(tmp_path / vectors_file(passage), vectors)
    frozen.to_disk(tmp_path / "frozen")
    paths = {"corpus": tmp_path, "stored": tmp_path, "frozen": tmp_path / "frozen"}
    overrides = {f"paths.{key}": str(path) for key, path in paths.items()}
    overrides |= {"training.max_epochs": 80, "training.optimizer.learn_rate": 1e-3}
    config = load_config(root / "configs/causes.cfg", overrides)
    trained = spacy.load(run_stage(config, tmp_path / "out"))
    assert summary(reread(trained, chain, vectors)) == summary(chain)


@pytest.mark.parametrize("text", ["", " \n", "Pay."])
def test_a_text_without_duties_has_no_causes(frozen, text):
    doc = frozen.make_doc(text)
    doc._.duties = []
    set_events(doc, [])
    assert summary(frozen(doc)) == ([], [])


def test_a_wrong_setup_is_refused(frozen):
    with pytest.raises(AnnotationError, match="after event_duties"):
        frozen("Buyer shall pay.")
    with pytest.raises(LegalCoreError, match=r"must be in \(0, 1\]"):
        frozen.add_pipe("event_causes", "second", config={"source_threshold": 0})


def test_fine_tuning_reaches_it(frozen, chain):
    head = frozen.get_pipe("event_causes")
    chain.spans["duties"], before = [], head.model.to_bytes()
    finetune(frozen, [chain], epochs=2, rate=1e-4)
    assert head.model.to_bytes() != before
