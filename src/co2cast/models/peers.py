"""The standard forecasting methods, from statsforecast, as `Forecast`s."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from statsforecast import models

from co2cast.arrays import Floats
from co2cast.models.forecast import LEVELS, Forecast

_MODELS: dict[str, Callable[[int], Any]] = {
    "naive": lambda season: models.Naive(),
    "drift": lambda season: models.RandomWalkWithDrift(),
    "seasonal_naive": lambda season: models.SeasonalNaive(season_length=season),
    "auto_theta": lambda season: models.AutoTheta(season_length=season),
    "auto_ets": lambda season: models.AutoETS(season_length=season),
    "auto_arima": lambda season: models.AutoARIMA(season_length=season),
}

# statsforecast speaks of central intervals, in per cent.
_WIDTHS = [round(abs(200 * level - 100)) for level in LEVELS]
_KEYS = [
    f"{'lo' if level < 0.5 else 'hi'}-{width}" if width else "mean"
    for level, width in zip(LEVELS, _WIDTHS, strict=True)
]


class PeerFailed(Exception):
    """The method cannot forecast this series. No other method stands in for it."""


def peer_forecast(name: str, y: Floats, horizon: int, season_length: int = 1) -> Forecast:
    """Fit the named method to a series without gaps, and forecast `horizon` periods."""
    model = _MODELS[name](season_length)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = model.forecast(y=y, h=horizon, level=sorted(set(_WIDTHS) - {0}))
    except Exception as error:  # statsforecast raises plain Exception, among others
        raise PeerFailed(f"{name} failed: {error}") from error
    quantiles = np.column_stack([result[key] for key in _KEYS]).astype(float)
    if not np.isfinite(quantiles).all():
        raise PeerFailed(f"{name} gave no finite forecast")
    # AutoTheta simulates its intervals, so its mean can lie outside the narrowest of them.
    return Forecast(np.sort(quantiles, axis=1))
