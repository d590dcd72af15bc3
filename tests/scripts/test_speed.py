"""That the benchmark runs and reports. Its figures are for people to judge."""

import pytest

from scripts.speed import probes, run
from spacy_legalcore import LegalCoreError


@pytest.fixture
def plan(tiny_models):
    return run.Plan(
        model="en_legalcore",
        stock=str(tiny_models / "bert"),
        paper=[str(tiny_models / name) for name in ("t5", "bert")],
        threads=1,
        n_timed=2,
        n_streamed=4,
        long_words=200,
        repeats=1,
    )


def test_every_contender_is_reported(root, plan, monkeypatch):
    def in_this_process(request):
        del request["threads"]
        return getattr(probes, request.pop("probe"))(**request)

    monkeypatch.setattr(run, "_in_new_process", in_this_process)
    results = run.run_benchmark(root / "samples", plan)
    assert len({row["words"] for row in results["contenders"].values()}) == 1
    assert sum(results["shares"].values()) == pytest.approx(1)
    assert list(results["endurance"]) == [1, 2, 3, 4]
    page = run.render_benchmark(results)
    assert all(row in page for row in ("| The paper's pipeline", "4,000 characters", "on one line"))


def test_a_failed_measurement_names_its_cause():
    request = {"probe": "shares", "threads": 1, "model": "no_such_model", "paths": []}
    with pytest.raises(LegalCoreError, match="shares failed: .*no_such_model"):
        run._in_new_process(request)


def test_a_folder_without_contracts_is_refused(plan, tmp_path):
    with pytest.raises(LegalCoreError, match="folder of contracts"):
        run.run_benchmark(tmp_path, plan)
