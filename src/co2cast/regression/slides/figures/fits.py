"""Figures of the data, and of the models fitted to it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from co2cast.documents.style import BLUE, GREY, INK, ORANGE, compact_ticks, new_figure, wrap
from co2cast.printing import shorten
from co2cast.regression.rows import select
from co2cast.regression.slides.figures.axes import (
    dates,
    draw_series,
    label_y,
    legend_above,
    panels,
    time_axis,
)

MOST_PANELS = 6
MOST_BARS = 12


def series_figure(series: pd.DataFrame, shared: pd.Series, label: str) -> Figure:
    """The response, and the rows on which the models are compared."""
    figure = new_figure(2.0)
    axes = figure.subplots()
    draw_series(axes, series)
    ends = dates(shared.iloc[[0, -1]])
    axes.axvspan(*ends, color=BLUE, alpha=0.08, linewidth=0, label="rows that all models share")
    time_axis(axes)
    label_y(axes, label)
    legend_above(axes)
    return figure


def fitted_figure(residuals: pd.DataFrame, models: Sequence[str], label: str) -> Figure:
    """The fitted values of the leading models, over the data."""
    names = models[:MOST_PANELS]
    figure, grid = panels(len(names), 2.2, sharey=True)
    for axes, name in zip(grid, names, strict=True):
        rows = select(residuals, model=name)
        draw_series(axes, rows)
        width = 1.1 if len(rows) < 200 else 0.5
        axes.plot(dates(rows["period"]), rows["fitted"], color=ORANGE, linewidth=width)
        axes.set_title(shorten(name))
    figure.supylabel(wrap(label, 32), fontsize="medium", multialignment="center")
    return figure


def effects_figure(effects: pd.DataFrame, responses: Mapping[str, str]) -> Figure:
    """What each term adds to the response, in the first of the models that holds the term."""
    rank = {name: place for place, name in enumerate(responses)}
    pairs = effects[["model", "term"]].drop_duplicates()
    pairs = pairs.sort_values("model", key=lambda names: names.map(rank), kind="stable")
    pairs = pairs.drop_duplicates("term")[:MOST_PANELS]
    figure, grid = panels(len(pairs), 2.3, sharey=False)
    for axes, (name, term) in zip(grid, pairs.itertuples(index=False), strict=True):
        rows = select(effects, model=name, term=term)
        if term.startswith(("season(", "fourier(")):  # a long run of seasons is only a blur
            rows = rows[-(800 if "period=" in term else 112 if "K=" in term else 36) :]
        axes.plot(dates(rows["period"]), rows["effect"], color=BLUE, linewidth=0.9)
        axes.set_title(f"{shorten(term, 25)}\nin {shorten(name)}", fontsize=7)
        axes.set_ylabel(wrap(responses[name], 14), fontsize=7)
    return figure


def inclusion_figure(inclusion: pd.DataFrame) -> Figure:
    """The posterior probabilities of the likeliest terms."""
    rows = inclusion.sort_values("inclusion", ascending=False, kind="stable")[:MOST_BARS]
    figure = new_figure(2.2, width=2.8)
    axes = figure.subplots()
    places = np.arange(len(rows))
    axes.barh(places, rows["inclusion"], color=BLUE, height=0.6)
    axes.set_yticks(places, [shorten(term, 24) for term in rows["term"]])
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), xlabel="Inclusion probability")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    return figure


def residual_figure(residuals: pd.DataFrame, acf: pd.DataFrame, response: str, unit: str) -> Figure:
    """Residuals over time and against the fit, their autocorrelations and their histogram."""
    figure = new_figure(2.15)
    (over_time, against_fit), (lags, histogram) = figure.subplots(2, 2, width_ratios=[3, 2])
    errors = residuals["residual"]
    over_time.plot(dates(residuals["period"]), errors, color=BLUE, linewidth=0.7)
    over_time.set_title(f"Residuals of {shorten(response, 30)}")
    time_axis(over_time)
    against_fit.scatter(residuals["fitted"], errors, s=4, color=BLUE, linewidths=0)
    against_fit.set_title(f"Against the fit ({shorten(unit, 14)})" if unit else "Against the fit")
    against_fit.xaxis.set_major_locator(MaxNLocator(4))
    histogram.hist(errors, bins="sturges", color=BLUE)
    histogram.set_title("Histogram")
    histogram.xaxis.set_major_locator(MaxNLocator(4))
    for axis in (against_fit.xaxis, against_fit.yaxis, histogram.xaxis):
        compact_ticks(axis)

    bound = acf["bound"].iloc[0]
    lags.axhspan(-bound, bound, color=GREY, alpha=0.2, linewidth=0)
    lags.vlines(acf["lag"], 0, acf["acf"], color=BLUE, linewidth=2 if len(acf) < 30 else 1)
    lags.set_title("Autocorrelation by lag (grey: 95% of white noise)")
    lags.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    for axes in (over_time, against_fit, lags):
        axes.axhline(0, color=INK, linewidth=0.5)
    return figure
