"""Population and GDP, as what emissions are divided by: their past, and their units.

Masses become tonnes a person, and kilograms a unit of GDP. Without known units, or with GDP from
`gdp_growth`, the ratio is an index. GDP at current prices is not used, since inflation would count
as progress. A variable whose unit shows it to be something else, such as GDP a head, is refused.

A sum's ratio is a ratio of sums, with shipping and aviation among the emissions. Members without
population or GDP are taken to have the ratio of the others, and if they emit over 5% of the sum it
is left out. Indices, national currencies and GDP with no unit cannot be added. A sum then needs a
row of its own name in the data, which must cover the same countries, and grows as the members do.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from co2cast.config.outlook import LONGEST_HORIZON
from co2cast.config.targets import Ratio
from co2cast.core.errors import InputError
from co2cast.core.hierarchy import WORLD
from co2cast.core.places import Places, group_members
from co2cast.core.units import UNKNOWN
from co2cast.outlook.panel.eligibility import LONGEST_LAG, latest_values, logs
from co2cast.outlook.panel.panel import Panel

COVERED = 0.95  # the share of a sum's emissions whose members must have the divisor
WORDS: dict[Ratio, str] = {"per_head": "population", "intensity": "real GDP"}


@dataclass(frozen=True)
class Divisor:
    """One divisor's `levels`, by the panel's years and the places that have values of their own.

    Emissions over levels, times `factor`, are in `unit`. Without a unit only changes mean anything.
    `adds_up` is false where each series has a base or a currency of its own.
    `world` is the data's row for the World, if the study sums the World from members that add up.
    """

    panel: Panel
    measure: Ratio
    levels: pd.DataFrame
    adds_up: bool
    factor: float = 1
    unit: str | None = None
    world: pd.Series | None = None

    @cached_property
    def current(self) -> pd.Index:
        """The places with a value of their own in the last few years."""
        return self.levels.columns[self.levels.iloc[-LONGEST_LAG - 1 :].notna().any()]

    def members(self, place: str) -> list[str]:
        """Return the places whose own values make up this one's."""
        if place in self.current:
            return [place]
        codes = self.panel.sums.get(place, []) if self.adds_up else []
        return [
            code for code in codes if code in self.current and not self.panel.skip_reasons[code]
        ]

    def covered(self, place: str) -> float:
        """Return the share of a place's latest emissions that `members` emit."""
        if place in self.current:
            return 1
        size = latest_values(self._inhabited(place))
        return float(size.filter(self.members(place)).sum() / size.sum()) if size.sum() else 0

    def uplift(self, place: str) -> float:
        """Return what takes the sum of `members` to the place's divisor."""
        if place == "World" and self.world is not None:
            members = self.levels[self.members(place)].ffill(limit=LONGEST_LAG)
            if len(both := (self.history[place] / members.sum(axis=1, skipna=False)).dropna()):
                return both.iloc[-1]
        return 1 / self.covered(place)

    def skip_reason(self, place: str) -> str:
        """Return why a place's ratio cannot be forecast; "" if it can."""
        word = WORDS[self.measure]
        if self.covered(place) >= COVERED and self.ratios[place].notna().any():
            return ""
        if place not in self.panel.sums:
            return f"it has no {word} in the last {LONGEST_LAG + 1} years"
        if not self.adds_up:
            return (
                f"its members' {word} has no common unit, and the data has no row of its name."
                " Add such a row, or GDP with one currency as its unit, under 'outlook.gdp'"
            )
        return f"members with over {1 - COVERED:.0%} of its emissions have no {word}"

    @cached_property
    def history(self) -> pd.DataFrame:
        """The divisor by year and place. A sum's few members without one count as the others do."""
        sums = {}
        for name in self.panel.sums if self.adds_up else []:
            emissions = self._inhabited(name)
            levels = self.levels[emissions.columns].where(emissions.notna())
            covered = emissions.where(levels.notna()).sum(axis=1) / emissions.sum(axis=1)
            sums[name] = (levels.sum(axis=1) / covered).where(covered >= COVERED)
        if self.world is not None:  # where it ends early, the members carry it on
            link = (self.world / sums["World"]).ffill().bfill().fillna(1)
            sums["World"] = self.world.fillna(link * sums["World"])
        return self.levels.join(pd.DataFrame(sums, self.levels.index)).reindex_like(
            self.panel.history
        )

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """Emissions over the divisor, by year and place, before they are scaled."""
        return self.panel.history / self.history

    def scale(self, place: str) -> tuple[float, str]:
        """Return what a place's ratios are multiplied by, and their unit then."""
        if self.unit is not None:
            return self.factor, self.unit
        ratios = self.ratios[place].to_numpy()
        if not len(known := np.flatnonzero(np.nan_to_num(ratios))):
            return 1, "index"
        return 100 / abs(ratios[known[-1]]), f"index, {self.ratios.index[known[-1]]} = 100"

    def in_co2e(self, unit: str) -> str:
        """Return a ratio's unit for when other gases are added to the response."""
        return re.sub(r"^(k?g|t)( \w+)? per", r"\1 CO2e per", unit)

    def _inhabited(self, place: str) -> pd.DataFrame:
        """Return the size of a sum's members, less remainders such as shipping."""
        parts = self.panel.parts(place)
        return parts.drop(columns=self.panel.hierarchy.remainders, errors="ignore").abs()


