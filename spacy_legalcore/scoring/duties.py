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
from ..annotations.whole_quantities import whole_amounts
from .metrics import Floats

ACTION_DICE = 0.7
PART_DICE = 0.5
LONGEST_ROW = 1.5
_PARTS = ("conditions", "times", "amounts")
SCORE_NAMES = (
    *("duties_p", "duties_r", "duties_f", "duties_inverted"),
    *("duties_party", "duties_action", "duties_topic"),
    *(f"duties_{part}_f" for part in _PARTS),
    *("duties_kept", "duties_length", "duties_whole"),
)
_OPPOSITES = ({"prohibition", "obligation"}, {"prohibition", "permission"})


def score_duties(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """Score whole duties. docs/metrics.md defines each score.

    examples (Iterable[Example]): Those whose reference has no "duties" group are skipped.
    RETURNS (dict): duties_p, duties_r and duties_f, and on the matched duties duties_inverted,
        duties_party, duties_action, duties_topic, duties_conditions_f, duties_times_f,
        duties_amounts_f, duties_kept, duties_length and duties_whole. A score with nothing to
        divide by is None.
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
        if part == "amounts":  # A label may mark only the figure of "five dollars ($5) a day".
            lists = [(whole_amounts(a), whole_amounts(b)) for a, b in lists]
        shared = sum(_count_shared(*both) for both in lists)
        fractions.append((2 * shared, sum(len(a) + len(b) for a, b in lists)))
    sizes = [(len(_letters(a)), len(_letters(b)), _keeps_words(a, b)) for a, b in pairs]
    wanted, given, keeps = np.reshape(sizes, (-1, 3)).T
    whole = keeps * (given <= LONGEST_ROW * wanted)
    fractions += [(keeps.sum(), len(pairs)), (given.sum(), wanted.sum()), (whole.sum(), len(pairs))]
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


def _keeps_words(labelled: Duty, found: Duty) -> bool:
    """Whether a row keeps all its labelled words, in any of its parts."""
    party = range(0) if found.party is None else range(found.party.start_char, found.party.end_char)
    return _letters(labelled) <= _letters(found).union(party)


def _letters(duty: Duty) -> set[int]:
    parts = (duty.action, *duty.conditions, *duty.times, *duty.amounts, *duty.qualifiers)
    placed = (pair for part in parts for pair in enumerate(part.text, part.start_char))
    return {i for i, char in placed if char.isalnum()}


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
