"""t5_tagger: the paper's detection baseline as a component, and the teacher of event_tagger."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model, Optimizer

from spacy_legalcore.annotations.conventions import TAUGHT, is_verbs_only
from spacy_legalcore.annotations.events import format_score, set_events
from spacy_legalcore.models.shims import TorchShim
from spacy_legalcore.models.tagger import BEGIN, INSIDE, OUTSIDE, decode_mentions
from spacy_legalcore.models.words import Words

# A lower probability is stored as none.
_LEAST_SCORE = 0.02


@Language.factory("t5_tagger", default_config={"checkpoint": "google-t5/t5-small"})
class T5Tagger(TrainablePipe):
    """checkpoint (str): The pretrained T5 to start from, by name or path."""

    def __init__(self, nlp: Language, name: str, checkpoint: str) -> None:
        self.vocab, self.name, self.checkpoint = nlp.vocab, name, checkpoint
        self.cfg: dict[str, Any] = {}
        self.model: Any = Model("t5", lambda *_: None)

    @property
    def marker(self) -> Any:
        return self.model.shims[0].module

    def _load(self, name: str) -> None:
        from .t5 import T5Marker

        self.model.shims[:] = [TorchShim(T5Marker(name))]

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        self._load(self.checkpoint)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        marked = [own for example in examples for own in self.marker.examples(example.reference)]
        loss = self.marker.train().loss(marked)
        loss.backward()
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss.item()
        return losses

    def predict(self, docs: Sequence[Doc]) -> list[NDArray]:  # type: ignore[override]
        return self.marker.tag([*map(Words, docs)], [*map(is_verbs_only, docs)])

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[NDArray]) -> None:
        for doc, tags in zip(docs, predictions, strict=True):
            mentions, scores = decode_mentions(tags, 0.5)
            tokens = Words(doc).to_tokens(mentions).tolist()
            set_events(doc, [Span(doc, *bounds) for bounds in tokens], scores.tolist())

    def teach(self, docs: Sequence[Doc]) -> None:
        """Leave each word's probability in the Doc, for event_tagger to learn."""
        for doc, tags in zip(docs, self.predict(docs), strict=True):
            tokens = Words(doc).tokens.tolist()
            doc.spans[TAUGHT] = [
                Span(doc, tokens[i], tokens[i] + 1, label, kb_id=format_score(1 - tags[i, OUTSIDE]))
                for i in numpy.flatnonzero(tags[:, OUTSIDE] < 1 - _LEAST_SCORE)
                for label in ["I" if tags[i, INSIDE] > tags[i, BEGIN] else "B"]
            ]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.marker.to_disk(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "T5Tagger":
        self._load(str(path))
        return self
