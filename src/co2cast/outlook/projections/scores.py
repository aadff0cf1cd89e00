"""Old projections against what happened, beside our forecast from the same year.

Ours is made from the first of the study's releases that ends in that year. Failing that it is made
from today's figures up to then, and is labelled ex post. Both sides are scaled to today's figure
for the common year, and the error is the mean of |value / actual - 1|. Each such year costs one
more fit of the model.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from co2cast.config.outlook import LONGEST_HORIZON
from co2cast.core.errors import listing
from co2cast.outlook.forecast.paths import forecast_table
from co2cast.outlook.forecast.run import issue_forecast
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.projections.tables import COLUMNS, LINE, table_of
from co2cast.outlook.tables import Tables, join_rows
from co2cast.printing import percent

ALL = "All"
FEWEST_YEARS = 10  # of data, for a forecast of ours
QUANTILES = ["q0.1", "q0.5", "q0.9"]


def score_projections(read: Tables, known: Knowledge, model: Model, seed: int) -> Tables:
    """Return `projection_backtest`, `projection_scores` and `notes`. A base year costs one fit."""
    panel, points = known.panel, read["points"]
    actual = panel.history.set_axis(panel.history.index.year).stack().rename("actual")
    past = points.join(actual, ["year", "country"]).query("actual.notna() and actual != 0")
    due = past[
        (past["reason"] == "base")
        & (past["common_year"] >= panel.response.index[0].year + FEWEST_YEARS - 1)
        & (past["year"] <= past["common_year"] + LONGEST_HORIZON)
    ]
    cases = join_rows(
        own.merge(_our_forecast(known, model, own, seed), on=["country", "year"])
        for _, own in due.groupby("common_year")
    )
    tables = {name: table_of(name) for name in ("projection_backtest", "projection_scores")}
    if len(cases):
        cases = cases.assign(period=cases["year"].astype(str), model=model.name)
        tables["projection_backtest"] = cases[COLUMNS["projection_backtest"]]
        tables["projection_scores"] = _scores(cases, panel)
    notes = [
        (source, "scores", _note(str(source), own, tables, panel))
        for source, own in past.groupby("source", sort=False)
    ]
    return tables | {"notes": table_of("projection_notes", notes)}


def _our_forecast(known: Knowledge, model: Model, cases: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Forecast from the first release that ends in the common year, or else from today's figures.

    As with the projection, it is growth that counts, from today's figure for that year.
    """
    origin = int(cases["common_year"].iloc[0])
    releases = [each for each in known.earlier if each.panel.origin == origin]
    then = replace(releases[0], revisions=None) if releases else known.as_of(origin)
    ahead, bases = cases["year"].max() - origin, then.panel.history.iloc[-1]
    bases = bases[bases.index.isin(cases["country"]) & (bases.fillna(0) != 0)]
    table = forecast_table(issue_forecast(model, then, ahead, seed), then.panel, ahead, bases.index)
    scale = known.panel.history.loc[str(origin), bases.index] / bases
    table[QUANTILES] = table[QUANTILES].mul(table["country"].map(scale), axis=0)
    return table[["country", *QUANTILES]].assign(
        year=table["period"].astype(int),
        origin=str(origin),
        release=then.release,
        ex_post=not releases,
    )


def _scores(cases: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """Score each place, and the series together, by the mean of |value / actual - 1|.

    `error` weights the cases by |actual|, where series add up. In `plain_error` all count alike.
    """
    series = cases[~cases["country"].isin(panel.sums)].assign(series=cases["country"])
    several = series.groupby(LINE[:2])["series"].transform("nunique") > 1
    rows = []
    both = pd.concat([series[several].assign(country=ALL), cases.assign(series=cases["country"])])
    for line, own in both.groupby(LINE, sort=False):
        size = own["actual"].abs()
        weights = size if panel.plan.amount else None
        errors = own[["value", "q0.5"]].sub(own["actual"], axis=0).abs().div(size, axis=0)
        covered = own["actual"].between(own["q0.1"], own["q0.9"])
        rows.append(
            (
                *(*line, ", ".join(sorted(own["origin"].unique()))),
                *(own["year"].min(), own["year"].max(), len(own), own["series"].nunique()),
                *np.average(errors, axis=0, weights=weights),
                *errors.mean(),
                *(covered.mean(), own["model"].iloc[0], own["ex_post"].any()),
            )
        )
    return table_of("projection_scores", rows)


def _note(source: str, past: pd.DataFrame, tables: Tables, panel: Panel) -> str:
    """Say who was nearer and what each knew, or why a source's past years are not scored."""
    scores = tables["projection_scores"].query("source == @source")
    if scores.empty and (past["reason"] != "base").all():
        return (
            f"{source} is not scored, as it does not say which years it had observed. The entry's"
            " key `base_year` would."
        )
    if scores.empty:
        return f"{source} is not scored: we have no forecast of its places from its base year."
    sizes = past.groupby("country")["actual"].max().abs()
    place = ALL if ALL in set(scores["country"]) else sizes[scores["country"]].idxmax()
    rows = scores[scores["country"] == place]
    cases = tables["projection_backtest"].query("source == @source")
    what = f"{rows['series'].max()} series" if place == ALL else panel.names[place]
    years = _span(rows[["first_year", "last_year"]].stack(), str)
    missed = {
        name: _span(rows[name], lambda x: percent(x, 1)) for name in rows.filter(like="error")
    }
    text = f"For {what} in {years}, {source} missed by {missed['error']}"
    text += f" in its {len(rows)} scenarios" * (len(rows) > 1)
    text += f", and our median from {_span(cases['origin'], str)} by {missed['our_error']}"
    if place == ALL and panel.plan.amount:
        text += f", weighted by size. With all counted alike, it missed by {missed['plain_error']}"
        text += f" and we by {missed['our_plain_error']}"
    text += "."
    if releases := [name for name in cases["release"].unique() if name]:
        text += f" Ours is made from {listing(releases)} as published."
    if cases["ex_post"].any():
        text += " Where no release fits, it" if releases else " Ours"
        text += " is ex post: made from today's figures up to then, which have since been revised."
    return f"{text} Our model was designed later, and they may have seen some later figures."


def _span(values: pd.Series, printed: Callable[[Any], str]) -> str:
    return " to ".join(dict.fromkeys(map(printed, (values.min(), values.max()))))
