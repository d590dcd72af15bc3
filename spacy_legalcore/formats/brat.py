"""brat's standoff format: NAME.txt holds the text, and NAME.ann its annotations."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..annotations.events import EVENT_LABEL
from ..errors import FormatError
from . import brat_duties
from .files import read_text
from .ledger import Ledger
from .standoff import DutyOffsets, Mention, Offsets, Standoff, squeeze, trim

_RELATION = "Coreference"
# Both are matched against a type's words in lower case: "not coreferent" for "NotCoreferent".
_COREFERENCE_TYPE = re.compile(
    r"coref|co refer|^(?:equiv\w*|ident(?:ity|ical)?|same)(?: ?(?:as|to|with|events?|relation))*$"
)
_DENIED_TYPE = re.compile(
    r"\b(?:no[nt]?|never|un|anti|neg|negative|negated|false|distinct|different|partial(?:ly)?|near"
    r"|quasi|sub|maybe|possibl[ey]|uncertain)(?:\b|coref|same|equiv|ident|event)"
)
_LINES = {
    "T": re.compile(
        r"(\S+)\s+(\S+) ([0-9]{1,12} [0-9]{1,12}(?:;[0-9]{1,12} [0-9]{1,12})*)(?:\s(.*))?"
    ),
    "E": re.compile(r"(\S+)\s+([^\s:]+):(\S+)((?:\s+\S+)*)"),
    "R": re.compile(r"\S+\s+(\S+)\s+[^\s:]+:(\S+)\s+[^\s:]+:(\S+)"),
    "*": re.compile(r"\*\s+(\S+)((?:\s+\S+){2,})"),
}
_TOPIC = re.compile(rf"[AM]\S*\s+{brat_duties.TOPIC}\s+(\S+)\s+(\S+)")
_UNUSED = {"A": "attributes", "M": "attributes", "N": "normalisations", "#": "notes"}


class _TextBound(NamedTuple):
    label: str
    fragments: list[Offsets]
    wording: str
    line: int


@dataclass
class _Annotations:
    """The lines of an .ann file. `joined` holds the ids that a line says corefer."""

    spans: dict[str, _TextBound] = field(default_factory=dict)
    triggers: dict[str, tuple[str, int]] = field(default_factory=dict)
    joined: list[tuple[list[str], int]] = field(default_factory=list)
    duties: dict[str, brat_duties.Event] = field(default_factory=dict)
    topics: dict[str, tuple[str, int]] = field(default_factory=dict)


def read(path: Path, ledger: Ledger) -> Iterator[Standoff]:
    """Read a document, given either of its files."""
    text_path, path = _sibling(path, ".txt"), _sibling(path, ".ann")
    annotations = _parse(path, ledger)
    text, shift = _counted_text(text_path, path, annotations.spans)
    clusters = _find_clusters(annotations, path)

    def locate(name: str) -> Offsets | None:
        """None if the annotation has a gap."""
        span = annotations.spans[name]
        fragments = sorted((max(start - shift, 0), end - shift) for start, end in span.fragments)
        start, end = trim(text, fragments[0][0], fragments[-1][1])
        if start == end:
            raise FormatError(f"{name!r} holds no words.", path, span.line)
        has_gap = any(text[left[1] : right[0]].strip() for left, right in pairwise(fragments))
        return None if has_gap else (start, end)

    mentions = []
    for name, span in annotations.spans.items():
        if span.label in brat_duties.TYPES or not ledger.accepts(span.label):
            continue
        if (offsets := locate(name)) is None:
            ledger.unsupported("discontinuous", f"{span.wording!r} has a gap", path, span.line)
        else:
            mentions.append(Mention(*offsets, clusters[name], span.label, span.line))
    duties = _read_duties(annotations, locate, path, ledger)
    # brat does not say what was looked for. A kind that a file lacks must not teach "none".
    has_events = bool(mentions or not duties)
    yield Standoff(path.stem, text, mentions, duties=duties or None, has_events=has_events)


def settle_empty_documents(standoffs: Sequence[Standoff]) -> None:
    """A document with no annotation at all has none of the kinds that the others have."""
    if any(standoff.duties for standoff in standoffs):
        has_events = any(standoff.mentions for standoff in standoffs)
        for standoff in standoffs:
            if not (standoff.mentions or standoff.duties):
                standoff.duties, standoff.has_events = [], has_events


def trigger_types(paths: Iterable[Path]) -> set[str]:
    """The types that the files use as brat events. Beside those, the others are entities."""
    files = [_parse(_sibling(path, ".ann"), Ledger()) for path in paths]
    return {
        file.spans[trigger].label
        for file in files
        for trigger, _ in file.triggers.values()
        if trigger in file.spans
    }


def render(standoff: Standoff, ledger: Ledger) -> dict[str, str]:
    """The document's two files, by extension."""
    lines: list[str] = []

    @cache
    def text_bound(label: str, span: Offsets) -> str:
        # An annotation is one line, so brat cuts it into fragments at line breaks.
        parts = list(re.finditer(r"\S+(?: +\S+)*", standoff.text[slice(*span)]))
        offsets = ";".join(f"{span[0] + part.start()} {span[0] + part.end()}" for part in parts)
        name = f"T{len(lines) + 1}"
        lines.append(f"{name}\t{label} {offsets}\t{' '.join(part[0] for part in parts)}")
        return name

    names = {}
    for mention in standoff.mentions:
        label = _type_name(mention.label)
        ledger.count("mention types respelled", label != mention.label)
        names[mention] = text_bound(label, (mention.start, mention.end))
    duties = standoff.duties or []
    ledger.count("scores left out", sum(duty.score is not None for duty in duties))
    events = list(brat_duties.render(duties, text_bound))
    lines += events
    links = sorted(pair for cluster in standoff.clusters for pair in pairwise(cluster))
    for i, (antecedent, mention) in enumerate(links, 1):
        lines.append(f"R{i}\t{_RELATION} Arg1:{names[mention]} Arg2:{names[antecedent]}")
    return {".txt": standoff.text, ".ann": "".join(f"{line}\n" for line in lines)}


