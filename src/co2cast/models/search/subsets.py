"""Best subsets and backward stepwise selection, of regressions with an intercept.

`terms` lists the columns of each term, by default one each, and `forced` holds the positions of
terms that are in every model. A model is never chosen if it is rank-deficient or saturated, or if
the criterion is not defined for it.

Backward stepwise drops the term whose loss helps most, and stops when every loss would hurt. It
starts from the full model or, if that cannot be chosen, from the largest model that forward
selection reaches. AICc is not defined under three residual degrees of freedom, nor CV where one row
alone decides a coefficient.

Columns count as collinear when, scaled to length 1, they cancel to about six digits. Fits with 1 -
R^2 below 1e-12 count as equally exact, so the smallest of them wins. Branch and bound has no time
limit, and is slowest when many terms are about equally useful.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from co2cast.arrays import Floats, Integers
from co2cast.core.errors import InputError, suggest
from co2cast.models.linear.least_squares import least_squares
from co2cast.models.search.branch_and_bound import branch_and_bound
from co2cast.models.search.criteria import CRITERIA, Criteria, Criterion, criteria, size_penalties
from co2cast.models.search.elimination import require_some_model, unexplained_of
from co2cast.models.search.enumeration import MOST_ENUMERATED, enumerate_models, unexplained_by_code
from co2cast.models.search.leaderboard import Leaderboard
from co2cast.models.search.model_space import (
    NEGLIGIBLE,
    ModelSpace,
    Terms,
    model_space,
    require_at_most,
)
from co2cast.models.search.subset_cv import cv_of

MOST_SEARCHED = 45  # terms
MOST_BY_CV = 20  # terms; CV has only a weak bound, so nearly every model may have to be fitted
_ENUMERATION_IS_FASTER = 15  # terms


@dataclass(frozen=True)
class Subset:
    """A model: its terms (forced ones too), their columns, and how well it fits."""

    terms: tuple[int, ...]
    columns: tuple[int, ...]
    criteria: Criteria


def best_subsets(
    x: Floats,
    y: Floats,
    criterion: Criterion = "aicc",
    *,
    terms: Terms | None = None,
    forced: Collection[int] = (),
    top: int = 10,
) -> list[Subset]:
    """Return the `top` best of all models, best first."""
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}.")
    space = _checked_space(x, y, criterion, terms, forced)
    if criterion == "cv":
        return _described(x, y, space, _best_by_cv(space, top))
    penalties = size_penalties(criterion, space.rows, space.columns)
    board = Leaderboard(penalties, np.zeros(len(penalties), dtype=np.int64), top)
    return _described(x, y, space, _search(space, board))


def best_of_each_size(
    x: Floats, y: Floats, *, terms: Terms | None = None, forced: Collection[int] = ()
) -> list[Subset]:
    """Return the closest fit with each number of columns, smallest first."""
    space = _checked_space(x, y, "r2", terms, forced)
    sizes = np.arange(space.columns + 1)
    return _described(x, y, space, _search(space, Leaderboard(np.zeros(len(sizes)), sizes, 1)))


def backward_stepwise(
    x: Floats,
    y: Floats,
    criterion: Criterion = "aicc",
    *,
    terms: Terms | None = None,
    forced: Collection[int] = (),
) -> list[Subset]:
    """Drop the term whose loss helps most, until every loss would hurt.

    Returns the models passed through, best first: from the choice back to the start. The start is
    the full model or, if that cannot be chosen, the largest that forward selection reaches.
    """
    space = _checked_space(x, y, criterion, terms, forced)
    flags = 1 << np.arange(len(space.free))

    def best(codes: Integers) -> tuple[int, float]:
        losses = _losses(space, criterion, codes)
        return int(codes[losses.argmin()]), float(losses.min())

    code, loss = best(flags.sum(keepdims=True))
    if np.isinf(loss):
        code, loss = best(np.array([0]))
        while np.isfinite((larger := best(code | flags[code & flags == 0]))[1]):
            code, loss = larger
    path = [code]
    while code and (smaller := best(code ^ flags[code & flags != 0]))[1] <= loss:
        code, loss = smaller
        path.append(code)
    return _described(x, y, space, np.array(path[::-1]))


def _checked_space(
    x: Floats, y: Floats, criterion: Criterion, terms: Terms | None, forced: Collection[int]
) -> ModelSpace:
    if criterion not in CRITERIA:
        raise InputError(f"Unknown criterion '{criterion}'. {suggest(criterion, CRITERIA)}")
    space = model_space(x, y, terms, forced)
    require_some_model(space)
    if np.isinf(_losses(space, criterion, np.array([0]))[0]):
        cause = (
            "a forced term, such as a spike, fits one row exactly"
            if criterion == "cv"
            else f"{space.rows} rows are too few"
        )
        raise InputError(f"No model has a finite {criterion}: {cause}. Use another criterion.")
    return space


def _losses(space: ModelSpace, criterion: Criterion, codes: Integers) -> Floats:
    """Return numbers that rank the models as the criterion does, lowest first."""
    losses = np.log(unexplained_of(space, codes))
    if criterion != "cv":
        return losses + size_penalties(criterion, space.rows, space.columns)[space.sizes(codes)]
    fitted = np.isfinite(losses)
    losses[fitted] = cv_of(space, codes[fitted])
    return losses


def _search(space: ModelSpace, board: Leaderboard) -> Integers:
    """Fill the board, by branch and bound where that is possible and pays."""
    require_at_most(len(space.free), MOST_SEARCHED, "Best subsets", "use backward stepwise")
    if len(space.free) > _ENUMERATION_IS_FASTER:
        flags = 1 << np.arange(len(space.free))
        # A term that cannot be fitted even alone, such as a column of zeros, is in no model.
        largest = flags[np.isfinite(unexplained_of(space, flags))].sum(keepdims=True)
        if np.isfinite(unexplained_of(space, largest)[0]):
            branch_and_bound(space, int(largest[0]), board)
            return board.codes
    work = "With collinear terms, or more columns than the rows can fit, best subsets"
    require_at_most(len(space.free), MOST_ENUMERATED, work, "use backward stepwise")
    for chunk in enumerate_models(space):
        board.offer(chunk.codes, chunk.unexplained, chunk.sizes)
    return board.codes


def _best_by_cv(space: ModelSpace, top: int) -> Integers:
    """Hat values are at least 1/n, so CV >= n RSS / (n-1)^2.

    The models that AIC likes best set a mark, and CV is computed for all whose bound reaches it.
    """
    require_at_most(len(space.free), MOST_BY_CV, "Best subsets by cv", "use aicc")
    unexplained = unexplained_by_code(space)
    codes = np.flatnonzero(np.isfinite(unexplained))
    if len(codes) > (few := top + 32):
        penalties = size_penalties("aic", space.rows, space.columns)
        aic = np.log(unexplained[codes]) + penalties[space.sizes(codes)]
        mark = np.sort(cv_of(space, codes[np.argpartition(aic, few)[:few]]))[top - 1]
        # The margin covers rounding, and the floors that exact fits are raised to.
        bounds = (unexplained[codes] - NEGLIGIBLE) * space.rows / (space.rows - 1) ** 2
        codes = codes[bounds <= mark]
    cv = cv_of(space, codes)
    best = np.lexsort((space.sizes(codes), cv))[:top]
    return codes[best[np.isfinite(cv[best])]]


def _described(x: Floats, y: Floats, space: ModelSpace, codes: Integers) -> list[Subset]:
    return [
        Subset(
            terms=tuple(np.flatnonzero(terms).tolist()),
            columns=tuple(np.flatnonzero(columns).tolist()),
            criteria=criteria(least_squares(x[:, columns], y)),
        )
        for terms, columns in zip(space.terms_in(codes), space.columns_in(codes), strict=True)
    ]
