"""The ways to divide a place: into its components, by an inventory's other divisions, and by gas.

Means are shown, because medians do not add up. Of more than eleven parts, the ten largest are shown
and the others as one. A nested division shows its labels across all their parents. A part below
0.002% of its total is shown as 0.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from co2cast.config.breakdown import REST
from co2cast.outlook.documents.charts import FEW_DIGITS, parts_chart
from co2cast.outlook.documents.labels import label, words
from co2cast.outlook.documents.phrases import ends, in_unit, joined, spread, table
from co2cast.outlook.documents.results import ALL, Results, Row, find, group
from co2cast.printing import amount, percent, scale

MOST_PARTS = 10  # the smaller ones are shown as one


@dataclass(frozen=True)
class Division:
    """The rows of each part, by its label: with a `value` up to `year`, and with a `mean` ahead."""

    noun: str
    past: Mapping[str, list[Row]]
    coming: Mapping[str, list[Row]]
    year: int
    unit: str
    digits: int = FEW_DIGITS


def part_labels(results: Results) -> dict[str, str]:
    """Label the parts by their variables' names, if those are short and tell them apart."""

    def called(part: str) -> str:
        about = results.variables.get(part, {})
        if "%" in (about.get("unit") or ""):  # it is shown as an amount, and no longer as a share
            return re.sub(r"[_ ](share|pct|percent)$", "", part)
        return about.get("name") or str(part)

    parts = results.values("components", "component")
    names = list(map(called, parts))
    if len({name.casefold() for name in names}) < len(names) or any(len(n) > 24 for n in names):
        names = list(map(str, parts))
    return {part: label(name) for part, name in zip(parts, names, strict=True)}


def are_fuels(labels: Mapping[str, str]) -> bool:
    """Say whether the parts are fuels, and not sectors or the like."""
    return any(name in ("Coal", "Oil", "Gas") for name in labels.values())


def components(
    results: Results, code: str, labels: Mapping[str, str], rest: str | None
) -> Row | None:
    """Describe the components, or an inventory's first division. `rest` names what they leave."""
    past, coming = (
        {shown: rows.get(name, []) for name, shown in labels.items()}
        for rows in (
            group(results.of(t, code), "component") for t in ("component_history", "components")
        )
    )
    noun = next(map(_noun, results.divisions), "fuel" if are_fuels(labels) else "part")
    year = _last_year(results, code)
    described = _describe(results, code, Division(noun, past, coming, year, results.full_unit, 6))
    if described and REST in (row[0] for row in described["table"]["rows"]):
        named = [name for name in labels.values() if name != REST]
        beyond = joined(map(_noun, named)) if 0 < len(named) <= 6 else "the other parts"
        described["text"] += f" “{REST}” is what the total holds beyond {beyond}"
        described["text"] += f": {rest.rstrip('.')}." if rest else "."
    return described


def divisions(results: Results, code: str) -> Iterator[Row]:
    """Describe an inventory's further divisions, each over all others or under its parents."""
    names, year = results.divisions, _last_year(results, code)
    cells = [group(results.of(name, code), *names) for name in ("split_history", "split")]
    for position, name in enumerate(names[1:], 1):
        named = [key for key in cells[1] if key[position] != ALL]
        widest = max((key.count(ALL) for key in named), default=0)
        keys = [key for key in named if key.count(ALL) == widest]
        times = Counter(key[position] for key in keys)
        labels = {
            key: ": ".join(words(part) for part in key if part != ALL)
            if times[key[position]] > 1
            else words(key[position])
            for key in keys
        }
        past, coming = ({labels[key]: rows.get(key, []) for key in keys} for rows in cells)
        division = Division(_noun(name), past, coming, year, results.full_unit)
        if described := _describe(results, code, division):
            yield described


