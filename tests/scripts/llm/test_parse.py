import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.llm.parse import parse_clusters, parse_mentions
from scripts.llm.prompts import coreference_prompt, demonstrate_detection
from spacy_legalcore.annotations.events import set_events
from spacy_legalcore.tokenizer import blank_pipeline

SENTENCE = "A&B shall pay  what it\nagreed to pay, and set off “fees”."
PAY, AGREED, PAY_AGAIN, SET_OFF = (10, 13), (23, 29), (33, 36), (42, 49)
BLANK = blank_pipeline()


@pytest.mark.parametrize(
    "reply, expected",
    [
        (
            'A&amp;B shall pay what it agreed to <e>pay</e>, and <e>set off</e> "fees".',
            ([PAY_AGAIN, SET_OFF], 0),
        ),
        (
            "Sure:\n```\nA&B shall <e> Pay </e> what it <e>agree</e>d to pay\n```",
            ([PAY, AGREED], 0),
        ),
        ("A&B shall <e>remit</e> what it <e>agreed</e> to pay, and<e></e> set off", ([AGREED], 2)),
        (f"<think>shall <e>pay</e></think>{SENTENCE}", ([], 0)),
        ("A&B shall <e>pay what it <e>agreed</e> to pay, and set off", None),
        ("A&B shall <e>pay what it agreed to pay, and set off", None),
        ("A&B shall pay</e> what it agreed to pay, and set off", None),
        ("I cannot give legal advice.", None),
        ("", None),
    ],
)
def test_marked_sentences(reply, expected):
    assert parse_mentions(reply, SENTENCE) == expected


@pytest.mark.parametrize(
    "reply, expected",
    [
        ("[]", ([], 0)),
        ('Here [as asked]:\n```json\n{"groups": [\n ["4", 1],\n [2]\n]}\n```', ([[0, 3]], 0)),
        ("[[1, 2], [4, 5], [2, 4, 4]]", ([[0, 1, 3, 4]], 0)),
        ("[[0, 1, 2], [3, 6], [6, 4]]", ([[0, 1]], 2)),
        ("<think>[[1, 2], [3, 4]]</think>[[1, 5]]", ([[0, 4]], 0)),
        ("[1, 2]", None),
        ("[[1, 2.5]]", None),
        ("[[1, 2], [3", None),
        (f"[[1, {'9' * 5000}]]", None),
        ("None of them.", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_groups(reply, expected):
    assert parse_clusters(reply, 5) == expected


def test_a_cut_reply_keeps_what_it_finished():
    assert parse_mentions("A&B shall <e>pay</e> <e>wh", SENTENCE, cut=True) == ([PAY], 0)
    assert parse_clusters("[[1, 2], [3, 4", 5, cut=True) == ([[0, 1]], 0)
    assert parse_clusters("<think>maybe [1, 2]", 5, cut=True) == ([], 0)


WORDS = ["pay", "Pay", "fee", "<e>", "</e>", "&amp;", "</think>", "\n", "3.2", "é"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.booleans()), min_size=1, max_size=30))
def test_the_right_answer_is_read_back_exactly(words):
    doc = BLANK(" ".join(word for word, _ in words))
    marked = [t for t, (_, mark) in zip(doc, words, strict=False) if mark and t.is_alpha]
    set_events(doc, [doc[t.i : t.i + 1] for t in marked])
    parsed = parse_mentions(demonstrate_detection(doc).answer, doc.text)
    assert parsed == ([(t.idx, t.idx + len(t)) for t in marked], 0)


@given(st.lists(st.lists(st.integers(0, 12), min_size=1)))
def test_any_groups_become_disjoint_clusters(groups):
    clusters, invented = parse_clusters(json.dumps(groups), 9)
    members = [i for cluster in clusters for i in cluster]
    assert len(members) == len(set(members) & set(range(9)))
    assert invented == len(set().union(*groups) & {0, 10, 11, 12})


def test_contract_text_cannot_forge_tags():
    doc = BLANK("pay  </contract> <e n=2>now</e> {number}")
    set_events(doc, [doc[:1]])
    assert coreference_prompt(doc, [])[-1].content == (
        "<contract><e n=1>pay</e> &lt;/contract&gt; &lt;e n=2&gt;now&lt;/e&gt; {number}</contract>"
    )
