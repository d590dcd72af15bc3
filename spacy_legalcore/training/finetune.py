"""Training a pipeline's heads further, on a user's own annotations.

The encoder stays frozen, so a head without annotations gives exactly what it gave before.
"""

import hashlib
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam
from torch.nn import Embedding, EmbeddingBag

from ..annotations.conventions import UNREAD
from ..annotations.duties import TRIGGERS, Duty, get_duties, set_duties
from ..annotations.reviews import REVIEWS
from ..errors import AnnotationError, LegalCoreError
from ..models.architectures import VECTORS, get_module
from ..models.duties import READING_WEIGHTS, TRIGGER_WEIGHT
from ..models.words import shared_words
from ..pipeline.clauses import ClauseTaggerPipe
from ..pipeline.head import SOFT_TARGETS, HeadPipe
from .export import ENCODER
from .loop import train
from .reader import make_example

ENCODING = ("contract_sections", ENCODER)
_MAX_REHEARSED_DUTIES = 64


class Split(NamedTuple):
    train: list[Doc]
    held_out: list[Doc]


def split_documents(docs: Sequence[Doc], held_out_share: float) -> Split:
    """By the text alone, so that copies stay together and a rerun holds out the same documents."""
    keys = [hashlib.sha256("".join(doc.text.split()).encode()).digest() for doc in docs]
    distinct = sorted(set(keys))
    if len(distinct) < 2:
        raise LegalCoreError("Fine-tuning needs two different documents, since one is held out.")
    count = min(max(round(held_out_share * len(distinct)), 1), len(distinct) - 1)
    held_out, split = set(distinct[:count]), Split([], [])
    for doc, key in zip(docs, keys, strict=True):
        (split.held_out if key in held_out else split.train).append(doc)
    return split


def find_learners(nlp: Language, docs: Sequence[Doc]) -> list[HeadPipe]:
    """The heads that the documents teach. If a group is empty in all of them, nobody marked it."""
    if any(REVIEWS in doc.spans and UNREAD not in doc.spans for doc in docs):
        raise AnnotationError(
            "These documents mix a reviewer's decisions with the model's own rows. "
            "Give the corrections file instead."
        )
    marked = {key for doc in docs for key, group in doc.spans.items() if len(group)}
    # A dismissed duty leaves nothing but a gap between the unread stretches.
    if any(UNREAD in doc.spans and sum(map(len, doc.spans[UNREAD])) < len(doc) for doc in docs):
        marked.add(TRIGGERS)
    heads = [head for _, head in nlp.pipeline if isinstance(head, HeadPipe)]
    if TRIGGERS in marked and all(head.gold_key != TRIGGERS for head in heads):
        raise LegalCoreError("The documents have duties, but this pipeline has no head for them.")
    learners = [h for h in heads if h.gold_key in marked and any(map(h.is_annotated, docs))]
    if not learners:
        raise AnnotationError("The training documents have no annotations to learn from.")
    for head in learners:
        if isinstance(head, ClauseTaggerPipe):
            groups = (doc.spans.get(k, ()) for doc in docs for k in (head.gold_key, head.spans_key))
            if new := sorted({span.label_ for own in groups for span in own} - {*head.labels}):
                raise AnnotationError(f"Fine-tuning cannot add labels to {head.name}: {new}")
    return learners


def finetune(nlp: Language, docs: Sequence[Doc], *, epochs: int, rate: float) -> None:
    """rate (float): As a training config's `learn_rate`."""
    learners = {head.name: head for head in find_learners(nlp, docs)}
    # The changed rows of a table of words would tell which words the contracts hold.
    for layer in (own for head in learners.values() for own in get_module(head.model).modules()):
        if isinstance(layer, Embedding | EmbeddingBag):
            layer.requires_grad_(False)
    batches = []
    for doc in docs:
        example = make_example(nlp, doc)
        encode(nlp, example.predicted)
        batch = [example]
        if UNREAD in doc.spans:
            batch += [_rehearse(h, example) for h in learners.values() if h.gold_key == TRIGGERS]
        batches.append(batch)
    chance = random.Random(0)
    steps = [batch for _ in range(epochs) for batch in chance.sample(batches, len(batches))]
    frozen = [name for name in nlp.pipe_names if name not in learners]
    train(nlp, steps, Adam(rate, L2=0.0), frozen=frozen)


def encode(nlp: Language, doc: Doc) -> Doc:
    nlp(doc, disable=[name for name in nlp.pipe_names if name not in ENCODING])
    doc.user_data[VECTORS] = doc.user_data[VECTORS].astype(numpy.float16)
    return doc


def _rehearse(head: HeadPipe, example: Example) -> Example:
    """Wherever nobody decided, the head's present odds are its targets.

    They teach it nothing. Without them, confirmed duties would make every word look like a trigger.
    """
    doc, words = example.predicted, shared_words(example.predicted)
    own = head(doc.copy())
    del own.user_data[VECTORS]
    undecided = [duty for duty in get_duties(own) if is_unread(duty, example.reference)]
    step = len(undecided) // _MAX_REHEARSED_DUTIES + 1
    set_duties(own, undecided[::step])
    rehearsal = Example(doc, own)
    features = head.read_example(rehearsal, words)[0]
    scores = head.model.ops.to_numpy(head.model.predict(([doc], [words], [features]))[0])
    found = numpy.zeros((len(words), 2), dtype=numpy.float32)
    for span in example.reference.spans[UNREAD]:
        found[slice(*words.from_characters(span.start_char, span.end_char))] = TRIGGER_WEIGHT
    weights = numpy.append(found, numpy.resize(READING_WEIGHTS, len(scores) - found.size))
    own.user_data[SOFT_TARGETS] = weights[:, None] * numpy.exp(scores)
    return rehearsal


def is_unread(duty: Duty, reference: Doc) -> bool:
    at = duty.trigger.start_char
    return any(span.start_char <= at < span.end_char for span in reference.spans[UNREAD])
