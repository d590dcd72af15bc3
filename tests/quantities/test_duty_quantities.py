from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore import Duty, duty_rows
from spacy_legalcore.annotations.whole_quantities import snap_quantities
from spacy_legalcore.quantities.days import read_day
from spacy_legalcore.tokenizer import blank_pipeline

NLP = blank_pipeline()


def read(words):
    return NLP(f"It is due {words}")[3:]._.parsed_time


@pytest.mark.parametrize(
    ("words", "kind", "amount", "unit", "start"),
    [
        ("within thirty (30) days of delivery", "deadline", 30, "day", "delivery"),
        ("within thirty (40) days of delivery", "deadline", None, "day", "delivery"),
        ("within [***] after each order", "deadline", None, None, "each order"),
        (
            "within 20 days after the end of each month",
            "deadline",
            20,
            "day",
            "the end of each month",
        ),
        ("promptly, but in no event later than 48 hours", "deadline", 48, "hour", None),
        ("by the tenth (10th) day following the audit", "deadline", 10, "day", "the audit"),
        ("within half an hour", "deadline", 0.5, "hour", None),
        ("net 45", "deadline", 45, "day", None),
        ("six months and one day after closing", "deadline", None, "day", "closing"),
        ("not less than 60 nor more than 90 days before expiry", "deadline", 60, "day", "expiry"),
        (
            "not more than 90 days nor less than 60 days before expiry",
            "deadline",
            60,
            "day",
            "expiry",
        ),
        ("within 5 to 10 days", "deadline", 10, "day", None),
        ("before loading", "deadline", None, None, "loading"),
        ("upon signature", "deadline", None, None, "signature"),
        ("on sixty days’ prior written notice", "notice", 60, "day", None),
        ("by giving Buyer 3 months' notice before expiry", "notice", 3, "month", "expiry"),
        ("by notice to Buyer of at least two weeks", "notice", 2, "week", None),
        ("ten days in advance", "notice", 10, "day", None),
        ("upon reasonable notice", "notice", None, None, None),
        ("for two years after termination", "duration", 2, "year", "termination"),
        ("during the six-month period following launch", "duration", 6, "month", "launch"),
        ("during the Term", "duration", None, None, None),
        ("three weeks of vacation", "duration", 3, "week", None),
        ("for at least ten days of training", "duration", 10, "day", None),
        ("from launch until the stock is sold", "duration", None, None, "launch"),
        ("monthly in arrears", "frequency", 1, "month", None),
        ("semi-annually", "frequency", 6, "month", None),
        ("biweekly", "frequency", None, "week", None),
        ("every three months", "frequency", 3, "month", None),
        ("on the first day of each quarter", "frequency", 1, "quarter", None),
        ("no more than once a year", "frequency", 1, "year", None),
        ("twice a year", "frequency", None, "year", None),
        ("promptly after each three-month period", "vague", None, None, "each three-month period"),
        ("within a reasonable time", "vague", None, None, None),
        ("from time to time", "vague", None, None, None),
        ("at any time", "vague", None, None, None),
    ],
)
def test_times(words, kind, amount, unit, start):
    time = read(words)
    assert time[:3] == (kind, amount, unit)
    assert (time.starting_point and time.starting_point.text) == start
    assert time.date is None


def test_business_days_and_direction():
    for words in ("5 Business Days before closing", "five Domestic Business Days prior to closing"):
        time = read(f"at least {words}")
        assert (time.amount, time.business_days, time.before) == (5, True, True)
    assert not read("on or before closing").before


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("by Oct 2nd, 2033", date(2033, 10, 2)),
        ("by 11/30/2033", date(2033, 11, 30)),
        ("on or before 30.11.2033", date(2033, 11, 30)),
        ("by the 9th day of April, 2034", date(2034, 4, 9)),
        ("no later than 5 p.m. on 2033-10-02", date(2033, 10, 2)),
        ("promptly and no later than 2 October 2033", date(2033, 10, 2)),
        ("from 1 May 2030 until 30 April 2031", date(2031, 4, 30)),
        ("within 10 days after 25 May 2030", date(2030, 6, 4)),
        ("ten days before May 5, 2030", date(2030, 4, 25)),
        ("by the first anniversary of May 5, 2030", date(2031, 5, 5)),
        ("within 10 business days after 25 May 2030", None),
        ("by 03/04/2033", None),
        ("from 1 May 2030", None),
        ("by the earlier of closing and 1 May 2030", None),
        ("by 1 May 2030 or closing, whichever is later", None),
        ("within [*] days after 1 May 2030", None),
        ("within some weeks of 1 May 2030", None),
    ],
)
def test_dates(words, expected):
    assert read(words).date == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("$5,000.50", (5000.5, "USD", None, None)),
        ("US$1.2 million", (1_200_000, "USD", None, None)),
        ("C$40k", (40_000, "CAD", None, None)),
        ("£300 per day", (300, "GBP", None, "day")),
        ("EUR 1.250,75", (1250.75, "EUR", None, None)),
        ("€1.500", (None, "EUR", None, None)),
        ("12 500 euros", (12_500, "EUR", None, None)),
        ("RMB800/month", (800, "CNY", None, "month")),
        ("Two Hundred Fifty Thousand Dollars ($250,000)", (250_000, "USD", None, None)),
        ("Two Hundred Dollars ($250)", (None, "USD", None, None)),
        ("Ten and 50/100 Dollars ($10.50)", (10.5, "USD", None, None)),
        ("three million Australian dollars", (3_000_000, "AUD", None, None)),
        ("two dollars and ten cents", (2.1, "USD", None, None)),
        ("fifty cents ($0.50)", (0.5, "USD", None, None)),
        ("$[***]", (None, "USD", None, None)),
        ("$10 to $20", (None, "USD", None, None)),
        ("1.5% per month", (None, None, 1.5, "month")),
        ("one and a half per cent (1½%) per annum", (None, None, 1.5, "year")),
        ("one-half of one percent", (None, None, 0.5, None)),
        ("thirty-three and one-third percent (33.33%)", (None, None, 33.33333333, None)),
        ("25 basis points", (None, None, 0.25, None)),
        ("five percent (6%)", (None, None, None, None)),
    ],
)
def test_amounts(words, expected):
    assert NLP(words)[:]._.parsed_amount == expected


