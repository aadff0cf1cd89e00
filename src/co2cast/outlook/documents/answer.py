"""Where a place stands, where it is heading, and what has changed since the last release.

The central forecast is the median, and the 80% range runs from the quantile 0.1 to 0.9. A place is
"very likely" higher or lower if its latest figure lies outside that range, and "likely" if outside
the 50% range. An untested or badly calibrated model gets "forecast to be" instead.
"""

from co2cast.outlook.documents.phrases import (
    against,
    chance,
    change,
    ends,
    in_unit,
    joined,
    plus,
    sentence,
    signed,
    spread,
    table,
)
from co2cast.outlook.documents.premises import proviso
from co2cast.outlook.documents.record import peak_record
from co2cast.outlook.documents.results import Results, Row, find
from co2cast.printing import amount, percent, scale

TOO_WIDE = 10  # the top of an 80% range over its bottom


def standing(results: Results, code: str) -> str:
    """Say what the latest figure is, beside the highest and as a share of the total."""
    place = results.series[code]
    latest, year = place["latest"], place["latest_year"]
    if latest is None:
        return "The data has no figures."
    text = f"{results.subject} stood at {amount(latest, results.unit)} in {year}"
    highest = results.of("highest", code)[0]
    if highest["period"] == year and latest > 0 and len(results.of("history", code)) > 1:
        text += ", the highest in the data"
    elif (fall := change(latest, highest["value"])) and latest:
        text += f", {against(fall)} the high of {highest['period']}"
    if share := _share_of_total(results, code):
        total = "the world’s total" if results.study["total"] == "World" else "the total"
        text += f", and {percent(share, int(share < 0.1))} of {total}"
    return f"{text}."


def estimate(results: Results, code: str) -> str | None:
    """Give the last year that rests on early figures, unless it is the headline year."""
    place, rows = results.series[code], results.of("estimates", code)
    if not (rows := [row for row in rows if row["period"] < results.year]):
        return None
    end = rows[-1]
    text = f"The estimate for {end['period']}, from early figures, is"
    text += f" {amount(end['q0.5'], results.unit)}"
    if (growth := change(end["q0.5"], place["latest"])) is not None:
        text += f" ({signed(growth, 1)} on {place['latest_year']})"
    return f"{text}."


def heading(results: Results, code: str) -> str:
    """Give the forecast for the headline year, or the reason that there is none."""
    place, end = results.series[code], find(results.of("forecast", code), period=results.year)
    if not end:
        skipped = find(results.of("skipped", code), model=results.model, origin=results.origin)
        reason = place["reason"] or (skipped["reason"] if skipped else "the model gave none")
        return sentence(f"there is no forecast: {reason}")
    central = amount(end["q0.5"], results.unit)
    if end["q0.025"] == end["q0.975"]:
        return f"The {end['basis']} for {results.year} is {central}, with no range around it."
    lead = f"If {proviso(results, results.model)}, the central forecast"
    if end["basis"] == "estimate":
        lead = "From early figures, the estimate"
    text = f"{lead} for {results.year} is {central}"
    if (growth := change(end["q0.5"], place["latest"])) is not None:
        text += f", {against(growth)} {place['latest_year']}{'’s figure' * (growth >= 2)}"
    text += f", with an 80% range of {spread(end, results.unit)}"
    if _too_wide(end):
        text += ", which is too wide for the central figure to mean much"
    return f"{text}."


def direction(results: Results, code: str, trusted: bool) -> str:
    """Sum the forecast up in a line. Only ranges that passed a test are turned into odds."""
    place, end = results.series[code], find(results.of("forecast", code), period=results.year)
    if not end or place["latest"] is None:
        return "No forecast"
    latest, when = place["latest"], f"in {results.year} than in {place['latest_year']}"
    if end["q0.1"] == end["q0.9"] == latest:
        return f"Forecast to stay at {amount(latest, results.unit)}"
    for odds, low, high in (("Very likely", "q0.1", "q0.9"), ("Likely", "q0.25", "q0.75")):
        if not end[low] <= latest <= end[high]:
            way = "higher" if end[low] > latest else "lower"
            return f"{odds} {way} {when}" if trusted else f"Forecast to be {way} {when}"
    return f"Could be higher or lower {when}"


def years(results: Results, code: str) -> str | None:
    """Say which of a place's years are data, which estimates, and which forecasts."""
    if not (rows := results.of("forecast", code)):
        return None
    text = f"Years up to {results.series[code]['latest_year']} are data."
    if early := [row["period"] for row in rows if row["basis"] == "estimate"]:
        text += f" {joined(early)} {'are estimates' if early[1:] else 'is an estimate'},"
        text += " from early figures."
    if later := [row["period"] for row in rows if row["basis"] != "estimate"]:
        text += f" {'The others' if early and later[0] < early[-1] else f'From {later[0]} they'}"
        text += f" are forecasts, which stand if {proviso(results, results.model)}."
    return text


