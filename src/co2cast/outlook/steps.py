"""The outlook's steps, each written once. A rule runs one, and the API runs them all in turn.

    know ─┬─ describe
          ├─ backtest_origins, backtest_releases ── score
          └─ forecast_from_today ─┬─ forecast_tables
                                  └─ make_scenarios ── scenario_tables, judge_targets, break_down

Those that end a line return tables as they are written.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from co2cast.config.outlook import Origins, Span
from co2cast.config.scenarios import WhatIf
from co2cast.config.scope import Scope
from co2cast.config.targets import Kind
from co2cast.models.forecast import Forecast
from co2cast.outlook.answers.assumptions import Pledges
from co2cast.outlook.answers.budgets import budget_tables
from co2cast.outlook.answers.gases import gas_tables
from co2cast.outlook.answers.parts import component_tables
from co2cast.outlook.answers.peaks import peak_table
from co2cast.outlook.answers.pledges import read_pledges
from co2cast.outlook.answers.quantity import Quantities
from co2cast.outlook.answers.ratios import ratio_tables
from co2cast.outlook.answers.requirements import target_places
from co2cast.outlook.answers.targets import target_table
from co2cast.outlook.answers.what_if import build_scenario
from co2cast.outlook.evaluation import real_time
from co2cast.outlook.evaluation.answers import answer_scores
from co2cast.outlook.evaluation.backtest import backtest, skipped_table
from co2cast.outlook.evaluation.origins import origin_years
from co2cast.outlook.evaluation.peaks import beside_record, peak_scores
from co2cast.outlook.evaluation.scores import score_tables
from co2cast.outlook.forecast.paths import (
    by_scenario,
    forecast_table,
    places_with_paths,
    summarise_all,
    summary_table,
)
from co2cast.outlook.forecast.run import issue_forecast
from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.knowledge.estimates import Estimates
from co2cast.outlook.knowledge.knowledge import Knowledge, gather_knowledge
from co2cast.outlook.knowledge.observations import estimated_years
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.describe import panel_tables, without_values
from co2cast.outlook.panel.panel import make_panel
from co2cast.outlook.panel.source import Source
from co2cast.outlook.tables import Notes, Tables, as_files, file_names, join_rows, table_of

DETAILED_ORIGINS = 5  # at most, at which components and ratios are scored too

# The tables of the last three steps.
SCENARIOS = ["scenarios", "scenarios/differences", "scenarios/assumptions"]
TARGETS = file_names("targets peaks pledge_notes")
BREAKDOWN = file_names(
    "components component_history derived derived_history kaya gases gas_history budgets"
    " budget_paths breakdown_notes split split_history"
)


def know(
    source: Source,
    response: str,
    scope: Scope,
    aggregates: Sequence[str] = (),
    release: str = "",
    earlier: Mapping[str, Source] = {},
    estimates: Sequence[Estimates] = (),
    revisions: str = "auto",
) -> Knowledge:
    """Return all that is known today, from a release and those before it."""
    panel = make_panel(source, response, scope, aggregates)
    return gather_knowledge(panel, release, earlier, estimates, revisions)


def describe(known: Knowledge, first_model: str) -> Tables:
    """Say what each series is, and give its past."""
    tables = panel_tables(known.panel, first_model) | {"notes": table_of("notes", known.notes)}
    return as_files(tables, known.panel.sums)


def backtest_origins(
    known: Knowledge,
    model: Model,
    span: Span,
    origins: Origins,
    seed: int,
    components: Sequence[str] | None = None,
    pick: Callable[[list[int]], Iterable[int]] = iter,
) -> Tables:
    """Run a model from the origins that `pick` takes. With `components`, score its answers too."""
    panel, horizon = known.panel, span.years_after(known.panel.origin)
    years = origin_years(panel.response.index, origins, horizon)
    spread = np.linspace(len(years) - 1, 0, min(len(years), DETAILED_ORIGINS))
    in_detail = [] if components is None else [years[round(position)] for position in spread]
    pasts = map(known.as_of, pick(years))
    return backtest(model, pasts, panel, horizon, seed, in_detail, components or [])


def backtest_releases(known: Knowledge, model: Model, span: Span, first: bool, seed: int) -> Tables:
    """Run a model on each earlier release. That of the `first` is also set against today's."""
    horizon = span.years_after(known.panel.origin)
    tables = backtest(model, known.earlier, known.panel, horizon, seed)
    if first and known.earlier:
        tables["medians"] = real_time.earlier_medians(model, known, horizon, seed)
    return tables


def forecast_from_today(
    known: Knowledge, model: Model, span: Span, reach: int | None, seed: int
) -> tuple[Forecast, Tables]:
    """Forecast over the span, with paths that go on to the year `reach` if that is later."""
    panel, horizon = known.panel, span.years_after(known.panel.origin)
    forecast = issue_forecast(model, known, max(horizon, (reach or 0) - panel.origin), seed)
    table = forecast_table(forecast, panel, horizon).assign(model=model.name)
    used = [e for e in known.observations if forecast.paths is not None or e.is_exact]
    estimated = estimated_years(used, panel, sums=forecast.paths is not None)
    cases = zip(table["country"], table["period"].astype(int), strict=True)
    table["basis"] = ["estimate" if case in estimated else "forecast" for case in cases]
    absent = Forecast(declined=without_values(panel) | dict(forecast.declined))
    parameters = pd.DataFrame() if forecast.parameters is None else forecast.parameters()
    return replace(forecast, parameters=None), {
        "forecast": table.assign(joint=forecast.paths is not None),
        "parameters": parameters.assign(model=model.name),
        "skipped": skipped_table(absent, model.name, panel.origin),
    }


