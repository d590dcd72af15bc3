from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import LegalCoreError
from spacy_legalcore.quantities.calendars import shift_date
from spacy_legalcore.quantities.numbers import parse_number
from spacy_legalcore.quantities.periods import Period, find_periods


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
        ("two (2) years and six (6) months", Period(30, "month"), "P30M"),
        ("3 years, 4 months", Period(40, "month"), "P40M"),
        ("one week and two days", Period(9, "day"), "P9D"),
        ("one year and one day", Period(None, "day"), None),
        ("six months less one week", Period(None, "week"), None),
        ("1.000 days", Period(None, "day"), None),
        ("one thousand (1.000) days", Period(1000, "day"), "P1000D"),
        ("1½ years", Period(1.5, "year"), "P1.5Y"),
        ("two and one-half (2 1/2) months", Period(2.5, "month"), "P2.5M"),
        ("fourty-five days", Period(45, "day"), "P45D"),
        ("48 business hours", Period(48, "hour", True), "PT48H"),
        ("a year", Period(1, "year"), "P1Y"),
        ("a fortnight", Period(2, "week"), "P2W"),
        ("2 quarters", Period(2, "quarter"), "P6M"),
        ("48 hours", Period(48, "hour"), "PT48H"),
        ("thirty (60) days", Period(None, "day"), None),
        ("31-60 days", Period(None, "day"), None),
        ("two (2) to three (3) weeks", Period(None, "week"), None),
        ("[***] days", Period(None, "day"), None),
        ("____ months", Period(None, "month"), None),
    ],
)
def test_spellings(words, period, iso):
    text = f"Within {words} after notice."
    (match,) = find_periods(text)
    assert (text[match.start : match.end], match.period, match.period.iso) == (words, period, iso)


@pytest.mark.parametrize(
    "text",
    [
        "each year",
        "$5 daily",
        "3 yearly fees",
        "the 3rd day of May",
        "$5 a month",
        "the 2027 calendar year",
        "one quarter of it",
        "the thirty-sixth month",
        "1.4 Business Day",
        "2.3 DAY",
        "a 30/360 day basis",
        "9 Half Day Lane",
        "at 09.30 hours",
        "made this 14 day of March",
        "dated 14 DAY OF MARCH",
        "signed this ____ day of ______",
        "by the 5 business day of each month",
        "Pumps 40 Days in the year 365",
        "Year 1 500 Year 2 750",
        "[***] Year 3 [***]",
        "•  Year-to-Date Fees",
        "Plan K-12 0 Quarters Wiring",
        "if it comes on a working day and a copy follows",
        "leave passes from one year into the next",
        "credit passes from one Contract Year to another",
        "on the next\n\nPage 3\n\nworking day",
        "in that\n<PAGE> 6\n\ncalendar month",
        "Bo pays.\n\n9 HOURS OF BUSINESS\n\nBo opens at nine.",
    ],
)
def test_no_period(text):
    assert find_periods(text) == []


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("within one (1) day of receipt", 1),
        ("within sixty (60) day of delivery", 60),
        ("within 10 days of March 1", 10),
        ("the 30 day period", 30),
        ("by April 15 or 30 days after delivery", 30),
        ("under Section 3 or 10 days later", 10),
        ("on May 1, 30 days after delivery", 30),
        ("Paint the hall 12 Months 14 Replace the doors", 12),
        ("at most 200 hours in the year 2027", 200),
        ("Priority 1 - 4 hours", 4),
        ("Year 2 - 15 days", 15),
        ("Level 2 8 hours", 8),
        ("for 2 5 year terms", 5),
        ("on the home page 30 days before", 30),
        ("PAY WITHIN\n10 DAYS OF RECEIPT", 10),
        ("extended from one year to two years", 1),
        ("from one month prior to the next renewal", 1),
        ("within 2 1 days", None),
    ],
)
def test_periods_that_resemble_dates_and_labels(text, amount):
    assert find_periods(text)[0].period.amount == amount


@pytest.mark.parametrize(
    "words",
    [
        *("52 or 53 weeks", "one, two, three or six months", "5,10, 15 years", "3- or 6-month"),
        "3 - 5 weeks",
        *(
            "thirty (30), sixty (60), or ninety (90) days",
            "3~5 days",
            "365/366 days",
            "three and six months",
        ),
    ],
)
def test_several_numbers_with_one_unit_have_no_amount(words):
    text = f"Choose {words} now."
    ((start, end, period),) = find_periods(text)
    assert (text[start:end], period.amount) == (words, None)


@pytest.mark.parametrize(
    "text",
    ["Plan: year 1 year 2 year 3", "Go. 6.4 HOURS OF WORK.", "for each\n\n12\n\ncalendar year"],
)
def test_the_number_of_a_column_a_heading_or_a_page_is_no_period(text):
    assert find_periods(text) == []


def test_a_choice_has_no_last_chance_as_a_range_has():
    found = find_periods("in 30 or 60 days, not 30 to 60 days", whole_ranges=False)
    assert [match.period.amount for match in found] == [None, 60]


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
    assert find_periods(f"for {amount:,} {unit}s.")[0].period == Period(amount, unit)


@pytest.mark.parametrize(
    ("calendar", "start", "expected"),
    [
        ("HK", "2027-03-25", "2027-03-30"),
        ("JP", "2027-12-30", "2028-01-04"),
        ("SE", "2027-12-23", "2027-12-27"),
        ("GB-SCT", "2027-07-30", "2027-08-03"),
        ("XSTO", "2023-12-22", None),
        ("US", "2150-12-23", None),
        ("IN-MH", "2060-03-01", None),
        ("CN", "2040-03-01", None),
        ("IE", "2027-03-25", None),
    ],
)
def test_business_days_come_from_a_complete_calendar(calendar, start, expected):
    day = shift_date(date.fromisoformat(start), Period(1, "day", True), calendar=calendar)
    assert (day and str(day)) == expected


@pytest.mark.parametrize(
    ("name", "choice"), [("GB", "GB-ENG"), ("uk", "-ENG"), ("CH", "CH-ZH"), ("DE-XX", "DE-BY")]
)
def test_a_country_whose_regions_differ_is_refused(name, choice):
    with pytest.raises(LegalCoreError, match=choice):
        shift_date(date(2027, 1, 1), Period(1, "day", True), calendar=name)
