"""What the pooled model knows of a series in a year, and the terms that it builds from that.

Every term comes from changes in logs or from a comparison within the panel, so none has a unit.

Of GDP only the growth is used, and a series without population or GDP is taken to be typical.

    short, long trend   means of yearly growth, clipped to 15%, with half-lives of 2.5 and 10 years
    surprise            a year's growth, less the long trend before it
    excursion           the sum of surprises, with a half-life of 2.5 years
    steadiness w        1 / (1 + (s / 0.1)^2), where s is the mean size of surprises, each at most
                        0.5, with a half-life of 10 years
    volatility v        log((s + 0.01) / 0.06), with a half-life of 2.5 years for s
    shortfall           how far log emissions per head lie below the panel's median; 0 above it
    room r              near 1 for a long trend above 1% a year, and near 0 below -1%; at least
                        the shortfall, up to 1
    similar growth      the growth (half-life 4 years) of series with like emissions per head, less
                        that of all. Series count by w^2 and a Gaussian kernel of width 0.5 in logs
    size                y / (y + the panel's mean)
    calm                near 1 for a long trend below 2% a year, and near 0 in a boom above 6%

With the damped horizon D = 1 + 0.85 + ... + 0.85^(h-1), the terms and their purposes are:

    drift_steady        h w
    drift_erratic       h (1 - w) r: erratic series grow faster, if they are rising or low
    rebound             D (1 - w) (1 - r): other erratic series regain some of a fall, and stop
    long_trend_*        D long trend w, or (1 - w): a trend lasts where it stands out from noise
    short_trend         D short trend: recent growth carries on for a while
    last_growth         last year's growth: part of a jump is undone
    excursion           (1 - 0.7^h) (1 - w) excursion: likewise
    catch_up            h shortfall: low emitters catch up, and high ones need not fall
    similar_growth      h similar growth: the drift differs by stage of development
    gdp_*_trend         D GDP's trends, less the panel's median: emissions follow the economy
    clean_power         h pace: new solar and wind lower emissions
    scale, _horizon     1, log h: errors grow as a power of the horizon
    scale_volatility    v, and scale_reversion v log h: volatility matters less further ahead
    scale_age           (1 + log h) the age of a past change's start, in 20 years: older data
                        swings more. It is 0 in a forecast
    scale_size          size calm: large emitters are easier to forecast, but not a boom's end

Population growth is no term, since even its true future would lower the score by under 1%. Nor is
the panel's recent growth, which helps from 2012 but is 16% worse at long horizons. Without
`scale_size` China's intervals hold more, but all are too wide by tonnes. From emissions alone, the
terms cannot tell a poor country in a slump from a rich one past its peak.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.outlook.models.clean_power import recent_pace
from co2cast.outlook.models.panel_regression import State, Terms
from co2cast.outlook.models.trends import (
    LONG,
    SHORT,
    damped,
    fading_mean,
    fading_sum,
    year_before,
    yearly_changes,
)
from co2cast.outlook.panel.eligibility import LONGEST_LAG, logs

DAMPING = 0.85  # the share of a trend that survives a year
MEDIUM = 4  # years: the half-life of the growth that like series share
LIKENESS = 0.5  # the width of the kernel that says who is alike, in logs of emissions per head
FARTHEST = 5  # from the median, in those logs
LARGEST_GROWTH, LARGEST_SURPRISE = 0.15, 0.5  # one wild year counts as no more than this
BOOM = 0.04  # the long trend from which growth counts as a boom
MEMORY = 60  # years: older outcomes are left out
ENOUGH_SERIES = 30  # among fewer, a series' place in the panel says nothing


@dataclass(frozen=True)
class History:
    """Consecutive years by series. Values that are missing or not positive are not used."""

    emissions: pd.DataFrame
    population: pd.DataFrame | None = None
    gdp: pd.DataFrame | None = None
    displaced: pd.DataFrame | None = None  # the share of emissions, by new clean power
    borrowed: int = 0  # the last columns of `emissions`: not the study's own, nor in its unit


def states(history: History) -> State:
    """Summarise the past of each series, as arrays of years by series."""
    level = logs(history.emissions)
    growth = yearly_changes(level.to_numpy())
    long_trend = _trend(growth, LONG)
    surprise = growth - np.nan_to_num(year_before(long_trend))
    miss = np.abs(surprise).clip(max=LARGEST_SURPRISE)
    state = {
        "last_growth": np.nan_to_num(growth.clip(-1, 1)),
        "short_trend": _trend(growth, SHORT),
        "long_trend": long_trend,
        # How far recent surprises have carried the series from its trend.
        "excursion": fading_sum(surprise.clip(-1, 1), SHORT),
        # Near 1 where the usual surprise is well under 10%, and near 0 well above it.
        "steadiness": 1 / (1 + (fading_mean(miss, LONG) / 0.1) ** 2),
        # 0 for a recent surprise of 5%, which is typical. The 1% keeps a calm spell finite.
        "volatility": np.log((fading_mean(miss, SHORT) + 0.01) / 0.06),
        # Near 1 for a long trend well above 1% a year, and near 0 for one well below -1%.
        "room": 1 / (1 + np.exp(-long_trend / 0.01)),
    }
    if not history.borrowed and level.shape[1] >= ENOUGH_SERIES:
        amount = np.exp(level).ffill(limit=LONGEST_LAG)
        state["size"] = (amount / amount.add(amount.mean(axis=1), axis=0)).to_numpy()
    if history.population is not None:
        population = logs(history.population).reindex_like(level).ffill(limit=LONGEST_LAG)
        per_head = _from_median((level - population).to_numpy()).clip(-FARTHEST, FARTHEST)
        state["shortfall"] = np.fmax(-per_head, 0)
        state["room"] = np.maximum(state["room"], state["shortfall"].clip(max=1))
        recent = np.where(np.isnan(growth), np.nan, _trend(growth, MEDIUM))
        state["similar_growth"] = similar_growth(per_head, recent, state["steadiness"] ** 2)
    if history.gdp is not None:
        gdp_growth = logs(history.gdp).reindex_like(level).diff()
        current = gdp_growth.ffill(limit=LONGEST_LAG).notna()
        for name, half_life in {"gdp_short_trend": SHORT, "gdp_long_trend": LONG}.items():
            trend = np.where(current, _trend(gdp_growth.to_numpy(), half_life), np.nan)
            state[name] = np.nan_to_num(_from_median(trend))
    if history.displaced is not None:
        state["pace"] = recent_pace(history.displaced.reindex_like(level))
    return state


def similar_growth(per_head: Floats, growth: Floats, weights: Floats) -> Floats:
    """Return the mean growth of series with like emissions per head, less that of all series.

    The kernel is evaluated on a grid, so that the work grows in step with the number of series.
    """
    grid = np.linspace(-FARTHEST, FARTHEST, 101)
    found = np.zeros(per_head.shape)
    for year, (place, rate, weight) in enumerate(zip(per_head, growth, weights, strict=True)):
        known = np.isfinite(place + rate + weight)
        if known.any():
            lead = rate[known] - np.average(rate[known], weights=weight[known])
            # Every series counts a little, for one that has no other near it.
            kernel = np.exp(-(((grid[:, None] - place[known]) / LIKENESS) ** 2) / 2) + 1e-3
            kernel *= weight[known]
            found[year] = np.interp(place, grid, kernel @ lead / kernel.sum(axis=1))
    return np.nan_to_num(found)


def centre_terms(state: State, horizon: Floats) -> Terms:
    """Return the terms of the expected change in logs over `horizon` years, but for clean power."""
    carried = damped(horizon, DAMPING)
    steady, erratic = state["steadiness"], 1 - state["steadiness"]
    terms = {
        "drift_steady": horizon * steady,
        "drift_erratic": horizon * erratic * state["room"],
        "rebound": carried * erratic * (1 - state["room"]),
        "long_trend_steady": carried * state["long_trend"] * steady,
        "long_trend_erratic": carried * state["long_trend"] * erratic,
        "short_trend": carried * state["short_trend"],
        "last_growth": np.ones_like(horizon) * state["last_growth"],
        "excursion": (1 - 0.7**horizon) * state["excursion"] * erratic,
    }
    if "shortfall" in state:
        terms["catch_up"] = horizon * state["shortfall"]
        terms["similar_growth"] = horizon * state["similar_growth"]
    if "gdp_short_trend" in state:
        terms["gdp_short_trend"] = carried * state["gdp_short_trend"]
        terms["gdp_long_trend"] = carried * state["gdp_long_trend"]
    return terms


def scale_terms(state: State, horizon: Floats, age: Floats | float = 0.0) -> Terms:
    """Return the terms of the log of that change's scale, if it began `age` years ago."""
    ones = np.ones_like(horizon * state["volatility"])
    terms = {
        "scale": ones,
        "scale_horizon": ones * np.log(horizon),
        "scale_volatility": ones * state["volatility"],
        "scale_reversion": state["volatility"] * np.log(horizon),
        "scale_age": ones * (1 + np.log(horizon)) * age / 20,
    }
    if "size" in state:
        # Size evens out the luck of single plants, but not the end of a boom.
        terms["scale_size"] = (
            ones * state["size"] / (1 + np.exp((state["long_trend"] - BOOM) / 0.01))
        )
    return terms


