"""All that the documents say of one place, and which place they lead with."""

import re
from collections.abc import Mapping, Sequence

from co2cast.core.place_groups import REMARKS
from co2cast.core.places import group_members
from co2cast.core.text import letters
from co2cast.documents.markdown import counted
from co2cast.outlook.documents import answer, parts, projections, ratios, scenarios
from co2cast.outlook.documents.cards import covering, pledge_status, target_card, target_marks
from co2cast.outlook.documents.charts import fan_chart, point
from co2cast.outlook.documents.phrases import change, joined, sentence, sentences, signed, spread
from co2cast.outlook.documents.record import place_record, place_verdict
from co2cast.outlook.documents.results import Results, Row, find
from co2cast.printing import amount, percent

MOST_NAMED = 12  # members in a sentence


def describe_place(
    results: Results,
    code: str,
    trust: Row,
    labels: Mapping[str, str],
    rest: str | None,
    projection: str | None,
    regression: Row | None,
) -> Row:
    """Describe a series or a sum. `regression` is that part's forecast of it, if there is one."""
    place, record = results.series[code], place_record(results, code)
    other, marks = _regression(results, code, regression), []
    if other:
        marks.append(point("The regression’s forecast", "other", other["year"], other["value"]))
    divisors = {
        "per_head": [results.study["population"], projection],
        "intensity": [results.study["gdp"]],
    }
    per = {
        measure: ratios.ratio(results, code, measure, target_marks(results, code, measure), names)
        for measure, names in divisors.items()
    }
    return {
        **{key: place[key] for key in ("name", "kind", "region")},
        "code": code,
        "spellings": [
            name
            for name in results.places.spellings(code)
            if letters(name) != letters(place["name"])
        ],
        "has_forecast": bool(results.of("forecast", code)),
        "direction": answer.direction(results, code, trust["calibrated"]),
        "standing": answer.standing(results, code),
        "estimate": answer.estimate(results, code),
        "heading": answer.heading(results, code),
        "years": answer.years(results, code),
        "key_figures": answer.key_figures(results, code),
        "verdict": place_verdict(results, code, trust["verdict"]),
        "peak": answer.peak(results, code),
        "regression": other and other["text"],
        "numbers": answer.numbers(results, code),
        "chart": place_chart(results, code, marks) if results.of("history", code) else None,
        "scenarios": scenarios.effects(results, code),
        "projections": projections.comparison(results, code),
        "targets": [target_card(results, row) for row in results.of("targets", code)],
        "covered_by": covering(results, code),
        "pledge_status": pledge_status(results, code),
        "components": parts.components(results, code, labels, rest),
        "divisions": list(parts.divisions(results, code)) if results.divisions else [],
        "gases": parts.gases(results, code),
        **per,
        "drivers": ratios.drivers(results, code),
        "changes": answer.since_last_release(results, code),
        "record": record,
        "members": _members(results, code),
        "cells": _cells(results, code, per["per_head"], record),
    }


def place_chart(results: Results, code: str, marks: Sequence[Row] = (), digits: int = 6) -> Row:
    """Describe a place's fan chart, with scenarios, projections, targets and any other `marks`."""
    what_ifs = results.of("scenarios", code) if results.model == results.joint else []
    lines = scenarios.scenario_lines(results, what_ifs) + projections.projection_lines(
        results, code
    )
    return fan_chart(
        results.title(code),
        results.full_unit,
        results.of("history", code),
        results.of("forecast", code),
        [*lines, *target_marks(results, code, "total"), *marks],
        results.study["amount"],
        digits,
    )


def leading_place(
    results: Results, briefs: Sequence[str | None], country: str | None
) -> str | None:
    """Return the place that the study is about, or None if it is about many alike.

    It is the first of these that has a forecast: the one place that all targets name; the first of
    the briefs; the one place that all targets without a source name; the study's country, if there
    are no targets; the total; and then the country, a target's place, a group, or the only series.
    """
    targets = list(dict.fromkeys(row["country"] for row in results.all("targets")))
    own = list({row["country"] for row in results.all("targets") if not row["pledge"]})
    sums = [code for code, row in results.series.items() if row["kind"] == "sum"]
    forecast = [code for code in results.series if results.of("forecast", code)]
    wishes = [
        *targets * (len(targets) == 1),
        *briefs,
        *own * (len(own) == 1),
        *[country] * (not targets),
        results.study["total"],
        country,
        *targets,
        *sums,
        *forecast * (len(forecast) == 1),
        *list(results.series) * (len(results.series) == 1),
    ]
    known = [code for code in wishes if code in results.series]
    return next((code for code in known if code in forecast), known[0] if known else None)


def _members(results: Results, code: str) -> Row | None:
    """List a sum's members, and the notes that name it or, for the total, bear on it."""
    if not (rows := results.of("members", code)):
        return None
    named = re.compile(rf"(?<!\w){re.escape(results.name(code))}(?!\w)")
    topics = ("sums", "total", "gap") if code == results.study["total"] else ()
    notes = [n for n in results.all("notes") if n["topic"] in topics or named.search(n["note"])]
    codes = [row["member"] for row in rows]
    names = sorted(map(results.name, codes))
    text = f"This is the sum of {counted(len(codes), 'member')}"
    said = [f"{text}: {joined(names)}." if len(names) <= MOST_NAMED else f"{text}."]
    said = said if code != results.study["total"] or len(names) <= MOST_NAMED else []
    said += [words for name, words in REMARKS.items() if group_members(name, codes) == set(codes)]
    return {
        "text": " ".join(said),
        "codes": codes,
        "names": names,
        "notes": [_for_readers(row["note"]) for row in notes],
    }


def _for_readers(note: str) -> str:
    """Leave out the advice on keys, which is for whoever writes the config."""
    return " ".join(s for s in sentences(sentence(note)) if not re.search(r"'(outlook|data)\.", s))


def _regression(results: Results, code: str, end: Row | None) -> Row | None:
    """Set the regression's headline beside the outlook's figure."""
    if not end:
        return None
    unit = results.unit
    text = (
        f"This study’s regression slides, from this place’s data alone, give"
        f" {amount(end['q0.5'], unit)} for {end['period']} (80% range {spread(end, unit)})"
    )
    if ours := find(results.of("forecast", code), period=end["period"]):
        text += f", against {amount(ours['q0.5'], unit)} here"
    return {"text": f"{text}.", "year": end["period"], "value": end["q0.5"]}


def _cells(results: Results, code: str, per_head: Row | None, record: Row | None) -> Row:
    """Return a place's row in the full table: each column's text, and then its numbers."""
    place, unit = results.series[code], results.unit
    end = find(results.of("forecast", code), period=results.year) or {}
    growth, held = change(end.get("q0.5"), place["latest"]), record["coverage"] if record else None
    none: Row = {"printed": "–", "latest": None, "latest_year": None, "chart": {"unit": None}}
    ratio, early = per_head or none, end.get("basis") == "estimate"

    def dated(text: str, year: int | None) -> str:
        return text if year in (None, results.origin) else f"{text} ({year})"

    latest, year = place["latest"], place["latest_year"]
    return {
        "latest": [dated(amount(latest, unit), year), latest, year],
        "central": [amount(end.get("q0.5"), unit) + " (estimate)" * early, end.get("q0.5")],
        "change": [signed(growth), growth],
        "range": [spread(end, unit) if end else "–", end.get("q0.1"), end.get("q0.9")],
        "per_head": [
            dated(ratio["printed"], ratio["latest_year"]),
            ratio["latest"],
            ratio["chart"]["unit"],
        ],
        "held": [percent(held), held],
    }
