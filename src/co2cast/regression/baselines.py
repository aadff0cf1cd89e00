"""The standard methods, on the same folds as the models."""

from collections.abc import Iterable, Sequence

import pandas as pd

from co2cast.arrays import Floats
from co2cast.evaluation.rolling import Fold
from co2cast.regression.scoring import run_folds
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
    from co2cast.models.peers import PeerFailed, peer_forecast  # statsforecast is slow to import

    season = round(season_length(design.periods))
    searches = name.startswith("auto_")
    if searches and season > LONGEST_SEASON:
        season = 1

    def forecaster(fold: Fold) -> Floats | None:
        start = max(fold.start, fold.split - LATEST_ROWS) if searches else fold.start
        past = design.actual[start : fold.split]
        try:
            return peer_forecast(name, past, fold.stop - fold.split, season).quantiles
        except PeerFailed:
            return None

    return run_folds(design, folds, ["ex_ante"], forecaster)