# Independent normal priors, as (mean, standard deviation). They are wide, and centred on a random
# walk without drift whose steps are as large as the series' recent ones. Clean power is expected
# to displace what its pace says.
PRIOR = {
    "drift_steady": (0, 0.05),
    "drift_erratic": (0, 0.05),
    "rebound": (0, 0.05),
    "long_trend_steady": (0, 1),
    "long_trend_erratic": (0, 1),
    "short_trend": (0, 1),
    "last_growth": (0, 0.5),
    "excursion": (0, 1),
    "catch_up": (0, 0.02),
    "similar_growth": (0, 1),
    "gdp_short_trend": (0, 1),
    "gdp_long_trend": (0, 1),
    "clean_power": (-1, 0.5),
    "scale": (-3, 1),
    "scale_horizon": (0.5, 0.25),
    "scale_volatility": (1, 0.5),
    "scale_reversion": (0, 0.25),
    "scale_age": (0, 0.25),
    "scale_size": (0, 1),
}


def _trend(growth: Floats, half_life: float) -> Floats:
    return fading_mean(growth.clip(-LARGEST_GROWTH, LARGEST_GROWTH), half_life)


def _from_median(values: Floats) -> Floats:
    return values - np.ma.median(np.ma.masked_invalid(values), axis=1).filled(np.nan)[:, None]
