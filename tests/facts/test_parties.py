import pytest

from spacy_legalcore.annotations.binding import bound_parties
from spacy_legalcore.annotations.fact_rows import fact_fields


def parties(doc):
    return {row["name"]: row["aliases"] for row in fact_fields(doc)["parties"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It is between <party|Oak Mills, Inc.>, a Delaware corporation with offices at 5 Elm "
            'Street ("<alias|Seller>"), and <party|Ann B. Lee> ("<alias|Buyer>").',
            {"Oak Mills, Inc.": ["Seller"], "Ann B. Lee": ["Buyer"]},
        ),
        (
            'It is among <party|Oak LLC> (the "<alias|Borrower>"), the Banks (see below), and '
            '<party|ELM BANK>, acting in its capacity as agent (the "<alias|Agent>").',
            {"Oak LLC": ["Borrower"], None: ["Banks"], "ELM BANK": ["Agent"]},
        ),
        (
            "CREDIT AGREEMENT among <party|OAK LLC>, as <alias|Borrower>, and <party|ELM INC.>, as "
            f"<alias|Lender>\n\n{'Contents. ' * 70}\n\n"
            'It is among <party|Oak LLC> ("<alias|Oak>") and <party|Elm Inc.> ("<alias|Elm>").',
            {"Oak LLC": ["Oak"], "Elm Inc.": ["Elm"]},
        ),
        (
            'It is among <party|Oak LLC> ("<alias|Oak>"), <party|Ash Corp.> ("<alias|Ash>" and, '
            'together with Oak, the "<alias|Sellers>"), and <party|Elm S.A.> ("<alias|Buyer>").',
            {"Oak LLC": ["Oak", "Sellers"], "Ash Corp.": ["Ash", "Sellers"], "Elm S.A.": ["Buyer"]},
        ),
        (
            'It is among <party|Oak LLC> and <party|Ash LLC> (each a "<alias|Borrower>") and '
            '<party|Elm Bank> ("<alias|Bank>").',
            {"Oak LLC": ["Borrower"], "Ash LLC": ["Borrower"], "Elm Bank": ["Bank"]},
        ),
        (
            'It is between <party|Oak Ltd> ("<alias|we>", "<alias|us>") and [***] ("<alias|you>").',
            {"Oak Ltd": ["we", "us"], None: ["you"]},
        ),
        (
            "LEASE\n\n<alias|Landlord>: <party|Oak Estates LLC>\n\n<alias|Tenant>: <party|Ann Lee>",
            {"Oak Estates LLC": ["Landlord"], "Ann Lee": ["Tenant"]},
        ),
        (
            "AGREEMENT between <party|OAK LTD> and <party|ELM INC.>\n\nIt is made between "
            '<party|Oak Ltd> ("<alias|Seller>") and <party|Elm Inc.> ("<alias|Buyer>").',
            {"Oak Ltd": ["Seller"], "Elm Inc.": ["Buyer"]},
        ),
        (
            "The undersigned agree to file jointly.\n\n<party|OAK FUND LP>\nBy: /s/ Ann Lee\n\n"
            "<party|OAK FUND LP II>\nBy: /s/ Bo Ray",
            {"OAK FUND LP": [], "OAK FUND LP II": []},
        ),
        (
            "We agree.\n\n<party|OAK BANK> <party|ELM TRUST>\nBy: /s/ Ann Lee By: /s/ Bo Ray",
            {"OAK BANK": [], "ELM TRUST": []},
        ),
        (
            'It is between <party|Oak Ltd> ("<alias|Landlord>") and the signer ("<alias|Tenant>"). '
            f"{'Rent is due. ' * 20}\n\nTENANT: <party|Elm Inc.>\nBy: /s/ Bo Ray",
            {"Oak Ltd": ["Landlord"], "Elm Inc.": ["Tenant"]},
        ),
        (
            'It is between <party|Oak Ltd> and <party|Elm Ltd> ("the <alias|Buyer>").\n\n1. '
            'Definitions. "Supplier" means Oak Ltd and its successors. "Carrier" means Ash Ltd. '
            "Supplier shall deliver, and Carrier shall drive.",
            {"Oak Ltd": ["Supplier"], "Elm Ltd": ["Buyer"]},
        ),
        (
            "It is between <party=0.7|Oak> Mills <party=0.6|Trading>, Inc., "
            "d/b/a <party=0.6|Acorn> "
            '("<alias|Seller>"), and Elm <party=0.5|Bakeries> GmbH & Co. KG ("<alias|Buyer>"), '
            "signing by <party=0.6|Bo Ray>. WHEREAS <party|Ash Ltd> makes flour.",
            {"Oak Mills Trading, Inc.": ["Seller"], "Elm Bakeries GmbH & Co. KG": ["Buyer"]},
        ),
    ],
)
def test_names_and_aliases(read, text, expected):
    assert parties(read(text)) == expected


