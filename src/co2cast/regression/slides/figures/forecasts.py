"""Figures of forecasts, and of how earlier ones did."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from co2cast.documents.fan import draw_fan
from co2cast.documents.style import BLUE, GREEN, GREY, ORANGE, PALETTE, compact_ticks, new_figure
from co2cast.printing import scale, shorten
from co2cast.regression.rows import select
from co2cast.regression.slides.figures.axes import (
    dates,
    draw_series,
    label_y,
    legend_above,
    panels,
    time_axis,
)
from co2cast.regression.slides.material import MOST_SCENARIOS


def horizon_figure(
    by_horizon: pd.DataFrame, scores: pd.DataFrame, unit: str, period: str
) -> Figure:
    """The CRPS of the leading methods at each horizon. Baselines are dashed."""
    figure = new_figure(2.15)
    axes = figure.subplots()
    scaled = scale(scores["crps"], unit)
    for color, method in zip(PALETTE, scores.itertuples(), strict=False):
        rows = select(by_horizon, model=method.model, kind="ex_ante")
        axes.plot(
            rows["horizon"],
            rows["crps"] / scaled.divisor,
            "--" if method.baseline else "-",
            marker="o" if len(rows) < 4 else "",
            color=color,
            label=shorten(method.model),
        )
    axes.set(xlabel=f"{period.capitalize()}s ahead", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    compact_ticks(axes.yaxis)
    label_y(axes, f"CRPS ({scaled.unit})" if scaled.unit else "CRPS")
    names = [str(line.get_label()) for line in axes.lines]  # or one starting with _ is hidden
    figure.legend(axes.lines, names, loc="outside right center")
    return figure


def ex_post_figure(series: pd.DataFrame, held_out: pd.DataFrame, label: str) -> Figure:
    """One model's forecast of the test rows, without and with the predictors' true values."""
    figure, grid = panels(2, 2.0, sharey=True)
    views = [
        ("ex_ante", "Ex ante: predictors are forecast", BLUE),
        ("ex_post", "Ex post: predictors are known", GREEN),
    ]
    for axes, (kind, title, color) in zip(grid, views, strict=True):
        rows = select(held_out, kind=kind)
        draw_series(axes, _recent(series, len(rows), times=3))
        draw_fan(axes, dates(rows["period"]), rows, color)
        axes.set_title(title)
    label_y(grid[0], label)
    return figure


def fan_figure(series: pd.DataFrame, forecast: pd.DataFrame, label: str) -> Figure:
    """One model's ex-ante forecast."""
    figure = new_figure(2.0)
    axes = figure.subplots()
    draw_series(axes, _recent(series, len(forecast), times=5))
    draw_fan(axes, dates(forecast["period"]), forecast, BLUE, "median, 80% and 95% intervals")
    time_axis(axes)
    label_y(axes, label)
    legend_above(axes)
    return figure


def scenario_figure(series: pd.DataFrame, forecasts: pd.DataFrame, label: str) -> Figure:
    """One panel a scenario, each with the median of the ex-ante forecast for comparison."""
    ex_ante = select(forecasts, kind="ex_ante")
    scenarios = list(select(forecasts, kind="scenario").groupby("scenario", sort=False))
    figure, grid = panels(min(len(scenarios), MOST_SCENARIOS), 1.6, sharey=True)
    for axes, (name, rows) in zip(grid, scenarios, strict=False):
        draw_series(axes, _recent(series, len(rows), times=2))
        axes.plot(dates(ex_ante["period"]), ex_ante["q0.5"], ".--", color=GREY, markersize=2)
        draw_fan(axes, dates(rows["period"]), rows, ORANGE)
        axes.set_title(shorten(name, 18))
    label_y(grid[0], label)
    return figure


def _recent(series: pd.DataFrame, horizon: int, times: int) -> pd.DataFrame:
    return series[-times * max(horizon, 8) :]
