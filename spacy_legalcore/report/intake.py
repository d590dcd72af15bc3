"""The intake table: one line for each contract, and one for each key clause or right to end it."""

from collections.abc import Iterable
from typing import Any

from ..annotations.cause_rows import RightRow
from ..annotations.fact_rows import FactFields, KeyClauseRow, SourceRow
from ..annotations.wording import NO_PARTY, is_doubted
from ..records import DutyRow
from .duty_lines import PHRASES
from .inert import one_line
from .key_dates import KeyDate, period_in_words

# The columns that say whether a contract has a kind of clause, by CUAD's name for it.
_ASKED_FOR = {
    "cap": "Cap On Liability",
    "uncapped": "Uncapped Liability",
    "assignment": "Anti-Assignment",
    "change_of_control": "Change Of Control",
    "exclusivity": "Exclusivity",
    "non_compete": "Non-Compete",
}
_TERM_COLUMNS = ("signed", "effective", "expires", "renewal_kind", "renewal", "notice", "notice_by")


def intake_line(facts: FactFields, term: list[KeyDate]) -> dict[str, Any]:
    """Each value is followed by its section. It is empty if the pipeline did not look for it."""
    line: dict[str, Any] = {}
    dates = {own.field: own for own in term}
    for field in _TERM_COLUMNS:
        own = dates.get(field)
        line |= {field: own and (own.date or own.shown), f"{field}_section": own and own.section}
    law, cap = facts.get("governing_law"), facts.get("liability_cap")
    line["governing_law"] = law and one_line(law["value"] or "see the clause")
    line["governing_law_section"] = _sections([law] if law else [])
    line |= {"cap_sum": cap and cap["value"], "currency": cap and cap["currency"]}
    clauses = facts.get("key_clauses")
    for name, kind in _ASKED_FOR.items():
        found: list[SourceRow] = [clause for clause in clauses or () if clause["kind"] == kind]
        found += [cap] if cap and name == "cap" else []
        line[name] = "yes" if found else None if clauses is None else "not found"
        line[f"{name}_section"] = _sections(found)
        if name == "uncapped":
            line["what_is_uncapped"] = [one_line(clause["text"]) for clause in found]
    others = {own["kind"] for own in clauses or ()} - {*_ASKED_FOR.values(), "Governing Law"}
    return line | {"other_key_clauses": ", ".join(sorted(others)), "amendment": amendments(facts)}


def amendments(facts: FactFields) -> list[str]:
    lines = []
    for own in facts.get("amendments", ()):
        day = f" of {own['dated']}" if own["dated"] else ""
        what = one_line(own["amends"] or "a contract") + day
        lines.append("An amendment is appended" if own["appended"] else f"Amends {what}")
    return lines


def key_values(facts: FactFields) -> list[tuple[str, str, SourceRow]]:
    """The governing law and the cap in words, each with its kind of clause and its source."""
    law, cap = facts.get("governing_law"), facts.get("liability_cap")
    values: list[tuple[str, str, SourceRow]] = []
    if law and law["value"]:
        values.append(("Governing Law", one_line(law["value"]), law))
    if cap and cap["value"] is not None:
        figure = f"{cap['value']:,.2f}".removesuffix(".00")
        values.append((_ASKED_FOR["cap"], f"{cap['currency'] or ''} {figure}".strip(), cap))
    return values


def clause_checks(clause: KeyClauseRow) -> list[str]:
    return _checks(clause["score"], clause["amended"])


def clause_lines(facts: FactFields) -> list[dict[str, Any]]:
    return [
        {
            "kind": clause["kind"],
            "section": _sections([clause]),
            "check": clause_checks(clause),
            "score": clause["score"],
            "clause": one_line(clause["text"]),
        }
        for clause in facts.get("key_clauses", ())
    ]


def right_lines(rights: Iterable[RightRow], duties: list[DutyRow]) -> list[dict[str, Any]]:
    """The rights' own duties may have been filtered out."""
    by_trigger: dict[int, Any] = {row["start"]: row for row in reversed(duties)}
    return [_right_line(right, by_trigger.get(right["start"], {})) for right in rights]


def _right_line(right: RightRow, duty: DutyRow) -> dict[str, Any]:
    return {
        "section": _sections([right]),
        "who": one_line(right["party"] or NO_PARTY),
        "ground": right["ground"].replace("_", " "),
        "notice": right["notice"] and period_in_words(right["notice"], right["business_days"]),
        "check": _checks(right["score"], right["amended"], duty.get("doubtful", False)),
        "conditions": [one_line(part["text"]) for part in duty.get("conditions", ())],
        "parties": list(map(one_line, right["parties"])),
        "score": right["score"],
        "clause": one_line(duty.get("clause", "")),
    }


def _checks(score: float | None, is_amended: bool, is_doubtful: bool = False) -> list[str]:
    is_doubtful = is_doubtful or is_doubted(score)
    return [PHRASES["doubtful"]] * bool(is_doubtful) + [PHRASES["amended"]] * bool(is_amended)


def _sections(rows: Iterable[SourceRow]) -> str | None:
    labels = dict.fromkeys(filter(None, (row.get("section") for row in rows)))
    return one_line(", ".join(labels)) or None
