"""The numbers and verdicts of the deck's slides, read off its tables.

A template for `reports/deck/slides.qmd` can use these values, which keep their meaning in later
releases. Numbers are in the response's unit. <design> is basic or lagged. A table is a list of
rows, with the columns of the deck's table of that name.

- `country`, `response`, `unit`, `covariates`: names. The country and the unit may be "".
- `errors`, `squares`: the scales of errors and of squared errors, for `scaled`. Each has a `unit`.
- `first`, `last`, `split`: the deck's years, and the last training year of the last whole test.
- `lag`, `test_years`: those keys.
- `design_labels`, `method_labels`: what the slides call each design and method.
- `data.variables`: each variable's `name`, `unit`, `note`, and `first` and `last` year.
- `data.credit`: the sources in a line.
- `designs.<design>.first`, `designs.<design>.predictors`: its first year and number of predictors.
- `designs.<design>.effects`: the predictors whose corrected interval excludes zero.
- `designs.<design>.one_year`, `designs.<design>.all_years`: its corrected rows of `rolling`.
- `designs.<design>.trend.corrected`: the trend's forecast, as `year`, `mean`, and the 95% bounds
  `lower` and `upper`.
- `designs.<design>.published`: with the audit, `error`, a row of `error_study`, and `effects` as
  published.
- `audit`: none with `audit: false`. Otherwise `wins`, the number of designs in which Bayes wins the
  published split.
- `rolling`: that table, the `ratio` of Bayes' RMSE to OLS's, and a `winner`: bayes, ols or "".
- `league.rows`, `league.best_regression`, `league.best_baseline`: ex-ante rows of `scores`, each
  with a `label`.
- `steps`: the table `source_change`, and `shifts` if the interval excludes zero.
- `samplers.runs`, `samplers.doubtful`: each run's worst diagnostics, and the number that fail.
- `outlook`: the row of the outlook's `verdict.csv`, or none if no models were compared.

If the config changes any of `deck.priors`, `own_priors` holds those keys, and is otherwise not
defined. The figures are `series`, `correlations`, `trend`, `inclusion`, `scores`, `error_<design>`
and `coefficients_<design>`.
"""

import numpy as np
import pandas as pd

from co2cast.core.places import UNNAMED
from co2cast.data.study import credit_line
from co2cast.deck.audit import audit_facts
from co2cast.deck.designs import FITTED_DESIGNS
from co2cast.deck.labels import DESIGN_LABELS, METHOD_LABELS, MODEL_LABELS, error_scales
from co2cast.deck.summaries import rows_with
from co2cast.documents.facts import Facts
from co2cast.printing import shorten
from co2cast.tables import Tables

STRONG_CORRELATION = 0.9
LARGEST_RHAT, SMALLEST_ESS = 1.01, 400  # as Vehtari et al. (2021) advise


def deck_facts(tables: Tables, variables: pd.DataFrame, country: str, lag: int) -> Facts:
    """Return all that the slides print.

    `tables` hold `error_study` if there is an audit, and `verdict` if there is an outlook.
    """
    if not (audit := "error_study" in tables):
        tables = rows_with(tables, "method", "corrected")
    years = tables["years"]["period"].astype(int)
    response, *covariates = tables["years"].columns[1:]
    unit, test_years = variables.loc[response, "unit"], tables["rolling"]["test_years"].max()
    errors, squares = error_scales(tables["scores"], unit)
    verdicts = tables["verdict"].to_dict("records") if "verdict" in tables else []
    return {
        "country": "" if country == UNNAMED else shorten(country, 40),
        "response": response,
        "unit": unit,
        "errors": errors,
        "squares": squares,
        "covariates": covariates,
        "first": years.min(),
        "last": years.max(),
        "split": years.max() - test_years,
        "lag": lag,
        "test_years": test_years,
        "design_labels": DESIGN_LABELS,
        "method_labels": METHOD_LABELS,
        "data": _data(tables, variables),
        "designs": {name: _design(rows_with(tables, "design", name)) for name in FITTED_DESIGNS},
        "audit": {"wins": (tables["error_study"]["diff_expected"] < 0).sum()} if audit else None,
        "rolling": _rolling(tables["rolling"]),
        "league": _league(tables["scores"]),
        "steps": tables["source_change"].assign(shifts=lambda s: s["lower"] * s["upper"] > 0),
        "samplers": _samplers(tables["diagnostics"]),
        "outlook": verdicts[0] if verdicts and pd.notna(verdicts[0]["ratio"]) else None,
    }


