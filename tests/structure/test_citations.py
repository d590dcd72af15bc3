import pytest

from spacy_legalcore.structure import find_structure

BODY = "\n\nAnn and Bo agree as follows:\n\n1. Work. Ann shall dig.\n\n2. Fees. Bo shall pay."
LISTED = "Schedule A Map\n\nSchedule B Rates\n\nSchedule C Tools\n\niii\n\nDIGGING AGREEMENT"
FILED = "Filed with the quarterly report of Quay Holdings for the third quarter.\n\n" * 5


def labels(text):
    return "|".join(section.label for section in find_structure(text).sections)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"CONTENTS\n\n1. Work 1\n\n2. Fees 2\n\n{LISTED}{BODY}", "Preamble|1|2"),
        (f"{FILED}{LISTED}{BODY}\n\nSchedule A\n\nThe map is kept.", "Preamble|1|2|Schedule A"),
        (f"{FILED}EXHIBIT 4\n\nDIGGING AGREEMENT{BODY}", "Preamble|1|2"),
        ("1. WORK.\n\n1.A Depth. Ann digs.\n\n1.B Tools. (a) Bo lends.", "1|1.A|1.B|1.B(a)"),
        ("1.A spade is lent. 2.A fee is due.", "1|2"),
        ("ARTICLE IV Work\n\nIV.1 Depth. Ann digs.\n\nIV.2 Tools. Bo lends.", "IV|IV.1|IV.2"),
        ("A.3.01 Depth. Ann digs under A.3.02.\n\nA.3.02 Tools. Bo lends.", "A.3.01|A.3.02"),
        (
            "ARTICLE 1 WORK\n\n1.1 Depth. Ann digs.\n\nARTICLE 2 FEES\n\n2.1 Sums. Bo shall pay:"
            "\n\n1. The wage.\n\n2. The fuel.\n\n3. The tolls.\n\n2.2 Time. Bo pays weekly.",
            "1|1.1|2|2.1|2.1(1)|2.1(2)|2.1(3)|2.2",
        ),
    ],
)
def test_labels(text, expected):
    assert labels(text) == expected


def test_a_list_counts_past_a_hundred():
    items = "".join(f"\n\n({number}) weed a bed;" for number in range(1, 104))
    assert labels(f"1. Work. Ann shall:{items}").endswith("1(101)|1(102)|1(103)")


def test_a_section_starts_at_its_keyword_and_after_a_redaction():
    text = "SECTION\n1. Work\nand Tools. Ann digs.\n\n***\n\nSECTION\n2. Fees. Bo pays."
    assert [s.start for s in find_structure(text).sections] == [0, text.rindex("SECTION")]


@pytest.mark.parametrize(
    "law",
    ["Cal. Civ. Code Sec. 1671", "Tex. Bus. & Com. Code Sec. 17.41", "815 Ill. Comp. Stat. 505"],
)
def test_a_statute_does_not_end_a_sentence(law):
    text = f"Bo shall pay under {law} in full. Ann digs."
    assert find_structure(text).sentence_starts == [0, text.index("Ann digs")]
