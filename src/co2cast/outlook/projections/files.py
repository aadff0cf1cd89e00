"""Reading the files of `outlook.projections`, with the reader of the study's data.

The last observed year is the last of a scenario `historical`, the last before a status
`projection`, or for the EIA the last before the edition's year. A plain table may be long or wide.
`source`, `scenario` and `unit` are optional, and without a column of places it is of the study's
total. Picking by `Scenario` under `where` keeps the history too. If `only` lists several columns,
each is a scenario.

These stop the run: a unit that does not convert, an unknown place in a plain table, a file with
none of the study's places, periods that are not years, and more than 100 scenarios. A country or a
publisher's region that the study lacks is left out, with a note. A region is matched to a group by
its name, though their members may differ.

No shipped study downloads the IEA's file (CC BY-NC-SA 4.0) or the Climate Action Tracker's (all
rights reserved).
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.config.projections import Projection
from co2cast.config.reading import Reading
from co2cast.config.releases import name_of
from co2cast.core.errors import InputError, listing, naming, suggest
from co2cast.core.places import UNNAMED, is_aggregate, place_code
from co2cast.core.text import fold, letters
from co2cast.core.units import Unit
from co2cast.data.whole_file import WholeFile
from co2cast.files import verify
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.projections.rebase import conversion, rebased
from co2cast.outlook.projections.tables import table_of
from co2cast.outlook.projections.variables import SCENARIO, Series, named_variables, undecided
from co2cast.outlook.tables import Tables, join_rows
from co2cast.pipeline.home import locate
from co2cast.printing import percent

MOST_SCENARIOS = 100  # of one file
# How far, as a factor, a variable that nobody picked may be from the data. All gases are further.
NEAR, NEAR_IN_OTHER_GASES = 1.25, 2


def read_projections(
    entries: Sequence[Projection], panel: Panel, frames: Mapping[str, pd.DataFrame] = {}
) -> Tables:
    """Return the `points` of all projections on the data's scale, and `notes` on each source.

    An entry is read from its file, or from the one of `frames` that has its path for a name.
    """
    points, notes, taken = [], [], set[str]()
    for entry in entries:
        with naming(f"'outlook.projections', {entry.path}"):
            rows = _rows(entry, frames.get(entry.path, Path(locate(entry.path))), panel)
            for publisher, own in rows.groupby("publisher", sort=False):
                name = _name(entry, str(publisher), rows["publisher"].nunique() > 1, taken)
                taken.add(name)
                placed, left_out = _in_the_study(own, panel)
                found, said = rebased(placed, panel, entry.base_year)
                points.append(found.assign(source=name))
                notes += [(name, topic, f"{name} {text}") for topic, text in said + left_out]
    return {"points": join_rows(points), "notes": table_of("projection_notes", notes)}


def _name(entry: Projection, publisher: str, one_of_several: bool, taken: set[str]) -> str:
    given = entry.name or entry.source
    if one_of_several:
        names = [", ".join(filter(None, [given, publisher])), f"{name_of(entry)}, {publisher}"]
    else:
        names = [given] if given else [publisher, name_of(entry)]
    if free := [name for name in names if name and name not in taken]:
        return free[0]
    raise InputError(f"another entry is called '{names[-1]}'. Give each its own `name`.")


def _rows(entry: Projection, given: Path | pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """Return a row for each value of the response, with all that the file says of it."""
    # Scenarios are picked here, so that their history is kept.
    wanted = {h: x for h, x in entry.where.items() if re.fullmatch(SCENARIO, letters(h))}
    where = {header: x for header, x in entry.where.items() if header not in wanted}
    whole = _read(entry.model_copy(update={"where": where}), given, panel)
    series = [Series.of(item) for item in whole.dataset.indicators]
    faults = [(Series.of(item), fault) for item, fault in whole.faults]
    offered = series + [each for each, _ in faults]

    named = named_variables(offered, panel.plan.response, entry.only)
    variables = named or [each.variable for each in offered if each.usual]
    if fault := next((text for each, text in faults if each.variable in variables), None):
        raise InputError(fault)
    if not variables:
        raise undecided(offered, panel.plan.response)
    chosen = {j: each for j, each in enumerate(series) if each.variable in variables}
    rows = _described(whole, chosen, entry, panel)
    if not named:
        rows = _nearest_variable(rows, panel, offered)
    return _with_scenarios(rows, [name for names in wanted.values() for name in names])


def _read(entry: Projection, given: Path | pd.DataFrame, panel: Panel) -> WholeFile:
    if isinstance(given, Path) and given.exists():
        verify(given, getattr(entry, "checksums", {}))
    keys = entry.model_dump(include=set(Reading.model_fields) - {"source", "keep_estimates"})
    whole = WholeFile.read(entry.path, given, Reading(**keys))
    codes = whole.dataset.countries["country"]
    if any(code == UNNAMED or place_code(code) or panel.places.get(code) for code in codes):
        return whole
    # In `scenario, year, co2`, the reader takes the scenarios for places.
    keys["columns"] = entry.columns.model_copy(update={"indicator": "scenario"})
    try:
        again = WholeFile.read(entry.path, given, Reading(**keys))
    except InputError:
        return whole
    if len(whole.dataset.indicators) == 1:  # its header, which may hold the unit, is not read now
        unit = whole.dataset.indicators[0].unit
        again.dataset.indicators[:] = [
            replace(x, unit=x.unit or unit) for x in again.dataset.indicators
        ]
    return again if len(again.dataset.countries) == 1 else whole


def _described(
    whole: WholeFile, series: Mapping[int, Series], entry: Projection, panel: Panel
) -> pd.DataFrame:
    dataset = whole.dataset
    if wrong := [period for period in dataset.labels["period"] if not period.isdecimal()]:
        raise InputError(f"'{wrong[0]}' is no year. Give yearly figures.")
    about = {
        j: {
            "publisher": each.item.source,
            "scenario": each.scenario,
            "model": each.model,
            "variable": each.variable,
            "history": each.is_history,
            "own_regions": each.has_own_regions,
            "scope": entry.scope or each.scope(panel.plan.response, panel.unit.gas),
            "unit": whole.unit(j, each.variable),
        }
        for j, each in series.items()
    }
    places = dataset.countries.assign(code=dataset.countries["country"])[["code", "name"]]
    places["place"] = [_place(code, name, panel) for code, name in places.to_numpy()]
    values = dataset.values.join(pd.DataFrame.from_dict(about, "index"), "indicator", "inner")
    values = values.join(places.reset_index(drop=True), "country")
    values["year"] = np.array(dataset.labels["period"], int)[values["period"]]
    return values.rename(columns={"value": "published", "estimate": "marked"})


def _place(code: str, name: str, panel: Panel) -> str | None:
    """A file that names no place is of the study's total, or of its only series."""
    if code != UNNAMED:
        return panel.places.get(code) or panel.places.get(name)
    if not panel.total and panel.series.shape[1] > 1:
        raise InputError("it names no place. Give the entry a `country`.")
    return panel.find(None, "outlook.projections")


