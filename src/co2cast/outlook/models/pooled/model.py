"""The pooled model, as the contract asks for it."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.models.forecast import Forecast
from co2cast.outlook.models.clean_power import displacement, pace_table
from co2cast.outlook.models.pooled.borrowing import training_history
from co2cast.outlook.models.pooled.fit import (
    PATHS,
    PathSampler,
    PooledFit,
    TooFewExamples,
    fit_pooled,
)
from co2cast.outlook.models.pooled.terms import History
from co2cast.outlook.panel.eligibility import (
    LONGEST_LAG,
    RECENT_YEARS,
    latest_values,
    signs,
    years_behind,
)
from co2cast.outlook.panel.panel import Panel
from co2cast.streams import stream

SERIES_AT_ONCE = 8  # bounds the memory beside that of the paths themselves


def pooled(past: Panel, horizon: int, rng: np.random.Generator) -> Forecast:
    """Forecast the size of each series in logs, so that a sink is the mirror of a source.

    A series at zero stays there. One that logs cannot follow is a random walk of its own.
    """
    seen, sign = past.response, signs(past.response)
    sizes = seen * sign.replace(0, 1)
    sizes = sizes.where(sizes > 0).dropna(axis="columns", how="all")
    paths = np.zeros((seen.shape[1], horizon, PATHS))
    try:
        history = History(sizes, past.population, past.gdp, displacement(past))
        fit = fit_pooled(training_history(history, past.reference), rng)
    except TooFewExamples:
        reason = "too little history in the panel to learn from"
        return Forecast(paths=np.moveaxis(paths, -1, 0), declined=dict.fromkeys(seen, reason))

    seed = int(rng.integers(2**63))
    sampler, logged = PathSampler(fit, horizon, seed), np.flatnonzero(sign)
    for start in range(0, len(logged), SERIES_AT_ONCE):
        some = logged[start : start + SERIES_AT_ONCE]
        drawn = sampler.paths(seen.columns[some])
        np.exp(drawn, out=drawn)
        paths[some] = np.multiply(drawn, sign.to_numpy()[some, None, None], out=drawn)
    walking = (sign == 0) & (latest_values(seen) != 0) & (past.skip_reasons[seen.columns] == "")
    for column in np.flatnonzero(walking):
        series = seen.iloc[:, column]
        paths[column] = random_walk(series, horizon, stream(seed, "walk", series.name))
    parameters = partial(parameter_table, fit, seen.columns)
    forecast = Forecast(paths=np.moveaxis(paths, -1, 0), parameters=parameters)
    if "pace" not in fit.state:
        return forecast
    pace = pd.Series(fit.state["pace"], fit.series).reindex(seen.columns).where(sign > 0).fillna(0)
    term = pace.to_numpy(), sampler.years_at_pace.T, sampler.coefficients["clean_power"]
    return replace(forecast, clean_power=term)


def random_walk(series: pd.Series, horizon: int, rng: np.random.Generator) -> Floats:
    """Draw (year, path) with normal steps, whose variance is learnt from the recent ones.

    A series that was never negative stays so.
    """
    changes = series.diff().dropna().to_numpy()[-RECENT_YEARS:]
    lag = years_behind(series.to_frame()).item()
    scale = np.sqrt(np.sum(changes**2) / rng.chisquare(len(changes), PATHS // 2))
    moved = scale * rng.standard_normal((lag + horizon, PATHS // 2)).cumsum(axis=0)[lag:]
    paths = series.dropna().iloc[-1] + np.hstack([moved, -moved])
    return paths if (series < 0).any() else paths.clip(min=0)


def parameter_table(fit: PooledFit, own: pd.Index) -> pd.DataFrame:
    """Return each coefficient's median and 95% interval, and how well the sampler did."""
    from co2cast.models.linear.convergence import ess, rhat  # slow to import

    draws, borrowed = fit.posterior.draws, ~fit.series.isin(own)
    lower, median, upper = np.quantile(draws, [0.025, 0.5, 0.975], axis=(0, 1))
    table = pd.DataFrame({"term": fit.names, "lower": lower, "median": median, "upper": upper})
    table = table.assign(basis="learnt", rhat=rhat(draws), ess=ess(draws))
    if "pace" in fit.state:
        weights = np.exp(fit.state["level"]) * (fit.lag <= LONGEST_LAG)
        table = pd.concat([table, pace_table(fit.state["pace"][~borrowed], weights[~borrowed])])
    return table.reset_index(drop=True).assign(
        acceptance=fit.posterior.acceptance,
        own_series=sum(~borrowed),
        borrowed_series=sum(borrowed),
    )
