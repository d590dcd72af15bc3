"""What the trained components have in common: one head on the encoder."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Self

import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import load_config
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotations.conventions import Convention, get_convention
from ..annotations.events import EVENTS
from ..errors import AnnotationError, LegalCoreError
from ..models.gold import WORDS_PER_LOSS, Gold, align_gold
from ..models.shims import to_array
from ..models.threads import one_thread_each
from ..models.words import Words, shared_words

logger = logging.getLogger("spacy")

# Where a Doc carries the mentions that event_tagger only just rejected, for event_coref.
DOUBTFUL = "spacy_legalcore.doubtful"
# Where a reference carries targets that stand in for those of its annotations.
SOFT_TARGETS = "spacy_legalcore.soft_targets"
_NOTHING: tuple[Any, Any, int] = (None, None, 0)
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
    # Its say in the encoder's gradient, beside the other heads.
    weight = 1.0
    lost = 0
    # A training loop sets this while it passes over the same examples again.
    known_gold: dict[Doc, tuple] | None = None
    # Settings that the first release did not store, with the values that it ran by.
    unstored_settings: dict[str, Any] = {}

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

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if self.unstored_settings and (config := Path(path).parent / "config.cfg").exists():
            stored = load_config(config)["components"].get(self.name, {})
            for setting in self.unstored_settings.keys() - stored.keys():
                setattr(self, setting, self.unstored_settings[setting])
        return super().from_disk(path, exclude=exclude)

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

    def is_annotated(self, reference: Doc) -> bool:
        """A reference without this head's span group teaches it nothing."""
        return self.gold_key in reference.spans

    def _read_once(self, example: Example) -> tuple:
        known = {} if self.known_gold is None else self.known_gold
        if (reference := example.reference) not in known:
            words = shared_words(example.predicted)
            is_annotated = self.is_annotated(reference)
            known[reference] = (
                words,
                *(self.read_example(example, words) if is_annotated else _NOTHING),
            )
        return known[reference]

    def _read_gold(self, examples: Sequence[Example]) -> tuple[list, list, list, int]:
        all_words, features, targets, lost = [], [], [], 0
        for example in examples:
            words, inputs, target, missed = self._read_once(example)
            all_words.append(words)
            features.append(inputs)
            targets.append(
                example.reference.user_data.get(SOFT_TARGETS, target)
                if inputs is not None
                else None
            )
            lost += missed
        return all_words, features, targets, lost

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Build the head."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        docs = [example.predicted for example in islice(get_examples(), 1)]
        self.model.initialize(X=(docs, [], []))
        # Without examples, spaCy passes one of three letters.
        if docs[0].text.split() == ["x", "y", "z"]:
            return
        if not any(example.reference.spans for example in get_examples()):
            raise AnnotationError(
                f'No training document has doc.spans["{self.gold_key}"] for {self.name}. If the '
                "corpus reader splits documents (max_length, gold_preproc), turn that off: "
                "splitting drops span groups."
            )
        if not any(self.is_annotated(example.reference) for example in get_examples()):
            logger.warning('%s: no document has doc.spans["%s"]', self.name, self.gold_key)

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
        all_words, features, targets, lost = self._read_gold(examples)
        self._count_lost(lost)
        docs = [example.predicted for example in examples]
        scores, backprop = self.model.begin_update((docs, all_words, features))
        loss, gradients = self._differentiate(scores, targets)
        backprop(gradients)
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def _count_lost(self, lost: int) -> None:
        """Log the running count of what it cannot learn from, each time that it doubles."""
        before, self.lost = self.lost, self.lost + lost
        if self.lost.bit_length() > before.bit_length():
            logger.warning("%s: so far, %d %s", self.name, self.lost, self.lost_gold)

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        return self._differentiate(scores, self._read_gold(list(examples))[2])

    def _differentiate(self, scores: Sequence, targets: Sequence[NDArray]) -> tuple[float, list]:
        total, gradients = 0.0, []
        for array, target in zip(scores, targets, strict=True):
            if target is None:
                gradients.append(array)
                continue
            tensor = torch.tensor(self.model.ops.to_numpy(array), requires_grad=True)
            loss = self.loss(tensor, torch.from_numpy(target)) * self.weight / WORDS_PER_LOSS
            total += loss.item()
            gradients.append(to_array(self.model, torch.autograd.grad(loss, tensor)[0]))
        return total, gradients
