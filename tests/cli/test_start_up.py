"""What the command imports, since imports are most of its start-up time, and what it leaves."""

import os
import re
import subprocess
import sys

import pytest

PIPE = """
import spacy
assert len(list(spacy.load("en_legalcore").pipe(["Buyer shall pay."] * 2, n_process=2))) == 2
"""


def imported(output):
    return set(re.findall(r"(?m)^import time:.*\| +([\w.]+)$", output))


@pytest.fixture
def run_at_home(tmp_path):
    """Run Python with no settings and an empty home folder, which has to stay empty."""

    def run(*arguments):
        home = tmp_path / "home"
        home.mkdir()
        kept = {"PATH", "PYTHONPATH", "SYSTEMROOT", "OMP_NUM_THREADS"} & set(os.environ)
        environment = {name: os.environ[name] for name in kept}
        environment |= {"HOME": str(home), "USERPROFILE": str(home)}
        done = subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-2000:]
        assert list(home.rglob("*")) == []
        return done.stderr

    return run


def test_the_command_queues_no_telemetry_and_builds_no_torch_encoder(run_at_home, tmp_path):
    (tmp_path / "a.txt").write_text("Buyer shall pay the price.", encoding="utf-8")
    output = run_at_home("-X", "importtime", "-m", "spacy_legalcore", "extract", tmp_path / "a.txt")
    assert "onnxruntime" in imported(output)
    assert "onnx" not in imported(output), "Run: python -m scripts graphs"
    assert not [name for name in imported(output) if re.search(r"bert.*\.modeling_", name)]


def test_the_pipeline_queues_no_telemetry_in_any_process(run_at_home):
    run_at_home("-c", PIPE)
