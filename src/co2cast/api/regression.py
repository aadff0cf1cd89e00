"""Regression on pandas tables. docs/regression.md has examples, and the formulas.

A table's periods come from a column named "period", a PeriodIndex or a DatetimeIndex, or from the
column that `period=` names. A table with none of them is a cross-section, which takes no time
terms, lags or differences, and is asked with `predict`. Rows may come in any order, and a week is
known by its last day.

Every fit has `coefficients`, `residuals`, `acf`, `residual_tests`, `forecast()` and `predict()`. A
scenario maps predictors to a list, a number or a rule such as `{"growth": 6.5}`, or is a table,
which is matched by period if it has periods. The same seed gives the same numbers.

    In R                                  Here
    model(TSLM(y ~ trend() + season()))   fit("y ~ trend() + season()", table)
    ARIMA(y ~ x)                          fit("y ~ x + arima()", table), with trend() for a drift
    pdq(0, 1, 1) + PDQ(0, 1, 1)           arima(0, 1, 1, seasonal=[0, 1, 1])
    difference(x, 12)                     diff(x, 12)
    tidy(), glance(), augment()           .coefficients, .criteria, .residuals
    forecast(h = 8), forecast(new_data)   .forecast(8), .forecast(8, scenario=new_data)
    stretch_tsibble(), accuracy()         cross_validate(), score()
    regsubsets(y ~ ., force.in = )        select("y ~ .", table, forced=).best_by_size
    bms(g = "UIP", "BRIC", "hyper=3")     average(g="n", "benchmark", "hyper")
    bms(mprior = "fixed", "random")       average(model_prior="bernoulli", "beta_binomial")

Intervals are Student's t, as in R's `predict.lm`, and so wider than fable's normal ones.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

import pandas as pd

from co2cast.config.arguments import from_arguments
from co2cast.config.peers import Peer
from co2cast.config.regression import (
    Averaging,
    Criterion,
    Folds,
    Regression,
    Sampling,
    Search,
    require_independent,
)
from co2cast.core.errors import InputError, naming
from co2cast.evaluation.rolling import Fold
from co2cast.regression import backtests
from co2cast.regression.autocorrelation import model_of
from co2cast.regression.baselines import applicable, backtest_baseline
from co2cast.regression.comparison import rank_models
from co2cast.regression.fits import (
    AutocorrelatedFit,
    AveragedFit,
    Fit,
    LeastSquaresFit,
    SampledFit,
    SelectedFit,
)
from co2cast.regression.folds import common_rows, origin_folds, split_fold
from co2cast.regression.methods import Average, Model, Sample, Select, forced_terms
from co2cast.regression.scoring import with_baselines
from co2cast.regression.study import make_study, within
from co2cast.regression.whole import result_tables
from co2cast.streams import stream
from co2cast.tables import stack
from co2cast.terms.design import Design, build_design
from co2cast.terms.formula import POLYNOMIAL_WARNING
from co2cast.terms.frame import by_period
from co2cast.terms.parse import parse_formula

SEED = 4444

Fits = Fit | Mapping[str, Fit]
Periods = Sequence[str | int | None]
Kind = TypeVar("Kind", bound=Fit)


def regression(
    table: pd.DataFrame,
    *,
    response: str = "co2",
    period: str | None = None,
    seed: int = SEED,
    **keys: Any,
) -> dict[str, pd.DataFrame]:
    """Run a study's whole `regression` block, and return the workflow's tables by name.

    `keys` are the block's keys. `response` counts only where there is no formula.
    """
    study = make_study(by_period(table, period), response, from_arguments(Regression, **keys))
    for warning in study.warnings:
        warnings.warn(warning, stacklevel=2)
    return result_tables(study, seed)


def fit(
    formula: str,
    table: pd.DataFrame,
    *,
    periods: Periods | None = None,
    period: str | None = None,
    seed: int = SEED,
) -> LeastSquaresFit | AutocorrelatedFit:
    """Fit a formula by least squares, or by maximum likelihood if it holds `arima()`."""
    model = model_of(_design(formula, table, period, periods))
    if model.design.formula.errors:
        return _fit(AutocorrelatedFit, model, table, period, seed)
    return _fit(LeastSquaresFit, model, table, period, seed)


def select(
    formula: str,
    table: pd.DataFrame,
    *,
    criterion: Criterion = "aicc",
    search: Search = "best_subsets",
    forced: Sequence[str] = (),
    top: int = 10,
    periods: Periods | None = None,
    period: str | None = None,
    seed: int = SEED,
) -> SelectedFit:
    """Fit the subset of a formula's terms that is best by a criterion, and list the `top` best."""
    chosen = from_arguments(Regression, criterion=criterion, search=search)
    design = _design(formula, table, period, periods)
    method = Select(chosen.criterion, chosen.search, forced_terms(forced, design.formula), top)
    return _fit(SelectedFit, Model(design, method), table, period, seed)


