"""event_encoder, the transformer that the other components share, and event_cleaner."""

import ctypes
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy_transformers import Transformer
from thinc.api import Model, Optimizer

from ..errors import LegalCoreError
from ..models.architectures import VECTORS, EncoderListener, begin_encoding, get_module
from ..models.gold import WORDS_PER_LOSS
from ..models.shims import to_tensor
from ..models.threads import limit_worker_threads
from ..models.words import Words, forget_words
from .head import DOUBTFUL, one_at_a_time

# In tokens. Shorter Docs leave too little memory behind to be worth a system call.
_LONG_DOC = 1000
_FITTED_EXAMPLES, _RIDGE, _IMITATION_WEIGHT = 50, 1e-3, 2.0

DEFAULT_ENCODER_MODEL = {
    "@architectures": "spacy-legalcore.WindowEncoder.v1",
    "name": "cross-encoder/nli-deberta-v3-xsmall",
}


@Language.factory("event_encoder", default_config={"model": DEFAULT_ENCODER_MODEL})
def make_event_encoder(nlp: Language, name: str, model: Model) -> "EventEncoder":
    return EventEncoder(nlp.vocab, model, name=name)


@Language.component("event_cleaner")
def event_cleaner(doc: Doc) -> Doc:
    """Drop the encoder's vectors, which are many times the size of the Doc."""
    doc.user_data.pop(VECTORS, None)
    doc.user_data.pop(DOUBTFUL, None)
    forget_words(doc)
    # glibc keeps the holes that large arrays leave, and seldom fills them: a megabyte a contract.
    # Other C libraries have no such call.
    is_worthwhile = len(doc) >= _LONG_DOC and sys.platform == "linux"
    if is_worthwhile and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
    return doc


class EventEncoder(Transformer):
    """A spacy-transformers component for whole contracts.

    It keeps one vector for each token instead of `trf_data`, so it can share a pipeline with
    another transformer, and it encodes one Doc at a time, so results never depend on the batch.
    """

    def find_listeners(self, component: Any) -> None:
        if isinstance(getattr(component, "model", None), Model):
            for node in component.model.walk():
                if isinstance(node, EncoderListener) and node.upstream_name == self.name:
                    self.add_listener(node, component.name)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize(X=(example.predicted for example in get_examples()))  # type: ignore[arg-type]
        super().initialize(get_examples, nlp=nlp)
        taught = [example for example in get_examples() if VECTORS in example.reference.user_data]
        if taught:
            self._fit_output(taught[:: len(taught) // _FITTED_EXAMPLES + 1])

    def _fit_output(self, examples: list[Example]) -> None:
        """Start a student's last layer at the least-squares fit to its teacher's vectors."""
        encoder = get_module(self.model).eval()
        if not encoder.output_width:
            raise LegalCoreError(f"To imitate another encoder, {self.name} needs an output_width.")
        layer, encoder.output = encoder.output, torch.nn.Identity()
        all_words = [Words(example.predicted) for example in examples]
        pairs = zip(examples, all_words, strict=True)
        wanted = numpy.vstack([own.reference.user_data[VECTORS][w.tokens] for own, w in pairs])
        with torch.no_grad():
            seen = encoder([window for words in all_words for window in encoder.cut(words)])
            seen = torch.nn.functional.pad(seen, (0, 1), value=1.0)
            ridge = _RIDGE * len(seen) * torch.eye(seen.shape[1], device=seen.device)
            fit = torch.linalg.solve(seen.T @ seen + ridge, seen.T @ to_tensor(wanted, seen.device))
            encoder.output = layer.to(seen.device)
            layer.weight[:], layer.bias[:] = fit[:-1].T, fit[-1]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        limit_worker_threads()
        if torch.get_num_threads() > 1 and get_module(self.model).is_fast:
            return self._encode_ahead(stream)
        return one_at_a_time(self, stream)

    def _encode_ahead(self, stream: Iterable[Doc]) -> Iterator[Doc]:
        """The next Doc is encoded while the later components, mostly on one thread, read this."""
        pool = ThreadPoolExecutor(torch.get_num_threads())
        try:
            begun = ((doc, self._begin(doc, pool)) for doc in stream)
            for (doc, finish), _ in pairwise(chain(begun, [None])):  # type: ignore[misc]
                try:
                    self.set_annotations([doc], [finish()])
                    yield doc
                except Exception as error:
                    self.get_error_handler()(self.name, self, [doc], error)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _begin(self, doc: Doc, pool: Executor) -> Callable[[], Any]:
        try:
            return begin_encoding(self.model, doc, pool)
        except Exception:
            # It fails again in its own turn, where the error handler is.
            return lambda: self.predict([doc])[0]

    def predict(self, docs: Iterable[Doc]) -> Any:
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Iterable[Doc], predictions: Any) -> None:
        for doc, vectors in zip(docs, predictions, strict=True):
            doc.user_data[VECTORS] = vectors

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Encode the batch for the listeners, and learn once the last has sent its gradient.

        If a reference carries a teacher's vectors, it also learns to give those.
        """
        examples = list(examples)
        validate_examples(examples, "EventEncoder.update")
        totals = {} if losses is None else losses
        totals.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        outputs: Any
        outputs, backprop = self.model.begin_update(docs)
        sums = [*map(self._imitate, examples, outputs)]
        totals[self.name] += sum(float((gradient**2).sum()) for gradient in sums)

        def accumulate(gradients: list) -> list[Doc]:
            for total, gradient in zip(sums, gradients, strict=True):
                total += gradient
                totals[self.name] += float((gradient**2).sum())
            return docs

        def finish(gradients: list) -> list[Doc]:
            accumulate(gradients)
            backprop(sums)  # type: ignore[arg-type]
            if sgd is not None:
                self.finish_update(sgd)
            return docs

        batch_id = EncoderListener.get_batch_id(docs)
        for listener in self.listeners:
            is_last = listener is self.listeners[-1]
            listener.receive(batch_id, outputs, finish if is_last else accumulate)
        return totals

    def _imitate(self, example: Example, vectors: Any) -> Any:
        """The gradient of the mean squared distance from the teacher's vectors."""
        gradient = self.model.ops.alloc2f(*vectors.shape)
        if (wanted := example.reference.user_data.get(VECTORS)) is not None:
            # The teacher has none for a token's further words, whose rows come last.
            own = slice(len(wanted))
            gradient[own] = vectors[own] - self.model.ops.asarray2f(wanted.astype("f"))
        return gradient * (2 * _IMITATION_WEIGHT / (WORDS_PER_LOSS * vectors.shape[1]))
