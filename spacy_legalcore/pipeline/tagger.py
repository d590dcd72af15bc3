"""event_tagger: finds event mentions."""

from collections.abc import Callable, Iterable

import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model

from ..annotations import set_events
from ..models.gold import Gold, is_verbs_only
from ..models.tagger import WordTagger, decode_mentions, tag_loss
from ..models.words import Ints, Words
from .head import LISTENER, HeadPipe


@Language.factory(
    "event_tagger",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.WordTagger.v1", "tok2vec": LISTENER},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy-legalcore.EventScorer.v1"},
    },
    default_score_weights={"events_f": 1.0, "events_p": 0.0, "events_r": 0.0},
)
def make_event_tagger(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> "EventTagger":
    """threshold (float): The probability from which a word counts as part of a mention."""
    return EventTagger(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


class EventTagger(HeadPipe):
    """Replaces `doc.spans["events"]`, and with them any links."""

    lost_gold = "gold mentions miss the token boundaries, and are left out of the loss"

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Ints, NDArray]]:
        """For each Doc, the mentions' token ranges and scores."""
        predictions = []
        for doc in docs:
            words = Words(doc)
            features = WordTagger.featurize(words, is_verbs_only(doc))
            mentions, scores = decode_mentions(
                self.probabilities(doc, words, features), self.threshold
            )
            predictions.append((words.to_tokens(mentions), scores))
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: list[tuple[Ints, NDArray]]) -> None:
        for doc, (mentions, scores) in zip(docs, predictions, strict=True):
            set_events(doc, [Span(doc, *tokens) for tokens in mentions.tolist()], scores.tolist())

    def featurize_gold(
        self, words: Words, gold: Gold, verbs_only: bool
    ) -> tuple[tuple, NDArray, int]:
        return WordTagger.featurize(words, verbs_only), gold.tags, gold.lost_mentions

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return tag_loss(scores, targets)
