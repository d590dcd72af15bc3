import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scripts.__main__ import app
from scripts.recipe.corpus import build_corpus, summarise, write_corpus
from scripts.recipe.folds import assign_folds
from scripts.recipe.manifest import Manifest, checksum
from spacy_legalcore import LegalCoreError
from spacy_legalcore.formats import read_docs
from spacy_legalcore.formats.alignment import carry
from spacy_legalcore.formats.ledger import Ledger
from spacy_legalcore.formats.reading import read_repaired
from spacy_legalcore.formats.standoff import get_name

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures" / "legalcore"
MANIFEST = Manifest.read(FIXTURES / "manifest.json")
LEGALCORE = Manifest.read(ROOT / "assets" / "legalcore.json")


@pytest.fixture(scope="module")
def entries():
    return build_corpus(FIXTURES, MANIFEST)


@pytest.fixture
def originals(tmp_path, entries):
    (tmp_path / "annotated").mkdir()
    for entry in entries:
        text = entry.doc.text.replace(". ", ".  ") + "\n\n9. Law. Unmarked text follows."
        (tmp_path / "annotated" / f"c{entry.id}.txt").write_text(text, encoding="utf-8")
    rows = "".join(f"{entry.id}\tc{entry.id}.txt\n" for entry in entries)
    (tmp_path / "annotated.tsv").write_text(f"legalcore_id\tcuad_file\n{rows}")
    return tmp_path


def test_fetch_and_corpus_in_miniature(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Away from any contracts fetched into the checkout.
    for step, source, output in [("fetch", FIXTURES, "a"), ("corpus", tmp_path / "a", "c")]:
        options = ["--manifest", FIXTURES / "manifest.json", "--output", tmp_path / output]
        arguments = [step, "--source", source, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.stdout.splitlines()[1].split() == ["all", "11", "139", "38", "47", "0"]
    docs = {path.stem: read_docs(path) for path in (tmp_path / "c").glob("*.spacy")}
    rows = list(map(json.loads, (tmp_path / "c" / "documents.jsonl").read_text().splitlines()))
    assert len(rows) == 11
    for row in rows:
        doc = docs[f"fold-{row['fold']}"][row["position"]]
        assert get_name(doc) == str(row["id"])
        assert doc.cats["verbs_only"] == (row["convention"] == "verbs_only") == (row["id"] > 7)
        assert doc.spans["sections"] and doc.has_annotation("SENT_START")
    for name, folds in {"test": [0], "dev": [1], "train": [2, 3, 4]}.items():
        assert {int(get_name(d)) for d in docs[name]} == {
            r["id"] for r in rows if r["fold"] in folds
        }
    assert len({row["fold"] for row in rows if row["group"] == 7}) == 1


def test_repaired_text_has_no_trace_of_the_marks(entries):
    text = "\n".join(entry.doc.text for entry in entries)
    assert not re.search(r'  | [,.;)]|\( |" Wind|Â|quant=|#COLOR|\{E', text)
    assert "RouteLoom®" in text and "{*****}" in text


def test_documents_outside_the_manifest_change_nothing(tmp_path, entries):
    source = shutil.copytree(FIXTURES, tmp_path / "source")
    shutil.copy(source / "1.txt", source / "55.txt")
    assert [(e.id, e.fold) for e in build_corpus(source, MANIFEST)] == [
        (e.id, e.fold) for e in entries
    ]


def test_labels_are_carried_onto_the_originals(originals, entries):
    path = originals / "annotated" / "c1.txt"
    path.write_text(path.read_text().replace("excuse", "waive"))
    carried = build_corpus(FIXTURES, MANIFEST, originals)
    assert carried[1].doc.text == entries[1].doc.text.replace(". ", ".  ")
    assert carried[0].notes == ["lost E11 'excuse': the original lacks it"]
    assert summarise(carried)["all"] == Counter(
        documents=11, mentions=138, clusters=38, links=47, lost=1
    )


def test_a_wrong_or_unlisted_original_is_refused(originals):
    shutil.copy(originals / "annotated" / "c2.txt", originals / "annotated" / "c1.txt")
    with pytest.raises(LegalCoreError, match="not the original of document 1"):
        build_corpus(FIXTURES, MANIFEST, originals)
    (originals / "annotated.tsv").write_text("1\tc1.txt\n")
    with pytest.raises(LegalCoreError, match="No original is listed for document 2, 3"):
        build_corpus(FIXTURES, MANIFEST, originals)


def test_marks_inside_a_word_are_widened_or_reported(tmp_path):
    source = shutil.copytree(FIXTURES, tmp_path / "source")
    marked = b"Buyer {E1 pre}{E2 pays}."
    (source / "1.txt").write_bytes(marked)
    manifest = replace(MANIFEST, sha256=MANIFEST.sha256 | {"1": checksum(marked)})
    assert build_corpus(source, manifest)[0].notes == [
        "widened E1 'pre' to 'prepays'",
        "lost E2 'pays': another mention has its token",
    ]


def test_refusals(tmp_path, entries):
    with pytest.raises(LegalCoreError, match="missing: 1.txt.*6 more.*weasel run fetch"):
        build_corpus(tmp_path, MANIFEST)
    with pytest.raises(LegalCoreError, match="must differ"):
        write_corpus(entries, tmp_path, dev_fold=2, test_fold=2)


def test_folds_are_balanced_in_every_count():
    groups = [
        Counter(documents=1, links=links) for links in [9, 8, 7, 6, 5] + [1, 2, 3, 4, 5][::-1]
    ]
    totals = [Counter() for _ in range(5)]
    for group, fold in zip(groups, assign_folds(groups), strict=True):
        totals[fold] += group
    assert totals == [Counter(documents=2, links=10)] * 5


def test_the_blind_documents_are_not_in_the_manifest():
    assert set(range(1, 101)) - set(LEGALCORE.ids) == {55, 70, 75, 80, 85, 90, 95, 100}


def test_legalcore_counts_and_folds(shared_data):
    entries = build_corpus(shared_data / "legalcore", LEGALCORE)
    summary = summarise(entries)
    assert summary["full"] == Counter(documents=43, mentions=12363, clusters=626, links=1256)
    assert summary["verbs_only"] == Counter(documents=49, mentions=8337, clusters=168, links=253)
    assert [summary[f"full, fold {k}"]["links"] for k in range(5)] == [251, 254, 250, 250, 251]
    assert len({(e.group, e.fold) for e in entries}) == len({e.group for e in entries}) == 83


def test_repair_leaves_no_added_space_beside_a_mention(shared_data):
    table = (shared_data / "cuad" / "annotated.tsv").read_text(encoding="utf-8")
    for row in table.splitlines()[1::3]:
        number, name = row.split("\t")
        repaired = read_repaired(shared_data / "legalcore" / f"{number}.txt", Ledger())
        text = (shared_data / "cuad" / "annotated" / name).read_text(encoding="utf-8")
        original = carry(repaired, text[: 3 * len(repaired.text)]).standoff
        for ours, theirs in zip(repaired.mentions, original.mentions, strict=True):
            for here, there in [(ours.start - 1, theirs.start - 1), (ours.end, theirs.end)]:
                assert repaired.text[here] != " " or text[there].isspace(), (number, ours)
