"""Plain cases, in a pipeline that has no `fact_tagger` and so uses the shipped one."""

import pytest

OPENING = (
    'This Agreement is made on 2 May 2027 between Pine Tools Ltd ("Seller") and Fir Handel GmbH & '
    'Co. KG, with its seat in Bonn ("Buyer").\n\n'
)


@pytest.fixture(scope="module")
def nlp(make_pipeline):
    return make_pipeline()


def test_parties_term_and_law(nlp):
    doc = nlp(
        f"{OPENING}1. Term. This Agreement expires on 30 June 2030. It may be renewed for one "
        "year by a writing that both parties sign at least 60 days before then.\n\n"
        "2. Committee. The chair of the Committee serves a term of two years.\n\n"
        "3. Law. This Agreement is governed by the laws of Ontario."
    )
    assert [str(party) for party in doc._.parties] == ["Pine Tools Ltd", "Fir Handel GmbH & Co. KG"]
    term = doc._.term
    assert (term.signed.iso, term.expires.iso) == ("2027-05-02", "2030-06-30")
    assert (term.renewal_kind, term.auto_renews, term.notice_by.iso) == ("agreement", False, None)
    assert doc._.governing_law.value == "Ontario"


def test_a_tail_of_secrecy_is_no_term(nlp):
    doc = nlp(f"{OPENING}1. Secrecy. This duty continues for five years after this Agreement ends.")
    assert doc._.term.expires.value is None


def test_an_amendment(nlp):
    doc = nlp(
        "AMENDMENT NO. 3\n\nThis Amendment amends the Haulage Agreement dated 4 April 2025.\n\n"
        "1. Term. The term, which expires on 3 April 2028, is extended to 3 April 2030."
    )
    assert [amendment.amends.text for amendment in doc._.amendments] == ["Haulage Agreement"]
    assert doc._.term.expires.iso == "2030-04-03"


def test_without_a_tagger_there_are_only_terms_and_references(make_pipeline):
    doc = make_pipeline(tagger=None)(OPENING)
    assert [definition.term.text for definition in doc._.definitions] == ["Seller", "Buyer"]
    assert doc._.parties == []
