"""A study that the workflow has built, opened for its notebook: its data, and each part again."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from co2cast.api.outlook import SEED, OutlookResult, run_outlook
from co2cast.api.regression import regression
from co2cast.config.arguments import from_arguments
from co2cast.config.deck import Deck
from co2cast.config.study import Study
from co2cast.core.errors import InputError, suggest
from co2cast.data.study import read_series, read_variables
from co2cast.deck.backtest import estimators_under, ex_post_backtest
from co2cast.deck.comparison import errors_by_origin, head_to_head
from co2cast.deck.designs import DESIGNS
from co2cast.deck.years import choose_years
from co2cast.outlook.panel.source import Source
from co2cast.store import load
from co2cast.tables import Tables, read_table, stack

# What the answers and the charts take from the outlook's backtest.
BACKTEST = [
    "backtest",
    "group_backtest",
    "country_scores",
    "group_scores",
    "peak_scores",
    "verdict",
]


@dataclass(frozen=True)
class OpenStudy:
    """Each part's method takes the keys of its block of the config, and writes no file."""

    folder: Path
    country: str | None
    response: str
    seed: int

    @property
    def variables(self) -> pd.DataFrame:
        """The name, unit and source of each variable."""
        return read_variables(self.folder / "data")[["name", "unit", "source", "vintage"]]

    @property
    def series(self) -> pd.DataFrame:
        """The variables of the study's country, by period."""
        return read_series(self.folder / "data", self.country)[0]

    def table(self, name: str) -> pd.DataFrame:
        """Return one of the workflow's tables, such as `outlook/summary` or `data/clean`."""
        files = [*self.folder.rglob("*.csv"), *self.folder.rglob("*.parquet")]
        named = {file.relative_to(self.folder).with_suffix("").as_posix(): file for file in files}
        if name not in named:
            raise InputError(f"The study has no table '{name}'. {suggest(name, named)}")
        return read_table(named[name])

    def deck(self, **keys: Any) -> Tables:
        """Return `years`, and the corrected rows of `origins` and `rolling`: Bayes against OLS."""
        deck = from_arguments(Deck, **keys)
        years = choose_years(self.series, self.response, deck.covariates, deck.years)
        estimators = estimators_under(**deck.priors.model_dump(exclude={"trend"}))
        trials = {
            (design, "corrected", "ex_post", model): ex_post_backtest(
                years, design, deck.lag, deck.test_years, estimators[model]
            )
            for design in DESIGNS
            for model in ("ols", "bayes")
        }
        origins = errors_by_origin(stack(trials, "design", "method", "kind", "model"))
        return {"years": years.reset_index(), "origins": origins, "rolling": head_to_head(origins)}

    def regression(self, **keys: Any) -> Tables:
        """Return all of the regression's tables."""
        return regression(self.series, response=self.response, seed=self.seed, **keys)

    def outlook(
        self,
        *,
        releases: Sequence[str] = (),
        aggregates: Sequence[str] = (),
        backtest: bool = False,
        **keys: Any,
    ) -> OutlookResult:
        """Forecast again. Without `backtest`, the scores are those of the workflow's run.

        `releases` names the earlier ones to learn revisions from, and `aggregates` is `data`'s key.
        """
        data = {"files": ["clean.csv"], "aggregates": aggregates}
        study = from_arguments(Study, data=data, response=self.response, outlook=keys)
        staged = Path(".snakemake/co2cast", self.folder.name, "releases")
        read = load(staged) if releases and staged.is_dir() else {}
        if unread := [name for name in releases if name not in read]:
            raise InputError(
                f"The release '{unread[0]}' has not been read in this folder. Run"
                f" `co2cast run {self.folder.name}` first."
            )
        scores = None if backtest else {name: self.table(f"outlook/{name}") for name in BACKTEST}
        source, earlier = Source.read(self.folder / "data"), {n: read[n] for n in releases}
        return run_outlook(source, study, self.seed, earlier=earlier, scores=scores)

    def agrees(self, part: str, tables: Mapping[str, pd.DataFrame], *names: str) -> pd.Series:
        """Say of each named table whether its numbers are those that the workflow wrote."""

        def same(name: str) -> bool:
            ours, theirs = tables[name], self.table(f"{part}/{name}")
            if part == "deck" and "method" in theirs:
                theirs = theirs[theirs["method"] == "corrected"]
            numbers = theirs.select_dtypes("number").dropna(axis="columns", how="all")
            if len(ours) != len(theirs) or not set(numbers) <= set(ours):
                return False
            given = ours[list(numbers)].astype(float)
            return np.allclose(given, numbers, rtol=1e-9, atol=1e-12, equal_nan=True)

        return pd.Series({name: same(name) for name in names}, name="same as the study's table")


def open_study(
    name: str, *, country: str | None = None, response: str = "co2", seed: int = SEED
) -> OpenStudy:
    """Find `results/<name>/` in the working directory or above it.

    The folder that holds it becomes the working directory, since the config's paths start there.
    """
    for root in (Path.cwd(), *Path.cwd().parents):
        if (root / "results" / name / "data" / "clean.csv").is_file():
            os.chdir(root)
            return OpenStudy(root / "results" / name, country, response, seed)
    raise InputError(
        f"There is no results/{name}/ in {Path.cwd()} or above it. Work in the folder in which"
        " `co2cast run` built the study."
    )
