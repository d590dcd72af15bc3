"""What a verb passes on to the infinitive or gerund that it governs."""

from .acts import Act, Range
from .lexicon import DUTY_NOUNS, EFFORT_NOUNS, RIGHT_NOUNS, word_set
from .parties import party_from
from .words import Words

# "continue to supply" names one act.
_SAME_ACT = word_set("""
    continue fail elect cease attempt seek endeavor endeavour refuse choose decide begin commence
    proceed try strive neglect decline wish desire intend want purport threaten opt able unable
    offer propose plan determine omit start cooperate work need
""")
_PROMISES = word_set("agree undertake covenant promise commit guarantee warrant have")
_REQUIRED = word_set("require obligate oblige bind responsible liable expect commit")
_ALLOWED = word_set("entitle permit authorize authorise allow free empower license eligible")
_FORBIDDING = word_set("prohibit prevent restrict preclude bar limit restrain forbid")
_CAUSATIVES = word_set("""
    cause require permit allow authorize authorise enable request direct instruct obligate oblige
    entitle engage appoint ask induce compel retain procure
""")
_HOLDING = word_set("have reserve retain accept be receive obtain acquire assume")
_GRANTING = word_set("grant give provide afford")
_MAX_GAP = 70


def infinitive_cue(words: Words, governor: Act, to: int, adjacent: bool) -> Act | None:
    """The cue for the verb after the "to" at `to`, or None if it only states a purpose."""
    lemma = governor.lemma
    if to - governor.at > _MAX_GAP:
        return None
    if adjacent:
        if lemma in _REQUIRED and governor.passive:
            return _impose(governor, "obligation", governor.subject)
        if lemma in _ALLOWED and governor.passive:
            return _impose(governor, "permission", governor.subject)
        if lemma in _PROMISES and not governor.passive and governor.mood != "permission":
            return _impose(governor, "obligation", governor.subject)
        if lemma in _SAME_ACT or lemma in _PROMISES or lemma == "cause":
            return _continue(governor)
        return None
    between = words.texts[governor.at + 1 : to]
    if not EFFORT_NOUNS.isdisjoint(between[-6:]):
        return _continue(governor)
    if lemma in _HOLDING or lemma in _GRANTING:
        holder = governor.subject
        if lemma in _GRANTING and not governor.passive:
            holder = _recipient(words, governor.at, to)
        negated = "no" in between[:3]
        if not DUTY_NOUNS.isdisjoint(between[-6:]):
            return _impose(governor, "obligation", holder, negated)
        if not RIGHT_NOUNS.isdisjoint(between):
            return _impose(governor, "permission", holder, negated)
    if lemma in _CAUSATIVES and not governor.passive:
        actor = party_from(words, governor.at + 1)
        if governor.negated and governor.subject is None and lemma in _REQUIRED:
            return _impose(governor, "obligation", actor)
        if governor.form == "S" and governor.mood is None and lemma in _ALLOWED:
            return Act("t", "permission", actor, governor.negated, asserted=governor.asserted)
        return Act("t", subject=actor)
    return None


def gerund_cue(words: Words, governor: Act, preposition: int) -> Act | None:
    """The cue for the gerund after "from", "for", "by" or "in", or straight after the verb."""
    lemma, word = governor.lemma, words.texts[preposition]
    cue = None
    if preposition == governor.at:
        cue = _continue(governor) if lemma in _SAME_ACT else None
    elif word == "for" and lemma in ("responsible", "liable"):
        cue = _impose(governor, "obligation", governor.subject)
    elif word == "for" and words.texts[preposition - 1] in DUTY_NOUNS:
        negated = "no" in words.texts[governor.at : governor.at + 3]
        cue = _impose(governor, "obligation", governor.subject, negated)
    elif word == "from" and lemma == "refrain":
        cue = _impose(governor, "obligation", governor.subject)
        cue.negated = True
    elif word == "from" and lemma in _FORBIDDING:
        actor = governor.subject if governor.passive else party_from(words, governor.at + 1)
        if governor.passive or (governor.negated and governor.subject is None):
            cue = _impose(governor, "permission", actor)
            cue.negated = not governor.negated
        else:
            cue = Act("G", subject=actor)
    elif word == "by" and not governor.passive:
        cue = Act("G", subject=governor.subject)
    if cue is not None:
        cue.form = "G"
    return cue


def _continue(governor: Act) -> Act:
    cue = governor.joined()
    cue.form, cue.governor, cue.passive, cue.hereby = "t", governor, False, False
    return cue


def _impose(governor: Act, mood: str, subject: Range | None, negated: bool = False) -> Act:
    """The cue that words such as "is required to" make. They are no act themselves."""
    cue = _continue(governor)
    cue.subject = subject
    governor.is_cue = governor.lemma not in _GRANTING and governor.lemma != "accept"
    if governor.mood != "condition":
        cue.mood, cue.negated = mood, governor.negated or negated
        if cue.negated and mood == "obligation" and governor.lemma not in ("agree", "undertake"):
            cue.mood, cue.negated = "exemption", False
    return cue


def _recipient(words: Words, verb: int, end: int) -> Range | None:
    i = words.tags.find("X", verb, end)
    if i > 0 and (i == verb + 1 or words.texts[i - 1] in ("to", "unto")):
        return party_from(words, i)
    return None
