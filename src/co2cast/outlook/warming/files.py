"""Reading the climate model's files, which have fixed layouts.

    parameters        a row for each member, as FaIR's `override_defaults` takes it
    species           as FaIR's `read_properties` takes it
    history           scenario, variable, unit and years, in FaIR's units. Every scenario must
                      agree on the years up to `history_until`
    natural_forcing   Scenario, Variable and years to 2100, in W/m2
    pathways          IAMC, for the region World, with FaIR's species after `Emissions|`
    observed          time and GMST, in K above any baseline, with all of 1850-1900

Neither `api.outlook` nor the fair package, as it is used here, downloads anything.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.config.warming import Warming
from co2cast.core.errors import InputError, listing, suggest
from co2cast.pipeline.home import locate

PRE_INDUSTRIAL = range(1850, 1901)
NATURAL_UNTIL = 2100  # the year that forcing and variability reach, past any path
FOSSIL, LAND_USE = "CO2 FFI", "CO2 AFOLU"
SCALARS = ("deep_ocean_efficacy", "forcing_4co2", "sigma_eta", "sigma_xi", "gamma_autocorrelation")

_GT = {"Mt CO2/yr": 1e-3, "Gt CO2/yr": 1}
_FROM_IAMC = {"CO2|Energy and Industrial Processes": FOSSIL, "CO2|AFOLU": LAND_USE}


@dataclass(frozen=True)
class Calibration:
    """Members by parameters, species by properties, and years by species.

    `emissions` are those of each past year, in `units`. `natural_forcing` is at a year's start.
    """

    parameters: pd.DataFrame
    species: pd.DataFrame
    emissions: pd.DataFrame
    units: pd.Series
    natural_forcing: pd.DataFrame

    def driven_by(self, mode: str) -> list[str]:
        """Return the species that are given as `emissions`, or as `forcing`."""
        return list(self.species.index[self.species["input_mode"] == mode])


def read_calibration(settings: Warming) -> Calibration:
    """Read the ensemble, and the history that it was calibrated on."""
    with _reading(settings, "parameters") as table:
        parameters = table.set_index(table.columns[0]).apply(pd.to_numeric)
        _need_numbers(parameters[[*SCALARS, "seed", "stochastic_run", *parameters]])
    with _reading(settings, "species") as table:
        species = table.set_index("name")
        emitted, forced = (
            species.index[species["input_mode"] == m] for m in ("emissions", "forcing")
        )
    with _reading(settings, "history") as table:
        emissions = _shared(table, emitted, settings.history_until)
        units = table.groupby("variable")["unit"].first()[emitted]
    with _reading(settings, "natural_forcing") as table:
        forcing = _shared(table.rename(columns=str.lower), forced)
        _need_numbers(forcing.reindex(range(emissions.index[0], NATURAL_UNTIL + 1)))
    return Calibration(parameters, species, emissions, units, forcing)


def read_pathways(settings: Warming, species: Sequence[str], until: int) -> dict[str, pd.DataFrame]:
    """Return the SSPs in use as years by species, from the history's end. Land use is in Gt."""
    found, years = {}, range(settings.history_until, until + 1)
    with _reading(settings, "pathways") as table:
        table = table.rename(columns=str.lower).query("region == 'World'")
        names = table["variable"].str.removeprefix("Emissions|").replace(_FROM_IAMC)
        for name in [settings.ssp, *settings.aerosols]:
            if not (rows := table["scenario"] == name).any():
                raise InputError(f"it has no scenario '{name}'. {suggest(name, table['scenario'])}")
            pathway = _by_year(table[rows], names[rows], species)
            found[name] = _need_numbers(pathway.reindex(years))
            if LAND_USE in species:  # the one that joins by its change, and so needs its unit
                found[name][LAND_USE] *= _GT[table.loc[rows & (names == LAND_USE), "unit"].item()]
    return found


def read_observed(settings: Warming) -> pd.Series:
    """Return observed warming by year, above its own mean of 1850-1900."""
    if settings.observed is None:
        return pd.Series(dtype=float)
    with _reading(settings, "observed") as table:
        observed = table.set_index(table["time"].astype(int))[["GMST"]].astype(float).dropna()
        return (observed - _need_numbers(observed.reindex(PRE_INDUSTRIAL)).mean())["GMST"]


@contextmanager
def _reading(settings: Warming, key: str) -> Iterator[pd.DataFrame]:
    """Yield the table under a key, and name the key and the file in any fault."""
    path = getattr(settings, key).path
    place = f"'outlook.warming.{key}': {path}"
    layout = f"`python -m pydoc {__name__}` gives its layout."
    try:
        yield pd.read_csv(locate(path)).dropna(how="all")
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{place} does not exist. docs/config.md has its address.") from None
    except KeyError as error:
        raise InputError(f"{place} lacks a row or a column: {error.args[0]}. {layout}") from None
    except ValueError as error:
        raise InputError(f"{place} cannot be read: {error}. {layout}") from None


def _by_year(table: pd.DataFrame, names: pd.Series, species: Sequence[str]) -> pd.DataFrame:
    """Return a scenario's rows as years by species, with straight lines between its years."""
    if len(twice := names[names.duplicated()]):
        raise InputError(f"a scenario has {listing(twice)} twice. Keep one row of each.")
    values = table.set_axis(list(names)).loc[list(species)].filter(regex=r"^\d{4}").T.astype(float)
    values.index = values.index.astype(float).astype(int)
    years = range(values.index.min(), values.index.max() + 1)
    return values.reindex(years).interpolate(limit_area="inside")


def _shared(table: pd.DataFrame, species: Sequence[str], until: int | None = None) -> pd.DataFrame:
    """Return what every scenario of a file of FaIR's has in common, up to a year."""
    if table.empty:
        raise InputError("it holds no numbers.")
    first, *others = (
        _by_year(rows, rows["variable"], species).loc[:until]
        for _, rows in table.groupby("scenario")
    )
    _need_numbers(first.reindex(range(first.index[0], (until or first.index[-1]) + 1)))
    for other in others:
        if len(years := first.index[~np.isclose(first, other, rtol=1e-3).all(axis=1)]):
            remedy = f"Set 'history_until' to {years[0] - 1}." if until else "Keep one."
            raise InputError(f"its scenarios differ from {years[0]} on. {remedy}")
    return first


def _need_numbers(table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        raise InputError("it holds no numbers.")
    for row, column in np.argwhere(~np.isfinite(table.to_numpy(float)))[:1]:
        raise InputError(f"{table.columns[column]} has no number for {table.index[row]}. Add it.")
    return table
