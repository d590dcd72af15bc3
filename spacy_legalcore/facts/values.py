"""Dates and periods in a stretch of a contract, each with its words."""

from datetime import date
from typing import NamedTuple

from ..quantities.dates import find_dates
from ..quantities.periods import Period, find_periods
from .text import ContractText, Extent


class Value(NamedTuple):
    """A date or a period. The value is None if the words of its source do not settle it."""

    value: date | Period | None
    source: Extent
    computed: bool = False

    @property
    def day(self) -> date | None:
        return self.value if isinstance(self.value, date) else None

    @property
    def period(self) -> Period | None:
        return self.value if isinstance(self.value, Period) else None


class ValueReader:
    def __init__(self, contract: ContractText, day_first: bool | None) -> None:
        self.contract = contract
        self.day_first = day_first

    def dates(self, start: int, end: int) -> list[Value]:
        found = find_dates(self.contract.text[start:end], day_first=self.day_first)
        return [Value(day, Extent(start + first, start + last)) for first, last, day in found]

    def periods(self, start: int, end: int) -> list[Value]:
        found = find_periods(self.contract.text[start:end])
        return [Value(period, Extent(start + first, start + last)) for first, last, period in found]
