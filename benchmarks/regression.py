"""Rolling-origin cross-validation of a regression, against fable, on monthly US emissions.

`co2 ~ trend() + season()` on 600 months is forecast 12 months ahead from each of 540 origins, and
the point forecasts are compared.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Benchmark, cpu_time, data_file, run_r
from co2cast import api

ROWS, INITIAL, HORIZON = 600, 60, 12


def monthly_emissions():
    table = pd.read_csv(data_file("formats/MER_T11_01.csv"), dtype=str)
    total = table[(table["MSN"] == "TETCEUS") & ~table["YYYYMM"].str.endswith("13")].tail(ROWS)
    months = pd.PeriodIndex(pd.to_datetime(total["YYYYMM"], format="%Y%m"), freq="M", name="month")
    return pd.DataFrame({"co2": total["Value"].to_numpy(dtype=float)}, months)


def our_backtest():
    import scipy.special  # noqa: F401  (neither side is timed while it loads libraries)

    table = monthly_emissions()
    seconds, cases = cpu_time(
        lambda: api.cross_validate(
            api.fit("co2 ~ trend() + season()", table), HORIZON, initial=INITIAL
        )
    )
    return seconds, cases["q0.5"].tolist()


def fable():
    with tempfile.TemporaryDirectory() as folder:
        monthly_emissions().to_csv(file := Path(folder) / "monthly.csv")
        return run_r("fable.R", file, INITIAL, HORIZON)


def same_forecasts(ours, theirs):
    gap = np.abs(np.divide(ours, theirs) - 1).max()
    return gap < 1e-7, f"{len(ours):,} forecasts within {gap:.0e}"


BENCHMARKS = [
    Benchmark(
        "regression-cv", our_backtest, "fable", partial(fable), same_forecasts, least_ratio=50
    )
]
