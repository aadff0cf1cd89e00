"""The error study: the test error of a Monte Carlo posterior mean, against least squares.

A replicate averages 1,000 posterior draws of the coefficients and takes the test MSE. Given its
variance draws, that average is exactly normal, so it takes 1,000 gamma draws and one normal vector.
A test compares this with the literal loop.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.deck.designs import Design
from co2cast.models.linear.gprior import GPosterior
from co2cast.streams import stream

DRAWS = 1000  # averaged in each replicate
BLOCK = 1000  # replicates that share a random stream, so that any split into jobs gives the same


@dataclass(frozen=True)
class ErrorStudy:
    """A posterior from the training years, and the test years."""

    posterior: GPosterior
    x: Floats
    y: Floats

    @classmethod
    def hold_out(
        cls, design: Design, test_years: int, estimate: Callable[[Floats, Floats], GPosterior]
    ) -> "ErrorStudy":
        """Fit on all but the last `test_years` years."""
        x, y = design.x, design.y
        return cls(estimate(x[:-test_years], y[:-test_years]), x[-test_years:], y[-test_years:])

    def replicate(self, count: int, rng: np.random.Generator, draws: int = DRAWS) -> Floats:
        """Return the test MSE of `count` means of `draws` posterior draws.

        Given its S variances, a mean of S coefficient draws is normal with covariance
        V sum(sigma^2) / S^2. So a replicate needs p normal numbers and not S p.
        """
        posterior = self.posterior
        spread = np.sqrt(posterior.draw_variances((count, draws), rng).sum(axis=1)) / draws
        noise = rng.standard_normal((count, len(posterior.slopes))) @ (self.x @ posterior.root).T
        return np.mean((self.y - posterior.predict(self.x) - spread[:, None] * noise) ** 2, axis=1)

    def replicate_blocks(self, blocks: Iterable[int], total: int, seed: int, name: str) -> Floats:
        """Return the replicates in the numbered blocks, of a study with `total` in all."""
        parts = []
        for block in blocks:
            whole = self.replicate(BLOCK, stream(seed, "error study", name, block))
            parts.append(whole[: total - block * BLOCK])
        return np.concatenate(parts)

    def summary(self, bayes_mse: Floats) -> dict[str, float]:
        """Summarise replicates, beside what they converge to."""
        posterior = self.posterior
        ols_miss = posterior.fit.predict(self.x) - self.y
        ols_mse = np.mean(ols_miss**2)
        limit = np.mean((posterior.predict(self.x) - self.y) ** 2)
        mean_variance = posterior.sum_of_squares / (posterior.df - 2)
        noise = mean_variance * np.sum((self.x @ posterior.root) ** 2) / len(self.y) / DRAWS
        differences = bayes_mse - ols_mse
        return {
            "replicates": len(differences),
            "ols_mse": ols_mse,
            "bayes_mse": bayes_mse.mean(),
            "diff_mean": differences.mean(),
            "diff_sd": differences.std(ddof=1),
            "bayes_win_share": np.mean(differences < 0),
            "bayes_mse_limit": limit,
            "diff_expected": limit + noise - ols_mse,
            "ols_bias": ols_miss.mean(),
            "training_rows": posterior.fit.rows,
            "draws": DRAWS,
        }


def density(values: Floats, bins: int = 256) -> pd.DataFrame:
    """Return a Gaussian kernel density with Scott's bandwidth, binned so that time is linear."""
    bandwidth = values.std(ddof=1) * len(values) ** -0.2
    counts, edges = np.histogram(
        values, bins, (values.min() - 3 * bandwidth, values.max() + 3 * bandwidth)
    )
    centres = (edges[1:] + edges[:-1]) / 2
    smooth = np.exp(-0.5 * ((centres[:, None] - centres) / bandwidth) ** 2) @ counts
    return pd.DataFrame({"difference": centres, "density": smooth / (smooth @ np.diff(edges))})
