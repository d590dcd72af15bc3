"""The registered Thinc models."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from itertools import starmap
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy.util import SimpleFrozenDict, registry
from spacy_transformers.layers import TransformerListener
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import LegalCoreError
from .causes import CauseReader
from .clauses import ClauseTagger
from .duties import DutyReader
from .encoder import WindowEncoder
from .pairs import ContextPairScorer, PairScorer
from .shims import EncoderShim, HeadShim, to_array, to_tensor
from .tagger import WordTagger
from .threads import limit_worker_threads, one_thread_each
from .words import Words, shared_words

# Where a Doc carries its token vectors between event_encoder and event_cleaner.
VECTORS = "spacy_legalcore.vectors"

Tok2Vec = Model[list[Doc], list[Floats2d]]
# For each Doc: its words, and the arrays that the head's module takes after their vectors.
# A Doc without those has nothing to teach this head.
HeadInput = tuple[list[Doc], list[Words], list[tuple | None]]
Head = Model[HeadInput, list[Floats2d]]


@registry.architectures("spacy-legalcore.WindowEncoder.v1")
def build_window_encoder(
    name: str,
    max_pieces: int = 160,
    follow_sections: bool = True,
    max_batch_pieces: int = 4096,
    keep_layers: Sequence[int] | None = None,
    max_context: int = 0,
    max_vocabulary: int | None = None,
    frozen_layers: int = 0,
    output_width: int | None = None,
    int8: bool = False,
    transformer_config: dict[str, Any] = SimpleFrozenDict(),  # noqa: B008
) -> Tok2Vec:
    """A transformer that reads a whole document in windows, and gives each token a vector.

    name (str): A Hugging Face encoder with a fast tokenizer, by name or path.
    max_pieces (int): The largest window, in wordpieces.
    follow_sections (bool): Cut windows between sections or sentences, not wherever they fill up.
    max_batch_pieces (int): The most wordpieces that torch encodes at once.
    keep_layers (Optional[Sequence[int]]): The pretrained layers to start from; by default, all.
    max_context (int): How many of a window's pieces may repeat its headings and lead-ins.
    max_vocabulary (Optional[int]): Cut a Unigram vocabulary to this many pieces.
    frozen_layers (int): How many of the lowest layers training leaves as they are.
    output_width (Optional[int]): Add a linear layer, for a student to match its teacher's vectors.
    int8 (bool): Save matrices in 8 bits, and use the fast path when predicting on a CPU.
    transformer_config (dict): Overrides for the Hugging Face configuration.
    """
    encoder = WindowEncoder(
        name,
        max_pieces=max_pieces,
        follow_sections=follow_sections,
        max_batch_pieces=max_batch_pieces,
        keep_layers=keep_layers,
        max_context=max_context,
        max_vocabulary=max_vocabulary,
        frozen_layers=frozen_layers,
        output_width=output_width,
        int8=int8,
        transformer_config=transformer_config,
    )
    return Model(
        "window_encoder",
        _encode,
        init=_init_encoder,
        shims=[EncoderShim(encoder)],
        dims={"nO": None},
    )


def get_module(model: Model) -> Any:
    """The torch module inside one of these models."""
    shim: Any = model.shims[0]
    return shim.module


def _init_encoder(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder = get_module(model)
    if not encoder.config:
        encoder.load_pretrained(map(Words, X or ()))
    model.set_dim("nO", encoder.width)


def _encode(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    limit_worker_threads()
    encoder = get_module(model).train(is_train)
    all_words = [*map(shared_words, docs)]
    with torch.set_grad_enabled(is_train):
        if is_train:
            together = encoder([window for words in all_words for window in encoder.cut(words)])
            by_word = together.split([*map(len, all_words)])
        else:
            by_word = [encoder(encoder.cut(words)) for words in all_words]
        outputs = [*map(_by_token, by_word, all_words, docs)]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        _backward(outputs, gradients)
        return docs

    return [to_array(model, vectors) for vectors in outputs], backprop


def begin_encoding(model: Model, doc: Doc, pool: Executor) -> Callable[[], Floats2d]:
    """Predict on the fast path, in the background. What it returns waits for the vectors."""
    encoder, words = get_module(model).eval(), shared_words(doc)
    finish = encoder.begin_fast(encoder.cut(words), pool)
    return lambda: to_array(model, _by_token(finish(), words, doc))


def _by_token(vectors: torch.Tensor, words: Words, doc: Doc) -> torch.Tensor:
    if len(words) == words.n_rows == len(doc):
        return vectors
    rows = torch.from_numpy(words.rows(words.n_rows)).to(vectors.device)
    with one_thread_each():
        return vectors.new_zeros((words.n_rows, vectors.shape[1])).index_copy_(0, rows, vectors)


def _backward(outputs: list[torch.Tensor], gradients: list[Floats2d]) -> None:
    pairs = zip(outputs, gradients, strict=True)
    if live := [
        (own, to_tensor(d, own.device)) for own, d in pairs if own.requires_grad and d.size
    ]:
        tensors, their_gradients = zip(*live, strict=True)
        torch.autograd.backward(tensors, their_gradients)


class EncoderListener(TransformerListener):
    """Hands a component the vectors of event_encoder. It never makes up zeros for missing ones."""

    name = "event-encoder-listener"

    def __init__(self, upstream_name: str) -> None:
        super().__init__(upstream_name)
        self._func = _listen


@registry.architectures("spacy-legalcore.EncoderListener.v1")
def build_encoder_listener(upstream: str = "event_encoder") -> Tok2Vec:
    return EncoderListener(upstream)


def _are_its_vectors(rows: Floats2d | None, doc: Doc) -> bool:
    return rows is not None and (len(rows) == len(doc) or len(rows) == shared_words(doc).n_rows)


def _listen(model: EncoderListener, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if is_train and model._batch_id is not None:
        model.verify_inputs(docs)
        return model._outputs, model.backprop_and_clear
    outputs: list[Any] = [doc.user_data.get(VECTORS) for doc in docs]
    if not all(map(_are_its_vectors, outputs, docs)):
        raise LegalCoreError(
            f"The Doc has no vectors from '{model.upstream_name}' for its tokens. Run that "
            "component first, with no retokenising or event_cleaner in between; when training "
            "with it frozen, list it in annotating_components."
        )
    return outputs, lambda gradients: docs


@registry.architectures("spacy-legalcore.WordTagger.v1")
def build_word_tagger(tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.1) -> Head:
    """Scores each word as outside a mention, its beginning or its inside."""
    return build_lexical_tagger(tok2vec, hidden_width, dropout, n_words=0)


@registry.architectures("spacy-legalcore.WordTagger.v2")
def build_lexical_tagger(
    tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.1, n_words: int = 32768
) -> Head:
    """Like v1, and also sees each word and its root, in a hashed table of `n_words` rows."""
    build = partial(WordTagger, hidden_width=hidden_width, dropout=dropout, n_words=n_words)
    return _build_head("word_tagger", tok2vec, build)


@registry.architectures("spacy-legalcore.PairScorer.v1")
def build_pair_scorer(
    tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.2, features: bool = True
) -> Head:
    """Scores each mention's candidate antecedents.

    features (bool): Whether to see spelling, distance and sections, or only the two vectors.
    """
    build = partial(PairScorer, hidden_width=hidden_width, dropout=dropout, features=features)
    return _build_head("pair_scorer", tok2vec, build)


@registry.architectures("spacy-legalcore.PairScorer.v2")
def build_context_pair_scorer(
    tok2vec: Tok2Vec, hidden_width: int = 128, dropout: float = 0.1
) -> Head:
    """Like v1, and also sees the words around each mention, cited sections and defined terms.

    hidden_width (int): A multiple of four.
    """
    build = partial(ContextPairScorer, hidden_width=hidden_width, dropout=dropout)
    return _build_head("pair_scorer", tok2vec, build)


@registry.architectures("spacy-legalcore.DutyReader.v1")
def build_duty_reader(tok2vec: Tok2Vec, hidden_width: int = 96, dropout: float = 0.1) -> Head:
    """Finds each duty's trigger, and reads its sense, topic and parts from the words around it."""
    build = partial(DutyReader, hidden_width=hidden_width, dropout=dropout)
    return _build_head("duty_reader", tok2vec, build)


