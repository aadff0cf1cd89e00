"""From a study's files to its clean table, with what is known of each variable and country.

A variable with a bad cell stops a study that uses it or lists it under `variables`. Any other study
leaves it out, with a note. `co2cast read` stops at any bad cell, unless `--only` passes over it.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.config.data import Data
from co2cast.config.reading import Reading
from co2cast.config.split import Split
from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.text import fold
from co2cast.core.unit_parsing import parse_unit
from co2cast.data.choices import best_matches, find_variables, no_values, own_variables
from co2cast.data.inventory.add_up import add_up
from co2cast.data.limits import MAX_CELLS, check_file
from co2cast.data.merge import ESTIMATES, Dataset, merge
from co2cast.data.quality import unit_jumps
from co2cast.data.read.indicators import UNTITLED
from co2cast.data.read.observations import Observations
from co2cast.data.read.units import carbon_warning
from co2cast.data.read.where import UnmatchedError
from co2cast.data.sheets import read_file
from co2cast.files import sha256, verify

# Beside the response, a jump is told if this share of the countries have it. In one of two hundred,
# it is more often a fuel that starts from nearly nothing than a change of unit.
WIDESPREAD = 0.05


@dataclass(frozen=True)
class Cleaned:
    """The tables that `co2cast.data.study` describes, and what the user should be told.

    `notes` has the weightiest first. `estimates` counts those that were left out of `clean`, as
    country, variable, estimates, and first_estimate.
    """

    clean: pd.DataFrame
    variables: pd.DataFrame
    countries: pd.DataFrame
    notes: list[str]
    estimates: pd.DataFrame = field(default_factory=pd.DataFrame)


def clean_data(
    data: Data,
    copies: Mapping[str, Path | pd.DataFrame] | None = None,
    response: str | None = None,
    uses: Callable[[str], bool] = lambda _: True,
    absent: Sequence[str] = (),
    split: Split | None = None,
) -> Cleaned:
    """Read a study's files. `copies` says where to find any that are not at their own path.

    A pandas table among them is read as it would be from a CSV file.
    A variable that cannot be read is left out with a note, unless the study `uses` it. One that no
    file holds stays empty if there are `absent` files, which could not be had, and is no response.
    With `split` the response is the sum of an inventory's cells, which are variables too.
    """
    tables, files = read_files(data, copies or {}, response, split)
    added = add_up(tables, data, response, split)
    tables, data = added.tables, added.data
    left_out = _spoilt(tables, data.variables, response, uses)
    offered = [item for table in tables for item in table.offered] if absent else []
    held = {
        name: asked
        for name, asked in data.variables.items()
        if not absent or name == response or best_matches(offered, asked)
    }
    empty = [name for name in data.variables if name not in held]
    dataset = joined(tables, held, data.aggregates, response)
    if data.variables:
        chosen = find_variables(dataset.indicators, held, tables)
    else:
        chosen = own_variables(dataset.indicators, response)
        chosen = {
            k: j for k, j in chosen.items() if fold(dataset.indicators[j].code) not in left_out
        }
    for key in ("units", "notes"):
        if unknown := next((x for x in getattr(data, key) if x not in [*chosen, *empty]), None):
            raise InputError(f"`{key}` names '{unknown}', no variable. {suggest(unknown, chosen)}")

    dataset, estimates = _without_estimates(dataset, chosen, response)
    clean = _pivot(dataset, chosen)
    if response in chosen and not any(data.reading(x).keep_estimates for x in data.paths()):
        _refuse_future(clean, response)
    variables = _describe(dataset, chosen, files, data)
    names, warnings = dataset.countries.set_index("country")["name"], {}
    for name, unit in zip(chosen, variables["unit"], strict=True):
        jumps = unit_jumps(clean, name, names, 0 if response in (None, name) else WIDESPREAD)
        warnings[name] = f"{jumps} {carbon_warning(unit)}".strip()
    variables["note"] = (variables["note"] + " " + list(warnings.values())).str.strip()
    notes = [f"{name}: {text}" for name, text in warnings.items() if text and uses(name)]
    notes = [*added.notes, *notes, *left_out.values(), *dataset.notes]
    countries = dataset.countries[dataset.countries["country"].isin(clean["country"].unique())]
    cleaned = Cleaned(clean, variables, countries, notes, estimates)
    cleaned = _with_empty(cleaned, empty, data, absent) if empty else cleaned
    about = cleaned.variables[["unit", "variable", "indicator", "name"]].to_numpy()
    cleaned.variables["quantity"] = [parse_unit(*row).dump() for row in about]
    if added.cells:
        cleaned.variables["cell"] = cleaned.variables["variable"].map(added.cells).fillna("")
    return cleaned


def _without_estimates(
    dataset: Dataset, chosen: Mapping[str, int], response: str | None
) -> tuple[Dataset, pd.DataFrame]:
    """Return the observed values, and how many estimates each country and variable had."""
    marked, labels = dataset.values["estimate"], dataset.labels
    spans = dataset.values[marked].groupby(["indicator", "country"])["period"].agg(["size", "min"])
    variables = pd.DataFrame({"variable": list(chosen), "indicator": list(chosen.values())})
    spans = variables.merge(spans.reset_index())
    counted = {
        "country": np.array(labels["country"], object)[spans["country"]],
        "variable": spans["variable"],
        "estimates": spans["size"],
        "first_estimate": np.array(labels["period"], object)[spans["min"]],
    }
    if marked.any():
        dataset = replace(dataset, values=dataset.values[~marked])
        held = set(dataset.values["indicator"].unique())
        if not held or (response and response in chosen and chosen[response] not in held):
            raise InputError(f"All values of '{response or listing(chosen)}' are {ESTIMATES}.")
    return dataset, pd.DataFrame(counted)


def _refuse_future(clean: pd.DataFrame, response: str) -> None:
    """Stop at projections that a file does not mark. Years that have not begun give them away.

    Where the observed years end is not guessed. The clock decides only whether to stop, and data
    that passes once always will.
    """
    periods = clean["period"][clean[response].notna()].unique()
    last = max((int(period[:4]) for period in periods), default=0)
    if last > date.today().year:
        raise InputError(
            f"'{response}' has values up to {last}, so some are projections that its file does not"
            " mark. Set `last_year` to the last year that was observed, or `keep_estimates: true`"
            " to take them all for data."
        )


def _with_empty(cleaned: Cleaned, empty: list[str], data: Data, absent: Sequence[str]) -> Cleaned:
    """Add the variables that only an absent file could have held."""
    files = listing(Path(path).name for path in absent)
    reason = f"No file holds it, and {files} could not be had, so it has no values."
    variables = cleaned.variables.set_index("variable").reindex(list(data.variables), fill_value="")
    for name in empty:
        asked, note = data.variables[name], f"{data.notes.get(name, '')} {reason}".strip()
        about = {"indicator": asked, "name": asked, "unit": data.units.get(name, ""), "note": note}
        variables.loc[name, list(about)] = list(about.values())
    clean = cleaned.clean.reindex(columns=["country", "period", *data.variables])
    notes = [f"{listing(empty)}: {reason}", *cleaned.notes]
    return replace(cleaned, clean=clean, variables=variables.reset_index(), notes=notes)


def read_files(
    data: Data,
    copies: Mapping[str, Path | pd.DataFrame],
    response: str | None,
    split: Split | None = None,
) -> tuple[list[Observations], list[tuple[str, str]]]:
    """Return all tables, and for each its file's name and checksum.

    A key of the whole block, and `split`, pass over a column that a file lacks, if another has it.
    """
    tables, files = [], []
    lacking: Counter[str] = Counter()
    for name in data.paths():
        path, reading = copies.get(name, Path(name)), data.reading(name)
        if isinstance(path, pd.DataFrame):
            path, content = Path(name), _as_csv(path)
            checksum = hashlib.sha256(content).hexdigest()
            keys = {"decimal": reading.decimal or "point", "encoding": "utf-8"}
            reading = reading.model_copy(update=keys)
        else:
            check_file(path)
            verify(path, data.checksums(name))
            checksum, content = sha256(path), None
        found, wanted = None, reading.only or data.variables.values()
        if split:
            summed = {"sum_over": [*split.columns, *reading.sum_over]}
            reading = reading.model_copy(
                update=summed | {"country": reading.country or split.country}
            )
        while found is None:
            unnamed = (
                split and response not in data.variables and split.columns[0] in reading.sum_over
            )
            try:
                found = read_file(
                    path, reading, reading.only if unnamed else wanted, content, response
                )
            except UnmatchedError as error:
                if not error.lacks or name not in (sharing := _sharing(data, split, error.lacks)):
                    raise
                lacking[error.lacks] += 1
                if lacking[error.lacks] == len(sharing):
                    raise
                reading = _without_column(reading, error.lacks)
        offered = [item for table in found for item in table.offered] if reading.only else []
        if unknown := [asked for asked in reading.only if not best_matches(offered, asked)]:
            raise InputError(f"`only`: {no_values(unknown[0], found)}")
        tables += found
        files += [(path.name, checksum)] * len(found)
    return tables, files


def _sharing(data: Data, split: Split | None, header: str) -> list[str]:
    """Return the files that have a column from the keys of the whole block, and not their own."""
    if split and header in split.columns:
        return data.paths()
    keys = [key for key in ("where", "without", "sum_over") if header in getattr(data, key)]
    same = attrgetter(*keys or ["files"])
    return [name for name in data.paths() if keys and same(data.reading(name)) == same(data)]


def _without_column(reading: Reading, header: str) -> Reading:
    """Return the keys that hold for a file that lacks a column."""
    where, without = (
        {k: v for k, v in x.items() if k != header} for x in (reading.where, reading.without)
    )
    summed = [each for each in reading.sum_over if each != header]
    return reading.model_copy(update={"where": where, "without": without, "sum_over": summed})


def _as_csv(table: pd.DataFrame) -> bytes:
    """Write a table's numbers in full. An index of unnamed whole numbers is not data."""
    labelled = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)
    return table.to_csv(index=labelled, lineterminator="\n").encode()


