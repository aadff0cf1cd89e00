"""Posterior draws of the parameters, given a model for each draw."""

import numpy as np

from co2cast.arrays import Booleans, Floats, Integers
from co2cast.errors import InputError
from co2cast.models.gprior import Draws
from co2cast.models.model_space import NEGLIGIBLE, ModelSpace
from co2cast.models.priors import SlopePrior

_CELLS = 2**17  # of the matrices that are held at once


def draw_parameters(
    space: ModelSpace, prior: SlopePrior, codes: Integers, rng: np.random.Generator
) -> Draws:
    """Draw g, then sigma, then the coefficients, once for each code.

    With s = g/(1+g) and X'X = R'R on a model's columns, sigma^2 is (1 - s R^2) / chi-squared(df),
    and the slopes are R^-1 (s R^-T X'y + sqrt(s) sigma z) for standard normal z.
    """
    columns = space.data.shape[1] - 1
    slopes, sigma = np.empty((len(codes), columns)), np.empty(len(codes))
    order = np.argsort(codes, kind="stable")  # a model is factorised once for all its draws
    at_once = max(256, _CELLS // (columns + 1))
    for start in range(0, len(codes), at_once):
        part = order[start : start + at_once]
        slopes[part], sigma[part] = _draw_standardised(space, prior, codes[part], rng)

    slopes *= space.scale[-1] / space.scale[:-1]
    sigma *= space.scale[-1]
    level_sd = sigma * np.sqrt(space.has_intercept / space.rows)
    level = space.centre[-1] + level_sd * rng.standard_normal(len(codes))
    return Draws(level - slopes @ space.centre[:-1], slopes, sigma)


def _draw_standardised(
    space: ModelSpace, prior: SlopePrior, codes: Integers, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    distinct, model = np.unique(codes, return_inverse=True)
    included = space.columns_in(distinct)
    inverse, projection = _factorise(space, included)
    unexplained = np.maximum(1 - np.sum(projection**2, axis=1), NEGLIGIBLE)[model]
    prior_share = prior.draw_prior_share(unexplained, included.sum(axis=1)[model], rng)
    shrinkage = 1 - prior_share
    sigma = np.sqrt((prior_share + shrinkage * unexplained) / rng.chisquare(space.df, len(codes)))
    noise = rng.standard_normal((len(codes), included.shape[1])) * included[model]
    whitened = (
        shrinkage[:, None] * projection[model] + (np.sqrt(shrinkage) * sigma)[:, None] * noise
    )
    return np.einsum("dij,di->dj", inverse[model], whitened), sigma


def _factorise(space: ModelSpace, included: Booleans) -> tuple[Floats, Floats]:
    """Return R^-T and R^-T X'y for each model. A column left out becomes one of the identity."""
    both = included[:, :, None] & included[:, None, :]
    cross = np.where(both, space.cross[:-1, :-1], np.eye(included.shape[1]))
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(cross))
    except np.linalg.LinAlgError as error:
        raise InputError("A model has collinear columns, so it has no posterior.") from error
    return inverse, np.einsum("mij,mj->mi", inverse, space.cross[:-1, -1] * included)
