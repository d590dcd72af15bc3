import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.numerals import cardinal
from spacy_legalcore.quantities.amounts import find_amounts
from spacy_legalcore.quantities.currencies import infer_currencies
from spacy_legalcore.quantities.periods import Period, find_periods


def read(words):
    """The amount must be found whole, and alone."""
    text = f"Buyer shall pay {words} to Seller."
    (match,) = find_amounts(text)
    assert text[match.start : match.end] == words
    return match.amount


@pytest.mark.parametrize(
    ("words", "value", "currency"),
    [
        ("One Thousand and 50/100 Dollars", 1000.5, "USD"),
        ("Ten Dollars and 50/100 ($10.50)", 10.5, "USD"),
        ("Six Hundred and No/100 Dollars ($600.00)", 600, "USD"),
        ("Two Million, Five Hundred Thousand Dollars", 2_500_000, "USD"),
        ("five (5) million euros", 5_000_000, "EUR"),
        ("half a million dollars", 500_000, "USD"),
        ("one and a half million pounds sterling", 1_500_000, "GBP"),
        ("Fifty Thousand ($50,000) Dollars", 50_000, "USD"),
        ("US$1.1 million", 1_100_000, "USD"),
        ("U.S. $2bn", 2_000_000_000, "USD"),
        ("$.05", 0.05, "USD"),
        ("$1.125", 1.125, "USD"),
        ("$7,000 CAD", 7000, "CAD"),
        ("$7,000 (Canadian)", 7000, "CAD"),
        ("$7,000 in Australian dollars", 7000, "AUD"),
        ("$7,000 CND", 7000, "CAD"),
        ("CAD $7,000", 7000, "CAD"),
        ("Cdn. $30,000", 30_000, "CAD"),
        ("MX$400,000", 400_000, "MXN"),
        ("R$ 6.000,00", 6000, "BRL"),
        ("ZZ$400", 400, None),
        ("600 Jamaican dollars", 600, "JMD"),
        ("600 Egyptian pounds", 600, "EGP"),
        ("600 Martian dollars", 600, None),
        ("600 Thai baht", 600, "THB"),
        ("600 pesos", 600, None),
        ("¥600", 600, None),
        ("600 yen", 600, "JPY"),
        ("60.000 euros", 60_000, "EUR"),
        ("CLP 512.300", 512_300, "CLP"),
        ("KWD 12.500", 12.5, "KWD"),
        ("twelve thousand five hundred euros (€12.500)", 12_500, "EUR"),
        ("€2,5 million", 2_500_000, "EUR"),
        ("CHF 38'500.75", 38_500.75, "CHF"),
        ("19 000 EUR", 19_000, "EUR"),
        ("1.500,- €", None, "EUR"),
        ("₹16 lacs", 1_600_000, "INR"),
        ("Rs. 3,50,000", 350_000, "INR"),
        ("Rupees Two Crore Fifty Lakh", 25_000_000, "INR"),
        ("GBP 24,600", 24_600, "GBP"),
        ("75 pence", 0.75, "GBP"),
        ("$50.000", None, "USD"),
        ("$5,000,00", None, "USD"),
        ("$25,00", None, "USD"),
        ("$ .00", None, "USD"),
        ("$0.00", 0, "USD"),
        ("$ 47.3", None, "USD"),
        ("$0.5", 0.5, "USD"),
        ("$5-10 million", None, "USD"),
        ("$3,500M", None, "USD"),
        ("$1 to $2 million", None, "USD"),
    ],
)
def test_sums(words, value, currency):
    assert read(words)[:3] == (value, currency, None)


@pytest.mark.parametrize(
    ("words", "percentage"),
    [
        (".30%", 0.3),
        *((words, None) for words in ("20%～80%", "20 ~ 80%", "two or three percent")),
        ("0,375%", 0.375),
        ("2,5 %", 2.5),
        ("5.125%", 5.125),
        ("1,125%", None),
        ("7-1/2%", 7.5),
        ("11/2%", None),
        ("one quarter of one percent", 0.25),
        ("a quarter of a percent", 0.25),
        ("three-eighths of one percent (3/8%)", 0.375),
        ("one-half (1/2) of one percent (1%)", 0.5),
        ("1/16th of 1%", 0.0625),
        ("1/8th of one percent (1%)", 0.125),
        ("ten (10%) percent", 10),
        ("two-thirds (66.67%)", 66.66666667),
        ("ninety-nine point nine five percent", 99.95),
        ("fifty basis points (0.50%)", 0.5),
        ("10-15%", None),
        ("10 - 15%", None),
        ("1/4 of 1% (25 basis points)", 0.25),
        ("7 percent (3%)", None),
    ],
)
def test_percentages(words, percentage):
    assert read(words)[:3] == (None, None, percentage)


