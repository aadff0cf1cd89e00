"""The outlook's features at the usual size and at ten times that, through the command and the API.

Each is added alone to a plain outlook of made-up sites: 40 years, two origins, ten years ahead.
Both sides make the tables and no document, and are timed by the wall clock. Warming is left out,
as its work does not grow with the data.
"""

import json
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Benchmark
from benchmarks.workflow import wall_time

YEARS = np.arange(1985, 2025)
UNITS = {"co2": "Mt CO2", "ch4": "kt CH4", "n2o": "kt N2O", "solar": "TWh"}
UNITS |= {"pop": "thousand people", "gdp": "million USD"}
PLAIN = {"total": True, "origins": [2004, 2014], "models": ["pooled"], "horizon": 10}
FEATURES = {
    "plain": lambda sites: {},
    "sums": lambda sites: {
        "groups": {f"g{i}": sites[i :: len(sites) // 10] for i in range(len(sites) // 10)}
    },
    "estimates": lambda sites: {"estimates": ["estimates.csv"], "clean_power": ["solar"]},
    "scenarios": lambda sites: {
        "scenarios": {f"s{growth}": {"gdp_growth": {"Total": growth}} for growth in (0, 2, 4)}
    },
    "projections": lambda sites: {"projections": [{"path": "projections.csv", "base_year": 2014}]},
    "gases": lambda sites: {"gases": ["ch4", "n2o"]},
    "inventory": lambda sites: {"split": ["sector"]},
}
TABLES = ["summary", "forecast", "targets", "derived", "scenarios", "projections"]


def write_files(feature, count):
    """Write a study's files into the working directory, and return its block."""
    rng, sites = np.random.default_rng(0), [f"site {i}" for i in range(count)]

    def walks(**axes):
        index = pd.MultiIndex.from_product(axes.values(), names=list(axes))
        steps = rng.normal(0.01, 0.04, (len(index) // len(axes["year"]), len(axes["year"])))
        return pd.Series(10 * np.exp(steps.cumsum(axis=1)).ravel(), index)

    if feature == "inventory":
        sectors = ["power", "industry", "transport", "buildings", "farming"]
        table = walks(country=sites, sector=sectors, year=YEARS).to_frame("co2")
    else:
        table = pd.DataFrame({name: walks(country=sites, year=YEARS) for name in UNITS})
    table.to_csv("panel.csv")
    for name, years in {"estimates": [2024, 2025], "projections": range(2014, 2035)}.items():
        walks(country=sites, year=years).rename("co2 (Mt CO2)").to_csv(f"{name}.csv")
    data = {"units": {name: UNITS[name] for name in table}}
    return {"data": data, "outlook": PLAIN | FEATURES[feature](sites)}


def by_command(feature, count):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        study = write_files(feature, count)
        study["data"]["files"] = ["panel.csv"]
        Path("config.yaml").write_text(json.dumps({"studies": {"sites": study}}))
        return wall_time(folder, *(f"results/sites/outlook/{name}.csv" for name in TABLES)), None


def by_api(feature, count):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        from co2cast import api

        study, started = write_files(feature, count), time.perf_counter()
        made = api.outlook(pd.read_csv("panel.csv"), data=study["data"], **study["outlook"])
        rows = [len(made.tables[name]) for name in TABLES]
        return time.perf_counter() - started, rows


BENCHMARKS = [
    Benchmark(f"{feature}-{count}-{way}", partial(side, feature, count), most_megabytes=2000)
    for feature in FEATURES
    for count in (100, 1000)
    for way, side in {"command": by_command, "api": by_api}.items()
]
