"""A verb with what governs it, and the modality that follows from the two."""

from dataclasses import dataclass

from .deadlines import Limit
from .lexicon import IMPERSONAL_VERBS, word_set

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
""")
_ENTITLEMENTS = word_set("have be receive own mean earn become")
_POSSIBILITIES = word_set("result arise occur exist become contain differ vary need wish desire")


@dataclass(slots=True)
class Act:
    """One verb. Without a position, it is a cue that still waits for its verb.

    form: "V" after a modal, "S" finite, "t" infinitive, "G" gerund.
    mood: The modality of the cue, before negation and the verb's own meaning are weighed.
    fronted: A limit that stands before the verb, which joined verbs share.
    """

    form: str
    mood: str | None = None
    subject: Range | None = None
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
            self.negated,
            self.fronted,
            self.governor,
            self.passive,
            self.hereby,
            self.asserted,
        )

    @property
    def modality(self) -> str | None:
        mood = self.mood
        if mood == "condition":
            return mood
        if self.is_cue or not self.asserted:
            return None
        if mood is None:
            performs = self.subject and self.form == "S" and self.lemma in _PERFORMATIVES
            performs = performs and not self.passive and not self.negated
            return "declaration" if self.hereby or performs else None
        if self._needs_no_actor():
            return None
        return "prohibition" if self.negated and mood != "exemption" else mood

    def _needs_no_actor(self) -> bool:
        lemma = self.lemma
        if self.passive:
            return lemma in _LEGAL_EFFECTS and self.mood != "permission"
        if self.form != "V":
            return False
        if self.mood == "permission" and lemma in _POSSIBILITIES:
            return True
        return lemma in _ENTITLEMENTS or (self.subject is None and lemma in IMPERSONAL_VERBS)
