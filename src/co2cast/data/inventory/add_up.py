"""Putting the sum of a divided quantity in place of its rows, with its cells for the response.

Each cell becomes a variable, such as `ghg | Waste | CO2`, with its labels under `cell` in
`variables.csv`. A division of gases may also be given as a column for each gas.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from co2cast.config.breakdown import REST
from co2cast.config.data import Data
from co2cast.config.split import MOST_CELLS, Split
from co2cast.core.divisions import ALL, gas_of
from co2cast.core.errors import InputError, listing, naming
from co2cast.core.places import Places
from co2cast.core.text import SEPARATOR, fold
from co2cast.core.units import Unit
from co2cast.data.choices import best_matches, no_values
from co2cast.data.inventory.blanks import sum_of_parts
from co2cast.data.inventory.outline import is_memo, plain_labels
from co2cast.data.inventory.rows import Rows
from co2cast.data.inventory.totals import Totals, find_totals
from co2cast.data.inventory.weights import common_unit, gas_division
from co2cast.data.read.indicators import Indicator
from co2cast.data.read.observations import Observations

Belongs = Callable[[Indicator], bool]

UNDIVIDED = "Undivided"  # the label of a part that a division does not divide
_GASES = {"CO2": "CO2", "CH4": "Methane", "N2O": "Nitrous oxide", "F-gases": "F-gas"}


@dataclass
class AddedUp:
    """The tables, and the `data` block that fits them. `cells` has labels as JSON, by variable."""

    tables: list[Observations]
    data: Data
    cells: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def add_up(
    tables: Sequence[Observations], data: Data, response: str | None, split: Split | None
) -> AddedUp:
    """Sum each quantity over the columns of `sum_over`, and the response over those of `split`."""
    made, columns = AddedUp(list(tables), data), split.columns if split else []
    divided = [x for table in tables for x in table.indicators if any(x.parts.values())]
    divided += [x for table in tables for x, _ in table.faults if x.parts]
    for item in {fold(x.whole.code): x for x in divided}.values():
        if not (columns and item.parts.keys() >= {*columns}):
            asked = (k for k, name in data.variables.items() if item.whole.rank(name) is not None)
            _replace_rows(made, item.whole, next(asked, response or item.whole.variable), split)
    if split and response:
        whole = _response([x for x in divided if x.parts.keys() >= {*columns}], made, response)
        _replace_rows(made, whole, response, split, columns)
    for number, table in enumerate(made.tables):  # such as population, beside the sectors
        own = [x if any(x.parts.values()) else x.whole for x in table.indicators]
        made.tables[number] = replace(table, indicators=own)
    return made


def _response(items: list[Indicator], made: AddedUp, response: str) -> Indicator:
    """Return the one divided quantity, or the one that answers to the response's name."""
    wholes = list({fold(item.whole.code): item.whole for item in items}.values())
    asked = made.data.variables.get(response, response)
    if not wholes:
        raise no_values(made.data.variables.get(response), made.tables)
    if len(wholes) == 1 or len(best := best_matches(wholes, asked)) == 1:
        return wholes[0 if len(wholes) == 1 else best[0]]
    picks = pd.DataFrame([dict(whole.picks) for whole in wholes])
    names, remedy = listing(f"'{whole.code}'" for whole in wholes), "Name one as the `response`"
    if "sheet" in picks:
        names, remedy = f"the sheets {listing(picks['sheet'].dropna().unique())}", "Name a `sheet`"
    elif varying := list(picks.columns[picks.nunique() > 1]):
        remedy = f"Add {listing(varying)} to 'outlook.split', or to `data.sum_over` to add it up,"
        remedy += f' or pick one, as in `where: {{{varying[0]}: "{picks[varying[0]][0]}"}}`'
    raise InputError(f"'outlook.split' divides several quantities: {names}. {remedy}.")


