"""Least squares with ARIMA errors: as a formula asks, or as the twin of a model that needs them.

For a series in levels, errors are seldom independent, and a forecast by least squares jumps from
the last value back to the line. With ARIMA errors it starts from where the series is.

Differences apply to the response and to every column. They remove the intercept and turn `trend()`
into a drift, and a column that they remove is left out. Intervals include the uncertainty of the
slopes and of sigma, so they are a little wider than those of statsmodels and fable. Like theirs,
they take the orders and the ARMA coefficients as known. If a predictor ends before the response,
its paths are conditioned on the response's later values. Such a model has no criteria and no
leave-one-out test, and `select` and `semiconjugate` do not take it.

A model gets a twin if its residuals fail the Breusch-Godfrey test at 5%. In a backtest the twin
tests each fold's own residuals, and stays least squares where they pass. So its scores are those of
following this rule at the time, and the column `errors` says what each fold used.
"""

from dataclasses import dataclass

import numpy as np

from co2cast.core.errors import InputError
from co2cast.evaluation.residuals import AutocorrelationTest, breusch_godfrey, default_lags
from co2cast.models.arima.orders import best_fit, first_order, surviving_columns
from co2cast.regression.estimates import Autocorrelated, Fitted, carries_level
from co2cast.regression.methods import AllTerms, Model, Rows, Select
from co2cast.terms.design import Design
from co2cast.terms.formula import Arima
from co2cast.terms.timeline import season_length


@dataclass(frozen=True)
class WithErrors:
    """Maximum likelihood on every column, with the orders chosen that `wanted` leaves open."""

    wanted: Arima

    def estimate(self, rows: Rows, rng: np.random.Generator) -> Autocorrelated:
        return _refit(rows, AllTerms().estimate(rows), self.wanted)


@dataclass(frozen=True)
class Twin:
    """Another method's columns, with ARIMA errors wherever its residuals fail the test.

    A fold tests its own residuals, so it is not told that later rows will show autocorrelation.
    """

    method: AllTerms | Select

    def estimate(self, rows: Rows, rng: np.random.Generator) -> Fitted | Autocorrelated:
        plain = self.method.estimate(rows, rng)
        return _refit(rows, plain, Arima()) if residual_test(rows, plain).failed else plain


def model_of(design: Design) -> Model:
    """Return the model that a formula stands for."""
    errors = design.formula.errors
    return Model(design, WithErrors(errors) if errors else AllTerms())


def twin_of(model: Model) -> Model | None:
    """Return the twin of a least-squares model whose residuals are autocorrelated."""
    if not isinstance(method := model.method, AllTerms | Select):
        return None
    rows = Rows.whole(model.design)
    failed = residual_test(rows, method.estimate(rows)).failed
    return Model(model.design, Twin(method)) if failed else None


def residual_test(rows: Rows, plain: Fitted) -> AutocorrelationTest:
    """Return the Breusch-Godfrey test. It is NaN where the residuals are mere rounding."""
    fit, lags = plain.fit, default_lags(len(rows.y), season_length(rows.design.periods))
    residuals = fit.residuals * (fit.residual_ss > 1e-20 * fit.total_ss)
    return breusch_godfrey(residuals, rows.x[:, plain.columns], lags)


def _refit(rows: Rows, plain: Fitted, wanted: Arima) -> Autocorrelated:
    design = rows.design
    length = season_length(design.periods)
    season = int(length) if length % 1 == 0 else 1
    if season == 1 and any(wanted.seasonal or ()):
        raise InputError(
            f"'{wanted}' needs quarterly, monthly or daily data. Leave out seasonal=,"
            " and on data by weeks use fourier()."
        )
    # A difference on top of the formula's own would make the growth rate wander.
    differences = 0 if wanted.d is None and carries_level(design, plain) else wanted.d
    columns = plain.columns
    order = first_order(rows.x[:, columns], rows.y, wanted, season, differences)
    if 0 < order.lost < len(rows.y):
        columns = columns[surviving_columns(rows.x[:, columns], order)]
    return Autocorrelated(columns, best_fit(rows.x[:, columns], rows.y, order, wanted))
