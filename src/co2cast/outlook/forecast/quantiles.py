"""A distribution of which only the quantiles at `LEVELS` are known."""

from statistics import NormalDist

import numpy as np

from co2cast.arrays import Floats
from co2cast.models.forecast import LEVELS

_SCORES = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


def quantiles_at(quantiles: Floats, scores: Floats) -> Floats:
    """Return the quantiles at other normal scores, joined and extended by straight lines.

    Those of one sign are joined in logs, so a log-normal forecast comes out exactly.
    """
    left = np.clip(np.searchsorted(_SCORES, scores) - 1, 0, len(_SCORES) - 2)
    share = (scores - _SCORES[left]) / (_SCORES[left + 1] - _SCORES[left])

    def joined(values: Floats) -> Floats:
        return (1 - share) * values[..., left] + share * values[..., left + 1]

    sign = np.sign(quantiles[..., :1])
    logged = (quantiles * sign > 0).all(axis=-1, keepdims=True)
    sizes = np.exp(joined(np.log(np.where(logged, np.abs(quantiles), 1))))
    return sign * sizes if logged.all() else np.where(logged, sign * sizes, joined(quantiles))


def mean_of_quantiles(quantiles: Floats) -> Floats:
    """Integrate `quantiles_at` by Gauss-Hermite quadrature."""
    terms = quantiles_at(quantiles, _NODES) * _WEIGHTS / _WEIGHTS.sum()
    # Added in order: the last bit of a matrix product depends on how the array lies in memory.
    return terms.cumsum(axis=-1)[..., -1]
