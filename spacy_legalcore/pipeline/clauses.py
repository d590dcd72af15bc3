"""clause_tagger: labels sentences and stretches of words, as for the key clauses."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..annotations.events import format_score
from ..models.architectures import get_module
from ..models.clauses import covered_sentences, decode_spans, split_labels
from ..models.words import Words, shared_words
from .head import LISTENER, HeadPipe

# A sentence is one decision, where a span is many.
_SENTENCE_WEIGHT, _WORD_WEIGHT = 3.0, 0.5

Found = list[tuple[int, int, str, float]]


class ClauseTaggerPipe(HeadPipe):
    """Each span has its probability in `kb_id_`. The labels are those that it was trained on.

    sentences_key (str): The span group for labelled sentences.
    spans_key (Optional[str]): The span group for labelled stretches of words, if there are any.
    threshold (float): The probability from which a label is given.
    thresholds (dict): Labels with a threshold of their own. With None, the label is never given.
    positive_weight (float): In training, how many false labels a missed one counts for.
    """

    lost_gold = "gold spans hold no word"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        sentences_key: str,
        spans_key: str | None,
        threshold: float,
        thresholds: dict[str, float | None],
        positive_weight: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, threshold=threshold, scorer=scorer)
        self.gold_key, self.spans_key = sentences_key, spans_key
        self.thresholds = dict(thresholds)
        self.positive_weight = positive_weight
        self.cfg |= {"sentence_labels": [], "span_labels": []}

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.cfg["sentence_labels"], *self.cfg["span_labels"])

    @property
    def _n_labels(self) -> tuple[int, int]:
        return len(self.cfg["sentence_labels"]), len(self.cfg["span_labels"])

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        for name, key in (("sentence_labels", self.gold_key), ("span_labels", self.spans_key)):
            groups = (example.reference.spans.get(key, ()) for example in get_examples())
            self.cfg[name] = sorted({span.label_ for group in groups for span in group})
        self.model.shims[0].n_labels = self._n_labels  # type: ignore[attr-defined]
        super().initialize(get_examples, nlp=nlp)
        if terms := get_module(self.model).terms:
            annotated = (own for own in get_examples() if self.is_annotated(own.reference))
            terms.choose_terms(map(self._read_terms, annotated))

    def _read_terms(self, example: Example) -> tuple[NDArray, Any]:
        words = shared_words(example.predicted)
        inputs, targets, _ = self.read_example(example, words)
        return inputs[-1], split_labels(targets[:, 0], words, self._n_labels)[0].any(axis=1)

    def _inputs(self, words: Words) -> tuple[NDArray, ...]:
        # A head without weights says so when it is run.
        return module.inputs(words) if (module := get_module(self.model)) else ()

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Found, Found]]:
        """For each Doc, the token ranges, labels and scores of its sentences and its spans."""
        return [self._decode(doc, shared_words(doc)) for doc in docs]

    def _decode(self, doc: Doc, words: Words) -> tuple[Found, Found]:
        logits = self.model.predict(([doc], [words], [self._inputs(words)]))[0]
        odds = numpy.exp(-self.model.ops.to_numpy(logits).mean(axis=1).clip(-30, 30))
        sentences, inside, begins = split_labels(1 / (1 + odds), words, self._n_labels)
        edges = numpy.append(numpy.flatnonzero(words.opens_sentence), len(words))
        whole = [
            (edges[i], edges[i + 1], label, float(sentences[i, column]))
            for column, label, least in self._given(self.cfg["sentence_labels"])
            for i in numpy.flatnonzero(sentences[:, column] >= least)
        ]
        parts = [
            (start, end, label, score)
            for column, label, least in self._given(self.cfg["span_labels"])
            for start, end, score in decode_spans(inside[:, column], begins[:, column], least)
        ]

        def in_tokens(found: Found) -> Found:
            first, last = words.tokens, words.last_tokens
            return sorted((int(first[a]), int(last[b - 1]) + 1, *rest) for a, b, *rest in found)  # type: ignore[misc]

        return in_tokens(whole), in_tokens(parts)

    def _given(self, labels: list[str]) -> list[tuple[int, str, float]]:
        every = (
            (i, label, self.thresholds.get(label, self.threshold)) for i, label in enumerate(labels)
        )
        return [(i, label, least) for i, label, least in every if least is not None]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[tuple[Found, Found]]) -> None:
        for doc, groups in zip(docs, predictions, strict=True):
            for key, found in zip((self.gold_key, self.spans_key), groups, strict=True):
                if key is not None:
                    doc.spans[key] = [
                        Span(doc, start, end, label, kb_id=format_score(score))
                        for start, end, label, score in found
                    ]

    def read_example(self, example: Example, words: Words) -> tuple[tuple, NDArray, int]:
        """The targets, beside their weights. A span's score, if it has one, is its target."""
        n_sentences, (n_whole, n_parts) = int(words.opens_sentence.sum()), self._n_labels
        targets, weights = numpy.zeros((2, n_sentences * n_whole + 2 * len(words) * n_parts), "f")
        sentences, inside, begins = split_labels(targets, words, self._n_labels)
        weights[: sentences.size] = _SENTENCE_WEIGHT
        weights[sentences.size :] = _WORD_WEIGHT * (self.spans_key in example.reference.spans)
        lost = 0
        for key, name in ((self.gold_key, "sentence_labels"), (self.spans_key, "span_labels")):
            for span in example.reference.spans.get(key, ()):
                start, end = words.from_characters(span.start_char, span.end_char)
                if start == end or span.label_ not in self.cfg[name]:
                    lost += 1
                    continue
                column, target = self.cfg[name].index(span.label_), float(span.kb_id_ or 1)
                if key == self.gold_key:
                    sentences[covered_sentences(words, start, end), column] = target
                else:
                    inside[start:end, column] = begins[start, column] = target
        return self._inputs(words), numpy.stack([targets, weights], axis=1), lost

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """Each column learns alone. In a sum, whichever fitted first would keep the other idle."""
        wanted, weights = (own[:, None].expand_as(scores) for own in targets.T)
        return torch.nn.functional.binary_cross_entropy_with_logits(
            scores, wanted, weights, reduction="sum", pos_weight=torch.tensor(self.positive_weight)
        )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        keys = [key for key in (self.gold_key, self.spans_key) if key]
        return self.scorer(examples, keys=keys) if self.scorer else {}


make_clause_tagger = Language.factory(
    "clause_tagger",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.ClauseTagger.v1", "tok2vec": LISTENER},
        "sentences_key": "key_clauses",
        "spans_key": None,
        "threshold": 0.5,
        "thresholds": {},
        "positive_weight": 1.0,
        "scorer": {"@scorers": "spacy-legalcore.ClauseScorer.v1"},
    },
    func=ClauseTaggerPipe,
)
