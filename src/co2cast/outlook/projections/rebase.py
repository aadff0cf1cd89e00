"""A projection on the data's scale: value = published * ours / theirs, both in a common year.

The common year is the last that both had observed. Only in such a year is the ratio one of scope
alone. In a later one it would also hold the projection's error, and so would hide that.

A file of scenarios alone takes its first year that the data has. One that has past years, and does
not say which were observed, takes the last of them if the choice moves the result by under 2%, and
otherwise needs `base_year`. With no observed year in common, levels are converted and shown as they
stand, which needs both units and the same gases.

The part outside the common scope is taken to grow like the rest. That is weakest for all gases
against CO2, and for paths that near zero.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.core.errors import InputError, listing
from co2cast.core.units import Unit
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import Notes, join_rows
from co2cast.printing import percent

STEADY = 1.02  # while the ratio of theirs to ours moves by less, any year serves as the common one

# Why a line has its common year. Only after a `base` is it known which years were foreseen.
REASONS = {
    "base": "the last year that it had observed",
    "before": "the last year that both it and the data have observed",
    "first": "its first year, as it does not say which years it had observed",
    "latest": "the last year that both it and the data have",
}


def conversion(theirs: Unit, ours: Unit) -> float:
    """Return what takes their values to our unit, counting CO2e as the gas that it is held against.

    It is NaN if either unit is unstated, which growth can do without.
    """
    if theirs.text == ours.text and theirs.gas == ours.gas:
        return 1.0
    if not theirs.text or not ours.known:
        return np.nan
    theirs = replace(theirs, gwp="")
    try:
        return 1 / ours.to(theirs) if theirs.gas == "CO2e" and ours.gas else theirs.to(ours)
    except InputError as error:
        raise InputError(
            f"{error} Correct the file's unit, or pick another variable with `where` or `only`."
        ) from None


def rebased(rows: pd.DataFrame, panel: Panel, base_year: int | None) -> tuple[pd.DataFrame, Notes]:
    """Return the projected years of one source, and notes that follow its name."""
    rows = rows.assign(factor=rows["unit"].map(lambda unit: conversion(unit, panel.unit)))
    rows = rows.sort_values("year", kind="stable")
    if base_year and base_year not in set(rows["year"]):
        raise InputError(
            f"`base_year` is {base_year}, for which it has no value. Choose from"
            f" {listing(rows['year'].unique(), 12)}."
        )
    histories = dict(
        list(rows[rows["history"]].drop_duplicates(["place", "year"]).groupby("place"))
    )
    ours = panel.history.set_axis(panel.history.index.year)
    lines, scenarios = [], rows[~rows["history"]].sort_values(["indicator", "country"])
    marks = bool(rows["marked"].any())
    for (_, place), own in scenarios.groupby(["scenario", "place"], sort=False):
        history = histories.get(place, own.iloc[:0])
        past = ours[place].dropna()
        lines.append(_line(own.sort_values("year"), history, past, marks, base_year, panel))
    if (points := join_rows(lines)).empty:
        raise InputError(
            f"it has no year after {rows['year'].max()}, which counts as observed. If it projects"
            " earlier ones, give the last year that its authors had observed as `base_year`."
        )
    usable = points["value"].notna()
    notes = _scope_notes(points[usable], panel)
    if not usable.all():
        places = listing(panel.names[points.loc[~usable, "country"].unique()])
        why = "in the common year, it or the data is zero, or their signs differ"
        if not usable.any():
            raise InputError(f"it has no growth to compare: {why}. Give another `base_year`.")
        notes.append(("places", f"is not shown for {places}: {why}."))
    return points[usable], notes


def _line(
    own: pd.DataFrame,
    history: pd.DataFrame,
    past: pd.Series,
    marks: bool,
    base_year: int | None,
    panel: Panel,
) -> pd.DataFrame:
    """Return one scenario of one place, in the years after its base."""
    both = pd.concat([own, history]).drop_duplicates("year").set_index("year").sort_index()
    theirs = both["published"] * (both["factor"].fillna(1))
    if base_year:
        observed = [year for year in theirs.index if year <= base_year]
    else:
        observed = [*history["year"], *own.loc[~own["marked"] & marks, "year"]]
    shared = past.index.intersection(observed or theirs.index).sort_values()
    name = panel.names[own["place"].iloc[0]]
    if shared.empty:
        _check_level(own["unit"].iloc[0], panel, name)
        common, reason = None, ""
    elif observed:
        common, reason = shared[-1], "base" if shared[-1] == max(observed) else "before"
    elif marks:
        common, reason = shared[0], "first"
    else:
        _check_steady(theirs[shared] / past[shared], name)
        common, reason = shared[-1], "latest"
    own = own[own["year"] > max(observed, default=common or 0)]
    ratio = 1.0 if common is None else theirs[common] / past[common] if past[common] else np.nan
    return pd.DataFrame(
        {
            "scenario": own["scenario"],
            "country": own["place"],
            "year": own["year"],
            "value": theirs[own["year"]].to_numpy() / (ratio if ratio > 0 else np.nan),
            "published": own["published"],
            "published_unit": own["unit"].map(lambda unit: unit.text),
            "common_year": common or np.nan,
            "common_value": past.get(common, np.nan),
            "ratio": np.where(own["factor"].notna(), ratio, np.nan),
            "reason": reason,
            "scope": own["scope"],
        }
    )


def _check_level(theirs: Unit, panel: Panel, place: str) -> None:
    """With no common year, values count as they stand, so they must be of the data's kind."""
    fault = f"for {place} it has no observed year in common with the data, and"
    remedy = f"Add its own figure for {panel.origin} or an earlier year"
    if np.isnan(conversion(theirs, panel.unit)):
        whose = "the data's unit under 'data.units'" if theirs.text else "its unit in a column"
        raise InputError(f"{fault} levels cannot be compared. {remedy}, or give {whose}.")
    if (theirs.gas == "CO2e") != (panel.unit.gas == "CO2e") and theirs.gas and panel.unit.gas:
        raise InputError(f"{fault} {theirs} counts other gases than {panel.unit}. {remedy}.")


