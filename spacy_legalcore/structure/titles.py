"""The heading that follows a section's number."""

import re

from .sentences import OPENING_WORD

_SMALL = (
    r"(?:of|and|or|the|to|for|in|on|by|with|an?|at|as|from|upon|under|not|no|etc|after|between"
    r"|against|without|during|regarding|than|this|its|per|into|which|that|other|&|/|-)"
)
_WORD = r"(?:[(\"]|non-)?[A-Z][^\s.:]*+(?:(?>(?:\.[A-Z])+)\.)?"
_NOUN = (
    r"(?:[a-z-]*(?:tions?|sions?|ments?|it(?:y|ies)|[ae]nces?|ures?|ties)|law|rights?|terms?|fees?"
    r"|party|period|notices?|dates?|property|use|costs?|conditions|provisions)\b"
)
_NEXT_WORD = rf"(?: (?:{_WORD}|{_SMALL}(?= )|\d{{1,4}}(?= [A-Z][a-z])))"
_CAPITALS = r"[A-Z][A-Z\d'/&,;()-]*+(?![a-z])"
_TITLE = re.compile(
    "|".join(
        [
            # DEFINITIONS In this Agreement
            rf"(?=[A-Z]{{3}}){_CAPITALS}(?: (?:{_CAPITALS}|[&-])){{0,11}}?"
            rf"(?= (?:{OPENING_WORD}(?<=[a-z])|A [a-z]"
            r"|[A-Z][a-z]+ (?:[A-Z][a-z]+ )?[a-z]|\"[A-Z]))",
            # Fees and Payment.
            rf"{_WORD}{_NEXT_WORD}{{0,15}}?(?= ?[.:](?!\d)|\n|\Z| --? (?:{OPENING_WORD}))",
            # Governing law.
            rf"[A-Z][a-z-]++(?: (?:{_NOUN}|{_SMALL}(?: [a-z]++)?)){{1,4}}(?=[.:][ \n][A-Z(\d])",
            # What happens next, on a line of its own
            r"[A-Z][^\s.:]*+(?: [^\s.:]++){0,7}(?<![,;])(?=\n(?![a-z])|\Z)",
            # Definitions In this Agreement
            rf"{_WORD}{_NEXT_WORD}{{0,7}}?(?= {OPENING_WORD}(?: [A-Z][a-z]+){{0,2}} [a-z]{{2}})",
        ]
    )
)
_NOT_A_TITLE = re.compile(
    r"\b(?:shall|will|must|may|means?|is|are|agrees?|warrants|represents|hereby|SHALL|WILL|AGREES?|HEREBY)\b"
    r"|(?:[,;]|\b(?:and|or|of|the|to|Inc|Corp|Ltd|Pte|Co|Mr|Ms|Dr|No|U|The))\Z|\A[A-Z]\Z"
)
_UNNUMBERED = re.compile(
    rf"\n((?=[A-Z][A-Za-z]{{2}})[A-Za-z'-]++(?:[,;]? (?:[A-Z][A-Za-z'-]++|{_SMALL}(?= ))){{0,7}})"
    r"(?:[.:] |[.:]?\n)(?=[A-Z][^\n]{0,80}? [a-z]+ [a-z]+ )"
)
_NOT_A_SECTION = re.compile(
    r"(?i:\A(?:by|name|title|dated?|source|attn|dear|between|whereas)\b"
    r"| agreement\Z(?<!entire agreement))"
)
_LONGEST_TITLE = 160


def find_unnumbered_titles(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Headings that begin a paragraph and lead into prose, for a contract without numbers."""
    return [
        match.span(1)
        for match in _UNNUMBERED.finditer(text, max(start - 1, 0), end)
        if not _NOT_A_TITLE.search(match[1]) and not _NOT_A_SECTION.search(match[1])
    ]


def find_title(text: str, start: int, limit: int) -> int | None:
    """The end of the heading at `start`, which cannot pass `limit`, or None if there is none."""
    end = min(limit, start + _LONGEST_TITLE)
    title = _TITLE.match(text, start, end)
    if title is None or (end < limit and title.end() == end) or _NOT_A_TITLE.search(title[0]):
        return None
    return start + len(title[0].rstrip("-_= "))  # Typewritten headings are underlined with dashes.
