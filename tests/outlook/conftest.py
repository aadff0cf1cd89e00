import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

from co2cast.data.bundled import bundled_panel
from co2cast.data.periods import format_periods
from co2cast.tables import write_table


@pytest.fixture(scope="session")
def bundled():
    return bundled_panel(ROOT / "data" / "bundled" / "emissions.csv", "co2")


@pytest.fixture(scope="session")
def walks():
    """Make a panel of random walks in logs, with a drift and a shock that all series share."""

    def make(series=32, years=30, last=2019, common=0.0, seed=0):
        rng = np.random.default_rng(seed)
        steps = rng.normal(0.02, 0.05, (years, series)) + common * rng.normal(size=(years, 1))
        periods = pd.period_range(end=str(last), periods=years, freq="Y", name="period")
        names = [f"s{number:02}" for number in range(series)]
        return pd.DataFrame(100 * np.exp(steps.cumsum(axis=0)), periods, names)

    return make


@pytest.fixture(scope="session")
def write_data():
    """Write panels, given by variable, as a study's clean tables."""

    def write(folder, unit="Mt", names=None, **panels):
        folder.mkdir(parents=True, exist_ok=True)
        long = {
            variable: panel.set_axis(format_periods(panel.index)).T.stack()
            for variable, panel in panels.items()
        }
        clean = pd.DataFrame(long).dropna(how="all").rename_axis(["country", "period"])
        codes = clean.index.unique("country")
        countries = {"country": codes, "name": [(names or {}).get(code, code) for code in codes]}
        variables = {"variable": list(panels), "indicator": list(panels), "unit": unit}
        variables |= dict.fromkeys(["name", "source", "vintage", "sha256", "note"], "")
        write_table(clean.reset_index(), folder / "clean.csv")
        write_table(pd.DataFrame(variables).assign(file="mine.csv"), folder / "variables.csv")
        write_table(
            pd.DataFrame(countries).assign(aggregate=False, region=""), folder / "countries.csv"
        )
        return folder

    return write
