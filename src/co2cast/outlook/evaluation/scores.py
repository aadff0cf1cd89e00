"""The scores of a backtest. All are on logs, and on the cases that every model forecast.

A case is a series, an origin and a horizon. It counts only if the series keeps the sign that it had
at the origin, and a quantile on the wrong side of zero counts as a thousandth of the outcome.
`crps_by_tonnes` weights each case by its series' share at the origin. `bias`, `mae` and `rmse` are
of the outcome less the median.

The first model, and every one that is no standard method, is compared with the others. Origins that
lie close together seldom give a clear verdict, and a single origin gives no interval.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from co2cast.config.models import STANDARD
from co2cast.config.outlook import Origins
from co2cast.evaluation.comparison import score_ratio
from co2cast.evaluation.league import contested, league
from co2cast.evaluation.scores import crps
from co2cast.models.forecast import LEVELS, QUANTILE_COLUMNS
from co2cast.outlook.evaluation.verdicts import verdict_table, why_untested
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import SCORES, Tables

LARGEST = 20
FLOOR = 1e-3  # a quantile on the wrong side of zero counts as this share of the outcome


def score_tables(
    backtest: pd.DataFrame,
    skipped: pd.DataFrame,
    models: Sequence[str],
    origins: Origins,
    panel: Panel,
) -> Tables:
    """Return the tables of scores. Those over all places are of the series, and not of their sums.

    The first model, and any other but the standard methods, is compared with the rest.
    """
    judged = [model for model in models if model == models[0] or model not in STANDARD]
    summed = backtest["country"].isin(panel.sums)
    cases, sums = (on_logs(contested(backtest[rows], ["model"])) for rows in (~summed, summed))
    summary, scores = summary_table(cases, judged), score_table(cases, ["horizon"])
    by_place = (score_table(each.drop(columns="share"), ["country"]) for each in (cases, sums))
    earlier = skipped[skipped["origin"] != str(panel.origin)]
    return {
        "backtest": backtest,
        "summary": summary,
        "scores": scores,
        "ratios": ratios_by_horizon(cases, judged),
        "calibration": calibration(cases),
        "country_scores": pd.concat(by_place),
        "largest_scores": score_table(cases[cases["rank"] <= LARGEST]),
        "verdict": verdict_table(summary, scores, judged, why_untested(origins, panel, earlier)),
    }


def on_logs(table: pd.DataFrame) -> pd.DataFrame:
    """Return a backtest as the logs of sizes, with the outcome's sign, so that order is kept."""
    values = table[["actual", *QUANTILE_COLUMNS]].astype(float)
    sign, size = np.sign(values["actual"]), values["actual"].abs()
    sizes = values.mul(sign, axis=0)
    return table.assign(**np.log(sizes.where(sizes > 0, FLOOR * size, axis=0)).mul(sign, axis=0))


def score_table(cases: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Return each model's CRPS, coverage, the errors of its median and the number of cases."""
    columns = ["model", *by, *SCORES, "mae", "rmse", "cases", "bias", "crps_by_tonnes"]
    return league(cases, ["model"], by).filter(columns)


def ratios(cases: pd.DataFrame, judged: Sequence[str]) -> pd.DataFrame:
    """Return, by model, each judged model's CRPS over its own. All list the cases in one order."""
    scores = dict(list(pd.Series(crps(cases), cases.index).groupby(cases["model"], sort=False)))
    table = pd.DataFrame(np.nan, pd.Index(scores, name="model"), _ratio_columns(judged))
    for model in scores.keys() & set(judged):
        ours = scores[model]
        keys = cases.loc[ours.index, ["country", "origin", "horizon"]].astype({"origin": int})
        for other in scores.keys() - {model}:
            ratio = score_ratio(keys, ours.to_numpy(), scores[other].to_numpy())
            table.loc[other, _ratio_columns([model])] = ratio
    return table.dropna(how="all")


def ratios_by_horizon(cases: pd.DataFrame, judged: Sequence[str]) -> pd.DataFrame:
    """Return `ratios` for each horizon."""
    rows = [
        (model, horizon, *row)
        for horizon, part in cases.groupby("horizon")
        for model, *row in ratios(part, judged).itertuples()
    ]
    return pd.DataFrame(rows, columns=["model", "horizon", *_ratio_columns(judged)])


def summary_table(cases: pd.DataFrame, judged: Sequence[str]) -> pd.DataFrame:
    """Return one row a model: its scores over all cases, and how the judged compare with it."""
    table = score_table(cases).assign(
        countries=cases["country"].nunique(),
        origins=cases["origin"].nunique(),
        horizon=cases["horizon"].max(),
    )
    first = table[["model", *SCORES, "countries", "origins", "cases", "horizon"]]
    return first.join(ratios(cases, judged), on="model").join(table[["bias", "crps_by_tonnes"]])


def calibration(cases: pd.DataFrame) -> pd.DataFrame:
    """Return the share of outcomes that fell below each quantile, which should equal its level."""
    below = cases[QUANTILE_COLUMNS].gt(cases["actual"], axis=0).set_axis(LEVELS, axis=1)
    shares = below.groupby(cases["model"], sort=False).mean().rename_axis(columns="level")
    return shares.stack().rename("share_below").reset_index()


def _ratio_columns(models: Sequence[str]) -> list[str]:
    return [f"{model}_ratio{bound}" for model in models for bound in ("", "_lower", "_upper")]
