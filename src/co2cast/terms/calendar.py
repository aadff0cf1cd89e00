"""Public and moving holidays, as columns.

Calendars come from the holidays package, with days off in lieu. `holiday(GB)` has the country's own
days and those that two thirds of its regions keep, and a region such as GB-SCT has its exact days.
Calendars with Hindu feasts are complete for 2001 to 2035, and other years are refused. Business-day
data does not count holidays at weekends.

Easter runs from Good Friday to Easter Monday, and the Chinese New Year for seven days. Local
sighting can shift Ramadan by a day or two.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache

import holidays
import numpy as np
import pandas as pd
from dateutil.easter import easter
from holidays.calendars import _ChineseLunisolar, _IslamicLunar

from co2cast.arrays import Floats
from co2cast.core.errors import InputError
from co2cast.data.periods import frequency
from co2cast.terms.formula import Feast, Holiday

# The years that the lunar tables of the holidays package cover.
_FEAST_YEARS = {"easter": (1583, 4099), "ramadan": (1926, 2099), "chinese_new_year": (1901, 2099)}
# Outside these years the package leaves out Hindu feasts, and New Zealand's Matariki.
_COMPLETE_YEARS = dict.fromkeys(["BT", "FJ", "GY", "IN", "MU", "NP", "SR"], (2001, 2035))
_COMPLETE_YEARS["NZ"] = (1894, 2052)
# The share of a country's regions that must keep a day for it to count as the country's.
USUAL = 2 / 3


def holiday_counts(term: Holiday, periods: pd.PeriodIndex) -> Floats:
    """Count the public holidays in each period, days off in lieu included."""
    country, _, region = term.place.partition("-")
    try:
        calendar = holidays.country_holidays(country, subdiv=region or None)
    except NotImplementedError:
        raise InputError(
            f"'{term}': no calendar is known for {term.place}. Use an ISO code, as in US or DE-BY."
        ) from None
    first, last = _COMPLETE_YEARS.get(calendar.country, (calendar.start_year, calendar.end_year))
    _require_years(term, periods, max(first, calendar.start_year), last)
    return _count(
        (day for year in _years(periods) for day in _days(country, region, year)), periods
    )


@cache
def _days(country: str, region: str, year: int) -> frozenset[date]:
    """A country's own calendar has only the days that all its regions keep, so add the usual ones.

    That of the United Kingdom lacks Easter Monday, which Scotland does not keep.
    """
    calendar = holidays.country_holidays(country, subdiv=region or None, years=year)
    regions = () if region else calendar.subdivisions
    kept = Counter(day for other in regions for day in _days(country, other, year))
    return frozenset([*calendar, *(day for day in kept if kept[day] >= USUAL * len(regions))])


def feast_dummy(term: Feast, periods: pd.PeriodIndex) -> Floats:
    """Mark the periods that hold any day of the feast."""
    if frequency(periods) == "annual":
        raise InputError(f"'{term}' falls in every year, so annual data cannot show it.")
    _require_years(term, periods, *_FEAST_YEARS[term.name])
    years = _years(periods)
    days = [
        first + timedelta(day)
        for year in range(years.start - 1, years.stop)
        for first, length in _feasts(term, year)
        for day in range(length)
    ]
    return np.minimum(_count(days, periods), 1)


def _feasts(term: Feast, year: int) -> list[tuple[date, int]]:
    """Return the first day and the length of each feast that begins in or just before a year."""
    if term.name == "easter":  # Good Friday to Easter Monday
        return [(easter(year) - timedelta(2), 4)]
    if term.name == "chinese_new_year":  # New Year's Day and the six days after it
        day, _ = _ChineseLunisolar().lunar_new_year_date(year)
        return [(day, 7)] if day else []
    lunar = _IslamicLunar()  # from the first day of the fast to the eve of Eid al-Fitr
    ends = [day for day, _ in lunar.eid_al_fitr_dates(year + 1)]
    ends += [day for day, _ in lunar.eid_al_fitr_dates(year)]
    return [
        (first, min((end - first).days for end in ends if end > first))
        for first, _ in lunar.ramadan_beginning_dates(year)
    ]


def _years(periods: pd.PeriodIndex) -> range:
    return range(periods[0].asfreq("D", "start").year, periods[-1].asfreq("D", "end").year + 1)


def _require_years(term: Holiday | Feast, periods: pd.PeriodIndex, first: int, last: int) -> None:
    years = _years(periods)
    if years[0] < first or years[-1] > last:
        raise InputError(
            f"'{term}' is known from {first} to {last}, but is needed from {years[0]} to"
            f" {years[-1]}. Use fewer periods, or leave it out."
        )


def _count(days: Iterable[date], periods: pd.PeriodIndex) -> Floats:
    dates = pd.DatetimeIndex(sorted(set(days)))
    counts = dates.searchsorted(periods.end_time) - dates.searchsorted(periods.start_time)
    return counts.astype(float)
