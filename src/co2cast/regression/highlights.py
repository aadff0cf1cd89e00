"""Which models the slides show, decided once from the result tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from co2cast.tables import Tables, read_tables

MOST_SCENARIOS = 3


def read_results(paths: Iterable[Path]) -> Tables:
    """Load the part's tables by name. A first or last period is text, even if it is a year."""
    tables = read_tables(paths)
    for name in ("criteria", "folds", "models"):
        tables[name] = tables[name].astype({"first": str, "last": str})
    return tables


@dataclass(frozen=True)
class Highlights:
    """Names of models. None means that the study has nothing to show on that point."""

    ranked_first: str  # by the criterion
    forecaster: str  # by ex-ante CRPS over rolling origins, or else `ranked_first`
    with_predictors: str | None  # the best such forecaster that was also tested ex post
    with_scenarios: str | None  # the best such forecaster that has scenarios


def highlights(tables: Tables) -> Highlights:
    """Pick the models to show."""
    tested = select(tables["scores"], scheme="rolling", kind="ex_ante", baseline=False)["model"]
    order = [*tested, *tables["criteria"]["model"], *tables["models"]["model"]]

    def best_of(table: pd.DataFrame) -> str | None:
        return next((name for name in order if name in set(table["model"])), None)

    # A subset without predictors has the same forecasts ex ante and ex post.
    split = select(tables["backtest"], scheme="split")
    differing = split.drop_duplicates(["model", "period", "q0.5"], keep=False)
    return Highlights(
        ranked_first=tables["criteria"]["model"].iloc[0],
        forecaster=order[0],
        with_predictors=best_of(select(differing, kind="ex_post")),
        with_scenarios=best_of(select(tables["forecast"], kind="scenario")),
    )


def select(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    """Return the rows in which the named columns hold these values."""
    return table[(table[list(values)] == pd.Series(values, dtype=object)).all(axis=1)]


def leading_scores(scores: pd.DataFrame, most: int) -> pd.DataFrame:
    """Return the best rows, but always with the best model and the best baseline among them."""
    champions = scores.index[~scores["baseline"].duplicated()]
    others = scores.index.difference(champions, sort=False)[: most - len(champions)]
    return scores[scores.index.isin([*champions, *others])]
