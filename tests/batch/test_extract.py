import csv
import json
import os
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_legalcore.batch import extractor
from spacy_legalcore.readers import Contract


def records_of(output):
    return [json.loads(line) for line in output.splitlines()]


def sources_of(output):
    return [record["source"] for record in records_of(output)]


def test_the_summary_lists_mentions_on_request(archive, extract):
    result = extract(archive / "0.txt", "--format", "mentions")
    assert extract(archive / "0.txt").out == result.out.partition("Events\n")[0]
    assert (result.code, result.errors) == (0, [])
    assert [" ".join(line.split()) for line in result.out.splitlines() if line] == [
        "contracts/0.txt: 5 events, 2 duties, 1 cluster",
        "Duties",
        "1 Buyer must pay",
        "when: within 30 days",
        "2 Seller must deliver",
        "Events",
        "1 Fees pay, payment",
        "2 Goods deliver, payment",
        "3 Term ends",
        "Clusters (mentions of one event, with the score of each link)",
        "#0 1 Buyer shall [pay] within 30 days.",
        "1 Late [payment] bears interest.",
        "2 …shall deliver the goods before [payment].",
    ]


def test_a_jsonl_record_keeps_its_stored_form(archive, extract):
    (record,) = records_of(extract(archive / "0.txt", "--format", "jsonl").out)
    assert [duty["action"] for duty in record.pop("duties")] == ["pay", "deliver"]
    assert record | {"events": record["events"][:1]} == {
        "source": "contracts/0.txt",
        "version": 1,
        "model": "en_rules-1.0.0",
        "duties_only": False,
        "warnings": [],
        "events": [
            {
                "section": "1",
                "section_title": "Fees",
                "page": None,
                "party": "Buyer",
                "modality": "obligation",
                "text": "pay",
                "deadline": "within 30 days",
                "deadline_amount": 30,
                "deadline_unit": "day",
                "deadline_day_type": None,
                "deadline_start": None,
                "clause": "Buyer shall pay within 30 days.",
                "clause_cut": False,
                "cluster": 0,
                "score": 0.9,
                "link_score": None,
                "start": 21,
                "end": 24,
                "antecedent_offset": None,
                "clause_offset": 9,
            }
        ],
    }


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "html"])
def test_a_file_gets_what_standard_output_gets(archive, extract, format):
    name = f"out.{format.upper()}"
    assert extract(archive, "-o", name).out == ""
    assert Path(name).read_bytes().decode() == extract(archive, "--format", format).out


def test_csv_has_one_header_and_a_row_for_each_duty(archive, extract):
    extract(archive, "-o", "out.csv", "--duties")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["source"], row["party"], row["text"]) for row in csv.DictReader(file)]
    assert rows == [
        (f"contracts/{number}.txt", *duty)
        for number in range(6)
        for duty in [("Buyer", "pay"), ("Seller", "deliver")]
    ]


def test_a_docbin_keeps_annotations_and_exports_to_brat(archive, extract, legalcore):
    assert extract(archive, "-o", "out.spacy").code == 0
    docs = list(DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab))
    assert [doc.text for doc in docs] == [path.read_text() for path in sorted(archive.iterdir())]
    assert [span.text for span in docs[5]._.event_clusters[0]] == ["pay", "payment", "payment"]
    assert docs[5].spans["events"][0]._.party.text == "Buyer"
    assert legalcore("convert", "out.spacy", "brat", "--from", "spacy", "--to", "brat").code == 0
    assert "21 24\tpay" in Path("brat/5.ann").read_text()


def test_folders_are_read_at_every_depth_and_each_file_once(archive, extract):
    (archive / "old").mkdir()
    (archive / "1.txt").rename(archive / "old" / "ONE.TXT")
    (archive / "old" / "loop").symlink_to("..")
    for clutter in (".DS_Store", "._0.txt", "~$draft.docx", "scan.tiff"):
        (archive / clutter).write_bytes(b"\xff\0")
    result = extract(archive / "5.txt", archive, archive / "old", "-f", "jsonl")
    names = ["5.txt", "0.txt", "2.txt", "3.txt", "4.txt", "old/ONE.TXT"]
    assert sources_of(result.out) == [f"contracts/{name}" for name in names]
    assert result.code == 0
    assert result.errors == [
        "legalcore: passed over 1 file of other kinds: contracts/scan.tiff",
        "legalcore: 6 contracts done, 30 events, 0 failed",
    ]


