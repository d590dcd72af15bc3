from datetime import date

import pytest

from spacy_legalcore.annotations.due_dates import due_date

PARTIES = 'between Oak Ltd ("Seller") and Elm Inc. ("Buyer")'
OPENING = f'This Agreement is made as of March 1, 2027 (the "Effective Date") {PARTIES}.\n\n'


@pytest.mark.parametrize(
    ("text", "signed", "effective"),
    [
        (
            f"This Agreement is dated May 3, 2027, effective 1 June 2027, {PARTIES}.",
            "05-03",
            "06-01",
        ),
        (f"This Agreement is made this 3r d day of May, 2027 {PARTIES}.", "05-03", "05-03"),
        (
            "This Lease, which amends the Lease dated 2 May 2020, is "
            f"made on 3 May 2027 {PARTIES}.",
            "05-03",
            "05-03",
        ),
        (
            f"This Agreement is {PARTIES}.\n\nEffective Date: 2027-06-01\n\nBy: Ann Date: 5/23/27",
            "05-23",
            "06-01",
        ),
        (
            f'This Agreement is {PARTIES}. "Effective Date" means the '
            "date of the last signature.\n\n"
            "By: Ann Lee\nDate: May 9, 2027\n\nBy: Bo Ray\nDate: May 3, 2027",
            "05-09",
            "05-09",
        ),
        (
            f'This Agreement is made on 3 May 2027 {PARTIES}. "Effective '
            'Date" means the day of launch.',
            "05-03",
            None,
        ),
        (
            f'This Agreement is made on 3 May 2027 {PARTIES}. "Effective Date" '
            "means 30 days after the date hereof.",
            "05-03",
            "06-02",
        ),
        (
            f"This Agreement is made on 3 May 2027 {PARTIES}. This "
            "Agreement takes effect on 1 July 2027.",
            "05-03",
            "07-01",
        ),
        (
            f"This Agreement is made on 3 May 2027 {PARTIES}. This Agreement "
            "takes effect upon approval by the court.",
            "05-03",
            None,
        ),
        (
            f"This Agreement is made on 03/04/2027 {PARTIES}. Delivery is on 25/04/2027.",
            "04-03",
            "04-03",
        ),
    ],
)
def test_signed_and_effective(read, text, signed, effective):
    term = read(text)._.term
    assert (term.signed.iso, term.effective.iso) == (
        f"2027-{signed}",
        effective and f"2027-{effective}",
    )


@pytest.mark.parametrize("words", ["03/04/2027", "March __, 2027", "[***]", "____________, 20____"])
def test_an_unsettled_date_keeps_its_words(read, words):
    term = read(
        f'This Agreement is made as of {words} (the "Effective Date") {PARTIES}.\n\n'
        "1. Term. The term of this Agreement is three years from the Effective Date."
    )._.term
    assert (term.signed.value, term.effective.value, term.expires.value) == (None, None, None)
    assert term.signed.source.text == term.effective.source.text == words
    assert term.expires.source.text == "three years from the Effective Date"
    assert term.length.iso == "P3Y"


def test_the_order_of_figures_can_be_set(make_reader):
    doc = make_reader(day_first=False)(f"This Agreement is made on 03/04/2027 {PARTIES}.")
    assert doc._.term.signed.value == date(2027, 3, 4)


@pytest.mark.parametrize(
    ("clause", "expires", "computed"),
    [
        ("continues for three (3) years from the Effective Date", "2030-02-28", True),
        ("shall remain in force for 18 months, unless extended or terminated", "2028-08-31", True),
        ("shall expire on the second anniversary of the date hereof", "2029-03-01", True),
        ("shall commence on January 31, 2028 and continue for one month", "2028-02-29", True),
        ("shall commence on April 1, 2027 and end on March 31, 2030", "2030-03-31", False),
        ("runs from 1 April 2027 to 30 June 2028", "2028-06-30", False),
        ("shall expire on the earlier of May 1, 2029 and the last delivery", "2029-05-01", False),
        ("shall expire on the later of May 1, 2029 and the last delivery", None, False),
        ("shall continue for five years from the first sale", None, False),
        ("shall commence upon the first sale and continue for five years", None, False),
        ("shall continue for [***] years from the Effective Date", None, False),
        ("shall continue for three (4) years from the Effective Date", None, False),
    ],
)
def test_expiry(read, clause, expires, computed):
    term = read(f"{OPENING}1. Term. This Agreement {clause}.")._.term
    assert (term.expires.iso, term.expires.computed) == (expires, computed)
    assert term.expires.source is not None
    assert not term.perpetual