@pytest.mark.parametrize(
    ("name", "is_party"),
    [
        ("OAK MILLS            ELM BAKERIES", False),
        ("OAK MILLS ELM, INC.\nCORPORATION", False),
        ("OAK MILLS CORPORATION ELM LTD", False),
        ("OAK MILLS HOLDING CORPORATION", True),
        ("ELM  BAKERIES", True),
    ],
)
def test_two_columns_of_signatures_are_no_party(read, name, is_party):
    doc = read(
        'It is between <party|Oak Mills Corporation> ("<alias|Oak>") and the signer '
        f'("<alias|Buyer>"). {"Rent is due. " * 20}\n\n<party|{name}>\nBy: /s/ Bo Ray'
    )
    assert len(parties(doc).keys() - {"Oak Mills Corporation", None}) == is_party


def test_standard_terms_have_parties_without_names(read):
    doc = read("1. Service. Provider shall host the site. 2. Fees. Customer shall pay monthly.")
    assert [(party.name, str(party)) for party in doc._.parties] == [
        (None, "Provider"),
        (None, "Customer"),
    ]


OPENING = (
    'This Agreement is among <party|Oak Mills Ltd> ("<alias|Borrower>" or "<alias|we>"), the '
    "Lenders party hereto, and <party|Elm Bank, N.A.>, as <alias|Administrative Agent>.\n\n"
    '1. Definitions. "Loan Parties" means the Borrower and each Guarantor. "Servicer" means Elm '
    'Bank, N.A., in its capacity as servicer. "Secured Parties" means the holders of the Notes. '
    '"Account" means the Borrower\'s account.\n\n2. Loans. Each Lender shall lend. '
)
ALL = ["Oak Mills Ltd", "Lenders", "Elm Bank, N.A."]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("the Borrower", ["Oak Mills Ltd"]),
        ("BORROWER", ["Oak Mills Ltd"]),
        ("We", ["Oak Mills Ltd"]),
        ("Oak Mills", ["Oak Mills Ltd"]),
        ("such Lender", ["Lenders"]),
        ("each of the Lenders", ["Lenders"]),
        ("the Administrative Agent or any Lender", ["Lenders", "Elm Bank, N.A."]),
        ("Borrower and its Affiliates", ["Oak Mills Ltd"]),
        ("Neither the Borrower nor any Subsidiary", ["Oak Mills Ltd"]),
        ("Each party", ALL),
        ("that Party", ALL),
        ("each of us", ALL),
        ("Neither Party", ALL),
        ("the parties hereto", ALL),
        ("the Receiving Party", ALL),
        ("The Loan Parties", ["Oak Mills Ltd"]),
        ("No Loan Party", ["Oak Mills Ltd"]),
        ("The Servicer", ["Elm Bank, N.A."]),
        ("The Secured Parties", []),
        ("The Credit Parties", []),
        ("The Account", []),
        ("any third party", []),
        ("Borrower's insurer", []),
        ("Borrower Personnel", []),
        ("an Affiliate of the Borrower", []),
        ("the arbitrator", []),
    ],
)
def test_whom_a_subject_binds(read, words, expected):
    doc = read(f"{OPENING}{words} shall act.")
    end = doc.text.rindex(" shall")
    subject = doc.char_span(end - len(words), end)
    assert [str(party) for party in bound_parties(subject)] == expected


def test_a_pronoun_points_to_the_first_party_of_its_sentence(read):
    doc = read(f"{OPENING}If the Borrower misleads a Lender, it shall repay.")
    assert bound_parties(doc[-4:-3]) == doc._.parties[:1]
    assert bound_parties(None) == []
