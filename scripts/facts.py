"""Score the parties, the term and the governing law."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from spacy_legalcore.models.architectures import VECTORS
from spacy_legalcore.quantities.dates import parse_date
from spacy_legalcore.quantities.periods import Period, find_periods
from spacy_legalcore.readers import read_contract
from spacy_legalcore.training.vectors import StoredVectors

from .recipe.contracts import CONTRACT, split_of

RESAMPLES = 2000
_NEEDED = ["contract_sections", "event_encoder", "fact_tagger", "contract_facts"]

_REMARK = re.compile(r"[\"“”]|\b(?:together|collectively|individually|referred|[Ee]ach)\b")
_LEGAL_FORM = (
    r"(?:inc|corp|ltd|limited|l\.?l\.?c|l\.?p|plc|gmbh|company|corporation|co|n\.?a|s\.?a)\b"
)

Interval = tuple[float, float, float]


class Count(NamedTuple):
    """How many values are right, were found, and were given by the lawyers."""

    right: int = 0
    found: int = 0
    given: int = 0


class Score(NamedTuple):
    given: int
    precision: Interval
    recall: Interval


def read_answers(folder: Path, split: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each contract's file, and its lines of facts.jsonl and clauses.jsonl as one."""
    files = {file.name: file for file in folder.rglob("*.txt")}
    answers: dict[str, dict[str, Any]] = {}
    for name in ("facts.jsonl", "clauses.jsonl"):
        for fields in map(json.loads, (folder / name).read_text(encoding="utf-8").splitlines()):
            answers.setdefault(fields["contract"], {}).update(fields)
    for name, fields in answers.items():
        if split_of(name) == split:
            yield files[name], fields


def count_contract(doc: Doc, answers: dict[str, Any]) -> dict[str, Count]:
    term = doc._.term
    return {
        "parties": _count_parties(doc, answers["parties"] or ""),
        "signed": _count_date(term.signed.value, answers["signed"] or ""),
        "effective": _count_date(term.effective.value, answers["effective"] or ""),
        "expires": _count_date(term.expires.value, answers["expires"] or "", tolerance=1),
        "renewal": _count_period(term.renewal.value, answers["renewal"] or ""),
        "notice": _count_period(term.notice.value, answers["notice"] or ""),
        "governing_law": _count_law(doc._.governing_law.value, answers["governing_law"] or ""),
    }


def count_calendar(doc: Doc, labels: dict[str, Any]) -> dict[str, Count]:
    """The two days that reach a calendar. Drafters count a term's last day in two ways."""
    return {
        field: _count_date(getattr(doc._.term, field).value, labels[field] or "", tolerance=1)
        for field in ("expires", "notice_by")
    }


def pool_scores(contracts: Sequence[dict[str, Count]]) -> dict[str, Score]:
    """Precision and recall of each field, with 95% intervals from resampling contracts."""
    n = len(contracts)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    weights = np.vstack([np.ones(n), draws])
    scores = {}
    for field in contracts[0]:
        right, found, given = (weights @ np.array([counts[field] for counts in contracts])).T
        scores[field] = Score(int(given[0]), _interval(right, found), _interval(right, given))
    return scores


def party_names(answer: str) -> set[str]:
    """The legal names in an answer such as `Oak Ltd ("Seller"); Elm Inc. ("Buyer")`."""
    aliases = {_name_key(alias) for alias in re.findall(r'["“]([^"“”;()]+)', answer)}
    while (bare := re.sub(r"\([^()]*\)", "", answer)) != answer:
        answer = bare
    names: set[str] = set()
    for piece in answer.split(";"):
        # Some pieces only group the others: `Oak and Elm (the "Parties")`.
        members = set(map(_name_key, re.split(r"\band\b|,(?! (?i:inc|ltd|llc))", piece))) - {""}
        is_group = len(members) > 1 and len(members & (aliases | names)) > len(members) / 2
        if not is_group and not _REMARK.search(piece):
            names.add(_name_key(piece))
    return names - {""}


