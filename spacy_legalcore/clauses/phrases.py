"""No part of a duty ends in mid-phrase, as "Upon" and "once (" do."""

from collections.abc import Container

from .wording import (
    JOINERS,
    MODALS,
    ONLY,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    Row,
    Wording,
    is_adverb,
    word_set,
)

_NEEDS_MORE = (PREPOSITIONS | RELATIVES | SUBORDINATORS) - {"provided", "so", "once"}
_NEEDS_MORE |= word_set("the an any each every such its their his her all no other not is are be")
_NEEDS_MORE |= word_set("has 's ’s - / #")
_OPENS_PHRASE = (PREPOSITIONS | RELATIVES | SUBORDINATORS | JOINERS | MODALS) - {"of", "than"}
_OPENS_PHRASE |= ONLY | word_set("including then the a an is are")
_BOUND_PAIRS = {("time", "to"), ("order", "to"), ("order", "for"), ("forth", "in"), ("based", "on")}
_BOUND_PAIRS |= {(noun, "(") for noun in ("once", "clause", "clauses", "paragraph", "section")}
_BOUND_PAIRS |= {("terms", "and"), ("and", "conditions"), ("and", "/"), ("%", "of")}
_BOUND_PAIRS |= {(noun, "a") for noun in ("party", "exhibit", "schedule", "annex", "appendix")}
_BOUND_PAIRS |= {(noun, word) for noun in ("consent", "approval") for word in ("from", "by")}
# These can also end a clause: "the goods paid for", "if any".
_MAY_END = PREPOSITIONS | word_set("be is are has not any all each her")
_LINKS = word_set("be have the right to required entitled permitted obliged obligated")
_LONGEST = 40


def finish_phrases(words: Wording, row: Row, triggers: Container[int]) -> Row:
    """Each part grows to the end of its phrase, or else sheds the words that dangle.

    triggers: Where each duty's trigger starts. No part grows over one.
    """
    starts = {part.start for part in row.parts}

    def finish(part: range) -> range:
        stop = _phrase_end(words, part, starts, triggers)
        return without_dangling(words, words.trimmed(range(part.start, stop)))

    def finished(parts: list[range]) -> list[range]:
        joined: list[range] = []
        for part in sorted(parts, key=lambda part: part.start):
            if joined and joined[-1].stop == part.start and _is_open(words, part.start):
                part = range(joined.pop().start, part.stop)
            start = _opening_word(words, part.start)
            is_taken = any(start in other for other in (row.action, *joined))
            joined.append(part if is_taken else range(start, part.stop))
        return [*filter(None, map(finish, joined))]

    action = finish(row.action) or row.action
    action = range(min(action.start, row.trigger.start), max(action.stop, row.trigger.stop))
    row = row._replace(conditions=finished(row.conditions), times=finished(row.times))
    action = _with_adverbs(words, action, {i for part in row.parts[1:] for i in part})
    if row.modality in ("obligation", "permission"):
        action = _with_only(words, action)
    return row._replace(action=action)


def without_dangling(words: Wording, part: range) -> range:
    while part and _dangles(words, part):
        part = range(part.start, words.trimmed(part[:-1]).stop if len(part) > 1 else part.start)
    return part


def _opening_word(words: Wording, start: int) -> int:
    """ "But not during May" and "only if: (a) it rains" say something else without their start."""
    if words[start - 1] == "not" and words[start - 2] in ("but", "and"):
        return start - 1
    i = start - 1
    while i in words.markers or words[i] == ":":
        i -= 1
    i -= words[i] in SUBORDINATORS | PREPOSITIONS and words[i - 1] in ONLY | {"except"}
    is_lost = words[i] in ONLY | {"except", "unless"} and words[i - 1] != "not"
    return i if is_lost else start


def _with_adverbs(words: Wording, action: range, taken: Container[int]) -> range:
    """ "Shall not knowingly sell" forbids less than "shall not sell"."""
    i = action.start - 1
    is_own = is_adverb(words[i]) and words[i] != "only" and i not in taken
    is_alone = words[i - 1] in MODALS | {"not", "to", "be", "and"} or i - 1 in words.markers
    return range(i, action.stop) if is_own and is_alone and words[i - 2][-2:] != "ly" else action


def _with_only(words: Wording, action: range) -> range:
    """Without its "only", "shall only sell to doctors" would be a duty to sell."""
    i = action.start - 1
    while words[i] in _LINKS:
        i -= 1
    follows_modal = words[i - 1] in MODALS | _LINKS | {"can", "is", "are"}
    return range(i, action.stop) if follows_modal and words[i] in ONLY else action


def _is_open(words: Wording, stop: int) -> bool:
    """Whether the word before `stop` calls for the next."""
    last, word = words[stop - 1], words[stop]
    count = words[stop - 4] if last == ")" else last  # "once (1) a month"
    if count in ("once", "twice") and word in ("a", "per", "each"):
        return True
    if _is_pronoun(words, stop):
        return False
    return last in _NEEDS_MORE or (last, word) in _BOUND_PAIRS or (last[-2:], word) == ("ed", "by")


def _dangles(words: Wording, part: range) -> bool:
    last, following = words[part[-1]], words[part.stop]
    is_end = words.is_stop(part.stop) or following in (",", ")")
    is_end |= following in JOINERS and last not in ("any", "all", "each", "her")
    is_whole = len(part) > 1 and (is_end and last in _MAY_END or _is_pronoun(words, part.stop))
    return last in _NEEDS_MORE and not is_whole


def _is_pronoun(words: Wording, stop: int) -> bool:
    """Whether "the other" or "each other" ends at `stop`, with no noun to come."""
    has_noun = words.is_word(stop) and not words.is_stop(stop) and words[stop] not in _OPENS_PHRASE
    return words[stop - 1] == "other" and words[stop - 2] in ("the", "each") and not has_noun


def _phrase_end(
    words: Wording, part: range, starts: Container[int], triggers: Container[int]
) -> int:
    stop = max([part.stop, *(words.closes[i] + 1 for i in part if i in words.closes)])
    if any(i in triggers for i in range(part.stop, stop)):
        return min(i for i in part if words.closes.get(i, 0) >= part.stop)
    for _ in range(_LONGEST):
        is_open = _is_open(words, stop) or stop == part.start + 1 and words[part.start] == "once"
        if words.is_stop(stop) or stop in triggers or stop in starts and not is_open:
            break
        is_inside = words.is_word(stop - 1) and not _opens_phrase(words[stop])
        is_inside &= not is_adverb(words[stop - 1])
        if is_open and stop in words.closes:
            stop = words.closes[stop] + 1
        elif (
            words[stop] in ("-", "'s", "’s", "%") or words.is_word(stop) and (is_open or is_inside)
        ):
            stop += 1
        else:
            break
    return stop


def _opens_phrase(word: str) -> bool:
    return word in _OPENS_PHRASE or len(word) > 5 and word.endswith(("ing", "ed", "ly"))
