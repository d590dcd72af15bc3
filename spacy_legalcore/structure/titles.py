"""The heading that follows a section's number."""

import re

from .capitals import VERB_IN_CAPITALS
from .sentences import LETTERED, OPENING_WORD

_SMALL = (
    r"(?:of|and|or|the|to|for|in|on|by|with|an?|at|as|from|upon|under|not|no|etc|after|between"
    r"|against|without|during|regarding|than|this|its|per|into|which|that|other|before|any"
    r"|all|be|is(?= of the)|over|through|within|among|prior|following|relating|concerning|re|vs?\.?"
    r"|if|when|nor|due|[&/]|-++)"
)
_WORD = (
    r"(?:(?:Etc|ETC)\.(?= (?:of|OF) )"
    r"|(?:[(\"]|non-|\d{1,3}-)?[A-Z][^\s.:]*+(?:(?>(?:\.[A-Z])+)\.)?)"
)
_NOUN = (
    r"(?:[a-z-]*(?:tions?|sions?|ments?|it(?:y|ies)|[ae]nces?|ures?|ties)|law|rights?|terms?|fees?"
    r"|party|period|notices?|dates?|property|use|costs?|conditions|provisions)\b"
)
# A title that stops at "and" or "of" goes on, even after a blank line.
_GAP = r"(?: |(?:(?<= (?i:of|or|to))|(?<= (?i:and|the|for))|(?<=[,;]))\n)"
_NEXT_WORD = (
    rf"(?:{_GAP}(?:{_WORD}|{_SMALL}(?=[ \n])|etc\b"
    r"|(?<=ection )\d{1,4}[A-Z]\b|\d{1,4}[A-Z]?(?= [A-Z][a-z])))"
)
_UNFINISHED = r"(?<! (?i:of|or|to))(?<! (?i:and|the|for))(?<![,;])"
_CAPITALS = r"[A-Z][A-Z\d'/&,;()-]*+(?![a-z])"
_OPENS_WITH_ACRONYM = rf"(?:[A-Z]{{2,7}} ){{1,2}}[A-Z][a-z]+{_NEXT_WORD}{{1,9}}?(?<=[a-z])\.\s"
_TITLE = re.compile(
    "|".join(
        [
            # DEFINITIONS In this Agreement
            rf"(?=[A-Z]{{3}})(?!{_OPENS_WITH_ACRONYM})"
            rf"{_CAPITALS}(?: (?:{_CAPITALS}|[&-])){{0,11}}?"
            rf"(?= (?:{OPENING_WORD}(?<=[a-z])|A [a-z]"
            r"|[A-Z][a-z]+ (?:[A-Z][a-z]+ )?[a-z]|\"[A-Z]))",
            # Fees and Payment.
            rf"{_WORD}{_NEXT_WORD}{{0,20}}?"
            rf"(?= ?[.:](?!\d)|{_UNFINISHED}\n|\Z| --? (?:{OPENING_WORD}))",
            # Governing law.
            rf"[A-Z][a-z-]++(?: (?:{_NOUN}|{_SMALL}(?: [a-z]++)?)){{1,4}}(?=[.:][ \n][A-Z(\d])",
            # What happens next, on a line of its own
            r"[A-Z][^\s.:]*+(?: [^\s.:]++){0,7}(?<![,;])(?=\n(?![a-z])|\Z)",
            # Definitions In this Agreement
            rf"(?!{LETTERED} A ){_WORD}{_NEXT_WORD}{{0,7}}?"
            rf"(?= {OPENING_WORD}(?: [A-Z][a-z]+){{0,2}} [a-z]{{2}})",
        ]
    )
)
_NOT_A_TITLE = re.compile(
    r"\b(?:shall|will|must|may|means?|is(?! of the E)|are|agrees?|warrants|represents|hereby)\b"
    r"|\b(?:SHALL|(?<!AT[ -])WILL|AGREES?|HEREBY)\b"
    r"|(?:[,;]|\b(?:and|or|of|the|to|that|all|any|if"
    r"|Inc|Corp|Ltd|Pte|Co|Mr|Ms|Dr|No|The|(?<!ion )(?<!and )U))\Z"
    rf"|\A(?:[A-Z]|{OPENING_WORD}|Section)\Z"
)
_UNNUMBERED = re.compile(
    rf"\n((?=[A-Z][A-Za-z]{{2}})[A-Za-z'-]++(?:[,;]? (?:[A-Z][A-Za-z'-]++|{_SMALL}(?= ))){{0,7}})"
    r"(?:[.:] |[.:]?\n)(?=[A-Z][^\n]{0,80}? [a-z]+ [a-z]+ )"
)
_NOT_A_SECTION = re.compile(
    r"(?i:\A(?:by|name|title|dated?|source|attn|dear|between|whereas)\b"
    r"| agreement\Z(?<!entire agreement))"
)
# In text that still has its lone line breaks, as "\r".
_REST_OF_TITLE = re.compile(
    rf"(?:(?:{_WORD}|{_SMALL})[ \r]){{0,20}}(?:[A-Z][^\s.:]*+|etc)(?:\.(?!\S)|\n|\Z)"
)
_NEXT_HEADING = re.compile(r"(?i:section|article|exhibit|schedule) [\dA-Z]|[A-Z]\.|[IVX]+\.")
_ENCLOSED = re.compile(
    r'"(?P<quoted>[A-Z][^"\n.]{2,80})(?:\."|"[.:]|"(?=\n))(?=\s[A-Z(\d]|\Z)'
    r"|(?P<bracketed>\[(?i:reserved|redacted"
    r"|(?:intentionally )?(?:omitted|deleted|left blank))\.?\])"
)
_OPENS_SENTENCE = re.compile(rf"{OPENING_WORD}\Z|.* (?i:of|and|or|the|to|for|in|by|with)\Z")
_LONGEST_TITLE = 220


def title_goes_on(title: str, text: str, start: int) -> bool:
    """Whether the line at `start` holds the rest of a title that was wrapped."""
    if _NEXT_HEADING.match(text, start):
        return False
    if _OPENS_SENTENCE.match(title):
        return True
    if not (rest := _REST_OF_TITLE.match(text, start)):
        return False
    is_alike = rest[0].isupper() == title.isupper() or " " not in title and len(title) < 6
    return (
        is_alike
        and not _NOT_A_TITLE.search(rest[0].rstrip(".\n"))
        and not VERB_IN_CAPITALS.search(rest[0])
    )


def find_unnumbered_titles(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Headings that begin a paragraph and lead into prose, for a contract without numbers."""
    return [
        match.span(1)
        for match in _UNNUMBERED.finditer(text, max(start - 1, 0), end)
        if not _NOT_A_TITLE.search(match[1]) and not _NOT_A_SECTION.search(match[1])
    ]


def find_enclosed_title(text: str, start: int, limit: int) -> tuple[int, int] | None:
    """A heading in quotation marks, without them, or a note such as "[Reserved]"."""
    match = _ENCLOSED.match(text, start, limit)
    if match is None or (
        match["quoted"] and find_title(text, start + 1, match.end(1)) != match.end(1)
    ):
        return None
    return match.span(match.lastgroup or 0)


def find_title(text: str, start: int, limit: int) -> int | None:
    """The end of the heading at `start`, which cannot pass `limit`, or None if there is none."""
    end = min(limit, start + _LONGEST_TITLE)
    title = _TITLE.match(text, start, end)
    if title is None or (end < limit and title.end() == end) or _NOT_A_TITLE.search(title[0]):
        return None
    return start + len(title[0].rstrip("-_= "))  # Typewritten headings are underlined with dashes.
