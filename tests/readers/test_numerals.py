import pytest

from spacy_legalcore.readers.numerals import format_number


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("lowerRoman", {4: "iv", 49: "xlix", 0: "0", 10**9: "1000000000"}),
        ("upperRoman", {14: "XIV"}),
        ("lowerLetter", {1: "a", 26: "z", 27: "aa", 28: "bb", 10**9: "1000000000"}),
        ("upperLetter", {3: "C"}),
        ("decimalZero", {1: "01", 12: "12"}),
        ("ordinal", {1: "1st", 2: "2nd", 12: "12th", 23: "23rd", 100: "100th"}),
        ("cardinalText", {3: "Three", 21: "Twenty-one"}),
        ("ordinalText", {1: "First", 4: "Fourth", 20: "Twentieth", 32: "Thirty-second"}),
        ("hebrew1", {3: "3"}),
    ],
)
def test_formats(style, expected):
    assert {number: format_number(number, style) for number in expected} == expected
