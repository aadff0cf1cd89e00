"""A place's ratios to population and GDP, and what drives its change."""

from collections.abc import Sequence

from co2cast.outlook.documents.charts import FEW_DIGITS, fan_chart
from co2cast.outlook.documents.phrases import against, change, signed, spread, table
from co2cast.outlook.documents.results import Results, Row, find, group
from co2cast.outlook.documents.scenarios import scenario_lines
from co2cast.printing import amount

YEARS_OF_RATIOS = 35  # over more, the fall of an intensity dwarfs its forecast
MEASURES = {"per_head": "per head", "intensity": "per unit of GDP"}
DRIVERS = {
    "population": "population",
    "income_per_head": "income per head",
    "co2_per_gdp": "intensity",
    "total": "together",
}


def ratio(
    results: Results, code: str, measure: str, marks: Sequence[Row], divisors: Sequence[str | None]
) -> Row | None:
    """Describe the response per head, or per unit of GDP. `divisors` names what to credit."""
    history, forecast, what_ifs = (
        group(results.of(name, code), "measure").get(measure, [])
        for name in ("derived_history", "derived", "scenarios/derived")
    )
    first = max(results.study["first_year"], results.origin + 1 - YEARS_OF_RATIOS)
    history = [row for row in history if row["value"] is not None and row["period"] >= first]
    if not history:
        return None
    early = {row["period"] for row in results.of("estimates", code)}
    forecast = [row | {"basis": "estimate"} if row["period"] in early else row for row in forecast]
    latest, full_unit = history[-1], history[-1]["unit"] or ""
    unit, end = results.in_prose(full_unit), find(forecast, period=results.year)
    is_index, texts = full_unit.startswith("index"), []
    if not is_index:
        texts.append(f"It was {amount(latest['value'], unit)} in {latest['period']}.")
    elif len(history) > 1 and (since := change(latest["value"], history[0]["value"])) is not None:
        texts.append(
            f"In {latest['period']} it was {against(since)} that of {history[0]['period']}."
        )
    if end:
        growth = None if is_index else change(end["q0.5"], latest["value"])
        versus = "" if growth is None else f", {against(growth)} that of {latest['period']}"
        texts.append(
            f"The central forecast for {results.year} is {amount(end['q0.5'], unit)}{versus},"
            f" with an 80% range of {spread(end, unit)}."
        )
    title = f"{results.title(code)} {MEASURES[measure]}"
    extras = [*scenario_lines(results, what_ifs), *marks]
    return {
        "text": " ".join(texts),
        "latest_year": latest["period"],
        "latest": latest["value"],
        "printed": amount(latest["value"], unit),
        "chart": fan_chart(title, full_unit, history, forecast, extras, digits=FEW_DIGITS)
        | {"source": "; ".join(results.credits(*divisors))},
    }


def drivers(results: Results, code: str) -> Row | None:
    """Describe the yearly changes of population, income and intensity, which add up."""
    spans = [row for row in results.of("kaya", code) if all(row[k] is not None for k in DRIVERS)]
    if not spans:
        return None
    head = [
        f"{span['first_year']}–{span['last_year']}{', forecast' * (span['span'] != 'past')}"
        for span in spans
    ]
    longest = max(abs(span[key]) for span in spans for key in DRIVERS) or 1
    return {
        "text": " ".join(filter(None, map(_strongest, spans))),
        "table": table(
            "Change a year, in logs. Intensity is per unit of GDP",
            ["Driver", *head],
            (
                [label.capitalize(), *(signed(span[key], 1) for span in spans)]
                for key, label in DRIVERS.items()
            ),
        ),
        "bars": [[round(span[key] / longest, 3) for span in spans] for key in DRIVERS],
    }


def _strongest(span: Row) -> str:
    """Name the driver that adds most over a span of years, and the one that takes off most."""
    factors = [key for key in DRIVERS if key != "total"]
    up, down = max(factors, key=span.__getitem__), min(factors, key=span.__getitem__)
    past = span["span"] == "past"
    verbs = ("added most", "took off most") if past else ("adds most", "takes off most")
    pulls = [
        f"{DRIVERS[key]} {verb} ({signed(span[key], 1)} a year)"
        for key, verb, sign in zip((up, down), verbs, (1, -1), strict=True)
        if sign * span[key] > 0
    ]
    when = f"From {span['first_year']}" if past else "In the forecast"
    return f"{when} to {span['last_year']}, {', and '.join(pulls)}." if pulls else ""
