"""The dates at the head of a contract and under its signatures."""

import re
from datetime import date

from ..quantities.periods import BLANK
from .text import Extent
from .values import Value, ValueReader

THIS_CONTRACT = (
    r"(?:this|the) (?:[\w&,-]+ ){0,8}?(?:agreement|contract|lease|amendment|addendum|letter)"
)
_FIRST_SENTENCE = re.compile(
    rf"\b(?=This|THIS){THIS_CONTRACT}\b[^\n]{{0,200}}?\b(?:made|entered|dated|effective)\b",
    re.IGNORECASE,
)
_MADE = re.compile(r"\b(?:made|entered|dated?|executed|signed|concluded|agreed)\b", re.IGNORECASE)
_EFFECTIVE = re.compile(r"\b(?:effective|effect|commenc\w+|starts?|begins?)\b", re.IGNORECASE)
_ON = re.compile(r"\b(?:as of|on|this)(?: the| this)? $", re.IGNORECASE)
_OTHER_DOCUMENT = re.compile(
    r"(?:that certain|whereas|amends|pursuant to|previously|\b(?:to|under|in|of) (?:the|an?) "
    r"(?:[\w-]+ ){0,6}(?:agreement|contract|lease|note|attorney))\b"
    r"(?:(?!\bis\b|\(th(?:is|e) \"Amendment).){0,160}$",
    re.IGNORECASE,
)
_BLANK_DATE = re.compile(rf"(?i:as of|dated|effective|(?:made|into) on):? (?:the |this )?({BLANK})")
_DATED = re.compile(
    r"(?<![a-z,)] )(?<!DATE )(?:Dated?|DATED?|dated)(?i: as of)?:?\s(?:the |this )?$"
)
_LABELLED = re.compile(r"(?:\b[a-z]+,? |:\s|(?i:date|effective|filed|dated|as of)\s)$")
_SIGNING = re.compile(
    r"\b(?:(?P<label>(?:Dated?|DATED?)(?: [Ss]igned)? ?:)|Dated (?:as of|this)\b|/s/"
    r"|(?i:in witness whereof|this agreement is dated"
    r"|(?:signed|executed) (?:and \w+ )?(?:this|on|at|as of|in)\b))|/s/|\(signature\)"
)
_SIGNATURE_LINE = re.compile(r"\b(?:by|title|name|its|signature|signed)\b ?[:_]|/s/", re.IGNORECASE)
_OTHER_LABEL = re.compile(r"(?:effective|start|end|tion|ment|expiry|due|issue) $", re.IGNORECASE)
_NOT_SIGNED_ON = re.compile(r"dated|effective|expir|\bthrough\b|\buntil\b", re.IGNORECASE)
_COVER = 1500
_BLOCK_GAP = 600


def read_opening(values: ValueReader, introduction: Extent) -> tuple[Value | None, Value | None]:
    """The dates after "made" and after "effective" in the sentence that opens the contract."""
    contract = values.contract
    stretches = [introduction] if introduction.end else []
    if first := _FIRST_SENTENCE.search(contract.text, 0, max(introduction.end, 2 * _COVER)):
        stretches.append(Extent(*first.span()))
    for start, end in sorted(stretches):
        end = min(contract.sentence_at(end - 1).end, start + 3 * _COVER)
        made, effective = _read_sentence(values, start, end)
        if made or effective:
            return made, effective
    return None, None


def _read_sentence(values: ValueReader, start: int, end: int) -> tuple[Value | None, Value | None]:
    text = values.contract.text
    found = values.dates(start, min(end + 12, len(text)))
    for blank in _BLANK_DATE.finditer(text, start, end):
        if not any(
            first <= blank.end() and blank.start(1) <= last for _, (first, last), _ in found
        ):
            found.append(Value(None, Extent(*blank.span(1))))
    made = effective = None
    for value in sorted(found, key=lambda value: value.source):
        lead, start = text[start : value.source.start], value.source.end
        if value.source.start >= end or _OTHER_DOCUMENT.search(lead[-200:]):
            continue
        if _EFFECTIVE.search(lead[-45:]):
            effective = effective or value
        if _MADE.search(lead[-70:]) or (_ON.search(lead[-20:]) and not effective):
            made = made or value
    return made, effective


def find_cover_date(values: ValueReader) -> Value | None:
    """A date that stands by itself at the head of a letter, or on a cover page."""
    for value in values.dates(0, _COVER):
        lead = values.contract.before(value.source.start, 20)
        is_dated = _DATED.search(lead) and not _OTHER_LABEL.search(
            lead.lower().rpartition("date")[0]
        )
        if is_dated or not _LABELLED.search(lead):
            return value
    return None


def find_last_signature(values: ValueReader) -> Value | None:
    """The latest date in the first block of signatures that has one."""
    contract, text = values.contract, values.contract.text
    block: list[Value] = []
    for cue in _SIGNING.finditer(text):
        if block and cue.start() > block[-1].source.end + _BLOCK_GAP:
            break
        end = min(contract.sentence_at(cue.start()).end, cue.end() + 220)
        if cue["label"]:
            is_signed = _SIGNATURE_LINE.search(text, max(cue.start() - 300, 0), cue.end() + 200)
            if not is_signed or _OTHER_LABEL.search(contract.before(cue.start(), 15)):
                continue
            end = cue.end() + 60
        elif cue[0][0].islower() and not re.search(
            "(?i:this|the) [AC]", contract.before(cue.start(), 90)
        ):
            continue
        for value in values.dates(cue.end(), end)[:1]:
            between = text[cue.end() : value.source.start]
            if len(between) < 6 or not (cue["label"] or _NOT_SIGNED_ON.search(between)):
                block.append(value)
    # One signature without a settled date leaves the last one unknown.
    return max(block, key=lambda value: value.day or date.max, default=None)