def test_the_output_is_not_read_as_a_contract(archive, extract):
    page = archive / "review.html"
    extract(archive, "-o", page)
    first = page.read_bytes()
    extract(archive, "-o", page)
    assert page.read_bytes() == first


@pytest.mark.parametrize("content", [None, b"", b" \r\n", b"Buyer shall pay \xa3 5."])
def test_a_bad_file_gets_one_line_before_any_model_loads(archive, legalcore, content):
    if content is not None:
        Path("bad.txt").write_bytes(content)
    Path("out.jsonl").write_text("earlier results")
    result = legalcore("extract", "bad.txt", "--model", "absent", "-o", "out.jsonl", "--overwrite")
    (line,) = result.errors
    assert line.startswith("legalcore: bad.txt:")
    assert line.count("bad.txt") == 1
    assert result.code == 1
    assert Path("out.jsonl").read_text() == "earlier results"


def test_the_rest_go_on_after_bad_files(archive, extract):
    (archive / "1.txt").write_text("")
    (archive / "3.txt").write_text("RAISE\n")
    Path("nothing").mkdir()
    result = extract(archive, "nothing", "-f", "jsonl")
    assert sources_of(result.out) == [f"contracts/{number}.txt" for number in (0, 2, 4, 5)]
    assert result.code == 1
    assert result.errors[0].startswith("legalcore: nothing: holds no file ending in .")
    assert result.errors[1].startswith("legalcore: contracts/1.txt: empty")
    assert result.errors[2:] == [
        "legalcore: contracts/3.txt: RuntimeError: a bug over two lines",
        "legalcore: 4 contracts done, 20 events, 3 failed",
    ]


def test_encoding_names_a_legacy_code_page(archive, extract):
    Path("old.txt").write_text("Buyer shall pay £5.", encoding="cp1252")
    (record,) = records_of(extract("old.txt", "--encoding", "cp1252", "-f", "jsonl").out)
    assert record["events"][0]["clause"] == "Buyer shall pay £5."
    assert extract("old.txt", "--encoding", "rot13").code == 2


def test_a_utf8_file_is_refused_rather_than_garbled(archive, extract):
    (archive / "1.txt").write_text("Buyer shall pay €5.", encoding="utf-8")
    result = extract(archive, "--encoding", "cp1252", "-f", "jsonl")
    assert (result.code, len(records_of(result.out))) == (1, 5)
    assert result.errors[0].startswith("legalcore: contracts/1.txt: UTF-8")


def test_an_unreadable_page_is_refused_or_warned_of(scan, extract):
    refused = extract(scan)
    assert refused.code == 1 and "--skip-unreadable-pages" in refused.errors[0]
    result = extract(scan, "--skip-unreadable-pages", "-f", "jsonl")
    (record,) = records_of(result.out)
    (warning,) = record["warnings"]
    assert warning.startswith("page 2") and len(record["events"]) == 8
    assert (result.code, result.errors) == (0, [f"legalcore: {scan}: warning: {warning}"])


def test_a_calendar_dates_a_notice_in_business_days(archive, extract, facts_model):
    Path("lease.txt").write_text(
        "1. Term. This Agreement expires on July 8, 2031. It shall automatically renew for "
        "successive one-year terms unless either party gives notice of non-renewal at least "
        "five (5) business days before the end of the term."
    )

    def notice_by(*options):
        result = extract("lease.txt", "-f", "jsonl", "--model", facts_model, *options)
        return json.loads(result.out)["term"]["notice_by"]

    assert notice_by() is None
    assert notice_by("--calendar", "US") == "2031-06-30"
    assert notice_by("--calendar", "GB-ENG") == "2031-07-01"
    assert extract("lease.txt", "--calendar", "Atlantis").code == 2
    assert "no contract_facts" in extract(archive, "--calendar=US").errors[0]


