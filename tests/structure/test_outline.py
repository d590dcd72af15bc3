import re
import textwrap
from bisect import bisect_right
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_legalcore.structure import find_structure

CONTRACT = """\
HAULAGE AGREEMENT

This Agreement is between Orchard Pte. Ltd. ("Shipper") and Quay Inc. ("Carrier").

RECITALS

A. Shipper grows pears.

B. Carrier's trucks are idle.

ARTICLE I CARRIAGE

Section 1.1 Loads. Carrier shall collect each load under Section 2.1. Carrier shall not: (a) open \
a crate; or (b) stop, except (i) for fuel or (ii) for rest. Shipper may inspect.

Section 1.2 Carrier shall keep the pears cold.

7

ARTICLE II PAYMENT

Section 2.1 Fees and Costs. Shipper shall pay 2.5 percent of the price within ten (10) days.

(a) Invoices. Carrier shall send one a month.

(b) Disputes. Shipper may contest an invoice under clause (a) above.

IN WITNESS WHEREOF, the parties have signed.

EXHIBIT A

ROUTES

1. North. Trucks leave at dawn.

2. South. Trucks leave at noon.
"""


def labels(text):
    return [section.label for section in find_structure(text).sections]


def titles(text):
    return {s.label: s.title and text[slice(*s.title)] for s in find_structure(text).sections}


def sentences(text):
    starts = find_structure(text).sentence_starts
    return [" ".join(text[start:end].split()) for start, end in pairwise([*starts, len(text)])]


def test_whole_contract():
    assert list(titles(CONTRACT).items()) == [
        ("Preamble", None),
        ("Recitals", "RECITALS"),
        ("Recital A", None),
        ("Recital B", None),
        ("I", "CARRIAGE"),
        ("1.1", "Loads"),
        ("1.1(a)", None),
        ("1.1(b)", None),
        ("1.1(b)(i)", None),
        ("1.1(b)(ii)", None),
        ("1.2", None),
        ("II", "PAYMENT"),
        ("2.1", "Fees and Costs"),
        ("2.1(a)", "Invoices"),
        ("2.1(b)", "Disputes"),
        ("Signatures", None),
        ("Exhibit A", "ROUTES"),
        ("Exhibit A, 1", "North"),
        ("Exhibit A, 2", "South"),
    ]


