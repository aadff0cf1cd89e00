"""One regression for the changes of all series of a panel, and joint paths from it.

    level[i, t + h] - level[i, t] = x[i, t, h]'b + exp(z[i, t, h]'c) e[i, t, h]

Each e is Student's t. A model supplies the terms x and z, which it builds from a state: summaries
of each series' past. Along a path the errors are correlated as a fractional Brownian motion is,
and across series as their past errors were.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats, Integers
from co2cast.models.linear.student_t import DF, Posterior, TRegression
from co2cast.outlook.models.examples import Examples, PastErrors
from co2cast.outlook.panel.eligibility import LONGEST_LAG, years_behind
from co2cast.streams import stream

AT_ONCE = 16  # series whose shared shocks are worked out together, in one pass over the memory

State = dict[str, Floats]
Terms = dict[str, Floats]
Prior = Mapping[str, tuple[float, float]]  # mean and standard deviation, by a term's first word


@dataclass(frozen=True)
class Fit:
    """The posterior at one origin, and the state of each series in its last year, `lag` ago."""

    names: list[str]
    posterior: Posterior
    errors: PastErrors
    loadings: Floats
    series: pd.Index
    lag: Integers
    state: State

    def mean(self, name: str) -> float:
        return float(self.posterior.draws[..., self.names.index(name)].mean())


def fit_changes(
    level: pd.DataFrame,
    state: State,
    examples: Examples,
    terms: tuple[Terms, Terms],
    weights: Floats,
    prior: Prior,
    sample: Callable[[TRegression], Posterior],
) -> Fit:
    """Learn b and c. `state` is years by series, and `terms` holds the examples' x and z."""
    names, values = [*terms[0], *terms[1]], level.to_numpy(float)
    mean, sd = np.array([prior[name.split()[0]] for name in names], dtype=float).T
    change = examples.at_end(values) - examples.at_start(values)
    x, z = (np.array(list(block.values())).T for block in terms)
    model = TRegression(change, x, z, weights, mean, sd)
    posterior = sample(model)
    residual, log_scale = model.errors(posterior.draws.mean(axis=(0, 1)))
    errors, lag = PastErrors(examples, residual, np.exp(log_scale)), years_behind(level)
    last = (len(level) - 1 - lag, np.arange(len(lag)))
    now = {name: each[last] for name, each in (state | {"level": values}).items()}
    return Fit(names, posterior, errors, errors.loadings(len(lag)), level.columns, lag, now)


class Simulation:
    """Draws for the `horizon` years after the origin, as arrays of (series, year, path).

    Path s of one series belongs with path s of every other, whenever it is asked for, so a large
    panel can be taken in pieces. A longer horizon extends the same paths.
    """

    def __init__(self, fit: Fit, paths: int, horizon: int, seed: int) -> None:
        self.fit, self.count, self.horizon, self.seed = fit, paths, horizon, seed
        draws = np.resize(fit.posterior.draws, (paths, len(fit.names)))
        self.coefficients = dict(zip(fit.names, draws.T, strict=True))
        self.hurst = float(np.clip(fit.mean("scale_horizon"), 0.1, 0.9))
        self.root = np.linalg.cholesky(brownian_covariance(LONGEST_LAG + horizon, self.hurst))
        shape = (len(self.root), fit.loadings.shape[1], (paths + 1) // 2)
        self.common = stream(seed, "common").standard_normal(shape, np.float32)
        self._block = -1
        self._stacked: dict[tuple[str, ...], Floats] = {}

    def start(self, columns: Integers) -> tuple[State, Floats]:
        """Return some series' state, and how far each year lies ahead of their last ones."""
        state = {name: values[columns, None] for name, values in self.fit.state.items()}
        return state, self.fit.lag[columns, None] + np.arange(1.0, self.horizon + 1)

    def linear(self, terms: Terms) -> Floats:
        """Add up terms of (series, year), each times its coefficient on every path."""
        if (names := tuple(terms)) not in self._stacked:
            self._stacked[names] = np.array([self.coefficients[name] for name in names])
        return np.moveaxis(np.array(list(terms.values())), 0, -1) @ self._stacked[names]

    def errors(self, columns: Integers, limits: tuple[float, float]) -> Floats:
        """Draw standard t errors, in pairs of opposite sign, and cut them off at the limits."""
        half = self.common.shape[-1]
        errors = np.empty((len(columns), self.horizon, 2 * half))
        for column, own in zip(columns, errors, strict=True):
            rng, lag = stream(self.seed, "series", self.fit.series[column]), self.fit.lag[column]
            spread, loading = np.sqrt(DF / rng.chisquare(DF, half)), self.fit.loadings[column]
            shocks = rng.standard_normal((len(self.root), half))
            shocks *= np.sqrt(1 - loading @ loading)
            shocks += self._shared_shocks(column)
            # The motion starts LONGEST_LAG years before the origin, and a series joins it in its
            # own last year. Series that end early thus meet the same shock in the same year.
            joined = self.root[LONGEST_LAG - lag - 1] if lag < LONGEST_LAG else 0
            ahead = lag + np.arange(1.0, self.horizon + 1)[:, None]
            motion = (self.root[LONGEST_LAG:] - joined) / ahead**self.hurst @ shocks
            np.negative(np.multiply(motion, spread, out=own[:, :half]), out=own[:, half:])
        return errors.clip(*limits, out=errors)[..., : self.count]

    def _shared_shocks(self, column: int) -> Floats:
        block, place = divmod(column, AT_ONCE)
        if block != self._block:
            loadings = self.fit.loadings[block * AT_ONCE :][:AT_ONCE].astype(np.float32)
            self._block = block
            self._shared: np.ndarray = loadings @ self.common
        return self._shared[:, place]


def brownian_covariance(years: int, hurst: float) -> Floats:
    """Return cov(B[s], B[t]) = (s^2H + t^2H - |s - t|^2H) / 2 for s, t = 1, ..., years."""
    t = np.arange(1.0, years + 1)
    s, power = t[:, None], 2 * hurst
    return (s**power + t**power - np.abs(s - t) ** power) / 2
