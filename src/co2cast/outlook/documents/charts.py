"""What each chart shows. The page's script and the brief's figures only draw these descriptions.

A chart has a title, a unit and layers. A layer has a label, a kind, its first year, and lists with
one value a year: `y`, and for a forecast `low` and `high` (80%) and `low95` and `high95`.
One with a `switch` can be turned off, so whoever draws it widens the axis to hold it.
`description` says in words what it shows, and `LOOKS` how each kind of layer is drawn.

A chart shows up to 75 years of data, or 35 of a ratio, and up to ten past forecasts, or three in a
study of over 500 places. Its axis reaches to three times the highest line, and a note says how far
a range runs past it. Values keep four digits, or six in a place's own data, forecast and parts.
"""

from collections.abc import Mapping, Sequence

from co2cast.outlook.documents.results import Row, group
from co2cast.printing import Scale, amount, scale

RANGES = {"y": "q0.5", "low": "q0.1", "high": "q0.9", "low95": "q0.025", "high95": "q0.975"}
HEADROOM = 3  # a range may stretch the axis to this many times the lines' own reach
YEARS_BEFORE_TESTS = 10
FEW_DIGITS = 4  # of all but a place's main charts, to keep the page small

# Okabe and Ito's colours, and a few more. By kind, what its layers take in turn, by their `order`.
# Dashes are lengths on and off, in widths of the line.
_BLUE, _ORANGE, _GREEN, _PINK, _AMBER = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"
_SKY, _DARK, _GREY = "#56b4e9", "#4d4d4d", "#8c8c8c"
_MORE = ["#f0e442", "#882255", "#c8cdd2"]
LOOKS: dict[str, dict[str, list]] = {
    "data": {"color": ["#1b2733"]},
    "estimate": {"color": [_BLUE], "shape": ["ring"]},
    "forecast": {"color": [_BLUE], "dashes": [[2.5, 2.5]]},
    "past": {"color": [_BLUE]},
    "level": {"color": ["#55616d"], "dashes": [[4, 4]]},
    "target": {"color": [_ORANGE], "shape": ["diamond"]},
    "other": {"color": [_GREEN], "shape": ["square"]},
    "line": {"color": [_BLUE, _ORANGE, _GREEN, _PINK, _AMBER, _SKY, _DARK, _GREY]},
    "part": {"color": [_DARK, _ORANGE, _SKY, _AMBER, _GREEN, _PINK, _BLUE, _GREY, *_MORE]},
    "scenario": {
        "color": [_GREEN, _PINK, _AMBER, _ORANGE],
        "dashes": [None, [4, 2, 0.5, 2], [0.5, 2], [6, 2]],
    },
    "projection": {
        "color": ["#6b4c9a", "#8c564b", _DARK, "#7a7a00"],
        "shape": ["up", "down", "plus", "tile"],
    },
}


def layer(label: str, kind: str, rows: Sequence[Row], digits: int = 6, **columns: str) -> Row:
    """Turn rows with a `period` into a layer. A year without a row is a gap."""
    by_year, gap = {row["period"]: row for row in rows}, dict.fromkeys(columns.values())
    years = range(min(by_year), max(by_year) + 1)
    filled, form = [by_year.get(year, gap) for year in years], f".{digits}g"
    lists = {
        key: [row[name] and float(format(row[name], form)) for row in filled]
        for key, name in columns.items()
    }
    return {"label": label, "kind": kind, "start": years[0], **lists}


def point(label: str, kind: str, year: int, value: float) -> Row:
    """Return a layer of one mark."""
    return layer(label, kind, [{"period": year, "value": value}], y="value")


