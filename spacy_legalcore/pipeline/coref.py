"""event_coref: tells which mentions are the same event."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model

from ..annotations.conventions import Convention, get_convention
from ..annotations.events import (
    EVENTS,
    LINKS,
    Link,
    format_score,
    get_mentions,
    read_score,
    set_events,
    set_links,
)
from ..errors import AnnotationError, LegalCoreError
from ..models.architectures import get_module
from ..models.candidates import find_candidates
from ..models.gold import Gold
from ..models.linking import Evidence, decode_links
from ..models.pairs import link_loss, link_targets
from ..models.words import Ints, Words, shared_words
from .head import DOUBTFUL, LISTENER, HeadPipe


class Choices(NamedTuple):
    """A Doc's mentions, doubtful ones included, with the odds of each one's antecedents."""

    spans: list[Span]
    scores: NDArray  # NaN for the caller's own mentions
    is_doubtful: NDArray
    candidates: Ints
    probabilities: NDArray


class EventCoref(HeadPipe):
    """Links the mentions in `doc.spans["events"]`, whoever set them.

    threshold (float): The score from which a link is made.
    max_nearby (Optional[int]): Candidates from the mention's section window; None for every
        earlier mention.
    max_distant (int): Candidates with the same stem, from any earlier section.
    max_cited (int): Candidates from a section that the mention cites.
    calibration (Optional[list[float]]): Turns the model's odds into probabilities. It is fitted by
        `weasel run calibrate`.
    """

    lost_gold = "gold links miss the token boundaries or the candidates, and cannot be learnt"
    gold_key = LINKS
    weight = 1.5
    unstored_settings = {"max_cited": 0}

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        threshold: float,
        max_nearby: int | None,
        max_distant: int,
        max_cited: int,
        calibration: list[float] | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, threshold=threshold, scorer=scorer)
        if min(max_nearby or 0, max_distant, max_cited) < 0:
            raise LegalCoreError("max_nearby, max_distant and max_cited cannot be negative.")
        if calibration is not None and len(calibration) != len(Evidence._fields):
            raise LegalCoreError(f"A calibration has {len(Evidence._fields)} weights.")
        self.max_cited = max_cited
        self.calibration = calibration
        self.max_nearby = max_nearby
        self.max_distant = max_distant

    def find_candidates(self, words: Words, mentions: Ints) -> Ints:
        return find_candidates(
            words,
            mentions,
            max_nearby=self.max_nearby,
            max_distant=self.max_distant,
            max_cited=self.max_cited,
        )

    def predict(self, docs: Iterable[Doc]) -> list[tuple[list[Span], list[Link]]]:
        """For each Doc, its mentions and the links between them."""
        return [self.decode(self.weigh_antecedents(doc)) for doc in docs]

    def weigh_antecedents(self, doc: Doc) -> Choices:
        if EVENTS not in doc.spans:
            raise AnnotationError(
                f'{self.name} needs doc.spans["events"]: run event_tagger first, or set them.'
            )
        spans, is_doubtful = _with_doubtful(doc, get_mentions(doc))
        scores = numpy.array([read_score(doc, span.kb_id) for span in spans], dtype=float)
        if len(spans) < 2:
            no_candidates = numpy.zeros((len(spans), 0), dtype=numpy.int64)
            return Choices(spans, scores, is_doubtful, no_candidates, numpy.ones((len(spans), 1)))
        words = shared_words(doc)
        mentions = words.from_tokens(numpy.array([(span.start, span.end) for span in spans]))
        if (mentions[:, 0] == mentions[:, 1]).any():
            raise AnnotationError("A mention holds nothing but white space.")
        candidates = self.find_candidates(words, mentions)
        features = self.featurize(words, mentions, candidates, get_convention(doc))
        probabilities = self.probabilities(doc, words, features)
        return Choices(spans, scores, is_doubtful, candidates, probabilities)

    def decode(self, choices: Choices) -> tuple[list[Span], list[Link]]:
        """A doubtful mention is kept only if it is linked."""
        links = decode_links(
            choices.probabilities,
            choices.candidates,
            choices.scores,
            self.threshold,
            self.calibration,
        )
        is_kept = ~choices.is_doubtful
        is_kept[[end for link in links for end in link[:2]]] = True
        position = (numpy.cumsum(is_kept) - 1).tolist()
        spans = [span for span, kept in zip(choices.spans, is_kept, strict=True) if kept]
        return spans, [Link(position[a], position[b], score) for a, b, score in links]

    def set_annotations(
        self, docs: Iterable[Doc], predictions: list[tuple[list[Span], list[Link]]]
    ) -> None:
        for doc, (spans, links) in zip(docs, predictions, strict=True):
            doc.user_data.pop(DOUBTFUL, None)
            if len(spans) > len(doc.spans[EVENTS]):
                set_events(doc, spans)
            set_links(doc, spans, links)

    def featurize(
        self, words: Words, mentions: Ints, candidates: Ints, convention: Convention
    ) -> tuple:
        if (module := get_module(self.model)) is None:
            raise LegalCoreError(f"{self.name} has no weights: initialize it, or load a pipeline.")
        return module.featurize(words, mentions, candidates, convention)

    def featurize_gold(
        self, words: Words, gold: Gold, convention: Convention
    ) -> tuple[tuple, NDArray, int]:
        candidates = self.find_candidates(words, gold.mentions)
        targets, unreachable = link_targets(candidates, gold.cluster_ids)
        features = self.featurize(words, gold.mentions, candidates, convention)
        return features, targets, gold.lost_links + unreachable

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return link_loss(scores, targets)


def _with_doubtful(doc: Doc, spans: list[Span]) -> tuple[list[Span], NDArray]:
    """Add the words that the tagger only just rejected, unless its mentions were changed."""
    sure, doubtful, scores = doc.user_data.get(DOUBTFUL, (None, None, None))
    if sure is None or sure.tolist() != [[span.start, span.end] for span in spans]:
        return spans, numpy.zeros(len(spans), dtype=bool)
    every = spans + [
        Span(doc, start, end, kb_id=format_score(score))
        for (start, end), score in zip(doubtful.tolist(), scores.tolist(), strict=True)
    ]
    order = numpy.argsort([span.start for span in every])
    return [every[i] for i in order], order >= len(spans)


make_event_coref = Language.factory(
    "event_coref",
    assigns=["doc.spans", "doc._.event_clusters"],
    requires=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.PairScorer.v2", "tok2vec": LISTENER},
        "threshold": 0.25,
        "max_nearby": 12,
        "max_distant": 12,
        "max_cited": 8,
        "calibration": None,
        "scorer": {"@scorers": "spacy-legalcore.CorefScorer.v1"},
    },
    default_score_weights={"coref_muc_f": 1.0, "coref_muc_p": 0.0, "coref_muc_r": 0.0},
    func=EventCoref,
)