def test_a_list_inside_a_sentence_ends_with_it():
    text = {s.label: CONTRACT[s.start : s.end] for s in find_structure(CONTRACT).sections}
    assert text["1.1(b)"] == "(b) stop, except (i) for fuel or (ii) for rest."
    assert text["1.1"].endswith("Shipper may inspect.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They agree: 1. Work. Ann shall dig. 2. Fees. Bo shall pay.", "Preamble|1|2"),
        ("3.2 Notice. Notices are written.", "3.2"),
        ("1.Work.Ann shall dig. 2.Fees. Bo shall pay.", "1|2"),
        ("1. Work\nAnn shall dig\n2. Fees and costs\nBo shall pay", "1|2"),
        ("§ 1 Work\n\nAnn shall dig.\n\n§ 2 Fees\n\nBo shall pay.", "1|2"),
        ("A. Work. Ann shall dig. B. Fees. Bo shall pay.", "A|B"),
        ("1. WORK (a) Depth. Ann shall dig. (b) Tools. Bo lends them.", "1|1(a)|1(b)"),
        ("1. Work. Ann shall: A.dig; B.rest.", "1|1(A)|1(B)"),
        ("1. Work. Ann shall: 1. Dig it. 2. Fill it. 2. Fees. Bo pays.", "1|1(1)|1(2)|2"),
        ("1. Work. Ann shall dig by June 2. The rest waits. 2. Fees. Bo pays.", "1|2"),
        ("1. Clause 9.4 now reads: 9.4 Fees. Bo pays. 2. The rest stands. 3. Ann signs.", "1|2|3"),
        (
            "ARTICLE I WORK 1. Ann digs. 2. Ann rests. ARTICLE II FEES 1. Bo pays. 2. Bo waits.",
            "I|I.1|I.2|II|II.1|II.2",
        ),
        ("I. WORK\n\nA. Ann digs.\n\nB. Ann rests.\n\nII. FEES\n\nBo pays.", "I|I(A)|I(B)|II"),
        ("1) Work. Ann shall dig.\n\n2) Fees. Bo shall pay.", "1|2"),
        (
            "1. Work.\n\n1.1 Depth. Ann digs.\n\n2. Fees. Bo pays for:\n\n1) Rope. It is new.\n\n"
            "2) Pails. They are new.\n\n3) Bricks. They are old.",
            "1|1.1|2|2(1)|2(2)|2(3)",
        ),
        (
            "I. WORK\n\nAnn brings:\n\n1) Rope. It is new.\n\n2) Pails. They are new.\n\n"
            "II. FEES\n\nBo pays.",
            "I|I(1)|I(2)|II",
        ),
        ("1. Work. See the list.\n\nExhibit A Tools\n\n2. Fees. Bo pays.", "1|2"),
        ("1. Work. Ann digs.\n\nSCHEDULE OF TOOLS\n\nSchedule Two\n\nA rope.", "1|Schedule Two"),
        ("Exhibit 10.4\n\n1. Work. Ann shall dig.", "Preamble|1"),
        (
            "Ann and Bo agree.\n\nWHEREAS, Ann digs.\n\nNOW, THEREFORE, Bo pays.",
            "Preamble|Recitals",
        ),
        (
            "Ann and Bo agree.\n\nWork\n\nAnn shall dig a well.\n\nFEES: Bo shall pay for it.",
            "Preamble|Work|FEES",
        ),
    ],
)
def test_numbering_styles(text, expected):
    assert labels(text) == expected.split("|")


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("(i) Ann rests. (j) Bo pays.", ["1(h)", "1(i)", "1(j)"]),
        ("(i) Ann rests. (ii) Bo pays.", ["1(h)", "1(h)(i)", "1(h)(ii)"]),
    ],
)
def test_i_is_a_letter_or_a_numeral(tail, expected):
    items = " ".join(f"({letter}) Ann digs." for letter in "abcdefgh")
    assert labels(f"1. Work. {items} {tail}")[-3:] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Bo shall give notice under Section 3.2. The notice is written.",
        "Section 3.2 applies to all orders.",
        "Sections 3.1 and 3.2 Survive.",
        "Bo shall pay.\n\n7\n\nAnn shall dig.",
        "Bo shall pay.\n\n1.\n\nSource: QUAY INC, 8-K, 1/2/2030\n\nAnn shall dig.",
        "3.2 Notice .......... 7\n\nBo shall pay.",
        "3.2 Notice 7\n",
        "The fee is due.\n\n2.5 percent is added.",
        "Bo shall pay one (1) fee and two (2) fines under clauses (a) and (b).",
        "Bo shall pay. Ann shall dig.",
        "TEXT IS LEFT OUT WHERE IT (I) IS NOT MATERIAL AND (II) IS PRIVATE.",
        "ARTICLE IIII. Bo shall pay.",
    ],
)
def test_opens_no_section(text):
    assert labels(text) == []


@pytest.mark.parametrize("line", ["{} ........ 4\n", "{} 4\n", "{} 4 ", "{}\n\n"])
def test_contents_lines_are_not_the_sections(line):
    headings = ["1. Work", "2. Fees", "3. Term", "4. Law"]
    contents = "CONTENTS\n\n" + "".join(map(line.format, headings))
    text = contents + "\n\n" + "".join(f"{heading}. Ann shall sign.\n\n" for heading in headings)
    preamble, *numbered = find_structure(text).sections
    assert [section.label for section in numbered] == ["1", "2", "3", "4"]
    assert preamble.end >= len(contents.rstrip())


OPENING = "Ann and Bo make this agreement about a well. " * 8
CLAUSES = "".join(f"{n}. Work. Ann shall dig the well a little deeper.\n\n" for n in range(1, 13))


@pytest.mark.parametrize(
    "listing",
    [
        "\n\nExhibit A Tools\n\nExhibit B Prices\n\n",
        "Attached: Exhibit B - Prices\n\n",
        "By: Ann.\n\nEXHIBIT A TOOLS EXHIBIT B PRICES EXHIBIT C MAPS\n\n",
    ],
)
def test_an_attachment_that_is_only_listed_does_not_hold_the_contract(listing):
    assert labels(OPENING + listing + CLAUSES) == ["Preamble", *map(str, range(1, 13))]


