"""Train the linear model that finds the clauses on a contract's term."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special
from spacy.tokens import Doc

from ..facts.term_clauses import KINDS, Weights, candidate_sentences
from ..facts.text import ContractText

# CUAD's names for the kinds.
CATEGORIES = ("Expiration Date", "Renewal Term", "Notice Period To Terminate Renewal")

_FEWEST_SENTENCES = 3
_PENALTY = 1.0
_POSITIVE_WEIGHT = 4.0
_SMALLEST_WEIGHT = 0.04


class Sentence(NamedTuple):
    features: list[str]
    labels: list[bool]


def label_sentences(doc: Doc, clauses: dict[str, list[list[int]]]) -> Iterator[Sentence]:
    """The candidate sentences of a contract. One has a kind if it is mostly in such a clause."""
    contract = ContractText(doc)
    for extent, features in candidate_sentences(contract):
        start, end, _ = contract.mark(extent, "")
        labels = [
            any(
                2 * (min(end, last) - max(start, first)) > min(end - start, last - first)
                for first, last in clauses.get(category, ())
            )
            for category in CATEGORIES
        ]
        yield Sentence(features, labels)


def read_examples(path: Path) -> Iterator[tuple[str, dict[str, list[list[int]]]]]:
    """Single sentences, each after the kinds that it has and a tab, as short contracts."""
    for line in path.read_text(encoding="utf-8").splitlines():
        kinds, _, text = line.partition("\t")
        yield text, {CATEGORIES[KINDS.index(kind)]: [[0, len(text)]] for kind in kinds.split()}


def train_weights(sentences: Sequence[Sentence]) -> Weights:
    """Logistic regression for each kind, without the features that weigh next to nothing."""
    counts = Counter(feature for sentence in sentences for feature in sentence.features)
    names = sorted(feature for feature, n in counts.items() if n >= _FEWEST_SENTENCES)
    weights = _fit(sentences, names)
    names = [n for n, row in zip(names, weights, strict=True) if abs(row).max() >= _SMALLEST_WEIGHT]
    return dict(zip(names, _fit(sentences, names).round(2).tolist(), strict=True))


def write_weights(weights: Weights, path: Path) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in weights.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _fit(sentences: Sequence[Sentence], names: Iterable[str]) -> np.ndarray:
    columns = {name: i for i, name in enumerate(names)}
    cells = [
        (row, columns[feature])
        for row, sentence in enumerate(sentences)
        for feature in sentence.features
        if feature in columns
    ]
    shape = (len(sentences), len(columns))
    inputs = sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=shape)
    labels = np.array([sentence.labels for sentence in sentences], dtype=float)
    importance = 1 + (_POSITIVE_WEIGHT - 1) * labels

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ flat.reshape(-1, len(KINDS))
        total = (importance * (np.logaddexp(0, scores) - labels * scores)).sum()
        gradient = inputs.T @ (importance * (special.expit(scores) - labels))
        return total + _PENALTY * flat @ flat, gradient.ravel() + 2 * _PENALTY * flat

    start = np.zeros(len(columns) * len(KINDS))
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, len(KINDS))
