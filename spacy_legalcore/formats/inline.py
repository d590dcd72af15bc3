"""LegalCore's marks: `{E33 supply}` is a mention, and mentions with one number corefer."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..annotations.events import EVENT_LABEL
from ..errors import FormatError
from .files import read_text
from .ledger import Ledger
from .standoff import Mention, Standoff, trim

_SYNTAX = re.compile(
    r"(?P<setting>^#(?:COLOR|TOKENIZATION-TYPE):.*\n?)|\{E(?P<number>[0-9]+)(?P<space>\s?)|[{}]",
    re.MULTILINE,
)


def read(path: Path, ledger: Ledger) -> Iterator[Standoff]:
    yield parse(read_text(path), path, ledger)


def parse(marked: str, path: Path, ledger: Ledger) -> Standoff:
    pieces: list[str] = []
    marks: list[Mention] = []
    # None stands for a brace of the text itself inside a mark, as in "{E1 pay {***} fees}".
    unclosed: list[Mention | None] = []
    length = position = 0
    line = 1
    for match in _SYNTAX.finditer(marked):
        piece = marked[position : match.start()]
        line += piece.count("\n")
        if match["number"]:
            if not match["space"]:
                raise FormatError(f"Expected a space and words after {match[0]!r}.", path, line)
            cluster = match["number"].lstrip("0") or "0"
            unclosed.append(Mention(length + len(piece), 0, cluster, line=line))
        elif match[0] == "}" and unclosed and (mark := unclosed.pop()):
            marks.append(mark._replace(end=length + len(piece)))
        elif not match["setting"]:
            piece += match[0]
            if match[0] == "{" and unclosed:
                unclosed.append(None)
        pieces.append(piece)
        length += len(piece)
        position = match.end()
        line += match[0].count("\n")
    if still_open := [mark for mark in unclosed if mark]:
        raise FormatError(f"The mark E{still_open[0].cluster} has no }}.", path, still_open[0].line)
    text = "".join(pieces) + marked[position:]
    mentions = []
    for mark in marks:
        start, end = trim(text, mark.start, mark.end)
        if start == end:
            raise FormatError(f"The mark E{mark.cluster} holds no words.", path, mark.line)
        mentions.append(mark._replace(start=start, end=end))
    return Standoff(path.stem, text, ledger.separate(mentions, text, path))


def render(standoff: Standoff, ledger: Ledger) -> dict[str, str]:
    """The document's file, by extension."""
    text = standoff.text
    for match in _SYNTAX.finditer(text):
        if match["number"] or match["setting"]:
            raise _refusal(standoff, match.start(), f"its text has {match[0].strip()[:40]!r}")
    pieces = []
    position = 0
    for mention in standoff.mentions:
        wording = standoff.wording(mention)
        if not _is_balanced(wording):
            raise _refusal(standoff, mention.start, f"the mention {wording!r} has a lone brace")
        pieces += [text[position : mention.start], f"{{E{mention.cluster} {wording}}}"]
        position = mention.end
    marked = "".join(pieces) + text[position:]
    ledger.count("mention types left out", sum(m.label != EVENT_LABEL for m in standoff.mentions))
    ledger.count("carriage returns written as plain line ends", marked.count("\r"))
    return {".txt": re.sub(r"\r\n?", "\n", marked)}


def _is_balanced(wording: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", wording):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def _refusal(standoff: Standoff, offset: int, reason: str) -> FormatError:
    line = standoff.text.count("\n", 0, offset) + 1
    return FormatError(
        f"Inline marks cannot hold document {standoff.name!r}: on line {line}, {reason}. Use brat."
    )
