"""Which party is a verb's subject, a passive's agent or the doer of a noun."""

import re
from typing import NamedTuple

from .acts import Range
from .lexicon import word_set
from .tokens import Tokens

_PARTIES = re.compile(r"X(?:(?:,X|,dC){0,5},?&X)?(?![C'])")
# What may stand before "by" in "sold or sent in writing to Buyer by Seller".
_BEFORE_AGENT = re.compile(
    r"(?:[,&]{1,2}a?P){0,6}a?(?:[pt]{1,2}(?:d?C{1,3}|N{1,2}|NC|[XGov])?a?){0,2}L|pdNL"
)
_BEFORE_DOER = re.compile(r"(?:&[Nv])?a?(?:p(?:d{0,2}(?:X')?[NC]{1,3}|X))?L")
_NOUN_PHRASE = re.compile(r"[dXaP#'E]{0,5}[NCvsGkP]{0,4}[NCvsk]|")
_NEGATIVES = word_set("no neither none nothing")
_PARTITIVES = word_set("each either neither none both any all")
# Prepositions that can open a clause too.
CLAUSE_PREPOSITIONS = word_set("as until after before than")
_SOURCED_NOUNS = word_set("""
    consent approval request notice authorization permission instruction direction demand
    notification election failure negligence misconduct act omission acceptance confirmation
    decision determination agreement
""")
# "Buyer's products" and "Buyer's appointment" are not things that Buyer does.
_UNDERGONE_NOUNS = word_set("""
    appointment employment engagement death disability insolvency bankruptcy product service right
    obligation account expense cost fee compensation license term business interest responsibility
    liability requirement specification dutie duty affair control option order loss damage
    behalf benefit agreement notice report liquidation dissolution incorporation formation
""")
_MAX_SUBJECT_WORDS = 60


class Subject(NamedTuple):
    """topic: The position of the subject's noun, if it is no party."""

    start: int
    party: Range | None = None
    negative: bool = False
    topic: int = 0


def party_from(words: Tokens, i: int) -> Range | None:
    """The party, or the joined parties, that start at word `i`."""
    match = _PARTIES.match(words.tags, i)
    if match is None:
        return None
    # In "notify Buyer and Seller shall ...", Seller belongs to the next clause.
    return (i, i + 1) if words.tags[match.end()] in "MBHS" else match.span()


def find_subject(words: Tokens, first: int, last: int, after_verb: bool) -> Subject:
    """The subject that lies in the words `first` to `last`, and ends at `last` or an aside.

    after_verb: Whether these words open with the rest of an earlier verb's phrase.
    """
    tags = words.tags
    first = max(first, last - _MAX_SUBJECT_WORDS)
    while tags[first] in "hE#" and first < last and not after_verb:
        first += 1
    if tags[last] == ",":
        last = _before_aside(tags, first, last)
    if tags[last] == "X" and (subject := _party_subject(words, first, last, after_verb)):
        return subject
    start = last
    while start > first and tags[start - 1] not in ",T;:E":
        start -= 1
    if after_verb and (conjunction := _conjunction(tags, start, last, start == first)):
        start = conjunction
    elif not after_verb and tags[first] not in "pLtGiwaP":
        start = first  # The commas are the subject's own.
    while tags[start] in "&aT" and start < last:
        start += 1
    return subject_from(words, start)


def subject_from(words: Tokens, start: int) -> Subject:
    """The subject whose first word is known."""
    tags, negative = words.tags, _is_negative(words, start)
    if words.texts[start] in _PARTITIVES and tags[start + 1 : start + 3] == "pX":
        return Subject(start, party_from(words, start + 2), negative)
    if tags[start] == "X" and tags[start + 1] in ",&rpLGPatiwVvbnH":
        return Subject(start, party_from(words, start), negative)
    phrase = _NOUN_PHRASE.match(tags, start)
    topic = max(phrase.end() - 1, start) if phrase else start
    while topic > start and words.texts[topic] in ("due", "payable", "set", "forth"):
        topic -= 1
    return Subject(start, None, negative, topic)


def _before_aside(tags: str, first: int, last: int) -> int:
    """Where the subject ends in "Buyer, at its cost, shall"."""
    party = tags.rfind("X,", first, last + 1)
    while party > first and tags[party - 1] in "pLt":
        party = tags.rfind("X,", first, party)
    return party if party >= 0 else max(tags.rfind(",", first, last) - 1, first)


