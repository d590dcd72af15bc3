"""A text with mentions at character offsets: what every format is read into and written from."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import EVENT_LABEL, Link, set_events, set_links


class Mention(NamedTuple):
    """Mentions with one `cluster` corefer. `line` is where the source file has the mention."""

    start: int
    end: int
    cluster: str
    label: str = EVENT_LABEL
    line: int | None = None


@dataclass
class Standoff:
    """One annotated document. Its mentions are in text order."""

    name: str
    text: str
    mentions: list[Mention]
    sentence_starts: list[int] = field(default_factory=list)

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

    def to_doc(self, nlp: Language) -> Doc:
        """Tokenise the text. A token is split where a mention starts or ends inside it."""
        doc = _split_tokens(nlp.tokenizer(self.text), self._boundaries())
        if self.sentence_starts:
            starts = {0, *self.sentence_starts}
            for token in doc:
                token.is_sent_start = token.idx in starts
        spans = [doc.char_span(m.start, m.end, m.label) for m in self.mentions]
        mentions = [span for span in spans if span is not None]
        set_events(doc, mentions)
        position = {mention: i for i, mention in enumerate(self.mentions)}
        pairs = (pair for cluster in self.clusters for pair in pairwise(cluster))
        set_links(doc, mentions, [Link(position[a], position[b]) for a, b in pairs])
        return doc

    def _boundaries(self) -> set[int]:
        edges = {edge for mention in self.mentions for edge in (mention.start, mention.end)}
        return edges | set(self.sentence_starts)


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
