"""Which of a contract's capitalised names are parties, and which are things."""

import re
from collections.abc import Iterator, Sequence

from .lexicon import IMPERSONAL_VERBS, verb_form, word_set

_ROLES = word_set("""
    party company corporation inc inc. corp corp. llc ltd ltd. limited plc gmbh l.p. l.l.c. co.
    affiliate subsidiary agent client customer buyer seller purchaser supplier vendor owner user
    consultant contractor subcontractor distributor reseller dealer provider manufacturer developer
    manager advisor adviser administrator sponsor recipient bank fund trust board committee member
    employee executive employer tenant landlord lender borrower holder carrier shipper partner
    representative investor underwriter servicer issuer publisher operator producer university
    institution authority agency commission arbitrator director officer principal participant
    association team group entity broker custodian guarantor licensor licensee sublicensee lessor
    lessee franchisor franchisee assignor assignee indemnitor indemnitee trustee transporter jsc
""")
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
_PERSONAL_VERBS = word_set("agrees acknowledges represents warrants desires wishes understands")
_STANDARD_VERBS = word_set("conform comply meet specify state set identify describe reflect bear")

_NAME = re.compile(r"C+")
_ACTS = re.compile(r"M[na]{0,3}[Vv]|a?[Ss]")
_DETERMINERS = word_set("each either neither both such any no a an other another said all")
_POSSESSIVES = word_set("its their 's ’s your our")
_OPENING_PHRASE_ENDS = word_set("agreement term date period")
_PARTY = word_set("party parties")
_PRONOUNS = word_set("you we")
_LABEL = re.compile(r"[a-d]\.?")
_MAX_NAME_WORDS = 8


def find_parties(words: Sequence[str], tags: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each phrase that names a party, without a leading "the"."""
    names = [match.span() for match in _NAME.finditer(tags)]
    actors = {words[end - 1] for _, end in names if _acts(words, tags, end)}
    verdicts: dict[str, bool] = {}
    for start, end in names:
        head = words[end - 1]
        if head not in verdicts:
            verdicts[head] = _is_party(head, head in actors)
        if head in _PRONOUNS:
            yield end - 1, end
            continue
        if words[start] == "party" and end - start <= 2 and _is_label(words, tags, start + 1):
            yield start, start + 2
            continue
        if words[start - 1] in _POSSESSIVES:
            continue  # "its Affiliates"
        while end - start > 1 and not _OPENING_PHRASE_ENDS.isdisjoint(words[start : end - 1][-8:]):
            start += 1  # "During the Term Buyer shall"
        if not verdicts[head] or end - start > _MAX_NAME_WORDS:
            continue
        if head in _PARTY and tags[start - 1] in "PGN" and tags[start - 2] == "d":
            start -= 1  # "the receiving Party"
        if head in _PARTY and "third" in (words[start], words[start - 1]):
            continue
        while words[start - 1] in _DETERMINERS and words[start - 2] != "party":
            start -= 1
        yield start, end


def _is_label(words: Sequence[str], tags: str, i: int) -> bool:
    # "Party A shall", but not "give the other party a copy".
    return bool(_LABEL.fullmatch(words[i])) and (tags[i] == "C" or tags[i - 2] != "d")


def _acts(words: Sequence[str], tags: str, end: int) -> bool:
    if words[end] == "hereby":
        return True
    match = _ACTS.match(tags, end)
    if match is None:
        return False
    verb = words[match.end() - 1]
    if tags[end] != "M":
        return verb in _PERSONAL_VERBS or verb_form(verb)[0] in ("grant", "undertake")
    return verb not in IMPERSONAL_VERBS and verb not in _STANDARD_VERBS


def _is_party(head: str, acts: bool) -> bool:
    singular = head[:-3] + "y" if head.endswith("ies") else head.removesuffix("s")
    if head in _ROLES or singular in _ROLES:
        return True
    return acts and head not in _THINGS and singular not in _THINGS
