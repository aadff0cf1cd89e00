"""Lending the bundled countries' history to a study that has too few series of its own."""

import pandas as pd

from co2cast.models.pooled_terms import logs

ENOUGH_SERIES = 30
SAME_SERIES, LEAST_OVERLAP = 0.95, 8  # the correlation of yearly growth, and the years behind it


def with_lenders(seen: pd.DataFrame, bundled: pd.DataFrame) -> pd.DataFrame:
    """Add the bundled countries, up to the last year of `seen`, except those that it holds.

    A country is recognised by its code or, under another name or unit, by its yearly growth.
    """
    years = pd.period_range(min(seen.index[0], bundled.index[0]), seen.index[-1], name="period")
    lenders = bundled.reindex(years).drop(columns=seen.columns, errors="ignore")
    panel = pd.concat([seen.reindex(years), lenders.dropna(axis="columns", how="all")], axis=1)
    likeness = logs(panel).diff().corr(min_periods=LEAST_OVERLAP)[seen.columns].drop(seen.columns)
    return panel.drop(columns=likeness.index[(likeness > SAME_SERIES).any(axis=1)])
