"""Which cells of a table are numbers, and what labels each of them. One function a layout.

The labels are period; code, name, series and region (of a place); indicator, title and unit;
source and vintage.
"""

import re
from dataclasses import dataclass, field

import pandas as pd

from co2cast.config.data import Columns
from co2cast.data.countries import mostly_countries
from co2cast.data.dates import is_period
from co2cast.data.period_columns import period_cells
from co2cast.data.roles import HEADERS, columns_for
from co2cast.data.table import Table
from co2cast.data.text import fold
from co2cast.data.values import is_text
from co2cast.errors import InputError, listing, suggest

_PLACES = {"code", "name", "series"}


@dataclass(frozen=True)
class Layout:
    """The columns of numbers, with labels that change down the rows or along those columns."""

    description: str
    values: list[int]
    by_row: dict[str, pd.Series]
    by_column: dict[str, list[str]] = field(default_factory=dict)


def arrange(table: Table, columns: Columns) -> tuple[Layout, list[int]]:
    """Return the table's layout, and the columns with content that it does not use."""
    roles = _configured_roles(table, columns)
    if across := [j for j, cell in enumerate(table.header) if is_period(cell)]:
        taken = across
    else:
        periods, taken = period_cells(table, roles.pop("period", None))
    free = [j for j in table.body if j not in taken and (table.body[j] != "").any()]
    _add_known_roles(table, roles, free)
    spare = [j for j in free if j not in roles.values() and not _counts_rows(table, j)]
    if across:
        layout = _periods_across(table, roles, spare, across)
    else:
        layout = _periods_down(table, roles, spare, periods)

    used = {cells.name for cells in layout.by_row.values()} | set(layout.values)
    unused = [j for j in free if j not in used and not _counts_rows(table, j)]
    for j in unused:
        if not table.header[j] and not is_text(table.body[j]):
            row = (table.body[j] != "").idxmax()
            raise InputError(
                f"{table.place(row, j)}: {table.body.loc[row, j]!r:.60} has no header. Name the"
                " column, or put quotes around cells that hold the separator."
            )
    return layout, unused


def _periods_across(
    table: Table, roles: dict[str, int], spare: list[int], across: list[int]
) -> Layout:
    """A row for each series and a column for each period, as the World Bank has it."""
    for j in spare:
        among_periods = across[0] < j < across[-1] and re.match(r"\d", table.header[j])
        if among_periods or re.match(r"\W*[12]\d{3}(?![-–\d])", table.header[j]):
            raise InputError(
                f"{table.name}: the header {table.heading(j)} is not a period. Write it like"
                f" {table.heading(across[0])}."
            )
    words = _find_place(table, roles, [j for j in spare if is_text(table.body[j])])
    if words and not _PLACES & roles.keys():
        roles["series" if "indicator" in roles else "indicator"] = words[0]
    periods = {"period": [table.header[j] for j in across]}
    return Layout("a column for each period", across, _labels(table, roles), periods)


def _periods_down(
    table: Table, roles: dict[str, int], spare: list[int], periods: pd.Series
) -> Layout:
    """Choose among the layouts that have a row for each period."""
    remarks = columns_for("remark", table.keys)
    words = [j for j in spare if j not in remarks and is_text(table.body[j])]
    numbers = [j for j in spare if j not in remarks + words and table.header[j]]
    words = _find_place(table, roles, words)
    if not _PLACES & roles.keys():
        if "indicator" not in roles and words and periods.duplicated().any():
            roles["indicator" if "value" in roles else "series"] = words[0]
        elif (
            "value" not in roles
            and "indicator" in roles
            and table.keys[roles["indicator"]] == "series"
        ):
            roles["series"] = roles.pop("indicator")  # as in series,year,co2

    labels = _labels(table, roles) | {"period": periods}
    value = [roles["value"]] if "value" in roles else []
    if "indicator" in roles:
        return _long(table, value or numbers, labels)
    numbers = sorted(numbers + value)
    if not _PLACES & roles.keys() and mostly_countries(table.header[j] for j in numbers):
        return _countries_across(table, numbers, labels)
    return _indicators_across(table, numbers, labels)


