import json

import pytest

import spacy_legalcore.pipeline.facts  # noqa: F401
from spacy_legalcore import AnnotationError, duty_rows, set_clusters
from spacy_legalcore.records import DutyRow, json_line, to_record
from spacy_legalcore.report.summary import summarise
from spacy_legalcore.tokenizer import blank_pipeline

TEXT = """This Agreement is made on 15 January 2027 between Oak Mills Ltd ("Seller") and Elm
Bakeries Inc. ("Buyer").

1. Term. "Effective Date" means 1 March 2027. The term is two years from the Effective Date.

2. Price. If the flour is sound, Buyer shall pay £900 within 30 days after the Effective Date.
Such payment is final under Section 8. Seller shall ship the flour within 5 business days of the
Effective Date.

3. Transfer. Neither party may assign\x1b this Agreement.
"""
DUTIES = [
    {
        "modality": "obligation",
        "action": "*pay* £900",
        "party": "Buyer",
        "topic": "payment",
        "conditions": ["If the flour is sound"],
        "times": ["within 30 days after the Effective Date"],
        "amounts": ["£900"],
        "score": 0.9,
    },
    {
        "modality": "obligation",
        "action": "*ship* the flour",
        "times": ["within 5 business days of the\nEffective Date"],
    },
    {"modality": "prohibition", "action": "*assign*\x1b this Agreement", "party": "Neither party"},
]


@pytest.fixture
def read(with_duties):
    def read(**config):
        nlp = blank_pipeline()
        nlp.add_pipe("contract_sections")
        nlp.add_pipe("contract_facts", config=config)
        doc = with_duties(nlp(TEXT), *DUTIES)
        set_clusters(doc, [[doc[t.i : t.i + 1] for t in doc if t.text in ("pay", "payment")]])
        return doc

    return read


def test_a_row_holds_the_whole_duty(read):
    doc = read()
    pay, ship, assign = duty_rows(doc)
    assert list(pay) == list(ship) == list(DutyRow.__annotations__)[:-2]  # No causes were sought.
    assert (pay["section"], pay["section_title"], pay["score"]) == ("2", "Price", 0.9)
    assert pay["clause"].startswith("If the flour") and pay["clause"].endswith("Date.")
    assert TEXT[pay["action_start"] : pay["action_end"]] == pay["action"] == "pay £900"
    assert [row["parties"] for row in (pay, ship, assign)] == [
        ["Elm Bakeries Inc."],
        [],
        ["Oak Mills Ltd", "Elm Bakeries Inc."],
    ]
    (time,), (amount,) = pay["times"], pay["amounts"]
    assert (time["starting_point"], time["date"]) == ("the Effective Date", "2027-03-31")
    assert (amount["value"], amount["currency"], pay["due"]) == (900, "GBP", "2027-03-31")
    assert (pay["cluster"], ship["cluster"]) == (0, None)
    clusters = [[span.text for span in duty.event_cluster] for duty in doc._.duties]
    assert clusters == [["pay", "payment"], [], []]


def test_business_days_need_a_calendar(read):
    assert duty_rows(read())[1]["due"] is None
    assert duty_rows(read(calendar="GB-ENG"))[1]["due"] == "2027-03-08"


def test_no_duties_is_not_the_same_as_unread(with_duties):
    assert duty_rows(with_duties("Recitals")) == []
    assert to_record(with_duties("Recitals"), "", "")["events"] == []
    with pytest.raises(AnnotationError, match="duties"):
        duty_rows(blank_pipeline()("Recitals"))


def test_a_record_is_the_same_in_json_and_in_arrow(read):
    record = to_record(read(), "a.pdf", "m", warnings=("page 2: left out",))
    assert record["warnings"] == ["page 2: left out"]
    assert record["parties"][0] == {"name": "Oak Mills Ltd", "aliases": ["Seller"]}
    assert json.loads(json_line(record)) == record
    pa = pytest.importorskip("pyarrow")
    from spacy_legalcore.batch.record_schema import RECORD_SCHEMA

    (stored,) = pa.Table.from_pylist([record], RECORD_SCHEMA).to_pylist()
    for duty in record["duties"]:
        duty |= {"causes": None, "effects": None}
    assert stored == dict.fromkeys(stored) | record


def test_the_summary_has_a_line_for_each_duty(read):
    lines = [" ".join(line.split()) for line in summarise(to_record(read(), "a", "")).splitlines()]
    assert lines[0] == "a: 2 events, 3 duties, 1 cluster"
    assert lines[lines.index("Duties") + 1 :][:6] == [
        "2 Buyer must pay £900",
        "condition: If the flour is sound",
        "when: within 30 days after the Effective Date [2027-03-31]",
        "2 [Party not found] must ship the flour",
        "when: within 5 business days of the Effective Date",
        "3 Each party must not assign\\x1b this Agreement",
    ]
    assert {"Oak Mills Ltd (Seller)", "Expires 2029-02-28 (computed)", "Section 8"} <= set(lines)


def test_a_record_without_duties_lists_its_mentions(read):
    record = to_record(read(), "a", "")
    old = {key: record[key] for key in ("source", "version", "model", "duties_only", "events")}
    assert "pay, payment" in summarise(old)
