"""Turn LegalCore's marked files into folds of Docs for training and evaluation."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_legalcore.annotations.conventions import STUDIED, VERBS_ONLY
from spacy_legalcore.errors import FormatError, LegalCoreError
from spacy_legalcore.formats.alignment import carry
from spacy_legalcore.formats.files import read_text
from spacy_legalcore.formats.ledger import Ledger
from spacy_legalcore.formats.reading import read_repaired
from spacy_legalcore.formats.standoff import Mention, Standoff
from spacy_legalcore.pipeline import sections  # noqa: F401  (registers contract_sections)
from spacy_legalcore.safe_write import safe_write
from spacy_legalcore.tokenizer import blank_pipeline

from ..evaluation.folders import save_docs
from .folds import N_FOLDS, assign_folds
from .manifest import Manifest

FULL = "full"

# The marked files match their originals at 99.9%; two contracts from one template, at far less.
_MIN_OVERLAP = 0.95


@dataclass
class Entry:
    """One document of the corpus. `notes` tell of each mention that was lost or widened."""

    id: int
    fold: int
    convention: str
    group: int
    doc: Doc
    counts: Counter[str]
    notes: list[str]


def build_corpus(source: Path, manifest: Manifest, originals: Path | None = None) -> list[Entry]:
    """Read the documents of the manifest from `source`, repair them and give each a fold.

    originals (Optional[Path]): A folder with annotated.tsv and annotated/. Each document's text
        is then the opening of its original contract, verbatim.
    """
    if fault := manifest.check(source):
        raise FormatError(f"{fault}. Run `weasel run fetch` first.", source)
    marked = {n: read_repaired(source / f"{n}.txt", Ledger()) for n in manifest.ids}
    conventions = {n: VERBS_ONLY if n in manifest.verbs_only else FULL for n in marked}
    folds = _fold_of_groups(marked, conventions, manifest)
    paths = _original_paths(originals, manifest.ids) if originals else {}
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    entries = []
    for number, standoff in marked.items():
        lost: list[Mention] = []
        if paths:
            standoff, lost = _onto_original(standoff, paths[number])
        notes = [f"lost {_quote(marked[number], m)}: the original lacks it" for m in lost]
        standoff = _fit_to_tokens(standoff, nlp, notes)
        doc = nlp(standoff.to_doc(nlp))
        doc.cats[VERBS_ONLY] = float(conventions[number] == VERBS_ONLY)
        if number in manifest.studied:
            doc.cats[STUDIED] = 1.0
        counts = _counts(standoff)
        counts["lost"] = len(marked[number].mentions) - len(standoff.mentions)
        group = manifest.group_of(number)
        entries.append(Entry(number, folds[group], conventions[number], group, doc, counts, notes))
    return entries


def write_corpus(entries: list[Entry], output: Path, *, dev_fold: int, test_fold: int) -> None:
    """Write the folds, documents.jsonl, and the train, dev and test split."""
    if dev_fold == test_fold:
        raise LegalCoreError("The development fold and the test fold must differ.")
    files = {f"fold-{fold}": {fold} for fold in range(N_FOLDS)}
    files["train"] = set(range(N_FOLDS)) - {dev_fold, test_fold}
    files |= {"dev": {dev_fold}, "test": {test_fold}}
    output.mkdir(parents=True, exist_ok=True)
    for name, folds in files.items():
        save_docs(output / f"{name}.spacy", [e.doc for e in entries if e.fold in folds])
    rows = [
        {"id": e.id, "fold": fold, "position": i, "convention": e.convention, "group": e.group}
        for fold in range(N_FOLDS)
        for i, e in enumerate(e for e in entries if e.fold == fold)
    ]
    lines = "".join(f"{json.dumps(row)}\n" for row in rows)
    with safe_write(output / "documents.jsonl") as file:
        file.write(lines.encode())


def summarise(entries: list[Entry]) -> dict[str, Counter[str]]:
    """The counts of the whole corpus, of each convention, and of each in every fold."""
    parts = {"all": entries}
    for convention in (FULL, VERBS_ONLY):
        parts[convention] = [e for e in entries if e.convention == convention]
    for convention in (FULL, VERBS_ONLY):
        for fold in range(N_FOLDS):
            parts[f"{convention}, fold {fold}"] = [e for e in parts[convention] if e.fold == fold]
    return {name: sum((e.counts for e in part), Counter()) for name, part in parts.items()}


def _fold_of_groups(
    marked: dict[int, Standoff], conventions: dict[int, str], manifest: Manifest
) -> dict[int, int]:
    groups: dict[int, Counter[str]] = {}
    for number, standoff in marked.items():
        counts = _counts(standoff)
        groups.setdefault(manifest.group_of(number), Counter()).update(
            {
                f"{conventions[number]} {key}": counts[key]
                for key in ("documents", "mentions", "links")
            }
        )
    if len(groups) < N_FOLDS:
        raise LegalCoreError(f"{N_FOLDS} folds need {N_FOLDS} contracts, not {len(groups)}.")
    return dict(zip(groups, assign_folds(list(groups.values())), strict=True))


def _original_paths(folder: Path, ids: Iterable[int]) -> dict[int, Path]:
    table = folder / "annotated.tsv"
    names = dict(line.partition("\t")[::2] for line in read_text(table).split("\n"))
    if missing := [str(number) for number in ids if not names.get(str(number))]:
        raise FormatError(f"No original is listed for document {', '.join(missing)}.", table)
    return {number: folder / "annotated" / names[str(number)] for number in ids}


def _onto_original(standoff: Standoff, path: Path) -> tuple[Standoff, list[Mention]]:
    carried = carry(standoff, read_text(path))
    if carried.overlap < _MIN_OVERLAP:
        raise FormatError(
            f"This is not the original of document {standoff.name}: it opens with only "
            f"{carried.overlap:.0%} of its words.",
            path,
        )
    return replace(carried.standoff, text=carried.standoff.text[: carried.end]), carried.lost


def _fit_to_tokens(standoff: Standoff, nlp: Language, notes: list[str]) -> Standoff:
    """Widen a mark on part of a word. Splitting the word instead would give the label away."""
    doc = nlp.make_doc(standoff.text)
    fitted: list[Mention] = []
    for mention in standoff.mentions:
        span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
        if span is None or (fitted and span.start_char < fitted[-1].end):
            notes.append(f"lost {_quote(standoff, mention)}: another mention has its token")
            continue
        fitted.append(mention._replace(start=span.start_char, end=span.end_char))
        if fitted[-1] != mention:
            notes.append(f"widened {_quote(standoff, mention)} to {span.text!r}")
    return replace(standoff, mentions=fitted)


def _quote(standoff: Standoff, mention: Mention) -> str:
    return f"E{mention.cluster} {standoff.wording(mention)!r}"


def _counts(standoff: Standoff) -> Counter[str]:
    mentions, clusters = len(standoff.mentions), standoff.clusters
    linked = sum(len(cluster) > 1 for cluster in clusters)
    return Counter(documents=1, mentions=mentions, clusters=linked, links=mentions - len(clusters))
