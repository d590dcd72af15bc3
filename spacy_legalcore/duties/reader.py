"""From a Doc's mentions to their duties."""

import re
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span

from ..annotations.duties import Duty
from ..annotations.duty_agreement import agree_with_duties
from ..annotations.mention_readings import Deadline, Extent, Reading
from .acts import ANSWERABLE, Act, Range, find_modality, needs_no_actor
from .deadlines import Limit
from .parties import find_agent, find_doer
from .scanner import Scanner
from .tokens import Tokens
from .unmerging import unmerge

# What may follow "in the event of" before its noun.
_MODIFIERS = re.compile(r"[dNvPCX']{0,4}(?:[,&]{1,2}[NvP]{0,3}){0,3}")
_MAX_PRONOUN_REACH = 40


def find_duties(
    doc: Doc, mentions: Iterable[Span], headings: Iterable[Span], duties: list[Duty] | None = None
) -> list[Reading]:
    """What the rules say of the Doc's mentions. Where it has `doc._.duties`, those prevail."""
    return agree_with_duties(doc, _apply_rules(doc, mentions, headings), duties)


def _apply_rules(doc: Doc, mentions: Iterable[Span], headings: Iterable[Span]) -> Iterator[Reading]:
    """Yield a duty for each mention that has a modality, a party or a deadline."""
    plain, owners = unmerge(doc)
    words = Tokens(plain, headings)

    def merged(first: int, last: int) -> Extent:
        return Extent(owners[first], owners[last] + 1) if owners else Extent(first, last + 1)

    def extent(start: int, end: int) -> Extent:
        return merged(words.starts.item(start), words.ends.item(end - 1) - 1)

    def deadline(limit: Limit) -> Deadline:
        origin = None if limit.origin is None else extent(limit.origin, limit.end)
        whole = extent(limit.start, limit.end)
        return Deadline(whole, limit.amount, limit.unit, limit.day_type, origin)

    acts = Scanner(words).scan()
    # "Payment is due within ten days" is a deadline for the payment.
    due = {act.topic: act.limit for act in acts.values() if act.lemma in ("due", "payable")}
    tokens = words.find_tokens(mentions)
    positions = words.find_words(tokens)
    for start, stop, first, last in zip(*tokens.tolist(), *positions.tolist(), strict=True):
        act = acts.get(first) or acts.get(last)
        if act is None and words.tags[last] == "P":
            modality, party, limit = None, find_agent(words, last), None
        elif act is None:
            modality, limit = _noun_modality(words, last), due.get(last)
            has_owner = "its" in words.texts[last - 5 : last]
            party = find_doer(words, last, _owner(words, acts, last) if has_owner else None)
        else:
            modality = find_modality(act, words.texts)
            is_passive = act.passive and (act.is_cue or act.lemma not in ANSWERABLE)
            party = find_agent(words, act.at) if is_passive else act.subject
            limit = _limit(words, act, modality)
        if modality or party or limit:
            yield Reading(
                merged(start, stop), modality, party and extent(*party), limit and deadline(limit)
            )


def _owner(words: Tokens, acts: dict[int, Act], i: int) -> Range | None:
    """Whom an "its" before word `i` stands for: the subject of the last verb."""
    for j in range(i - 1, max(i - _MAX_PRONOUN_REACH, 0), -1):
        if words.tags[j] == ".":
            break
        if j in acts and (acts[j].subject or acts[j].form in "VS"):
            return acts[j].subject
    return None


def _noun_modality(words: Tokens, i: int) -> str | None:
    """The noun in "in the event of a material breach" is a condition without a verb."""
    tags = words.tags
    cue = tags.rfind("ip", i - 10, i)
    if (
        cue < 0
        or words.texts[cue] not in ("event", "case")
        or tags[i + 1] in "NvC"
        or tags[i] in "GX"
    ):
        return None
    return "condition" if _MODIFIERS.fullmatch(tags, cue + 2, i) else None


def _limit(words: Tokens, act: Act, modality: str | None) -> Limit | None:
    if not (act.limit or act.fronted) or act.is_cue:
        return None
    is_unruled = modality is None and act.form == "V" and act.lemma != "receive"
    if is_unruled and needs_no_actor(act, words.texts):
        return None
    limits = [limit for limit in (act.limit, act.fronted) if limit]
    for limit in sorted(limits, key=lambda limit: limit.obligations_only):
        if modality == "prohibition" and words.texts[limit.start] == "within":
            continue  # how long the ban lasts
        is_caused = act.governor is not None and act.governor.mood == "obligation" and not act.mood
        if modality == "obligation" or is_caused or not limit.obligations_only:
            return limit
    return None
