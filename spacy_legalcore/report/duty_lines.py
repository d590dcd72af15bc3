"""A duty as the line that people read. The terminal, workbook, CSV and calendar all show this."""

import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations.cause_rows import CauseRow
from ..annotations.excerpts import quote
from ..annotations.reviews import UNREVIEWED
from ..annotations.sections import nearest_title
from ..annotations.span_rows import cached_text
from ..annotations.wording import SENSES, word_duty
from ..records import AfterRow, DutyRow, QuoteRow, duty_rows
from .inert import escape_controls, one_line

# The page's script gets these too.
PHRASES = {
    "caution": (
        "This is a model's reading. It can miss or misread a duty or a date: "
        "check each one against the contract."
    ),
    "doubtful": "doubtful: check the clause",
    "amended": "changed by an amendment",
    "unreviewed": "model's reading, not reviewed",
    "cut": " [part of a longer sentence]",
}
CAUTION = PHRASES["caution"]


class DutyLine(NamedTuple):
    """The order of the fields is that of the CSV columns, so a new one goes last.

    parties: The names of the parties bound.
    amount, percentage: Set if there is exactly one.
    duty: Party, modality and action as a sentence.
    filter: How the rows were chosen, if they are not all of the contract's.
    """

    contract: str
    section: str | None
    section_title: str | None
    page: int | None
    party: str | None
    modality: str
    topic: str
    action: str
    conditions: list[str]
    times: list[str]
    due: datetime.date | None
    amounts: list[str]
    amount: float | None
    currency: str | None
    percentage: float | None
    parties: list[str]
    review: str
    score: float | None
    clause: str
    duty: str
    check: list[str]
    qualifiers: list[str]
    alternatives: list[str]
    set_off_by: list[str]
    filter: str | None


def duty_lines(
    doc: Doc, source: str, rows: Sequence[DutyRow] | None = None, filter: str | None = None
) -> list[DutyLine]:
    """rows (Optional[Sequence[DutyRow]]): Some of the Doc's rows, in document order."""
    every = duty_rows(doc)
    rows = every if rows is None else rows
    actions = actions_by_trigger(every)
    return [_duty_line(doc, escape_controls(source), row, actions, filter) for row in rows]


def checks(row: DutyRow) -> list[str]:
    return [PHRASES[name] for name in ("doubtful", "amended") if row.get(name)]


def actions_by_trigger(rows: Iterable[DutyRow]) -> dict[int, str]:
    return {row["start"]: row["action"] for row in rows}


def alternatives(row: DutyRow, actions: dict[int, str]) -> list[str]:
    return [one_line(actions.get(own["start"], own["text"])) for own in row["alternatives"]]


def set_off_by(cause: CauseRow) -> str:
    """Such as: termination: "such termination" (see 9.1, 9.2)."""
    kind, words = cause["type"].replace("_", " "), one_line(cause["text"])
    sections = ", ".join(dict.fromkeys(s["section"] for s in cause["sources"] if s["section"]))
    named = kind if words.lower() == kind else f'{kind}: "{words}"'
    return named + (f" (see {one_line(sections)})" if sections else "")


def after_in_words(after: AfterRow) -> str:
    day = f" on {after['on']}" if after["on"] else ""
    return f"set off by {after['type'].replace('_', ' ')}{day}"


def _duty_line(
    doc: Doc, contract: str, row: DutyRow, actions: dict[int, str], filter: str | None
) -> DutyLine:
    text = cached_text(doc)
    title = quote(text, nearest_title(doc, row["start"]))

    def whole(parts: Sequence[QuoteRow]) -> list[str]:
        return [one_line(text[part["start"] : part["end"]]) for part in parts]

    start, end = row["party_start"], row["party_end"]
    party = None if start is None or end is None else (start, end)
    action = row["action_start"], row["action_end"]
    wording = word_duty(text, row["modality"], row["start"], action, party)
    sums = {(own["value"], own["currency"]) for own in row["amounts"] if own["value"] is not None}
    amount, currency = sums.pop() if len(sums) == 1 else (None, None)
    shares = {part["percentage"] for part in row["amounts"] if part["percentage"] is not None}
    return DutyLine(
        contract=contract,
        section=row["section"] and one_line(row["section"]),
        section_title=title and one_line(title),
        page=row["page"],
        party=wording.party and one_line(wording.party),
        modality=SENSES[row["modality"]],
        topic=row["topic"],
        action=one_line(wording.action),
        conditions=whole(row["conditions"]),
        times=whole(row["times"]),
        due=datetime.date.fromisoformat(row["due"]) if row["due"] else None,
        amounts=whole(row["amounts"]),
        amount=amount,
        currency=currency,
        percentage=round(shares.pop() / 100, 10) if len(shares) == 1 else None,
        parties=list(map(one_line, row["parties"])),
        review=PHRASES["unreviewed"] if row["review"] == UNREVIEWED else row["review"],
        score=row["score"],
        clause=one_line(row["clause"]) + PHRASES["cut"] * row["clause_cut"],
        duty=one_line(str(wording)),
        check=checks(row),
        qualifiers=whole(row["qualifiers"]),
        alternatives=alternatives(row, actions),
        set_off_by=list(map(set_off_by, row.get("causes", ()))),
        filter=filter,
    )
