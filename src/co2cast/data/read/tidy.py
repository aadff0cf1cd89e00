"""Undoing what was done to a table for the eye, or for exchange, so that each row says it all.

Blanks in leading columns that never repeat a label mean "as above". Subtotals are then series of
their own, such as `Power total` beside `Power | Gas plants`. The same rows under several headings
get the dimension `Heading`. A group may stand twice with different numbers, but a country may not.

SDMX-CSV is read in versions 1 and 2: with codes, with a column of labels after each, or with both
in one cell. Every dimension that varies names the series by its code, as in `CO2 | _T`. The labels
name it in documents, and work under `variables` too.
"""

import re
from dataclasses import replace
from itertools import takewhile

import pandas as pd

from co2cast.core.errors import InputError, listing
from co2cast.core.places import is_aggregate, mostly_countries, place_code
from co2cast.data.read.dates import is_period
from co2cast.data.read.roles import columns_for, heads_codes, main_role, rank
from co2cast.data.read.table import Table
from co2cast.data.read.values import is_text

_LABELLED = r"^([A-Z0-9_][A-Z0-9_.@-]*):(?: (.*)|(\D.*))$"


def tidied(table: Table) -> Table:
    """Return the table with a column for each thing that it says of a row."""
    if any(re.match("(?i)obs.?value:", cell) for cell in table.header):
        table = replace(table, header=[cell.partition(":")[0] for cell in table.header])
    return _sdmx(table) if table.sdmx else _under_headings(_filled_down(table))


def _sdmx(table: Table) -> Table:
    """Split cells such as `DE: Germany`, and drop the rows that a message withdraws."""
    for j, cells in table.body.items():
        if not table.keys[j].startswith(("dataflow", "structure")) and any(
            ":" in cell for cell in table.cells(j)[:999]
        ):
            labels = cells.str.replace(_LABELLED, r"\2\3", regex=True)
            table = table.with_column(f"{table.header[j]} label", labels)
            table = table.with_column(j, cells.str.replace(_LABELLED, r"\1", regex=True))
    for key, withdrawn in [("action", "(?i)d$"), ("validto", r"\d")]:
        if key in table.keys:
            rows = table.body[table.keys.index(key)].str.match(withdrawn)
            table = table.without(rows, "that the file itself withdraws")
    # A row with no value may give a whole series' attributes. Of those, a scale must not be lost.
    bare = table.body[table.keys.index("obsvalue")] == ""
    for j in columns_for("scale", table.keys)[:1]:
        if (scaled := table.body[j] != "").any() and bare[scaled].all() and not bare.all():
            raise InputError(f"{table.name}: give {table.heading(j)} on each row with a value.")
    return table if bare.all() else table.without(bare)


def _filled_down(table: Table) -> Table:
    """Fill the blanks that mean "as above", in leading columns that never repeat a label."""
    used = table.filled
    if not (blank := table.body[used[0]] == "").any() or rank("remark", table.keys[used[0]]):
        return table

    def labels(j: int) -> bool:
        dated = main_role(table.header[j]) == "period" or is_period(table.body[j].iloc[0])
        coded = heads_codes(table.header[j])
        return not is_period(table.header[j]) and (dated or coded or is_text(table.body[j]))

    lead, filled = table.body[list(takewhile(labels, used))], list[int]()
    for i, j in enumerate(lead.columns[:-1]):
        cells, later = lead[j], lead.iloc[:, i + 1 :] != ""
        blank &= cells == ""
        # Beside a name, an empty code is only a place without one.
        coded = heads_codes(table.header[j]) or main_role(table.header[j]) == "code"
        fill = blank & later.any(axis=1) & ~(later.iloc[:, 0] & coded)
        if fill.iloc[0] or ((cells != "") & (cells == cells.shift())).any():
            break
        if fill.any():
            table, filled = table.with_column(j, cells.mask(fill).ffill()), [*filled, j]
    note = f"read blanks as 'as above' in column {listing(map(table.heading, filled))}"
    return replace(table, levels=tuple(lead), notes=[*table.notes, note]) if filled else table


def _under_headings(table: Table) -> Table:
    """Where the same rows come again under each heading, make a column of the headings."""
    used = table.filled
    if len(used) < 2 or not is_period(table.header[used[1]]):
        return table
    names = table.body[used[0]]
    bare = (table.body[used[1:]] == "").all(axis=1)
    if mostly_countries(names[~bare]):
        bare &= names.map(place_code).isna()
    rows = pd.DataFrame({"heading": names.where(bare).ffill(), "name": names})[~bare]
    if not bare.iloc[0] or rows.duplicated().any() or names[~bare].duplicated().mean() < 0.3:
        return table
    return table.with_column("Heading", rows["heading"]).without(bare)


def told_apart(table: Table, j: int, keys: list[int]) -> Table:
    """Rename a group that stands twice in column `j`: `Other (Asia)`, and `Europe (2)`."""
    body = table.body.drop_duplicates()
    names = body[j]
    other = names.str.match(r"(?i)(others?|rest)\W*$")
    group = names.map(lambda name: is_aggregate("", name) and place_code(name) != "WLD") & ~other
    if not (twice := body.duplicated(keys, keep=False) & (group | other)).any():
        return table
    names = names.mask(twice & other, names + " (" + names.where(group).ffill() + ")").fillna(names)
    count = names.groupby([names, *(body[k] for k in keys)]).cumcount() + 1
    names = names.mask(twice & (count > 1), names + " (" + count.astype(str) + ")")
    note = f"told apart rows of one name as {listing(names[twice].unique())}"
    return replace(table, body=body, notes=[*table.notes, note]).with_column(j, names)