def _conjunction(tags: str, start: int, last: int, is_needed: bool) -> int:
    """The "and" that opens a new clause."""
    patterns = ("&X", "&d", "&") if is_needed else ("&X",)
    return next((i for pattern in patterns if (i := tags.rfind(pattern, start, last)) > 0), 0)


def _party_subject(words: Tokens, first: int, last: int, after_verb: bool) -> Subject | None:
    tags, texts = words.tags, words.texts
    start = last
    if tags[last - 2 : last] == "X&" or tags[last - 3 : last] == "X,&" and not after_verb:
        joined = tags.rfind("X", 0, last)
        while (
            tags[joined - 2 : joined] == "X," and tags[joined - 3] not in "pLt" and joined > first
        ):
            joined -= 2
        opens = tags[joined - 1] in ",T;:E&" or (joined == first and not after_verb)
        if opens or texts[joined - 2] in _PARTITIVES:
            start = joined
    before = texts[start - 1]
    if before == "of" and texts[start - 2] in _PARTITIVES and texts[start - 3] != "of":
        return Subject(start - 2, (start, last + 1), texts[start - 2] in _NEGATIVES)
    if start > first and tags[start - 1] in "pLt" and before not in CLAUSE_PREPOSITIONS:
        return None
    if start > first and tags[start - 1] == "&" and not after_verb:
        # "ACME and Buyer" is a pair of names, unlike "Buyer, its agents and Affiliates".
        is_pair = not tags[first : start - 1].strip("C") and start - 1 > first
        return Subject(first, (first, last + 1)) if is_pair else None
    return Subject(start, (start, last + 1), _is_negative(words, start))


def _is_negative(words: Tokens, i: int) -> bool:
    is_limit = words.texts[i + 2] == "than"
    return words.texts[i].partition(" ")[0] in _NEGATIVES and not is_limit


def find_agent(words: Tokens, i: int, before: re.Pattern[str] = _BEFORE_AGENT) -> Range | None:
    """The party in "approved in writing by Buyer"."""
    match = before.match(words.tags, i + 1)
    if match is None or words.texts[match.end() - 1] != "by":
        return None
    after = match.end()
    for phrase in (["or", "through"], ["or", "on", "behalf", "of"]):
        if words.texts[after : after + len(phrase)] == phrase:
            after += len(phrase)
    if words.texts[after] in _PARTITIVES and words.texts[after + 1] == "of":
        after += 2
    return party_from(words, after)


def find_doer(words: Tokens, i: int, owner: Range | None) -> Range | None:
    """The party in "Buyer's prior consent", "the consent of Buyer" or "its sale by Buyer".

    owner: Whom "its" stands for here.
    """
    tags, texts = words.tags, words.texts
    tag = tags[i]
    if tag == "G" and tags[i - 1] == "X":
        does = texts[i - 2] in ("upon", "of", "after", "before") or texts[i - 1] == "party"
        return (i - 1, i) if does else None
    if tag not in "NvsCkG" or tags[i + 1] in "NvsC":
        return None
    noun = texts[i].removesuffix("s")
    # In "a breach of any provision by Buyer", Buyer's act is the breach.
    is_object = "of" in texts[i - 2 : i] and (noun in _UNDERGONE_NOUNS or noun == "provision")
    if not is_object and (agent := find_agent(words, i, _BEFORE_DOER)):
        return agent
    if texts[i + 1] in ("of", "from") and noun in _SOURCED_NOUNS:
        # "notice of Buyer" is too unclear, and "failure from Buyer" is no source.
        is_source = (texts[i + 1] == "from") == (noun in ("notice", "notification"))
        if is_source or noun in ("request", "consent", "approval", "instruction"):
            return party_from(words, i + 2)
    if noun in _UNDERGONE_NOUNS and (noun != "notice" or tags[i - 1] == "d"):
        return None
    start = i - 1
    while start > i - 5 and tags[start] in "NPL&a" and not texts[start].endswith("s"):
        start -= 1
    if tags[start - 1 : start + 1] == "X'":
        return start - 1, start
    return owner if texts[start] == "its" else None
