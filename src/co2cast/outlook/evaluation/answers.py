"""The backtest's cases of components and ratios, and their scores.

A study tests them from up to five of its origins, up to ten years ahead. Components are scored on
asinh(100 x the multiple of their size at the origin), which also scores a fuel that runs out. Those
that are zero at the origin are not scored. Constant shares multiply the same paths of the total.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.divisions import ALL, margin_name
from co2cast.evaluation.league import league
from co2cast.models.forecast import QUANTILE_COLUMNS, Forecast
from co2cast.models.peers import PeerFailed, peer_forecast
from co2cast.outlook.answers.parts import PartPaths
from co2cast.outlook.forecast.drivers import Drivers
from co2cast.outlook.forecast.paths import paths_of
from co2cast.outlook.panel.divisors import divisors
from co2cast.outlook.panel.eligibility import LEAST_CHANGES
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.panel.parts import part_names, read_parts
from co2cast.outlook.tables import Tables, join_rows

MOST_YEARS, MOST_PATHS = 10, 500
SMALL = 0.01  # a component below this share of its size at the origin has as good as run out

# The column that says what is forecast, and its value; the model; the series; its share; the
# outcomes by year; their quantiles.
Case = tuple[str, str, str, str, float, Floats, Floats]


def answer_cases(
    forecast: Forecast,
    past: Panel,
    today: Panel,
    components: Sequence[str],
    rivals: Sequence[str],
    seed: int,
) -> pd.DataFrame:
    """Return a row for each series, component or ratio, model and year."""
    assert forecast.paths is not None
    step, years = (
        max(1, len(forecast.paths) // MOST_PATHS),
        min(forecast.paths.shape[2], MOST_YEARS),
    )
    few = replace(forecast, paths=forecast.paths[::step, :, :years])
    codes = [code for code in today.series if code in past.series and code not in few.declined]
    cases = list(_ratio_cases(few, past, today, codes, years, seed))
    if part_names(past, components):
        cases += _component_cases(few, past, today, codes, years, components, rivals, seed)
    if not cases:
        return pd.DataFrame()
    labels = pd.DataFrame(
        [c[:5] for c in cases], columns=["key", "of", "model", "country", "share"]
    )
    table = labels.loc[labels.index.repeat(years)].reset_index(drop=True)
    numbers = np.vstack([np.column_stack(case[5:]) for case in cases])
    table = table.join(pd.DataFrame(numbers, columns=["actual", *QUANTILE_COLUMNS]))
    return table.assign(origin=past.origin, period=table.index % years + past.origin + 1).dropna()


def answer_scores(cases: pd.DataFrame) -> Tables:
    """Score each model, on the cases that all models of a component or measure forecast."""
    tables = {}
    for name, key in {"component_scores": "component", "derived_scores": "measure"}.items():
        keys = [key, "margin"] if key == "component" else [key]
        own = cases[cases["key"].isin(keys)].sort_values("origin", kind="stable")
        contests = dict(list(own.groupby("of", sort=False)))
        if contests and key == "component":
            cells = own[own["key"] == key]
            contests[ALL] = cells.assign(country=cells["country"] + cells["of"])
        scores = (league(each, ["model"]).assign(**{key: of}) for of, each in contests.items())
        tables[name] = join_rows(scores, name)
    return tables


def _component_cases(
    forecast: Forecast,
    past: Panel,
    today: Panel,
    codes: list[str],
    years: int,
    components: Sequence[str],
    rivals: Sequence[str],
    seed: int,
) -> Iterator[Case]:
    """Yield the components and their sums that were there at the origin, on a scale like the log.

    It is asinh(x / SMALL) of the multiple x of its size then, which also holds zeros and sinks.
    """
    parts, later = read_parts(past, components), read_parts(today, components)
    drawn, seen = PartPaths(forecast, past, parts, years, seed), len(parts.total)
    whole = np.nansum(np.abs(parts.amounts[-1]))
    margins = {
        key: cells
        for key, cells in parts.margins(rest=True).items()
        if len(cells) < len(parts.names)
    }
    sums = np.zeros((len(margins), len(parts.names)))
    for row, cells in enumerate(margins.values()):
        sums[row, cells] = 1
    for code in codes:
        column = parts.total.columns.get_loc(code)
        past_sums = parts.amounts[:, column] @ sums.T
        there = sums @ np.abs(drawn.model.shares[-1, column]) > 0
        if not there.any():
            continue
        actual = later.amounts[seen : seen + years, later.total.columns.get_loc(code)] @ sums.T
        constant = drawn.model.constant(code, paths_of(forecast, past, code))
        made = {"shares": drawn.of(code), "constant_shares": constant}
        made = {name: Forecast.from_paths(sums @ paths).quantiles for name, paths in made.items()}
        for row, key in enumerate(margins):
            if not (there[row] and (size := abs(past_sums[-1, row]))):
                continue
            quantiles = {name: each[row] for name, each in made.items()}
            quantiles |= {rival: np.exp(_peer(rival, past_sums[:, row], years)) for rival in rivals}
            kind = "margin" if ALL in key else "component"
            for name, each in quantiles.items():
                outcomes, scaled = (np.arcsinh(x / (SMALL * size)) for x in (actual[:, row], each))
                yield kind, margin_name(key), name, code, size / whole, outcomes, scaled


def _ratio_cases(
    forecast: Forecast, past: Panel, today: Panel, codes: list[str], years: int, seed: int
) -> Iterator[Case]:
    """Yield each series' ratios in logs, as changes since the origin."""
    share, later = past.series.iloc[-1] / past.series.iloc[-1].abs().sum(), divisors(today)[0]
    for measure, divisor in divisors(past)[0].items():
        ready = [code for code in codes if measure in later and divisor.ratios[code].iloc[-1] > 0]
        drivers = Drivers(forecast, past, measure, divisor.levels, seed)
        for code in ready:
            own = divisor.ratios[code].to_numpy()[-len(past.response) :]
            # A chained index can have another base at the origin than it has now.
            known = later[measure].ratios[code].to_numpy()[len(past.series) - 1 :][: years + 1]
            joint = Forecast.from_paths(
                paths_of(forecast, past, code) / drivers.draw(code)
            ).quantiles
            made = {"joint": _logs(joint)} | {m: _peer(m, own, years) for m in ("naive", "drift")}
            for name, each in made.items():
                outcomes = _logs(known[1:] / known[0])
                yield "measure", measure, name, code, share[code], outcomes, each - np.log(own[-1])


def _peer(method: str, values: Floats, years: int) -> Floats:
    """Forecast the logs of the last unbroken run of positive values, or give NaN."""
    run = values[len(values) - np.argmin(np.append(values[::-1] > 0, False)) :]
    with suppress(PeerFailed):
        if len(run) > LEAST_CHANGES:
            return peer_forecast(method, np.log(run), years).quantiles
    return np.full((years, len(QUANTILE_COLUMNS)), np.nan)


def _logs(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))
