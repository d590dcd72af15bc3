"""A Hugging Face encoder over windows: words in, one vector for each word out."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
import srsly
import torch
import transformers
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from tokenizers import Tokenizer

from ..errors import LegalCoreError
from .cpu import Int8Encoder, has_fast_path
from .weights import dump_weights, load_weights
from .windows import MAX_WORD_PIECES, Pieces, PieceSplitter, cut_windows, rate_cuts
from .words import Ints, Words

_MIN_WINDOW = 2 * MAX_WORD_PIECES


@dataclass
class Window:
    ids: Ints  # with the special tokens
    first: Ints  # where each word starts among them


class WindowEncoder(torch.nn.Module):
    """See `spacy-legalcore.WindowEncoder.v1` for the settings."""

    def __init__(
        self,
        name: str,
        *,
        max_pieces: int,
        follow_sections: bool,
        max_batch_pieces: int,
        keep_layers: Sequence[int] | None,
        int8: bool,
        transformer_config: dict[str, Any],
    ) -> None:
        super().__init__()
        if max_pieces < _MIN_WINDOW:
            raise LegalCoreError(f"max_pieces must be at least {_MIN_WINDOW}, not {max_pieces}.")
        self.name = name
        self.max_pieces = max_pieces
        self.follow_sections = follow_sections
        self.max_batch_pieces = max_batch_pieces
        self.keep_layers = keep_layers
        self.int8 = int8
        self.transformer_config = dict(transformer_config)
        self.transformer: Any = None
        self._fast: tuple[int, Int8Encoder] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_fast": None}

    @property
    def width(self) -> int:
        return self.transformer.config.hidden_size

    @property
    def device(self) -> torch.device:
        return self.transformer.device

    def load_pretrained(self) -> None:
        config = {"dtype": torch.float32, **self.transformer_config}
        pretrained = huggingface_from_pretrained(self.name, {"use_fast": True}, config)
        transformer = pretrained.transformer.float()
        if self.keep_layers is not None:
            if not has_fast_path(transformer.config):
                raise LegalCoreError("keep_layers needs a BERT or RoBERTa encoder.")
            layers = transformer.encoder.layer
            transformer.encoder.layer = torch.nn.ModuleList(layers[i] for i in self.keep_layers)
            transformer.config.num_hidden_layers = len(self.keep_layers)
        self._adopt(transformer, pretrained.tokenizer.backend_tokenizer)

    def _adopt(self, transformer: Any, tokenizer: Tokenizer) -> None:
        limit = getattr(transformer.config, "max_position_embeddings", self.max_pieces)
        limit -= 2 if "roberta" in transformer.config.model_type else 0
        if self.max_pieces > limit:
            raise LegalCoreError(f"max_pieces is {self.max_pieces}, but {self.name} takes {limit}.")
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        # Most of the vocabulary never occurs in the gold data, and would be left behind.
        transformer.get_input_embeddings().requires_grad_(False)
        self.transformer = transformer
        self.splitter = PieceSplitter(tokenizer)
        self._fast = None

    def to_bytes(self) -> bytes:
        if self.transformer is None:
            return b""
        config = json.loads(self.transformer.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        parts = {
            "config": json.dumps(config),
            "tokenizer": self.splitter.tokenizer.to_str(),
            "weights": dump_weights(self.transformer, int8=self.int8),
        }
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, data: bytes) -> None:
        if not data:
            return
        parts: Any = srsly.msgpack_loads(data)
        config = transformers.AutoConfig.for_model(**json.loads(parts["config"]))
        transformer = transformers.AutoModel.from_config(config, dtype=torch.float32)
        self._adopt(transformer, Tokenizer.from_str(parts["tokenizer"]))
        load_weights(transformer, parts["weights"])

    def prepare(self, words: Words) -> tuple[Pieces, Ints]:
        """The wordpieces, and how good a cut lies before each word."""
        if self.transformer is None:
            raise LegalCoreError("event_encoder has no weights: initialize it, or load a pipeline.")
        ratings = rate_cuts(words) if self.follow_sections else numpy.zeros_like(words.tokens)
        return self.splitter(words), ratings

    def cut(self, pieces: Pieces, ratings: Ints) -> list[Window]:
        prefix, suffix = self.splitter.prefix, self.splitter.suffix
        size = self.max_pieces - len(prefix) - len(suffix)
        first_size = numpy.random.randint(size // 4, size + 1) if self.training else None
        bounds = pieces.bounds
        return [
            Window(
                numpy.concatenate([prefix, pieces.ids[bounds[start] : bounds[end]], suffix]),
                bounds[start:end] - bounds[start] + len(prefix),
            )
            for start, end in cut_windows(bounds, ratings, size, first_size=first_size)
        ]

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """The vector of each word's first piece, for all the windows in turn."""
        if not windows:
            return torch.zeros((0, self.width), device=self.device)
        if self.training:
            self._fast = None
        elif self.int8 and self.device.type == "cpu" and has_fast_path(self.transformer.config):
            return self._run_int8(windows)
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
        return torch.cat([vectors[i] for i in range(len(windows))])

    def _run_torch(self, windows: Sequence[Window]) -> torch.Tensor:
        lengths = numpy.array([len(window.ids) for window in windows])
        longest = lengths.max()
        mask = numpy.arange(longest) < lengths[:, None]
        ids = numpy.full(mask.shape, self.transformer.config.pad_token_id or 0)
        ids[mask] = numpy.concatenate([window.ids for window in windows])
        first = numpy.concatenate([i * longest + w.first for i, w in enumerate(windows)])
        inputs = [torch.from_numpy(array).to(self.device) for array in (ids, mask, first)]
        hidden = self.transformer(input_ids=inputs[0], attention_mask=inputs[1]).last_hidden_state
        return hidden.flatten(0, 1).index_select(0, inputs[2]).float()

    def _run_int8(self, windows: Sequence[Window]) -> torch.Tensor:
        if self._fast is None or self._fast[0] != os.getpid():
            self._fast = (os.getpid(), Int8Encoder(self.transformer))
        ends = numpy.cumsum([len(window.first) for window in windows])
        vectors = numpy.empty((ends[-1], self.width), dtype=numpy.float32)
        self._fast[1](
            [window.ids for window in windows],
            [window.first for window in windows],
            numpy.split(vectors, ends[:-1]),
        )
        return torch.from_numpy(vectors)
