"""Borrowing the reference countries' history, for a study that has too little of its own.

A study borrows the bundled countries' emissions, up to the origin, if fewer than 30 of its series
have 20 years of positive values. It also does if those are worth fewer than 7 unrelated ones,
reckoned as 1 over the mean rank correlation of their yearly growth. The world's countries are worth
11 or more, while a country's states share one past, which cannot show how a trend may turn.

A country that the study holds lends only the years before the study's first. It is recognised by
its ISO code, or by yearly growth that correlates above 0.95 with a series of the study. A study
that borrows has no `scale_size`, and with fewer than 30 series it uses neither population nor GDP.
How series move together is learnt from the study alone.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.outlook.models.pooled.terms import ENOUGH_SERIES, History
from co2cast.outlook.panel.eligibility import logs

ENOUGH_YEARS = 20
ENOUGH_INDEPENDENT = 7  # the world's countries are worth 11 or more, and its rich ones 5 or fewer
SAME_SERIES, LEAST_OVERLAP = 0.95, 8  # the correlation of yearly growth, and the years behind it
BORROWED = " borrowed "  # before such a code. A study's own names never start with a space


def training_history(own: History, reference: pd.DataFrame) -> History:
    """Return what pooled learns from: the study's series, and more if they say too little.

    They do if few are long, or if they all move together: fifty series that share one past cannot
    show how a trend may turn.
    """
    years = (own.emissions > 0).sum()
    long = own.emissions.loc[:, years >= ENOUGH_YEARS]
    if long.shape[1] >= ENOUGH_SERIES and independent_series(long) >= ENOUGH_INDEPENDENT:
        return own
    emissions = with_reference(own.emissions, reference)
    if len(years) < ENOUGH_SERIES:  # too few for the covariates that compare them
        own = replace(own, population=None, gdp=None)
    return replace(own, emissions=emissions, borrowed=emissions.shape[1] - len(years))


def independent_series(panel: pd.DataFrame) -> float:
    """Return how many unrelated series the panel is worth.

    That is 1 over the mean rank correlation of yearly growth, over all pairs, each series with
    itself included. This mean is the variance of a year's average of standardised ranks.
    """
    ranks = logs(panel).diff().rank()
    standard = (ranks - ranks.mean()) / ranks.std(ddof=0)
    squares = standard.mean(axis=1).fillna(0) ** 2
    counts = standard.count(axis=1)
    return float(counts.sum() / max(squares @ counts, 1e-12))


def with_reference(seen: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Add the reference countries, up to the last year of `seen`.

    No year of a country counts twice: one that the study holds gives only the years before the
    study's first. It is recognised by its code or, under another name, by its yearly growth.
    """
    years = pd.period_range(
        min([seen.index[0], *reference.index[:1]]), seen.index[-1], name="period"
    )
    own, others = seen.reindex(years), reference.reindex(years)
    same = _growth_correlation(own, others) > SAME_SERIES
    same |= own.columns.to_numpy()[:, None] == others.columns.to_numpy()
    held = own.notna().cummax().to_numpy() @ same
    others = others.mask(held).dropna(axis="columns", how="all")
    return pd.concat([own, others.add_prefix(BORROWED)], axis=1)


def _growth_correlation(first: pd.DataFrame, second: pd.DataFrame) -> Floats:
    """Correlate each column of one panel with each of another, over the years that both have."""
    a, b = (logs(panel).diff().to_numpy() for panel in (first, second))
    has_a, has_b = np.isfinite(a).T * 1.0, np.isfinite(b) * 1.0
    a, b = np.nan_to_num(a).T, np.nan_to_num(b)
    n, sum_a, sum_b = has_a @ has_b, a @ has_b, has_a @ b
    spread = (n * (a**2 @ has_b) - sum_a**2) * (n * (has_a @ b**2) - sum_b**2)
    usable = (n >= LEAST_OVERLAP) & (spread > 1e-12)
    return np.where(usable, (n * (a @ b) - sum_a * sum_b) / np.sqrt(spread.clip(min=1e-12)), 0)
