"""The tables of one file: which sheets or packed files join a study, and under which names.

Sheets that continue each other are joined. They are a dimension if they give different values for
the same place and period.

A sheet that cannot be read, or that `where` does not fit, is left out with a note. So is one at
odds with the main sheet in frequency or places, if no `variables` are given. The main sheet is the
response's, or else the largest. A fault stops the run only if the sheet is asked for by name, or
has the header of a sheet that is read and so may continue its series.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from co2cast.config.reading import Reading
from co2cast.core.errors import InputError, listing
from co2cast.core.places import UNNAMED
from co2cast.core.text import SEPARATOR, fold, letters
from co2cast.data.choices import best_matches
from co2cast.data.merge import KEYS, merge
from co2cast.data.read.dates import is_period, kind
from co2cast.data.read.grid import read_grids
from co2cast.data.read.indicators import UNTITLED, Indicator
from co2cast.data.read.observations import Observations, observe
from co2cast.data.read.publishers import HEADERLESS
from co2cast.data.read.table import HEADER_WITHIN, find_table, with_header
from co2cast.data.read.where import UnmatchedError


@dataclass
class Sheet:
    """A grid's observations, or why it has none. `header` has its headers that are no periods."""

    name: str
    outcome: Observations | InputError | None = None
    header: set[str] = field(default_factory=set)


def read_file(
    path: Path,
    reading: Reading,
    wanted: Collection[str] = (),
    content: bytes | None = None,
    response: str | None = None,
) -> list[Observations]:
    """Read every table in a file. With `wanted` names, other indicators are not read."""
    reading = _sheet_from_where(reading)
    sheets: list[Sheet] = []
    notes: list[str] = []
    for grid in read_grids(path, reading, content):
        notes += grid.notes
        if not grid.cells.size:
            continue
        sheets.append(sheet := Sheet(grid.sheet or grid.name))
        try:
            table = find_table(with_header(grid, HEADERLESS))
            if table is not None and not table.body.empty:
                sheet.header = {letters(cell) for cell in table.header if not is_period(cell)}
                sheet.outcome = observe(grid, table, reading, wanted)
        except InputError as error:
            sheet.outcome = error
    if not (found := _chosen(sheets, wanted, response)):
        if errors := [sheet.outcome for sheet in sheets if isinstance(sheet.outcome, InputError)]:
            raise max(errors, key=lambda error: _progress(error, list(reading.where)))
        raise InputError(
            f"{path.name} holds no table of data. It needs a header within the first"
            f" {HEADER_WITHIN} rows, with years or dates in it or in a column under it, then rows"
            " of numbers, separated by commas, semicolons or tabs."
        )
    found[0].notes[:0] = notes
    return found


def _sheet_from_where(reading: Reading) -> Reading:
    """`where: {sheet: Totals}` is `sheet: Totals`."""
    where = dict(reading.where)
    for key in where:
        if fold(key) == "sheet" and len(where[key]) == 1:
            return reading.model_copy(update={"sheet": where.pop(key)[0], "where": where})
    return reading


def _progress(error: InputError, headers: list[str]) -> int:
    """Count the headers of `where` that a table had. The furthest is likely the one meant."""
    lacks = error.lacks if isinstance(error, UnmatchedError) else None
    return [*headers, lacks].index(lacks) + (lacks is None)


def _chosen(
    sheets: list[Sheet], wanted: Collection[str], response: str | None
) -> list[Observations]:
    """Return the tables that can be joined. The first one's notes name the sheets left out.

    A sheet's fault stops the run only if the sheet is asked for by name, or if it has the header of
    a sheet that is read, and so may continue its series.
    """
    if not wanted and sum(not isinstance(x.outcome, UnmatchedError | None) for x in sheets) > 1:
        _set_aside(sheets, response or "")
    good = [(x.header, x.outcome) for x in sheets if isinstance(x.outcome, Observations)]
    if not good:
        return []
    names = [*wanted, response or ""]
    found = [table for _, table in good]
    found = _name_sheets(found, names) if len(sheets) > 1 else found
    continued = [
        header
        for (header, _), table in zip(good, found, strict=True)
        if any("sheet" not in item.picks for item in table.indicators)
    ]
    unmatched, unread, reasons = [], [], []
    for sheet in sheets:
        if isinstance(error := sheet.outcome, UnmatchedError):
            unmatched.append(repr(sheet.name))
        elif isinstance(error, InputError):
            if sheet.header in continued or fold(sheet.name) in map(fold, names):
                raise InputError(f"{error} Or choose another `sheet`.")
            unread.append(repr(sheet.name))
            reasons.append(f"not read: {error}".removesuffix("."))
        elif error is None:
            unread.append(repr(sheet.name))
    lacks = {"row that `where` picks": unmatched, "table that can be read": unread}
    notes = [f"left out, with no {lack}: {listing(x)}" for lack, x in lacks.items() if x]
    found[0].notes[:0] = notes + reasons
    return found


