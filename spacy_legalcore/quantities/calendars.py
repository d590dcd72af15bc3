"""Count a period from a date, on a calendar of business days if it needs one."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import cache

from ..errors import LegalCoreError
from .periods import Period

# A country, a region or a market as the `holidays` package names it ("US", "GB-ENG", "NYSE"),
# or a function that says whether a date is a business day.
Calendar = str | Callable[[date], bool]

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_IN = {"day": 1, "week": 7}
_LONGEST_CLOSURE = 366


def shift_date(
    start: date, period: Period, *, before: bool = False, calendar: Calendar | None = None
) -> date | None:
    """The date that lies a period after `start`, or before it. The starting day is not counted.

    RETURNS (Optional[date]): None for business days without a calendar, and for a period that
        is no whole number of days or months.
    """
    from dateutil.relativedelta import relativedelta

    sign = -1 if before else 1
    amount = (period.amount or 0) * (_MONTHS_IN | _DAYS_IN).get(period.unit, 0)
    if period.unit == "hour" and not period.business_days:
        amount = (period.amount or 0) / 24
    if period.amount is None or period.unit == "minute" or amount != int(amount):
        return None
    try:
        if period.business_days:
            if calendar is None or period.unit != "day":
                return None
            return _count_business_days(start, int(amount), sign, business_day_test(calendar))
        if period.unit in _MONTHS_IN:
            return start + relativedelta(months=sign * int(amount))
        return start + timedelta(days=sign * amount)
    except LegalCoreError:
        raise
    except (OverflowError, ValueError):  # Past the year 9999.
        return None


def business_day_test(calendar: Calendar) -> Callable[[date], bool]:
    """A function that says whether a date is a business day. An unknown name raises an error."""
    return _named_calendar(calendar) if isinstance(calendar, str) else calendar


@cache
def _named_calendar(name: str) -> Callable[[date], bool]:
    import holidays

    country, _, region = name.upper().partition("-")
    try:
        if country in holidays.list_supported_financial():
            return holidays.financial_holidays(country).is_working_day
        return holidays.country_holidays(country, subdiv=region or None).is_working_day
    except NotImplementedError:
        raise LegalCoreError(
            f"Unknown calendar {name!r}. Name a country, a region or a market as the holidays "
            'package does, such as "US", "GB-ENG" or "NYSE".'
        ) from None


def _count_business_days(
    day: date, count: int, sign: int, is_business_day: Callable[[date], bool]
) -> date:
    for _ in range(count):
        following = (day + timedelta(sign * n) for n in range(1, _LONGEST_CLOSURE))
        found = next(filter(is_business_day, following), None)
        if found is None:
            raise LegalCoreError(f"The calendar has no business day within a year of {day}.")
        day = found
    return day
