import pytest
from spacy.tokens import DocBin

from spacy_legalcore import duty_rows
from spacy_legalcore.readers import read_contract
from spacy_legalcore.table_duties import spread_over_tables

LEAD_IN = "1. Fees. Buyer shall pay the following amounts:"
GRID = [
    ["Stage", "Amount", "Due date"],
    ["Plans", "$1,200", "1 March 2027"],
    ["Walls", "$3,000", "1 June 2027"],
    ["Total", "$4,200", ""],
]
EXPECTED = [("Buyer", "pay", "2027-03-01", [1200]), ("Buyer", "pay", "2027-06-01", [3000])]
PAY = {"modality": "obligation", "action": "*pay*", "party": "Buyer"}


def lines(grid, gap="\n\n"):
    return gap.join(map("\t".join, grid))


def brief(doc):
    return [
        (row["party"], row["trigger"], row["due"], [own["value"] for own in row["amounts"]])
        for row in duty_rows(doc)
    ]


@pytest.fixture
def spread(with_duties):
    def run(lead_in, table, *specs):
        doc = with_duties(f"{lead_in}\n\n{table}\n\n2. Law. Ohio law governs.", *specs)
        doc._.duties = spread_over_tables(doc, doc._.duties)
        return doc

    return run


@pytest.mark.parametrize(
    "table",
    [
        lines(GRID),
        lines(GRID, "\n"),
        lines(GRID[1:]),
        lines([*GRID[:2], *GRID[:1], *GRID[2:]]),
        lines([row[::-1] for row in GRID[:3]]),
        lines(zip(*GRID[:3], strict=True)),
        "Table 1: Stages\n\n" + lines(GRID),
        "No.\tFee (USD)\tDue\n1\t1,200\t1 March 2027\n2\t3,000\t1 June 2027",
        "Date\tBalance\tSum\n1 March 2027\t$3,000\t$1,200\n1 June 2027\t$0\t$3,000",
        "Start\tSum\tEnd\n1 May 2026\t$1,200\t1 March 2027\n2 May 2026\t$3,000\t1 June 2027",
    ],
)
def test_each_row_has_its_own_date_and_sum(spread, table):
    mixed_up = PAY | {"times": ["1 March 2027"], "amounts": ["3,000"]}
    assert brief(spread(LEAD_IN, table, mixed_up)) == EXPECTED


def test_a_choice_of_days_unsettles_only_its_own_row(spread):
    table = "$1,200\t1 March 2027\n$3,000\t1 June 2027 or delivery, whichever is later"
    assert brief(spread(LEAD_IN, table, PAY)) == [EXPECTED[0], ("Buyer", "pay", None, [3000])]


def test_figures_in_thousands_get_no_value(spread):
    table = "Fee, in thousands ($)\tDue\n12\t1 March 2027"
    assert brief(spread(LEAD_IN, table, PAY)) == [("Buyer", "pay", "2027-03-01", [])]


def test_rows_share_the_condition_and_say_what_they_are_for(spread):
    lead_in = "If the work passes, Buyer shall pay $4,200 as set out below. Tax is extra."
    duty = PAY | {"conditions": ["If the work passes"], "amounts": ["$4,200"]}
    doc = spread(lead_in, lines(GRID), duty)
    assert brief(doc) == EXPECTED
    assert [[span.text for span in own.conditions + own.qualifiers] for own in doc._.duties] == [
        ["If the work passes", "Plans"],
        ["If the work passes", "Walls"],
    ]


def test_service_levels_and_times_in_words(spread):
    table = "Fault\tTime to fix\nOutage\t4 hours\nTypo\tNext release"
    doc = spread(
        "Host shall fix faults as follows:", table, PAY | {"action": "*fix*", "party": "Host"}
    )
    assert [[time.text for time in duty.times] for duty in doc._.duties] == [
        ["4 hours"],
        ["Next release"],
    ]


def test_a_date_that_a_period_counts_from_is_not_the_due_date(spread):
    lead_in = "Buyer shall pay within 30 days after each date below:"
    doc = spread(
        lead_in, lines(GRID[1:]), PAY | {"times": ["within 30 days after each date below"]}
    )
    assert brief(doc) == [("Buyer", "pay", None, [1200]), ("Buyer", "pay", None, [3000])]


def test_a_row_that_is_a_sentence_keeps_to_its_own_cells(spread):
    table = "Buyer shall pay.\t$1,200\t1 March 2027\nSeller shall sign.\t\t1 June 2027"
    sign = PAY | {"action": "*sign*", "party": "Seller", "amounts": ["$1,200"]}
    doc = spread("The steps are these:", table, PAY | {"times": ["1 June 2027"]}, sign)
    assert brief(doc) == [EXPECTED[0], ("Seller", "sign", "2027-06-01", [])]


@pytest.mark.parametrize(
    ("lead_in", "table"),
    [
        ("Buyer shall pay by cheque.", lines(GRID)),
        ("Buyer shall pay by cheque. Past orders were as follows:", lines(GRID)),
        ("Buyer shall pay into this account:", "Bank\tQuay Bank\nHolder\tAnn Oak"),
    ],
)
def test_a_table_that_lists_no_duties_adds_none(spread, lead_in, table):
    assert brief(spread(lead_in, table, PAY)) == [("Buyer", "pay", None, [])]


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_from_a_file_to_its_rows(nlp, tmp_path, suffix):
    markdown = [GRID[0], ["---"] * 3, *GRID[1:]]
    cells = ("".join(f"<td>{cell}" for cell in row) for row in GRID)
    texts = {
        ".md": f"{LEAD_IN}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in markdown),
        ".html": f"<p>{LEAD_IN}</p><table><tr>{'<tr>'.join(cells)}</table>",
    }
    path = (tmp_path / "fees").with_suffix(suffix)
    path.write_text(texts[suffix], encoding="utf-8")
    assert brief(nlp(read_contract(path).text)) == EXPECTED


def test_rows_that_share_a_trigger_survive_storage(spread):
    doc = spread(LEAD_IN, lines(GRID), PAY)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    assert brief(stored) == EXPECTED
