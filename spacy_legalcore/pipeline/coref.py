"""event_coref: tells which mentions are the same event."""

from collections.abc import Callable, Iterable

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations import EVENTS, Link, get_mentions, read_score, set_links
from ..errors import AnnotationError, LegalCoreError
from ..models.candidates import find_candidates
from ..models.gold import Gold, is_verbs_only
from ..models.pairs import PairScorer, decode_links, link_loss, link_targets
from ..models.words import Ints, Words
from .head import LISTENER, HeadPipe


@Language.factory(
    "event_coref",
    assigns=["doc.spans", "doc._.event_clusters"],
    requires=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.PairScorer.v1", "tok2vec": LISTENER},
        "threshold": 0.2,
        "max_nearby": 6,
        "max_distant": 10,
        "scorer": {"@scorers": "spacy-legalcore.CorefScorer.v1"},
    },
    default_score_weights={"coref_muc_f": 1.0, "coref_muc_p": 0.0, "coref_muc_r": 0.0},
)
def make_event_coref(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    max_nearby: int | None,
    max_distant: int,
    scorer: Callable | None,
) -> "EventCoref":
    """threshold (float): The score from which a link is made.

    max_nearby (Optional[int]): Candidates from the mention's section window; None for every
        earlier mention.
    max_distant (int): Candidates with the same stem, from any earlier section.
    """
    return EventCoref(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        max_nearby=max_nearby,
        max_distant=max_distant,
        scorer=scorer,
    )


class EventCoref(HeadPipe):
    """Links the mentions in `doc.spans["events"]`, whoever set them."""

    lost_gold = "gold links miss the token boundaries or the candidates, and cannot be learnt"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        threshold: float,
        max_nearby: int | None,
        max_distant: int,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        if min(max_nearby or 0, max_distant) < 0:
            raise LegalCoreError("max_nearby and max_distant cannot be negative.")
        self.max_nearby = max_nearby
        self.max_distant = max_distant

    def find_candidates(self, words: Words, mentions: Ints) -> Ints:
        return find_candidates(
            words, mentions, max_nearby=self.max_nearby, max_distant=self.max_distant
        )

    def predict(self, docs: Iterable[Doc]) -> list[tuple[list[Span], list[Link]]]:
        """For each Doc, its mentions and the links between them."""
        return [self._predict_doc(doc) for doc in docs]

    def _predict_doc(self, doc: Doc) -> tuple[list[Span], list[Link]]:
        if EVENTS not in doc.spans:
            raise AnnotationError(
                f'{self.name} needs doc.spans["events"]: run event_tagger first, or set them.'
            )
        spans = get_mentions(doc)
        if len(spans) < 2:
            return spans, []
        words = Words(doc)
        mentions = words.from_tokens(numpy.array([(span.start, span.end) for span in spans]))
        if (mentions[:, 0] == mentions[:, 1]).any():
            raise AnnotationError("A mention holds nothing but white space.")
        candidates = self.find_candidates(words, mentions)
        features = PairScorer.featurize(words, mentions, candidates, is_verbs_only(doc))
        probabilities = self.probabilities(doc, words, features)
        # The caller's own mentions have no score, and are taken as certain.
        scores = numpy.array([read_score(doc, span.kb_id) for span in spans], dtype=float)
        certainty = numpy.nan_to_num(scores, nan=1.0)
        return spans, decode_links(probabilities, candidates, certainty, self.threshold)

    def set_annotations(
        self, docs: Iterable[Doc], predictions: list[tuple[list[Span], list[Link]]]
    ) -> None:
        for doc, (spans, links) in zip(docs, predictions, strict=True):
            set_links(doc, spans, links)

    def featurize_gold(
        self, words: Words, gold: Gold, verbs_only: bool
    ) -> tuple[tuple, NDArray, int]:
        candidates = self.find_candidates(words, gold.mentions)
        targets, unreachable = link_targets(candidates, gold.cluster_ids)
        features = PairScorer.featurize(words, gold.mentions, candidates, verbs_only)
        return features, targets, gold.lost_links + unreachable

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return link_loss(scores, targets)
