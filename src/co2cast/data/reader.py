"""From one file to observations: a country, an indicator, a period and a value each."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from co2cast.config.data import Reading
from co2cast.data.countries import identify
from co2cast.data.dates import read_periods
from co2cast.data.grid import read_grids
from co2cast.data.layouts import Layout, arrange
from co2cast.data.publishers import with_conventions
from co2cast.data.table import HEADER_WITHIN, Table, find_table
from co2cast.data.text import fold, split_unit
from co2cast.data.values import MISSING, parse_numbers
from co2cast.errors import InputError, listing

# The indicator of a table that does not say what its numbers are.
UNTITLED = "value"

PLACE = ["code", "name", "series", "region"]
ABOUT = ["indicator", "title", "unit", "source", "vintage"]

Positions = NDArray[np.int32]


@dataclass(frozen=True)
class Observations:
    """The numbers of one table.

    `values` has the columns value, row and column (where it stood), and place, indicator and
    period: positions in `places` (country, name, aggregate, region), `indicators` (indicator,
    title, unit, source, vintage) and `periods`. `offered` also holds indicators that were not
    asked for or have no value.
    """

    name: str
    layout: str
    values: pd.DataFrame
    places: pd.DataFrame
    indicators: pd.DataFrame
    periods: list[str]
    offered: list[str]
    notes: list[str]


def read_file(path: Path, reading: Reading, wanted: Collection[str] = ()) -> list[Observations]:
    """Read every table in a file. With `wanted` codes or titles, other indicators are not read."""
    found, skipped = [], []
    for grid in read_grids(path, reading):
        table = find_table(grid)
        if table is None or table.body.empty:
            skipped += [grid.name] if grid.cells.size else []
            continue
        found.append(_read_table(with_conventions(table), grid.separator, reading, wanted))
    if not found:
        raise InputError(
            f"{path.name} holds no table of data. It needs a header within the first"
            f" {HEADER_WITHIN} rows, with years or dates in it or in a column under it, then rows"
            " of numbers, separated by commas, semicolons or tabs."
        )
    found[0].notes.extend(f"found no table in {name}" for name in skipped)
    return found


def answers_to(indicator: str, title: str) -> list[str]:
    """Return the folded names by which an indicator can be asked for, the most exact first."""
    return [fold(indicator), fold(title), fold(split_unit(title or indicator)[0])]


def _read_table(
    table: Table, separator: str, reading: Reading, wanted: Collection[str]
) -> Observations:
    layout, unused = arrange(table, reading.columns)
    layout = _with_defaults(layout, table, reading)
    period_codes, periods = _periods(table, layout, reading.date_order)
    offered, rows, columns = _select(layout, wanted, len(table.body))
    row, column, value = _numbers(table, layout, rows, columns, reading.decimal, separator)
    place, places = _distinct(layout, PLACE, row, column)
    indicator, indicators = _distinct(layout, ABOUT, row, column)
    values = {
        "place": place,
        "indicator": indicator,
        "period": period_codes[row if "period" in layout.by_row else column],
        "value": value,
        "row": table.body.index.to_numpy(np.int32)[row],
        "column": np.array(layout.values, np.int32)[column],
    }
    nameless = (places[["code", "name", "series"]] == "").all(axis=1).to_numpy()
    for label, wrong in {
        "period": values["period"] < 0,
        "indicator": (indicators["indicator"] == "").to_numpy()[indicator],
        "country": nameless[place] & _has_places(layout),
    }.items():
        if wrong.any():
            cell = table.place(values["row"][wrong.argmax()], values["column"][wrong.argmax()])
            raise InputError(f"{cell} has a value but no {label}. Fill that in on every row.")

    left_out = [f"not read as data: column {listing(map(table.heading, unused))}"] if unused else []
    return Observations(
        table.name,
        layout.description,
        pd.DataFrame(values, copy=False),
        identify(places).assign(region=places["region"]),
        indicators,
        periods,
        offered,
        table.notes + left_out,
    )


def _has_places(layout: Layout) -> bool:
    return bool(layout.by_row.keys() & {"code", "name", "series"})


def _with_defaults(layout: Layout, table: Table, reading: Reading) -> Layout:
    """Add the labels that hold for the whole table, from its title rows and from the config."""
    given = reading.model_dump(include={"source", "vintage"}, exclude_none=True)
    by_row = {label: cells for label, cells in layout.by_row.items() if label not in given}
    constants = table.credit | given
    by_column = dict(layout.by_column)
    if _has_places(layout) or "name" in by_column:
        constants.pop("name", None)
    elif reading.country:
        constants["name"] = reading.country
    if "indicator" not in by_row:
        constants["indicator"] = UNTITLED
    if "unit" in constants and len(set((by_column | by_row).get("indicator", []))) > 1:
        del constants["unit"]  # nothing says which indicator it is the unit of
    for label, constant in constants.items():
        cells = by_column.get(label, [""] * len(layout.values))
        by_column[label] = [cell or constant for cell in cells]
    if reading.indicator and list(map(fold, set(by_column.get("indicator", [])))) == [UNTITLED]:
        by_column["indicator"] = by_column["title"] = [reading.indicator] * len(layout.values)
    return replace(layout, by_row=by_row, by_column=by_column)


def _periods(table: Table, layout: Layout, date_order: str | None) -> tuple[Positions, list[str]]:
    """Return the periods, and the position among them of each row or column; -1 for none."""
    if "period" in layout.by_column:
        periods = read_periods(
            layout.by_column["period"],
            date_order,
            lambda j: f"{table.name}, header of column {layout.values[j] + 1}",
        )
        return np.arange(len(periods), dtype=np.int32), periods
    cells = layout.by_row["period"]
    codes, distinct = pd.factorize(cells.mask(cells.str.lower().isin(MISSING)))
    periods = read_periods(
        list(distinct), date_order, lambda j: table.place(cells.index[codes == j][0], cells.name)
    )
    return codes.astype(np.int32), periods


def _select(
    layout: Layout, wanted: Collection[str], height: int
) -> tuple[list[str], NDArray[np.bool_], list[int]]:
    """Return the indicators on offer, and the rows and columns that hold the wanted ones."""
    down = "indicator" in layout.by_row
    codes, names = _factorize(layout.by_row if down else layout.by_column, ["indicator", "title"])
    asked = {fold(name) for name in wanted}
    keep = [not asked or not asked.isdisjoint(answers_to(*row)) for row in names.to_numpy()]
    kept = np.array(keep, bool)[codes]
    offered = [name for name in names["indicator"].unique() if name]
    if down:
        return offered, kept, list(range(len(layout.values)))
    return offered, np.ones(height, bool), list(np.flatnonzero(kept))


def _numbers(
    table: Table,
    layout: Layout,
    rows: NDArray[np.bool_],
    columns: list[int],
    decimal: str | None,
    separator: str,
) -> tuple[Positions, Positions, NDArray[np.float64]]:
    """Return the row, column and value of every chosen cell that has a value."""
    cells = [table.body[layout.values[j]] for j in columns]
    filled = [np.flatnonzero(rows & (c != "").to_numpy(bool)).astype(np.int32) for c in cells]
    row = np.concatenate([np.zeros(0, np.int32), *filled])
    column = np.repeat(np.array(columns, np.int32), [len(found) for found in filled])
    if not len(row):
        return row, column, np.zeros(0)
    value = parse_numbers(
        pd.concat(
            [c.iloc[found] for c, found in zip(cells, filled, strict=True)], ignore_index=True
        ),
        decimal,
        separator,
        lambda i: table.place(table.body.index[row[i]], layout.values[column[i]]),
    )
    present = ~np.isnan(value)
    return row[present], column[present], value[present]


def _distinct(
    layout: Layout, labels: list[str], row: Positions, column: Positions
) -> tuple[Positions, pd.DataFrame]:
    """Return each cell's position among the distinct sets of labels, in the file's order."""
    row_codes, down = _factorize(layout.by_row, labels)
    column_codes, across = _factorize(layout.by_column, labels)
    pairs = np.zeros(len(row), np.int64)
    if len(down) > 1:
        pairs += row_codes[row] * len(across)
    if len(across) > 1:
        pairs += column_codes[column]
    codes, used = pd.factorize(pairs, sort=True)
    down = down.iloc[used // len(across)].reset_index(drop=True)
    across = across.iloc[used % len(across)].reset_index(drop=True)
    return codes.astype(np.int32), down.where(down != "", across)


def _factorize(
    cells: Mapping[str, Sequence[str]], labels: list[str]
) -> tuple[NDArray[np.int64], pd.DataFrame]:
    """Number the distinct combinations of some labels. A label that is absent is empty."""
    frame = pd.DataFrame({label: cells[label] for label in labels if label in cells})
    if frame.empty:
        return np.zeros(0, np.int64), pd.DataFrame("", index=[0], columns=labels)
    codes = frame.groupby(list(frame), sort=False).ngroup().to_numpy()
    distinct = frame[~pd.Index(codes).duplicated()].astype(object).reset_index(drop=True)
    distinct = distinct.map(lambda cell: unicodedata.normalize("NFC", " ".join(cell.split())))
    return codes, distinct.reindex(columns=labels, fill_value="")
