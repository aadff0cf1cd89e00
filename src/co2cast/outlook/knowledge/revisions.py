"""How far later releases move a published figure, learnt from pairs of releases.

    log(later / published)[i, t] = s[i] (with_latest[a] u[i] + apart[a] v[i])
    log s[i] = scale + volatility log(volatility[i] / 0.05) + size log(size[i] / 0.001)

The age a of year t counts back from the release's last year. (u, v) is bivariate Student's t, and
independent between series.

The t has 3 degrees of freedom. A factor is kept between 1/4 and 4, so that the mean exists. Zero
stays zero, and a sink stays a sink. Volatility is the mean absolute change in logs over ten years,
each at most 0.5, plus 0.01. Size is the share of the world, as the bundled table says how much of
it the study's countries are, or else of the study's total. Ages fall in four bands: 0, 1, 2 to 9,
and older. Future years take the revision of age 0, so a base year or a spent budget moves partly in
step with the outcome.

Every pair of releases gives cases. The two powers come from a regression of the log of a revision's
size, with a weak ridge towards 1 and 0. The scales are set so that 80% intervals hold 80% of the
cases: a likelihood would collapse on the many figures that are never revised. The correlations come
from the same spreads, of sums and of differences. The model does not know who keeps good
statistics, since neither filing an inventory nor a country's own past revisions improved the
scores.

A study learns from its own releases if it lists two or more. National emissions with none, or with
fewer than 30 cases in them, take the estimates in data/revisions/, which are of one source. They
are an amount, mostly of countries, whose name or unit says a greenhouse gas. From a handful of
cases the estimates are rough, and the forecast does not allow for that.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from co2cast.arrays import Floats
from co2cast.core.hierarchy import is_country
from co2cast.outlook.panel.panel import Panel
from co2cast.pipeline.home import HOME

SHIPPED = HOME / "data" / "revisions" / "national_emissions.json"
ENOUGH_CASES = 30  # for a study of national emissions to go by its own releases
DF, T_90 = 3, 1.6377443536962102  # Student's t, and its 90% quantile
AGES = (0, 1, 2, 10, 40)  # the edges of bands of years that are revised alike
RECENT_YEARS, LARGEST_CHANGE = 10, 0.5
USUAL_VOLATILITY, USUAL_SIZE, SMALLEST_SIZE = 0.05, 1e-3, 1e-6
UNCHANGED = 1e-4  # a smaller revision is rounding
PRIOR_SLOPES, PRIOR_WEIGHT = np.array([1.0, 0.0]), 5  # until data says more: as volatility alone


@dataclass(frozen=True)
class Revisions:
    """The estimates, from so many `cases` of a latest year that a later release gave again.

    `typical` is the median size of those revisions. `relative_size` and `correlation` compare each
    band of ages with the latest year.
    """

    releases: list[str]
    last_year: int
    cases: int
    typical: float
    scale: float
    volatility: float
    size: float
    relative_size: list[float]
    correlation: list[float]
    shipped: bool = False

    @property
    def learnt_from(self) -> str:
        whose = (
            "the shipped estimates, from the releases" if self.shipped else "the study's releases"
        )
        return f"{whose} {', '.join(self.releases[:-1])} and {self.releases[-1]}"

    def scales(self, panel: Panel) -> Floats:
        """Return s, for each series."""
        return self.scale * np.exp(_terms(panel) @ [self.volatility, self.size])

    def weights(self, years: int) -> Floats:
        """Return `with_latest` and `apart` as two rows, for so many years up to the last."""
        band = np.digitize(np.arange(years)[::-1], AGES[1:-1])
        size, correlation = np.array([self.relative_size, self.correlation])[:, band]
        return size * np.array([correlation, np.sqrt(1 - correlation**2)])


def choose_revisions(releases: Mapping[str, Panel]) -> Revisions | None:
    """Return the estimates for the last release: the study's own, or else the shipped ones."""
    own, panel = learn(releases), list(releases.values())[-1]
    members = panel.hierarchy.members
    national = panel.plan.amount and sum(map(is_country, members)) > len(members) / 2
    if national and panel.unit.is_emissions and (own is None or own.cases < ENOUGH_CASES):
        return Revisions(**json.loads(SHIPPED.read_text(encoding="utf-8")) | {"shipped": True})
    return own


