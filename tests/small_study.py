"""A small study with all three parts, for tests that run the real workflow."""

import copy
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import CO2CAST, ROOT, co2cast, shell, small_table, write_config

CONFIG = {
    "slides": {"engine": "typst", "strict": True},
    "studies": {
        "small": {
            "data": {"files": ["my data.csv"], "variables": {"co2": "co2", "R&D_%": "energy"}},
            "country": "Côte d'Ivoire",
            "deck": {
                "lag": 2,
                "test_years": 3,
                "years": [1990, 2007],
                "replicates": {"basic": 1000, "lagged": 3000},
                "draws": 500,
                "sweeps": 500,
            },
            "regression": {
                "models": {"<b>": "log(co2) ~ trend()", "=1+1": "co2 ~ `R&D_%`"},
                "baselines": ["naive"],
                "horizon": 3,
            },
            "outlook": {"horizon": 3, "origins": [2010, 2013], "models": ["pooled", "naive"]},
        }
    },
}


def configure(folder, changes=None, without=()):
    """Write the config, less some parts, with changes such as {"deck.lag": 3} or {"/seed": 1}."""
    config = copy.deepcopy(CONFIG)
    study = config["studies"]["small"]
    for path, value in (changes or {}).items():
        block = config if path.startswith("/") else study
        *parents, key = path.lstrip("/").split(".")
        for parent in parents:
            block = block.setdefault(parent, {})
        block[key] = value
    for part in without:
        del study[part]
    write_config(folder, config)


def create(folder, changes=None, without=()):
    folder.mkdir(parents=True, exist_ok=True)
    tables = {code: small_table(seed=seed) for seed, code in enumerate(["CIV", "NAM", "NOR"])}
    table = pd.concat(tables, names=["country"]).reset_index()
    table["copy"] = 2 * table["energy"]
    table["holed"] = np.where(table["period"] == "1995", np.nan, table["rain"])
    table.to_csv(folder / "my data.csv", index=False)
    configure(folder, changes, without)
    return folder


def clone(folder, target):
    """Copy a built folder, with the dates that Snakemake goes by."""
    return shutil.copytree(folder, target / "copy", symlinks=True)


def results(folder):
    """Every file under results/, hidden ones too, with its content."""
    files = sorted(file for file in (folder / "results").rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def assert_same(ours, theirs):
    assert ours
    assert [
        name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)
    ] == []


def planned(folder, *arguments, env=None):
    """The jobs that a run would start, by the names of their logs."""
    output = co2cast(folder, "run", "--dry-run", *arguments, env=env and os.environ | env)
    return set(re.findall(r"^ +log: logs/(?:small/)?(.*)\.log$", output, re.MULTILINE))


def on_slurm(folder, *arguments, command=CO2CAST, succeeds=True):
    """Run the workflow on a SLURM of its own. Return the terminal's text and SLURM's jobs."""
    if not shutil.which("slurmctld") or os.geteuid():
        pytest.skip("needs SLURM, and root to start it")
    script = '"$@"; status=$?; squeue --states=all --format="%T|%m|%k" > jobs.txt; exit $status'
    run = [command, "run", "--profile", "slurm", *arguments]
    output = shell(
        *[ROOT / ".ci/with-slurm", "sh", "-c", script, "sh", *run],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "8"},
        succeeds=succeeds,
    )
    return output, pd.read_csv(folder / "jobs.txt", sep="|")
