"""How good the forecasts of EDGAR's sectors and gases are. See docs/evidence.md.

It prints scores only, since the licence of EDGAR's CO2 allows no derived data.

The origins are every fifth year of 1993 to 2018, and the standard methods are fitted to the logs of
each cell or margin. For a country alone, calm parts such as agriculture take on too much of the
total's uncertainty, so the intervals are too wide. `--falls` takes every country over 50 Mt that
had fallen by 15% or more in ten years, at origins from 2003 to 2016.
"""

import argparse
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.harness import data_file
from co2cast.config.load import validate
from co2cast.data.clean import clean_data
from co2cast.evaluation.league import league
from co2cast.outlook.evaluation.backtest import backtest
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.panel import Panel, make_panel
from co2cast.outlook.panel.parts import cell_labels
from co2cast.outlook.panel.source import Source

FILE = "formats/EDGAR_2024_GHG_booklet_2024.xlsx"
BLOCK = {
    "data": {"files": [FILE], "sheet": "GHG_by_sector_and_country"},
    "response": "ghg",
    "outlook": {"split": ["Sector", "Substance"]},
}
CONFIG = validate({"studies": {"benchmark": BLOCK}})
STUDY = CONFIG.studies["benchmark"]
MODEL = Model.load(STUDY.outlook.named_models["pooled"])
ORIGINS = [1993, 1998, 2003, 2008, 2013, 2018]
RIVALS = ["naive", "drift", "auto_theta"]
# These leave out the fall that ended the USSR, and an outcome in the pandemic's 2020.
FALL_ORIGINS = [year for year in range(2003, 2017) if year != 2013]
FALL, BEFORE, AFTER = 0.15, 10, 7  # a fall by this share in so many years, and the years after it


def studies(countries: int | None, alone: bool) -> tuple[Panel, list[Panel]]:
    """Return the whole table's panel, and those to forecast: of its largest countries in 1993."""
    made = clean_data(STUDY.data, {FILE: data_file(FILE)}, "ghg", split=STUDY.split)
    source = Source.of(made.clean, made.variables, made.countries)

    def panel_of(codes: list[str]) -> Panel:
        own = replace(source, clean=source.clean[source.clean["country"].isin(codes)])
        return make_panel(own, "ghg", STUDY.outlook.scope)

    whole = make_panel(source, "ghg", STUDY.outlook.scope)
    sizes = whole.series[whole.hierarchy.members].loc["1993"]
    codes = list(sizes.nlargest(countries or len(sizes)).index)
    return whole, [*map(panel_of, [[code] for code in codes] if alone else [codes])]


def cases(whole: Panel, panels: list[Panel], origins: list[int], rivals: list[str]) -> pd.DataFrame:
    """Return the cases of cells and margins, with their shares of the world's tonnes."""
    found = []
    for panel, origin in product(panels, origins):
        past = Knowledge(panel).as_of(origin)
        run = backtest(MODEL, [past], panel, 10, CONFIG.seed, [origin], [], rivals)["answer_cases"]
        run["share"] *= past.panel.series.iloc[-1].sum() / whole.series.loc[str(origin)].sum()
        found.append(run)
    parts = pd.concat(found, ignore_index=True)
    level = np.where(parts["of"].isin(cell_labels(whole)["Sector"]), "sectors", "gases")
    return parts.assign(level=np.where(parts["key"] == "component", "cells", level))


def scores(parts: pd.DataFrame) -> pd.DataFrame:
    """Score each level on the cases that all methods forecast."""
    parts = parts.assign(country=parts["country"] + parts["of"])
    columns = ["crps_by_tonnes", "crps", "coverage_80_by_tonnes", "coverage_80", "cases"]
    return league(parts, ["model"], ["level"]).set_index(["level", "model"])[columns].sort_index()


def after_a_fall(panels: list[Panel]) -> pd.Series:
    """Say what was forecast, and what came, for countries over 50 Mt that had fallen fast."""
    found = []
    for panel, origin in product(panels, FALL_ORIGINS):
        now, before = (panel.series.loc[str(origin - back)] for back in (0, BEFORE))
        fallen = pd.DataFrame({"now": now, "before": before})[
            (now < (1 - FALL) * before) & (now > 50)
        ]
        if len(fallen):
            run = backtest(MODEL, [Knowledge(panel).as_of(origin)], panel, AFTER, CONFIG.seed)
            found.append(run["cases"].query("horizon == @AFTER").join(fallen, "country", "inner"))
    fell = pd.concat(found)
    changes = fell[["q0.5", "actual"]].div(fell["now"], axis=0) - 1
    return pd.Series(
        {
            "cases": len(fell),
            "countries": fell["country"].nunique(),
            "median change before": (fell["now"] / fell["before"] - 1).median(),
            "median forecast change": changes["q0.5"].median(),
            "median actual change": changes["actual"].median(),
            "below the median": (fell["actual"] < fell["q0.5"]).mean(),
            "in the 80% interval": fell["actual"].between(fell["q0.1"], fell["q0.9"]).mean(),
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.inventories", description=__doc__)
    parser.add_argument("origins", nargs="*", type=int, default=ORIGINS)
    parser.add_argument("--countries", type=int, help="only so many of the largest")
    parser.add_argument("--alone", action="store_true", help="each country as a study of its own")
    parser.add_argument("--rivals", nargs="+", default=RIVALS)
    parser.add_argument("--falls", action="store_true", help="totals after a fast fall, instead")
    given = parser.parse_args()
    whole, panels = studies(given.countries, given.alone)
    if given.falls:
        print(after_a_fall(panels).round(3).to_string())
        return 0
    table = scores(cases(whole, panels, sorted(given.origins), given.rivals))
    print(table.round(4).to_string())
    ours, crps = table.xs("shares", level="model"), table["crps_by_tonnes"].unstack()
    ratios = crps["shares"] / crps[given.rivals].min(axis=1)
    print("", ratios.round(3).to_string(), "", sep="\n")
    targets = {
        "At most 0.9 of the best standard method by tonnes": (ratios <= 0.9).all(),
        "80% intervals hold 75% to 85% of cases": ours["coverage_80"].between(0.75, 0.85).all(),
        "And of tonnes": ours["coverage_80_by_tonnes"].between(0.75, 0.85).all(),
    }
    for text, met in targets.items():
        print(f"{text}: {'met' if met else 'MISSED'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
