"""What a backtest allows one to conclude."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from co2cast.config.outlook import Origins
from co2cast.outlook.evaluation.origins import LEAST_YEARS_SEEN
from co2cast.outlook.panel.panel import Panel

COLUMNS = [
    *("model", "outcome", "rival", "ratio", "lower", "upper", "horizons_won", "horizons"),
    *("calibrated", "coverage_80", "coverage_95", "countries", "tested_horizon", "reason"),
]
HOLDS_80, HOLDS_95 = (0.70, 0.95), 0.85  # the coverage that passes for calibrated


def verdict_table(
    summary: pd.DataFrame, scores: pd.DataFrame, judged: Sequence[str], untested: str
) -> pd.DataFrame:
    """Compare each judged model with the best of the others.

    The outcome is `better` or `worse` only if the interval of their ratio excludes 1. It is
    `unclear` if it does not or there is none, `alone` with one model, and `untested` with no case.
    A model is `calibrated` if its 80% ranges held 70% to 95% of the outcomes, and its 95% ranges
    at least 85%.
    """
    ranked = summary.sort_values("crps", kind="stable").set_index("model")
    rows = [
        {"model": model} | _verdict(model, ranked, scores)
        if model in ranked.index
        else {"model": model, "outcome": "untested", "reason": untested}
        for model in judged
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _verdict(model: str, ranked: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    own = ranked.loc[model]
    held = HOLDS_80[0] <= own["coverage_80"] <= HOLDS_80[1] and own["coverage_95"] >= HOLDS_95
    record = {
        "calibrated": bool(held),
        **own[["coverage_80", "coverage_95"]],
        "countries": int(own["countries"]),
        "tested_horizon": int(own["horizon"]),
    }
    if len(ranked) == 1:
        return record | {"outcome": "alone"}
    rival = ranked.index.drop(model)[0]
    ratio, lower, upper = ranked.loc[
        rival, [f"{model}_ratio{end}" for end in ("", "_lower", "_upper")]
    ]
    by_horizon = scores.pivot(index="horizon", columns="model", values="crps")
    wins = by_horizon.pop(model) < by_horizon.min(axis=1)
    return record | {
        "outcome": "better" if upper < 1 else "worse" if lower > 1 else "unclear",
        "rival": rival,
        "ratio": ratio,
        "lower": lower,
        "upper": upper,
        "horizons_won": int(wins.sum()),
        "horizons": len(wins),
    }


def why_untested(origins: Origins, panel: Panel, skipped: pd.DataFrame) -> str:
    """Give the cause, for the case that a model has no scores."""
    if not origins:
        return "the config names no origins"
    if isinstance(origins, str) and (years := len(panel.response)) <= LEAST_YEARS_SEEN:
        return f"the data has {years} years, and a backtest needs {LEAST_YEARS_SEEN + 1}"
    if skipped["country"].nunique() >= panel.series.shape[1]:
        return f"no series could be forecast from the origins ({skipped['reason'].mode().iloc[0]})"
    return "scores are on logs, and no series kept to one side of zero"
