"""A card for each target or pledge."""

import math
from collections.abc import Collection, Mapping, Sequence

from co2cast.documents.markdown import counted
from co2cast.outlook.documents.charts import point
from co2cast.outlook.documents.labels import label, method, words
from co2cast.outlook.documents.phrases import chance, sentence, sentences, spread
from co2cast.outlook.documents.ratios import MEASURES
from co2cast.outlook.documents.record import doubts, peak_record
from co2cast.outlook.documents.results import Results, Row
from co2cast.outlook.documents.scenarios import chances
from co2cast.printing import amount, percent

SAID_ABOVE = "The warning on how far to trust the forecast holds here too."


def target_card(results: Results, target: Row) -> Row:
    """Describe a target: what it asks, its chance, and all that qualifies that chance."""
    probability, unit = target["probability"], results.in_prose(target["unit"] or "")
    lines, warnings, notes = [], [], [sentence(target["note"])] if target["note"] else []
    if probability is None:
        figure = "No probability"
    elif target["settled"]:
        figure = "Met" if probability else "Missed"
        if target["q0.5"] is not None:
            lines.append(f"The data shows {amount(target['q0.5'], unit)}.")
    else:
        figure = f"{chance(probability)} chance"
        lines += _outlook(target, unit)
        if target["kind"] == "peak":
            lines.append(sentence(peak_record(results, probability)))
        lines += filter(None, [chances(results, target)])
        warnings = doubts(
            results, target["model"], target["country"], target["until"] or target["year"]
        )
        if _on_all_gases(results, target):
            notes.append("The study’s backtest does not cover the other gases.")
        if target["model"] != results.model:
            notes.append(f"The chance comes from {method(target['model'])}.")
    rule, url = _rule(target, unit), target["url"] or ""
    return {
        "country": target["country"],
        "place": results.name(target["country"]),
        "title": target["target"] or rule or f"A pledge for {target['year']}",
        "rule": f"{rule}." if target["target"] and rule else None,
        "year": target["year"],
        "figure": figure,
        "share_met": probability,
        "judged_on": _judged_on(target),
        "probability": None if target["settled"] else probability,
        "note": " ".join(notes) or None,
        "lines": lines,
        "warnings": warnings,
        "illustration": not target["source"],
        "url": url if url.startswith(("https://", "http://")) else None,
        **{key: target[key] for key in ("source", "date", "status", "scope")},
    }


def noted(cards: Sequence[Row], said: Collection[str] = ()) -> tuple[list[Row], list[Row]]:
    """Take out of cards the warnings and notes that several repeat, to give each of them once.

    A note has a `text`, whether it is a `warning`, and a `number` unless it is for every card. A
    card's `see` lists its numbers. A warning that the document has `said` is only pointed to.
    """
    users: dict[tuple[str, bool], list[int]] = {}
    for position, card in enumerate(cards):
        own = [(SAID_ABOVE if text in said else text, True) for text in card["warnings"]]
        for remark in dict.fromkeys([*own, *((text, False) for text in sentences(card["note"]))]):
            users.setdefault(remark, []).append(position)
    merged: dict[tuple[tuple[int, ...], bool], list[str]] = {}
    for (text, is_warning), positions in users.items():
        merged.setdefault((tuple(positions), is_warning), []).append(text)
    shown: list[Row] = [card | {"warnings": [], "note": None, "see": []} for card in cards]
    notes: list[Row] = []
    for (sharing, is_warning), texts in merged.items():
        if len(sharing) == 1:
            shown[sharing[0]] |= {"warnings": texts} if is_warning else {"note": " ".join(texts)}
            continue
        number = 1 + sum(bool(note["number"]) for note in notes) if cards[len(sharing) :] else None
        notes.append({"number": number, "text": " ".join(texts), "warning": is_warning})
        for position in sharing if number else ():
            shown[position]["see"].append(number)
    return shown, notes


def covering(results: Results, code: str) -> list[str]:
    """Return the groups, but for the total, that a place is in and that have targets."""
    groups = (row["group"] for row in results.of("groups", code))
    return [
        name for name in groups if name != results.study["total"] and results.of("targets", name)
    ]


def pledge_status(results: Results, code: str) -> str | None:
    """Say whose pledges cover a place, or else that the study's table has none for it."""
    name, own, said = results.name(code), results.of("targets", code), []
    for group in covering(results, code):
        joint = any(row["pledge"] for row in results.of("targets", group))
        said.append(
            f"As a member of {results.name(group)}, {name} {'also ' * bool(own)}comes under its"
            f" {'joint pledges' if joint else 'targets'}."
        )
    left_out = (row["note"] for row in results.all("pledge_notes"))
    said += [note for note in left_out if note.startswith(f"Left out, {name}, ")]
    pledged = {row["country"] for row in results.all("targets") if row["pledge"]}
    if not (said or code in pledged) and pledged and results.series[code]["kind"] == "member":
        said.append(
            f"This study’s table has no pledge for {name}, which does not mean that it has made"
            f" none. The table covers only {counted(len(pledged), 'place')} here."
        )
    return " ".join(said) or None


