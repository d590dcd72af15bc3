"""Which days are business days in a country, a region or a market."""

import warnings
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial

from ..errors import LegalCoreError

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


@cache
def named_calendar(name: str) -> Callable[[date], bool | None]:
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
