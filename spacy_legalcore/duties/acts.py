"""A verb with what governs it, and the modality that follows from the two."""

import re
from dataclasses import dataclass

from .deadlines import Limit
from .lexicon import IMPERSONAL_VERBS, ROLES, word_set

Range = tuple[int, int]

MODALS = {
    **dict.fromkeys(("shall", "will", "wo", "must", "should"), "obligation"),
    **dict.fromkeys(("may", "can", "cannot", "ca"), "permission"),
    "need": "exemption",
}
_PERFORMATIVES = word_set("""
    grant appoint assign waive accept represent warrant acknowledge agree covenant certify consent
    disclaim release authorize authorise guarantee confirm engage undertake
""")
# "shall be deemed": nobody has to do anything.
_LEGAL_EFFECTS = word_set("""
    deem construe govern consider interpret bind entitle limit relieve excuse affect supersede
    extend renew understand presume vest own regard base impair invalidate imply release define
    toll forfeit read expect intend sever owe
""")
_ENTITLEMENTS = word_set(
    "have be receive own mean earn become acquire remain benefit enjoy lose suffer bind"
)
_POSSIBILITIES = word_set("result arise occur exist contain differ vary need wish desire suffer")
_PEOPLE = ROLES | word_set("""
    person individual personnel staff auditor counsel accountant mediator expert insurer court
    panel tribunal successor designee chairperson chairman one he she they it who
""")
# "The report shall include" sets a standard, where "Products shall include" only defines a word.
_DOCUMENTS = word_set("""
    report notice notification invoice statement plan policy insurance coverage certificate order
    forecast proposal request record label packaging training manual
""")
_AGENT_NOUN = re.compile(r"(?!order|offer|transfer|waiver).{4,}(?:ant|er|or|ee)s?")
# These follow "be" as a passive does, but the duty is their subject's.
ANSWERABLE = ("responsible", "liable")
_OUTLAYS = word_set("cost costs expense expenses risk")
_BURDENS = word_set("bear incur assume owe pay")
_CONTENT_VERBS = word_set("include contain cover consist")


@dataclass(slots=True, eq=False)
class Act:
    """One verb. Until it has a position, it is a cue that waits for its verb.

    form: "V" after a modal, "S" finite, "t" infinitive, "G" gerund, "P" participle.
    mood: The modality of the cue, before negation and the verb's own meaning are weighed.
    subject: The words of the subject, if that is a party.
    topic: The position of the subject's noun, if it is not.
    fronted: A limit that stands before the verb, which joined verbs share.
    governor: The verb before this one in a chain, such as "fails" in "fails to pay".
    asserted: False in a clause that only describes a thing or a time.
    twin: The verb that this one follows with only a conjunction between them.
    """

    form: str
    mood: str | None = None
    subject: Range | None = None
    topic: int = 0
    negated: bool = False
    fronted: Limit | None = None
    governor: "Act | None" = None
    passive: bool = False
    hereby: bool = False
    asserted: bool = True
    at: int = -1
    lemma: str = ""
    is_cue: bool = False
    limit: Limit | None = None
    twin: "Act | None" = None

    def joined(self) -> "Act":
        """The cue for another verb that stands in this one's place."""
        return Act(
            self.form,
            self.mood,
            self.subject,
            self.topic,
            self.negated,
            self.fronted,
            self.governor,
            self.passive,
            self.hereby,
            self.asserted,
        )


def find_modality(act: Act, texts: list[str]) -> str | None:
    mood = act.mood
    if mood == "condition":
        return mood
    if act.is_cue:
        return None
    if mood is None and act.hereby:
        return "declaration"
    if not act.asserted:
        return None
    if mood is None:
        performs = act.subject and act.form == "S" and act.lemma in _PERFORMATIVES
        is_present = not texts[act.at].endswith(("ed", "ing"))
        return "declaration" if performs and is_present and not act.negated else None
    if needs_no_actor(act, texts):
        return None
    if mood == "obligation" and texts[act.at + 1] == "no" and texts[act.at + 3] != "than":
        return "exemption" if act.lemma in _BURDENS else "prohibition"  # "shall make no copy"
    if not act.negated or mood == "exemption":
        return mood
    return "exemption" if act.lemma in ANSWERABLE else "prohibition"


def needs_no_actor(act: Act, texts: list[str]) -> bool:
    """Whether the verb states a legal effect, an entitlement or a possibility."""
    lemma, may = act.lemma, act.mood == "permission"
    if act.passive:
        if lemma == "refer":  # "referred to as", but not "referred to an expert"
            return "as" in texts[act.at + 2 : act.at + 6] or texts[act.at + 2] == "in"
        if lemma == "bind" and act.form == "t":  # "agrees to be bound"
            return False
        if lemma in ("require", "entitle", "deem"):
            return True
        return lemma in _LEGAL_EFFECTS and not may
    if act.form != "V":
        return False
    if act.subject and (lemma == "become" and act.negated or texts[act.at + 1] in ANSWERABLE):
        return False  # "shall remain liable"
    if lemma in _ENTITLEMENTS or (may and lemma in _POSSIBILITIES):
        return not (may and lemma in ("acquire", "own", "receive"))
    if lemma == "retain" and not may:
        return not {"right", "rights", "title", "ownership"}.isdisjoint(texts[act.at : act.at + 5])
    if act.subject is not None:
        return False
    noun = texts[act.topic]
    if noun in _PEOPLE or noun[:-1] in _PEOPLE or (may and _AGENT_NOUN.fullmatch(noun)):
        return False
    if lemma in _CONTENT_VERBS and noun.removesuffix("s") in _DOCUMENTS:
        return False
    if lemma == "bear" and not _OUTLAYS.isdisjoint(texts[act.at : act.at + 5]):
        return False
    if lemma == "take":
        return texts[act.at + 1] != "place"
    return (may and not act.negated) or noun == "nothing" or lemma in IMPERSONAL_VERBS