def add_chance_cells(places: Mapping[str, Row]) -> dict[str, str]:
    """Give each place a cell for every five years that have a target, and return the headings.

    A cell has its text, and the lowest chance of those that are in force.
    """
    cards = [card for place in places.values() for card in place["targets"]]
    noun = "Target" if all(card["illustration"] for card in cards) else "Pledge"
    columns = {key: f"{noun} by {key[3:]}" for key in sorted(set(map(_column, cards)))}
    for place in places.values():
        for key in columns:
            own = cards_in(places, place, key)
            odds = (card["share_met"] for card in own if card["status"] != "withdrawn")
            place["cells"][key] = [
                "; ".join(_in_brief(card, place["code"]) for card in own) or "–",
                min((each for each in odds if each is not None), default=None),
            ]
    return columns


def cards_in(places: Mapping[str, Row], place: Row, column: str) -> list[Row]:
    """Return a place's cards in one column of the table, or else those of its groups."""
    own, *joint = (
        [card for card in places[code]["targets"] if _column(card) == column]
        for code in (place["code"], *place["covered_by"])
    )
    return own or [card for cards in joint for card in cards]


def _column(card: Row) -> str:
    return f"by_{5 * math.ceil(card['year'] / 5)}"


def _in_brief(card: Row, code: str) -> str:
    asides = ["joint"] * (card["country"] != code) + ["withdrawn"] * (card["status"] == "withdrawn")
    return card["figure"].removesuffix(" chance") + f" ({', '.join(asides)})" * bool(asides)


def target_marks(results: Results, code: str, measure: str) -> list[Row]:
    """Return a chart's marks for the targets that set a limit on one year of what it draws."""
    return [
        point(_mark_label(row), "target", row["year"], limit)
        for row in results.of("targets", code)
        for limit in (row["limit"], row["limit_high"])
        if limit is not None and row["measure"] == measure and row["kind"] != "budget"
        if not row.get("component") and not _on_all_gases(results, row)
    ]


def _on_all_gases(results: Results, target: Row) -> bool:
    return ", " in (target.get("judged_on") or "") and bool(results.of("gases", target["country"]))


def _judged_on(target: Row) -> str | None:
    gases, part = target.get("judged_on"), target.get("component")
    if target["probability"] is None or not gases:
        return None
    return f"Judged on: {words(gases)}" + (f" ({words(part)} alone)." if part else ".")


def _mark_label(target: Row) -> str:
    if not target["pledge"]:
        return "Target (illustration)"
    return f"{'Withdrawn pledge' if target['status'] == 'withdrawn' else 'Pledge'}, as applied here"


def _rule(target: Row, unit: str) -> str:
    """Put a target's test in words."""
    kind, year, limit = target["kind"], target["year"], target["limit"]
    if kind == "peak":
        return f"A peak by {year}, which no year exceeds up to {target['until']}"
    if limit is None:
        return ""
    text = f"at most {'about ' * (kind == 'cut_from_peak')}{amount(limit, unit)}"
    if target["measure"] != "total" and " per " not in unit:
        text = f"{MEASURES[target['measure']]}, {text}"
    text += f" over {target['first_year']}–{year}" if kind == "budget" else f" in {year}"
    if target["cut_percent"] is not None:
        text += f", {_cut(target, 'cut_percent')}"
    if part := target.get("component"):
        text = f"{label(part)}: {text}"
    return text[0].upper() + text[1:]


def _cut(target: Row, column: str) -> str:
    cut, base = target[column], target["base_year"] or "the peak"
    return f"{round(abs(cut), 2):g}% {'above' if cut < 0 else 'below'} {base}"


def _outlook(target: Row, unit: str) -> list[str]:
    def pace(cut: float) -> str:
        return f"{'a cut' if cut > 0 else 'growth'} of {percent(abs(cut), 1)} a year"

    lines = []
    if (ambitious := target["probability_high"]) is not None:
        end = _cut(target, "cut_percent_high")
        lines.append(f"For its ambitious end, {end}, the chance is {chance(ambitious)}.")
    if target["q0.5"] is None:
        return lines
    text = f"The central forecast is {amount(target['q0.5'], unit)}"
    text += f" (80% range {spread(target, unit)})"
    if target["forecast_yearly_cut"] is not None:
        text += f", or {pace(target['forecast_yearly_cut'])}"
    lines.append(f"{text}.")
    if target["kind"] == "cut_from_peak":  # its limit moves with the path, so no one pace meets it
        return lines
    if (cut := target["yearly_cut"]) is not None:
        verb = "needs" if cut > 0 else "allows"
        lines.append(f"The target {verb} {pace(cut)} from {target['latest_year']}.")
    elif target["kind"] == "budget" and (target["latest"] or 0) > 0:
        lines.append("The budget is already spent.")
    return lines
