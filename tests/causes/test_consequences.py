from datetime import date

import pytest

from spacy_legalcore import Cause, Duty, LegalCoreError, duty_rows, what_follows

DAY = date(2028, 5, 3)


def dues(rows):
    return {row["trigger"]: row["due"] for row in rows}


def test_a_type_gives_the_rows_of_what_it_sets_off(chain):
    assert what_follows(chain, "termination") == duty_rows(chain)[4:]
    assert what_follows(chain, "audit") == []
    assert dues(what_follows(chain, "invoice", on=DAY)) == {"pay": "2028-06-02"}


def test_a_right_gives_only_what_it_sets_off(chain):
    breach, convenience = (right.duty for right in chain._.termination_rights)
    assert dues(what_follows(chain, breach, on=DAY)) == {"return": "2028-05-13"}
    found = dues(what_follows(chain, convenience, on=DAY))
    assert found == {"return": "2028-05-13", "reimburse": None}


def test_a_mention_stands_for_its_own_event(chain, find):
    assert [*dues(what_follows(chain, find(chain, "termination", "3.2")))] == [
        "return",
        "reimburse",
    ]
    assert [*dues(what_follows(chain, find(chain, "terminate")))] == ["return"]


@pytest.mark.parametrize(
    ("event", "on", "message"),
    [
        ("terminaton", None, "not one of"),
        (3, None, "a type, a Duty or a mention"),
        ("invoice", "2028-05-03", "datetime.date"),
    ],
)
def test_a_bad_question_is_refused(chain, event, on, message):
    with pytest.raises(LegalCoreError, match=message):
        what_follows(chain, event, on=on)


def test_a_doc_without_causes_is_refused(outliner):
    with pytest.raises(LegalCoreError, match="no event_causes"):
        what_follows(outliner("Buyer shall pay."), "invoice")


@pytest.mark.parametrize(
    ("time", "event", "due"),
    [
        ("within 30 days of the invoice", "the invoice", "2028-06-02"),
        ("within thirty (30) days after receipt of Seller's invoice", "invoice", "2028-06-02"),
        ("within one month following the date of such invoice", "invoice", "2028-06-03"),
        ("upon receipt of the invoice", "the invoice", "2028-05-03"),
        ("at least 10 days before the invoice", "the invoice", "2028-04-23"),
        ("within 30 days after the end of the month of the invoice", "the invoice", None),
        (
            "within 30 days after the end of the month in which the invoice falls",
            "invoice",
            "2028-06-30",
        ),
        ("within 30 days after the later of delivery and the invoice", "the invoice", None),
        ("within 30 days after delivery and the invoice", "the invoice", None),
        ("within 30 days after the first anniversary of the invoice", "the invoice", "2029-06-02"),
        ("within 30 days after approval of the invoice", "the invoice", None),
        ("within 5 business days of the invoice", "the invoice", None),
        ("within [***] days of the invoice", "the invoice", None),
        ("within the invoice time", "invoice time", None),
        ("within the time of the invoice", "the invoice", None),
        ("within the day of the invoice", "the invoice", "2028-05-03"),
        ("by the date of the invoice", "the invoice", "2028-05-03"),
        ("promptly after the invoice", "the invoice", None),
        ("not earlier than 10 days after the invoice", "the invoice", None),
        ("within 30 days", "an invoice", "2028-06-02"),
        ("within 30 days of delivery", "an invoice", None),
        ("monthly", "an invoice", None),
    ],
)
def test_a_time_is_dated_only_if_it_counts_from_the_event(outliner, find, time, event, due):
    doc = outliner(f"If it gets an invoice, Buyer shall pay {time}.")
    verb = find(doc, "pay")
    doc._.duties = duties = [Duty("obligation", "payment", verb, verb, times=[find(doc, time)])]
    words = find(doc, event, "pay" if event in time else "")
    doc._.causes = [Cause(words, "invoice", duties)]
    assert dues(what_follows(doc, "invoice", on=DAY)) == {"pay": due}
