"""Score one CoNLL-2012 file against another."""

from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError
from ..formats.conll_columns import ConllDocument, read_columns
from .metrics import PRF_NAMES, cluster_scores, pool_clusters


class ConllScores(NamedTuple):
    scores: dict[str, dict[str, float]]
    warnings: list[str]


def score_conll(key_path: Path, response_path: Path) -> ConllScores:
    """The four metrics, pooled over documents, which are paired by name and part."""
    keys, responses = _read_by_name(key_path), _read_by_name(response_path)
    for name, response in responses.items():
        if name not in keys:
            raise FormatError(f"The key has no document {name}.", response_path, response.line)
        if len(response.words) != len(keys[name].words):
            raise FormatError(
                f"Document {name} has {len(response.words)} tokens, and "
                f"{len(keys[name].words)} in the key.",
                response_path,
                response.line,
            )
    warnings: list[str] = []
    documents = []
    for name, key in keys.items():
        response_clusters = []
        if name in responses:
            response_clusters = _distinct_mentions(responses[name], response_path, warnings)
        else:
            warnings.append(f"{response_path}: No document {name}. Its mentions count as missed.")
        documents.append((_distinct_mentions(key, key_path, warnings), response_clusters))
    scores = {
        metric: dict(zip(PRF_NAMES, values.tolist(), strict=True))
        for metric, values in cluster_scores(pool_clusters(documents)).items()
    }
    return ConllScores(scores, warnings)


def _read_by_name(path: Path) -> dict[str, ConllDocument]:
    documents = {}
    for document in read_columns(path):
        name = f"{document.name!r} part {document.part}"
        if name in documents:
            raise FormatError(f"Document {name} occurs twice.", path, document.line)
        documents[name] = document
    return documents


def _distinct_mentions(
    document: ConllDocument, path: Path, warnings: list[str]
) -> list[list[tuple[int, int]]]:
    """The clusters, with a repeated mention left in its first, as the reference scorer does."""
    first_cluster: dict[tuple[int, int], str] = {}
    repeated_lines = set()
    for number, mentions in document.clusters.items():
        for start, end, line in mentions:
            if (start, end) in first_cluster:
                repeated_lines.add(line)
            first_cluster.setdefault((start, end), number)
    warnings.extend(
        f"{path}:{line}: A mention is repeated. It counts once, in its first cluster."
        for line in sorted(repeated_lines)
    )
    clusters: dict[str, list[tuple[int, int]]] = {}
    for offsets, number in first_cluster.items():
        clusters.setdefault(number, []).append(offsets)
    return list(clusters.values())
