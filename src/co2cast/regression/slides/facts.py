"""The numbers and verdicts of the regression slides: the study, its models and their ranking.

A template for `reports/regression/slides.qmd` can use these values, which a run's `facts.json`
holds. Amounts are text with their unit, and a `table` is a list of rows for the filter `table`.
"Or none" marks what a study may lack.

- `cover`: the study's title, authors, date and release.
- `country`: the country's name, or nothing.
- `data`: its `label`, `frequency`, `first` and `last` period, and `credit`; what a `period` is
  called, such as "year", and a `season`, or none.
- `note_pages`, `model_pages`: slides' worth of (variable, note), and of (model, formula, periods).
- `forecast`: the headline's `name`, last `period`, `median` and 95% `interval`, and whether it is a
  `baseline`; a `table` of the models in `unit`; `scenarios`, each with `name`, `assumes`, `median`.
- `discussed`: the leading regression's `name`, `response`, `errors` (or none), `table` of
  coefficients, and residual `test` with `lags`, `p_value` and `failed`.
- `trials`: `split`, `origins`, and `rolling` (or none). That has a `table` of scores in `unit`, and
  `headline`, `regression`, `baseline` and `passed_over`, each with `name`, `crps` and `coverage`,
  or none.
- `ranking`: the `criterion`, the `best` model by it, and a `table` whose `header` has the units; or
  none. CV is given as its root, which has the unit of the response.
- `selection`: a `table` of the best subsets with the `heading` of their criterion, and the
  `likeliest` with its `probability`; or none.
- `sampler`: the semi-conjugate model's `table`, `rhat` and `ess`; or none.
- `outlook`: the outlook's model (`name`), a `period`, and `theirs` and `ours` with `median` and
  `interval`; or none.
- `has_arima`, `has_twins`, `has_effects`, `has_waves`: whether some model has ARIMA errors, is a
  twin, has any term, or has Fourier terms.
- `ragged`, `polynomial`, `dated_terms`: whether one has a predictor that ends early, a polynomial
  trend, or a knot, step or spike.

The figures are `series`, `fitted`, `residuals`, `split`, `rolling` and `fan`, and where the study
has their results `effects`, `inclusion`, `leave_one_out`, `horizons`, `ex_post` and `scenarios`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from co2cast.config.regression import SELECTED, SEMICONJUGATE, TWIN, Semiconjugate
from co2cast.core.places import UNNAMED
from co2cast.data.study import credit_line
from co2cast.documents.facts import Facts
from co2cast.printing import Scale, fixed, scale, shorten
from co2cast.regression.estimates import INDEPENDENT
from co2cast.regression.rows import select
from co2cast.regression.slides.forecast_facts import brief, forecast_facts, outlook_facts
from co2cast.regression.slides.material import Material
from co2cast.regression.slides.trial_facts import trial_facts
from co2cast.tables import Tables
from co2cast.terms.formula import Formula, Fourier, Intervention, Trend
from co2cast.terms.parse import parse_formula

MOST_ROWS, MOST_UNITS = 8, 4
_SEASONAL = "(season|cos|sin) "  # these columns are many, and so come last
_ARMA = r"s?(ar|ma)\d+"
CRITERION_NAMES = {
    "r2": "R²",
    "adj_r2": "adjusted R²",
    "sigma": "sigma",
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "cv": "root CV",
}
IN_UNITS = ("sigma", "cv")
SEASONS = {"quarterly": "quarter", "monthly": "month", "daily": "weekday"}
SEASONS |= {"business-day": "weekday"}


def regression_facts(material: Material, country: str, outlook: Tables) -> Facts:
    """Return everything that reports/regression/slides.qmd prints. `outlook` may be empty."""
    settings, variables, models = material.settings, material.variables, material["models"]
    formulas = [parse_formula(text, list(variables.index)) for text in settings.formulas]
    predictors = (name for formula in formulas for name in formula.predictors)
    used = list(dict.fromkeys([material.verdict["variable"], *predictors]))
    periods = material["series"]["period"]
    return {
        "country": "" if country == UNNAMED else shorten(country, 40),
        "data": {
            "label": shorten(material.label, 75),
            "frequency": material.verdict["frequency"],
            "period": material.period,
            "season": SEASONS.get(material.verdict["frequency"]),
            "first": periods.iloc[0],
            "last": periods.iloc[-1],
            "credit": shorten(credit_line(variables, used), 220),
        },
        "note_pages": _pages(
            [shorten(name), shorten(note, 700)]
            for name, note in variables.loc[used, "note"].items()
            if note
        ),
        "model_pages": _pages(
            [shorten(row.model), shorten(row.formula, 220), f"{row.first} to {row.last}"]
            for row in models.itertuples()
        ),
        "ragged": models["last"].min() < periods.iloc[-1],
        "polynomial": any(formula.is_polynomial for formula in formulas),
        "dated_terms": any(map(_has_dates, formulas)),
        "has_effects": len(material["effects"]) > 0,
        "has_arima": (models["errors"] != INDEPENDENT).any(),
        "has_twins": models["model"].isin(models["model"].map(TWIN.format)).any(),
        "has_waves": any(isinstance(term, Fourier) for each in formulas for term in each.terms),
        "ranking": _ranking(material) if len(material["criteria"]) else None,
        "discussed": _discussed(material),
        "selection": _selection(material) if len(material["inclusion"]) else None,
        "sampler": _sampler(material, settings.semiconjugate) if settings.semiconjugate else None,
        "trials": trial_facts(material),
        "forecast": forecast_facts(material),
        "outlook": outlook_facts(material, outlook) if outlook else None,
    }


def _pages(items: Iterable[list[str]]) -> list[list[list[str]]]:
    """Spread a list over as many slides as its items need."""
    pages: list[list[list[str]]] = []
    room = 0.0
    for cells in items:
        lines = len(" ".join(cells)) // 68 + 1.3
        if lines > room:
            pages.append([])
            room = 14
        pages[-1].append(cells)
        room -= lines
    return pages


def _has_dates(formula: Formula) -> bool:
    """Whether a formula holds a knot, a step or a spike."""
    return any(
        isinstance(term, Intervention) or (isinstance(term, Trend) and term.knots)
        for term in formula.terms
    )


def _cell(row: Any, criterion: str, divisor: float) -> str:
    value = getattr(row, criterion)
    if criterion in IN_UNITS:
        return brief((np.sqrt(value) if criterion == "cv" else value) / divisor)
    return fixed(value, 3 if "r2" in criterion else 1)


def _heading(criterion: str, response: str, unit: str) -> str:
    """Name a criterion with its unit, and an R² with what it explains."""
    name = CRITERION_NAMES[criterion]
    if "r2" in criterion:
        return f"{name} of {shorten(response, 20)}"
    return f"{name} ({shorten(unit, 16)})" if unit and criterion in IN_UNITS else name


def _sigma_scale(material: Material, model: str, response: str, sigma: float) -> Scale:
    """Return the scale of sigma, and of the root of CV."""
    own = material.models.loc[model]
    is_log = own["logged"] and own["response"] == response
    return Scale(1, "logs") if is_log else scale([sigma], shorten(material.unit, 30))


def _ranking(material: Material) -> Facts:
    criteria, criterion = material["criteria"], material.settings.criterion
    best = criteria.iloc[0]
    scaled = _sigma_scale(material, best["model"], best["scale"], best["sigma"])
    converted = material.models.loc[criteria["model"], "response"].nunique() > 1
    # The R² of a level says little of a model that explains its changes.
    shown = ["sigma" if converted else "adj_r2", "cv", "aic", "aicc", "bic"]
    if criterion not in shown:
        shown[0] = criterion
    return {
        "criterion": CRITERION_NAMES[criterion],
        "defined": bool(np.isfinite(best[criterion])),
        "best": shorten(best["model"]),
        "count": len(criteria),
        "rows": best["rows"],
        "first": best["first"],
        "last": best["last"],
        "scale": shorten(best["scale"], 30),
        "unit": scaled.unit,
        "converted": converted,
        "cv_best": shorten(criteria.loc[criteria["cv"].idxmin(), "model"]),
        "all_cv": bool(np.isfinite(criteria["cv"]).all()),
        "header": ["Model", "k", *(_heading(name, best["scale"], scaled.unit) for name in shown)],
        "table": [
            [
                shorten(row.model),
                row.coefficients - 1,
                *(_cell(row, name, scaled.divisor) for name in shown),
            ]
            for row in criteria[:MOST_ROWS].itertuples()
        ],
    }


def _coefficients(material: Material, name: str, most: int) -> Facts:
    """Lay out a model's first coefficients. Those of a log, and of the errors, have no unit."""
    model, rows = material.models.loc[name], select(material["coefficients"], model=name)
    rows = rows.sort_values("term", key=lambda terms: terms.str.match(_SEASONAL), kind="stable")
    of_errors = rows["term"].str.fullmatch(_ARMA) & (model["errors"] != INDEPENDENT)
    typical = [rows["estimate"].abs()[~of_errors].median()]
    scaled = Scale(1, "") if model["logged"] else scale(typical, shorten(material.unit, 30))
    numbers = rows[["estimate", "std_error", "lower", "upper"]]
    cells = numbers.div(np.where(of_errors, 1, scaled.divisor), axis=0).map(brief)
    table = [
        [shorten(term, 24), estimate, error, f"{lower} to {upper}"]
        for term, (estimate, error, lower, upper) in zip(rows["term"], cells.values, strict=True)
    ]
    units, held = material.variables["unit"], f"; {model['predictors']}; "
    own = [
        [shorten(x), shorten(unit, 36)] for x, unit in units.items() if unit and f"; {x}; " in held
    ]
    return {
        "response": shorten(model["response"], 30),
        "unit": scaled.unit,
        "logged": model["logged"],
        "predictor_units": own[:MOST_UNITS],
        "count": len(rows),
        "table": table[:most],
    }


