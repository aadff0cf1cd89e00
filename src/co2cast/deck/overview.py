"""The series that the deck introduces, and their correlations."""

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

MOST_SERIES = 10


def overview_series(series: pd.DataFrame, years: pd.DataFrame) -> pd.DataFrame:
    """Return the deck's variables over all years, and others that share most of its years."""
    shown = list(years)
    for name in series.columns.difference(shown, sort=False):
        shared = series.loc[years.index, [*shown, name]].dropna()
        if len(shown) < MOST_SERIES and len(shared) > len(years) / 2 and shared[name].nunique() > 1:
            shown.append(name)
    table = series[[name for name in series if name in shown]]
    return table.loc[table.first_valid_index() : table.last_valid_index()]


def correlations(series: pd.DataFrame) -> pd.DataFrame:
    """Return correlations on complete rows, ordered by complete linkage on 1 - r."""
    complete = series.dropna()
    matrix = complete.corr()
    distances = 1 - matrix.fillna(0).to_numpy()[np.triu_indices(len(matrix), 1)]
    order = hierarchy.leaves_list(hierarchy.linkage(distances.clip(0), "complete"))
    pairs = [
        (matrix.index[row], matrix.index[column], matrix.iloc[row, column], len(complete))
        for position, row in enumerate(order)
        for column in order[: position + 1]
    ]
    return pd.DataFrame(pairs, columns=["variable", "term", "correlation", "rows"])
