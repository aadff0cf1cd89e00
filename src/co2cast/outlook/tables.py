"""The outlook's result tables: their columns, and the files that they go into.

Until here a sum is a place like any other, in the column `country`.

"Scores" are those of `evaluation/scores.py`. Each table's key comes first:

    forecast            country, model, period: quantiles, mean and basis. Without paths, the mean
                        is inferred from the quantiles. group_forecast has the first model and
                        those with paths
    history             country, period: the observed value
    series              a series or sum: its name, kind (member, remainder or sum), latest value,
                        and the reason if it has no forecast
    groups              group, country: each member
    study, notes        the subject, unit and years; how the panel was made
    skipped             country, model, origin: the reason
    backtest            country, model, origin, horizon: period, actual and quantiles
    summary             model: scores, and for each compared model a ratio such as pooled_ratio
    verdict             a compared model: its outcome against the best rival, whether it is
                        calibrated, or the reason that it is untested
    scores, ratios      model, horizon: scores; those ratios
    country_scores      model, country: scores. largest_scores is of each origin's 20 largest
    calibration         model, level: the share of outcomes below that quantile
    parameters          term, model: coefficients, R-hat and effective sample size
    revisions           one row: whether they were applied, what they were learnt from, and the
                        typical (median) size of a latest year's revision, in logs
    targets             target: the limit that it allows, its probability, and quantiles of the
                        outcome. The columns `*_high` are for the ambitious end of a range, and
                        `settled` says that the data decides it. See `answers/targets.py`
    peaks               country, period: the probability of a peak by then
    components          country, component, period: mean and quantiles. Of an inventory, these are
                        the margins of its first division
    split               country, a column for each division, period: the same. `All` is a
                        division's sum, and a nested label stands only with its parents
    gases               country, gas, period: the same in CO2e. `All` includes the response
    derived             country, measure (per_head or intensity), period: unit and quantiles
    kaya                country, span: see `answers/ratios.py`
    budgets             warming: quantiles of the year in which it is spent, probability_spent by
                        last_year, and the median shares used by 2035 and 2050, with 80% bounds
    budget_paths        period: quantiles of all that is emitted since first_year, in Gt of CO2
    scenarios           scenario, country, period: mean and quantiles
    scenarios/          differences: the same, of each path less the baseline's; assumptions: each
                        in a sentence; and each answer above, with a column `scenario`

The tables `*_history` hold observed values, and `breakdown_notes` says what a study lacks the data
for. `evaluation/real_time.py` describes `releases`, `release_summary` and `changes`, and `warming/`
and `projections/` have a `tables.py` of their own.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import pandas as pd

from co2cast.config.scenarios import BASELINE
from co2cast.models.forecast import QUANTILE_COLUMNS as QUANTILES

Tables = dict[str, pd.DataFrame]
Notes = list[tuple[str, str]]  # each a topic and a sentence

SCORES = ["crps", "coverage_80", "coverage_95"]
_CASES = ["country", "model", "origin", "horizon", "period", "actual", *QUANTILES]
_ANSWER_SCORES = "model crps crps_by_tonnes coverage_80 coverage_95 coverage_80_by_tonnes cases"
_USED = [f"used_{year}{end}" for year in (2035, 2050) for end in ("", "_lower", "_upper")]

# Of the tables that may have no rows.
COLUMNS = {
    name: columns.split() if isinstance(columns, str) else columns
    for name, columns in {
        "notes": "topic note",
        "breakdown_notes": "topic note",
        "pledge_notes": "topic note",
        "forecast": ["country", "model", "period", *QUANTILES, "mean", "basis"],
        "skipped": "country model origin reason",
        "backtest": _CASES,
        "cases": [*_CASES, "share", "rank", "release", "variant"],
        "answer_cases": "key of origin",
        "peak_cases": "origin probability",
        "component_scores": f"component {_ANSWER_SCORES}",
        "derived_scores": f"measure {_ANSWER_SCORES}",
        "release_backtest": ["release", *_CASES],
        "releases": "release model horizon crps coverage_80 coverage_95 cases origin crps_by_tonnes"
        " learnt_from ex_post",
        "release_summary": "model scope releases crps coverage_80 coverage_95"
        " coverage_80_first_year crps_by_tonnes cases",
        "changes": "country period previous from_revisions from_new_years current",
        "targets": "target country kind first_year year base_year cut_percent limit probability"
        " q0.025 q0.1 q0.5 q0.9 q0.975 latest_year latest yearly_cut forecast_yearly_cut settled"
        " left_out model measure unit cut_percent_high limit_high probability_high until pledge"
        " source url scope date status note judged_on component",
        "peaks": "country period probability peak_year_so_far until record record_cases",
        "peak_scores": "lower upper cases series probability peaked peaked_by_tonnes brier",
        "components": ["country", "component", "period", "mean", *QUANTILES],
        "component_history": "country component period value",
        "split": ["country", "period", "mean", *QUANTILES],
        "split_history": "country period value",
        "derived": ["country", "measure", "period", "unit", *QUANTILES],
        "gases": ["country", "gas", "period", "mean", *QUANTILES, "unit"],
        "gas_history": "country gas period value unit",
        "scenarios": ["scenario", "country", "period", "mean", *QUANTILES],
        "scenarios/differences": ["scenario", "country", "period", "mean", *QUANTILES],
        "scenarios/assumptions": "scenario assumption",
        "derived_history": "country measure period value unit",
        "kaya": "country span first_year last_year population income_per_head co2_per_gdp total",
        "budgets": [
            *("warming", "budget", "unit", "first_year", *QUANTILES),
            *("last_year", "probability_spent", *_USED, "source"),
        ],
        "budget_paths": ["period", *QUANTILES],
    }.items()
}
# The tables whose sums have a file of their own, with the column `group`.
GROUP_FILES = {
    "history": "group_history",
    "forecast": "group_forecast",
    "backtest": "group_backtest",
    "country_scores": "group_scores",
    "release_backtest": "release_group_backtest",
}
# The answers that each scenario has. Their own files keep the baseline alone.
ANSWERS = ["targets", "peaks", "components", "split", "derived", "kaya", "gases"]
ANSWERS += ["budgets", "budget_paths"]


def table_of(
    name: str, rows: Iterable[Sequence[object] | Mapping[str, object]] = ()
) -> pd.DataFrame:
    """Return rows as the table of that name."""
    return pd.DataFrame(list(rows), columns=COLUMNS[name])


def join_rows(tables: Iterable[pd.DataFrame], name: str | None = None) -> pd.DataFrame:
    """Join tables end to end. If none has a row, the result has the columns of `name`."""
    filled = [table for table in tables if len(table)]
    return (
        pd.concat(filled, ignore_index=True)
        if filled
        else pd.DataFrame(columns=COLUMNS.get(name or ""))
    )


def file_names(names: str) -> list[str]:
    """Return the names of some tables, and those of the scenarios' copies of them."""
    return [*names.split(), *(f"scenarios/{name}" for name in names.split() if name in ANSWERS)]


def as_files(tables: Mapping[str, pd.DataFrame], sums: Collection[str]) -> Tables:
    """Return the tables as they are written, with sums and scenarios apart."""
    files = {}
    for name, table in tables.items():
        columns = list(COLUMNS.get(name, table.columns))
        if name in ("split", "split_history"):  # the study names its divisions
            columns[1:1] = table.columns.drop([*columns, "scenario"], errors="ignore")
        if name in ANSWERS:
            table = table.reindex(columns=[*columns, "scenario"])
            baseline = table["scenario"] == BASELINE
            files[f"scenarios/{name}"] = table[: len(table) * (not baseline.all())].reset_index(
                drop=True
            )
            table = table[baseline]
        files[name] = table = table[columns].reset_index(drop=True)
        if name in GROUP_FILES:
            summed = table["country"].isin(list(sums))
            files[name] = table[~summed].reset_index(drop=True)
            groups = table[summed].rename(columns={"country": "group"}).reset_index(drop=True)
            if name == "country_scores":
                groups.insert(0, "group", groups.pop("group"))
            files[GROUP_FILES[name]] = groups
    return files
