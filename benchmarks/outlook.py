"""The outlook's backtest, against statsforecast: 180 countries, 10 origins and 10 horizons.

The models differ, so the check is that our score is no worse.
"""

from dataclasses import replace
from functools import partial

from benchmarks.harness import Benchmark, cpu_time
from benchmarks.world import TRIALS, load_model
from co2cast.evaluation.scores import crps


def timed_backtest(name):
    """Time a model on the countries and their total."""
    trial = replace(TRIALS["2019"], groups={})
    panel, model = trial.panel(), load_model(name)
    model.predict(panel.of_series(panel.history[["World"]]), 1, 0)  # so that imports are not timed
    seconds, (cases, _) = cpu_time(lambda: trial.backtest(model, panel))
    return seconds, {"cases": len(cases), "crps": float(crps(cases).mean())}


def no_worse(ours, theirs):
    """The models differ, so the answers should not agree: ours should score better."""
    return (
        ours["cases"] == theirs["cases"] and ours["crps"] <= theirs["crps"],
        f"CRPS {ours['crps']:.4f} against {theirs['crps']:.4f}, on {ours['cases']:,} cases",
    )


BENCHMARKS = [
    Benchmark(
        f"outlook-{model}",
        partial(timed_backtest, "pooled"),
        name,
        partial(timed_backtest, f"auto_{model}"),
        no_worse,
        least_ratio=ratio,
        most_megabytes=1000,
    )
    for model, name, ratio in [("arima", "AutoARIMA", 10), ("theta", "AutoTheta", 3)]
]
