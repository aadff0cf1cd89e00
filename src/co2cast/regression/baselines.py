"""The standard methods, on the same folds as the models.

They see the untransformed response. The automatic ones see its last 360 rows at most, and no season
longer than 24 periods.
"""

from collections.abc import Iterable, Sequence

import pandas as pd

from co2cast.evaluation.rolling import Fold, roll
from co2cast.models.forecast import Forecast
from co2cast.models.peers import PeerFailed, peer_forecast
from co2cast.regression.scoring import trial_table
from co2cast.terms.design import Design
from co2cast.terms.timeline import season_length

# The searches of the auto_ methods slow down with the length of a series and of its season.
LATEST_ROWS = 360
LONGEST_SEASON = 24


def applicable(baselines: Sequence[str], periods: pd.PeriodIndex) -> list[str]:
    """Leave out the seasonal naive method where it would only repeat the naive one."""
    seasonal = season_length(periods) > 1
    return [name for name in dict.fromkeys(baselines) if seasonal or name != "seasonal_naive"]


def backtest_baseline(name: str, design: Design, folds: Iterable[Fold]) -> pd.DataFrame:
    """Forecast the design's response, untransformed. A fold where the method fails is left out."""
    response = pd.DataFrame({"actual": design.actual}, design.periods)
    forecasts = roll(
        response, folds, lambda train, future: forecast_baseline(name, train["actual"], len(future))
    )
    return trial_table(design, forecasts, "ex_ante")


def forecast_baseline(name: str, past: pd.Series, horizon: int) -> Forecast | None:
    """Return None if the method cannot forecast the series."""
    season = round(season_length(past.index))
    if name.startswith("auto_"):
        past, season = past[-LATEST_ROWS:], season if season <= LONGEST_SEASON else 1
    try:
        return peer_forecast(name, past.to_numpy(), horizon, season)
    except PeerFailed:
        return None
