"""The columns of terms that the calendar alone decides.

Time is 1 at the response's first value. On monthly data `spike(2020Q2)` covers three months, and a
knot or step at 2020 falls in January. `season()` is the quarter, the month or the weekday. Data by
weeks has none, because a year is no whole number of weeks.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.errors import InputError
from co2cast.data.periods import frequency, ordinals
from co2cast.terms.calendar import feast_dummy, holiday_counts
from co2cast.terms.formula import Feast, Fourier, Holiday, Intervention, Season, TimeTerm, Trend
from co2cast.terms.timeline import label_at, season_length, span

_SEASONS = {
    "quarterly": ["Q1", "Q2", "Q3", "Q4"],
    "monthly": ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    "business-day": ["Mon", "Tue", "Wed", "Thu", "Fri"],
    "daily": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
}


def time_columns(term: TimeTerm, periods: pd.PeriodIndex, first: int) -> dict[str, Floats]:
    """Return a term's columns by name. Time is 1 at the position `first`."""
    position = np.arange(len(periods), dtype=float)
    match term:
        case Trend(knots, degree):
            powers = {
                "trend" if power == 1 else f"trend^{power}": (position - first + 1) ** power
                for power in range(1, degree + 1)
            }
            return powers | {
                f"trend after {knot}": np.maximum(position - span(knot, periods)[0], 0)
                for knot in knots
            }
        case Season():
            return _season(periods)
        case Fourier():
            return _fourier(term, periods)
        case Intervention(kind, period):
            start, end = span(period, periods)
            active = (position >= start) & ((position <= end) | (kind == "step"))
            return {str(term): active.astype(float)}
        case Holiday():
            return {str(term): holiday_counts(term, periods)}
        case Feast():
            return {str(term): feast_dummy(term, periods)}


def require_inside(term: TimeTerm, periods: pd.PeriodIndex, rows: range) -> None:
    """Refuse a knot, step or spike whose effect the rows cannot show."""
    first, last = rows[0], rows[-1]
    match term:
        case Trend(knots):
            outside = [knot for knot in knots if not first < span(knot, periods)[0] < last]
        case Intervention("step", period) if not first < span(period, periods)[0] <= last:
            outside = [period]
        case Intervention("spike", period):
            start, end = span(period, periods)
            outside = [period] if end < first or start > last else []
        case _:
            outside = []
    if outside:
        raise InputError(
            f"'{term}': {outside[0]} is not inside the rows that the model can use,"
            f" {label_at(periods, first)} to {label_at(periods, last)}. Move it or leave it out."
        )


def _season(periods: pd.PeriodIndex) -> dict[str, Floats]:
    spacing = frequency(periods)
    if spacing == "annual":
        raise InputError("'season()' needs periods shorter than a year, and the data is annual.")
    if spacing not in _SEASONS:
        raise InputError("'season()' cannot fit a year of 52.18 weeks. Use fourier(K=4).")
    names = _SEASONS[spacing]
    place = periods.dayofweek if "Mon" in names else ordinals(periods) % len(names)
    return {f"season {name}": 1.0 * (place == j) for j, name in enumerate(names) if j}


def _fourier(term: Fourier, periods: pd.PeriodIndex) -> dict[str, Floats]:
    """cos and sin of 2 pi k t / m. t counts from 1970, so the phase is the same for any sample."""
    length = term.period or season_length(periods)
    if length == 1:
        raise InputError(f"'{term}' needs a season, and the data is annual. Give it a period.")
    if 2 * term.harmonics > length:
        raise InputError(
            f"'{term}': a season of {length:.5g} periods allows K = {int(length / 2)} at most."
        )
    columns = {}
    for k in range(1, term.harmonics + 1):
        angle = 2 * np.pi * (k * ordinals(periods) % length) / length
        columns[f"cos {k}/{length:.5g}"] = np.cos(angle).round(15)
        if 2 * k < length:  # at 2k = m the sine is zero in every period
            columns[f"sin {k}/{length:.5g}"] = np.sin(angle).round(15)
    return columns
