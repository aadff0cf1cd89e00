"""What can be asked of a place on the joint paths: its emissions, a part, all gases, or a ratio."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial, reduce

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.config.breakdown import Breakdown
from co2cast.config.targets import Goal, Ratio
from co2cast.models.forecast import Forecast
from co2cast.outlook.answers.parts import PartPaths, history_of
from co2cast.outlook.forecast.drivers import Drivers
from co2cast.outlook.forecast.paths import by_scenario, paths_of, revision_of, summed
from co2cast.outlook.forecast.scenario import EMISSIONS, Scenario
from co2cast.outlook.panel.divisors import Divisor, divisors, future_growth
from co2cast.outlook.panel.gases import Gases, read_gases, species
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.parts import read_parts

GAS_DAMPING = 0.9  # the share of a gas's trend that survives a year, as for a fuel's share
GAS_CEILING = 10  # times its record. Without it, one path of an erratic country spoils a mean


@dataclass(frozen=True)
class Quantity:
    """Its `known` values by year, and its paths `ahead` of the `origin`, as (path, year).

    `revision` gives what later releases add to a past year, by path.
    """

    known: pd.Series
    ahead: Floats
    origin: int
    unit: str
    revision: Callable[[int], Floats | float] = lambda _: 0

    @property
    def published(self) -> "Quantity":
        """The same, with a past that no release revises."""
        return Quantity(self.known, self.ahead, self.origin, self.unit)

    def over(self, years: Sequence[int]) -> Floats:
        """Return (path, year) in any years. A past one with no value has that of the one before."""
        values = self.ahead[:, (np.array(years, int) - self.origin - 1).clip(min=0)]
        known = self.known.dropna() if self.known.hasnans else self.known
        latest = np.append(np.nan, known.to_numpy())[known.index.searchsorted(years, "right")]
        for position, year in enumerate(years):
            if year <= self.origin:
                values[:, position] = latest[position] + self.revision(year)
        return values

    def scaled(self, past: pd.Series | float, ahead: Floats | float, unit: str) -> "Quantity":
        """Return this times a factor, which may differ by year and path."""
        factors = pd.Series(past, self.known.index, float).dropna()
        known, revision = (self.known * factors).dropna(), self.revision
        return Quantity(
            known, self.ahead * ahead, self.origin, unit, lambda y: revision(y) * factors.asof(y)
        )


class Quantities:
    """Everything that follows from one forecast. Each model behind it is fitted once, if needed."""

    def __init__(self, forecast: Forecast, panel: Panel, settings: Breakdown, seed: int) -> None:
        self.forecast, self.panel, self.settings, self.seed = forecast, panel, settings, seed
        self.drivers = cache(self._drivers)
        self._kept = cache(lambda name, code: self.drivers(name).draw(code))
        self._kept_parts = cache(lambda code: self.parts.of(code))

    @cached_property
    def divisors(self) -> dict[Ratio, Divisor]:
        return divisors(self.panel)[0]

    @cached_property
    def gases(self) -> Gases | None:
        return read_gases(self.panel, self.settings.gases)

    @cached_property
    def parts(self) -> PartPaths:
        parts, years = read_parts(self.panel, self.settings.components), self.shape[1]
        return PartPaths(self.forecast, self.panel, parts, years, self.seed)

    @property
    def shape(self) -> tuple[int, int]:
        """How many paths there are, and how many years."""
        assert self.forecast.paths is not None
        return len(self.forecast.paths), self.forecast.paths.shape[2]

    def within(self, years: int) -> "Quantities":
        """Return the same for fewer years ahead, which costs less and gives the same draws."""
        assert self.forecast.paths is not None
        shorter = replace(self.forecast, paths=self.forecast.paths[..., :years])
        return (
            self
            if years >= self.shape[1]
            else Quantities(shorter, self.panel, self.settings, self.seed)
        )

    def _drivers(self, name: str) -> Drivers:
        """`name` is a ratio's measure, for its divisor, or a gas."""
        panel, given = self.panel, (self.forecast, self.panel, name)
        if name == "intensity":
            later = future_growth(panel, panel.plan.gdp)
            return Drivers(*given, self.divisors["intensity"].levels, self.seed, given=later)
        if name == "per_head":
            later = future_growth(
                panel, self.settings.population_projection or panel.plan.population
            )
            return Drivers(*given, self.divisors["per_head"].levels, self.seed, projected=later)
        assert self.gases is not None
        levels = self.gases.levels[name]
        return Drivers(*given, levels, self.seed, damping=GAS_DAMPING, ceiling=GAS_CEILING)

    def streamed(
        self, name: str, members: Mapping[str, Sequence[str]], scenarios: Sequence[Scenario]
    ) -> Iterator[tuple[str, Floats]]:
        """Yield each place with the sum of its members' driver, as (scenario, path, year)."""

        def draw(code: str) -> Floats:
            drawn = self.drivers(name).draw(code)
            return by_scenario(each.times(name, code, drawn) for each in scenarios)

        return summed(draw, members)

    def paths(self, place: str, scenario: Scenario) -> Floats:
        """Return a place's emissions, as (path, year)."""
        read = partial(paths_of, self.forecast, self.panel)
        if scenario.moved().isdisjoint(members := self.panel.members(place)):
            return read(place)
        return reduce(np.add, (scenario.times(EMISSIONS, code, read(code)) for code in members))

    def emissions(self, place: str, scenario: Scenario) -> Quantity:
        known, revision = (
            self.panel.observed[place],
            partial(revision_of, self.forecast, self.panel, place),
        )
        return Quantity(
            known, self.paths(place, scenario), self.panel.origin, self.panel.unit.text, revision
        )

    def driver(self, name: str, members: Sequence[str], scenario: Scenario) -> Floats:
        """Return the sum of some places' driver, as (path, year)."""
        paths = (scenario.times(name, code, self._kept(name, code)) for code in members)
        return sum(paths, np.zeros(1))

    def divisor(self, measure: Ratio, place: str, scenario: Scenario) -> Floats:
        below = self.divisors[measure]
        return below.uplift(place) * self.driver(measure, below.members(place), scenario)

    def component(self, cells: list[int], place: str, scenario: Scenario) -> Quantity:
        """Return the sum of some of a place's components."""
        parts, members = self.parts.model.parts, self.panel.members(place)
        split = (self.parts.given(scenario, code, self._kept_parts(code)) for code in members)
        ahead = np.asarray(sum(each[:, cells].sum(axis=1) for each in split))
        whole, past = (
            self.emissions(place, scenario),
            history_of(place, parts, self.panel).iloc[:, cells].sum(axis=1),
        )
        return replace(whole.scaled(past / whole.known, 1, whole.unit), known=past, ahead=ahead)

    def with_gases(
        self, whole: Quantity, gases: Sequence[str], place: str, scenario: Scenario
    ) -> Quantity:
        """Return a place's emissions with some of its other gases, in CO2e."""
        found = self.gases
        assert found is not None
        total = whole.scaled(found.factor, found.factor, found.unit)
        known, ahead = total.known, total.ahead
        for gas in gases:
            known = known + found.history(gas, place)
            ahead = ahead + self.driver(gas, found.members(gas, place), scenario)
            ahead += found.outside(gas, place).iloc[-1]
        return replace(total, known=known.dropna(), ahead=ahead)

    def of_target(self, target: Goal, place: str, scenario: Scenario) -> Quantity:
        """Return what a target limits."""
        if target.component:
            quantity = self.component(
                self.parts.model.parts.select(target.component), place, scenario
            )
        else:
            quantity = self.emissions(place, scenario)
        if gases := covered_gases(target, place, self.gases):
            quantity = self.with_gases(quantity, gases, place, scenario)
        if target.measure == "total":
            return quantity
        return self.ratio(
            quantity, target.measure, place, self.divisor(target.measure, place, scenario)
        )

    def ratio(self, quantity: Quantity, measure: Ratio, place: str, below: Floats) -> Quantity:
        """Return a quantity over a place's divisor, whose paths are `below`."""
        divisor = self.divisors[measure]
        past, (factor, unit) = _by_year(divisor.history[place]), divisor.scale(place)
        if self.gases and quantity.unit == self.gases.unit != self.panel.unit.text:
            factor, unit = factor / self.gases.factor, divisor.in_co2e(unit)
            if divisor.unit is None:
                latest = (quantity.known / past).dropna().tail(1)
                factor, unit = 100 / latest.item(), f"index, {latest.index[0]} = 100"
        return quantity.scaled(factor / past, factor / below, unit)


def covered_gases(target: Goal, place: str, gases: Gases | None) -> list[str]:
    """Return the variables of the other gases that a target covers, if the place has them."""
    if gases is None or not gases.has(place):
        return []
    named = {each.casefold() for each in target.gases}
    return [
        g for g in gases.levels if named & {"all", g.casefold(), species(gases.panel, g).casefold()}
    ]


def _by_year(values: pd.Series) -> pd.Series:
    return values.set_axis(values.index.year).dropna()