def test_a_bare_dollar_is_the_one_that_the_contract_names():
    assert NLP("$5 is due. Sums are in Canadian dollars.")[:2]._.parsed_amount.currency == "CAD"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("before 1 May 2030", "2030-04-30"),
        ("prior to May 1, 2030", "2030-04-30"),
        ("promptly, and in any case before 1 May 2030", "2030-04-30"),
        ("on or before 1 May 2030", "2030-05-01"),
        ("before 5 p.m. on 1 May 2030", "2030-05-01"),
        ("by close of business on 1 May 2030", "2030-05-01"),
        ("before the tenth day after 1 May 2030", "2030-05-10"),
        ("by the end of September 2028", "2028-09-30"),
        ("before the end of February 2028", "2028-02-29"),
        ("by the end of 2028", "2028-12-31"),
        ("within 15 days after the end of June 2027", "2027-07-15"),
        ("within three months of the end of September 2028", "2028-12-31"),
        ("within two years and six months of 1 May 2030", "2032-11-01"),
        ("by the end of the month in which 3 May 2030 falls", "2030-05-31"),
        ("by the 15th day of the month following 3 May 2030", "2030-06-15"),
        ("at least ten days before 11 May 2030", "2030-05-01"),
        ("more than ten days before 12 May 2030", "2030-05-01"),
        ("within ten days before 11 May 2030", None),
        ("no earlier than ten days after 1 May 2030", None),
        ("at least ten days after 1 May 2030", None),
        ("not before 1 May 2030", None),
        ("on or after 1 May 2030", None),
        ("within 48 business hours of 1 May 2030", None),
        ("by the end of the fiscal year in which 1 May 2030 falls", None),
        ("until 1 May 2030", None),
    ],
)
def test_due_is_the_last_day_on_which_to_act(words, expected):
    due = read(words).due
    assert (due and str(due)) == expected


def test_a_prohibition_is_never_due():
    doc = NLP("sell before 1 May 2030")
    doc._.duties = [
        Duty(m, "other", doc[:1], doc[:1], times=[doc[1:]]) for m in ("obligation", "prohibition")
    ]
    assert [row["due"] for row in duty_rows(doc)] == ["2030-04-30", None]


def test_one_of_two_days_is_not_settled_by_a_span_that_leaves_the_other_out():
    doc = NLP("by 1 May 2030 or on delivery, whichever is later")
    assert doc[:4]._.parsed_time.date is None


def test_days_that_count_from_a_name():
    names = {"start date": date(2027, 3, 10)}.get
    words = "30 days after the end of the month in which the Start Date falls"
    assert read_day(words, names) == date(2027, 4, 30)
    assert read_day("the day before the third anniversary of the Start Date", names) == date(
        2030, 3, 9
    )
    assert read_day("the six-month anniversary of the Start Date", names) == date(2027, 9, 10)
    assert read_day("the Start Date of the lease", names) is None


def test_a_span_only_selects_whole_quantities():
    doc = NLP("pay GBP 24,500 and Nine Hundred Thousand Dollars ($900,000) before 1 May 2030")
    assert doc[4:5]._.parsed_amount.value == 900_000
    cut = Duty(
        "obligation",
        "payment",
        doc[:1],
        doc[:6],
        times=[doc[-3:-1]],
        amounts=[doc[4:5], doc[10:11]],
    )
    duty = snap_quantities(cut)
    whole = "Nine Hundred Thousand Dollars ($900,000)"
    assert [span.text for span in duty.amounts] == ["GBP 24,500", whole]
    assert duty.action.text.endswith(whole)
    assert [span.text for span in duty.times] == ["before 1 May 2030"]


WORDS = (
    "within 0 3 1/0 ten half third days of each after before until notice [*] $ % . , ( May 2030"
)


@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "²", "9" * 40]), min_size=1, max_size=9))
def test_any_words_are_read_without_an_error(words):
    span = NLP(" ".join(words))[:]
    assert span._.parsed_time.kind in ("deadline", "notice", "duration", "frequency", "vague")
    assert None in (span._.parsed_amount.value, span._.parsed_amount.percentage)
