"""Conditioning joint paths on what is known of a year after the origin.

It is the ensemble adjustment Kalman filter (Anderson 2001), in logs. With h a path's value of what
is observed, m and P the mean and variance of h, and R the variance of the observation y:

    h' = m + K (y - m) + sqrt(1 - K) (h - m),    K = P / (P + R)
    x' = x + cov(x, h) / P (h' - h)

for each year x of each series that is observed, alone or in a sum. For normal paths that gives the
exact conditional distribution. It draws nothing, and the other series do not move. A sum is not
linear in logs, so one observation can disturb another a little. Exact figures are put back last.

Where y is over three standard deviations away, P is widened until it is not. Revisions come
afterwards, so an estimated or newer year has a range too. A model that gives only quantiles cannot
be conditioned. For a series with newer years, it is run again from the last of them.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from co2cast.arrays import Floats
from co2cast.models.forecast import Forecast
from co2cast.outlook.knowledge.observations import Observation
from co2cast.outlook.panel.panel import Panel

LARGEST_SURPRISE = 3  # in standard deviations. A larger one shows that the paths were too narrow


def condition(forecast: Forecast, panel: Panel, observations: Iterable[Observation]) -> Forecast:
    """Return the forecast given some observations, the earliest and the narrowest first."""
    if forecast.paths is None:
        return forecast
    last = panel.origin + forecast.paths.shape[2]
    if not (due := [each for each in observations if each.year <= last]):
        return forecast
    paths = np.array(forecast.paths)
    due.sort(key=lambda each: (each.year, len(each.series)))
    for each in due:
        columns = panel.series.columns.get_indexer(each.series)
        if each.base_year is None:
            base = np.ones(len(paths))
        elif each.base_year > panel.origin:
            base = paths[:, columns, each.base_year - panel.origin - 1].sum(axis=1)
        else:
            base = np.full(len(paths), panel.series.loc[str(each.base_year), each.series].sum())
        if base.all():
            _update([paths[:, c] for c in columns], each.year - panel.origin - 1, base, each)
    _restore(paths, panel, [each for each in due if each.is_exact])
    return replace(forecast, paths=paths)


def _restore(paths: Floats, panel: Panel, figures: list[Observation]) -> None:
    """Meet each figure, by moving those of its series that no narrower one has settled."""
    settled = np.zeros(paths.shape[1:], bool)
    for each in figures:
        columns, step = panel.series.columns.get_indexer(each.series), each.year - panel.origin - 1
        free = [paths[:, column] for column in columns if not settled[column, step]]
        _share_out(each.value - paths[:, columns, step].sum(axis=1), free, step)
        settled[columns, step] = True


def _update(members: list[Floats], step: int, base: Floats, seen: Observation) -> None:
    """Move each member's (path, year) in place, given the sum of their year `step` over `base`."""
    ratio = sum(paths[:, step] for paths in members) / base
    logged = bool((ratio * seen.value > 0).all())
    h, y = (np.log(np.abs(ratio)), np.log(abs(seen.value))) if logged else (ratio, seen.value)
    spread, surprise = h - h.mean(), y - h.mean()
    variance = spread.var()
    noise = seen.error**2 + seen.relative_error**2 * variance
    prior = max(variance, (surprise / LARGEST_SURPRISE) ** 2 - noise)
    gain = prior / (prior + noise) if noise else 1
    left = np.sqrt(gain * noise / variance) if variance > 1e-20 else 0
    change = gain * surprise + (left - 1) * spread

    for paths in members if variance > 1e-20 else []:
        if not (paths * paths[0, -1] > 0).all():
            if paths.min() < 0 < paths.max():
                paths += np.outer(change, spread @ paths) / (spread @ spread)
        elif logged:
            paths *= np.exp(np.outer(change, spread @ np.log(np.abs(paths))) / (spread @ spread))

    wanted = (np.sign(seen.value) * np.exp(h + change) if logged else h + change) * base
    if seen.base_year is not None and (earlier := step - (seen.year - seen.base_year)) >= 0:
        wanted *= sum(paths[:, earlier] for paths in members) / base
    left_over = wanted - sum(paths[:, step] for paths in members)
    if len(members) == 1 and not (logged or (members[0][:, step] > 0).all()):
        members[0][:, step:] += left_over[:, None]
    else:
        _share_out(left_over, members, step)


def _share_out(amount: Floats, members: list[Floats], step: int) -> None:
    """Add an amount by path to the members' year `step` by their size. Later years follow."""
    gross = sum(np.abs(paths[:, step]) for paths in members)
    for paths in members:
        share = np.abs(paths[:, step:]) / np.where(gross > 0, gross, np.inf)[:, None]
        paths[:, step:] += amount[:, None] * share