def chart(title: str, unit: str, layers: Sequence[Row], from_zero: bool = True) -> Row:
    """Choose the axis and its unit. If a range does not fit on it, `note` says so."""
    stacked = _stacked(layers) + [0] * from_zero
    lines = _values(layers, "y") + stacked
    fixed = [each for each in layers if "switch" not in each]
    everything = _values(fixed, *RANGES) + stacked
    reach = HEADROOM * max(map(abs, lines)) or max(map(abs, everything))
    bottom, top = max(min(everything), -reach), min(max(everything), reach)
    axis = scale([min(lines), max(lines)], unit)
    beyond = [end for end in (min(everything), max(everything)) if not bottom <= end <= top]
    level = "95%" if _values(layers, "high95") else "80%"
    ends = " and ".join(amount(end, unit) for end in beyond)
    return {
        "title": title,
        "description": _description(title, axis, layers),
        "unit": unit,
        "axis": {"unit": axis.unit, "divisor": axis.divisor, "bottom": bottom, "top": top},
        "note": f"The {level} range runs off the chart, as far as {ends}." if beyond else "",
        "layers": list(layers),
    }


def fan_chart(
    title: str,
    unit: str,
    history: Sequence[Row],
    forecast: Sequence[Row],
    extras: Sequence[Row] = (),
    from_zero: bool = True,
    digits: int = 6,
) -> Row:
    """The data, estimates and forecast with their ranges, and the `extras` within their years."""
    layers = [layer("Data", "data", history, digits, y="value")] if history else []
    for basis, label in (("estimate", "Estimate"), ("forecast", "Central forecast")):
        if rows := [row for row in forecast if row.get("basis", "forecast") == basis]:
            layers.append(layer(label, basis, rows, digits, **RANGES))
    years = [row["period"] for row in (*history, *forecast)]
    within = [each for each in extras if min(years) <= each["start"] <= max(years)]
    return chart(title, unit, [*layers, *within], from_zero)


def parts_chart(
    title: str, unit: str, parts: Mapping[str, Sequence[Row]], origin: int, digits: int
) -> Row:
    """Parts on top of each other. `order` keeps a part's colour where another is left out."""
    layers = [
        layer(name, "part", rows, digits, y="value") | {"order": order}
        for order, (name, rows) in enumerate(parts.items())
        if any(row["value"] for row in rows)
    ]
    return chart(title, unit, layers) | {"origin": origin}


def past_chart(
    title: str, unit: str, history: Sequence[Row], past: list[Row], from_zero: bool
) -> Row:
    """The backtest's forecasts beside what came. The `focus` is the last that ran ten years."""
    origins = dict(sorted(group(past, "origin").items()))
    recent = [row for row in history if row["period"] >= min(origins) - YEARS_BEFORE_TESTS]
    layers = [
        layer(
            f"Forecast from {origin}", "past", rows, FEW_DIGITS, y="q0.5", low="q0.1", high="q0.9"
        )
        | {"origin": origin}
        for origin, rows in origins.items()
    ]
    focus = max(origins, key=lambda origin: (min(len(origins[origin]), 10), origin))
    data = layer("Data", "data", recent, FEW_DIGITS, y="value")
    drawn = [each if each["origin"] == focus else each | {"low": [], "high": []} for each in layers]
    fitted = chart(title, unit, [data, *drawn], from_zero)
    return fitted | {"layers": [data, *layers], "focus": focus}


def _description(title: str, axis: Scale, layers: Sequence[Row]) -> str:
    """Give where each of the main lines ends, for those who cannot see the chart."""
    ends = [
        f"{each['label']}: {axis.amount(each['y'][-1])} in {each['start'] + len(each['y']) - 1}"
        for each in layers
        if each["kind"] in ("data", "estimate", "forecast", "part")
    ]
    return ". ".join([title, *ends]) + "."


def _values(layers: Sequence[Row], *keys: str) -> list[float]:
    return [v for each in layers for key in keys for v in each.get(key, []) if v is not None]


def _stacked(layers: Sequence[Row]) -> list[float]:
    """Return each year's sum of the positive parts, and of the negative ones."""
    sums: dict[tuple[int, bool], float] = {}
    for each in layers:
        for year, value in enumerate(each["y"] if each["kind"] == "part" else [], each["start"]):
            if value:
                sums[year, value > 0] = sums.get((year, value > 0), 0) + value
    return list(sums.values())
