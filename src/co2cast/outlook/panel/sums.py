"""A sum has the same members in every year, past and future. Here is when it has a value.

It has none in a year that lacks more than 0.5% of it, where a member's share is that of the nearest
year in which it has a value. A target that needs such a year is refused. Members that cannot be
forecast stay at zero or at their last value, and the run stops if they make up more than 0.5%.

Where the data has its own total, a member counts as zero before its start and after its end, since
that total holds whatever there was of it. A backtest scores a sum only from origins at which it had
all its members.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.errors import listing
from co2cast.core.subtotals import resolution, rounding
from co2cast.outlook.panel.eligibility import CONSTANT, ENDED, LONGEST_LAG, skip_reasons

NEGLIGIBLE = 0.005  # the share of a sum that may be missing


def shares(members: pd.DataFrame) -> pd.DataFrame:
    """Return each member's share of the sum of sizes. In a gap, that of the years next to it."""
    return pd.DataFrame(_shares(members.to_numpy(float)), *members.axes)


def _shares(values: Floats) -> Floats:
    size = np.abs(values)
    gross = np.nansum(_larger_neighbour(size), axis=1, keepdims=True)
    return _larger_neighbour(size / np.where(gross > 0, gross, 1))


def _larger_neighbour(values: Floats) -> Floats:
    """Fill each column's gaps with the larger of the values before and after them."""
    rows, columns = np.arange(len(values))[:, None], np.arange(values.shape[1])

    def carried(table: Floats) -> Floats:
        return table[np.maximum.accumulate(rows * ~np.isnan(table)), columns]

    return np.fmax(carried(values), carried(values[::-1])[::-1])


def observed_sum(members: pd.DataFrame) -> pd.Series:
    """Sum the members, in the years for which hardly any of the sum is missing."""
    gaps = np.isnan(values := members.to_numpy(float))
    known = (np.nansum(_shares(values) * gaps, axis=1) <= NEGLIGIBLE) & ~gaps.all(axis=1)
    return pd.Series(np.where(known, np.nansum(values, axis=1), np.nan), members.index)


def missing_members(members: pd.DataFrame, year: int) -> list[str]:
    """Return the members that have no value in a year, the largest first."""
    row = members.index.year == year
    share = shares(members).where(members.isna())[row].max().dropna()
    return list(share.sort_values(ascending=False, kind="stable").index)


def sum_skip_reason(members: pd.DataFrame, names: pd.Series) -> str:
    """Return why a sum cannot be forecast from the last row; "" if it can.

    A member that is constant stays so. Others that cannot be forecast must be negligible.
    """
    reasons = skip_reasons(members)
    if set(reasons) == {""}:
        return ""
    lacking = shares(members).iloc[-1][~reasons.isin(["", CONSTANT])].sort_values(ascending=False)
    if lacking.sum() <= NEGLIGIBLE and (reasons != ENDED).any():
        return ""
    causes = (f"{names[code]}: {reasons[code]}" for code in lacking.index)
    return f"a member cannot be forecast ({listing(causes, 3)})"


def absorbed(members: pd.DataFrame, total: pd.Series) -> pd.DataFrame:
    """Count members as zero before they start and after they end, where the table has a total.

    That total holds whatever there was of them.
    """
    known = ~np.isnan(values := members.to_numpy(float))
    ended = ~known[-LONGEST_LAG - 1 :].any(axis=0)
    outside = (known.cumsum(axis=0) == 0) | ((known[::-1].cumsum(axis=0) == 0)[::-1] & ended)
    zero = outside & total.notna().to_numpy()[:, None]
    return pd.DataFrame(np.where(zero, 0, values), *members.axes)


def unallocated(total: pd.Series, members: pd.DataFrame) -> pd.Series:
    """Return what a table's own total holds beyond its members, with 0 for a gap of rounding."""
    gap = total - observed_sum(absorbed(members, total))
    step = resolution(members.assign(**{"": total}))
    return gap.mask(gap.abs() <= rounding(members, step), 0)
