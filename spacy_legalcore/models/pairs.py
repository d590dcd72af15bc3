"""Scoring each mention's candidate antecedents against "no antecedent"."""

import numpy
import torch
from numpy.typing import NDArray
from torch.nn.functional import gelu, normalize

from ..annotations import Link
from .pair_features import FEATURE_SIZES, pair_features
from .words import TRAIT_SIZES, Ints, Words

_IMPOSSIBLE = -1e4
# Bounds the memory of one step, whatever the document's length.
_MAX_BATCH_PAIRS = 16_384
# A cluster is itself a guess. Counting all its members in full gives the highest scores to often
# repeated terms, which are the least reliable links. Chosen across folds 1 to 4.
_EARLIER_MEMBER_WEIGHT = 0.5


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
        self.output = torch.nn.Linear(hidden_width, 1)
        torch.nn.init.constant_(self.output.bias, -4.0)
        self.similarity = torch.nn.Parameter(torch.ones(1))
        self.verbs_only = torch.nn.Parameter(torch.zeros(1))

    @staticmethod
    def featurize(
        words: Words, mentions: Ints, candidates: Ints, verbs_only: bool
    ) -> tuple[NDArray, ...]:
        later, column = numpy.nonzero(candidates >= 0)
        earlier = candidates[later, column]
        return (
            mentions,
            words.traits[mentions[:, 1] - 1],
            numpy.stack([earlier, later, column + 1], axis=1),
            pair_features(words, mentions, earlier, later),
            numpy.full((len(mentions), 1 + candidates.shape[1]), verbs_only),
        )

    def forward(
        self,
        vectors: torch.Tensor,
        mentions: torch.Tensor,
        traits: torch.Tensor,
        pairs: torch.Tensor,
        features: torch.Tensor,
        verbs_only: torch.Tensor,
    ) -> torch.Tensor:
        ends = vectors.index_select(0, mentions[:, 0]) + vectors.index_select(0, mentions[:, 1] - 1)
        as_earlier, as_later, meaning = self.project(self.dropout(ends / 2)).float().chunk(3, dim=1)
        if self.use_features:
            earlier_traits, later_traits = self.traits(traits).chunk(2, dim=1)
            as_earlier, as_later = as_earlier + earlier_traits, as_later + later_traits
        meaning = normalize(meaning, dim=1)
        left, right = (torch.cat([role, meaning], dim=1) for role in (as_earlier, as_later))
        batches = zip(pairs.split(_MAX_BATCH_PAIRS), features.split(_MAX_BATCH_PAIRS), strict=True)
        flat = [
            self._score(left.index_select(0, at[:, 0]), right.index_select(0, at[:, 1]), categories)
            for at, categories in batches
        ]
        scores = torch.full(verbs_only.shape, _IMPOSSIBLE, device=vectors.device)
        scores[:, 0] = -10 * self.verbs_only * verbs_only[:, 0]
        return scores.index_put((pairs[:, 1], pairs[:, 2]), torch.cat(flat))

    def _score(
        self, left: torch.Tensor, right: torch.Tensor, features: torch.Tensor
    ) -> torch.Tensor:
        width = self.compare.in_features
        product = left[:, width:] * right[:, width:]
        hidden = left[:, :width] + right[:, :width] + self.compare(product * width**0.5)
        # The factors let single weights move as far in a short run as whole layers do.
        score = 4 * self.similarity * product.sum(dim=1)
        if self.use_features:
            embedded = self.features(features)
            hidden, score = hidden + embedded[:, 1:], score + 3 * embedded[:, 0]
        return score + self.output(self.dropout(gelu(hidden)))[:, 0]


def link_targets(candidates: Ints, cluster_ids: Ints) -> tuple[NDArray[numpy.bool_], int]:
    """Which choices are right, and how many mentions have none of their antecedents on offer."""
    right = (candidates >= 0) & (cluster_ids[candidates] == cluster_ids[:, None])
    none = ~right.any(axis=1, keepdims=True)
    return numpy.hstack([none, right]), int(none.sum()) - len(numpy.unique(cluster_ids))


def link_loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Summed over mentions. Any right antecedent will do; a teacher's odds are to be matched."""
    log_probabilities = scores.log_softmax(dim=1)
    if targets.dtype == torch.bool:
        return -log_probabilities.masked_fill(~targets, _IMPOSSIBLE).logsumexp(dim=1).sum()
    return -(targets * log_probabilities).sum()


def decode_links(
    probabilities: NDArray, candidates: Ints, mention_scores: NDArray, threshold: float
) -> list[Link]:
    """From left to right, join each mention to its likeliest cluster, if that is likely enough.

    The link goes to the cluster's latest member. Its score is that member's probability plus a part
    of the others', times the scores of its two mentions, which the scorer takes for granted. A
    mention joins one cluster at most, so no link merges two.
    """
    weights = probabilities[:, 1:] * mention_scores[:, None]
    certainty = mention_scores.tolist()
    cluster_of: dict[int, int] = {}
    latest: dict[int, int] = {}
    links = []
    for mention in numpy.flatnonzero(weights.sum(axis=1) >= threshold).tolist():
        totals: dict[int, float] = {}
        for other, weight in zip(
            candidates[mention].tolist(), weights[mention].tolist(), strict=True
        ):
            if other >= 0:
                cluster = cluster_of.get(other, other)
                end = latest.get(cluster, cluster)
                share = 1.0 if other == end else _EARLIER_MEMBER_WEIGHT
                totals[cluster] = totals.get(cluster, 0.0) + share * weight * certainty[end]
        best = max(totals, key=totals.__getitem__, default=None)
        if best is not None and totals[best] >= threshold:
            links.append(Link(latest.get(best, best), mention, min(totals[best], 1.0)))
            cluster_of[mention] = best
            latest[best] = mention
    return links
