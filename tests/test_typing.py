"""How a contract is typed, and which pipeline hosts the components, changes no answer."""

import re
import textwrap
from collections import Counter
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import duty_rows, slice_doc
from spacy_legalcore.annotations.sentences import sentence_around
from spacy_legalcore.letters import PlainLetters, plain_letters
from spacy_legalcore.models.words import Words
from spacy_legalcore.structure import find_structure
from spacy_legalcore.structure.capitals import restore_case
from spacy_legalcore.structure.flat import FlatText
from spacy_legalcore.tokenizer import blank_pipeline

FOLDER = Path(__file__).parent / "fixtures/typing"
CONTRACTS = [path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt"))]


def double_spaced(text):
    lines = (
        line
        for own in text.splitlines()
        for line in textwrap.wrap(own, 70, break_on_hyphens=False) or [""]
    )
    return "\n\n".join(lines)


def with_ligatures(text):
    for letters, ligature in zip(("ffi", "ffl", "ff", "fi", "fl"), "ﬃﬄﬀﬁﬂ", strict=True):
        text = text.replace(letters, ligature)
    return text


TYPINGS = {
    "blank lines": double_spaced,
    "two spaces": lambda text: text.replace(" ", "  "),
    "ligatures": with_ligatures,
    "soft hyphens": lambda text: re.sub(r"([A-Za-z]{3})(?=[a-z]{3})", "\\1\xad", text),
    "capitals": str.upper,
}


def said(words):
    return None if words is None else " ".join(plain_letters(str(words)).lower().split())


def duties(doc):
    return Counter(
        (
            *map(said, (row["section"], row["party"], row["parties"], row["action"])),
            *(row["modality"], row["due"]),
            *(tuple(said(part["text"]) for part in row[key]) for key in ("conditions", "times")),
            tuple((part["value"], part["currency"]) for part in row["amounts"]),
        )
        for row in duty_rows(doc)
    )


def facts(doc):
    term = doc._.term
    values = [getattr(term, name).value for name in ("signed", "effective", "expires", "notice_by")]
    names = [(said(party.name), *map(said, party.aliases)) for party in doc._.parties]
    return names, values, term.auto_renews


def with_own_sentences():
    host = spacy.blank("en")
    host.add_pipe("sentencizer", config={"punct_chars": [".", ";", ":"]})
    return host


@pytest.fixture(scope="module")
def clean(nlp):
    docs = [*map(nlp, CONTRACTS)]
    assert all(len(doc._.parties) == 2 and len(doc._.duties) > 15 for doc in docs)
    return docs


@pytest.fixture(scope="module")
def rules():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    return nlp


@pytest.mark.parametrize("typing", TYPINGS)
def test_the_same_parties_term_and_duties(nlp, clean, typing):
    typed = [nlp(TYPINGS[typing](text)) for text in CONTRACTS]
    assert [*map(facts, typed)] == [*map(facts, clean)]
    expected, found = (sum(map(duties, docs), Counter()) for docs in (clean, typed))
    lost, gained = expected - found, found - expected
    assert max(lost.total(), gained.total()) <= round(expected.total() / 100), (lost, gained)


def test_the_same_rows_inside_another_pipeline(nlp, clean):
    host = with_own_sentences()
    for name in nlp.pipe_names:
        host.add_pipe(name, source=nlp)
    for expected in clean:
        doc = host(expected.text)
        assert len(doc) != len(expected) or len([*doc.sents]) != len([*expected.sents])
        assert duty_rows(doc) == duty_rows(expected)
        assert facts(doc) == facts(expected)


def model_input(doc):
    words = Words(doc)
    return [words.forms[i] for i in words.form_ids], words.traits.tolist(), words.section.tolist()


@pytest.mark.parametrize("typing", sorted(TYPINGS.keys() - {"capitals"}))
def test_the_model_is_given_the_same_words(rules, typing):
    for text in CONTRACTS:
        assert model_input(rules(TYPINGS[typing](text))) == model_input(rules(text))


def test_a_hosts_tokens_and_sentences_stay_but_do_not_reach_the_model(rules):
    text = "1. Fees. Bo shall: (a)pay under Section 2(b); and (b) send 5mg to Pte. Ltd. Asia."
    before = with_own_sentences()(text)
    doc = rules(before.copy())
    assert [(t.text, t.is_sent_start) for t in doc] == [(t.text, t.is_sent_start) for t in before]
    assert model_input(doc) == model_input(rules(text))
    words = Words(doc)
    assert len(set(words.rows(words.n_rows))) == len(words) > len(set(words.tokens))
    part = slice_doc(doc[3:])
    assert sentence_around(part[-1:]).text == text.removeprefix("1. Fees. ")


@pytest.mark.parametrize(
    "text",
    [
        'This is made on May 3, 2027 by Oak Mills LLC, a New York corporation ("Mill").',
        'The bags (the "Sealed Goods") may be sold in May 2028, but Sealed Goods are not stored.',
        "4.1 Late Fees. Buyer shall: (a) pay under Section 3(b) of Exhibit A; and (b) sign.",
    ],
)
def test_capitals_get_their_usual_case(text):
    assert restore_case(text.upper()) == text


@pytest.mark.parametrize(
    "text",
    [
        "They agree as follows: ARTICLE 1 THE WORK 1.1 Party A shall dig a well for Party B here. "
        "ARTICLE 2 FEES 2.1 If it is deep, Party B shall pay. 2.2 Party A may wait.",
        "1. Work. Ann shall carry all of the heavy crates that Bo has left\n\n7\n\n"
        "behind to the northern gate.\n\n2. Fees. Bo shall pay.",
    ],
)
def test_capitals_have_the_same_sections_and_sentences(text):
    assert find_structure(text.upper()) == find_structure(text)


def test_the_model_sees_the_full_stop_after_a_schedules_letter(rules):
    forms = model_input(rules("J. Reed shall pay under Schedule A. Buyer shall sign."))[0]
    assert " ".join(forms) == "J. Reed shall pay under Schedule A . Buyer shall sign ."


def test_headings_and_names_in_a_mixed_text_keep_their_capitals():
    text = (
        CONTRACTS[0]
        + "WAIVER OF JURY TRIAL AND OF OTHER RIGHTS. ALL OF THE PARTIES WAIVE A TRIAL BY JURY."
    )
    assert FlatText(text).text.endswith("OTHER RIGHTS. All of the parties waive a trial by jury.")


def test_a_few_broken_sentences_among_long_paragraphs_are_no_double_spacing():
    broken = "Bo shall carry all of the heavy crates to the\n\nnorthern gate.\n\n"
    text = "Ann shall dig the well. " * 20 + "\n\n" + broken * 10
    assert "well.\nBo" in FlatText(text).text


def test_a_word_that_breaks_at_a_soft_hyphen_is_one():
    assert FlatText("Bo shall reim\xad\n  burse the oﬃce.").text == "Bo shall reimburse the office."


@given(
    st.lists(
        st.sampled_from([*'ﬁﬃ\xad\u200bİß\n "(', "SHALL PAY THE FEE ", "A. ", "INC"]), max_size=60
    )
)
def test_offsets_survive_any_letters(rules, pieces):
    text = "".join(pieces)
    plain, flat = PlainLetters(text), FlatText(text)
    assert (len(plain.offsets) - 1, len(flat.offsets)) == (len(plain.text), len(flat.text))
    doc = rules(text)
    assert all(0 <= token < len(doc) for token in Words(doc).last_tokens)
