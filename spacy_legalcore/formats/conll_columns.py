"""The columns of a CoNLL-2012 file, as words and clusters of token offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError

WORD_COLUMN = 3

_BEGIN = re.compile(r"#\s*begin document\b(.*)")
_END = re.compile(r"#\s*end document\b")
_HEADER = re.compile(r"\((.*)\);?(?:\s*part\s+(\d+))?")
_BRACKET = re.compile(r"(\()?([0-9]+)(\))?\|?")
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


def read_columns(path: str | PathLike[str]) -> Iterator[ConllDocument]:
    """Read the documents of a UTF-8 file whose last column is coreference."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise FormatError("The file is not UTF-8 text. Save it as UTF-8.", path) from error
    block: _Block | None = None
    found = False
    for number, raw_line in enumerate(lines, 1):
        line = raw_line.strip(" \t")
        if begin := _BEGIN.match(line):
            if block is not None:
                raise FormatError('Expected "#end document" before a new one.', path, number)
            block, found = _Block(begin[1].strip(), path, number), True
        elif block is None:
            if line and (_END.match(line) or not line.startswith("#")):
                raise FormatError('Expected "#begin document" before this line.', path, number)
        elif _END.match(line):
            yield block.finish()
            block = None
        elif not line:
            block.in_sentence = False
        elif not line.startswith("#"):
            block.add_token(_COLUMN.findall(line), number)
    if block is not None:
        raise FormatError('This document has no "#end document".', path, block.document.line)
    if not found:
        raise FormatError('The file has no "#begin document" line.', path)


class _Block:
    """A document that is being read."""

    def __init__(self, header: str, path: str | PathLike[str], line: int) -> None:
        match = _HEADER.fullmatch(header)
        name, part = (match[1], int(match[2] or 0)) if match else (header, 0)
        self.document = ConllDocument(name, part, line)
        self.path = path
        self.in_sentence = False
        self.open: dict[str, list[tuple[int, int]]] = {}

    def add_token(self, columns: list[str], line: int) -> None:
        token = len(self.document.words)
        if not self.in_sentence:
            self.document.sentence_starts.append(token)
            self.in_sentence = True
        self.document.words.append(columns[WORD_COLUMN] if len(columns) > WORD_COLUMN + 1 else None)
        if columns[-1] not in ("-", "_"):
            self._add_brackets(columns[-1], token, line)

    def _add_brackets(self, cell: str, token: int, line: int) -> None:
        position = 0
        while position < len(cell):
            bracket = _BRACKET.match(cell, position)
            if bracket is None or not (bracket[1] or bracket[3]):
                raise FormatError(
                    f'The last column should be "-" or brackets such as "(3)", not {cell[:40]!r}.',
                    self.path,
                    line,
                )
            opens, cluster, closes = bracket.groups()
            stack = self.open.setdefault(cluster, [])
            if opens:
                stack.append((token, line))
                self.document.clusters.setdefault(cluster, [])
            if closes:
                if not stack:
                    raise FormatError(f'"{cluster})" closes no mention.', self.path, line)
                start, opened = stack.pop()
                self.document.clusters[cluster].append(ConllMention(start, token + 1, opened))
            position = bracket.end()

    def finish(self) -> ConllDocument:
        for cluster, stack in self.open.items():
            if stack:
                raise FormatError(f'"({cluster}" is never closed.', self.path, stack[0][1])
        for mentions in self.document.clusters.values():
            mentions.sort()
        return self.document
