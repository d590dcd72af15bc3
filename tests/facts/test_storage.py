import json
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_legalcore import AnnotationError, LegalCoreError, slice_doc
from spacy_legalcore.annotations.binding import bound_parties
from spacy_legalcore.annotations.fact_rows import fact_fields


def without_offsets(fields):
    return json.loads(
        json.dumps(fields),
        object_hook=lambda row: {k: v for k, v in row.items() if k not in ("start", "end")},
    )


def test_the_plain_fields(read, supply_text):
    fields = fact_fields(read(supply_text))
    assert fields["parties"] == [
        {"name": "Oak Mills Ltd", "aliases": ["Seller", "we"]},
        {"name": "Elm Bakeries Inc.", "aliases": ["Buyer"]},
    ]
    assert fields["term"] == {
        "signed": "2027-01-15",
        "effective": "2027-03-01",
        "expires": "2029-02-28",
        "renewal": "P1Y",
        "notice": "P60D",
        "notice_by": "2028-12-30",
        "length": "P2Y",
        "perpetual": False,
        "auto_renews": True,
        "renewal_kind": "automatic",
    }
    computed = [row["field"] for row in fields["term_sources"] if row["computed"]]
    assert computed == ["expires", "notice_by"]
    assert [(row["text"], row["status"], row["sections"]) for row in fields["references"]] == [
        ("Exhibit A", "resolved", ["Exhibit A"]),
        ("Section 3", "resolved", ["3"]),
        ("Section 9", "broken", []),
        ("Section 4.1", "resolved", ["4.1"]),
        ("Section 365", "external", []),
    ]


def test_facts_survive_storage(read, supply_text):
    doc = read(supply_text)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    sent = Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())
    for copy in (stored, sent, pickle.loads(pickle.dumps(doc)), doc.copy()):
        assert fact_fields(copy) == fact_fields(doc)
    assert not doc.user_data


def test_joined_contracts_stay_apart(read, supply_text):
    first = read(supply_text)
    second = read(supply_text.replace("Oak", "Ash").replace("2027", "2030"))
    joined = Doc.from_docs([first, second])
    assert [str(party) for party in joined._.parties][::2] == ["Oak Mills Ltd", "Ash Mills Ltd"]
    assert joined._.term.expires.iso == "2029-02-28"
    sellers = [joined[token.i : token.i + 1] for token in joined if token.text == "Seller"]
    assert [str(party) for party in bound_parties(sellers[-1])] == ["Ash Mills Ltd"]
    assert fact_fields(slice_doc(joined[len(first) :])) == fact_fields(second)


def test_facts_survive_merged_tokens(read, supply_text):
    doc = read(supply_text)
    before = fact_fields(doc)
    with doc.retokenize() as retokenizer:
        for span in (*(party.name for party in doc._.parties), doc._.term.signed.source):
            retokenizer.merge(span)
    assert fact_fields(doc) == before
    assert doc._.references[1].sections[0]._.cited_by[0].text == "Section 3"


def test_a_slice_keeps_what_lies_inside(read, supply_text):
    doc = read(supply_text)
    part = slice_doc(next(section for section in doc.spans["sections"] if section.label_ == "4"))
    statuses = {reference.span.text: reference.status for reference in part._.references}
    assert statuses["Section 4.1"] == "resolved"
    assert statuses["Section 3"] == "external"
    assert statuses["Section 9"] == "broken"
    assert part._.parties == part._.definitions == []
    assert part._.term.expires.source is None


def test_hard_wraps_and_curly_quotes_change_nothing(read, supply_text):
    saved = supply_text.replace('("', "(“").replace('")', "”)").replace("\n", "\r\n")
    saved = saved.replace("Oak Mills", "Oak\r\n    Mills").replace("Section ", "Section\xa0")
    found, clean = (without_offsets(fact_fields(read(text))) for text in (saved, supply_text))
    for field in ("parties", "term", "references"):
        assert found[field] == clean[field]


def test_an_edited_group_is_reported(read, make_pipeline, supply_text):
    doc = read(supply_text)
    doc.spans["party_aliases"] = list(doc.spans["party_aliases"])[1:]
    with pytest.raises(AnnotationError, match="do not match"):
        _ = doc._.parties
    assert len(make_pipeline()(doc)._.parties) == 2


@pytest.mark.parametrize("text", ["", " \n", "Hello."])
def test_a_text_without_facts(read, make_pipeline, text):
    for doc in (read(text), make_pipeline().make_doc(text)):
        assert doc._.parties == doc._.definitions == doc._.references == []
        assert doc._.term.expires == (None, None, False)


def test_the_component_names_what_it_lacks(make_pipeline):
    with pytest.raises(AnnotationError, match="after contract_sections"):
        make_pipeline()("Text.", disable=["contract_sections"])
    with pytest.raises(LegalCoreError, match="Unknown calendar"):
        make_pipeline(calendar="Atlantis")


def test_settings_survive_saving(make_pipeline, tmp_path):
    make_pipeline(calendar="US", day_first=True).to_disk(tmp_path)
    component = spacy.load(tmp_path).get_pipe("contract_facts")
    assert (component.calendar, component.day_first) == ("US", True)


PIECES = [
    *("This Agreement", "is made", "between", "and", "Oak Ltd", '("Seller")', '"', "(", ")", "."),
    *("\n\n", "1.", "(a)", "Section", "Exhibit A", "of", "to", "this", "means", "Definitions", ":"),
    *("Effective Date", "May 1, 2027", "[***]", "two years", "shall continue for", "renews", "---"),
    *("unless", "30 days' notice", "By:", "Date:", "from the", "§", "İ", "²", "0", "\t", "'"),
    *("first anniversary", "Maturity Date", "the later of", "31 December 9999", "$5"),
]
LABELS = [
    *(
        "term",
        "perpetual",
        "open_end",
        "renews_automatically",
        "renews_by_option",
        "amends",
        "change",
    ),
    *("anniversary_exit", "governing_law", "party", "alias", "signed", "start", "end", "length"),
    *("renewal", "notice", "running_notice", "law", "cap", "amended", "deleted"),
]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join)


def marked(words):
    return st.builds("<{}|{}>".format, st.sampled_from(LABELS), words)


CLAUSES = st.lists(WORDS | marked(WORDS), min_size=1, max_size=5).map(" ".join)


@given(st.lists(CLAUSES | marked(CLAUSES), max_size=12), st.integers(0, 60))
def test_any_text_gives_facts_that_can_be_read_and_cut(read, pieces, start):
    doc = read(" ".join(pieces))
    fields = fact_fields(doc)
    for row in (*fields["definitions"], *fields["references"], *fields["term_sources"]):
        assert 0 <= row["start"] < row["end"] <= len(doc.text)
    assert all(party.name is not None or party.aliases for party in doc._.parties)
    if start < len(doc):
        assert len(slice_doc(doc[start:])._.references) <= len(doc._.references)


def test_facts_come_back_from_other_processes(read, make_pipeline, supply_text):
    first = read(supply_text)
    for doc in make_pipeline().pipe([first] * 2, n_process=2, batch_size=1):
        assert fact_fields(doc) == fact_fields(first)
