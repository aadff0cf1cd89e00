"""Forecasts of a regression, in the response's own unit.

While every column is known, least squares gives an exact Student-t forecast, also through logs,
differences and ARIMA errors. From the first step that needs an unknown value, paths are simulated:
parameters, predictors and errors each from a stream of their own, step by step, so that a longer
horizon changes no earlier step.

There are 10,000 paths, or 2,000 in a fold, and predictors times horizon may be at most 6,000. The
centre is the median, which needs no adjustment for bias after a log.
"""

import numpy as np

from co2cast.arrays import Floats
from co2cast.evaluation.rolling import Fold
from co2cast.models.arima.fit import ArimaFit
from co2cast.models.forecast import LEVELS, Forecast
from co2cast.models.linear.least_squares import LeastSquares
from co2cast.models.linear.recursion import response_paths, safe_exp, unfilter
from co2cast.regression.estimates import Autocorrelated, Estimate, Fitted, series_in
from co2cast.regression.futures import Given, predictor_paths
from co2cast.streams import stream
from co2cast.terms.design import Design, evaluate
from co2cast.terms.formula import Series

DRAWS = 10_000


def forecast(
    design: Design, estimate: Estimate, fold: Fold, given: Given, seed: int, draws: int = DRAWS
) -> Forecast:
    """Forecast a fold's test rows from the values before them, and from those `given`."""
    response = design.formula.response
    series = series_in(design, estimate)
    reach = max(one.reach for one in (response, *series.values()))
    # ARIMA errors are known only as far as the predictors are, so their paths start there.
    lead = max(fold.split - design.rows.stop, 0) if isinstance(estimate, Autocorrelated) else 0
    known = _known(design, fold, given, reach + lead)
    x = design.x[fold.split - lead : fold.stop, estimate.columns]
    for j, one in series.items():
        x[:, j] = evaluate(one, known[one.variable])[reach:]
    levels = evaluate(Series(response.variable, response.log), known[response.variable])
    past, since = levels[:reach], levels[reach : reach + lead]

    quantiles = np.empty((len(x) - lead, len(LEVELS)))
    exact = 0
    if isinstance(estimate, Fitted | Autocorrelated) and not lead:
        exact = known_steps(x)
        quantiles[:exact] = _exact(estimate.fit, x[:exact], response, past).quantiles
    if exact < len(quantiles):
        origin = design.periods.asi8[fold.split - 1]  # the period, wherever the table begins
        for_parameters, for_predictors, for_errors = stream(seed, "forecast", origin).spawn(3)
        drawn = estimate.draw(draws, for_parameters)
        futures = predictor_paths(design, estimate, known, fold, draws, for_predictors)
        errors = drawn.sigma * for_errors.standard_normal((len(x), draws))
        if isinstance(estimate, Autocorrelated):
            errors = estimate.fit.errors(drawn, errors)
        columns = [series.get(j, column) for j, column in enumerate(x.T)]
        paths = _given(since, response_paths(drawn, response, columns, past, futures, errors))
        quantiles[exact:] = Forecast.from_paths(paths[exact:].T).quantiles
    return Forecast(safe_exp(quantiles) if response.log else quantiles)


def predict(estimate: Estimate, x: Floats, seed: int, draws: int = DRAWS) -> Forecast:
    """Return the distribution of the formula's response, still transformed, at rows of x."""
    if isinstance(estimate, Fitted):
        return estimate.fit.forecast(x[:, estimate.columns])
    rng = stream(seed, "predict")
    drawn = estimate.draw(draws, rng)
    blocks = np.array_split(x[:, estimate.columns], len(x) // 500 + 1)  # to bound the memory
    return Forecast(np.vstack([Forecast.from_paths(drawn.paths(b, rng)).quantiles for b in blocks]))


def known_steps(x: Floats) -> int:
    """Count the rows before the first that holds an unknown value."""
    return int(np.logical_and.accumulate(np.isfinite(x).all(axis=1)).sum())


def _known(design: Design, fold: Fold, given: Given, reach: int) -> dict[str, Floats]:
    """Return each variable from `reach` periods before the test rows, with NaN where unknown."""
    window = slice(fold.split - reach, fold.stop)
    known = {name: given.get(name, values)[window].copy() for name, values in design.values.items()}
    for name in known.keys() - given.keys():
        known[name][reach:] = np.nan
    return known


def _exact(fit: LeastSquares | ArimaFit, x: Floats, response: Series, past: Floats) -> Forecast:
    """Undoing differences sums predictions and errors with fixed weights, so it is still t."""
    if isinstance(fit, LeastSquares) and not response.differences:
        return fit.forecast(x)  # quicker, as it needs no covariances
    centre, root = fit.predictive(x)
    centre = unfilter(response.weights, past, centre)
    root = unfilter(response.weights, np.zeros((len(past), root.shape[1])), root)
    return Forecast.student_t(centre, fit.sigma * np.linalg.norm(root, axis=1), fit.df)


def _given(outcomes: Floats, paths: Floats) -> Floats:
    """Return the rest of (step, draw) paths, given how their first steps turned out.

    Each path moves by the regression of its later steps on its first ones, times its miss. For
    jointly normal paths that is the conditional distribution.
    """
    first, later = np.split(paths, [len(outcomes)])
    if not len(outcomes):
        return later
    slopes = np.linalg.lstsq(first.T - first.mean(axis=1), later.T)[0]
    return later + slopes.T @ (outcomes[:, None] - first)
