import pytest

from spacy_legalcore import FormatError
from spacy_legalcore.formats import read_docs, write_docs


def conll(tmp_path, rows):
    lines = [f"doc 2 0 {row}" if row else "" for row in rows]
    path = tmp_path / "a.v4_gold_conll"
    path.write_text("\n".join(["#begin document (bc/doc); part 002", *lines, "#end document"]))
    return path


def test_tokens_sentences_and_parts_are_kept(tmp_path):
    path = conll(tmp_path, ["Pay (4)", "third-party -", "", "Set (4", "off 4)"])
    [doc] = read_docs(path)
    assert [span.text for span in doc._.event_clusters[0]] == ["Pay", "Set off"]
    write_docs(doc, tmp_path / "b.conll", "conll")
    header, *rows, _ = (tmp_path / "b.conll").read_text().splitlines()
    assert header == "#begin document (bc/doc); part 002"
    assert [row.split()[3::8] for row in rows] == [
        ["Pay", "(1)"],
        ["third-party", "-"],
        [],
        ["Set", "(1"],
        ["off", "1)"],
        [],
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [(["a -", "late (1", "fee (2)|1)"], "conll:3: 'late fee' overlaps"), (["(1)"], "no word")],
)
def test_errors(tmp_path, rows, message):
    with pytest.raises(FormatError, match=message):
        read_docs(conll(tmp_path, rows))
