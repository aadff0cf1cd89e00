"""The deck's regressions, refitted at every origin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.deck.designs import build_design, design_folds, sources
from co2cast.evaluation.rolling import Forecaster, backtest
from co2cast.models.averaging import average_models
from co2cast.models.forecast import Forecast
from co2cast.models.gprior import Draws, GPosterior, flat_posterior, g_posterior
from co2cast.models.least_squares import least_squares
from co2cast.models.predictors import simulate_predictors
from co2cast.streams import stream

PATHS = 4000

# All have an intercept with a flat prior. `averaged` weighs every subset of the predictors.
ESTIMATORS: dict[str, Callable[[Floats, Floats], Any]] = {
    "ols": lambda x, y: flat_posterior(least_squares(x, y)),
    "bayes": lambda x, y: g_posterior(least_squares(x, y)),
    "averaged": lambda x, y: average_models(x, y, method="exact"),
}


@dataclass(frozen=True)
class DesignBacktest:
    """One design on `choose_years`' table."""

    years: pd.DataFrame
    design: str
    lag: int
    test_years: int

    def ex_post(self, estimate: Callable[[Floats, Floats], GPosterior]) -> pd.DataFrame:
        """Forecast with the predictors' true values in the test years."""
        known = build_design(self.years, self.design, self.lag).predictors

        def forecast(history: pd.DataFrame, periods: pd.PeriodIndex) -> Forecast:
            train = build_design(history, self.design, self.lag)
            return estimate(train.x, train.y).forecast(known.loc[periods].to_numpy())

        return self._run(forecast, self.design)

    def ex_ante(self, seed: int) -> dict[str, pd.DataFrame]:
        """Forecast from the past alone, at the origins that all designs share.

        Each of `ESTIMATORS` meets the same simulated covariates and errors.
        """
        futures: dict[pd.Period, tuple[Floats, Floats]] = {}

        def forecast(model: str, history: pd.DataFrame, periods: pd.PeriodIndex) -> Forecast:
            origin = history.index[-1]
            if origin not in futures:
                rng = stream(seed, "deck futures", origin)
                futures[origin] = (
                    simulate_predictors(history.to_numpy()[:, 1:], self.test_years, PATHS, rng),
                    rng.standard_normal((self.test_years, PATHS)),
                )
            train = build_design(history, self.design, self.lag)
            posterior = ESTIMATORS[model](train.x, train.y)
            draws = posterior.draw(PATHS, stream(seed, "deck parameters", origin))
            return Forecast.from_paths(self._paths(history, periods, draws, *futures[origin]))

        return {model: self._run(partial(forecast, model), "lagged") for model in ESTIMATORS}

    def _paths(
        self,
        history: pd.DataFrame,
        periods: pd.PeriodIndex,
        draws: Draws,
        covariates: Floats,
        noise: Floats,
    ) -> Floats:
        """Step through the years. A lag is observed up to the origin, and simulated after it."""
        future = np.concatenate([np.empty((PATHS, self.test_years, 1)), covariates], axis=2)
        observed = history.to_numpy()
        for step, year in enumerate(periods.year):
            y = draws.intercept + draws.slopes[:, 0] * year + draws.sigma * noise[step]
            for j, (variable, back) in enumerate(sources(history, self.design, self.lag), 1):
                row, column = step - back, history.columns.get_loc(variable)
                value = future[:, row, column] if row >= 0 else observed[row, column]
                y += draws.slopes[:, j] * value
            future[:, step, 0] = y
        return future[:, : len(periods), 0]

    def _run(self, forecast: Forecaster, origins_of: str) -> pd.DataFrame:
        folds = design_folds(self.years, origins_of, self.lag, self.test_years)
        return backtest(self.years, self.years.iloc[:, 0], folds, forecast)
