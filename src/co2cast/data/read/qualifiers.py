"""Columns that change what the numbers mean: scales, and marks of estimates and projections.

`UNIT_MULT` and `PowerCode Code` hold powers of ten. `Scale`, `Multiplier` and any column of words
such as `Millions` hold factors. Another column that seems to scale, or to mark projections, stops
the run.

These are left out of the clean table, so that no model trains on them:

- every year after that under `Estimates Start After` or `Latest actual`;
- values with the status `forecast` or `projection`, or `F` under `OBS_STATUS` or `OBS_FLAG`;
- values with the status `estimate`, the flag `E` or `F`, or a period such as `2024e`, but only
  after the series' last unmarked value. So a series that is estimated throughout stays whole;
- every scenario but the historical, in an IAMC table or beside a `Historical` one.

Provisional values are data, and a zero that is flagged as missing (M, L, O, Q) is a gap. Where
another file has an observed value, it takes an estimate's place.
"""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from co2cast.core.errors import InputError
from co2cast.core.text import fold, letters
from co2cast.data.read.columns import Layout
from co2cast.data.read.dates import is_period
from co2cast.data.read.roles import power_of
from co2cast.data.read.values import MISSING

ABSENT, OBSERVED, ESTIMATED, PROJECTED = -1, 0, 1, 2

_WORDS = {ESTIMATED: r"(fao )?estimate[ds]?|est\.?", PROJECTED: "forecast(ed|s)?|project(ed|ions?)"}
_LETTERS = {ABSENT: "[mloq]", ESTIMATED: "[bdp]?[ef]p?"}
_OF_ONE_PERIOD = r"y(\d{4}[\dqm]*)f"  # the flags of one column, as in Y2020F
_YES_OR_NO = "(?i)true|false|yes|no|[yn01]?"
_SCALING = r"scal(e$|ing|ar)|multipl|unitmult|magnitude|divisor|powercode"
_ESTIMATING = r"estimat|forecast|project(ed|ion)|actual|observed|historic"


def check_understood(layout: Layout) -> None:
    """Refuse a column that seems to scale the numbers or to mark projections, and is unused."""
    table, scalable = layout.table, [] if "scale" in layout.by_row else layout.unused
    for j in layout.unused + layout.values:
        key, remedy = table.keys[j], ""
        if j in scalable and re.search(_SCALING, key):
            remedy = "Write it like 1000 or Millions, and name it with `columns.scale`"
        elif re.search(_ESTIMATING, key) and not is_period(table.header[j]):
            dated = re.search("from|start|after|since|until|year", key)
            if all(re.fullmatch(_YES_OR_NO, x) or (dated and is_period(x)) for x in table.cells(j)):
                remedy = "Keep the observed values with `where` or `last_year`"
        if remedy:
            raise InputError(
                f"{table.name}: column {table.heading(j)} seems to change what the numbers mean."
                f" {remedy}. To pass over it, list it under `columns.ignore`."
            )


def powers(layout: Layout) -> NDArray[np.int64]:
    """Return each row's power of ten. One that its unit already names is not applied twice."""
    table, scale, unit = layout.table, layout.by_row.get("scale"), layout.by_row.get("unit")
    if scale is None:
        return np.zeros(0, np.int64)
    found = [power_of(cell, table.keys[scale]) for cell in table.cells(scale)]
    if None in found:
        row = table.body.index[table.codes(scale) == found.index(None)][0]
        raise InputError(f"{table.place(row, scale)} is no scale. Write it like 1000 or Millions.")
    by_row = np.array(found)[table.codes(scale)]
    if unit is not None:
        named = [power_of(cell.partition(" ")[0]) for cell in table.cells(unit)]
        by_row[by_row == np.array(named)[table.codes(unit)]] = 0
    return by_row


def standings(
    layout: Layout, cells: pd.DataFrame, written: list[str], years: NDArray, scenarios: bool
) -> NDArray[np.int8]:
    """Say how each cell stands, by all that the table says of its row, its period and itself.

    `written` and `years` go by period. `scenarios` says that those are projections.
    """
    table, row, period = layout.table, cells["row"].to_numpy(), cells["period"].to_numpy()
    suffixes = [re.sub(r"^\d{4}|[][() ]", "", text) for text in written]  # as in 2025e
    found = np.array([*map(_standing, suffixes), OBSERVED], np.int8)[period]
    labels = [j for label, j in layout.by_row.items() if not label.startswith("column")]
    for j in set(table.filled) - {*layout.values, *labels}:
        key, texts = table.keys[j], table.cells(j)
        if key == "scenario" and scenarios:
            said = [OBSERVED if fold(text).startswith("hist") else PROJECTED for text in texts]
        else:
            said = [_standing(text, key) if len(text) < 20 else OBSERVED for text in texts[:999]]
        if any(said) and len(said) == len(texts):
            by_cell = np.array(said, np.int8)[table.codes(j)][row]
            if one := re.fullmatch(_OF_ONE_PERIOD, key):
                by_cell *= np.array([letters(x).lstrip("y") == one[1] for x in written])[period]
            found = np.where((by_cell > np.maximum(found, 0)) | (found == OBSERVED), by_cell, found)
    for j in layout.having("last"):
        last = table.body[j].str.replace(r"\W", "", regex=True).str.extract(r"([12]\d{3})")[0]
        if (wrong := last.isna() & ~table.body[j].str.lower().isin(["0", *MISSING])).any():
            raise InputError(f"{table.place(wrong.idxmax(), j)} is no year. Write it like 2023.")
        last = last.astype(float)  # a row that gives none takes the usual year
        found[years[period] > last.fillna(last.median()).to_numpy()[row]] = PROJECTED
    return found


def estimates(standing: NDArray[np.int8], order: pd.Series, series: list[NDArray]) -> NDArray:
    """Mark projections, and estimates that continue a series past its last observed value."""
    last = order.where(standing == OBSERVED).groupby([*map(pd.Series, series)]).transform("max")
    return (standing == PROJECTED) | ((standing == ESTIMATED) & (order > last).to_numpy())


def _standing(cell: str, key: str = "flag") -> int:
    """Read a status. Letters count only as flags, and F, which may be final, only in SDMX."""
    text, official = fold(cell), key in ("obsstatus", "obsflag")
    if official and re.fullmatch("[bdp]?f", text):
        return PROJECTED
    coded = official or re.fullmatch(f"flag(codes)?|{_OF_ONE_PERIOD}", key)
    forms = [*_WORDS.items(), *(_LETTERS.items() if coded else [])]
    return next((n for n, form in forms if re.fullmatch(f"({form})( values?)?", text)), OBSERVED)