def _name_key(name: str) -> str:
    name = re.sub(rf"\([^()]*\)|^the |[ ,]{_LEGAL_FORM}", " ", " ".join(name.split()), flags=re.I)
    return re.sub(r"[\W_]", "", name.lower())


def _count_parties(doc: Doc, answer: str) -> Count:
    """A name is right if it and a lawyer's name start alike, and the shorter ends there."""
    given = party_names(answer)
    found = {_name_key(party.name.text) for party in doc._.parties if party.name is not None}
    unmatched = set(given)
    for name in sorted(found, key=lambda name: (name not in given, name)):
        alike = sorted(
            other for other in unmatched if other.startswith(name) or name.startswith(other)
        )
        unmatched -= {name} if name in unmatched else set(alike[:1])
    return Count(len(given) - len(unmatched), len(found), len(given))


def _count_date(found: date | None, answer: str, tolerance: int = 0) -> Count:
    given = parse_date(answer, day_first=False)
    is_right = found is not None and given is not None and abs((found - given).days) <= tolerance
    return Count(int(is_right), int(found is not None), int(given is not None))


def _count_period(found: Period | None, answer: str) -> Count:
    periods = find_periods(re.sub(r"[()]", "", answer))
    given = {_length(match.period) for match in periods if match.period.amount}
    is_right = found is not None and _length(found) in given
    return Count(int(is_right), int(found is not None), int(bool(given)))


def _length(period: Period) -> tuple[float, bool]:
    """Equal for a year and twelve months."""
    months = {"year": 12, "quarter": 3, "month": 1}.get(period.unit)
    return (period.amount or 0) * (months or {"week": 7}.get(period.unit, 1)), months is None


def _interval(right: np.ndarray, total: np.ndarray) -> Interval:
    shares = right / np.maximum(total, 1)
    low, high = np.percentile(shares[1:], [2.5, 97.5])
    return float(shares[0]), float(low), float(high)


def _count_law(found: str | None, answer: str) -> Count:
    """Right if it is one of the lawyers' places, or holds one, as "England and Wales" does."""
    given = [place for part in re.split("[;,]", answer) if (place := _name_key(part))]
    key = _name_key(found or "")
    is_right = bool(key) and any(key in place or place in key for place in given)
    return Count(int(is_right), int(bool(key)), int(bool(given)))


def print_scores(contracts: Sequence[dict[str, Count]]) -> None:
    print(f"{len(contracts)} contracts, with 95% intervals\n")
    print("| Field | Right | Given | Answers | Precision | Recall |\n|---|---|---|---|---|---|")
    for field, (given, *shares) in pool_scores(contracts).items():
        cells = ["{:.0f} ({:.0f}-{:.0f})".format(*(100 * x for x in own)) for own in shares]
        right, found, _ = np.sum([counts[field] for counts in contracts], axis=0)
        print(f"| {field} | {right} | {found} | {given} | {' | '.join(cells)} |")


def facts(
    folder: Path, split: str = "dev", model: str = "en_legalcore", vectors: Path | None = None
) -> None:
    """Score against the answers of CUAD's lawyers, in a folder with those and the contracts.

    VECTORS is where the recipe stored the vectors of the model's encoder, which then need not run.
    """
    nlp, answers = spacy.load(model, enable=_NEEDED), read_answers(folder, split)
    print_scores([count_contract(_process(nlp, path, vectors), own) for path, own in answers])


def fact_calendar(labels: Path, folder: Path, model: str = "en_legalcore") -> None:
    """Score the expiry and the last day for notice of the contracts in LABELS."""
    nlp = spacy.load(model, enable=_NEEDED)
    files = {file.name: file for file in folder.rglob("*.txt")}
    rows: Any = srsly.read_jsonl(labels)
    print_scores([count_calendar(_process(nlp, files[row["contract"]]), row) for row in rows])


def _process(nlp: Language, path: Path, vectors: Path | None = None) -> Doc:
    doc = read_contract(path).to_doc(nlp)
    if vectors is None:
        return nlp(doc)
    doc.user_data[CONTRACT] = path.name
    doc.user_data[VECTORS] = StoredVectors(vectors)[doc].astype("f")
    return nlp(doc, disable=["event_encoder"])
