"""The warming: its speed, how it compares, and what its choices are worth. See docs/evidence.md."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.config.warming import Warming
from co2cast.outlook.answers.world import WorldEmissions
from co2cast.outlook.warming.emissions import BASKET, future_emissions, levels_at_join
from co2cast.outlook.warming.ensemble import Run, advance
from co2cast.outlook.warming.files import FOSSIL, read_pathways
from co2cast.outlook.warming.steps import climate_history
from co2cast.outlook.warming.tables import YEARS_AFTER, long_means
from co2cast.store import load

SETTINGS = Warming()
SPANS = [(2015, 2024), (2024, 2024), (2041, 2060), (2050, 2050)]


def variants(history: Run, world: WorldEmissions) -> dict[str, Callable[[], pd.DataFrame]]:
    """Return the study's run, and runs that each change one choice."""
    calibration, last = history.ensemble.calibration, world.fossil.columns[-1]
    pathways = read_pathways(SETTINGS, list(calibration.emissions), last + YEARS_AFTER)

    def run(world=world, ssp=SETTINGS.ssp, aerosols=SETTINGS.aerosols, joined=calibration):
        pollution = [pathways[name] for name in aerosols]
        return advance(history, future_emissions(joined, world, pathways[ssp], pollution)).warming

    def each(change: Callable[[pd.DataFrame], pd.DataFrame]) -> WorldEmissions:
        gases = {name: change(table) for name, table in world.gases.items()}
        return WorldEmissions(change(world.fossil), change(world.land_use), gases, world.gwp)

    def extended(table: pd.DataFrame) -> pd.DataFrame:
        step = (table[last] - table[last - YEARS_AFTER]) / YEARS_AFTER
        later = {last + n: table[last] + n * step for n in range(1, YEARS_AFTER + 1)}
        return table.join(pd.DataFrame(later))

    def all_of(ssp: str) -> pd.DataFrame:
        return run(WorldEmissions(pathways[ssp][[FOSSIL]].T, None, {}, world.gwp), ssp, [ssp])

    def without(*names: str) -> WorldEmissions:
        return replace(world, gases={k: v for k, v in world.gases.items() if k not in names})

    smooth = calibration.emissions.copy()
    burnt = ["BC", "OC", "CO", "VOC"]  # fires make much of these, and differ from year to year
    smooth.loc[SETTINGS.history_until, burnt] = smooth[burnt].tail(5).mean()
    return {
        "The study": run,
        "Median emissions for every member": lambda: run(each(lambda t: t.median().to_frame().T)),
        **{f"Aerosols of {s}": lambda s=s: run(aerosols=[s]) for s in SETTINGS.aerosols},
        "Methane of ssp245": lambda: run(without("CH4")),
        "F-gases of ssp245": lambda: run(without(BASKET)),
        "All other gases of ssp245": lambda: run(without(*world.gases)),
        "Land use of ssp245": lambda: run(replace(world, land_use=None)),
        "Smoke joined at its five-year mean": lambda: run(
            joined=replace(calibration, emissions=smooth)
        ),
        "Paths go on by their last trend": lambda: run(each(extended)),
        **{f"Everything of {s}": lambda s=s: all_of(s) for s in SETTINGS.aerosols},
    }


def summary(warming: pd.DataFrame) -> dict[str, object]:
    """Return medians over some spans, the range of 2050, and the years of passing."""
    row: dict[str, object] = {
        f"{first}-{last}": warming.loc[:, first:last].mean(axis=1).median() for first, last in SPANS
    }
    row["q0.1"], row["q0.9"] = warming[2050].quantile([0.1, 0.9])
    means = long_means(warming)
    row["mean 2060"] = means[2060].median()
    for level in SETTINGS.levels:
        passed = (means >= level).cummax(axis=1).mean()
        row[f"passes {level:g}"] = next(iter(passed.index[passed >= 0.5]), np.nan)
    return row


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.warming", description=__doc__)
    parser.add_argument("folder", nargs="?", default=".", help="where `world` has been built")
    with chdir(parser.parse_args().folder):
        if not (staged := Path(".snakemake/co2cast/world/world")).exists() or not load(staged):
            parser.error("build the study `world` there first, with the downloads for warming")
        world, start = load(staged)["baseline"], time.process_time()
        history = climate_history(SETTINGS)
        print(f"The history: {time.process_time() - start:.1f} s of CPU")
        rows, seconds = {}, []
        for name, run in variants(history, world).items():
            start = time.process_time()
            rows[name] = summary(run())
            seconds.append(time.process_time() - start)
    print(pd.DataFrame(rows).T.astype(float).round(3).to_string())
    for name, (ours, theirs) in levels_at_join(history.ensemble.calibration, world).items():
        print(f"{name} at the join: {ours:.2f} against {theirs:.2f}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    targets = {
        f"The slowest scenario takes {max(seconds):.1f} s, under 5": max(seconds) < 5,
        f"Both steps together take {megabytes:.0f} MB, under 1,500": megabytes < 1500,
    }
    for text, met in targets.items():
        print(f"{text}: {'met' if met else 'MISSED'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
