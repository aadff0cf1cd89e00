"""Every species' emissions after the model's history, with a path for each member.

A source x joins the history h in its last year T by growth, h(T) x(t) / x(T), so that nothing
jumps and a difference of scope is kept in proportion. Land use, which can cross zero, joins by its
change, h(T) + x(t) - x(T). A source is the study's paths if it has them, and otherwise an SSP.

The cement sink is not taken off fossil CO2, as the history has it gross too. In the study's basket
of F-gases, all 23 grow alike. Ozone-depleting gases follow `ssp`, and sulphur, black and organic
carbon, NH3, NOx, CO and VOC follow `aerosols`, which the members take in turn. Volcanoes and the
sun come from the calibration. A gas that lies over 1.5 times above or below the model's is refused,
and the notes give both levels at the join.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.errors import InputError
from co2cast.core.units import warming_potential
from co2cast.outlook.answers.world import WorldEmissions
from co2cast.outlook.warming.files import FOSSIL, LAND_USE, Calibration
from co2cast.printing import number

BASKET = "F-gases"
NAMES = {FOSSIL: "fossil CO2", LAND_USE: "land use", "CH4": "methane", "N2O": "nitrous oxide"}
NAMES |= {BASKET: BASKET}
WILD = 10  # times its level, past which a gas is far outside what the model was calibrated on
WIDEST_RATIO = 1.5  # between two inventories of a gas other than CO2


def sources_of(world: WorldEmissions) -> dict[str, pd.DataFrame]:
    """Return the paths that the study has, by the model's names."""
    sources = {FOSSIL: world.fossil, LAND_USE: world.land_use, **world.gases}
    return {name: table for name, table in sources.items() if table is not None}


def future_emissions(
    calibration: Calibration,
    world: WorldEmissions,
    pathway: pd.DataFrame,
    pollution: Sequence[pd.DataFrame],
) -> Floats:
    """Return (year, member, species) for the years of `pathway` after its first.

    The members take the pathways of `pollution` in turn for their air pollutants. Past their end,
    the study's paths stay level.
    """
    last, members = calibration.emissions.iloc[-1], len(calibration.parameters)
    emissions = np.empty((len(pathway) - 1, members, len(last)))
    sources = {
        species: table
        for name, table in sources_of(world).items()
        for species in _species_in(name, calibration)
    }
    for column, (species, level) in enumerate(last.items()):
        if species in sources:
            table = _for_members(sources[species], members)
            source = table[np.minimum(pathway.index, table.columns[-1])].to_numpy().T
        elif calibration.species.at[species, "aerosol_chemistry_from_emissions"]:
            choices = np.column_stack([each[species] for each in pollution])
            source = choices[:, np.arange(members) % len(pollution)]
        else:
            source = pathway[[species]].to_numpy()
        by_change = species == LAND_USE or (source[0] <= 0).any()
        emissions[..., column] = (
            level + source[1:] - source[0] if by_change else level * source[1:] / source[0]
        )
    return emissions


def levels_at_join(
    calibration: Calibration, world: WorldEmissions
) -> Mapping[str, tuple[float, float]]:
    """Return each source's level and the history's in its last year, both in the study's unit.

    Raise InputError if a source does not go on from there, or is too far off to be the world's.
    """
    last, year, levels = calibration.emissions.iloc[-1], calibration.emissions.index[-1], {}
    for name, table in sources_of(world).items():
        if name not in NAMES:
            raise InputError(f"'outlook.warming' cannot use {name}. Give it as part of {BASKET}.")
        needed = table.reindex(columns=range(year, max(world.fossil.columns[-1], year + 1) + 1))
        if len(lacking := needed.columns[needed.isna().any()]):
            raise InputError(
                f"'outlook.warming' needs the world's {NAMES[name]} from {year} on, where the"
                f" climate model's history ends, and the study lacks {lacking[0]}. Add that year."
            )
        ours, theirs = needed[year].median(), last.get(name)
        if name in world.gases:
            theirs = _in_co2e(last[_species_in(name, calibration)], world.gwp)
            theirs /= 1000 if name == BASKET else 1  # which FaIR counts in kt
            if not 1 / WIDEST_RATIO < ours / theirs < WIDEST_RATIO:
                raise InputError(
                    f"'outlook.warming' needs all the world's {NAMES[name]}, about"
                    f" {number(theirs)} Mt CO2e in {year}, and the study has {number(ours)}."
                    " Check its unit, or take it out of 'outlook.gases'."
                )
        levels[name] = ours, theirs
    return levels


def wild_runs(calibration: Calibration, world: WorldEmissions) -> dict[str, int]:
    """Count the members whose path of a gas grows past `WILD` times its level at the join."""
    year, counts = calibration.emissions.index[-1], {}
    for name, table in {FOSSIL: world.fossil, **world.gases}.items():
        drawn = _for_members(table, len(calibration.parameters)).loc[:, year:]
        counts[name] = int((drawn.max(axis=1) > WILD * drawn[year]).sum())
    return {name: count for name, count in counts.items() if count}


def _for_members(paths: pd.DataFrame, members: int) -> pd.DataFrame:
    """Take evenly spaced paths, which are the same draws for every gas and every scenario."""
    return paths.iloc[np.arange(members) * len(paths) // members]


def _species_in(name: str, calibration: Calibration) -> list[str]:
    """The basket's gases all grow as it does, so its warming potential changes nothing."""
    kinds = calibration.species["type"]
    return list(kinds.index[kinds == "f-gas"]) if name == BASKET else [name]


def _in_co2e(masses: pd.Series, gwp: str) -> float:
    total = 0.0
    for species, mass in masses.items():
        with suppress(InputError):  # the older tables lack some minor gases
            total += mass * warming_potential(species.replace("-", ""), gwp)
    return total
