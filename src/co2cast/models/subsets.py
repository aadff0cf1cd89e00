"""Best subsets and backward stepwise selection."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from co2cast.arrays import Floats
from co2cast.models.criteria import HIGHER_IS_BETTER, Criteria, Criterion, Scale, criteria
from co2cast.models.enumeration import unexplained_by_code
from co2cast.models.least_squares import least_squares
from co2cast.models.model_space import Terms, model_space


@dataclass(frozen=True)
class Subset:
    """A model: its terms (forced ones too), their columns, and how well it fits."""

    terms: tuple[int, ...]
    columns: tuple[int, ...]
    criteria: Criteria


def _subset(x, y, space, code):
    columns = np.flatnonzero(space.columns_in(np.array(code)))
    terms = np.flatnonzero(space.terms_in(np.array(code)))
    return Subset(
        tuple(terms.tolist()), tuple(columns.tolist()), criteria(least_squares(x[:, columns], y))
    )


def _losses(x, y, space, criterion):
    table = unexplained_by_code(space)
    usable = np.flatnonzero(np.isfinite(table))
    if criterion == "cv":
        values = np.array([_subset(x, y, space, code).criteria.cv for code in usable])
    else:
        values = Scale(space.rows, space.scale[-1] ** 2).value(
            criterion, table[usable], space.sizes(usable)
        )
    return dict(
        zip(usable.tolist(), -values if criterion in HIGHER_IS_BETTER else values, strict=True)
    )


def best_subsets(
    x: Floats,
    y: Floats,
    criterion: Criterion = "aicc",
    *,
    terms: Terms | None = None,
    forced: Collection[int] = (),
    top: int = 10,
) -> list[Subset]:
    """Return the `top` best models, best first."""
    space = model_space(x, y, terms, forced)
    loss = _losses(x, y, space, criterion)
    return [_subset(x, y, space, code) for code in sorted(loss, key=loss.get)[:top]]


def backward_stepwise(
    x: Floats,
    y: Floats,
    criterion: Criterion = "aicc",
    *,
    terms: Terms | None = None,
    forced: Collection[int] = (),
) -> list[Subset]:
    """Return the models passed through, best first: the choice, back to the start."""
    space = model_space(x, y, terms, forced)
    loss = _losses(x, y, space, criterion)
    flags = [1 << bit for bit in range(len(space.free))]
    code = 0
    for flag in flags:
        code |= flag * (code | flag in loss)
    path = [code]
    while code:
        code = min((code ^ flag for flag in flags if code & flag), key=loss.get)
        if np.isfinite(loss[path[-1]]) and loss[code] >= loss[path[-1]]:
            break
        path.append(code)
    return [_subset(x, y, space, code) for code in reversed(path)]
