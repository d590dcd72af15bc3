import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_legalcore import (
    AnnotationError,
    get_clusters,
    project,
    realign,
    set_clusters,
    set_events,
    slice_doc,
)

BLANK = spacy.blank("en")


@pytest.fixture
def doc():
    doc = BLANK("Acme Corp shall pay fees and deliver goods . Such payment follows delivery .")
    set_events(doc, [doc[i : i + 1] for i in (3, 6, 10, 11, 12)], [0.9, 0.8, 0.7, 0.6, 0.5])
    set_clusters(doc, [[doc[10:11], doc[3:4]], [doc[6:7], doc[12:13]]])
    return doc


def texts(clusters):
    return [[span.text for span in cluster] for cluster in clusters]


def test_extensions(doc):
    assert texts(doc._.event_clusters) == [["pay", "payment"], ["deliver", "delivery"]]
    assert doc[10:11]._.antecedent.text == "pay"
    assert doc[10:11]._.event_score == 0.7
    assert doc[3:4]._.antecedent is doc[10:11]._.link_score is doc[3:4]._.section is None
    assert texts([doc[11:12]._.event_cluster]) == [["follows"]]
    assert doc[0:1]._.event_cluster is None


def test_assigning_clusters_replaces_them(doc):
    assert doc[10:11]._.antecedent is not None
    doc._.event_clusters = [[doc[4:5], doc[7:8]]]
    assert texts(doc._.event_clusters) == [["fees", "goods"]]
    assert doc[10:11]._.antecedent is None
    assert len(doc.spans["events"]) == 7


@given(st.lists(st.none() | st.integers(0, 4), max_size=25))
def test_any_clusters_survive_a_docbin_and_joining(ids):
    doc = Doc(BLANK.vocab, ["pay"] * len(ids))
    groups = {id: [i for i, other in enumerate(ids) if other == id] for id in ids if id is not None}
    set_clusters(doc, [[doc[i : i + 1] for i in group] for group in groups.values()])
    (loaded,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(BLANK.vocab)
    joined = Doc.from_docs([loaded, doc])
    twice = [[i + shift for i in group] for shift in (0, len(ids)) for group in groups.values()]
    assert [[s.start for s in c] for c in get_clusters(joined, singletons=True)] == twice


@pytest.mark.parametrize(
    ("clusters", "message"),
    [([[(3, 5), (10, 11)]], "overlaps"), ([[(3, 4), (6, 7)], [(3, 4)]], "two clusters")],
)
def test_contradictions_are_refused_and_change_nothing(doc, clusters, message):
    before = doc.to_bytes()
    with pytest.raises(AnnotationError, match=message):
        set_clusters(doc, [[doc[start:end] for start, end in cluster] for cluster in clusters])
    assert doc.to_bytes() == before


def test_a_link_that_lost_its_mention_is_an_error(doc):
    doc.spans["events"] = list(doc.spans["events"])[1:]
    with pytest.raises(AnnotationError, match="does not join two mentions"):
        get_clusters(doc)


def test_clusters_name_the_same_characters_after_a_merge(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert texts(doc._.event_clusters) == [["pay", "payment"], ["deliver", "delivery"]]
    realign(doc)
    copy = doc.copy()
    assert [span.text for span in copy.spans["events"]][:2] == ["pay", "deliver"]


def test_merged_mentions_become_one_and_join_no_clusters():
    doc = Doc(Vocab(), words=list("abcdef"))
    set_clusters(doc, [[doc[i : i + 1] for i in own] for own in ((0, 2, 4), (1, 3, 5))])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    expected = [["a", "c d", "e"], ["b", "f"]]
    assert texts(doc._.event_clusters) == expected
    realign(doc)
    assert texts(doc.copy()._.event_clusters) == expected
    assert [span.text for span in doc.spans["events"]] == ["a", "b", "c d", "e", "f"]


def test_a_slice_keeps_the_clusters_inside(doc):
    part = slice_doc(doc[5:])
    assert texts(get_clusters(part, singletons=True)) == [
        ["deliver", "delivery"],
        ["payment"],
        ["follows"],
    ]


def test_projecting_counts_what_the_other_tokens_cannot_hold(doc):
    words = [token.text for token in doc]
    other = Doc(doc.vocab, [*words[:3], "pay fees", *words[5:]], [True] * 12 + [False])
    assert project(doc, other) == (1, 1)
    assert texts(other._.event_clusters) == [["deliver", "delivery"]]
