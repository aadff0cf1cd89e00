"""The pace of clean power: the share of emissions that a year's new solar and wind displace.

    pace = fading mean of 0.7 Mt/TWh x the year's gain in generation / emissions, levelled at 2%

0.7 lies between gas and coal. Each year's share is at most 5% either way, and the half-life is 1.5
years. The mean levels off, as 0.02 tanh(mean / 0.02), since a grid that builds faster has little
fossil power to displace. A gain needs two years in a row, and without recent figures the pace is 0.
Its coefficient has the prior N(-1, 0.5), which decides before about 2010 and in a small study.

The future pace is an assumption: each series keeps today's. Cheaper panels and batteries speak for
more, and full grids for less. In the 32 countries whose pace reached 0.5% by 2014, the median pace
ten years later was 1.07 times as high, with quartiles of 0.36 and 1.76. So each path multiplies the
pace of all series by one factor, which moves from 1 to a lognormal draw 20 years on and then stays.
Its 95% interval, a third to three, is a judgement.

`parameters.csv` states `clean_power_pace` and `clean_power_pace_in_20_years` as means by tonnes,
and its column `basis` tells them from what is learnt.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.outlook.models.trends import fading_mean, yearly_changes
from co2cast.outlook.panel.eligibility import LONGEST_LAG
from co2cast.outlook.panel.panel import Panel

DISPLACED = 0.7  # Mt of CO2 a TWh, between gas and coal
HALF_LIFE = 1.5  # years
LARGEST_GAIN = 0.05  # one wild year counts as no more than this
FASTEST = 0.02  # the pace levels off here: past it, a grid has little fossil power to displace
# The pace is assumed to hold. After so many years it is, at 95%, within this factor of today's.
YEARS, FACTOR = 20, 3


def displacement(past: Panel) -> pd.DataFrame | None:
    """Return the share that each year's gain displaces, on the rows and columns of `response`.

    A gain needs two years in a row, so the first year of the data is none.
    """
    if (generation := past.clean_power) is None:
        return None
    emissions = past.megatonnes * np.where(past.response > 0, past.response, np.nan)
    shares = DISPLACED * yearly_changes(generation.to_numpy(float)) / emissions
    return pd.DataFrame(shares.clip(-LARGEST_GAIN, LARGEST_GAIN), *generation.axes)


def recent_pace(displaced: pd.DataFrame) -> Floats:
    """Return the pace in each year. It is 0 where no recent gain is known."""
    current = displaced.ffill(limit=LONGEST_LAG).notna()
    return levelled(np.where(current, fading_mean(displaced.to_numpy(), HALF_LIFE), 0))


def levelled(pace: Floats) -> Floats:
    return FASTEST * np.tanh(pace / FASTEST)


def future_pace(horizon: int, paths: int, rng: np.random.Generator) -> Floats:
    """Draw (year, path): the pace in multiples of today's, which all series share."""
    final = rng.normal(0, np.log(FACTOR) / 1.96, paths // 2)
    return np.exp(np.outer(np.arange(1, horizon + 1).clip(max=YEARS) / YEARS, [final, -final]))


def pace_table(pace: Floats, emissions: Floats) -> pd.DataFrame:
    """Return rows for the table of parameters: the pace by tonnes, today and as assumed later."""
    today = np.average(pace, weights=emissions) if emissions.any() else 0.0
    later = np.sort(today * float(FACTOR) ** np.array([-1, 0, 1]))
    rows = [
        ("clean_power_pace", today, today, today, "observed"),
        (f"clean_power_pace_in_{YEARS}_years", *later, "assumed"),
    ]
    return pd.DataFrame(rows, columns=["term", "lower", "median", "upper", "basis"])
