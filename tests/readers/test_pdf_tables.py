from io import BytesIO

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from spacy_legalcore.readers.pdf import read_pdf
from tests.readers.test_pdf import column, paragraphs

LEAD, AFTER = "The Buyer shall pay these sums:", "Late sums bear interest."
PAYMENTS = [
    ["Stage", "Due", "Sum"],
    ["Design of the new hall and of the road that leads to it", "1 March 2027", "$12,000"],
    ["Build", "", "$30,000"],
    ["Handover", "Within ten days after the Buyer accepts the works", "$8,000"],
    ["Repairs. Every Fault Found In The First Year", "1 May 2028", "$900"],
]
TERMS = [
    [
        "“Costs”",
        "means the rent, the rates and every other sum that the Tenant owes " * 2 + "here.",
    ],
    [
        "“Late Payment Interest Rate”",
        "means four per cent a year above the base rate " * 2 + "then.",
    ],
    ["“Term”", "means five years."],
]
LINES = {
    "none": [],
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "level": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
}


def typeset(rows, widths, style):
    def text(words):
        return Paragraph(words, getSampleStyleSheet()["Normal"])

    output = BytesIO()
    table = Table([list(map(text, row)) for row in rows], widths, style=style)
    SimpleDocTemplate(output).build([text(LEAD), table, text(AFTER)])
    return read_pdf(output.getvalue()).text.split("\n\n")


@pytest.mark.parametrize("lines", LINES)
@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize(("rows", "widths"), [(PAYMENTS, [150, 150, 80]), (TERMS, [110, 320])])
def test_each_row_is_a_line(rows, widths, align, lines):
    style = [*LINES[lines], ("VALIGN", (0, 0), (-1, -1), align)]
    assert typeset(rows, widths, style) == [LEAD, *map("\t".join, rows), AFTER]


@pytest.mark.parametrize("lines", LINES)
def test_a_table_over_several_pages(lines):
    rows = [[f"Lot {n}", f"{n % 28 + 1} May 2027", f"${n}00"] for n in range(1, 80)]
    assert typeset(rows, [150, 150, 80], LINES[lines]) == [LEAD, *map("\t".join, rows), AFTER]


def test_a_typed_table():
    lines = [
        LEAD,
        "Stage           Due          Sum",
        "Design of the   1 May       $500",
        "new hall",
        "Build           1 June    $9,000",
        AFTER,
    ]
    rows = ["Stage\tDue\tSum", "Design of the new hall\t1 May\t$500", "Build\t1 June\t$9,000"]
    assert paragraphs(column(lines)) == [LEAD, *rows, AFTER]


@pytest.mark.parametrize(
    "lines",
    [
        ["(a)     pay the rent;", "(b)     pay the rates."],
        ["Rent is due.  Pay it.", "Fees are due.  Pay them."],
        ["Elm Ltd          Oak Ltd", "By: Ann          By: Bo"],
    ],
)
def test_other_gaps_make_no_table(lines):
    assert "\t" not in "".join(paragraphs(column(lines)))
