"""A network as a teacher: its probabilities for unlabelled text."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from numpy.typing import NDArray

from ..models.duty_views import find_views
from ..models.tagger import decode_mentions
from ..models.words import Words
from .labels import Labels
from .loop import fast_precision
from .network import Network

# A student will meet doubtful mentions and triggers too, so its teacher reads those as well.
_DOUBTFUL = 0.25
_DOCS_PER_LABELLING = 2


def label_documents(network: Network, documents: Sequence[Words]) -> Iterator[Labels]:
    """The probabilities of every head, in the full convention."""
    for module in (network.encoder, *network.heads):
        module.eval()
    for start in range(0, len(documents), _DOCS_PER_LABELLING):
        with torch.no_grad(), fast_precision(network.encoder.device):
            labels = _label_batch(network, documents[start : start + _DOCS_PER_LABELLING])
        yield from labels


def _label_batch(network: Network, documents: Sequence[Words]) -> list[Labels]:
    def by_document(scores: torch.Tensor, parts: Sequence) -> list[NDArray]:
        return [rows.numpy() for rows in scores.cpu().split([*map(len, parts)])]

    lessons = [*map(network.lessons.blank, documents)]
    vectors, traits, starts = network.encode(lessons)
    tags = by_document(network.tag(vectors, traits, lessons).softmax(dim=1), documents)
    mentions = [decode_mentions(own, _DOUBTFUL)[0] for own in tags]
    features = map(network.lessons.link_features, documents, mentions)
    scores = network.link(vectors, zip(starts, features, strict=True))
    columns = [tags, mentions, by_document(scores.softmax(dim=1), mentions)]
    if network.reader:
        scores, described = network.reader.find(vectors, traits)
        found = by_document(scores.exp(), documents)
        triggers = [numpy.flatnonzero(own[:, 1] >= _DOUBTFUL) for own in found]
        views = zip(starts, map(find_views, documents, triggers), strict=True)
        readings = network.read(vectors, described, views).exp()
        columns += [found, triggers, by_document(readings, triggers)]
    return [*map(Labels, *columns)]