@registry.architectures("spacy-legalcore.ClauseTagger.v1")
def build_clause_tagger(
    tok2vec: Tok2Vec,
    hidden_width: int = 192,
    dropout: float = 0.1,
    n_terms: int = 0,
    nearby_depth: int = 0,
) -> Head:
    """Labels each sentence, from its words, its headings and the one before, and then its words.

    n_terms (int): How many words and word pairs a linear model beside it knows.
    nearby_depth (int): Layers in which a word sees its neighbours, for spans in short passages.
    """
    build = partial(ClauseTagger, hidden_width=hidden_width, dropout=dropout)
    build = partial(build, n_terms=n_terms, nearby_depth=nearby_depth)
    return _build_head("clause_tagger", tok2vec, build)


@registry.architectures("spacy-legalcore.CauseReader.v1")
def build_cause_reader(tok2vec: Tok2Vec, hidden_width: int = 128, dropout: float = 0.2) -> Head:
    """Finds each sentence's causes and grounds, and scores the sentences that may be sources."""
    build = partial(CauseReader, hidden_width=hidden_width, dropout=dropout)
    return _build_head("cause_reader", tok2vec, build)


def _build_head(name: str, tok2vec: Tok2Vec, build: Callable[..., torch.nn.Module]) -> Head:
    return Model(
        name,
        _run_head,
        init=_init_head,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[HeadShim(build)],
    )


