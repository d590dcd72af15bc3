import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.models.architectures import get_module
from spacy_legalcore.models.windows import MAX_WORD_PIECES, cut_parts, cut_windows, rate_cuts
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline


@pytest.fixture(scope="module")
def rules():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    return nlp


@given(
    st.lists(st.tuples(st.integers(1, MAX_WORD_PIECES), st.integers(0, 7)), max_size=200),
    st.integers(MAX_WORD_PIECES, 60),
    st.none() | st.integers(1, MAX_WORD_PIECES),
)
def test_windows_hold_every_word_once_and_fit(words, size, first_size):
    lengths, ratings = numpy.array(words, dtype=int).reshape(-1, 2).T
    bounds = numpy.concatenate([[0], lengths.cumsum()])
    windows = cut_windows(bounds, ratings, size, first_size=first_size)
    assert [i for start, end in windows for i in range(start, end)] == list(range(len(words)))
    assert all(0 < bounds[end] - bounds[start] <= size for start, end in windows)


def test_a_section_is_a_better_cut_than_a_later_sentence(rules):
    doc = rules("1. Fees. Buyer shall pay the price in full.\n2. Term. It ends. It may be renewed.")
    words = Words(doc)
    (_, cut), *_ = cut_windows(numpy.arange(len(words) + 1), rate_cuts(words), 20)
    assert doc[words.tokens[cut]].text == "2"


@given(st.text(max_size=300))
def test_every_visible_token_is_encoded(nlp, rules, text):
    encoder = get_module(nlp.get_pipe("event_encoder").model).eval()
    words = Words(rules(text))
    windows = encoder.cut(words)
    assert sum(len(window.first) for window in windows) == len(words) == len(words.traits)
    assert all(len(window.ids) <= encoder.max_pieces for window in windows)


def test_parts_cover_a_contract(rules, sample_text):
    words = Words(rules(sample_text * 5))
    starts, ends = zip(*cut_parts(words, 900), strict=True)
    assert len(starts) > 1
    assert (*starts, len(words)) == (0, *ends)
