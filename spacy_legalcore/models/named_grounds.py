"""The grounds that words name, as in "termination for cause", and those that they except."""

import numpy
from numpy.typing import NDArray

from ..annotations.stored_causes import GROUNDS
from .words import Ints, Words, shifted

_NAMES = {
    "convenience": {"convenience"},
    "breach": {"breach", "breaches", "default", "defaults", "cause", "misconduct", "non-payment"},
    "insolvency": {"insolvency", "insolvent", "bankruptcy", "bankrupt", "liquidation"},
    "transfer": {"control", "merger"},
    "force_majeure": {"majeure"},
}
_ENDING = {"termination", "terminated", "terminate", "terminates", "cancellation"}
_EXCEPTING = {"except", "unless", "excluding", "save"}
# After these, an exception is to the kind of termination, and not to what follows from it.
_OF_KIND = {"for", "by", "due", "because", "under", "pursuant", "cause", "a", "on", "upon"}
_MODALS = {"shall", "will", "may", "must"}
_LOOK_BACK, _LOOK_AHEAD, _LONGEST = 14, 6, 30


class NamedGrounds:
    """is_excepted: For each word, whether it says which terminations are not meant."""

    def __init__(self, words: Words) -> None:
        self.ground = numpy.full(len(words), -1)
        for ground, names in _NAMES.items():
            self.ground[words.is_one_of(names)] = GROUNDS.index(ground)
        is_without = shifted(words.is_one_of({"without"}), -1) & words.is_one_of({"cause"})
        self.ground[is_without] = GROUNDS.index("convenience")
        self.is_excepted = _find_exceptions(words)
        # Whose default it is, in "Buyer's material default" and "default by Buyer".
        roots, is_owner = words.column("root"), shifted(words.is_one_of({"'s"}), 1)
        owners = shifted(roots * is_owner, -2), shifted(roots * is_owner, -3)
        agents = shifted(roots, 2) * shifted(words.is_one_of({"by"}), 1)
        self.owner = numpy.select([own != 0 for own in owners], owners, agents)

    def within(self, start: int, end: int) -> NDArray[numpy.bool_]:
        """Which of GROUNDS these words name, outside an exception."""
        named = self.ground[start:end][~self.is_excepted[start:end]]
        return numpy.bincount(named + 1, minlength=len(GROUNDS) + 1)[1:] > 0

    def rule_out(self, start: int, end: int, grounds: NDArray, subjects: Ints) -> NDArray:
        """Which rights have only grounds that these words except.

        "Except for Buyer's default" leaves Buyer's own right to terminate for a default.
        """
        left = grounds.copy()
        is_named = self.is_excepted[start:end] & (self.ground[start:end] >= 0)
        for at in start + numpy.flatnonzero(is_named):
            left[:, self.ground[at]] &= (subjects == self.owner[at]) & (subjects != 0)
        return (grounds.sum(axis=1) > 0) & (left.sum(axis=1) == 0)


def _find_exceptions(words: Words) -> NDArray[numpy.bool_]:
    is_cue = words.is_one_of({"than"}) & shifted(words.is_one_of({"other"}), -1)
    is_cue |= words.is_one_of(_EXCEPTING)
    is_ending, is_of_kind = words.is_one_of(_ENDING), words.is_one_of(_OF_KIND)
    is_modal = words.is_one_of(_MODALS) | words.opens_sentence
    # The bracket of "(other than for cause)" ends it, but not that of "Section 9(b)".
    is_bracket = words.is_one_of({")"}) & ~shifted(words.is_one_of({"("}), -2)
    is_stop = is_modal | is_bracket | words.is_one_of({",", ";", "then"})
    is_excepted = numpy.zeros(len(words), dtype=bool)
    for at in numpy.flatnonzero(is_cue[:-1]) + 1:
        length = int(numpy.append(is_stop[at : at + _LONGEST], True).argmax())
        back = slice(at - 1, at - _LOOK_BACK if at >= _LOOK_BACK else None, -1)
        since_modal = numpy.append(is_modal[back], True).argmax() + 1
        follows_ending = is_of_kind[at] and is_ending[back][:since_modal].any()
        if follows_ending or is_ending[at : at + min(length, _LOOK_AHEAD)].any():
            is_excepted[at : at + length] = True
    return is_excepted
