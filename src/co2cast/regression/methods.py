"""Four ways to estimate a design: least squares, selection, averaging and Gibbs sampling.

A method sees only the rows that it is handed, so a backtest redoes it in every fold. In a fold, a
column that is constant or collinear in the training rows is left out. So a step, a spike or a knot
has no effect on a forecast from before it happened.

The intervals of a selected model take its choice as given. In the semi-conjugate model, a slope
without a prior gets the mean 0 and a standard deviation of 100 sd(y) / sd(x), from the training
rows, and the intercept's is as vague.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from co2cast.arrays import Floats, Integers
from co2cast.config.regression import Averaging, Criterion, Sampling, Search
from co2cast.core.errors import InputError, suggest
from co2cast.models.linear.estimable import estimable_columns
from co2cast.models.linear.least_squares import least_squares
from co2cast.models.linear.semiconjugate import SemiconjugatePrior, semiconjugate_gibbs
from co2cast.models.search.averaging import average_models
from co2cast.models.search.subsets import backward_stepwise, best_of_each_size, best_subsets
from co2cast.regression.estimates import Averaged, Estimate, Fitted, Sampled, Selected
from co2cast.terms.design import Design
from co2cast.terms.formula import Formula, Term
from co2cast.terms.parse import parse_term

INTERCEPT = "(Intercept)"
VAGUE = 100  # a default prior's sd, in standard deviations of y for one of x


@dataclass(frozen=True)
class Rows:
    """The rows of a design that a method may see."""

    design: Design
    x: Floats
    y: Floats
    is_fold: bool

    @classmethod
    def whole(cls, design: Design) -> "Rows":
        rows = slice(design.rows.start, design.rows.stop)
        if np.ptp(design.y[rows]) == 0 and len(design.rows) > 1:
            raise InputError(
                f"'{design.formula.response}' never varies, so no model can explain it."
            )
        return cls(design, design.x[rows], design.y[rows], is_fold=False)

    @classmethod
    def fold(cls, design: Design, rows: slice | Integers) -> "Rows":
        return cls(design, design.x[rows], design.y[rows], is_fold=True)

    def fitted(self, columns: Integers) -> Fitted:
        """Return the least-squares fit to some columns, less those that a fold cannot estimate."""
        try:
            names = [self.design.columns[j].name for j in columns.tolist()]
            return Fitted(columns, least_squares(self.x[:, columns], self.y, names))
        except InputError:
            if not self.is_fold or (keep := estimable_columns(self.x[:, columns])).all():
                raise
            return self.fitted(columns[keep])


class Method(Protocol):
    def estimate(self, rows: Rows, rng: np.random.Generator) -> Estimate: ...


@dataclass(frozen=True)
class Model:
    """A design, and the method that estimates it."""

    design: Design
    method: Method

    def estimate(self, rng: np.random.Generator) -> Estimate:
        """Estimate the model on all the rows that it can use."""
        return self.method.estimate(Rows.whole(self.design), rng)


@dataclass(frozen=True)
class AllTerms:
    """Least squares on every column."""

    def estimate(self, rows: Rows, rng: np.random.Generator | None = None) -> Fitted:
        return rows.fitted(np.arange(rows.x.shape[1]))


@dataclass(frozen=True)
class Select:
    """Least squares on the subset of terms that is best by a criterion."""

    criterion: Criterion
    search: Search
    forced: tuple[Term, ...]
    top: int = 10

    def estimate(self, rows: Rows, rng: np.random.Generator | None = None) -> Selected:
        pool = _Pool.of(rows, self.forced)
        x = rows.x[:, pool.columns]
        problem = (x, rows.y, self.criterion)
        if self.search == "backward":
            subsets = backward_stepwise(*problem, terms=pool.groups, forced=pool.forced)
        else:
            top = 1 if rows.is_fold else self.top
            subsets = best_subsets(*problem, terms=pool.groups, forced=pool.forced, top=top)
        best = rows.fitted(pool.columns[list(subsets[0].columns)])
        by_size = partial(best_of_each_size, x, rows.y, terms=pool.groups, forced=pool.forced)
        return Selected(best.columns, best.fit, pool.terms, subsets, by_size)


@dataclass(frozen=True)
class Average:
    """Bayesian model averaging over the subsets of terms."""

    priors: Averaging
    forced: tuple[Term, ...]

    def estimate(self, rows: Rows, rng: np.random.Generator) -> Averaged:
        pool = _Pool.of(rows, self.forced)
        average = average_models(
            rows.x[:, pool.columns],
            rows.y,
            terms=pool.groups,
            forced=pool.forced,
            rng=rng,
            **self.priors.model_dump(),
        )
        return Averaged(pool.columns, pool.terms, average)


@dataclass(frozen=True)
class Sample:
    """Gibbs sampling under independent priors on the coefficients and the variance."""

    settings: Sampling

    def estimate(self, rows: Rows, rng: np.random.Generator) -> Sampled:
        names = [INTERCEPT, *rows.design.names]
        if unknown := [name for name in self.settings.priors if name not in names]:
            raise InputError(f"No column '{unknown[0]}' for a prior. {suggest(unknown[0], names)}")
        columns = np.flatnonzero(estimable_columns(rows.x) | (not rows.is_fold))
        x = rows.x[:, columns]
        prior = self._prior(x, rows.y, [INTERCEPT, *(names[j + 1] for j in columns)])
        chains, draws = self.settings.chains, self.settings.draws
        design = np.column_stack([np.ones(len(x)), x])
        run = semiconjugate_gibbs(design, rows.y, prior, chains, draws, draws // 4, rng)
        return Sampled(columns, np.dstack([run.coefficients, np.sqrt(run.variances)]))

    def _prior(self, x: Floats, y: Floats, names: list[str]) -> SemiconjugatePrior:
        """Vague priors follow the data's scale. The intercept's allows for uncentred x."""
        slope_sd = VAGUE * y.std() / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
        intercept_sd = np.linalg.norm(np.r_[VAGUE * y.std(), slope_sd * x.mean(axis=0)])
        vague = [(y.mean(), intercept_sd), *((0, sd) for sd in slope_sd)]
        mean, sd = np.transpose(list(map(self.settings.priors.get, names, vague)))
        usable = x[:, estimable_columns(x)]
        residual = least_squares(usable, y).sigma if usable.shape[1] + 1 < len(y) else 0
        sigma = self.settings.sigma or residual or y.std()
        return SemiconjugatePrior(mean, np.diag(sd**2), self.settings.df, sigma**2)


def forced_terms(texts: Sequence[str], formula: Formula) -> tuple[Term, ...]:
    """Read the terms to force in, each of which must be in the formula."""
    terms = tuple(map(parse_term, [texts] if isinstance(texts, str) else texts))
    if absent := [term for term in terms if term not in formula.terms]:
        raise InputError(
            f"The forced term '{absent[0]}' is not in the formula."
            f" {suggest(str(absent[0]), map(str, formula.terms))}"
        )
    return terms


@dataclass(frozen=True)
class _Pool:
    """Candidate terms as the searches take them. Terms may be collinear with one another."""

    terms: tuple[Term, ...]
    columns: Integers
    groups: list[list[int]]  # for each term, its positions in `columns`
    forced: list[int]

    @classmethod
    def of(cls, rows: Rows, forced: tuple[Term, ...]) -> "_Pool":
        candidates = rows.design.formula.terms
        owner = np.array([column.term for column in rows.design.columns], dtype=int)
        is_forced = np.array([candidates[term] in forced for term in owner], dtype=bool)
        # The forced columns must be estimable together, and every other term on its own.
        blocks = [is_forced, *(owner == term for term in np.unique(owner[~is_forced]))]
        kept = [rows.fitted(np.flatnonzero(block)).columns for block in blocks]
        columns = np.sort(np.concatenate(kept))
        present = np.unique(owner[columns])
        terms = tuple(candidates[term] for term in present)
        groups = [np.flatnonzero(owner[columns] == term).tolist() for term in present]
        return cls(terms, columns, groups, [j for j, term in enumerate(terms) if term in forced])
