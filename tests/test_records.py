import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_legalcore import Duty
from spacy_legalcore.annotations.events import Link, set_events, set_links
from spacy_legalcore.annotations.excerpts import QUOTE_LIMIT
from spacy_legalcore.errors import AnnotationError
from spacy_legalcore.records import EventRow, event_rows, json_line, to_record

VOCAB = spacy.blank("en").vocab


def make_doc(words, events, sent_starts=None):
    doc = Doc(VOCAB, words, sent_starts=sent_starts)
    set_events(doc, [doc[i : i + 1] for i in events])
    return doc


def test_a_row_carries_links_pages_and_the_parts_of_a_deadline():
    words = ["Fees", "are", "due", ".", "We", "pay", "2", "business", "days", "after", "notice"]
    doc = make_doc(words, [2, 5, 10], [i in (0, 4) for i in range(len(words))])
    set_links(doc, list(doc.spans["events"]), [Link(0, 1, 0.75)])
    doc.spans["pages"] = [Span(doc, 0, 4, "1"), Span(doc, 4, 11, "2")]
    doc._.duties = [Duty("obligation", "other", doc[5:6], doc[5:6], doc[4:5], times=[doc[6:]])]
    due, pay, notice = event_rows(doc)
    assert list(pay) == list(due) == list(EventRow.__annotations__)
    assert [row["cluster"] for row in (due, pay, notice)] == [0, 0, None]
    assert [row["page"] for row in (due, pay)] == [1, 2]
    assert (pay["antecedent_offset"], pay["link_score"]) == (due["start"], 0.75)
    assert [value for name, value in pay.items() if name.startswith("deadline")] == [
        "2 business days after notice",
        *(2, "day", "business", "notice"),
    ]
    assert (due["clause"], due["section"], due["score"]) == ("Fees are due .", None, None)
    assert to_record(doc, "", "", duties_only=True)["events"] == [pay]


def test_no_events_is_not_the_same_as_unprocessed():
    assert event_rows(make_doc([], [])) == []
    with pytest.raises(AnnotationError, match="event_tagger"):
        event_rows(Doc(VOCAB, ["pay"]))


@given(
    st.lists(
        st.tuples(st.sampled_from(["pay", "\n\n", "😀", "x" * 400, "y" * 1200]), st.booleans()),
        min_size=1,
        max_size=12,
    )
)
def test_a_clause_is_a_bounded_slice_that_holds_its_mention(tokens):
    words, opens = map(list, zip(*tokens, strict=True))
    doc = make_doc(words, [i for i, word in enumerate(words) if word.strip()], [True, *opens[1:]])
    text = doc.text
    for row, mention in zip(event_rows(doc), doc.spans["events"], strict=True):
        first, last = row["clause_offset"], row["clause_offset"] + len(row["clause"])
        assert text[first:last] == row["clause"]
        assert first <= row["start"] < row["end"] <= last
        assert row["clause_cut"] == (row["clause"] != mention.sent.text.strip())
        if len(mention.sent.text.strip()) <= QUOTE_LIMIT:
            assert not row["clause_cut"]
        assert len(row["clause"]) <= max(QUOTE_LIMIT, len(row["text"]))


def test_the_size_of_a_row_is_bounded_in_a_sentence_of_50000_words():
    doc = make_doc(["pay"] * 50_000, range(0, 50_000, 25))
    doc.spans["sections"] = doc.spans["section_titles"] = [Span(doc, 0, len(doc), "1")]
    doc._.duties = [Duty("obligation", "other", at, at, doc[:]) for at in doc.spans["events"]]
    record = to_record(doc, "", "")
    assert len(json_line(record)) < len(record["events"]) * 8 * QUOTE_LIMIT
    middle = record["events"][1000]
    assert middle["clause_cut"]
    assert middle["party"].endswith("…")
    assert 490 < middle["start"] - middle["clause_offset"] < 500


def test_a_record_is_one_line_for_any_reader():
    record = to_record(make_doc(["pay", "\u2028\x85\n", "é"], [0]), "a\nb", "")
    (line,) = json_line(record).splitlines()
    assert json.loads(line) == record