def _spoilt(
    tables: Sequence[Observations],
    variables: Mapping[str, str],
    response: str | None,
    uses: Callable[[str], bool],
) -> dict[str, str]:
    """Return a note on each indicator with a fault, by folded code, unless one is needed."""
    faults = [pair for table in tables for pair in table.faults]
    offered = [item for table in tables for item in table.offered] if faults else []
    asked = list(variables.values()) if variables or not response else [response]
    needed = {fold(offered[j].code) for name in asked for j in best_matches(offered, name)}
    for item, fault in faults:
        if fold(item.code) in needed or (not variables and uses(item.variable)):
            raise InputError(fault)
    return {fold(item.code): f"left out the unused '{item.code}': {text}" for item, text in faults}


def joined(
    tables: Sequence[Observations],
    variables: Mapping[str, str],
    aggregates: Sequence[str] = (),
    response: str | None = None,
) -> Dataset:
    """Merge the tables, provided that one has a value. Places are named as the response's are."""
    if not any(len(table.values) for table in tables):
        faults = (InputError(fault) for table in tables for _, fault in table.faults)
        raise next(faults, None) or no_values(next(iter(variables.values()), None), tables)
    asked = variables.get(response or "") or next(iter(variables.values()), response or "")
    leading = [
        j for j, table in enumerate(tables) if asked and best_matches(table.indicators, asked)
    ]
    return merge(tables, aggregates, leading)


