"""The rows that models share, and how they are split into training and test rows.

Each model is fitted on all of its own rows, and forecasts from the response's last value. Criteria
and tests use the shared rows alone.

The default step between origins shares no factor with the season. An origin is the last period
trained on, so on monthly data 2020 is that December. A default origin that is too early for a model
is skipped, while folds that the config gives are an error if they are too tight. Leaving one row
out sees the future, and is labelled `ex_post`.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd

from co2cast.config.regression import Folds
from co2cast.core.errors import InputError
from co2cast.data.periods import frequency
from co2cast.evaluation.rolling import Fold, rolling_folds
from co2cast.terms.design import Design
from co2cast.terms.timeline import label_at, labels, season_length, span

# Default folds are few, because AutoARIMA takes seconds for each on seasonal data.
MOST_ANNUAL_ORIGINS, MOST_ORIGINS = 20, 10


def common_rows(designs: Sequence[Design]) -> range:
    """Return the rows that every design can use."""
    first = designs[0]
    for other in designs[1:]:
        if not other.index.equals(first.index) or not np.array_equal(
            other.actual, first.actual, equal_nan=True
        ):
            raise InputError(
                f"'{first.formula}' and '{other.formula}' cannot be compared: they need the same"
                " response variable, from the same table."
            )
    late = max(designs, key=lambda design: design.rows.start)
    early = min(designs, key=lambda design: design.rows.stop)
    rows = range(late.rows.start, early.rows.stop)
    if len(rows) < 2:
        raise InputError(
            f"The models share too few rows: '{late.formula}' begins in"
            f" {label_at(late.index, rows.start)}, and '{early.formula}' ends in"
            f" {label_at(early.index, rows.stop - 1)}. Leave one of them out."
        )
    return rows


def origin_folds(rows: range, periods: pd.PeriodIndex, settings: Folds, horizon: int) -> list[Fold]:
    """Return the folds of a rolling origin, as positions in `periods`."""
    named = [settings.first_origin] if settings.first_origin else settings.origins
    sizes = sorted({_rows_up_to(origin, rows, periods, settings.initial or 2) for origin in named})
    initial = settings.initial or min(sizes, default=math.ceil(len(rows) / 2))
    if initial >= len(rows):
        raise InputError(
            f"'initial' is {initial}, but the models share {len(rows)} rows."
            f" Use {len(rows) - 1} at most, to leave a row to test."
        )
    if not settings.origins:
        first = min(sizes, default=initial)
        step = settings.step or _default_step(len(rows) - first, periods)
        sizes = list(range(first, len(rows), step))
    every = rolling_folds(
        len(rows), initial, settings.horizon or horizon, sliding=settings.window == "sliding"
    )
    folds = [every[size - initial] for size in sizes]
    return [Fold(*(rows.start + row for row in (f.start, f.split, f.stop))) for f in folds]


def split_fold(rows: range, settings: Folds, horizon: int) -> Fold:
    """Return the one fold of a train/test split."""
    test = settings.test or max(min(horizon, len(rows) // 3), 1)
    if test >= len(rows):
        raise InputError(
            f"'test' is {test}, but the models share {len(rows)} rows. Hold out fewer."
        )
    return Fold(rows.start, rows.stop - test, rows.stop)


def fold_table(schemes: Mapping[str, Sequence[Fold]], periods: pd.PeriodIndex) -> pd.DataFrame:
    """List each fold's first training period, its origin and its last test period."""
    names = labels(periods)
    return pd.DataFrame(
        [
            (scheme, names[fold.start], names[fold.split - 1], names[fold.stop - 1])
            for scheme, folds in schemes.items()
            for fold in folds
        ],
        columns=["scheme", "first", "origin", "last"],
    )


def _rows_up_to(origin: str, rows: range, periods: pd.PeriodIndex, fewest: int) -> int:
    """Count the shared rows up to the end of a period: on monthly data, 2020 is its December."""
    size = span(origin, periods)[1] + 1 - rows.start
    if not fewest <= size < len(rows):
        raise InputError(
            f"'folds' has the origin {origin}, but the models share the rows from"
            f" {label_at(periods, rows[0])} to {label_at(periods, rows[-1])}. An origin needs"
            f" {fewest} of them to train on, and a later one to test."
        )
    return size


def _default_step(origins: int, periods: pd.PeriodIndex) -> int:
    """The step shares no factor with the season, so that origins fall in different parts of it."""
    most = MOST_ANNUAL_ORIGINS if frequency(periods) == "annual" else MOST_ORIGINS
    season = round(season_length(periods))
    return next(step for step in count(math.ceil(origins / most)) if math.gcd(step, season) == 1)
