"""The worked examples for few-shot prompts, and the openings that they are cut from."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_legalcore.annotations.conventions import is_verbs_only
from spacy_legalcore.annotations.copying import slice_doc
from spacy_legalcore.annotations.events import LINKS, get_mentions
from spacy_legalcore.errors import AnnotationError, LegalCoreError

from .prompts import Demonstration, demonstrate_coreference, demonstrate_detection

_SENTENCE_TOKENS = range(15, 51)


class Examples(NamedTuple):
    detection: list[Demonstration]
    coreference: list[Demonstration]


def choose_examples(
    training: Sequence[Doc], shots: int, *, verbs_only: bool, words: int
) -> Examples:
    """A sentence and an opening from each of `shots` documents, the same on every run.

    Documents in the wanted convention come first, then those whose opening has a link.
    """
    if len(training) < shots:
        raise LegalCoreError(
            f"{shots}-shot prompts need as many documents in other folds, not {len(training)}."
        )
    if not shots:
        return Examples([], [])
    shuffled = random.Random(0).sample(list(training), len(training))
    candidates = [(doc, opening(doc, words)) for doc in shuffled]
    candidates.sort(key=lambda c: (is_verbs_only(c[0]) != verbs_only, not c[1].spans.get(LINKS)))
    return Examples(
        [demonstrate_detection(slice_doc(_typical_sentence(doc))) for doc, _ in candidates[:shots]],
        [demonstrate_coreference(excerpt) for _, excerpt in candidates[:shots]],
    )


def opening(doc: Doc, words: int) -> Doc:
    """The fewest whole sentences from the start that hold that many words."""
    seen = 0
    for sentence in sentences(doc):
        seen += len(sentence.text.split())
        if seen >= words:
            return slice_doc(doc[: sentence.end])
    return doc


def sentences(doc: Doc) -> list[Span]:
    if not doc.has_annotation("SENT_START"):
        raise AnnotationError("A gold document has no sentences. Run contract_sections on it.")
    return list(doc.sents)


def _typical_sentence(doc: Doc) -> Span:
    """The first sentence of ordinary length with two mentions, or the nearest thing to it."""
    starts = [mention.start for mention in get_mentions(doc)]

    def merit(sentence: Span) -> tuple[int, bool]:
        mentions = sum(sentence.start <= start < sentence.end for start in starts)
        return min(mentions, 2), len(sentence) in _SENTENCE_TOKENS

    return max(sentences(doc), key=merit, default=doc[:])
