"""Choosing the order of a regression's errors.

Likelihoods of different differences cannot be compared. So the least-squares residuals decide the
differences first, and AICc then the rest, stepwise as in Hyndman and Khandakar's auto.arima.

- D is 1 if a seasonal difference lowers the error of the regression on changes. It needs over three
  seasons.
- d is 1 unless an augmented Dickey-Fuller test rejects a unit root at 5%. It is 0 if the formula
  has a first difference or a lag of the response. fable's KPSS test differences less often, and
  forecast worse on the emissions of USA, GBR, IND, JPN, BRA, FRA, MEX and AUS.
- p and q go up to 3, and P and Q to 1. Fits with a root within 1% of the unit circle are passed
  over.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from co2cast.arrays import Booleans, Floats
from co2cast.models.arima.fit import ArimaFit, fewest_rows, fit_arima
from co2cast.models.arima.process import Order
from co2cast.models.linear.estimable import estimable_columns
from co2cast.models.linear.least_squares import LeastSquares, least_squares
from co2cast.terms.formula import Arima

LARGEST = (3, 3, 1, 1)  # p, q, P and Q
ROUGHLY = 1e-4  # the tolerance while orders are compared. The winner is then fitted closely
MOST_PERSISTENT = 0.99  # a fit beyond this has in effect changed the number of differences


def first_order(x: Floats, y: Floats, wanted: Arima, season: int, differences: int | None) -> Order:
    """Return the smallest order that `wanted` allows, and decide the differences left open."""
    if wanted.seasonal:
        seasonal = wanted.seasonal[1]
    else:
        seasonal = int(not wanted.is_given and _repeats(x, y, season))
    order = Order(tuple(size or 0 for size in wanted.sizes), 0, seasonal, season)
    if differences is None:
        enough = len(y) > fewest_rows(x.shape[1], order) + 2
        differences = int(enough and not _reverts(_plain(x, y, order)))
    return replace(order, differences=differences)


def surviving_columns(x: Floats, order: Order, *, intercept: bool = False) -> Booleans:
    """Mark the columns that differences leave. A seasonal one takes the seasons' dummies."""
    differenced = order.difference(x)
    differenced = differenced * (np.abs(differenced) > 1e-12 * np.abs(x).max(axis=0))
    return estimable_columns(differenced, intercept=intercept)


def best_fit(x: Floats, y: Floats, first: Order, wanted: Arima) -> ArimaFit:
    """Move to the neighbouring order with the lowest AICc, until none is lower."""
    best, tried = fit_arima(x, y, first), {first}
    while True:
        orders = [
            order
            for order in _neighbours(best.process.order, wanted)
            if order not in tried and _fits_rows(order, x)
        ]
        tried.update(orders)
        fits = (fit_arima(x, y, order, best, ROUGHLY) for order in orders)
        sound = [fit for fit in fits if fit.process.persistence < MOST_PERSISTENT]
        winner = min([best, *sound], key=lambda fit: fit.criteria["aicc"])
        if winner is best:
            return fit_arima(x, y, best.process.order, best)
        best = winner


def _neighbours(order: Order, wanted: Arima) -> Iterator[Order]:
    """One coefficient more or fewer, or one more of both p and q, or one traded between them."""
    single = np.eye(4, dtype=int)
    for step in (*single, *-single, (1, 1, 0, 0), (1, -1, 0, 0), (-1, 1, 0, 0)):
        sizes = tuple(np.add(order.sizes, step).tolist())
        if all(
            size == given if given is not None else 0 <= size <= largest
            for size, given, largest in zip(sizes, wanted.sizes, LARGEST, strict=True)
        ):
            yield replace(order, sizes=sizes)


def _fits_rows(order: Order, x: Floats) -> bool:
    """A seasonal part is tried on three seasons or more."""
    seasons = order.season > 1 and len(x) >= 3 * order.season
    return len(x) >= fewest_rows(x.shape[1], order) and (seasons or not any(order.sizes[2:]))


def _plain(x: Floats, y: Floats, order: Order) -> LeastSquares:
    kept = surviving_columns(x, order, intercept=True)
    return least_squares(order.difference(x[:, kept]), order.difference(y))


def _repeats(x: Floats, y: Floats, season: int) -> bool:
    """Say whether a seasonal difference lowers the error of a regression on the changes."""
    if season == 1 or len(y) <= 3 * season + x.shape[1]:
        return False
    without, within = (_plain(x, y, Order((), 1, count, season)).sigma for count in (0, 1))
    return within < without


def _reverts(plain: LeastSquares) -> bool:
    """Say whether an augmented Dickey-Fuller test of the residuals rejects a unit root.

    Each column makes residuals look steadier than the errors are. The 5% point is taken as
    -sqrt(8.2 + 2.9 columns), which is within 0.06 of MacKinnon's for up to five columns.
    """
    errors, columns = plain.residuals, len(plain.slopes)
    lags = int(np.sqrt(len(errors)) / 4)
    changes = np.diff(errors)
    earlier = [changes[lags - back : len(changes) - back] for back in range(1, lags + 1)]
    x = np.column_stack([errors[lags:-1], *earlier])
    if not (keep := estimable_columns(x))[0]:
        return True
    fit = least_squares(x[:, keep], changes[lags:])
    return bool(fit.slopes[0] < -np.sqrt(8.2 + 2.9 * columns) * fit.std_errors[1])
