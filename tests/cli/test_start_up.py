"""What the command imports, since imports are most of its start-up time."""

import re

import pytest


def imported(output):
    return set(re.findall(r"(?m)^import time:.*\| +([\w.]+)$", output))


@pytest.mark.parametrize(
    ("arguments", "fails"), [(["--help"], False), (["extract", "--help"], False), (["nope"], True)]
)
def test_help_and_usage_errors_need_no_spacy(python, arguments, fails):
    modules = imported(python("-X", "importtime", "-m", "spacy_legalcore", *arguments, fails=fails))
    assert "typer" in modules
    assert not modules & {"spacy", "torch", "numpy"}


def test_reading_a_contract_builds_no_torch_encoder(python, tmp_path):
    (tmp_path / "a.txt").write_text("Buyer shall pay the price.", encoding="utf-8")
    output = python("-X", "importtime", "-m", "spacy_legalcore", "extract", tmp_path / "a.txt")
    assert "onnxruntime" in imported(output)
    assert not [name for name in imported(output) if "modeling_" in name and ".bert." in name]
