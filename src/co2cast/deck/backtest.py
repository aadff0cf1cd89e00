"""The deck's regressions, refitted at every origin, or at a `share` of them.

A row of a design holds nothing from later years. So each design is built once, and a fold takes
its rows up to the origin.

The first fold has nine more rows than predictors, or fewer if a whole test would not fit after it.
Ex ante, the covariates are simulated from their own past, and 4,000 paths carry their uncertainty
and that of the coefficients. Lags that are already observed are used as known. `averaged` weighs
all subsets anew in each fold.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.deck.designs import ALL, DESIGNS, build_design, design_folds, sources
from co2cast.deck.trend import predict_trend, sample_trend, scaled_prior
from co2cast.evaluation.rolling import beside_outcomes, roll
from co2cast.models.forecast import QUANTILE_COLUMNS, Forecast
from co2cast.models.linear.gprior import GPosterior, flat_posterior, g_posterior
from co2cast.models.linear.least_squares import least_squares
from co2cast.models.linear.predictors import simulate_predictors
from co2cast.models.linear.recursion import response_paths
from co2cast.models.search.averaging import average_models
from co2cast.models.search.priors import ModelPriorName
from co2cast.streams import stream
from co2cast.tables import stack
from co2cast.terms.formula import Series

PATHS = 4000

Estimators = Mapping[str, Callable[[Floats, Floats], Any]]


def estimators_under(
    g: Literal["n"] | float = "n",
    model_prior: ModelPriorName = "uniform",
    prior_inclusion: float = 0.5,
) -> Estimators:
    """All have an intercept with a flat prior. `averaged` weighs every subset of the predictors."""
    average = partial(average_models, g=g, model_prior=model_prior, prior_inclusion=prior_inclusion)
    return {
        "ols": lambda x, y: flat_posterior(least_squares(x, y)),
        "bayes": lambda x, y: g_posterior(least_squares(x, y), None if g == "n" else g),
        "averaged": partial(average, method="exact"),
    }


ESTIMATORS = estimators_under()


def ex_post_backtest(
    years: pd.DataFrame,
    name: str,
    lag: int,
    test_years: int,
    estimate: Callable[[Floats, Floats], GPosterior],
    share: slice = ALL,
) -> pd.DataFrame:
    """Forecast with one design, given its predictors' true values in the test years."""
    design = build_design(years, name, lag)

    def forecast(history: pd.DataFrame, periods: pd.PeriodIndex) -> Forecast:
        x, y = design.up_to(history.index[-1])
        return estimate(x, y).forecast(design.x[len(y) :][: len(periods)])

    folds = design_folds(years, name, lag, test_years)[share]
    return beside_outcomes(years.iloc[:, 0], roll(years, folds, forecast))


def ex_ante_backtest(
    years: pd.DataFrame,
    lag: int,
    test_years: int,
    seed: int,
    share: slice = ALL,
    estimators: Estimators = ESTIMATORS,
) -> pd.DataFrame:
    """Forecast from the past alone, with every design and estimator, at the origins they share.

    All meet the same simulated covariates and errors, so that chance does not rank them.
    """
    designs = {name: build_design(years, name, lag) for name in DESIGNS}
    entrants = list(product(DESIGNS, estimators))
    response, *covariates = years.columns

    def forecast(history: pd.DataFrame, periods: pd.PeriodIndex) -> dict[tuple, Forecast]:
        origin, past, steps = history.index[-1], history.to_numpy(dtype=float), len(periods)
        rng = stream(seed, "deck futures", origin)
        future = simulate_predictors(past[:, 1:], test_years, PATHS, rng)[:, :steps]
        noise = rng.standard_normal((test_years, PATHS))[:steps]
        known = np.broadcast_to(past[-lag:, 1:], (PATHS, lag, len(covariates)))
        predictors = dict(zip(covariates, np.hstack([known, future]).T.copy(), strict=True))
        made = {}
        for name, model in entrants:
            posterior = estimators[model](*designs[name].up_to(origin))
            draws = posterior.draw(PATHS, stream(seed, "deck parameters", origin))
            lags = [Series(variable, lag=back) for variable, back in sources(history, name, lag)]
            columns, errors = [periods.year.to_numpy(), *lags], draws.sigma * noise
            paths = response_paths(
                draws, Series(response), columns, past[-lag:, 0], predictors, errors
            )
            made[name, model] = Forecast(Forecast.from_paths(paths.T).quantiles)
        return made

    made = roll(years, design_folds(years, "lagged", lag, test_years)[share], forecast)
    tables = {
        entrant: beside_outcomes(years[response], {fold: made[fold][entrant] for fold in made})
        for entrant in entrants
    }
    return stack(tables, "design", "model")


def trend_backtest(
    years: pd.DataFrame,
    lag: int,
    test_years: int,
    seed: int,
    chains: int,
    draws: int,
    prior: Mapping[str, float],
) -> pd.DataFrame:
    """Forecast with the corrected trend at the same origins. Each fold scales the prior anew."""

    def forecast(history: pd.DataFrame, periods: pd.PeriodIndex) -> Forecast:
        y = history.iloc[:, 0].to_numpy(dtype=float)
        rng = stream(seed, "deck trend", history.index[-1])
        sample = sample_trend(y, scaled_prior(y, **prior), chains, draws, rng)
        table = predict_trend(sample, history.index[0].year, periods[-1].year, rng)
        return Forecast(table[QUANTILE_COLUMNS].to_numpy()[len(y) :])

    folds = design_folds(years, "lagged", lag, test_years)
    return beside_outcomes(years.iloc[:, 0], roll(years, folds, forecast))
