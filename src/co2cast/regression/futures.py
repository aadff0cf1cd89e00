"""The future of the predictors: forecast, as it turned out, or as a scenario assumes.

Time terms and lags that are already observed are known in all three. A predictor is simulated in
logs if a term logs it, and responds neither to the response nor to a scenario for another
predictor. A scenario changes no observation: where a predictor's data goes on past the origin,
those periods keep their values, and the run says so. To see ex-post forecasts of known years, end
`periods` early.
"""

from collections.abc import Mapping

import numpy as np

from co2cast.arrays import Floats
from co2cast.config.regression import Assumption
from co2cast.core.errors import InputError
from co2cast.data.periods import frequency
from co2cast.evaluation.rolling import Fold
from co2cast.models.linear.predictors import FEWEST_VALUES, simulate_predictors
from co2cast.models.linear.recursion import safe_exp
from co2cast.regression.estimates import Estimate, predictors_in, series_in
from co2cast.terms.design import Design, evaluate
from co2cast.terms.formula import Series
from co2cast.terms.timeline import YEAR_LENGTH, label_at, season_length

# Values of predictors that a forecast is given, by variable, along the design's whole index.
Given = Mapping[str, Floats]


def observed(design: Design) -> Given:
    """Return what an ex-post forecast is given: the predictors as they turned out."""
    return {name: design.values[name] for name in design.formula.predictors}


def assumed(design: Design, scenario: Mapping[str, Assumption], horizon: int) -> Given:
    """Return what a scenario gives, and refuse one that lacks a value that the design needs."""
    split, given = design.origin + 1, {}
    for name in design.formula.predictors:
        if name not in scenario:
            continue
        known = design.values[name]
        given[name] = values = np.where(
            np.isnan(known), _follow(known, split, scenario[name]), known
        )
        uses = [series for series in design.formula.series if series.variable == name]
        needed = values[split : split + horizon - min(horizon, *(series.lag for series in uses))]
        if np.isnan(needed).any():
            raise InputError(
                f"The scenario has no value of '{name}' for"
                f" {label_at(design.index, split + int(np.isnan(needed).argmax()))}."
                f" Give {len(needed)} values from {label_at(design.index, split)} on,"
                " or shorten the horizon."
            )
        if any(series.log for series in uses) and (needed <= 0).any():
            raise InputError(
                f"The scenario puts '{name}' at {needed.min():g} in"
                f" {label_at(design.index, split + int(needed.argmin()))},"
                " and a log needs positive values."
            )
    return given


def overruled(design: Design, scenario: Mapping[str, Assumption]) -> list[str]:
    """Say where a scenario assumes something else than what is observed, and so is not followed."""
    said = []
    for name in (name for name in design.formula.predictors if name in scenario):
        known = design.values[name]
        gaps = np.abs(_follow(known, design.origin + 1, scenario[name]) - known)
        if len(rows := np.flatnonzero(gaps > 1e-9 * np.abs(known))):
            said.append(
                f"'{name}' is observed up to {label_at(design.index, rows[-1])}, and keeps those"
                " values. To assume others, take them out of the data."
            )
    return said


def _follow(values: Floats, split: int, assumption: Assumption) -> Floats:
    path = values.copy()
    if assumption.growth is not None:
        last = np.flatnonzero(np.isfinite(path))[-1]
        path[last:] = path[last] * (1 + assumption.growth / 100) ** np.arange(len(path) - last)
    elif assumption.values is not None:
        future = assumption.values[: len(path) - split]
        path[split:] = np.nan
        path[split : split + len(future)] = future
    else:
        path[split:] = assumption.level
    return path


def predictor_paths(
    design: Design,
    estimate: Estimate,
    known: Mapping[str, Floats],
    fold: Fold,
    draws: int,
    rng: np.random.Generator,
) -> dict[str, Floats]:
    """Turn `known`, which ends with the fold, into (period, draw) paths that fill in its NaN.

    A predictor that some term logs is simulated in logs, so that it stays positive.
    """
    names = predictors_in(design, estimate)
    paths = {name: known[name][:, None] for name in names}
    if not any(np.isnan(path).any() for path in paths.values()):
        return paths
    logged = {series.variable for series in series_in(design, estimate).values() if series.log}
    history = [_history(design, Series(name, name in logged), fold) for name in names]
    year = YEAR_LENGTH.get(frequency(design.periods))
    seasons = [season_length(design.periods), *([year] if year else [])]
    horizon = fold.stop - fold.split
    simulated = simulate_predictors(np.column_stack(history), horizon, draws, rng, seasons).T
    for name, drawn in zip(names, simulated, strict=True):
        paths[name] = np.repeat(paths[name], draws, axis=1)
        end, drawn = paths[name][-len(drawn) :], drawn[-len(paths[name]) :]
        np.copyto(end, safe_exp(drawn) if name in logged else drawn, where=np.isnan(end))
    return paths


def _history(design: Design, series: Series, fold: Fold) -> Floats:
    history = evaluate(series, design.values[series.variable][fold.start : fold.split])
    if (count := np.isfinite(history).sum()) < FEWEST_VALUES:
        raise InputError(
            f"Forecasting '{series.variable}' needs {FEWEST_VALUES} values of it, and the model's"
            f" rows have {count}. Use more periods."
        )
    return history
