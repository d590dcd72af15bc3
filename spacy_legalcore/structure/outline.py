"""Putting headings and lists together into nested, labelled sections."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .contents import drop_contents
from .flat import shared_flat_text
from .headings import choose_headings
from .lists import ItemList, drop_parts_of_definitions, find_lists
from .markers import Kind, Marker, Place, find_markers
from .numbering import number_indented_lists
from .sentences import find_sentence_starts
from .titles import find_enclosed_title, find_title, find_unnumbered_titles

PREAMBLE, RECITALS, SIGNATURES = "Preamble", "Recitals", "Signatures"

_RECITALS = re.compile(
    r"(?<![^ \n])(?:(?P<title>R ?E ?C ?I ?T ?A ?L ?S?|W ?I ?T ?N ?E ?S ?S ?E ?T ?H|BACKGROUND"
    r"|PRELIMINARY STATEMENTS?|(?<![a-z,] )(?:Recitals?|Background|Witnesseth)(?=[:.\n]| [A-Z(]))\b"
    r"|(?:\(?[A1][.)] )?(?:WHEREAS|Whereas)\b)"
)
_AGREEMENT = re.compile(r"N(?:OW|ow),? (?i:therefore)")
_SIGNATURES = re.compile(r"I(?:N WITNESS (?:WHERE|THERE)OF|n [Ww]itness [Ww]hereof)")
_AFTER_TITLE = re.compile(r'"? ?[.:]?"?[ \n]?(?:--? )?')
# "3.2(b)" and "Exhibit A, 3(b)", but "Exhibit A, (b)" and "Preamble, (b)".
_TAKES_BRACKETS = re.compile(r"(?:.+, |Recital )?(?:[\dIVXL.]+|(?:\d+\.)?[A-Z](?:\.[\d.]+)?|.*\))")
# Its title may be centred on several lines, with blank ones between.
_ARTICLE_IN_CAPITALS = re.compile(r"ARTICLE \w+\.?\s[A-Z\s,;&'-]{1,200}\.?")
_JOINS_NEXT_ITEM = re.compile(r"[;,](?: and| or)?\s\Z")


class Section(NamedTuple):
    """A section's label and character offsets, and those of its heading if it has one."""

    label: str
    start: int
    end: int
    title: tuple[int, int] | None


class Structure(NamedTuple):
    sections: list[Section]
    sentence_starts: list[int]


@dataclass(slots=True)
class _Node:
    label: str
    start: int
    end: int
    body: int
    """Where the text after the number begins."""
    starts_sentence: bool = True
    may_have_title: bool = True
    title: tuple[int, int] | None = None


def find_structure(source: str) -> Structure:
    """Find the sections, outer before inner, and the sentence starts of a contract."""
    flat = shared_flat_text(source)
    text = flat.text
    if not text:
        return Structure([], [])
    markers = drop_contents(text, find_markers(text))
    number_indented_lists(flat, markers)
    headings = choose_headings(text, markers)
    nodes = _nest_headings(text, headings)
    body_start = nodes[0].start if nodes else len(text)
    if headings and headings[0].kind is not Kind.ATTACHMENT:
        nodes = _opening_parts(text, body_start, body_follows=True) + nodes
    else:
        nodes = _unnumbered_body(text, body_start) + nodes
    sentence_starts = sorted({*find_sentence_starts(text), *(node.start for node in nodes)})
    nodes += _list_items(text, nodes, markers, sentence_starts)
    nodes.sort(key=lambda node: (node.start, -node.end))
    _find_titles(text, nodes)

    sections = [
        Section(
            node.label,
            flat.locate_start(node.start),
            flat.locate_end(node.end),
            node.title
            and (flat.offsets.item(node.title[0]), flat.offsets.item(node.title[1] - 1) + 1),
        )
        for node in nodes
    ]
    starts = _fit_sentences(text, sentence_starts, nodes)
    return Structure(sections, [flat.locate_start(start) for start in starts])


