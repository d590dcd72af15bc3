from pathlib import Path

import pytest

from spacy_legalcore.formats.alignment import carry
from spacy_legalcore.formats.inline import parse
from spacy_legalcore.formats.ledger import Ledger
from spacy_legalcore.formats.repair import repair_characters, repair_spacing


def standoff(marked):
    return parse(marked, Path("a.txt"), Ledger())


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("is  {E1 paid}  , and  {E2 due}  .", "is paid, and due."),
        ("( {E1 signed}  ) at .5%", "(signed) at .5%"),
        ('the " {E1 Sale}  " and "  Term  " or "Fee  ".', 'the "Sale" and "Term" or "Fee".'),
        ("non- {E1 paying}  and  {E2 paid}  -up", "non-paying and paid-up"),
        ("{E1 sell}  / {E2 lease}  or  re  - {E3 let}", "sell/lease or re-let"),
        ("pre- and post-sale - fees", "pre- and post-sale - fees"),
        ("the  {E1 sale}  's  {E2 order}  (s)", "the sale's order(s)"),
        ("{E1 ends}  \n\n  {E2 Renewal} . . . 4", "ends\n\nRenewal. . . 4"),
    ],
)
def test_spacing(marked, text):
    before = standoff(marked)
    after = repair_spacing(before)
    assert after.text == text
    assert list(map(after.wording, after.mentions)) == list(map(before.wording, before.mentions))


def test_characters():
    garbled = "Loom™ § café".encode().decode("latin-1")
    assert repair_characters(f'{garbled} quant="EACH">each É”') == "Loom™ § café each É”"


def test_mentions_follow_displaced_words():
    source = standoff("a three- , it shall year {E1 term} {E2 renew} or {E3 lapse} here")
    text = "a three-year term, it shall\nrenew or end here. More follows."
    carried = carry(source, text)
    assert [text[m.start : m.end] for m in carried.standoff.mentions] == ["term", "renew"]
    assert list(map(source.wording, carried.lost)) == ["lapse"]
    assert text[: carried.end].endswith("end here")
