"""What the trained components have in common: one head on the encoder."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotations.conventions import Convention, get_convention
from ..annotations.events import EVENTS
from ..errors import LegalCoreError
from ..models.fingerprints import fingerprint
from ..models.gold import WORDS_PER_LOSS, Gold, align_gold
from ..models.shims import to_array
from ..models.threads import one_thread_each
from ..models.words import Words

logger = logging.getLogger("spacy")

# Where a Doc carries the mentions that event_tagger only just rejected, for event_coref.
DOUBTFUL = "spacy_legalcore.doubtful"
TRAINED_ON = "trained_on"
LISTENER = {"@architectures": "spacy-legalcore.EncoderListener.v1"}


def one_at_a_time(component: Any, stream: Iterable[Doc]) -> Iterator[Doc]:
    """A batch of contracts would hold all their vectors at once, and be no faster."""
    for doc in stream:
        try:
            yield component(doc)
        except Exception as error:
            component.get_error_handler()(component.name, component, [doc], error)


class HeadPipe(TrainablePipe):
    lost_gold: str
    # The span group that a reference needs, to teach this head.
    gold_key = EVENTS

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float, scorer: Callable | None
    ) -> None:
        if not 0 < threshold <= 1:
            raise LegalCoreError(f"The threshold of {name} must be in (0, 1], not {threshold}.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        # Not in `cfg`, where the saved value would undo an override given to spacy.load.
        self.threshold = threshold
        self.cfg: dict[str, Any] = {}

    def featurize_gold(
        self, words: Words, gold: Gold, convention: Convention
    ) -> tuple[tuple, NDArray, int]:
        """The model's input, its targets, and how many gold items it cannot learn."""
        raise NotImplementedError

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return one_at_a_time(self, stream)

    def probabilities(self, doc: Doc, words: Words, features: tuple) -> NDArray:
        scores = self.model.ops.to_numpy(self.model.predict(([doc], [words], [features]))[0])
        with one_thread_each():
            return torch.from_numpy(scores).softmax(dim=1).numpy()

    def read_example(self, example: Example, words: Words) -> tuple[tuple, NDArray, int]:
        gold = align_gold(example.reference, example.predicted, words)
        return self.featurize_gold(words, gold, get_convention(example.reference))

    def remember(self, docs: Iterable[Doc]) -> None:
        """Note that the head learnt from these documents, so that nobody scores it on them."""
        gold = (doc for doc in docs if get_convention(doc) != Convention.MODEL_LABELLED)
        marks = {mark for doc in gold for mark in fingerprint(doc)}
        self.cfg[TRAINED_ON] = sorted(marks.union(self.cfg.get(TRAINED_ON, ())))

    def _read_gold(self, examples: Sequence[Example]) -> tuple[list, list, list, int]:
        all_words, features, targets, lost = [], [], [], 0
        for example in examples:
            words = Words(example.predicted)
            inputs, target, missed = self.read_example(example, words)
            all_words.append(words)
            features.append(inputs)
            targets.append(target)
            lost += missed
        return all_words, features, targets, lost

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Build the head, and log how much of the gold data it cannot learn from."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        docs = [example.predicted for example in islice(get_examples(), 1)]
        self.model.initialize(X=(docs, [], []))
        annotated = [one for one in get_examples() if self.gold_key in one.reference.spans]
        self.remember(example.reference for example in annotated)
        if lost := self._read_gold(annotated)[3]:
            logger.warning("%s: %d %s", self.name, lost, self.lost_gold)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        set_dropout_rate(self.model, drop)
        all_words, features, targets, _ = self._read_gold(examples)
        docs = [example.predicted for example in examples]
        scores, backprop = self.model.begin_update((docs, all_words, features))
        loss, gradients = self._differentiate(scores, targets)
        backprop(gradients)
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        return self._differentiate(scores, self._read_gold(list(examples))[2])

    def _differentiate(self, scores: Sequence, targets: Sequence[NDArray]) -> tuple[float, list]:
        total, gradients = 0.0, []
        for array, target in zip(scores, targets, strict=True):
            tensor = torch.tensor(self.model.ops.to_numpy(array), requires_grad=True)
            loss = self.loss(tensor, torch.from_numpy(target)) / WORDS_PER_LOSS
            total += loss.item()
            gradients.append(to_array(self.model, torch.autograd.grad(loss, tensor)[0]))
        return total, gradients
