"""The study's what-ifs: what each assumes, and what it changes."""

from collections.abc import Sequence

from co2cast.config.scenarios import BASELINE
from co2cast.outlook.documents.charts import FEW_DIGITS, layer
from co2cast.outlook.documents.labels import label
from co2cast.outlook.documents.phrases import chance, ends, in_unit, plus, table
from co2cast.outlook.documents.results import Results, Row, find, group
from co2cast.printing import scale


def assumptions(results: Results) -> list[Row]:
    """List the scenarios, each with its sentences."""
    rows = group(results.all("scenarios/assumptions"), "scenario")
    return [
        {
            "name": name,
            "label": label(name),
            "assumptions": [row["assumption"] for row in rows.get(name, [])]
            or ["It assumes nothing, and equals the baseline."],
        }
        for name in results.scenarios
    ]


def scenario_lines(results: Results, rows: list[Row]) -> list[Row]:
    """Return a chart's layers for the medians that part from the baseline's, from where they do."""
    paths, layers = group(rows, "scenario"), []
    lines = {name: layer("", "scenario", own, FEW_DIGITS, y="q0.5") for name, own in paths.items()}
    for order, name in enumerate(results.scenarios):
        if name in lines and lines[name] != lines[BASELINE]:
            pairs = zip(lines[name]["y"], lines[BASELINE]["y"], strict=True)
            parting = next(step for step, (own, base) in enumerate(pairs) if own != base)
            line, skipped = lines[name], max(0, parting - 1)
            drawn = {"label": label(name), "start": line["start"] + skipped}
            layers.append(line | drawn | {"y": line["y"][skipped:], "order": order, "switch": name})
    return layers


def effects(results: Results, code: str) -> Row | None:
    """Tabulate a place's headline year in each scenario, and the chance of a peak by then."""

    def in_year(name: str) -> list[Row]:
        return [row for row in results.of(name, code) if row["period"] == results.year]

    levels, peaks = in_year("scenarios"), in_year("scenarios/peaks")
    if not (differences := in_year("scenarios/differences")):
        return None
    shown = scale([row["q0.5"] for row in levels], results.unit)
    peaks = peaks if (results.series[code]["latest"] or 0) > 0 else []
    cells = []
    for row in levels:
        gap, peak = (find(rows, scenario=row["scenario"]) for rows in (differences, peaks))
        moved = ["none" if gap else "", ""]
        if gap and (gap["q0.025"] or gap["q0.975"]):
            moved = [plus(gap["q0.5"], shown), ends(gap, shown, digits=2)]
        odds = [chance(peak["probability"])] if peak else []
        cells.append([label(row["scenario"]), shown.number(row["q0.5"]), *moved, *odds])
    head = ["Scenario", "Central", "Difference", "Its 80% range", *["Peak by then"] * bool(peaks)]
    return table(in_unit(f"Each scenario in {results.year}", shown.unit), head, cells)


def chances(results: Results, target: Row) -> str | None:
    """Give a target's chance in the scenarios that change it."""
    code, changed = target["country"], []
    position = next(n for n, row in enumerate(results.of("targets", code)) if row is target)
    rows = group(results.of("scenarios/targets", code), "scenario")
    if not (names := [name for name in results.scenarios if name in rows]):
        return None
    for name in names:
        if (odds := chance(rows[name][position]["probability"])) != chance(target["probability"]):
            changed.append(f"{label(name)}, {odds}")
    if not changed:
        return "No scenario moves this chance by a whole point."
    return f"Its chance by scenario: {'; '.join(changed)}."


def by_scenario(caption: str, head: Sequence[str], cells: dict[str, list[str]]) -> Row:
    """Return a table with a row for each scenario."""
    return table(caption, ["Scenario", *head], ([label(k), *row] for k, row in cells.items()))
