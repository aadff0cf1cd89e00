"""A scenario: factors on the baseline's own paths, so that both have the same random numbers."""

from dataclasses import dataclass, field, replace

import numpy as np

from co2cast.arrays import Floats
from co2cast.config.scenarios import BASELINE
from co2cast.models.forecast import Forecast
from co2cast.outlook.panel.panel import Panel

# What a shift moves, if not a variable: the emissions; the share of them that clean power
# displaces; and their components, all alike or the `cells` alone.
EMISSIONS, DISPLACED, COMPONENTS = " emissions", " displaced", " components"


@dataclass(frozen=True)
class Shift:
    """The logs of `of` move, in each place, by its loading times `logs`, which is (path, year).

    With `cells`, only these components move.
    """

    of: str
    loadings: dict[str, float]
    logs: Floats
    cells: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Scenario:
    """The baseline has no shifts. `assumptions` put those of any other into words."""

    name: str = BASELINE
    shifts: list[Shift] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)

    def moved(self, of: str = EMISSIONS) -> set[str]:
        """Return the places in which something differs from the baseline."""
        return {code for shift in self.shifts if shift.of == of for code in shift.loadings}

    def logs(self, of: str, code: str, years: int | None = None) -> Floats | float:
        """Return by how much a place's logs move, as (path, year), or 0."""
        own = (s for s in self.shifts if s.of == of and code in s.loadings and not s.cells)
        return sum(shift.loadings[code] * shift.logs[:, :years] for shift in own)

    def times(self, of: str, code: str, paths: Floats) -> Floats:
        """Return a place's (path, year) of the baseline as they are in this scenario."""
        logs = self.logs(of, code, paths.shape[1])
        return paths * np.exp(logs) if np.ndim(logs) else paths

    def apply(self, forecast: Forecast, panel: Panel) -> Forecast:
        """Return the forecast of this scenario."""
        if forecast.paths is None or not (moved := self.moved()):
            return forecast
        paths = np.array(forecast.paths)
        for column in np.flatnonzero(panel.series.columns.isin(moved)):
            paths[:, column] *= np.exp(self.logs(EMISSIONS, panel.series.columns[column]))
        return replace(forecast, paths=paths)

    def split(self, code: str, parts: Floats, displacement: Floats) -> Floats:
        """Return a series' (path, component, year) as they are in this scenario.

        `displacement` is how each component's log responds to what clean power displaces.
        """
        years = parts.shape[2]
        if np.ndim(displaced := self.logs(DISPLACED, code, years)):
            size = np.abs(parts) * np.exp(displacement[:, None] * np.expand_dims(displaced, 1))
            tilted = np.sign(parts) * size
            missing = (parts - tilted).sum(axis=1, keepdims=True)
            parts = tilted + missing * size / size.sum(axis=1, keepdims=True).clip(min=1e-300)
        if np.ndim(alike := self.logs(COMPONENTS, code, years)):
            parts = parts * np.exp(np.expand_dims(alike, 1))
        for shift in self.shifts:
            if shift.cells and code in shift.loadings:
                parts = parts.copy()
                parts[:, shift.cells] *= np.exp(shift.logs[:, None, :years])
        return parts