def forecast_tables(known: Knowledge, runs: Sequence[Tables], listed: list[str]) -> Tables:
    """Join every model's forecast. Sums are given for the first, and for those with paths."""
    sums, first = known.panel.sums, runs[0]["forecast"].assign(joint=True)
    table = join_rows([first, *(run["forecast"] for run in runs[1:])], "forecast")
    parameters = join_rows(run["parameters"] for run in runs)
    none = pd.DataFrame(columns=["term", "lower", "median", "upper", "model"])
    tables = {
        "forecast": table[table.get("joint", True) | ~table["country"].isin(sums)],
        "parameters": parameters if len(parameters) else none,
        "revisions": real_time.revisions_table(known, listed),
    }
    return as_files(tables, sums)


def score(
    known: Knowledge, runs: Sequence[Tables], models: Sequence[str], origins: Origins
) -> Tables:
    """Score all that the other steps' runs gave, in an order that does not depend on theirs."""

    def gathered(name: str) -> pd.DataFrame:
        return join_rows((run[name] for run in runs if name in run), name)

    def in_order(table: pd.DataFrame) -> pd.DataFrame:
        keys, rank = list(table.filter(["model", "country", "origin", "period"])), models.index
        return table.sort_values(keys, key=lambda c: c.map(rank) if c.name == "model" else c)

    cases, skipped = gathered("cases"), in_order(gathered("skipped"))
    from_origins, from_releases = cases[cases["release"] == ""], cases[cases["release"] != ""]
    tables = score_tables(in_order(from_origins), skipped, models, origins, known.panel)
    tables |= answer_scores(gathered("answer_cases")) | {"skipped": skipped}
    tables["peak_scores"] = peak_scores(gathered("peak_cases"))
    tables |= real_time.real_time_tables(from_releases, known)
    medians, first = gathered("medians"), gathered("forecast").query("model == @models[0]")
    changes = real_time.changes_table(medians, first) if len(medians) else table_of("changes")
    tables["changes"] = changes.sort_values(
        "country", key=lambda c: ~c.isin(known.panel.sums), kind="stable"
    )
    return as_files(tables, known.panel.sums)


def make_scenarios(
    known: Knowledge, quantities: Quantities, what_ifs: Mapping[str, WhatIf]
) -> list[Scenario]:
    """Return the baseline, and a scenario for each what-if."""
    needed = any(each.pledges for each in what_ifs.values())
    pledges = read_pledges(quantities.settings, known.panel)[0] if needed else []
    made = (build_scenario(*item, known, quantities, pledges) for item in what_ifs.items())
    return [Scenario(), *made]


def scenario_tables(quantities: Quantities, scenarios: Sequence[Scenario], span: Span) -> Tables:
    """Return each scenario's forecast, its difference from the baseline, and its assumptions."""
    panel, horizon = quantities.panel, span.years_after(quantities.panel.origin)
    places, made = places_with_paths(quantities.forecast, panel), {}
    for place in places:
        paths = by_scenario(quantities.paths(place, s)[:, :horizon] for s in scenarios)
        made[place] = summarise_all(paths), summarise_all(paths - paths[0])
    tables = {}
    for kind, name in enumerate(["scenarios", "scenarios/differences"]):
        numbers = range(kind, len(scenarios))  # the baseline has no difference
        rows = {(scenarios[n].name, p): made[p][kind][n] for n in numbers for p in places}
        tables[name] = summary_table(rows, ["scenario", "country"], panel.origin + 1)
    words = [(each.name, sentence) for each in scenarios for sentence in each.assumptions]
    return as_files(
        tables | {"scenarios/assumptions": table_of("scenarios/assumptions", words)}, ()
    )


def judge_targets(
    quantities: Quantities,
    scenarios: Sequence[Scenario],
    model: str,
    peak_record: pd.DataFrame,
    targets: Sequence[Kind],
    pledges: tuple[Pledges, Notes],
    span: Span,
) -> Tables:
    """Return `targets`, where the study's own come before the pledges, and `peaks`."""
    panel, horizon = quantities.panel, span.years_after(quantities.panel.origin)
    pledged, notes = pledges
    placed, judged, peaks = [*target_places(targets, panel, quantities.settings), *pledged], [], []
    for each in scenarios:
        judged.append(target_table(quantities, placed, each, horizon).assign(scenario=each.name))
        chances = peak_table(quantities, each, horizon)
        peaks.append(beside_record(chances, peak_record).assign(scenario=each.name))
    tables = {
        "targets": pd.concat(judged).assign(model=model),
        "peaks": pd.concat(peaks),
        "pledge_notes": table_of("pledge_notes", notes),
    }
    return as_files(tables, ())


def break_down(quantities: Quantities, scenarios: Sequence[Scenario], span: Span) -> Tables:
    """Return components, ratios, gases and budgets, and notes that say why any is empty."""
    forecast, panel, settings = quantities.forecast, quantities.panel, quantities.settings
    tables, horizon = (
        {name: table_of(name) for name in BREAKDOWN if "/" not in name},
        span.years_after(panel.origin),
    )
    why = "No model gives joint paths. Add 'pooled' to 'outlook.models'."
    notes = [(topic, why) for topic in ("components", "per_head", "intensity", "budget")]
    if forecast.paths is not None:
        within = quantities.within(horizon)
        made = [
            component_tables(forecast, panel, settings.components, scenarios, horizon, within.seed),
            ratio_tables(within, scenarios),
            gas_tables(within, scenarios),
            budget_tables(quantities, scenarios),
        ]
        tables |= {name: table for some, _ in made for name, table in some.items()}
        notes = [note for _, some in made for note in some]
    return as_files(tables | {"breakdown_notes": table_of("breakdown_notes", notes)}, ())
