"""The table inside a grid: its header, its body, and the titles and footnotes around it.

Titles, footnotes, rows that start with `#` and rows of totals over time are not data, and a note
names them. Lines such as `Source: EIA` give the source, vintage and unit, but one that is a
sentence credits nobody. A unit of mass may also stand in a title or in the corner cell. It is then
that of every row with none of its own, but with several columns of indicators it is that of none.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.places import mostly_countries
from co2cast.core.text import fold, letters, split_unit
from co2cast.data.read.cells import TEXT
from co2cast.data.read.dates import is_period
from co2cast.data.read.grid import Grid
from co2cast.data.read.roles import main_role
from co2cast.data.read.units import stated_unit
from co2cast.data.read.values import MISSING, is_number

HEADER_WITHIN = 100

REMARK = r"(?i)(#|\*|©|//|[-=_]{3}|(data )?sources?\b|(foot)?notes?(\b|seq)|data from|last updated)"
# `#1 Boiler` is a name, but `#2002` a row that is put out of use.
_NUMBERED = r"# ?\d{1,3}(?![\d/.-])"
_TOTAL = r"(?i)((grand |sub)?totals?|sum|average|mean):?$"
_CREDITS = {
    "source": "data source|sources?|data from database",
    "vintage": "last updated(?: date)?|updated|vintage",
    "coverage": "geographical coverage(?: of table)?",
    "overall": "units?(?: of measure)?",
}
_SENTENCE = r"(?i).*\b(is|are|was|were|ha(s|ve)|includes?)\b"


@dataclass(frozen=True)
class Table:
    """`header`, `units` and the columns of `body` go by position. `body` keeps row numbers.

    `lines` has the text of the titles, the header, the first row and the remarks. `captions` are
    columns made from those lines, and `levels` those of an outline, such as sector and subsector.
    """

    name: str
    header: list[str]
    units: list[str]
    body: pd.DataFrame
    credit: dict[str, str]
    notes: list[str]
    lines: list[str]
    captions: tuple[int, ...] = ()
    levels: tuple[int, ...] = ()

    @cached_property
    def keys(self) -> list[str]:
        """The headers without case, spaces or punctuation."""
        return [letters(cell) for cell in self.header]

    @cached_property
    def filled(self) -> list[int]:
        return [j for j, cells in self.body.items() if (cells != "").any()]

    @cached_property
    def _factorized(self) -> Callable[[int], tuple[NDArray[np.intp], pd.Index]]:
        body = self.body
        return cache(lambda j: pd.factorize(body[j]))

    @property
    def sdmx(self) -> bool:
        return "obsvalue" in self.keys

    def cells(self, j: int) -> list[str]:
        """Return a column's distinct cells, which `codes` numbers."""
        return self._factorized(j)[1].tolist()

    def codes(self, *columns: int) -> NDArray[np.int64]:
        """Give each row a number that stands for its cells in these columns."""
        key, size = np.zeros(len(self.body), np.int64), 1
        for codes, cells in map(self._factorized, columns):
            if size * len(cells) >= 2**62:
                key, size = pd.factorize(key)[0], len(key)
            key, size = key * len(cells) + codes, size * len(cells)
        return key

    def count(self, *columns: int) -> int:
        """Count the combinations of cells that occur."""
        alone = len(columns) == 1
        return len(self._factorized(*columns)[1] if alone else pd.unique(self.codes(*columns)))

    def column(self, header: str) -> int:
        """Find a header, with or without what ends it in brackets."""
        bare = [letters(split_unit(cell)[0]) for cell in self.header]
        key = letters(header)
        for sought, cells in [(header, self.header), (key, self.keys), (key, bare)]:
            if sought and sought in cells:
                return cells.index(sought)
        words = (cell for cell in self.header if cell and not cell[0].isdigit())
        raise InputError(f"{self.name} has no column '{header}'. {suggest(header, words)}")

    def label_of(self, j: int) -> int | None:
        """Return the column that spells out this one's codes, as SDMX has it."""
        if self.keys[j] + "label" in self.keys:
            return self.keys.index(self.keys[j] + "label")
        ids = [bool(re.fullmatch("[A-Z0-9_]+|[a-z0-9_]+", x)) for x in self.header[j : j + 2]]
        return j + 1 if ids == [True, False] and (self.sdmx or self.header[j].isupper()) else None

    def place(self, row: int, column: int) -> str:
        return f"{self.name}, row {row}, column {self.heading(column)}"

    def heading(self, column: int) -> str:
        return f"{self.header[column]!r:.60}" if self.header[column] else str(column + 1)

    def with_column(self, column: int | str, cells: pd.Series | str) -> "Table":
        """Replace the column at a position, or add one under a header."""
        body, new = self.body.copy(deep=False), [column] if isinstance(column, str) else []
        body[len(self.header) if new else column] = pd.Series(cells, body.index, TEXT)
        return replace(self, header=self.header + new, units=[*self.units, ""], body=body)

    def without(self, rows: pd.Series, reason: str = "") -> "Table":
        notes = [f"left out {rows.sum():,} rows {reason}"] if reason and rows.any() else []
        return replace(self, body=self.body[~rows], notes=self.notes + notes)


