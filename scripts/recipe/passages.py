"""Choosing the passages that each stage learns from, and writing them to the corpus folder."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin

from spacy_legalcore.models.windows import cut_parts
from spacy_legalcore.models.words import Words

from .contracts import CONTRACT, SPLITS, TRAIN, docs_path, read_docs
from .labels import (
    CHAINS,
    DUTIES,
    FACTS,
    KEY_CLAUSES,
    LINKS,
    Labelled,
    Range,
    by_contract,
    read_rows,
    written_docs,
)

CONTRACTS, WRITTEN, MIXTURE = "contracts", "written", "mixture"
_PART_WORDS, _CLAUSE_PART_WORDS, _SNIPPET_WORDS = 900, 400, 110
# In characters. Less is what is left over beside another passage.
_LEAST_PART = 200
# The encoder cannot read everything on a CPU. These are the shares that it samples, of what
# teaches only one head. The heads then learn from all of it.
_LINK_SHARE, _SNIPPET_SHARE = 0.4, 0.8
# Of the parts that hold no key clause, the share that the head for those learns from.
_PLAIN_SHARE = 0.3


def write_passages(
    labels: Path, key_clauses: Path | None, corpus: Path
) -> Counter[tuple[str, str]]:
    """Write a DocBin for each kind and split. RETURNS (Counter): The tokens in each."""
    rows = {kind: read_rows(labels / f"{kind}.jsonl") for kind in (LINKS, DUTIES, FACTS)}
    rows[CHAINS] = read_rows(labels / "chains.jsonl", labels / "chains-test.jsonl")
    rows[KEY_CLAUSES] = read_rows(key_clauses) if key_clauses else []
    bins: dict[tuple[str, str], DocBin] = defaultdict(lambda: DocBin(["SENT_START"], True))
    grouped = by_contract(rows)
    for split in SPLITS:
        for contract in read_docs(docs_path(corpus, CONTRACTS, split)):
            labelled = Labelled(contract, grouped[contract.user_data[CONTRACT]])
            for kind, doc in _to_learn(labelled) if split == TRAIN else _to_score(labelled):
                bins[kind, split].add(doc)
    for written in (read_rows(labels / "clauses.jsonl"), rows[FACTS]):
        for doc in written_docs(written):
            bins[WRITTEN, TRAIN].add(doc)
    for (kind, split), docs in bins.items():
        (corpus / kind).mkdir(parents=True, exist_ok=True)
        docs.to_disk(docs_path(corpus, kind, split))
    return Counter({key: sum(map(len, docs.tokens)) for key, docs in sorted(bins.items())})


def _to_score(labelled: Labelled) -> Iterator[tuple[str, Doc]]:
    for kind in labelled.rows:
        for bounds in labelled.ranges(kind):
            yield kind, labelled.passage(*bounds, kind)


def _to_learn(labelled: Labelled) -> Iterator[tuple[str, Doc]]:
    contract, words = labelled.contract, Words(labelled.contract)
    chance = random.Random(contract.user_data[CONTRACT])

    def parts(size: int) -> list[Range]:
        starts = [contract[int(words.tokens[first])].idx for first, _ in cut_parts(words, size)]
        return [*zip(starts, [*starts[1:], labelled.length], strict=True)]

    duties = _intersect(labelled.ranges(DUTIES), parts(_PART_WORDS))
    for kind in (LINKS, CHAINS, FACTS, DUTIES):
        for bounds in duties if kind == DUTIES else labelled.ranges(kind):
            yield kind, labelled.passage(*bounds, kind)
    clauses = [
        (start, end)
        for row in labelled.rows.get(KEY_CLAUSES, [])
        for own in row["clauses"].values()
        for start, end in own
    ]
    for bounds in parts(_CLAUSE_PART_WORDS) if clauses else ():
        if _shared(bounds, clauses) or chance.random() < _PLAIN_SHARE:
            yield KEY_CLAUSES, labelled.passage(*bounds, KEY_CLAUSES)

    read = parts(_PART_WORDS) if labelled.ranges(CHAINS) else duties
    chosen = [
        bounds
        for bounds in labelled.ranges(LINKS)
        if 2 * _shared(bounds, read) > bounds[1] - bounds[0] or chance.random() < _LINK_SHARE
    ]
    # Adam gives every step about the same say, so a long passage would waste its labels.
    chosen = _intersect(chosen, parts(_PART_WORDS))
    chosen += _intersect(read, _gaps(chosen, labelled.length))
    for bounds in parts(_SNIPPET_WORDS) if clauses else ():
        is_new = _shared(bounds, clauses) > _LEAST_PART / 2 and not _shared(bounds, chosen)
        if is_new and chance.random() < _SNIPPET_SHARE:
            chosen.append(bounds)
    for bounds in chosen:
        yield MIXTURE, labelled.passage(*bounds, LINKS, DUTIES, CHAINS, KEY_CLAUSES)


def _shared(one: Range, others: list[Range]) -> int:
    return sum(max(min(one[1], end) - max(one[0], start), 0) for start, end in others)


def _intersect(some: list[Range], others: list[Range]) -> list[Range]:
    pairs = ((max(a[0], b[0]), min(a[1], b[1])) for a in some for b in others)
    return [
        (start, end) for start, end in pairs if end - start >= _LEAST_PART or (start, end) in some
    ]


def _gaps(ranges: list[Range], length: int) -> list[Range]:
    edges = [0, *(edge for bounds in sorted(ranges) for edge in bounds), length]
    return [*zip(edges[::2], edges[1::2], strict=True)]
