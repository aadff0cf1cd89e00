"""Bringing an inventory's rows to one unit. Several gases meet in CO2e.

A gas in its own mass is converted by `outlook.gwp`, unless the file's own CO2e names its
potentials. The sum is in the file's unit of CO2e, or else in CO2e at the file's largest scale.

Under `data.units`, the response's unit says what the rows are in if they have one unit or none, and
what to convert them to if their units differ. `CH4: t` gives the unit of that gas's rows.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core import gases
from co2cast.core.divisions import are_gases
from co2cast.core.errors import InputError, listing
from co2cast.core.text import fold
from co2cast.core.unit_parsing import parse_unit
from co2cast.core.units import DEFAULT_GWP, Unit, warming_potential
from co2cast.data.inventory.outline import plain_labels
from co2cast.data.inventory.rows import Rows
from co2cast.data.read.indicators import Indicator

_MASSES = {1e9: "Gt", 1e6: "Mt", 1e3: "kt"}


def gas_division(rows: Rows) -> str | None:
    """Return the division that is by gas."""
    return next((str(name) for name, cells in rows.labels.items() if are_gases(cells)), None)


def common_unit(
    rows: Rows, variable: str, given: Mapping[str, str], gwp: str | None
) -> tuple[Unit, Floats, list[str]]:
    """Return the unit of the sum, what each of the values is multiplied by, and notes.

    `given` is `data.units`, which may hold the unit of a gas by its label. That of the `variable`
    labels rows that all have the same unit, and is the one to convert to where they differ.
    """
    units, gwp = _units(rows, variable, given), gwp or DEFAULT_GWP
    target = _target(units, given.get(variable))
    mixed = len({(unit.text, unit.gas) for unit in units}) > 1
    by_gas = (division := gas_division(rows)) and plain_labels(rows.labels[division]).nunique() > 1
    factors = np.ones(len(units))
    for j, unit in enumerate(units):
        try:
            if unit.adds_up is False:
                raise InputError(f"{unit} is a ratio, which does not add up.")
            if by_gas and not (unit.gas and (unit.is_mass or unit.gas == "CO2e")):
                fault = f"{unit} is no known mass of a gas" if unit.text else "no unit is given"
                raise InputError(f"{fault}, so it cannot be added to other gases.")
            factors[j] = unit.to(target, gwp) if mixed or unit.gwp else 1
        except InputError as error:
            raise _unconverted(rows, units, j, variable, str(error)) from None
    notes, gwp_used = [], target.gwp or gwp
    if weighed := dict.fromkeys(unit.gas for unit in units if unit.needs_gwp(target)):
        each = listing(f"{gas} × {warming_potential(gas, gwp_used):g}" for gas in weighed)
        note = f"turned masses of gases into {target.text} by {gwp_used}: {each}"
        if not any(unit.gas_is_stated for unit in units):
            note += ". If they are in CO2e already, say so under `data.units`"
        notes, target = [note], replace(target, gwp=gwp_used)
    if gwp not in (DEFAULT_GWP, gwp_used) or (gwp != DEFAULT_GWP and not weighed):
        notes.append("'outlook.gwp' does not apply, since the file has weighed the gases itself")
    return target, factors[rows.values["item"]], notes


def _units(rows: Rows, variable: str, given: Mapping[str, str]) -> list[Unit]:
    """Parse each item's unit. Of its labels only the gas counts, and not `Use of N2O`."""
    division, texts = gas_division(rows), [*map(_stated, rows.items)]
    labels = pd.Series([item.parts.get(division or "", "") for item in rows.items], name=division)
    by_label = {fold(key): text for key, text in given.items() if key != variable}
    if variable in given and len({*texts}) == 1:
        stated, meant = parse_unit(texts[0]), parse_unit(given[variable])
        if division and stated.size and meant.size and stated.size != meant.size:
            raise InputError(
                f"`units` says that '{variable}' is in {meant}, and {rows.tables[0]} that it is in"
                f" {stated}. The key labels numbers and converts none: keep the file's scale."
            )
        texts = [given[variable]] * len(texts)
    units = []
    for item, text, label, plain in zip(
        rows.items, texts, labels, plain_labels(labels), strict=True
    ):
        names = [item.whole.name, item.whole.title]
        if division:
            names = [name for name in names if "CO2e" in gases.mentioned(name)]
            names.append(label if plain else f"{label} GHG")
        units.append(parse_unit(by_label.get(fold(label), text), *names))
    return units


def _stated(item: Indicator) -> str:
    """Return an item's unit, which a header such as `tCO2e` may be."""
    return item.unit or item.whole.name * (parse_unit(item.whole.name).factor is not None)


def _target(units: list[Unit], given: str | None) -> Unit:
    """Choose the file's own unit of CO2e, or else CO2e at its largest scale."""
    of_all = [unit for unit in units if unit.gas == "CO2e"]
    if len(kinds := {unit.gas for unit in units} - {""}) < 2 or kinds == {"C", "CO2"}:
        of_all = [unit for unit in units if unit.gas != "C"] or units
    size = max(unit.size or 0 for unit in of_all or units)
    own = next((unit for unit in of_all if (unit.size or 0) == size), None)
    if own is None or (own.gas == "CO2e" and not own.gas_is_stated):
        per = f" per {units[0].per}" * (units[0].per not in (None, "year"))
        mass = own.text if own and own.text else _MASSES.get(size, "t")
        own = parse_unit(f"{mass} CO2e{per * (own is None)}") if size else own or units[0]
    if given and len({unit.text for unit in units}) > 1:
        own = parse_unit(given, own.gas)
    return replace(own, gwp=own.gwp or next((unit.gwp for unit in units if unit.gwp), ""))


def _unconverted(rows: Rows, units: list[Unit], j: int, variable: str, reason: str) -> InputError:
    alike = [k for k, unit in enumerate(units) if unit == units[j]]
    label = rows.items[j].parts.get(gas_division(rows) or "", "")
    if label and len({unit.text for unit in units}) == 1:
        remedy = f"If all rows are in CO2e, say so, as in `units: {{{variable}: kt CO2e}}`. Or give"
        remedy += f' each gas its unit there, as in `"{label}": kt`'
    elif label:
        remedy = f'Correct the unit, give it as in `units: {{"{label}": kt CO2e}}`, or leave the'
        remedy += " rows out with `without`"
    else:
        remedy = "Correct the unit, or pick other rows with `where`"
    where = rows.where(rows.values[rows.values["item"].isin(alike)])
    return InputError(f"{where}{f' ({label})' * bool(label)}: {reason} {remedy}.")
