"""The rolling-origin engine: forecast from the past, and set the outcome beside it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.data.periods import format_periods
from co2cast.models.forecast import LEVELS, QUANTILE_COLUMNS, Forecast

# Given the rows up to an origin and the periods that follow it, forecast those periods.
Forecaster = Callable[[pd.DataFrame, pd.PeriodIndex], Forecast]


@dataclass(frozen=True)
class Fold:
    """Row positions: train on start <= row < split, and test on split <= row < stop."""

    start: int
    split: int
    stop: int


def rolling_folds(
    rows: int,
    initial: int,
    horizon: int = 1,
    step: int = 1,
    *,
    sliding: bool = False,
) -> list[Fold]:
    """Return a fold for every `step`-th origin, the first with `initial` training rows.

    The training window grows, or keeps its size if `sliding`. Late folds test fewer than `horizon`
    rows.
    """
    return [
        Fold(split - initial if sliding else 0, split, min(split + horizon, rows))
        for split in range(initial, rows, step)
    ]


def backtest(
    data: pd.DataFrame,
    actual: pd.Series | pd.DataFrame,
    folds: Iterable[Fold],
    forecaster: Forecaster,
) -> pd.DataFrame:
    """Run a forecaster on each fold, handing it only that fold's training rows of `data`.

    `actual` has the periods of `data`, and for a panel one column a country. The result has the
    columns (country,) origin, horizon, period, actual and the quantiles. Cases that the forecaster
    declines, or that have no outcome, are left out.
    """
    periods = pd.PeriodIndex(data.index)
    outcomes = actual.to_numpy(dtype=float).reshape(len(periods), -1)
    quantiles = [np.empty((0, len(LEVELS)))]
    splits, lengths = [], []
    for fold in folds:
        forecast = forecaster(data.iloc[fold.start : fold.split], periods[fold.split : fold.stop])
        quantiles.append(forecast.quantiles.reshape(-1, len(LEVELS)))
        splits.append(fold.split)
        lengths.append(fold.stop - fold.split)

    # The cases go by fold, series and step, as the quantiles do.
    tested = np.arange(max(lengths, default=0)) < np.reshape(lengths, (-1, 1, 1))
    which, series, step = np.nonzero(tested.repeat(outcomes.shape[1], axis=1))
    origin, horizon = np.array(splits, dtype=int)[which] - 1, step + 1
    labels = np.array(format_periods(periods), dtype=object)
    table = pd.DataFrame(
        {
            "origin": labels[origin],
            "horizon": horizon,
            "period": labels[origin + horizon],
            "actual": outcomes[origin + horizon, series],
            **dict(zip(QUANTILE_COLUMNS, np.concatenate(quantiles).T, strict=True)),
        }
    )
    if isinstance(actual, pd.DataFrame):
        table.insert(0, "country", actual.columns[series])
    return table.dropna().reset_index(drop=True)
