"""Writing millions of numbers as CSV, several times faster than pandas does."""

from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from co2cast.tables import to_csv_text

_BLOCK_CELLS = 2_000_000


def write_numbers(table: pd.DataFrame, file: IO[bytes]) -> None:
    """Write columns of floats and of one-line labels. Labels are guarded by `to_csv_text`."""
    columns = [_prepared(cells) for _, cells in table.items()]
    file.write(to_csv_text(table.head(0)).encode())
    height = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, len(table), height):
        cells = [column.slice(start, height).cast(pa.string()) for column in columns]
        lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
        file.write(("\n".join(lines.to_numpy(zero_copy_only=False)) + "\n").encode())


def _prepared(cells: pd.Series) -> pa.Array:
    if pd.api.types.is_float_dtype(cells):
        return pa.array(cells)
    labels = cells.astype("category").cat
    quoted = to_csv_text(pd.DataFrame({"label": labels.categories})).split("\n")[1:-1]
    return pa.DictionaryArray.from_arrays(labels.codes.to_numpy(), quoted)
