"""The shipped pipeline, used as people use a spaCy pipeline."""

import json
import pickle
import platform
import re
import tracemalloc

import pytest
import spacy
import torch
from spacy import displacy
from spacy.tokens import Doc, DocBin

from spacy_legalcore import AnnotationError, LegalCoreError, set_events
from spacy_legalcore.models.architectures import get_module

CLAUSE = "Buyer shall pay the price on delivery. Such payment shall be made by wire transfer."


@pytest.fixture(scope="module")
def doc(nlp, sample_text):
    return nlp(sample_text)


def words(doc):
    return [(span.text, span._.event_score, span._.link_score) for span in doc.spans["events"]]


def test_events_clusters_and_sections(nlp):
    doc = nlp("3. Fees. Buyer shall pay the price within 30 days. Such payment is final.")
    pay = next(span for span in doc.spans["events"] if span.text == "pay")
    assert [span.text for span in pay._.event_cluster][:2] == ["pay", "payment"]
    payment = pay._.event_cluster[1]
    assert payment._.antecedent == pay
    assert 0.5 < pay._.event_score <= 1
    assert 0.3 < payment._.link_score <= 1
    assert (pay._.section.label_, pay._.section._.section_title.text) == ("3", "Fees")
    assert (pay._.modality, pay._.party.text) == ("obligation", "Buyer")


@pytest.mark.parametrize(
    "send",
    [
        lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
        lambda doc: next(DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)),
    ],
    ids=["bytes", "pickle", "copy", "DocBin"],
)
def test_a_doc_survives_transport(doc, describe, send):
    received = send(doc)
    assert describe(received) == describe(doc)
    assert "EVENT" in displacy.render(received, style="span", options={"spans_key": "events"})


def test_a_docbin_is_read_without_a_model(doc, describe, python, tmp_path):
    DocBin(docs=[doc]).to_disk(tmp_path / "docs.spacy")
    script = """
import spacy, spacy_legalcore
(doc,) = spacy.tokens.DocBin().from_disk("docs.spacy").get_docs(spacy.vocab.Vocab())
print([[span.start_char for span in cluster] for cluster in doc._.event_clusters])
print([span._.modality for span in doc.spans["events"]])
"""
    expected = [describe(doc)[2], [span._.modality for span in doc.spans["events"]]]
    assert python("-c", script, cwd=tmp_path).splitlines() == list(map(str, expected))


WORKERS = """
import multiprocessing, sys, spacy, torch

def describe(doc):
    return doc.text, {k: [(s.start, s.end, s.kb_id_) for s in v] for k, v in doc.spans.items()}

@spacy.Language.component("threads")
def threads(doc):
    doc.cats["threads"] = torch.get_num_threads()
    return doc

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.load("en_legalcore")
    nlp.add_pipe("threads")
    texts = [sys.argv[2][300 * i :][:900] for i in range(6)]
    alone = [describe(nlp(text)) for text in texts]
    docs = list(nlp.pipe(texts, n_process=2, batch_size=2))
    print(list(map(describe, docs)) == alone, {doc.cats["threads"] for doc in docs})
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_agree_with_one(python, sample_text, tmp_path, method):
    (tmp_path / "workers.py").write_text(WORKERS, encoding="utf-8")
    assert "True {1}" in python(tmp_path / "workers.py", method, sample_text)


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_neither_batch_nor_threads_change_a_result(nlp, doc, describe, three_threads):
    docs = list(nlp.pipe([CLAUSE * 9, doc.text, "", CLAUSE]))
    assert describe(docs[1]) == describe(doc)
    assert torch.get_num_threads() == 3


def test_a_doc_that_fails_while_others_are_encoded_goes_to_the_error_handler(
    nlp, three_threads, monkeypatch
):
    encoder, failed = nlp.get_pipe("event_encoder"), []
    cut = get_module(encoder.model).cut
    monkeypatch.setattr(
        get_module(encoder.model), "cut", lambda w: 1 / 0 if len(w) == 1 else cut(w)
    )
    monkeypatch.setattr(
        encoder, "get_error_handler", lambda: lambda name, pipe, docs, error: failed.extend(docs)
    )
    assert [doc.text for doc in nlp.pipe([CLAUSE, "Bad", CLAUSE * 2])] == [CLAUSE, CLAUSE * 2]
    assert [doc.text for doc in failed] == ["Bad"]


def test_a_text_past_the_limit_is_refused_with_the_way_to_raise_it(nlp):
    assert nlp.max_length >= 1_000_000
    with pytest.raises(ValueError, match="nlp.max_length"):
        nlp("pay " * 250_001)


def test_30000_words_are_read_to_the_last_section_in_linear_memory(python):
    script = """
