"""Scoring each mention's candidate antecedents against "no antecedent"."""

import numpy
import torch
from numpy.typing import NDArray
from torch.nn.functional import gelu, normalize

from ..annotations.conventions import Convention
from .pair_features import FEATURE_SIZES, REFERENCE_SIZES, pair_features, reference_features
from .words import TRAIT_SIZES, Ints, Words

_IMPOSSIBLE = -1e4
# Batches this small stay in the processor's cache, whatever the document's length.
_MAX_BATCH_PAIRS = 512
_MAX_BATCH_MENTIONS = 64
# Naming the nearest antecedent keeps the odds on one mention, where a student can learn them.
_NEAREST_WEIGHT = 0.3
_CONTEXT_WORDS = 32
_CONTEXT_HEADS = 4


class PairScorer(torch.nn.Module):
    """Column 0 of a mention's scores is "no antecedent"; the rest follow its candidates."""

    def __init__(self, width: int, *, hidden_width: int, dropout: float, features: bool) -> None:
        super().__init__()
        self.use_features = features
        self.dropout = torch.nn.Dropout(dropout)
        self.project = torch.nn.Linear(width, 3 * hidden_width)
        self.traits = torch.nn.EmbeddingBag(sum(TRAIT_SIZES), 2 * hidden_width, mode="sum")
        # One more column adds to the score directly, which learns far sooner from few links.
        self.features = torch.nn.EmbeddingBag(sum(FEATURE_SIZES), hidden_width + 1, mode="sum")
        for table in (self.traits, self.features):
            torch.nn.init.normal_(table.weight, std=0.05)
        self.compare = torch.nn.Linear(hidden_width, hidden_width)
        output = torch.nn.Linear(hidden_width, 1)
        torch.nn.init.constant_(output.bias, -4.0)
        self.output: torch.nn.Module = output
        self.similarity = torch.nn.Parameter(torch.ones(1))
        self.verbs_only = torch.nn.Parameter(torch.zeros(1))

    def categorize(self, words: Words, mentions: Ints, earlier: Ints, later: Ints) -> Ints:
        return pair_features(words, mentions, earlier, later)

    def featurize(
        self, words: Words, mentions: Ints, candidates: Ints, convention: Convention
    ) -> tuple[NDArray, ...]:
        later, column = numpy.nonzero(candidates >= 0)
        earlier = candidates[later, column]
        return (
            mentions,
            words.traits[mentions[:, 1] - 1],
            numpy.stack([earlier, later, column + 1], axis=1),
            self.categorize(words, mentions, earlier, later).astype(numpy.int16),
            numpy.full((len(mentions), 1 + candidates.shape[1]), convention, dtype=numpy.int8),
        )

    def forward(
        self,
        vectors: torch.Tensor,
        mentions: torch.Tensor,
        traits: torch.Tensor,
        pairs: torch.Tensor,
        features: torch.Tensor,
        convention: torch.Tensor,
    ) -> torch.Tensor:
        left, right = self._describe(vectors, mentions, traits)
        size = len(pairs) + 1 if self.training else _MAX_BATCH_PAIRS
        flat = [
            self._score(left.index_select(0, at[:, 0]), right.index_select(0, at[:, 1]), categories)
            for at, categories in zip(pairs.split(size), features.int().split(size), strict=True)
        ]
        scores = torch.full(convention.shape, _IMPOSSIBLE, device=vectors.device)
        scores[:, 0] = -10 * self._eagerness(convention[:, 0])
        return scores.index_put((pairs[:, 1], pairs[:, 2]), torch.cat(flat).float())

    def _eagerness(self, convention: torch.Tensor) -> torch.Tensor:
        """How much more readily these labellers link than those of the full convention."""
        return self.verbs_only * (convention == Convention.VERBS_ONLY)

    def _describe(
        self, vectors: torch.Tensor, mentions: torch.Tensor, traits: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Each mention as the earlier and as the later of a pair: its role, then its meaning."""
        ends = vectors.index_select(0, mentions[:, 0]) + vectors.index_select(0, mentions[:, 1] - 1)
        as_earlier, as_later, meaning = self.project(self.dropout(ends / 2)).float().chunk(3, dim=1)
        if self.use_features:
            earlier_traits, later_traits = self.traits(traits).chunk(2, dim=1)
            as_earlier, as_later = as_earlier + earlier_traits, as_later + later_traits
        meaning = normalize(meaning, dim=1)
        return torch.cat([as_earlier, meaning], dim=1), torch.cat([as_later, meaning], dim=1)

    def _score(
        self, left: torch.Tensor, right: torch.Tensor, features: torch.Tensor
    ) -> torch.Tensor:
        width = self.compare.out_features
        product = left[:, width:] * right[:, width:]
        hidden = left[:, :width] + right[:, :width]
        hidden.add_(self.compare.bias).add_(product @ self.compare.weight.T, alpha=width**0.5)
        # The factors let single weights move as far in a short run as whole layers do.
        score = 4 * self.similarity * product[:, :width].sum(dim=1)
        if self.use_features:
            embedded = self.features(features)
            hidden, score = hidden.add_(embedded[:, 1:]), score + 3 * embedded[:, 0]
        return score + self.output(self.dropout(gelu(hidden)))[:, 0]


class ContextPairScorer(PairScorer):
    """Also compares what each mention attends to around it, such as its actor and object."""

    def __init__(self, width: int, *, hidden_width: int, dropout: float) -> None:
        super().__init__(width, hidden_width=hidden_width, dropout=dropout, features=True)
        self.features = torch.nn.EmbeddingBag(
            sum(FEATURE_SIZES) + sum(REFERENCE_SIZES), hidden_width + 1, mode="sum"
        )
        torch.nn.init.normal_(self.features.weight, std=0.05)
        self.context = torch.nn.Linear(width, hidden_width)
        self.query = torch.nn.Linear(width, hidden_width)
        self.roles = torch.nn.Linear(hidden_width, 2 * hidden_width)
        # The heads start out before and after the mention, each near and far.
        steps = torch.arange(-_CONTEXT_WORDS, _CONTEXT_WORDS + 1.0)
        centres, spreads = torch.tensor([[-4, 4, -14, 14], [4, 4, 12, 12]])
        self.places = torch.nn.Parameter(-(steps[:, None] - centres).abs() / spreads)
        self.compare = torch.nn.Linear(2 * hidden_width, hidden_width)
        last = torch.nn.Linear(hidden_width, 1)
        torch.nn.init.constant_(last.bias, -4.0)
        deeper = torch.nn.Linear(hidden_width, hidden_width)
        self.output = torch.nn.Sequential(deeper, torch.nn.GELU(), last)
        self.model_labelled = torch.nn.Parameter(torch.zeros(1))

    def categorize(self, words: Words, *pairs: Ints) -> Ints:
        return numpy.hstack([pair_features(words, *pairs), reference_features(words, *pairs)])

    def _eagerness(self, convention: torch.Tensor) -> torch.Tensor:
        by_model = self.model_labelled * (convention == Convention.MODEL_LABELLED)
        return super()._eagerness(convention) + by_model

    def _describe(
        self, vectors: torch.Tensor, mentions: torch.Tensor, traits: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        values = self.context(self.dropout(vectors))
        batches = (mentions[:, 1] - 1).split(_MAX_BATCH_MENTIONS)
        context = torch.cat([self._attend(vectors, values, heads) for heads in batches]).float()
        roles = self.roles(context.flatten(1)).chunk(2, dim=1)
        meaning = normalize(context, dim=2).flatten(1) / _CONTEXT_HEADS**0.5
        width = meaning.shape[1]
        left, right = (
            torch.cat([own[:, :width] + role, own[:, width:], meaning], dim=1)
            for own, role in zip(super()._describe(vectors, mentions, traits), roles, strict=True)
        )
        return left, right

    def _attend(
        self, vectors: torch.Tensor, values: torch.Tensor, heads: torch.Tensor
    ) -> torch.Tensor:
        """Multiplying by the whole stretch is cheaper than copying out each mention's own words."""
        if not len(heads):
            return values.new_zeros((0, _CONTEXT_HEADS, values.shape[1] // _CONTEXT_HEADS))
        steps = torch.arange(-_CONTEXT_WORDS, _CONTEXT_WORDS + 1, device=heads.device)
        around = heads[:, None] + steps
        is_absent = (around < 0) | (around >= len(values))
        used, around = around.clamp(0, len(values) - 1).unique(return_inverse=True)
        around = around.expand(_CONTEXT_HEADS, -1, -1)
        rows, query = (
            own.unflatten(1, (_CONTEXT_HEADS, -1)).transpose(0, 1)
            for own in (values.index_select(0, used), self.query(vectors.index_select(0, heads)))
        )
        products = query @ rows.transpose(1, 2)
        scores = products.gather(2, around) / rows.shape[2] ** 0.5 + self.places.T[:, None]
        weights = scores.masked_fill(is_absent, _IMPOSSIBLE).softmax(dim=2).to(products.dtype)
        return (torch.zeros_like(products).scatter_add_(2, around, weights) @ rows).transpose(0, 1)


def link_targets(candidates: Ints, cluster_ids: Ints) -> tuple[NDArray[numpy.bool_], int]:
    """Which choices are right, and how many mentions have none of their antecedents on offer."""
    right = (candidates >= 0) & (cluster_ids[candidates] == cluster_ids[:, None])
    none = ~right.any(axis=1, keepdims=True)
    return numpy.hstack([none, right]), int(none.sum()) - len(numpy.unique(cluster_ids))


def link_loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Summed over mentions. Any right antecedent will do; a teacher's odds are to be matched."""
    log_probabilities = scores.log_softmax(dim=1)
    if targets.dtype == torch.bool:
        any_right = log_probabilities.masked_fill(~targets, _IMPOSSIBLE).logsumexp(dim=1)
        nearest = log_probabilities.gather(1, targets.byte().argmax(dim=1, keepdim=True))[:, 0]
        return -torch.lerp(any_right, nearest, _NEAREST_WEIGHT).sum()
    return -(targets * log_probabilities).sum()
