"""One real Ray on loopback. It runs in other processes, so that this one never imports Ray."""

import json
import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_legalcore.batch.ray_cluster import LOOPBACK_ENVIRONMENT

needs_ray = pytest.mark.skipif(find_spec("ray") is None, reason="the [ray] extra is not installed")

# Starts Ray as the command does without --address, then obeys one line of JSON at a time.
HEAD = """
import json, sys
from spacy_legalcore.batch.ray_cluster import connect

with connect("local", 2), open(int(sys.argv[1]), "w", buffering=1) as replies:
    import ray
    from spacy_legalcore.batch.ray_data import extract_events

    facts = {
        "plans_for_gpu": extract_events(ray.data.range(1), gpu=True) is not None,
        "address": ray.get_runtime_context().gcs_address,
        "nodes": [node["NodeManagerAddress"] for node in ray.nodes()],
        "processes": list(ray._private.worker.global_worker.node.all_processes),
    }
    print(json.dumps(facts), file=replies)
    for line in sys.stdin:
        rows, options = json.loads(line)
        records = extract_events(ray.data.from_items(rows, override_num_blocks=2), **options)
        print(json.dumps(records.take_all()), file=replies)
"""


@pytest.fixture(scope="module")
def cluster(rule_model):
    # At their usual low priority, Ray's workers starve on a busy machine.
    environment = {**os.environ, "RAY_worker_niceness": "0"}
    reading, writing = os.pipe()
    with (
        subprocess.Popen(
            [sys.executable, "-c", HEAD, str(writing)],
            stdin=subprocess.PIPE,
            pass_fds=[writing],
            env=environment,
            text=True,
        ) as head,
        open(reading) as replies,
    ):
        os.close(writing)

        def run_stage(rows, **options):
            print(json.dumps([rows, options]), file=head.stdin, flush=True)
            return json.loads(replies.readline())

        facts = json.loads(replies.readline())

        def run_command(*arguments):
            command = ["-m", "spacy_legalcore", "ray", "--address", facts["address"]]
            return subprocess.run(
                [sys.executable, *command, "--model", rule_model, *arguments],
                env=environment | LOOPBACK_ENVIRONMENT,
                capture_output=True,
                text=True,
                timeout=600,
            )

        yield SimpleNamespace(**facts, run_stage=run_stage, run_command=run_command)


def records_of(output):
    return [json.loads(line) for line in output.splitlines()]


def filled(value):
    """Arrow gives a null for a field that JSON leaves out."""
    if isinstance(value, dict):
        return {name: filled(part) for name, part in value.items() if part is not None}
    return [*map(filled, value)] if isinstance(value, list) else value


@needs_ray
def test_ray_accepts_the_plan_for_a_gpu(cluster):
    assert cluster.plans_for_gpu


@needs_ray
def test_a_private_cluster_is_on_loopback_and_has_no_dashboard_process(cluster):
    assert cluster.address.startswith("127.0.0.1:")
    assert cluster.nodes == ["127.0.0.1"]
    assert "raylet" in cluster.processes
    assert "dashboard" not in cluster.processes


@needs_ray
def test_jsonl_equals_a_single_process_after_workers_are_killed(cluster, archive, extract):
    once, always = Path("once").absolute(), Path("always").absolute()
    (archive / "2.txt").write_text(f"DIE-ONCE {once}\nBuyer shall pay.")
    (archive / "3.txt").write_text("")
    expected = extract(archive, "-f", "jsonl").out
    (archive / "4a.txt").write_text(f"DIE {always}\nBuyer shall pay.")
    once.touch()
    always.touch()

    result = cluster.run_command(archive, "-o", "parts", "-f", "jsonl")

    assert not once.exists(), result.stderr
    assert "".join(part.read_text() for part in sorted(Path("parts").iterdir())) == expected
    assert result.returncode == 1
    assert "legalcore: contracts/3.txt: empty" in result.stderr
    assert "legalcore: contracts/4a.txt: its process died" in result.stderr
    assert "5 contracts done, 21 events, 2 failed" in result.stderr


@needs_ray
def test_parquet_equals_a_single_process(cluster, archive, extract, scan, facts_model):
    import pyarrow.parquet as pq

    (archive / "0.txt").write_text("Nothing happens here.")
    (archive / "1.txt").write_text("This Agreement is dated March 3, 2031. Buyer shall pay.")
    options = ["--duties", "--skip-unreadable-pages", "--calendar", "US", "--model", facts_model]
    result = cluster.run_command(archive, "-o", "parts", "--actors", "1", *options)
    assert result.returncode == 0, result.stderr
    expected = records_of(extract(archive, "-f", "jsonl", *options).out)
    assert filled(pq.read_table("parts").to_pylist()) == filled(expected)
    assert "legalcore: contracts/scan.pdf: warning: page 2" in result.stderr
    assert expected[1]["term"]["signed"] == "2031-03-03" and expected[1]["duties"]


@needs_ray
def test_the_stage_takes_paths_and_texts_and_outlives_a_worker(
    cluster, archive, extract, rule_model
):
    first, second = (archive / "0.txt").absolute(), (archive / "1.txt").absolute()
    once = Path("once").absolute()
    second.write_text(f"DIE-ONCE {once}\nBuyer shall pay.")
    once.touch()
    rows = [
        {"source": None, "path": str(first), "text": None},
        {"source": str(second), "path": None, "text": second.read_text()},
        {"source": "blank", "path": None, "text": " "},
    ]
    records = cluster.run_stage(rows, model=str(rule_model), actors=1)
    assert not once.exists()
    *done, blank = sorted(records, key=lambda record: record["source"] == "blank")
    expected = records_of(extract(first, second, "-f", "jsonl").out)
    assert sorted(map(filled, done), key=lambda record: record["source"]) == filled(expected)
    assert (blank["events"], blank["error"]) == (None, "blank: empty: the row holds no text")


def test_a_folder_with_files_in_it_is_refused(archive, legalcore):
    result = legalcore("ray", archive / "0.txt", "-o", archive)
    assert result.errors == ["legalcore: contracts: the output must be a new or empty folder"]


@needs_ray
@pytest.mark.parametrize(
    ("address", "cause"), [("127.0.0.1:{port}", "refused"), ("127.0.0.1", "expected HOST:PORT")]
)
def test_an_address_without_a_cluster_is_refused(archive, legalcore, address, cause):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = address.format(port=reserved.getsockname()[1])
        result = legalcore("ray", archive, "-o", "parts", "--address", address)
    (line,) = result.errors
    assert line.startswith(f"legalcore: cannot join the Ray cluster at {address}: ")
    assert cause in line


def test_a_missing_extra_is_named(archive, legalcore, monkeypatch):
    monkeypatch.setattr("spacy_legalcore.batch.ray_cluster.find_spec", lambda name: None)
    result = legalcore("ray", archive, "-o", "parts")
    assert result.code == 1
    assert 'pip install ".[ray]"' in result.errors[0]