def read_strictly(path: Path, reading: Reading, wanted: Sequence[str]) -> tuple[Dataset, list[str]]:
    """Read one file outside a study, and say how it is laid out.

    Any fault is an error, unless it is on one sheet of several and nothing was asked for.
    """
    tables = read_file(path, reading, wanted)
    faults = [fault for table in tables for _, fault in table.faults]
    if faults and (wanted or len(tables) == 1):
        raise InputError(faults[0])
    dataset = joined(tables, {name: name for name in wanted})
    if missing := [name for name in wanted if not best_matches(dataset.indicators, name)]:
        raise no_values(missing[0], tables)
    dataset.notes[:0] = [f"left out a series: {fault}" for fault in faults]
    layouts = {
        layout: listing((table.name for table in tables if table.layout == layout), most=1)
        for layout in dict.fromkeys(table.layout for table in tables)
    }
    return dataset, [f"{names}: read with {layout}" for layout, names in layouts.items()]


def _pivot(dataset: Dataset, chosen: Mapping[str, int]) -> pd.DataFrame:
    values = dataset.values
    width = len(dataset.labels["period"])
    row, pairs = pd.factorize(
        values["country"].astype(np.int64) * width + values["period"], sort=True
    )
    if len(pairs) * len(dataset.indicators) > MAX_CELLS:
        raise InputError(
            f"The clean table would pass {MAX_CELLS:,} cells. Choose fewer `variables`."
        )
    cells = np.full((len(dataset.indicators), len(pairs)), np.nan)
    cells[values["indicator"], row] = values["value"]
    labels = {
        "country": dataset.countries["country"].to_numpy()[pairs // width],
        "period": np.array(dataset.labels["period"], object)[pairs % width],
    }
    return pd.DataFrame(labels | {variable: cells[j] for variable, j in chosen.items()})


def _describe(
    dataset: Dataset, chosen: Mapping[str, int], files: Sequence[tuple[str, str]], data: Data
) -> pd.DataFrame:
    rows = []
    for variable, position in chosen.items():
        item = dataset.indicators[position]
        origins = dict.fromkeys(files[j] for j in dataset.tables[position])
        rows.append(
            {
                "variable": variable,
                "indicator": item.code,
                "name": variable if fold(item.name) == UNTITLED else item.name,
                "unit": data.units.get(variable, item.unit),
                "source": item.source,
                "vintage": item.vintage,
                "file": "; ".join(name for name, _ in origins),
                "sha256": "; ".join(checksum for _, checksum in origins),
                "note": f"{data.notes.get(variable, '')} {dataset.splices[position]}".strip(),
            }
        )
    return pd.DataFrame(rows)
