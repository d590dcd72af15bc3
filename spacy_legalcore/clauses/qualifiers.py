"""The stretches of a duty's own clause that limit it, and lie in none of its parts."""

import re
from collections.abc import Iterator

from .phrases import without_dangling
from .wording import (
    CUES,
    JOINERS,
    MODALS,
    ONLY,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    Row,
    Wording,
    word_set,
)

_OPENERS = (PREPOSITIONS | SUBORDINATORS | ONLY | {"should"}) - {"of", "than", "so"}
_EXEMPLIFIES = re.compile(r"including\b|such as\b")
_DETERMINERS = word_set("the a an any all each such its their his her this")
_EMPTY = (CUES | _OPENERS | JOINERS | RELATIVES) - ONLY
_PROVISOS = ("provided", "except", "but")
# After examples, these go back to limiting the whole.
_RESUMES = word_set("arising resulting caused incurred relating related that which to in if based")
_RESUMES |= word_set("unless except provided only solely but for")
_EXAMPLES = re.compile(r"(?:, )?(?:but not limited|without limitation)")
# A reason or a remark limits nothing.
_REMARK = re.compile(
    r", (?:(?:\w+ of )?which|since|because|notwithstanding|so that)\b|it being"
    r"|as (?:\w+ )?may be amended"
)
_SAYS_NOTHING = re.compile(
    r"in (?:addition|consideration|furtherance|particular|no event|order to"
    r"|(?:which|such|that|any|either) (?:case|event)$)"
    r"|for (?:the )?(?:avoidance|clarity|example|greater)|without (?:limit|prejudice)"
    r"|(?:subject to|upon|on) (?:and (?:in accordance with|upon) )?the (?:other )?(?:terms|provis)"
    r"|except as (?:\w+ ){0,3}(?:herein|in this agreement)$"
    r"|(?:at|in) (?:its|their) (?:\w+ ){0,3}(?:option|election|discretion)$|as defined"
    r"|as (?:follows|applicable|the case may be)$|(?:under|of|to) this agreement$|here\w+$"
    r"|(?:provided ?)?(?:however|further)?(?: that)?$"
)
_REACH = 400


def find_qualifiers(words: Wording, rows: list[Row]) -> Iterator[list[range]]:
    """rows: In the order of their triggers."""
    for n, row in enumerate(rows):
        covered = {i for part in (row.action, *row.conditions, *row.times) for i in part}
        party = {*(row.party or ())}
        earlier, later = rows[max(n - 30, 0) : n], rows[n + 1 : n + 9]
        before = next((r for r in earlier[::-1] if r.action.stop <= row.action.start), None)
        after = next((r for r in later if r.action.start >= row.action.stop), None)
        first = _clause_start(words, row.action.start, words.seam(before, row) if before else 0)
        heads = [range(first, row.action.start)]
        if row.party and row.party.stop <= first:
            heads.insert(0, _lead_in(words, row, row.party, earlier))
        last = words.seam(row, after) if after else len(words.text)
        subject = set() if row.party and _is_object(words, row.party) else party
        gaps = (gap for head in heads for gap in _gaps(head, covered | subject))
        found = [_leading(words, row, gap) for gap in gaps]
        taken = covered.union(party, *found)
        found[:0] = [own for own in _opening(words, row, earlier) if taken.isdisjoint(own)]
        # A proviso limits this duty even if it holds another.
        if words[last + (words[last] == ";")] == "provided":
            last = len(words.text)
        for own in _trailing(words, row, covered, min(last, row.action.stop + _REACH)):
            found.append(_with_joiner(words, words.trimmed(own), own.start))
        found = [without_dangling(words, own) for own in found]
        yield [own for own in found if _limits(words, own, party)]


def _clause_start(words: Wording, i: int, limit: int) -> int:
    limit = max(limit, i - _REACH)
    while i > limit and i not in words.opens and words[i - 1] not in (";", ":", "."):
        i -= 1
    return i


def _lead_in(words: Wording, row: Row, party: range, earlier: list[Row]) -> range:
    """The words around a subject that several duties share, up to the first of them."""
    sharing = next((other for other in earlier if other.party == party), row)
    limit = max((o.action.stop for o in earlier if o.action.stop <= party.start), default=0)
    start, stop = _clause_start(words, party.start, limit), party.stop
    while stop < sharing.action.start and not words.is_stop(stop) and stop not in words.markers:
        stop += 1
    opens_list = words[stop] == ":" or stop in words.markers
    is_shared = opens_list or not any(map(words.is_stop, range(stop, row.action.start)))
    is_own = sharing.action.start >= party.stop and (start > limit or not limit)
    return range(start, stop) if is_shared and is_own else range(0)


def _opening(words: Wording, row: Row, earlier: list[Row]) -> list[range]:
    """What opens a statement holds for all of it: "If it rains, A shall wait and B may leave"."""
    start = _clause_start(words, row.action.start, 0)
    first = next((other for other in earlier if other.action.start >= start), row)
    return [
        own for own in first.conditions + first.times if own.start == start and first is not row
    ]


def _gaps(whole: range, covered: set[int]) -> Iterator[range]:
    start = whole.start
    for i in range(whole.start, whole.stop + 1):
        if i in covered or i == whole.stop:
            if start < i:
                yield range(start, i)
            start = i + 1


def _is_object(words: Wording, party: range) -> bool:
    """A party may be named inside a qualifier: "at the choice of Buyer, the goods go back"."""
    before = words[party.start - 1 - (words[party.start - 1] == "the")]
    return before in PREPOSITIONS and words[party.stop] not in MODALS


def _leading(words: Wording, row: Row, gap: range) -> range:
    if attached := _attached(words, row, gap):
        return _with_joiner(words, words.trimmed(attached), gap.start)
    only = (range(i, i + 1) for i in gap if words[i] in ONLY and words[i - 1] in CUES - {"not"})
    return words.trimmed(_fronted(words, gap)) or next(only, range(0))


