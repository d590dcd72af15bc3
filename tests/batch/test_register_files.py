"""`extract` to a workbook, a duty CSV and a calendar, and with corrections."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest
from icalendar import Calendar
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_legalcore.corrections.file import checksum


@pytest.fixture
def save(archive):
    """Write corrections that dismiss a contract's "pay" and turn its "deliver" into a right."""

    def save(name, text=None, modality="permission"):
        text = text or (archive / "0.txt").read_text()

        def duty(status, modality, word):
            at = [text.index(word), text.index(word) + len(word)]
            kind = {"status": status, "modality": modality, "topic": "other"}
            return {**kind, "trigger": at, "action": at}

        duties = [duty("dismissed", "obligation", "pay"), duty("edited", modality, "deliver")]
        contract = {"title": "old.txt", "sha256": checksum(text), "text": text, "duties": duties}
        contracts = [{**contract, "events": [], "links": []}]
        content = {"format": "legalcore-corrections", "version": 1, "contracts": contracts}
        Path(name).write_text(json.dumps(content))
        return name

    return save


def csv_rows(output):
    return list(csv.DictReader(output.removeprefix("\ufeff").splitlines()))


def test_a_pipeline_without_whole_duties_fills_the_workbook_and_the_csv(archive, extract):
    assert extract(archive, "-o", "register.xlsx").code == 0
    sheet = openpyxl.load_workbook("register.xlsx")["Duties"]
    rows = csv_rows(extract(archive, "-f", "duty-csv").out)
    assert [cell.value for cell in sheet["W"][1:]] == [row["action"] for row in rows]
    assert (len(rows), rows[0]["party"], rows[0]["times"]) == (12, "Buyer", "within 30 days")
    assert "needs -o" in extract(archive, "-f", "xlsx").errors[0]


def test_a_calendar_replaces_only_its_own_file(archive, legalcore, facts_model):
    (archive / "1.txt").write_text("1. Term. This Agreement shall expire on 30 June 2031.")
    command = ("extract", "--model", facts_model, archive / "0.txt", archive / "1.txt", "-o")
    for _ in range(2):
        result = legalcore(*command, "dates.ics")
        assert (result.code, "0.txt: warning: no calendar entry" in result.errors[0]) == (0, True)
    (event,) = Calendar.from_ical(Path("dates.ics").read_bytes()).events
    assert event.start.isoformat() == "2031-06-30"
    Path("mine.ics").write_text("BEGIN:VCALENDAR\nPRODID:mine\nEND:VCALENDAR\n")
    assert legalcore(*command, "mine.ics").code == 1


def test_corrections_reach_every_format(archive, extract, save):
    def output(*arguments):
        files = (archive / "0.txt", archive / "1.txt")
        result = extract(*files, "--corrections", save("saved.json"), *arguments)
        assert result.code == 0
        return result.out

    rows = csv_rows(output("-f", "duty-csv"))
    assert [row["modality"] for row in rows] == ["may", "must", "must"]
    events = csv_rows(output("-f", "csv", "--duties"))
    assert [row["modality"] for row in events] == ["permission", "obligation", "obligation"]
    corrected, untouched = output("-f", "jsonl").splitlines()
    assert [duty["trigger"] for duty in json.loads(corrected)["duties"]] == ["deliver"]
    assert untouched == extract(archive / "1.txt", "-f", "jsonl").out.strip()
    assert '"status":"dismissed"' in output("-f", "html")
    output("-o", "a.xlsx")
    assert openpyxl.load_workbook("a.xlsx")["Duties"]["U2"].value == "edited"
    output("-o", "a.spacy")
    doc, _ = DocBin().from_disk("a.spacy").get_docs(Vocab())
    assert [duty.modality for duty in doc._.duties] == ["permission"]


def test_corrections_that_cannot_be_applied_are_reported(archive, extract, save):
    for files, message in [
        (["missing.json"], "missing.json: No such file"),
        ([save("a.json", "We pay and deliver.")], "none of the contracts has the text of old.txt"),
        ([save("b.json"), save("c.json", modality="exemption")], "c.json: another file corrects"),
    ]:
        result = extract(archive / "0.txt", *(f"--corrections={name}" for name in files))
        assert (result.code, message in result.errors[-1]) == (1, True)


def test_resume_notices_other_corrections(archive, extract, save):
    command = (archive, "-o", "out.jsonl", "--resume", "--corrections")
    assert extract(*command, save("a.json")).code == 0
    result = extract(*command, save("a.json", modality="exemption"))
    assert "--corrections changed" in result.errors[0]


def test_corrections_follow_their_contract_to_a_new_text(archive, extract, save):
    saved = Path(save("a.json"))
    saved.write_text(saved.read_text().replace("old.txt", "contracts/0.txt"))
    text = (archive / "0.txt").read_text()
    (archive / "0.txt").write_text("SALE\n\n" + text.replace("shall pay", "may pay"))
    result = extract(archive / "0.txt", archive / "1.txt", "--corrections", saved, "-f", "jsonl")
    corrected, other = map(json.loads, result.out.splitlines())
    assert [duty["modality"] for duty in corrected["duties"]] == ["permission"]
    assert "the dismissed duty" in corrected["warnings"][1]
    assert (result.code, len(other["duties"]), other["warnings"]) == (0, 2, [])
