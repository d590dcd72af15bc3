import json

import pytest
from typer.testing import CliRunner

from spacy_legalcore import AnnotationError, FormatError, duty_rows
from spacy_legalcore.cli import app
from spacy_legalcore.formats import read_docs, write_docs
from spacy_legalcore.tokenizer import blank_pipeline

NLP = blank_pipeline()
TEXT = "If asked, Buyer shall pay $90\nmonthly, by May, and keep Annex B."


def at(words):
    return [TEXT.index(words), TEXT.index(words) + len(words)]


PAY = {
    "modality": "obligation",
    "topic": "payment",
    "trigger": at("pay"),
    "action": at("pay $90\nmonthly"),
    "party": at("Buyer"),
    "conditions": [at("If asked")],
    "times": [at("monthly"), at("by May")],
    "amounts": [at("$90")],
    "qualifiers": [at("Annex B")],
    "alternatives": [at("keep")],
}
KEEP = {"modality": "permission", "topic": "other", "trigger": at("keep")}
KEEP |= {"action": at("keep Annex B"), "party": at("Buyer")}
DUTIES = {"text": TEXT, "duties": [PAY, KEEP]}
EVENTS = {"text": TEXT, "mentions": [at("asked"), at("pay")], "clusters": [[0, 1]]}
ANN = (
    "T1\tDuty_obligation 22 25\tpay\nT2\tDuty_action 22 29\tpay $90\n"
    "E1\tDuty_obligation:T1 Action:T2\nA1\tTopic E1 payment\n"
)


@pytest.fixture
def read(tmp_path):
    def read(*records):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
        return read_docs(tmp_path / "in.jsonl", nlp=NLP)

    return read


def annotated(doc):
    return [key for key in ("events", "event_links", "duties") if key in doc.spans]


@pytest.mark.parametrize("format", ["brat", "offsets", "spacy"])
def test_duties_survive_with_or_without_events(read, tmp_path, format):
    docs = read(DUTIES, DUTIES | EVENTS, EVENTS)
    write_docs(docs, tmp_path / "out", format)
    back = read_docs(tmp_path / "out", format, NLP)
    groups = [["duties"], ["events", "event_links", "duties"], ["events", "event_links"]]
    assert list(map(annotated, back)) == groups
    assert list(map(duty_rows, back[:2])) == list(map(duty_rows, docs[:2]))
    pay, keep = back[1]._.duties
    assert [span.text for span in pay.times] == ["monthly", "by May"]
    assert (keep.action.text, len(pay.event_cluster)) == ("keep Annex B", 2)


def test_what_was_not_annotated_stays_so(read, tmp_path):
    assert annotated(read({"text": TEXT, "mentions": [at("pay")]})[0]) == ["events"]
    write_docs(read(DUTIES, {"text": "Recitals", "duties": []}), tmp_path / "out", "brat")
    assert list(map(annotated, read_docs(tmp_path / "out", nlp=NLP))) == [["duties"]] * 2


@pytest.mark.parametrize("format", ["inline", "conll", "maven"])
def test_other_formats_say_that_they_drop_duties(read, tmp_path, format):
    with pytest.warns(UserWarning, match=f"duties left out, which {format} cannot hold: 2"):
        write_docs(read(DUTIES | EVENTS), tmp_path / "out", format)
    with pytest.raises(AnnotationError, match="has only duties"):
        write_docs(read(DUTIES), tmp_path / "other", format)


def test_commands_on_duties_alone(read, tmp_path):
    read(DUTIES)

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)))

    result = run("convert", tmp_path / "in.jsonl", tmp_path / "out.spacy", "--to", "spacy")
    assert "(documents: 1, mentions: 0, links: 0, duties: 2)" in result.output
    assert run("stats", tmp_path / "out.spacy").exception is None
    assert run("agree", tmp_path / "out.spacy", tmp_path / "in.jsonl").exception is None


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT}, '"mentions" or "duties"'),
        (EVENTS | {"clusters": [[0, 2]]}, "should list positions"),
        (EVENTS | {"clusters": [[0, 1], [1]]}, "in no other cluster"),
        (DUTIES | {"duties": [PAY | {"modality": "must"}]}, "'must' is not a modality"),
        (DUTIES | {"duties": [PAY | {"times": [[3, 999]]}]}, "within 64 characters"),
        (DUTIES | {"duties": [PAY | {"times": [3, 9]}]}, "3 is not"),
        (DUTIES | {"duties": [PAY | {"party": [2, 3]}]}, "holds no words"),
        (DUTIES | {"duties": [PAY | {"trigger": at("keep")}]}, "outside its action"),
        (DUTIES | {"duties": [PAY | {"score": "high"}]}, "from 0 to 1"),
        (DUTIES | {"duties": ["pay"]}, "Expected an object"),
    ],
)
def test_errors_in_offsets_name_the_line(read, record, message):
    with pytest.raises(FormatError, match=f"in.jsonl:2: .*{message}"):
        read(DUTIES, record)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" Action:T2", "", "3: A duty needs one Action"),
        ("Action:T2", "Action:T9", "3: No text annotation has the id 'T9'"),
        ("Action:T2", "Action:T2 Payee:T2", "3: A duty has no role 'Payee'"),
        ("Duty_obligation:", "Duty_prohibition:", "3: The duty is a Duty_prohibition, but"),
        ("payment", "money", "4: 'money' is not a topic"),
        ("22 29\tpay $90", "22 25;30 37\tpay monthly", "2: 'T2' has a gap"),
    ],
)
def test_errors_in_brat_name_the_line(tmp_path, old, new, message):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text(ANN.replace(old, new))
    with pytest.raises(FormatError, match=f"a.ann:{message}"):
        read_docs(tmp_path, nlp=NLP)


def test_what_a_duty_lacks_or_leaves_over_is_counted(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text(ANN.split("A1")[0] + "T3\tDuty_party 10 15\tBuyer\n")
    with pytest.warns(UserWarning, match="without a topic.*: 1; parts that belong to no duty"):
        (doc,) = read_docs(tmp_path, nlp=NLP)
    assert [(duty.topic, duty.party) for duty in doc._.duties] == [("other", None)]
