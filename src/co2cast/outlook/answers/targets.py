"""A target is a function of paths: what it measures on each, against what it allows on each.

A target may lie past the horizon. The paths are then drawn further, which changes no forecast of
`pooled`, though a user's model can move by chance. A range of cuts gets a probability at each end.
If GDP is an index, intensity has cuts but no levels.

Where revisions apply, a path revises its base year in step with its future. `limit` is that of
today's figures, which also settle a target whose years are all in the data. For a cut from the
peak, it is the median over paths.

`yearly_cut` is the steady rate from the last observed year that just meets the target, and
`forecast_yearly_cut` the one that gives the median. A negative cut is room to grow. For a cut from
the peak it aims below the highest year so far. No rate reaches zero or a budget that is already
spent, and the cut is then empty.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.targets import Budget, Cut, Kind, Level, Peak, Unjudged, ends_of
from co2cast.core.errors import InputError
from co2cast.outlook.answers.peaks import chance_of_peak, highest
from co2cast.outlook.answers.quantity import Quantities, Quantity, covered_gases
from co2cast.outlook.forecast.paths import has_paths
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.gases import species
from co2cast.outlook.tables import table_of

_WHY_NOT = {
    "business_as_usual": "The data holds no business-as-usual path, so there is no probability.",
    "other": "The pledge gives no percentage to apply to this data, so there is no probability.",
}
_LAND_USE = {
    "counted": "The pledge also counts land use, which this leaves out.",
    "decisive": "The pledge leans on land use, which this leaves out, so the number says little.",
}


def target_table(
    quantities: Quantities,
    placed: Sequence[tuple[Kind | Unjudged, str]],
    scenario: Scenario,
    horizon: int,
) -> pd.DataFrame:
    """Judge targets, each given with its place. Ratios are on the draws of `derived.csv`."""
    forecast, panel, rows = quantities.forecast, quantities.panel, []
    for target, place in placed:
        if not has_paths(forecast, panel, place):
            raise InputError(
                f"The first model with paths gives none of {place}"
                f" ({forecast.declined.get(place, 'only quantiles')}), and its target needs them."
                " Remove the target, or list another model before it."
            )
        row = {"country": place} | describe(target)
        if not isinstance(target, Unjudged):
            row |= assess(target, quantities.of_target(target, place, scenario), horizon)
        rows.append(row | _scope(target, place, quantities))
    years = dict.fromkeys(["base_year", "latest_year", "until"], "Int64")
    return table_of("targets", rows).astype(years)


def describe(target: Kind | Unjudged) -> dict[str, Any]:
    """Return the columns of targets.csv that need no forecast."""
    cuts = ends_of(target.cut_percent) if isinstance(target, Cut | Unjudged) else []
    base = target.base_year if isinstance(target, Cut) else None
    return {
        "target": target.name,
        "kind": "cut_from_peak" if base == "peak" else target.kind,
        "first_year": target.span[0],
        "year": target.peak_by if isinstance(target, Peak) else target.span[-1],
        "base_year": None if base == "peak" else base,
        **dict(zip(["cut_percent", "cut_percent_high"], cuts, strict=False)),
        "settled": False,
        "left_out": 0,
        "pledge": target.source is not None,
        **target.model_dump(include={"source", "url", "scope", "date", "status"}),
        "measure": target.measure,
        "component": target.component,
    }


def assess(target: Kind, quantity: Quantity, horizon: int) -> dict[str, Any]:
    """Return the columns of targets.csv that come from the paths."""
    known, origin = quantity.known, quantity.origin
    latest_year, latest = known.index[-1], known.iloc[-1]
    row = {"unit": quantity.unit, "latest_year": latest_year, "latest": latest}
    if isinstance(target, Peak):
        until = max(origin + horizon, target.span[-1])
        return row | {
            "probability": chance_of_peak(quantity, target.peak_by, until),
            "until": until,
        }

    years = np.array(target.span)
    spent, coming = known[years[years <= origin]].sum(), years[years > origin]
    # A revision moves a base year with the outcome. The limit shown is that of today's figures,
    # and they settle a target in the past.
    judged = quantity if len(coming) else quantity.published
    outcomes = judged.over(target.span).sum(axis=1)
    limits = zip(limits_of(target, quantity.published), limits_of(target, judged), strict=True)
    for end, (shown, limit) in zip(["", "_high"], limits, strict=False):
        row |= {f"limit{end}": np.median(shown), f"probability{end}": np.mean(outcomes <= limit)}
    row |= {f"q{level}": np.quantile(outcomes, level) for level in (0.025, 0.1, 0.5, 0.9, 0.975)}
    allowed = row["limit"]
    if isinstance(target, Cut) and target.base_year == "peak":  # a steady cut makes no new peak
        allowed = _cut_from(known.max(), target)[0]
    return row | {
        "yearly_cut": steady_cut(latest, coming - latest_year, allowed - spent),
        "forecast_yearly_cut": steady_cut(latest, coming - latest_year, row["q0.5"] - spent),
        "settled": not len(coming),
    }


def limits_of(target: Level | Cut | Budget, quantity: Quantity) -> list[Floats | float]:
    """Return the most that the target's years may hold together: one number, or one a path.

    A range has two limits, the modest one first.
    """
    if not isinstance(target, Cut):
        return [target.level if isinstance(target, Level) else target.budget]
    if target.base_year == "peak":
        return _cut_from(highest(quantity, last=target.year), target)
    return _cut_from(quantity.over([target.base_year])[:, 0], target)


def steady_cut(latest: float, ahead: Floats, allowance: float) -> float:
    """Solve sum(latest (1 - cut)^ahead) = allowance. No cut reaches an allowance of zero or less.

    A negative cut is room to grow.
    """
    if not len(ahead) or allowance <= 0 or latest <= 0:
        return np.nan
    low, high = -50.0, 50.0  # log(1 - cut), by bisection
    for _ in range(60):
        middle = (low + high) / 2
        too_much = np.logaddexp.reduce(middle * ahead) > np.log(allowance / latest)
        low, high = (low, middle) if too_much else (middle, high)
    return float(-np.expm1(middle))


def _cut_from(base: Floats | float, target: Cut) -> list[Floats | float]:
    """Return what each end of a cut leaves of a base. A cut makes a sink larger."""
    return [base - np.abs(base) * (cut / 100) for cut in ends_of(target.cut_percent)]


def _scope(target: Kind | Unjudged, place: str, quantities: Quantities) -> dict[str, str | None]:
    """Return the gases that a target is judged on, and what must stand beside its number."""
    if isinstance(target, Unjudged):
        return {"note": _WHY_NOT[target.kind]}
    panel, gases = quantities.panel, covered_gases(target, place, quantities.gases)
    judged_on = ", ".join(species(panel, name) for name in [panel.plan.response, *gases])
    notes = []
    if target.source is not None:
        applied = "The pledge's percentage" if isinstance(target, Cut) else "The pledge"
        subject = judged_on if gases else panel.subject
        whatever = "" if gases or target.gases == ["CO2"] else ", whatever its own scope"
        notes.append(
            f"{applied} is applied to {subject} in this data{whatever}. A pledge's chance here is"
            " only a yardstick, and does not show whether the pledge is kept."
        )
    notes += [_LAND_USE[target.land_use]] if target.land_use in _LAND_USE else []
    return {"judged_on": judged_on, "note": " ".join(notes) or None}
