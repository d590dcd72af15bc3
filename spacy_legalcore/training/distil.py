"""Weighing teachers, and turning their labels into lessons for a student."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..models.gold import align_gold
from ..models.words import Words
from .labels import Labels
from .network import Lesson, LinkLesson, Network

_ROUNDS = 200
# Labels are stored rounded, so a probability of zero only means a small one.
_LEAST_PROBABILITY = 1e-4


def weigh_teachers(docs: Sequence[Doc], labels: Sequence[Sequence[Labels]]) -> NDArray:
    """The mixture of teachers under which the gold tags are likeliest.

    docs: Of the full convention.
    labels: For each teacher, its labels of the documents, which it must not have been trained on.
    """
    likelihoods = []
    for doc, *by_teacher in zip(docs, *labels, strict=True):
        tags = align_gold(doc, doc, Words(doc)).tags
        likelihoods.append(numpy.stack([(own.tags * tags).sum(axis=1) for own in by_teacher]))
    weights = numpy.full(len(labels), 1 / len(labels))
    if likelihoods:
        by_word = numpy.hstack(likelihoods).clip(min=_LEAST_PROBABILITY)
        for _ in range(_ROUNDS):
            weights *= (by_word / (weights @ by_word)).mean(axis=1)
    return weights


def distilled_lessons(
    student: Network,
    excerpts: Sequence[Words],
    labels: Sequence[Sequence[Labels | None]],
    weights: NDArray,
) -> list[Lesson]:
    """Tags are the teachers' weighted mean. Links come from one teacher at each step.

    labels: For each teacher, its labels of each excerpt, or None where it left one out.
    """
    lessons = []
    for words, *offered in zip(excerpts, *labels, strict=True):
        by_teacher = [own for own in offered if own is not None]
        if not by_teacher:
            continue
        shares = weights[[own is not None for own in offered]]
        tags = numpy.average([own.tags for own in by_teacher], axis=0, weights=shares)
        lesson = student.tag_lesson(words, tags.astype(numpy.float32))
        linking = [i for i, own in enumerate(by_teacher) if len(own.mentions)] or [0]
        lesson.links = [
            LinkLesson(student.link_features(words, own.mentions), own.antecedents)
            for own in (by_teacher[i] for i in linking)
        ]
        lesson.link_odds = shares[linking] / shares[linking].sum()
        lessons.append(lesson)
    return lessons
