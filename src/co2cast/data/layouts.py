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
from co2cast.data.roles import HEADERS, columns_for
from co2cast.data.table import Table
from co2cast.data.text import fold, letters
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
    across = [j for j, cell in enumerate(table.header) if is_period(cell)]
    roles = _named_roles(table, columns, wide=bool(across))
    spare = [
        j
        for j in range(len(table.header))
        if j not in {*roles.values(), *across} and (table.body[j] != "").any()
    ]
    if across:
        layout = _periods_across(table, roles, spare, across)
    else:
        labels = {"period": _period_cells(table, roles, spare)}
        layout = _periods_down(table, roles, spare, labels)
    unused = [j for j in spare if j not in {*roles.values(), *layout.values}]
    for j in unused:
        if not table.header[j] and not is_text(table.body[j]) and not _counts_rows(table, j):
            row = (table.body[j] != "").idxmax()
            raise InputError(
                f"{table.place(row, j)}: {table.body.loc[row, j]!r:.60} has no header. Name the"
                " column, or put quotes around cells that hold the separator."
            )
    return layout, [j for j in unused if not _counts_rows(table, j)]


def _periods_across(
    table: Table, roles: dict[str, int], spare: list[int], across: list[int]
) -> Layout:
    """A row for each series and a column for each period, as the World Bank has it."""
    for j in spare:
        if re.match(r"\W*[12]\d{3}(?![-–\d])", table.header[j]):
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
    table: Table, roles: dict[str, int], spare: list[int], labels: dict[str, pd.Series]
) -> Layout:
    remarks = columns_for("remark", [letters(cell) for cell in table.header])
    free = [j for j in spare if j not in {*roles.values(), *remarks}]
    words = [j for j in free if is_text(table.body[j])]
    numbers = [j for j in free if j not in words and table.header[j]]
    words = _find_place(table, roles, words)
    if not _PLACES & roles.keys():
        if (
            "indicator" in roles
            and "value" not in roles
            and "series" in fold(table.header[roles["indicator"]])
        ):
            roles["series"] = roles.pop("indicator")
        elif words and "indicator" not in roles and labels["period"].duplicated().any():
            roles["indicator" if "value" in roles else "series"] = words[0]
    labels = _labels(table, roles) | labels
    if "indicator" in roles:
        return _long(table, [roles["value"]] if "value" in roles else numbers, labels)
    numbers = sorted(numbers + ([roles["value"]] if "value" in roles else []))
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
    """A row for each country and period and a column for each indicator, as in Our World in Data."""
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


def _named_roles(table: Table, columns: Columns, wide: bool) -> dict[str, int]:
    """Give roles to the columns that the config names, and then to those with known headers."""
    roles = {}
    folded = [fold(cell) for cell in table.header]
    for role, header in columns.model_dump(exclude_none=True).items():
        if fold(header) not in folded:
            raise InputError(
                f"{table.name} has no column '{header}', which `columns.{role}` names."
                f" {suggest(header, filter(None, table.header))}"
            )
        roles[role] = folded.index(fold(header))
    skipped = {"remark", *(("period", "value") if wide else ())}
    if "country" in roles:
        j = roles.pop("country")
        roles["name" if mostly_countries(table.body[j].unique()) else "series"] = j
        skipped |= _PLACES
    keys = [letters(cell) for cell in table.header]
    for role in HEADERS:
        if role in skipped or role in roles or (role == "series" and _PLACES & roles.keys()):
            continue
        for j in columns_for(role, keys):
            may_be_numbers = (
                role in ("unit", "source", "region", "series") and keys[j] != "uniqueid"
            )
            if j not in roles.values() and (not may_be_numbers or _has_words(table.body[j])):
                roles[role] = j
                break
    return roles


def _find_place(table: Table, roles: dict[str, int], words: list[int]) -> list[int]:
    """Look for a column of places under an unknown header. Return the other columns of words."""
    if "name" not in roles and "series" not in roles:
        regions = [roles.pop("region")] if "region" in roles and "code" not in roles else []
        countries = [j for j in regions + words if mostly_countries(table.body[j].unique())]
        if countries or regions:
            roles["name" if countries else "series"] = (countries or regions)[0]
    return [j for j in words if j not in roles.values()]


def _period_cells(table: Table, roles: dict[str, int], spare: list[int]) -> pd.Series:
    """Return the period of each row. It may be spread over columns such as year and month."""
    body, keys = table.body, [letters(cell) for cell in table.header]

    def first(j: int) -> str:
        return body.loc[(body[j] != "").idxmax(), j]

    named = [j for j in columns_for("period", keys) if j in spare]
    candidates = [roles["period"], *named] if "period" in roles else spare
    whole = [j for j in candidates if is_period(first(j))]
    if not whole and "period" not in roles:
        raise InputError(f"{table.name} has no column of periods. Name it with `columns.period`.")
    if whole and "period" in roles:
        roles["period"] = max(whole, key=lambda j: (len(first(j)) > 4, j == roles["period"]))
    cells = body[roles.setdefault("period", whole[0] if whole else 0)]
    if len(first(roles["period"])) == 4:
        parts = {keys[j]: j for j in candidates if j not in whole}
        for key, mark in [("month", "-"), ("quarter", "q"), ("week", "w"), ("period", "-")]:
            if key in parts:
                roles[key] = parts[key]
                cells = cells + mark + body[parts[key]].str.lower().str.removeprefix(mark)
                if key == "month" and "day" in parts:
                    roles["day"] = parts["day"]
                    cells = cells + "-" + body[parts["day"]]
                break
    return cells.rename(roles["period"])


def _labels(table: Table, roles: dict[str, int]) -> dict[str, pd.Series]:
    return {role: table.body[j] for role, j in roles.items() if role in HEADERS and role != "value"}


def _has_words(cells: pd.Series) -> bool:
    return is_text(cells) or bool(cells.str.contains("[A-Za-z]{2}").all())


def _counts_rows(table: Table, j: int) -> bool:
    """Say whether this is the nameless first column of row numbers that R and pandas write."""
    return j == 0 and not table.header[0] and bool(table.body[0].str.isdigit().all())
