from typer.testing import CliRunner

from scripts.__main__ import app
from scripts.section_recall import check_citations, pool_recall
from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.structure import find_structure

TEXT = (
    "1. Work. Ann digs, subject to Section 2(b), to Section 9 and to Section 1 of the Mines Act. "
    "2. Fees. Bo shall: (a) pay; and (b) wait."
)


def test_counts_only_what_is_cited_and_contained():
    cited = check_citations(TEXT, [("2", TEXT.index("2. Fees")), ("2(b)", 0)])
    assert cited == [("2", False, True), ("2(b)", True, False)]
    assert pool_recall([cited, []]) == (1, 2, 0.5, 0.5)


def test_command(tmp_path):
    (tmp_path / "well.TXT").write_text(TEXT, encoding="utf-8-sig")
    result = CliRunner().invoke(app, ["section-recall", str(tmp_path)])
    assert "Numbered sections: 1 of 1 found, 100.0%" in result.output
    assert "Lettered items: 1 of 1 found" in result.output


def test_command_refuses_a_folder_with_nothing_to_measure(tmp_path):
    result = CliRunner().invoke(app, ["section-recall", str(tmp_path)])
    assert isinstance(result.exception, LegalCoreError)


def test_recall_on_real_contracts(shared_data):
    contracts = []
    for path in sorted((shared_data / "cuad" / "annotated").glob("*.txt")):
        text = path.read_text(encoding="utf-8")
        sections = [(section.label, section.start) for section in find_structure(text).sections]
        contracts.append([s for s in check_citations(text, sections) if not s.is_item])
    recall = pool_recall(contracts)
    assert recall.found / recall.cited >= 0.95
