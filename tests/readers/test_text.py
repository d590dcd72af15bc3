import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.readers.text import blank_page_breaks

PAGES = [
    "1. Rent. For each month of the term the Tenant shall pay",
    "$900 to the Landlord.\n\n2. Pets. While this lease lasts the Tenant shall not",
    "keep a dog in the flat, and shall mend all damage within",
    "10 days.",
]
WHOLE = " ".join(PAGES).split("\n\n")


def paragraphs(source):
    text = blank_page_breaks(source)
    assert len(text) == len(source)
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip())]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "page_break",
    [
        "\n\n-{n}-\n\n",
        "\n- {n} -\n",
        "\n\n{n}\n\n",
        "\n\n                              {n}\n<PAGE>\n\n",
        "\n\n<Page>   {n}\n\n",
        "\n\nPage {n} of 4\n\n",
        "\n\nPage {n}\n\n",
        "\n\f\n",
        "\n\nA-{n}\n\fFlat Lease\n\n",
        "\n\nFlat Lease - {n}\n<PAGE>\nPrivate\n\n",
        "\n\n{n}\n\n" + "-" * 70 + "\n\n",
        " {n}\n\nSource: ELM LTD, 8-K, 1/2/2031\n\n\n",
    ],
)
def test_a_sentence_runs_past_a_page_break(page_break, line_end):
    source = "".join(page + page_break.format(n=n) for n, page in enumerate(PAGES[:-1], 1))
    assert paragraphs((source + PAGES[-1]).replace("\n", line_end)) == WHOLE


def test_a_heading_stays_apart_and_edgar_tags_go():
    source = "<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\n3. Fees\n<PAGE>\nThe fee is due.\n</TEXT>"
    assert paragraphs(source) == ["3. Fees", "The fee is due."]


@pytest.mark.parametrize(
    "text",
    [
        "The Tenant shall pay the whole of the rent within\n\n30\n\ndays.",
        "Year\n\n1\n\nfive percent\n\n2\n\nsix percent",
        f"1\n\nRent\n\n{WHOLE[0]}\n\n2\n\nPets\n\n{WHOLE[1]}",
        "Fee\n-0-\nTax",
    ],
)
def test_amounts_and_clause_numbers_stay(text):
    assert blank_page_breaks(text) == text


def test_a_signature_on_every_page_stays():
    source = "\f".join(f"{name} agrees.\n\nSigned, Elm Ltd\n" for name in ("Ann", "Bo", "Cy"))
    assert blank_page_breaks(source).count("Signed") == 3


@given(st.lists(st.sampled_from([*"\n\r\f 12", "\n\n", "-2-", "<PAGE>", *PAGES])))
def test_words_keep_their_offsets(pieces):
    source = "".join(pieces)
    text = blank_page_breaks(source)
    assert all(new in (old, " ") for new, old in zip(text, source, strict=True))
