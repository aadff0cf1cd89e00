"""How the forecasts did in their tests: over the whole study, and in one place.

There is one verdict, on one measure: the mean CRPS on logs over all the backtest's cases, with each
series counted alike. A place's rank by that measure is stated within the verdict, since its own few
and overlapping cases cannot overturn it. Errors within 2% of each other count as alike. A lead
"could be chance" if the 95% interval of the two errors' ratio includes 1, or there is none.
"""

import math

from co2cast.config.models import STANDARD
from co2cast.documents.markdown import counted
from co2cast.outlook.documents.charts import past_chart
from co2cast.outlook.documents.labels import method, method_label
from co2cast.outlook.documents.phrases import (
    against,
    joined,
    sentence,
    signed,
    table,
)
from co2cast.outlook.documents.results import Results, Row, find
from co2cast.printing import amount, fixed, percent

POOR_COVERAGE = 0.6  # of the 80% ranges, in one place
TIE = 0.02  # errors this close to each other count as alike


def trust(results: Results) -> Row:
    """Say how far to trust the study's forecasts. A test in real time comes before a backtest."""
    verdict = results.all("verdict")[0]
    live = results.one("release_summary", model=results.model, scope="all")
    tested = verdict["outcome"] != "untested"
    lines: list[str] = []
    warnings: list[str] = []
    if live:
        reach = max(row["horizon"] for row in results.all("releases"))
        strict = results.one("release_summary", model=results.model, scope="strict")
        aside = ""
        if any(row["ex_post"] for row in results.all("releases")):
            part = f"{percent(strict['coverage_80'])} in the part without" if strict else "with"
            aside = f" ({part} hindsight)"
        lines.append(
            f"Tested in real time, on earlier releases of the data and up to"
            f" {counted(reach, 'year')} ahead, the study’s 80% ranges held"
            f" {percent(live['coverage_80'])} of the later figures{aside}."
        )
    if tested:
        reach = int(verdict["tested_horizon"])
        test = f"on one release of the data, up to {counted(reach, 'year')} ahead"
        if verdict["calibrated"]:
            held = f"the study’s 80% ranges held {percent(verdict['coverage_80'])} of the outcomes"
            lines.append(f"In a backtest {test}, {held}.")
        else:
            lines.append(f"The backtest was {test}.")
            warnings.append(_miscalibrated(verdict))
        if results.origin + reach < results.last_year:
            lines.append(f"No test reaches as far as the years after {results.origin + reach}.")
    else:
        warnings.append(sentence(f"there is no backtest: {verdict['reason']}"))
        if not live:
            warnings[-1] += " Nothing here shows how far to trust these forecasts."
    return {
        "tested": tested,
        "calibrated": tested and bool(verdict["calibrated"]),
        "reach": int(verdict["tested_horizon"]) if tested else 0,
        "verdict": _comparison(results, verdict) if tested else None,
        "beaten": tested and _beaten(verdict),
        "lines": lines,
        "warnings": warnings,
    }


def doubts(results: Results, model: str | None, code: str, year: int) -> list[str]:
    """Return what speaks against a probability that a model gives for a place and a year."""
    verdict = results.one("verdict", model=model)
    if not verdict or verdict["outcome"] == "untested":
        return ["These chances are untested: the study has no backtest."]
    found = [] if verdict["calibrated"] else [_miscalibrated(verdict)]
    own = find(results.of("place_scores", code), model=model)
    if own and not found and own["coverage_80"] < POOR_COVERAGE:
        found.append(_held_here(own))
    if (ahead := year - results.origin) > verdict["tested_horizon"]:
        found.append(f"The backtest did not reach {counted(ahead, 'year')} ahead.")
    return found


def peak_record(results: Results, probability: float) -> str:
    """Say how often a peak came in the backtest, where it was given a chance like this one."""
    for band in results.all("peak_scores"):
        if band["lower"] <= probability < band["upper"] or probability == band["upper"] == 1:
            cases = counted(band["cases"], "tested case")
            return f"such chances came true in {percent(band['peaked'])} of {cases}"
    return "no such chance has been tested"


def place_record(results: Results, code: str) -> Row | None:
    """Describe the backtest in one place, beside the other models."""
    scores = [row for row in results.of("place_scores", code) if row["crps"] is not None]
    own, past = find(scores, model=results.model), results.of("past", code)
    if not own:
        return None
    rivalry = _rivalry(results, code, own, [row for row in scores if row is not own])
    text = (
        f"Of {counted(own['cases'], 'outcome')} in the backtest here,"
        f" {percent(own['coverage_80'])} fell in the 80% range."
    )
    if own["bias"] is not None:
        text += f" On average they came in {against(math.expm1(own['bias']))} the central forecast."
    cells = [
        [
            method_label(row["model"]) + " (shown)" * (row is own),
            fixed(row["crps"], 3),
            percent(row["coverage_80"]),
            percent(row["coverage_95"]),
            signed(None if row["bias"] is None else math.expm1(row["bias"])),
        ]
        for row in sorted(scores, key=lambda row: row["crps"])
    ]
    head = ["Model", "Error (CRPS)", "80% held", "95% held", "Bias"]
    title = f"{results.name(code)}: past forecasts and what came"
    history, from_zero = results.of("history", code), results.study["amount"]
    return {
        "text": f"{text} {rivalry}" if rivalry else text,
        "summary": _held_here(own),
        "coverage": own["coverage_80"],
        "poor": own["coverage_80"] < POOR_COVERAGE,
        "table": table("The backtest here, on one release of the data", head, cells),
        "chart": past_chart(title, results.full_unit, history, past, from_zero) if past else None,
    }


