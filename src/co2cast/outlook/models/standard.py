"""The standard methods as models: one series at a time, and quantiles alone."""

import numpy as np

from co2cast.arrays import Floats
from co2cast.models.forecast import LEVELS, Forecast
from co2cast.models.peers import PeerFailed, peer_forecast
from co2cast.outlook.panel.eligibility import latest_values, logs, signs
from co2cast.outlook.panel.panel import Panel


def standard(method: str, past: Panel, horizon: int, rng: np.random.Generator) -> Forecast:
    """Fit a method to the logs of each series' size or, where `signs` is 0, to its values."""
    seen = past.response
    sign, latest = signs(seen), latest_values(seen)
    quantiles, declined = np.zeros((seen.shape[1], horizon, len(LEVELS))), {}
    sizes, values = logs(seen * sign).to_numpy().T, seen.to_numpy().T
    for column, code in enumerate(seen):
        if past.skip_reasons[code] or latest[code] == 0:
            continue
        try:
            if sign[code]:
                with np.errstate(over="raise", under="raise"):
                    quantiles[column] = sign[code] * np.exp(_ahead(method, sizes[column], horizon))
            else:
                floor = -np.inf if (values[column] < 0).any() else 0
                quantiles[column] = _ahead(method, values[column], horizon).clip(min=floor)
        except (PeerFailed, FloatingPointError) as error:
            declined[code] = str(error)
    return Forecast(quantiles, declined=declined)


def _ahead(method: str, values: Floats, horizon: int) -> Floats:
    """Forecast the years after the last row. The methods allow no gaps, so lines bridge them."""
    known = np.flatnonzero(np.isfinite(values))
    bridged = np.interp(np.arange(known[0], known[-1] + 1), known, values[known])
    lag = len(values) - 1 - known[-1]
    return peer_forecast(method, bridged, lag + horizon).quantiles[lag:]
