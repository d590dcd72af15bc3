import json

import pytest

from spacy_legalcore import FormatError, get_clusters
from spacy_legalcore.formats import read_docs, write_docs
from spacy_legalcore.formats.standoff import Mention, Standoff
from spacy_legalcore.tokenizer import blank_pipeline

NLP = blank_pipeline()
PAYS = {"trigger_word": "pays", "sent_id": 0, "offset": [1, 2]}
PAYMENT = {"trigger_word": "Payment", "sent_id": 1, "offset": [0, 1]}
RECORD = {
    "id": "a",
    "sentences": ["Buyer pays.", "Payment is final."],
    "tokens": [["Buyer", "pays", "."], ["Payment", "is", "final", "."]],
    "events": [{"type": "Commerce_pay", "mention": [PAYMENT, PAYS]}],
}


@pytest.fixture
def read(tmp_path):
    def read(record):
        line = record if isinstance(record, str) else json.dumps(record)
        (tmp_path / "a.jsonl").write_text(f"\n{line}\n")
        return read_docs(tmp_path / "a.jsonl", nlp=NLP)[0]

    return read


def clusters(doc):
    return [[span.text for span in cluster] for cluster in get_clusters(doc, singletons=True)]


def with_mention(**fields):
    return RECORD | {"events": [{"mention": [PAYS | fields]}]}


def test_maven_ere(read):
    with pytest.warns(UserWarning, match="temporal_relations left out: 2"):
        doc = read(RECORD | {"temporal_relations": {"BEFORE": [["a", "b"], ["b", "c"]]}})
    assert doc.text == "Buyer pays.\nPayment is final."
    assert clusters(doc) == [["pays", "Payment"]]
    assert doc.spans["events"][0].label_ == "Commerce_pay"
    assert len(list(doc.sents)) == 2


def test_flat_tokens_with_their_punctuation(read):
    mentions = [{"trigger_word": "pays", "offset": [1, 2]}, {"offset": [2, 3]}]
    doc = read({"tokens": ["Buyer", "pays.", "Payment"], "events": [{"mention": mentions}]})
    assert clusters(doc) == [["pays", "Payment"]]


def test_an_offset_may_be_the_first_token_alone(read):
    mentions = [{"trigger_word": "set off", "offset": 1}, {"trigger_word": "set-off", "offset": 4}]
    tokens = ["We", "set", "off", "by", "set-off."]
    doc = read({"tokens": tokens, "events": [{"mention": mentions}]})
    assert clusters(doc) == [["set off", "set-off"]]


def test_each_written_mention_has_its_own_singleton_id(read, tmp_path):
    write_docs(read(RECORD), tmp_path / "out.jsonl", "maven")
    (event,) = json.loads((tmp_path / "out.jsonl").read_text())["events"]
    assert [mention["singleton_id"] for mention in event["mention"]] == ["E0", "E1"]


def test_the_test_split_has_no_clusters(read):
    with pytest.warns(UserWarning, match="without clusters"):
        doc = read({"tokens": RECORD["tokens"], "event_mentions": [PAYS, PAYMENT]})
    assert clusters(doc) == [["pays"], ["Payment"]]


def test_a_mention_across_sentences_is_written_whole(tmp_path):
    doc = Standoff("a", "set off", [Mention(0, 7, "1")], [[(0, 3)], [(4, 7)]]).to_doc(NLP)
    write_docs(doc, tmp_path / "a.jsonl", "maven")
    assert clusters(read_docs(tmp_path, nlp=NLP)[0]) == [["set off"]]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"id": ', "whole JSON object"),
        ([], "Expected an object"),
        ({"tokens": [["a"]]}, '"events" is missing'),
        (RECORD | {"tokens": [[1]]}, "list of words"),
        (RECORD | {"id": "\ud800"}, "half a character"),
        (with_mention(sent_id=2), "no sentence 2"),
        (with_mention(offset=[1, 9]), "within 3 tokens"),
        (with_mention(offset=["1", "2"]), "within 3 tokens"),
        (with_mention(offset=3), "within 3 tokens"),
        (with_mention(offset=-1), "within 3 tokens"),
        (with_mention(offset=[0, 1]), "The trigger is 'pays', but"),
        (RECORD | {"events": [{"mention": [PAYS]}] * 2}, "overlaps"),
    ],
)
def test_errors_name_the_line(read, record, message):
    with pytest.raises(FormatError, match=f"a.jsonl:2: .*{message}"):
        read(record)
