"""How good the forecasts of fuels and ratios are. See docs/evidence.md.

It has the Global Carbon Budget 2025, with population, GDP, solar and wind, and ten origins from
1992 to 2021. Coal's intervals are too narrow even given each country's true total: China has about
two fifths of its weight, and coal in the United States fell faster than forecast from 2008 on.
"""

import argparse
import sys

from benchmarks.harness import data_file
from benchmarks.world import POWER
from co2cast.config.load import validate
from co2cast.data.clean import clean_data
from co2cast.outlook.evaluation.answers import ALL, answer_scores
from co2cast.outlook.evaluation.backtest import backtest
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.panel import make_panel
from co2cast.outlook.panel.source import Source
from co2cast.outlook.tables import as_files

ORIGINS = [1992, 1996, 2000, 2004, 2008, 2012, 2014, 2016, 2018, 2021]
FUELS = {"coal": "Coal", "oil": "Oil", "gas": "Gas", "cement": "Cement"}
STUDY = {
    "data": {
        "files": [
            "gcb/GCB2025v15_MtCO2_flat.csv",
            {"path": "drivers/population.csv", "indicator": "pop"},
            {"path": "drivers/gdp_growth.csv", "indicator": "gdpg"},
            POWER,
        ],
        "variables": {
            "co2": "Total",
            **FUELS,
            "pop": "pop",
            "gdpg": "gdpg",
            "solar": "Solar",
            "wind": "Wind",
        },
        "units": {"pop": "people"},
    },
    "outlook": {"gdp_growth": "gdpg", "clean_power": ["solar", "wind"]},
}


def scores(origins):
    """Return the scores of the fuels and of the ratios."""
    config = validate({"studies": {"benchmark": STUDY}})
    study = config.studies["benchmark"]
    made = clean_data(study.data, {path: data_file(path) for path in study.data.paths()})
    panel = make_panel(
        Source.of(made.clean, made.variables, made.countries), "co2", study.outlook.scope
    )
    model = Model.load(study.outlook.named_models["pooled"])
    pasts = map(Knowledge(panel).as_of, origins)
    made = backtest(model, pasts, panel, 10, config.seed, origins, list(FUELS), ["auto_theta"])
    tables = as_files(answer_scores(made["answer_cases"]), ())
    return tables["component_scores"], tables["derived_scores"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.breakdown", description=__doc__)
    parser.add_argument("origins", nargs="*", type=int, default=ORIGINS)
    fuels, ratios = scores(sorted(parser.parse_args().origins))
    print(fuels.round(4).to_string(index=False), ratios.round(4).to_string(index=False), sep="\n\n")
    winners = fuels.loc[fuels.groupby("component")["crps_by_tonnes"].idxmin(), "model"]
    shares = fuels[fuels["model"] == "shares"].set_index("component")
    held = (shares[["coverage_80", "coverage_80_by_tonnes"]] - 0.8).abs().max(axis=1) <= 0.05
    best = ratios.loc[ratios.groupby("measure")["crps_by_tonnes"].idxmin(), "model"]
    targets = {
        "The shares beat both rivals on each fuel, by tonnes": (winners == "shares").all(),
        "Their 80% intervals hold 75% to 85% overall": held[ALL],
        "They do so on each fuel": held.all(),
        "Both ratios beat both rivals by tonnes": (best == "joint").all(),
    }
    for text, met in targets.items():
        print(f"{text}: {'met' if met else 'MISSED'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
