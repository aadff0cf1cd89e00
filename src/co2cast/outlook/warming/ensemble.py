"""FaIR's calibrated ensemble, run a stretch of years at a time.

FaIR's own set-up fills one cell a call, and takes far longer than a run. So it is done once, by
column, and kept as arrays. Each member's natural variability is drawn once too, for all years, so
that a run that stops and goes on equals a straight one.
"""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from fair import FAIR, EnergyBalanceModel
from fair.io import read_properties
from fair.structure.units import desired_emissions_units

from co2cast.arrays import Floats
from co2cast.core.errors import InputError
from co2cast.outlook.warming.files import NATURAL_UNTIL, PRE_INDUSTRIAL, SCALARS, Calibration

STRETCH = 25  # years run at a time, as FaIR holds ten arrays by year, member and species
_STOCKS = ("concentration", "temperature", "airborne_emissions", "cumulative_emissions")
_LAYERED = ("ocean_heat_capacity", "ocean_heat_transfer")

Arrays = dict[str, Floats]


@dataclass(frozen=True)
class Ensemble:
    """What FaIR needs for a run, but for the emissions. Arrays have the members first."""

    calibration: Calibration
    properties: dict[str, dict[str, object]]
    species_configs: Arrays
    energy_balance: Arrays


@dataclass(frozen=True)
class Run:
    """An ensemble, its state at the start of a year, and its surface temperature until then.

    `surface` is (member, year), at the start of each year from the history's first.
    """

    ensemble: Ensemble
    state: Arrays
    surface: Floats

    @property
    def next_year(self) -> int:
        """The first year that has not been run."""
        return self.ensemble.calibration.emissions.index[0] + self.surface.shape[1] - 1

    @property
    def warming(self) -> pd.DataFrame:
        """Members by years from 1850, in K above each member's own mean of 1850-1900."""
        yearly = (self.surface[:, :-1] + self.surface[:, 1:]) / 2
        table = pd.DataFrame(
            yearly, columns=range(self.next_year - yearly.shape[1], self.next_year)
        )
        above = table.sub(table[list(PRE_INDUSTRIAL)].mean(axis=1), axis=0)
        return above.loc[:, PRE_INDUSTRIAL[0] :]


class _Resumed(FAIR):
    """FaIR with energy balance models that are given, and not made again from their seeds."""

    def _make_ebms(self) -> None:
        pass


def run_history(calibration: Calibration, species_file: Path) -> Run:
    """Set the ensemble up, and run it to the end of its history."""
    for name, unit in calibration.units.items():
        if unit != (wanted := desired_emissions_units.get(name, unit)):
            raise InputError(
                f"'outlook.warming.history' has {name} in {unit}. Give it in {wanted}."
            )
    properties = read_properties(species_file)[1]
    configs = _species_configs(calibration.parameters, properties, species_file)
    ensemble = Ensemble(calibration, properties, configs, _energy_balance(calibration))
    start = Run(ensemble, {}, np.zeros((len(calibration.parameters), 1)))
    return advance(start, calibration.emissions.to_numpy()[:, None])


def advance(run: Run, emissions: Floats) -> Run:
    """Go on with emissions of (year, member, emitted species). One member may stand for all."""
    for first in range(0, len(emissions), STRETCH):
        run = _advance(run, emissions[first : first + STRETCH])
    return run


def _advance(run: Run, emissions: Floats) -> Run:
    ensemble, calibration = run.ensemble, run.ensemble.calibration
    years = range(run.next_year, run.next_year + len(emissions) + 1)
    model = _allocated(ensemble.properties, len(run.surface), years)
    for name, values in ensemble.species_configs.items():
        model.species_configs[name].data[:] = values
    model.ebms = _energy_balance_over(ensemble, run.surface.shape[1] - 1, len(years))

    model.emissions.loc[{"specie": calibration.driven_by("emissions")}] = emissions[:, None]
    for name in calibration.driven_by("forcing"):  # FaIR scales only what it calculates
        scale = model.species_configs["forcing_scale"].sel(specie=name).data
        forcing = np.outer(calibration.natural_forcing.loc[years, name], scale)
        model.forcing.loc[{"specie": name}] = forcing[:, None]

    start = run.state or {"concentration": ensemble.species_configs["baseline_concentration"]}
    for name in _STOCKS:
        getattr(model, name).data[0, 0] = start.get(name, 0)
    model.gas_partitions.data[0] = start.get("gas_partitions", 0)
    # FaIR starts its noisy forcing from the sum over species, and has no other use for that sum.
    model.forcing.data[0] = 0
    model.forcing.data[0, 0, :, 0] = start.get("stochastic_forcing", 0)
    with np.errstate(invalid="ignore"):  # FaIR floors methane's lifetime after taking its log
        model.run(progress=False)

    state = {
        name: getattr(model, name).data[-1, 0].copy() for name in (*_STOCKS, "stochastic_forcing")
    }
    state["gas_partitions"] = model.gas_partitions.data[0]
    return Run(ensemble, state, np.hstack([run.surface, model.temperature.data[1:, 0, :, 0].T]))


def _allocated(properties: dict[str, dict[str, object]], members: int, years: range) -> FAIR:
    model = _Resumed(ch4_method="thornhill2021")
    model.define_time(years[0], years[-1], 1)
    model.define_scenarios(["only"])
    model.define_configs(list(range(members)))
    model.define_species(list(properties), properties)
    model.allocate()
    return model


def _species_configs(
    parameters: pd.DataFrame, properties: dict[str, dict[str, object]], species_file: Path
) -> Arrays:
    """Return the species' defaults, overridden by columns such as `forcing_scale[CH4]`."""
    model = _allocated(properties, len(parameters), range(2))
    model.fill_species_configs(species_file)
    for column, values in parameters.items():
        name, _, species = column.removesuffix("]").partition("[")
        if name in model.climate_configs:
            continue
        if name not in model.species_configs or (species and species not in properties):
            raise InputError(f"'outlook.warming.parameters': FaIR has no '{column}'. Remove it.")
        cells = model.species_configs[name].loc[{"specie": species} if species else {}]
        cells.data.T[...] = values.to_numpy()
    return {name: values.data for name, values in model.species_configs.items()}


def _energy_balance(calibration: Calibration) -> Arrays:
    """Return each member's yearly step, and its noise as (member, year, layer)."""
    table = calibration.parameters
    layers = {name: table.filter(like=name).to_numpy(float) for name in _LAYERED}
    models = [
        EnergyBalanceModel(
            **{name: values[row] for name, values in layers.items()},
            **{name: float(member[name]) for name in SCALARS},
            stochastic_run=bool(member["stochastic_run"]),
            seed=int(member["seed"]),
            n_timesteps=NATURAL_UNTIL + 1 - calibration.emissions.index[0],
        )
        for row, member in enumerate(table.to_dict("records"))
    ]
    names = ("eb_matrix_d", "forcing_vector_d", "stochastic_d")
    with warnings.catch_warnings():  # as FaIR does: rounding leaves covariances slightly uneven
        warnings.filterwarnings("ignore", "covariance is not", RuntimeWarning)
        return {name: np.stack([getattr(model, name) for model in models]) for name in names}


def _energy_balance_over(ensemble: Ensemble, first: int, count: int) -> dict[str, xr.DataArray]:
    arrays = dict(ensemble.energy_balance)
    arrays["stochastic_d"] = arrays["stochastic_d"][:, first : first + count].swapaxes(0, 1)
    # A stored array comes back in another order in memory, which would move the last digit.
    return {name: xr.DataArray(np.ascontiguousarray(values)) for name, values in arrays.items()}