def _nest_headings(text: str, headings: list[Marker]) -> list[_Node]:
    nodes: list[_Node] = []
    stack: list[tuple[Marker, _Node]] = []
    restarting = _restart_in_divisions(headings)
    for i, marker in enumerate(headings):
        while stack and not _contains(stack[-1][0], marker, restarting):
            stack.pop()[1].end = marker.start
        label = marker.name
        division = next((m for m, _ in reversed(stack) if m.kind is Kind.DIVISION), None)
        if division and marker in restarting:
            label = f"{division.name}{', ' if ' ' in division.name else '.'}{label}"
        if stack and stack[0][0].kind is Kind.ATTACHMENT:
            label = f"{stack[0][0].name}, {label}"
        node = _Node(label, marker.start, len(text), marker.end)
        nodes.append(node)
        stack.append((marker, node))
        following = headings[i + 1] if i + 1 < len(headings) else None
        end = following.start if following else len(text)
        if stack[0][0].kind is not Kind.ATTACHMENT and (
            signatures := _SIGNATURES.search(text, marker.end, end)
        ):
            while stack:
                stack.pop()[1].end = signatures.start()
            start = signatures.start()
            nodes.append(_Node(SIGNATURES, start, end, start, may_have_title=False))
    return nodes


def _restart_in_divisions(headings: list[Marker]) -> set[Marker]:
    """The sections whose number is ambiguous without that of their division."""
    restarting: set[Marker] = set()
    numbered: list[Marker] = []
    repeats, division = False, None
    for marker in [*headings, None]:
        if marker is None or marker.kind is Kind.ATTACHMENT:
            restarting.update(numbered if repeats else ())
            numbered, repeats, division = [], False, None
        elif marker.kind is Kind.DIVISION:
            division = marker
        elif division and (len(marker.number) == 1 or marker.number[:1] != division.number):
            repeats |= bool(numbered) and marker.number <= numbered[-1].number
            numbered.append(marker)
        elif division and numbered and numbered[-1].number == marker.number[:1]:
            numbered.append(marker)
    return restarting


def _contains(outer: Marker, inner: Marker, restarting: set[Marker]) -> bool:
    if outer.kind is Kind.ATTACHMENT or inner.kind is Kind.ATTACHMENT:
        return inner.kind is not Kind.ATTACHMENT
    if inner.kind is Kind.DIVISION:
        return outer.style in ("part", "chapter") and inner.style == "article"
    if outer.kind is Kind.DIVISION:
        # "5.1" after "Article 4" means that the heading of Article 5 is missing.
        return inner in restarting or not outer.name.isdigit() or inner.number[:1] == outer.number
    depth = len(outer.number)
    return len(inner.number) > depth and inner.number[:depth] == outer.number


def _unnumbered_body(text: str, end: int) -> list[_Node]:
    """The parts of a contract with no numbering. Its headings, if any, are cited by their words."""
    signatures = _SIGNATURES.search(text, 0, end)
    body_end = signatures.start() if signatures else end
    recitals = _RECITALS.search(text, 0, body_end)
    titles = find_unnumbered_titles(text, recitals.end() if recitals else 0, body_end)
    if len(titles) < 2:
        return _opening_parts(text, body_end, body_follows=False)
    nodes = _opening_parts(text, titles[0][0], body_follows=True)
    for title, (following, _) in pairwise([*titles, (body_end, body_end)]):
        nodes.append(_Node(text[slice(*title)], title[0], following, title[1], True, False, title))
    if signatures:
        nodes.append(_Node(SIGNATURES, body_end, end, body_end, may_have_title=False))
    return nodes


def _opening_parts(text: str, end: int, *, body_follows: bool) -> list[_Node]:
    """The preamble and the recitals, which lie before `end`."""
    recitals = _RECITALS.search(text, 0, end)
    nodes = []
    if recitals:
        if not body_follows and (agreement := _AGREEMENT.search(text, recitals.end(), end)):
            end = agreement.start()
        title = recitals.span("title") if recitals["title"] else None
        body = recitals.end() if title else recitals.start()
        nodes.append(_Node(RECITALS, recitals.start(), end, body, True, False, title))
        end = recitals.start()
    if end > 0 and (recitals or body_follows):
        nodes.insert(0, _Node(PREAMBLE, 0, end, 0, may_have_title=False))
    return nodes


