"""The span keys and extensions for mentions and links.

A link is a span from the start of the antecedent to the end of the later mention. Scores are
decimal strings in `kb_id_`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import AnnotationError
from .span_rows import Row, cached_index, read_rows

EVENTS = "events"
LINKS = "event_links"

EVENT_LABEL = "EVENT"
LINK_LABEL = "COREF"


class Link(NamedTuple):
    """A link between two mentions, given by their positions in document order."""

    antecedent: int
    mention: int
    score: float | None = None


class EventIndex:
    """The mentions of a Doc in document order, with their links and clusters."""

    def __init__(self, doc: Doc) -> None:
        stored, widened = _stored_mentions(doc)
        self.rows, places = _join_merged(widened)
        self.by_start = {row.start_char: i for i, row in enumerate(self.rows)}
        antecedents = _stored_links(doc, stored, widened)
        self.links: dict[int, Link] = {}
        # Mentions in one token are now the first of them. Links pass over the others, since
        # joining their clusters would make one event of two.
        is_first = [i == 0 or place != places[i - 1] for i, place in enumerate(places)]
        for i, link in sorted(antecedents.items()):
            while link and not is_first[link.antecedent]:
                earlier = antecedents.get(link.antecedent)
                link = earlier and Link(earlier.antecedent, i)  # type: ignore[assignment]
            if link and is_first[i]:
                self.links[places[i]] = Link(places[link.antecedent], places[i], link.score)
        self.cluster_of: list[list[int]] = []
        for i in range(len(self.rows)):
            cluster = self.cluster_of[self.links[i].antecedent] if i in self.links else []
            cluster.append(i)
            self.cluster_of.append(cluster)

    @property
    def clusters(self) -> list[list[int]]:
        """All clusters, singletons included."""
        return [cluster for i, cluster in enumerate(self.cluster_of) if cluster[0] == i]

    def find(self, span: Span) -> int | None:
        """The position of the mention that has the span's offsets."""
        i = self.by_start.get(span.start_char)
        return i if i is not None and self.rows[i].end_char == span.end_char else None

    def touching(self, span: Span) -> int | None:
        """The position of the first mention that shares a token with the span."""
        i = bisect_right(self.rows, span.start_char, key=lambda row: row.end_char)
        return i if i < len(self.rows) and self.rows[i].start_char < span.end_char else None


def mention_rows(doc: Doc) -> list[Row]:
    """The mentions in document order. Those that were merged into one token are one."""
    return _join_merged(_stored_mentions(doc)[1])[0]


def _stored_mentions(doc: Doc) -> tuple[list[Row], list[Row]]:
    """As they were stored, and widened to today's tokens."""
    pairs = sorted(zip(read_rows(doc, EVENTS, widen=False), read_rows(doc, EVENTS), strict=True))
    stored = [row for row, _ in pairs]
    _reject_overlaps(doc, stored)
    return stored, [row for _, row in pairs]


def _join_merged(widened: list[Row]) -> tuple[list[Row], list[int]]:
    """The mentions that share no token, and which of them each of the given ones is in."""
    rows: list[Row] = []
    places = []
    for row in widened:
        if rows and row.start_char < rows[-1].end_char:
            rows[-1] = rows[-1]._replace(end_char=row.end_char)
        else:
            rows.append(row)
        places.append(len(rows) - 1)
    return rows, places


def _stored_links(doc: Doc, stored: list[Row], widened: list[Row]) -> dict[int, Link]:
    # A link may have been set before or after a merge.
    rows = [*enumerate(widened), *enumerate(stored)]
    by_start = {row.start_char: i for i, row in rows}
    by_end = {row.end_char: i for i, row in rows}
    links: dict[int, Link] = {}
    for row in read_rows(doc, LINKS, widen=False):
        antecedent, mention = by_start.get(row.start_char), by_end.get(row.end_char)
        if antecedent is None or mention is None or antecedent >= mention:
            raise AnnotationError(
                f"The link over characters {row.start_char}-{row.end_char} does not join two "
                "mentions. Change mentions with set_events or set_clusters."
            )
        if mention in links:
            raise AnnotationError(f"The mention ending at {row.end_char} has two antecedents.")
        links[mention] = Link(antecedent, mention, read_score(doc, row.kb_id))
    return links


def event_index(doc: Doc) -> EventIndex:
    return cached_index(doc, (EVENTS, LINKS), EventIndex)


def get_clusters(doc: Doc, *, singletons: bool = False) -> list[list[Span]]:
    """Group the mentions by event, in document order.

    singletons (bool): Whether to include events that are mentioned only once.
    """
    index = EventIndex(doc)
    return [
        [index.rows[i].to_span(doc) for i in cluster]
        for cluster in index.clusters
        if singletons or len(cluster) > 1
    ]


