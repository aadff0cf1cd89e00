"""How good the outlook's forecasts are: by tonnes, for sums and far ahead. See docs/evidence.md."""

import argparse
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from benchmarks.harness import ROOT, Benchmark, Unavailable, cpu_time, data_file
from co2cast.config.load import validate
from co2cast.config.models import ModelName
from co2cast.data.clean import clean_data
from co2cast.outlook.evaluation.backtest import backtest
from co2cast.outlook.evaluation.scores import LARGEST, on_logs, score_table
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.panel import make_panel
from co2cast.outlook.panel.source import Source

GROUPS = {
    "EU": "AUT BEL BGR HRV CYP CZE DNK EST FIN FRA DEU GRC HUN IRL ITA LVA LTU LUX MLT NLD POL PRT"
    " ROU SVK SVN ESP SWE",
    "G7": "CAN FRA DEU ITA JPN GBR USA",
    "BRICS": "BRA RUS IND CHN ZAF",
    "ASEAN": "BRN KHM IDN LAO MYS MMR PHL SGP THA VNM",
}
REQUIRED = {
    "equal": 0.1134,
    "by_tonnes": 0.0618,
    "by_tonnes_from_2012": 0.0508,
    "world": 0.0235,
    "five_sums": 0.0398,
}
CALIBRATED = 0.76, 0.85  # what 80% intervals must hold
DRIVERS = "population", "gdp", "clean_power"
WATCHED = {"china_80": "CHN", "brics_80": "BRICS", "eu_80": "EU"}
# Ember's years. The earlier ones are not open.
POWER = {
    "path": "drivers/electricity-prod-source-stacked.zip",
    "only": ["Solar", "Wind"],
    "first_year": 2000,
}


@dataclass(frozen=True)
class Trial:
    """A panel, the origins that it is forecast from, and the horizons that count."""

    file: str
    origins: list[int]
    horizons: range = range(1, 11)
    groups: dict[str, str] = field(default_factory=GROUPS.copy)
    drivers: tuple[str, ...] = DRIVERS

    def panel(self):
        """Read the files as a study would, with the `drivers` alone."""
        block = {"groups": {name: codes.split() for name, codes in self.groups.items()}}
        block |= {key: None for key in ("population", "gdp") if key not in self.drivers}
        data = {"files": [self.file]}
        if "clean_power" in self.drivers:
            names = {"co2": "co2", "pop": "pop", "gdp": "gdp", "solar": "Solar", "wind": "Wind"}
            data = {"files": [self.file, POWER], "variables": names, "units": {"co2": "Mt CO2"}}
            block["clean_power"] = ["solar", "wind"]
        study = {"data": data, "outlook": block}
        study = validate({"studies": {"benchmark": study}}).studies["benchmark"]
        made = clean_data(study.data, {path: data_file(path) for path in study.data.paths()})
        source = Source.of(made.clean, made.variables, made.countries)
        return make_panel(source, "co2", study.outlook.scope)

    def backtest(self, model, panel):
        """Return the cases of the series and of the sums, on logs."""
        pasts = map(Knowledge(panel).as_of, self.origins)
        cases = on_logs(backtest(model, pasts, panel, self.horizons[-1], 4444)["cases"])
        cases = cases[cases["horizon"].isin(self.horizons)]
        summed = cases["country"].isin(panel.sums)
        return cases[~summed], cases[summed]

    def scores(self, name):
        """Return a model's five scores, and what its intervals held."""
        panel = self.panel()
        cases, sums = self.backtest(load_model(name), panel)
        late = cases[cases["origin"].astype(int) >= 2012]
        overall, largest, world, summed = (
            score_table(each).iloc[0]
            for each in (
                cases,
                cases[cases["rank"] <= LARGEST],
                sums.query("country == 'World'"),
                sums,
            )
        )
        found = {"equal": overall["crps"], "by_tonnes": overall["crps_by_tonnes"]}
        if len(late):
            found["by_tonnes_from_2012"] = score_table(late).loc[0, "crps_by_tonnes"]
        found |= {"world": world["crps"], "five_sums": summed["crps"]}
        found |= overall[["coverage_80", "coverage_95", "bias"]].to_dict()
        found |= {"largest_80": largest["coverage_80"], "sums_80": summed["coverage_80"]}
        held = cases["actual"].between(cases["q0.1"], cases["q0.9"])
        found["by_tonnes_80"] = np.average(held, weights=cases["share"])
        both = pd.concat([cases, sums])
        for key, place in WATCHED.items():
            found[key] = score_table(both[both["country"] == place]).loc[0, "coverage_80"]
        if len(late):
            recent = sums[(sums["country"] == "World") & (sums["origin"].astype(int) >= 2012)]
            found["world_too_high_from_2012"] = (recent["q0.5"] - recent["actual"]).mean()
        return {key: float(value) for key, value in found.items()}


TRIALS = {
    "world": Trial("world_panel.csv", [1992, 1996, 2000, 2004, 2008, 2012, 2014, 2016, 2018, 2021]),
    "long": Trial("world_panel.csv", [1984, 1989, 1994, 1999], range(15, 27), drivers=DRIVERS[:2]),
    "2019": Trial("benchmark_panel.csv", list(range(1991, 2010, 2)), drivers=()),
}


def load_model(name):
    if name == "chronos_2":
        if not find_spec("chronos"):
            raise Unavailable('needs the extra: pip install ".[chronos]"')
        name = f"{ROOT / 'examples' / 'chronos_model.py'}:{name}"
    return Model.load(ModelName.parse(name))


def timed_scores(trial, name):
    return cpu_time(partial(TRIALS[trial].scores, name))


def misses(scores):
    """Return the names of the World benchmark's scores that fall short of what is required."""
    low, high = CALIBRATED
    return [key for key, most in REQUIRED.items() if scores[key] > most] + [
        key
        for key in ("coverage_80", "largest_80", "by_tonnes_80")
        if not low <= scores[key] <= high
    ]


def better_on_five(ours, theirs):
    short = misses(ours) + [key for key in REQUIRED if ours[key] > theirs[key]]
    both = ", ".join(f"{key} {ours[key]:.4f} against {theirs[key]:.4f}" for key in REQUIRED)
    return not short, both + "".join(f"; {key} MISSED" for key in short)


def better_far_ahead(ours, theirs):
    held = ours["coverage_80"]
    return (
        ours["equal"] < theirs["equal"] and 0.76 <= held <= 0.88,
        f"CRPS {ours['equal']:.3f} against {theirs['equal']:.3f}; 80% intervals held {held:.0%}",
    )


BENCHMARKS = [
    Benchmark(
        f"{trial}-{short}",
        partial(timed_scores, trial, "pooled"),
        label,
        partial(timed_scores, trial, peer),
        verdict,
    )
    for trial, verdict in [("world", better_on_five), ("long", better_far_ahead)]
    for short, label, peer in [
        ("theta", "AutoTheta", "auto_theta"),
        ("chronos", "Chronos-2", "chronos_2"),
    ]
]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.world", description=__doc__)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("models", nargs="+", help="as in 'outlook.models', or chronos_2")
    parser.add_argument("--without", nargs="+", choices=DRIVERS, default=[])
    options = parser.parse_args()
    trial = TRIALS[options.trial]
    trial = replace(trial, drivers=tuple(set(trial.drivers) - set(options.without)))
    try:
        rows = {name: trial.scores(name) for name in options.models}
    except Unavailable as reason:
        parser.exit(1, f"This {reason}\n")
    print(pd.DataFrame(rows).round(4).to_string())


if __name__ == "__main__":
    main()
