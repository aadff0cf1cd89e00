"""The panel regression on log emissions, and its paths.

It learns from all changes over 1, 2, 5 and 10 years that ended in the last 60 years. These windows
overlap, so the likelihood is a composite one: every change has the weight 1/18, which makes each
yearly change count once. Weights also halve every 15 years. But for that of clean power, the priors
are wide independent normals, centred on a random walk without drift. Four chains give 1,000 draws.

Each of 2,000 paths takes one draw, which all series share. Its errors are tied:

- over years, as in a fractional Brownian motion whose exponent is `scale_horizon`. That is the only
  correlation under which errors with stationary steps grow as that power of the horizon. One draw
  of the t's spread serves a series' whole path, so a wild path stays wild;
- over series, by the correlation of their past errors, shrunk towards zero where there are few.
  This holds a world-wide factor and regional ones without naming them;
- past ten years, by a further drift that all series share. Its spread is how far the whole panel
  strayed from the fit in past decades: about 0.7% a year for the world's countries.

These ties are estimates, with no uncertainty of their own. Errors are cut off at 6 times their
scale upwards and 10 times downwards, which touches 0.2% of them. The exponential of a t has no
mean, and one runaway path would otherwise swamp a sum.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.models.linear.student_t import sample_posterior
from co2cast.outlook.models.clean_power import future_pace
from co2cast.outlook.models.examples import HORIZONS, Examples
from co2cast.outlook.models.panel_regression import Fit, Simulation, fit_changes
from co2cast.outlook.models.pooled import terms
from co2cast.outlook.models.pooled.reconcile import common_shift
from co2cast.outlook.panel.eligibility import LEAST_CHANGES, logs, recent_changes
from co2cast.streams import stream

HALF_LIFE = 15  # years, of the weight of a past outcome
LEAST_EXAMPLES = 200
CHAINS, DRAWS, PATHS = 4, 250, 2000
# In scales. The exponential of an unbounded t has no mean, and spoils sums. Real series collapse
# further than they soar.
ERROR_LIMITS = (-10, 6)


class TooFewExamples(Exception):
    """The panel holds too little history to learn from."""


@dataclass(frozen=True)
class PooledFit(Fit):
    shift: Floats  # of all logs, by years ahead. The last holds from then on


def fit_pooled(history: terms.History, rng: np.random.Generator) -> PooledFit:
    """Learn the coefficients from every series of the panel."""
    level, state = logs(history.emissions), terms.states(history)
    known, moved = recent_changes(level)
    ready = (known >= LEAST_CHANGES) & (moved > 0)
    examples = Examples.of(level.to_numpy(), ready, terms.MEMORY, HALF_LIFE)
    if len(examples) < LEAST_EXAMPLES:
        raise TooFewExamples
    before = {name: examples.at_start(values) for name, values in state.items()}
    horizon, age = examples.horizon.astype(float), len(level) - 1 - examples.start.astype(float)
    x, z = terms.centre_terms(before, horizon), terms.scale_terms(before, horizon, age)
    if "pace" in state:
        x["clean_power"] = horizon * before["pace"]
    sample = partial(sample_posterior, chains=CHAINS, draws=DRAWS, rng=rng)
    fit = fit_changes(level, state, examples, (x, z), examples.weights, terms.PRIOR, sample)

    # Clean power is left out: it comes off the direct forecast of the sum just as off the series.
    ahead = terms.centre_terms(fit.state, np.arange(1.0, max(HORIZONS) + 1)[:, None])
    centres = np.sum([fit.mean(name) * values for name, values in ahead.items()], axis=0)
    own = level.iloc[:, : level.shape[1] - history.borrowed]
    return PooledFit(**vars(fit), shift=common_shift(own, centres, fit.errors))


class PathSampler(Simulation):
    """Joint paths of log emissions."""

    def __init__(self, fit: PooledFit, horizon: int, seed: int) -> None:
        super().__init__(fit, PATHS, horizon, seed)
        # Past the years that the model has learnt from, all series may take another drift.
        ahead = np.arange(1, horizon + 1)
        learnt = ahead.clip(max=len(fit.shift))
        drift = stream(seed, "drift").normal(0, fit.errors.drift_spread(), PATHS // 2)
        self.shift = fit.shift[learnt - 1, None] + np.outer(ahead - learnt, [drift, -drift])
        self.years_at_pace = future_pace(horizon, PATHS, stream(seed, "pace")).cumsum(axis=0)

    def paths(self, series: pd.Index | list[str]) -> Floats:
        """Return an array of (series, year, path)."""
        columns = self.fit.series.get_indexer(series)
        state, ahead = self.start(columns)
        paths = self.linear(terms.scale_terms(state, ahead))
        np.exp(paths, out=paths)
        paths *= self.errors(columns, ERROR_LIMITS)
        paths += self.linear(terms.centre_terms(state, ahead))
        if "pace" in state:
            paths += self.clean_power(series)
        paths += self.shift
        return np.add(paths, state["level"][..., None], out=paths)

    def clean_power(self, series: pd.Index | list[str]) -> Floats:
        """Return what clean power adds to those logs. Nothing else in them depends on its pace."""
        columns = self.fit.series.get_indexer(series)
        pace, lag = (each[columns, None, None] for each in (self.fit.state["pace"], self.fit.lag))
        return pace * (lag + self.years_at_pace) * self.coefficients["clean_power"]