def render_configuration(standoffs: Iterable[Standoff]) -> str:
    """annotation.conf, without which brat would not let anybody add an annotation."""
    labels = sorted({_type_name(m.label) for s in standoffs for m in s.mentions} | {EVENT_LABEL})
    relation = f"{_RELATION}\tArg1:<ENTITY>, Arg2:<ENTITY>"
    own = {"entities": labels, "relations": [relation]}
    sections = (
        "\n".join([f"[{name}]", *own.get(name, ()), *lines, ""])
        for name, lines in brat_duties.configuration().items()
    )
    return "\n".join(sections)


def _type_name(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label)


def _sibling(path: Path, suffix: str) -> Path:
    for candidate in (path, path.with_suffix(suffix), path.with_suffix(suffix.upper())):
        if candidate.suffix.lower() == suffix and candidate.is_file():
            return candidate
    raise FormatError(f"brat needs {path.stem}{suffix} beside this file.", path)


def _parse(path: Path, ledger: Ledger) -> _Annotations:
    annotations = _Annotations()
    for number, raw_line in enumerate(read_text(path).split("\n"), 1):
        if not (line := raw_line.strip()):
            continue
        kind = line[0]
        if topic := _TOPIC.fullmatch(line):
            annotations.topics[topic[1]] = (topic[2], number)
            continue
        if kind in _UNUSED:
            ledger.count(f"brat {_UNUSED[kind]} left out")
            continue
        if kind not in _LINES or not (match := _LINES[kind].fullmatch(line)):
            raise FormatError(f"This is not a brat annotation: {line[:60]!r}.", path, number)
        named = (annotations.spans, annotations.triggers, annotations.duties)
        if kind in "TE" and any(match[1] in ids for ids in named):
            raise FormatError(f"The id {match[1]!r} is used twice.", path, number)
        if kind == "T":
            edges = list(map(int, re.split("[ ;]", match[3])))
            fragments = list(zip(edges[::2], edges[1::2], strict=True))
            annotations.spans[match[1]] = _TextBound(match[2], fragments, match[4] or "", number)
        elif kind == "E" and match[2] in brat_duties.EVENT_TYPES:
            event = brat_duties.Event(match[2], match[3], match[4].split(), number)
            annotations.duties[match[1]] = event
        elif kind == "E":
            annotations.triggers[match[1]] = (match[3], number)
            ledger.count("brat event arguments left out", len(match[4].split()))
        else:
            words = _type_words(match[1])
            says_same = _COREFERENCE_TYPE.search(words)
            if _DENIED_TYPE.search(words) or not (says_same or kind == "*"):
                ledger.count(f"relations of type {match[1]!r} left out")
                continue
            ledger.count(f"equivalences of type {match[1]!r} read as coreference", not says_same)
            annotations.joined.append((" ".join(match.groups()[1:]).split(), number))
    ledger.count("brat attributes left out", len(annotations.topics.keys() - annotations.duties))
    return annotations


