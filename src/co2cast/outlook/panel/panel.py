"""The panel: all that a model may know at an origin.

In a backtest, what each series is and what adds up are worked out again from the years up to each
origin. Whatever the data's own total holds beyond the listed series becomes the series
`Unallocated`, so that our total equals it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from co2cast.config.scope import Scope
from co2cast.core.errors import InputError, naming
from co2cast.core.hierarchy import WORLD, Hierarchy, find_hierarchy
from co2cast.core.places import Places
from co2cast.core.units import MT_CO2E, TWH, Unit
from co2cast.outlook.panel import sums as summing
from co2cast.outlook.panel.eligibility import CONSTANT, lone_zeros, skip_reasons
from co2cast.outlook.panel.plan import Plan, make_plan
from co2cast.outlook.panel.source import Source, Variables, reference_countries

UNALLOCATED = "Unallocated"  # what the table's own total holds beyond its series


@dataclass(frozen=True)
class Panel:
    """Years by series, and what each series is. All of it is worked out from the years to `origin`.

    `series` has every year of the members and remainders, and never a sum of them. Models see
    `response`, which starts in the plan's first year. A place is a series or a sum. `own_total` is
    the table's row for the total, which ours equals. `lone_zeros` marks zeros taken for gaps.
    """

    source: Source
    plan: Plan
    origin: int
    series: pd.DataFrame
    hierarchy: Hierarchy
    own_total: pd.Series
    lone_zeros: pd.DataFrame

    @classmethod
    def build(cls, source: Source, plan: Plan, origin: int) -> "Panel":
        table = plan.table(source.until(origin))
        table = table.reindex(pd.period_range(table.index[0], str(origin), name="period"))
        lone = lone_zeros(table) & (plan.scope.lone_zeros != "value")
        table = table.mask(lone).fillna(dict.fromkeys(plan.empty_is_zero, 0))
        seen = table[table.index.year >= plan.first_year].dropna(axis=1, how="all")
        hierarchy = find_hierarchy(seen, source.places, plan.declared, plan.world, plan.amount)
        series = table[sorted(hierarchy.members + hierarchy.remainders)]
        own_total = table.get(hierarchy.own_total, pd.Series(np.nan, table.index))
        gap = summing.unallocated(own_total, series[hierarchy.in_total])
        if skip_reasons(gap.to_frame()).item() not in ("", CONSTANT):
            own_total = own_total * np.nan  # there is none, or it is too short or old to go by
        elif gap.any() and plan.scope.total:
            series = series.assign(**{UNALLOCATED: gap})
            hierarchy = hierarchy.with_remainder(UNALLOCATED)
        lone = lone.reindex(columns=series.columns, fill_value=False)
        return cls(source, plan, origin, series, hierarchy, own_total, lone)

    def as_of(self, year: int) -> "Panel":
        """Return the panel as it stood at the end of a year. It holds nothing later."""
        source = self.source.until(year)
        if year == self.origin:
            return self if source is self.source else replace(self, source=source)
        return Panel.build(source, self.plan, year)

    def of_series(self, series: pd.DataFrame) -> "Panel":
        """Return a panel of other series, such as these sums, that has no sums of its own."""
        return replace(
            self,
            plan=replace(self.plan, groups={}),
            origin=series.index[-1].year,
            series=series,
            hierarchy=Hierarchy(list(series)),
        )

    @cached_property
    def response(self) -> pd.DataFrame:
        return self.series[self.series.index.year >= self.plan.first_year].copy()

    @property
    def unit(self) -> Unit:
        """The unit of a year of the response."""
        return self.source.annual_unit(self.plan.response, self.plan.scope.amount)

    @property
    def subject(self) -> str:
        return self.source.about.at[self.plan.response, "name"] or self.plan.response

    @property
    def variables(self) -> Mapping[str, pd.DataFrame]:
        """Every variable of the study, on the rows and columns of `response`."""
        return Variables(self.source, self.response)

    @property
    def population(self) -> pd.DataFrame | None:
        return self.driver(self.plan.population, self.response) if self.plan.population else None

    @property
    def gdp(self) -> pd.DataFrame | None:
        """Real GDP. If it is chained from growth, an index, which cannot be summed."""
        return self.driver(self.plan.gdp, self.response) if self.plan.gdp else None

    def driver(self, name: str, like: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the levels of population or of GDP, by default in every year and place."""
        table = self.source.annual(name, self.source.unit(name).is_money)
        table = table.reindex(self.series.index) if like is None else table.reindex_like(like)
        return chained(table) if name == self.plan.scope.gdp_growth else table

    @property
    def clean_power(self) -> pd.DataFrame | None:
        """Solar and wind generation in TWh, on the rows and columns of `response`."""
        units = {name: self.source.annual_unit(name, True) for name in self.plan.scope.clean_power}
        tables = [
            self.source.annual(name, True).reindex_like(self.response)
            * (unit.to(TWH) if unit.text else 1)
            for name, unit in units.items()
        ]
        if not any(table.notna().any(axis=None) for table in tables):
            return None
        # A source that a series never has is zero. One that it lacks for a year is no gain later.
        power = sum(
            table.fillna(dict.fromkeys(table.columns[table.isna().all()], 0)) for table in tables
        )
        return pd.DataFrame(power).where(pd.concat(tables).notna().groupby(level=0).any())

    @property
    def megatonnes(self) -> float:
        """The Mt of CO2, or of its equivalent, in one unit of the response."""
        return self.unit.to(MT_CO2E, self.plan.scope.gwp)

    @property
    def reference(self) -> pd.DataFrame:
        """The bundled countries' CO2, for a model to learn from where the study is small."""
        years = (table := reference_countries()).index.year
        return table[(years >= (self.plan.scope.years[0] or 0)) & (years <= self.origin)]

    @property
    def total(self) -> str | None:
        """The name of the sum of all series, if the study has one."""
        if not (self.plan.amount and self.plan.scope.total and len(self.hierarchy.in_total) > 1):
            return None
        equals_world = self.hierarchy.own_total == WORLD and self.own_total.notna().any()
        return "World" if self.plan.world or equals_world else "Total"

    @property
    def world(self) -> str | None:
        """The place that is the whole world, if the study has one."""
        return "World" if self.total == "World" else WORLD if WORLD in self.series else None

    @cached_property
    def sums(self) -> dict[str, list[str]]:
        """The members of the total, of the config's groups, and of the table's own subtotals."""
        hierarchy, own = self.hierarchy, self.hierarchy.own_total
        sums = {self.total: hierarchy.in_total} if self.total else {}
        for name, codes in self.plan.groups.items():
            sums[name] = [part for code in codes for part in hierarchy.parts_of(code)]
        if not self.total and own and not self.source.places.at[own, "aggregate"]:
            sums[own] = hierarchy.in_total
        sums |= hierarchy.sums
        known = {name: self.series.columns.intersection(codes) for name, codes in sums.items()}
        return {name: list(codes) for name, codes in known.items() if len(codes)}

    @cached_property
    def names(self) -> pd.Series:
        """What to call each place."""
        own = [UNALLOCATED, *self.sums]
        return self.source.places["name"].combine_first(pd.Series(own, own).drop_duplicates())

    @cached_property
    def history(self) -> pd.DataFrame:
        """Every year of the series and then the sums. A sum that lacks a member has a gap."""
        sums = {name: summing.observed_sum(self.parts(name)) for name in self.sums}
        return self.series.join(pd.DataFrame(sums, self.series.index))

    @cached_property
    def skip_reasons(self) -> pd.Series:
        """Why each place cannot be forecast; "" if it can."""
        first = self.response.index[0]
        sums = {n: summing.sum_skip_reason(self.parts(n)[first:], self.names) for n in self.sums}
        return pd.Series(skip_reasons(self.response).to_dict() | sums, dtype=object)

    @cached_property
    def later(self) -> pd.DataFrame:
        """The data's years after the origin, aggregates too. Those past `years` do not count."""
        table = self.plan.table(self.source)
        table = table.mask(lone_zeros(table) & (self.plan.scope.lone_zeros != "value"))
        return table[(table.index.year > self.origin) & (self.plan.scope.years[1] is None)]

    @cached_property
    def newer(self) -> pd.DataFrame:
        """The few series that have some of the `later` years."""
        return self.later.reindex(columns=self.series.columns).dropna(axis=1, how="all")

    def members(self, place: str) -> list[str]:
        """Return the members of a sum, or a series alone."""
        return self.sums.get(place, [place])

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        """Where each place's `members` stand among the series."""
        at = {code: column for column, code in enumerate(self.series)}
        return {place: [at[code] for code in self.members(place)] for place in [*at, *self.sums]}

    @cached_property
    def observed(self) -> dict[str, pd.Series]:
        """Each place's values by year, without its gaps."""
        years, table = self.history.index.year, self.history.to_numpy().T
        known = zip(self.history, table, ~np.isnan(table), strict=True)
        return {place: pd.Series(values[has], years[has]) for place, values, has in known}

    def parts(self, place: str) -> pd.DataFrame:
        """Return the past of `members`."""
        members = self.series[self.members(place)]
        return summing.absorbed(members, self.own_total) if place == self.total else members

    @cached_property
    def places(self) -> Places:
        """The lookup of the places that the outlook has."""
        return Places(self.names[self.history.columns].to_dict(), self.sums)

    def find(self, text: str | None, key: str) -> str:
        """Return the place that a key of the config names. No name means the total."""
        if text is None:
            if not self.total and self.series.shape[1] > 1:
                remedy = ", or 'outlook.total: true' if the series do not overlap"
                raise InputError(
                    f"'{key}' needs a 'country'{remedy * self.plan.amount}: there is no total."
                )
            return self.total or self.series.columns[0]
        if place := self.places.get(text):
            return place
        row = Places(self.source.places["name"].to_dict()).get(text)
        if row and row == self.hierarchy.own_total and self.total:
            return self.total
        with naming(f"'{key}'"):
            if row is None:
                return self.places.find(text)
            fault = (
                "is an aggregate" if self.source.places.at[row, "aggregate"] else "has no values"
            )
            raise InputError(f"'{text}' {fault}. Name a series that has data, or one of 'groups'.")


def make_panel(
    source: Source, response: str, scope: Scope, aggregates: Sequence[str] = ()
) -> Panel:
    """Return the panel from which the final forecast starts."""
    return Panel.build(source, *make_plan(source, response, scope, aggregates))


def chained(growth: pd.DataFrame) -> pd.DataFrame:
    """Chain growth in per cent into an index. Years before a gap cannot be linked."""
    steps = np.log1p(growth.where(growth > -100) / 100)
    gaps = steps.isna() & steps.bfill().notna()
    linked = ~gaps[::-1].cummax()[::-1]
    start = linked.shift(-1, fill_value=False) & ~linked
    return 100 * np.exp(steps.where(linked).mask(start, 0).cumsum())
