"""From a study's `regression` block and its clean table to models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from co2cast.config.regression import AVERAGED, SELECTED, SEMICONJUGATE, Regression
from co2cast.data.periods import Frequency, frequency
from co2cast.data.study import read_series
from co2cast.errors import InputError, naming, suggest
from co2cast.evaluation.rolling import Fold
from co2cast.regression.folds import common_rows, origin_folds, split_fold
from co2cast.regression.methods import AllTerms, Average, Model, Sample, Select, forced_terms
from co2cast.terms.design import Design, build_design
from co2cast.terms.formula import Formula, Fourier, Predictor, Season, Series, Term, Trend
from co2cast.terms.parse import parse_formula
from co2cast.terms.timeline import DAYS_A_YEAR, label_at, season_length, span

HORIZONS: dict[Frequency, int] = {
    "annual": 10,
    "quarterly": 8,
    "monthly": 12,
    "weekly": 13,
    "daily": 28,
}


@dataclass(frozen=True)
class Study:
    """One country's table, cut to the periods in use, and the settings that a job was given."""

    table: pd.DataFrame
    response: str
    settings: Regression

    @property
    def horizon(self) -> int:
        return self.settings.horizon or HORIZONS[frequency(self.table.index)]

    @cached_property
    def models(self) -> dict[str, Model]:
        """The named models, and then those that `select` and `semiconjugate` add."""
        settings = self.settings
        formulas = {name: self._parse(text, name) for name, text in settings.models.items()}
        if not settings.formulas:
            formulas = default_formulas(self.response, self.table)
        models = {
            name: Model(self._design(formula, name), AllTerms())
            for name, formula in formulas.items()
        }
        if settings.select:
            pool = self._design(self._parse(settings.select, "select"), "select")
            forced = forced_terms(settings.forced, pool.formula)
            models[SELECTED] = Model(pool, Select(settings.criterion, settings.search, forced))
            models[AVERAGED] = Model(pool, Average(settings.averaging, forced))
        if sampling := settings.semiconjugate:
            models[SEMICONJUGATE] = Model(models[sampling.model].design, Sample(sampling))
        return models

    def folds(self) -> dict[str, list[Fold]]:
        """Return the rolling origins and the train/test split, on the models' shared rows."""
        rows = common_rows([model.design for model in self.models.values()])
        settings = self.settings.folds
        return {
            "rolling": origin_folds(rows, self.table.index, settings, self.horizon),
            "split": [split_fold(rows, settings, self.horizon)],
        }

    def _parse(self, text: str, name: str) -> Formula:
        with naming(f"Model '{name}'"):
            return parse_formula(text, list(self.table.columns))

    def _design(self, formula: Formula, name: str) -> Design:
        with naming(f"Model '{name}'"):
            return build_design(formula, self.table)


def load_study(
    folder: Path, country: str | None, response: str, settings: Mapping[str, Any]
) -> Study:
    """Read a country's table, for a job that was given some keys of the `regression` block."""
    table, _ = read_series(folder, country)
    return make_study(table, response, Regression(**settings))


def make_study(table: pd.DataFrame, response: str, block: Regression) -> Study:
    """The response is that of the formulas, if there are any."""
    if block.formulas:
        response = parse_formula(block.formulas[0]).response.variable
    if response not in table:
        raise InputError(f"Unknown response '{response}'. {suggest(response, table.columns)}")
    return Study(_within(table, response, block.periods), response, block)


def _within(table: pd.DataFrame, response: str, periods: Sequence[str | None]) -> pd.DataFrame:
    """Drop what precedes the first period. Past the last only predictors stay, for ex post use."""
    first, last = periods
    start = max(span(first, table.index)[0], 0) if first else 0
    stop = max(span(last, table.index)[1] + 1, 0) if last else len(table)
    inside = np.arange(len(table)) < stop
    kept = table.assign(**{response: table[response].where(inside)}).iloc[start:]
    if kept[response].isna().all():
        raise InputError(
            f"'{response}' has no values from {first or label_at(table.index, 0)} to"
            f" {last or label_at(table.index, len(table) - 1)}. Change 'periods' or 'country'."
        )
    return kept


def default_formulas(variable: str, table: pd.DataFrame) -> dict[str, Formula]:
    """Return a straight line, a random walk with drift and an autoregression.

    Each has the seasons that the data covers three times.
    """
    rows, spacing = table[variable].count(), frequency(table.index)
    seasons: list[Term] = []
    if spacing != "annual" and rows >= 3 * season_length(table.index):
        seasons.append(Fourier(4) if spacing == "weekly" else Season())
    if spacing == "daily" and rows >= 3 * DAYS_A_YEAR:
        seasons.append(Fourier(4, DAYS_A_YEAR))
    level, last_value = Series(variable), Predictor((Series(variable, lag=1),))
    return {
        "line": Formula(level, (Trend(), *seasons)),
        "changes": Formula(Series(variable, differences=(1,)), tuple(seasons)),
        "autoregression": Formula(level, (Trend(), last_value, *seasons)),
    }
