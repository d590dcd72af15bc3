from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.quantities.dates import find_dates, infer_day_first, parse_date


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Sept 1st, 2031", "2031-09-01"),
        ("Sep. 1 2031", "2031-09-01"),
        ("MARCH 3,2027", "2027-03-03"),
        ("March\n  3, 2027", "2027-03-03"),
        ("12/31/2031", "2031-12-31"),
        ("31.12.2031", "2031-12-31"),
        ("4/4/27", "2027-04-04"),
        ("2031-02-03", "2031-02-03"),
        ("3rd day of May, 2027", "2027-05-03"),
        ("3rd__ day of __May__, 2027", "2027-05-03"),
        ("twenty-first day of May in the year two thousand and nine", "2009-05-21"),
        ("last day of February 2028", "2028-02-29"),
        ("1 March 2027", "2027-03-01"),
        ("1st of March, 2027", "2027-03-01"),
        ("01-Mar-27", "2027-03-01"),
        ("03/04/2027", None),
        ("March 2027", None),
        ("March 1", None),
        ("1 March", None),
        ("February 30, 2027", None),
        ("March __, 2027", None),
        ("March [***], 2027", None),
        ("March 3, 20__", None),
        ("____ day of ______, 2027", None),
        ("________, 2027", None),
    ],
)
def test_spellings(words, expected):
    text = f"It is due on the {words}, at noon."
    (match,) = find_dates(text)
    assert text[match.start : match.end] == words
    assert match.value == (expected and date.fromisoformat(expected))


@pytest.mark.parametrize(
    "text",
    ["Section 3.2.10 applies", "Clause 5 may apply", "may 30 days later", "call 555-12-31", "1/2"],
)
def test_other_numbers_are_no_dates(text):
    assert find_dates(text) == []


def test_a_number_before_the_month_is_not_its_day():
    assert parse_date("Amendment No. 2 May 5, 2027") == date(2027, 5, 5)


def test_the_order_of_figures():
    assert parse_date("03/04/2027", day_first=True) == date(2027, 4, 3)
    assert parse_date("03/04/2027", day_first=False) == date(2027, 3, 4)
    assert infer_day_first("03/04/2027 and 25/04/2027") is True
    assert infer_day_first("Dates are MM/DD/YYYY.") is False
    assert infer_day_first("03/04/2027") is None
    assert infer_day_first("04/25/2027 and 25/04/2027") is None


@given(
    st.dates(date(1950, 1, 1), date(2150, 1, 1)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y-%m-%d", "%d/%m/%Y", "%A, %d day of %B %Y"]),
)
def test_a_written_date_is_read_back(day, form):
    assert parse_date(f"by {day.strftime(form)}.", day_first=True) == day


@given(st.lists(st.sampled_from(["May", "1", "2027", ",", " ", "/", "__", "day of", "[*]", "th"])))
def test_matches_lie_in_order_in_the_text(pieces):
    text = "".join(pieces)
    found = find_dates(text)
    assert all(0 <= match.start < match.end <= len(text) for match in found)
    assert [match.start for match in found] == sorted(match.start for match in found)
