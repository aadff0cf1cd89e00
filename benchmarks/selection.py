"""Model averaging against BMS, and best subsets against leaps, on the growth data of BMS.

Averaging gives inclusion probabilities and mean coefficients, with g = n and a uniform model prior.
It is exact for the first 20 or 28 predictors, and at 28 BMS only samples, to check our answer. For
all 41, 40 sweeps of our 32 chains stand against 110,000 steps of BMS's default sampler, over ten
runs. Their errors are from a run of ours with 3,000 sweeps, itself checked against BMS's mean.

The searches find the best subset of each size. The two hard ones find the ten best of 45 equally
useful terms by BIC, and of 20 useless ones by CV.
"""

from functools import partial

import numpy as np

from benchmarks.harness import Benchmark, cpu_time, data_file, run_r
from co2cast.models.search.averaging import average_models
from co2cast.models.search.subsets import best_of_each_size, best_subsets

GROWTH = "textbook/growth_fls.csv"
RUNS = 10  # of each sampler, over which its time and its error are averaged
SHORT_SWEEPS, REFERENCE_SWEEPS = 40, 3000


def growth(predictors):
    table = np.loadtxt(data_file(GROWTH), delimiter=",", skiprows=1)
    return table[:, 1 : predictors + 1], table[:, 0]


def our_enumeration(predictors):
    x, y = growth(predictors)
    seconds, average = cpu_time(lambda: average_models(x, y, method="exact"))
    return seconds, average.inclusion.tolist()


def our_samples():
    """Return short runs, and a long one, not timed, that stands for the truth."""
    x, y = growth(41)

    def inclusion(seed, sweeps):
        return average_models(
            x, y, sweeps=sweeps, rng=np.random.default_rng(seed)
        ).inclusion.tolist()

    seconds, runs = cpu_time(lambda: [inclusion(seed, SHORT_SWEEPS) for seed in range(RUNS)])
    return seconds / RUNS, {"runs": runs, "reference": inclusion(RUNS, REFERENCE_SWEEPS)}


def our_subsets(predictors):
    x, y = growth(predictors)
    seconds, models = cpu_time(lambda: best_of_each_size(x, y))
    return seconds, [list(model.columns) for model in models[1:]]


def hard_search(rows, terms, criterion, signal):
    """Search terms that are all equally useful, where bounds help least."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, terms)) + 2 * rng.standard_normal((rows, 1))
    y = signal * x.sum(axis=1) + 12 * rng.standard_normal(rows)
    return cpu_time(lambda: best_subsets(x, y, criterion))[0], None


def bms(predictors, sampler, runs):
    return run_r("bms.R", data_file(GROWTH), predictors, sampler, runs)


def leaps(predictors):
    return run_r("leaps.R", data_file(GROWTH), predictors)


def same_inclusion(ours, runs):
    gap = np.abs(np.subtract(ours, runs[0])).max()
    return gap < 1e-6, f"inclusion within {gap:.0e}"


def within_sampling_error(ours, runs):
    """Compare with the mean of independent runs. A right answer lies about 1 error away."""
    errors = np.std(runs, axis=0, ddof=1) / np.sqrt(len(runs))
    distance = _rms(ours - np.mean(runs, axis=0)) / _rms(errors)
    return distance < 2, f"{distance:.1f} standard errors from BMS's mean"


def no_larger_error(ours, runs):
    sound, note = within_sampling_error(ours["reference"], runs)
    our_error, their_error = (_rms(np.subtract(r, ours["reference"])) for r in (ours["runs"], runs))
    return (
        sound and our_error <= their_error,
        f"error {our_error:.3f} against {their_error:.3f}; reference {note}",
    )


def same_subsets(ours, theirs):
    same = sum(a == b for a, b in zip(ours, theirs, strict=True))
    return same == len(theirs), f"same subset at {same} of {len(theirs)} sizes"


def _rms(values):
    return np.sqrt(np.mean(np.square(values)))


BENCHMARKS = [
    Benchmark(
        "averaging-20",
        partial(our_enumeration, 20),
        "BMS",
        partial(bms, 20, "enumerate", 1),
        same_inclusion,
        least_ratio=200,
    ),
    Benchmark(
        "averaging-28",
        partial(our_enumeration, 28),
        "BMS, sampled",  # its enumeration would take hours, so this only checks the answer
        partial(bms, 28, "bd", RUNS),
        within_sampling_error,
        most_seconds=120,
        most_megabytes=1000,
    ),
    Benchmark(
        "averaging-41",
        our_samples,
        "BMS",
        partial(bms, 41, "bd", RUNS),
        no_larger_error,
        least_ratio=5,
    ),
    *(
        Benchmark(
            f"subsets-{predictors}",
            partial(our_subsets, predictors),
            "leaps",
            partial(leaps, predictors),
            same_subsets,
            least_ratio=1,
        )
        for predictors in (30, 41)
    ),
    Benchmark("subsets-45-hard", partial(hard_search, 200, 45, "bic", 1)),
    Benchmark("subsets-20-by-cv", partial(hard_search, 600, 20, "cv", 0)),
]
