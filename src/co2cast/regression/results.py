"""The tables of a study's fits and forecasts, by file name.

models, series        each model's formula, rows and errors, and if it is refuted; the response
criteria              the least-squares models, best first, and the `scale` of their measures
coefficients          estimates, standard errors and 95% intervals, for Bayesian models of the
                      posterior. ARMA terms have R's names and signs
forecast              quantiles by model, kind (ex_ante, ex_post or scenario), period and
                      scenario, with `headline`. A baseline is there only if it leads
verdict               the names of the headline, and of the regression that the slides discuss
subsets, likeliest    the best subsets, and the likeliest ones
inclusion             each term's posterior probability
residuals, acf        fitted values and diagnostics, with residual_tests
effects               what each term adds to the fit, by period
folds, backtest       the folds, and every held-out forecast, with those of the baselines
scores                by scheme (rolling, split or leave_one_out), and scores_by_horizon
"""

from collections.abc import Mapping

import pandas as pd

from co2cast.core.errors import naming
from co2cast.regression import diagnostics, summaries
from co2cast.regression.comparison import rank_models
from co2cast.regression.estimates import (
    INDEPENDENT,
    Averaged,
    Estimate,
    Fitted,
    Selected,
    carries_level,
    errors_of,
    predictors_in,
)
from co2cast.regression.forecast_tables import ex_ante, ex_post, under_scenario
from co2cast.regression.study import Study
from co2cast.streams import stream
from co2cast.tables import stack
from co2cast.terms.design import Design
from co2cast.terms.timeline import labels

Estimates = Mapping[str, tuple[Design, Estimate]]

_NO_CRITERIA = pd.DataFrame(columns=["model", "first", "last"])
_DIAGNOSTICS = {
    "residuals": diagnostics.residual_table,
    "effects": diagnostics.effect_table,
    "acf": diagnostics.acf_table,
    "residual_tests": diagnostics.autocorrelation_tests,
}


def fit_study(study: Study, seed: int) -> tuple[Estimates, dict[str, pd.DataFrame]]:
    """Estimate each model on all its rows, and return the tables `criteria` and `forecast` too."""
    estimates, forecasts = {}, {}
    for name, model in study.models.items():
        with naming(f"Model '{name}'"):
            estimates[name] = model.design, model.estimate(stream(seed, "estimate"))
            forecasts[name] = _forecasts(study, *estimates[name], seed)
    plain = {name: (d, e) for name, (d, e) in estimates.items() if isinstance(e, Fitted)}
    criteria = rank_models(plain, study.settings.criterion) if plain else _NO_CRITERIA
    return estimates, {"criteria": criteria, "forecast": stack(forecasts, "model")}


def describe(study: Study, estimates: Estimates, seed: int) -> dict[str, pd.DataFrame]:
    """Return the tables that say what the estimates are, and how they fit."""
    coefficients = {
        name: summaries.coefficient_table(*pair, seed) for name, pair in estimates.items()
    }
    series = study.table[study.response].dropna()
    return {
        "series": pd.DataFrame(
            {"variable": study.response, "period": labels(series.index), "actual": series}
        ),
        "models": pd.DataFrame(_description(name, *pair) for name, pair in estimates.items()),
        "coefficients": stack(coefficients, "model"),
        **{
            file: stack({name: diagnose(*pair) for name, pair in estimates.items()}, "model")
            for file, diagnose in _DIAGNOSTICS.items()
        },
        **_choice_tables(estimates),
    }


def _choice_tables(estimates: Estimates) -> dict[str, pd.DataFrame]:
    """These tables have no rows in a study without `select`."""
    tables = {
        "subsets": pd.DataFrame(columns=["terms"]),
        "inclusion": pd.DataFrame(columns=["term", "inclusion"]),
        "likeliest": pd.DataFrame(columns=["terms", "probability"]),
    }
    for _, estimate in estimates.values():
        if isinstance(estimate, Selected):
            tables["subsets"] = summaries.subset_table(estimate.terms, estimate.subsets)
        elif isinstance(estimate, Averaged):
            tables["inclusion"] = summaries.inclusion_table(estimate)
            tables["likeliest"] = summaries.likeliest_table(estimate)
    return tables


def _description(name: str, design: Design, estimate: Estimate) -> dict[str, object]:
    formula = summaries.formula_of(design, estimate)
    errors, tests = errors_of(estimate), diagnostics.autocorrelation_tests(design, estimate)
    forgetful = errors == INDEPENDENT and not carries_level(design, estimate)
    return {
        "model": name,
        "formula": str(formula),
        "response": str(formula.response),
        "first": design.labels[design.rows[0]],
        "last": design.labels[design.rows[-1]],
        "rows": len(design.rows),
        "predictors": "; ".join(predictors_in(design, estimate)),
        "logged": formula.response.log,
        "errors": errors,
        "refuted": forgetful and tests["failed"].iloc[0],
    }


def _forecasts(study: Study, design: Design, estimate: Estimate, seed: int) -> pd.DataFrame:
    predictors = predictors_in(design, estimate)
    tables = [ex_ante(design, estimate, study.horizon, seed).assign(scenario="")]
    if study.table[predictors].iloc[design.origin + 1 :].notna().any(axis=None):
        tables.append(ex_post(design, estimate, study.horizon, seed).assign(scenario=""))
    for name, scenario in study.settings.scenarios.items():
        if scenario.keys() & predictors:
            with naming(f"scenario '{name}'"):
                table = under_scenario(design, estimate, study.horizon, scenario, seed)
            tables.append(table.assign(scenario=name))
    return pd.concat([table for table in tables if len(table)])
