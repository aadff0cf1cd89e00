"""What the slides are made from: the result tables, and the unit that suits them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from co2cast.config.regression import Regression
from co2cast.data.study import axis_label
from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.printing import Scale, scale
from co2cast.regression.rows import select
from co2cast.tables import TEXT_COLUMNS, Tables, read_table

MOST_SCENARIOS = 3
PERIODS = {"annual": "year", "quarterly": "quarter", "monthly": "month", "weekly": "week"}
PERIODS |= {"fortnightly": "fortnight", "business-day": "business day", "daily": "day"}

# Columns in the response's own unit, and those in the unit of a model's response, perhaps a log.
_AMOUNTS = ["actual", "fitted", "crps", "rmse", "mae", *QUANTILE_COLUMNS]
_MODEL_AMOUNTS = ["residual", "effect"]


def read_results(paths: Iterable[Path]) -> Tables:
    """Load the part's tables by name. Periods and names are text, even if they look like years."""
    text = [*TEXT_COLUMNS, "first", "last", "response", "scale", "terms", "predictors"]
    roles = ["headline", "regression", "passed_over", "with_predictors", "with_scenarios"]
    return {
        path.stem: read_table(path, text + roles if path.stem == "verdict" else text)
        for path in paths
    }


@dataclass(frozen=True)
class Material:
    """`variables` describes the study's variables, as data/variables.csv does."""

    tables: Tables
    settings: Regression
    variables: pd.DataFrame

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    @cached_property
    def verdict(self) -> pd.Series:
        """Names of models, and None where the study has nothing to show on a point."""
        row = self["verdict"].astype(object).iloc[0]
        return row.where(row.notna(), None)

    @cached_property
    def models(self) -> pd.DataFrame:
        """The regressions by name: the one that is discussed, and then the rest by their score."""
        models, tested = self["models"].set_index("model"), select(self.scores, baseline=False)
        ranked = [*tested["model"], *self["criteria"]["model"], *models.index]
        return models.loc[list(dict.fromkeys([self.verdict["regression"], *ranked]))]

    @property
    def scores(self) -> pd.DataFrame:
        """The ex-ante scores over the rolling origins, best first."""
        return select(self["scores"], scheme="rolling", kind="ex_ante")

    @property
    def leading_scores(self) -> pd.DataFrame:
        """The best eight, but always with the methods that the text names among them."""
        scores = self.scores
        named = scores["model"].isin(self.verdict[["headline", "regression"]])
        named |= ~scores["baseline"].duplicated()
        return scores[named | ((~named).cumsum() <= 8 - named.sum())]

    @property
    def period(self) -> str:
        """What one row is called, such as a year."""
        return PERIODS.get(self.verdict["frequency"], "period")

    @property
    def unit(self) -> str:
        return self.variables.loc[self.verdict["variable"], "unit"]

    @cached_property
    def scale(self) -> Scale:
        return scale(self["series"]["actual"], self.unit)

    @property
    def label(self) -> str:
        """The response's name with the scaled unit."""
        return axis_label(self.variables.assign(unit=self.scale.unit), self.verdict["variable"])

    def scaled(self, name: str) -> pd.DataFrame:
        """Return a table with its amounts in the scaled unit. Logs stay as they are."""
        table, divisor = self[name].copy(), self.scale.divisor
        for column in table.filter(_AMOUNTS):
            table[column] /= divisor
        for column in table.filter(_MODEL_AMOUNTS):
            table[column] /= (
                table["model"].map(self.models["logged"]).map({True: 1, False: divisor})
            )
        return table

    def response_label(self, model: str) -> str:
        """Name what a model explains, with the unit that `scaled` gives its residuals."""
        response, logged = self.models.loc[model, ["response", "logged"]]
        return f"{response} ({self.scale.unit})" if self.scale.unit and not logged else response
