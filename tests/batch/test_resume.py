import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.batch.outputs import Extracted, Output
from spacy_legalcore.batch.resume import resume
from spacy_legalcore.batch.settings import OutputFormat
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


@FORMATS
def test_a_file_cut_at_any_byte_resumes_to_the_same_file(archive, extract, name):
    output, format = Path(name), OutputFormat(name.partition(".")[2])
    paths = sorted(archive.iterdir())[:3]
    paths[0] = paths[0].rename('=odd, "name" é.txt')
    pieces = {path: extract(path, "-f", format).out.encode() for path in paths}
    if format is OutputFormat.CSV:
        pieces = {path: piece.partition(b"\n")[2] for path, piece in pieces.items()}
    extract(*paths, "-o", output)
    whole = output.read_bytes()
    line_ends = [i for i, byte in enumerate(whole) if byte == ord("\n")]
    near_ends = [end + step for end in line_ends for step in (-1, 0, 1, 2)]

    @given(st.integers(0, len(whole)) | st.sampled_from([0, 1, *near_ends]))
    def check(size):
        output.write_bytes(whole[:size])
        todo = resume(output, format, paths, duties_only=False)
        writer = Output(output, format, append=todo.append)
        for path in todo.remaining:
            writer.add(Extracted("", "", 0, pieces[path]))
        writer.close()
        assert output.read_bytes() == whole

    check()


@FORMATS
def test_resume_adds_mended_files_and_doubles_none(archive, extract, name):
    good = (archive / "2.txt").read_text()
    (archive / "2.txt").write_text("")
    (archive / "4.txt").write_text("Nothing happens here.")
    assert extract(archive, "-o", name, "--resume").code == 1
    (archive / "2.txt").write_text(good)
    for _ in range(2):
        assert extract(archive, "-o", name, "--resume").code == 0
    extract(archive, "-o", f"fresh.{name}")
    lines = [sorted(Path(file).read_bytes().splitlines()) for file in (name, f"fresh.{name}")]
    assert lines[0] == lines[1]


def test_resume_knows_a_contract_by_another_spelling_of_its_path(archive, extract):
    extract(archive, "-o", "out.jsonl")
    before = Path("out.jsonl").read_bytes()
    assert extract(archive.absolute(), "-o", "out.jsonl", "--resume").code == 0
    assert Path("out.jsonl").read_bytes() == before


def test_resume_reads_jsonl_that_an_editor_saved(archive, extract):
    first = extract(archive / "0.txt", "-f", "jsonl").out
    Path("out.jsonl").write_text(f"\ufeff{first}\n\n", encoding="utf-8", newline="\r\n")
    assert extract(archive, "-o", "out.jsonl", "--resume").code == 0
    assert Path("out.jsonl").read_text("utf-8-sig") == extract(archive, "-f", "jsonl").out


@pytest.mark.parametrize(
    ("name", "change", "arguments", "message"),
    [
        ("out.jsonl", lambda text: "my notes", [], ":1: cannot resume: this is not"),
        ("out.jsonl", lambda text: text[:40] + "\n" + text, [], ":1: cannot resume: this is not"),
        ("out.jsonl", lambda text: text.replace('ion": 1', 'ion": 2'), [], "of version 2"),
        ("out.jsonl", lambda text: text.replace("1.0.0", "0.9.0"), [], "by en_rules-0.9.0"),
        ("out.jsonl", lambda text: text.replace("contracts/", "b/"), [], "none of these"),
        ("out.jsonl", str, ["--duties"], "written without --duties"),
        ("out.csv", str, ["--duties"], "written without --duties"),
        ("out.csv", lambda text: text.replace(",", ";"), [], ":1: cannot resume: this is not"),
        ("out.csv", lambda text: text + text.splitlines(True)[1], [], "reordered"),
    ],
)
def test_resume_leaves_alone_what_another_run_wrote(
    archive, extract, name, change, arguments, message
):
    extract(archive / "0.txt", archive / "1.txt", "-o", name)
    before = change(Path(name).read_bytes().decode()).encode()
    Path(name).write_bytes(before)
    result = extract(archive, "-o", name, "--resume", *arguments)
    assert result.code == 1
    assert message in result.errors[-1]
    assert Path(name).read_bytes() == before


def test_a_full_disk_leaves_no_part_of_a_record(tmp_path):
    writer = Output(tmp_path / "out.jsonl", OutputFormat.JSONL)
    writer.add(Extracted("", "", 0, b"{}\n"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(FormatError, match="out.jsonl: File too large"):
            writer.add(Extracted("", "", 0, b'{"source": "a.txt"}\n'))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        writer.close()
    assert os.path.getsize(tmp_path / "out.jsonl") == 3