def test_rates():
    assert read("$30 per rentable square foot per annum").per == "rentable square foot per year"
    assert read("$4 per 100 units").per == "100 units"
    assert find_amounts("$4 per ton per twenty-four (24) hours")[0].amount.per == "ton"


@pytest.mark.parametrize("joint", [" / per ", "/per ", ", per ", " / ", " per "])
def test_a_rate_of_two_things_is_whole(joint):
    assert read(f"$82.5 per trainer{joint}hour") == (82.5, "USD", None, "trainer per hour")


@pytest.mark.parametrize(
    "text",
    [
        *("the sum of and 00/100 Dollars ($\xa0.00)", "the sum of ______ and No/100 Dollars"),
        *("____ and 50/100 Dollars ($____.50)", "at __.5% a year", "[***].25 dollars"),
    ],
)
def test_what_a_form_prints_after_a_blank_is_no_value(text):
    found = [match.amount for match in find_amounts(text) if match.is_certain]
    assert {(amount.value, amount.percentage) for amount in found} == {(None, None)}


@pytest.mark.parametrize("note", ["(in thousands)", "($ in millions, unaudited)", "($000s)"])
def test_a_scaled_table_gives_no_face_values(note):
    text = f"Pay $7. Budget {note}\nRent $410\nFuel $1,250 5%\nIt may be revised. Pay $9."
    found = [match.amount for match in find_amounts(text) if match.is_certain]
    assert [amount.value for amount in found if amount.value] == [7, 9]
    assert [amount.percentage for amount in found if amount.percentage] == [5]


def test_a_sum_after_a_minus_sign_is_not_read_as_positive():
    assert [match.amount.value for match in find_amounts("at least -$400 or $9")] == [None, 9]


def test_a_sum_in_angle_brackets_is_a_credit():
    found = find_amounts("Wiring <$400> and pipes < $30 >, if sales are <$9 or >$20")
    assert [match.amount.value for match in found] == [None, None, 9, 20]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1. Fee: $ 2. Deposit: $ 3. Rent: $ 40 a week, or $5. Pay it.", [None, None, 40, 5]),
        ("Pay $900 USD 7. All sums are net. Pay EUR 7. Go.", [900, 7]),
        ("Margin $2.10 ($0.30) ($0.25) and Q1 ($40)", [2.1, None, None, 40]),
        ("Balance: 4 x -2 = ($8), a fee ($9)", [None, 9]),
        ("Margin 2.5%\n-0.25%", [2.5, None]),
        ("Above 2.00\n\n(0.5%) (0.75%), a share (5%)", [None, None, 5]),
        ("for loans (but not notes), (0.5%)", [None]),
        ("Less $70 (B) ($70)", [70, None]),
        ("Tier 1 - 5%, Band 2 - 7%, 3 - 9%", [5, 7, 9]),
        ("over $2,O00", [None]),
        ("a fee of two percent and one-half, or six dollars ten twenty cents", [None] * 3),
        ("two percent and one-half of the costs", [2]),
        ("a charge of 1 l/2% on the CD8% tests", [None]),
    ],
)
def test_figures_that_are_not_what_they_seem(text, values):
    found = [match.amount for match in find_amounts(text) if match.is_certain]
    assert [amount.value or amount.percentage for amount in found] == values


@pytest.mark.parametrize("source", ["Owner Direction", "Exhibit B", "the plans", "your letter"])
def test_per_may_mean_according_to(source):
    assert find_amounts(f"Desk $900 per {source}.")[0].amount == (900, "USD", None, None)


