import json
import sys

import pytest
from typer.testing import CliRunner

from spacy_legalcore import LegalCoreError
from spacy_legalcore.cli import app

A = "1. Fees. Buyer {E1 pays} and {E1 payment} {E2 ends} it.\n\n2. Term. The {E1 sum} {E3 lapses}."
B = "1. Fees. Buyer  {E5 pays}  and {E5 payment} {E2 ends} it .\n\n2. Term. The {E2 sum} lapses."


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    def write(name, marked):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(marked)
        return tmp_path / name

    return write


def test_convert_reports_what_it_wrote_and_left(write, tmp_path):
    write("in/a.txt", A + " {E8 late {E9 fee}}")
    write("in/notes.pdf", "")
    arguments = [
        "convert",
        tmp_path / "in",
        tmp_path / "a.conll",
        "--from",
        "inline",
        "--to",
        "conll",
    ]
    with pytest.raises(LegalCoreError, match="a.txt:3: .*--drop-unsupported"):
        run(*arguments)
    result = run(*arguments, "--drop-unsupported")
    assert "(documents: 1, mentions: 6, links: 2)" in result.stdout
    for note in ("not inline documents: 1", "mentions dropped: 1", "spacing is left out: 1"):
        assert note in result.stderr
    assert "lapses" not in (tmp_path / "a.conll").read_text().split("\n\n")[0]
    scores = json.loads(run("score", tmp_path / "a.conll", tmp_path / "a.conll", "--json").stdout)
    assert scores["muc"]["f1"] == 1


def test_convert_repairs_on_request(write, tmp_path):
    source = write("a.txt", "It  {E4 ends}  .")
    run("convert", source, tmp_path / "out", "--to", "inline", "--repair")
    assert (tmp_path / "out" / "a.txt").read_text() == "It {E1 ends}."


def test_stats(write):
    far = (
        "{E4 sell}" + " x" * 50 + " {E4 sale}" + " x" * 200 + " {E4 sale}" + " x" * 201 + " {E4 it}"
    )
    figures = json.loads(run("stats", write("a.txt", A), write("b.txt", far), "--json").stdout)
    assert [figures[key] for key in ("documents", "words", "mentions", "links")] == [2, 468, 9, 5]
    assert figures["clusters"]["local"] == {"count": 1, "mean_size": 4}
    assert figures["clusters"]["cross_section"] == {"count": 1, "mean_size": 3}
    assert figures["distances"] == {"under_50": 0.4, "50_to_200": 0.4, "over_200": 0.2}
    assert figures["mean_distance"] == (1 + 5 + 50 + 200 + 201) / 5
    assert figures["sections_spanned"]["2"] == figures["long_links"]["201-400"] == 1


def test_stats_and_plots_of_a_corpus_without_links(write, tmp_path):
    pytest.importorskip("matplotlib")
    result = run("stats", write("a.txt", "No marks."), "--plots", tmp_path / "plots")
    assert ["Words", "between", "-", "-", "-", "-"] in map(str.split, result.stdout.splitlines())
    for name in ("long-links.png", "sections-spanned.png"):
        assert (tmp_path / "plots" / name).read_bytes().startswith(b"\x89PNG")


def test_plots_name_their_extra(write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(LegalCoreError, match=r"\[plots\]"):
        run("stats", write("a.txt", A), "--plots", tmp_path)


def test_agree(write):
    paths = write("a.txt", A), write("b.txt", B)
    result = json.loads(run("agree", *paths, "--json").stdout)
    # 13 words, of which A marks 5 and B 4 of those.
    chance = (5 * 4 + 8 * 9) / 13**2
    kappa = (12 / 13 - chance) / (1 - chance)
    expected = {"a": 5, "b": 4, "both": 4, "f1": 8 / 9, "kappa": kappa}
    assert result["mentions"] == pytest.approx(expected)
    assert result["local_links"] == {"a": 1, "b": 1, "both": 1, "f1": 1, "kappa": 1}
    # Of 3 pairs across the sections, each links another one.
    assert result["cross_section_links"] == {"a": 1, "b": 1, "both": 0, "f1": 0, "kappa": -0.5}
    assert run("agree", *paths).stdout.splitlines()[1].split()[-2:] == ["88.9", "83.1"]


def test_agree_pairs_folders_by_name_or_text(write, tmp_path):
    for name, marked in {"a/1": A, "a/2": "It {E1 ends}.", "b/x": "It ends.", "b/y": B}.items():
        write(f"{name}.txt", marked)
    result = json.loads(run("agree", tmp_path / "a", tmp_path / "b", "--json").stdout)
    assert (result["documents"], result["mentions"]["a"], result["mentions"]["both"]) == (2, 6, 4)
    write("b/z.txt", "A third.")
    with pytest.raises(LegalCoreError, match="cannot be paired"):
        run("agree", tmp_path / "a", tmp_path / "b")


@pytest.mark.parametrize("other", ["Another {E1 text}.", "1. Fees. Buyer {E1 pays}", A + A])
def test_agree_refuses_another_text(write, other):
    with pytest.raises(LegalCoreError, match="not the same text"):
        run("agree", write("a.txt", A), write("b.txt", other))


def test_the_contract_that_was_labelled_twice(shared_data):
    folder = shared_data / "legalcore"
    result = json.loads(run("agree", folder / "26.txt", folder / "37.txt", "--json").stdout)
    assert round(result["mentions"]["f1"], 3) == 0.936
