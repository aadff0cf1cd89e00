"""The study's tests in full: every model's scores, in real time and in the backtest."""

import math
from collections.abc import Callable, Sequence

from co2cast.core.unit_text import split_multiple
from co2cast.outlook.documents.charts import chart, layer
from co2cast.outlook.documents.labels import label, method_label
from co2cast.outlook.documents.parts import part_labels
from co2cast.outlook.documents.phrases import signed, table
from co2cast.outlook.documents.results import Results, Row, find, group
from co2cast.printing import fixed, percent


def backtest(results: Results) -> Row | None:
    """Describe the backtest on the current release, or return None if it scored nothing."""
    own = results.one("summary", model=results.model)
    if not own:
        return None
    league = _ranked(results.all("summary"))
    overall = _scores(results, "All places and horizons", league)
    if overall and len(league) > 1:
        overall["head"].append(f"{method_label(results.model)} ÷ this (95% interval)")
        for cells, row in zip(overall["rows"], league, strict=True):
            cells.append(_ratio(row, f"{results.model}_ratio"))
    sums = [
        row | {"sum": results.name(code)}
        for code, place in results.series.items()
        for row in _ranked(results.of("place_scores", code))
        if place["kind"] == "sum"
    ]
    largest = _ranked(results.all("largest_scores"))
    is_part = largest and largest[0]["cases"] < own["cases"]
    scores = group(results.all("scores"), "model")
    return {
        **{key: own[key] for key in ("cases", "countries", "horizon")},
        "origins": results.origins,
        "full_origins": sum(year + own["horizon"] <= results.origin for year in results.origins),
        "league": overall,
        "largest": _scores(results, "The largest at each origin", largest) if is_part else None,
        "sums": _scores(results, "Each sum", sums, ["sum", "model"], False) if sums else None,
        "components": _scores(
            results, "The parts", results.all("component_scores"), ["component", "model"]
        ),
        "ratios": _scores(
            results, "The ratios", results.all("derived_scores"), ["measure", "model"]
        ),
        "peaks": _peaks(results),
        "error_chart": _by_horizon("Error by years ahead", "CRPS on logs", scores, "crps", 1),
        "coverage_chart": _by_horizon("Outcomes in the 80% range", "%", scores, "coverage_80", 100),
    }


def real_time(results: Results) -> Row | None:
    """Describe the test on earlier releases, or return None if the study has but one."""
    summary = group(results.all("release_summary"), "scope")
    if "all" not in summary:
        return None
    rows = [row for row in results.all("releases") if row["model"] == results.model]
    by_release = group(rows, "release")
    return {
        "releases": list(by_release),
        "ex_post": list(dict.fromkeys(row["release"] for row in rows if row["ex_post"])),
        "own": find(summary["all"], model=results.model),
        **{
            scope: find(summary.get(scope, []), model=results.model)
            for scope in ("strict", "unrevised")
        },
        "no_estimates": _scores(
            results,
            "Like for like: no model has estimates",
            _ranked(summary.get("no_estimates", [])),
        ),
        "league": _scores(results, "All releases and horizons", _ranked(summary["all"])),
        "by_release": _scores(
            results,
            f"{method_label(results.model)}, by release and years ahead",
            rows,
            ["release", "horizon"],
        ),
    }


def parameters(results: Results, model: str | None) -> Row | None:
    """Tabulate the coefficients, for a model that reports them."""
    cells = [
        [
            label(row["term"]),
            fixed(row["median"], 3),
            f"{fixed(row['lower'], 3)} to {fixed(row['upper'], 3)}",
            row.get("basis") or "learnt",
            fixed(row.get("rhat")),
            fixed(row.get("ess"), 0),
        ]
        for row in results.all("parameters")
        if row["model"] == model
    ]
    head = ["Term", "Median", "95% interval", "Basis", "R-hat", "Effective draws"]
    return table(f"Coefficients: {method_label(str(model))}", head, cells) if cells else None


def _peaks(results: Results) -> Row | None:
    cells = [
        [
            f"{percent(row['lower'])} to {percent(row['upper'])}",
            *(percent(row[key]) for key in ("probability", "peaked", "peaked_by_tonnes")),
            fixed(row["brier"], 3),
            *(fixed(row[key], 0) for key in ("cases", "series")),
        ]
        for row in results.all("peak_scores")
    ]
    head = ["Chance given", "Mean chance", "Peaked", "Peaked, by size", "Brier", "Cases", "Series"]
    return table("Chances of a peak, and what came", head, cells) if cells else None


def _ranked(rows: list[Row]) -> list[Row]:
    return sorted((row for row in rows if row["crps"] is not None), key=lambda row: row["crps"])


def _scores(
    results: Results,
    caption: str,
    rows: list[Row],
    keys: Sequence[str] = ("model",),
    weighted: bool = True,
) -> Row | None:
    """Tabulate whichever scores the rows have."""
    if not rows:
        return None
    _, is_mass, _ = split_multiple(results.unit)
    columns = {
        "crps": ("CRPS", lambda value: fixed(value, 4)),
        "crps_by_tonnes": (
            f"CRPS by {'tonnes' if is_mass else 'size'}",
            lambda value: fixed(value, 4),
        ),
        "coverage_80": ("80% held", percent),
        "coverage_95": ("95% held", percent),
        "bias": ("Bias", lambda value: signed(None if value is None else math.expm1(value))),
        "cases": ("Cases", lambda value: fixed(value, 0)),
    }
    if not (weighted and results.study["amount"] and len(results.series) > 1):
        del columns["crps_by_tonnes"]
    columns = {name: column for name, column in columns.items() if name in rows[0]}
    parts = part_labels(results)
    names: dict[str, Callable] = {"model": method_label, "measure": label}
    names["component"] = lambda part: parts.get(part) or label(part)
    return table(
        caption,
        [", ".join(keys).capitalize(), *(heading for heading, _ in columns.values())],
        (
            [
                ", ".join(names.get(key, str)(row[key]) for key in keys),
                *(show(row[name]) for name, (_, show) in columns.items()),
            ]
            for row in rows
        ),
    )


def _ratio(row: Row, column: str) -> str:
    ratio, lower, upper = (row[f"{column}{end}"] for end in ("", "_lower", "_upper"))
    if lower is None or upper is None:
        return fixed(ratio)
    if upper > 100 * lower:
        return f"{fixed(ratio)} (too few origins to tell)"
    return f"{fixed(ratio)} ({fixed(lower)} to {fixed(upper)})"


def _by_horizon(title: str, unit: str, scores: dict[str, list[Row]], column: str, by: int) -> Row:
    layers = [
        layer(
            method_label(model),
            "line",
            [{"period": row["horizon"], "value": by * row[column]} for row in rows],
            y="value",
        )
        | {"order": order}
        for order, (model, rows) in enumerate(scores.items())
    ]
    if unit == "%":
        ideal = [{"period": row["horizon"], "value": 80} for row in next(iter(scores.values()))]
        layers.append(layer("Ideal", "level", ideal, y="value"))
    return chart(title, unit, layers, from_zero=unit != "%") | {"x": "Years ahead"}
