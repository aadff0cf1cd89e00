"""The whole world's emissions, past and future, as a climate model takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.units import GT_CO2
from co2cast.outlook.answers.budgets import counted_beside, land_use_paths
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.gases import species


@dataclass(frozen=True)
class WorldEmissions:
    """Paths by years, which repeat the data in its years. CO2 is in Gt, and `gases` in Mt CO2e.

    `fossil` has shipping and aviation, and is gross of the cement sink.
    """

    fossil: pd.DataFrame
    land_use: pd.DataFrame | None
    gases: dict[str, pd.DataFrame]
    gwp: str


def world_emissions(
    quantities: Quantities, scenarios: Sequence[Scenario]
) -> dict[str, WorldEmissions]:
    """Return the paths of a study that is of the whole world, by scenario."""
    panel, budget, found = quantities.panel, quantities.settings.carbon_budget, quantities.gases
    world = str(panel.world)

    def joined(known: pd.Series, ahead: Floats) -> pd.DataFrame:
        """A year or two between the data's last and the origin lie on a straight line."""
        known = known.dropna()
        years = range(known.index[0], panel.origin + ahead.shape[1] + 1)
        before = range(known.index[0], known.index[-1] + 1)
        past = np.tile(np.interp(before, known.index, known), (len(ahead), 1))
        steps = len(years) - len(before) - ahead.shape[1] + 1
        between = np.linspace(past[:, -1], ahead[:, 0], steps, endpoint=False, axis=1)[:, 1:]
        return pd.DataFrame(np.hstack([past, between, ahead]), columns=years)

    land_use, gases = None, [dict[str, pd.DataFrame]() for _ in scenarios]
    none = np.zeros((len(scenarios), *quantities.shape))  # of a gas that no member emits
    if budget:
        past = counted_beside(budget, panel)[0]
        land_use = joined(past, land_use_paths(past, *quantities.shape, quantities.seed))
    for gas in found.levels if found and found.has(world) else []:
        assert found is not None
        sums = dict(quantities.streamed(gas, {world: found.members(gas, world)}, scenarios))
        to_mt, beyond = panel.megatonnes / found.factor, found.outside(gas, world).iloc[-1]
        for own, ahead in zip(gases, sums.get(world, none), strict=True):
            own[species(panel, gas)] = to_mt * joined(found.history(gas, world), ahead + beyond)
    gwp, worlds = panel.unit.gwp or panel.plan.scope.gwp, {}
    for scenario, own in zip(scenarios, gases, strict=True):
        fossil = quantities.emissions(world, scenario)
        in_gt = panel.unit.to(GT_CO2) * joined(fossil.known, fossil.ahead)
        worlds[scenario.name] = WorldEmissions(in_gt, land_use, own, gwp)
    return worlds
