"""That the benchmark runs and reports. Its figures are for people to judge."""

from dataclasses import replace

import pytest
import torch

from scripts.speed import probes, run
from spacy_legalcore import LegalCoreError


@pytest.fixture
def plan(tiny_models):
    sizes = {"n_timed": 1, "n_streamed": 3, "long_words": 50, "repeats": 1}
    threads = torch.get_num_threads()
    return run.Plan(stock=str(tiny_models / "bert"), threads=threads, is_short=False, **sizes)


def test_every_contender_is_reported(nlp, plan, monkeypatch, tmp_path):
    (tmp_path / "a.txt").write_text("Buyer shall pay the price on delivery.", encoding="utf-8")
    loaded = []
    monkeypatch.setattr(probes.en_legalcore, "load", lambda fast: loaded.append(fast) or nlp)
    monkeypatch.setattr(run, "_in_new_process", probes.measure)
    monkeypatch.setattr(run, "_time_start_up", lambda repeats: {"import spacy": 2.0, "ours": 3.0})
    results = run.run_benchmark(tmp_path, plan)
    assert loaded[:2] == [False, True]
    assert [row["words"] for row in results["contenders"].values()] == [7, 7, 7]
    assert sum(results["shares"]["fast"].values()) == pytest.approx(1)
    page = run.render_benchmark(results)
    assert all(row in page for row in ("load(fast=True) |", "| ours | 3.0 | 1.50 |", "Long inputs"))
    short = run.render_benchmark(run.run_benchmark(tmp_path, replace(plan, is_short=True)))
    assert "stock" in short
    assert "Long inputs" not in short


def test_a_failed_measurement_names_its_cause():
    with pytest.raises(LegalCoreError, match="nope failed: KeyError: 'nope'"):
        run._in_new_process(probe="nope", contender="default", threads=1)


def test_a_folder_without_contracts_is_refused(plan, tmp_path):
    with pytest.raises(LegalCoreError, match="folder of contracts"):
        run.run_benchmark(tmp_path, plan)
