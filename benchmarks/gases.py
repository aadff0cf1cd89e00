"""How good the forecasts of other gases are, and the levels of pledges. See docs/evidence.md.

Gases are forecast from 2000, 2005, 2010 and 2013, 1 to 10 years ahead. The modest end of each
pledge is set beside the Climate Action Tracker's, which is also without land use. Ours is lower
where a pledge counts a sink (the EU, the United States, Russia), counts removals from a base year
without them (Japan, South Korea, Canada), or makes much of its cut on land (Australia, Brazil).
Germany's is higher because our 1990 is.
"""

import argparse
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import data_file
from benchmarks.real_time import SEED, world_knowledge
from benchmarks.world import load_model
from co2cast.evaluation.league import league
from co2cast.models.forecast import QUANTILE_COLUMNS, Forecast
from co2cast.models.peers import peer_forecast
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.forecast.run import run_model
from co2cast.outlook.panel.gases import read_gases

ORIGINS, YEARS, HISTORY = (2000, 2005, 2010, 2013), 10, 10
SHOWN = ["gas", "model", "cases", "crps", "crps_by_tonnes", "coverage_80", "coverage_80_by_tonnes"]


def scores():
    """Score each gas in logs, in the countries that emitted it from ten years before the origin."""
    known, settings = world_knowledge()
    today, cases = read_gases(known.panel, settings.gases), []
    for origin in ORIGINS:
        past = known.panel.as_of(origin)
        quantities = Quantities(
            run_model(load_model("pooled"), past, YEARS, SEED), past, settings, SEED
        )
        for gas, levels in today.levels.items():
            logs = np.log(levels.where(levels > 0)).loc["1970" : str(origin + YEARS)]
            logs = logs.loc[:, logs[-YEARS - HISTORY :].notna().all()].filter(
                past.hierarchy.members
            )
            share = np.exp(logs.loc[str(origin)])
            for code, values in logs.items():
                seen, actual = np.split(values.interpolate().dropna().to_numpy(), [-YEARS])
                made = {name: peer_forecast(name, seen, YEARS) for name in ("naive", "drift")}
                made["joint"] = Forecast.from_paths(np.log(quantities.drivers(gas).draw(code)))
                labels = {
                    "gas": gas,
                    "country": code,
                    "origin": origin,
                    "share": share[code] / share.sum(),
                }
                cases += [
                    pd.DataFrame(each.quantiles, columns=QUANTILE_COLUMNS).assign(
                        **labels, model=name, period=range(YEARS), actual=actual
                    )
                    for name, each in made.items()
                ]
    by_gas = pd.concat(cases).groupby("gas")
    return pd.concat(league(each, ["model"]).assign(gas=gas) for gas, each in by_gas)[SHOWN]


def pledges(folder):
    """Set the modest end of each pledge in tonnes beside Climate Action Tracker's."""
    lines = data_file("projections/CAT_2025-09.csv").read_text(encoding="utf-8").splitlines()
    header = next(row for row, line in enumerate(lines) if "Country,Scenario" in line)
    theirs = pd.read_csv(StringIO("\n".join(lines[header:])))
    theirs = theirs[theirs["Scenario"] == "NDC Unconditional, Max"]
    theirs = theirs.replace("EU27", "European Union").set_index("Country")[["2030", "2035"]]
    ours = pd.read_csv(folder / "targets.csv", dtype={"year": str})
    ours = ours.query("measure == 'total' and limit > 0").set_index(["country", "year"])["limit"]
    both = pd.concat({"ours": ours, "theirs": theirs.stack()}, axis=1).dropna()
    return both.assign(gap=both["ours"] / both["theirs"] - 1).sort_values("gap")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gases", description=__doc__)
    parser.add_argument("--pledges", type=Path, metavar="results/world/outlook")
    folder = parser.parse_args().pledges
    print((pledges(folder) if folder else scores()).round(4).to_string(index=bool(folder)))