def divisor(panel: Panel, measure: Ratio) -> Divisor:
    """Return a measure's divisor, or raise InputError with what the study must add to have it."""
    name = panel.plan.population if measure == "per_head" else panel.plan.gdp
    if not panel.plan.amount:
        raise InputError(f"'{panel.plan.response}' is a ratio. Forecast an amount to divide it.")
    if name is None:
        keys = "population'" if measure == "per_head" else "gdp' or 'outlook.gdp_growth'"
        raise InputError(f"Add {WORDS[measure]} to the data, and name it under 'outlook.{keys}.")
    unit = UNKNOWN if name == panel.plan.scope.gdp_growth else panel.source.unit(name)
    if unit.is_nominal:
        raise InputError(
            f"'{name}' is at current prices. Name GDP at constant prices under 'outlook.gdp'."
        )
    table = panel.driver(name).where(lambda levels: levels > 0)
    levels = table.reindex(columns=panel.series.columns)
    if not levels.iloc[-LONGEST_LAG - 1 :].notna().any(axis=None):
        raise InputError(
            f"Add values of '{name}' for the {LONGEST_LAG + 1} years to {panel.origin}."
        )
    if measure == "intensity" and (not unit.is_money or unit.is_local_currency):
        # The publisher's own row for a sum has the weights that an index lacks.
        own = pd.DataFrame(_rows_of_sums(panel, table), levels.index)
        return Divisor(panel, measure, levels.join(own), False)
    world = table.get(WORLD) if panel.total == "World" else None
    world = world if world is not None and world.notna().any() else None
    if not (unit.factor and panel.unit.is_mass and panel.unit.factor):
        return Divisor(panel, measure, levels, True, world=world)
    factor, gas = panel.unit.factor / unit.factor, panel.unit.mass_of
    if measure == "per_head":
        return Divisor(panel, measure, levels, True, factor, f"t{gas} per person", world)
    return Divisor(
        panel, measure, levels, True, 1e3 * factor, f"kg{gas} per {unit.currency}", world
    )


def _rows_of_sums(panel: Panel, table: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the publisher's own row for each sum that has one, of the same countries.

    The World Bank's North America, for one, is not the continent: it lacks Mexico.
    """
    rows = Places(panel.source.places["name"][table.columns].to_dict())
    return {
        name: table[row]
        for name in panel.sums
        if (row := rows.get(name)) and group_members(row) in (None, group_members(name))
    }


def divisors(panel: Panel) -> tuple[dict[Ratio, Divisor], dict[Ratio, str]]:
    """Return the divisors that a panel has, and what it lacks for each of the others."""
    found, lacking = {}, {}
    for measure in WORDS:
        try:
            found[measure] = divisor(panel, measure)
        except InputError as error:
            lacking[measure] = str(error)
    return found, lacking


def future_growth(panel: Panel, variable: str | None) -> pd.DataFrame:
    """Return a variable's growth in logs in the years after the origin, by place, where it has any.

    One given for every fifth year, say, grows steadily in between. With a last year in
    `outlook.years`, later GDP is hindsight and does not count.
    """
    scope, later = panel.plan.scope, panel.source.clean.index.year > panel.origin
    if variable is None or (variable == panel.plan.gdp and scope.years[1]):
        return pd.DataFrame()
    if not panel.source.clean.loc[later, variable].notna().any():
        return pd.DataFrame()
    table = panel.source.annual(variable, panel.source.unit(variable).is_money)
    if variable == scope.gdp_growth:
        growth = np.log1p(table.where(table > -100) / 100)
    else:
        growth = logs(table).interpolate(limit_area="inside").diff()
    ahead = pd.period_range(str(panel.origin + 1), periods=LONGEST_HORIZON, freq="Y")
    growth = growth.reindex(columns=panel.series.columns).assign(**_rows_of_sums(panel, growth))
    return growth.reindex(ahead).dropna(axis=1, how="all")
