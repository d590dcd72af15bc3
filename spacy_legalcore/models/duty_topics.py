"""A duty's topic from the words themselves, which a fine-tuned encoder's vectors half forget."""

import numpy
import torch
from torch.nn.functional import embedding, embedding_bag

from ..annotations.duties import TOPICS
from .lexicon import CONTENT
from .words import Ints, Words

# Trained models depend on these.
_ROOTS = 8192
_HEADINGS, _HEADING_WORDS = 2, 6
N_ROOT_COLUMNS = 1 + _HEADINGS * _HEADING_WORDS
# Most roots are rare, and must learn in few steps.
_GAIN = 14.0


def with_roots(words: Words) -> Ints:
    """Each word's traits, then its hashed root and those of its headings. 0 is no root."""
    roots = (words.column("root") % (_ROOTS - 1) + 1) * (words.column("role") == CONTENT)
    first, end = numpy.split(words.headings[:, :_HEADINGS], 2, axis=2)
    at = first + numpy.arange(_HEADING_WORDS)
    headings = (roots.take(at, mode="clip") * (at < end)).reshape(len(words), N_ROOT_COLUMNS - 1)
    return numpy.column_stack([words.traits, roots, headings])


class TopicReader(torch.nn.Module):
    """Adds to the scores of the topics. Untrained, it adds nothing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.roots = torch.nn.Parameter(torch.zeros(_ROOTS, len(TOPICS)))
        self.vectors = torch.nn.Parameter(torch.zeros(width, len(TOPICS)))

    def describe(self, vectors: torch.Tensor, roots: torch.Tensor) -> torch.Tensor:
        """What each word says by its root, its headings and its vector."""
        own = embedding(roots[:, 0], self.roots, padding_idx=0)
        headings = embedding_bag(roots[:, 1:], self.roots, mode="sum", padding_idx=0)
        return torch.cat([_GAIN * own, _GAIN / 2 * headings, vectors @ self.vectors], dim=1)

    @staticmethod
    def pool(described: torch.Tensor, trigger: int, stretches: torch.Tensor) -> torch.Tensor:
        """stretches: For each duty, how far each slot lies in its action, and in wider ones."""
        roots, headings, vectors = described.chunk(3, dim=2)
        sizes = stretches.sum(dim=2, keepdim=True).clamp(min=1)
        weights = (stretches / sizes.sqrt()).sum(dim=1)[:, :, None]
        in_action = (stretches / sizes)[:, 0, :, None]
        return (weights * roots + in_action * vectors).sum(dim=1) + (roots + headings)[:, trigger]
