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
        ("<p>in 30<sup><a href=#n>2</a></sup> days, 5 m<sup>2</sup>", ["in 30 days, 5 m²"]),
        ("<p>in 30<span style='vertical-align:super'>2</span> days", ["in 30 days"]),
        ("<p>1<sup>1</sup>/<sub>2</sub>%", ["1 1/2%"]),
        ("in <select><option>30<option selected>60<option>90</select> days", ["in 60 days"]),
        ("in<select><optgroup><option>30<option>60</optgroup></select>days", ["in 30 days"]),
        ("<select multiple><option selected>a<option>b<option selected>c</select>", ["a, c"]),
        ("<s><p>Pay $5.</p></s><font style='display:none'><p>no</p></font><p>Keep", ["Keep"]),
        ("<p>One <strike>old</p><p>older</strike> two", ["One", "two"]),
        ("<pre><TABLE>\n<S>   <C>\nFee  5\n</TABLE></pre>Pay", ["Fee 5", "Pay"]),
        ("<p style='white-space:pre-wrap'>1. Fees\n\n(a) pay", ["1. Fees", "(a) pay"]),
        ("<p style='display:flex'><span>1.2</span><span>30 days</span>", ["1.2 30 days"]),
        ("<p style='display:flex'><span>1.2</span>30 days", ["1.2 30 days"]),
        ("<p style='display:flex'><b>Design</b><b>$5</b>", ["Design\t$5"]),
        ("<p style='display:flex;flex-direction:column'><b>One</b><b>Two</b>", ["One", "Two"]),
        ("<ol type=a start=27><li>x<li>y", ["aa. x", "ab. y"]),
        ("<p>the <q>Fee</q>", ["the “Fee”"]),
        ("<font>" * 2000 + "Pay", ["Pay"]),
        ("<pre>1. Buyer\n   pays.\n\n2. Done.</pre>", ["1. Buyer\npays.", "2. Done."]),
    ],
)
def test_text_is_what_a_browser_shows(read, markup, expected):
    assert read(markup) == expected


@pytest.mark.parametrize(
    "css",
    [
        ".old { text-decoration: line-through }",
        "P > SPAN.old, #none { TEXT-DECORATION-LINE: underline line-through; color: red }",
        "<!-- @media screen { [class~=old] { display: none } } -->",
        "span { text-decoration: line-through } .new { text-decoration: none }",
        ".old { visibility: hidden !important } p .old { visibility: visible } a:: { }",
        ".old { display: none } @media print { .new { display: none } }",
    ],
)
def test_style_sheets_strike_and_hide(read, css):
    body = "<p>Pay in <span class='x old'>ten <b>long</b></span> <span class=new>five</span> days"
    assert read(f"<style>{css}</style>{body}") == ["Pay in five days"]


LISTS = "<ol><li>A<ol><li><p>B</p><li>C</ol><li>D<ol><li>E</ol></ol>"


@pytest.mark.parametrize(
    ("css", "body", "expected"),
    [
        (
            "ol { counter-reset: n } li { display: block }"
            "li:before { counter-increment: n; content: counters(n, '.') }",
            LISTS,
            "1. A|1.1 B|1.2 C|2. D|2.1 E",
        ),
        (
            "li::marker { content: counters(list-item, '.') '. ' }",
            LISTS,
            "1. A|1.1. B|1.2. C|2. D|2.1. E",
        ),
        ("ol ol { list-style: lower-roman inside }", LISTS, "1. A|i. B|ii. C|2. D|i. E"),
        (
            "body { counter-reset: a 3 } h2 { counter-increment: a; counter-reset: b }"
            "h2::before { content: 'Article ' counter(a, upper-roman) }"
            "p::before { counter-increment: b; content: counter(a) '.' counter(b) '\\a0' }",
            "<h2>A</h2><p>B<p hidden>X<p>C<h2>D</h2><p>E",
            "Article IV A|4.1 B|4.2 C|Article V D|5.1 E",
        ),
        ("p::before { content: attr(data-n) }", "<p data-n='(b)'>A", "(b) A"),
    ],
)
def test_style_sheets_number_clauses(read, css, body, expected):
    assert read(f"<style>{css}</style>{body}") == expected.split("|")


@pytest.mark.parametrize(
    ("markup", "encoding", "cause"),
    [
        (b"<link rel=stylesheet href=a.css><p>Pay", None, "linked style sheet"),
        (b"<p>Pay<iframe src=terms.html></iframe>", None, "a frame"),
        (b"<p>Signed<img src=page.png height=900>", None, "a picture may hold text"),
        (b"<p>Pay in <font color=red>ten</font> five days", None, "red text"),
        (b"<p>Pay <font color=white>nothing</font>", None, "not shown"),
        (b"<p>Pay 10<sup>6</sup> yen", None, 'raised "6" after "10"'),
        (b"<meta charset=koi8-r><p>Pay \xf0", "cp1252", "declares koi8-r"),
    ],
)
def test_warnings(markup, encoding, cause):
    (warning,) = read_html(markup, encoding).warnings
    assert cause in warning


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
        "Bolts\tEach $5",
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
    for label in ("l1", "iso8859-1", "us-ascii"):
        assert read(f"<!-- <meta charset=utf-8> --><meta charset={label}>{text}", "cp1252") == [
            "“café”"
        ]
    assert read(text, "utf-16") == read(f"<!-- <meta charset=l1> -->{text}") == ["“café”"]
    with pytest.raises(FormatError, match="--encoding"):
        read(text, "cp1252")


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (WRAPPER.format("<p>One") * 2, "filing of 2 documents"),
        (WRAPPER.format("<PDF>\nbegin 644 a.pdf"), "PDF or picture"),
        ("<img src=page1.jpg>", "scanned: it"),
        ("<div>" * 2100 + "Pay", "nested too deeply"),
        ("<style>" + "p:not(.a){color:red}" * 1000 + "</style>" + "<p>a" * 2100, "too many rules"),
    ],
    ids=range(5),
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
