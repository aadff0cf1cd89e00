"""The config's keys, set against the names and units in the data. A plan holds at every origin.

Every model sees the same years: by default from 1960, or the last 60 of data that ends before 1989.
A method that is fitted to two centuries of growth forecasts far worse, and would flatter its
rivals. An origin before 1969 moves the default back to 30 years before it.

The forecast starts from the last year that most series have. Newer years of the others do not move
it, unless those hold most of the amount and run on for more than five years.

The total is called World if the study has at least 100 countries that together emit 97% of the
bundled countries' CO2, or if the data's own world row is within 10% of it. Otherwise it is Total.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from co2cast.config.scope import FIRST_YEAR, Scope
from co2cast.core.errors import InputError, listing, naming
from co2cast.core.hierarchy import NEAR, Declared
from co2cast.core.places import Places, group_members
from co2cast.core.subtotals import total_gap
from co2cast.core.units import Unit
from co2cast.outlook.panel.eligibility import LONGEST_LAG
from co2cast.outlook.panel.source import Source, reference_countries

# To be called the world, a panel needs this many countries, and this share of the bundled CO2.
WORLD_COUNTRIES, WORLD_SHARE = 100, 0.97
MOST_SERIES = 5_000
LEAST_YEARS = 30  # older data is seen from before FIRST_YEAR

# By key: the names that `auto` takes, what the variable must be, and the test of its unit.
_ROLES: dict[str, tuple[Sequence[str], str, Callable[[Unit], bool]]] = {
    "population": (["pop", "population"], "a number of people", lambda unit: unit.is_population),
    "gdp": (["gdp"], "GDP as a whole, in money or an index", lambda u: u.is_money or u.is_index),
    "gdp_growth": ([], "growth in per cent", lambda unit: unit.is_percent or not unit.text),
    "clean_power": ([], "generation, in a unit of energy", lambda unit: unit.is_energy),
}


@dataclass(frozen=True)
class Plan:
    """The keys of `scope`, with codes for names and values for `auto`."""

    scope: Scope
    response: str
    amount: bool
    world: bool
    first_year: int
    population: str | None
    gdp: str | None
    groups: dict[str, list[str]]
    declared: Declared
    exclude: list[str]
    empty_is_zero: list[str]

    def table(self, source: Source) -> pd.DataFrame:
        """Return the response by year and place, aggregates too."""
        return source.annual(self.response, self.scope.amount).drop(
            columns=self.exclude, errors="ignore"
        )


def make_plan(
    source: Source, response: str, scope: Scope, aggregates: Sequence[str] = ()
) -> tuple[Plan, int]:
    """Return the plan, and the year that the forecast starts from. `aggregates` is data's key."""
    table, places = source.annual(response, scope.amount), Places(source.places["name"].to_dict())
    amount = source.unit(response).adds_up is not False if scope.amount is None else scope.amount
    if not amount and (scope.groups or scope.clean_power):
        key = "groups" if scope.groups else "clean_power"
        raise InputError(
            f"'{response}' is a ratio. Remove 'outlook.{key}'"
            " or, if it does add up, set 'outlook.kind' to amount."
        )

    def codes(key: str, texts: Iterable[str]) -> list[str]:
        with naming(f"'outlook.{key}'"):
            spread = key.startswith("groups")
            return sorted({c for text in texts for c in _series(places, table, text, spread)})

    groups = {name: codes(f"groups.{name}", texts) for name, texts in scope.groups.items()}
    sums = [code for code in map(places.get, aggregates) if code]
    for name, members in groups.items():  # a group may spell out a row of the data
        row = places.get(name)
        if row in table.columns.drop(members) and abs(total_gap(table[row], table[members])) < NEAR:
            sums.append(str(row))
    declared = Declared(sums, codes("members", scope.members), scope.total is True)
    exclude, zeroed = codes("exclude", scope.exclude), codes("empty_is_zero", scope.empty_is_zero)
    table = table.drop(columns=exclude).dropna(how="all")
    if table.empty:
        raise InputError(
            f"The outlook forecasts years, and the {source.spacing} values of '{response}' cover no"
            " whole year. Add data, or remove 'outlook'."
        )
    if table.shape[1] > MOST_SERIES:
        raise InputError(
            f"The outlook takes at most {MOST_SERIES:,} series, and not {table.shape[1]:,}."
            " Split it into several studies."
        )
    plain = table.loc[:, ~source.places.loc[table.columns, "aggregate"]].dropna(how="all")
    plain = plain.fillna(dict.fromkeys(zeroed, 0))
    first, origin = _years(table if plain.empty else plain, scope, amount)
    sizes = reference_countries().ffill().iloc[-1]
    held = sizes[sizes.index.isin(table.columns)]
    for name in scope.clean_power:
        _variable(source, "clean_power", name)
    gdp_key = "gdp_growth" if scope.gdp_growth else "gdp"
    plan = Plan(
        scope=scope,
        response=response,
        amount=amount,
        world=bool(len(held) >= WORLD_COUNTRIES and held.sum() >= WORLD_SHARE * sizes.sum()),
        first_year=first,
        population=_variable(source, "population", scope.population) if amount else None,
        gdp=_variable(source, gdp_key, getattr(scope, gdp_key)),
        groups=groups,
        declared=declared,
        exclude=exclude,
        empty_is_zero=zeroed,
    )
    return plan, origin


def _series(places: Places, table: pd.DataFrame, text: str, spread: bool) -> list[str]:
    """Return the series that a text names. With `spread`, a known group stands for its members."""
    members = group_members(text, table.columns) if spread else None
    if members and members.issubset(table.columns):
        return list(members)
    if members and places.get(text) not in table:
        lacking = listing(sorted(members.difference(table.columns)))
        raise InputError(f"the data lacks {lacking} of '{text}'. List the members that it has.")
    if (code := places.find(text)) not in table:
        raise InputError(f"'{text}' has no response values. Name countries that have data.")
    return [code]


def _years(table: pd.DataFrame, scope: Scope, amount: bool) -> tuple[int, int]:
    """Return the first year and the origin, which is the last year of most series.

    If those ended long before the series that hold most of the amount, it is the last of these.
    """
    first, last = scope.years
    table = table[table.index.year <= (last or table.index[-1].year)].dropna(how="all")
    if table.empty or (first and first > table.index[-1].year):
        raise InputError("The response has no values in 'outlook.years'. Choose other years.")
    known, years = table.notna(), table.index.year
    count, size = known.sum(axis=1), table.abs().ffill().iloc[-1].fillna(0)
    origin = years[-1] if last else years[count > count.max() / 2][-1]
    if amount and (later := years[known @ size > size.sum() / 2]).max() > origin + LONGEST_LAG:
        origin = later[-1]
    if first is None:
        first = FIRST_YEAR if origin >= FIRST_YEAR + LEAST_YEARS - 1 else origin - 2 * LEAST_YEARS
    return int(max(first, years[0])), int(origin)


def _variable(source: Source, key: str, name: str | None) -> str | None:
    """Return the variable that a key names, unless its unit says that it is something else."""
    usual, wanted, fits = _ROLES[key]
    if name == "auto":
        name = next((each for each in source.about.index if each.casefold() in usual), None)
    if name is None:
        return None
    with naming(f"'outlook.{key}'"):
        unit = source.unit(name)
        if (unit.text or unit.adds_up is False) and not fits(unit):
            raise InputError(
                f"'{name}' is {f'in {unit.text!r}' if unit.text else 'a ratio'}, and must be"
                f" {wanted}. Name another variable{', or null' * bool(usual)}, or correct its unit"
                " under 'data.units'."
            )
    return name
