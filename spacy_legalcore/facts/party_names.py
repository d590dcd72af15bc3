"""The legal name of a company or a person, read from where it starts."""

import re

from ..quantities.periods import BLANK
from .text import Extent

LEGAL_FORM = (
    r"(?:(?i:inc(?:orporated)?|corp(?:oration)?|company|co|ltda?|limited|l\.? ?l\.? ?[cp]|l\.?p|plc"
    r"|p\.l\.c"
    r"|gmbh|aktiengesellschaft|pte|pty|pvt|bhd|s\.?[aà]\.? ?r\.?l|s\.?p\.a|s\.?r\.l|s\.a\.s|pllc"
    r"|ulc"
    r"|national association)|N\.?A|S\.?A\.?S?|[BN]\.?V|A\.?G|AB|A/?S|S/A|SE|KG|K\.K|Oyj?|P\.?C|SpA"
    r"|G\.I\.E|F\.?S\.?B)"
    r"(?![\w-])"
)
_STOP = (
    r"(?!(?i:and|whereas|recitals?|witnesseth|hereinafter|herein|having|with|whose|located|d/?b/?a"
    r"|by"
    r"|address|dated?|effective|this|as|is|an|background|between|attn|attention|source|table|now)\b"
    r"(?![-.]\w)|A [A-Z][A-Za-z]+ (?i:corp|limited|company))"
)
_WORD = rf"{_STOP}(?:[A-ZÀ-Þ]|\d+[A-Za-z]|[a-z]{{1,3}}[A-Z\d-]|[a-z]+\.com)[\w&'@+!/.®™-]*+"
_LINK = (
    r"(?:(?:of|the|for|de|du|des|la|van|von|der|&|-|\+|\([A-Z][A-Za-z. ]{1,20}\)|\d{1,4}) ){0,2}"
)
_NAME = re.compile(
    rf"(?:\d{{1,9}} )?{_WORD}(?: {_LINK}{_WORD}){{0,11}}"
    rf"(?:(?:,(?: {_WORD}){{1,3}})?(?: (?:and|AND|&)(?: {_WORD}){{1,4}})?(?=,? {LEGAL_FORM}))?"
    rf"(?:(?:,? |,){LEGAL_FORM}\.?){{0,3}}(?:,? (?:Jr\.?|Sr\.?|III|II|M\.D\.|Ph\.D\.)(?!\w))?"
)
_FORM = re.compile(rf"(?<=[ ,]){LEGAL_FORM}\.?(?:,? ?{LEGAL_FORM}\.?| of(?: [A-Z]\w+){{1,3}})*")
_BLANK = re.compile(BLANK)
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})(?<!Corp)(?<!Ltda)(?<!Bros)\.(?= |$)")


def read_name(text: str, start: int, end: int) -> Extent | None:
    """The name that starts at a position. It ends with its legal form, if it has one."""
    match = _NAME.match(text, start, end)
    if match is None:
        return None
    end = match.end()
    if stop := _SENTENCE_END.search(text, start, end):
        end = stop.start()
    for form in _FORM.finditer(text, start, end):
        # "Oak Company Holdings Ltd" goes on. "Oak Ltd and Elm Ltd" and "Oak Ltd 5 High St" do not.
        is_word = re.fullmatch(r"(?i:company|corporation|limited|co)", form[0])
        if not (is_word and re.match(r" [A-Z(]", text[form.end() : min(form.end() + 2, end)])):
            return Extent(start, form.end())
    return Extent(start, end)


def read_blank(text: str, start: int) -> Extent | None:
    match = _BLANK.match(text, start)
    return match and Extent(*match.span())


def has_legal_form(name: str) -> bool:
    return _FORM.search(name) is not None
