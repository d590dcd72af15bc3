"""CoNLL-2012: a token to a line, with coreference as brackets in the last column."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..annotations.events import EVENT_LABEL
from ..errors import FormatError
from .conll_columns import read_columns
from .ledger import Ledger
from .standoff import Mention, Standoff, join_words, locate_words

# Part of speech, parse, lemma, frameset, sense, speaker and named entities.
_EMPTY_COLUMNS = "-\t*\t-\t-\t-\t-\t*"


def read(path: Path, ledger: Ledger) -> Iterator[Standoff]:
    for document in read_columns(path):
        words = [word for word in document.words if word and not word.isspace()]
        if len(words) != len(document.words):
            message = "A token of this document has no word in its fourth column."
            raise FormatError(message, path, document.line)
        edges = zip(document.sentence_starts, [*document.sentence_starts[1:], None], strict=False)
        sentences = [words[start:end] for start, end in edges]
        text = join_words(sentences)
        located = locate_words(text, sentences) or []
        tokens = [token for sentence in located for token in sentence]
        mentions = [
            Mention(tokens[start][0], tokens[end - 1][1], cluster, line=line)
            for cluster, members in document.clusters.items()
            for start, end, line in members
        ]
        name = document.name + (f" part {document.part}" if document.part else "")
        yield Standoff(name or path.stem, text, mentions, located)


def render(standoff: Standoff, ledger: Ledger) -> str:
    numbered = re.fullmatch(r"(.+) part ([1-9][0-9]{0,2})", standoff.name)
    name, part = (numbered[1], int(numbered[2])) if numbered else (standoff.name, 0)
    name = re.sub(r"\s|^#", "_", name)
    opens = {mention.start: mention.cluster for mention in standoff.mentions}
    closes = {mention.end: mention.cluster for mention in standoff.mentions}
    sentences = standoff.sentences or []
    lines = [f"#begin document ({name}); part {part:03}"]
    for sentence in sentences:
        for i, (start, end) in enumerate(sentence):
            number = opens.get(start) or closes.get(end) or "-"
            cell = "(" * (start in opens) + number + ")" * (end in closes)
            lines.append(
                f"{name}\t{part}\t{i}\t{standoff.text[start:end]}\t{_EMPTY_COLUMNS}\t{cell}"
            )
        lines.append("")
    words = ((standoff.text[start:end] for start, end in sentence) for sentence in sentences)
    ledger.count("documents whose spacing is left out", join_words(words) != standoff.text)
    ledger.count("mention types left out", sum(m.label != EVENT_LABEL for m in standoff.mentions))
    return "\n".join([*lines, "#end document"]) + "\n"
