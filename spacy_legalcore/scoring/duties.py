"""The spaCy scorer for `doc._.duties`, by character offset and pooled over documents."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy import registry
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.duties import TRIGGERS, Duty, get_duties
from .metrics import Floats

ACTION_DICE = 0.7
PART_DICE = 0.5
_PARTS = ("conditions", "times", "amounts")
SCORE_NAMES = (
    *("duties_p", "duties_r", "duties_f", "duties_inverted"),
    *("duties_party", "duties_action", "duties_topic"),
    *(f"duties_{part}_f" for part in _PARTS),
)
_OPPOSITES = ({"prohibition", "obligation"}, {"prohibition", "permission"})


def score_duties(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """Score whole duties. docs/duties.md defines each score.

    examples (Iterable[Example]): Those whose reference has no "duties" group are skipped.
    RETURNS (dict): duties_p, duties_r and duties_f, and on the matched duties duties_inverted,
        duties_party, duties_action, duties_topic, duties_conditions_f, duties_times_f and
        duties_amounts_f. A score with nothing to divide by is None.
    """
    tallies = (
        tally_duties(example.reference, example.predicted)
        for example in examples
        if TRIGGERS in example.reference.spans
    )
    fractions = sum(tallies, np.zeros((len(SCORE_NAMES), 2))).tolist()
    return {
        name: count / total if total else None
        for name, (count, total) in zip(SCORE_NAMES, fractions, strict=True)
    }


@registry.scorers("spacy-legalcore.DutyScorer.v1")
def make_duty_scorer() -> Callable[..., dict[str, float | None]]:
    return score_duties


def tally_duties(reference: Doc, predicted: Doc) -> Floats:
    """The numerator and denominator of each of SCORE_NAMES. Tallies add up over documents."""
    labelled, found = get_duties(reference), get_duties(predicted)
    pairs = match_duties(labelled, found)
    right = sum(a.modality == b.modality for a, b in pairs)
    on_matched = (
        sum({a.modality, b.modality} in _OPPOSITES for a, b in pairs),
        sum(_name(a.party) == _name(b.party) for a, b in pairs),
        sum(_dice(a.action, b.action) >= ACTION_DICE for a, b in pairs),
        sum(a.topic == b.topic for a, b in pairs),
    )
    fractions = [
        (right, len(found)),
        (right, len(labelled)),
        (2 * right, len(found) + len(labelled)),
        *((count, len(pairs)) for count in on_matched),
    ]
    for part in _PARTS:
        lists = [(getattr(a, part), getattr(b, part)) for a, b in pairs]
        shared = sum(_count_shared(*both) for both in lists)
        fractions.append((2 * shared, sum(len(a) + len(b) for a, b in lists)))
    return np.array(fractions, dtype=float)


def match_duties(labelled: Sequence[Duty], found: Sequence[Duty]) -> list[tuple[Duty, Duty]]:
    """Pair labelled duties with found ones whose trigger lies in their action, one to one.

    The nearest triggers pair first. Modality plays no part, or an inverted duty could hide.
    """
    found = sorted(found, key=lambda duty: duty.trigger.start_char)
    starts = [duty.trigger.start_char for duty in found]
    candidates = [
        (abs(starts[j] - duty.trigger.start_char), i, j)
        for i, duty in enumerate(labelled)
        for j in range(
            bisect_left(starts, duty.action.start_char), bisect_left(starts, duty.action.end_char)
        )
    ]
    return [(labelled[i], found[j]) for i, j in _one_to_one(candidates)]


def is_whole_row_right(labelled: Duty, found: Duty) -> bool:
    """Whether a matched duty has the right sense, party and action. Its score estimates this."""
    return (
        labelled.modality == found.modality
        and _name(labelled.party) == _name(found.party)
        and _dice(labelled.action, found.action) >= ACTION_DICE
    )


def _count_shared(labelled: Sequence[Span], found: Sequence[Span]) -> int:
    candidates = [
        (-dice, i, j)
        for i, a in enumerate(labelled)
        for j, b in enumerate(found)
        if (dice := _dice(a, b)) >= PART_DICE
    ]
    return sum(1 for _ in _one_to_one(candidates))


def _one_to_one(candidates: Iterable[tuple[float, int, int]]) -> Iterator[tuple[int, int]]:
    """Take the cheapest (cost, left, right) first, and use each side once."""
    lefts, rights = set(), set()
    for _, left, right in sorted(candidates):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right


def _dice(a: Span, b: Span) -> float:
    shared = min(a.end_char, b.end_char) - max(a.start_char, b.start_char)
    return 2 * max(shared, 0) / max(a.end_char - a.start_char + b.end_char - b.start_char, 1)


def _name(party: Span | None) -> list[str]:
    """A name is the same party wherever it stands."""
    words = [] if party is None else re.findall(r"\w+", party.text.lower())
    return [word for word in words if word != "the"]
