"""Score parties and the term against the answers that CUAD's lawyers gave."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..errors import FormatError, LegalCoreError
from ..facts.party_names import LEGAL_FORM
from ..quantities.dates import parse_date
from ..quantities.periods import Period, find_periods

RESAMPLES = 2000

_REMARK = re.compile(r"[\"“”]|\b(?:together|collectively|individually|referred|[Ee]ach)\b")

Interval = tuple[float, float, float]


class Answers(NamedTuple):
    """One contract, and its line of the answers file."""

    text: str
    fields: dict[str, Any]


class Count(NamedTuple):
    """How many values are right, were found, and were given by the lawyers."""

    right: int = 0
    found: int = 0
    given: int = 0


class Score(NamedTuple):
    given: int
    precision: Interval
    recall: Interval


def filer_hash(name: str) -> int:
    """A number for the company that filed a contract, so that related contracts stay together."""
    filer = re.sub(r"[^a-z0-9]", "", re.split(r"_| - ", name.lower())[0])[:8]
    return int(hashlib.sha256(filer.encode()).hexdigest(), 16)


def is_held_out(name: str) -> bool:
    return filer_hash(name) % 10 < 3


def read_answers(path: Path, folder: Path, *, held_out: bool) -> Iterator[Answers]:
    """The development contracts, or the held-out ones. Their texts lie anywhere under `folder`."""
    files = {file.name: file for file in folder.rglob("*.txt")}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            fields = json.loads(line)
            name = fields["contract"]
        except (ValueError, KeyError, TypeError):
            raise FormatError('Expected a JSON object with "contract".', path, number) from None
        if is_held_out(name) == held_out:
            if name not in files:
                raise FormatError(f"{name} is not under {folder}.", path, number)
            yield Answers(files[name].read_text(encoding="utf-8"), fields)


def count_contract(doc: Doc, answers: dict[str, Any]) -> dict[str, Count]:
    term = doc._.term
    return {
        "parties": _count_parties(doc, answers["parties"] or ""),
        "signed": _count_date(term.signed.value, answers["signed"] or ""),
        "effective": _count_date(term.effective.value, answers["effective"] or ""),
        "expires": _count_date(term.expires.value, answers["expires"] or "", tolerance=1),
        "renewal": _count_period(term.renewal.value, answers["renewal"] or ""),
        "notice": _count_period(term.notice.value, answers["notice"] or ""),
    }


def pool_scores(contracts: Sequence[dict[str, Count]]) -> dict[str, Score]:
    """Precision and recall of each field, with 95% intervals from resampling contracts."""
    n = len(contracts)
    if not n:
        raise LegalCoreError("There is no contract to score.")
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
    name = re.sub(rf"\([^()]*\)|^the |[ ,]{LEGAL_FORM}", " ", " ".join(name.split()), flags=re.I)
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
