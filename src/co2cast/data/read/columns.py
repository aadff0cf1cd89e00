"""What each column of a table is for: by the config, its publisher, its header, and its cells.

Where no header names a role, it falls to:

- country: a column that holds mostly countries. Failing that, the table is one series, `series`;
- other series: the first column of words, if periods repeat. So in `Sector,Year,co2` the sectors
  take the place of countries, and the outlook can sum them;
- period: the first column that starts with a period;
- value: the only column of numbers. Numbers with no indicator are called `value`.

A dimension tells series apart, and names them from left to right, as in `Energy | CO2`. A column
under an unknown header is one only if it tells over a tenth more rows apart, or over 20: a few
repeated rows are an error. Gases and scenarios are always kept apart.

Columns of words or codes (`Item Code`, `unit_id`) are not data. Nor is a status: a column such as
`state` that changes along a series and tells no rows apart.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from co2cast.config.reading import Columns
from co2cast.core.errors import naming
from co2cast.core.places import country_code, mostly_countries
from co2cast.core.text import letters, split_unit
from co2cast.data.read.dates import is_period
from co2cast.data.read.roles import (
    APART,
    HEADERS,
    PLACES,
    columns_for,
    heads_codes,
    matches,
    power_of,
    rank,
)
from co2cast.data.read.table import Table
from co2cast.data.read.units import stated_unit
from co2cast.data.read.values import is_text, number_share

# A column under an unknown header is a dimension if it tells this many times more rows apart, or
# this many more. Fewer repeated rows are more likely a slip.
_LEAST_SPLIT, _LEAST_ROWS = 1.1, 20
# Headers that may as well stand over a status, such as `provisional`.
_AMBIGUOUS = {"state", "code", "measure", "metric", "series"}


@dataclass
class Layout:
    """A table's columns by position: the `values`, and those that label them `by_row`.

    Labels that change along the values stand in `by_column`. Of the other `words`, `known` ones are
    `dimensions` if they tell rows apart, and `firm` ones if they vary.
    """

    table: Table
    values: list[int]
    by_row: dict[str, int]
    words: list[int]
    known: list[int]
    firm: list[int]
    description: str = ""
    by_column: dict[str, list[str]] = field(default_factory=dict)
    dimensions: list[int] = field(default_factory=list)
    parts: dict[str, int] = field(default_factory=dict)
    unused: list[int] = field(default_factory=list)

    @property
    def divisions(self) -> list[int]:
        """The columns that are added up, which `parts` has by name."""
        return [j for j in self.parts.values() if j >= 0]

    def having(self, *labels: str) -> list[int]:
        return [self.by_row[label] for label in labels if label in self.by_row]


def configured_roles(table: Table, columns: Columns) -> dict[str, int]:
    """Return the columns that the key `columns` names, by role."""
    roles = {}
    for role, header in columns.model_dump(exclude_none=True, exclude={"ignore"}).items():
        with naming(f"`columns.{role}`"):
            roles[role] = table.column(header)
    if "country" in roles:
        j = roles.pop("country")
        roles["name" if mostly_countries(table.cells(j)) else "series"] = j
    if roles.get("indicator") in columns_for("unit", table.keys):
        roles["unit"] = roles["indicator"]
    return roles


def find_roles(
    table: Table, given: dict[str, int], own: Mapping[str, str], free: list[int], picked: list[int]
) -> Layout:
    """Sort the free columns. `own` has a publisher's headers by role, and `given` goes first."""
    labels, keys = dict(given), table.keys
    stated = {j: role for j in free for role, its in own.items() if matches(its, keys[j])}
    remarks = [j for j in free if stated.get(j) == "remark" or rank("remark", keys[j])]
    free = [j for j in free if j not in [*given.values(), *remarks]]
    placed = bool(PLACES & labels.keys())
    for role in HEADERS:
        if role in ("period", "remark", "dimension", *labels) or (role in PLACES and placed):
            continue
        if role == "series" and {"name", "number"} & labels.keys():
            continue
        usual = [j for j in columns_for(role, keys) if j not in stated]
        found = [j for j in free if stated.get(j) == role] + usual
        if suited := [j for j in found if j in free and _suits(role, table, j)]:
            labels[role] = suited[0]
            free.remove(suited[0])

    firm = [j for j in free if stated.get(j) == "dimension"]
    if {"dataflow", "structure"} & {*keys} and "timeperiod" in keys:  # SDMX's come before time
        firm += [j for j in free if 0 < j < keys.index("timeperiod") and table.label_of(j - 1) != j]
    known = [j for j in free if j in [*firm, *picked] or _is_dimension(table, j)]
    words = [j for j in free if j in known or table.sdmx or heads_codes(table.header[j])]
    words = [j for j in free if j in words or is_text(table.body[j])]
    if "value" in labels or any(map(is_period, table.header)):  # the numbers stand elsewhere
        words = [j for j in free if j in words or _is_coded(table, j)]
    firm += [j for j in words if keys[j] in APART and keys[j] not in keys[:j]]
    layout = Layout(table, [j for j in free if j not in words], labels, words, known, firm)
    for j in list(words):  # units and scales are known under any header
        cells = [cell for cell in table.cells(j)[:99] if cell]
        if "unit" not in labels and all(stated_unit(cell) == cell for cell in cells):
            labels["unit"] = words.pop(words.index(j))
        elif "scale" not in labels and all(cell.isalpha() and power_of(cell) for cell in cells):
            labels["scale"] = words.pop(words.index(j))
    _find_names(table, layout)
    return layout


