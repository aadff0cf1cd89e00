"""Reading a `Forecast` of a panel's places.

Its `paths` are (path, series, year), on the columns of `panel.series` and the years after the
origin. Every series has paths, so that every sum has all its members: one that cannot be forecast
stays at its last value. Its `quantiles` are (place, year, level), on the columns of
`panel.history`, and NaN but for the places that the model gave as quantiles.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.models.forecast import QUANTILE_COLUMNS, Forecast
from co2cast.outlook.forecast.quantiles import mean_of_quantiles
from co2cast.outlook.panel.panel import Panel

if TYPE_CHECKING:
    from xarray import DataArray

LARGEST_REVISION = np.log(4)  # the exponential of an unbounded t has no mean, and spoils sums


def has_paths(forecast: Forecast, panel: Panel, place: str) -> bool:
    """Say whether a place's forecast is the sum of its members' paths."""
    stated = forecast.quantiles[panel.history.columns.get_loc(place)]
    return forecast.paths is not None and place not in forecast.declined and np.isnan(stated).all()


def places_with_paths(forecast: Forecast, panel: Panel) -> list[str]:
    """Return the sums and then the series that have paths."""
    return [place for place in [*panel.sums, *panel.series] if has_paths(forecast, panel, place)]


def paths_of(forecast: Forecast, panel: Panel, place: str) -> Floats:
    """Return a place's (path, year)."""
    assert forecast.paths is not None
    total = np.zeros(forecast.paths.shape[::2], order="F")
    for column in panel.columns[place]:
        total += forecast.paths[:, column]
    return total


def revision_of(forecast: Forecast, panel: Panel, place: str, year: int) -> Floats | float:
    """Return, by path, what later releases add to a place's figure for a past year."""
    if forecast.revisions is None:
        return 0
    (draws, weights), row = forecast.revisions, len(panel.series) - 1 + year - panel.origin
    columns = panel.columns[place]
    published = np.nan_to_num(panel.series.to_numpy()[row, columns])
    return (revision_factor(draws[:, columns] @ weights[:, row]) - 1) @ published


def as_published(forecast: Forecast, panel: Panel, place: str) -> Floats:
    """Return a place's paths without revisions of its past, which move no fuel, people or GDP."""
    paths, past = paths_of(forecast, panel, place), panel.observed[place]
    if past.empty or forecast.revisions is None or not past.iloc[-1]:
        return paths
    revision = revision_of(forecast, panel, place, past.index[-1])
    return paths / (1 + np.reshape(revision, (-1, 1)) / past.iloc[-1])


def revision_factor(logs: Floats) -> Floats:
    """Return the factor by which a figure is revised, from its log."""
    return np.exp(np.clip(logs, -LARGEST_REVISION, LARGEST_REVISION))


def summed(
    draw: Callable[[str], Floats], members: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, Floats]]:
    """Yield each place with the sum of its members' draws, which are made once and not kept."""
    belongs: dict[str, list[str]] = {}
    for place, codes in members.items():
        for code in codes:
            belongs.setdefault(code, []).append(place)
    missing, sums = {place: len(codes) for place, codes in members.items()}, dict[str, Floats]()
    for code in sorted(belongs):
        drawn = draw(code)
        for place in belongs[code]:
            sums[place] = sums[place] + drawn if place in sums else drawn
            missing[place] -= 1
            if not missing[place]:
                yield place, sums.pop(place)


def summarise(paths: Floats) -> Floats:
    """Return the quantiles and then the mean of (path, ...), on a new last axis."""
    return np.concatenate([Forecast.from_paths(paths).quantiles, paths.mean(0)[..., None]], -1)


def by_scenario(paths: Iterable[Floats]) -> Floats:
    """Stack arrays as (scenario, path, ...). In memory the paths of a year stay side by side."""
    return np.moveaxis(np.array([np.moveaxis(each, 0, -1) for each in paths]), -1, 1)


def summarise_all(paths: Floats) -> list[Floats]:
    """Summarise each scenario of (scenario, path, ...). Many equal the first, in a given place."""
    first = summarise(paths[0])
    return [first, *(first if np.array_equal(x, paths[0]) else summarise(x) for x in paths[1:])]


def summary_table(
    summaries: Mapping[Any, Floats], keys: Sequence[str], first_year: int
) -> pd.DataFrame:
    """Lay out what `summarise` gave as (year, statistic), each by a tuple of its `keys`."""
    years = [len(each) for each in summaries.values()]
    numbers = np.concatenate([np.empty((0, len(QUANTILE_COLUMNS) + 1)), *summaries.values()])
    labels = pd.DataFrame(list(summaries), columns=keys).loc[np.repeat(range(len(years)), years)]
    periods = [str(first_year + step) for count in years for step in range(count)]
    table = labels.reset_index(drop=True).assign(period=pd.Series(periods, dtype=str))
    return table.join(pd.DataFrame(numbers, columns=[*QUANTILE_COLUMNS, "mean"]))


def forecast_table(
    forecast: Forecast, panel: Panel, horizon: int, places: Iterable[str] | None = None
) -> pd.DataFrame:
    """Return country, period, the quantiles and the mean, for the places that have a forecast."""
    summaries, stated = {}, forecast.quantiles[:, :horizon]
    stated = np.dstack([stated, mean_of_quantiles(stated)])
    for place in panel.history.columns if places is None else places:
        if has_paths(forecast, panel, place):
            summaries[(place,)] = summarise(paths_of(forecast, panel, place)[:, :horizon])
        elif place not in forecast.declined:
            summaries[(place,)] = stated[panel.history.columns.get_loc(place)]
    return summary_table(summaries, ["country"], panel.origin + 1).dropna()


def labelled(forecasts: Mapping[str, Forecast], panel: Panel) -> "DataArray":
    """Return the paths of some scenarios with named axes: scenario, path, series and year."""
    from xarray import DataArray  # slow to import, and no job needs it

    paths = np.stack([each.paths for each in forecasts.values() if each.paths is not None])
    years = panel.origin + 1 + np.arange(paths.shape[-1])
    axes = {"scenario": list(forecasts), "series": list(panel.series), "year": years}
    dimensions = ["scenario", "path", "series", "year"]
    return DataArray(paths, axes, dimensions, panel.plan.response, {"units": panel.unit.text})