def _data(tables: Tables, variables: pd.DataFrame) -> Facts:
    overview = tables["overview"].set_index("period")
    shown = variables.loc[overview.columns].reset_index(names="variable")
    pairs = tables["correlations"].query("variable != term")
    return {
        "variables": shown.assign(
            first=overview.apply(pd.Series.first_valid_index).to_numpy(),
            last=overview.apply(pd.Series.last_valid_index).to_numpy(),
        ),
        "credit": credit_line(variables, overview.columns),
        "complete_rows": pairs["rows"].iloc[0],
        "pairs": len(pairs),
        "strong": STRONG_CORRELATION,
        "strong_pairs": (pairs["correlation"].abs() > STRONG_CORRELATION).sum(),
    }


def _design(tables: Tables) -> Facts:
    corrected = rows_with(tables, "method", "corrected")
    contests = _rolling(corrected["rolling"])
    return {
        "first": tables["trend"]["year"].min(),
        "predictors": len(corrected["inclusion"]),
        "one_year": contests.iloc[0],
        "all_years": contests.iloc[-1],
        "effects": corrected["coefficients"].query("excludes_zero")["variable"].tolist(),
        "trend": {name: _trend(rows, tables) for name, rows in tables["trend"].groupby("method")},
        "published": audit_facts(tables) if "error_study" in tables else None,
    }


def _trend(predictions: pd.DataFrame, tables: Tables) -> Facts:
    response, last = tables["years"].columns[1], int(tables["years"]["period"].iloc[-1])
    values = tables["overview"][response].set_axis(tables["overview"]["period"].astype(int))
    both = predictions.assign(actual=predictions["year"].map(values)).dropna(subset="actual")
    fitted, later = both[both["year"] <= last], both[both["year"] > last]
    target = predictions.query("is_target").iloc[0]
    return {
        **target.filter(regex="^(year|t|mean|prior_.*)$"),
        "lower": target["q0.025"],
        "upper": target["q0.975"],
        "stuck": abs(target["mean"] - target["prior_level"]) < 0.1 * fitted["actual"].std(),
        "later_years": len(later),
        "later_inside": later["actual"].between(later["q0.025"], later["q0.975"]).sum(),
    }


def _rolling(table: pd.DataFrame) -> pd.DataFrame:
    """Add the winner: one whose interval for the difference lies clear of zero."""
    winner = np.select([table["diff_upper"] < 0, table["diff_lower"] > 0], ["bayes", "ols"], "")
    return table.assign(winner=winner, ratio=table["bayes_rmse"] / table["ols_rmse"]).sort_values(
        ["design", "method", "test_years"], ascending=[True, False, True]
    )


def _league(scores: pd.DataFrame) -> Facts:
    scores = scores[scores["method"] == "corrected"]
    model, design = scores["model"].map(MODEL_LABELS), scores["design"].map(DESIGN_LABELS)
    scores = scores.assign(label=(design + ": " + model).fillna(model))
    ex_ante = scores[scores["kind"] == "ex_ante"].sort_values("rmse", kind="stable")
    baseline = ex_ante["design"] == "baseline"
    regressions = ex_ante[~baseline]
    bayes = scores[scores["model"] == "bayes"].pivot(index="design", columns="kind", values="rmse")
    ex_post = scores[scores["kind"] == "ex_post"]
    one_year = ex_post.pivot(index="design", columns="model", values="rmse_one_year")
    return {
        "origins": scores["origins"].iloc[0],
        "cases": scores["cases"].iloc[0],
        "rows": ex_ante[baseline | ~ex_ante["design"].duplicated()],
        "best_regression": regressions.iloc[0],
        "best_baseline": ex_ante[baseline].iloc[0],
        "regressions": len(regressions),
        "estimators": regressions["model"].nunique(),
        "regressions_ahead": (regressions["rmse"] < ex_ante.loc[baseline, "rmse"].min()).sum(),
        "bayes_rmse": bayes.to_dict("index"),
        "ex_post_one_year": one_year.to_dict("index"),
    }


def _samplers(diagnostics: pd.DataFrame) -> Facts:
    runs = diagnostics.groupby(["sampler", "design", "method"], sort=False).agg(
        {"chains": "first", "draws": "first", "rhat": "max", "ess": "min", "distance": "max"}
    )
    return {
        "runs": runs.reset_index().sort_values("sampler", ascending=False, kind="stable"),
        "largest_rhat": LARGEST_RHAT,
        "smallest_ess": SMALLEST_ESS,
        "doubtful": (~((runs["rhat"] <= LARGEST_RHAT) & (runs["ess"] >= SMALLEST_ESS))).sum(),
    }
