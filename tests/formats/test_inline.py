from pathlib import Path

import pytest

from spacy_legalcore import FormatError
from spacy_legalcore.formats.inline import parse, render
from spacy_legalcore.formats.ledger import Ledger
from spacy_legalcore.formats.standoff import Mention, Standoff

PATH = Path("a.txt")


def clusters(standoff):
    return [list(map(standoff.wording, cluster)) for cluster in standoff.clusters]


def test_marks_settings_and_redactions():
    marked = "{E7 Pay} {*****}, {E2 set {x} off} }{E07\n it }\n#COLOR:E7=red\n#TOKENIZATION-TYPE:1"
    standoff = parse(marked, PATH, Ledger())
    assert standoff.text == "Pay {*****}, set {x} off } it \n"
    assert clusters(standoff) == [["Pay", "it"], ["set {x} off"]]


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("#COLOR:E1=red\n\n{E1 pay and {E2 ship}", "a.txt:3: The mark E1 has no }"),
        ("\n{E1pay}", "a.txt:2: Expected a space"),
        ("{E1 }", "a.txt:1: The mark E1 holds no words"),
        ("\n{E1 late {E2 payment}}", "a.txt:2: 'late payment' overlaps 'payment'"),
    ],
)
def test_errors_name_the_line(marked, message):
    with pytest.raises(FormatError, match=message):
        parse(marked, PATH, Ledger())


def test_dropping_keeps_the_inner_mentions():
    ledger = Ledger(drop_unsupported=True)
    assert clusters(parse("{E1 {E2 pay} and {E3 ship}}", PATH, ledger)) == [["pay"], ["ship"]]
    assert ledger.counts == {"overlapping mentions dropped": 1}


@pytest.mark.parametrize("text", ["pay {E1 x}", "pay\n#COLOR:red", "p}y"])
def test_text_that_would_read_as_marks_is_refused(text):
    with pytest.raises(FormatError, match="Use brat"):
        render(Standoff("a", text, [Mention(0, 3, "1")]), Ledger())
