"""Every number and sentence of the page, the briefs and the outlook's slides.

A run writes these values to `outlook/facts.json`. The templates get them and `cover`; a brief also
gets its `place`, and the page its `map`. `co2cast init --reports` copies the templates to
`reports/`, where each file takes the shipped one's place. Values go in as text, and an unknown one
is an error. One that does not apply is none or empty. A *table* has a `caption`, a `head` and
`rows` of printed cells. The inside of a *chart* may change.

The study:
- `cover`: the `title`, `authors`, `date` and `release`
- `title`: that of a study that sets none
- `subject`, `unit`, `frequency`: what is measured
- `amount`, `countries`, `fuels`, `pledges`: whether it adds up; whether the series are countries,
  the parts fuels, and any target a pledge
- `first_year`, `origin`, `last_year`: the data's first and last year, and the forecast's last
- `year`: the headline year. It is the last or, if that is over 15 years ahead, the multiple of
  five nearest to ten years ahead
- `key_years`: those of the first screen
- `model`, `model_name`: the model shown, by its key and in words
- `joint_model`, `joint_model_name`: the one whose paths give the parts and the chances
- `release`: words that name the release in use, and any that could not be had
- `premises`, `clean_power`, `estimates`: sentences on what the forecasts know and on the assumed
  pace of solar and wind; the notes on estimates
- `proviso`: what the chances rest on, to follow "if"
- `places`, `lead`: each place by its code, and the code of the one that comes first
- `regions`: what regions.py lists
- `chance_columns`: the headings of the targets' columns in the table of all, by their keys
- `overview`: a sentence on how many rise and fall
- `trust`: the `verdict`, and whether the model was `beaten`; sentences on its ranges, as `lines`
  and `warnings`; `tested`, `calibrated`, and `reach` in years
- `targets`: every target's card
- `budget`: the world's `place`, `meaning`, `likelihood`, `first_year`, `source`, `cards`,
  `warnings`, a `chart`, and a `table` by scenario
- `warming`: the world's `place`, a `key_figure`, a `chart`, the tables `years` and `levels`, and
  `notes` by topic
- `scenarios`: each one's `name`, `label` and `assumptions`
- `projections`, `projection_scores`: each source's `name`, and whether it starts `on`; the old
  ones' `table` and `notes`
- `left_out`: sentences on the other downloads that could not be had
- `real_time`, `backtest`: the two tests, each with its `league` as a table
- `revisions`: the row of revisions.csv
- `variables`, `covariates`: the rows of variables.csv that are used, the response first; the names
  of population and GDP
- `source`, `sources`: the credit for the response, and for all of those
- `notes`, `breakdown_notes`: sentences on the data; and by topic, on the other views
- `parameters`, `borrowed`: the coefficients as a table, and how many outside series it learnt from

A place:
- `code`, `name`, `spellings`, `region`, `kind`: what it is. The kind is member, remainder or sum
- `has_forecast`: true or false
- `direction`, `standing`, `estimate`, `heading`: the headline, and sentences on the latest figure,
  the last estimate and the forecast
- `key_figures`: the key years, the peak and warming, each with a `label`, a `figure` and a `note`
- `years`: a sentence on which years are data, estimates and forecasts
- `verdict`: the study's, with the method's rank in this place
- `peak`, `regression`: sentences on the chance of a peak, and on the regression's forecast
- `numbers`, `chart`: the forecast as a table and as a chart
- `targets`, `covered_by`, `pledge_status`: its cards; the codes of its groups that have some; and a
  sentence on those, or on there being none
- `scenarios`, `projections`: a table of the headline year; a `text`, a `table`, and the sentences
  `scopes`, `notes` and `record`
- `components`, `gases`, `record`: each a `text`, a `table` and a `chart`. The first two have a
  `heading`
- `divisions`: a list of the same, for each of an inventory's divisions after the first
- `per_head`, `intensity`: each a `text` and a `chart`
- `drivers`, `changes`: each a `text` and a `table`
- `members`: for a sum, a `text`, their `codes` and `names`, and `notes`
- `cells`: its row in the table of all

A target's card:
- `country`, `place`: the place's code and name
- `title`, `rule`, `year`: its name, what it asks, and by when
- `figure`, `probability`, `share_met`: such as "27% chance" or "Met"; the number, while it is open;
  and the same with 1 or 0 once the data has settled it
- `judged_on`, `note`, `lines`, `warnings`: sentences to print beside it
- `illustration`, `source`, `url`, `date`, `status`, `scope`: where it comes from. An illustration
  has no source
"""

import math
from collections.abc import Sequence

from co2cast.config.breakdown import CarbonBudget
from co2cast.core.places import Places
from co2cast.documents.facts import Facts
from co2cast.outlook.documents import (
    cards,
    climate,
    league,
    parts,
    premises,
    projections,
    record,
    scenarios,
)
from co2cast.outlook.documents.labels import method
from co2cast.outlook.documents.phrases import sentence
from co2cast.outlook.documents.places import describe_place, leading_place
from co2cast.outlook.documents.regions import regions
from co2cast.outlook.documents.results import Results, Row, find, group
from co2cast.tables import Tables


