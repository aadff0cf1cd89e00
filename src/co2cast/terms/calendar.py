"""Public and moving holidays, as columns."""

from collections.abc import Iterable
from datetime import date, timedelta

import holidays
import numpy as np
import pandas as pd
from dateutil.easter import easter
from holidays.calendars import _ChineseLunisolar, _IslamicLunar

from co2cast.arrays import Floats
from co2cast.data.periods import frequency
from co2cast.errors import InputError
from co2cast.terms.formula import Feast, Holiday

# The years that the lunar tables of the holidays package cover.
_FEAST_YEARS = {"easter": (1583, 4099), "ramadan": (1926, 2099), "chinese_new_year": (1901, 2099)}


def holiday_counts(term: Holiday, periods: pd.PeriodIndex) -> Floats:
    """Count the public holidays in each period, days off in lieu included."""
    country, _, part = term.place.partition("-")
    try:
        calendar = holidays.country_holidays(country, subdiv=part or None, years=_years(periods))
    except NotImplementedError:
        raise InputError(
            f"'{term}': no calendar is known for {term.place}. Use an ISO code, as in US or DE-BY."
        ) from None
    _require_years(term, periods, calendar.start_year, calendar.end_year)
    return _count(calendar, periods)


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
    holding = pd.DatetimeIndex(sorted(set(days))).to_period(periods.freq)
    return holding.value_counts().reindex(periods, fill_value=0).to_numpy(dtype=float)
