"""From a what-if of the config to a scenario.

Each assumption moves only the places that it names: it is no news about the others.

Growth that is given by year starts in the first year named, has straight lines between, and keeps
the last rate. A level or a pledge is reached by a factor that moves in a straight line, and then
stays. So a fuel that reaches zero stays there, and any other level goes on in proportion to the
forecast. A component's level leaves the other components as they are. A country's own assumption
comes before its sum's, and the other members make up the difference.

A pledge scales all the gases that it covers alike, and leaves a series with a level of its own
alone. Nothing is assumed of net zero. GDP also moves other gases. Clean power needs
`outlook.clean_power` and `pooled`, and takes mostly coal and gas, by the fuels' own response.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from co2cast.arrays import Floats
from co2cast.config.scenarios import Emissions, WhatIf
from co2cast.config.targets import Cut, Peak
from co2cast.core.errors import InputError, listing, naming
from co2cast.outlook.answers.assumptions import (
    Pledges,
    first_open_year,
    in_force,
    placed,
    placed_emissions,
)
from co2cast.outlook.answers.peaks import highest
from co2cast.outlook.answers.quantity import Quantities, covered_gases
from co2cast.outlook.answers.targets import limits_of
from co2cast.outlook.forecast.scenario import COMPONENTS, DISPLACED, EMISSIONS, Scenario, Shift
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.elasticity import learn_elasticity
from co2cast.outlook.panel.eligibility import latest_values
from co2cast.printing import amount, fixed
from co2cast.streams import stream

UNDER = 1 - 1e-9  # so that a limit is met whatever the rounding
PEAK_ROUNDS = 8  # a cut from a peak can lower that peak, and is then made again


def build_scenario(
    name: str, what_if: WhatIf, known: Knowledge, quantities: Quantities, pledges: Pledges
) -> Scenario:
    """Apply GDP, clean power, levels of emissions and pledges, in that order."""
    builder = _Builder(known, quantities, Scenario(name))
    with naming(f"'outlook.scenarios.{name}'"):
        for place, members, growth in builder.narrowest_first(what_if.gdp_growth, "gdp_growth"):
            builder.gdp_growth(place, members, growth)
        for place, members, times in builder.narrowest_first(what_if.clean_power, "clean_power"):
            builder.clean_power(place, members, times)
        for (place, component), levels in placed_emissions(what_if, known.panel).items():
            builder.emissions(place, component, levels)
        if what_if.pledges:
            builder.meet(pledges)
    return builder.scenario


class _Builder:
    def __init__(self, known: Knowledge, quantities: Quantities, scenario: Scenario) -> None:
        self.known, self.panel, self.quantities = known, known.panel, quantities
        self.scenario, self.fixed = scenario, dict[str | None, set[str]]()
        self.years = self.panel.origin + 1 + np.arange(quantities.shape[1])

    def shift(self, of: Sequence[str], loadings: Mapping[str, float], logs: Floats) -> None:
        self.scenario.shifts.extend(
            Shift(each, dict(loadings), np.asfortranarray(logs)) for each in of
        )

    def narrowest_first(
        self, by_place: Mapping[str, Any], key: str
    ) -> Iterator[tuple[str, list[str], Any]]:
        """Yield each place with the members that no narrower one has taken, and its value."""
        taken: set[str] = set()
        for place, value in placed(by_place, self.panel, key).items():
            yield place, [code for code in self.panel.members(place) if code not in taken], value
            taken.update(self.panel.members(place))

    def since(self, place: str, values: Floats) -> tuple[int, Floats]:
        """Return a place's first open year, and how far (path, year) have moved since before it."""
        first = first_open_year(self.known, place)
        before = values[:, self.years < first][:, -1:].sum(axis=1, keepdims=True)
        return first, np.where(self.years < first, 0, values - before)

    def gdp_growth(self, place: str, members: list[str], growth: float | dict[Any, float]) -> None:
        panel, gdp = self.panel, self.quantities.divisors["intensity"]
        first, paths = first_open_year(self.known, place), self.quantities.shape[0]
        if isinstance(growth, dict) and "change" in growth:
            gaps = np.log1p(growth["change"] / 100) * (self.years >= first) * np.ones((paths, 1))
            way = "faster" if growth["change"] > 0 else "slower"
            points = f"{abs(growth['change']):g} percentage point" + "s" * (
                growth["change"] ** 2 != 1
            )
            words = f"{way} than in the forecast, by {points} a year"
        else:
            rates = dict(sorted(growth.items())) if isinstance(growth, dict) else {first: growth}
            first = min(rates)
            drawn = np.log(self.quantities.divisor("intensity", place, Scenario()))
            last = np.log(gdp.history[place].dropna().iloc[-1])
            wanted = np.log1p(np.interp(self.years, list(rates), list(rates.values())) / 100)
            gaps = (wanted - np.diff(drawn, axis=1, prepend=last)) * (self.years >= first)
            words = ", ".join(f"{rate:g}% in {year}" for year, rate in rates.items())
            words = f"by {words}, and at that rate afterwards"
        gaps, size = gaps.cumsum(axis=1), latest_values(panel.response).abs()
        worth = size[members].sum() ** 2 / max(np.sum(size[members] ** 2), 1e-300)

        def response(of: Sequence[str], levels: Any) -> Floats:
            rng = stream(self.quantities.seed, "elasticity", place)
            slopes = learn_elasticity(levels, gdp.levels).draw(
                paths, len(self.years), worth or 1, rng
            )
            self.shift(of, dict.fromkeys(members, 1), slopes * gaps)
            return np.quantile(slopes[:, min(9, len(self.years) - 1)], [0.5, 0.1, 0.9])

        slope = response([EMISSIONS, COMPONENTS], panel.response)
        for gas, levels in (self.quantities.gases.levels if self.quantities.gases else {}).items():
            response([gas], levels.loc[panel.response.index])
        # The data's own row for a sum moves as its members do, by their emissions.
        rows = {name: size[panel.sums[name]] for name in gdp.current if name in panel.sums}
        shares = {name: own.filter(members).sum() / own.sum() for name, own in rows.items()}
        self.shift(["intensity"], dict.fromkeys(members, 1) | shares, gaps)
        self.scenario.assumptions.append(
            f"From {first}, GDP in {panel.names[place]} grows {words}. Emissions follow by"
            f" {fixed(slope[0])} of the difference in the long run (80% range {fixed(slope[1])} to"
            f" {fixed(slope[2])})."
        )

    def clean_power(self, place: str, members: list[str], times: float) -> None:
        if (terms := self.quantities.forecast.clean_power) is None:
            raise InputError(
                "clean_power: the model has no term for it. List 'pooled' first in 'models'."
            )
        pace, years_at_pace, coefficient = terms
        extra = dict(zip(self.panel.series, (times - 1) * pace.clip(min=0), strict=True))
        loadings = {code: extra[code] for code in members if extra[code]}
        first, displaced = self.since(place, years_at_pace)
        self.shift([DISPLACED], loadings, displaced)
        self.shift([EMISSIONS, COMPONENTS], loadings, displaced * coefficient[:, None])
        self.scenario.assumptions.append(
            f"From {first}, {self.panel.names[place]} adds {times:g} times as much solar and wind"
            " power each year as in the forecast."
        )

    def emissions(self, place: str, component: str | None, levels: Sequence[Emissions]) -> None:
        """Scale the members that no narrower assumption has fixed."""
        quantities, fixed_ = self.quantities, self.fixed.setdefault(component, set())
        cells = quantities.parts.model.parts.select(component) if component else []
        members = self.panel.members(place)

        def paths(code: str) -> Floats:
            if cells:
                return quantities.component(cells, code, self.scenario).ahead
            return quantities.paths(code, self.scenario)

        free, whole = [code for code in members if code not in fixed_], paths(place)
        held = sum((paths(code) for code in members if code in fixed_), 0 * whole)
        ratios = {}
        for each in levels:
            step = each.year - self.years[0]
            room, now = each.level - held[:, step], (whole - held)[:, step]
            if np.median(room) < -1e-9 * each.level or (each.level and np.median(now) <= 0):
                raise InputError(
                    f"emissions: {self.panel.names[place]} cannot reach {each.level:g} in"
                    f" {each.year} by scaling what the other assumptions leave of it. Remove one."
                )
            ratios[each.year] = np.divide(room.clip(min=0), now, np.ones_like(now), where=now > 0)
        logs = self.ramp(place, ratios)
        if cells:
            for code in free:
                total = quantities.paths(code, self.scenario)
                change = np.divide(paths(code) * np.expm1(logs), total, 0 * total, where=total != 0)
                if (np.median(change, axis=0) < -1 - 1e-9).any():
                    raise InputError(f"emissions: {self.panel.names[code]} would change its sign.")
                self.shift([EMISSIONS], {code: 1}, _logs(1 + change))
            self.scenario.shifts.append(Shift(COMPONENTS, dict.fromkeys(free, 1), logs, cells))
        else:
            self.shift([EMISSIONS, COMPONENTS], dict.fromkeys(free, 1), logs)
        fixed_.update(members)
        reached = (f"{amount(each.level, self.panel.unit.text)} in {each.year}" for each in levels)
        self.scenario.assumptions.append(
            f"Emissions{f' from {component}' * bool(component)} in {self.panel.names[place]} reach"
            f" {listing(reached)}."
        )

    def ramp(self, place: str, ratios: Mapping[int, Floats], first: int | None = None) -> Floats:
        """Return the logs of factors that go from 1 to these in straight lines, and then stay."""
        knots = [(first or first_open_year(self.known, place)) - 1, *ratios]
        weights = np.array([np.interp(self.years, knots, row) for row in np.eye(len(knots))])
        return _logs(weights[0] + np.column_stack(list(ratios.values())) @ weights[1:])

    def meet(self, pledges: Pledges) -> None:
        """Lower the paths that miss a pledge."""
        met, begun = [], dict[str, int]()
        for pledge, place in in_force(pledges, self.known):
            members = self.panel.members(place)
            if not (free := [code for code in members if code not in self.fixed.get(None, ())]):
                continue
            gases = covered_gases(pledge, place, self.quantities.gases)
            from_peak = isinstance(pledge, Cut) and pledge.base_year == "peak"
            for _ in range(PEAK_ROUNDS if from_peak or free != members else 1):
                quantity = self.quantities.of_target(pledge, place, self.scenario)
                if isinstance(pledge, Peak):
                    top = UNDER * highest(quantity, pledge.peak_by)[:, None]
                    later = self.years > pledge.peak_by
                    logs = _logs(np.where(later & (quantity.ahead > top), top / quantity.ahead, 1))
                else:
                    now, limit = quantity.over(pledge.span)[:, 0], limits_of(pledge, quantity)[0]
                    ratio = np.where(now > limit, (UNDER - from_peak * 1e-3) * limit / now, 1)
                    first = begun[place] + 1 if begun.get(place, 9999) < pledge.span[0] else None
                    logs = self.ramp(place, {pledge.span[0]: ratio}, first)
                if logs.any():
                    self.shift([EMISSIONS, COMPONENTS, *gases], dict.fromkeys(free, 1), logs)
            begun[place] = pledge.span[0]
            met.append(self.panel.names[place])
        self.scenario.assumptions.append(
            f"{len(met)} pledges are met at their modest end, those of"
            f" {listing(dict.fromkeys(met), 30)}. After its last one, a place keeps its proportion"
            " to the forecast. Pledges that are withdrawn, have no probability or lean on land use"
            " are left out."
        )


def _logs(factors: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(factors.clip(min=0))