def _nearest_variable(rows: pd.DataFrame, panel: Panel, offered: Sequence[Series]) -> pd.DataFrame:
    """Keep the usual variable that is nearest the data, provided that it is about as large.

    So a study of one fuel or sector is never set beside the whole, unless its config says so.
    """
    past = panel.history.set_axis(panel.history.index.year).stack().rename("ours")
    if not panel.unit.is_mass or panel.unit.gas not in ("CO2", "CO2e", "C"):
        raise undecided(offered, panel.plan.response, ", which is not known to be a mass of CO2")
    distances, why = {}, ""
    for variable, own in rows.groupby("variable"):
        unit: Unit = own["unit"].iloc[0]
        if (own := own.dropna(subset="place")).empty:
            return rows  # the message on its places says more
        # Where it starts after the data, its first year is held against the data's last.
        first = own.groupby("place")["year"].transform("min")
        own = own[own["year"] <= first.clip(lower=panel.origin)]
        own = own.assign(year=own["year"].clip(upper=panel.origin)).join(past, ["year", "place"])
        own = own.dropna(subset="ours")
        theirs = own["published"] @ own["unit"].map(lambda each: conversion(each, panel.unit))
        if theirs > 0 and own["ours"].sum() > 0:
            ratio = theirs / own["ours"].sum()
            other_gases = (unit.gas == "CO2e") != (panel.unit.gas == "CO2e")
            if abs(np.log(ratio)) <= np.log(NEAR_IN_OTHER_GASES if other_gases else NEAR):
                distances[variable] = other_gases, abs(np.log(ratio))
            why = f": '{variable}' is {percent(ratio)} of it"
    if not distances:
        raise undecided(offered, panel.plan.response, why)
    return rows[rows["variable"] == min(distances, key=distances.__getitem__)]


def _with_scenarios(rows: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """Keep the scenarios that are wanted, and name each apart from the others."""
    names = rows.loc[~rows["history"], "scenario"].unique()
    if not len(names):
        raise InputError("it holds history alone. Give a file with a scenario.")
    if unknown := [name for name in wanted if fold(name) not in map(fold, names)]:
        choices = suggest(unknown[0], names) if any(names) else "It names none."
        raise InputError(f"`where`: it has no scenario '{unknown[0]}'. {choices}")
    if wanted:
        rows = rows[rows["history"] | rows["scenario"].map(fold).isin(map(fold, wanted))]
    for label in ("model", "variable"):
        twins = rows.groupby(["publisher", "scenario"])[label].transform("nunique") > 1
        longer = (rows["scenario"] + ", " + rows[label]).str.removeprefix(", ")
        rows = rows.assign(scenario=rows["scenario"].mask(twins, longer))
    if (count := rows.loc[~rows["history"], "scenario"].nunique()) > MOST_SCENARIOS:
        raise InputError(
            f"it holds {count:,} scenarios, and the limit is {MOST_SCENARIOS}. Pick some, as in"
            f' `where: {{Scenario: ["{names[0]}"]}}`.'
        )
    return rows


def _in_the_study(rows: pd.DataFrame, panel: Panel) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """Return the rows of the study's places, and a note on the others."""
    places = rows.drop_duplicates("code")
    outside, inside = places[places["place"].isna()], places.dropna(subset="place")
    known = panel.names[panel.history.columns]
    for code, name in outside.loc[~outside["own_regions"], ["code", "name"]].to_numpy():
        if not (place_code(code) or is_aggregate(code, name) or code in panel.source.places.index):
            raise InputError(
                f"there is no place '{name}'. {suggest(name, known, 6)} If it is a sum"
                " of series, add it to 'outlook.groups'."
            )
    if inside.empty:
        raise InputError(
            f"it is of {listing(outside['name'])}, and the study is of {listing(known)}. Add one of"
            " its places to the data or to 'outlook.groups', or remove the entry."
        )
    if len(twice := inside[inside["place"].duplicated(keep=False)].sort_values("place")):
        first, second = twice["name"].iloc[:2]
        raise InputError(
            f"'{first}' and '{second}' both mean {twice['place'].iloc[0]}. Keep one, with `where`."
        )
    text = f"is not shown for {listing(outside['name'])}: the study has no such place."
    return rows.dropna(subset="place"), [("places", text)] * bool(len(outside))
