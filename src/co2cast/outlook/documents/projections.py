"""Other people's projections: where each falls in the forecast, and how the old ones fared."""

from co2cast.outlook.documents.charts import layer
from co2cast.outlook.documents.labels import method
from co2cast.outlook.documents.phrases import chance, change, in_unit, sentences, signed, table
from co2cast.outlook.documents.results import ALL, Results, Row, group
from co2cast.printing import percent, scale

MOST_LINES = 3  # a source with more starts switched off


def switches(results: Results) -> list[Row]:
    """List the sources, and say which a chart shows at first."""
    return [
        {"name": source, "on": len({row["scenario"] for row in rows}) <= MOST_LINES}
        for source, rows in group(results.all("projections"), "source").items()
    ]


def projection_lines(results: Results, code: str) -> list[Row]:
    """Return a chart's layers. A line starts in the common year, and `tag` names it among many."""
    sources, layers = results.values("projections", "source"), []
    for source, rows in group(results.of("projections", code), "source").items():
        lines = group([row for row in rows if row["period"] <= results.last_year], "scenario")
        for scenario, own in lines.items():
            about = {"order": sources.index(source), "switch": source}
            about["tag"] = scenario if len(lines) > 1 else None
            start = {"period": own[0]["common_year"], "value": own[0]["common_value"]}
            points = [start] * (None not in start.values()) + own
            layers.append(layer(_label(own[0]), "projection", points, y="value") | about)
    return layers


def comparison(results: Results, code: str) -> Row | None:
    """Set each projection against the forecast, in its year nearest to the headline year."""
    placed = [r for r in results.of("projections", code) if r["probability_below"] is not None]
    rows = [
        min(reversed(own), key=lambda row: abs(row["period"] - results.year))
        for own in group(placed, "source", "scenario").values()
    ]
    if not rows:
        return None
    shown = scale([row["value"] for row in rows], results.unit)
    cells = [
        [
            _label(row),
            str(row["period"]),
            shown.number(row["value"]),
            f"{signed(change(row['value'], row['common_value']))} on {row['common_year']}"
            if row["common_year"]
            else "as a level",
            chance(row["probability_below"]),
        ]
        for row in rows
    ]
    whose = "this forecast" if rows[0]["model"] == results.model else method(rows[0]["model"])
    text = f"“Below it” is the chance that {whose} gives to an outcome below the projection."
    if any(row["common_year"] for row in rows):
        text += " Scopes can differ, so each is scaled to the data in a common year and compared by"
        text += f" growth{'' if all(row['common_year'] for row in rows) else ', where it has one'}."
    sources = group(rows, "source")
    return {
        "text": text,
        "scopes": [
            f"{name} covers {own[0]['scope']}." for name, own in sources.items() if own[0]["scope"]
        ],
        "record": _record(results, code),
        "table": table(
            in_unit("Others’ projections", shown.unit),
            ["Projection", "Year", "Value", "Growth", "Below it"],
            cells,
        ),
        "notes": _shared_once(
            [r["note"] for r in _notes(results, "scope") if r["source"] in sources]
        ),
    }


def scores(results: Results) -> Row | None:
    """Tabulate old projections' errors beside ours, for all their series together if several."""
    cells = []
    for rows in group(results.all("projection_scores"), "source").values():
        for row in [row for row in rows if row["country"] == ALL] or rows:
            many = row["country"] == ALL
            place = f"{row['series']} series" if many else results.name(row["country"])
            weighted = many and results.study["amount"]
            for column, weights in [("error", "by size")] * weighted + [("plain_error", "equal")]:
                theirs, ours = row[column], row[f"our_{column}"]
                errors = [percent(error, 1) for error in (theirs, ours)]
                nearer = (
                    "neither" if errors[0] == errors[1] else "theirs" if theirs < ours else "ours"
                )
                errors[1] += " (ex post)" * bool(row["ex_post"])
                held = percent(row["our_coverage_80"])
                cells.append(
                    [f"{_label(row)}, {place}", _years([row]), weights, *errors, nearer, held]
                )
    notes = _shared_once([row["note"] for row in _notes(results, "scores")])
    if not cells and not notes:
        return None
    head = [
        "Projection",
        "Years",
        "Weights",
        "Their error",
        "Our error",
        "Nearer",
        "Our 80% held",
    ]
    caption = "Mean error, as a share of the outcome"
    return {"table": table(caption, head, cells) if cells else None, "notes": notes}


def _record(results: Results, code: str) -> list[str]:
    """Say how each source's old projections fared in one place, beside our forecast."""
    said = []
    for source, rows in group(results.of("projection_scores", code), "source").items():
        theirs, ours = (
            " to ".join(
                dict.fromkeys(percent(end(row[key] for row in rows), 1) for end in (min, max))
            )
            for key in ("error", "our_error")
        )
        ex_post = " (ex post)" * any(row["ex_post"] for row in rows)
        said.append(
            f"Here in {_years(rows)}, {source} missed by {theirs}, and we by {ours}{ex_post}."
        )
    return said


def _years(rows: list[Row]) -> str:
    ends = min(row["first_year"] for row in rows), max(row["last_year"] for row in rows)
    return "–".join(map(str, dict.fromkeys(ends)))


def _label(row: Row) -> str:
    return ": ".join(filter(None, [row["source"], row["scenario"]]))


def _shared_once(notes: list[str]) -> list[str]:
    """Move the sentences that several notes all hold into one of their own."""
    split = list(map(sentences, notes))
    if len(notes) < 2 or not (shared := [s for s in split[0] if all(s in each for each in split)]):
        return notes
    own = (" ".join(sentence for sentence in each if sentence not in shared) for each in split)
    return [*filter(None, own), " ".join(["For all of these:", *shared])]


def _notes(results: Results, topic: str) -> list[Row]:
    return [row for row in results.all("projection_notes") if row["topic"] == topic]
