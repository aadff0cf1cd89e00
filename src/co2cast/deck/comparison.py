"""What the deck's backtests say: Bayes against least squares, and both against the baselines.

A win is an origin at which Bayes has the smaller MSE over a whole test. One year ahead, the mean
difference in MSE has a 95% Diebold-Mariano interval. Longer tests overlap, and get none. All models
are scored on the lagged design's origins.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from co2cast.deck.labels import DESIGN_LABELS, METHOD_LABELS, MODEL_LABELS
from co2cast.evaluation.league import league
from co2cast.evaluation.scores import case_scores

MODEL_KEYS = ["design", "method", "kind", "model"]


def join_shards(shards: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Put backtests together, in an order that does not depend on how they were shared out."""
    labels = ["ex_post", "ex_ante", *METHOD_LABELS, *DESIGN_LABELS, "baseline", *MODEL_LABELS]
    table = pd.concat([shard for shard in shards if len(shard)])
    return table.sort_values(
        ["kind", "method", "design", "model", "origin", "horizon"],
        key=lambda column: column.map(labels.index) if column.name in MODEL_KEYS else column,
        ignore_index=True,
    )


def errors_by_origin(backtest: pd.DataFrame) -> pd.DataFrame:
    """Return the ex-post MSE of `ols` and `bayes` at each origin, for one year and for all."""
    cases = backtest[backtest["kind"] == "ex_post"]
    cases = cases.assign(squared=case_scores(cases)["error"] ** 2)
    tables = []
    for test_years in sorted({1, cases["horizon"].max()}):
        groups = cases[cases["horizon"] <= test_years].groupby(
            ["design", "method", "origin", "model"]
        )["squared"]
        mse = groups.mean()[groups.size() == test_years].unstack().add_suffix("_mse")
        tables.append(mse.reset_index().assign(test_years=test_years))
    columns = ["design", "method", "test_years", "origin", "ols_mse", "bayes_mse"]
    return pd.concat(tables)[columns].sort_values(columns[:4], ignore_index=True)


def head_to_head(origins: pd.DataFrame) -> pd.DataFrame:
    """Count wins over origins, and give the mean difference in MSE.

    One year ahead the errors do not overlap, and the difference gets the 95% interval of Diebold
    and Mariano. Longer windows share most of their years, so they get none.
    """
    rows = []
    for (design, method, test_years), group in origins.groupby(["design", "method", "test_years"]):
        difference = group["bayes_mse"] - group["ols_mse"]
        margin = stdtrit(len(group) - 1, 0.975) * difference.sem() if test_years == 1 else np.nan
        rows.append(
            {
                "design": design,
                "method": method,
                "test_years": test_years,
                "origins": len(group),
                "bayes_wins": (difference < 0).sum(),
                "ols_rmse": np.sqrt(group["ols_mse"].mean()),
                "bayes_rmse": np.sqrt(group["bayes_mse"].mean()),
                "diff_mean": difference.mean(),
                "diff_lower": difference.mean() - margin,
                "diff_upper": difference.mean() + margin,
            }
        )
    return pd.DataFrame(rows)


def deck_scores(backtest: pd.DataFrame) -> pd.DataFrame:
    """Score all forecasts on the cases they share: at all horizons, and one year ahead."""
    one_year = league(backtest[backtest["horizon"] == 1], MODEL_KEYS)
    scores = league(backtest, MODEL_KEYS)
    return scores.assign(rmse_one_year=one_year["rmse"], origins=one_year["cases"])