def _list_items(
    text: str, nodes: list[_Node], markers: list[Marker], sentence_starts: list[int]
) -> list[_Node]:
    """The items in the text that each section has before its first subsection."""
    candidates = [
        marker
        for marker in markers
        if marker.kind is Kind.ITEM
        or (marker.name.isdigit() and marker.style in ("{}.", "{})") and marker.place > Place.PROSE)
    ]
    starts = [marker.start for marker in candidates]
    owners: list[_Node] = []
    covered = 0
    for node in [*nodes, _Node("", len(text), len(text), len(text))]:
        if covered < node.start:
            owners.append(_Node("", covered, node.start, covered))
        owners.append(node)
        covered = max(covered, node.end)
    items: list[_Node] = []

    def add(lists: list[ItemList], parent: str, end: int) -> None:
        # Only one list of a kind can be cited through its section: a set-out one, or the first.
        taken = {found.items[0].marker.name for found in lists if not found.run_in}
        for n, found in enumerate(lists, 1):
            first = found.items[0].marker
            if found.run_in and (len(found.items) == 1 or first.name in taken):
                add(found.items[0].lists if len(found.items) == 1 else [], parent, end)
                continue
            taken.add(first.name)
            limit = lists[n].items[0].marker.start if n < len(lists) else end
            ends = [item.marker.start for item in found.items[1:]]
            ends.append(min(limit, _end_of_list(text, found, sentence_starts)))
            for item, item_end in zip(found.items, ends, strict=True):
                marker = item.marker
                label = _item_label(parent, marker)
                is_set_out = marker.place >= Place.SENTENCE
                items.append(_Node(label, marker.start, item_end, marker.end, is_set_out))
                add(item.lists, label, item_end)

    for i, owner in enumerate(owners, 1):
        end = min(owner.end, owners[i].start) if i < len(owners) else owner.end
        inside = candidates[bisect_left(starts, owner.body) : bisect_left(starts, end)]
        if inside and owner.label != SIGNATURES:
            inside = drop_parts_of_definitions(text, inside, owner.body, end)
            add(find_lists(inside, sentence_starts), owner.label, end)
    return items


def _end_of_list(text: str, found: ItemList, sentence_starts: list[int]) -> int:
    """A list that is one sentence ends with it. Any other runs to the end of its section."""
    last = found.items[-1]
    start = last.marker.start
    if not found.run_in and not _JOINS_NEXT_ITEM.search(text, max(start - 7, 0), start):
        return len(text)
    while last.lists:
        last = last.lists[-1].items[-1]
    i = bisect_right(sentence_starts, last.marker.end)
    if text[last.marker.end : last.marker.end + 1].isupper() and not found.run_in:
        paragraph_end = text.find("\n", last.marker.end, last.marker.end + 3000)
        return paragraph_end + 1 or len(text)
    return sentence_starts[i] if i < len(sentence_starts) else len(text)


def _item_label(parent: str, marker: Marker) -> str:
    if parent == RECITALS:
        return f"Recital {marker.name}"
    if not parent:
        return (
            marker.name
            if marker.style == "{}." and not marker.name.islower()
            else f"({marker.name})"
        )
    if not _TAKES_BRACKETS.fullmatch(parent):
        return f"{parent}, {_item_label('', marker)}"
    return f"{parent}({marker.name})"


def _find_titles(text: str, nodes: list[_Node]) -> None:
    for i, node in enumerate(nodes, 1):
        if not node.may_have_title:
            continue
        limit = min(node.end, nodes[i].start) if i < len(nodes) else node.end
        limit -= text[limit - 1] in " \n"
        node.title = find_enclosed_title(text, node.body, limit)
        end = (
            find_title(text, node.body, limit)
            if text[node.body : node.body + 1].isupper()
            else None
        )
        if end and _ARTICLE_IN_CAPITALS.fullmatch(text, node.start, limit):
            end = node.body + len(text[node.body : limit].rstrip(". \n-"))
        # An item that is only a name or a phrase has nothing for it to be the title of.
        if end is not None and (node.end - end > 3 or not node.label.endswith(")")):
            node.title = (node.body, end)


def _fit_sentences(text: str, starts: list[int], nodes: list[_Node]) -> list[int]:
    """Make each heading, with its number, a sentence of its own."""
    fitted = set(starts)
    for node in nodes:
        heading_end = node.title[1] if node.title else node.body
        fitted.difference_update(
            starts[bisect_right(starts, node.start) : bisect_right(starts, heading_end)]
        )
        if node.starts_sentence or node.title:
            fitted.add(node.start)
        if node.title and (gap := _AFTER_TITLE.match(text, heading_end)):
            fitted.add(gap.end())
    return sorted(start for start in fitted if start < len(text))