def _init_head(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=X[0] if X else None)
    if not tok2vec.has_dim("nO"):
        raise LegalCoreError(f"The {model.name} model needs an event_encoder before its component.")
    shim: Any = model.shims[0]
    shim.build(tok2vec.get_dim("nO"))


def _run_head(model: Model, X: HeadInput, is_train: bool) -> tuple[list[Floats2d], Callable]:
    limit_worker_threads()
    docs, all_words, features = X
    if (module := get_module(model)) is None:
        raise LegalCoreError(f"The {model.name} has no weights: initialize it, or load a pipeline.")
    module.train(is_train)
    device = next(module.parameters()).device
    arrays, backprop_tok2vec = model.get_ref("tok2vec")(docs, is_train)
    # A frozen encoder's vectors come with the Docs, and need no gradient.
    is_frozen = is_train and all(VECTORS in doc.user_data for doc in docs)
    inputs = [to_tensor(own, device).requires_grad_(is_train and not is_frozen) for own in arrays]
    arguments = []
    with torch.set_grad_enabled(is_train), nullcontext() if is_train else one_thread_each():
        for vectors, words, extra in zip(inputs, all_words, features, strict=True):
            if extra is None:
                continue
            if not numpy.array_equal(rows := words.rows(len(vectors)), numpy.arange(len(vectors))):
                vectors = vectors.index_select(0, torch.from_numpy(rows).to(device))
            tensors = (torch.from_numpy(numpy.asarray(array)).to(device) for array in extra)
            arguments.append((vectors, *tensors))
        is_joint = arguments and isinstance(module, DutyReader | ClauseTagger)
        results = iter(module.together(arguments) if is_joint else starmap(module, arguments))
        nothing = torch.zeros((0, 1), device=device)
        outputs = [nothing if extra is None else next(results) for extra in features]

    def backprop(gradients: list[Floats2d]) -> HeadInput:
        _backward(outputs, gradients)
        if not is_frozen:
            d_inputs = (torch.zeros_like(own) if own.grad is None else own.grad for own in inputs)
            backprop_tok2vec([to_array(model, gradient) for gradient in d_inputs])
        return X

    return [to_array(model, scores) for scores in outputs], backprop
