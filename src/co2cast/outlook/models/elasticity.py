"""How far emissions move with GDP, learnt from all series' past.

    log y[t + h] - log y[t] = a + b (log g[t + h] - log g[t]) + c (past growth of y and of g) + e

b is learnt for a few horizons h, by weighted least squares, and joined to a normal prior. Series
differ about it, by the spread of their own yearly slopes less what noise explains.

The changes are over 1, 2, 5 and 10 years of the last 35. Large emitters count for more, and changes
of over 15% a year are left out. The prior, 0.6 with a standard deviation of 0.3, decides only in a
study of a few series. Each path draws its own b, from the estimate's error and the spread between
series, which averages out in a sum. A path's log emissions then move by b times the gap between the
assumed log GDP and its own.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats, Integers
from co2cast.outlook.panel.eligibility import logs

HORIZONS, MEMORY, TREND_YEARS = (1, 2, 5, 10), 35, 10
PRIOR_MEAN, PRIOR_SD = 0.6, 0.3  # it decides only in a study of a few series
LARGEST_GROWTH = 0.15  # a year. Wilder years are wars and changes of border


@dataclass(frozen=True)
class Elasticity:
    """b and its standard error for each of `HORIZONS`, and the `spread` of series' own b."""

    mean: Floats
    error: Floats
    spread: float

    def draw(self, paths: int, years: int, series: float, rng: np.random.Generator) -> Floats:
        """Draw b as (path, year), for a sum that is worth so many series of equal size."""
        ahead = np.arange(1, years + 1)
        mean, error = (np.interp(ahead, HORIZONS, each) for each in (self.mean, self.error))
        scores = rng.standard_normal(-(-paths // 2))
        scores = np.concatenate([scores, -scores])[:paths, None]
        return mean + scores * np.sqrt(error**2 + self.spread**2 / series)


def learn_elasticity(emissions: pd.DataFrame, gdp: pd.DataFrame) -> Elasticity:
    """Estimate from two tables of years by series. Large emitters count for more."""
    y, g = logs(emissions), logs(gdp).reindex_like(emissions)
    trends = [each.diff().rolling(TREND_YEARS, min_periods=1).mean() for each in (y, g)]
    estimates, spread = [], PRIOR_SD
    for h in HORIZONS:
        tables = [y.diff(h).shift(-h), g.diff(h).shift(-h), *trends, np.exp(y / 2)]
        values = np.stack([table.to_numpy()[-MEMORY - h :] for table in tables], axis=-1)
        usable = np.isfinite(values).all(-1) & (np.abs(values[..., :2]) < LARGEST_GROWTH * h).all(
            -1
        )
        change, *x, weights = values[usable].T
        start, series = np.nonzero(usable)
        mean, precision = PRIOR_MEAN, PRIOR_SD**-2
        if len(change) > 10 * h:
            rest, moved = _residuals(np.column_stack([change, x[0]]), x[1:], weights)
            slope = (weights * moved) @ rest / max((weights * moved) @ moved, 1e-300)
            score = (
                weights * moved * (rest - slope * moved) / max((weights * moved) @ moved, 1e-300)
            )
            # Errors hang together within a series, and within the years of a window.
            variance = max(float(np.sum(np.bincount(k, score) ** 2)) for k in (series, start // h))
            own = 1 / max(variance, 1e-12) if moved.any() else 0
            mean, precision = (mean * precision + slope * own) / (precision + own), precision + own
            spread = _spread(rest - slope * moved, moved, series) if h == 1 else spread
        estimates.append((mean, precision**-0.5))
    means, errors = np.array(estimates).T
    return Elasticity(means, errors, spread)


def _residuals(columns: Floats, controls: list[Floats], weights: Floats) -> Floats:
    x, root = np.column_stack([np.ones(len(weights)), *controls]), np.sqrt(weights)[:, None]
    return (columns - x @ np.linalg.lstsq(root * x, root * columns)[0]).T


def _spread(rest: Floats, moved: Floats, series: Integers) -> float:
    """Return DerSimonian and Laird's estimate of the spread of the series' own slopes."""
    count, squares, products, noise = (
        np.bincount(series, each) for each in (None, moved**2, moved * rest, rest**2)
    )
    if (long := (count >= TREND_YEARS) & (squares * noise > 0)).sum() < TREND_YEARS:
        return PRIOR_SD
    slopes, weights = products[long] / squares[long], (squares * count)[long] / noise[long]
    excess = weights @ (slopes - np.average(slopes, weights=weights)) ** 2 - (long.sum() - 1)
    return float(np.sqrt(max(excess, 0) / (weights.sum() - weights @ weights / weights.sum())))