def average(
    formula: str,
    table: pd.DataFrame,
    *,
    forced: Sequence[str] = (),
    periods: Periods | None = None,
    period: str | None = None,
    seed: int = SEED,
    **priors: Any,
) -> AveragedFit:
    """Average over the subsets of a formula's terms.

    `priors` are the config's `averaging` keys: g, model_prior, prior_inclusion, method, sweeps.
    """
    design = _design(formula, table, period, periods)
    method = Average(from_arguments(Averaging, **priors), forced_terms(forced, design.formula))
    return _fit(AveragedFit, Model(design, method), table, period, seed)


def semiconjugate(
    formula: str,
    table: pd.DataFrame,
    *,
    periods: Periods | None = None,
    period: str | None = None,
    seed: int = SEED,
    **prior: Any,
) -> SampledFit:
    """Sample a formula's posterior under independent priors on coefficients and variance.

    `prior` takes the config's `semiconjugate` keys: priors, sigma, df, chains and draws.
    """
    design, method = (
        _design(formula, table, period, periods),
        Sample(from_arguments(Sampling, **prior)),
    )
    return _fit(SampledFit, Model(design, method), table, period, seed)


def compare(fits: Mapping[str, LeastSquaresFit], criterion: Criterion = "aicc") -> pd.DataFrame:
    """Rank least-squares fits on the rows that they share, and on one scale."""
    if bayesian := [name for name, one in fits.items() if not isinstance(one, LeastSquaresFit)]:
        raise InputError(f"'{bayesian[0]}' is no least-squares fit. Use cross_validate().")
    pairs = {name: (one.model.design, one.estimate) for name, one in fits.items()}
    chosen = from_arguments(Regression, criterion=criterion).criterion
    return rank_models(pairs, chosen).set_index("model")


def cross_validate(
    fits: Fits,
    horizon: int = 1,
    *,
    initial: int | None = None,
    step: int | None = 1,
    window: Literal["expanding", "sliding"] = "expanding",
    baselines: Sequence[Peer] = (),
) -> pd.DataFrame:
    """Forecast from rolling origins, redoing each fit's selection or averaging at every one.

    The first origin has `initial` training rows, by default half of the rows that the fits share.
    """
    named, design, rows = _shared(fits)
    settings = from_arguments(Folds, initial=initial, step=step, window=window, horizon=horizon)
    return _trials(named, origin_folds(rows, design.periods, settings, horizon), baselines)


def train_test(fits: Fits, test: int, *, baselines: Sequence[Peer] = ()) -> pd.DataFrame:
    """Forecast the last `test` rows from those before them."""
    named, _, rows = _shared(fits)
    return _trials(named, [split_fold(rows, from_arguments(Folds, test=test), test)], baselines)


def leave_one_out(fits: Fits) -> pd.DataFrame:
    """Predict each row from all the others, redoing each fit's selection or averaging."""
    named, _, rows = _shared(fits)
    tables = {
        name: backtests.leave_one_out(one.model, rows, one.seed) for name, one in named.items()
    }
    return stack(tables, "model")


def _design(text: str, table: pd.DataFrame, period: str | None, periods: Periods | None) -> Design:
    table = by_period(table, period)
    formula = parse_formula(text, list(table.columns))
    if formula.is_polynomial:
        warnings.warn(POLYNOMIAL_WARNING, stacklevel=3)
    if periods is not None and (variable := formula.response.variable) in table:
        table = within(table, variable, from_arguments(Regression, periods=periods).periods)
    return build_design(formula, table)


def _fit(
    kind: type[Kind], model: Model, table: pd.DataFrame, period: str | None, seed: int
) -> Kind:
    if kind is not AutocorrelatedFit:
        require_independent(model.design.formula)
    estimate = model.estimate(stream(seed, "estimate"))
    return kind(model, estimate, seed, period, tuple(map(str, table.columns)))


def _shared(fits: Fits) -> tuple[Mapping[str, Fit], Design, range]:
    named = {"model": fits} if isinstance(fits, Fit) else fits
    designs = [one.model.design for one in named.values()]
    rows = common_rows(designs)
    return named, designs[0], rows


def _trials(
    fits: Mapping[str, Fit], folds: Sequence[Fold], baselines: Sequence[Peer]
) -> pd.DataFrame:
    design = next(iter(fits.values())).model.design
    methods = applicable(from_arguments(Regression, baselines=baselines).baselines, design.periods)
    for name, one in fits.items():
        with naming(f"Model '{name}', in the first fold"):
            backtests.attempt(one.model, folds[0], {"ex_ante": {}}, one.seed)
    tables = {name: backtests.backtest_model(f.model, folds, f.seed) for name, f in fits.items()}
    peers = {name: backtest_baseline(name, design, folds) for name in methods}
    table = stack(tables, "model")
    return with_baselines(table, stack(peers, "model")) if peers else table
