"""How the pieces of a laid-out contract become paragraphs."""

import re
from collections.abc import Iterable

BULLET = "•"

_NUMBER = r"(?:\d{1,3}|[A-Za-z]{1,2}|[ivxlc]+|[IVXLC]+)"
_LABEL = re.compile(
    rf"(?:(?:\({_NUMBER}\))+\.?|\d{{1,3}}(?:\.\d+)+(?:\({_NUMBER}\))*\.?"
    rf"|(?:\d{{1,3}}|[A-Za-z]|[ivxlc]+|[IVXLC]+)[.)]|[{BULLET}·●▪◦])(?=\s|$)"
)
_CLAUSE_END = re.compile(r"""(?:[.:;!?][\])"”'’]*|[;,] (?:and|or|and/or))$""")
_OPEN_END = re.compile(
    r"(?:,|\b(?:an?|the|this|such|any|of|to|in|by|for|with|under|within|than|shall|and|or|Sections?|Articles?))$"
)
_OPEN_PROSE = re.compile(r"\b(?:shall|will|must|may|agrees?)\b[^.:;]*$")
_WORDS = re.compile(r"\b[a-z]+,? [a-z]+\b|[A-Z,]{3,}(?: [A-Z,]+){4}$")
_ATTACHMENT = re.compile(r"(?:Exhibit|Schedule|Annex|Appendix|Attachment) \S+(?! [a-z])(?!\S)")
_FULL_LINE = 100
# Invisible, and they split words.
_UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff]")


def tidy(text: str) -> str:
    """Drop blank lines and invisible characters, and reduce each gap to a space or a tab."""
    lines = (
        "\t".join(filter(None, (" ".join(part.split()) for part in line.split("\t"))))
        for line in _UNSEEN.sub("", text).split("\n")
    )
    return "\n".join(filter(None, lines))


def is_label(text: str) -> bool:
    """Whether the text is a clause's number or bullet and nothing else."""
    return _LABEL.fullmatch(text) is not None


def starts_with_label(text: str) -> bool:
    return _LABEL.match(text) is not None


def ends_clause(text: str) -> bool:
    return _CLAUSE_END.search(text[-12:]) is not None


def runs_on(before: str, after: str) -> bool:
    """Whether the wording alone shows that one sentence spans the two."""
    if ends_clause(before):
        listing = before.endswith((", and", ", or"))
        return listing and after[0].islower() and not starts_with_label(after)
    if starts_with_label(after):
        # "thirty" / "(30) days", or "under Section" / "3.2 of this Agreement".
        return bool(
            re.match(r"\(\d+\) [a-z]", after)
            or re.search(r"\b(?:Section|Article|[Cc]lause|[Pp]aragraph|section)s?$", before[-12:])
        )
    return after[0].islower() or _OPEN_END.search(before[-12:]) is not None


def continues_on_next_page(before: str, after: str) -> bool:
    """Whether a page's last paragraph and the next page's first are one."""
    before = before[-400:]
    if runs_on(before, after):
        return True
    if _ATTACHMENT.match(after):
        return False
    is_long = len(before) > _FULL_LINE and _WORDS.search(before[-60:]) is not None
    is_prose = is_long or _OPEN_PROSE.search(before) is not None
    is_heading = starts_with_label(after) or (after[:7].isupper() and not before[-20:].isupper())
    is_closed = ends_clause(before) or "\t" in before or before.endswith("]")
    return is_prose and not is_closed and not is_heading


def attach_labels(paragraphs: Iterable[str]) -> list[str]:
    """Put a number that stands alone, as in a layout table, in front of its clause."""
    groups: list[list[str]] = []
    for paragraph in paragraphs:
        if groups and is_label(groups[-1][-1]):
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return [" ".join(group) for group in groups]
