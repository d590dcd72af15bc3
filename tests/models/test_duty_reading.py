import numpy
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import Duty
from spacy_legalcore.annotations.duties import TOPICS
from spacy_legalcore.models.duties import READING_SIZE, DutyReader, split_readings
from spacy_legalcore.models.duty_decoding import decode_readings
from spacy_legalcore.models.duty_targets import align_duties
from spacy_legalcore.models.duty_topics import N_ROOT_COLUMNS, with_roots
from spacy_legalcore.models.duty_views import N_SLOTS, TRIGGER_SLOT, find_views, needed_slots
from spacy_legalcore.models.ragged_gru import ragged_gru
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
    return [*decode_readings(scores, targets.views)], lost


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


@pytest.mark.parametrize(("odds", "party"), [((0.7, 0.2, 0.1), (0, 1)), ((0.4, 0.3, 0.3), None)])
def test_an_unsure_party_is_left_out(odds, party):
    views = find_views(Words(NLP("Mill Tailor Agent pays")), numpy.array([3]))
    scores = numpy.full((1, READING_SIZE), -20.0)
    split_readings(scores)[2][0, 2:, TRIGGER_SLOT - 3 : TRIGGER_SLOT] = numpy.log(odds)
    assert next(decode_readings(scores, views)).party == party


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
        described = reader.find(vectors, torch.from_numpy(with_roots(words)))[1]
        seen = *map(torch.from_numpy, views), torch.tensor([[start, end]])
        scores = reader.read(vectors[:1], described, *seen)
    (reading,) = decode_readings(scores.numpy(), views)
    parts = [reading.action, reading.party, *reading.conditions, *reading.times, *reading.amounts]
    assert all(start <= first < last <= end for first, last in filter(None, parts))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(5, 9)), min_size=1, max_size=4))
def test_the_ragged_gru_reads_each_row_as_torch_would_alone(reaches):
    torch.manual_seed(0)
    gru = torch.nn.GRU(3, 4, batch_first=True, bidirectional=True)
    inputs, expected = torch.randn(len(reaches), 9, 3), torch.zeros(len(reaches), 9, 8)
    for row, (start, end) in enumerate(reaches):
        expected[row, start:end] = gru(inputs[row, start:end])[0]
    states = ragged_gru(gru, inputs, torch.tensor(reaches))
    torch.testing.assert_close(states, expected)
    gradients = (torch.autograd.grad(own.sum(), [*gru.parameters()]) for own in (states, expected))
    torch.testing.assert_close(*gradients)


def test_a_heading_and_a_word_of_the_sentence_each_move_the_topic():
    words = Words(NLP("1. Insurance. Mill shall hold cover.\n2. Audit. Mill shall open books."))
    forms, traits = [words.forms[i] for i in words.form_ids], with_roots(words)
    views = find_views(words, numpy.array([forms.index("hold"), forms.index("open")]))
    reader = DutyReader(8, hidden_width=4, dropout=0)
    with torch.no_grad():
        for word, topic in (("Insurance", "insurance"), ("books", "audit")):
            root = traits[forms.index(word), -N_ROOT_COLUMNS]
            reader.topics.roots[root, TOPICS.index(topic)] = 1
        inputs = map(torch.from_numpy, (traits, *views, needed_slots(words, views)))
        scores = reader(torch.zeros(len(words), 8), *inputs)[2 * len(words) :].view(2, -1)
    assert [own.topic for own in decode_readings(scores.numpy(), views)] == ["insurance", "audit"]
