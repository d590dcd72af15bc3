import io
import os
import resource
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from spacy_legalcore.batch.destination import open_destination
from spacy_legalcore.errors import FormatError

FORMATS = ["text", "jsonl", "csv", "duty-csv", "xlsx", "html", "spacy"]


@contextmanager
def file_size_limit(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "arguments",
    [
        "contracts -o contracts/0.txt",
        "-o contracts/0.txt contracts/1.txt contracts/2.txt",
        "contracts -o contracts/web.html",
        "contracts/1.txt -f jsonl -o contracts/old.doc",
        "contracts -o link.csv",
    ],
)
def test_a_contract_is_never_the_output(archive, extract, arguments):
    (archive / "web.html").write_text("<!DOCTYPE html>\n<p>Buyer shall pay.")
    (archive / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    Path("link.csv").symlink_to(archive / "0.txt")
    before = {path: path.read_bytes() for path in archive.iterdir()}
    result = extract(*arguments.split())
    assert result.code == 1 and "is not a result of legalcore extract" in result.errors[-1]
    assert {path: path.read_bytes() for path in archive.iterdir()} == before


def test_a_hard_link_to_a_contract_does_not_lead_to_it(archive, extract):
    before = (archive / "0.txt").read_bytes()
    os.link(archive / "0.txt", "out.csv")
    assert extract(archive, "-o", "out.csv", "--overwrite").code == 0
    assert (archive / "0.txt").read_bytes() == before


@pytest.mark.parametrize("format", FORMATS)
def test_an_earlier_result_is_replaced_unless_the_write_fails(archive, extract, format):
    output = Path("result")
    extract(archive / "0.txt", "-f", format, "-o", output)
    old = output.read_bytes()
    with file_size_limit(100):
        failed = extract(archive / "1.txt", "-f", format, "-o", output)
    assert (failed.code, failed.errors) == (1, ["legalcore: result: File too large"])
    assert output.read_bytes() == old
    assert extract(archive / "1.txt", "-f", format, "-o", output).code == 0
    assert output.read_bytes() != old
    assert sorted(path.suffix for path in Path().iterdir()) == ["", "", ".receipt"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("is_edited_result", [False, True])
def test_a_file_of_the_user_needs_overwrite(archive, extract, format, is_edited_result):
    command, output = (archive / "0.txt", "-f", format, "-o", "own"), Path("own")
    own = b"rent,900\n"
    if is_edited_result:
        extract(*command)
        own = output.read_bytes()[:-1]
    output.write_bytes(own)
    result = extract(*command)
    assert result.code == 1 and result.errors[0].endswith("add --overwrite")
    assert output.read_bytes() == own
    assert extract(*command, "--overwrite").code == 0
    assert output.read_bytes() != own


def test_a_file_in_the_place_of_a_stopped_run_survives(tmp_path):
    with open_destination(tmp_path / "a", b"", {}, overwrite=False) as output:
        output.add(b"the first record\n", "a.txt")
    (tmp_path / "a").write_text("mine")
    with (
        pytest.raises(FormatError, match="has changed"),
        open_destination(tmp_path / "a", b"", {}, overwrite=False),
    ):
        pass


def test_a_file_that_is_edited_during_the_run_survives(tmp_path):
    with open_destination(tmp_path / "a.xlsx", b"", {}, overwrite=False) as output:
        (tmp_path / "a.xlsx").write_text("mine")
        with pytest.raises(FormatError, match="--overwrite"):
            output.write_whole(b"results")
    assert (tmp_path / "a.xlsx").read_text() == "mine"


@pytest.mark.parametrize("name", ["review.html", "summary.txt"])
def test_a_result_among_the_contracts_is_passed_over(archive, extract, name):
    expected = extract(archive, "-f", "jsonl").out
    extract(archive, "-o", name)
    Path(name).rename(archive / name)
    result = extract(archive, "-f", "jsonl")
    assert (result.code, result.out) == (0, expected)
    assert result.errors[0].endswith(f"1 file that legalcore wrote: contracts/{name}")


def test_a_short_write_to_unbuffered_standard_output_is_an_error(archive, extract, monkeypatch):
    with io.TextIOWrapper(io.FileIO("out", "w"), write_through=True) as unbuffered:
        monkeypatch.setattr(sys, "stdout", unbuffered)
        with file_size_limit(100):
            result = extract(archive / "0.txt")
        sys.stdout.close()
        monkeypatch.undo()
    assert (result.code, result.errors) == (1, ["legalcore: standard output: File too large"])
