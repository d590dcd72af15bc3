import pytest

LOAN = (
    'This Credit Agreement is made on March 1, 2027 between Oak Ltd ("Borrower") and Elm Bank, '
    'N.A. ("Lender").\n\n'
)
OPENING = 'This Agreement is made on March 1, 2027 between Oak Ltd ("Oak") and Ann Lee ("Lee").\n\n'
TABLE = (
    "\n\n2. Ratios. For the period commencing on April 1, 2027 through June 30, 2027 2.0 "
    "For the period commencing on July 1, 2027 through September 30, 2027 2.5"
)


@pytest.mark.parametrize(
    ("definitions", "expires"),
    [
        ('"Maturity Date" means May 4, 2030.', "2030-05-04"),
        ('"Maturity Date" means the second anniversary of the date hereof.', "2029-03-01"),
        (
            '"Maturity Date" means the earlier of (a) acceleration and (b) May 4, 2030.',
            "2030-05-04",
        ),
        ('"Maturity Date" means the later of (a) May 4, 2030 and (b) completion.', None),
        ('"Maturity Date" means five years after the Conversion Date.', None),
        (
            '"Extended Maturity Date" means May 4, 2031. "Maturity Date" means May 4, 2030.',
            "2030-05-04",
        ),
        (
            '"Revolving Maturity Date" means May 4, 2029. "Term Maturity Date" means May 4, 2032.',
            "2032-05-04",
        ),
        (
            '"Revolving Maturity Date" means May 4, 2029. "Term Maturity Date" means completion.',
            None,
        ),
        (
            '"Termination Date" means the earliest to occur of (a) May 4, 2030, (b) June 1, 2027 '
            "if the merger fails, and (c) acceleration.",
            "2030-05-04",
        ),
    ],
)
def test_a_loan_ends_on_its_defined_date(read, definitions, expires):
    assert read(f"{LOAN}1. Definitions. {definitions}{TABLE}")._.term.expires.iso == expires


def test_a_loan_does_not_renew_with_the_lease_that_secures_it(read):
    term = read(
        f'{LOAN}1. Definitions. "Maturity Date" means May 4, 2030.\n\n2. Form of lease. This '
        "Agreement renews automatically for successive one-year terms unless Resident gives 30 "
        "days' notice."
    )._.term
    assert (term.expires.iso, term.renewal.iso, term.notice_by.iso) == ("2030-05-04", None, None)


def test_a_maturity_is_not_the_end_of_a_contract_that_is_no_loan(read):
    term = read(
        f'{OPENING}1. Bond. "Maturity Date" means May 4, 2040.\n\n'
        "2. Term. This Agreement shall expire on May 4, 2030."
    )._.term
    assert term.expires.iso == "2030-05-04"


@pytest.mark.parametrize(
    "clause",
    [
        "This Agreement shall expire on March 1, 2027.",
        "This Agreement shall commence on June 1, 2028 and shall expire on May 1, 2028.",
        "For the period commencing on April 1, 2027 through June 30, 2027 2.0 For the period "
        "commencing on July 1, 2027 through September 30, 2027 2.5",
        "The ratio shall remain in effect for the fiscal year ending December 31, 2027.",
        "The warranty under this Agreement shall continue for a period of two (2) years.",
        "The Commitment shall commence on the date hereof and continue until June 30, 2027.",
        "This proposal shall remain valid for a period of thirty days from the date hereof.",
        "The options shall remain exercisable until December 31, 2028.",
        "This Agreement shall end on the 60th day after notice, at the end of such 60-day period.",
    ],
)
def test_another_end_is_not_the_expiry(read, clause):
    assert read(f"{OPENING}1. Term. {clause}")._.term.expires.value is None


def test_the_end_of_a_job_is_not_that_of_a_severance_agreement(read):
    doc = read(f'{OPENING}1. Leaving. Lee resigns as of May 4, 2027 (the "Termination Date").')
    assert doc._.term.expires.value is None


def test_another_matter_may_stand_beside_the_term(read):
    doc = read(f"{OPENING}1. Term. Except for the warranty, this Agreement ends on May 4, 2030.")
    assert doc._.term.expires.iso == "2030-05-04"
