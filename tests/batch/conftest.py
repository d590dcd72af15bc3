import importlib
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_legalcore.cli import main

CONTRACT = (
    "1. Fees. Buyer shall pay within 30 days. Late payment bears interest.\n\n"
    "2. Goods. Seller shall deliver the goods before payment.\n\n"
    "3. Term. This agreement ends in {year}.\n"
)


@pytest.fixture(scope="session")
def rule_model(tmp_path_factory):
    """A saved rule-based pipeline, whose component other processes find by its entry point."""
    site = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("rule_pipeline.py"), site)
    info = site / "rule_pipeline-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: rule_pipeline\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[spacy_factories]\nrule_events = rule_pipeline:rule_events\n"
        "[spacy_tokenizers]\nrule_tokenizer = spacy_legalcore.tokenizer:create_tokenizer\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        importlib.import_module("rule_pipeline").build().to_disk(site / "model")
        yield site / "model"


@pytest.fixture(scope="session")
def facts_model(rule_model):
    """The same, but it fills every field of a record."""
    nlp = importlib.import_module("rule_pipeline").build()
    nlp.add_pipe("contract_facts", before="rule_events")
    nlp.to_disk(rule_model.with_name("facts_model"))
    return rule_model.with_name("facts_model")


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """The folder `contracts` in the working folder, holding 0.txt to 5.txt."""
    monkeypatch.chdir(tmp_path)
    folder = Path("contracts")
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.txt").write_text(CONTRACT.format(year=2030 + number))
    return folder


@pytest.fixture
def scan(archive):
    """A PDF in the archive, whose second page is a picture."""
    from PIL import Image
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(archive / "scan.pdf"))
    for line in range(8):
        canvas.drawString(72, 700 - 14 * line, f"Buyer shall pay for the crates of lot {line}.")
    canvas.showPage()
    canvas.drawInlineImage(Image.new("L", (60, 80), 128), 0, 0, 595, 842)
    canvas.save()
    return archive / "scan.pdf"


@pytest.fixture
def legalcore(monkeypatch, capsys):
    """Run the command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["legalcore", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        if isinstance(code, str):
            code, err = 1, f"{err}{code}\n"
        return SimpleNamespace(code=code, out=out, errors=err.splitlines())

    return run


@pytest.fixture
def extract(legalcore, rule_model):
    return lambda *arguments: legalcore("extract", "--model", rule_model, *arguments)
