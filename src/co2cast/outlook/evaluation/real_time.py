"""Releases: the scores of forecasts from each as it was published, and what the last changed.

Forecasts are scored on logs against the newest release. A series counts if it keeps one sign in
both, from 20 years before the origin. Revisions are learnt from the releases up to that one alone.
Where the shipped estimates stand in and saw later years, the rows are `ex_post`. Variables from
other files are today's figures, cut at the origin. The scopes of `release_summary.csv` are `all`
releases, `strict` (none that is ex post), `unrevised` and `no_estimates`.

Changes are in the first model's median. `previous` is what it gives from the previous release, with
today's settings. It is then run from the same origin on the newest figures, with the same random
numbers, and the difference is `from_revisions`. The rest of the way to `current` is
`from_new_years`, which also holds newer estimates and a little simulation noise. A group whose
members differ between the two releases is left out.
"""

from dataclasses import replace

import pandas as pd

from co2cast.evaluation.league import contested
from co2cast.outlook.evaluation.scores import on_logs, score_table
from co2cast.outlook.forecast.paths import forecast_table
from co2cast.outlook.forecast.run import issue_forecast
from co2cast.outlook.knowledge.knowledge import Knowledge
from co2cast.outlook.knowledge.releases import comparable_sums
from co2cast.outlook.models.contract import Model
from co2cast.outlook.tables import Tables, join_rows, table_of


def real_time_tables(cases: pd.DataFrame, known: Knowledge) -> Tables:
    """Score the cases of every release and model, on logs and where all models forecast them."""
    if cases.empty:
        return {
            name: table_of(name) for name in ("releases", "release_summary", "release_backtest")
        }
    series, by_release = cases[~cases["country"].isin(known.panel.sums)], []
    scopes: dict[str, list[pd.DataFrame]] = {}
    for past in known.earlier:
        own = dict(list(series[series["release"] == past.release].groupby("variant")))
        if not own:
            continue
        # Two releases can end in one year, so each is a contest of its own.
        own = {variant: on_logs(contested(each, ["model"])) for variant, each in own.items()}
        ex_post = bool(past.revisions and past.revisions.last_year > past.panel.origin)
        about = {"release": past.release, "origin": str(past.panel.origin), "ex_post": ex_post}
        about["learnt_from"] = past.revisions.learnt_from if past.revisions else ""
        by_release.append(score_table(issued := own.pop("issued"), ["horizon"]).assign(**about))
        for scope, each in (
            {"all": issued, "strict": issued[: len(issued) * (not ex_post)]} | own
        ).items():
            scopes.setdefault(scope, []).append(each.assign(origin=past.release))
    overall = (_overall(join_rows(each)).assign(scope=scope) for scope, each in scopes.items())
    return {
        "releases": join_rows(by_release, "releases"),
        "release_summary": join_rows(overall, "release_summary"),
        "release_backtest": cases[cases["variant"] == "issued"],
    }


def _overall(cases: pd.DataFrame) -> pd.DataFrame:
    if cases.empty:
        return cases
    first_year = score_table(cases[cases["horizon"] == 1]).set_index("model")["coverage_80"]
    table = score_table(cases).assign(releases=", ".join(cases["release"].unique()))
    return table.assign(coverage_80_first_year=table["model"].map(first_year))


def earlier_medians(model: Model, known: Knowledge, horizon: int, seed: int) -> pd.DataFrame:
    """Return the forecast from the `previous` release, and the same on today's figures, `restated`.

    Both take the same random numbers. Today's forecast differs from the second by the new years.
    """
    then, today = known.earlier[-1], known.panel
    ahead = today.origin + horizon - then.panel.origin
    restated = today.as_of(then.panel.origin)
    seen = [each for each in then.observations if set(each.series) <= set(restated.series)]
    medians = {}
    for name, past in {
        "previous": then,
        "restated": replace(then, panel=restated, observations=seen),
    }.items():
        places = past.panel.history.filter(
            [*then.panel.series, *comparable_sums(then.panel, today)]
        )
        table = forecast_table(issue_forecast(model, past, ahead, seed), past.panel, ahead, places)
        medians[name] = table.set_index(["country", "period"])["q0.5"]
    return pd.concat(medians, axis=1, join="inner").reset_index()


def changes_table(earlier: pd.DataFrame, forecast: pd.DataFrame) -> pd.DataFrame:
    """Split the change in each median into revised history and new years."""
    table = forecast.rename(columns={"q0.5": "current"}).merge(earlier, on=["country", "period"])
    return table.assign(
        from_revisions=table["restated"] - table["previous"],
        from_new_years=table["current"] - table["restated"],
    )


def revisions_table(known: Knowledge, listed: list[str]) -> pd.DataFrame:
    """Return revisions.csv. `listed` are the releases of the config, at hand or not."""
    names, revisions = [each.release for each in [*known.earlier, known]], known.revisions
    row = {
        "applied": revisions is not None,
        "learnt_from": revisions.learnt_from if revisions else "",
        "release": known.release,
        "previous": ["", *names][-2],
        "missing": ", ".join(name for name in listed if name not in names),
        "typical": revisions and revisions.typical,
        "cases": revisions and revisions.cases,
    }
    return pd.DataFrame([row])
