"""Drawing a chart's description for a brief."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from co2cast.documents.style import BLUE, INK, wrap
from co2cast.outlook.documents.charts import LOOKS
from co2cast.printing import compact, shorten

MARKERS = {"up": "^", "down": "v", "plus": "P", "tile": "s", "square": "s", "diamond": "D"}
RINGS: dict[str, Any] = {"linestyle": "", "marker": "o", "markerfacecolor": "white", "zorder": 3}


def draw_chart(
    chart: Mapping[str, Any], width: float, height: float, kind: type[Figure] = Figure
) -> Figure:
    """Return a figure of about this size in inches, with its legend underneath."""
    figure = kind(figsize=(width, height), layout="constrained")
    axes, axis = figure.subplots(), chart["axis"]
    floors: dict[tuple[int, bool], float] = {}
    for layer in chart["layers"]:
        years = layer["start"] + np.arange(len(layer["y"]))
        values = {
            key: np.array(value, float) / axis["divisor"]
            for key, value in layer.items()
            if isinstance(value, list)
        }
        if layer["kind"] == "part":
            _stack(axes, layer, years, values["y"], floors)
        else:
            _draw(axes, layer, years, values, chart.get("focus"))
    if "origin" in chart:
        axes.axvline(chart["origin"] + 0.5, color=INK, linewidth=0.7, linestyle=":")
    switched = [
        y for each in chart["layers"] if "switch" in each for y in each["y"] if y is not None
    ]
    bottom, top = (
        end([axis["bottom"], axis["top"], *switched]) / axis["divisor"] for end in (min, max)
    )
    room = 0.04 * (top - bottom) or 1
    axes.set_ylim(bottom - room * bool(bottom), top + room)
    _tag(axes, chart["layers"], axis["divisor"], 0.17 * (top - bottom) / height)
    axes.set_title(wrap(chart["title"], int(13 * width)), x=0, ha="left")
    axes.set_ylabel(wrap(axis["unit"], 28))
    axes.margins(x=0.015)
    axes.grid(axis="x", visible=False)
    axes.xaxis.set_major_locator(MaxNLocator(int(1.4 * width), integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: compact(value)))
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(sorted(zip(labels, handles, strict=True), key=lambda e: "% range" in e[0]))
    # Columns are counted as if the longest labels each had one. Each further row adds height.
    lengths = [max(map(len, label.split("\n"))) for label in entries]
    widths = np.cumsum(sorted((0.35 + 0.055 * length for length in lengths), reverse=True))
    columns = max(2, int(np.sum(widths <= width)))
    rows = (len(entries) - 1) // columns + "".join(entries).count("\n")
    figure.set_figheight(height + 0.16 * rows)
    spacing: dict[str, Any] = {"ncols": columns, "columnspacing": 1, "handlelength": 1.5}
    figure.legend(entries.values(), entries, loc="outside lower center", **spacing)
    return figure


def _draw(
    axes: Axes, layer: Mapping[str, Any], years: np.ndarray, values: dict, focus: int | None
) -> None:
    def band(low: str, high: str, alpha: float, label: str) -> None:
        edges = years if len(years) > 1 else years[0] + np.array([-0.3, 0.3])
        axes.fill_between(
            edges, values[low], values[high], color=BLUE, alpha=alpha, lw=0, label=label
        )

    kind, y = layer["kind"], values["y"]
    look: dict[str, Any] = {"marker": "o" * (len(years) == 1), "label": _legend(layer["label"])}
    look |= _look(layer)
    if kind == "data":
        look |= {"marker": ".", "markersize": 1.5, "zorder": 3}
    elif kind in ("estimate", "forecast"):
        look |= RINGS if kind == "estimate" else {}
        band("low", "high", 0.25, "80% range")
        band("low95", "high95", 0.12, "95% range")
    elif kind == "past":
        look |= {"linewidth": 0.7, "label": "Past forecasts"}
        if layer["origin"] == focus:
            band("low", "high", 0.2, f"80% range from {layer['origin']}")
    elif kind == "level":
        look |= {"linewidth": 0.7, "label": None}
        axes.text(years[0], y[0], f" {layer['label']}", size=7, va="bottom")
    elif kind == "projection":
        years, y = years[~np.isnan(y)], y[~np.isnan(y)]
        look |= {"markevery": [year % 5 == 0 or len(years) < 8 for year in years]}
        look |= {"markersize": 3, "linewidth": 0.6, "label": _legend(layer["switch"])}
    elif kind in ("target", "other"):
        look |= {"linestyle": "", "markersize": 4.5, "zorder": 4}
    axes.plot(years, y, **look)


def _look(layer: Mapping[str, Any]) -> dict[str, Any]:
    """Return a layer's colour, dashes and marker, as Matplotlib calls them."""
    own = {
        key: each[layer.get("order", 0) % len(each)] for key, each in LOOKS[layer["kind"]].items()
    }
    look = {"color": own["color"], "dashes": own.get("dashes")}
    look["marker"] = MARKERS.get(own.get("shape", ""))
    return {key: value for key, value in look.items() if value}


def _legend(label: str) -> str:
    return wrap(label, 40, 3).lstrip("_")  # a legend passes over what starts with _


def _tag(axes: Axes, layers: list[dict], divisor: float, gap: float) -> None:
    """Name the lines of one source at their ends, each clear of the one below."""
    height = -np.inf
    for layer in sorted((each for each in layers if each.get("tag")), key=lambda e: e["y"][-1]):
        height = max(layer["y"][-1] / divisor, height + gap)
        year, color = layer["start"] + len(layer["y"]), _look(layer)["color"]
        axes.text(year, height, shorten(layer["tag"], 30), size=6, color=color, va="center")


def _stack(
    axes: Axes,
    layer: Mapping[str, Any],
    years: np.ndarray,
    heights: np.ndarray,
    floors: dict[tuple[int, bool], float],
) -> None:
    """Put a part on those before it: above zero where it is positive, and else below."""
    for upward, part in ((True, heights.clip(min=0)), (False, heights.clip(max=0))):
        if np.nansum(part):
            floor = np.array([floors.get((year, upward), 0) for year in years])
            tops = zip(years, floor + np.nan_to_num(part), strict=True)
            floors |= {(year, upward): top for year, top in tops}
            color, label = _look(layer)["color"], _legend(layer["label"])
            axes.fill_between(years, floor, floor + part, color=color, lw=0, label=label)
