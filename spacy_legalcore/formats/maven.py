"""MAVEN-ERE's JSONL: a document to a line, with mentions at token offsets in their sentence.

In LegalCore's variant, `tokens` is one list, and an offset is the first token's place in it.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..annotations.events import EVENT_LABEL
from ..errors import FormatError
from .json_lines import check_encodable, get_field, read_json_lines
from .ledger import Ledger
from .standoff import Mention, Offsets, Standoff, join_words, locate_words, squeeze, trim

_TEMPORAL = ("BEFORE", "OVERLAP", "CONTAINS", "SIMULTANEOUS", "ENDS-ON", "BEGINS-ON")
_UNUSED = ("TIMEX", "temporal_relations", "causal_relations", "subevent_relations")


def read(path: Path, ledger: Ledger) -> Iterator[Standoff]:
    return read_json_lines(path, _read_document, ledger)


def render(standoff: Standoff, ledger: Ledger) -> str:
    text = standoff.text
    sentences = _join_crossed_sentences(standoff)
    firsts, lasts = {}, {}
    for sent_id, sentence in enumerate(sentences):
        for i, (start, end) in enumerate(sentence):
            firsts[start], lasts[end] = (sent_id, i), i + 1
    events = []
    numbers = {mention: number for number, mention in enumerate(standoff.mentions)}
    for cluster in standoff.clusters:
        label = cluster[0].label
        ledger.count("mention types left out", sum(m.label != label for m in cluster))
        mentions = [
            {
                "id": f"{standoff.name}-{mention.start}",
                # Not in MAVEN-ERE: LegalCore's loader names a mention by it.
                "singleton_id": f"E{numbers[mention]}",
                "trigger_word": standoff.wording(mention),
                "sent_id": firsts[mention.start][0],
                "offset": [firsts[mention.start][1], lasts[mention.end]],
            }
            for mention in cluster
        ]
        event_id = f"EVENT_{standoff.name}-{cluster[0].cluster}"
        events.append({"id": event_id, "type": label, "mention": mentions})
    record = {
        "id": standoff.name,
        "title": standoff.name,
        # Not in MAVEN-ERE: it keeps the spacing between sentences.
        "text": text,
        "sentences": [text[sentence[0][0] : sentence[-1][1]] for sentence in sentences],
        "tokens": [[text[start:end] for start, end in sentence] for sentence in sentences],
        "events": events,
        "TIMEX": [],
        "temporal_relations": {relation: [] for relation in _TEMPORAL},
        "causal_relations": {"CAUSE": [], "PRECONDITION": []},
        "subevent_relations": [],
    }
    return json.dumps(record) + "\n"


def _join_crossed_sentences(standoff: Standoff) -> list[list[Offsets]]:
    """A mention has one sentence, so two sentences that share a mention become one."""
    inside = {i for mention in standoff.mentions for i in range(mention.start + 1, mention.end)}
    sentences: list[list[Offsets]] = []
    for sentence in standoff.sentences or []:
        if sentence[0][0] not in inside:
            sentences.append([])
        sentences[-1] += sentence
    return sentences


def _read_document(record: Any, default_name: str, line: int, ledger: Ledger) -> Standoff:
    tokens = get_field(record, "tokens", list)
    is_flat = bool(tokens) and all(isinstance(token, str) for token in tokens)
    words = [tokens] if is_flat else tokens
    if not all(isinstance(s, list) and all(isinstance(w, str) for w in s) for s in words):
        raise FormatError('"tokens" should be a list of words, or a list of such lists.')
    words = [[word.strip() for word in sentence] for sentence in words]
    text, sentences = _find_text(record, words)
    if "events" not in record and "event_mentions" in record:
        ledger.count("documents without clusters, read as if nothing coreferred")
        events = [
            {"type": get_field(mention, "type", str, EVENT_LABEL), "mention": [mention]}
            for mention in get_field(record, "event_mentions", list)
        ]
    else:
        events = get_field(record, "events", list)
    all_tokens = [token for sentence in sentences for token in sentence]
    mentions = []
    for cluster, event in enumerate(events):
        label = get_field(event, "type", str, "") or EVENT_LABEL
        for mention in get_field(event, "mention", list):
            scope = all_tokens
            if not is_flat and get_field(mention, "sent_id", int, -1) != -1:
                if not 0 <= mention["sent_id"] < len(sentences):
                    raise FormatError(f"There is no sentence {mention['sent_id']}.")
                scope = sentences[mention["sent_id"]]
            if ledger.accepts(label):
                mentions.append(Mention(*_locate(mention, scope, text), str(cluster), label, line))
    for key in _UNUSED:
        value = record.get(key)
        groups = value.values() if isinstance(value, dict) else [value]
        ledger.count(f"{key} left out", sum(len(g) for g in groups if isinstance(g, list)))
    name = str(record.get("id", "")) or default_name
    check_encodable(name, text, *(mention.label for mention in mentions))
    if is_flat:
        return Standoff(name, text, mentions)
    whole = ([(start, end) for start, end in sentence if start < end] for sentence in sentences)
    return Standoff(name, text, mentions, [sentence for sentence in whole if sentence])


def _find_text(record: dict[str, Any], words: list[list[str]]) -> tuple[str, list[list[Offsets]]]:
    """The text in its own spacing if the record has that, or else the tokens with spaces."""
    lines = record.get("sentences")
    joined = "\n".join(map(str, lines)) if isinstance(lines, list) else None
    for text in (record.get("text"), joined):
        if isinstance(text, str) and (located := locate_words(text, words)) is not None:
            return text, located
    text = join_words(words)
    return text, locate_words(text, words) or []


def _locate(mention: Any, tokens: list[Offsets], text: str) -> Offsets:
    first = mention.get("offset") if isinstance(mention, dict) else None
    if type(first) is int:
        offset = [first, _end_of_trigger(mention, first, tokens, text)]
    else:
        offset = get_field(mention, "offset", list)
    if [*map(type, offset)] != [int, int] or not 0 <= offset[0] < offset[1] <= len(tokens):
        raise FormatError(f"The offset {offset} is not [start, end] within {len(tokens)} tokens.")
    start, end = tokens[offset[0]][0], tokens[offset[1] - 1][1]
    found = text[start:end]
    trigger = get_field(mention, "trigger_word", str, found).strip()
    if trigger and squeeze(trigger).casefold() == squeeze(found).casefold():
        return trim(text, start, end)
    # Tokens that were cut at spaces carry their punctuation.
    if trigger and trigger in found:
        return start + found.index(trigger), start + found.index(trigger) + len(trigger)
    raise FormatError(f"The trigger is {trigger[:60]!r}, but offset {offset} has {found[:60]!r}.")


def _end_of_trigger(mention: Any, first: int, tokens: list[Offsets], text: str) -> int:
    """As many tokens as the trigger's characters need."""
    missing, end = len(squeeze(get_field(mention, "trigger_word", str, ""))), first
    while missing > 0 and 0 <= end < len(tokens):
        missing -= len(squeeze(text[slice(*tokens[end])]))
        end += 1
    return max(end, first + 1)
