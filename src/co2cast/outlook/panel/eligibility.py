"""Which series and values can be forecast from. The rules are the same for every model.

A series that ends up to 5 years before the origin is forecast from its own last year. It is skipped
if it ends earlier, has fewer than 5 yearly changes in its last 20 years, or is constant in those
and not zero. `skipped.csv` gives the reasons. Across gaps `pooled` uses the changes that are
observed, and the standard methods straight lines. A series that makes a method fail is skipped by
that method, and no other stands in for it.

Zero is a value, and a series that has run out is forecast as zero. A negative series is forecast as
the mirror of a positive one. One that has changed sign in its last 20 years, or has only just left
zero, has no useful logarithm: the standard methods are fitted to its values, and `pooled` makes it
a random walk of its own.

One or two zeros between large values, or at the end of them, may stand for missing values, and are
taken for gaps. "Large" is more than four usual yearly changes, and a fifth of the highest value
nearby. If a target or the forecast of a sum hangs on one, `lone_zeros` must settle it.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats, Integers

LEAST_CHANGES, RECENT_YEARS = 5, 20
LONGEST_LAG = 5  # years for which the last value of a series still serves
LONGEST_RUN = 2  # of lone zeros: more zeros in a row are a real stop
LARGE_STEP = 4  # in usual yearly changes
LARGE_SHARE = 0.2  # of the largest value within NEARBY years
NEARBY = 10

ENDED = f"ended more than {LONGEST_LAG} years earlier"
TOO_SHORT = f"fewer than {LEAST_CHANGES} yearly changes in its last {RECENT_YEARS} years"
CONSTANT = f"constant in its last {RECENT_YEARS} years"


def skip_reasons(seen: pd.DataFrame) -> pd.Series:
    """Return, by series, why it cannot be forecast from the last row; "" if it can."""
    lag = years_behind(seen)
    at_end = (len(seen) - 1 - lag, np.arange(seen.shape[1]))
    known, moved = (counts[at_end] for counts in recent_changes(seen))
    value = seen.to_numpy()[at_end]
    rules = [np.isnan(value) | (lag > LONGEST_LAG), value == 0, known < LEAST_CHANGES, moved == 0]
    return pd.Series(np.select(rules, [ENDED, "", TOO_SHORT, CONSTANT], ""), seen.columns, object)


def latest_values(seen: pd.DataFrame) -> pd.Series:
    """Return the last value of each series, and 0 for one that has ended."""
    return seen.ffill(limit=LONGEST_LAG).iloc[-1].fillna(0)


def signs(seen: pd.DataFrame) -> pd.Series:
    """Return 1 or -1 for a series that can be forecast in logs, of itself or of its negative.

    It is 0 for one that is now zero, has lately changed sign, or has too few values but zeros.
    """
    sign = np.sign(latest_values(seen))
    mirrored = seen * sign
    steady = ~(mirrored.iloc[-RECENT_YEARS:] < 0).any()
    return sign.where(steady & (skip_reasons(mirrored.where(mirrored > 0)) == ""), 0)


def logs(levels: pd.DataFrame) -> pd.DataFrame:
    """Return logarithms, with NaN for a value that has none."""
    return np.log(levels.where(levels > 0))


def years_behind(table: pd.DataFrame) -> Integers:
    """Count, for each column, the rows after its last value."""
    return table.notna().to_numpy()[::-1].argmax(axis=0)


def recent_changes(table: pd.DataFrame) -> tuple[Floats, Floats]:
    """Count the yearly changes in the `RECENT_YEARS` up to each year: all, and those not zero."""
    size = np.abs(np.diff(table.to_numpy(float), axis=0, prepend=np.nan))
    counts = np.cumsum([np.isfinite(size), size > 0], axis=1, dtype=float)
    counts[:, RECENT_YEARS:] -= counts[:, :-RECENT_YEARS].copy()
    return counts[0], counts[1]


def lone_zeros(table: pd.DataFrame) -> pd.DataFrame:
    """Mark the zeros that a series drops to from large values, and does not stay at.

    A series that dwindles to zero, rises from it or passes through it has none.
    """
    values, lone = table.to_numpy(float), np.zeros(table.shape, bool)
    for column in np.flatnonzero((values == 0).any(axis=0)):
        known = np.flatnonzero(~np.isnan(values[:, column]))
        lone[known[_lone_positions(values[known, column])], column] = True
    return pd.DataFrame(lone, *table.axes)


def _lone_positions(values: Floats) -> list[int]:
    size, others = np.abs(values), values[values != 0]
    if len(others) < 3:
        return []
    usual = np.median(np.abs(np.diff(others)))
    edges = np.flatnonzero(np.diff(values == 0, prepend=False, append=False))
    positions: list[int] = []
    for start, stop in edges.reshape(-1, 2):
        beside = size[[row for row in (start - 1, stop) if 0 <= row < len(size)]]
        nearby = size[max(0, start - NEARBY) : stop + NEARBY].max()
        large = beside.min() > max(LARGE_STEP * usual, LARGE_SHARE * nearby)
        if large and stop - start <= LONGEST_RUN:
            positions += range(start, stop)
    return positions
