"""How an estimate fits its own rows: residuals, their autocorrelation, and each term's effect.

Residuals get the Breusch-Godfrey and Ljung-Box tests, to lag 10 or two seasons but at most a fifth
of the rows. For least squares the first decides, since it stays valid with lags of the response.
Other models get only the second: on the shocks of their ARIMA errors, less a degree of freedom for
each ARMA coefficient, or on the residuals at the posterior mean.
"""

from dataclasses import asdict

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.evaluation.residuals import autocorrelations, default_lags, ljung_box
from co2cast.regression.autocorrelation import residual_test
from co2cast.regression.comparison import errors_in_own_unit
from co2cast.regression.estimates import Autocorrelated, Averaged, Estimate, Fitted, Sampled
from co2cast.regression.methods import Rows
from co2cast.terms.design import Design
from co2cast.terms.timeline import season_length


def residual_table(design: Design, estimate: Estimate) -> pd.DataFrame:
    """Return actual and fitted values in the response's unit, and the model's own residuals."""
    _, residuals = _slopes_and_residuals(design, estimate)
    rows = slice(design.rows.stop - len(residuals), design.rows.stop)
    actual = design.actual[rows]
    return pd.DataFrame(
        {
            "period": design.labels[rows],
            "actual": actual,
            "fitted": actual - errors_in_own_unit(residuals, design, actual),
            "residual": residuals,
            "leverage": estimate.fit.leverage if isinstance(estimate, Fitted) else np.nan,
        }
    )


def effect_table(design: Design, estimate: Estimate) -> pd.DataFrame:
    """Return how far each term moves the fitted response from its mean, period by period."""
    x = design.x[design.rows][:, estimate.columns]
    effects = (x - x.mean(axis=0)) * _slopes_and_residuals(design, estimate)[0]
    owners = [str(design.formula.terms[design.columns[j].term]) for j in estimate.columns]
    periods = design.labels[design.rows.start : design.rows.stop]
    by_column = pd.DataFrame(effects.T, pd.Index(owners, name="term"), periods)
    by_term = by_column.groupby("term", sort=False).sum().rename_axis(columns="period")
    return by_term.stack().reset_index(name="effect")


def acf_table(design: Design, estimate: Estimate) -> pd.DataFrame:
    """Return the residuals' autocorrelations, and the 95% bound for white noise."""
    _, residuals = _slopes_and_residuals(design, estimate)
    lags = default_lags(len(residuals), season_length(design.periods))
    acf, bound = autocorrelations(residuals, lags), 1.96 / np.sqrt(len(residuals))
    return pd.DataFrame({"lag": range(1, lags + 1), "acf": acf, "bound": bound})


def autocorrelation_tests(design: Design, estimate: Estimate) -> pd.DataFrame:
    """Return the tests that suit the estimate. The first is the one that decides."""
    _, residuals = _slopes_and_residuals(design, estimate)
    lags = default_lags(len(residuals), season_length(design.periods))
    tests = {}
    if isinstance(estimate, Fitted):
        tests["breusch_godfrey"] = residual_test(Rows.whole(design), estimate)
    fitted = len(estimate.fit.process.coefficients) if isinstance(estimate, Autocorrelated) else 0
    tests["ljung_box"] = ljung_box(residuals, lags, fitted)
    return pd.DataFrame(
        {"test": name, **asdict(test), "failed": test.failed} for name, test in tests.items()
    )


def _slopes_and_residuals(design: Design, estimate: Estimate) -> tuple[Floats, Floats]:
    """With ARIMA errors the residuals are the shocks. A Bayesian estimate is taken at its mean."""
    match estimate:
        case Fitted(fit=fit):
            return fit.slopes, fit.residuals
        case Autocorrelated(fit=arima):
            return arima.whitened.slopes[int(arima.has_intercept) :], arima.whitened.residuals
        case Averaged(average=average):
            means = np.r_[average.intercept, average.slopes]
        case Sampled(chains=chains):
            means = chains.mean(axis=(0, 1))[:-1]
    x = design.x[design.rows][:, estimate.columns]
    return means[1:], design.y[design.rows] - means[0] - x @ means[1:]
