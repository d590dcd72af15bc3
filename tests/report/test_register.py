"""The workbook, the duty CSV and the calendar."""

import csv
import datetime
import io
from dataclasses import replace

import openpyxl
import pytest
from icalendar import Calendar

from spacy_legalcore import Duty, LegalCoreError, duty_rows
from spacy_legalcore.corrections.file import ReviewedContract, checksum
from spacy_legalcore.records import to_record
from spacy_legalcore.report import workbook
from spacy_legalcore.report.duty_lines import duty_lines
from spacy_legalcore.report.ical import calendar_entries, write_calendar
from spacy_legalcore.report.register import build_register
from spacy_legalcore.report.spreadsheet import DUTY_CSV_HEADER, duty_csv_rows
from spacy_legalcore.report.summary import summarise


def open_workbook(*docs):
    registers = [build_register(doc, f"{i}.txt", "model", ["odd"]) for i, doc in enumerate(docs)]
    return openpyxl.load_workbook(io.BytesIO(workbook.write_workbook(registers)))


def rows(sheet):
    header, *lines = sheet.values
    return [dict(zip(header, line, strict=True)) for line in lines]


def csv_of(doc):
    content = DUTY_CSV_HEADER.removeprefix("\ufeff") + duty_csv_rows(duty_lines(doc, "a.txt"))
    return list(csv.DictReader(content.splitlines()))


def with_action(reader, words):
    doc = reader.make_doc(words)
    doc._.duties = [Duty("obligation", "other", doc[:1], doc[:])]
    return doc


def events(*named_docs):
    entries = [entry for doc, name in named_docs for entry in calendar_entries(doc, name)]
    return Calendar.from_ical(write_calendar(entries)).events


