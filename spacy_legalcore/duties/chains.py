"""What a verb passes on to the infinitive, gerund or list that it governs."""

import re

from .acts import Act, Range
from .lexicon import DUTY_NOUNS, EFFORT_NOUNS, RIGHT_NOUNS, UNIT_WORDS, word_set
from .parties import find_agent, party_from
from .tokens import Tokens

# "continue to supply" names one act.
_SAME_ACT = word_set("""
    continue fail elect cease attempt seek endeavor endeavour refuse choose decide begin commence
    proceed try strive neglect decline wish desire intend want purport threaten opt able unable
    offer propose plan determine omit start need cause contract finish manage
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
_CAPACITIES = word_set("power authority")
GRANTING = word_set("grant give provide afford")
# "fails in any respect to pay", "is entitled, at its cost, to audit"
_ASIDE = re.compile(r"[an]*(?:[pL,i][^tV]{0,16}|,.{1,30},[an]*|[:E]+)?")
_MAX_GAP = 70


def infinitive_cue(words: Tokens, governor: Act, to: int) -> Act | None:
    """The cue for the verb after the "to" at `to`, or None if it only states a purpose."""
    gap = words.tags[governor.at + 1 : to] if to - governor.at < _MAX_GAP else "."
    if _ASIDE.fullmatch(gap) and (cue := _adjacent_cue(governor, gap)):
        return cue
    if "." in gap:
        return None
    lemma, between = governor.lemma, words.texts[governor.at + 1 : to]
    if not EFFORT_NOUNS.isdisjoint(between[-6:]):
        return _continue(governor)
    if lemma in _HOLDING or lemma in GRANTING:
        holder = governor.subject
        if lemma in GRANTING and not governor.passive:
            holder = _recipient(words, governor.at, to)
        negated = "no" in between[:3]
        has_right = not RIGHT_NOUNS.isdisjoint(between)
        if not has_right and not DUTY_NOUNS.isdisjoint(between[-6:]):
            return _impose(governor, "obligation", holder, negated)
        is_capacity = words.texts[to + 1] == "enter" or not _CAPACITIES.isdisjoint(between)
        if governor.form == "S" and lemma == "have" and is_capacity and not negated:
            return Act("t", subject=holder)  # "warrants that it has the power to sign"
        has_time = lemma == "have" and not UNIT_WORDS.isdisjoint(between[:10])
        if has_time or has_right:
            return _impose(governor, "permission", holder, negated)
    if lemma in _CAUSATIVES and not governor.passive:
        actor = party_from(words, governor.at + 1)
        if governor.negated and governor.subject is None and lemma in _REQUIRED:
            return _impose(governor, "obligation", actor)
        if governor.form == "S" and governor.mood is None and lemma in _ALLOWED:
            return Act("t", "permission", actor, 0, governor.negated, asserted=governor.asserted)
        if lemma == "cause":
            return Act("t", subject=actor, governor=governor, fronted=governor.fronted)
        return Act("t", subject=actor)
    return None


def _adjacent_cue(governor: Act, gap: str) -> Act | None:
    lemma = governor.lemma
    if governor.passive and lemma in _REQUIRED:
        return _impose(governor, "obligation", governor.subject)
    if governor.passive and lemma in _ALLOWED:
        return _impose(governor, "permission", governor.subject)
    if governor.passive and lemma in ("construe", "deem", "interpret"):
        return Act("t", negated=governor.negated)  # "nothing shall be construed to prevent"
    if gap.rstrip("an")[-1:] not in ",:E" and lemma not in ("fail", "refuse", "unable"):
        return None
    if lemma in _PROMISES and not governor.passive and governor.mood != "permission":
        return _impose(governor, "obligation", governor.subject)
    return _continue(governor) if lemma in _SAME_ACT or lemma in _PROMISES else None


def gerund_cue(words: Tokens, governor: Act, preposition: int) -> Act | None:
    """The cue for the gerund after "from", "for", "by" or "without", or straight after the verb."""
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
    elif word in ("by", "without"):
        actor = find_agent(words, governor.at) if governor.passive else governor.subject
        cue = Act("G", subject=actor)
    if cue is not None:
        cue.form = "G"
    return cue


def lead_in_cue(words: Tokens, governor: Act, colon: int) -> Act | None:
    """The cue for the items after "agrees as follows:" or "shall do the following:"."""
    if governor.lemma in ("responsible", "liable", "refrain") or governor.lemma in _FORBIDDING:
        return gerund_cue(words, governor, colon - 1)
    if governor.lemma in ("agree", "undertake", "covenant") and governor.mood is None:
        return Act("t", "obligation", governor.subject, asserted=governor.asserted)
    if governor.lemma in _HOLDING or governor.lemma in GRANTING:
        return infinitive_cue(words, governor, colon)
    is_ruled = governor.mood and governor.form in "Vt" and words.tags[colon - 1] != "t"
    if not is_ruled:
        return None
    cue = _continue(governor)
    cue.governor = None  # An item's limit is not the lead-in's.
    return cue


def _continue(governor: Act) -> Act:
    cue = governor.joined()
    cue.form, cue.governor, cue.passive, cue.hereby = "t", governor, False, False
    cue.fronted = governor.fronted or governor.limit
    return cue


def _impose(governor: Act, mood: str, subject: Range | None, negated: bool = False) -> Act:
    """The cue that words such as "is required to" make. They are no act themselves."""
    cue = _continue(governor)
    cue.subject = subject
    if governor.lemma in GRANTING or governor.lemma == "accept":
        cue.governor, cue.fronted = None, None
    else:
        governor.is_cue = True
    if governor.mood != "condition":
        cue.mood, cue.negated = mood, governor.negated or negated
        if cue.negated and mood == "obligation" and governor.lemma not in ("agree", "undertake"):
            cue.mood, cue.negated = "exemption", False
    return cue


def _recipient(words: Tokens, verb: int, end: int) -> Range | None:
    i = words.tags.find("X", verb, end)
    if i > 0 and (i == verb + 1 or words.texts[i - 1] in ("to", "unto")):
        return party_from(words, i)
    return None
