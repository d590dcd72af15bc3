"""From what a sentence says of causes and rights to the duties in it that are meant."""

import re
from collections.abc import Mapping, Sequence

from spacy.tokens import Span

from ..annotations.causes import TerminationRight
from ..annotations.duties import Duty
from ..models.lexicon import look_up
from ..quantities.notices import read_notice

_ENDS = re.compile(r"(?i)\b(?:terminat|cancel|resci|resign|dismiss|discharg|withdraw|revok|end\b)")
_OUTLASTS = re.compile(r"(?i)(?:(?:year|month|day)s?\W+(?:there)?after|following|ceas|separat)")
_NEW_CLAUSE = re.compile(r"(?i);|\b(?:provided|but|however|and\s+(?:if|upon|in\s+the\s+event))\b")
_IN_LIST = re.compile(r":|\((?:a|i|1)\)")
_FOR_CAUSE = re.compile(r"(?i)\bfor\W+(?:(?:good|just)\s+)?cause\b")
_NO_CAUSE = re.compile(
    r"(?i)\bwithout\W+(?:\w+\W+){0,2}(?:cause|reason)|\b(?:any|no)\s+(?:other\s+)?(?:reason|cause)"
    r"|\bconvenience|\bat[\s-]+will\b|\b(?:than|not|except)\s+for\W+cause|\bcause\W+or\s+"
    r"(?:otherwise|not|without)\b"
)
_BREAKS = {
    *("and", "or", "but", "if", "unless", "then", "which", "that", "who", "shall", "will", "may"),
    *("must", "within", "before", "after", "prior", "following", "upon", "provided", "including"),
}
_DANGLING = {"of", "to", "the", "a", "an", "any", "this", "by", "for", "in", "is"} | _BREAKS
_END_OF = re.compile(r"(?i)\b(?:end|expir\w+) of(?: the)?$")
_ITEM_LABEL = re.compile(r"[\w.]+(?:\(\w{1,4}\))+")
_CLOSES = re.compile(r"[\w)\]%]")
_WORD, _MOST_ADDED = re.compile(r"[-\w\s/]|['’]s"), 20
# Past this, a sentence is a table or a text without full stops, and only near duties are meant.
_MOST = 12


def effects_among(duties: Sequence[Duty], event: Span) -> list[Duty]:
    """The duties that have the event in a condition or a time, and those that it introduces."""
    duties = sorted(duties, key=lambda duty: abs(duty.trigger.start - event.start))[:_MOST]

    def holds(span: Span) -> bool:
        return span.start < event.end and event.start < span.end

    def is_introduced(duty: Duty) -> bool:
        between = event.doc[event.end : min(duty.trigger.start, event.end + 300)].text
        turn = _NEW_CLAUSE.search(between)
        return not turn or bool(_IN_LIST.search(between, 0, turn.start()))

    chosen = [duty for duty in duties if any(map(holds, duty.conditions + duty.times))]
    if all(duty.trigger.start >= event.end for duty in duties):
        chosen = [duty for duty in duties if duty in chosen or is_introduced(duty)]
    return chosen or [duty for duty in duties if holds(duty.action)] or duties[:1]


def speaks_of_ending(event: Span) -> bool:
    """An expiry reads much like a termination, which would bring every right in as a source."""
    near = event.doc[max(event.start - _MOST, 0) : event.end + _MOST].text
    return bool(_ENDS.search(near) or _OUTLASTS.search(near))


def whole_phrase(duties: Sequence[Duty], event: Span) -> Span:
    """The event's words, out to the ends of their phrase. In a condition, that is its clause."""
    doc, start, end = event.doc, event.start, event.end
    parts = [own for duty in duties for own in (duty.party, duty.trigger) if own]
    clauses = [own for duty in duties for own in duty.conditions + duty.times]
    walls = {0, len(doc), *(own.start for own in parts + clauses), *(own.end for own in clauses)}
    is_in_clause = any(own.start < end < own.end for own in clauses)

    def is_word(i: int) -> bool:
        return doc[i].lower_ not in _BREAKS and bool(_WORD.match(doc[i].text))

    def is_open(i: int) -> bool:
        return i not in walls and not doc[i].is_sent_start and abs(i - event.end) < _MOST_ADDED

    while is_open(end) and is_word(end):
        is_tied = not doc[end].is_stop or doc[end].lower_ in ("of", "'s", "’s")
        if not (is_in_clause or is_tied or doc[end - 1].lower_ in _DANGLING):
            break
        end += 1
    while (
        is_open(start) and is_word(start - 1) and not (doc[start - 1].is_stop or doc[start].is_stop)
    ):
        start -= 1
    if doc[end - 1].lower_ == "term" and (
        lead := _END_OF.search(doc[max(start - 6, 0) : start].text)
    ):
        start -= len(lead[0].split())
    while end - start > 1 and (
        doc[end - 1].text in _DANGLING or not _CLOSES.search(doc[end - 1].text)
    ):
        end -= 1
    # Tokenizers cut "Section 6(a)" in different places.
    tail = doc[end - 1 : end + _MOST_ADDED]
    if (label := _ITEM_LABEL.match(tail.text)) and (
        whole := tail.char_span(0, label.end(), alignment_mode="expand")
    ):
        end = whole.end
    return doc[start + (doc[start].is_space and end - start > 1) : end]


def sources_among(duties: Sequence[Duty], event: Span, kind: str) -> list[Duty]:
    """Of the duties in a sentence that provides for an event, those that do."""
    if kind == "termination":
        return _ending(duties)[:_MOST]
    stems = _stems(event) | {look_up(kind).stem}
    shared = [
        (bool(stems & _stems(duty.trigger)), len(stems & _stems(duty.action)))
        for duty in duties[:_MOST]
    ]
    return [duty for duty, own in zip(duties, shared, strict=False) if own == max(shared)]


def find_rights(
    duties: Sequence[Duty], sentence: Span, grounds: Mapping[str, float]
) -> list[TerminationRight]:
    """grounds: Those that the sentence gives, with their scores."""
    ending = _ending(duties)[:_MOST]
    is_for_cause = _FOR_CAUSE.search(sentence.text) and not _NO_CAUSE.search(sentence.text)
    if is_for_cause and "convenience" in grounds:
        others = {ground: score for ground, score in grounds.items() if ground != "convenience"}
        grounds = others or {"breach": grounds["convenience"]}
    rights = []
    for ground, score in grounds.items():
        # Where a sentence gives two rights, the one without a condition needs no reason.
        fitting = [duty for duty in ending if bool(duty.conditions) != (ground == "convenience")]
        for duty in (fitting or ending)[:1]:
            notice = read_notice(sentence.text, ground, is_sole=len(grounds) == 1)
            rights.append(TerminationRight(duty, ground, notice, score))
    return rights


def _ending(duties: Sequence[Duty]) -> list[Duty]:
    """The duties that are most like a right to terminate."""
    ranked = [
        (
            2 * bool(_ENDS.search(duty.trigger.text))
            + bool(_ENDS.search(duty.action.text))
            + (duty.topic == "termination")
            + 2 * (duty.modality == "permission")
        )
        for duty in duties
    ]
    best = max([1, *ranked])
    return [duty for duty, rank in zip(duties, ranked, strict=True) if rank == best]


def _stems(span: Span) -> set[int]:
    return {look_up(token.text).stem for token in span if token.is_alpha and not token.is_stop}
