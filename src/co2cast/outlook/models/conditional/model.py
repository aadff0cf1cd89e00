"""The panel regression for quantities that move with emissions, given the emissions' paths.

A quantity is a fuel's share, or the log of population or of GDP. Over h years, in which the log
of its series' emissions changes by u more than their own trend would have it,

    level[t + h] - level[t] = x'b + u w'd + exp(z'c) e

In the past u is observed, and in a forecast each path of the emissions gives its own. That ties
the errors together, whatever model made the paths.

One regression serves all components, one population, one GDP and one each gas. Each learns from the
changes over 1, 2, 5 and 10 years in the last 40, weighted by the square root of tonnes, and is
fitted anew at each origin. Its posterior is taken to be normal. Errors are tied over years and
series as those of emissions are, within each kind. A study of a few series leans on wide priors.
`terms.py` lists the terms.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from co2cast.arrays import Floats, Integers
from co2cast.models.linear.student_t import normal_approximation
from co2cast.outlook.models.clean_power import levelled
from co2cast.outlook.models.conditional import terms
from co2cast.outlook.models.examples import Examples
from co2cast.outlook.models.panel_regression import Simulation, fit_changes
from co2cast.streams import stream

MEMORY, HALF_LIFE = 40, 20  # years: older outcomes are left out, and old ones count less
LEAST_STEPS = 3  # yearly changes behind an example
MOST_CELLS = 4_000_000  # examples times terms. Past it, a sample of the examples is used
ERROR_LIMITS = (-8, 8)  # in scales


class ConditionalModel(Simulation):
    """The fitted regression, which draws paths a few quantities at a time."""

    def __init__(
        self, past: terms.Quantities, paths: int, horizon: int, seed: int, name: str
    ) -> None:
        self.past, state, rng = past, terms.states(past), stream(seed, name)
        ready = (state["size"] > 0) & (state["steps"] >= LEAST_STEPS)
        examples = Examples.of(state["level"], ready, MEMORY, HALF_LIFE)
        most = MOST_CELLS // (len(terms.PRIOR) + (3 + ("pace" in state)) * past.kinds)
        if len(examples) > most:
            examples = examples[rng.choice(len(examples), most, replace=False)]
        before = {key: examples.at_start(values) for key, values in state.items()}
        years = examples.horizon.astype(float)
        if "pace" in state:  # like u, it is observed in the past and assumed in a forecast
            gained = examples.at_end(state["displaced"]) - before["displaced"]
            before["pace"] = levelled(gained / years)
        x, w, z = terms.terms(past, before, years, len(past.level) - 1 - examples.start - years)
        u = terms.surprise(past, before, years, np.exp(examples.at_end(state["emissions"])))
        x |= {key: u * values for key, values in w.items()}
        z["scale_shock"] = past.shares * terms.shock(before, years, u)
        # Large emitters count for more, and the weights add up to the effective number of examples.
        importance = np.sqrt(before["size"])
        importance *= importance.sum() / before["size"].sum(initial=1e-300)
        weights = examples.weights_by_length * importance
        sample = partial(normal_approximation, draws=paths, rng=rng)
        fit = fit_changes(past.level, state, examples, (x, z), weights, terms.PRIOR, sample)
        # Only errors of one kind move together: scaling a series' shares to add up ties them
        # already. Random signs keep the correlations within a kind, and scramble the others.
        signs = rng.choice([-1, 1], (past.kind.max() + 1, fit.loadings.shape[1]))[past.kind]
        fit = replace(fit, loadings=signs * fit.loadings)
        super().__init__(fit, paths, horizon, int(rng.integers(2**63)))

    def draw(self, columns: Integers, emissions: Floats) -> Floats:
        """Return (path, quantity, year), given their series' emissions as (path, year)."""
        state, ahead = self.start(columns)
        x, w, z = (self.linear(block) for block in terms.terms(self.past, state, ahead))
        state, ahead = {key: values[..., None] for key, values in state.items()}, ahead[..., None]
        # All the quantities are of one series, and in most cases last seen in the same year.
        alike = slice(1) if (ahead == ahead[0]).all() else slice(None)
        of_series, ahead = {key: values[alike] for key, values in state.items()}, ahead[alike]
        u = terms.surprise(self.past, of_series, ahead, emissions.T)
        if self.past.shares:
            z += self.coefficients["scale_shock"] * terms.shock(of_series, ahead, u)
        # level + x + u w + exp(z) e, worked out in place: the answers spend their time here.
        x += state["level"]
        x += np.multiply(u, w, out=w)
        x += np.multiply(np.exp(z, out=z), self.errors(columns, ERROR_LIMITS), out=z)
        return np.moveaxis(x, -1, 0)
