"""Arithmetic on a table of years by series: which rows add up to which.

A fit alone proves nothing, as enough series fit anything. `hierarchy.py` keeps what is found here
only where it makes the series add up to the table's own total.
"""

import numpy as np
import pandas as pd

LEAST_YEARS = 4
MOST_SERIES = 300  # among more, only a row that is the sum of all others is looked for
MOST_LEVELS = 12  # the times that a table with an unnamed total may count each of its parts


def resolution(table: pd.DataFrame) -> float:
    """Return the power of ten to which the values are rounded, or 0 if there is none."""
    values = table.to_numpy()[table.notna().to_numpy()]
    for step in 10.0 ** np.arange(3, -7, -1):
        whole = np.rint(values / step)
        if whole.any() and np.allclose(values / step, whole, rtol=1e-12, atol=1e-6):
            return step
    return 0


def rounding(parts: pd.DataFrame, step: float) -> pd.Series:
    """Return, by year, the gap that rounding to `step` explains between these and their sum."""
    count = parts.shape[1] + 1
    return min(count / 2, 1.5 * np.sqrt(count)) * step * 1.001 + 1e-6 * parts.abs().sum(axis=1)


def total_gap(total: pd.Series, parts: pd.DataFrame) -> float:
    """Return what a total holds beyond its parts, as a share: the median of its last five years."""
    gross = np.fmax(total.abs(), parts.abs().sum(axis=1))
    gaps = ((total - parts.sum(axis=1, min_count=1)) / gross).dropna()
    return float(gaps.iloc[-5:].median()) if len(gaps) else np.nan


def is_sum(total: pd.Series, parts: pd.DataFrame, step: float) -> bool:
    """Say whether a series equals two or more others in every year, to a rounding that is fine."""
    gap, allowed = total - parts.sum(axis=1, skipna=False), rounding(parts, step)
    if gap.count() < LEAST_YEARS:  # as for a state and its successors
        gap = total - parts.sum(axis=1, min_count=1)
    fine = (total.abs() > 10 * allowed)[gap.notna()]
    return (
        parts.any().sum() > 1
        and fine.sum() >= LEAST_YEARS
        and bool((gap.abs() <= allowed)[gap.notna()].all())
    )


def parts_of(total: pd.Series, pool: pd.DataFrame, step: float) -> list[str]:
    """Return the series of the pool that add up to a total, or none.

    The parts of a true sum are also its best fit with weights of zero or more.
    """
    from scipy.optimize import nnls  # slow to import, and a table of countries does not need it

    filled = pool.interpolate(limit_area="inside").fillna(0)[total.notna()]
    x, y = filled.to_numpy()[:, filled.any()], total.dropna().to_numpy()
    if not (1 < x.shape[1] <= MOST_SERIES and y.any()):
        return []
    scale = np.linalg.norm(x, axis=0)
    for left_out in (False, True):  # few parts, or all but a few
        wanted = x.sum(axis=1) - y if left_out else y
        chosen = (nnls(x / scale, wanted, maxiter=50 * len(scale))[0] > scale / 2) ^ left_out
        for _ in range(10):  # rounding hides small parts: add or drop the one that helps most
            gain = 2 * np.where(chosen, -1, 1) * ((y - x @ chosen) @ x) - scale**2
            chosen[gain.argmax()] ^= gain.max() > 0
        if is_sum(total, pool[codes := list(filled.columns[filled.any()][chosen])], step):
            return codes
    return []


def subtotals(table: pd.DataFrame, candidates: list[str]) -> dict[str, list[str]]:
    """Return the parts of each candidate that is a sum of other series. No part is itself one."""
    step, size, found = resolution(table), table.abs().mean(), dict[str, list[str]]()
    order = list(size[candidates].sort_values(kind="stable").index)
    sinks = (table < 0).any(axis=None)  # with them, a sum can be smaller than its parts
    for code in order * (1 + sinks) if table.shape[1] <= MOST_SERIES else []:
        others = [c for c in size.index[sinks | (size < size[code])] if c not in (code, *found)]
        # Subtotals seldom overlap, and among fewer series the search is surer.
        free = [c for c in others if not any(c in parts for parts in found.values())]
        pools = [] if code in found else [others, free][: 1 + (free != others)]
        if parts := next(filter(None, (parts_of(table[code], table[p], step) for p in pools)), []):
            for name, old in found.items():
                found[name] = sorted({*old, *parts} - {code}) if code in old else old
            found[code] = parts
    return found


def may_hold_a_total(table: pd.DataFrame) -> bool:
    """Say whether to search for a sum of all: without sinks, it is large in every year."""
    small = table.lt(table.sum(axis=1) / MOST_LEVELS, axis=0)
    return bool((table < 0).any(axis=None) or not small.any().all())


def sum_of_all(table: pd.DataFrame) -> str | None:
    """Return the series that equals all the others together."""
    misses = table.mul(2).sub(table.sum(axis=1), axis=0).abs().mean()
    if misses.isna().all():
        return None
    code = misses.idxmin()
    return code if is_sum(table[code], table.drop(columns=code), resolution(table)) else None