def place_verdict(results: Results, code: str, verdict: str | None) -> str | None:
    """Add to the study's verdict where the method came in one place, by the same measure."""
    scores = [row for row in results.of("place_scores", code) if row["crps"] is not None]
    own = find(scores, model=results.model)
    if not own or len(scores) < 2 or len(results.series) == 1:
        return verdict
    if not (better := _better(own, scores)):
        first = all(row["crps"] > own["crps"] for row in scores if row is not own)
        came = "came first" if first else "was about level with the best"
        return f"{verdict} For {results.name(code)} alone it {came}."
    rank, ahead = _ordinal(len(better) + 1), joined(method(row["model"]) for row in better)
    alone = f"For {results.name(code)} alone it came {rank}, behind {ahead}"
    if _beaten(results.all("verdict")[0]):
        return f"{verdict} {alone}."
    return f"{verdict} {alone}, but one place’s history is too little to choose a method by."


def _better(own: Row, scores: list[Row]) -> list[Row]:
    """Return the models that clearly beat ours in a place, the best first."""
    ahead = [row for row in scores if row["crps"] < (1 - TIE) * own["crps"]]
    return sorted(ahead, key=lambda row: row["crps"])


def _ordinal(rank: int) -> str:
    return {2: "second", 3: "third", 4: "fourth", 5: "fifth"}.get(rank, f"in place {rank}")


def _held_here(own: Row) -> str:
    held = f"{'only ' * (own['coverage_80'] < POOR_COVERAGE)}{percent(own['coverage_80'])}"
    return f"For this place alone, the backtest’s 80% ranges held {held}."


def _rivalry(results: Results, code: str, own: Row, others: list[Row]) -> str | None:
    """Say by how much the best method beat ours here, and where it would now lead."""
    if not (better := _better(own, others)):
        return None
    rival, said = better[0], []
    name = method(rival["model"])
    if len(results.series) > 1:  # or else the verdict has said so
        said.append(f"{name} had {percent(1 - rival['crps'] / own['crps'])} less error here")
    ends = [find(results.of("ends", code), model=row["model"]) for row in (rival, own)]
    if all(ends):
        theirs, ours = (amount(end["q0.5"], results.unit) for end in filter(None, ends))
        text = f"now gives {theirs} for {results.last_year}, against this forecast’s {ours}"
        said.append(f"{'it' if said else name} {text}")
    return " ".join(map(sentence, said))


def _beaten(verdict: Row) -> bool:
    return verdict["outcome"] != "alone" and (verdict["ratio"] or 0) > 1


def _comparison(results: Results, verdict: Row) -> str:
    if verdict["outcome"] == "alone" or verdict["ratio"] is None:
        return "No other method was tested beside this one."
    rival, ratio, count = method(verdict["rival"]), verdict["ratio"], int(verdict["countries"])
    measure = "By mean relative error in the backtest"
    measure += f", with all {count:,} {results.noun} counted alike" * (count > 1)
    unsure = ", though that could be chance" * (verdict["outcome"] == "unclear")
    if _beaten(verdict):
        simpler = verdict["rival"] in STANDARD and results.model not in STANDARD
        return (
            f"{'A simpler' if simpler else 'Another'} method did better. {measure}, {rival} had"
            f" {percent(1 - 1 / ratio)} less error than this one{unsure}."
        )
    if ratio == 1:
        return f"{measure}, this method did no better and no worse than {rival}."
    league = results.all("summary")
    doubtful = [
        method(row["model"])
        for row in league
        if row["model"] not in (results.model, verdict["rival"])
        and not (row[f"{results.model}_ratio_upper"] or 1) < 1
    ]
    if doubtful and not unsure:
        unsure = f", though its lead over {joined(doubtful)} could be chance"
    return (
        f"This method was the {'best' if league[2:] else 'better'} of the {len(league)} tested."
        f" {measure}, it had {percent(1 - ratio)} less error than"
        f" {'the next, ' * bool(league[2:])}{rival}{unsure}."
    )


def _miscalibrated(verdict: Row) -> str:
    narrow = verdict["coverage_80"] < 0.8 or verdict["coverage_95"] < 0.9
    return (
        "Do not rely on the ranges or the chances: the model is badly calibrated on this data. Its"
        " ranges were too"
        f" {'narrow' if narrow else 'wide'} in the backtest: the 80% ones held"
        f" {percent(verdict['coverage_80'])} of the outcomes, and the 95% ones"
        f" {percent(verdict['coverage_95'])}."
    )
