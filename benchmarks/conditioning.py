"""What more knowledge is worth: the GDP that came about, and a part of the year.

The figures are in docs/evidence.md.
"""

import argparse

import numpy as np
import pandas as pd

from benchmarks.harness import data_file
from benchmarks.world import TRIALS, load_model
from co2cast.config.data import Data
from co2cast.config.scope import Scope
from co2cast.data.clean import clean_data
from co2cast.evaluation.league import league
from co2cast.outlook import steps
from co2cast.outlook.evaluation.backtest import beside_outcomes
from co2cast.outlook.evaluation.scores import on_logs
from co2cast.outlook.forecast.drivers import given_gdp
from co2cast.outlook.forecast.paths import forecast_table
from co2cast.outlook.forecast.run import issue_forecast, run_model
from co2cast.outlook.models.elasticity import learn_elasticity
from co2cast.outlook.panel.source import Source

SEED = 4444
SHOWN = ["model", "cases", "crps", "crps_by_tonnes", "coverage_80", "coverage_95"]


def ex_post_gdp(origins=None):
    """Score the World benchmark's forecasts as they are, and given each country's later GDP."""
    trial, model, cases = TRIALS["world"], load_model("pooled"), []
    panel = trial.panel()
    growth = np.log(panel.gdp).diff()
    for origin in origins or trial.origins:
        past, years = panel.as_of(origin), min(10, panel.origin - origin)
        plain = run_model(model, past, years, SEED)
        given = given_gdp(plain, past, growth.loc[str(origin + 1) :], SEED)
        for name, forecast in {"forecast": plain, "given GDP (ex post)": given}.items():
            table = forecast_table(forecast, past, years, past.series.columns)
            cases.append(beside_outcomes(table, past, panel).assign(model=name))
    scores = league(on_logs(pd.concat(cases)), ["model"])[[*SHOWN, "coverage_80_by_tonnes"]]
    return scores, learn_elasticity(panel.response, panel.gdp)


def part_of_a_year(years=range(2004, 2024), months=(0, 4, 8)):
    """Score the EIA's US total from its first months, in each of some years."""
    columns = {"country": "Description", "indicator": "Unit"}
    made = clean_data(Data(files=[str(data_file("formats/MER_T11_01.csv"))], columns=columns))
    response, model, cases = made.variables["variable"].item(), load_model("pooled"), []

    def know(last):
        clean = made.clean[made.clean["period"] <= last]
        return steps.know(Source.of(clean, made.variables, made.countries), response, Scope())

    today = know("2023-12").panel
    for year in years:
        for count in months:
            known = know(f"{year}-{count:02}")
            table = forecast_table(issue_forecast(model, known, 1, SEED), known.panel, 1, ["Total"])
            cases.append(beside_outcomes(table, known.panel, today).assign(model=f"{count} months"))
    cases = on_logs(pd.concat(cases)).drop(columns="share")
    return league(cases, ["model"])[["model", "cases", "rmse", "crps", "coverage_80"]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.conditioning", description=__doc__)
    parser.add_argument("given", choices=["gdp", "months"])
    if parser.parse_args().given == "gdp":
        scores, elasticity = ex_post_gdp()
        print(scores.round(4).to_string(index=False), elasticity, sep="\n")
    else:
        print(part_of_a_year().round(4).to_string(index=False))