def _attached(words: Wording, row: Row, gap: range) -> range:
    """What goes on from the party or an opening part: "Any Lender that fails to fund shall"."""
    first = words[gap.start]
    if row.party and row.party.stop == gap.start and (first in RELATIVES or first.endswith("ing")):
        ends = [i for i in gap if words[i] in MODALS]
    elif any(part.stop == gap.start for part in row.conditions + row.times):
        is_statement = first in _DETERMINERS or (MODALS | {"is", "are"}) & words.among(gap)
        is_aside = gap.start in words.closes and _is_aside(words, gap.start)
        ends = [] if is_statement or is_aside else [i for i in gap if words[i] == ","]
    else:
        ends = []
    return range(gap.start, max(ends, default=0))


def _fronted(words: Wording, gap: range) -> range:
    """Before the action, only a phrase that a preposition or the like opens: "In Peru, Agent"."""
    commas = [i for i in gap if words[i] == ","]
    for start in (gap.start, *(i + 1 for i in commas)):
        own = words.trimmed(range(start, gap.stop))
        while own and words[own.start] in MODALS:
            own = own[1:]
        if not own or words[own.start] not in _OPENERS or words[own.start + 1] in ("be", "have"):
            continue
        opener, stop = words[own.start], max((i for i in commas if i > own.start), default=0)
        is_statement = any(words[i] in MODALS for i in range(own.start, stop or own.stop))
        if is_statement and opener in PREPOSITIONS and not {"event", "extent"} & words.among(own):
            break
        if opener in ("to", "as") and not (stop and words[own.start + 1] in ("the", "to", "of")):
            continue
        if stop or words[own[-1]] not in CUES:
            return range(own.start, stop or own.stop)
    return range(0)


def _trailing(words: Wording, row: Row, covered: set[int], limit: int) -> Iterator[range]:
    """What follows the action, without its examples, up to the end of its clause."""
    i = start = row.action.stop
    reached = max((part.stop for part in row.parts if part.stop <= limit), default=i)
    is_list = any(j in words.markers or words[j] == ":" for j in row.action)
    is_example = is_subordinate = False
    while i < limit:
        word, ahead = words[i], " ".join(words.text[i : i + 5])
        if i in covered or not is_example and _EXEMPLIFIES.match(ahead):
            is_list |= i in words.markers
            if not is_example:
                yield range(start, i)
            is_example, start = i not in covered, i + 1
        elif i in words.closes:
            if _is_aside(words, i) and not any(map(words.is_word, range(start, i))):
                start = words.closes[i] + 1
            if covered.isdisjoint(range(i, words.closes[i])):
                i = words.closes[i]
        elif words.is_stop(i):
            is_list |= word == ":"
            if not (word == ";" and words[i + 1] in _PROVISOS or is_list and _is_item(words, i)):
                break
            is_subordinate = True
        elif i in words.markers and is_example:
            is_example, start = not is_list, i
        elif i in words.markers and not is_list and not words.trimmed(range(start, i)):
            # The next item of the list that holds the action.
            if words[i - 1] in (",", *JOINERS) and i >= reached:
                break
        elif is_example and word == "," and words[i + 1] in _RESUMES:
            if not _EXAMPLES.match(ahead) and words[i - 1] not in ("including", "limitation", "to"):
                is_example, start = False, i + 1
        elif _REMARK.match(ahead) and i >= reached:
            break
        elif word in RELATIVES | SUBORDINATORS or word in ("as", "extent"):
            is_subordinate = True
        elif word in JOINERS and words[i - 1] == ",":
            is_subordinate = False
        elif word in MODALS and not is_subordinate and i >= reached:
            i = _statement_start(words, range(start, i))
            break
        i += 1
    if not is_example:
        yield range(start, min(i, limit))


def _is_aside(words: Wording, bracket: int) -> bool:
    """Examples, or a name that is being defined."""
    is_name = words[words.closes[bracket] - 1] in ('"', "”")
    return is_name or words[bracket + 1] in ("including", "e.g.", "i.e.")


def _is_item(words: Wording, stop: int) -> bool:
    first = words.trimmed(range(stop, min(stop + 8, len(words.text)))).start
    return words[stop] != "." and (
        first - 1 in words.markers or ":" in (words[stop], words[stop - 1])
    )


def _statement_start(words: Wording, before: range) -> int:
    """Where the subject of a new statement starts, among the words before its modal."""
    joiners = [i for i in before if words[i] in JOINERS and words[i - 1] == ","]
    first = next((i for i in before if words[i] in (",", *JOINERS)), before.start)
    return joiners[-1] if joiners else first


def _with_joiner(words: Wording, own: range, start: int) -> range:
    """ "Or to any buyer" and "but not in Peru" keep their first word. "And sign the form" is
    another act, and limits nothing."""
    if not own or own.start == start or words[own.start - 1] not in JOINERS:
        return own
    if words[own.start] in ("be", "have"):
        return range(0)
    first = own.start + (words[own.start] == "to")
    is_verb = words[first] not in _OPENERS | RELATIVES | _DETERMINERS | {"of", "not"}
    if is_verb and words[first + 1] in _DETERMINERS:
        return range(0)
    return range(
        own.start - (3 if words[own.start - 2] == "/" and own.start - 3 >= start else 1), own.stop
    )


def _limits(words: Wording, own: range, party: set[int]) -> bool:
    said = [words[i] for i in own if words.is_word(i)]
    is_empty = {words[i] for i in own if words.is_word(i) and i not in party} <= _EMPTY
    return not is_empty and not _SAYS_NOTHING.match(" ".join(said))
