"""No part of a duty ends in mid-phrase, as "Upon" and "once (" do."""

from collections.abc import Container

from .wording import JOINERS, MODALS, PREPOSITIONS, RELATIVES, SUBORDINATORS, Row, Wording, word_set

_NEEDS_MORE = (PREPOSITIONS | RELATIVES | SUBORDINATORS) - {"provided", "so", "once"}
_NEEDS_MORE |= word_set("the an any each every such its their his her all no other not is are be")
_NEEDS_MORE |= word_set("has 's ’s - / #")
_OPENS_PHRASE = (PREPOSITIONS | RELATIVES | SUBORDINATORS | JOINERS | MODALS) - {"of", "than"}
_OPENS_PHRASE |= word_set("including then the a an is are")
_BOUND_PAIRS = {("time", "to"), ("order", "to"), ("order", "for"), ("forth", "in"), ("based", "on")}
_BOUND_PAIRS |= {(noun, "(") for noun in ("once", "clause", "clauses", "paragraph", "section")}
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
            # "But not during May" is the reverse of "during May".
            lead = words[part.start - 2], words[part.start - 1]
            is_reversed = lead[1] == "except" or lead in (("but", "not"), ("and", "not"))
            joined.append(range(part.start - is_reversed, part.stop))
        return [*filter(None, map(finish, joined))]

    action = finish(row.action) or row.action
    action = range(min(action.start, row.trigger.start), max(action.stop, row.trigger.stop))
    if row.modality in ("obligation", "permission"):
        action = _with_only(words, action)
    return row._replace(
        action=action, conditions=finished(row.conditions), times=finished(row.times)
    )


def without_dangling(words: Wording, part: range) -> range:
    while part and _dangles(words, part):
        part = range(part.start, words.trimmed(part[:-1]).stop if len(part) > 1 else part.start)
    return part


def _with_only(words: Wording, action: range) -> range:
    """Without its "only", "shall only sell to doctors" would be a duty to sell."""
    i = action.start - 1
    while words[i] in _LINKS:
        i -= 1
    follows_modal = words[i - 1] in MODALS | _LINKS | {"can", "is", "are"}
    return range(i, action.stop) if follows_modal and words[i] in ("only", "solely") else action


def _is_open(words: Wording, stop: int) -> bool:
    """Whether the word before `stop` calls for the next."""
    last, word = words[stop - 1], words[stop]
    count = words[stop - 4] if last == ")" else last  # "once (1) a month"
    if count in ("once", "twice") and word in ("a", "per", "each"):
        return True
    return last in _NEEDS_MORE or (last, word) in _BOUND_PAIRS or (last[-2:], word) == ("ed", "by")


def _dangles(words: Wording, part: range) -> bool:
    """A preposition may end a clause: "the goods paid for."."""
    is_end = words.is_stop(part.stop) or words[part.stop] in (",", *JOINERS)
    is_stranded = is_end and len(part) > 1 and words[part[-1]] in PREPOSITIONS | {"be", "is", "not"}
    return words[part[-1]] in _NEEDS_MORE and not is_stranded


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
