"""Count a period from a date, on a calendar of business days if it needs one."""

import warnings
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial

from ..errors import LegalCoreError
from .periods import DAYS_IN, MONTHS_IN, Period

# A country, a region or a market as the `holidays` package names it ("US", "GB-ENG", "NYSE"),
# or a function that says whether a date is a business day.
Calendar = str | Callable[[date], bool]

_LONGEST_CLOSURE = 366
# The kinds of holiday on which banks close. Sweden's "bank" holidays are half days.
_CLOSED = {"public", "bank", "de_facto"}
_CLOSED_IN = {
    "HK": {"public", "optional"},
    "SE": {"public", "de_facto"},
    "US": {"public", "government"},
    "CA": {"public", "government"},
}
# Some businesses close on these, and some do not.
_DOUBTFUL = {"optional", "government"}
# Their regions have holidays of their own, but business follows the nation's.
_NATIONAL = ("US", "FR")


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
    return _named_calendar(calendar) if isinstance(calendar, str) else calendar


@cache
def _named_calendar(name: str) -> Callable[[date], bool | None]:
    import holidays

    country, _, region = name.partition("-")
    country = country.upper()
    is_market = country in holidays.list_supported_financial()
    load = partial(holidays.financial_holidays if is_market else holidays.country_holidays, country)
    try:
        whole = load()
    except NotImplementedError:
        raise LegalCoreError(
            f"Unknown calendar {name!r}. Name a country, a region or a market as the holidays "
            'package does, such as "US", "GB-ENG" or "NYSE".'
        ) from None
    code = getattr(whole, "country", None) or country
    regions = {own.upper(): own for own in (*whole.subdivisions, *whole.subdivisions_aliases)}
    choices = ", ".join(f"{code}-{own}" for own in whole.subdivisions) or country
    if region and region.upper() not in regions:
        raise LegalCoreError(f"Unknown calendar {name!r}. Choose one of: {choices}.")
    if not (region or is_market or code in _NATIONAL):
        shared = set(load(years=2025))
        more = [bool(set(load(subdiv=own, years=2025)) - shared) for own in whole.subdivisions]
        if 2 * sum(more) > len(more):
            raise LegalCoreError(
                f"The calendar {name!r} lacks its regions' holidays. Choose one of: {choices}."
            )
    supported = set(whole.supported_categories)
    closed = supported & ({"public"} if is_market else _CLOSED_IN.get(code, _CLOSED))
    # Where the government moves working days each year, later years are not known yet.
    moved = whole.has_substituted_holidays and getattr(whole, "special_public_holidays", ())
    last_year = max(moved) if moved and max(moved) >= 2025 else whole.end_year

    @cache
    def of_year(year: int) -> tuple[holidays.HolidayBase, set[date]] | None:
        own = partial(load, subdiv=regions.get(region.upper()), years=year, language="en_US")
        with warnings.catch_warnings(record=True) as gaps:
            warnings.simplefilter("always")
            days = own(categories=closed)
            some = own(categories=closed | supported & _DOUBTFUL)
        is_partial = any(gap.category is UserWarning for gap in gaps)
        if is_partial or not days or not whole.start_year <= year <= last_year:
            return None
        # A feast that waits for the moon to be seen can move by a day.
        guessed = (day for day, feast in days.items() if "estimated" in feast)
        near = {day + timedelta(shift) for day in guessed for shift in (-1, 0, 1)}
        return days, near | set(some) - set(days)

    def is_business_day(day: date) -> bool | None:
        known = of_year(day.year)
        if known is None or day in known[1] and not known[0].is_weekend(day):
            return None
        return known[0].is_working_day(day)

    return is_business_day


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