def _check_steady(ratios: pd.Series, place: str) -> None:
    """Of a table's past years, any may be history or an old projection. Stop if that matters."""
    sizes = ratios[np.isfinite(ratios) & (ratios > 0)]
    if sizes.max() > STEADY * sizes.min():
        raise InputError(
            f"it does not say which of {ratios.index[0]} to {ratios.index[-1]} were observed, and"
            f" for {place} the choice moves it by {percent(sizes.max() / sizes.min() - 1)}. Give"
            " the entry a `base_year`: the last year that its authors had observed."
        )


def _scope_notes(points: pd.DataFrame, panel: Panel) -> Notes:
    """Say what a source covers, how it is compared, and how far that moves it."""
    if points.empty:
        return []
    lines = points.drop_duplicates(["scenario", "country"])
    covers = listing(filter(None, lines["scope"].unique()))
    text = f"covers {covers}" if covers else "does not say what it covers"
    text += f", and the data is '{panel.subject}'."
    for reason, own in lines.groupby("reason", sort=False):
        places = listing(panel.names[own["country"].unique()])
        start = f" For {places}, its" if len(own) < len(lines) else " Its"
        if not reason:
            text += f"{start} levels are shown as they stand, as it shares no observed year with"
            text += " the data. A difference in scope then counts as one in the outlook."
            continue
        years = " to ".join(
            dict.fromkeys(f"{x:.0f}" for x in own["common_year"].agg(["min", "max"]))
        )
        by_place = ", by place" * (own["common_year"].nunique() > 1)
        text += f"{start} growth is compared from {years}{by_place}, {REASONS[str(reason)]}."
        if len(sized := own.dropna(subset="ratio")):
            largest = sized.loc[sized["common_value"].abs().idxmax()]
            text += f" For {panel.names[largest['country']]} it was then"
            text += f" {largest['ratio']:.0%} of the data's figure, to which it is scaled."
    return [("scope", text)]
