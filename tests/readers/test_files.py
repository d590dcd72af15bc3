import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers import SUFFIXES, Contract, read_contract
from spacy_legalcore.readers.limits import MAX_FILE_BYTES
from spacy_legalcore.readers.markdown import blank_markup
from spacy_legalcore.tokenizer import blank_pipeline

CLAUSE = "1. Fees. The “Buyer” shall\npay the café.\n"


@pytest.mark.parametrize("name", ["a.txt", "a.TXT", "a.md", "a.Markdown"])
@pytest.mark.parametrize("text", [CLAUSE, CLAUSE.replace("\n", "\r\n"), f"\n {CLAUSE}\n\n"])
@pytest.mark.parametrize(
    ("saved_as", "encoding"),
    [
        ("utf-8", None),
        ("utf-8-sig", None),
        ("utf-8-sig", "utf-8"),
        ("cp1252",) * 2,
        ("utf-16",) * 2,
        ("utf-32",) * 2,
        ("utf-16", None),
        ("utf-16", "cp1252"),
        ("utf-8-sig", "cp1252"),
    ],
)
def test_text_is_the_decoded_file(tmp_path, name, text, saved_as, encoding):
    (tmp_path / name).write_bytes(text.encode(saved_as))
    assert read_contract(str(tmp_path / name), encoding=encoding) == Contract(text)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *[(f"a{suffix}", b"", "empty") for suffix in SUFFIXES],
        ("a.txt", b"\xef\xbb\xbf \r\n\r\n", "empty"),
        ("a.html", b"<html><body> </body></html>", "empty"),
        ("a.html", b"<!-- nothing -->", "empty"),
        ("a.txt", b"Fees\ncaf\xe9", ":2: cannot be decoded as UTF-8.*--encoding"),
        ("a.txt", "Fees".encode("utf-16-le"), "binary"),
        ("a.txt", b"%PDF-1.4\n1 0 obj", "binary"),
        ("a.txt", b"{\\rtf1\\ansi Fees\\par}", "an RTF file"),
        ("a.html", b"{\\rtf1\\ansi Fees\\par}", "an RTF file"),
        ("a.txt", b"<!-- saved -->\n<!DOCTYPE html><title>Fees</title>", "HTML under"),
        ("a.txt", b"<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\n<P ALIGN=left>Fees", "HTML under"),
        ("a.txt", "<div>Fees</div>".encode("utf-16"), "HTML under"),
        ("a.md", b"<html><body>Fees", "HTML under"),
        ("a.htm", b"PK\x03\x04\0\0", "binary"),
        ("a.DOC", b"\xd0\xcf\x11\xe0", "old Word"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "old Word"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), ": encrypted"),
        ("a.docx", b"Fees", "not a Word file"),
        ("a.pdf", b"<html>Not found</html>", "not a PDF"),
        ("a.rtf", b"Fees", "unknown extension.*docx"),
        ("a", b"Fees", "unknown extension"),
        ("a.txt", None, "No such file"),
    ],
)
def test_a_failure_is_one_line_with_the_file_and_the_cause(tmp_path, name, data, cause):
    path = tmp_path / name
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(FormatError) as raised:
        read_contract(path)
    assert str(raised.value).startswith(f"{path}:")
    assert "\n" not in str(raised.value)
    raised.match(f"{name}.*{cause}")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize(
    ("text", "saved_as", "encoding"),
    [
        ("Pay £5 at the café.", "utf-8", "cp1252"),
        ("Pay the “Fee”.", "utf-8", "cp1252"),
        ("Pay £5.", "utf-8", "mac-roman"),
        ("Pay the fee.", "utf-8", "utf-16"),
        ("Pay the “Fee”.", "cp1252", "latin-1"),
    ],
)
def test_an_encoding_that_would_garble_is_refused(tmp_path, name, text, saved_as, encoding):
    (tmp_path / name).write_bytes(text.encode(saved_as))
    with pytest.raises(FormatError, match=f"{name}.*{encoding}"):
        read_contract(tmp_path / name, encoding=encoding)