import json, sys, en_legalcore
from scripts.speed.probes import peak_megabytes
nlp, rows = en_legalcore.load(fast=True), []
for count in (1, 9, 54):
    doc = nlp("\\n".join(f"{n}. Fees. {sys.argv[1] * 40}" for n in range(1, count + 1)))
    rows.append([len(doc.text.split()), peak_megabytes(), doc.spans["events"][-1]._.section.label_])
print(json.dumps(rows))
"""
    (_, loaded, _), *rows = json.loads(python("-c", script, CLAUSE))
    assert [section for *_, section in rows] == ["9", "54"]
    assert rows[-1][0] > 30_000
    for length, peak, _ in rows:
        assert peak - loaded < 50 + 0.008 * length


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps the holes")
def test_freed_memory_goes_back_to_the_system(python):
    script = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("event_cleaner")
def resident_pages():
    return int(open("/proc/self/statm").read().split()[1])
start = resident_pages()
blocks = [b"x" * 50_000 for _ in range(4000)]
del blocks[:-1]
with_holes = resident_pages()
nlp("word " * 1000)
print((with_holes - resident_pages()) / (with_holes - start))
"""
    assert float(python("-c", script)) > 0.5


@pytest.mark.parametrize("texts", [["", " \n ", CLAUSE], ["", ""], ["\u200b"]])
def test_empty_texts(nlp, texts):
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert {"events", "event_links", "sections"} <= doc.spans.keys()
        assert bool(doc._.event_clusters) == (text == CLAUSE)


@pytest.mark.parametrize(
    "filler", ["\r\n" * 2000, "_" * 5000, ". " * 2500], ids=["CRLF", "rule", "dots"]
)
def test_a_clause_after_filler_is_tagged(nlp, filler):
    text = f"{CLAUSE} {filler} Seller may terminate this Agreement."
    doc = nlp(text)
    assert doc.text == text
    assert doc.spans["events"][-1].text == "terminate"


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0", " \u00a0 "])
def test_spacing_changes_nothing(nlp, doc, space):
    text = doc.text.replace(" ", space)
    spaced = nlp(text)
    assert words(spaced) == [(t.replace(" ", space), *scores) for t, *scores in words(doc)]
    assert all(text[s.start_char : s.end_char] == s.text.strip() for s in spaced.spans["events"])


