from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_legalcore import AnnotationError, FormatError, get_clusters, set_events
from spacy_legalcore.formats import read_docs, write_docs
from spacy_legalcore.formats.standoff import Mention, Standoff, get_name, squeeze
from spacy_legalcore.tokenizer import blank_pipeline

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FIXTURES = Path(__file__).parents[1] / "fixtures" / "legalcore"
FORMATS = ["inline", "brat", "conll", "maven", "offsets", "spacy"]
NLP = blank_pipeline()


def content(doc):
    """Text and clusters, with offsets that ignore spacing."""
    text = doc.text
    clusters = [
        [(len(squeeze(text[: span.start_char])), squeeze(span.text)) for span in cluster]
        for cluster in get_clusters(doc, singletons=True)
    ]
    return squeeze(text), clusters


def pays(name="a", text="Buyer pays."):
    return Standoff(name, text, [Mention(6, 10, "1")]).to_doc(NLP)


@st.composite
def standoffs(draw):
    words = st.sampled_from(["pay", "Fee", "é", "😀", "#", "(", "3.2", "-", "{x}", '"', "(1)", "|"])
    gaps = st.sampled_from(["", " ", "  ", "\n", "\n\n", "\t", "\xa0", "\u2028"])
    text, mentions = draw(gaps), []
    for _ in range(draw(st.integers(0, 10))):
        start = len(text)
        text += draw(words)
        if draw(st.booleans()):
            text += draw(gaps) + draw(words)
        if cluster := draw(st.integers(0, 3)):
            mentions.append(Mention(start, len(text), str(cluster)))
        text += draw(gaps)
    return Standoff("a", text, mentions)


@pytest.mark.parametrize("format", FORMATS)
@given(standoff=standoffs())
def test_any_document_survives(tmp_path_factory, format, standoff):
    target = tmp_path_factory.mktemp("trip") / "out"
    doc = standoff.to_doc(NLP)
    write_docs([doc], target, format)
    [back] = read_docs(target, format, NLP)
    assert content(back) == content(doc)
    assert format == "conll" or back.text == standoff.text


def test_a_corpus_survives_every_format_in_turn(tmp_path):
    docs = original = read_docs(FIXTURES, "inline", NLP)
    for format in FORMATS:
        write_docs(docs, tmp_path / format, format)
        docs = read_docs(tmp_path / format, format, NLP)
    assert [get_name(doc) for doc in docs] == [str(number) for number in range(1, 12)]
    assert list(map(content, docs)) == list(map(content, original))


@pytest.mark.parametrize("format", FORMATS[:5])
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n\r\n",
    ],
)
def test_files_as_editors_save_them(tmp_path, format, resave):
    [doc] = read_docs(FIXTURES / "3.txt", nlp=NLP)
    name = {"conll": "a.conll", "maven": "a.jsonl", "offsets": "a.jsonl"}.get(format, "")
    write_docs(doc, tmp_path / name, format)
    for path in list(tmp_path.iterdir()):
        path.write_bytes(resave(path.read_bytes()))
        path.rename(path.with_suffix(path.suffix.upper()))
    [back] = read_docs(tmp_path, nlp=NLP)
    assert content(back) == content(doc)
    assert format == "conll" or back.text.rstrip() == doc.text.rstrip()


def test_names_stay_inside_the_folder_and_apart(tmp_path):
    with pytest.warns(UserWarning, match="documents renamed: 2"):
        write_docs([pays("../x"), pays("A"), pays("a")], tmp_path / "out", "inline")
    assert sorted(path.name for path in tmp_path.rglob("*.txt")) == ["A.txt", "_x.txt", "a-2.txt"]


def test_corrections_are_not_overwritten(tmp_path):
    write_docs(pays("b"), tmp_path, "inline")
    write_docs(pays("b"), tmp_path, "inline")
    (tmp_path / "b.txt").write_text("corrected")
    with pytest.raises(FormatError, match="exists"):
        write_docs([pays("a"), pays("b")], tmp_path, "inline")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["corrected"]
    write_docs(pays("b"), tmp_path, "inline", overwrite=True)
    assert (tmp_path / "b.txt").read_text() == "Buyer {E1 pays}."


def test_what_a_format_cannot_hold_is_counted(tmp_path):
    doc = pays(text="Buyer pays.\r\n")
    set_events(doc, [doc.char_span(6, 10, "Payment")], [0.9])
    doc.spans["parties"] = [doc[:1]]
    with pytest.warns(UserWarning) as caught:
        write_docs(doc, tmp_path, "inline")
    for loss in ("scores left", "'parties' left", "types left", "carriage returns"):
        assert loss in str(caught[0].message)


def test_a_doc_without_events_is_refused(tmp_path):
    with pytest.raises(AnnotationError, match="Document 1 has no"):
        write_docs(NLP("Buyer pays."), tmp_path, "brat")
    DocBin(docs=[pays(), NLP("Buyer pays.")]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(FormatError, match="a.spacy: Document 2 has no"):
        read_docs(tmp_path, nlp=NLP)


def test_a_docbin_copied_within_a_folder_is_read_once(tmp_path):
    write_docs([pays("a"), pays("b")], tmp_path / "fold.spacy", "spacy")
    write_docs([pays("b")], tmp_path / "test.spacy", "spacy")
    with pytest.warns(UserWarning, match="copies from another file: 1"):
        assert list(map(get_name, read_docs(tmp_path, nlp=NLP))) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "one\ncafé".encode("cp1252"), "a.txt:2: This is not UTF-8"),
        ("a.txt", "Buyer".encode("utf-16-le"), "UTF-16"),
        ("a.spacy", b"text", "not a whole DocBin"),
        ("a.spacy", b"", "not a whole DocBin"),
        ("a.jsonl", b"\n", "no documents"),
        ("a.pdf", b"%PDF", "Give --from"),
        ("a.ann", b"", "needs a.txt"),
    ],
)
def test_unreadable_files(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FormatError, match=message):
        read_docs(tmp_path / name, nlp=NLP)
