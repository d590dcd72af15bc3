import pytest

from spacy_legalcore.annotations.binding import bound_parties
from spacy_legalcore.annotations.fact_rows import fact_fields


def parties(doc):
    return {row["name"]: row["aliases"] for row in fact_fields(doc)["parties"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "This Agreement is made on May 5, 2027 between Oak Mills, Inc., a Delaware corporation "
            'with offices at 5 Elm Street, Boulder, CO 80301 ("Seller"), and Ann B. Lee ("Buyer").',
            {"Oak Mills, Inc.": ["Seller"], "Ann B. Lee": ["Buyer"]},
        ),
        (
            'This Agreement is among Oak LLC (the "Borrower"), the Banks (as defined below), and '
            'ELM BANK, acting in its capacity as agent (the "Agent").',
            {"Oak LLC": ["Borrower"], None: ["Banks"], "ELM BANK": ["Agent"]},
        ),
        (
            'This Agreement is among Oak LLC ("Borrower"), Elm Bank, N.A., as syndication agent, '
            'and certain commercial lending institutions (the "Lenders").',
            {"Oak LLC": ["Borrower"], "Elm Bank, N.A.": ["syndication agent"], None: ["Lenders"]},
        ),
        (
            "CREDIT AGREEMENT among OAK LLC, as Borrower, and ELM INC., as Lender\n\n"
            "This Agreement, dated May 5, 2027 (as it may be amended), "
            'is among Oak LLC ("Oak") and Elm Inc. ("Elm").',
            {"Oak LLC": ["Oak"], "Elm Inc.": ["Elm"]},
        ),
        (
            'This Agreement is between Oak LLC ("Borrower") and Elm Inc., of Leeds.\n\n1.00 '
            'DEFINITIONS\n\n"Plans" shall mean those of Oak and Ash, Inc. (the "Architect").',
            {"Oak LLC": ["Borrower"], "Elm Inc.": []},
        ),
        (
            'This Agreement is among Oak LLC ("Borrower"), Elm Trust and Savings Association, '
            'doing business as Elm ("Agent"), and Ash Inc. ("Ash").',
            {
                "Oak LLC": ["Borrower"],
                "Elm Trust and Savings Association": ["Agent"],
                "Ash Inc.": ["Ash"],
            },
        ),
        ('You resign as Chief Executive Officer of Oak, Inc. ("Oak").', {"Oak, Inc.": ["Oak"]}),
        ("This Lease is between Ann Lee and Oak Mills Ltd.", {"Ann Lee": [], "Oak Mills Ltd.": []}),
        (
            'This Agreement is between Salt and Vine Ltd (the "Supplier") and Elm GmbH ("Elm").',
            {"Salt and Vine Ltd": ["Supplier"], "Elm GmbH": ["Elm"]},
        ),
        (
            "THIS AGREEMENT is dated 1 May 2027\n\nPARTIES\n\n(1) OAK "
            "LIMITED incorporated in England "
            "with company number 123 whose registered office is at 1 "
            "High Street, Leeds (Supplier)\n\n"
            "(2) ELM PLC whose registered office is at 2 Low Road, "
            "York (Customer)\n\nBACKGROUND\n\n"
            "The Supplier sells flour, and the Customer buys it. The Customer pays the Supplier.",
            {"OAK LIMITED": ["Supplier"], "ELM PLC": ["Customer"]},
        ),
        (
            'This Agreement is among Oak LLC, a subsidiary of Forest Holdings, Inc. ("Oak"), Ash '
            'Corp. ("Ash" and, together with Oak, the "Sellers"), and Elm S.A. ("Buyer") (each a '
            '"Party").',
            {"Oak LLC": ["Oak", "Sellers"], "Ash Corp.": ["Ash", "Sellers"], "Elm S.A.": ["Buyer"]},
        ),
        (
            'This Agreement is between Oak Ltd ("we," "us" or "our") and [***] ("you").',
            {"Oak Ltd": ["we", "us", "our"], None: ["you"]},
        ),
        (
            "LEASE\n\nLandlord: Oak Estates LLC\n\nTenant: Ann Lee\n\n1. Rent. Tenant shall pay.",
            {"Oak Estates LLC": ["Landlord"], "Ann Lee": ["Tenant"]},
        ),
        (
            'Oak, Inc., a Texas corporation (the "Company"), hereby '
            'engages Ann Lee ("Consultant").',
            {"Oak, Inc.": ["Company"], "Ann Lee": ["Consultant"]},
        ),
        (
            "This Agreement is between Oak Ltd, hereinafter referred to as the 'Licensor', and Elm "
            'Pty Ltd, hereinafter called "Licensee".',
            {"Oak Ltd": ["Licensor"], "Elm Pty Ltd": ["Licensee"]},
        ),
        (
            "SUPPLY AGREEMENT between OAK LTD and ELM INC.\n\nTABLE OF CONTENTS\n\n"
            'This Agreement is made between Oak Ltd ("Seller") and Elm Inc. ("Buyer").',
            {"Oak Ltd": ["Seller"], "Elm Inc.": ["Buyer"]},
        ),
        (
            "The undersigned agree to file jointly.\n\nOAK FUND "
            "LP\nBy: /s/ Ann Lee\nTitle: Director"
            "\n\nELM CAPITAL LLC\nBy: /s/ Bo Ray",
            {"OAK FUND LP": [], "ELM CAPITAL LLC": []},
        ),
        (
            'This Agreement is between Oak Ltd and Elm Ltd ("the Buyer").\n\n1. Definitions. '
            '"Supplier" means Oak Ltd and its successors. "Carrier" means Ash Haulage Ltd.',
            {"Oak Ltd": ["Supplier"], "Elm Ltd": ["Buyer"]},
        ),
        (
            'Oak LLC, a Texas company (the "Maker"), promises to pay to the order of Elm LP '
            '(the "Payee") the sum of $5.',
            {"Oak LLC": ["Maker"], "Elm LP": ["Payee"]},
        ),
        (
            'This Agreement is among Oak LLC (the "Borrower"); each of the lenders party hereto '
            '(the "Lenders"); and Elm Bank, N.A., as agent (the "Agent").',
            {"Oak LLC": ["Borrower"], None: ["Lenders"], "Elm Bank, N.A.": ["Agent"]},
        ),
    ],
)
def test_names_and_aliases(read, text, expected):
    assert parties(read(text)) == expected


def test_standard_terms_have_parties_without_names(read):
    doc = read("1. Service. Provider shall host the site. 2. Fees. Customer shall pay monthly.")
    assert [(party.name, str(party)) for party in doc._.parties] == [
        (None, "Provider"),
        (None, "Customer"),
    ]


OPENING = (
    'This Agreement is among Oak Mills Ltd ("Borrower" or "we"), the Lenders party hereto, and Elm '
    "Bank, N.A., as Administrative Agent. 1. Loans. Each Lender shall lend. "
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
        ("any third party", []),
        ("Borrower's insurer", []),
        ("Borrower Personnel", []),
        ("an Affiliate of the Borrower", []),
        ("the arbitrator", []),
    ],
)
def test_whom_a_subject_binds(read, words, expected):
    doc = read(f"{OPENING}{words} shall act.")
    subject = doc.char_span(len(OPENING), len(OPENING) + len(words))
    assert [str(party) for party in bound_parties(subject)] == expected


def test_a_pronoun_points_to_the_first_party_of_its_sentence(read):
    doc = read(f"{OPENING}If the Borrower misleads a Lender, it shall repay.")
    assert bound_parties(doc[-4:-3]) == doc._.parties[:1]
    assert bound_parties(None) == []
