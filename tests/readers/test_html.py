import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers import read_contract
from spacy_legalcore.readers.html import read_html

WRAPPER = (
    "<DOCUMENT>\n<TYPE>EX-10.1\n<SEQUENCE>2\n<FILENAME>a.htm\n<TEXT>\n{}\n</TEXT>\n</DOCUMENT>"
)


@pytest.fixture
def read(tmp_path):
    def read(markup, saved_as="utf-8", **options):
        (tmp_path / "a.HTM").write_bytes(markup.encode(saved_as))
        return read_contract(tmp_path / "a.HTM", **options).text.split("\n\n")

    return read


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<p>Buyer\r\n  shall&nbsp;&nbsp;p<b>ay</b>.<p>&#147;Fee&#148;",
            ["Buyer shall pay.", "“Fee”"],
        ),
        ("One<br>Two<br> <br>Three", ["One\nTwo", "Three"]),
        ("<p>Pay <del>ten</del><ins>five</ins><strike>six</strike> days", ["Pay five days"]),
        ("<p>Pay<p style='DISPLAY: none'>no</p><script>no</script><!--no-->now", ["Pay", "now"]),
        ("<body><p>One</p></body></html><p>Two</p>", ["One", "Two"]),
        ("<p>&lt;script&gt; termi&shy;nate", ["<script> terminate"]),
        ("<p>$30<sup>1</sup> on the 1<sup>st</sup>", ["$30 on the 1st"]),
        ("<span>1.</span><font style='padding-left:9pt'>Fees</font>", ["1. Fees"]),
        ("<span style='display:inline-block'>(a)</span>pay", ["(a) pay"]),
        ("<div style='float:left'>(a)</div><div>pay</div>", ["(a) pay"]),
        ("<p><input type=checkbox checked> Pay <input value=5>", ["☒ Pay 5"]),
        ("<font>" * 500 + "Pay", ["Pay"]),
        ("<pre>1. Buyer\n   pays.\n\n2. Done.</pre>", ["1. Buyer\npays.", "2. Done."]),
    ],
)
def test_text_is_what_a_browser_shows(read, markup, expected):
    assert read(markup) == expected


def test_edgar_wrapper_is_not_text(read):
    page = "<html><head><title>ex10</title></head><body><p>Buyer shall pay.</p></body></html>"
    assert read(WRAPPER.format(page)) == ["Buyer shall pay."]


def test_plain_text_in_an_edgar_wrapper(read):
    text = "Buyer shall\n\n  -1-\n<PAGE>\n\npay.\n\n<TABLE>\n<S>  <C>\nFee  5\n</TABLE>"
    assert read(WRAPPER.format(text)) == ["Buyer shall pay.", "Fee 5"]


def test_tables(read):
    markup = """<table><tr><td>&nbsp;<td><p>2.<td>(a)<td><p>Buyer pays.<p>Seller ships.
        <tr><th>Item<th>Price<tr><td>Bolts<td><table><tr><td>Each<td>$5</table></table>After"""
    assert read(markup) == [
        "2. (a) Buyer pays.",
        "Seller ships.",
        "Item\tPrice",
        "Bolts\tEach\t$5",
        "After",
    ]


def test_lists(read):
    markup = """<ol start=3><li><p>Fees<ol type=a><li>pay<li value=5>file<li>keep</ol>
        <li>Term<ol style="list-style-type: upper-roman" reversed><li>x<li>y</ol></ol>
        <ul><li>z</ul><ol style="list-style:none"><li>(a) typed</ol>"""
    assert read(markup) == [
        "3. Fees", "a. pay", "e. file", "f. keep", "4. Term", "II. x", "I. y", "• z", "(a) typed",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "page_break",
    ["<hr>", "<div style='PAGE-BREAK-BEFORE: always'></div>", "<p style='break-after:page'></p>"],
)
def test_a_page_break_does_not_break_a_sentence(read, page_break):
    pages = ["Buyer shall pay the", "Fees and then", "file a report.", "2. Term"]
    markup = page_break.join(
        f"<p>{text}</p><table><tr><td><td>{n}</table><p>Private</p>"
        for n, text in enumerate(pages, 1)
    )
    assert read(markup) == ["Buyer shall pay the Fees and then file a report.", "2. Term"]


def test_encodings(read):
    text = "<p>“café”</p>"
    assert read(text) == read(text, "utf-8-sig") == ["“café”"]
    assert read(f"<meta charset=iso-8859-1>{text}", "cp1252") == ["“café”"]
    assert read(f"<?xml version='1.0' encoding='utf-8'?><html>{text}</html>") == ["“café”"]
    assert read(f"<meta charset=utf-8>{text}", "utf-16", encoding="utf-16") == ["“café”"]
    with pytest.raises(FormatError, match="--encoding"):
        read(text, "cp1252")


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (WRAPPER.format("<p>One") * 2, "filing of 2 documents"),
        (WRAPPER.format("<PDF>\nbegin 644 a.pdf"), "PDF or picture"),
        ("<img src=page1.jpg>", "scanned: it"),
        ("<div>" * 5000 + "Pay", "nested too deeply"),
    ],
    ids=range(4),
)
def test_refusals(read, markup, cause):
    with pytest.raises(FormatError, match=cause):
        read(markup)


def test_nothing_is_fetched(read, tmp_path):
    (tmp_path / "other.txt").write_text("Elsewhere")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        paragraphs = read(
            f"<!DOCTYPE html SYSTEM '{url}'><link rel=stylesheet href={url}><img src={url}>"
            f"<iframe src={(tmp_path / 'other.txt').as_uri()}></iframe><p>Pay"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert paragraphs == ["Pay"]


TAGS = ["p", "div", "table", "tr", "td", "ol", "ul", "li", "pre", "b", "br", "body", "html"]


@given(
    st.lists(st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")]), max_size=30)
)
def test_no_word_is_lost_in_tag_soup(tags):
    markup = "".join(f"{tag} word{n} " for n, tag in enumerate(tags))
    words = [word for word in read_html(markup.encode(), None).text.split() if "word" in word]
    assert sorted(words) == sorted(f"word{n}" for n in range(len(tags)))
