"""From files to the clean table."""

import csv
from pathlib import Path

import pandas as pd

from co2cast.files import sha256


def clean_tables(files: list[Path], chosen: dict[str, str]) -> dict[str, pd.DataFrame]:
    path = files[0]
    rows = [row for row in csv.reader(path.open(encoding="utf-8-sig")) if row]
    start = next(
        i for i, row in enumerate(rows) if len(row) > 3 or i == 0 and row[0] != "Data Source"
    )
    table = pd.DataFrame(rows[start + 1 :], columns=rows[start]).drop(columns="", errors="ignore")
    if "MSN" in table:
        table = table[~table["YYYYMM"].str.endswith("13")]
        long = pd.DataFrame(
            {
                "country": "USA",
                "indicator": table["MSN"],
                "value": table["Value"],
                "period": table["YYYYMM"].str[:4] + "-" + table["YYYYMM"].str[4:],
            }
        )
    elif "Indicator Code" in table:
        table = table.rename(columns={"Country Code": "country", "Indicator Code": "indicator"})
        long = table.melt(["country", "indicator"], [c for c in table if c.isdigit()], "period")
    else:
        table = table.rename(columns=dict.fromkeys(["year", "date", "quarter", "month"], "period"))
        long = (
            table.assign(country=table.get("country", "series"))
            .melt(["country", "period"], var_name="indicator", value_name="v")
            .rename(columns={"v": "value"})
        )
    long["value"] = pd.to_numeric(long["value"], errors="coerce")
    chosen = chosen or {code: code for code in long["indicator"].unique()}
    wide = long.dropna().pivot(index=["country", "period"], columns="indicator", values="value")
    clean = pd.DataFrame({name: wide[code] for name, code in chosen.items()}).reset_index()
    variables = pd.DataFrame({"variable": list(chosen), "indicator": list(chosen.values())})
    for key, column in dict(
        name="Indicator Name", unit="Unit", source="Source", vintage="Vintage"
    ).items():
        variables[key] = (
            variables["indicator"].map(table.groupby("indicator")[column].first())
            if column in table and "indicator" in table
            else ""
        )
    countries = pd.DataFrame({"country": clean["country"].unique()})
    names = (
        countries["country"].map(table.groupby("country")["Country Name"].first())
        if "Country Name" in table
        else countries["country"]
    )
    return {
        "clean": clean,
        "variables": variables.assign(file=path.name, sha256=sha256(path), note=""),
        "countries": countries.assign(name=names, aggregate=False, region=""),
    }
