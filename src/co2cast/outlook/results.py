"""Forecasts as tables, in the form that all models share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.tables import read_table

BACKTEST_COLUMNS = ["country", "model", "origin", "horizon", "period", "actual", *QUANTILE_COLUMNS]
FORECAST_COLUMNS = ["country", "model", "period", *QUANTILE_COLUMNS]


def forecast_table(
    series: Sequence[str], model: str, origin: pd.Period, quantiles: Floats
) -> pd.DataFrame:
    """Lay out quantiles of (series, year, level). Series that were declined are left out."""
    horizon = quantiles.shape[1]
    table = pd.DataFrame(quantiles.reshape(-1, len(QUANTILE_COLUMNS)), columns=QUANTILE_COLUMNS)
    periods = [str(origin + ahead) for ahead in range(1, horizon + 1)]
    table = table.assign(
        country=np.repeat(list(series), horizon), model=model, period=periods * len(series)
    )
    return table[FORECAST_COLUMNS].dropna()


def join_rows(tables: Sequence[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    """Join tables end to end. There may be none, or only empty ones."""
    filled = [table[columns] for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)


def gather(shards: Sequence[Path], columns: Sequence[str], models: Sequence[str]) -> pd.DataFrame:
    """Join shards in an order that does not depend on their number: by model, series and time."""
    table = join_rows([read_table(shard) for shard in shards], columns)
    rank = {model: place for place, model in enumerate(models)}
    return table.sort_values(
        [key for key in ("model", "country", "origin", "period") if key in columns],
        key=lambda column: column.map(rank) if column.name == "model" else column,
        ignore_index=True,
    )


def as_groups(table: pd.DataFrame) -> pd.DataFrame:
    """Head the first column `group`, for a table whose series are sums."""
    return table.rename(columns={"country": "group"})
