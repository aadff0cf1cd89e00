"""The outlook's tables as its workbook has them: sums with the series, and places by name."""

from collections.abc import Mapping

import pandas as pd

from co2cast.config.scenarios import BASELINE
from co2cast.tables import Tables

# A long table of these keeps every fifth year and the last, so that the file stays quick to make.
DETAILS, LONG = ("scenarios", "peaks", "components", "split", "gases", "derived"), 10_000
TARGETS_FIRST = ["country", "name", "target", "year", "probability", "judged_on", "limit", "unit"]


def outlook_sheets(given: Tables) -> tuple[Tables, Mapping[str, str]]:
    """Return the tables, and a remark on each that holds less than its file."""
    tables, model = dict(given), given["study"]["model"].iloc[0]
    for name in ("forecast", "history"):
        sums = given[f"group_{name}"].rename(columns={"group": "country"})
        tables[name] = pd.concat([each for each in (sums, given[name]) if len(each)] or [sums])
    remarks = {"forecast": f"The model is {model}. forecast.csv has any others."}
    forecast = tables["forecast"]
    tables["forecast"] = forecast[forecast["model"] == model].assign(unit=given["study"]["unit"][0])
    if (given["scenarios"]["scenario"] == BASELINE).all():
        tables["scenarios"] = given["scenarios"][:0]
    for name in DETAILS:
        if len(table := tables[name]) > LONG:
            years = table["period"].astype(int)
            tables[name] = table[(years % 5 == 0) | (years == years.max())]
            remarks[name] = f"Every fifth year and the last. {name}.csv has all."
    names = given["series"].set_index("country")["name"]
    for name, table in tables.items():
        if "country" in table and "name" not in table:
            tables[name] = table = table.copy()
            places = table["country"].map(names).fillna(table["country"])
            table.insert(list(table).index("country") + 1, "name", places)
    tables["targets"] = tables["targets"][list(dict.fromkeys([*TARGETS_FIRST, *given["targets"]]))]
    return tables, remarks