def with_header(grid: Grid, known: Mapping[str, str]) -> Grid:
    """Give a header to numbers that follow comments: the last comment, if it fits them.

    `known` has other headers, by a pattern for the comments and the first row.
    """
    rows = grid.cells.iloc[:HEADER_WITHIN].to_numpy().tolist()
    top = len(list(takewhile(lambda cells: cells[0].startswith("#"), rows)))
    first = [cell for cells in rows[top : top + 1] for cell in cells if cell]
    if not (top and first and all(map(is_number, first))):
        return grid
    text = "\n".join(fold(_line(cells)) for cells in rows[: top + 1])
    headers = [header.split(",") for signs, header in known.items() if re.search(signs, text)]
    last = _line(rows[top - 1]).lstrip("# ")
    for header in [*headers, re.split(r", | {2,}", last), last.split()]:
        if len(header) == len(first) and "period" in map(main_role, header):
            cells = grid.cells.copy()
            cells.iloc[top - 1] = header + [""] * (cells.shape[1] - len(header))
            return replace(grid, cells=cells)
    return grid


def find_table(grid: Grid) -> Table | None:
    """Return the grid's table, if some row is a header with periods in it or under it."""
    head = grid.cells.iloc[: HEADER_WITHIN + 3].to_numpy().tolist()
    ranks = {i: rank for i in range(len(head[:HEADER_WITHIN])) if (rank := _rank(head, i))}
    if not ranks:
        return None
    top = max(ranks, key=ranks.__getitem__)
    if top + 1 in ranks and all(map(mostly_countries, head[top : top + 2])):
        top += 1  # the same countries twice, as in the Global Carbon Budget
    header = [" ".join(cell.split()) for cell in head[top]]
    below = head[top + 1] if top + 1 < len(head) else []
    dated = [j for j, cell in enumerate(header) if is_period(cell)]
    under_periods = {below[j] for j in dated if below}
    unit = stated_unit(*under_periods) if len(under_periods) == 1 else ""
    has_units = bool(unit) if under_periods else _is_units(below)
    units = [cell.strip("()[] ") for cell in below] if has_units else [""] * len(header)
    if grid.units and len(header) - len(grid.units) in (2, 3):  # after entity, code and year
        units[-len(grid.units) :] = grid.units

    body, remarks, totals = _strip(grid.cells.iloc[top + 1 + has_units :], head[top], grid.name)
    titles = _titles(grid, head[:top])
    credit, unread = _credit(titles | remarks)
    corner = _corner(header, below, dated)
    stated = filter(None, map(stated_unit, [unit, *titles.values(), corner]))
    name, bracket = split_unit(corner if dated else "")
    credit.setdefault("overall", next(stated, "" if main_role(name) else bracket))
    notes = [f"read as titles or remarks, not as data: row {listing(unread)}"] if unread else []
    notes += [f"left out as totals: row {listing(totals)}"] if totals else []
    # The last period may come again under a caption, as of growth rates.
    again = (j for before, j in pairwise(dated[2:]) if header[j] == header[before])
    if (end := next((j for j in again if top and any(head[top - 1][j:])), None)) is not None:
        notes.append(f"left out as summaries of earlier columns: column {end + 1} and the rest")
    lines = [*titles.values(), *map(_line, head[top : top + 2]), *remarks.values()]
    return Table(grid.name, header[:end], units[:end], body.iloc[:, :end], credit, notes, lines)


def _corner(header: list[str], below: list[str], dated: list[int]) -> str:
    """Return the cell over the rows' labels, which may be a title, as in `Output (bn)`.

    The labels stand on the left or, where the columns are reversed, on the right.
    """
    if dated:
        outside = header[: dated[0]] or header[: dated[-1] : -1]
        return next(filter(None, outside), "")
    last = max(j for j, cell in enumerate(header) if cell)
    reverse = below and is_period(below[last]) and not is_period(below[0])
    return header[last] if reverse and mostly_countries(header[:last]) else header[0]


def _rank(rows: list[list[str]], i: int) -> tuple[int, int] | None:
    """Rank a row as the header, by the roles that it names and then by its width."""
    cells = [cell for cell in rows[i] if cell]
    if not cells or any(map(_is_value, cells)):
        return None
    roles = [main_role(cell) for cell in rows[i]]
    named = set(roles) - {None}
    width = max(j for j, cell in enumerate(rows[i], 1) if cell)
    if periods := sum(map(is_period, cells)):
        return (len(named), width) if periods > 1 or named - {"period", "value"} else None
    # A row of one cell is a title, unless it stands to the right of a nameless period column.
    for column, role in enumerate(roles):
        below = [row[column] for row in rows[i + 1 : i + 5] if row[column]][:3]
        dated = [is_period(cell) for cell in below]
        if role == "period" and len(cells) > 1 and re.search(r"\d", "".join(below)):
            return len(named) + 1 + dated[0], width
        if len(dated) > 1 and all(dated[-2:]) and (len(cells) > 1 or column < width - 1):
            return len(named), width
    return None


