"""The T5 teacher: a sentence in, the same sentence out with its events marked `{E1 word}`.

T5's vocabulary has no braces, so its sentinel tokens stand for "{E1", "{E2", ... and "}".
"""

from collections.abc import Iterator, Sequence
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import get_torch_default_device
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_legalcore.annotations.conventions import is_verbs_only
from spacy_legalcore.models.gold import align_gold
from spacy_legalcore.models.tagger import BEGIN, INSIDE, OUTSIDE
from spacy_legalcore.models.windows import PieceSplitter, cut_windows, rate_cuts
from spacy_legalcore.models.words import Ints, Words

# Fewer than the sentinels, so that every mention of a passage can have its own number.
_MAX_PIECES = 96
_PREFIXES = {False: "mark all events:", True: "mark verb events:"}
_IGNORED = -100


class Passage(NamedTuple):
    """A sentence, a few short ones or a part of a long one."""

    ids: Ints
    first: Ints  # where each word starts among the ids
    verbs_only: bool


class Forced(NamedTuple):
    """What the decoder would write at each position, when it is fed the gold output."""

    choices: torch.Tensor  # the marks and the passages' own tokens
    logits: torch.Tensor
    answers: torch.Tensor  # positions among the choices


class T5Marker(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        # A few passes do not overfit, and dropout is slow on a CPU.
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(name, dropout_rate=0.0)
        self.model.get_input_embeddings().requires_grad_(False)
        self.model.to(get_torch_default_device())
        self.splitter = PieceSplitter(self.tokenizer.backend_tokenizer)
        sentinels = [f"<extra_id_{number}>" for number in range(_MAX_PIECES + 2)]
        # Mark 0 closes a mention, and mark n opens the nth.
        self.marks: Any = self.tokenizer.convert_tokens_to_ids(sentinels)
        self.end = self.tokenizer.eos_token_id
        self._prefixes = {
            key: self.tokenizer.encode(text, add_special_tokens=False)
            for key, text in _PREFIXES.items()
        }

    def to_disk(self, path: Path) -> None:
        self.model.save_pretrained(path)
        self.tokenizer.save_pretrained(path)

    def _passages(self, words: Words, verbs_only: bool) -> Iterator[tuple[slice, Passage]]:
        pieces = self.splitter(words)
        for start, end in cut_windows(pieces.bounds, rate_cuts(words), _MAX_PIECES):
            bounds = pieces.bounds[start : end + 1]
            ids = pieces.ids[bounds[0] : bounds[-1]]
            yield slice(start, end), Passage(ids, bounds[:-1] - bounds[0], verbs_only)

    def examples(self, doc: Doc) -> list[tuple[Passage, list[int]]]:
        words = Words(doc)
        tags = align_gold(doc, doc, words).tags.argmax(axis=1)
        passages = self._passages(words, is_verbs_only(doc))
        return [(passage, self._mark(passage, tags[part])) for part, passage in passages]

    def _mark(self, passage: Passage, tags: Ints) -> list[int]:
        target: list[int] = []
        count, is_open = 0, False
        for ids, tag in zip(numpy.split(passage.ids, passage.first[1:]), tags, strict=True):
            if is_open and tag != INSIDE:
                target.append(self.marks[0])
                is_open = False
            if tag != OUTSIDE and not is_open:
                count, is_open = count + 1, True
                target.append(self.marks[count])
            target.extend(ids.tolist())
        return [*target, *[self.marks[0]] * is_open, self.end]

    def _pad(self, rows: Sequence[Sequence[int] | Ints], value: int) -> torch.Tensor:
        padded = numpy.full((len(rows), max(map(len, rows))), value)
        for i, row in enumerate(rows):
            padded[i, : len(row)] = row
        return torch.from_numpy(padded).to(self.model.device)

    def _inputs(self, passages: Sequence[Passage]) -> dict[str, torch.Tensor]:
        rows = [
            numpy.concatenate([self._prefixes[p.verbs_only], p.ids, [self.end]]) for p in passages
        ]
        ids = self._pad(rows, self.tokenizer.pad_token_id)
        return {"input_ids": ids, "attention_mask": ids != self.tokenizer.pad_token_id}

    def _decode(self, **inputs: Any) -> Any:
        """Its `logits` are the decoder's states: scoring the whole vocabulary would be wasted."""
        head, self.model.lm_head = self.model.lm_head, torch.nn.Identity()
        try:
            return self.model(**inputs)
        finally:
            self.model.lm_head = head

    def _force(self, examples: Sequence[tuple[Passage, list[int]]]) -> Forced:
        passages, targets = zip(*examples, strict=True)
        start, pad = self.model.config.decoder_start_token_id, self.tokenizer.pad_token_id
        fed = self._pad([[start, *target[:-1]] for target in targets], pad)
        states = self._decode(**self._inputs(passages), decoder_input_ids=fed, use_cache=False)
        wanted = self._pad(targets, pad)
        choices = torch.cat([wanted.ravel(), wanted.new_tensor(self.marks)]).unique()
        logits = states.logits @ self.model.lm_head.weight[choices].T
        answers = torch.searchsorted(choices, wanted).masked_fill(wanted == pad, _IGNORED)
        return Forced(choices, logits, answers)

    def loss(self, examples: Sequence[tuple[Passage, list[int]]]) -> torch.Tensor:
        _, logits, answers = self._force(examples)
        return cross_entropy(logits.flatten(0, 1).float(), answers.ravel(), ignore_index=_IGNORED)

    def tag(
        self, documents: Sequence[Words], verbs_only: Sequence[bool] | None = None
    ) -> list[NDArray]:
        """Each word's probabilities of outside, begin and inside, generating freely."""
        tags = [numpy.zeros((len(words), 3), dtype=numpy.float32) for words in documents]
        jobs = [
            (tags[i][part], passage)
            for i, words in enumerate(documents)
            for part, passage in self._passages(words, bool(verbs_only and verbs_only[i]))
        ]
        jobs.sort(key=lambda job: len(job[1].ids))
        size = 1536 if self.model.device.type == "cuda" else 64
        self.model.eval()
        for start in range(0, len(jobs), size):
            outputs, passages = zip(*jobs[start : start + size], strict=True)
            with torch.no_grad():
                by_piece = self._generate(passages).cpu().numpy()
            for output, passage, rows in zip(outputs, passages, by_piece, strict=True):
                output[:] = rows[passage.first]
        return tags

    def _generate(self, passages: Sequence[Passage]) -> torch.Tensor:
        """Greedy decoding in which the only choice, between words, is to copy on or to mark."""
        inputs = self._inputs(passages)
        encoded = self.model.get_encoder()(**inputs)
        source = self._pad([numpy.append(p.ids, self.end) for p in passages], self.end)
        is_boundary = torch.zeros_like(source, dtype=torch.bool)
        is_boundary.scatter_(1, self._pad([p.first for p in passages], 0), True)
        lengths = source.new_tensor([len(p.ids) for p in passages])
        marks = source.new_tensor(self.marks)
        rows = torch.arange(len(passages), device=source.device)
        at, count = torch.zeros_like(rows), torch.zeros_like(rows)
        is_open = just_opened = torch.zeros_like(rows, dtype=torch.bool)
        goes_on, opens = torch.zeros((2, *source.shape), device=source.device)
        token = torch.full_like(rows, self.model.config.decoder_start_token_id)
        # transformers is renaming this argument.
        name = "cache" if "cache" in signature(self.model.forward).parameters else "past_key_values"
        cache, vocabulary = None, self.model.lm_head.weight
        while bool((running := at < lengths).any()):
            output = self._decode(
                encoder_outputs=encoded,
                attention_mask=inputs["attention_mask"],
                decoder_input_ids=token[:, None],
                use_cache=True,
                **{name: cache},
            )
            cache, states = output[name], output.logits[:, 0]
            copy, mark = source[rows, at], marks[torch.where(is_open, 0, count + 1)]
            p_mark = ((vocabulary[mark] - vocabulary[copy]) * states).sum(dim=1).float().sigmoid()
            may_mark = running & is_boundary[rows, at] & ~just_opened
            goes_on[rows, at] += (may_mark & is_open) * (1 - p_mark)
            opens[rows, at] += (may_mark & ~is_open) * p_mark
            marked = may_mark & (p_mark > 0.5)
            just_opened = marked & ~is_open
            token = torch.where(marked, mark, copy)
            is_open, count, at = is_open ^ marked, count + just_opened, at + (running & ~marked)
        begins = (1 - goes_on) * opens
        return torch.stack([1 - goes_on - begins, begins, goes_on], dim=2)

    def tag_forced(self, doc: Doc) -> NDArray:
        """One-hot tags from a decoder that is fed the gold output: not a prediction.

        The paper's detection figure was measured with such a decoder; this serves to explain it.
        """
        examples = self.examples(doc)
        with torch.no_grad():
            choices, logits, _ = self._force(examples)
        guesses = choices[logits.argmax(dim=2)].tolist()
        opening = set(self.marks[1:])
        tags = []
        for (passage, target), guess in zip(examples, guesses, strict=True):
            # A mention that the gold output lacks is never closed, and counts as one word.
            by_piece, tag, gold_open = [], OUTSIDE, False
            for wanted, guessed in zip(target, guess, strict=False):
                if guessed in opening:
                    tag = BEGIN
                elif guessed == self.marks[0]:
                    tag = OUTSIDE
                if wanted in opening or wanted == self.marks[0]:
                    gold_open = wanted in opening
                    continue
                by_piece.append(tag)
                tag = INSIDE if gold_open and tag != OUTSIDE else OUTSIDE
            tags += [by_piece[i] for i in passage.first]
        return numpy.eye(3, dtype=numpy.float32)[tags]
