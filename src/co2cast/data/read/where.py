"""Keeping the rows that the key `where` picks.

It takes any column, in any letter case, and one value or a list. In the `data` block it passes over
a column that only some files have.
"""

from collections.abc import Mapping, Sequence

from co2cast.core.errors import InputError, suggest
from co2cast.core.places import place_code
from co2cast.core.text import fold
from co2cast.data.read.table import Table


class UnmatchedError(InputError):
    """`where` does not fit a table. It `lacks` a header or, if that is None, the rows."""

    def __init__(self, message: str, lacks: str | None = None, key: str = "`where`") -> None:
        super().__init__(f"{key}: {message}")
        self.lacks = lacks


def keep_rows(
    table: Table, where: Mapping[str, Sequence[str]], key: str = "`where`"
) -> tuple[Table, list[int]]:
    """Return the rows that have one of the values in each column named, and those columns."""
    columns, height = [], len(table.body)
    for header in where:
        try:
            columns.append(table.column(header))
        except InputError as error:
            raise UnmatchedError(str(error), header, key) from None
    for j, wanted in zip(columns, where.values(), strict=True):
        offered, kept = table.cells(j), []
        for text in wanted:
            found = [cell for cell in offered if fold(cell) == fold(text)] or [
                cell for cell in offered if place_code(cell) == (place_code(text) or "")
            ]
            if not found:
                among = "" if len(table.body) == height else " among the rows picked so far"
                raise UnmatchedError(
                    f"{table.name} has no '{text}' in column {table.heading(j)}{among}."
                    f" {suggest(text, filter(None, offered))}",
                    key=key,
                )
            kept += found
        table = table.without(~table.body[j].isin(kept))
    return table, columns
