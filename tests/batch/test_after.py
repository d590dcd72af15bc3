import csv
import importlib
import io
import json
from datetime import date, datetime
from pathlib import Path

import pytest
import spacy
from icalendar import Calendar
from openpyxl import load_workbook
from spacy.tokens import DocBin

from spacy_legalcore.corrections.file import FORMAT, VERSION, checksum

FILTER = "set off by delivery on 2028-05-03"


@pytest.fixture(scope="session")
def cause_model(rule_model):
    nlp = importlib.import_module("rule_pipeline").build()
    nlp.add_pipe("rule_causes")
    nlp.to_disk(rule_model.with_name("cause_model"))
    return rule_model.with_name("cause_model")


@pytest.fixture
def after(legalcore, cause_model, archive):
    def run(*arguments, on=("--on", "2028-05-03")):
        event = ("--after", "delivery", *on)
        return legalcore("extract", archive / "0.txt", "--model", cause_model, *event, *arguments)

    return run


def test_the_summary_lists_only_what_follows(after):
    out = after().out
    assert f"1 duty {FILTER}" in out
    assert "within 30 days [2028-06-02]" in out
    assert "Seller" not in out


def test_the_record_is_narrowed_and_says_so(after):
    record = json.loads(after("-f", "jsonl").out)
    assert record["after"] == {"type": "delivery", "on": "2028-05-03"}
    assert [(row["trigger"], row["due"]) for row in record["duties"]] == [("pay", "2028-06-02")]
    assert [row["text"] for row in record["events"]] == ["pay"]


@pytest.mark.parametrize("format", ["csv", "duty-csv"])
def test_either_csv_has_the_dates(after, format):
    (row,) = csv.DictReader(io.StringIO(after("-f", format).out))
    assert (row["due"], row["filter"]) == ("2028-06-02", FILTER)


def test_the_workbook_has_the_dates(after):
    after("-o", "out.xlsx")
    _, row = load_workbook("out.xlsx")["Duties"].values
    assert {datetime(2028, 6, 2), FILTER} <= {*row}


def test_a_stored_doc_is_whole_and_marks_what_follows(after):
    after("-o", "out.spacy")
    (doc,) = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert len(doc._.duties) == 2
    assert [(span.text, span.kb_id_) for span in doc.spans["follows"]] == [("pay", "2028-06-02")]


def test_another_day_moves_the_calendar_entry(after):
    (first,), (second,) = (
        Calendar.from_ical(after("-f", "ics", on=("--on", day)).out).walk("VEVENT")
        for day in ("2028-05-03", "2028-05-04")
    )
    assert (first["dtstart"].dt, second["dtstart"].dt) == (date(2028, 6, 2), date(2028, 6, 3))
    assert first["uid"] == second["uid"]
    assert FILTER in first["summary"]
    assert "give its day with --on" in after("-f", "ics", on=()).errors[0]


def test_a_dismissed_duty_is_cancelled_in_the_calendar(after, archive):
    text = (archive / "0.txt").read_text()
    (row,) = json.loads(after("-f", "jsonl").out)["duties"]
    verb = row["start"], row["end"]
    duty = {"modality": "obligation", "topic": "other", "trigger": verb, "action": verb}
    contract = {"title": "0.txt", "sha256": checksum(text), "text": text, "events": [], "links": []}
    contract["duties"] = [duty | {"status": "dismissed"}]
    content = {"format": FORMAT, "version": VERSION, "contracts": [contract]}
    Path("review.json").write_text(json.dumps(content))
    (old,), (new,) = (
        Calendar.from_ical(after("-f", "ics", *own).out).events
        for own in ((), ("--corrections", "review.json"))
    )
    assert (new.uid, new.start, new["status"]) == (old.uid, old.start, "CANCELLED")


def test_a_run_resumes_only_with_the_same_day(after):
    after("-o", "out.jsonl")
    before = Path("out.jsonl").read_bytes()
    assert "--on changed" in after("-o", "out.jsonl", "--resume", on=()).errors[-1]
    assert Path("out.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--after", "rain"], "not one of: commencement"),
        (["--on", "2028-05-03"], "as in --after termination"),
        (["--after", "breach", "--on", "2028-02-30"], "2028-02-30"),
        (["--after", "breach"], "has no event_causes"),
    ],
)
def test_a_bad_question_is_refused(extract, archive, arguments, message):
    result = extract(archive, *arguments)
    assert result.code
    assert message in " ".join(result.errors)
