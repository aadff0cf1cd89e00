"""A study's clean table, as the three parts read it.

`data/clean.csv` has the columns country, period and one per variable. Beside it:

- `variables.csv`: variable, indicator, name, unit, source, vintage, file, sha256, note, and
  quantity, which is the parsed unit;
- `countries.csv`: country, name, aggregate, region.

`quality.csv` is described in `data/quality.py`. Axis labels and each document's credit come from
`variables.csv`.
"""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from co2cast.core.errors import InputError, listing
from co2cast.core.places import UNNAMED, Places
from co2cast.core.units import Unit
from co2cast.data.periods import parse_periods
from co2cast.tables import read_table

LONGEST_AXIS_NAME = 40


def read_series(folder: Path, country: str | None) -> tuple[pd.DataFrame, str]:
    """Return one country's variables by period, and the country's name.

    The periods run without a break from the first value to the last, with NaN in the gaps.
    """
    countries = read_countries(folder)
    code = find_country(countries, country)
    clean = read_clean(folder)
    rows = clean[clean.pop("country") == code].astype(float)
    periods = rows.dropna(how="all").index
    rows = rows.reindex(pd.period_range(periods.min(), periods.max(), name="period"))
    return rows, country if country and code == UNNAMED else countries.loc[code, "name"]


def read_variables(folder: Path) -> pd.DataFrame:
    """Return what is known of each variable, by variable. What is unknown is an empty string."""
    return _read_text(folder / "variables.csv").set_index("variable")


def units_of(variables: pd.DataFrame) -> dict[str, Unit]:
    """Return each variable's unit, as cleaning parsed it."""
    cells = variables.reindex(columns=["unit", "quantity"]).fillna("")
    return {name: Unit.load(text, dumped) for name, text, dumped in cells.itertuples()}


def read_countries(folder: Path) -> pd.DataFrame:
    """Return name, aggregate (true or false) and region, by country code."""
    countries = _read_text(folder / "countries.csv").set_index("country")
    return countries.assign(aggregate=countries["aggregate"] == "True")


def find_country(countries: pd.DataFrame, text: str | None) -> str:
    """Return the code of the country that a key names, or of the only one.

    A table that names no country is taken to be about the one asked for.
    """
    if list(countries.index) == [UNNAMED]:
        return UNNAMED
    if text is None:
        if len(countries) == 1:
            return countries.index[0]
        raise InputError(
            f"The data holds {len(countries)} series ({listing(countries.index)})."
            " Choose one with the key 'country'."
        )
    return Places(countries["name"].to_dict()).find(text)


def axis_label(variables: pd.DataFrame, variable: str) -> str:
    """Return a label such as `CO2 emissions (Mt)`. A long name gives way to the variable's own."""
    name, unit = variables.loc[variable, ["name", "unit"]]
    label = name if 0 < len(name) <= LONGEST_AXIS_NAME else variable
    return f"{label} ({unit})" if unit else label


def credit_line(variables: pd.DataFrame, used: Iterable[str] | None = None) -> str:
    """Return the sources and vintages of the variables used, and how their files' checksums start.

    The file's name stands in for a source that is not known.
    """
    rows = variables if used is None else variables[variables.index.isin(list(used))]
    sources = [
        (row.source or row.file) + (f" ({row.vintage})" if row.vintage else "")
        for row in rows.itertuples()
    ]
    checksums = [checksum[:8] for cell in rows["sha256"] for checksum in cell.split("; ")]
    return "; ".join([*dict.fromkeys(sources), f"sha256 {listing(dict.fromkeys(checksums), 4)}"])


def read_clean(folder: Path) -> pd.DataFrame:
    """Return the clean table by period."""
    clean = read_table(folder / "clean.csv")
    positions, labels = pd.factorize(clean.pop("period"))
    return clean.set_index(parse_periods(labels)[positions])


def _read_text(path: Path) -> pd.DataFrame:
    table = read_table(path).astype(object)
    return table.where(table.notna(), "").astype(str)