def _replace_rows(
    made: AddedUp, whole: Indicator, variable: str, split: Split | None, kept: Sequence[str] = ()
) -> None:
    """Put a quantity's sum in place of its rows, and its cells by the divisions that are `kept`."""

    def belongs(item: Indicator) -> bool:
        return bool(item.parts) and fold(item.whole.code) == fold(whole.code)

    _narrow(made, belongs, split.country if split and kept else None)
    rows, memos = _without_memos(made.tables, belongs)
    unit, factors, weighed = common_unit(
        rows, variable, made.data.units, split.gwp if split else None
    )
    totals, told_apart = find_totals(rows, factors)
    sums, blanks = sum_of_parts(totals)
    made.notes += [f"{variable}: {note}" for note in [*blanks, *weighed, *told_apart, *memos]]

    values = rows.values.assign(value=rows.values["value"] * factors)
    values["part"] = totals.is_part[values["country"], values["cell"]]
    values["estimate"] &= values["part"]
    new = values.assign(estimate=values.groupby(["country", "time"])["estimate"].transform("any"))
    new = new.drop_duplicates(["country", "time"])
    new = new.assign(value=sums[new["country"], new["time"]], item=0).dropna(subset="value")
    items, data = [replace(whole, unit=unit.text)], _less_units_of_gases(made.data, rows, variable)
    if kept:
        labels = _cell_labels(totals, kept)
        new = pd.concat([new, _cells(values[values["part"]], labels)])
        labels = labels.drop_duplicates()
        items = _with_cells(whole, variable, _quantity(rows, whole, unit), unit, labels)
        as_json = (json.dumps(row, ensure_ascii=False) for row in labels.to_dict("records"))
        made.cells = dict(zip((item.variable for item in items[1:]), as_json, strict=True))
        data = _with_variables(data, items, weighed)
    made.data = data
    for number, table in enumerate(made.tables):
        if (gone := np.array([*map(belongs, table.indicators)], bool)).any():
            made.tables[number] = _swapped(table, gone, new[new["table"] == number], items)


def _narrow(made: AddedUp, belongs: Belongs, country: str | None) -> None:
    """Refuse bad numbers and several sheets of one file, and keep the study's country alone."""
    if faults := [text for table in made.tables for item, text in table.faults if belongs(item)]:
        raise InputError(faults[0])
    tables = {j: t for j, t in enumerate(made.tables) if any(map(belongs, t.indicators))}
    sheets = pd.Series({t.sheet: t.name.partition(", sheet '")[0] for t in tables.values()})
    if len(several := sheets[sheets.duplicated(keep=False)]):
        raise InputError(
            f"{several.iloc[0]} has the columns to add up on several sheets"
            f" ({listing(several.index)}). Name one with `sheet`."
        )
    if country:
        names = pd.concat(table.places for table in tables.values()).set_index("country")["name"]
        with naming("'country'"):
            code = Places(names.to_dict()).find(country)
        for j, table in tables.items():
            own = (table.places["country"] == code).to_numpy()[table.values["place"]]
            made.tables[j] = replace(table, values=table.values[own])


def _without_memos(tables: list[Observations], belongs: Belongs) -> tuple[Rows, list[str]]:
    """Gather the rows but those told for information, unless `where` has picked only such."""
    items = [item for table in tables for item in table.indicators if belongs(item)]
    memos = {label for item in items for label in item.parts.values() if is_memo(label)}
    if not (memos and any(memos.isdisjoint(item.parts.values()) for item in items)):
        return Rows.of(tables, belongs), []
    rows = Rows.of(tables, lambda item: belongs(item) and memos.isdisjoint(item.parts.values()))
    return rows, [f"left out, as told for information: {listing(map(repr, sorted(memos)))}"]


def _less_units_of_gases(data: Data, rows: Rows, variable: str) -> Data:
    """Take the entries that name a gas out of `units`, where the rest must name variables."""
    gases = {*map(fold, rows.labels[division])} if (division := gas_division(rows)) else set()
    gases -= {*map(fold, [variable, *data.variables])}
    units = {key: text for key, text in data.units.items() if fold(key) not in gases}
    return data.model_copy(update={"units": units})


