"""Training a network on lessons.

This is many times faster than `spacy train`, since features are made once, and it can learn from a
teacher's probabilities.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy
import torch

from ..models.duties import READING_WEIGHTS, TRIGGER_WEIGHT
from ..models.gold import WORDS_PER_LOSS
from ..models.pairs import link_loss
from ..models.tagger import tag_loss
from .lessons import Lesson, batch_by_words
from .loop import optimize
from .network import Network
from .recipe import Recipe
from .rounding import simulate_rounding


def train_network(
    network: Network,
    lessons: Sequence[Lesson],
    recipe: Recipe,
    title: str,
    checkpoint: Path | None = None,
) -> None:
    modules = torch.nn.ModuleList([network.encoder.transformer, *network.heads]).modules()
    dropouts = [layer for layer in modules if isinstance(layer, torch.nn.Dropout)]

    def get_loss(batch: list[Lesson], done: float) -> torch.Tensor:
        for layer in () if recipe.dropout else dropouts:
            layer.eval()
        rounded = done >= 1 - recipe.rounded_share
        with simulate_rounding(network.encoder.transformer) if rounded else nullcontext():
            return _loss(network, batch, recipe)

    network.encoder.transformer.get_input_embeddings().requires_grad_(recipe.train_embeddings)
    rates = [(network.encoder, recipe.encoder_rate)]
    rates += [(head, recipe.head_rate) for head in network.heads]
    batches = batch_by_words(
        [*filter(len, lessons)], epochs=recipe.epochs, size=recipe.batch_size, seed=recipe.seed
    )
    optimize(rates, batches, get_loss, title=title, seed=recipe.seed, checkpoint=checkpoint)


def _loss(network: Network, lessons: Sequence[Lesson], recipe: Recipe) -> torch.Tensor:
    vectors, traits, starts = network.encode(lessons)
    placed = list(zip(starts, lessons, strict=True))
    tags = (numpy.zeros((len(own), 3), "f") if own.tags is None else own.tags for own in lessons)
    loss = tag_loss(network.tag(vectors, traits, lessons), network.tensor(tags))
    if linked := [(start, own.links) for start, own in placed if own.links]:
        scores = network.link(vectors, ((start, links.features) for start, links in linked))
        sizes = [len(links.antecedents) for _, links in linked]
        for rows, (_, links) in zip(scores.split(sizes), linked, strict=True):
            targets = network.tensor([links.antecedents])
            loss = loss + recipe.link_weight * link_loss(rows[:, : targets.shape[1]], targets)
    if network.reader and (read := [(start, *own.duties) for start, own in placed if own.duties]):
        found, described = network.reader.find(vectors, traits)
        found = torch.cat([found[start : start + len(own.found)] for start, own, _ in read])
        readings = network.read(vectors, described, ((start, views) for start, _, views in read))
        finding = (found * network.tensor(own.found for _, own, _ in read)).sum()
        reading = (readings * network.tensor(own.readings for _, own, _ in read)).sum(dim=0)
        weighted = TRIGGER_WEIGHT * finding + (reading * network.tensor([READING_WEIGHTS])).sum()
        loss = loss - recipe.duty_weight * weighted
    return loss / max(recipe.batch_size, WORDS_PER_LOSS)
