"""Which method a study leads with, and which regression it discusses.

The headline is the method with the lowest ex-ante CRPS over the rolling origins, which may be a
baseline. A regression is refuted if its residuals fail their test and nothing ties its forecast to
the last values: no ARIMA errors, and no first difference or lag of the response. It then comes
after all other methods, whatever its score. The slides discuss the first regression in that order.
"""

import pandas as pd

from co2cast.data.periods import frequency
from co2cast.regression.baselines import forecast_baseline
from co2cast.regression.folds import fold_table
from co2cast.regression.forecast_tables import forecast_table
from co2cast.regression.rows import select
from co2cast.regression.scoring import BASELINE_SUFFIX, score_tables
from co2cast.regression.study import Study
from co2cast.tables import Tables


def conclude(study: Study, tables: Tables) -> dict[str, pd.DataFrame]:
    """Return the folds, the scores, the verdict, and the forecasts with their headline marked."""
    made = score_tables(tables["backtest"], tables["baselines"])
    made["folds"] = fold_table(study.folds(), study.table.index)
    return made | _verdict(study, {**tables, **made})


def _verdict(study: Study, tables: Tables) -> dict[str, pd.DataFrame]:
    """Lead with the first method that can forecast.

    Methods rank by their ex-ante CRPS over the rolling origins, and untested ones by the criterion.
    A refuted regression has autocorrelated residuals and nothing that ties it to the last values,
    so its forecast jumps. It comes after all other methods.
    """
    models, forecast = tables["models"], tables["forecast"].assign(baseline=False)
    scores = select(tables["scores"], scheme="rolling", kind="ex_ante")
    refuted = set(select(models, refuted=True)["model"])
    names = dict.fromkeys([*scores["model"], *tables["criteria"]["model"], *models["model"]])
    ranked = sorted(names, key=lambda name: name in refuted)
    regressions = [name for name in ranked if name in set(models["model"])]

    for headline in ranked:
        if headline in regressions:
            break
        if (rows := _baseline_rows(study, headline)) is not None:
            forecast = pd.concat([forecast, rows], ignore_index=True)
            break
    forecast["headline"] = (forecast["model"] == headline) & (forecast["kind"] == "ex_ante")

    def best_in(table: pd.DataFrame) -> str | None:
        return next((name for name in regressions if name in set(table["model"])), None)

    # A subset without predictors has the same forecasts ex ante and ex post.
    split = select(tables["backtest"], scheme="split")
    differing = split.drop_duplicates(["model", "period", "q0.5"], keep=False)
    lowest = next(iter(names))
    verdict = {
        "variable": study.response,
        "frequency": frequency(study.table.index),
        "headline": headline,
        "regression": regressions[0],
        "passed_over": lowest if len(scores) and lowest in refuted - {headline} else None,
        "with_predictors": best_in(select(differing, kind="ex_post")),
        "with_scenarios": best_in(select(forecast, kind="scenario")),
    }
    return {"verdict": pd.DataFrame([verdict]), "forecast": forecast}


def _baseline_rows(study: Study, name: str) -> pd.DataFrame | None:
    """The baseline starts where its folds do, and sees the response up to its last value."""
    design = next(iter(study.models.values())).design
    past = study.table[study.response].iloc[study.rows.start : design.origin + 1]
    made = forecast_baseline(name.removesuffix(BASELINE_SUFFIX), past, study.horizon)
    if made is None:
        return None
    return forecast_table(design, made, "ex_ante").assign(model=name, scenario="", baseline=True)