def _titles(grid: Grid, rows: list[list[str]]) -> dict[int, str]:
    """Return the lines above the header, provided that none is a row of data."""
    for row, cells in zip(grid.cells.index, rows, strict=False):
        if cells[0].startswith("#"):
            continue
        if any(map(is_period, cells)) and any(map(_is_value, cells)):
            raise InputError(
                f"{grid.name}, row {row} looks like data, but the header is in row"
                f" {grid.cells.index[len(rows)]}. Keep one table in a file or sheet."
            )
    return dict(zip(grid.cells.index, map(_line, rows), strict=False))


def _is_units(row: list[str]) -> bool:
    """Say whether the row under the header has words only, and not in the first column alone."""
    words = [cell for cell in row if fold(cell) not in MISSING]
    data = any(
        is_number(cell) or is_period(cell) or re.match(r"\d+[-/.]\d", cell) for cell in words
    )
    return any(row[1:]) and bool(words) and not data and not re.match(REMARK, row[0])


def _strip(
    body: pd.DataFrame, header: list[str], name: str
) -> tuple[pd.DataFrame, dict[int, str], list[int]]:
    """Take out empty rows, repeated headers, remarks and totals over time."""
    filled = np.zeros(len(body), int)
    for column in body:
        filled += (body[column] != "").to_numpy(bool)
    first = body[next(j for j in body if header[j] or (body[j] != "").any())]
    alone = (filled == 1) & (first != "").to_numpy(bool)
    footer = np.arange(len(body)) > min(
        np.flatnonzero((filled > 0) & ~alone).max(initial=-1), _end_of_numbers(body)
    )
    marked = first.str.match(REMARK) | first.str.match(_TOTAL) | (first == header[first.name])
    suspect = alone | (footer & (filled > 0)) | (marked & (first != "")).to_numpy(bool)

    keep, remarks, totals = filled > 0, {}, []
    positions = np.flatnonzero(suspect)
    times = [j for j, cell in enumerate(header) if main_role(cell) == "period"]
    for position, cells in zip(positions, body.iloc[positions].to_numpy().tolist(), strict=True):
        row, line, when = body.index[position], _line(cells), "".join(cells[j] for j in times)
        comment = line.startswith("#") and (alone[position] or not re.match(_NUMBERED, line))
        if comment or (re.match(REMARK, line) and not any(map(_is_value, cells))):
            remarks[row] = line
        elif alone[position] and _is_unsplit_row(line, header):
            raise InputError(
                f"{name}, row {row}: {line!r:.60} is all in one cell. Separate its columns as in"
                " the other rows."
            )
        elif footer[position] and not (is_period(line) or is_number(line)):
            remarks[row] = line
        elif re.match(_TOTAL, first.iloc[position]) and times and not re.search(r"\d", when):
            totals.append(row)
        elif cells != header:
            continue
        keep[position] = False
    return (body if keep.all() else body[keep]), remarks, totals


def _is_unsplit_row(line: str, header: list[str]) -> bool:
    """Say whether a lone cell ends in a number, and has no words or as many parts as a row."""
    parts = re.split(r"[;,|\t]\s*", line)
    like_a_row = " " not in "".join(parts) or len(parts) >= sum(map(bool, header))
    dated = " " in line and is_period(parts[-1])  # as a credit is
    return len(parts) > 1 and is_number(parts[-1]) and like_a_row and not dated


def _is_value(cell: str) -> bool:
    return is_number(cell) and not is_period(cell)


def _end_of_numbers(body: pd.DataFrame) -> int:
    """Return the position before a last block of words, which an empty row or a remark opens."""
    end = len(body)
    for position in reversed(range(len(body))[-HEADER_WITHIN:]):
        cells = body.iloc[position].tolist()
        short = [cell for cell in cells[1:] if len(cell) < 25]  # the first may number a footnote
        if any(map(is_period, cells)) or any(re.match(r"[-+−(.]?\d", cell) for cell in short):
            break
        if not any(cells) or re.match(REMARK, _line(cells)):
            end = position - 1
    return end


def _line(cells: list[str]) -> str:
    return ", ".join(cell for cell in cells if cell)


def _credit(margin: dict[int, str]) -> tuple[dict[str, str], list[int]]:
    """Return what lines such as `Source: EIA` say, and the rows of the other lines."""
    credit, unread = {}, []
    for row, line in margin.items():
        for key, words in _CREDITS.items():
            found = re.fullmatch(rf"(?i)[#\s]*(?:{words})\s*[:,][:,\s]*(\S.*)", line)
            if found and not re.match(_SENTENCE, found[1]):
                credit[key] = found[1]
                break
        else:
            unread += [row] if line else []
    return credit, unread