def _long(table: Table, numbers: list[int], labels: dict[str, pd.Series]) -> Layout:
    """A row for each number, as the EIA and the World Bank's API have it."""
    if len(numbers) > 1:
        raise InputError(
            f"{table.name} has a column of indicators and several of numbers"
            f" ({listing(map(table.heading, numbers))}). Choose one with `columns.value`."
        )
    return Layout("a row for each value", numbers, labels)


def _countries_across(table: Table, numbers: list[int], labels: dict[str, pd.Series]) -> Layout:
    """A row for each period and a column for each country."""
    across = {"name": [table.header[j] for j in numbers], "unit": [table.units[j] for j in numbers]}
    return Layout("a column for each country", numbers, labels, across)


def _indicators_across(table: Table, numbers: list[int], labels: dict[str, pd.Series]) -> Layout:
    """A row for each country and period, and a column for each indicator."""
    titles = [table.header[j] for j in numbers]
    # DataBank heads a column `Population, total [SP.POP.TOTL]`.
    coded = [re.fullmatch(r"(.+) \[([A-Z]{2,}(?:\.\w+){2,})\]", title) for title in titles]
    across = {
        "indicator": [found[2] if found else t for found, t in zip(coded, titles, strict=True)],
        "title": [found[1] if found else t for found, t in zip(coded, titles, strict=True)],
        "unit": [table.units[j] for j in numbers],
    }
    if len(numbers) > 1 and "unit" in labels and labels["unit"].nunique() == 1:
        del labels["unit"]  # nothing says which of the columns it is the unit of
    labels.pop("title", None)
    return Layout("a column for each indicator", numbers, labels, across)


def _configured_roles(table: Table, columns: Columns) -> dict[str, int]:
    roles = {}
    folded = [fold(cell) for cell in table.header]
    for role, header in columns.model_dump(exclude_none=True).items():
        if fold(header) not in folded:
            raise InputError(
                f"{table.name} has no column '{header}', which `columns.{role}` names."
                f" {suggest(header, filter(None, table.header))}"
            )
        roles[role] = folded.index(fold(header))
    if "country" in roles:
        j = roles.pop("country")
        roles["name" if mostly_countries(table.body[j].unique()) else "series"] = j
    return roles


def _add_known_roles(table: Table, roles: dict[str, int], free: list[int]) -> None:
    """Give the roles that are still open to columns with known headers."""
    settled = {"period", "remark", *roles, *(_PLACES if _PLACES & roles.keys() else ())}
    for role in HEADERS:
        if role in settled or (role == "series" and _PLACES & roles.keys()):
            continue
        unclaimed = (j for j in columns_for(role, table.keys) if j not in roles.values())
        if suited := [j for j in unclaimed if j in free and _suits(role, table, j)]:
            roles[role] = suited[0]


def _suits(role: str, table: Table, j: int) -> bool:
    """A column of numbers called `plant` or `units` is data, not a label."""
    if role not in ("unit", "source", "region", "series") or table.keys[j] == "uniqueid":
        return True
    return is_text(table.body[j]) or table.body[j].str.contains("[A-Za-z%]").mean() > 0.5


def _find_place(table: Table, roles: dict[str, int], words: list[int]) -> list[int]:
    """Look for a column of places under an unknown header. Return the other columns of words."""
    if "name" not in roles and "series" not in roles:
        regions = [roles.pop("region")] if "region" in roles and "code" not in roles else []
        countries = [j for j in regions + words if mostly_countries(table.body[j].unique())]
        if countries or regions:
            roles["name" if countries else "series"] = (countries or regions)[0]
    return [j for j in words if j not in roles.values()]


def _labels(table: Table, roles: dict[str, int]) -> dict[str, pd.Series]:
    return {role: table.body[j] for role, j in roles.items() if role not in ("value", "period")}


def _counts_rows(table: Table, j: int) -> bool:
    """Say whether this is the nameless first column of row numbers that R and pandas write."""
    return j == 0 and not table.header[0] and bool(table.body[0].str.isdigit().all())
