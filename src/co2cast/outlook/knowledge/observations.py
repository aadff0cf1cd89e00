"""What is known of the years after the origin: newer years of a few places, and parts of a year.

The data's own row for a sum may run on beyond its members. It counts if it equals our sum at the
origin, and if the members that are not yet reported would have changed by at most 25% a year. That
leaves out a spreadsheet's sum of a column that is still mostly empty.

Part of a year is growth on the same periods of the year before. Its error is by how much those
periods have missed the whole year's growth in the series' last 20 years. With fewer than three such
years, it is what independent periods would give.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from co2cast.core.errors import listing
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.source import in_whole_years
from co2cast.outlook.panel.sums import NEGLIGIBLE, shares
from co2cast.outlook.tables import Notes

TO_DATE = "the year to date"
ABSURD = np.log(1.25)  # a yearly change beyond this is in doubt
PAST_YEARS, LEAST_YEARS = 20, 3  # that show how well a part of a year foretells the whole


@dataclass(frozen=True)
class Observation:
    """The sum of some series in a year is `value`, or `value` times their sum in `base_year`.

    Its standard deviation in logs is `error`, or `relative_error` times that of the forecast.
    """

    series: list[str]
    year: int
    value: float
    base_year: int | None = None
    error: float = 0
    relative_error: float = 0
    source: str = "the data"

    @property
    def is_exact(self) -> bool:
        """Whether it is a level that is known without error."""
        return self.base_year is None and not (self.error or self.relative_error)


def newer_years(panel: Panel) -> Iterator[Observation]:
    """Yield the whole years that some series have after the origin."""
    for (period, code), value in panel.newer.stack().items():
        yield Observation([code], period.year, value)


def newer_sums(panel: Panel) -> tuple[list[Observation], Notes]:
    """Return what the data's own rows for sums hold after the origin, and say what is used."""
    found, notes = [], []
    for name, members in panel.sums.items():
        row = panel.hierarchy.own_total if name == panel.total else name
        if row not in panel.later or (own := panel.later[row].dropna()).empty:
            continue
        theirs = panel.plan.table(panel.source)[row].get(str(panel.origin), np.nan)
        agrees = np.isclose(theirs, panel.history[name].iloc[-1], rtol=NEGLIGIBLE, atol=0)
        reported = panel.newer.reindex(own.index, columns=members)
        before = (reported.isna() * panel.series[members].iloc[-1]).sum(axis=1)
        growth = ((own - reported.sum(axis=1)) / before)[before != 0]
        pace = np.log(growth.where(growth > 0)) / (growth.index.year - panel.origin)
        usable = (pace.abs() <= ABSURD) & agrees
        found += [Observation(members, year.year, own[year]) for year in usable.index[usable]]
        fates = {
            True: "Its joint paths go through them.",
            False: "They are not used, as they do not fit its members' values.",
        }
        for used, years in usable.index.groupby(usable).items():
            text = f"The data has values of {panel.names[name]} itself for {listing(years)}."
            notes.append(("newer", f"{text} {fates[used]}"))
    return found, notes


def years_to_date(panel: Panel) -> Iterator[Observation]:
    """Yield each series' growth in its unfinished year, on the same periods of the year before.

    Its error is by how much those periods have missed the whole year's growth in the past. With too
    few past years, it is what independent periods would give.
    """
    if panel.source.spacing == "annual" or panel.plan.scope.years[1] is not None:
        return
    periods = panel.source.periods(panel.plan.response).filter(panel.series.columns)
    table = in_whole_years(periods)
    table = table.set_axis([table.index.year, table.groupby(level=0).cumcount()])
    annual = panel.plan.table(panel.source)
    for code, whole in annual.set_axis(annual.index.year).filter(table.columns).items():
        years = table[code].unstack().dropna(how="all")
        year = int(years.index[-1])
        if year <= panel.origin or whole.last_valid_index() != year - 1:
            continue
        seen = years.columns[years.loc[year].notna() & years.loc[year - 1].notna()]
        part = years[seen].sum(axis=1, skipna=False).reindex(range(years.index[0], year + 1))
        ratio, wanted = part / part.shift(), whole / whole.shift()
        if not 0 < ratio[year] < np.inf:
            continue
        misses = np.log((ratio / wanted).where(lambda each: (each > 0) & (each < np.inf)).dropna())
        misses, known = misses.tail(PAST_YEARS), len(seen) / years.loc[year - 1].count()
        enough = len(misses) >= LEAST_YEARS
        error, relative = (
            (np.sqrt(np.mean(misses**2)), 0) if enough else (0, np.sqrt(1 / known - 1))
        )
        yield Observation([code], year, ratio[year], year - 1, error, relative, TO_DATE)


def estimated_years(
    observations: list[Observation], panel: Panel, sums: bool
) -> set[tuple[str, int]]:
    """Return the series, and if asked the sums, that are all but wholly observed in a year."""
    found = set()
    for year in {each.year for each in observations}:
        groups = [set(each.series) for each in observations if each.year == year]
        found |= {(code, year) for group in groups if len(group) == 1 for code in group}
        for name, members in panel.sums.items() if sums else []:
            held = set(members)
            open_ = held.difference(*(group for group in groups if group <= held))
            if shares(panel.parts(name)).iloc[-1][list(open_)].sum() <= NEGLIGIBLE:
                found.add((name, year))
    return found
