"""Gibbs sampling of models whose weights are all known."""

import numpy as np

from co2cast.arrays import Floats, Integers


def gibbs_over_table(
    log_weights: Floats, chains: int, sweeps: int, rng: np.random.Generator
) -> Integers:
    """Return each chain's model after each sweep, given every model's log weight by code.

    A sweep visits the terms in a new random order, and draws each given the others. Chain 0 starts
    from the full model, and the others from models drawn evenly. A start without weight is
    replaced by such a draw.
    """
    terms = len(log_weights).bit_length() - 1
    starts = rng.choice(np.flatnonzero(np.isfinite(log_weights)), chains)
    if np.isfinite(log_weights[-1]):
        starts[0] = len(log_weights) - 1
    if terms == 0:
        return np.zeros((chains, sweeps), dtype=np.int64)

    table = log_weights.tolist()  # Python reads single items from lists much faster
    flags = np.tile(1 << np.arange(terms), (sweeps, 1))
    codes = np.empty((chains, sweeps), dtype=np.int64)
    for chain, code in enumerate(starts.tolist()):
        order = rng.permuted(flags, axis=1).ravel().tolist()
        # A flip has probability 1 / (1 + exp(-gain)), which is that of gain > a logistic draw.
        hurdles = rng.logistic(size=sweeps * terms).tolist()
        path = [
            code := code ^ flag if table[code ^ flag] - table[code] > hurdle else code
            for flag, hurdle in zip(order, hurdles, strict=True)
        ]
        codes[chain] = path[terms - 1 :: terms]
    return codes
