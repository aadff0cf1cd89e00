"""Numbers as people write them. One decimal mark holds for a whole table.

It is the mark under which all the cells are numbers. Thousands may be set off by the other mark,
spaces or apostrophes, and (5) is -5. Where every cell is like 1,234, `decimal` must say. Only in a
comma-separated file is 1.234 taken as it stands.

The marks in `MISSING` are gaps, and any other text among numbers is an error. Fill values such as
-999.99 are gaps too, unless the variable's other values fall at least a tenth as low.
"""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from co2cast.core.errors import InputError
from co2cast.data.read.cells import TEXT
from co2cast.data.read.workbooks import UNSAVED, UNSAVED_ADVICE

MISSING = (
    *("", ".", "..", "...", "…", "-", "--", "–", "—", ":", "x", "c", "[x]", "[c]", "[z]"),
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "n.a", "n.d.", "no data"),
    *("not available", "not applicable", "not meaningful", "no data reported", "withheld"),
)


def _pattern(decimal: str, thousands: str) -> str:
    grouped = "|".join(rf"[1-9]\d{{0,2}}([{mark}]\d{{2,3}})*[{mark}]\d{{3}}" for mark in thousands)
    return rf"[-+]?((\d+|{grouped})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"


_PATTERNS = {"point": _pattern(".", ", '"), "comma": _pattern(",", ". '")}
_PLAIN = r"-?\d+(\.\d+)?([eE][-+]?\d+)?"
_PLAINER = {r"^[−–] ?([0-9.,])|^\(([0-9.,][^()]*)\)$": r"-\1\2", "[\xa0\u2009\u202f’]": " "}
_STARTS_AS_NUMBER = r"(US)?[-+−–(<>~≈$€£¥., ]{0,3}[0-9].*|" + UNSAVED
# What instruments' files write for a gap.
_FILL_VALUES = [-float("9" * n + end) for n in range(2, 7) for end in ("", ".9", ".99", ".999")][1:]


class BadCellsError(InputError):
    """Cells that cannot be read as numbers. `wrong` marks them all; the message names the first."""

    def __init__(self, wrong: NDArray[np.bool_], message: Callable[[int], str]) -> None:
        super().__init__(message(int(wrong.argmax())))
        self.wrong, self.message = wrong, message


def is_number(cell: str) -> bool:
    """Say whether a cell is a number under either decimal mark."""
    return any(re.fullmatch(pattern, cell.replace("−", "-")) for pattern in _PATTERNS.values())


def is_text(cells: pd.Series) -> bool:
    """Say whether a column holds words: no number, and under a third that start like one."""
    doubtful = _matches(cells, _STARTS_AS_NUMBER).sum()
    if 3 * doubtful >= len(cells) or (doubtful and number_share(cells)):
        return False
    return bool(3 * doubtful < (~cells.str.lower().isin(MISSING)).sum())


def number_share(cells: pd.Series) -> float:
    """Return the share of numbers among the cells that are no gaps."""
    numbers = _matches(cells, "|".join([*_PATTERNS.values(), UNSAVED])).sum()
    return numbers / max(1, (~cells.str.lower().isin(MISSING)).sum())


def fill_values(values: NDArray[np.float64], series: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Mark values such as -999.99 in a series whose other values never fall a tenth as low."""
    suspect = np.isin(values, _FILL_VALUES)
    if not suspect.any():
        return suspect
    lowest = pd.Series(np.where(suspect, 0, values)).groupby(series).transform("min")
    return suspect & (values < 10 * lowest.to_numpy())


def parse_numbers(
    cells: pd.Series,
    decimal: str | None,
    separator: str,
    place: Callable[[int], str],
    powers: NDArray[np.int64] | None = None,
) -> NDArray[np.float64]:
    """Read cells, times ten to their `powers`, with NaN for a gap. `place` names a cell."""

    def fault(wrong: NDArray[np.bool_], problem: str) -> InputError:
        def message(i: int) -> str:
            if cells.iloc[i] == UNSAVED:
                return f"{place(i)} {UNSAVED_ADVICE}"
            return f"{place(i)}: {cells.iloc[i]!r:.60} {problem}"

        return BadCellsError(wrong, message)

    plain = _matches(cells, _PLAIN)
    text = cells if plain.all() else _tidy(cells, ~plain)
    if separator != "," or decimal == "comma" or not (plain | text.isna()).all():
        if _decimal_mark(text, decimal, separator, fault) == "comma":
            text = text.str.replace("[. ']", "", regex=True).str.replace(",", ".")
        elif not plain.all():
            text = text.str.replace("[, ']", "", regex=True)
    if powers is not None:  # added to the exponents, which rounds no digit
        digits, own = (text.str.replace(x, "", regex=True) for x in ("[eE].*", "^[^eE]*[eE]?"))
        exponents = own.replace("", "0").fillna("0").astype(float).clip(-999, 999) + powers
        text = digits + "e" + pa.array(exponents).cast(pa.string()).to_pandas().astype(TEXT)
    values = pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False)
    if np.isinf(values).any():
        raise fault(np.isinf(values), "is too large for a number.")
    return values


def _decimal_mark(
    text: pd.Series,
    given: str | None,
    separator: str,
    fault: Callable[[NDArray[np.bool_], str], InputError],
) -> str:
    """Return the mark under which every cell is a number, provided that there is just one."""
    gap = text.isna().to_numpy()
    fits = {mark: gap | _matches(text, pattern) for mark, pattern in _PATTERNS.items()}
    if (wrong := ~(fits["point"] | fits["comma"])).any():
        raise fault(wrong, "is not a number. Correct it, or empty the cell if it has no value.")
    mark = given or max(fits, key=lambda mark: fits[mark].sum())
    if not fits[mark].all():
        reason = "the key `decimal` says" if given else "the table's other numbers have"
        raise fault(~fits[mark], f"is no number with a decimal {mark}, which {reason}.")
    if not given and (doubt := _in_doubt(text, fits, mark, separator)).any():
        raise fault(
            doubt, "may have a decimal mark or a thousands mark. Set `decimal` to point or comma."
        )
    return mark


def _tidy(cells: pd.Series, unusual: NDArray[np.bool_]) -> pd.Series:
    """Bring other minus signs, spaces and digits to their plain forms, and gaps to NA."""
    text = cells[unusual]
    for pattern, plain in _PLAINER.items():
        text = text.str.replace(pattern, plain, regex=True)
    cells = cells.copy()
    cells[unusual] = text.mask(text.str.lower().isin(MISSING))
    return cells


def _in_doubt(
    text: pd.Series, fits: dict[str, NDArray[np.bool_]], mark: str, separator: str
) -> NDArray[np.bool_]:
    """Mark cells such as 1.234, unless other cells or the commas between columns settle them."""
    either = fits["point"] & fits["comma"]
    if either.all():
        return _matches(text, ".*,.*" if separator == "," else ".*[.,].*")
    # One stray 2,5 must not turn a column of 1.234 and the like into thousands.
    grouped = _matches(text, ".*,.*" if mark == "point" else r".*\..*")
    settled = (grouped & ~either).any() or grouped.sum() <= (~either).sum()
    return grouped & (not settled)


def _matches(cells: pd.Series, pattern: str) -> NDArray[np.bool_]:
    return cells.str.fullmatch(f"({pattern})").to_numpy(bool, na_value=False)
