"""A Hugging Face encoder over windows: words in, one vector for each word out."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy
import safetensors.torch
import srsly
import torch
from tokenizers import Tokenizer

from ..errors import LegalCoreError
from .context import Contexts
from .deberta import encode_packed, is_deberta_v3
from .threads import one_thread_each
from .vocabulary import cut_vocabulary
from .weights import SCALE, dump_weights, load_weights, stored_tensors
from .windows import MAX_WORD_PIECES, PieceSplitter, cut_windows, rate_cuts
from .words import Ints, Words

_MIN_WINDOW = 2 * MAX_WORD_PIECES


def has_fast_path(config: dict[str, Any]) -> bool:
    return is_deberta_v3(config) or (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


@dataclass
class Window:
    ids: Ints  # with the special tokens
    first: Ints  # where each word starts among them


class WindowEncoder(torch.nn.Module):
    """See `spacy-legalcore.WindowEncoder.v1` for the settings.

    A loaded model is kept as its stored bytes until something needs torch. The fast path does not,
    and importing and building a Hugging Face model takes longer than reading most contracts.
    """

    def __init__(
        self,
        name: str,
        *,
        max_pieces: int,
        follow_sections: bool,
        max_batch_pieces: int,
        keep_layers: Sequence[int] | None,
        max_context: int,
        max_vocabulary: int | None,
        frozen_layers: int,
        output_width: int | None,
        int8: bool,
        transformer_config: dict[str, Any],
    ) -> None:
        super().__init__()
        if max_pieces < _MIN_WINDOW:
            raise LegalCoreError(f"max_pieces must be at least {_MIN_WINDOW}, not {max_pieces}.")
        if not 0 <= max_context <= max_pieces // 3:
            raise LegalCoreError("max_context must lie between 0 and a third of max_pieces.")
        self.name = name
        self.max_context = max_context
        self.max_vocabulary = max_vocabulary
        self.frozen_layers = frozen_layers
        self.output_width = output_width
        self.output: torch.nn.Module = torch.nn.Identity()
        self.max_pieces = max_pieces
        self.follow_sections = follow_sections
        self.max_batch_pieces = max_batch_pieces
        self.keep_layers = keep_layers
        self.int8 = int8
        self.transformer_config = dict(transformer_config)
        self.config: dict[str, Any] = {}
        self._built: Any = None
        self._stored: bytes | None = None
        self._fast: tuple[int, Any] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_fast": None}

    @property
    def transformer(self) -> Any:
        self.build()
        return self._built

    def build(self) -> None:
        if self._stored is None:
            return
        import transformers

        config = transformers.AutoConfig.for_model(**self.config)
        # Its random start is overwritten, and must not disturb a seeded run.
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            transformer = transformers.AutoModel.from_config(config, dtype=torch.float32)
            self._adopt(transformer.train(self.training))
            load_weights(transformer, self._stored, resize=has_fast_path(self.config))
        self._stored = None

    @property
    def width(self) -> int:
        return self.output_width or self._hidden_width

    @property
    def _hidden_width(self) -> int:
        return self.config["hidden_size"] if self._built is None else self._built.config.hidden_size

    @property
    def device(self) -> torch.device:
        return torch.device("cpu") if self._built is None else self._built.device

    @property
    def is_fast(self) -> bool:
        """Whether it predicts on the fast path."""
        return self.int8 and self.device.type == "cpu" and has_fast_path(self.config)

    def load_pretrained(self, sample: Iterable[Words] = ()) -> None:
        """sample: Text whose pieces a cut vocabulary keeps."""
        from spacy_transformers.layers.transformer_model import huggingface_from_pretrained

        config = {"dtype": torch.float32, **self.transformer_config}
        pretrained = huggingface_from_pretrained(self.name, {"use_fast": True}, config)
        transformer = pretrained.transformer.float()
        if self.keep_layers is not None:
            if not has_fast_path(transformer.config.to_dict()):
                raise LegalCoreError("keep_layers needs a BERT, RoBERTa or DeBERTa-v3 encoder.")
            layers = transformer.encoder.layer
            transformer.encoder.layer = torch.nn.ModuleList(layers[i] for i in self.keep_layers)
            transformer.config.num_hidden_layers = len(self.keep_layers)
        tokenizer = pretrained.tokenizer.backend_tokenizer
        if self.max_vocabulary:
            splitter = PieceSplitter(tokenizer)
            used = (piece for words in sample for piece in splitter(words).ids.tolist())
            tokenizer, kept = cut_vocabulary(tokenizer, used, self.max_vocabulary)
            table = transformer.get_input_embeddings().weight[kept]
            transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(table.detach()))
            transformer.config.vocab_size = len(kept)
        self._configure(json.loads(transformer.config.to_json_string(use_diff=False)), tokenizer)
        self._adopt(transformer)

    def _configure(self, config: dict[str, Any], tokenizer: Tokenizer) -> None:
        limit = config.get("max_position_embeddings", self.max_pieces)
        limit -= 2 if "roberta" in config["model_type"] else 0
        if self.max_pieces > limit:
            raise LegalCoreError(f"max_pieces is {self.max_pieces}, but {self.name} takes {limit}.")
        config.pop("_name_or_path", None)
        self.config = config
        self.splitter = PieceSplitter(tokenizer)
        self._built = self._stored = self._fast = None
        if self.output_width:
            self.output = torch.nn.Linear(self._hidden_width, self.output_width)

    def _adopt(self, transformer: Any) -> None:
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        self._built = transformer
        self._freeze(transformer)

    def freeze(self, layers: int) -> None:
        self.frozen_layers = layers
        self._freeze(self.transformer)

    def _freeze(self, transformer: Any) -> None:
        is_partial = self.frozen_layers and has_fast_path(self.config)
        transformer.requires_grad_(not is_partial)
        # Most of the vocabulary never occurs in the gold data, and would be left behind.
        transformer.get_input_embeddings().requires_grad_(False)
        if is_partial:
            transformer.encoder.layer[self.frozen_layers :].requires_grad_(True)

    def to_bytes(self) -> bytes:
        if not self.config:
            return b""
        parts = {
            "config": json.dumps(self.config),
            "tokenizer": self.splitter.tokenizer.to_str(),
            "weights": self._stored or dump_weights(self._built, int8=self.int8),
        }
        if self.output_width:
            parts["output"] = dump_weights(self.output)
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, data: bytes) -> None:
        if not data:
            return
        parts: Any = srsly.msgpack_loads(data)
        self._configure(json.loads(parts["config"]), Tokenizer.from_str(parts["tokenizer"]))
        self._stored = parts["weights"]
        if self.output_width:
            load_weights(self.output, parts["output"])
        is_rounded = f'{SCALE}":'.encode() in parts["weights"]  # the end of a name in the header
        if not (self.int8 and is_rounded and has_fast_path(self.config)):
            self.build()

    def cut(self, words: Words) -> list[Window]:
        """Consecutive windows, each led by whatever earlier words it depends on."""
        if not self.config:
            raise LegalCoreError("event_encoder has no weights: initialize it, or load a pipeline.")
        ratings = rate_cuts(words) if self.follow_sections else numpy.zeros_like(words.tokens)
        pieces, prefix, suffix = self.splitter(words), self.splitter.prefix, self.splitter.suffix
        size = self.max_pieces - len(prefix) - len(suffix)
        first_size = numpy.random.randint(size // 4, size + 1) if self.training else None
        bounds, sizes = pieces.bounds, numpy.diff(pieces.bounds)
        contexts = Contexts(words) if self.max_context else None
        leads: dict[int, list[int]] = {}

        def reserve(start: int) -> int:
            earlier = contexts(start, sizes, self.max_context) if contexts else []
            leads[start] = [i for at in earlier for i in pieces.ids[bounds[at] : bounds[at + 1]]]
            return len(leads[start])

        windows = []
        for start, end in cut_windows(
            bounds, ratings, size, first_size=first_size, reserved=reserve
        ):
            lead = numpy.array([*prefix, *leads[start]], dtype=numpy.int64)
            ids = numpy.concatenate([lead, pieces.ids[bounds[start] : bounds[end]], suffix])
            windows.append(Window(ids, bounds[start:end] - bounds[start] + len(lead)))
        return windows

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """The vector of each word's first piece, for all the windows in turn."""
        if not windows:
            return torch.zeros((0, self.width), device=self.device)
        if self.training:
            self._fast = None
        elif self.is_fast:
            with ThreadPoolExecutor(torch.get_num_threads()) as pool:
                return self.begin_fast(windows, pool)()
        step = max(self.max_batch_pieces // self.max_pieces, 1)
        # Windows of like length share a batch, which saves most of the padding.
        order = numpy.argsort([len(window.ids) for window in windows], kind="stable").tolist()
        vectors: dict[int, torch.Tensor] = {}
        for start in range(0, len(order), step):
            batch = order[start : start + step]
            rows = self._run_torch([windows[i] for i in batch])
            vectors.update(
                zip(batch, rows.split([len(windows[i].first) for i in batch]), strict=True)
            )
        return self.output(torch.cat([vectors[i] for i in range(len(windows))]))

    def _run_torch(self, windows: Sequence[Window]) -> torch.Tensor:
        lengths = numpy.array([len(window.ids) for window in windows])
        if is_deberta_v3(self.config):
            starts = numpy.cumsum(lengths) - lengths
            first = numpy.concatenate([at + w.first for at, w in zip(starts, windows, strict=True)])
            packed = torch.from_numpy(numpy.concatenate([w.ids for w in windows])).to(self.device)
            return encode_packed(self.transformer, packed, lengths.tolist())[first].float()
        longest = lengths.max()
        mask = numpy.arange(longest) < lengths[:, None]
        ids = numpy.full(mask.shape, self.transformer.config.pad_token_id or 0)
        ids[mask] = numpy.concatenate([window.ids for window in windows])
        first = numpy.concatenate([i * longest + w.first for i, w in enumerate(windows)])
        inputs = [torch.from_numpy(array).to(self.device) for array in (ids, mask, first)]
        hidden = self.transformer(input_ids=inputs[0], attention_mask=inputs[1]).last_hidden_state
        return hidden.flatten(0, 1).index_select(0, inputs[2]).float()

    def begin_fast(self, windows: Sequence[Window], pool: Executor) -> Callable[[], torch.Tensor]:
        """Start on the pool's threads. What it returns waits for the vectors."""
        if self._fast is None or self._fast[0] != os.getpid():
            from .cpu import Int8Encoder

            if self._stored is None:
                tensors = stored_tensors(self._built, int8=True)
            else:
                tensors = safetensors.torch.load(self._stored)
            self._fast = (os.getpid(), Int8Encoder(self.config, tensors, self.max_pieces))
        finish = self._fast[1].begin([w.ids for w in windows], [w.first for w in windows], pool)
        return lambda: self._project(finish())

    @torch.no_grad()
    def _project(self, vectors: torch.Tensor) -> torch.Tensor:
        with one_thread_each():
            return self.output(vectors)