def test_merging_before_the_components_works(nlp):
    doc = nlp.make_doc("Acme Corp shall pay the price. Such payment is final.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert [span.text for span in nlp(doc)._.event_clusters[0]] == ["pay", "payment"]


def test_no_tensor_stays_on_a_doc(nlp):
    nlp(CLAUSE * 12)  # Fills the caches.
    tracemalloc.start()
    docs = list(nlp.pipe([CLAUSE * 12] * 8))
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert all(not doc.user_data and not doc.tensor.size for doc in docs)
    # A token's vector alone would take 1,536 bytes.
    assert kept < 800 * sum(map(len, docs))


def test_evaluation_keeps_no_tensor(fast_nlp, sample_text):
    nlp, doc = fast_nlp, fast_nlp(sample_text)
    examples = [spacy.training.Example(nlp.make_doc(doc.text), doc) for _ in range(20)]
    tracemalloc.start()
    scores = nlp.evaluate(examples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores["events_f"] == scores["coref_muc_f"] == 1
    assert peak < 1_536 * 20 * len(doc)


def test_the_callers_mentions_are_linked(nlp):
    doc = nlp.make_doc(CLAUSE)
    set_events(doc, [doc[2:3], doc[9:10]])
    doc = nlp(doc, disable=["event_tagger"])
    assert [[span.text for span in c] for c in doc._.event_clusters] == [["pay", "payment"]]
    assert len(doc.spans["events"]) == 2


def test_running_again_replaces_the_output(nlp, doc, describe):
    assert describe(nlp(doc.copy())) == describe(doc)


def test_missing_input_is_an_error(nlp):
    with pytest.raises(LegalCoreError, match="no vectors from 'event_encoder'"):
        nlp(CLAUSE, disable=["event_encoder"])
    with pytest.raises(AnnotationError, match="run event_tagger first"):
        nlp(CLAUSE, disable=["event_tagger"])


def test_thresholds_are_settings(doc):
    strict = spacy.load("en_legalcore", config={"components.event_coref.threshold": 1.0})
    assert len(strict(doc.text).spans["event_links"]) < len(doc.spans["event_links"])


def test_the_pipeline_survives_bytes_and_disk(nlp, doc, describe, tmp_path):
    nlp.to_disk(tmp_path)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert describe(spacy.load(tmp_path)(doc.text)) == describe(rebuilt(doc.text)) == describe(doc)


def test_sourcing_beside_another_transformer_changes_neither(nlp, doc, tiny_models):
    host = spacy.blank("en")
    host.add_pipe("transformer", config={"model": {"name": str(tiny_models / "bert")}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    host.add_pipe("ner", config={"model": {"tok2vec": listener}}).add_label("PARTY")
    host.initialize()
    entities = [(span.start, span.end) for span in host(CLAUSE).ents]
    for name in nlp.pipe_names:
        host.add_pipe(name, source=nlp)
    both = host(CLAUSE)
    assert [(span.start, span.end) for span in both.ents] == entities
    assert words(both) == words(nlp(CLAUSE))


def test_a_docbin_of_version_0_1_0_opens_whole(nlp, root):
    (stored,) = DocBin().from_disk(root / "tests/fixtures/release-0.1.0.spacy").get_docs(nlp.vocab)
    assert (len(stored.spans["events"]), len(stored._.event_clusters)) == (45, 9)
    assert all(0 < span._.event_score <= 1 for span in stored.spans["events"])
    for first, *rest in stored._.event_clusters:
        assert all(span._.antecedent.start >= first.start and span._.link_score for span in rest)


def test_a_pipeline_saved_by_version_0_2_0_gives_what_it_gave(root):
    """Its encoder is pruned and in 8 bits, like the one that shipped."""
    doc = spacy.load(root / "tests/fixtures/pipeline-0.2.0")(
        "Buyer shall pay the price within 30 days. Seller shall deliver. "
        "Such payment follows delivery."
    )
    assert str(doc._.event_clusters) == "[[pay, payment], [deliver, delivery]]"
    assert [(d.party.text, d.modality, d.action.text, str(d.times)) for d in doc._.duties] == [
        ("Buyer", "obligation", "pay the price", "[within 30 days]"),
        ("Seller", "obligation", "deliver", "[]"),
    ]


def test_real_contracts_go_through(fast_nlp, shared_data):
    """A few of the shorter half. The benchmark streams them all."""
    paths = sorted((shared_data / "cuad").glob("*/*.txt"), key=lambda path: path.stat().st_size)
    texts = [path.read_text(encoding="utf-8") for path in paths[: len(paths) // 2 : 40]]
    assert len(texts) > 4
    for text, doc in zip(texts, fast_nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert all(len(cluster) > 1 for cluster in doc._.event_clusters)
        assert doc.spans["events"] or len(re.findall(r"\bshall\b", text)) < 3


def test_a_pipeline_saved_by_version_0_1_0_gives_what_it_gave(root):
    old = spacy.load(root / "tests/fixtures/pipeline-0.1.0")
    assert old.get_pipe("event_tagger").rescue_margin == old.get_pipe("event_coref").max_cited == 0
    with pytest.warns(UserWarning, match="no trained event_duties"):
        doc = old(
            "Buyer shall pay the price within 30 days. Seller shall deliver. "
            "Such payment follows delivery."
        )
    assert str(doc._.event_clusters) == "[[pay, payment], [deliver, delivery]]"
    assert [span._.link_score for span in doc.spans["events"]][2:] == pytest.approx(
        [1, 1], abs=0.01
    )
