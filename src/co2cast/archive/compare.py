"""How a rebuilt table differs from the archived one.

Numbers are the same to within 1e-9 of each, or 1e-12 of their column's median size. A change is
given in per cent of the larger value.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.core.errors import listing
from co2cast.tables import read_table

TOLERANCE = 1e-9  # of a number's size. Another processor rounds the last digits otherwise
NOISE = 1e-12  # of the median size in a column: what rounding leaves of a zero


def difference(archived: Path, rebuilt: Path) -> str | None:
    """Say how two tables differ, unless it is by rounding alone."""
    try:
        old, new = read_table(archived), read_table(rebuilt)
    except ValueError as error:
        return f"cannot be read as a table ({error})"
    if list(old) != list(new):
        lost, gained = [c for c in old if c not in new], [c for c in new if c not in old]
        said = [f"lost {listing(lost)}"] * bool(lost) + [f"gained {listing(gained)}"] * bool(gained)
        return f"its columns have {' and '.join(said) or 'another order'}"
    if len(old) != len(new):
        return f"has {len(new):,} rows, where the archive has {len(old):,}"
    gaps = pd.DataFrame({name: _gaps(old[name], new[name]) for name in old})
    if not (count := int((gaps > 0).sum().sum())):
        return None
    said = [f"{count:,} of {gaps.size:,} cells differ, in {listing(gaps.columns[gaps.any()])}"]
    sizes = gaps.to_numpy()
    for kind in (np.where(np.isinf(sizes), 0, sizes), np.isinf(sizes)):
        row, column = np.unravel_index(kind.argmax(), kind.shape)
        if kind[row, column]:
            size = "" if kind.dtype == bool else f"by at most {100 * kind[row, column]:.3g}%: "
            cells = f"from {_shown(old.iat[row, column])} to {_shown(new.iat[row, column])}"
            said.append(f"{size}{old.columns[column]} in row {row + 1} went {cells}")
    return "; ".join(said)


def _gaps(old: pd.Series, new: pd.Series) -> np.ndarray:
    """Return each cell's change over the larger of its two values: infinite if it has no size."""
    if old.dtype.kind not in "iuf" or new.dtype.kind not in "iuf":
        same = (old.astype(str) == new.astype(str)) | (old.isna() & new.isna())
        return np.where(same, 0, np.inf)
    before, after = old.to_numpy(float, na_value=np.nan), new.to_numpy(float, na_value=np.nan)
    sizes = np.abs(after[np.isfinite(after)])
    noise = NOISE * np.median(sizes) if sizes.size else 0
    same = np.isclose(before, after, rtol=TOLERANCE, atol=noise, equal_nan=True)
    with np.errstate(invalid="ignore"):
        change = np.abs(after - before) / np.maximum(np.abs(before), np.abs(after))
    return np.where(same, 0, np.where(np.isnan(change), np.inf, change))


def _shown(cell: object) -> str:
    if isinstance(cell, str):
        return repr(cell[:60])
    return "empty" if pd.isna(cell) else f"{cell:.12g}" if isinstance(cell, float) else str(cell)
