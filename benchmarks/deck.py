"""The deck's samplers and error studies, against the R code of the 2022 original.

We run four chains where the original runs one, and neither side draws plots. The answers must agree
within about five Monte Carlo standard errors. `deck-all-samplers` adds the corrected samplers.
R-hat is not timed: it loads ArviZ, which takes longer than all the samplers.
"""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import ROOT, Benchmark, Unavailable, cpu_time, data_file, run_r
from co2cast.deck import published
from co2cast.deck.designs import build_design
from co2cast.deck.error_study import BLOCK, ErrorStudy
from co2cast.deck.selection import select
from co2cast.deck.trend import predict_trend, sample_trend, scaled_prior
from co2cast.models.linear.gprior import g_posterior
from co2cast.models.linear.least_squares import least_squares
from co2cast.models.search.averaging import draw_given_models, log_model_weights
from co2cast.models.search.model_space import code_bits

AUTHORS_TABLE = "wdi-2022-04/us_df.csv"
REPLICATES = {"basic": 1000, "lagged": 10_000}
CHAINS, DRAWS, SWEEPS = 4, 5000, 10_000  # the original runs one chain

# For each quantity, how far two runs may lie apart: about five Monte Carlo standard errors.
TOLERANCES = {
    "trend": lambda theirs: 0.08 * theirs["trend"][1],
    "error_difference": lambda theirs: 0.2 * theirs["error_difference"][1],
    "inclusion": lambda theirs: 0.05,
    "coefficients": lambda theirs: 0.12 * np.array(theirs["coefficient_sd"]),
}


def designs():
    table = pd.read_csv(data_file(AUTHORS_TABLE), nrows=61, index_col="year").loc[1970:2014]
    years = table[["co2", "gdpg", "urban", "energy", "eng_imp", "elec"]]
    years.index = pd.period_range("1970", "2014", freq="Y")
    return {name: build_design(years, name, 5) for name in REPLICATES}


def as_published(name, design, rng):
    x, y, first = design.x, design.y, design.years[0]
    trend = sample_trend(y, published.trend_prior(y), CHAINS, DRAWS, rng)
    predicted = predict_trend(trend, first, first + published.TREND_TIME - 1, rng).iloc[-1]
    study = ErrorStudy.hold_out(design, 10, published.posterior)
    blocks = range(REPLICATES[name] // BLOCK)
    errors = study.summary(study.replicate_blocks(blocks, REPLICATES[name], 4444, name))
    published.posterior(x, y).draw(DRAWS, rng)
    _, inclusion = select(published.log_model_weights(x, y), design.names, CHAINS, SWEEPS, rng)
    mask = pd.read_csv(ROOT / "data" / "published" / f"deck_mask_{name}.csv").to_numpy(dtype=bool)
    return {
        "trend": [predicted["mean"], predicted["sd"]],
        "error_difference": [errors["diff_mean"], errors["diff_sd"]],
        "inclusion": inclusion["gibbs"].tolist(),
        "coefficients": published.masked_coefficients(x, y, mask, DRAWS, rng).mean(axis=0).tolist(),
    }


def corrected(design, rng):
    x, y, first = design.x, design.y, design.years[0]
    predict_trend(sample_trend(y, scaled_prior(y), CHAINS, DRAWS, rng), first, 2025, rng)
    g_posterior(least_squares(x, y)).draw(DRAWS, rng)
    chains, _ = select(log_model_weights(x, y), design.names, CHAINS, SWEEPS, rng)
    draw_given_models(x, y, code_bits(chains["code"].to_numpy(), x.shape[1]), rng)


def our_samplers(with_corrected):
    both, rng = designs(), np.random.default_rng(4444)
    seconds, answer = cpu_time(lambda: {name: as_published(name, both[name], rng) for name in both})
    if with_corrected:
        seconds += cpu_time(lambda: [corrected(design, rng) for design in both.values()])[0]
    return seconds, answer


def original_deck():
    if not (script := os.environ.get("CO2CAST_ORIGINAL_DECK")):
        raise Unavailable("needs the 2022 R code: set CO2CAST_ORIGINAL_DECK to its script")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(data_file(AUTHORS_TABLE), folder)
        return run_r("original_deck.R", Path(script).resolve(), folder=Path(folder))


def within_monte_carlo_error(ours, theirs):
    worst = max(
        np.max(np.abs(np.subtract(values, theirs[name][key])) / TOLERANCES[key](theirs[name]))
        for name in REPLICATES
        for key, values in ours[name].items()
    )
    return worst < 1, f"largest gap {worst:.0%} of the Monte Carlo allowance"


ORIGINAL = "2022 R code", partial(original_deck), within_monte_carlo_error
BENCHMARKS = [
    Benchmark("deck-published", partial(our_samplers, False), *ORIGINAL, least_ratio=200),
    Benchmark("deck-all-samplers", partial(our_samplers, True), most_seconds=2),
]
