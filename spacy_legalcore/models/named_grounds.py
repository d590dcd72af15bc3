"""The rights that an exception rules out, as in "termination other than for cause"."""

import numpy
from numpy.typing import NDArray

from ..annotations.stored_causes import GROUNDS
from .lexicon import CONTENT, LOWER, SYMBOL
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
_CONVENIENCE = GROUNDS.index("convenience")


class NamedGrounds:
    """is_excepted: For each word, whether it says which terminations are not meant.

    subjects: For each sentence, the root of the name of who may terminate, or 0.
    """

    def __init__(self, words: Words) -> None:
        self.ground = numpy.full(len(words), -1)
        for ground, forms in _NAMES.items():
            self.ground[words.is_one_of(forms)] = GROUNDS.index(ground)
        is_without = shifted(words.is_one_of({"without"}), -1) & words.is_one_of({"cause"})
        self.ground[is_without] = _CONVENIENCE
        self.is_excepted = _find_exceptions(words)
        # In "other than for a default under Section 9", that section only says where to look.
        after_ground = sum(shifted(self.ground >= 0, -by) for by in (2, 3))
        after_or = sum(shifted(words.is_one_of({"or", "and"}), -by) for by in (1, 2))
        self.excepts_section = self.is_excepted & (after_ground <= after_or)
        is_party = words.is_one_of({"party", "parties"})
        is_name = ~numpy.isin(words.column("case"), (LOWER, SYMBOL)) & ~is_party
        is_name &= (words.column("role") == CONTENT) | shifted(is_party, -1)
        is_name &= ~words.is_one_of({"agreement", "section"})
        # Of "Oak Mills", the last word stands for the name.
        self.names = words.column("root") * (is_name & ~shifted(is_name, 1))
        is_filler = is_name | is_party | words.is_one_of({"the"})
        self.after_by = shifted(words.is_one_of({"by"})[_latest(~is_filler)], -1)
        sentence_of = numpy.cumsum(words.opens_sentence) - 1
        is_modal = words.is_one_of(_MODALS | {"can", "has", "is", "reserves"})
        actors = self.names[_latest(is_name | is_party | words.opens_sentence)]
        actors = actors[_latest(is_modal | words.opens_sentence)]
        ahead = [shifted(self.names * self.after_by, by) for by in (2, 3, 4)]
        agents = numpy.select([own != 0 for own in ahead], ahead)
        self.subjects = numpy.zeros(sentence_of[-1] + 1, dtype=numpy.int64)
        # An active verb overrules a passive one, and the first in a sentence counts.
        for is_cue, names in (
            (words.is_one_of({"terminated", "cancelled"}) & (agents != 0), agents),
            (words.is_one_of({"terminate", "cancel"}), actors),
        ):
            at = numpy.flatnonzero(is_cue)[::-1]
            self.subjects[sentence_of[at]] = names[at]
        is_either = is_party & shifted(words.is_one_of({"either", "each", "any", "other"}), -1)
        self.is_mutual = (numpy.bincount(sentence_of, is_either) > 0) & (self.subjects == 0)

    def rule_out(self, start: int, end: int, grounds: NDArray, sentences: Ints) -> NDArray:
        """Which rights have only grounds that these words except.

        "Except for Buyer's default" and "except by Seller for cause" leave Buyer's own right to
        terminate for a default, and one that either party has.
        """
        left, excepted = grounds.copy(), start + numpy.flatnonzero(self.is_excepted[start:end])
        named = excepted[(self.names[excepted] != 0) & (self.ground[excepted] < 0)]
        subjects = self.subjects[sentences]
        for at in excepted[self.ground[excepted] >= 0]:
            stays = numpy.zeros(len(sentences), dtype=bool)
            for name in named[abs(named - at).argsort()[:1]]:
                ends_it = self.after_by[name] and name < at or self.ground[at] == _CONVENIENCE
                stays = numpy.where(subjects, (subjects == self.names[name]) != ends_it, False)
                stays |= self.is_mutual[sentences]
            left[:, self.ground[at]] &= stays
        return (grounds.sum(axis=1) > 0) & (left.sum(axis=1) == 0)


def _latest(is_marked: NDArray[numpy.bool_]) -> Ints:
    """For each word, the last marked one up to it."""
    return numpy.maximum.accumulate(numpy.arange(len(is_marked)) * is_marked)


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
