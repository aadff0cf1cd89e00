"""A forecast of published figures, made into one of the figures that later releases will give.

Revisions reach every model's final forecast and all that is made from its paths, but never the
backtest, which scores one release against itself. A model that gives only quantiles has values
drawn from them, revised and summarised again. Its sums are revised as their members are, weighted
by their latest values.
"""

from dataclasses import replace

import numpy as np

from co2cast.arrays import Floats
from co2cast.models.forecast import Forecast
from co2cast.outlook.forecast.paths import revision_factor
from co2cast.outlook.forecast.quantiles import quantiles_at
from co2cast.outlook.knowledge.revisions import DF, Revisions
from co2cast.outlook.panel.panel import Panel
from co2cast.streams import stream

DRAWS = 2000
LEAST_PATHS = 1000  # fewer are repeated, or a few draws would stand for all revisions


def revise(forecast: Forecast, panel: Panel, revisions: Revisions | None, seed: int) -> Forecast:
    """Multiply every future year by the revision of the year that the forecast starts from."""
    if revisions is None:
        return forecast
    forecast = replace(forecast, quantiles=_revised(forecast.quantiles, panel, revisions, seed))
    if (paths := forecast.paths) is None:
        return forecast
    if len(paths) < LEAST_PATHS:
        paths = np.tile(paths, (-(-LEAST_PATHS // len(paths)), 1, 1))
    draws = draw_revisions(panel, revisions, len(paths), seed)
    revised = np.moveaxis(np.empty((*paths.shape[1:], len(paths))), -1, 0)
    np.multiply(paths, revision_factor(draws[:, :, :1]), out=revised)
    return replace(forecast, paths=revised, revisions=(draws, revisions.weights(len(panel.series))))


def draw_revisions(panel: Panel, revisions: Revisions, count: int, seed: int) -> Floats:
    """Draw s (u, v) as (path, series, 2). The second half of the paths mirrors the first.

    u takes even steps of probability in a random order, so that no series' width is left to chance.
    """
    from scipy.special import stdtrit  # slow to import, and a backtest does not need it

    draws, half = np.empty((panel.series.shape[1], 2, count)), -(-count // 2)
    steps = stdtrit(DF, _lower_half(half))
    for own, code, scale in zip(draws, panel.series, revisions.scales(panel), strict=True):
        rng = stream(seed, "revisions", panel.origin, code)
        u = rng.permutation(steps) * rng.choice([-1, 1], half)
        v = rng.standard_t(DF + 1, half) * np.sqrt((DF + u**2) / (DF + 1))
        own[:] = scale * np.hstack([[u, v], [-u, -v]])[:, :count]
    return np.moveaxis(draws, -1, 0)


def _lower_half(count: int) -> Floats:
    return (np.arange(count) + 0.5) / (2 * count)


def _revised(quantiles: Floats, panel: Panel, revisions: Revisions, seed: int) -> Floats:
    """Draw from each forecast at even steps of probability. A sum is revised as its members are."""
    from scipy.special import ndtri

    if not len(stated := np.flatnonzero(np.isfinite(quantiles[:, 0, 0]))):
        return quantiles
    factors = revision_factor(draw_revisions(panel, revisions, DRAWS, seed)[:, :, 0])
    lower, revised = ndtri(_lower_half(DRAWS // 2)), quantiles.copy()
    latest = panel.series.ffill().iloc[-1].fillna(0).to_numpy()
    for row, place in zip(stated, panel.history.columns[stated], strict=True):
        drawn = quantiles_at(quantiles[row], np.concatenate([lower, -lower])).T
        if place in panel.sums:
            # By addition, since a sum of sources and sinks can be near zero when they are not.
            members = latest * panel.series.columns.isin(panel.sums[place])
            gross, net = np.abs(members).sum(), members.sum()
            moved = ((factors - 1) @ members / (gross or 1))[:, None]
            drawn = drawn + moved * (np.abs(drawn) + gross - abs(net))
        else:
            drawn = drawn * factors[:, [row]]
        revised[row] = Forecast.from_paths(drawn).quantiles
    return revised