def test_the_workbook_holds_dates_and_money_as_such(supply):
    book = open_workbook(supply, supply)
    assert book.sheetnames == [
        *("Duties", "Parties", "Key dates", "Contracts", "Rights to terminate", "Key clauses"),
        "About",
    ]
    sheet = book["Duties"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:Y11")
    assert sheet["H2"].alignment.wrap_text
    deliver, pay, _, secret, *_ = rows(sheet)
    assert (deliver["Section"], deliver["Due"]) == ("3.1", datetime.datetime(2027, 3, 11))
    assert [pay[name] for name in ("Party", "Modality", "Action", "Conditions", "Times")] == [
        *("Buyer", "must", "pay $5,000", "If the scales agree", "monthly")
    ]
    assert (pay["Amount"], pay["Review"]) == (5000, "model's reading, not reviewed")
    assert (secret["Party"], secret["Modality"]) == ("Each party", "must not")
    assert secret["Parties bound"] == "Oak Mills Ltd\nElm Bakeries Inc."
    assert list(book["Parties"].values)[2] == ("0.txt", "Elm Bakeries Inc.", "Buyer", 3)
    notice = next(row for row in rows(book["Key dates"]) if row["What"] == "Last day for notice")
    assert (notice["Date"], notice["Computed"]) == (datetime.datetime(2028, 12, 30), "yes")
    assert notice["Clause"].startswith("It renews for successive")
    assert rows(book["Contracts"])[1]["Warnings"] == "odd"


@pytest.mark.parametrize(
    "words", ["=1+1", "{=SUM(A1)}", "https://example.com", "3.10", "<r><t>a</t> & b</r>"]
)
def test_contract_text_stays_text_in_the_workbook(reader, words):
    cell = open_workbook(with_action(reader, words))["Duties"]["W2"]
    assert (cell.value.strip(), cell.data_type, cell.hyperlink) == (words, "s", None)


def test_what_a_sheet_cannot_hold_is_never_lost_in_silence(reader, supply, monkeypatch):
    long = open_workbook(with_action(reader, "pay dues " * 4000))["Duties"]["W2"].value
    assert (len(long), long.endswith("[cut at Excel's limit]")) == (32_767, True)
    monkeypatch.setattr(workbook, "_ROW_LIMIT", 4)
    with pytest.raises(LegalCoreError, match="duty-csv"):
        open_workbook(supply)


def test_the_duty_csv_has_the_rows_of_the_workbook(supply, reader):
    lines = [*duty_lines(supply, "a.txt"), *duty_lines(with_action(reader, "=1;\n@2"), "b.txt")]
    content = DUTY_CSV_HEADER.removeprefix("\ufeff") + duty_csv_rows(lines)
    deliver, pay, _, secret, _, formula = csv.DictReader(content.splitlines())
    assert (deliver["due"], pay["amount"]) == ("2027-03-11", "5000")
    assert secret["parties"] == "Oak Mills Ltd | Elm Bakeries Inc."
    assert formula["action"] == "'=1; '@2"


def test_a_row_reads_as_english_and_alike_in_every_format(worded):
    doc, readings = worded
    assert [row["reading"] for row in duty_rows(doc)] == readings
    assert [row["Duty"] for row in rows(open_workbook(doc)["Duties"])] == readings
    assert [row["duty"] for row in csv_of(doc)] == readings
    summary = summarise(to_record(doc, "a", "m")).splitlines()
    assert summary[3:-1] == [f"  -  {reading}" for reading in readings]


def test_doubt_qualifiers_alternatives_and_causes_are_in_every_format(kilns):
    sheet, table = rows(open_workbook(kilns)["Duties"]), csv_of(kilns)
    summary = summarise(to_record(kilns, "a", "m"))
    for i, heading, column, words in [
        (1, "Set off by", "set_off_by", 'invoice: "the invoice" (see 1.1)'),
        (3, "Check", "check", "doubtful: check the clause"),
        (4, "Qualifiers", "qualifiers", "at its own cost"),
        (4, "Or instead", "alternatives", "refund its price"),
        (8, "Set off by", "set_off_by", "termination (see 3.1, 3.2)"),
    ]:
        assert sheet[i][heading] == table[i][column] == words
        assert words in summary
    assert [row["doubtful"] for row in duty_rows(kilns)] == [i == 3 for i in range(11)]


def test_the_summary_leads_with_what_a_person_wants(kilns):
    lines = summarise(to_record(kilns, "a", "m")).splitlines()[1:]
    headings = [line for line in lines if line[:1].strip()]
    assert headings == ["Parties", "Term", "Rights to terminate", "Key clauses", "Duties"]
    assert "  3.2  Potter, for convenience, after 90 days" in lines


def test_the_intake_table_and_the_rights_to_terminate(kilns, supply):
    book = open_workbook(kilns, supply)
    kiln, flour = rows(book["Contracts"])
    assert kiln["Parties"] == "Ash Kilns Ltd\nYew Pots Inc."
    assert (kiln["Change of control"], kiln["Change of control: section"]) == ("yes", "5")
    assert kiln["What is uncapped"] == "Liability for fraud is unlimited."
    # Nothing looked for the second contract's key clauses.
    assert (kiln["Exclusivity"], flour["Exclusivity"]) == ("not found", None)
    assert [flour[name] for name in ("Expires", "Expires: section", "Renews", "Notice")] == [
        *(datetime.datetime(2029, 2, 28), "2", "automatically", "60 days")
    ]
    assert [line[1:5] for line in book["Rights to terminate"].values][1:] == [
        ("3.1", "Either party", "breach", "20 days"),
        ("3.2", "Potter", "convenience", "90 days"),
    ]
    assert [row["Kind"] for row in rows(book["Key clauses"])] == [
        *("Change Of Control", "Uncapped Liability")
    ]


def test_a_doubted_date_says_so_in_the_calendar(supply):
    supply._.duties = [replace(duty, score=0.2) for duty in supply._.duties]
    *_, duty = events((supply, "a.txt"))
    assert duty["summary"] == "Doubtful: Seller must deliver the Goods (a)"


def test_an_untitled_section_goes_by_the_title_above_it(reader, find):
    doc = reader(
        "1. Care.\n\n1.1 Ovens. Baker shall clean them.\n\n1.2 Baker shall sweep the floor daily."
    )
    verbs = [find(doc, verb) for verb in ("clean", "sweep")]
    doc._.duties = [Duty("obligation", "other", verb, verb) for verb in verbs]
    places = [(line.section, line.section_title) for line in duty_lines(doc, "a.txt")]
    assert places == [("1.1", "Ovens"), ("1.2", "Care")]


def test_the_calendar_has_each_date_with_its_clause(supply):
    expiry, notice, duty = events((supply, "deals/flour.txt"))
    assert [(str(e["summary"]), e.start.isoformat()) for e in (expiry, notice, duty)] == [
        ("Expires (flour)", "2029-02-28"),
        ("Last day for notice (flour)", "2028-12-30"),
        ("Seller must deliver the Goods (flour)", "2027-03-11"),
    ]
    assert "Seller shall deliver the Goods within 10 days" in duty["description"]
    assert "lasts for two years" in expiry["description"]


def test_the_last_day_for_notice_has_one_entry(reader, find):
    time = "at least 60 days before the end of the current term"
    doc = reader(
        'This Agreement is made on January 15, 2027 (the "Effective Date").\n\n1. Term. This '
        "Agreement begins on the Effective Date and continues for an initial term of two years. It "
        f"renews automatically for terms of one year, unless either party gives notice {time}."
    )
    gives = find(doc, "gives")
    doc._.duties = [Duty("permission", "other", gives, gives, times=[find(doc, time)])]
    assert duty_lines(doc, "a")[0].due == doc._.term.notice_by.value is not None
    titles = [entry.title for entry in calendar_entries(doc, "a")]
    assert titles == ["Expires (a)", "Last day for notice (a)"]


def test_calendar_ids_depend_on_the_text_and_not_on_the_file(supply, make_supply, reader):
    ids = [event.uid for event in events((supply, "a.txt"))]
    assert [e.uid for e in events((make_supply(), "b.txt"), (supply, "c.txt"))] == ids
    other = reader(supply.text.replace("white", "brown"))
    other._.duties = []
    assert len({*ids, *(event.uid for event in events((other, "a.txt")))}) == 5


def test_a_corrected_date_replaces_the_old_one_and_a_dismissed_one_is_cancelled(reader, find):
    doc = reader("Buyer shall pay before 1 May 2030, or with leave by 9 May 2030.")
    pay, first, second = (find(doc, w) for w in ("pay", "before 1 May 2030", "by 9 May 2030"))

    def stored(time):
        verb, times = (pay.start_char, pay.end_char), [(time.start_char, time.end_char)]
        return {
            "modality": "obligation",
            "topic": "other",
            "trigger": verb,
            "action": verb,
            "times": times,
        }

    def written(live, **review):
        doc._.duties = [Duty("obligation", "other", pay, pay, times=[time]) for time in live]
        contract = ReviewedContract(
            title="a",
            sha256=checksum(doc.text),
            text=doc.text,
            duties=[review] if review else [],
            events=[],
            links=[],
        )
        (event,) = Calendar.from_ical(write_calendar(calendar_entries(doc, "a", contract))).events
        return event

    old = written([first])
    edited = written([second], **stored(second), status="edited", original=stored(first))
    dismissed = written([], **stored(first), status="dismissed")
    assert (str(old.start), str(edited.start)) == ("2030-04-30", "2030-05-09")
    assert old.uid == edited.uid == dismissed.uid
    assert 0 < old["sequence"] <= edited["sequence"] < 2**31
    assert [event.get("status") for event in (old, edited, dismissed)] == [None, None, "CANCELLED"]


def test_editing_one_row_of_a_table_keeps_the_ids_of_the_others(reader, find):
    doc = reader("Buyer shall pay by 1 May 2030, by 2 June 2030 and by 3 July 2030.")
    pay, *times = (
        find(doc, w) for w in ("pay", "by 1 May 2030", "by 2 June 2030", "by 3 July 2030")
    )
    verb = (pay.start_char, pay.end_char)
    shared = {"modality": "obligation", "topic": "other", "trigger": verb, "action": verb}
    _, old, new = (shared | {"times": [(time.start_char, time.end_char)]} for time in times)

    def ids(live, reviewed):
        doc._.duties = [Duty("obligation", "other", pay, pay, times=[time]) for time in live]
        contract = ReviewedContract(
            title="a",
            sha256=checksum(doc.text),
            text=doc.text,
            duties=reviewed,
            events=[],
            links=[],
        )
        return [entry.uid for entry in calendar_entries(doc, "a", contract)]

    assert ids(times[::2], [new | {"status": "edited", "original": old}]) == ids(times[:2], [])


def test_a_calendar_is_valid_with_no_entry_and_keeps_a_windows_path(supply):
    empty = Calendar.from_ical(write_calendar([]))
    assert (len(empty.subcomponents), empty.events) == (1, [])
    written = write_calendar(calendar_entries(supply, r"C:\New\a.txt")).replace(b"\r\n ", b"")
    assert rb"C:\\New\\a.txt" in written