@pytest.mark.parametrize("heading", ["\n\nEXHIBIT B\n\n", "By: Ann. EXHIBIT B Terms\n\n"])
def test_the_terms_may_stand_in_an_attachment(heading):
    assert labels(OPENING + heading + CLAUSES)[:2] == ["Exhibit B", "Exhibit B, 1"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("4. The Supplier shall deliver the Goods.", None),
        ('4. "Goods" means pears.', None),
        ("4. Governing law. Ohio law applies.", "Governing law"),
        ("4. Term; Renewal: It lasts a year.", "Term; Renewal"),
        ("4. LATE FEES Interest is due.", "LATE FEES"),
        ("4. Late Fees The Buyer shall pay.", "Late Fees"),
        ("Article 4 - Late Fees\n\nInterest is due.", "Late Fees"),
    ],
)
def test_titles(text, title):
    assert titles(text) == {"4": title}


def test_markdown():
    text = (
        "## 3. Fees\n**3.1 Amount.** Bo pays.\n\n"
        "__3.2 Notice.__ Ann writes:\n- (a) soon;\n- (b) well."
    )
    assert titles(text) == {
        "3": "Fees",
        "3.1": "Amount",
        "3.2": "Notice",
        "3.2(a)": None,
        "3.2(b)": None,
    }
    assert sentences(text)[:3] == ["## 3. Fees", "**3.1 Amount.**", "Bo pays."]


