import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.records import EventRow
from spacy_legalcore.report.spreadsheet import CSV_HEADER, csv_rows


def line_for(source="a.txt", **fields):
    return csv_rows(
        {"source": source, "events": [dict.fromkeys(EventRow.__annotations__) | fields]}
    )


def row_for(**fields):
    (row,) = csv.DictReader([CSV_HEADER.removeprefix("\ufeff"), line_for(**fields)])
    return row


def test_the_columns_keep_their_stored_order():
    assert CSV_HEADER == (
        "\ufeffsource,section,section_title,page,party,modality,text,deadline,deadline_amount,"
        "deadline_unit,deadline_day_type,deadline_start,clause,clause_cut,cluster,score,"
        "link_score,start,end,antecedent_offset,clause_offset\r\n"
    )


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t\r @SUM(A1)", "'@SUM(A1)"),
        ("- pay the fee", "'- pay the fee"),
        ("＝1", "'＝1"),
        ("fee;=1+1", "fee;'=1+1"),
        ('pay "net",\r\nor 1+1=2', 'pay "net", or 1+1=2'),
        ("pay\0", "pay\\x00"),
    ],
)
def test_contract_text_stays_text(text, cell):
    assert row_for(clause=text, party=text)["clause"] == row_for(party=text)["party"] == cell


@pytest.mark.parametrize(
    ("label", "cell"),
    [("3.1", "3.1"), ("10", "10"), ("3.10(a)", "3.10(a)"), ("3.10", "'3.10"), ("(1)", "'(1)")],
)
def test_a_label_is_guarded_only_where_excel_would_change_it(label, cell):
    assert row_for(section=label)["section"] == cell


@given(st.text('=+-@;," \t\r\n\x85a1'))
def test_no_cell_starts_a_formula_with_either_separator(text):
    (line,) = line_for(text, clause=text).splitlines()
    for separator in ",;":
        (cells,) = csv.reader([line], delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
