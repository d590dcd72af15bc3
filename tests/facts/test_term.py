from datetime import date

import pytest

from spacy_legalcore.annotations.due_dates import due_date
from spacy_legalcore.report.key_dates import key_dates

PARTIES = 'between <party|Oak Ltd> ("<alias|Seller>") and <party|Elm Inc.> ("<alias|Buyer>").\n\n'
MADE = f"This Agreement is made on <signed|3 May 2027> {PARTIES}"
OPENING = f'This Agreement dated <signed|March 1, 2027> (the "Effective Date") is made {PARTIES}'


@pytest.mark.parametrize(
    ("text", "signed", "effective"),
    [
        (OPENING, "03-01", "03-01"),
        (
            f"It is dated <signed|May 3>, 2027, effective <start|1 June 2027>, {PARTIES}",
            "05-03",
            "06-01",
        ),
        (
            f"It is {PARTIES}Effective Date: 2027-06-01\n\nBy: Ann Date: <signed|5/23/27>",
            "05-23",
            "06-01",
        ),
        (
            f'It is {PARTIES}"Effective Date" means the date of the last signature.\n\n'
            "By: Ann Lee\nDate: <signed|May 3, 2027>\n\nBy: Bo Ray\nDate: <signed|May 9, 2027>",
            "05-09",
            "05-09",
        ),
        (f'{MADE}"Effective Date" means the day of launch.', "05-03", None),
        (f'{MADE}"Effective Date" has the meaning given in the Merger Plan.', "05-03", None),
        (f"{MADE}{'Pay now. ' * 400}Fees rise on <start=0.6|1 July 2027>.", "05-03", "05-03"),
        (f'{MADE}"Effective Date" means 30 days after the date hereof.', "05-03", "06-02"),
        (f"{MADE}This Agreement takes effect on <start|1 July 2027>.", "05-03", "07-01"),
        (f"{MADE}<term|It takes effect upon approval, for <length|a year>.>", "05-03", None),
        (
            f"It is made on <signed|03/04/2027> {PARTIES}Delivery is on 25/04/2027.",
            "04-03",
            "04-03",
        ),
    ],
)
def test_signed_and_effective(read, text, signed, effective):
    term = read(text)._.term
    assert term.signed.iso == f"2027-{signed}"
    assert term.effective.iso == (effective and f"2027-{effective}")


@pytest.mark.parametrize("words", ["03/04/2027", "March __, 2027", "[***]", "____________, 20____"])
def test_an_unsettled_date_keeps_its_words(read, words):
    term = read(
        f'This Agreement is made as of <signed|{words}> (the "Effective Date") {PARTIES}'
        "1. Term. <term|The term is <length|three years> from the <start|Effective Date>.>"
    )._.term
    assert (term.signed.value, term.effective.value, term.expires.value) == (None, None, None)
    assert term.signed.source.text == words
    assert term.expires.source.text == "three years from the Effective Date"
    assert term.length.iso == "P3Y"


def test_a_doubtful_date_of_signature_settles_no_expiry(read):
    text = f"It is {PARTIES}<term|It lasts <length|one year>.>\n\nBy: Ann <signed=0.6|3 May 2027>"
    assert read(text)._.term.expires.value is None
    assert read(text.replace("=0.6", ""))._.term.expires.iso == "2028-05-02"


def test_the_order_of_figures_can_be_set(make_reader):
    doc = make_reader(day_first=False)("This Agreement is made on <signed|03/04/2027>.")
    assert doc._.term.signed.value == date(2027, 3, 4)


@pytest.mark.parametrize(
    ("clause", "expires", "computed"),
    [
        (
            "continues for <length|three (3) years> from the <start|Effective Date>",
            "2030-02-28",
            True,
        ),
        ("remains in force for <length|18 months>, unless terminated", "2028-08-31", True),
        ("lasts for <length|one year> and three months", "2028-05-31", True),
        ("expires on the <length|second anniversary> of the date hereof", "2029-03-01", True),
        (
            "starts on <start|January 31, 2028> and continues for <length|one month>",
            "2028-02-29",
            True,
        ),
        ("runs from <start|1 April 2027> to <end|30 June> 2028", "2028-06-30", False),
        ("ends on the day before <end|1 May 2029>", "2029-04-30", True),
        ("expires on the earlier of <end|May 1, 2029> and the last delivery", "2029-05-01", False),
        ("expires on the later of <end|May 1, 2029> and the last delivery", None, False),
        ("continues for <length|five years> from the first sale", None, False),
        ("commences upon the first sale and continues for <length|five years>", None, False),
        ("continues for <length|[***] years> from the Effective Date", None, False),
        ("continues for <length|three (4) years> from the Effective Date", None, False),
        ("expires on <end|March 1, 2027>", None, False),
        ("starts on <start|June 1, 2028> and expires on <end|May 1, 2028>", None, False),
    ],
)
def test_expiry(read, clause, expires, computed):
    term = read(f"{OPENING}1. Term. <term|This Agreement {clause}.>")._.term
    assert (term.expires.iso, term.expires.computed) == (expires, computed)
    assert term.expires.source is not None
    assert not term.perpetual


