"""The posterior of a weighted Student-t regression whose scale has a regression of its own.

    y = x'b + exp(z'c) e,   e ~ t(DF),   (b, c) ~ independent normals

Each row's likelihood is raised to its weight. With thousands of rows the posterior is close to
normal, so an independence Metropolis sampler that proposes around the mode accepts most draws.
"""

from dataclasses import dataclass

import numpy as np

from co2cast.arrays import Floats

DF = 4
RESOLUTION = 1e-3  # no residual counts as smaller, so that an exact fit cannot have scale zero
PROPOSAL_DF = 20  # with lighter tails, a chain that strays far from the mode sticks there


@dataclass(frozen=True)
class Posterior:
    """Draws of (b, c) with the shape (chain, draw, coefficient), and the share accepted."""

    draws: Floats
    acceptance: float


@dataclass(frozen=True)
class TRegression:
    """The data and the prior."""

    y: Floats
    x: Floats
    z: Floats
    weights: Floats
    prior_mean: Floats
    prior_sd: Floats

    def errors(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Return the residuals and their log scales, for one vector of coefficients or a stack."""
        b, c = np.split(coefficients, [self.x.shape[1]], axis=-1)
        return self.y - b @ self.x.T, c @ self.z.T

    def log_density(self, coefficients: Floats) -> Floats:
        """Return the log posterior, up to a constant."""
        residual, log_scale = self.errors(coefficients)
        likelihood = log_scale @ self.weights
        # log(DF + (residual / scale)^2), worked out in place: the sampler spends its time here.
        square = np.square(residual, out=residual)
        square += RESOLUTION**2
        log_scale *= -2
        square *= np.exp(log_scale, out=log_scale)
        square += DF
        likelihood += (DF + 1) / 2 * (np.log(square, out=square) @ self.weights)
        prior = np.sum(((coefficients - self.prior_mean) / self.prior_sd) ** 2, axis=-1) / 2
        return -likelihood - prior

    def score_and_information(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Return the gradient of the log posterior, and its expected curvature."""
        residual, log_scale = self.errors(coefficients)
        precision = np.exp(-2 * log_scale)
        square = (residual**2 + RESOLUTION**2) * precision
        trust = (DF + 1) / (DF + square)
        score = np.concatenate(
            [
                (self.weights * trust * residual * precision) @ self.x,
                (self.weights * (trust * square - 1)) @ self.z,
            ]
        )
        information, p = np.diag(self.prior_sd**-2.0), self.x.shape[1]
        information[:p, :p] += (DF + 1) / (DF + 3) * _gram(self.x, self.weights * precision)
        information[p:, p:] += 2 * DF / (DF + 3) * _gram(self.z, self.weights)
        return score - (coefficients - self.prior_mean) / self.prior_sd**2, information


def _gram(x: Floats, weights: Floats) -> Floats:
    """Return x'Wx. BLAS does half the work for a matrix times its own transpose."""
    weighted = x.T * np.sqrt(weights)
    return weighted @ weighted.T


def posterior_mode(model: TRegression) -> tuple[Floats, Floats]:
    """Climb by Fisher scoring, halving steps that overshoot. Return the top and its information."""
    mode, height = model.prior_mean, model.log_density(model.prior_mean)
    for _ in range(200):
        score, information = model.score_and_information(mode)
        step = np.linalg.solve(information, score)
        if score @ step < 1e-4:
            break
        while not (reached := model.log_density(mode + step)) >= height:
            step /= 2
        mode, height = mode + step, reached
    return mode, information


def normal_approximation(model: TRegression, draws: int, rng: np.random.Generator) -> Posterior:
    """Draw from the normal distribution that has the posterior's mode and information."""
    mode, information = posterior_mode(model)
    root = np.linalg.cholesky(np.linalg.inv(information))
    return Posterior(mode + rng.standard_normal((1, draws, len(mode))) @ root.T, 1.0)


def sample_posterior(
    model: TRegression, chains: int, draws: int, rng: np.random.Generator, warmup: int = 10
) -> Posterior:
    """Run chains of independence Metropolis, with a multivariate t proposal at the mode."""
    mode, information = posterior_mode(model)
    shape = (warmup + draws, chains)
    spread = np.sqrt(PROPOSAL_DF / rng.chisquare(PROPOSAL_DF, (*shape, 1)))
    standard = spread * rng.standard_normal((*shape, len(mode)))
    proposals = mode + standard @ np.linalg.cholesky(np.linalg.inv(information)).T
    log_proposal = -(PROPOSAL_DF + len(mode)) / 2 * np.log(PROPOSAL_DF + (standard**2).sum(-1))
    # Single precision is nearly twice as fast, and errs by under 0.001 in a log density.
    single = TRegression(*(each.astype(np.float32) for each in vars(model).values()))
    density = [single.log_density(each) for each in proposals.astype(np.float32)]
    log_ratio = np.array(density) - log_proposal

    chain = np.arange(chains)
    held = np.zeros(shape, dtype=int)  # which proposal each chain holds after each step
    for step in range(1, len(held)):
        gain = log_ratio[step] - log_ratio[held[step - 1], chain]
        held[step] = np.where(gain > -rng.exponential(size=chains), step, held[step - 1])
    kept = proposals[held[warmup:], chain].swapaxes(0, 1)
    return Posterior(kept, float(np.mean(held[1:] != held[:-1])))
