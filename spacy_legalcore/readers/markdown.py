"""Markdown with its markup turned into spaces, so that every word keeps its offset in the file."""

import re

_BLANK = "\0"

# Named tags only: "<Company Name>" is a blank to fill in.
_TAG = (
    r"</?(?:a|b|br|center|div|em|font|h[1-6]|hr|i|img|ins|li|mark|ol|p|small|span|strong|sub|sup"
    r"|table|tbody|td|th|thead|tr|u|ul)(?: +[\w-]+=[^<>]{0,500})? */?>"
)
_MARKUP = re.compile(
    rf"{_TAG}|<!--(?:(?!<!--).)*?-->|&nbsp;|^ {{0,3}}(?:> ?)*#{{1,6}}(?= )|^ {{0,3}}(?:> ?)+"
    r"|\\(?=[.()\[\]$#&*_|-])",
    re.DOTALL | re.MULTILINE,
)
_DATA = r"data:[\w.+-]+/[\w.+-]+[;,]"
_TITLE = r"""(?: +(?:"[^"\n]*"|'[^'\n]*'))?"""
_PICTURE = re.compile(
    rf"!\[[^\[\]\n]*\](?:\(\s*<?{_DATA}[^()]*+\)|\([^\s()]*{_TITLE}\)|\[[^\[\]\n]*\])"
    rf"|<img\s[^<>]*+>|^ {{0,3}}\[[^\[\]\n]+\]:\s*<?(?:{_DATA}|https?://)\S*{_TITLE}",
    re.IGNORECASE | re.MULTILINE,
)
_STRUCK = re.compile(
    r"~~(?:[^~]|~(?!~)){1,20000}?~~"
    r"|<(del|s|strike|script|style)(?:\s[^<>]*)?>(?:(?!<\1\b).)*?</\1>"
    r"|<(\w+)\s[^<>]*?(?:line-through|display: *none|visibility: *hidden|(?<=\s)hidden(?=[\s>]))"
    r"[^<>]*>(?:(?!<\2\b).|<\2\b(?:(?!<\2\b).)*?</\2>)*?</\2>",
    re.IGNORECASE | re.DOTALL,
)
_LINK = re.compile(r"(\[)[^\[\]\n]+(\]\((?:https?:|mailto:|data:|#|\.{0,2}/)[^\s()]*\))")
# Only pairs around words: "[***]" is a redaction and "____" a blank.
_EMPHASIS = [
    re.compile(
        rf"(?<![\w{c}])({mark})(?![\s{c}\]])(?:(?!\n\s*\n)[^{c}])+(?<![\s\[])({mark})(?![\w{c}])"
    )
    for c, mark in [("_", "_"), ("*", r"\*"), ("_", "__"), ("*", r"\*\*"), ("*", r"\*\*\*")]
]
_BEFORE_CLOSING = re.compile(rf"""(?<=[^\s{_BLANK}])({_BLANK}++)((?:['’]s\b|[.,;:)\]"”’])+)""")
_AFTER_OPENING = re.compile(rf"""(?<![^\s{_BLANK}])([(\["“]++)({_BLANK}+)""")
_PIPE_TABLE = re.compile(
    r"(?<![^\r\n])(?P<head>[^\r\n|]*+\|[^\r\n]*+(?:\r\n|\r|\n))"
    r"(?P<rule>(?=[^\r\n]*\|)[ \t>|:]*+-[ \t|:-]*+(?![^\r\n]))"
    r"(?P<body>(?:(?:\r\n|\r|\n)[^\r\n|]*+\|[^\r\n]*+)*)",
)
_HTML_ROW = re.compile(r"(<tr\b[^<>]*>\s*<t[dh]\b)((?:(?!</?tr\b).)*)", re.DOTALL)


def blank_markup(text: str) -> str:
    text = _HTML_ROW.sub(_html_row, _PIPE_TABLE.sub(_pipe_table, text))
    for pattern in (_PICTURE, _STRUCK, _MARKUP):
        text = pattern.sub(_blank_all, text)
    for pattern in (_LINK, *_EMPHASIS):
        text = pattern.sub(_blank_ends, text)
    # Punctuation moves up to its word, so that a defined term is still tight in its quotes.
    text = _AFTER_OPENING.sub(r"\2\1", _BEFORE_CLOSING.sub(r"\2\1", text))
    return text.replace(_BLANK, " ")


def _pipe_table(table: re.Match[str]) -> str:
    """Put a tab for each bar between two cells."""

    def row(line: re.Match[str]) -> str:
        inner = re.sub(r"^[ >]*\||(?<!\\)\| *$", _blank_all, line[0].replace("\t", " "))
        return re.sub(r"(?<!\\)\|", "\t", inner)

    rows = table["head"] + " " * len(table["rule"]) + table["body"]
    return re.sub(r"[^\r\n]+", row, rows)


def _html_row(row: re.Match[str]) -> str:
    """Put the row on one line, with a tab for each further cell's tag."""
    cells = re.sub(r"\s", " ", row[2])
    cells = re.sub(r"<t[dh]\b[^<>]*>", lambda tag: "\t".ljust(len(tag[0]), _BLANK), cells)
    opening = re.sub(r"<tr[^<>]*>", lambda tag: "\n".ljust(len(tag[0]), _BLANK), row[1])
    return re.sub(r"\t", " ", opening) + cells


def _blank_all(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]+", lambda line: _BLANK * len(line[0]), match[0])


def _blank_ends(match: re.Match[str]) -> str:
    inner = match.string[match.end(1) : match.start(2)]
    return _BLANK * len(match[1]) + inner + _BLANK * len(match[2])
