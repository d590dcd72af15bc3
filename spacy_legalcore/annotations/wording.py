"""A duty as one sentence. The review page's script words an edited duty from the same tables."""

import re
from typing import NamedTuple

Range = tuple[int, int]

SENSES = {
    "obligation": "must",
    "prohibition": "must not",
    "permission": "may",
    "exemption": "need not",
}
NO_PARTY = "[Party not found]"
# A duty's score is the probability that its whole row is right.
DOUBTED_BELOW = 0.5
LEAD_REACH = 40
SUBJECT_REACH = 300

# "May be entitled" and "need not be liable" would say less than the contract does.
_STATE = SENSES | {"permission": "will", "prohibition": "will not", "exemption": "will not"}
_DENIED = SENSES | {"prohibition": "must", "exemption": "will"}
_GERUND = {
    "obligation": "must be responsible for",
    "prohibition": "must refrain from",
    "permission": "may proceed with",
    "exemption": "will be excused from",
}
_KINDS = {modality: modality for modality in SENSES}

_ADVERBS = r"(?:(?:\w+ly|also|first|then|further|thereafter) )*"
_STATES = (
    "responsible|liable|entitled|eligible|subject|available|obligated|obliged|bound|excused"
    "|relieved|released|accountable|free (?:to|from)"
)
_PARTICIPLE = r"(?:(?!embed)\w\w+[^e\W]ed|used|agreed|sent|given|made|paid|held|kept|sold|borne)\b"
_NO_VERB = (
    r"(?:due|payable|\w+(?:ments|tions|ities)|\w{3,}ation"
    r"|(?:use|\w+(?:sure|[st]ion|ment|ance)) of)\b"
)
_MODALS = "shall|will|must|may|should|can|cannot|is|are"


class Form(NamedTuple):
    """How an action carries on from its party.

    pattern: Is sought in lower-case words: those before the action, "|", the action's before
        its trigger, "|", and the rest. The party, if it is among the first, is "@".
    verbs: What joins party and action, by modality.
    link: What the action then starts with.
    is_apart: Whether the action has a subject of its own, and so cannot carry on at all.
    is_finite: Whether its verb loses an "s".
    """

    pattern: str
    verbs: dict[str, str]
    link: str = ""
    is_apart: bool = False
    is_finite: bool = False


# The first that fits. A pattern must mean the same in JavaScript.
FORMS = (
    Form(r"\|(?:have|bear|make|take|incur|assume) \|?no\b", _DENIED),
    Form(r"\bhave (?:no|any) \|\|(?:liability|obligation|responsibility)", _DENIED, "have no "),
    Form(r"\|have any \|liability", _STATE),
    Form(rf"\|{_ADVERBS}(?:be|remain) {_ADVERBS}\|(?:{_STATES})\b", _STATE),
    Form(rf"\|{_ADVERBS}\|(?:{_STATES})\b", _STATE, "be "),
    Form(rf"\|{_ADVERBS}(?:have|be|use|make|give|take) (?!.*\b(?:{_MODALS})\b.*\|).*\|", SENSES),
    Form(rf"\|(?!{_ADVERBS}\|)[^|]+\||\b(?:an?|the|any|no) \|\|", _KINDS, is_apart=True),
    Form(r"(?:^|\. )\|\|.* (?:is|are) (?:\w+ly )?(?:prohibited|forbidden)", _KINDS, is_apart=True),
    Form(rf"\|{_ADVERBS}\|(?!s?[bpt]?ring\b)\w\w+ing\b", _GERUND),
    Form(rf"\bha(?:ve|s) {_ADVERBS}\|{_ADVERBS}\|{_PARTICIPLE}", SENSES, "have "),
    Form(
        rf"@ (?:(?:{_MODALS}|not) )*(?:be|is|are)(?: not)? {_ADVERBS}\|{_ADVERBS}\|{_PARTICIPLE}",
        SENSES,
        "be ",
    ),
    Form(rf"\|{_ADVERBS}\|(?:{_PARTICIPLE}|{_NO_VERB}|(?:{_MODALS}) )", _KINDS, is_apart=True),
    Form(rf"\|{_ADVERBS}\|\w+[^su\W]s(?:[ ,]|$)", SENSES, is_finite=True),
    Form("", SENSES),
)
# After these words a capital marks a defined term, "shall Process", and not the start of an item.
MID_SENTENCE = rf"(?:\b(?:{_MODALS}|not|to|be|\w+ly)|\w (?:and|or)) \|.*\|"
# The first that fits makes "notifies" "notify". Each replaces what it matches.
ENDINGS = (
    (r"^has\b", "have"),
    (r"(?<=\w\w)ies\b", "y"),
    (r"(?<=ss|sh|ch|.x|.o)es\b", ""),
    (r"s\b", ""),
)


class Wording(NamedTuple):
    party: str | None
    verb: str
    action: str
    is_apart: bool

    def __str__(self) -> str:
        if not self.is_apart:
            return f"{self.party or NO_PARTY} {self.verb} {self.action}"
        heading = f"{self.party} ({self.verb})" if self.party else self.verb.capitalize()
        return f"{heading}: {self.action}"


def word_duty(
    text: str, modality: str, trigger: int, action: Range, party: Range | None
) -> Wording:
    """trigger (int): The offset at which the trigger starts."""
    start, end = action
    first = max(start - LEAD_REACH, 0)
    lead = (
        "@" + text[party[1] : start] if party and first <= party[1] <= start else text[first:start]
    )
    at = trigger if start <= trigger < end else start
    parts = (lead, text[max(start, at - SUBJECT_REACH) : at], text[at : min(end, at + LEAD_REACH)])
    key = "|".join(re.sub(r"[\s|]+", " ", part) for part in parts).lower()
    form = next(form for form in FORMS if re.search(form.pattern, key, re.ASCII))
    rest = _without_ending(text[at:end]) if form.is_finite else text[at:end]
    who = party and positive_party(_spaced(text[slice(*party)]), modality)
    words = text[start:at] + rest
    if not (form.is_apart or re.search(MID_SENTENCE, key, re.ASCII)):
        words = re.sub(r"^[A-Z][a-z]+\b", lambda word: word[0].lower(), words, flags=re.ASCII)
    return Wording(who or None, form.verbs[modality], _spaced(form.link + words), form.is_apart)


def is_doubted(score: float | None) -> bool:
    return score is not None and score < DOUBTED_BELOW


def positive_party(words: str, modality: str) -> str:
    """The party as it reads before "must not": there, "Neither party" would say the opposite."""
    if modality not in ("prohibition", "exemption"):
        return words
    if re.match(r"(?i)neither .* nor ", words):
        return re.sub(r"(?i) nor ", " and ", words[len("neither ") :])
    return re.sub(r"(?i)^(?:neither|none|no|either) ", "Each ", words)


def _without_ending(words: str) -> str:
    verb, *rest = re.split(r"(?=\W)", words, maxsplit=1)
    for pattern, ending in ENDINGS:
        if re.search(pattern, verb, re.IGNORECASE):
            return "".join([re.sub(pattern, ending, verb, flags=re.IGNORECASE), *rest])
    return words


def _spaced(words: str) -> str:
    return " ".join(words.split())
