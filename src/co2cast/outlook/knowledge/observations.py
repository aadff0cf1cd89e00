"""What is known of the years after the origin: a few series' newer years, and parts of a year.

Part of a year is growth on the same periods of the year before. Its error is by how much those
periods have missed the whole year's growth in the series' last 20 years. With fewer than three such
years, it is what independent periods would give.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.source import in_whole_years
from co2cast.outlook.panel.sums import NEGLIGIBLE, shares

TO_DATE = "the year to date"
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


def newer_years(panel: Panel) -> Iterator[Observation]:
    """Yield the whole years that some series have after the origin."""
    for (period, code), value in panel.newer.stack().items():
        yield Observation([code], period.year, value)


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
