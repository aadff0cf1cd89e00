"""Peaks. A path has peaked by a year if no later year is above the highest one up to it.

It is judged on the years up to `until`: the end of the horizon, and at least five years after the
peak's year.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.targets import YEARS_AFTER_A_PEAK
from co2cast.outlook.answers.quantity import Quantities, Quantity
from co2cast.outlook.forecast.paths import places_with_paths
from co2cast.outlook.forecast.scenario import Scenario

CONTENDERS = 5  # a revision can make the peak of one of the highest few past years


def highest(quantity: Quantity, last: int, first: int = 0) -> Floats:
    """Return each path's highest value from the year `first` to the year `last`."""
    known, values = quantity.known.index.to_numpy(), quantity.known.to_numpy()
    within = (known >= first) & (known <= last)
    past = known[within][np.argsort(values[within], kind="stable")[-CONTENDERS:]]
    years = [*past, *range(max(first, quantity.origin + 1), last + 1)]
    return quantity.over(years).max(axis=1, initial=-np.inf)


def chance_of_peak(quantity: Quantity, year: int, until: int) -> float:
    """Return the share of paths that have peaked by a year, judged by the years up to `until`."""
    return float(np.mean(highest(quantity, until, first=year + 1) <= highest(quantity, year)))


def peak_table(quantities: Quantities, scenario: Scenario, horizon: int) -> pd.DataFrame:
    """Return the chances, for the origin and each year that leaves enough years after it."""
    rows, origin = [], quantities.panel.origin
    for place in places_with_paths(quantities.forecast, quantities.panel):
        if (quantity := quantities.emissions(place, scenario)).known.empty:
            continue
        so_far, best = highest(quantity, origin)[:, None], quantity.known.idxmax()
        peak = np.hstack([so_far, quantity.ahead[:, :horizon]]).argmax(axis=1)  # years ahead
        chances = np.bincount(peak, minlength=horizon).cumsum() / len(peak)
        steps = range(horizon - YEARS_AFTER_A_PEAK + 1)
        rows += [
            (place, str(origin + step), chances[step], best, origin + horizon) for step in steps
        ]
    return pd.DataFrame(
        rows, columns=["country", "period", "probability", "peak_year_so_far", "until"]
    )
