import numpy
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import Duty
from spacy_legalcore.models.duties import READING_SIZE, DutyReader
from spacy_legalcore.models.duty_decoding import decode_readings
from spacy_legalcore.models.duty_targets import align_duties
from spacy_legalcore.models.duty_views import N_SLOTS, TRIGGER_SLOT, find_views, needed_slots
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline

NLP = blank_pipeline()
NLP.add_pipe("contract_sections")
LONG_LIST = (
    "1. Covenants. Unless Lender agrees, Borrower shall not:\n"
    f"(a) sell {'any of its plant and ' * 60}stock; or\n(b) merge with another.\n"
    "2. Fees. Borrower shall pay them."
)


def read_back(doc):
    words = Words(doc)
    targets, lost = align_duties(doc, words)
    scores = numpy.log(targets.readings.astype(float) + 1e-6)
    return [*decode_readings(scores, find_views(words, targets.triggers))], lost


@given(st.lists(st.integers(1, 8), min_size=7, max_size=7), st.booleans())
def test_targets_decode_to_their_duty(lengths, has_party):
    ends = numpy.cumsum([0, *lengths]).tolist()
    first, second, party, action, time, _, amount = zip(ends, ends[1:], strict=False)
    doc = NLP(" ".join(["word"] * ends[-1]))
    trigger = (action[1] - 1, action[1])
    lists = ([first, second], [time], [amount])
    spans = [doc[slice(*bounds)] for bounds in (trigger, action, party)[: 2 + has_party]]
    parts = [[doc[slice(*bounds)] for bounds in own] for own in lists]
    doc._.duties = [Duty("exemption", "audit", *(*spans, None)[:3], *parts)]
    (reading,), lost = read_back(doc)
    assert reading[:-1] == (
        "exemption",
        "audit",
        trigger,
        action,
        party if has_party else None,
        *lists,
    )
    assert not lost


def test_a_list_item_sees_its_lead_in_however_far_back():
    doc = NLP(LONG_LIST)
    merge, pay = (next(doc[t.i : t.i + 1] for t in doc if t.text == w) for w in ("merge", "pay"))
    party = next(doc[t.i : t.i + 1] for t in doc if t.text == "Borrower")
    doc._.duties = [Duty("prohibition", "other", own, own, party) for own in (merge, pay)]
    (in_list, after_list), lost = read_back(doc)
    assert in_list.party == (party.start, party.end)
    assert lost == 1


@given(st.integers(0, 1000))
def test_any_scores_give_spans_of_consecutive_words_inside_the_document(seed):
    words = Words(NLP(LONG_LIST))
    triggers = numpy.array([0, len(words) - 13, len(words) - 1])
    scores = numpy.random.default_rng(seed).normal(size=(3, READING_SIZE))
    for reading in decode_readings(scores, find_views(words, triggers)):
        assert reading.action[0] <= reading.trigger[0] < reading.action[1]
        spans = [reading.action, *reading.conditions, *reading.times, *reading.amounts]
        assert all(0 <= start < end <= len(words) for start, end in spans)
        assert all(end - start < 30 for start, end in spans[1:])
        assert reading.party is None or reading.party[1] - reading.party[0] <= 12


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("{0}. Buyer shall {1} pay {1} soon. {0}.", "Buyer", "soon"),
        ("1. Fees. {0}. Buyer shall:\n(a) Buy {1}.\n(b) Then pay soon.\n{0}.", "Buyer", "soon"),
        ("1. Fees. {0}. Buyer shall pay if:\n(a) It {1}.\n(b) It is soon.", "Buyer", "soon"),
    ],
    ids=["sentence", "lead-in", "list"],
)
def test_a_duty_is_read_from_its_sentence_and_its_list_alone(text, first, last):
    words = Words(NLP(text.format("Word " * 200, "word " * 50)))
    forms = [words.forms[i] for i in words.form_ids]
    views = find_views(words, numpy.array([forms.index("pay")]))
    ((start, end),) = needed_slots(words, views)
    assert {first, last} <= {forms[i] for i in views.words[0, start:end]}
    assert end - start < N_SLOTS


@given(st.integers(0, TRIGGER_SLOT), st.integers(TRIGGER_SLOT + 1, N_SLOTS))
def test_no_part_lies_in_a_slot_that_was_not_read(start, end):
    torch.manual_seed(start)
    reader, words = DutyReader(8, hidden_width=4, dropout=0), Words(NLP("word " * 400))
    torch.nn.init.normal_(reader.parts.bias)
    vectors, views = torch.randn(400, 8), find_views(words, numpy.array([TRIGGER_SLOT]))
    with torch.no_grad():
        described = reader.find(vectors, torch.from_numpy(words.traits))[1]
        scores = reader.read(vectors[:1], described, *map(torch.from_numpy, views), (start, end))
    (reading,) = decode_readings(scores.numpy(), views)
    parts = [reading.action, reading.party, *reading.conditions, *reading.times, *reading.amounts]
    assert all(start <= first < last <= end for first, last in filter(None, parts))
