"""Count a period from a date, on a calendar of business days if it needs one."""

from collections.abc import Callable
from datetime import date, timedelta

from ..errors import LegalCoreError
from .business_days import named_calendar
from .periods import DAYS_IN, MONTHS_IN, Period

# A country, a region or a market as the `holidays` package names it ("US", "GB-ENG", "NYSE"),
# or a function that says whether a date is a business day.
Calendar = str | Callable[[date], bool]

_LONGEST_CLOSURE = 366


def shift_date(
    start: date, period: Period, *, before: bool = False, calendar: Calendar | None = None
) -> date | None:
    """The date that lies a period after `start`, or before it. The starting day is not counted.

    RETURNS (Optional[date]): None for business days that no calendar settles, and for a period
        that is no whole number of days or months.
    """
    from dateutil.relativedelta import relativedelta

    sign = -1 if before else 1
    amount = (period.amount or 0) * (MONTHS_IN | DAYS_IN).get(period.unit, 0)
    if period.unit == "hour":
        amount = (period.amount or 0) / 24
    if period.amount is None or period.unit == "minute" or amount != int(amount):
        return None
    try:
        if period.business_days:
            if calendar is None or period.unit != "day":
                return None
            return _count_business_days(start, int(amount), sign, business_day_test(calendar))
        if period.unit in MONTHS_IN:
            return start + relativedelta(months=sign * int(amount))
        return start + timedelta(days=sign * amount)
    except LegalCoreError:
        raise
    except (OverflowError, ValueError):  # Past the year 9999.
        return None


def last_day_of_term(
    first_day: date, period: Period, *, calendar: Calendar | None = None
) -> date | None:
    """A term includes its first day, so two years from 1 March end on the last of February."""
    if period.business_days:
        return shift_date(first_day - timedelta(1), period, calendar=calendar)
    day = shift_date(first_day, period)
    # A month from 31 January is cut short already.
    is_cut_short = day and period.unit in MONTHS_IN and day.day < first_day.day
    return day if not day or is_cut_short else day - timedelta(1)


def business_day_test(calendar: Calendar) -> Callable[[date], bool | None]:
    """A function that says whether a date is a business day, or None if the calendar does not
    know. A name that is unknown, or whose regions differ, raises an error."""
    return named_calendar(calendar) if isinstance(calendar, str) else calendar


def _count_business_days(
    day: date, count: int, sign: int, is_business_day: Callable[[date], bool | None]
) -> date | None:
    closed = 0
    while count:
        day += timedelta(sign)
        if (is_open := is_business_day(day)) is None:
            return None
        count, closed = (count - 1, 0) if is_open else (count, closed + 1)
        if closed > _LONGEST_CLOSURE:
            raise LegalCoreError(f"The calendar has no business day within a year of {day}.")
    return day
