import pickle

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spacy_legalcore.pipeline.facts  # noqa: F401
from spacy_legalcore import AnnotationError, duty_rows, project, realign, set_events, slice_doc
from spacy_legalcore.tokenizer import blank_pipeline

TEXT = """This Agreement is made on 15 January 2027 between Oak Mills Ltd ("Seller") and Elm
Bakeries Inc. ("Buyer").

1. Price. If the flour is sound, Buyer shall pay $900 within 30 days after the date hereof, in cash.

2. Audit. Oak Mills Ltd may inspect the store on ten days' notice.
"""
PAY = {
    "modality": "obligation",
    "action": "*pay* $900",
    "party": "Buyer",
    "topic": "payment",
    "conditions": ["If the flour is sound"],
    "times": ["within 30 days after the date hereof"],
    "amounts": ["$900"],
    "qualifiers": ["in cash"],
    "score": 0.75,
}
INSPECT = {
    "modality": "permission",
    "action": "*inspect* the store",
    "party": "Oak Mills Ltd",
    "times": ["on ten days' notice"],
}
MENTIONS = [
    ("pay", "obligation", "Buyer", "within 30 days after the date hereof", 30, "the date hereof"),
    ("inspect", "permission", "Oak Mills Ltd", "on ten days' notice", 10, None),
]


def words(doc, phrase):
    start = doc.text.rindex(phrase)
    return doc.char_span(start, start + len(phrase), alignment_mode="expand")


def mark(doc):
    set_events(doc, [words(doc, "pay"), words(doc, "inspect")])
    return doc


def merge(doc):
    with doc.retokenize() as retokenizer:
        for phrase in ("Oak Mills Ltd", "$900", "30 days", "ten days", "15 January 2027"):
            retokenizer.merge(words(doc, phrase))
    return doc


def mentions(doc):
    names = ("modality", "party", "deadline", "deadline_amount", "deadline_start")
    values = ([span, *map(span._.get, names)] for span in doc.spans["events"])
    return [tuple(getattr(value, "text", value) for value in row) for row in values]


def content(doc):
    """The rows without their offsets."""

    def strip(value):
        if isinstance(value, dict):
            kept = (key for key in value if not key.endswith(("start", "end", "offset")))
            return {key: strip(value[key]) for key in kept}
        return list(map(strip, value)) if isinstance(value, list) else value

    return strip(duty_rows(doc))


@pytest.fixture(scope="module")
def rules():
    nlp = blank_pipeline()
    for name in ("contract_sections", "contract_facts"):
        nlp.add_pipe(name)
    return nlp


@pytest.fixture
def doc(rules, with_duties):
    doc = with_duties(rules(mark(rules.make_doc(TEXT))), PAY, INSPECT)
    assert duty_rows(doc)[0]["due"] == "2027-02-14"
    return doc


def projected(doc):
    other = spacy.blank("en")(doc.text)
    project(doc, other)
    starts = {sentence.start_char for sentence in doc.sents}
    for token in other:
        token.is_sent_start = token.idx in starts
    return other


def realigned(doc):
    realign(merge(doc))
    return doc.copy()


@pytest.mark.parametrize(
    "send",
    [
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: Doc(Vocab()).from_json(doc.to_json()),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())),
        lambda doc: slice_doc(doc[:]),
        projected,
        realigned,
    ],
)
def test_duties_survive(doc, send):
    def unquoted(doc):
        return [row | {"clause": row["clause"].strip()} for row in content(doc)]

    expected = unquoted(doc)
    sent = send(doc)
    assert unquoted(sent) == expected
    assert mentions(sent) == MENTIONS


def test_merging_afterwards_needs_no_repair(doc):
    expected = duty_rows(doc)
    assert duty_rows(merge(doc)) == expected


def test_joined_docs_keep_their_own_duties_parties_and_dates(rules, with_duties, doc):
    text = TEXT.replace("15 January", "20 March").replace("Elm", "Ash")
    other = with_duties(rules(mark(rules.make_doc(text))), PAY)
    joined = Doc.from_docs([doc, rules(mark(rules.make_doc("pay inspect\n"))), other])
    assert content(joined) == content(doc) + content(other)


def test_a_slice_keeps_a_duty_whole_or_not_at_all(doc):
    with pytest.warns(UserWarning, match="leaves out 1 of its duties"):
        part = slice_doc(doc[words(doc, "Buyer shall").start :])
    assert [duty.action.text for duty in part._.duties] == ["inspect the store"]
    assert mentions(part) == [("pay", None, None, None, None, None), MENTIONS[1]]
    assert mentions(slice_doc(words(doc, "inspect")._.section)) == MENTIONS[1:]
    assert list(slice_doc(doc[:3]).spans["duties"]) == []
    assert "duties" not in slice_doc(blank_pipeline()("Unread")[:]).spans


def test_workers_send_duties_back(with_duties):
    Language.component("quoted_duties", func=lambda doc: with_duties(doc, PAY, INSPECT))
    nlp = blank_pipeline()
    nlp.add_pipe("quoted_duties")
    if spacy.language.mp.get_start_method() != "fork":
        pytest.skip("the component exists only in this process")
    docs = list(nlp.pipe([TEXT] * 2, n_process=2, batch_size=1))
    assert list(map(duty_rows, docs)) == [duty_rows(nlp(TEXT))] * 2


def test_an_edited_group_is_an_error(doc):
    doc.spans["duty_times"] = []
    with pytest.raises(AnnotationError, match="do not match"):
        duty_rows(doc)


def test_alternatives_survive_while_both_duties_do(doc):
    pay, inspect = doc._.duties
    pay.alternatives, inspect.alternatives = [inspect.trigger], [pay.trigger]
    doc._.duties = [pay, inspect]
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    first, second = duty_rows(stored)
    assert [other["start"] for other in first["alternatives"]] == [second["start"]]
    doc._.duties = [pay]
    assert doc._.duties[0].alternatives == []


def test_two_triggers_in_one_token_keep_their_duties(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[words(doc, "pay").start : words(doc, "inspect").end])
    assert [row["modality"] for row in duty_rows(doc)] == ["obligation", "permission"]
    realign(doc)
    assert (len(doc.spans["events"]), len(doc._.duties)) == (1, 2)
