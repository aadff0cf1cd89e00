"""Measures of fit for choosing among regressions, on the scale of fable's `glance`.

With n rows, k coefficients (the intercept too) and hat values h:

    AIC  = n log(RSS/n) + 2 (k+1)           AICc = AIC + 2 (k+1)(k+2) / (n-k-2)
    BIC  = n log(RSS/n) + (k+1) log n       CV   = mean of (residual / (1-h))^2
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from co2cast.arrays import Floats, Integers
from co2cast.models.least_squares import LeastSquares

Criterion = Literal["r2", "adj_r2", "sigma", "aic", "aicc", "bic", "cv"]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
HIGHER_IS_BETTER = ("r2", "adj_r2")


@dataclass(frozen=True)
class Criteria:
    """AICc is inf with under three residual degrees of freedom, and CV where a hat value is 1."""

    r2: float
    adj_r2: float
    sigma: float
    aic: float
    aicc: float
    bic: float
    cv: float


def criteria(fit: LeastSquares) -> Criteria:
    """Return every criterion of a fit."""
    unexplained = np.array(fit.residual_ss / fit.total_ss if fit.total_ss else np.nan)
    scale = Scale(fit.rows, fit.total_ss, fit.has_intercept)
    size = np.array(len(fit.slopes))
    values = {name: float(scale.value(name, unexplained, size)) for name in CRITERIA[:-1]}
    return Criteria(**values, cv=float(leave_one_out_cv(fit.residuals, fit.leverage)))


def leave_one_out_cv(residuals: Floats, leverage: Floats) -> Floats:
    """Return the mean squared leave-one-out error along the last axis.

    It is inf if some row alone decides a coefficient, as that of a spike does: the other rows
    cannot predict it.
    """
    slack = 1 - leverage
    errors = residuals / np.maximum(slack, 1e-9)
    return np.where(slack.min(axis=-1) > 1e-9, np.vecdot(errors, errors) / slack.shape[-1], np.inf)


@dataclass(frozen=True)
class Scale:
    """What the models of one response share. It turns 1 - R^2 and a size into a criterion."""

    rows: int
    total_ss: float
    has_intercept: bool = True

    def value(self, name: Criterion, unexplained: Floats, sizes: Integers) -> Floats:
        """Return a criterion other than CV, for models with `sizes` columns."""
        n, k = self.rows, sizes + self.has_intercept
        with np.errstate(divide="ignore", invalid="ignore"):
            if name == "r2":
                return 1 - unexplained
            if name == "adj_r2":
                return 1 - unexplained * (n - self.has_intercept) / (n - k)
            if name == "sigma":
                return np.sqrt(unexplained * self.total_ss / (n - k))
            deviance = n * np.log(unexplained * self.total_ss / n)
            if name == "aicc":
                return np.where(n > k + 2, deviance + 2 * (k + 1) * n / (n - k - 2), np.inf)
            return deviance + (k + 1) * {"aic": 2, "bic": np.log(n)}[name]
