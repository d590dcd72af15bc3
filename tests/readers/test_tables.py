"""Every format gives a table as lines with tabs, which `find_tables` reads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.readers.grid import Cell, table_paragraphs
from spacy_legalcore.readers.html import read_html
from spacy_legalcore.readers.markdown import blank_markup
from spacy_legalcore.tables import find_tables

ROWS = [["Stage", "Due", "Sum"], ["Design", "1 May", "$500"], ["Build", "", "$900"]]


def tables(text):
    return [[[text[a:b] for a, b in row] for row in table] for table in find_tables(text)]


@pytest.mark.parametrize(
    "table",
    [
        "| Stage | Due | Sum |\n|:--|---|--:|\n| **Design** | 1 May | $500 |\n| Build | | $900 |",
        "Stage | Due | Sum\r\n- | - | -\r\nDesign | 1 May | $500\r\nBuild || $900",
        "Stage | Due | Sum\r- | - | -\rDesign | 1 May | $500\rBuild || $900",
        "<table><tr><th>Stage</th><th>Due</th><th>Sum</th></tr><tr>\n\t<td>Design</td>\n"
        "\t<td>1 May</td>\n<td>$500</td>\n</tr><tr><td>Build<td><td>$900</tr></table>",
    ],
)
def test_markdown(table):
    source = f"Pay a | b:\n\n{table}\n\nDone."
    assert tables(blank_markup(source)) == [ROWS]
    assert len(blank_markup(source)) == len(source)


def test_a_filings_spacers_and_sign_cells():
    markup = b"""<table><tr><td>Stage<td>&nbsp;<td>Due<td><td colspan=2>Sum
        <tr><td>Design<td><td>1<br>May<td><td>$<td>500<tr><td colspan=6><hr>
        <tr><td>Build<td><td><td><td><td>$900</table>"""
    assert tables(read_html(markup, None).text) == [ROWS]


def test_merged_cells_and_row_numbers():
    markup = b"""<table><tr><td>No.<td>Due<td>Share<td><tr><td colspan=4>First year
        <tr><td>1.<td rowspan=2>1 May<td>40<td>%<tr><td>2.<td>60<td>%</table>"""
    assert tables(read_html(markup, None).text) == [
        [
            ["No.", "Due", "Share"],
            ["First year", "", ""],
            ["1.", "1 May", "40%"],
            ["2.", "1 May", "60%"],
        ]
    ]


def test_long_cells_and_signature_blocks_keep_their_paragraphs():
    definition = [Cell(["Costs"]), Cell(["means:", "(a) rent; and", "(b) rates."])]
    signatures = [Cell(["Elm Ltd", "By: Ann"]), Cell(["Oak Ltd", "By: Bo"])]
    assert table_paragraphs([definition, signatures]) == [
        "Costs\tmeans:", "(a) rent; and", "(b) rates.", "Elm Ltd", "By: Ann", "Oak Ltd", "By: Bo",
    ]  # fmt: skip


def test_a_box_joins_its_choice():
    rows = [[Cell([box]), Cell(["Pay by card", "Monthly"])] for box in ("☒", "( )")]
    assert table_paragraphs(rows) == ["☒ Pay by card", "Monthly", "( ) Pay by card", "Monthly"]


@pytest.mark.parametrize(
    "gone",
    [
        "~~about ~10~~",
        "<DEL class=old><b>ten</b></DEL>",
        '<span style="text-decoration: line-through">ten <span>long</span> </span>',
        "<div hidden>\nten\n</div>",
    ],
)
def test_markdown_that_is_struck_or_hidden(gone):
    assert blank_markup(f"Pay in {gone} <span>five</span> days").split() == [
        "Pay", "in", "five", "days",
    ]  # fmt: skip


def test_typed_tabs():
    text = "\tPay this.\n\t(a)\tnow\n\t(b)\tlater\nSo:\nDesign work\t$5\nBuild\t\t$9\nRun\t\t\t$1"
    assert tables(text) == [[["Design work", "$5"], ["Build", "$9"], ["Run", "$1"]]]


WORDS = st.lists(st.sampled_from(["fee", "1.", "$", "%", "a\tb", "a\nb", "(a) x"]), max_size=3)


CELLS = st.builds(Cell, WORDS, st.integers(1, 3), st.just(1))


@given(st.lists(st.lists(CELLS, max_size=4), max_size=5))
def test_no_cell_is_lost_or_moved(rows):
    source = "".join(text for row in rows for cell in row for text in cell.paragraphs)
    assert "".join("".join(table_paragraphs(rows)).split()) == "".join(source.split())