def _set_aside(sheets: list[Sheet], response: str) -> None:
    """Give an error to each sheet that is at odds with itself, or with the main one."""
    tables = []
    for sheet in sheets:
        if isinstance(table := sheet.outcome, Observations):
            try:
                if not len(table.values):
                    reasons = (fault for _, fault in table.faults)
                    raise InputError(next(reasons, f"There are no numbers in {table.name}."))
                merge([table])
                tables.append((sheet, table))
            except InputError as error:
                sheet.outcome = error

    def weight(table: Observations) -> tuple[bool, int]:
        return bool(response and best_matches(table.indicators, response)), len(table.values)

    main = max((table for _, table in tables), key=weight, default=None)
    for sheet, table in tables if main else []:
        assert main is not None
        places = [set(each.places["country"]) for each in (main, table)]
        if kind(table.periods[0]) != kind(main.periods[0]) or (
            {UNNAMED} in places and max(map(len, places)) > 1
        ):
            sheet.header = {sheet.name}  # it continues no other
            sheet.outcome = InputError(
                f"{table.name} has another frequency or other places than {main.name}."
            )


def _name_sheets(tables: list[Observations], wanted: Collection[str]) -> list[Observations]:
    """Make the sheet a dimension of the indicators that sheets do not simply continue."""
    sheets = [table for table in tables if table.sheet]
    if not any(len(table.values) or table.faults for table in sheets):
        return tables
    cells = pd.concat(map(_labelled, sheets)).drop_duplicates([*KEYS, "value"])
    cells = cells.drop_duplicates([*KEYS, "sheet"])
    apart = set(cells.loc[cells.duplicated(KEYS), "indicator"])
    units = {(fold(item.code), item.unit) for table in sheets for item in table.indicators}
    codes = pd.Series([code for code, unit in units if unit], dtype=object)
    apart |= set(codes[codes.duplicated()]) if len(sheets) > 1 else set()
    # Numbers with no name of their own go by their sheet's, if the study or the publisher does so.
    titles = [*wanted, *(item.title for table in sheets for item in table.offered if item.nameless)]
    if {fold(table.sheet) for table in sheets} & {*map(fold, titles)}:
        apart.add(UNTITLED)

    def renamed(table: Observations) -> Observations:
        def name(item: Indicator) -> Indicator:
            return (
                _on_sheet(item, table.sheet) if table.sheet and fold(item.code) in apart else item
            )

        return replace(
            table,
            indicators=[*map(name, table.indicators)],
            offered=[*map(name, table.offered)],
            faults=[(name(item), fault) for item, fault in table.faults],
        )

    return [*map(renamed, tables)]


def _on_sheet(item: Indicator, sheet: str) -> Indicator:
    """Name an indicator apart from its like on other sheets."""
    code, variable, name = (
        sheet if fold(text) in (UNTITLED, fold(sheet)) else sheet + SEPARATOR + text
        for text in (item.code, item.variable, item.name)
    )
    picks = {"sheet": sheet, **item.picks}
    return replace(item, code=code, variable=variable, name=name, picks=picks)


def _labelled(table: Observations) -> pd.DataFrame:
    """Return a table's values under labels that other tables share."""
    values, codes = table.values, [fold(item.code) for item in table.indicators]
    labels = {
        "country": table.places["country"].to_numpy()[values["place"]],
        "indicator": pd.Index(codes)[values["indicator"]],
        "period": pd.Index(table.periods)[values["period"]],
    }
    return pd.DataFrame(labels | {"value": values["value"].to_numpy(), "sheet": table.sheet})
