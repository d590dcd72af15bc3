import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_legalcore.batch import destination
from spacy_legalcore.batch.destination import open_destination
from spacy_legalcore.errors import FormatError

FORMATS = pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])


@pytest.fixture
def ctrl_c_heard():
    """A shell's background job ignores Ctrl-C, and the processes that it starts inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited five minutes")


def test_a_killed_run_leaves_whole_records_and_no_workers(
    archive, extract, rule_model, monkeypatch
):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    gate, output = Path("gate").absolute(), Path("out.jsonl")
    (archive / "3.txt").write_text(f"WAIT {gate}\nBuyer shall pay.")
    whole = extract(archive, "-f", "jsonl").out
    first_three = "".join(whole.splitlines(keepends=True)[:3])
    gate.touch()
    command = [sys.executable, "-m", "spacy_legalcore", "extract", archive, "--model", rule_model]
    run = subprocess.Popen([*command, "-o", output, "--jobs", "2"], stdout=subprocess.PIPE)
    try:
        wait_until(lambda: gate.read_text() and output.exists())
        wait_until(lambda: output.read_text() == first_three)
        assert gate.read_text() == "threads: 1"
        second = extract(archive, "-o", output, "--resume")
        assert second.code == 1 and "another run is writing it" in second.errors[0]
        run.kill()
        # The workers hold the pipe open for as long as they live.
        run.communicate(timeout=300)
    finally:
        run.kill()
        gate.unlink()
    assert output.read_text() == first_three

    result = extract(archive, "-o", output, "--resume")
    assert result.errors[0] == "legalcore: resuming: 3 done already, 3 to go"
    assert (result.code, output.read_text()) == (0, whole)


def test_ctrl_c_does_not_wait_for_the_contracts_in_hand(archive, rule_model, ctrl_c_heard):
    gate = Path("gate").absolute()
    gate.touch()
    (archive / "0.txt").write_text(f"WAIT {gate}\nBuyer shall pay.")
    command = [sys.executable, "-m", "spacy_legalcore", "extract", archive, "--model", rule_model]
    run = subprocess.Popen([*command, "-j", "2"], stderr=subprocess.PIPE, start_new_session=True)
    try:
        wait_until(gate.read_text)
        os.killpg(run.pid, signal.SIGINT)
        assert (run.communicate(timeout=300)[1], run.returncode) == (b"", 130)
    finally:
        run.kill()
        gate.unlink()


@mock.patch.dict(os.environ)
def test_a_contract_that_kills_its_process_is_the_only_loss(archive, extract):
    expected = extract(archive, "-f", "jsonl").out
    (archive / "9.txt").write_text(f"DIE {archive.absolute()}\n")
    (archive / "5.txt").rename("last.txt")
    expected = expected.replace("contracts/5.txt", "last.txt")
    result = extract(archive, "last.txt", "-f", "jsonl", "--jobs", 2)
    assert (result.code, result.out) == (1, expected)
    assert any("contracts/9.txt: its process died" in line for line in result.errors)


@pytest.fixture
def stopped(extract):
    """Run the command, with a Ctrl-C after so many bytes have been appended to any file."""

    def run(room, *arguments):
        append = destination._append

        def append_until_stopped(file, data):
            nonlocal room
            append(file, data[:room])
            if (room := room - len(data)) < 0:
                raise KeyboardInterrupt

        with mock.patch.object(destination, "_append", append_until_stopped):
            return extract(*arguments).code == 130

    return run


def fresh(extract, name, *arguments):
    return extract(*arguments, "-f", name.partition(".")[2]).out.encode()


@FORMATS
@pytest.mark.parametrize("has_old_result", [False, True])
def test_runs_stopped_at_any_byte_resume_to_a_fresh_result(
    archive, extract, stopped, name, has_old_result
):
    paths = sorted(archive.iterdir())[:3]
    paths[0] = paths[0].rename('=odd, "name" é.txt')
    whole, output = fresh(extract, name, *paths), Path(name)

    @settings(max_examples=4, deadline=None)
    @given(st.integers(600, len(whole) + 900), st.integers(0, len(whole)))
    def check(first, second):
        output.unlink(missing_ok=True)
        if has_old_result:
            extract(paths[1], "-o", name)
            old = output.read_bytes()
        if stopped(first, *paths, "-o", name) and has_old_result:
            assert output.read_bytes() == old
        stopped(second, *paths, "-o", name, "--resume")
        assert extract(*paths, "-o", name, "--resume").code == 0
        assert output.read_bytes() == whole

    check()


@FORMATS
def test_resume_does_mended_and_edited_contracts_in_their_places(archive, extract, name):
    (archive / "2.txt").write_text("")
    (archive / "4.txt").write_text("Nothing happens here.")
    assert extract(archive, "-o", name, "--resume").code == 1
    (archive / "2.txt").write_text("Seller shall deliver.")
    (archive / "0.txt").write_text("Tenant shall pay.")
    for done in (4, 6):
        result = extract(archive, "-o", name, "--resume", "--max-length", 2_000_000)
        assert result.errors[0].startswith(f"legalcore: resuming: {done} done already")
        assert (result.code, Path(name).read_bytes()) == (0, fresh(extract, name, archive))


@FORMATS
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("contracts --duties", "--duties changed"),
        ("contracts --calendar US", "--calendar changed"),
        ("contracts --encoding cp1252", "--encoding changed"),
        ("contracts --max-length 20", "--max-length changed"),
        ("contracts --model nope", "--model and the model's files changed"),
        ("contracts -f text", "--format changed"),
        ("contracts/1.txt", "it holds contracts/0.txt, which is not among the inputs"),
    ],
)
def test_resume_says_what_changed_and_leaves_the_file(archive, extract, name, arguments, message):
    extract(archive / "0.txt", archive / "1.txt", "-o", name)
    before = Path(name).read_bytes()
    result = extract(*arguments.split(), "-o", name, "--resume")
    assert result.code == 1 and message in result.errors[-1]
    assert Path(name).read_bytes() == before


def test_resume_notices_a_model_that_was_trained_again(archive, extract, rule_model):
    extract(archive / "0.txt", "-o", "out.jsonl")
    os.utime(rule_model / "meta.json", (1, 1))
    assert "the model's files changed" in extract(archive, "-o", "out.jsonl", "--resume").errors[0]


def test_a_full_disk_leaves_no_part_of_a_record(tmp_path):
    path, limits = tmp_path / "out.jsonl", resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with (
            pytest.raises(FormatError, match="out.jsonl: File too large"),
            open_destination(path, b"", {}, overwrite=False) as output,
        ):
            output.add(b"{}\n", "a.txt")
            output.add(b" " * 2000, "b.txt")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"{}\n"