def outlook_facts(
    tables: Tables,
    briefs: Sequence[str] = (),
    country: str | None = None,
    regression: Tables | None = None,
    absent: Sequence[str] = (),
    budget: CarbonBudget | None = None,
    projection: str | None = None,
    rest: str | None = None,
) -> Facts:
    """Describe a study from its tables, among which is the data's `variables`.

    `briefs` and `country` are the config's, and help to choose the place that comes first.
    `regression` holds that part's `forecast` and `verdict`, if the study has it. `absent` names the
    downloads that could not be had. `projection` is the variable of projected population, and
    `rest` says what the components leave.
    """
    results = Results(tables)
    study, trust = results.study, record.trust(results)
    labels = parts.part_labels(results)
    used = dict.fromkeys(
        [
            study["response"],
            study["population"],
            study["gdp"],
            *labels,
            *results.values("gases", "gas"),
            projection,
            *([budget.land_use, budget.net_fossil] if budget else []),
        ]
    )
    names = results.places
    headline = _regression(regression, study["response"], names)
    places = {
        code: describe_place(results, code, trust, labels, rest, projection, headline.get(code))
        for code in sorted(results.series, key=lambda code: _rank(results.series[code]))
    }
    members = [row for row in results.series.values() if row["kind"] != "sum"]
    lead = leading_place(results, list(map(names.get, briefs)), country and names.get(country))
    if warming := climate.warming(results):
        for code in {lead, warming["place"]} & places.keys():
            places[code]["key_figures"].append(warming["key_figure"])
    chance_columns = cards.add_chance_cells(places)
    targeted = dict.fromkeys(row["country"] for row in results.all("targets"))
    joint, left_out = results.joint, premises.left_out(results, absent)
    what = results.title(members[0]["country"]) if len(members) == 1 else results.subject
    remarks = [*results.all("breakdown_notes"), *results.all("pledge_notes")]
    remarks += [
        row | {"topic": "projections"}
        for row in results.all("projection_notes")
        if row["topic"] != "scores"
    ]
    return {
        **{key: study[key] for key in ("amount", "frequency", "first_year", "origin")},
        "title": f"{what}{',' if ': ' in what else ':'} outlook to {results.last_year}",
        "subject": results.subject,
        "unit": results.full_unit,
        "year": results.year,
        "last_year": results.last_year,
        "model": results.model,
        "model_name": method(results.model),
        "joint_model": joint,
        "joint_model_name": joint and method(joint),
        "key_years": results.key_years(),
        "release": premises.release(results),
        "proviso": premises.proviso(results, joint),
        "premises": premises.premises(results),
        "clean_power": premises.clean_power(results),
        "estimates": [row["note"] for row in results.all("notes") if row["topic"] == "estimates"],
        "countries": results.countries,
        "lead": lead,
        "regions": regions(results),
        "places": places,
        "chance_columns": chance_columns,
        "overview": _overview(results, members),
        "trust": trust,
        "targets": [card for code in targeted for card in places[code]["targets"]],
        "pledges": any(row["pledge"] for row in results.all("targets")),
        "fuels": parts.are_fuels(labels),
        "budget": budget and climate.carbon_budget(results, budget),
        "warming": warming,
        "scenarios": scenarios.assumptions(results),
        "projections": projections.switches(results),
        "projection_scores": projections.scores(results),
        "left_out": left_out,
        "real_time": league.real_time(results),
        "backtest": league.backtest(results),
        "revisions": results.one("revisions"),
        "variables": [results.variables[name] for name in used if name in results.variables],
        "source": results.credits()[0],
        "sources": results.credits(*used),
        "notes": [sentence(row["note"]) for row in results.all("notes")],
        "breakdown_notes": {
            topic: [sentence(row["note"]) for row in rows]
            for topic, rows in group(
                [row for row in remarks if row["note"] not in left_out], "topic"
            ).items()
        },
        "covariates": [name for name in (study["population"], study["gdp"]) if name],
        "parameters": league.parameters(results, joint),
        "borrowed": (results.one("parameters", model=joint) or {}).get("borrowed_series", 0),
    }


def _rank(place: Row) -> tuple[bool, float]:
    """Sums come first, and then the rest from the largest down."""
    return place["kind"] != "sum", float("inf") if place["latest"] is None else -place["latest"]


def _regression(tables: Tables | None, response: str, names: Places) -> dict[str | None, Row]:
    """Return the last year of the regression's headline by place, if it forecasts the same."""
    if not tables:
        return {}
    about, rows = tables["verdict"].iloc[0], tables["forecast"].query("headline")
    if about["variable"] != response or about["frequency"] != "annual" or rows.empty:
        return {}
    end = rows.iloc[-1]
    return {names.get(str(about["country"])): {**end, "period": int(end["period"])}}


def _overview(results: Results, members: list[Row]) -> str:
    moves = [
        0 if math.isclose(end["q0.5"], row["latest"]) else end["q0.5"] - row["latest"]
        for row in members
        if (row["kind"] == "member")
        and (end := find(results.of("forecast", row["country"]), period=results.year))
    ]
    rising, falling = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
    return (
        f"By {results.year} the central forecast rises for {rising:,} and falls for {falling:,}"
        f" of the {len(moves):,}{' countries' * results.countries} that have one."
    )