@pytest.mark.parametrize(
    ("clauses", "expires"),
    [
        ("<term|It ends on <end|4 May 2030>.> <term|It ends on <end|4 May 2031>.>", None),
        (
            "<term|It ends on <end|4 May 2030>.> <term=0.5|It ends on <end|4 May 2031>.>",
            "2030-05-04",
        ),
        ("<term|It ends on <end|4 May 2030>.> <term perpetual|It is perpetual.>", None),
        ("<term open_end|It ends on <end|4 May 2030> or, if later, on completion.>", None),
        ("<term=0.6|It ends on <end|4 May 2030>.>", None),
        ("<term|It ends on <end=0.6|4 May 2030>.>", None),
        ("The warranty ends on <end|4 May 2030>.", None),
        (
            '<term|"Extended Maturity Date" means <end|May 4, 2031>.> '
            '<term|"Maturity Date" means <end|May 4, 2030>.>',
            "2030-05-04",
        ),
        (
            '<term|"Revolving Maturity Date" means <end|May 4, 2029>.> '
            '<term|"Term Maturity Date" means <end|May 4, 2032>.>',
            "2032-05-04",
        ),
    ],
)
def test_several_clauses(read, clauses, expires):
    assert read(f"{OPENING}1. Term. {clauses}")._.term.expires.iso == expires


def test_a_contract_without_an_end(read):
    doc = read(f"{OPENING}1. Term. <term perpetual|It is effective until terminated.>")
    shown = {row.field: row.shown for row in key_dates(doc)}
    assert shown["expires"] == "no fixed end"
    term = doc._.term
    assert term.perpetual
    assert (term.expires.value, term.notice.value) == (None, None)


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        (
            "<renews_automatically|It renews for <renewal|twelve (12) month> periods unless a "
            "party gives notice <notice|three months> before the end of the term.>",
            ("automatic", "P12M", "P3M", "2028-11-28"),
        ),
        (
            "<renews_automatically|It renews for terms of the same length.> A party must object "
            "not more than <notice|120 days> nor less than <notice|90 days> before expiry.",
            ("automatic", "P2Y", "P90D", "2028-11-30"),
        ),
        (
            "<renews_automatically|It then continues from <renewal|month to month> until "
            "terminated on <running_notice|30 days>' notice.>",
            ("automatic", "P1M", "P30D", None),
        ),
        (
            "<renews_automatically|On each anniversary it grows by <renewal|one year>, unless a "
            "party has objected <notice|60 days> before.>",
            ("automatic", "P1Y", "P60D", None),
        ),
        (
            "<renews_automatically|It renews for <renewal|[***]> terms unless a party objects "
            "<notice|[***]> before the end of the term.>",
            ("automatic", None, None, None),
        ),
        (
            "<renews_by_option|Buyer may renew it for a <renewal|three-year> term on "
            "<notice|60 days>' notice.>",
            ("option", "P3Y", None, None),
        ),
        (
            "<renews_automatically=0.6|<renews_by_agreement=0.55|It renews for <renewal|one year> "
            "if both sign <notice|60 days> before the end.>>",
            (None, "P1Y", None, None),
        ),
        (
            "<renews_by_agreement|It renews for <renewal|one year> if both sign.>",
            ("agreement", "P1Y", None, None),
        ),
        (
            "<renews_automatically|It renews for <notice=0.6|one year> unless a party objects "
            "<notice|30 days> before the end of the term.>",
            ("automatic", None, "P30D", "2029-01-29"),
        ),
        (
            "<renews_automatically|It renews unless Buyer objects <notice=0.6|30 days> before.>",
            ("automatic", None, "P30D", None),
        ),
        ("<never_renews|It does not renew.>", ("none", None, None, None)),
        ("", (None, None, None, None)),
        (
            "<anniversary_exit|Buyer may cancel on each anniversary, on <notice|30 days>' notice.>",
            (None, None, "P30D", "2028-01-31"),
        ),
    ],
)
def test_renewal_and_notice(read, clause, expected):
    term = read(f"{OPENING}1. Term. <term|The term is <length|two years>.> {clause}")._.term
    assert term.expires.iso == "2029-02-28"
    assert (term.renewal_kind, term.renewal.iso, term.notice.iso, term.notice_by.iso) == expected
    assert term.auto_renews == (term.renewal_kind == "automatic")


def test_notice_in_business_days_needs_a_calendar(read, make_reader, supply_text):
    text = supply_text.replace("sixty (60) days", "ten business days")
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
    start = doc.char_span(len(doc.text) - len(words), len(doc.text))
    assert due_date(doc, 10, "day", False, start, before) == expected


def test_a_time_in_business_days_needs_a_calendar(read, make_reader, supply_text):
    text = supply_text + "the Effective Date"
    doc, with_calendar = read(text), make_reader(calendar="GB-ENG")(text)
    assert due_date(doc, 20, "day", True, doc[-3:]) is None
    assert due_date(doc, 20, "day", True, doc[-3:], calendar="US") == date(2027, 3, 29)
    assert due_date(with_calendar, 20, "day", True, with_calendar[-3:]) == date(2027, 3, 31)
