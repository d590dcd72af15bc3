import pytest

CONTRACT = """1. Goods. Seller sells flour.

2. Price.

2.1 Fees. Buyer shall: (a) pay the price; (b) pay the tax; and (c) keep records.

2.2 Interest. Late sums bear interest.

3. Delivery. Seller delivers.

4. Risk. Risk passes on delivery.

5. Other.

5.1 General. {}

EXHIBIT A

1. White flour. It is fine.

2. Brown flour. {}
"""


def references(doc):
    return [
        [section.label_ for section in found.sections] or found.status for found in doc._.references
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Section 2.1(b)", [["2.1(b)"]]),
        ("clauses 2 to 4", [["2", "3", "4"]]),
        ("Sections 2-4", [["2", "3", "4"]]),
        ("Section 2.1(a) through (c)", [["2.1(a)", "2.1(b)", "2.1(c)"]]),
        ("Sections 2.1(a) and (c), 3 and 9", [["2.1(a)"], ["2.1(c)"], ["3"], "broken"]),
        ("Sections 3 (Delivery) and 4 (Risk)", [["3"], ["4"]]),
        ("Article III", [["3"]]),
        ("Article Four", [["4"]]),
        ("§ 2.02", [["2.2"]]),
        ("clause (b) of Section 2.1", [["2.1(b)"], ["2.1"]]),
        ("this Article", [["5"]]),
        ("this Section", [["5.1"]]),
        ('Exhibit "A"', [["Exhibit A"]]),
        ("Section 2 of Exhibit A", [["Exhibit A, 2"], ["Exhibit A"]]),
        ("Section 2 of Exhibit B", ["broken"]),
        ("Section 2.1(d)", ["broken"]),
        ("Section 2.3 hereof", ["broken"]),
        ("Section 3 of this Agreement", [["3"]]),
        ("Section 3 of the Credit Agreement", ["external"]),
        ("Section 3 or Section 4 of the Securities Act", ["external", "external"]),
        ("11 U.S.C. § 3", ["external"]),
        ("Section 409A", ["external"]),
        ("Section 3, 30 days after notice", [["3"]]),
        ("Section 2.1(b), and (ii) the law", [["2.1(b)"]]),
        ("Art. 3 GDPR and Sec. 4", ["external", ["4"]]),
        ("Sections 3 (as to flour only) and 4", [["3"], ["4"]]),
        ("this Section 5.1.2", [["5.1"]]),
        ("this Section 2.7", ["broken"]),
        ("Article 3, Paragraph 1 of the Securities Act", ["external", "external"]),
        ("Section 4, Township 2 North", ["external"]),
        ("Sections 3 (for [***] after expiry) and 4", [["3"], ["4"]]),
        ("the plan to schedule 3 visits", []),
        ("the use of schedule 80 pipe", []),
    ],
)
def test_citations(read, words, expected):
    assert references(read(CONTRACT.format(f"It is subject to {words}.", ""))) == expected


def test_an_attachment_cites_its_own_sections_first(read):
    doc = read(CONTRACT.format("", "See Section 1; Section 4; and Section 1 of the Agreement."))
    assert references(doc) == [["Exhibit A, 1"], ["4"], ["1"]]


def test_an_amendment_cites_the_agreement_that_it_amends(read):
    doc = read(
        "1. Change. Under this Amendment, Section 2 of the Agreement and Section 7 are deleted.\n\n"
        "2. Effect. Section 1 of this Amendment applies at once."
    )
    assert references(doc) == ["external", "external", ["1"]]


def test_headings_and_contents_cite_nothing(read):
    doc = read(
        "Exhibit 10.4\n\nCONTENTS\n\nSection 1. Goods 1\n\nSection 2. Price 2\n\n"
        "Section 1. Goods. Seller sells flour.\n\nSection 2. Price. Buyer pays."
    )
    assert doc._.references == []


def test_a_section_knows_what_cites_it(read):
    doc = read(CONTRACT.format("Sections 2 to 4 survive, as Section 3 says.", ""))
    sections = {section.label_: section for section in doc.spans["sections"]}
    assert [span.text for span in sections["3"]._.cited_by] == ["Sections 2 to 4", "Section 3"]
    assert sections["1"]._.cited_by == []
    target = doc._.references[1].sections[0]
    assert target == sections["3"]
    assert target._.section_title.text == "Delivery"


def test_an_amendment_that_quotes_new_clauses(read):
    doc = read(
        "<amends|AMENDMENT NO. 1>\n\n"
        "1. <change|Section 2 is amended to read:> This Agreement ends under Section 1."
    )
    assert references(doc) == ["external", "external"]


def test_the_footer_of_an_attachment_cites_nothing(read):
    assert references(read(CONTRACT.format("", "\n\n[Exhibit A to Supply Agreement]"))) == []


def test_an_item_is_not_the_section_with_its_number(read):
    doc = read(
        "1. Goods. Seller sells.\n\n2. Disputes. Either party may: (1) sue; and (2) arbitrate.\n\n"
        "2.1 Talks. The parties meet first.\n\n3. Costs. See Section 2.1 and Section 2(1)."
    )
    assert references(doc) == [["2.1"], ["2(1)"]]


def test_a_bare_clause_is_in_the_list_around_it(read):
    doc = read(
        "1. Defaults.\n\n1.1 Events. These are defaults:\n\n(a) late payment;\n\n(b) insolvency;"
        "\n\n(c) an event like that in clause (b) or, if worse than clause (b), clause (f).\n\n"
        "1.2 Remedies. The Bank may act under paragraph (f) of the rules, or (f) sue."
    )
    assert references(doc)[:2] == [["1.1(b)"], ["1.1(b)"]]
    assert all(found.span.text != "clause (f)" for found in doc._.references)


@pytest.mark.parametrize(
    "words",
    [
        "Section 7. Buyer pays 7 Notices Each notice is written",
        "Section 2.1(a) and (z) the law",
        "Section 4(b)",
        "Section 2.2.4",
        "Sections 7, 8, 9, 10 and 11",
        "Schedule 2 below. Signed Schedule 2 Prices",
    ],
)
def test_what_may_exist_is_not_called_broken(read, words):
    assert "broken" not in references(read(CONTRACT.format(f"It is subject to {words}.", "")))
