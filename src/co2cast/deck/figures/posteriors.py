"""The deck's posteriors: the published one on the left, and the corrected one on the right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from co2cast.deck.labels import METHOD_LABELS
from co2cast.documents.fan import draw_fan
from co2cast.documents.style import BLUE, GREY, INK, ORANGE, label_axis, new_figure
from co2cast.printing import scale, shorten

COLORS = {"published": ORANGE, "corrected": BLUE}


def trend(predictions: pd.DataFrame, observed: pd.DataFrame, used: pd.Series, unit: str) -> Figure:
    """The trend's predictive distribution over the data."""
    figure = new_figure(1.7)
    years, values = observed["period"].astype(int), observed.iloc[:, 1]
    fitted = observed["period"].isin(used)
    later = (years > years[fitted].max()) & values.notna()
    for axes, method, table in _panels(figure, predictions):
        draw_fan(axes, table["year"], table, COLORS[method])
        axes.plot(years[fitted], values[fitted], ".", color=INK, label="Fitted years")
        if later.any():
            axes.plot(years[later], values[later], "o", c=INK, mfc="white", ms=3, label="Later")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    label_axis(figure.axes[0].yaxis, shorten(str(values.name), 24), scale(values, unit), 28)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    return figure


def coefficients(table: pd.DataFrame, unit: str) -> Figure:
    """Means and 95% intervals. All are for one standard deviation, so that they compare."""
    figure, ends = new_figure(2.2), ["lower", "mean", "upper"]
    table = table.assign(**table[ends].mul(table["predictor_sd"], axis=0))
    scaled = scale([*table["lower"], *table["upper"]], unit)
    for axes, method, rows in _panels(figure, table):
        lower, mean, upper = (rows[column] for column in ends)
        colors = [COLORS[method] if clear else GREY for clear in rows["excludes_zero"]]
        axes.axvline(0, color=INK, linestyle="--", linewidth=0.7)
        axes.hlines(rows.index, lower, upper, colors=colors)
        axes.scatter(mean, rows.index, c=colors, s=12, zorder=3)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        label_axis(axes.xaxis, "Effect of one standard deviation", scaled, 38)
    _variables_down(figure.axes[0], rows["variable"])
    return figure


def inclusion(table: pd.DataFrame) -> Figure:
    """Inclusion probabilities: the sampler's as bars, and the exact ones as ticks."""
    figure = new_figure(2.2)
    panels = figure.subplots(1, 2, sharex=True)
    for axes, (design, rows) in zip(panels, table.groupby("design"), strict=True):
        methods = rows.groupby("method", sort=False)
        for place, (method, part) in enumerate(methods):
            places = np.arange(len(part)) + 0.4 * (place - (len(methods) - 1) / 2)
            label = METHOD_LABELS[method] if len(methods) > 1 else "Sampled"
            axes.barh(places, part["gibbs"], 0.38, color=COLORS[method], label=label)
            axes.vlines(part["exact"], places - 0.19, places + 0.19, color=INK, linewidth=1)
        axes.set(title=f"{design} design".capitalize(), xlabel="Inclusion probability")
        axes.set_xlim(0, 1.02)
        axes.grid(axis="y", visible=False)
        _variables_down(axes, part["variable"])
    exact = Line2D([], [], color=INK, marker="|", markersize=7, linestyle="", label="Exact")
    figure.legend(handles=[*panels[0].containers, exact], loc="outside right center")
    return figure


def _panels(figure: Figure, table: pd.DataFrame) -> Iterator[tuple[Axes, str, pd.DataFrame]]:
    methods = table.groupby("method", sort=False)
    panels = figure.subplots(1, len(methods), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (method, rows) in zip(panels, methods, strict=True):
        axes.set_title(METHOD_LABELS[method] if len(methods) > 1 else "")
        yield axes, method, rows.reset_index()


def _variables_down(axes: Axes, names: pd.Series) -> None:
    labels = [shorten(name, 18) for name in names]
    axes.set_yticks(range(len(names)), labels, fontsize=7.5 if len(names) < 13 else 6)
    axes.set_ylim(len(names) - 0.4, -0.6)