def test_a_long_contract_is_refused_with_the_way_to_raise_the_limit(archive, extract):
    Path("long.txt").write_text("Buyer shall pay. " + "_" * 1_000_000)
    assert extract("long.txt").errors == [
        "legalcore: long.txt: 1,000,017 characters is over the limit of 1,000,000; "
        "raise it with --max-length 1000017"
    ]
    assert extract("long.txt", "--max-length", 1000017).out.startswith("long.txt: 1 event,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume"], "--resume needs -o"),
        (["--resume", "-o", "out.html"], "--resume needs -o with a JSONL or CSV"),
        (["--format", "spacy"], "needs -o"),
        (["-o", "out.spacy", "--duties"], "leave out --duties"),
        (["-o", "out.ods"], "out.ods: no format goes by .ods"),
        (["-o", "absent/out.csv"], "there is no folder absent"),
        (["-o", "contracts"], "contracts: is"),
        (["contracts/0.txt", "-o", "./contracts/0.txt"], "is both an input and the output"),
        (["--model", "absent"], "cannot load the model absent"),
        (["--fast"], "--fast is a setting of en_legalcore"),
        (["--model", "blank:en"], "has no event_tagger"),
    ],
)
def test_a_run_that_cannot_work_stops_with_one_line(archive, extract, arguments, message):
    result = extract(archive, *arguments)
    (line,) = result.errors
    assert message in line
    assert (result.code, result.out) == (1, "")


def test_gpu_without_one_is_an_error(archive, extract):
    if spacy.prefer_gpu():
        spacy.require_cpu()
        pytest.skip("this machine has a GPU")
    result = extract(archive, "--gpu")
    (line,) = result.errors
    assert line.startswith("legalcore: --gpu: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "html"])
def test_control_codes_and_undecodable_names_stay_text(archive, extract, format):
    Path("odd").mkdir()
    Path(os.fsdecode(b"odd/caf\xe9\n\x1b[2J.txt")).write_text("Buyer shall pay\x9b2J.", "utf-8")
    Path("odd/\x1b[2J.txt").touch()
    result = extract("odd", "--format", format)
    assert "xe9" in result.out
    assert {"\x1b", "\x9b"}.isdisjoint(result.out + "".join(result.errors))


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(archive, extract, monkeypatch):
    monkeypatch.setattr("spacy_legalcore.batch.messages._LOG_SECONDS", -1)
    assert "legalcore: 5 of 6 contracts" in extract(archive).errors
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert any("| 5/6 " in line for line in extract(archive).errors)


def test_a_vocab_that_has_grown_is_dropped(rule_model, monkeypatch):
    monkeypatch.setattr(extractor, "_NEW_STRINGS_LIMIT", 100)
    extract = extractor.Extractor(extractor.Settings(str(rule_model)))
    extract(Contract("Buyer shall pay."), "first")
    assert "Buyer" in extract.nlp.vocab.strings
    extract(Contract(" ".join(map(str, range(1000, 1200)))), "second")
    assert "Buyer" not in extract.nlp.vocab.strings


def test_fast_loads_the_smaller_pipeline(archive, legalcore, rule_model, monkeypatch):
    monkeypatch.setattr("en_legalcore.load", lambda fast: fast and spacy.load(rule_model))
    (record,) = records_of(legalcore("extract", archive / "0.txt", "--fast", "-f", "jsonl").out)
    assert record["model"] == "en_rules-1.0.0"


def test_the_shipped_model_is_the_default(legalcore, nlp, sample_text, tmp_path):
    path = tmp_path / "sample.txt"
    path.write_text(sample_text, encoding="utf-8")
    (record,) = records_of(legalcore("extract", path, "--format", "jsonl").out)
    events, doc = record["events"], nlp(sample_text)
    assert record["model"] == f"en_legalcore-{nlp.meta['version']}"
    assert [(event["start"], event["end"]) for event in events] == [
        (span.start_char, span.end_char) for span in doc.spans["events"]
    ]
    assert ("3.1", "Customer", "obligation", "pay", 30) in [
        tuple(event[name] for name in ("section", "party", "modality", "text", "deadline_amount"))
        for event in events
    ]
    assert any(event["cluster"] is not None for event in events)
