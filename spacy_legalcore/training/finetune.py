"""Training a trained pipeline further, on a user's own annotations."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.duties import TRIGGERS
from ..annotations.events import EVENTS, LINKS
from ..errors import AnnotationError, LegalCoreError
from ..models.words import Words
from ..scoring.duties import score_duties
from ..scoring.events import score_clusters, score_events
from .labelling import label_documents
from .learning import train_network
from .network import Network, heads_of
from .predictions import predict
from .recipe import Recipe


class Split(NamedTuple):
    train: list[Doc]
    held_out: list[Doc]


def split_documents(docs: Sequence[Doc], held_out_share: float) -> Split:
    """By the text alone, so that copies stay together and a rerun holds out the same documents."""
    if not any(doc.spans.get(EVENTS) or doc.spans.get(TRIGGERS) for doc in docs):
        raise AnnotationError("The documents have no event mentions or duties to learn from.")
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
    """The pipeline rehearses its own reading of whatever a document leaves unannotated.

    If no document has a link, nobody marked them.
    """
    network = Network(nlp)
    lessons, is_linked = [], has_links(docs)
    for doc, own in zip(docs, label_documents(network, [Words(doc) for doc in docs]), strict=True):
        if not is_linked:
            doc = doc.copy()
            doc.spans.pop(LINKS, None)
        lessons.append(network.lessons.from_doc(doc, own))
    if network.reader is None and any(doc.spans.get(TRIGGERS) for doc in docs):
        raise LegalCoreError("The documents have duties, but this pipeline has no head for them.")
    train_network(network, lessons, recipe, "Fine-tuning")
    for head in heads_of(nlp):
        head.remember(docs)


def score_pipeline(nlp: Language, gold: Sequence[Doc]) -> dict[str, float | None]:
    def examples(gold_mentions: bool) -> list[Example]:
        return list(map(Example, predict(nlp, gold, gold_mentions=gold_mentions), gold))

    end_to_end = examples(False)
    scores = {}
    if any(EVENTS in doc.spans for doc in gold):
        events = score_events(end_to_end)
        scores["Detection precision"] = events["events_p"]
        scores["Detection recall"] = events["events_r"]
        scores["Detection F1"] = events["events_f"]
    if has_links(gold):
        scores["MUC F1, gold mentions"] = score_clusters(examples(True))["coref_muc_f"]
        scores["MUC F1, end to end"] = score_clusters(end_to_end)["coref_muc_f"]
    if any(TRIGGERS in doc.spans for doc in gold):
        scores["Duty F1"] = score_duties(end_to_end)["duties_f"]
    return scores
