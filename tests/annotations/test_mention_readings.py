import pickle

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_legalcore import AnnotationError, realign, set_events
from spacy_legalcore.annotations.mention_readings import PARTIES, Deadline, Reading, set_readings

WORDS = "Acme Corp shall pay fees within 5 business days of delivery and Bo may audit"
EXPECTED = [
    ("pay", "obligation", "Acme Corp", "within 5 business days of delivery")
    + (5, "day", "business", "delivery"),
    ("delivery", *[None] * 7),
    ("audit", "permission", "Bo", *[None] * 5),
]
NAMES = ["modality", "party", "deadline"]
NAMES += [f"deadline_{part}" for part in ("amount", "unit", "day_type", "start")]


def read(span):
    values = (span._.get(name) for name in NAMES)
    return (span.text, *(getattr(value, "text", value) for value in values))


def read_all(doc):
    return [read(mention) for mention in doc.spans["events"]]


@pytest.fixture
def doc():
    doc = Doc(Vocab(), words=WORDS.split())
    set_events(doc, [doc[3:4], doc[10:11], doc[14:15]])
    deadline = Deadline(doc[5:11], 5, "day", "business", doc[10:11])
    duties = [Reading(doc[3:4], "obligation", doc[0:2], deadline), Reading(doc[10:11])]
    set_readings(doc, [*duties, Reading(doc[14:15], "permission", doc[12:13])])
    return doc


@pytest.mark.parametrize(
    "send",
    [
        lambda doc: doc,
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: Doc(Vocab()).from_json(doc.to_json()),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())),
    ],
)
def test_duties_survive(doc, send):
    assert read_all(send(doc)) == EXPECTED


def test_joined_docs_keep_their_own_duties(doc):
    joined = Doc.from_docs([doc, Doc(doc.vocab, words=["Nothing"]), doc])
    assert read_all(joined) == EXPECTED * 2
    assert joined.spans["events"][3]._.party.start == len(doc) + 1


def test_the_deadline_span_has_the_parts_too(doc):
    assert read(doc[3:4]._.deadline)[1:] == (None, None, None, 5, "day", "business", "delivery")


def test_a_fractional_amount(doc):
    set_readings(doc, [Reading(doc[3:4], deadline=Deadline(doc[5:9], 1.5, "year"))])
    assert read(doc[3:4])[1:] == (None, None, "within 5 business days", 1.5, "year", None, None)


def test_other_spans_and_unannotated_docs_have_none(doc):
    assert read(doc[3:5])[1:] == read(Doc(Vocab(), words=["pay"])[:])[1:] == (None,) * 7


def test_retokenising_never_names_other_words(doc):
    assert read_all(doc) == EXPECTED
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[6:9])
    assert [read(doc[i : i + 1]) for i in (2, 7, 11)] == EXPECTED
    realign(doc)
    assert read_all(doc) == EXPECTED


def test_mentions_merged_into_one_token_have_no_duty(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:15])
    set_events(doc, [doc[3:4]])
    assert doc[3:4]._.modality is None


def test_replaced_mentions_lose_their_duties(doc):
    assert doc[3:4]._.modality == "obligation"
    set_events(doc, [doc[4:5], doc[14:15]])
    assert read(doc[3:4])[1:] == read(doc[4:5])[1:] == read(doc[5:11])[1:] == (None,) * 7
    assert read(doc[14:15]) == EXPECTED[2]


def test_an_edited_group_is_an_error(doc):
    doc.spans[PARTIES] = [doc[12:13]]
    with pytest.raises(AnnotationError, match="Run event_duties again"):
        read(doc[3:4])


def test_bad_duties_are_refused_and_change_nothing(doc):
    with pytest.raises(AnnotationError, match="Unknown modality 'must'"):
        set_readings(doc, [Reading(doc[3:4], "must")])
    with pytest.raises(AnnotationError, match="Unknown unit"):
        set_readings(doc, [Reading(doc[3:4], deadline=Deadline(doc[5:9], 5, "days"))])
    with pytest.raises(AnnotationError, match="another Doc"):
        set_readings(doc, [Reading(doc[3:4], party=doc.copy()[0:1])])
    assert read_all(doc) == EXPECTED