def _with_variables(data: Data, items: list[Indicator], weighed: list[str]) -> Data:
    """Make variables of the response and its cells, and keep how its gases were weighed."""
    response, codes = items[0].variable, {item.variable: item.code for item in items}
    told = [f"{note[0].upper()}{note[1:].partition('. ')[0]}." for note in weighed]
    keys = {
        "variables": data.variables and data.variables | codes,
        "units": data.units | {response: items[0].unit},
        "notes": data.notes | {response: " ".join([data.notes.get(response, ""), *told])},
    }
    return data.model_copy(update=keys)


def _cell_labels(totals: Totals, kept: Sequence[str]) -> pd.DataFrame:
    """Return the labels of each row that is a part somewhere, in the divisions that are kept."""
    rows = totals.rows
    labels = rows.labels[list(kept)].apply(plain_labels)[totals.is_part.any(axis=0)]
    labels = labels.replace({"": UNDIVIDED, REST: f"{REST} (stated)", ALL: UNDIVIDED})
    if (count := len(labels.drop_duplicates())) > MOST_CELLS:
        raise InputError(
            f"'outlook.split' makes {count:,} cells of {rows.tables[rows.values['table'].iloc[0]]},"
            f" and the limit is {MOST_CELLS:,}. Move a column to `data.sum_over`."
        )
    return labels


def _cells(parts: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Add the parts up by cell. Their `item` counts the distinct labels from 1."""
    parts = parts.assign(
        item=parts["cell"].map(labels.groupby(list(labels), sort=False).ngroup() + 1)
    )
    groups = parts.groupby(keys := ["item", "country", "time"])
    sums = {
        "value": groups["value"].transform("sum"),
        "estimate": groups["estimate"].transform("any"),
    }
    return parts.assign(**sums).drop_duplicates(keys)


def _quantity(rows: Rows, whole: Indicator, unit: Unit) -> str:
    """Name what is added up: as its table does, or else by its gas."""
    division = gas_division(rows)
    gases = {*map(gas_of, plain_labels(rows.labels[division]))} - {""} if division else set()
    if len(gases) < 2 and "emission" in fold(whole.name) and SEPARATOR not in whole.name:
        return whole.name
    gases = gases or {gas_of(whole.name) or unit.gas}
    if len(gases) == 1 and (gas := gases.pop()) != "CO2e":
        return f"{_GASES.get(gas, gas)} emissions" if gas else whole.name
    return "Greenhouse gas emissions"


def _with_cells(
    whole: Indicator, response: str, name: str, unit: Unit, labels: pd.DataFrame
) -> list[Indicator]:
    """Describe the response and then its cells. Its code says how the gases were weighed."""
    code = f"{response}, the sum over {listing(labels)}{f' ({unit.gwp})' * bool(unit.gwp)}"
    plain = replace(whole, unit=unit.text, picks={}, terms=frozenset(), nameless=False)
    items = [replace(plain, code=code, variable=response, title=name, name=name)]
    for cell in map(SEPARATOR.join, labels.to_numpy()):
        code = response + SEPARATOR + cell
        items.append(replace(plain, code=code, variable=code, title=code, name=cell))
    return items


def _swapped(
    table: Observations, gone: np.ndarray, new: pd.DataFrame, items: list[Indicator]
) -> Observations:
    """Return a table without the indicators that are `gone`, and with `new` values of `items`."""
    kept = table.values[~gone[table.values["indicator"]]]
    kept = kept.assign(indicator=(np.cumsum(~gone) - 1)[kept["indicator"]])
    new = new.assign(indicator=new["item"] + np.count_nonzero(~gone))[list(kept)]
    indicators = [item for item, out in zip(table.indicators, gone, strict=True) if not out]
    values = pd.concat([kept, new], ignore_index=True).astype(table.values.dtypes)
    return replace(
        table, values=values, indicators=indicators + items, offered=[*table.offered, *items]
    )
