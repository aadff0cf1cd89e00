"""Gibbs sampling of a linear model with independent priors on coefficients and variance."""

from dataclasses import dataclass

import numpy as np

from co2cast.arrays import Floats
from co2cast.errors import InputError


@dataclass(frozen=True)
class SemiconjugatePrior:
    """coefficients ~ Normal(mean, covariance), and 1/sigma^2 ~ Gamma(df/2, rate df variance/2)."""

    mean: Floats
    covariance: Floats
    df: float
    variance: float


@dataclass(frozen=True)
class SemiconjugateDraws:
    coefficients: Floats  # (chain, draw, column)
    variances: Floats  # (chain, draw)


def semiconjugate_gibbs(
    design: Floats,
    y: Floats,
    prior: SemiconjugatePrior,
    chains: int,
    draws: int,
    warmup: int,
    rng: np.random.Generator,
) -> SemiconjugateDraws:
    """Alternate between the coefficients and sigma^2 (Hoff 2009, section 9.2.1).

    `design` holds its own column of ones, if any, and may be collinear or wider than it is long.
    Each chain keeps `draws` draws after `warmup` more.

    Write covariance = L L', design L = U diag(d) V', and coefficients = mean + L V t. Given
    sigma^2 the t_j are independent normals, with precision 1 + d_j^2/sigma^2 and mean
    d_j z_j / (sigma^2 + d_j^2), where z = U'(y - design mean). So no step solves a system.
    """
    rows, columns = design.shape
    root = _prior_root(prior, columns)
    if not (np.isfinite(design).all() and np.isfinite(y).all()):
        raise InputError("The design and the response must have no missing values.")
    padding = max(columns - rows, 0)  # rows of zeros, so that V is square
    u, d, v_transposed = np.linalg.svd(
        np.pad(design @ root, ((0, padding), (0, 0))), full_matrices=False
    )
    surprise = np.pad(y - design @ prior.mean, (0, padding))
    z = u.T @ surprise
    least_ss = prior.df * prior.variance + np.sum((surprise - u @ z) ** 2)

    steps = warmup + draws
    normals = rng.standard_normal((steps, columns, chains))
    chi_squares = rng.chisquare(prior.df + rows, (steps, chains))
    # Starts are spread around the variances that the best fit and the prior mean would leave.
    low, high = np.array([least_ss, least_ss + z @ z]) / (prior.df + rows)
    variances = np.empty((steps + 1, chains))
    variances[0] = np.geomspace(low / 4, high * 4, chains)
    d, z = d[:, None], z[:, None]
    d_squared, pushes = d**2, d * normals
    for step in range(steps):
        spread = variances[step] / (variances[step] + d_squared)  # the variance of t
        misses = z * spread - pushes[step] * np.sqrt(spread)  # z - d t
        variances[step + 1] = (least_ss + np.vecdot(misses, misses, axis=0)) / chi_squares[step]

    given = variances[warmup:-1, None]
    t = d * z / (given + d_squared) + np.sqrt(given / (given + d_squared)) * normals[warmup:]
    coefficients = prior.mean + t.transpose(2, 0, 1) @ (root @ v_transposed.T).T
    return SemiconjugateDraws(coefficients, variances[warmup + 1 :].T)


def _prior_root(prior: SemiconjugatePrior, columns: int) -> Floats:
    if np.shape(prior.mean) != (columns,) or np.shape(prior.covariance) != (columns, columns):
        raise InputError(
            f"The prior needs {columns} means and a {columns} by {columns} covariance."
        )
    if not (prior.df > 0 and prior.variance > 0):
        raise InputError("The prior's df and variance must be positive.")
    try:
        return np.linalg.cholesky(prior.covariance)
    except np.linalg.LinAlgError as error:
        raise InputError("The prior's covariance must be positive definite.") from error