def gases(results: Results, code: str) -> Row | None:
    """Describe all gases, in the years for which the data has them all."""
    past, coming = (group(results.of(name, code), "gas") for name in ("gas_history", "gases"))
    whole, end = past.pop(ALL, []), find(coming.pop(ALL, []), period=results.year)
    if not whole or not end:
        return None
    years, latest, unit = {row["period"] for row in whole}, whole[-1], end["unit"]
    labels = {gas: label(gas) for gas in coming}
    past = {labels[gas]: [row for row in past[gas] if row["period"] in years] for gas in labels}
    coming = {labels[gas]: rows for gas, rows in coming.items()}
    title = f"{results.name(code)}: greenhouse gas emissions"
    described = _describe(
        results, code, Division("gas", past, coming, latest["period"], unit), title
    )
    text = (
        f"All gases came to {amount(latest['value'], unit)} in {latest['period']}. The central"
        f" forecast for {results.year} is {amount(end['q0.5'], unit)}, with an 80% range of"
        f" {spread(end, unit)}."
    )
    if described:
        described["text"] = f"{text} {described['text']}"
        if latest["period"] < results.origin:
            described["chart"]["note"] = f"The data has all gases only up to {latest['period']}."
        described["chart"]["source"] = "; ".join(results.credits(*labels))
    return described


def _last_year(results: Results, code: str) -> int:
    return min(results.series[code]["latest_year"] or 0, results.origin)


def _noun(column: str) -> str:
    """Return a column's heading as a word in a sentence."""
    return words(column.lower() if column[1:].islower() else column)


def _describe(results: Results, code: str, parts: Division, title: str = "") -> Row | None:
    now, then, unit = {}, {}, results.in_prose(parts.unit)
    for name, rows in parts.coming.items():
        latest, end = find(parts.past[name], period=parts.year), find(rows, period=results.year)
        if latest and end and (latest["value"] or end["mean"]):
            now[name], then[name] = latest["value"] or 0, end
    if not any(now.values()):
        return None
    means = {name: row["mean"] for name, row in then.items()}
    largest = max(now, key=now.__getitem__)
    sizes = [amount(values[largest], unit) for values in (now, means)]
    if min(*now.values(), *means.values()) >= 0 and sum(means.values()):
        sizes = [percent(values[largest] / sum(values.values())) for values in (now, means)]
    text = f"{largest} was the largest part in {parts.year}, at {sizes[0]}."
    text += f" The forecast for {results.year} puts it at {sizes[1]}"
    if (successor := max(means, key=means.__getitem__)) != largest:
        text += f", behind {successor}"

    kept, rest = list(parts.coming), []
    if len(kept) > MOST_PARTS + 1:
        kept.sort(key=lambda name: -max(abs(now.get(name, 0)), abs(means.get(name, 0))))
        kept, rest = kept[:MOST_PARTS], kept[MOST_PARTS:]
    shown = scale([*now.values(), *means.values()], unit)
    cells = [
        [name, shown.number(now[name]), shown.number(means[name]), ends(then[name], shown)]
        for name in kept
        if name in now
    ]
    stacks = {name: [name] for name in kept}
    if rest:
        stacks[others := f"{len(rest):,} others"] = rest
        sums = (sum(values.get(name, 0) for name in rest) for values in (now, means))
        cells.append([others, *map(shown.number, sums), ""])
    first = results.of("history", code)[0]["period"]
    layers = {stack: _added(parts, names, first) for stack, names in stacks.items()}
    return {
        "heading": f"By {parts.noun}",
        "text": f"{text}.",
        "table": table(
            in_unit(f"By {parts.noun}", shown.unit),
            [
                label(parts.noun),
                str(parts.year),
                f"{results.year} mean",
                "80% range",
            ],
            cells,
        ),
        "chart": parts_chart(
            f"{title or results.title(code)} by {parts.noun}",
            parts.unit,
            layers,
            results.origin,
            parts.digits,
        ),
    }


def _added(parts: Division, names: list[str], first: int) -> list[Row]:
    """Return some parts as one, from a first year to the forecast's last."""
    sums: dict[int, float] = {}
    for name in names:
        for rows, column in ((parts.past[name], "value"), (parts.coming[name], "mean")):
            for row in rows:
                if row["period"] >= first and row[column] is not None:
                    sums[row["period"]] = sums.get(row["period"], 0) + row[column]
    return [{"period": year, "value": value} for year, value in sums.items()]