def test_a_contract_without_an_end(read):
    term = read(
        f"{OPENING}1. Term. This Agreement continues until terminated on 30 days' notice."
    )._.term
    assert term.perpetual
    assert (term.expires.value, term.notice.value) == (None, None)


def test_other_periods_are_not_the_term(read):
    term = read(
        f"{OPENING}1. Warranty. The warranty continues for two years from delivery.\n\n"
        "2. Secrecy. This duty remains in force for five years after termination of this Agreement."
        "\n\n3. Exit. Buyer may terminate this Agreement on ninety (90) days' written notice."
    )._.term
    assert term.expires.source is term.renewal.source is term.notice.source is None


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        (
            "It shall renew automatically for successive twelve (12) month periods unless either "
            "party gives notice at least three months before the end of the term.",
            ("P12M", True, "P3M", "2028-11-28"),
        ),
        (
            "It shall automatically renew for successive terms of the "
            "same length. A party must give "
            "notice of non-renewal not more than 120 nor less than 90 days before expiry.",
            ("P2Y", True, "P90D", "2028-11-30"),
        ),
        (
            "Thereafter it shall continue from month to month until terminated on 30 days' notice.",
            ("P1M", True, "P30D", "2029-01-29"),
        ),
        (
            "Buyer may renew this Agreement for one additional three-year term by giving 60 days' "
            "notice before the end of the term.",
            ("P3Y", False, None, None),
        ),
        (
            "It shall automatically renew for successive [***] terms "
            "unless a party gives notice at "
            "least [***] prior to the end of the term.",
            (None, True, None, None),
        ),
        (
            "This Agreement shall not renew automatically for any further year.",
            (None, False, None, None),
        ),
    ],
)
def test_renewal_and_notice(read, clause, expected):
    term = read(f"{OPENING}1. Term. The term of this Agreement is two years. {clause}")._.term
    assert term.expires.iso == "2029-02-28"
    assert (term.renewal.iso, term.auto_renews, term.notice.iso, term.notice_by.iso) == expected


def test_notice_in_business_days_needs_a_calendar(read, make_reader, supply_text):
    text = supply_text.replace("sixty (60) days'", "ten business days'")
    term = read(text)._.term
    assert term.notice.value == (10, "day", True)
    assert term.notice_by.value is None
    assert make_reader(calendar="US")(text)._.term.notice_by.iso == "2029-02-13"


@pytest.mark.parametrize(
    ("words", "before", "expected"),
    [
        ("the Effective Date", False, date(2027, 3, 11)),
        ("the date of this Agreement", False, date(2027, 1, 25)),
        ("signing this Agreement", False, date(2027, 1, 25)),
        ("the end of the Initial Term", True, date(2029, 2, 18)),
        ("the first anniversary of the Effective Date", False, date(2028, 3, 11)),
        ("the Launch Date", False, date(2027, 6, 11)),
        ("1 May 2027", True, date(2027, 4, 21)),
        ("the expiry of this Agreement", False, None),  # It may renew.
        ("each anniversary of the Effective Date", False, None),
        ("the effective date of termination", False, None),
        ("the invoice date", False, None),
    ],
)
def test_a_time_counts_from_a_known_date(read, supply_text, words, before, expected):
    opening = f'{supply_text}"Launch Date" means 1 June 2027. Pay ten days from '
    doc = read(opening + words)
    start = doc.char_span(len(opening), len(doc.text))
    assert due_date(doc, 10, "day", False, start, before) == expected


def test_a_time_in_business_days_needs_a_calendar(read, make_reader, supply_text):
    text = supply_text + "the Effective Date"
    doc, with_calendar = read(text), make_reader(calendar="GB-ENG")(text)
    assert due_date(doc, 20, "day", True, doc[-3:]) is None
    assert due_date(doc, 20, "day", True, doc[-3:], calendar="US") == date(2027, 3, 29)
    assert due_date(with_calendar, 20, "day", True, with_calendar[-3:]) == date(2027, 3, 31)
