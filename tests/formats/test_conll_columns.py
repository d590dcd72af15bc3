import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.errors import FormatError
from spacy_legalcore.formats.conll_columns import read_columns

SAMPLE = """\
#begin document (lease); part 002
lease 2 0 Acme -
lease 2 1 pays (4|(7)
lease 2 2 up 4)

# a comment
lease\t2\t0\tPay\u00a0ment\t(4)
#end document
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("columns") / "lease.conll"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return list(read_columns(path))

    return read


def test_words_sentences_and_clusters(read):
    (document,) = read(SAMPLE)
    assert (document.name, document.part, document.line) == ("lease", 2, 1)
    assert document.words == ["Acme", "pays", "up", "Pay\u00a0ment"]
    assert document.sentence_starts == [0, 3]
    assert document.clusters == {"4": [(1, 3, 3), (3, 4, 7)], "7": [(1, 2, 3)]}


def test_a_file_saved_on_windows_reads_the_same(read):
    assert read(SAMPLE.replace("\n", " \r\n") + "\r\n\r\n", "utf-8-sig") == read(SAMPLE)


def test_words_are_optional(read):
    assert read("#begin document (a);\na (1)\n#end document")[0].words == [None]


@pytest.mark.parametrize(
    "old, new, line, message",
    [
        ("up 4)", "up -", 3, "never closed"),
        ("up 4)", "up 5)", 4, "closes no mention"),
        ("up 4)", "up 4", 4, "last column"),
        ("Acme -", "Acme", 2, "last column"),
        ("#end document", "", 1, "#end document"),
        ("# a comment", "#begin document (b);", 6, "#end document"),
        ("#begin document (lease); part 002", "", 2, "#begin document"),
        (SAMPLE, "\n", None, "#begin document"),
    ],
)
def test_errors_name_the_line(read, old, new, line, message):
    with pytest.raises(FormatError, match=message) as caught:
        read(SAMPLE.replace(old, new))
    assert (caught.value.path.name, caught.value.line) == ("lease.conll", line)


def test_only_a_marked_encoding_is_read_beside_utf_8(read):
    assert read(SAMPLE, "utf-16") == read(SAMPLE)
    with pytest.raises(FormatError, match="UTF-8"):
        read(SAMPLE, "cp1252")


@given(st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=2).map(sorted), max_size=12))
def test_any_spans_are_read_back(read, spans):
    cells = [[] for _ in range(8)]
    for number, (first, last) in enumerate(spans):
        cells[first].append(f"({number})" if first == last else f"({number}")
        cells[last].extend([] if first == last else [f"{number})"])
    rows = "".join(f"a {'|'.join(cell) or '-'}\n" for cell in cells)
    (document,) = read(f"#begin document (a);\n{rows}#end document\n")
    found = {int(number): [m.start, m.end - 1] for number, (m,) in document.clusters.items()}
    assert found == dict(enumerate(spans))
