import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.tokenizer import blank_pipeline

TEXT = "Acme Inc. can't (a)pay ____ the U.S. fee;provided that it\r\n\r\nwaits."


@pytest.fixture(scope="module")
def blank():
    return blank_pipeline()


def words(nlp, text):
    return [token.text for token in nlp(text)]


@pytest.mark.parametrize(
    "text",
    [
        "The Buyer's agent won't pay $1,000.50 (or 2.5%) to Acme Inc., e.g. on 12/31/2030.",
        'Mr. O\'Neil cannot sub-license the "Goods" in the U.S. after 5 p.m. on the 1st day.',
        "Write to legal@example.com, or see https://example.com/terms?page=2.",
        "AT&T and the café's  owners\tagree:\n\nExhibit A. applies... or not -- ever!",
    ],
)
def test_ordinary_text_has_spacys_english_tokens(blank, text):
    assert words(blank, text) == words(spacy.blank("en"), text)


@pytest.mark.parametrize(
    "expected",
    [
        "A. give",
        "( a ) pay",
        "and / or",
        "terminate ; provided",
        "delivery . payment",
        "3.2 Notice",
        "30 days",
        "12.3.1 ( b ) ( iv )",
        "** Notice . **",
        "By : ____ sign",
        "pay — then",
        "\ufeff Pay",
    ],
)
def test_glued_words_are_split(blank, expected):
    assert words(blank, expected.replace(" ", "")) == expected.split(" ")


@pytest.mark.parametrize("unit", ["_", ".", "-", "1", "1.", "a", "*"])
def test_a_long_run_is_one_token(blank, unit):
    run = (unit * 200_000).removesuffix("." if unit == "1." else "")
    assert words(blank, f"Pay {run} now") == ["Pay", run, "now"]


@pytest.mark.parametrize("unit", ["(", ")", "((a)", "a-", "a@", "www.", "'", "A.", "\r\n"])
def test_other_long_strings_finish(blank, unit):
    text = f"Pay {unit * 10_000} now"
    assert blank(text).text == text


@given(st.text())
def test_text_is_unchanged(blank, text):
    assert blank(text).text == text


@given(st.lists(st.sampled_from([*"'\"  .s(", "do", "n't", "O", "Inc.", "www.a.b"])).map("".join))
def test_curly_quotes_give_the_same_tokens(blank, text):
    curly = text.replace("'", "’").replace('"', "“")
    assert [token.idx for token in blank(curly)] == [token.idx for token in blank(text)]


def test_survives_disk_bytes_and_pickle(blank, tmp_path):
    blank.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path),
        blank_pipeline().from_bytes(blank.to_bytes()),
        pickle.loads(pickle.dumps(blank)),
    ]
    assert [words(copy, TEXT) for copy in copies] == [words(blank, TEXT)] * 3


def test_takes_special_cases():
    nlp = blank_pipeline()
    nlp.tokenizer.add_special_case("and/or", [{"ORTH": "and/or"}])
    assert words(nlp, "buy and/or sell") == ["buy", "and/or", "sell"]
