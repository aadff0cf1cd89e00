"""What the world's emissions add up to: the carbon budgets, and warming."""

from collections.abc import Sequence

from co2cast.config.breakdown import CarbonBudget
from co2cast.config.scenarios import BASELINE
from co2cast.outlook.documents.charts import FEW_DIGITS, RANGES, chart, layer
from co2cast.outlook.documents.labels import label
from co2cast.outlook.documents.phrases import chance, table
from co2cast.outlook.documents.record import doubts
from co2cast.outlook.documents.results import POLICY_YEARS, Results, Row, find, group
from co2cast.outlook.documents.scenarios import by_scenario, scenario_lines
from co2cast.printing import amount, fixed, percent

WARMING_SHOWN_FROM = 1950
DEGREES = "°C above 1850–1900"


def carbon_budget(results: Results, settings: CarbonBudget) -> Row | None:
    """Describe when each budget is spent, and draw the emissions that add up towards them."""
    budgets, path = results.all("budgets"), results.all("budget_paths")
    if not budgets:
        return None
    unit, first = budgets[0]["unit"], budgets[0]["first_year"]
    names = [f"{_degrees(row)}: {amount(row['budget'], unit)}" for row in budgets]
    layers = [
        layer(f"Emitted from {first}", "forecast", path, 6, **RANGES),
        *scenario_lines(results, results.all("scenarios/budget_paths")),
        *(_level(name, row["budget"], path) for name, row in zip(names, budgets, strict=True)),
    ]
    place = results.study["total"] or "WLD"
    latest = max(int(row["q0.9"] or row["last_year"]) for row in budgets)
    title = f"World: emissions added up from {first}, and the budgets"
    scenarios = group(results.all("scenarios/budgets"), "scenario") or {BASELINE: budgets}
    spent = {
        name: [f"{_year(row, 'q0.5')} ({_years(row)})" for row in rows]
        for name, rows in scenarios.items()
    }
    caption = f"The year in which what is left from {first} is spent (80% range)"
    likelihood, counted = settings.likelihood, [settings.land_use, settings.net_fossil]
    odds = f"a {likelihood:g}% likelihood" if likelihood else "a given likelihood"
    return {
        "meaning": f"A budget is what the world can still emit, from the start of {first}, for"
        f" {odds} that warming stays within a level."
        + " The study does not state which likelihood."
        * (not likelihood),
        "likelihood": likelihood,
        "first_year": first,
        "source": budgets[0]["source"],
        "place": place,
        "warnings": doubts(results, results.joint, place, latest),
        "cards": [_budget_card(row) for row in budgets],
        "table": by_scenario(caption, names, spent),
        "chart": chart(title, unit, layers) | {"source": "; ".join(results.credits(*counted))},
    }


def warming(results: Results) -> Row | None:
    """Describe warming by year and scenario, and the years in which its levels are passed."""
    rows = [row for row in results.all("warming") if row["period"] >= WARMING_SHOWN_FROM]
    if not rows:
        return None
    paths, passed = group(rows, "scenario"), results.all("warming_levels")
    path, levels = paths[BASELINE], [row for row in passed if row["scenario"] == BASELINE]
    seen = [row for row in results.all("warming_observed") if row["period"] >= WARMING_SHOWN_FROM]
    layers = [
        layer("Climate model", "forecast", path, FEW_DIGITS, **RANGES),
        *([layer("Observed", "data", seen, FEW_DIGITS, y="value")] if seen else []),
        *scenario_lines(results, rows),
        *(_level(_degrees(row), row["warming"], path) for row in levels),
    ]
    years = [row["period"] for row in path if row["period"] > results.origin]
    years = [year for year in years if year % 10 == 0 or year == years[-1]]
    by_year = {
        name: [
            f"{fixed(row['q0.5'])} ({fixed(row['q0.1'])} to {fixed(row['q0.9'])})"
            for row in own
            if row["period"] in years
        ]
        for name, own in paths.items()
    }
    cells = [
        [
            f"{_degrees(row)}, {label(row['scenario'])}" if len(paths) > 1 else _degrees(row),
            *(_year(row, "q0.5"), _years(row), chance(row["probability_passed"])),
            str(row["budget_year"] or "–"),
        ]
        for row in sorted(passed, key=lambda row: row["warming"])
    ]
    head = ["Level", "Passed", "80% range", f"By {levels[0]['last_year']}", "Budget spent"]
    notes = {
        topic: [row["note"] for row in own]
        for topic, own in group(results.all("warming_notes"), "topic").items()
    }
    end = find(path, period=POLICY_YEARS[-1]) or path[-1]
    return {
        "key_figure": {
            "label": f"Warming in {end['period']}",
            "figure": f"{fixed(end['q0.5'])} °C",
            "note": f"{fixed(end['q0.1'])} to {fixed(end['q0.9'])} °C; global, on 1850–1900",
        },
        "place": results.study["total"] or "WLD",
        "notes": notes,
        "levels": table("When the mean of 20 years passes each level", head, cells),
        "years": by_scenario(
            f"Single years, in {DEGREES} (80% range)", list(map(str, years)), by_year
        ),
        "chart": chart("World: warming", DEGREES, layers, from_zero=False)
        | {"origin": results.origin, "note": " ".join(notes.get("source", []))},
    }


def _level(name: str, value: float, path: Sequence[Row]) -> Row:
    return layer(name, "level", [row | {"value": value} for row in path], y="value")


def _degrees(row: Row) -> str:
    return f"{row['warming']:g} °C"


def _year(row: Row, quantile: str) -> str:
    return f"after {row['last_year']}" if row[quantile] is None else str(int(row[quantile]))


def _years(row: Row) -> str:
    return " to ".join(dict.fromkeys(_year(row, end) for end in ("q0.1", "q0.9")))


def _budget_card(row: Row) -> Row:
    return {
        "warming": _degrees(row),
        "budget": amount(row["budget"], row["unit"]),
        "figure": f"Spent {'in ' * (row['q0.5'] is not None)}{_year(row, 'q0.5')}",
        "range": _years(row),
        "used": [
            f"{percent(row[key])} of it is used by {key[-4:]}"
            f" ({percent(row[f'{key}_lower'])} to {percent(row[f'{key}_upper'])})."
            for key in ("used_2035", "used_2050")
            if row[key] is not None
        ],
    }
