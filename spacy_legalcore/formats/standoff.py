"""A text with annotations at character offsets: what each format is read into and written from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..annotations.duties import LISTS, MODALITIES, TOPICS, TRIGGERS, Duty, get_duties, set_duties
from ..annotations.events import (
    EVENT_LABEL,
    EVENTS,
    LINKS,
    EventIndex,
    set_clusters,
    set_events,
)
from ..annotations.table import Mark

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


class DutyOffsets(NamedTuple):
    """A `Duty` with offsets for its Spans."""

    modality: str
    topic: str
    trigger: Offsets
    action: Offsets
    party: Offsets | None
    conditions: Sequence[Offsets] = ()
    times: Sequence[Offsets] = ()
    amounts: Sequence[Offsets] = ()
    score: float | None = None
    qualifiers: Sequence[Offsets] = ()
    alternatives: Sequence[Offsets] = ()

    @property
    def spans(self) -> list[Offsets]:
        single = (self.trigger, self.action, self.party)
        return [*filter(None, single), *(span for name in LISTS for span in getattr(self, name))]

    def fault(self) -> str | None:
        """Why this is no duty, if it is none."""
        for name, choices in (("modality", MODALITIES), ("topic", TOPICS)):
            if (value := getattr(self, name)) not in choices:
                return f"{value[:40]!r} is not a {name}. Choose from {', '.join(choices)}."
        if self.trigger[0] < self.action[0] or self.trigger[1] > self.action[1]:
            return f"The trigger at character {self.trigger[0]} lies outside its action."
        return None


def convert_spans(duty: Any, convert: Callable[[Any], Any]) -> dict[str, Any]:
    """The fields of a duty in any of its forms, with each span or pair of offsets converted."""
    fields = {name: getattr(duty, name) for name in DutyOffsets._fields}
    for name in ("trigger", "action", "party"):
        fields[name] = None if fields[name] is None else convert(fields[name])
    return fields | {name: list(map(convert, fields[name])) for name in LISTS}


@dataclass
class Standoff:
    """One annotated document. Its mentions are in text order.

    sentences: The tokens of each sentence, if the format has its own.
    duties: None if nobody looked for them. `has_events` and `has_links` say that of the others.
    """

    name: str
    text: str
    mentions: list[Mention]
    sentences: list[list[Offsets]] | None = None
    duties: list[DutyOffsets] | None = None
    has_events: bool = True
    has_links: bool = True

    @classmethod
    def from_doc(cls, doc: Doc, name: str) -> "Standoff":
        """Clusters are numbered from 1, in text order."""
        index = EventIndex(doc)
        numbers = {i: str(n) for n, cluster in enumerate(index.clusters, 1) for i in cluster}
        strings = doc.vocab.strings
        mentions = [
            Mention(row.start_char, row.end_char, numbers[i], strings[row.label] or EVENT_LABEL)
            for i, row in enumerate(index.rows)
        ]
        text = doc.text

        def offsets(span: Span) -> Offsets:
            return trim(text, span.start_char, span.end_char)

        duties = [DutyOffsets(**convert_spans(duty, offsets)) for duty in get_duties(doc)]
        found = duties if TRIGGERS in doc.spans else None
        has_events, has_links = EVENTS in doc.spans, LINKS in doc.spans
        return cls(name, text, mentions, _sentences(doc), found, has_events, has_links)

    @property
    def clusters(self) -> list[list[Mention]]:
        """All clusters in text order, singletons included."""
        clusters: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            clusters.setdefault(mention.cluster, []).append(mention)
        return list(clusters.values())

    def wording(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def to_doc(self, nlp: Language) -> Doc:
        """Tokenise the text. A token is split where an annotation starts or ends inside it."""
        if self.sentences is None:
            doc = nlp.tokenizer(self.text)
        else:
            doc = _given_tokens(nlp, self.text, self.sentences)
        edges = {edge for m in self.mentions for edge in (m.start, m.end)}
        edges.update(edge for duty in self.duties or () for span in duty.spans for edge in span)
        doc = _split_tokens(doc, edges)
        if self.sentences:
            starts = [0, *(sentence[0][0] for sentence in self.sentences[1:])]
            flags = numpy.where(numpy.isin(doc.to_array("IDX"), starts), 1, -1)
            doc.from_array(["SENT_START"], flags.astype(numpy.uint64))  # type: ignore[arg-type]
        mentions = {m: Mark(m.start, m.end, m.label).to_span(doc) for m in self.mentions}
        if self.has_events:
            set_events(doc, mentions.values())
        if self.has_events and self.has_links:
            set_clusters(doc, (map(mentions.__getitem__, own) for own in self.clusters))
        if self.duties is not None:
            fields = (convert_spans(d, lambda span: doc.char_span(*span)) for d in self.duties)
            set_duties(doc, [Duty(**own) for own in fields])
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
        # A merged token may hold spaces, which no column can.
        words = re.finditer(r"\S+", token.text)
        sentences[-1] += [(token.idx + word.start(), token.idx + word.end()) for word in words]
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
