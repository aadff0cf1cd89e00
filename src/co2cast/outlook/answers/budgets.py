"""The world's carbon budgets: when the joint paths spend them.

A budget counts fossil CO2 with shipping and aviation, less the cement sink, and land use. The
study's World is moved by its last gap to that fossil series, and land use goes on as a random walk.

The walk has steps like those of the last 30 years, and is independent of fossil CO2. Years before
`first_year` do not count even if they are forecast, and years from it that are in the data count as
spent. A response in CO2e, or more than 10% from `net_fossil`, is refused.

A budget is spent in the first year whose end finds it used up. The paths follow it for 35 years and
to 2050 at least, but no more than 40 years past the data. A quantile that lies later is empty.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.breakdown import MID_CENTURY, CarbonBudget
from co2cast.config.outlook import LONGEST_HORIZON
from co2cast.core.errors import InputError
from co2cast.core.hierarchy import WIDEST_GAP, WORLD
from co2cast.core.units import GT_CO2
from co2cast.models.forecast import LEVELS, QUANTILE_COLUMNS
from co2cast.outlook.answers.quantity import Quantities, Quantity
from co2cast.outlook.forecast.paths import has_paths, summarise, summary_table
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.eligibility import LONGEST_LAG
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import Notes, Tables, table_of
from co2cast.printing import fixed, number
from co2cast.streams import stream

UNIT = GT_CO2.text
LAND_USE_YEARS = 30  # whose yearly changes give the size of the random walk's steps


def budget_tables(quantities: Quantities, scenarios: Sequence[Scenario]) -> tuple[Tables, Notes]:
    """Return the tables `budgets` and `budget_paths`, and what a reader must know."""
    forecast, panel, settings = (
        quantities.forecast,
        quantities.panel,
        quantities.settings.carbon_budget,
    )
    if not panel.world:
        return {}, [("budget", "A carbon budget needs the whole world's CO2, of every country.")]
    if settings is None:
        note = "For the carbon budget, add the world's land use and net fossil CO2 to the data, and"
        return {}, [("budget", f"{note} name them and the budgets under 'outlook.carbon_budget'.")]
    if not has_paths(forecast, panel, panel.world):
        return {}, [("budget", "The model gives no joint paths of the World.")]

    (land_use, gap), first = counted_beside(settings, panel), settings.first_year
    years = np.arange(first, min(settings.last_year, panel.origin + LONGEST_HORIZON) + 1)
    walk = land_use_paths(land_use, *quantities.shape, quantities.seed) + gap.iloc[-1]
    beside = Quantity(land_use + gap, walk, panel.origin, UNIT).over(list(years))
    rows, summaries = [], {}
    for scenario in scenarios:
        fossil = quantities.emissions(panel.world, scenario).over(list(years))
        cumulative = (_gigatonnes(panel, panel.plan.response) * fossil + beside).cumsum(axis=1)
        summaries[(scenario.name,)] = summarise(cumulative)
        rows += [
            {"warming": warming, "unit": UNIT, "source": settings.source}
            | spending(cumulative, budget, first)
            for warming, budget in sorted(settings.budgets.items())
        ]
    names = np.repeat([scenario.name for scenario in scenarios], len(settings.budgets))
    notes = [
        "Beside the World's paths, the budgets count land use, as a random walk from"
        f" {fixed(land_use.iloc[-1])} {UNIT} a year, and a steady {fixed(gap.iloc[-1])} {UNIT} a"
        " year for the cement sink and for any fossil CO2 that the study lacks.",
        "A budget is itself uncertain, and the intervals leave that out. The year in which it is"
        " spent is not the year in which that warming is reached.",
    ]
    return {
        "budgets": table_of("budgets", rows)
        .astype(dict.fromkeys(QUANTILE_COLUMNS, "Int64"))
        .assign(scenario=names),
        "budget_paths": summary_table(summaries, ["scenario"], first),
    }, [("budget", note) for note in notes]


def land_use_paths(past: pd.Series, paths: int, years: int, seed: int) -> Floats:
    """Draw (path, year) of a random walk, whose steps are as large as the recent ones."""
    size = np.nan_to_num(np.sqrt(past.diff().tail(LAND_USE_YEARS).pow(2).mean()))
    return past.iloc[-1] + stream(seed, "land use").normal(0, size, (years, paths)).cumsum(0).T


def spending(cumulative: Floats, budget: float, first_year: int) -> dict[str, object]:
    """Say when paths of (path, year) first reach a budget, and what share they use on the way.

    A quantile that lies after the last year is NaN.
    """
    reached, last_year = cumulative >= budget, first_year + cumulative.shape[1] - 1
    years = np.where(reached.any(axis=1), first_year + reached.argmax(axis=1), np.inf)
    quantiles = pd.Series(np.quantile(years, LEVELS, method="inverted_cdf"), QUANTILE_COLUMNS)
    row = {"budget": budget, "first_year": first_year, "last_year": last_year}
    row |= dict(quantiles.replace(np.inf, np.nan), probability_spent=reached.any(axis=1).mean())
    return row | {
        f"used_{year}{end}": np.quantile(cumulative[:, year - first_year], level) / budget
        for year in (2035, MID_CENTURY)
        for end, level in {"": 0.5, "_lower": 0.1, "_upper": 0.9}.items()
        if first_year <= year <= last_year
    }


def counted_beside(settings: CarbonBudget, panel: Panel) -> tuple[pd.Series, pd.Series]:
    """Return land use, and the budgets' fossil CO2 less the World's, in Gt by past year."""
    own = _gigatonnes(panel, panel.plan.response) * panel.history[panel.world]
    own = own.set_axis(own.index.year)
    land_use = _of_the_world(panel, settings.land_use).ffill(limit=LONGEST_LAG)
    fossil = _of_the_world(panel, settings.net_fossil)
    gap, size = (fossil - own).ffill(limit=LONGEST_LAG), fossil.ffill().iloc[-1]
    if not abs(gap.iloc[-1]) <= WIDEST_GAP * size:
        raise InputError(
            f"'{settings.net_fossil}' is {number(size)} {UNIT}, and the study's World is"
            f" {number(own.ffill().iloc[-1])}. Both must be fossil CO2 of the same recent years."
            " Check the variables, and their units under 'data.units'."
        )
    if abs(land_use.iloc[-1]) > size / 2:
        raise InputError(
            f"'{settings.land_use}' is {number(land_use.iloc[-1])} {UNIT}, too much for land use."
            " Check the variable, and its unit under 'data.units'."
        )
    spent = (own + gap + land_use).reindex(range(settings.first_year, panel.origin + 1))
    if spent.hasnans:
        year = spent.index[spent.isna()][-1]
        raise InputError(f"the data lacks {year}. Add it, or choose a later 'first_year'.")
    return land_use, gap


def _of_the_world(panel: Panel, variable: str) -> pd.Series:
    """Return a variable's row for the world or, without one, its only row."""
    factor = _gigatonnes(panel, variable) if panel.source.unit(variable).text else 1
    table = panel.source.annual(variable, True).reindex(panel.history.index)
    row = table.filter([WORLD]) if table.shape[1] > 1 else table
    if not row.iloc[-LONGEST_LAG - 1 :].notna().any(axis=None):
        raise InputError(
            f"'{variable}' has no value for the world in the {LONGEST_LAG + 1} years to"
            f" {panel.origin}. Add a row called World."
        )
    return factor * row.iloc[:, 0].set_axis(row.index.year)


def _gigatonnes(panel: Panel, variable: str) -> float:
    unit = panel.source.annual_unit(variable, True)
    try:
        return unit.to(GT_CO2)
    except InputError:
        raise InputError(
            f"the unit of '{variable}' is {repr(unit.text) if unit.text else 'not known'}, and must"
            " be a mass of CO2 or of carbon. If it is one, give it under 'data.units', as Mt CO2."
        ) from None
