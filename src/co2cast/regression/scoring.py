"""Forecasts beside their outcomes, and the scores of several methods on the same cases.

`rmse` and `mae` are of the median. `mase` divides absolute errors by the training rows' mean
absolute change across one season.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.evaluation.league import league
from co2cast.evaluation.rolling import Fold, beside_outcomes
from co2cast.models.forecast import Forecast
from co2cast.tables import stack
from co2cast.terms.design import Design
from co2cast.terms.timeline import season_length

SCHEMES = ("rolling", "split", "leave_one_out")
BASELINE_SUFFIX = " (baseline)"


def trial_table(
    design: Design, forecasts: Mapping[Fold, Forecast | None], kind: str
) -> pd.DataFrame:
    """Return a backtest table, with each fold's `naive_error` beside it."""
    season = round(season_length(design.periods))
    scales = {
        design.labels[fold.split - 1]: naive_error(design.actual[fold.start : fold.split], season)
        for fold in forecasts
    }
    table = beside_outcomes(pd.Series(design.actual, design.periods), forecasts)
    table.insert(0, "kind", kind)
    return table.assign(naive_error=table["origin"].map(scales).astype(float))


def naive_error(actual: Floats, season: int) -> float:
    """Return MASE's yardstick: the mean absolute change over one season, or else one period."""
    lag = season if len(actual) > season else 1
    changes = np.abs(actual[lag:] - actual[:-lag])
    return float(total / len(changes)) if (total := changes.sum()) else np.nan


def score(table: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Score each model and kind on the cases that all of them forecast, best CRPS first."""
    scores = league(table, ["model", "kind"], by)
    return scores.sort_values([*by, "crps"], kind="stable", ignore_index=True)


def with_baselines(models: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    """Put the baselines' rows under the models'. A baseline gives way if both have one name."""
    names = baselines["model"]
    names = names.mask(names.isin(models["model"]), names + BASELINE_SUFFIX)
    return pd.concat([models, baselines.assign(model=names)], ignore_index=True)


def score_tables(models: pd.DataFrame, baselines: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Score a study's trials by scheme, and the rolling origins by horizon as well."""
    trials = with_baselines(models, baselines) if len(baselines) else models
    by_scheme = {scheme: score(trials[trials["scheme"] == scheme]) for scheme in SCHEMES}
    by_horizon = score(trials[trials["scheme"] == "rolling"], ["horizon"])
    tables = {"scores": stack(by_scheme, "scheme"), "scores_by_horizon": by_horizon}
    return {
        file: table.assign(baseline=~table["model"].isin(models["model"]))
        for file, table in tables.items()
    }