@pytest.mark.parametrize(
    ("text", "per"),
    [
        ("$40 per change request", None),
        ("$40 per Class B Note", None),
        ("$40\n\nPer Option 2, use oak", None),
        ("$40 per injury/illness", "injury/illness"),
        ("$40 per seat/month", "seat per month"),
        ("$40 per person day", "person day"),
        ("$40/day/seat", "day per seat"),
        ("a $40 per month storage fee", "month"),
        *((f"$40 per crate {word}", "crate") for word in ("shipped", "sold", "when", "applies")),
    ],
)
def test_the_unit_of_a_rate_is_whole_or_absent(text, per):
    assert find_amounts(text)[0].amount == (40, "USD", None, per)


def test_drawings_are_no_canadian_dollars():
    assert infer_currencies("Send the CAD files. Pay $5.")["dollar"] == "USD"
    assert infer_currencies("Sign the CAD Waiver for the CAD files. Pay $5.")["dollar"] == "USD"
    assert infer_currencies("Send the CAD files. All fees are in CAD.")["dollar"] == "CAD"


@pytest.mark.parametrize(
    "text",
    [
        *("three Euro-Dollar Business Days", "ALL 500 SHARES", "500 pounds of flour", "5 units"),
        *("4P. Leases", "6.2 BP shall", "USD 3M LIBOR", "in US Dollars one month", "line B4 $"),
        *("NOK 4 HOLDINGS LTD", "8. 2 EUR/JPY exchange rates", "Branch\n\nGBP\n\n4410\n\n"),
    ],
)
def test_no_sum(text):
    assert not [match for match in find_amounts(text) if match.is_certain]


@pytest.mark.parametrize(
    ("text", "kind", "code"),
    [
        ("Pay in U.S. dollars or Hong Kong dollars.", "dollar", None),
        ("See Exhibit C $5, or a dollar. Pay us $5.", "dollar", "USD"),
        ("Pay us $5 in Canadian dollars.", "dollar", "CAD"),
        ("Pay $5, and a fee of C$9.", "dollar", None),
        ('"$" means lawful money of the United States. Pay in Canadian dollars.', "dollar", "USD"),
        ("All sums are in Mexican pesos.", "dollar", "MXN"),
        ("Pay Rs. 500 in Pakistani rupees.", "rupee", "PKR"),
    ],
)
def test_a_bare_sign_is_what_the_contract_says(text, kind, code):
    assert infer_currencies(text)[kind] == code


def spell(number, joint=" "):
    for name, size in (
        ("billion", 10**9),
        ("million", 10**6),
        ("thousand", 1000),
        ("hundred", 100),
    ):
        if number >= size:
            count, rest = divmod(number, size)
            tail = (joint if rest < 100 else " ") + spell(rest, joint) if rest else ""
            return f"{spell(count, joint)} {name}{tail}"
    return cardinal(number)


@given(
    st.integers(1, 10**11),
    st.integers(0, 99),
    st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]),
    st.sampled_from(
        [("EUR {}", "EUR"), ("{} €", "EUR"), ("{} Swiss francs", "CHF"), ("R${}", "BRL")]
    ),
)
def test_figures_are_read_back(whole, cents, marks, form):
    figure = f"{whole:,}".replace(",", marks[0]) + f"{marks[1]}{cents:02}"
    assert read(form[0].format(figure))[:2] == (float(f"{whole}.{cents:02}"), form[1])


@given(
    st.integers(1, 10**11),
    st.sampled_from([" ", " and "]),
    st.sampled_from([str.lower, str.title, str.upper]),
    st.sampled_from(
        ["{0} dollars", "{0} Dollars (${1:,})", "${1:,}.00 ({0} dollars)", "{0} and 00/100 Dollars"]
    ),
)
def test_words_are_read_back(value, joint, case, form):
    assert read(form.format(case(spell(value, joint)), value))[:2] == (value, "USD")


@given(
    st.integers(1, 999),
    st.sampled_from(["{0} days", "{0} ({1}) days", "{1} ({0}) Days", "{1}-day"]),
)
def test_periods_are_read_back(value, form):
    (found,) = find_periods(f"within {form.format(spell(value, ' and '), value)}")
    assert found.period == Period(value, "day")


PIECES = (
    "$ € % USD 0 1 000 . , / - ( ) and of half one hundred million point cents per [*] ½ ² ٣ to"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=14))
def test_matches_lie_apart_and_in_order(pieces):
    ends = [end for match in find_amounts("".join(pieces)) for end in match[:2]]
    assert ends == sorted(ends)
