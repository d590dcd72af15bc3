from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import LegalCoreError
from spacy_legalcore.quantities.calendars import shift_date
from spacy_legalcore.quantities.periods import Period, find_periods, parse_number, parse_period


@pytest.mark.parametrize(
    ("words", "period", "iso"),
    [
        ("thirty (30) business days", Period(30, "day", True), "P30D"),
        ("30 (thirty) calendar days", Period(30, "day"), "P30D"),
        ("one hundred and eighty days", Period(180, "day"), "P180D"),
        ("One Hundred Twenty (120) Days", Period(120, "day"), "P120D"),
        ("twenty-four-month", Period(24, "month"), "P24M"),
        ("one (1)-year", Period(1, "year"), "P1Y"),
        ("two (2) additional years", Period(2, "year"), "P2Y"),
        ("two and a half years", Period(2.5, "year"), "P2.5Y"),
        ("2 and a half years", Period(2.5, "year"), "P2.5Y"),
        ("a year and a half", Period(1.5, "year"), "P1.5Y"),
        ("half an hour", Period(0.5, "hour"), "PT0.5H"),
        ("half\n  an hour", Period(0.5, "hour"), "PT0.5H"),
        ("half-an-hour", Period(0.5, "hour"), "PT0.5H"),
        ("one-half hour", Period(0.5, "hour"), "PT0.5H"),
        ("five Domestic Business Days", Period(5, "day", True), "P5D"),
        ("three (3) Euro-Dollar Business Days", Period(3, "day", True), "P3D"),
        ("two New York Banking Days", Period(2, "day", True), "P2D"),
        ("a year", Period(1, "year"), "P1Y"),
        ("a fortnight", Period(2, "week"), "P2W"),
        ("2 quarters", Period(2, "quarter"), "P6M"),
        ("48 hours", Period(48, "hour"), "PT48H"),
        ("thirty (60) days", Period(None, "day"), None),
        ("[***] days", Period(None, "day"), None),
        ("____ months", Period(None, "month"), None),
    ],
)
def test_spellings(words, period, iso):
    text = f"Within {words} after notice."
    (match,) = find_periods(text)
    assert (text[match.start : match.end], match.period, match.period.iso) == (words, period, iso)


@pytest.mark.parametrize("text", ["each year", "$5 daily", "3 yearly fees", "the 3rd day of May"])
def test_no_period(text):
    assert parse_period(text) is None


def test_numbers():
    words = ["1,000", "forty-five", "Third", "21st", "a hundred", "five ten", "some"]
    assert list(map(parse_number, words)) == [1000, 45, 3, 21, 100, None, None]


def test_months_end_where_the_calendar_does():
    assert shift_date(date(2028, 1, 31), Period(1, "month")) == date(2028, 2, 29)
    assert shift_date(date(2029, 2, 28), Period(60, "day"), before=True) == date(2028, 12, 30)
    assert shift_date(date(2028, 1, 1), Period(1.5, "year")) == date(2029, 7, 1)


@pytest.mark.parametrize(
    "period", [Period(None, "day"), Period(1.5, "month"), Period(5, "hour"), Period(9999, "year")]
)
def test_a_period_that_gives_no_date(period):
    assert shift_date(date(2028, 1, 1), period) is None


def test_business_days_need_a_calendar():
    friday, period = date(2027, 7, 2), Period(1, "day", True)
    assert shift_date(friday, period) is None
    assert shift_date(friday, period, calendar="US") == date(2027, 7, 6)
    assert shift_date(friday, period, calendar="GB-ENG") == date(2027, 7, 5)
    assert shift_date(friday, period, calendar=lambda day: day.weekday() < 6) == date(2027, 7, 3)
    with pytest.raises(LegalCoreError, match="Unknown calendar"):
        shift_date(friday, period, calendar="Atlantis")
    with pytest.raises(LegalCoreError, match="no business day"):
        shift_date(friday, period, calendar=lambda day: False)


@given(st.integers(0, 9999), st.sampled_from(["day", "week", "month", "year"]))
def test_figures_are_read_back(amount, unit):
    assert parse_period(f"for {amount:,} {unit}s.") == Period(amount, unit)