def drop_statuses(table: Table, layout: Layout, period: int) -> None:
    """Take the label from a column such as `state` if it only changes along one series."""
    for role, j in list(layout.by_row.items()):
        if table.keys[j] not in _AMBIGUOUS or table.sdmx or all(map(country_code, table.cells(j))):
            continue
        others = [k for k in layout.by_row.values() if k != j and is_text(table.body[k])]
        for series in (others, others + layout.words):
            if table.count(*series, period) == table.count(*series, period, j):
                if table.count(*series, j) > table.count(*series):
                    del layout.by_row[role]
                break


def find_dimensions(table: Table, layout: Layout, periods: list[int]) -> list[int]:
    """Return the fewest further columns that tell the rows apart, such as gas and sector."""
    keys = layout.having(*PLACES, "indicator", "title") + periods + layout.divisions
    about = layout.having("source", "unit")
    varying = [j for j in layout.words + about if table.count(j) > 1]
    if not varying or table.count(*keys) == len(table.body):
        return [j for j in varying if j in layout.firm]

    def likelihood(j: int) -> tuple[int, ...]:
        """Of a column of codes and one of their names, the left stays, unless it is a `Code`."""
        return not heads_codes(table.header[j]), j in layout.known, j in about, -table.count(j), -j

    count = table.count(*keys, *varying)
    for j in sorted(set(varying) - {*layout.firm}, key=likelihood):
        without = table.count(*keys, *(rest := [k for k in varying if k != j]))
        slips = 0 if j in layout.known else min(without * (_LEAST_SPLIT - 1), _LEAST_ROWS)
        if count - without <= slips:
            varying, count = rest, without
    return sorted(varying)


def _is_dimension(table: Table, j: int) -> bool:
    key = letters(split_unit(table.header[j])[0])
    # Categories may be numbered, but numbers under `gas` or `fuel` are data.
    numbered = key in ("category", "scope", "agegrp", "sector", "scenario")
    return numbered or bool(rank("dimension", key) and is_text(table.body[j]))


def _is_coded(table: Table, j: int) -> bool:
    """Say whether a column holds codes such as 1.A.2, which only start like numbers."""
    cells = table.body[j]
    return number_share(cells) < 0.5 and bool(cells.str.contains(r"\d\W?[A-Za-z]").any())


def _suits(role: str, table: Table, j: int) -> bool:
    """A column of numbers called `plant`, `units` or `scale` is data, not a label."""
    if role == "scale":
        return all(power_of(cell, table.keys[j]) is not None for cell in table.cells(j))
    if role not in ("unit", "source", "region", "series") or table.keys[j] == "uniqueid":
        return True
    return is_text(table.body[j]) or table.body[j].str.contains("[A-Za-z%]").mean() > 0.5


def _find_names(table: Table, layout: Layout) -> None:
    """Look for the names of places under other headers. Beside codes, they are those codes'."""
    labels = layout.by_row
    if table.sdmx and "code" in labels and all(map(str.isdigit, table.cells(labels["code"]))):
        labels["number"] = labels.pop("code")
    code = labels.get("code", labels.get("number"))
    if "name" in labels or ("series" in labels and code is None):
        return
    other = "region" if code is None else "series"
    others = [labels.pop(other)] if other in labels else []
    columns = others + [j for j in layout.words if code is None or j not in layout.known]
    if table.sdmx and code is not None:  # a counterpart's column has countries too
        columns = [j for j in layout.words if j == table.label_of(code)]
    names = [j for j in columns if mostly_countries(table.cells(j))]
    # The finest go first, since regions may be named after a member.
    names.sort(key=lambda j: (-table.count(j), heads_codes(table.header[j])))
    if code is not None and not names:
        names = [j for j in columns if table.count(j) == table.count(code) == table.count(code, j)]
        names = [j for j in names if j in others or table.count(code) > 1]
    if names:
        labels["name"] = names[0]
    elif others and (code is None or table.count(others[0]) > table.count(code)):
        labels["series"] = others[0]
        others = [labels.pop("code")] if "code" in labels else []
    layout.words = sorted({*layout.words, *others} - {*labels.values()})
