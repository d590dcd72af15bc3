"""Whole names, from tags that may stop short, run on or come in pieces."""

import re
from collections import Counter

from .tags import Tag
from .text import ContractText, Extent

_FORM = (
    r"(?:(?i:inc|incorporated|corp|corporation|co|ltd|limited|l\.?l\.?[cp]|l\.?p|plc|gmbh)"
    r"|N\.?[AV]|S\.?A|B\.?V|AG|KG)\b\.?"
)
_STARTS_WITH_FORM = re.compile(rf"[) ]*{_FORM}")
_ENDS_WITH_FORM = re.compile(rf"\b{_FORM}$")
_SHORTENED = re.compile(r"\b(?:INC|CORP|CO|LTD)\Z")
_REST = re.compile(rf"(?:(?:,| &)? {_FORM})*")
_INSIDE = re.compile(r"[ '(-]?(?:[A-Z][\w-]* ?){0,2}")
_FIRST_WORDS = re.compile(r"(?:\b(?:between|and|among)|[:)]) ((?:[A-Z][a-z]\w* ){1,2})$")
_CORE = re.compile(r"(?:[a-z ]+, |\(?\w\) )?(.*?)(?:,? (?:and|[df]|/))?", re.DOTALL)
_OTHER_NAME = re.compile(r"\b[adf]/?[bk]/?a\W*$", re.IGNORECASE)
_DESCRIBED = re.compile(r",? ?\(|, (?:an?|as) ")
_COLUMN_GAP = re.compile(r"\S(?:[ \xa0]{5,}| *\t[ \t]*)\S")
_WORD = re.compile(r"\w+(?:\.\w+)*")
_SURE = 0.85


def whole_names(contract: ContractText, tags: list[Tag]) -> list[Tag]:
    """A doubtful name needs a legal form, or a description or short name after it."""
    text, names = contract.text, []
    for tag in _joined(contract, tags):
        core, rest = _CORE.fullmatch(text, *tag.extent), _REST.match(text, tag.end)
        assert core and rest
        start, end = core.start(1), rest.end() if rest[0] else core.end(1)
        if first := _FIRST_WORDS.search(text, max(start - 50, 0), start):
            start = first.start(1)
        end += bool(_SHORTENED.search(text, start, end)) and text.startswith(".", end)
        name = text[start:end]
        is_likely = (
            tag.score >= _SURE or _ENDS_WITH_FORM.search(name) or _DESCRIBED.match(text, end)
        )
        is_part = name.islower() or _REST.fullmatch(f" {name.lstrip(') ,')}")
        if is_likely and not is_part and not _OTHER_NAME.search(contract.before(start, 10)):
            names.append(tag._replace(start=start, end=end))
    return names


def is_two_columns(contract: ContractText, name: Extent, known: list[Extent]) -> bool:
    """Whether it crosses a wide gap, or is a known name and another company's run together."""
    mark = contract.mark(name, "")
    if _COLUMN_GAP.search(contract.source, mark.start, mark.end):
        return True
    for other in map(contract.words, known):
        own, taken = (_WORD.findall(words.upper()) for words in (contract.words(name), other))
        rest = list((Counter(own) - Counter(taken)).elements())
        is_company = len(rest) > 1 and _ENDS_WITH_FORM.search(rest[-1])
        if is_company and _ENDS_WITH_FORM.search(other) and Counter(taken) <= Counter(own):
            return True
    return False


def _joined(contract: ContractText, tags: list[Tag]) -> list[Tag]:
    joined: list[Tag] = []
    for tag in tags:
        if joined and _goes_on(contract.text, joined[-1], tag):
            joined[-1] = joined[-1]._replace(end=tag.end, score=max(joined[-1].score, tag.score))
        else:
            joined.append(tag)
    return joined


def _goes_on(text: str, first: Tag, second: Tag) -> bool:
    gap, words = text[first.end : second.start], text[first.start : first.end]
    if _STARTS_WITH_FORM.match(text, second.start):
        return _INSIDE.fullmatch(gap.lstrip(",.")) is not None
    # Two likely names of several words each, with nothing between them, sign side by side.
    is_beside = gap.isspace() and " " in words and " " in text[second.start : second.end]
    if is_beside and min(first.score, second.score) >= _SURE:
        return False
    is_whole = _ENDS_WITH_FORM.search(words) or words.endswith((" and", ","))
    return not is_whole and _INSIDE.fullmatch(gap) is not None
