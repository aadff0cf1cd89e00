"""Whole runs of the shipped studies on two cores, in a temporary folder, by the wall clock.

`deck-from-clean` builds the slides of `wdi-2022` from the raw file, with the corrected analysis,
figures and rendering, none of which the peer's time includes. `slide-edit` renders them again after
a slide is added. `world-from-clean` has its downloads in place. The memory of `slide-edit` and
`nothing-to-do` is that of the build before them.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.deck import ORIGINAL, REPLICATES
from benchmarks.harness import ROOT, Benchmark, data_file

WORLD = ["gcb", "drivers", "estimates", "climate", "projections", "formats", "map"]
SLIDES = "results/wdi-2022/deck/slides.pdf"


def wall_time(folder, *targets):
    command = [Path(sys.executable).with_name("co2cast"), "run", *targets, "--cores", "2"]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"co2cast run {' '.join(targets)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


def built_replication(folder):
    (raw := Path(folder, "data", "raw")).mkdir(parents=True)
    shutil.copy(data_file("wdi-2022-04/us_alldata.csv"), raw)
    return wall_time(folder, SLIDES)


def slide_edit():
    with tempfile.TemporaryDirectory() as folder:
        built_replication(folder)
        (source := Path(folder, "reports/deck/slides.qmd")).parent.mkdir(parents=True)
        source.write_bytes((ROOT / "reports/deck/slides.qmd").read_bytes() + b"\n## New\n\nText\n")
        return wall_time(folder, SLIDES), None


def replication():
    with tempfile.TemporaryDirectory() as folder:
        seconds = built_replication(folder)
        deck = Path(folder, "results", "wdi-2022", "deck")
        errors = pd.read_csv(deck / "error_study.csv", index_col="design")
        inclusion = pd.read_csv(deck / "inclusion.csv").query("method == 'published'")
    return seconds, {
        name: {
            "error_difference": errors.loc[name, ["diff_mean", "diff_sd"]].tolist(),
            "inclusion": inclusion.loc[inclusion["design"] == name, "gibbs"].tolist(),
        }
        for name in REPLICATES
    }


def bundled():
    with tempfile.TemporaryDirectory() as folder:
        return wall_time(folder, "bundled"), None


def world(commit="HEAD"):
    """With the config of another commit, the work of that release is done by today's code."""
    with tempfile.TemporaryDirectory() as folder:
        if commit != "HEAD":
            config = subprocess.check_output(["git", "show", f"{commit}:config.yaml"], cwd=ROOT)
            Path(folder, "config.yaml").write_bytes(config)
        (raw := Path(folder, "data", "raw")).mkdir(parents=True)
        for name in WORLD:
            for file in data_file("world_panel.csv").with_name(name).iterdir():
                shutil.copy(file, raw)
        return wall_time(folder, "world"), None


def nothing_to_do():
    with tempfile.TemporaryDirectory() as folder:
        wall_time(folder, "bundled")
        return wall_time(folder, "bundled"), None


BENCHMARKS = [
    Benchmark("deck-from-clean", replication, *ORIGINAL, least_ratio=9, most_seconds=35),
    Benchmark("slide-edit", slide_edit, most_seconds=3.5),
    Benchmark("bundled-from-clean", bundled, most_seconds=25),
    Benchmark("world-from-clean", world, most_seconds=90, most_megabytes=1000),
    Benchmark("world-of-0.2", partial(world, "a2db8e9"), most_seconds=35),
    Benchmark("nothing-to-do", nothing_to_do, most_seconds=1.2),
]
