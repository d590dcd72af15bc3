"""The two things that a model is asked: a sentence's events, and a document's clusters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from spacy_legalcore.annotations.conventions import is_verbs_only
from spacy_legalcore.annotations.events import Link, get_mentions, set_events, set_links

from .client import Client
from .examples import Examples, sentences
from .parse import parse_clusters, parse_mentions
from .prompts import coreference_prompt, detection_prompt
from .usage import Usage

_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class Annotator:
    """A model with its examples, by whether a document is verbs-only. `name` labels progress."""

    client: Client
    examples: Mapping[bool, Examples]
    name: str

    def detect(self, docs: Sequence[Doc], usage: Usage) -> None:
        """Replace the mentions with the model's. A sentence with no usable reply gets none."""
        asked = [
            (i, sentence)
            for i, doc in enumerate(docs)
            for sentence in sentences(doc)
            if _LETTER.search(sentence.text)
        ]
        prompts = []
        for i, sentence in asked:
            verbs_only = is_verbs_only(docs[i])
            examples = self.examples[verbs_only].detection
            prompts.append(detection_prompt(sentence.text, examples, verbs_only))
        replies = self.client.ask(prompts, f"{self.name}, detection")
        found: list[list[Span]] = [[] for _ in docs]
        for (i, sentence), reply in zip(asked, replies, strict=True):
            usage.add(reply)
            mentions = parse_mentions(reply.text, sentence.text, cut=reply.status == "cut")
            if mentions is None:
                usage.malformed += reply.status == "complete"
                continue
            usage.invented += mentions.invented
            for start, end in mentions.offsets:
                span = sentence.char_span(start, end, alignment_mode="expand")
                assert span is not None  # "expand" always finds tokens
                found[i].append(span)
        for doc, spans in zip(docs, found, strict=True):
            # Two marks inside one token are one mention.
            set_events(doc, filter_spans(spans))

    def link(self, docs: Sequence[Doc], usage: Usage) -> None:
        """Replace the links with the model's. A document with no usable reply gets none."""
        for doc in docs:
            set_links(doc, get_mentions(doc), [])
        asked = [(doc, mentions) for doc in docs if len(mentions := get_mentions(doc)) > 1]
        prompts = [
            coreference_prompt(doc, self.examples[is_verbs_only(doc)].coreference)
            for doc, _ in asked
        ]
        replies = self.client.ask(prompts, f"{self.name}, coreference")
        for (doc, mentions), reply in zip(asked, replies, strict=True):
            usage.add(reply)
            parsed = parse_clusters(reply.text, len(mentions), cut=reply.status == "cut")
            if parsed is None:
                usage.malformed += reply.status == "complete"
                continue
            usage.invented += parsed.invented
            links = [Link(*pair) for cluster in parsed.clusters for pair in pairwise(cluster)]
            set_links(doc, mentions, links)
