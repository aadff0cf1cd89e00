"""What moves with emissions, on their joint paths: population, GDP and other gases.

A projection of population sets the growth of the median, in the years and series that it covers.
The spread stays that of the trend's past errors. GDP follows no official projection, and a fast
grower is expected to slow towards the others. If the data holds GDP or population after the origin,
the paths take the first as given and the second as the projection.

No path of a gas is over ten times its country's record, as one erratic country would otherwise
spoil the World's mean. A study does not backtest its gases.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.models.forecast import Forecast
from co2cast.outlook.forecast.paths import as_published
from co2cast.outlook.models.conditional.drivers import DAMPING, DriverModel
from co2cast.outlook.models.elasticity import learn_elasticity
from co2cast.outlook.panel.divisors import divisors, future_growth
from co2cast.outlook.panel.panel import Panel
from co2cast.streams import stream


class Drivers:
    """Draws one variable's (path, year), a place at a time. `levels` is its past, by place.

    The median follows any `projected` growth, and every path any that is `given`. Both are in logs,
    by the years ahead and by place. No path is over `ceiling` times its place's record.
    """

    def __init__(
        self,
        forecast: Forecast,
        panel: Panel,
        name: str,
        levels: pd.DataFrame,
        seed: int,
        projected: pd.DataFrame | None = None,
        given: pd.DataFrame | None = None,
        damping: float = DAMPING,
        ceiling: float = np.inf,
    ) -> None:
        assert forecast.paths is not None
        self.forecast, self.panel, self.levels = forecast, panel, levels.loc[panel.response.index]
        self.highest = ceiling * self.levels.max()
        self.given = pd.DataFrame() if given is None else given
        past = self.levels, panel.history.reindex_like(self.levels), list(panel.sums)
        projected = pd.DataFrame() if projected is None else projected
        paths, _, years = forecast.paths.shape
        self.model = DriverModel(name, *past, projected, paths, years, seed, damping)

    def draw(self, place: str) -> Floats:
        drawn = self.free(place)
        return drawn * np.exp(self.to_given(place, drawn))

    def free(self, place: str) -> Floats:
        """Draw as if no growth were given."""
        drawn = self.model.draw(place, as_published(self.forecast, self.panel, place))
        return np.minimum(drawn, self.highest[place])

    def to_given(self, place: str, drawn: Floats) -> Floats | float:
        """Return what takes the logs of some paths through the given years, and on from there."""
        if place not in self.given or np.isnan(last := self.levels[place].iloc[-1]):
            return 0
        wanted = np.log(last) + self.given[place].cumsum(skipna=False).dropna().to_numpy()
        if not (known := min(len(wanted), drawn.shape[1])):
            return 0
        gaps = wanted[:known] - np.log(drawn[:, :known])
        return gaps[:, np.arange(drawn.shape[1]).clip(max=known - 1)]


def given_gdp(forecast: Forecast, panel: Panel, growth: pd.DataFrame, seed: int) -> Forecast:
    """Return the forecast given each series' GDP, as its growth in logs in the years ahead.

    A path's emissions move by the elasticity times what its own GDP misses the given one by.
    """
    if forecast.paths is None or growth.empty or not (gdp := divisors(panel)[0].get("intensity")):
        return forecast
    drivers = Drivers(forecast, panel, gdp.measure, gdp.levels, seed, given=growth)
    elasticity, paths = learn_elasticity(panel.response, gdp.levels), np.array(forecast.paths)
    codes = gdp.current.intersection(growth.columns).intersection(panel.series.columns)
    for code in codes.difference(list(forecast.declined)):
        slopes = elasticity.draw(len(paths), paths.shape[2], 1, stream(seed, "elasticity", code))
        gaps = drivers.to_given(code, drivers.free(code))
        paths[:, panel.series.columns.get_loc(code)] *= np.exp(slopes * gaps)
    return replace(forecast, paths=paths)


def given_later_gdp(forecast: Forecast, panel: Panel, seed: int) -> Forecast:
    """Return the forecast given whatever GDP the data holds for the years after the origin."""
    return given_gdp(forecast, panel, future_growth(panel, panel.plan.gdp), seed)
