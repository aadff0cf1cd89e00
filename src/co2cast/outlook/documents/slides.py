"""The figures of the outlook's slides: the charts of the place that comes first, and warming."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from co2cast.documents.style import WIDTH
from co2cast.outlook.documents.figures import draw_chart
from co2cast.outlook.documents.page import charts_of
from co2cast.printing import shorten

SHOWN = ("total", "components", "division0", "division1", "gases")
HEIGHT = 1.8  # inches, which leave room for three lines of text and a note


def outlook_figures(facts: Mapping[str, Any]) -> dict[str, Callable[[], Figure]]:
    """Return a way to draw each. Scenarios and projections are left to the tables."""
    own = charts_of(facts["places"][facts["lead"]]) if facts["lead"] else {}
    charts = {name: own[name] for name in SHOWN if name in own}
    if facts["warming"]:
        charts["warming"] = facts["warming"]["chart"]
    return {name: partial(_for_slide, chart) for name, chart in charts.items()}


def without_switches(chart: Mapping[str, Any]) -> dict[str, Any]:
    """Return a chart without the scenarios and projections that the page lets a reader tick."""
    return {**chart, "layers": [each for each in chart["layers"] if "switch" not in each]}


def _for_slide(chart: Mapping[str, Any]) -> Figure:
    """A slide is wide and low and has a title of its own, so the legend goes to the right."""
    figure = draw_chart(without_switches(chart), WIDTH, HEIGHT)
    figure.set_figheight(HEIGHT)
    figure.axes[0].set_title("")
    below = figure.legends.pop()
    names = [shorten(text.get_text(), 48) for text in below.get_texts()]
    handles = [handle for handle in below.legend_handles if handle]
    figure.legend(handles, names, loc="outside right center", labelspacing=0.3)
    return figure