def _type_words(label: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", label)).lower()


def _read_duties(
    annotations: _Annotations, locate: Callable[[str], Offsets | None], path: Path, ledger: Ledger
) -> list[DutyOffsets]:
    unused = {name for name, span in annotations.spans.items() if span.label in brat_duties.TYPES}

    def use(name: str, line: int) -> Offsets:
        if name not in annotations.spans:
            raise FormatError(f"No text annotation has the id {name!r}.", path, line)
        if (offsets := locate(name)) is None:
            message = f"{name!r} has a gap, but each part of a duty is one stretch of text."
            raise FormatError(message, path, annotations.spans[name].line)
        unused.discard(name)
        return offsets

    duties = []
    for name, event in annotations.duties.items():
        trigger = annotations.spans.get(event.trigger)
        if trigger is not None and trigger.label != event.label:
            message = f"The duty is a {event.label}, but its trigger a {trigger.label}."
            raise FormatError(message, path, event.line)
        duties.append(brat_duties.read(event, annotations.topics.get(name), use, path, ledger))
    ledger.count("parts that belong to no duty left out", len(unused))
    return duties


def _counted_text(text_path: Path, path: Path, spans: dict[str, _TextBound]) -> tuple[str, int]:
    """The text that the offsets count, and 1 if they also count a byte-order mark before it.

    brat counts that mark and carriage returns, but git and editors add them afterwards too.
    The words that each annotation quotes tell which happened.
    """
    verbatim = read_text(text_path, verbatim=True)
    bare = verbatim.removeprefix("\ufeff")
    misfits = {}
    for text in (verbatim, bare, bare.replace("\r\n", "\n")):
        misfits[text] = [name for name, span in spans.items() if not _fits(span, text)]
    best = min(misfits, key=lambda text: len(misfits[text]))
    if misfits[best]:
        span = spans[misfits[best][0]]
        found = " ".join(best[start:end] for start, end in span.fragments)
        raise FormatError(
            f"The annotation quotes {span.wording[:60]!r}, but at its offsets {text_path.name} has "
            f"{found[:60]!r}. Was the text edited after it was annotated?",
            path,
            span.line,
        )
    return best.removeprefix("\ufeff"), int(best.startswith("\ufeff"))


def _fits(span: _TextBound, text: str) -> bool:
    found = "".join(text[start:end] for start, end in span.fragments)
    inside = all(start <= end <= len(text) for start, end in span.fragments)
    return inside and squeeze(found) == squeeze(span.wording)


def _find_clusters(annotations: _Annotations, path: Path) -> dict[str, str]:
    """The id of one member of its cluster, for each text-bound annotation."""
    parents = {name: name for name in annotations.spans}

    def root(name: str, line: int) -> str:
        name, line = annotations.triggers.get(name, (name, line))
        if name not in parents:
            raise FormatError(f"No annotation has the id {name!r}.", path, line)
        while parents[name] != name:
            parents[name] = parents[parents[name]]
            name = parents[name]
        return name

    for trigger, line in annotations.triggers.values():
        root(trigger, line)
    for names, line in annotations.joined:
        for left, right in pairwise(names):
            parents[root(right, line)] = root(left, line)
    return {name: root(name, span.line) for name, span in annotations.spans.items()}
