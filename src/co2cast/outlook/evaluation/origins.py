"""The years that the backtest forecasts from.

`auto` takes up to ten, two years apart, each with at least ten years behind it. The latest leaves
room for the horizon, or for up to a third of a short history. With ten years of data or fewer there
is no backtest.
"""

import pandas as pd

from co2cast.config.outlook import Origins
from co2cast.core.errors import InputError, listing

LEAST_YEARS_SEEN = 10
AUTOMATIC_ORIGINS, AUTOMATIC_STEP = 10, 2


def origin_years(periods: pd.PeriodIndex, origins: Origins, horizon: int) -> list[int]:
    """Return the years that the setting `origins` stands for."""
    first, last = int(periods[0].year), int(periods[-1].year)
    earliest = first + LEAST_YEARS_SEEN - 1
    if origins == "all":
        return list(range(earliest, last))
    if isinstance(origins, str):
        # Leave room for the horizon, but give no more than a third of a short history to it.
        latest = last - max(1, min(horizon, len(periods) // 3))
        latest = max(latest, min(earliest, last - 1))
        return sorted(range(latest, earliest - 1, -AUTOMATIC_STEP)[:AUTOMATIC_ORIGINS])
    if outside := [year for year in origins if not first <= year < last]:
        raise InputError(
            f"'outlook.origins' holds {listing(outside)}, but the data runs from {first} to {last}."
            " An origin must lie in it, before its last year. 'outlook.years' may widen it."
        )
    return origins
