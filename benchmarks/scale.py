"""Whole runs at the usual size and at ten times that, on two cores, by the wall clock.

The work is the default outlook on 60 years of random walks, both of the deck's error studies, or a
regression and its slides for each of several studies.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Benchmark
from benchmarks.workflow import wall_time

JAPAN = {"data": {"files": ["data/bundled/emissions.csv"]}, "country": "JPN"}


def timed(studies, target, table=None):
    with tempfile.TemporaryDirectory() as folder:
        config = {"slides": {"engine": "typst"}, "studies": studies}
        Path(folder, "config.yaml").write_text(json.dumps(config))
        if table is not None:
            table.to_csv(Path(folder, "panel.csv"))
        return wall_time(folder, target), None


def series(count):
    """The default outlook, with its report, on random walks of 60 years."""
    rng = np.random.default_rng(0)
    growth = rng.normal(0.02, 0.02, count) + rng.standard_t(4, (60, count)) / 20
    panel = pd.DataFrame(np.exp(growth.cumsum(axis=0)), range(1960, 2020)).add_prefix("site ")
    table = panel.rename_axis(index="year", columns="site").stack().rename("co2")
    return timed({"sites": {"data": {"files": ["panel.csv"]}, "outlook": {}}}, "all", table)


def replicates(count):
    """Both error studies, each with this many replicates."""
    deck = {"covariates": ["gdpg", "energy"], "replicates": {"basic": count, "lagged": count}}
    return timed({"japan": JAPAN | {"deck": deck}}, "results/japan/deck/error_study.csv")


def studies(count):
    """Studies with a regression and its slides."""
    regression = {"models": {"growth": "diff(log(co2)) ~ gdpg"}, "baselines": ["naive"]}
    return timed({f"study-{i}": JAPAN | {"regression": regression} for i in range(count)}, "all")


SIZES = {series: (200, 2000), replicates: (10_000, 100_000, 1_000_000), studies: (2, 20)}
BENCHMARKS = [
    Benchmark(
        f"scale-{size}-{work.__name__}",
        partial(work, size),
        most_seconds=60 if (work, size) == (studies, 20) else None,
        most_megabytes=2000,
    )
    for work, sizes in SIZES.items()
    for size in sizes
]
