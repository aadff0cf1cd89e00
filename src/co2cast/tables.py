"""Result tables on disk: CSV or Parquet, by the file's ending.

A spreadsheet runs a CSV cell that starts with = + - or @ as a formula. Such text is stored behind
an apostrophe, which `read_table` takes off again.
"""

import csv
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

Tables = Mapping[str, pd.DataFrame]

# Columns that hold text even where it looks like a number.
TEXT_COLUMNS = (
    *("country", "region", "period", "origin", "model", "term", "variable", "indicator"),
    *("name", "unit", "source", "vintage", "file", "sha256", "note", "group", "target", "scenario"),
)

_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
_QUOTED = re.compile(r'[",\r\n]')
_LARGE, _BLOCK_CELLS = 100_000, 2_000_000


def to_csv_text(table: pd.DataFrame) -> str:
    """Return the table as CSV that a spreadsheet opens without running any of it."""
    return _substitute(table, _FORMULA, "'").to_csv(index=False, lineterminator="\n")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Save a table without its index."""
    if path.suffix == ".parquet":
        table.to_parquet(path, index=False)
    elif table.size < _LARGE:
        path.write_text(to_csv_text(table), encoding="utf-8")
    else:
        with path.open("wb") as file:
            write_numbers(table, file)


def write_numbers(table: pd.DataFrame, file: IO[bytes]) -> None:
    """Write floats and labels as CSV, several times as fast as pandas. 1.0 is written as 1."""
    columns = [_prepared(cells) for _, cells in table.items()]
    file.write(to_csv_text(table.head(0)).encode())
    height = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, len(table), height):
        cells = [column.slice(start, height).cast(pa.string()) for column in columns]
        lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
        file.write(("\n".join(lines.to_numpy(zero_copy_only=False)) + "\n").encode())


def write_tables(tables: Tables, paths: Mapping[str, Path]) -> None:
    """Save each table at the path of its name, in which a slash is an underscore."""
    for name, table in tables.items():
        write_table(table, paths[name.replace("/", "_")])


def read_table(path: Path, text: Iterable[str] = TEXT_COLUMNS) -> pd.DataFrame:
    """Load what `write_table` saved. Only an empty cell is missing, so `NA` stays text.

    The columns named in `text` are text even where they look like numbers. But a table that starts
    with `period`, or `country` and `period`, and has only numbers after that, is one of variables.
    Users name those, so their names say nothing of their type.
    """
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    table = _read_csv(path, set(text))
    keys = ["country", "period"] if table.columns[0] == "country" else ["period"]
    if list(table.columns[: len(keys)]) == keys:
        named = table.select_dtypes("object").drop(columns=keys, errors="ignore")
        with suppress(ValueError):
            table[list(named)] = named.astype(float)
    return _substitute(table, _GUARD, "")


def read_tables(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    """Load several tables, each under its file's name without the ending."""
    return {path.stem: read_table(path) for path in paths}


def stack(tables: Mapping[Any, pd.DataFrame], *keys: str) -> pd.DataFrame:
    """Put tables under each other, with their labels in the first columns, named by `keys`."""
    return pd.concat(tables, names=keys).reset_index(level=keys).reset_index(drop=True)


def _read_csv(path: Path, text: set[str]) -> pd.DataFrame:
    """Arrow reads floats exactly, and several times as fast as pandas. It must guess no dates."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        names = next(csv.reader(file), [])
    cells = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(use_threads=False, block_size=2**24),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return pd.DataFrame({name: _typed(cells[name], name in text) for name in names})


def _typed(cells: pa.ChunkedArray, is_text: bool) -> np.ndarray:
    for kind in () if is_text or not len(cells) else (pa.int64(), pa.float64(), pa.bool_()):
        with suppress(pa.ArrowInvalid):
            cells[:20].cast(kind)  # which fails sooner
            cells = cells.cast(kind)
            break
    values = cells.to_pandas(use_threads=False)
    return (values.mask(values.isna()) if cells.null_count else values).to_numpy()


def _prepared(cells: pd.Series) -> pa.Array:
    if pd.api.types.is_float_dtype(cells):
        return pa.array(cells)
    codes, labels = pd.factorize(cells)
    guarded = (_FORMULA.sub("'", x) if isinstance(x, str) else str(x) for x in labels)
    quoted = ['"' + x.replace('"', '""') + '"' if _QUOTED.search(x) else x for x in guarded]
    return pa.DictionaryArray.from_arrays(codes, pa.array(quoted, pa.string()), mask=codes < 0)


def _substitute(table: pd.DataFrame, pattern: re.Pattern[str], replacement: str) -> pd.DataFrame:
    def edit(cell: object) -> object:
        return pattern.sub(replacement, cell) if isinstance(cell, str) else cell

    table = table.copy()
    for name in table.select_dtypes(["object", "string", "category"]):
        edits = {cell: edit(cell) for cell in table[name].dropna().unique() if edit(cell) != cell}
        if edits:
            table[name] = table[name].astype(object).replace(edits)
    return table.rename(columns=edit)