def set_events(doc: Doc, spans: Iterable[Span], scores: Iterable[float] | None = None) -> None:
    """Replace the mentions, and remove the links between the old ones.

    spans (Iterable[Span]): Non-overlapping mentions. Those without a label get "EVENT".
    scores (Optional[Iterable[float]]): One probability for each mention.
    """
    spans = list(spans)
    if any(span.doc is not doc for span in spans):
        raise AnnotationError("A mention belongs to another Doc.")
    kb_ids = [span.kb_id_ for span in spans] if scores is None else map(format_score, scores)
    mentions = [
        Span(doc, span.start, span.end, span.label or EVENT_LABEL, kb_id=kb_id, span_id=span.id)
        for span, kb_id in zip(spans, kb_ids, strict=True)
    ]
    mentions.sort(key=lambda span: span.start)
    _reject_overlaps(doc, mentions)
    doc.spans[EVENTS] = mentions
    doc.spans.pop(LINKS, None)


def set_links(doc: Doc, mentions: Sequence[Span], links: Iterable[Link]) -> None:
    """Replace the links. `mentions` are the Doc's own, in document order."""
    if len(mentions) < len(doc.spans.get(EVENTS, ())):  # Some were merged into one token.
        doc.spans[EVENTS] = list(mentions)
    doc.spans[LINKS] = [
        Span(doc, mentions[a].start, mentions[b].end, LINK_LABEL, kb_id=format_score(score))
        for a, b, score in sorted(links, key=lambda link: link.mention)
    ]


def set_clusters(doc: Doc, clusters: Iterable[Iterable[Span]]) -> None:
    """Replace the links, and add any mention that the Doc lacks. Other mentions stay."""
    spans = {(row.start_char, row.end_char): row.to_span(doc) for row in mention_rows(doc)}
    chains = []
    for cluster in clusters:
        members = {(span.start_char, span.end_char): span for span in cluster}
        chains.append(sorted(members))
        for offsets, span in members.items():
            if span.doc is not doc:
                raise AnnotationError("A mention belongs to another Doc.")
            spans.setdefault(offsets, span)
    if sum(map(len, chains)) != len({offsets for chain in chains for offsets in chain}):
        raise AnnotationError("A mention is in two clusters. Merge them, or remove it from one.")
    set_events(doc, spans.values())
    position = {offsets: i for i, offsets in enumerate(sorted(spans))}
    links = [Link(position[a], position[b]) for chain in chains for a, b in pairwise(chain)]
    set_links(doc, list(doc.spans[EVENTS]), links)


def get_mentions(doc: Doc) -> list[Span]:
    """The mentions in document order, whatever has happened to the tokens or the links."""
    return [row.to_span(doc) for row in mention_rows(doc)]


def format_score(score: float | None) -> str:
    # Three decimals bound the number of strings that scores add to the vocab.
    return "" if score is None else f"{score:.3f}"


def _reject_overlaps(doc: Doc, ordered: Sequence[Row] | Sequence[Span]) -> None:
    reached = 0
    for mention in ordered:
        start, end = mention.start_char, mention.end_char
        if start == end:
            raise AnnotationError(f"The mention at character {start} is empty.")
        if start < reached:
            raise AnnotationError(
                f"The mention {doc.text[start:end]!r} at character {start} overlaps the one "
                "before it. Mentions must not overlap or share a token."
            )
        reached = end


def read_score(doc: Doc, kb_id: int) -> float | None:
    try:
        score = float(doc.vocab.strings[kb_id])
    except (KeyError, ValueError):
        return None
    # The caller's own mentions may carry a real knowledge-base id.
    return score if 0 <= score <= 1 else None


def get_cluster(span: Span) -> list[Span] | None:
    index = event_index(span.doc)
    i = index.find(span)
    return None if i is None else [index.rows[j].to_span(span.doc) for j in index.cluster_of[i]]


def get_event_score(span: Span) -> float | None:
    index = event_index(span.doc)
    i = index.find(span)
    return None if i is None else read_score(span.doc, index.rows[i].kb_id)


def _get_link(span: Span) -> Link | None:
    index = event_index(span.doc)
    i = index.find(span)
    return None if i is None else index.links.get(i)


def get_antecedent(span: Span) -> Span | None:
    link = _get_link(span)
    return None if link is None else event_index(span.doc).rows[link.antecedent].to_span(span.doc)


def get_link_score(span: Span) -> float | None:
    link = _get_link(span)
    return None if link is None else link.score


Doc.set_extension("event_clusters", getter=get_clusters, setter=set_clusters, force=True)
Span.set_extension("event_cluster", getter=get_cluster, force=True)
Span.set_extension("event_score", getter=get_event_score, force=True)
Span.set_extension("antecedent", getter=get_antecedent, force=True)
Span.set_extension("link_score", getter=get_link_score, force=True)
