"""event_tagger: finds event mentions."""

from collections.abc import Callable, Iterable

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..annotations.conventions import TAUGHT, Convention, get_convention, is_verbs_only
from ..annotations.events import set_events
from ..errors import LegalCoreError
from ..models.gold import Gold
from ..models.tagger import (
    BEGIN,
    INSIDE,
    OUTSIDE,
    WordTagger,
    agree_on_terms,
    decode_mentions,
    tag_loss,
    tag_targets,
)
from ..models.words import Ints, Words, shared_words
from .head import DOUBTFUL, LISTENER, HeadPipe

# A teacher is right less often than LegalCore's annotators.
_TEACHER_WEIGHT = 0.5


class EventTagger(HeadPipe):
    """Replaces `doc.spans["events"]`, and with them any links.

    threshold (float): The probability from which a word counts as part of a mention.
    consistent_terms (bool): Tag a capitalised term the same way throughout a document.
    rescue_margin (float): How far below the threshold a word may be and still become a mention, if
        event_coref links it.
    """

    lost_gold = "gold mentions miss the token boundaries, and are left out of the loss"
    unstored_settings = {"consistent_terms": False, "rescue_margin": 0.0}

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        threshold: float,
        consistent_terms: bool,
        rescue_margin: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, threshold=threshold, scorer=scorer)
        if rescue_margin < 0:
            raise LegalCoreError("rescue_margin cannot be negative.")
        self.consistent_terms = consistent_terms
        self.rescue_margin = rescue_margin

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Ints, NDArray]]:
        """For each Doc, the token ranges and scores of the mentions, doubtful ones included."""
        predictions = []
        for doc in docs:
            words = shared_words(doc)
            features = WordTagger.featurize(words, is_verbs_only(doc))
            mentions, scores = self.decode(self.probabilities(doc, words, features), words)
            tokens = words.to_tokens(mentions)
            # Another tokenizer may have made one token of two mentions. The first keeps it.
            is_taken = numpy.zeros(len(doc), dtype=bool)
            is_kept = numpy.ones(len(tokens), dtype=bool)
            for i, (start, end) in enumerate(tokens.tolist()):
                is_kept[i] = not is_taken[start:end].any()
                is_taken[start:end] = True
            predictions.append((tokens[is_kept], scores[is_kept]))
        return predictions

    def decode(self, probabilities: NDArray, words: Words) -> tuple[Ints, NDArray]:
        if self.consistent_terms:
            probabilities = agree_on_terms(probabilities, words)
        sure, scores = decode_mentions(probabilities, self.threshold)
        if not self.rescue_margin:
            return sure, scores
        lowest = max(self.threshold - self.rescue_margin, self.threshold / 4)
        others, low_scores = decode_mentions(probabilities, lowest)
        starts, ends = (numpy.searchsorted(sure[:, 0], edge) for edge in others.T)
        # Rescuing one use of a term would undo its consistency.
        is_term = self.consistent_terms & (words.term[others[:, 1] - 1] != 0)
        doubtful = (starts == ends) & ~is_term
        return numpy.vstack([sure, others[doubtful]]), numpy.append(scores, low_scores[doubtful])

    def set_annotations(self, docs: Iterable[Doc], predictions: list[tuple[Ints, NDArray]]) -> None:
        for doc, (mentions, scores) in zip(docs, predictions, strict=True):
            sure = scores >= self.threshold
            spans = [Span(doc, *tokens) for tokens in mentions[sure].tolist()]
            set_events(doc, spans, scores[sure].tolist())
            if self.rescue_margin:
                doc.user_data[DOUBTFUL] = (mentions[sure], mentions[~sure], scores[~sure])

    def is_annotated(self, reference: Doc) -> bool:
        is_gold = get_convention(reference) != Convention.MODEL_LABELLED
        return TAUGHT in reference.spans or (is_gold and super().is_annotated(reference))

    def read_example(self, example: Example, words: Words) -> tuple[tuple, NDArray, int]:
        if TAUGHT not in example.reference.spans:
            return super().read_example(example, words)
        tags = tag_targets(len(words), numpy.zeros((0, 2), dtype=numpy.int64))
        for span in example.reference.spans[TAUGHT]:
            (start, end), score = words.from_characters(span.start_char, span.end_char), span.kb_id_
            tags[start:end, OUTSIDE] = 1 - float(score)
            tags[start:end, INSIDE if span.label_ == "I" else BEGIN] = float(score)
        return WordTagger.featurize(words, False), _TEACHER_WEIGHT * tags, 0

    def featurize_gold(
        self, words: Words, gold: Gold, convention: Convention
    ) -> tuple[tuple, NDArray, int]:
        features = WordTagger.featurize(words, convention == Convention.VERBS_ONLY)
        return features, gold.tags, gold.lost_mentions

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return tag_loss(scores, targets)


make_event_tagger = Language.factory(
    "event_tagger",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.WordTagger.v2", "tok2vec": LISTENER},
        "threshold": 0.5,
        "consistent_terms": True,
        "rescue_margin": 0.25,
        "scorer": {"@scorers": "spacy-legalcore.EventScorer.v1"},
    },
    default_score_weights={"events_f": 1.0, "events_p": 0.0, "events_r": 0.0},
    func=EventTagger,
)
