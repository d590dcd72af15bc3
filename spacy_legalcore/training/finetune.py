"""Training a trained pipeline further, on a user's own annotations."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import EVENTS, LINKS
from ..errors import AnnotationError, LegalCoreError
from ..models.words import Words
from ..scoring import score_clusters, score_events
from .network import LinkLesson, Network
from .predictions import predict
from .recipe import Recipe


class Split(NamedTuple):
    train: list[Doc]
    held_out: list[Doc]


def split_documents(docs: Sequence[Doc], held_out_share: float) -> Split:
    """By the text alone, so that copies stay together and a rerun holds out the same documents."""
    if not any(doc.spans.get(EVENTS) for doc in docs):
        raise AnnotationError("The documents have no event mentions to learn from.")
    keys = [hashlib.sha256("".join(doc.text.split()).encode()).digest() for doc in docs]
    distinct = sorted(set(keys))
    if len(distinct) < 2:
        raise LegalCoreError("Fine-tuning needs two different documents, since one is held out.")
    held_out = set(
        distinct[: min(max(round(held_out_share * len(distinct)), 1), len(distinct) - 1)]
    )
    split = Split([], [])
    for doc, key in zip(docs, keys, strict=True):
        (split.held_out if key in held_out else split.train).append(doc)
    return split


def has_links(docs: Sequence[Doc]) -> bool:
    return any(doc.spans.get(LINKS) for doc in docs)


def finetune(nlp: Language, docs: Sequence[Doc], recipe: Recipe) -> None:
    """If no document has a link, nobody marked them, and the pipeline rehearses its own."""
    network = Network(nlp)
    lessons = network.gold_lessons(docs, recipe)
    if not has_links(docs):
        documents = [Words(doc) for doc in docs]
        for lesson, words, own in zip(lessons, documents, network.label(documents), strict=True):
            features = network.link_features(words, own.mentions)
            lesson.links = [LinkLesson(features, own.antecedents)]
    network.train(lessons, recipe, "Fine-tuning")


def score_pipeline(nlp: Language, gold: Sequence[Doc]) -> dict[str, float | None]:
    def examples(gold_mentions: bool) -> list[Example]:
        docs = predict(nlp, gold, gold_mentions=gold_mentions, tell_convention=True)
        return list(map(Example, docs, gold))

    end_to_end = examples(False)
    events = score_events(end_to_end)
    scores = {
        "Detection precision": events["events_p"],
        "Detection recall": events["events_r"],
        "Detection F1": events["events_f"],
    }
    if has_links(gold):
        scores["MUC F1, gold mentions"] = score_clusters(examples(True))["coref_muc_f"]
        scores["MUC F1, end to end"] = score_clusters(end_to_end)["coref_muc_f"]
    return scores
