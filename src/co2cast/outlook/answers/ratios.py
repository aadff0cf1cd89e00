"""Emissions per head and per unit of GDP, and the Kaya identity that links them.

    emissions = population x (GDP / population) x (emissions / GDP)

In logs the three factors' changes add up to that of the emissions.

In `kaya.csv` each is a yearly change. The span `past` is the last ten years, and `forecast` runs
from there to the medians at the horizon. It is an identity, and names no cause.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.errors import listing
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.forecast.paths import (
    by_scenario,
    places_with_paths,
    summarise_all,
    summary_table,
)
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.divisors import WORDS, Divisor, divisors, future_growth
from co2cast.outlook.panel.eligibility import latest_values
from co2cast.outlook.tables import COLUMNS, Notes, Tables, table_of
from co2cast.printing import percent

PAST_YEARS = 10  # that the Kaya split looks back over


def ratio_tables(quantities: Quantities, scenarios: Sequence[Scenario]) -> tuple[Tables, Notes]:
    """Return the tables `derived`, `derived_history` and `kaya`, and what a reader must know."""
    panel, (found, lacking) = quantities.panel, divisors(quantities.panel)
    notes: Notes = list(lacking.items())
    places = places_with_paths(quantities.forecast, panel)
    places = [place for place in places if place not in panel.hierarchy.remainders]
    summaries, past, medians = {}, {}, dict[tuple[str, str], Floats]()
    for measure, divisor in found.items():
        ready = {
            place: divisor.members(place) for place in places if not divisor.skip_reason(place)
        }
        for place, drawn in quantities.streamed(measure, ready, scenarios):
            below = divisor.uplift(place) * drawn
            ratio = quantities.ratio(
                quantities.emissions(place, Scenario()), measure, place, below[0]
            )
            above = by_scenario(quantities.paths(place, each) for each in scenarios)
            made = summarise_all(divisor.scale(place)[0] * above / below)
            summaries[place, measure] = ratio.unit, made
            medians[place, measure], medians[place, "total"] = np.median(
                [below[..., -1], above[..., -1]], axis=2
            )
            known = ratio.known.loc[panel.plan.first_year :].items()
            past[place, measure] = [(place, measure, str(year), x, ratio.unit) for year, x in known]
        notes += [(measure, note) for note in _notes(divisor, places, list(ready), quantities)]

    kaya: list[list[tuple[object, ...]]] = [[] for _ in scenarios]
    for place in [p for p in places if all((p, measure) in medians for measure in WORDS)]:
        levels = np.column_stack(
            [*(d.history[place] for d in found.values()), panel.history[place]]
        )
        usable = (levels > 0).all(axis=1)
        known = dict(zip(panel.history.index.year[usable], levels[usable], strict=True))
        ahead = np.column_stack([medians[place, measure] for measure in [*WORDS, "total"]])
        for rows, scenario, end in zip(kaya, scenarios, ahead, strict=True):
            split = _kaya(known, panel.origin + quantities.shape[1], end)
            rows += [(place, *row, scenario.name) for row in split]
    keys = [key for place in places for measure in found if (key := (place, measure)) in past]
    derived = {
        (scenario.name, *key, summaries[key][0]): summaries[key][1][number]
        for number, scenario in enumerate(scenarios)
        for key in keys
    }
    return {
        "derived": summary_table(
            derived, ["scenario", "country", "measure", "unit"], panel.origin + 1
        ),
        "derived_history": table_of("derived_history", chain(*(past[key] for key in keys))),
        "kaya": pd.DataFrame(chain(*kaya), columns=[*COLUMNS["kaya"], "scenario"]),
    }, notes


def _kaya(known: Mapping[int, Floats], year: int, ahead: Floats) -> Iterator[tuple[object, ...]]:
    """Split the change in the last years with population, GDP and emissions, and from then on."""
    if known:
        latest = max(known)
        first = min(year for year in known if year >= latest - PAST_YEARS)
        for span, start, stop in [("past", first, latest), ("forecast", latest, year)]:
            if stop > start and ((end := known.get(stop, ahead)) > 0).all():
                people, gdp, total = np.log(end / known[start]) / (stop - start)
                yield span, start, stop, people, gdp - people, total - gdp, total


def _notes(
    divisor: Divisor, places: list[str], ready: list[str], quantities: Quantities
) -> Iterator[str]:
    panel, word, names = divisor.panel, WORDS[divisor.measure], divisor.panel.names
    left_out = [place for place in places if place not in ready]
    if series := [place for place in left_out if place not in panel.sums]:
        size = latest_values(panel.series[series]).sort_values(ascending=False, kind="stable")
        yield f"The data has no recent {word} for {listing(names[size.index], 3)}."
    reasons = pd.Series(
        {name: divisor.skip_reason(name) for name in left_out if name in panel.sums}
    )
    for why, sums in reasons.groupby(reasons, sort=False).groups.items():
        yield f"{listing(names[sums])}: left out, as {why}."
    for name in filter(ready.__contains__, panel.sums):
        if name in divisor.current:
            yield f"For {names[name]}, {word} is the data's own row of that name."
        elif name == "World" and divisor.world is not None:
            yield f"For World, {word} is the data's own row, and grows as its members'."
        elif (missing := 1 - divisor.covered(name)) > 0.001:
            yield (
                f"For {names[name]}, members with {percent(missing, 1)} of the emissions have no"
                f" {word}. They are taken to have the ratio of the others."
            )
    if divisor.unit is None:
        yield (
            f"Emissions or {word} have no common unit here, so the ratio is an index of each"
            " place's own. A unit under 'data.units' would give its level."
        )
    if divisor.measure != "per_head":
        return
    projection = quantities.settings.population_projection
    growth = future_growth(panel, projection or panel.plan.population)
    if count := growth.columns.isin(divisor.current).sum():
        yield (
            f"Population grows as '{projection or panel.plan.population}' projects it for"
            f" {count:,} of {len(divisor.current):,} series, and otherwise by its own trend. The"
            " backtest uses trends alone."
        )
    elif projection:
        yield f"Population follows its own trend. '{projection}' has no values for these years."
    else:
        yield (
            "Population follows its own trend. For the UN's projection, add it to the data and name"
            " it under 'outlook.population_projection'."
        )
