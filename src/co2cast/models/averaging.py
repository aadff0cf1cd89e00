"""Bayesian model averaging under a g-prior, with a flat prior on the intercept."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from co2cast.arrays import Booleans, Floats, Integers
from co2cast.models.enumeration import enumerate_models, unexplained_by_code
from co2cast.models.forecast import Forecast
from co2cast.models.gprior import Draws
from co2cast.models.model_draws import draw_parameters
from co2cast.models.model_space import ModelSpace, Terms, model_space, require_at_most
from co2cast.models.priors import GChoice, ModelPriorName, Prior, log_model_prior, slope_prior


@dataclass(frozen=True)
class Diagnostics:
    rhat: Floats
    ess: Floats


@dataclass(frozen=True)
class ModelAverage:
    """The posterior over models."""

    inclusion: Floats
    slopes: Floats
    codes: Integers = field(repr=False)
    probabilities: Floats = field(repr=False)
    space: ModelSpace = field(repr=False)
    prior: Prior = field(repr=False)
    method: str = "exact"
    diagnostics: Diagnostics | None = None

    @property
    def intercept(self) -> float:
        return float(self.space.centre[-1] - self.space.centre[:-1] @ self.slopes)

    def top_models(self, count: int = 10) -> tuple[Booleans, Floats]:
        best = np.argsort(-self.probabilities, kind="stable")[:count]
        return self.space.terms_in(self.codes[best]), self.probabilities[best]

    def predict(self, x: Floats) -> Floats:
        return self.intercept + x @ self.slopes

    def draw(self, size: int, rng: np.random.Generator) -> Draws:
        codes = rng.choice(self.codes, size, p=self.probabilities)
        return draw_parameters(self.space, self.prior.slopes, codes, rng)

    def forecast(
        self, x: Floats, rng: np.random.Generator | None = None, size: int = 10_000
    ) -> Forecast:
        rng = rng or np.random.default_rng(0)
        return Forecast.from_paths(self.draw(size, rng).paths(x, rng))


def average_models(
    x: Floats,
    y: Floats,
    *,
    terms: Terms | None = None,
    forced: Collection[int] = (),
    g: GChoice = "n",
    model_prior: ModelPriorName = "uniform",
    prior_inclusion: float = 0.5,
    method: Literal["auto", "exact", "gibbs"] = "auto",
    rng: np.random.Generator | None = None,
) -> ModelAverage:
    space = model_space(x, y, terms, forced)
    require_at_most(len(space.free), 20, "Exact averaging")
    prior = Prior(
        slope_prior(g, space), log_model_prior(model_prior, prior_inclusion, len(space.free))
    )
    chunks = list(enumerate_models(space))
    logs = np.array([prior.log_weights(c.codes, c.unexplained, c.sizes) for c in chunks])
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    slopes = sum(
        c.weighted_slopes(w * prior.slopes.mean_shrinkage(np.minimum(c.unexplained, 1), c.sizes))
        for c, w in zip(chunks, weights, strict=True)
    )
    inclusion = sum(w @ space.terms_in(c.codes) for c, w in zip(chunks, weights, strict=True))
    codes = np.array([c.codes for c in chunks])
    return ModelAverage(
        inclusion,
        slopes * space.scale[-1] / space.scale[:-1],
        codes[weights > 0],
        weights[weights > 0],
        space,
        prior,
    )


def log_model_weights(
    x: Floats,
    y: Floats,
    *,
    g: GChoice = "n",
    model_prior: ModelPriorName = "uniform",
    prior_inclusion: float = 0.5,
) -> Floats:
    """Return log(prior probability * Bayes factor) by code, -inf for a model without weight."""
    space = model_space(x, y)
    prior = Prior(
        slope_prior(g, space), log_model_prior(model_prior, prior_inclusion, len(space.free))
    )
    unexplained = unexplained_by_code(space)
    codes = np.arange(len(unexplained))
    return prior.log_weights(codes, unexplained, space.sizes(codes))


def draw_given_models(
    x: Floats, y: Floats, included: Booleans, rng: np.random.Generator, *, g: GChoice = "n"
) -> Draws:
    """Return one posterior draw for each row of `included`, which says which columns are in."""
    space = model_space(x, y)
    codes = included @ (1 << np.arange(x.shape[1]))
    return draw_parameters(space, slope_prior(g, space), codes, rng)
