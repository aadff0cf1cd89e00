"""Least squares for every subset of terms, by one recursion of Schur complements.

Start from the cross-products of the columns and the response. Each step decides one term, and
doubles the batch of models: one copy forgets the term, and in the other the remaining columns are
replaced by their residuals on it. When no term is left, the one remaining cell is the residual sum
of squares. The matrices shrink as the batch grows, so a model costs a few operations on average.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from co2cast.arrays import Floats, Integers
from co2cast.errors import InputError
from co2cast.models.model_space import (
    NEGLIGIBLE,
    ModelSpace,
    code_bits,
    model_space,
    require_at_most,
)

__all__ = ["Chunk", "code_bits", "enumerate_models", "subset_residual_ss"]

MOST_TABULATED = 24  # terms, where all models are held at once
CHUNK_TERMS = 15  # a chunk of 2^15 models stays in the processor's cache


@dataclass(frozen=True)
class _Batch:
    """Partly decided models, which lie along the last axis."""

    codes: Integers
    cross: Floats  # (column, column, model): residual cross-products, the response last
    noise: Floats  # (column, model): how far the steps so far have magnified rounding errors


@dataclass(frozen=True)
class _Step:
    """A term's columns, and for each of them the slopes of all later columns on it."""

    columns: list[int]
    slopes: list[Floats]
    optional: bool


@dataclass(frozen=True)
class Chunk:
    """Some of the models."""

    codes: Integers
    sizes: Integers  # the number of columns
    unexplained: Floats  # 1 - R^2, and inf if the model is rank-deficient or saturated
    steps: list[_Step]

    def weighted_slopes(self, weights: Floats) -> Floats:
        """Return the sum over models of weight * least-squares slopes, on the standardised scale.

        Back-substitution is linear, so it can run on sums of models, up the same tree.
        """
        sums = -weights[None]  # the response's own row
        for step in reversed(self.steps):
            without, sums = np.split(sums, 2, axis=1) if step.optional else (0.0, sums)
            for slopes in reversed(step.slopes):
                sums = np.vstack([-np.einsum("jm,jm->m", slopes, sums), sums])
            sums[len(step.columns) :] += without
        order = [j for step in self.steps for j in step.columns]
        return sums[np.argsort(order), 0] if order else np.empty(0)


def enumerate_models(space: ModelSpace) -> Iterator[Chunk]:
    """Yield every model once, in chunks of bounded size."""
    # Wide terms go first, while the batch is small.
    bits = sorted(range(len(space.free)), key=lambda bit: -len(space.free_terms[bit]))
    outer, inner = bits[:-CHUNK_TERMS], bits[-CHUNK_TERMS:]
    order = [*space.forced_columns, *(j for bit in bits for j in space.free_terms[bit]), -1]
    cross = space.cross[np.ix_(order, order)][..., None]
    root = _Batch(np.zeros(1, dtype=np.int64), cross, np.ones((len(order), 1)))
    root, forced = _include(root, space.forced_columns, 0)
    if np.isinf(root.cross[-1, -1, 0]) or len(space.forced_columns) >= space.df:
        raise InputError(
            f"The forced terms are collinear, or too many for {space.rows} rows. Force fewer."
        )
    for batch, steps in _one_by_one(space, root, [forced], outer):
        for bit in inner:
            batch, step = _branch(batch, space.free_terms[bit], bit)
            steps = [*steps, step]
        sizes = space.sizes(batch.codes)
        unexplained = np.clip(batch.cross[0, 0], NEGLIGIBLE, None)
        unexplained[sizes >= space.df] = np.inf
        yield Chunk(batch.codes, sizes, unexplained, steps)


def subset_residual_ss(x: Floats, y: Floats, *, intercept: bool = True) -> Floats:
    """Return the residual sum of squares by code, inf where rank-deficient or saturated."""
    space = model_space(x, y, intercept=intercept)
    return unexplained_by_code(space) * space.scale[-1] ** 2


def unexplained_by_code(space: ModelSpace) -> Floats:
    """Return 1 - R^2 of every model."""
    require_at_most(len(space.free), MOST_TABULATED, "A table of all models")
    table = np.empty(2 ** len(space.free))
    for chunk in enumerate_models(space):
        table[chunk.codes] = chunk.unexplained
    return table


def _one_by_one(
    space: ModelSpace, batch: _Batch, steps: list[_Step], bits: list[int]
) -> Iterator[tuple[_Batch, list[_Step]]]:
    """Decide the given terms depth first, and yield each outcome as a batch of one."""
    if not bits:
        yield batch, steps
        return
    columns = space.free_terms[bits[0]]
    for child, step in _exclude(batch, columns), _include(batch, columns, 1 << bits[0]):
        yield from _one_by_one(space, child, [*steps, step], bits[1:])


def _branch(batch: _Batch, columns: list[int], bit: int) -> tuple[_Batch, _Step]:
    without, _ = _exclude(batch, columns)
    within, step = _include(batch, columns, 1 << bit)
    both = _Batch(
        np.concatenate([without.codes, within.codes]),
        np.concatenate([without.cross, within.cross], axis=-1),
        np.concatenate([without.noise, within.noise], axis=-1),
    )
    return both, _Step(columns, step.slopes, optional=True)


def _exclude(batch: _Batch, columns: list[int]) -> tuple[_Batch, _Step]:
    width = len(columns)
    rest = _Batch(batch.codes, batch.cross[width:, width:], batch.noise[width:])
    no_slopes = [np.zeros_like(batch.noise[j + 1 :]) for j in range(width)]
    return rest, _Step(columns, no_slopes, optional=False)


def _include(batch: _Batch, columns: list[int], flag: int) -> tuple[_Batch, _Step]:
    cross, noise, all_slopes = batch.cross, batch.noise, []
    for _ in columns:
        dependent = cross[0, 0] <= NEGLIGIBLE * noise[0]
        slopes = cross[0, 1:] / np.where(dependent, np.inf, cross[0, 0])
        cross = cross[1:, 1:] - slopes[:, None] * cross[0, 1:]
        cross[-1, -1, dependent] = np.inf
        noise = noise[1:] + slopes**2 * noise[0]
        all_slopes.append(slopes)
    return _Batch(batch.codes | flag, cross, noise), _Step(columns, all_slopes, optional=False)