@pytest.mark.parametrize(
    "text", ["Pay the fee.", "The “CAFÉ” is let.", "Put <p> in the <html> page."]
)
def test_a_legacy_encoding_reads_its_own_files(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert read_contract(tmp_path / "a.txt", encoding="cp1252").text == text


@pytest.mark.parametrize("encoding", ["klingon", "zip"])
def test_an_unknown_encoding_is_named(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("Fees")
    with pytest.raises(FormatError, match=f"'{encoding}' is not a known text encoding"):
        read_contract(tmp_path / "a.txt", encoding=encoding)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(FormatError, match="not a file"):
        read_contract(tmp_path)


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "a.pdf").touch()
    os.truncate(tmp_path / "a.pdf", MAX_FILE_BYTES + 1)
    with pytest.raises(FormatError, match="too large: over 50 MB"):
        read_contract(tmp_path / "a.pdf")


def test_reading_text_imports_no_format_library(tmp_path):
    (tmp_path / "a.txt").write_text("Fees")
    code = (
        "import sys; from spacy_legalcore.readers import read_contract; read_contract(sys.argv[1]);"
        "print({'lxml', 'pypdfium2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.txt"], text=True)
    assert output.strip() == "set()"


def test_pages_become_spans_and_a_blank_page_keeps_its_number():
    nlp = blank_pipeline()
    doc = Contract("Buyer shall pay fees.", (0, 12, 12)).to_doc(nlp)
    pages = [(page.label_, page.text) for page in doc.spans["pages"]]
    assert pages == [("1", "Buyer shall"), ("3", "pay fees.")]
    assert doc[2:3]._.page == 3
    assert "pages" not in Contract("Buyer shall pay.").to_doc(nlp).spans


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("## 1. **Fees**.", "1. Fees."),
        ('(the "**_Buyer_**") shall *not* pay', '(the "Buyer") shall not pay'),
        ('<span class="party">Buyer</span>’s fees', "Buyer’s fees"),
        ("Pay ![logo](data:image/png;base64,iVBOR+/w==) now", "Pay now"),
        (f'Pay <img alt="" src="data:image/png;base64,{"A" * 900}"> now', "Pay now"),
        ("Pay ![][image1]\n\n[image1]: <data:image/png;base64,iVBOR>", "Pay"),
        ('Pay ![seal](seal.png "Seal") [now](data:text/plain;base64,AA==)', "Pay now"),
        ("**Buyer *shall* pay**", "Buyer shall pay"),
        ("see [the policy](https://example.com/terminate).", "see the policy."),
        ("> 1\\. Pay in ~~ten~~ five days<!-- ask\nagain -->", "1. Pay in five days"),
        ("**Buyer shall\r\npay**", "Buyer shall pay"),
    ],
)
def test_markdown_markup_becomes_spaces(tmp_path, markdown, shown):
    (tmp_path / "a.md").write_bytes(markdown.encode())
    text = read_contract(tmp_path / "a.md").text
    assert " ".join(text.split()) == shown
    assert len(text) == len(markdown)


@pytest.mark.parametrize(
    "text",
    ["pay [***] to [***] or [*] of [*]", "By: ____ on ____", "<Company Name>", "2 * 3 * 4, a_b_c"],
)
def test_redactions_and_blanks_are_not_markup(text):
    assert blank_markup(text) == text


@given(st.lists(st.sampled_from([*'*_ \n"()[].#>\\', "**", "pay", "fee", "<b>", "</b>", "~~"])))
def test_words_keep_their_offsets_in_markdown(pieces):
    source = "".join(pieces)
    text = blank_markup(source)
    assert len(text) == len(source)
    assert all(new == old for new, old in zip(text, source, strict=True) if new.isalpha())
