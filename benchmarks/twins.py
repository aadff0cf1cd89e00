"""What ARIMA errors gain over least squares, on series that did not shape the defaults.

Run it with `python -m benchmarks.twins`. docs/evidence.md has the results.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import data_file
from co2cast import api

SHAPED_THE_DEFAULTS = ["USA", "GBR", "IND", "JPN", "BRA", "FRA", "MEX", "AUS"]


def countries():
    panel = pd.read_csv(data_file("world_panel.csv")).rename(columns={"year": "period"})
    whole = panel.dropna().groupby("country").filter(lambda rows: len(rows) >= 60)
    others = whole[~whole["country"].isin(SHAPED_THE_DEFAULTS)]
    return [rows for _, rows in others.groupby("country")][::3]


def fuels():
    table = pd.read_csv(data_file("formats/MER_T11_01.csv"), dtype=str)
    table["co2"] = pd.to_numeric(table["Value"], errors="coerce")
    table["period"] = pd.to_datetime(table["YYYYMM"], format="%Y%m", errors="coerce")
    table = table[~table["YYYYMM"].str.endswith("13")]
    return [rows[["period", "co2"]].tail(300) for _, rows in table.groupby("MSN")][::2]


def contest(table, formula):
    """Return the twin's CRPS over that of least squares and of naive, and both coverages."""
    tables = api.regression(table, models={"plain": formula}, baselines=["naive"])
    scores = tables["scores"].query("scheme == 'rolling' and kind == 'ex_ante'").set_index("model")
    if "plain+arima" not in scores.index:
        return {}
    first = tables["scores_by_horizon"].query("horizon == 1 and kind == 'ex_ante'")
    crps, first = scores["crps"], first.set_index("model")["crps"]
    return {
        "crps": crps["plain+arima"] / crps["plain"],
        "first_step": first["plain+arima"] / first["plain"],
        "first_step_to_naive": first["plain+arima"] / first["naive"],
        "coverage_plain": scores["coverage_95"]["plain"],
        "coverage_twin": scores["coverage_95"]["plain+arima"],
    }


if __name__ == "__main__":
    for tables, formula in [
        (countries(), "log(co2) ~ trend()"),
        (countries(), "log(co2) ~ trend() + log(gdp)"),
        (fuels(), "log(co2) ~ trend() + season()"),
    ]:
        results = pd.DataFrame(contest(table, formula) for table in tables).dropna()
        ratios = np.exp(np.log(results.iloc[:, :3]).mean())
        print(f"{formula}: {len(results)} twins in {len(tables)} series")
        print(pd.concat([ratios, results.iloc[:, 3:].mean()]).round(2).to_string())
