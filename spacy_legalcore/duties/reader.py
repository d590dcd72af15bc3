"""From a Doc's mentions to their duties."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span

from ..duty_annotations import Deadline, Duty
from .acts import Act, Range
from .clauses import ClauseReader
from .deadlines import Limit
from .parties import find_agent, find_doer
from .words import Words


def find_duties(doc: Doc, mentions: Sequence[Span], headings: Sequence[Span]) -> Iterator[Duty]:
    """Yield a duty for each mention that has a modality, a party or a deadline."""
    words = Words(doc, [(heading.start, heading.end) for heading in headings])
    acts = ClauseReader(words).read()
    positions = words.at_tokens([mention.start for mention in mentions])
    for mention, i in zip(mentions, positions, strict=True):
        act = acts.get(i)
        if act is None:
            modality, party, limit = _noun_modality(words, i), find_doer(words, i), None
        else:
            modality = act.modality
            party = find_agent(words, i) if act.passive and not act.is_cue else act.subject
            limit = _limit(act, modality)
        if modality or party or limit:
            yield Duty(
                mention,
                modality,
                party and _span(doc, words, party),
                limit and _deadline(doc, words, limit),
            )


def _noun_modality(words: Words, i: int) -> str | None:
    """ "In the event of a material breach" is a condition without a verb."""
    tags, texts = words.tags, words.texts
    cue = tags.rfind("ip", i - 6, i)
    if cue < 0 or texts[cue] not in ("event", "case") or tags[i + 1] in "NvC":
        return None
    return "condition" if not tags[cue + 2 : i].strip("dNvPCX'&") else None


def _limit(act: Act, modality: str | None) -> Limit | None:
    if act.is_cue:
        return None
    limits = [limit for limit in (act.limit, act.fronted) if limit]
    for limit in sorted(limits, key=lambda limit: limit.obligations_only):
        if modality == "obligation" or not limit.obligations_only:
            return limit
    return None


def _span(doc: Doc, words: Words, bounds: Range) -> Span:
    return Span(doc, words.starts[bounds[0]], words.ends[bounds[1] - 1])


def _deadline(doc: Doc, words: Words, limit: Limit) -> Deadline:
    start = None if limit.origin is None else _span(doc, words, (limit.origin, limit.end))
    span = _span(doc, words, (limit.start, limit.end))
    return Deadline(span, limit.amount, limit.unit, limit.day_type, start)
