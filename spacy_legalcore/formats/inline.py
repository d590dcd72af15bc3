"""LegalCore's marks: `{E33 supply}` is a mention, and mentions with one number corefer."""

import re
from pathlib import Path

from ..errors import FormatError
from .standoff import Mention, Standoff

_SETTINGS = re.compile(r"^#(?:COLOR|TOKENIZATION-TYPE):.*\n?", re.MULTILINE)
_BRACE = re.compile(r"\{E([0-9]+) |\}")


def parse(marked: str, path: Path) -> Standoff:
    marked = _SETTINGS.sub("", marked)
    pieces, mentions = [], []
    length = position = start = 0
    cluster = None
    for match in _BRACE.finditer(marked):
        if cluster is None and not match[1]:
            continue
        pieces.append(marked[position : match.start()])
        length += len(pieces[-1])
        position = match.end()
        if match[1]:
            if cluster is not None:
                raise FormatError("A mark is not closed.", path)
            cluster, start = match[1], length
        elif cluster is not None:
            mentions.append(Mention(start, length, cluster))
            cluster = None
    return Standoff(path.stem, "".join(pieces) + marked[position:], mentions)
