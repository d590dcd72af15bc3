"""The columns of a CoNLL-2012 file, as words and clusters of token offsets."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError
from .files import read_text

WORD_COLUMN = 3

_BEGIN = re.compile(r"#\s*begin document\b(.*)")
_END = re.compile(r"#\s*end document\b")
_HEADER = re.compile(r"\((.*)\);?(?:\s*part\s+(\d+))?")
_BRACKET = re.compile(r"(\()?([0-9]+)(\))?")
_CELL = re.compile(r"[-_]|(?:(?:\([0-9]++\)?|[0-9]++\))\|?)+")
# Not str.split(), which would also split a word at a non-breaking space.
_COLUMN = re.compile(r"[^ \t]+")


class ConllMention(NamedTuple):
    """Token offsets in the document, the end exclusive, and the line where it opens."""

    start: int
    end: int
    line: int


@dataclass
class ConllDocument:
    """One "#begin document" block. Mentions are as written, so they may nest or repeat.

    words: One for each token; None where the line has no word column.
    sentence_starts: The first token of each sentence.
    clusters: By the file's cluster number, in order of first appearance.
    """

    name: str
    part: int
    line: int
    words: list[str | None] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    clusters: dict[str, list[ConllMention]] = field(default_factory=dict)


def read_columns(path: Path) -> Iterator[ConllDocument]:
    """Read the documents of a file whose last column is coreference."""
    lines = enumerate((line.strip(" \t") for line in read_text(path).split("\n")), 1)
    document = None
    for number, line in lines:
        if begin := _BEGIN.match(line):
            header = _HEADER.fullmatch(begin[1].strip())
            name, part = (header[1], int(header[2] or 0)) if header else (begin[1].strip(), 0)
            yield (document := _read_tokens(ConllDocument(name, part, number), lines, path))
        elif line and (_END.match(line) or not line.startswith("#")):
            raise FormatError('Expected "#begin document" before this line.', path, number)
    if document is None:
        raise FormatError('The file has no "#begin document" line.', path)


def _read_tokens(
    document: ConllDocument, lines: Iterator[tuple[int, str]], path: Path
) -> ConllDocument:
    """Fill the document from the lines up to its end."""
    unclosed: dict[str, list[tuple[int, int]]] = defaultdict(list)
    in_sentence = False
    for number, line in lines:
        if _END.match(line):
            break
        if _BEGIN.match(line):
            raise FormatError('Expected "#end document" before a new one.', path, number)
        if not line or line.startswith("#"):
            in_sentence &= bool(line)
            continue
        token, (*columns, cell) = len(document.words), _COLUMN.findall(line)
        if not in_sentence:
            document.sentence_starts.append(token)
            in_sentence = True
        document.words.append(columns[WORD_COLUMN] if len(columns) > WORD_COLUMN else None)
        if not _CELL.fullmatch(cell):
            expected = 'The last column should be "-" or brackets such as "(3)"'
            raise FormatError(f"{expected}, not {cell[:40]!r}.", path, number)
        for opens, cluster, closes in _BRACKET.findall(cell):
            mentions = document.clusters.setdefault(cluster, [])
            if opens:
                unclosed[cluster].append((token, number))
            if closes and not unclosed[cluster]:
                raise FormatError(f'"{cluster})" closes no mention.', path, number)
            if closes:
                start, opened = unclosed[cluster].pop()
                insort(mentions, ConllMention(start, token + 1, opened))
    else:
        raise FormatError('This document has no "#end document".', path, document.line)
    for cluster, stack in unclosed.items():
        if stack:
            raise FormatError(f'"({cluster}" is never closed.', path, stack[0][1])
    return document
