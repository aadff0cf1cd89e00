"""Forecasts from the releases of the Global Carbon Budget as published, each with its estimates.

`python -m benchmarks.real_time` prints the scores of docs/evidence.md, from that study's data.
"""

from functools import partial
from pathlib import Path

from benchmarks.harness import ROOT, Benchmark, cpu_time, data_file
from co2cast.config.load import read_yaml, validate
from co2cast.config.models import ModelName
from co2cast.config.outlook import Span
from co2cast.config.releases import alone, name_of
from co2cast.config.sources import available
from co2cast.data.clean import clean_data
from co2cast.outlook import steps
from co2cast.outlook.knowledge.files import read_estimates
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.source import Source

SPAN, SEED = Span(horizon=4), 4444
REQUIRED = 0.0375  # CRPS by tonnes


def copy_of(path):
    """Return the test data's copy of one of the study's downloads, if there is one."""
    return next(data_file("world_panel.csv").parent.glob(f"*/{Path(path).name}"), None)


def world_knowledge():
    """Return what `world` knows, and its `outlook` block."""
    shipped = validate(read_yaml(ROOT / "config.yaml")).studies["world"]
    study, _ = available(shipped, lambda entry: bool(copy_of(entry.path)))

    def read(data):
        made = clean_data(data, {path: copy_of(path) for path in data.paths()}, "co2")
        return Source.of(made.clean, made.variables, made.countries)

    *before, newest = study.releases
    only = {"variables": {"co2": "Total"}}
    earlier = {name_of(r): read(alone(r, study.data).model_copy(update=only)) for r in before}
    copies = {each.path: copy_of(each.path) for each in study.outlook.estimates}
    estimates = read_estimates(study.outlook.estimates, "co2", copies)
    given = read(study.data), "co2", study.outlook.scope, (), name_of(newest)
    return steps.know(*given, earlier, estimates), study.outlook


def summary(name, known):
    run = steps.backtest_releases(known, Model.load(ModelName.parse(name)), SPAN, False, SEED)
    return steps.score(known, [run], [name], [])["release_summary"].set_index("scope")


def scored(name):
    seconds, table = cpu_time(partial(summary, name, world_knowledge()[0]))
    return seconds, table.loc["all"].to_dict()


def on_target(ours, theirs):
    met = (
        ours["cases"] == theirs["cases"]
        and ours["crps"] < min(0.108, theirs["crps"])
        and ours["crps_by_tonnes"] <= REQUIRED
        and 0.76 <= ours["coverage_80"] <= 0.87
        and 0.92 <= ours["coverage_95"] <= 0.98
        and ours["coverage_80_first_year"] >= 0.72
    )
    return met, (
        f"CRPS {ours['crps']:.4f} against {theirs['crps']:.4f}, and {ours['crps_by_tonnes']:.4f} by"
        f" tonnes, on {ours['cases']:,} cases; {ours['coverage_80']:.0%} and"
        f" {ours['coverage_95']:.0%} held"
    )


BENCHMARKS = [
    Benchmark("real-time", partial(scored, "pooled"), "naive", partial(scored, "naive"), on_target)
]


if __name__ == "__main__":
    print(summary("pooled", world_knowledge()[0]).drop(columns="model").round(4).to_string())
