"""Which of a contract's capitalised names are parties, and which are things."""

import re
from collections.abc import Iterator, Sequence

from .lexicon import IMPERSONAL_VERBS, ROLES, word_set

_THINGS = word_set("""
    agreement contract amendment addendum section article exhibit schedule appendix annex clause
    paragraph term period date day year month quarter product service good material information
    data mark trademark patent right license licence property technology software system site
    website content work deliverable plan program project study order forecast notice fee price
    payment royalty amount cost expense tax share stock security interest sale claim event majeure
    territory field law act code rule regulation report statement prospectus specification
    documentation application platform equipment facility link control guarantee proposal item
    provision invention improvement know-how budget account asset loan note offering closing
    transaction business process policy page name option award unit obligation dispute loss
    liability activity development commercialization approval trial use purpose time state
    delivery invoice compensation termination confidentiality warranty indemnification document
    ip sow po api
""")
_SPEECH_VERBS = word_set("""
    agrees acknowledges represents warrants desires wishes understands grants undertakes
""")
_STANDARD_VERBS = word_set("""
    conform comply meet specify state set identify describe reflect bear take provide perform
    function list indicate show receive
""")
# A thing may terminate, but only a party may terminate this agreement.
_PERSONAL_PHRASES = {"terminate this", "cause its", "enter into", "give notice", "give written"}
# "Bank of Ohio" and "Officer of Buyer" are one name.
_HEADS_WITH_OF = word_set("bank university board institute officer director directors president")
_COMPANY_SUFFIXES = word_set("inc corp llc ltd limited plc l.p l.l.c")
_DETERMINERS = word_set("each either neither both such any no a an other another said all one")
_POSSESSIVES = word_set("its their 's ’s your our")
# "During the Term Buyer shall" holds two names.
_OPENING_PHRASE_ENDS = word_set("agreement term date period")
_PARTY = word_set("party parties")
_PRONOUNS = word_set("you we")

_NAME = re.compile(r"C+")
_ACTS = re.compile(r"M[na]{0,3}(?:[Vv]|Hdk|ba?[NP])|a?[Ss]")
_BOUND = word_set("responsible liable entitled obligated obliged")
_LABEL = re.compile(r"[a-d]\.?")
_MAX_NAME_WORDS = 8


def find_parties(words: Sequence[str], tags: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each phrase that names a party, without a leading "the"."""
    names = [match.span() for match in _NAME.finditer(tags)]
    heads, speakers = _party_heads(words, tags, names)
    for start, end in names:
        head = words[end - 1]
        if words[start] == "party" and end - start <= 2 and _is_label(words, tags, start + 1):
            yield start, start + 2
        elif head not in heads and (words[end - 2], head) not in speakers:
            continue
        elif head in _PRONOUNS:
            yield end - 1, end
        elif end - start <= _MAX_NAME_WORDS and (name := _whole_name(words, tags, start, end)):
            yield name


def _party_heads(
    words: Sequence[str], tags: str, names: list[tuple[int, int]]
) -> tuple[set[str], set[tuple[str, str]]]:
    """The last words that make a name a party, and the last two of "Acme Systems" and the like."""
    actors, speakers = set(), set()
    for start, end in names:
        if tags[end] not in "MaSs":
            continue
        match = _ACTS.match(tags, end)
        if match is None:
            continue
        verb = words[match.end() - 1]
        if "b" in match[0]:
            if verb in _BOUND:
                actors.add(words[end - 1])
        elif tags[end] == "M":
            is_personal = verb not in IMPERSONAL_VERBS and verb not in _STANDARD_VERBS
            if is_personal or f"{verb} {words[match.end()]}" in _PERSONAL_PHRASES:
                actors.add(words[end - 1])
        elif verb in _SPEECH_VERBS or words[end] == "hereby":
            actors.add(words[end - 1])
            if end - start > 1 and words[end - 1] not in _OPENING_PHRASE_ENDS:
                speakers.add((words[end - 2], words[end - 1]))
    heads = {
        head
        for head in {words[end - 1] for _, end in names}
        if not ROLES.isdisjoint(_forms(head))
        or (head in actors and _THINGS.isdisjoint(_forms(head)))
    }
    return heads | _PRONOUNS, speakers


def _forms(head: str) -> tuple[str, str]:
    return head, head[:-3] + "y" if head.endswith("ies") else head.removesuffix("s")


def _whole_name(words: Sequence[str], tags: str, start: int, end: int) -> tuple[int, int] | None:
    head = words[end - 1]
    if (
        words[start - 1] in _POSSESSIVES
        and tags[start - 2] != "C"
        or "third"
        in (
            words[start],
            words[start - 1],
        )
    ):
        return None  # "its Affiliates", "a third party"
    if head == "party" and words[start - 1] == "a" and tags[start - 2] in "Bb":
        return None  # "contracts to which it is a party"
    for i in range(end - 2, start - 1, -1):
        if words[i] in _OPENING_PHRASE_ENDS:
            start = i + 1
            break
    if head in _PARTY and tags[start - 1] in "PGN" and tags[start - 2] == "d":
        start -= 1  # "the receiving Party"
    is_suffix = words[start].rstrip(".") in _COMPANY_SUFFIXES and tags[start - 2 : start] == "C,"
    if is_suffix or tags[start - 2 : start] == "C'":
        # "Acme Tools, Inc." and "Buyer's Agent"
        limit, start = start - _MAX_NAME_WORDS, start - 2
        while tags[start - 1] == "C" and start > limit:
            start -= 1
    for _ in range(2):
        if tags[start - 1] in "d#" and words[start - 1] in _DETERMINERS:
            start -= words[start - 2] != "party"
    if head in _HEADS_WITH_OF and words[end] == "of":
        rest = _NAME.match(tags, end + 1 + (words[end + 1] == "the"))
        end = end if rest is None else rest.end()
    return start, end


def _is_label(words: Sequence[str], tags: str, i: int) -> bool:
    # "Party A shall", but not "give the other party a copy".
    return bool(_LABEL.fullmatch(words[i])) and (tags[i] == "C" or tags[i - 2] != "d")
