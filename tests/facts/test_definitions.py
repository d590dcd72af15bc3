import pytest


def meanings(doc):
    return {found.term.text: found.definition.text for found in doc._.definitions}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Services" means the hosting of the site.', {"Services": "the hosting of the site"}),
        ("“Fee” shall mean $5. Buyer pays it.", {"Fee": "$5"}),
        ('"Affiliate" of a party means its parent.', {"Affiliate": "its parent"}),
        ('"Dollars" or "USD" means US money.', {"Dollars": "US money", "USD": "US money"}),
        (
            'The hosting of the site (the "Services") is free.',
            {"Services": "The hosting of the site"},
        ),
        ('Flour and salt are referred to as the "Goods."', {"Goods": "Flour and salt are"}),
        (
            '1. Definitions. (a) "Day" means a weekday; and (b) "Site" means the mill.',
            {"Day": "a weekday", "Site": "the mill"},
        ),
        (
            "1. Definitions\n\nBusiness Day means a weekday.\n\nGoods: the flour. It is white.\n\n"
            "Warning: none.\n\n2. Supply\n\nSeller delivers the Goods.",
            {"Business Day": "a weekday", "Goods": "the flour. It is white"},
        ),
        (
            '"Term" has the meaning given below. It lasts a year (the "Term").',
            {"Term": "It lasts a year"},
        ),
        ("“Fee”means $5. 1.2“Site”shall mean the mill.", {"Fee": "$5", "Site": "the mill"}),
        (
            "‘Owner’s Yard’ means the yard.\n\n‘Builders’ Risk Cover’ means the insurers’ policy."
            "\n\n‘Goods’ means the Sellers’ flour.",
            {
                "Owner’s Yard": "the yard",
                "Builders’ Risk Cover": "the insurers’ policy",
                "Goods": "the Sellers’ flour",
            },
        ),
        (
            '1. Definitions\n\n"Debt" means (a) loans; (b) notes; and (c) leases.\n\n"Lien" means '
            "(a) a pledge; (b) a charge; or (c) a mortgage.\n\n2. Loans\n\nThe Bank lends.",
            {
                "Debt": "(a) loans; (b) notes; and (c) leases",
                "Lien": "(a) a pledge; (b) a charge; or (c) a mortgage",
            },
        ),
        (
            '1. Definitions. "Site" means the mill. "Rent," for any month, equals $5.',
            {"Site": "the mill"},
        ),
        (
            "Term\tMeaning\n\nWorking Day\ta day on which banks open\n\n“Site”\tThe mill\n\n"
            "Goods\tmeans the flour.\n\n1. Supply. Seller delivers.",
            {"Working Day": "a day on which banks open", "Site": "The mill", "Goods": "the flour"},
        ),
        (
            '"Loan" has the meaning in Section 2.01.\n\nthe "Site" means and includes a mill.',
            {"Loan": "has the meaning in Section 2.01", "Site": "a mill"},
        ),
        (
            "Term\t\tMeaning\t\n\nSite\t\tthe mill\t\n\n2. Work. Bo builds:\n\nRoof\t1 May 2027",
            {"Site": "the mill"},
        ),
        ("1. Prices\n\nWhite Flour\t$5 a sack\n\nBuyer takes White Flour.", {}),
        ('The goods are sold "as is" (see "Risks") under the mark "Oak".', {}),
        ('No "person" (as defined in the Act) may buy.', {}),
    ],
)
def test_terms_and_meanings(read, text, expected):
    assert meanings(read(text)) == expected


def test_uses_keep_their_capital_and_the_longest_term_wins(read):
    doc = read(
        '"Product" means flour. "Product Price" means $5. Each Product has a Product Price. '
        "The Products' sacks are another product. NO PRODUCT IS FREE."
    )
    product, price = doc._.definitions
    assert [use.text for use in product.uses] == ["Product", "Products", "PRODUCT"]
    assert [use.text for use in price.uses] == ["Product Price"]
    assert product.uses[1]._.definition == product
    assert doc[2:3]._.definition is None


def test_a_term_inside_another_name_is_no_use(read):
    doc = read('This deed (the "Agreement") amends the Credit Agreement. This Agreement is short.')
    assert [use.start for use in doc._.definitions[0].uses] == [len(doc) - 4]


def test_kinds(read, supply_text):
    text = supply_text + (
        '"Event of Default" means a late payment. "Purchase Order" means a form. "Source Code" '
        'means the program. "Trigger" means the occurrence of a flood.'
    )
    assert {found.term.text: found.kind for found in read(text)._.definitions} == {
        **dict.fromkeys(["Agreement", "Purchase Order"], "document"),
        **dict.fromkeys(["Seller", "we", "Buyer"], "party"),
        **dict.fromkeys(["Event of Default", "Trigger"], "event"),
        **dict.fromkeys(["Goods", "Source Code"], "thing"),
        "Effective Date": "time",
    }