def test_markdown_nested_lists():
    text = (
        "1. Work\n    1. Depth. Ann digs.\n    2. Tools. Bo lends:\n        a. a spade;\n"
        "        b. a rope.\n2. Fees\n    1. Amount. Bo pays.\n"
    )
    assert labels(text) == ["1", "1.1", "1.2", "1.2(a)", "1.2(b)", "2", "2.1"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Orchard Pte. Ltd. shall pay under 12.3.1(b)(iv) (in full.", "Quay Inc. Europe agrees."],
        [
            "Prices are in Appendix A.",
            "Buyer pays Party B.",
            "Party A sees Exhibits C and D.",
            "Go.",
        ],
        ["3. Party A is to pay John A. Reed.", "4. Schedule A lists the fees."],
        ["Order No. 5 binds Quay Inc.", "The U.S. Government is not bound."],
        ["Mr. J. Smith signs (e.g. Form B).", 'He is the "Agent."', "Is he paid?", "Yes."],
        ["1. Work.", "Ann shall: (a) dig; and (b) rest.", "2. FEES", "Bo shall pay."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_reference_a_company_and_dotted_digits_stay_whole():
    expected = [
        "1. Fees.",
        "Orchard Pte. Ltd. shall pay under Section 12.3.1(b)(iv) (in full.",
        f"The key is {'.'.join('7' * 5000)} for now.",
        "2. Term.",
        "It lasts a year.",
    ]
    text = " ".join(expected)
    assert (sentences(text), labels(text)) == (expected, ["1", "2"])


@pytest.mark.parametrize("unit", ["_", ".", "7", "7.", "\n", "\r\n", "pay ", "PAY "])
def test_half_a_million_characters_of_one_thing_finish(unit):
    # Quadratic work on a run of this length would take hours.
    run = unit * (500_000 // len(unit))
    assert labels(f"1. Work. Ann digs {run} now. 2. Fees. Bo pays.") == ["1", "2"]


def test_a_page_break_does_not_end_a_sentence():
    assert sentences("Bo shall pay the\n\n- 4 -\n\nFee and\n\n5\n\nleave.") == [
        "Bo shall pay the - 4 - Fee and 5 leave."
    ]


def in_words(text):
    starts = [word.start() for word in re.finditer(r"\S+", text)]
    structure = find_structure(text)

    def count(*offsets):
        return [bisect_right(starts, offset) for offset in offsets]

    return count(*structure.sentence_starts), [
        (s.label, count(s.start, s.end - 1), s.title and count(s.title[0], s.title[1] - 1))
        for s in structure.sections
    ]


@given(st.randoms(use_true_random=True), st.integers(50, 120), st.sampled_from(["\n", "\r\n"]))
def test_typography_changes_nothing(random, width, newline):
    text = newline.join(
        line
        for paragraph in CONTRACT.splitlines()
        for line in textwrap.wrap(paragraph, width) or [""]
    )
    text = re.sub(" ", lambda _: random.choice([" ", "  ", "\t", "\xa0"]), text)
    text = "\ufeff" + text.replace('"', "”").replace("'", "’")
    assert in_words(text) == in_words(CONTRACT)


PIECES = [
    *["1.", "2.", "3.", "1.1", "1.2", "2.1", "(a)", "(b)", "(i)", "(ii)", "(1)", "A.", "B."],
    *["I.", "II.", "a)", "7", "-", "**", "##", "Fees", "FEES", "pay;", "and"],
    *["ARTICLE I", "ARTICLE II", "Section 1", "EXHIBIT A", "WHEREAS", "RECITALS", "Bo pays.", ":"],
    *["IN WITNESS WHEREOF", "NOW, THEREFORE", "\n", "\n\n", "\n   ", '"', "[", "\ufeff", "\0"],
]


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " ", "\n\n"])), min_size=8
    )
)
def test_sections_always_nest(pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    sections, starts = find_structure(text)
    assert starts == sorted(set(starts))
    assert sections == sorted(sections, key=lambda section: (section.start, -section.end))
    for i, section in enumerate(sections):
        assert 0 <= section.start < section.end <= len(text)
        assert all(s.end <= section.start or s.end >= section.end for s in sections[:i])
        if section.title:
            assert section.start <= section.title[0] < section.title[1] <= section.end


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("4.1 Increased\nCosts. Bo shall pay them.", "Increased Costs"),
        ("4.1 NEGATIVE\nCOVENANTS\n\nBo shall not borrow.", "NEGATIVE COVENANTS"),
        (
            "4.1 Sharing of\nPayments; 21-Day\nLimit. Bo shares.",
            "Sharing of Payments; 21-Day Limit",
        ),
        ("ARTICLE 4\n\nTERMS\nAND FEES\n\nBo shall pay.", "TERMS AND FEES"),
        ("ARTICLE 4\n\nPLEDGES AND\n\nLIENS\n\nBo shall pay.", "PLEDGES AND LIENS"),
        ("ARTICLE 4\n\nSTEPS\n\nBEFORE A LOAN\n\n4.1 Bo shall sign.", "STEPS BEFORE A LOAN"),
        ("4.1 Use of\n    ------\nLoans. Bo shall farm.", "Use of ------ Loans"),
        (
            "4.1 Papers to be Signed before\nClosing. Bo signs.",
            "Papers to be Signed before Closing",
        ),
        ("4.1 Time is of the Essence. Bo hurries.", "Time is of the Essence"),
        ("4.1 ERISA Notices and Reports. Bo sends them.", "ERISA Notices and Reports"),
        ("4.1 Sales, Etc. of Land. Bo sells none.", "Sales, Etc. of Land"),
        ("4.1 Code Section 409A. It applies.", "Code Section 409A"),
        ("ARTICLE 4\n\nLOANS\n-----\n\n4.1 Bo shall sign.", "LOANS"),
        ("4. LIMITS: THE BANK SHALL NOT BE LIABLE FOR LOSSES. " + "Bo signs it. " * 9, "LIMITS"),
        ('4.1 "Late Fees". Bo shall pay them.', "Late Fees"),
        ("4.1 [Reserved].", "[Reserved]"),
        ("4.1 Fees\nBo shall pay them.", "Fees"),
        ("4.1 PAYMENT\nLate Fees. Bo shall pay them.", "PAYMENT"),
        ("4.1 Each\nLender shall sign.", None),
        ("4.1 If (i) Bo is late or (ii) Ann is ill, work stops.", None),
    ],
)
def test_a_title_is_whole_or_absent(text, title):
    found = next(iter(titles(text).values()))
    assert (found and " ".join(found.split())) == title


def test_where_lines_break_anywhere_a_first_word_is_no_title():
    ragged = "".join(f"{n}. Bo\nshall dig a well.\n\n" for n in range(1, 9))
    assert titles(ragged + "9. Paying\nAgent shall pay for it.")["9"] is None


def test_the_parts_of_unnumbered_definitions_are_no_sections():
    entries = "".join(f'"{t} Fee" means (a) a toll; or (b) a fine.\n\n' for t in "VWXYZ")
    text = f"1. Words.\n\n(a) Terms. Here:\n\n{entries}(b) Plurals count too.\n\n2. Fees. Bo pays."
    assert labels(text) == ["1", "1(a)", "1(b)", "2"]


def test_schedules_listed_by_number_are_no_sections():
    listing = "LOAN\n\nSCHEDULES\n\n1.1 Lenders\n\n4.7 Liens\n\n" + OPENING + "\n\n"
    assert labels(listing + CLAUSES) == ["Preamble", *map(str, range(1, 13))]