def _discussed(material: Material) -> Facts:
    """The regression whose coefficients and residuals the slides show."""
    name = material.verdict["regression"]
    model = material.models.loc[name]
    return _coefficients(material, name, MOST_ROWS) | {
        "name": shorten(name),
        "refuted": model["refuted"],
        "errors": None if model["errors"] == INDEPENDENT else model["errors"],
        "bayesian": name not in set(material["criteria"]["model"])
        and model["errors"] == INDEPENDENT,
        "test": select(material["residual_tests"], model=name).iloc[0],
    }


def _terms(terms: str, most: int) -> str:
    return "the intercept alone" if terms == "1" else shorten(terms, most)


def _selection(material: Material) -> Facts:
    inclusion, likeliest = material["inclusion"], material["likeliest"].iloc[0]
    settings, model = material.settings, material.models.loc[SELECTED]
    subsets = material["subsets"][:5]
    scaled = _sigma_scale(material, SELECTED, model["response"], subsets["sigma"].iloc[0])
    sampled = inclusion["method"].iloc[0] == "gibbs"
    return {
        "search": settings.search,
        "terms": len(inclusion),
        "rows": model["rows"],
        "response": shorten(model["response"], 30),
        "unit": scaled.unit if settings.criterion in IN_UNITS else "",
        "heading": _heading(settings.criterion, model["response"], scaled.unit),
        "forced": shorten(", ".join(settings.forced), 50),
        "table": [
            [_terms(row.terms, 70), _cell(row, settings.criterion, scaled.divisor)]
            for row in subsets.itertuples()
        ],
        "averaging": settings.averaging.model_dump(),
        "likeliest": _terms(likeliest["terms"], 90),
        "probability": likeliest["probability"],
        "rhat": inclusion["rhat"].max() if sampled else None,
        "sampled": sampled,
    }


def _sampler(material: Material, settings: Semiconjugate) -> Facts:
    rows = select(material["coefficients"], model=SEMICONJUGATE)
    return _coefficients(material, SEMICONJUGATE, 5) | {
        "model": shorten(settings.model),
        "chains": settings.chains,
        "draws": settings.draws,
        "own_priors": len(settings.priors),
        "rhat": rows["rhat"].max(),
        "ess": rows["ess"].min(),
    }
