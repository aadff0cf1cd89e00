"""Bayesian model averaging under a g-prior, with a flat prior on the intercept.

log(sigma) has a flat prior too. A model's slopes, forced ones included, are Normal(0, g sigma^2
(X'X)^-1) with X centred. With p columns it has the Bayes factor

    (1 + g)^((n - 1 - p) / 2) (1 + g (1 - R^2))^(-(n - 1) / 2)

against the intercept alone, and its mean slopes are g / (1 + g) times those of least squares. Under
`hyper`, g has the density (1 + g)^(-3/2) / 2, and each draw has its own. Under `beta_binomial`, a
term's probability is Beta(1, b) with the mean `prior_inclusion`. The model prior counts terms and
the Bayes factor columns, and two copies of a term share its inclusion probability. Rank-deficient
and saturated models get no weight.

Enumeration gives exact inclusion probabilities, slopes and best models, and takes twice as long
with each further term. Beyond 15 terms, its draws represent the models with a probability under
0.00002 by a sample. Gibbs sampling gives means over the visited models, with R-hat and effective
sample sizes. Its 32 chains start from models of every size, and warm up for a fifth of `sweeps`.
"""

from collections.abc import Collection
from typing import Literal

import numpy as np

from co2cast.arrays import Booleans, Floats
from co2cast.core.errors import InputError, suggest
from co2cast.models.linear.gprior import Draws
from co2cast.models.search.averaging_exact import average_exactly
from co2cast.models.search.averaging_gibbs import average_by_gibbs
from co2cast.models.search.elimination import require_some_model, unexplained_of
from co2cast.models.search.enumeration import MOST_ENUMERATED, unexplained_by_code
from co2cast.models.search.model_draws import draw_parameters
from co2cast.models.search.model_posterior import ModelAverage
from co2cast.models.search.model_space import Terms, model_space, require_at_most
from co2cast.models.search.priors import GChoice, ModelPriorName, choose_prior, slope_prior

EXACT_BY_DEFAULT = 24  # terms; about where enumeration gets slower than Gibbs sampling
FEWEST_SWEEPS, MOST_SWEEPS = 10, 100_000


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
    sweeps: int = 500,
    rng: np.random.Generator | None = None,
) -> ModelAverage:
    """Average the regressions of y on every subset of terms, by their posterior probabilities.

    `terms` lists the columns of each term, by default one each, and `forced` holds the positions
    of terms that are in every model. See `slope_prior` for `g`, and `log_model_prior` for
    `model_prior` and `prior_inclusion`. Rank-deficient and saturated models get no weight.
    `sweeps` is the length of each Gibbs chain. Without `rng`, the seed is fixed.
    """
    space = model_space(x, y, terms, forced)
    require_some_model(space)
    prior = choose_prior(space, g, model_prior, prior_inclusion)
    rng = rng or np.random.default_rng(0)
    if method == "auto":
        method = "exact" if len(space.free) <= EXACT_BY_DEFAULT else "gibbs"
    if method == "exact":
        require_at_most(len(space.free), MOST_ENUMERATED, "Exact averaging", "use Gibbs sampling")
        return average_exactly(space, prior, rng)
    if method != "gibbs":
        known = ["auto", "exact", "gibbs"]
        raise InputError(f"Unknown method '{method}'. {suggest(method, known)}")
    if not FEWEST_SWEEPS <= sweeps <= MOST_SWEEPS:
        raise InputError(f"sweeps must be from {FEWEST_SWEEPS} to {MOST_SWEEPS:,}, not {sweeps:,}.")
    return average_by_gibbs(space, prior, sweeps, rng)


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
    prior = choose_prior(space, g, model_prior, prior_inclusion)
    unexplained = unexplained_by_code(space)
    codes = np.arange(len(unexplained))
    return prior.log_weights(codes, unexplained, space.sizes(codes))


def draw_given_models(
    x: Floats, y: Floats, included: Booleans, rng: np.random.Generator, *, g: GChoice = "n"
) -> Draws:
    """Return one posterior draw for each row of `included`, which says which columns are in."""
    space = model_space(x, y)
    codes = included @ space.column_flags
    distinct = np.unique(codes)
    for part in np.array_split(distinct, len(distinct) // 512 + 1):
        if (unfit := np.isinf(unexplained_of(space, part))).any():
            raise InputError(
                f"The model in row {np.argmax(codes == part[unfit][0]) + 1} has collinear columns,"
                f" or too many for {space.rows} rows."
            )
    return draw_parameters(space, slope_prior(g, space), codes, rng)
