"""Random streams that depend on a seed and a name, and on nothing else."""

import hashlib

import numpy as np


def stream(seed: int, *name: object) -> np.random.Generator:
    """Return the generator called `name`. Different names give independent streams."""
    digest = hashlib.sha256("\0".join(map(str, name)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16])])
