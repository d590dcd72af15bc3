"""Score one CoNLL-2012 file against another."""

from pathlib import Path

from ..errors import FormatError
from ..formats.conll_columns import ConllDocument, read_columns
from .metrics import PRF_NAMES, cluster_scores, pool_clusters


def score_conll(key_path: Path, response_path: Path) -> tuple[dict[str, dict], list[str]]:
    """The four metrics, pooled over documents that are paired by name and part, and warnings."""
    keys, responses = _read_by_name(key_path), _read_by_name(response_path)
    for name, response in responses.items():
        if name not in keys:
            raise FormatError(f"The key has no document {name}.", response_path, response.line)
        if (found := len(response.words)) != (expected := len(keys[name].words)):
            message = f"Document {name} has {found} tokens, and {expected} in the key."
            raise FormatError(message, response_path, response.line)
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
    return scores, warnings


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
    seen, repeated_lines = set(), set()
    clusters: dict[str, list[tuple[int, int]]] = {}
    for number, mentions in document.clusters.items():
        for start, end, line in mentions:
            if (start, end) in seen:
                repeated_lines.add(line)
            else:
                clusters.setdefault(number, []).append((start, end))
            seen.add((start, end))
    message = "A mention is repeated. It counts once, in its first cluster."
    warnings += [f"{path}:{line}: {message}" for line in sorted(repeated_lines)]
    return list(clusters.values())
