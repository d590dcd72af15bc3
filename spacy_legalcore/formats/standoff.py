"""A text with mentions at character offsets: what every format is read into and written from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..annotations import EVENT_LABEL, EventIndex, Link, set_events, set_links

# An empty span group whose attrs hold the document's name, since those survive a default DocBin.
SOURCE = "source"

Offsets = tuple[int, int]


class Mention(NamedTuple):
    """Mentions with one `cluster` corefer. `line` is where the source file has the mention."""

    start: int
    end: int
    cluster: str
    label: str = EVENT_LABEL
    line: int | None = None


@dataclass
class Standoff:
    """One annotated document. Its mentions are in text order.

    sentences: The tokens of each sentence, if the format has its own.
    """

    name: str
    text: str
    mentions: list[Mention]
    sentences: list[list[Offsets]] | None = None

    @classmethod
    def from_doc(cls, doc: Doc, name: str) -> "Standoff":
        """Clusters are numbered from 1, in text order."""
        index = EventIndex(doc)
        numbers = {i: str(n) for n, cluster in enumerate(index.clusters, 1) for i in cluster}
        mentions = [
            Mention(row.start_char, row.end_char, numbers[i], doc.vocab.strings[row.label])
            for i, row in enumerate(index.rows)
        ]
        labelled = [m if m.label else m._replace(label=EVENT_LABEL) for m in mentions]
        return cls(name, doc.text, labelled, _sentences(doc))

    @property
    def clusters(self) -> list[list[Mention]]:
        """All clusters in text order, singletons included."""
        clusters: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            clusters.setdefault(mention.cluster, []).append(mention)
        return list(clusters.values())

    def counts(self) -> Counter[str]:
        clusters = self.clusters
        return Counter(
            documents=1,
            mentions=len(self.mentions),
            clusters=sum(len(cluster) > 1 for cluster in clusters),
            links=len(self.mentions) - len(clusters),
        )

    def wording(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def to_doc(self, nlp: Language) -> Doc:
        """Tokenise the text. A token is split where a mention starts or ends inside it."""
        if self.sentences is None:
            doc = nlp.tokenizer(self.text)
        else:
            doc = _given_tokens(nlp, self.text, self.sentences)
        doc = _split_tokens(doc, {edge for m in self.mentions for edge in (m.start, m.end)})
        if self.sentences:
            starts = [0, *(sentence[0][0] for sentence in self.sentences[1:])]
            flags = numpy.where(numpy.isin(doc.to_array("IDX"), starts), 1, -1)
            doc.from_array(["SENT_START"], flags.astype(numpy.uint64))  # type: ignore[arg-type]
        spans = [doc.char_span(m.start, m.end, m.label) for m in self.mentions]
        mentions = [span for span in spans if span is not None]
        assert len(mentions) == len(spans)  # the tokens were split to fit
        set_events(doc, mentions)
        position = {mention: i for i, mention in enumerate(self.mentions)}
        pairs = (pair for cluster in self.clusters for pair in pairwise(cluster))
        set_links(doc, mentions, [Link(position[a], position[b]) for a, b in pairs])
        set_name(doc, self.name)
        return doc


def get_name(doc: Doc) -> str | None:
    name = doc.spans[SOURCE].attrs.get("name") if SOURCE in doc.spans else None
    return name if isinstance(name, str) and name else None


def set_name(doc: Doc, name: str) -> None:
    """Name a document, for formats that need a file name or an id."""
    doc.spans[SOURCE] = SpanGroup(doc, name=SOURCE, attrs={"name": name})


def squeeze(text: str) -> str:
    return "".join(text.split())


def trim(text: str, start: int, end: int) -> Offsets:
    """The offsets without the whitespace at either end."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def join_words(sentences: Iterable[Iterable[str]]) -> str:
    """The text of a format that has only tokens: a sentence to a line."""
    return "\n".join(" ".join(words) for words in sentences)


def locate_words(text: str, sentences: list[list[str]]) -> list[list[Offsets]] | None:
    """Where each word is in the text, or None if the text is not those words and whitespace."""
    located: list[list[Offsets]] = []
    position = 0
    for words in sentences:
        located.append([])
        for word in words:
            start = text.find(word, position)
            if start < 0 or text[position:start].strip():
                return None
            position = start + len(word)
            located[-1].append((start, position))
    return None if text[position:].strip() else located


def _sentences(doc: Doc) -> list[list[Offsets]]:
    sentences: list[list[Offsets]] = [[]]
    for token in doc:
        if token.is_sent_start:
            sentences.append([])
        position = 0
        # A merged token may hold spaces, which no column can.
        for word in token.text.split():
            start = token.text.index(word, position)
            position = start + len(word)
            sentences[-1].append((token.idx + start, token.idx + position))
    return [sentence for sentence in sentences if sentence]


def _given_tokens(nlp: Language, text: str, sentences: list[list[Offsets]]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*(token for tokens in sentences for token in tokens), (len(text),) * 2]:
        gap = text[position:start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for word in filter(None, (gap, text[start:end])):
            words.append(word)
            spaces.append(False)
        position = end
    return Doc(nlp.vocab, words, spaces)


def _split_tokens(doc: Doc, boundaries: set[int]) -> Doc:
    tokens = doc.to_array(["IDX", "LENGTH"]).tolist()
    if boundaries <= {edge for start, length in tokens for edge in (start, start + length)}:
        return doc
    words: list[str] = []
    spaces: list[bool] = []
    for token in doc:
        cuts = [i for i in range(1, len(token)) if token.idx + i in boundaries]
        words += [token.text[start:end] for start, end in pairwise([0, *cuts, len(token)])]
        spaces += [False] * len(cuts) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words, spaces)
