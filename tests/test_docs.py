"""Runs each page's Python and sh blocks in order. test_workflow.py covers the weasel commands."""

import contextlib
import io
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_legalcore.cli import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A text block straight after an example is what that prints.
BLOCK = re.compile(r"(?ms)^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?")


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(read(p))], ids=lambda p: p.name)
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/example-corrections.json", tmp_path / "assets")
    namespace = {}
    with contextlib.chdir(tmp_path):
        for language, code, shown in BLOCK.findall(read(page)):
            if language == "python":
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec(code, namespace)
                assert not shown or printed.getvalue() == shown
                continue
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("legalcore "):
                    result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:])
                    assert result.exit_code == 0, (line, result.output, result.exception)
                elif line.startswith(("mkdir ", "echo ", "cat ")):
                    subprocess.run(line, shell=True, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(path).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
