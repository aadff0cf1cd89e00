"""A study's clean table, as the three parts read it.

`data/clean.csv` has the columns country, period and one per variable. Beside it:

- `variables.csv`: variable, indicator, name, unit, source, vintage, file, sha256, note;
- `countries.csv`: country, name, aggregate.
"""

from pathlib import Path

import pandas as pd

from co2cast.data.periods import parse_periods
from co2cast.errors import InputError, suggest
from co2cast.tables import read_table


def read_series(folder: Path, country: str | None) -> tuple[pd.DataFrame, str]:
    """Return one country's variables by period, and the country's name."""
    countries = read_table(folder / "countries.csv")
    clean = read_table(folder / "clean.csv")
    code = country or countries["country"].iloc[0]
    if code not in set(countries["country"]):
        raise InputError(f"Unknown country '{code}'. {suggest(code, countries['country'])}")
    rows = clean[clean["country"] == code].drop(columns="country")
    series = rows.set_index(parse_periods(rows.pop("period"))).astype(float)
    return series, countries.set_index("country").loc[code, "name"]
