"""The tables of warming, from members by years.

warming            scenario, period, quantiles and mean, in K above 1850-1900. These are single
                   years from 1850, with natural variability
warming_levels     scenario, warming, quantiles of the year of passing (empty after last_year),
                   probability_passed by last_year, and budget_year, the median year in which
                   the budget is spent
warming_observed   period, value
warming_notes      topic, note: the sentences that the report prints
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from co2cast.models.forecast import LEVELS, QUANTILE_COLUMNS
from co2cast.outlook.forecast.paths import summarise, summary_table

WINDOW = 20  # years, from 9 before a year to 10 after it, as the IPCC dates 2021-2040 to 2030
YEARS_AFTER = WINDOW // 2

COLUMNS = {
    "warming": ["scenario", "period", *QUANTILE_COLUMNS, "mean"],
    "warming_levels": [
        *("scenario", "warming", *QUANTILE_COLUMNS),
        *("last_year", "probability_passed", "budget_year"),
    ],
    "warming_observed": ["period", "value"],
    "warming_notes": ["topic", "note"],
}


def yearly_table(warming: Mapping[str, pd.DataFrame], last_year: int) -> pd.DataFrame:
    """Return the quantiles and the mean of single years, by scenario."""
    summaries = {
        (name,): summarise(table.loc[:, :last_year].to_numpy()) for name, table in warming.items()
    }
    return summary_table(summaries, ["scenario"], next(iter(warming.values())).columns[0])


def long_means(warming: pd.DataFrame) -> pd.DataFrame:
    """Return each member's 20-year means, by their middle year."""
    return warming.T.rolling(WINDOW).mean().shift(-YEARS_AFTER).dropna().T


def levels_table(
    warming: Mapping[str, pd.DataFrame], levels: Sequence[float], budgets: pd.DataFrame
) -> pd.DataFrame:
    """Say when the members' 20-year means first reach each level. Later quantiles are empty."""
    rows = []
    for name, table in warming.items():
        means = long_means(table)
        for level in sorted(levels):
            passed = (means >= level).any(axis=1)
            years = (means >= level).idxmax(axis=1).astype(float).where(passed, np.inf)
            quantiles = np.quantile(years, LEVELS, method="inverted_cdf")
            quantiles[np.isinf(quantiles)] = np.nan
            rows.append([name, level, *quantiles, means.columns[-1], passed.mean()])
    table = pd.DataFrame(rows, columns=COLUMNS["warming_levels"][:-1]).astype({"warming": float})
    spent = budgets[["scenario", "warming"]].assign(budget_year=budgets["q0.5"])
    table = table.merge(spent.astype({"scenario": str, "warming": float}), how="left")
    return table.astype(dict.fromkeys([*QUANTILE_COLUMNS, "budget_year"], "Int64"))
