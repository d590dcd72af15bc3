import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

import spacy_legalcore.pipeline.sections  # noqa: F401
from spacy_legalcore.tokenizer import blank_pipeline

TEXT = "3.1 Fees. Orchard Pte. Ltd. shall pay. 3.2 Notice. Bo shall: (a) write; and (b) call."
LABELS = ["3.1", "3.2", "3.2(a)", "3.2(b)"]


@pytest.fixture(scope="module")
def rules():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    return nlp


def labels(doc):
    return [span.label_ for span in doc.spans["sections"]]


def test_sets_sections_titles_and_sentences(rules):
    doc = rules(TEXT)
    assert labels(doc) == LABELS
    assert [(s.label_, s.text) for s in doc.spans["section_titles"]] == [
        ("3.1", "Fees"),
        ("3.2", "Notice"),
    ]
    assert [sentence.text for sentence in doc.sents] == [
        "3.1 Fees.",
        "Orchard Pte. Ltd. shall pay.",
        "3.2 Notice.",
        "Bo shall: (a) write; and (b) call.",
    ]
    assert doc[-2:-1]._.section.text == "(b) call."


@pytest.mark.parametrize("text", ["", " ", "\r\n\t\xa0", "\ufeff", "Pay", "Bo pays. Ann digs."])
def test_groups_exist_without_sections(rules, text):
    doc = rules(text)
    assert (labels(doc), list(doc.spans["section_titles"])) == ([], [])
    assert "".join(sentence.text_with_ws for sentence in doc.sents) == text


@pytest.mark.parametrize("filler", ["\r\n" * 2000, "_" * 5000, "1." * 5000, "(" * 5000])
def test_a_clause_after_filler_is_found(rules, filler):
    text = f"1. Work. Ann shall dig. {filler} 2. Fees. Bo shall pay."
    doc = rules(text)
    assert doc.text == text
    assert doc.spans["sections"][-1].text == "2. Fees. Bo shall pay."
    assert list(doc.sents)[-1].text == "Bo shall pay."


def test_only_headings_open_sections(rules):
    doc = rules(
        "3.2 Notice .......... 7\n\nAnn and Bo agree. 3.1 Bo shall pay a fee under Section 3.2. "
        "It rises by 2.5 percent.\n\n7\n\nIt is due in June. 3.2 Notice. Ann shall write."
    )
    assert labels(doc) == ["Preamble", "3.1", "3.2"]
    assert doc.spans["sections"][-1].text == "3.2 Notice. Ann shall write."
    assert [(s.label_, s.text) for s in doc.spans["section_titles"]] == [("3.2", "Notice")]


def test_real_contracts_go_through(rules, shared_data):
    paths = sorted((shared_data / "cuad").glob("*/*.txt"))[::4]
    sectioned = 0
    for path in paths:
        doc = rules(path.read_bytes().decode("utf-8"))
        assert doc.has_annotation("SENT_START", require_complete=True)
        sectioned += bool(doc.spans["sections"])
    assert sectioned > 0.92 * len(paths)


def test_callers_sections_are_kept(rules):
    doc = rules.make_doc(TEXT)
    doc.spans["sections"] = [Span(doc, 0, 5, "mine")]
    doc = rules(doc)
    assert (labels(doc), list(doc.spans["section_titles"])) == (["mine"], [])
    assert len(list(doc.sents)) == 4


@pytest.mark.parametrize("complete", [True, False])
def test_callers_sentences_are_kept(rules, complete):
    doc = rules.make_doc(TEXT)
    for token in doc[1:] if complete else ():
        token.is_sent_start = False
    doc[4].is_sent_start = True
    doc = rules(doc)
    assert [sentence.start for sentence in doc.sents] == [0, 4]
    assert labels(doc) == LABELS


def test_a_parse_is_kept(rules):
    doc = Doc(rules.vocab, ["Pay", ".", "Go"], heads=[0, 0, 0], deps=["ROOT", "punct", "dep"])
    assert len(list(rules(doc).sents)) == 1


def test_any_tokens(rules):
    stock = spacy.blank("en")
    stock.add_pipe("contract_sections", source=rules)
    assert labels(stock(TEXT)) == LABELS
    assert labels(rules(Doc(rules.vocab, TEXT.split()))) == LABELS


def test_a_token_merged_across_sections_goes_to_the_later_one(rules):
    doc = rules.make_doc("1. Work. Ann digs. 2. Fees. Bo pays.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:8])
    assert [span.text for span in rules(doc).spans["sections"]] == [
        "1. Work. Ann",
        "digs. 2. Fees. Bo pays.",
    ]


def test_pipeline_and_doc_survive_saving(rules, tmp_path):
    rules.to_disk(tmp_path)
    fresh = blank_pipeline()
    fresh.add_pipe("contract_sections")
    fresh.initialize()
    copies = [spacy.load(tmp_path), fresh.from_bytes(rules.to_bytes())]
    for copy in [*copies, pickle.loads(pickle.dumps(rules))]:
        saved = DocBin(docs=copy.pipe([TEXT])).to_bytes()
        (doc,) = DocBin().from_bytes(saved).get_docs(rules.vocab)
        assert (labels(doc), len(list(doc.sents))) == (LABELS, 4)


def test_score(rules):
    reference = rules(TEXT)
    reference.spans["sections"] = list(reference.spans["sections"])[:2]
    scores = rules.evaluate([Example(rules.make_doc(TEXT), reference)])
    assert (scores["sections_p"], scores["sections_r"], scores["sents_f"]) == (0.5, 1.0, 1.0)
    unannotated = Example(rules.make_doc(TEXT), rules.make_doc(TEXT))
    assert rules.evaluate([unannotated])["sections_f"] is None