def key_figures(results: Results, code: str) -> list[Row]:
    """Return the few numbers of the first screen: the key years, and the peak."""
    place, wanted, figures = results.series[code], results.key_years(), []
    for row in (row for row in results.of("forecast", code) if row["period"] in wanted):
        note = spread(row, results.unit) if row["q0.1"] < row["q0.9"] else "no range"
        note += ", too wide to mean much" * _too_wide(row)
        if (growth := change(row["q0.5"], place["latest"])) is not None:
            note += f"; {signed(growth)} on {place['latest_year']}"
        label = f"{row['period']}{' (estimate)' * (row['basis'] == 'estimate')}"
        figures.append({"label": label, "figure": amount(row["q0.5"], results.unit), "note": note})
    return figures + _peak_figure(results, code) if figures else []


def _peak_figure(results: Results, code: str) -> list[Row]:
    """Give the median year of the peak, which may lie before or after those that have a chance."""
    rows = results.of("peaks", code)
    if not rows or (results.series[code]["latest"] or 0) <= 0:
        return []
    first, last = rows[0], rows[-1]
    low, middle, high = (
        next((row["period"] for row in rows if row["probability"] >= level), None)
        for level in (0.1, 0.5, 0.9)
    )
    if middle == first["period"]:
        figure = str(first["peak_year_so_far"])
        note = f"{chance(first['probability'])} chance that it is past"
    elif middle is None:
        figure = f"After {last['period']}"
        note = f"{chance(last['probability'])} chance of one by then"
    else:
        figure, end = str(middle), high or f"beyond {last['period']}"
        note = f"{low} to {end}"
        if low == first["period"]:
            note = f"may be past, or {'as late as ' * bool(high)}{end}"
    return [{"label": "Peak", "figure": figure, "note": note}]


def _too_wide(row: Row) -> bool:
    return row["q0.9"] > TOO_WIDE * row["q0.1"] > 0


def numbers(results: Results, code: str) -> Row | None:
    """Tabulate the latest figure and the forecast for a few years."""
    place, early = results.series[code], [row["period"] for row in results.of("estimates", code)]
    wanted = [*early, *results.milestones(), *results.key_years()]
    rows = [row for row in results.of("forecast", code) if row["period"] in wanted]
    if not rows:
        return None
    shown = scale([place["latest"], *(row["q0.5"] for row in rows)], results.unit)
    cells = [
        [
            f"{row['period']} ({row['basis']})" if early else str(row["period"]),
            shown.number(row["q0.5"]),
            signed(change(row["q0.5"], place["latest"])),
            ends(row, shown),
            ends(row, shown, "q0.025", "q0.975"),
        ]
        for row in rows
    ]
    head = ["Year", "Central", "Change", "80% range", "95% range"]
    latest = [f"{place['latest_year']} (data)", shown.number(place["latest"]), "", "", ""]
    return table(in_unit("The forecast and its ranges", shown.unit), head, [latest, *cells])


def peak(results: Results, code: str) -> str | None:
    """Give the chance that the highest year is past, and that it will be by the headline year."""
    rows = results.of("peaks", code)
    if not rows or (results.series[code]["latest"] or 0) <= 0:
        return None
    first, later = rows[0], find(rows, period=results.year)
    text = f"The chance that the peak came by {first['period']} is {chance(first['probability'])}"
    text += f" ({peak_record(results, first['probability'])})"
    if (
        later
        and later["period"] < later["until"]
        and later["probability"] > first["probability"] + 0.01
    ):
        text += f", and by {results.year} it is {chance(later['probability'])}"
        text += f" ({peak_record(results, later['probability'])})"
    return f"{text}. The peak is the highest year up to {first['until']}."


def since_last_release(results: Results, code: str) -> Row | None:
    """Split the change in the central forecast into revised history and new years."""
    rows = [row for row in results.of("changes", code) if None not in row.values()]
    if not rows:
        return None
    wanted = results.milestones()
    end = find(rows, period=results.year) or rows[-1]
    rows = [row for row in rows if row["period"] in wanted or row is end]
    shown = scale([row[key] for row in rows for key in ("previous", "current")], results.unit)
    previous = (results.one("revisions") or {}).get("previous") or "the previous release"

    def moved(value: float) -> str:
        if not value:
            return "changed nothing"
        return f"{'added' if value > 0 else 'took off'} {amount(abs(value), results.unit, 2)}"

    cells = [
        [
            str(row["period"]),
            shown.number(row["previous"]),
            *(plus(row[key], shown) for key in ("from_revisions", "from_new_years")),
            shown.number(row["current"]),
        ]
        for row in rows
    ]
    return {
        "text": f"From {previous}, the central forecast for {end['period']} was"
        f" {amount(end['previous'], results.unit)}. Revised history {moved(end['from_revisions'])}"
        f" and the new years {moved(end['from_new_years'])}, which gives"
        f" {amount(end['current'], results.unit)}.",
        "table": table(
            in_unit("The central forecast, then and now", shown.unit),
            ["Year", "Before", "Revised history", "New years", "Now"],
            cells,
        ),
    }


def _share_of_total(results: Results, code: str) -> float | None:
    """A share means something only among parts that are none of them negative."""
    place, total = results.series[code], results.series.get(results.study["total"])
    if not total or total is place or total["latest_year"] != place["latest_year"]:
        return None
    if results.has_negatives or not total["latest"]:
        return None
    return place["latest"] / total["latest"]