def learn(releases: Mapping[str, Panel]) -> Revisions | None:
    """Estimate from every pair of releases, oldest first. Return None if no figure is in two."""
    pairs = list(combinations(releases.values(), 2))
    if not pairs:
        return None
    terms = np.concatenate([_terms(earlier) for earlier, _ in pairs])
    revised = np.concatenate([_by_age(*pair) for pair in pairs])
    known = np.isfinite(revised[:, 0])
    if not known.any():
        return None
    terms, revised = terms[known], revised[known]
    slopes = _slopes(terms, np.abs(revised[:, 0]))
    standard = revised / np.exp(terms @ slopes)[:, None]
    # The floor keeps the ratios finite for a source that never revises its last year.
    latest = max(_spread(standard[:, 0]), UNCHANGED**2)
    bands = [(1.0, 1.0)]
    for first, last in pairwise(AGES[1:]):
        older = standard[:, first:last]
        if np.isfinite(older).any():
            bands.append((_spread(older) / latest, _correlation(standard[:, :1], older)))
        else:
            bands.append(bands[-1])
    return Revisions(
        releases=list(releases),
        last_year=pairs[-1][1].origin,
        cases=len(revised),
        typical=float(np.median(np.abs(revised[:, 0]))),
        scale=latest / T_90,
        volatility=float(slopes[0]),
        size=float(slopes[1]),
        relative_size=[size for size, _ in bands],
        correlation=[correlation for _, correlation in bands],
    )


def _terms(panel: Panel) -> Floats:
    """Return the two terms of log s, by series. Neither has a unit."""
    logs = np.log(panel.response.abs().where(panel.response != 0))
    changes = logs.diff().abs().clip(upper=LARGEST_CHANGE).iloc[-RECENT_YEARS:]
    volatility = (changes.mean() + 0.01).fillna(USUAL_VOLATILITY)  # 1% keeps a flat series finite
    size = _sizes(panel).clip(lower=SMALLEST_SIZE)
    return np.log(np.column_stack([volatility / USUAL_VOLATILITY, size / USUAL_SIZE]))


def _sizes(panel: Panel) -> pd.Series:
    """Return each series' share of the world or, if none is a country, of the panel.

    The bundled countries say how much of the world the panel's countries are.
    """
    size, world = panel.response.abs().ffill().iloc[-1], panel.reference.iloc[-1:].sum()
    held = size.index.intersection(world.index[world > 0])
    whole = size[held].sum() * world.sum() / world[held].sum() if len(held) else size.sum()
    return (size / whole).fillna(0).clip(upper=1)


def _by_age(earlier: Panel, later: Panel) -> Floats:
    """Return log(later / earlier) as (series, age). A zero or a change of sign has none."""
    years = pd.period_range(end=earlier.response.index[-1], periods=AGES[-1])[::-1]
    ratio = (later.response / earlier.response).reindex(years, columns=earlier.response.columns)
    return np.log(ratio.where(ratio.gt(0) & np.isfinite(ratio))).to_numpy().T


def _slopes(terms: Floats, revised: Floats) -> Floats:
    """Regress the log of a revision's size on the terms, with a ridge towards `PRIOR_SLOPES`."""
    moved = revised > UNCHANGED
    if not moved.any():
        return PRIOR_SLOPES
    x = terms[moved] - terms[moved].mean(axis=0)
    rest = np.log(revised[moved]) - x @ PRIOR_SLOPES
    return PRIOR_SLOPES + np.linalg.solve(x.T @ x + PRIOR_WEIGHT * np.eye(2), x.T @ rest)


def _spread(values: Floats) -> float:
    """Return the size that 80% stay within. Unlike a likelihood, it bears many exact zeros."""
    return float(np.nanquantile(np.abs(values), 0.8, method="inverted_cdf"))


def _correlation(first: Floats, second: Floats) -> float:
    """Return Gnanadesikan and Kettenring's correlation, from the spreads of sum and difference."""
    if not (_spread(first) and _spread(second)):
        return 0.0
    x, y = first / _spread(first), second / _spread(second)
    together, apart = _spread(x + y) ** 2, _spread(x - y) ** 2
    return (together - apart) / (together + apart) if together + apart else 0.0
