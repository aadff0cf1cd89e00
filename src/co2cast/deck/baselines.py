"""Forecasts from the response's own past, for the regressions to beat."""

import numpy as np
import pandas as pd

from co2cast.deck.designs import design_folds
from co2cast.evaluation.rolling import backtest
from co2cast.models.forecast import LEVELS, Forecast
from co2cast.models.peers import PeerFailed, peer_forecast

BASELINES = ("naive", "drift", "auto_arima")


def baseline_backtest(years: pd.DataFrame, model: str, lag: int, test_years: int) -> pd.DataFrame:
    """Backtest at the lagged design's origins. An origin where the model fails is left out."""

    def forecast(history: pd.DataFrame, periods: pd.PeriodIndex) -> Forecast:
        try:
            return peer_forecast(model, history.iloc[:, 0].to_numpy(dtype=float), len(periods))
        except PeerFailed:
            return Forecast(np.full((len(periods), len(LEVELS)), np.nan))

    folds = design_folds(years, "lagged", lag, test_years)
    return backtest(years, years.iloc[:, 0], folds, forecast)
