"""The past of the other greenhouse gases, in CO2e.

Each needs a unit that names its gas. `gwp` converts `kt CH4`, while `Mt CO2e` keeps the potentials
that it was made with. A gas may end before the response, and is then forecast from its own last
year. A country that lacks one gas counts it as zero. A sum has gases if members with 95% of its CO2
have some. What the data's own World holds beyond the countries stays at its last value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from co2cast.core.errors import InputError
from co2cast.core.hierarchy import WORLD
from co2cast.core.units import MT_CO2E
from co2cast.outlook.panel.eligibility import latest_values
from co2cast.outlook.panel.panel import Panel

COVERED = 0.95  # the share of a sum's CO2 whose members must have other gases

_SPECIES = {"CH4": "ch4|methane", "N2O": "n2o|nitrous", "F-gases": "f[ _-]?gas|fluor"}
_MULTIPLES = {1: "t", 1e3: "kt", 1e6: "Mt", 1e9: "Gt"}


@dataclass(frozen=True)
class Gases:
    """Each gas's `levels` in `unit`, as years by series. The response times `factor` is in it too.

    `beyond` is what the data's own row for the World holds beyond the series, by year.
    """

    panel: Panel
    levels: dict[str, pd.DataFrame]
    beyond: dict[str, pd.Series]
    factor: float
    unit: str

    @cached_property
    def emitters(self) -> dict[str, set[str]]:
        latest = {gas: latest_values(levels) for gas, levels in self.levels.items()}
        return {gas: set(values.index[values > 0]) for gas, values in latest.items()}

    @cached_property
    def sizes(self) -> dict[str, float]:
        return latest_values(self.panel.response).abs().to_dict()

    def members(self, gas: str, place: str) -> list[str]:
        """Return the members of a place that have lately emitted a gas."""
        return [code for code in self.panel.members(place) if code in self.emitters[gas]]

    def has(self, place: str) -> bool:
        """Say whether nearly all of a place has recent figures of some gas. The rest are zeros."""
        held = {code for gas in self.levels for code in self.members(gas, place)}
        whole = sum(self.sizes[code] for code in self.panel.members(place))
        return bool(held) and sum(map(self.sizes.__getitem__, sorted(held))) >= COVERED * whole

    def outside(self, gas: str, place: str) -> pd.Series:
        """Return what a place holds beyond its members, by year."""
        return self.beyond[gas] * (place == self.panel.total)

    def history(self, gas: str, place: str) -> pd.Series:
        """Return a place's past, in the years for which the data has that gas at all."""
        levels = self.levels[gas]
        values = levels.to_numpy(float)
        own = np.nansum(values[:, levels.columns.get_indexer(self.panel.members(place))], axis=1)
        own[np.isnan(values).all(axis=1)] = np.nan
        return pd.Series(own + self.outside(gas, place).to_numpy(), levels.index.year)


def species(panel: Panel, variable: str) -> str:
    """Return a variable's gas as people write it, or else what the variable is called."""
    gas = panel.source.unit(variable).gas
    if variable == panel.plan.response:
        return {"C": "CO2", "CO2e": ""}.get(gas, gas) or panel.subject
    words = f"{variable} {gas}".casefold()
    return next((name for name, form in _SPECIES.items() if re.search(form, words)), variable)


def read_gases(panel: Panel, variables: Sequence[str]) -> Gases | None:
    """Return those of the variables that have values, or raise InputError if one is no gas."""
    levels, beyond, gwp = {}, {}, panel.unit.gwp or panel.plan.scope.gwp
    if panel.plan.response in variables:
        raise InputError(f"'{panel.plan.response}' is the response. Name only the other gases.")
    tonnes = panel.unit.factor if panel.unit.factor in _MULTIPLES else 1e6
    for name in variables:
        table = panel.source.annual(name, True).reindex(panel.series.index)
        if table.isna().all(axis=None):
            continue
        unit, file = panel.source.annual_unit(name, True), panel.source.about.get("file", {})
        try:
            if not (unit.gas and unit.factor):
                raise InputError(f"{unit} is no mass of a named gas.")
            table *= unit.to(MT_CO2E, gwp) * 1e6 / tonnes
        except InputError as error:
            raise InputError(
                f"the rows of '{name}' in {file.get(name, 'the data')}: {error} Give their unit"
                " under 'data.units', such as Mt CH4 or Mt CO2e."
            ) from None
        levels[name] = table.reindex(columns=panel.series.columns).where(lambda x: x >= 0).copy()
        world = table.get(WORLD) if panel.total == "World" else None
        listed = levels[name].sum(axis=1)
        beyond[name] = 0 * listed if world is None else (world - listed).ffill().fillna(0)
    if not levels:
        return None
    try:
        factor = panel.megatonnes * 1e6 / tonnes
    except InputError as error:
        raise InputError(f"{error} Give the response's unit under 'data.units'.") from None
    return Gases(panel, levels, beyond, factor, f"{_MULTIPLES[tonnes]} CO2e")
