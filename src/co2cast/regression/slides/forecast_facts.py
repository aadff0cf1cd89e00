"""The numbers and verdicts of the regression slides: the forecasts."""

import pandas as pd

from co2cast.config.regression import Assumption
from co2cast.documents.facts import Facts
from co2cast.printing import amount, amount_range, compact, number, scale, shorten
from co2cast.regression.rows import select
from co2cast.regression.slides.material import MOST_SCENARIOS, Material
from co2cast.tables import Tables


def brief(value: float, digits: int = 3) -> str:
    """Print a number so that a table's column stays narrow."""
    return compact(value) if 1e6 <= abs(value) < 1e15 else number(value, digits)


def forecast_facts(material: Material) -> Facts:
    """Return where the headline ends, and where the other models and the scenarios do."""
    verdict, forecasts, unit = material.verdict, material["forecast"], material.unit
    ends = forecasts[forecasts["horizon"] == forecasts["horizon"].max()]
    order = list(dict.fromkeys([verdict["headline"], *material.models.index]))
    ex_ante = select(ends, kind="ex_ante").set_index("model").loc[order]
    scenarios = select(ends, kind="scenario", model=verdict["with_scenarios"])
    headline, medians = ex_ante.iloc[0], ex_ante["q0.5"]
    digits, scaled = _digits(headline), scale(medians[:1], unit)
    tests = select(material["residual_tests"], model=verdict["headline"])

    def cell(*values: float) -> str:
        return " to ".join(brief(value / scaled.divisor, digits) for value in values)

    return _figure(headline, unit) | {
        "name": shorten(verdict["headline"]),
        "period": headline["period"],
        "baseline": headline["baseline"],
        "autocorrelated": tests["failed"][:1].any(),
        "below_zero": bool(headline["q0.025"] < 0 < material["series"]["actual"].min()),
        "count": len(ex_ante),
        "range": amount_range(medians.min(), medians.max(), unit, digits),
        "unit": shorten(scaled.unit, 40),
        "table": [
            [
                shorten(name),
                cell(row["q0.5"]),
                cell(row["q0.1"], row["q0.9"]),
                cell(row["q0.025"], row["q0.975"]),
            ]
            for name, row in ex_ante[:7].iterrows()
        ],
        "scenario_model": shorten(verdict["with_scenarios"] or ""),
        "scenario_count": len(scenarios),
        "scenarios": [
            {
                "name": shorten(row["scenario"], 18),
                "assumes": shorten(_assumptions(material, row["scenario"], row["model"]), 56),
                "median": amount(row["q0.5"], unit, digits),
            }
            for _, row in scenarios[:MOST_SCENARIOS].iterrows()
        ],
    }


def outlook_facts(material: Material, outlook: Tables) -> Facts | None:
    """Return the outlook's figure and the headline's, for the last year that both forecast."""
    study, ours = outlook["study"].iloc[0], select(material["forecast"], headline=True)
    theirs = select(outlook["forecast"], model=study["model"], country=material.verdict["country"])
    periods = set(theirs["period"]) & set(ours["period"])
    if not periods or study["response"] != material.verdict["variable"]:
        return None
    period = max(periods)
    return {
        "period": period,
        "name": shorten(study["model"]),
        "theirs": _figure(select(theirs, period=period).iloc[0], material.unit),
        "ours": _figure(select(ours, period=period).iloc[0], material.unit),
    }


def _figure(row: pd.Series, unit: str) -> Facts:
    return {
        "median": amount(row["q0.5"], unit, _digits(row)),
        "interval": amount_range(row["q0.025"], row["q0.975"], unit, _digits(row)),
    }


def _digits(row: pd.Series) -> int:
    """A narrow interval needs a fourth digit."""
    return 4 if row["q0.975"] - row["q0.025"] < abs(row["q0.5"]) / 20 else 3


def _assumptions(material: Material, scenario: str, model: str) -> str:
    """Say what a scenario assumes of the model's own predictors."""

    def describe(name: str, assumed: Assumption) -> str:
        if assumed.growth is not None:
            return f"{name} changes by {compact(assumed.growth)}% a {material.period}"
        return f"{name} " + (
            "as listed" if assumed.level is None else f"at {compact(assumed.level)}"
        )

    held = f"; {material.models.loc[model, 'predictors']}; "
    assumed = material.settings.scenarios[scenario].items()
    said = ", ".join(describe(name, one) for name, one in assumed if f"; {name}; " in held)
    known = select(material["forecast"], model=model, kind="ex_post")
    return f"{said} after {known['period'].iloc[-1]}" if len(known) else said
