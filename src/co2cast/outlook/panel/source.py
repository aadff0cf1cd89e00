"""A study's clean table in whole years, before anything is known of what adds up to what.

Quarters, months and days are summed to calendar years. A ratio, or a rate for another span such as
monthly values in Mt a day, is averaged. A year that lacks a period is a gap. Weeks do not add up to
years, so a weekly amount is refused, and so are shorter periods with no known unit.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.core.errors import InputError, suggest
from co2cast.core.units import Unit
from co2cast.data.bundled import bundled_panel
from co2cast.data.periods import frequency, parse_periods
from co2cast.data.study import read_clean, read_countries, read_variables, units_of
from co2cast.pipeline.home import HOME

REFERENCE = HOME / "data" / "bundled" / "emissions.csv"

_SPANS = {"quarterly": "quarter", "monthly": "month", "weekly": "week"}
_SPANS |= {"daily": "day", "business-day": "day"}


@dataclass(frozen=True)
class Source:
    """A study's tables: `clean` by period, `about` by variable, `places` by code."""

    clean: pd.DataFrame
    about: pd.DataFrame
    places: pd.DataFrame

    @classmethod
    def read(cls, folder: Path) -> "Source":
        return cls(read_clean(folder), read_variables(folder), read_countries(folder))

    @classmethod
    def of(cls, clean: pd.DataFrame, variables: pd.DataFrame, countries: pd.DataFrame) -> "Source":
        """Take the tables as `clean_data` returns them."""
        positions, labels = pd.factorize(clean["period"])
        by_period = clean.drop(columns="period").set_index(parse_periods(labels)[positions])
        return cls(by_period, variables.set_index("variable"), countries.set_index("country"))

    def until(self, year: int) -> "Source":
        kept = self.clean.index.year <= year
        return self if kept.all() else replace(self, clean=self.clean[kept])

    @cached_property
    def spacing(self) -> str:
        return frequency(self.clean.index)

    @cached_property
    def _units(self) -> dict[str, Unit]:
        return units_of(self.about)

    def unit(self, variable: str) -> Unit:
        if variable not in self._units:
            raise InputError(f"Unknown variable '{variable}'. {suggest(variable, self._units)}")
        return self._units[variable]

    def is_summed(self, variable: str, amount: bool | None = None) -> bool:
        """Say whether a year is the sum of its shorter periods, and not their mean.

        `amount` is what the config says of the variable, in place of its unit.
        """
        unit = self.unit(variable)
        if self.spacing == "annual":
            return False
        if (amount := unit.adds_up if amount is None else amount) is None:
            raise InputError(
                f"The {self.spacing} values of '{variable}' have no unit that says whether a year"
                " is their sum or their mean. Give one under 'data.units', such as Mt CO2 or ppm."
            )
        return amount and not unit.is_stock and unit.per in (None, _SPANS.get(self.spacing))

    def annual_unit(self, variable: str, amount: bool | None = None) -> Unit:
        """Return the unit of `annual`: tonnes a month add up to tonnes."""
        unit = self.unit(variable)
        return unit.without_rate() if self.is_summed(variable, amount) else unit

    def periods(self, variable: str) -> pd.DataFrame:
        """Return the data's own periods by every place that has a value."""
        self.unit(variable)
        values = self.clean[variable].to_numpy(float)
        known = ~np.isnan(values)
        rows, periods = pd.factorize(self.clean.index[known], sort=True)
        columns, places = pd.factorize(self.clean["country"][known], sort=True)
        table = np.full((len(periods), len(places)), np.nan)  # four times as fast as a pivot
        table[rows, columns] = values[known]
        return pd.DataFrame(table, periods.rename(self.clean.index.name), places.rename("country"))

    def annual(self, variable: str, amount: bool | None = None) -> pd.DataFrame:
        """Return years, without a break, by every place that has a value, aggregates too.

        A year that lacks one of its quarters, months or days is a gap.
        """
        if (key := (variable, amount)) not in self._made:
            self._made[key] = self._annual(*key)
        return self._made[key].copy()

    @cached_property
    def _made(self) -> dict[tuple[str, bool | None], pd.DataFrame]:
        return {}

    def _annual(self, variable: str, amount: bool | None) -> pd.DataFrame:
        table = self.periods(variable)
        if len(table) and self.spacing != "annual":
            summed = self.is_summed(variable, amount)
            if summed and table.index.freq.name.startswith("W"):
                raise InputError(
                    f"The outlook forecasts years, and the {self.spacing} values of '{variable}'"
                    " cannot be summed to years. Give it annual data, or remove 'outlook'."
                )
            by_year = in_whole_years(table)
            table = by_year.groupby(level=0).agg("sum" if summed else "mean")
            table = table.mask(by_year.isna().groupby(level=0).any())
            table = table.dropna(how="all").dropna(axis=1, how="all")
        if table.empty:
            return pd.DataFrame(index=pd.PeriodIndex([], freq="Y", name="period"), dtype=float)
        return table.reindex(pd.period_range(table.index[0], table.index[-1], name="period"))


class Variables(Mapping[str, pd.DataFrame]):
    """A source's variables on the rows and columns of one table. Each is made when asked for."""

    def __init__(self, source: Source, like: pd.DataFrame) -> None:
        self.source, self.like = source, like

    def __getitem__(self, variable: str) -> pd.DataFrame:
        if variable not in self.source.about.index:
            raise KeyError(variable)
        return self.source.annual(variable).reindex_like(self.like)

    def __iter__(self) -> Iterator[str]:
        return iter(self.source.about.index)

    def __len__(self) -> int:
        return len(self.source.about)


def in_whole_years(table: pd.DataFrame) -> pd.DataFrame:
    """Return every period of the table's years, labelled by its year."""
    whole = pd.period_range(table.index[0] - 366, table.index[-1] + 366)  # past both years' ends
    return table.reindex(whole).set_axis(whole.asfreq("Y").rename("period"))


@cache
def reference_countries() -> pd.DataFrame:
    """Return the bundled countries' CO2, which small studies learn from and are measured by."""
    return bundled_panel(REFERENCE, "co2")
