"""Bringing the sum of the series' forecasts towards a direct forecast of their sum.

Errors that all series share do not cancel in a sum, and a total is steadier than its parts. The
direct forecast is the theta method's: half of the total's mean growth carries on. The two count
by their precision over past decades.

It needs 30 series or more. The mean growth is of the last 60 years, and every series is shifted by
one factor, which stays as it is after ten years. The direct forecast gets a weight of 0.4 to 0.55
for the World, and next to none for a total that grows steadily. Clean power comes off both alike.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.outlook.models.examples import PastErrors
from co2cast.outlook.models.pooled.terms import ENOUGH_SERIES, MEMORY
from co2cast.outlook.panel.eligibility import LONGEST_LAG

CARRIED_ON = 0.5


def common_shift(level: pd.DataFrame, centres: Floats, errors: PastErrors) -> Floats:
    """Return what to add to the logs of every series, for 1, 2, ... years ahead.

    `level` holds the past logs of the series that are summed. The first columns of `centres` hold
    their expected changes, as (year, series), or NaN for a series that has none.
    """
    centres = centres[:, : level.shape[1]]
    amount = np.exp(level.ffill(limit=LONGEST_LAG).to_numpy()[-1])
    usable = np.isfinite(amount + centres.sum(axis=0))
    if usable.sum() < ENOUGH_SERIES:
        return np.zeros(len(centres))
    from_parts = np.log(np.average(np.exp(centres[:, usable]), axis=1, weights=amount[usable]))
    drift = CARRIED_ON * total_growth(level.iloc[-MEMORY - 1 :])
    direct = drift * np.arange(1, len(centres) + 1)
    return direct_weight(level.to_numpy(), drift, errors) * (direct - from_parts)


def direct_weight(level: Floats, drift: float, errors: PastErrors) -> float:
    """Return the direct forecast's share of the two precisions, over the longest past windows."""
    own = errors.examples.series < level.shape[1]
    if not own.any():
        return 0.0
    horizon = errors.examples.horizon[own].max()
    rows = own & (errors.examples.horizon == horizon)
    past = errors.examples[rows]
    _, window = np.unique(past.start, return_inverse=True)
    before, actual, fitted = (
        np.log(np.bincount(window, np.exp(each)))
        for each in (
            past.at_start(level),
            past.at_end(level),
            past.at_end(level) - errors.residual[rows],
        )
    )
    weights = np.bincount(window, past.weights)
    of_parts = weights @ (actual - fitted) ** 2
    of_direct = weights @ (actual - before - drift * horizon) ** 2
    return float(of_parts / (of_parts + of_direct))


def total_growth(level: pd.DataFrame) -> float:
    """Return the mean yearly growth of the sum. A series that joins or leaves is no growth."""
    paired = level.diff().notna()
    now, before = (
        np.exp(each).where(paired).sum(axis=1, min_count=1) for each in (level, level.shift())
    )
    return float(np.log(now / before).mean())
