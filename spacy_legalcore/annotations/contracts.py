"""Where each contract lies in a Doc, which holds several after `Doc.from_docs`."""

from bisect import bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .table import Entry, Mark, Table, text_end

CONTRACTS = Table("contracts", clipped=["contracts"])

_ORDERS = {None: "unknown", True: "day-first", False: "month-first"}


def set_contract(doc: Doc, *, day_first: bool | None, calendar: str | None) -> None:
    """Mark the whole Doc as one contract, with the settings by which its dates are read."""
    value = f"{_ORDERS[day_first]} {calendar or ''}"
    end = text_end(doc)
    CONTRACTS.write(doc, [Entry(Mark(0, end, "CONTRACT"), value=value)] if end else [])


def contract_at(doc: Doc, char: int) -> int:
    """Which of the Doc's contracts holds a character, counting from 0."""
    return max(bisect_right(CONTRACTS.read(doc), char, key=lambda entry: entry.head.start) - 1, 0)


def by_contract(doc: Doc, entries: Iterable[Entry]) -> dict[int, list[Entry]]:
    grouped: dict[int, list[Entry]] = {}
    for entry in entries:
        grouped.setdefault(contract_at(doc, entry.head.start), []).append(entry)
    return grouped


def day_first(span: Span) -> bool | None:
    """Whether the span's contract writes the day before the month. None if it gives no sign."""
    return {name: order for order, name in _ORDERS.items()}.get(_settings(span)[0])


def chosen_calendar(span: Span) -> str | None:
    return _settings(span)[2] or None


def _settings(span: Span) -> tuple[str, str, str]:
    contracts = CONTRACTS.read(span.doc)
    value = contracts[contract_at(span.doc, span.start_char)].value if contracts else ""
    return value.partition(" ")
