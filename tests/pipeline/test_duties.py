import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_legalcore import AnnotationError, realign, set_events
from spacy_legalcore.annotations.mention_readings import DUTY_KEYS, MODALITIES
from spacy_legalcore.duties.lexicon import word_set
from spacy_legalcore.tokenizer import blank_pipeline

TEXT = "1. Fees. Acme Corp shall pay within five (5) business days of delivery. Buyer may audit."
EXPECTED = [
    ("pay", "obligation", "Acme Corp", "within five (5) business days of delivery"),
    ("delivery", None, None, None),
    ("audit", "permission", "Buyer", None),
]
PIECES = sorted(
    word_set("""
    Buyer Seller party the no neither nor shall may not to be is has hereby if unless provided that
    which and or , ; : . ( ) (a) (b) (i) 1. 2.1 - / " [***] 30 thirty days within before by on of
    later than notice pay use fails agrees required right grants giving paid it its 's in event as
""")
    | {"\n\n", " "}
)


@pytest.fixture(scope="module")
def rules():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_duties")
    return nlp


def marked(nlp, text=TEXT):
    doc = nlp.make_doc(text)
    set_events(doc, [doc[t.i : t.i + 1] for t in doc if t.text in ("pay", "delivery", "audit")])
    return doc


def read(doc):
    return [
        (m.text, m._.modality, *(span and span.text for span in (m._.party, m._.deadline)))
        for m in doc.spans["events"]
    ]


def test_duties_survive_a_docbin(rules):
    stored = DocBin(docs=[rules(marked(rules))]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(Vocab())
    assert read(doc) == EXPECTED
    assert not doc.user_data


def test_the_pipeline_survives_disk_bytes_pickle_and_sourcing(rules, tmp_path):
    rules.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    sourced = spacy.blank("en")
    sourced.add_pipe("event_duties", source=loaded)
    for nlp in (loaded, loaded.from_bytes(rules.to_bytes()), pickle.loads(pickle.dumps(rules))):
        assert read(nlp(marked(nlp))) == EXPECTED
    assert read(sourced(marked(sourced))) == EXPECTED
    assert not (tmp_path / "event_duties").exists()


def test_running_again_replaces_the_duties(rules):
    doc = rules(rules(marked(rules)))
    assert read(doc) == EXPECTED
    set_events(doc, [doc.spans["events"][2]])
    assert read(rules(doc)) == EXPECTED[2:]
    assert len(doc.spans["event_duties"]) == 1


def test_only_what_is_found_is_stored(rules):
    doc = rules(marked(rules))
    assert [len(doc.spans[key]) for key in DUTY_KEYS] == [2, 2, 1, 1]


def test_a_doc_without_mentions_is_refused(rules):
    with pytest.raises(AnnotationError, match="after event_tagger"):
        rules("Buyer shall pay.")


@pytest.mark.parametrize("text", ["", " \n", "Nothing happens."])
def test_no_mentions_give_empty_groups(rules, text):
    doc = rules(marked(rules, text))
    assert [list(doc.spans[key]) for key in DUTY_KEYS] == [[]] * 4


def test_merged_names_keep_their_duties(rules):
    doc = marked(rules)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    rules(doc)
    realign(doc)
    assert read(doc) == EXPECTED


def test_a_mention_of_several_words(rules):
    doc = rules.make_doc("Buyer shall carry out the tests and may sell them.")
    set_events(doc, [doc[2:4], doc[7:9]])
    assert [row[1:3] for row in read(rules(doc))] == [
        ("obligation", "Buyer"),
        ("permission", "Buyer"),
    ]


@pytest.mark.parametrize("space", ["  ", "\t", "\xa0"])
def test_spacing_changes_nothing(rules, space):
    doc = rules(marked(rules, TEXT.replace(" ", space)))
    spaced = [tuple(part and " ".join(part.split()) for part in row) for row in read(doc)]
    assert spaced == EXPECTED


def test_hard_wraps_change_nothing(rules):
    text = TEXT.replace(" shall ", "\r\nshall\r\n").replace(" may ", "\nmay\n")
    assert read(rules(marked(rules, text))) == EXPECTED


@pytest.mark.parametrize(
    "filler",
    [
        "pay and ",
        "pay, ",
        "if Buyer may pay ",
        "(a) pay ( ",
        "to pay within 5 days ",
        "not pay Acme ",
    ],
)
def test_the_end_of_a_very_long_sentence_is_read(rules, filler):
    text = "Buyer shall " + filler * (10_000 // len(filler.split())) + "; and Seller may audit."
    assert read(rules(marked(rules, text)))[-1] == ("audit", "permission", "Seller", None)


@given(st.lists(st.sampled_from(sorted(PIECES)), max_size=60))
def test_any_words_give_sound_spans(rules, pieces):
    doc = rules.make_doc(" ".join(pieces))
    set_events(doc, [doc[i : i + 1] for i in range(len(doc))])
    for mention in rules(doc).spans["events"]:
        assert mention._.modality in (*MODALITIES, None)
        spans = (mention._.party, mention._.deadline, mention._.deadline_start)
        assert all(span is None or span.text.strip() for span in spans)


def test_words_from_another_tokenizer(rules):
    doc = Doc(rules.vocab, words=["Buyer", "cannot", "sub-license", "it", "."])
    set_events(doc, [doc[2:3]])
    assert read(rules(doc)) == [("sub-license", "prohibition", "Buyer", None)]


def test_the_shipped_pipeline_sets_duties(nlp, sample_text):
    rows = read(nlp(sample_text))
    assert (
        "pay",
        "obligation",
        "Customer",
        "within thirty (30) days after the invoice date",
    ) in rows
