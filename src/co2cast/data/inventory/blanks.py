"""What a part's empty cell means, where the file states no total to tell.

Publishers leave a source empty before it starts and after it stops, so it is zero. But large parts
that are empty between two values, or in the last years alone, are more likely not yet reported.

Such a year is left out if the empty cells had over 2% of the tonnes, and either resume later or
stopped within the last three years. A note says so, unless the country has under 0.1% of the
table's tonnes. A source that has stopped can be written as 0. Notation keys such as NO count as
empty, and years that have only a total keep it.
"""

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.errors import listing
from co2cast.data.inventory.totals import Totals

LARGE = 0.02  # of the sizes of all parts, for the empty ones together
RECENT_YEARS = 3
WORTH_A_NOTE = 0.001  # of all places together


def sum_of_parts(totals: Totals) -> tuple[Floats, list[str]]:
    """Return the sum as (country, period), with NaN where it is not known, and notes."""
    rows, years = totals.rows, totals.rows.periods.year.to_numpy()
    sums, gaps, stops = totals.stated.copy(), [], []
    least = WORTH_A_NOTE * np.nansum(np.abs(totals.parts))
    for country, parts in enumerate(totals.parts):
        sizes, blank = pd.DataFrame(np.abs(parts)), np.isnan(parts)
        if not (some := ~blank.all(axis=1)).any():
            continue
        shares = sizes.div(sizes.ffill().sum(axis=1), axis=0)
        before, after = shares.ffill().to_numpy(), shares.bfill().to_numpy()
        last = np.where(blank, 0, years[:, None]).max(axis=0)
        inside, ended = blank & ~np.isnan(before + after), blank & np.isnan(after)
        late = ended & (last >= last.max() - RECENT_YEARS)
        lost = np.where(inside, np.fmin(before, after), np.where(late, np.nan_to_num(before), 0))
        unchecked = some & np.isnan(totals.stated[country])
        unknown = unchecked & (lost.sum(axis=1) > LARGE)
        sums[country, some] = np.where(unknown, np.nan, np.nansum(parts, axis=1))[some]
        if np.nansum(sizes) < least:
            continue
        if unknown.any():
            time = np.flatnonzero(unknown)[-1]
            gaps.append((sizes.mean().sum(), country, time, lost[time].argmax(), unknown.sum()))
        zeros = np.where(blank & ~inside & ~late, np.nan_to_num(np.fmax(before, after)), 0)
        zeros *= (unchecked & ~unknown)[:, None]
        if (large := np.flatnonzero(zeros.sum(axis=1) > LARGE)).size:
            stops.append((sizes.mean().sum(), country, large[-1], zeros[large[-1]].argmax(), 0))

    def told(found: list[tuple]) -> str:
        _, country, time, cell, _ = max(found)
        names = [rows.countries[each[1]] for each in sorted(found, reverse=True)[1:]]
        return (
            f"{rows.holding(country, None, [cell])} ('{rows.name(cell)}') is empty"
            f"{rows.at(country, time)}{f'; likewise for {listing(names, 3)}' * bool(names)}"
        )

    notes = []
    if gaps:
        count = sum(each[-1] for each in gaps)
        notes.append(
            f"left out {count:,} of the periods, in which a large part is missing: {told(gaps)}."
            " Write 0 where a source has stopped"
        )
    if stops:
        notes.append(
            f"took large parts for zero before they start or after they stop: {told(stops)}"
        )
    return sums, notes
