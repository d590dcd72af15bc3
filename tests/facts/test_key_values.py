import pytest


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("The laws of the State of <law|New York> govern.", "New York"),
        ("THE LAWS OF THE <law|STATE OF NEW JERSEY> GOVERN.", "New Jersey"),
        ("The law of <law|England> and Wales governs.", "England and Wales"),
        ("<law|German> law governs.", "Germany"),
        ("The law of <law|[***]> governs.", None),
        ("The law of the buyer's home governs.", None),
    ],
)
def test_the_governing_law(read, clause, expected):
    law = read(f"1. Law. <governing_law|{clause}>")._.governing_law
    assert law.value == expected
    assert law.source is not None


def test_a_place_outside_such_a_clause_is_no_governing_law(read):
    assert read("Oak is organised under the laws of <law|Ohio>.")._.governing_law == (None, None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("<cap|£250,000>", (250_000, "GBP")),
        ("<cap|US$1.5> million", (1_500_000, "USD")),
        ("the greater of <cap|£5,000> and the fees", (None, None)),
        ("<cap|£5,000> for delay and <cap|£9,000> for defects", (None, None)),
    ],
)
def test_the_cap(read, words, expected):
    cap = read(f"1. Liability. Oak's liability is limited to {words}.")._.liability_cap
    assert cap[:2] == expected
    assert cap.source is not None


def test_a_sum_that_limits_no_liability_is_no_cap(read):
    assert read("In return for <cap|$25>, the parties agree.")._.liability_cap.source is None
