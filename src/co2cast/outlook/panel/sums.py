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

from co2cast.core.errors import listing
from co2cast.core.subtotals import resolution, rounding
from co2cast.outlook.panel.eligibility import CONSTANT, ENDED, LONGEST_LAG, skip_reasons

NEGLIGIBLE = 0.005  # the share of a sum that may be missing


def shares(members: pd.DataFrame) -> pd.DataFrame:
    """Return each member's share of the sum of sizes. In a gap, that of the years next to it."""
    size = members.abs()
    gross = np.fmax(size.ffill(), size.bfill()).sum(axis=1)
    share = size.div(gross.where(gross > 0, 1), axis=0)
    return np.fmax(share.ffill(), share.bfill())


def observed_sum(members: pd.DataFrame) -> pd.Series:
    """Sum the members, in the years for which hardly any of the sum is missing."""
    missing = shares(members).where(members.isna()).sum(axis=1)
    return members.sum(axis=1, min_count=1).where(missing <= NEGLIGIBLE)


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
    lacking = shares(members).iloc[-1][~reasons.isin(["", CONSTANT])].sort_values(ascending=False)
    if lacking.sum() <= NEGLIGIBLE and (reasons != ENDED).any():
        return ""
    causes = (f"{names[code]}: {reasons[code]}" for code in lacking.index)
    return f"a member cannot be forecast ({listing(causes, 3)})"


def absorbed(members: pd.DataFrame, total: pd.Series) -> pd.DataFrame:
    """Count members as zero before they start and after they end, where the table has a total.

    That total holds whatever there was of them.
    """
    known = members.notna()
    ended = ~known.iloc[-LONGEST_LAG - 1 :].any()
    outside = ~known.cummax() | (~known[::-1].cummax()[::-1] & ended)
    return members.mask(outside & total.notna().to_numpy()[:, None], 0)


def unallocated(total: pd.Series, members: pd.DataFrame) -> pd.Series:
    """Return what a table's own total holds beyond its members, with 0 for a gap of rounding."""
    gap = total - observed_sum(absorbed(members, total))
    step = resolution(members.assign(**{"": total}))
    return gap.mask(gap.abs() <= rounding(members, step), 0)
