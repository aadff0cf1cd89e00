"""co2cast on pandas tables. docs/what-if.md and docs/regression.md have examples."""

from co2cast.api.outlook import outlook
from co2cast.api.regression import (
    average,
    compare,
    cross_validate,
    fit,
    leave_one_out,
    regression,
    select,
    semiconjugate,
    train_test,
)
from co2cast.api.study import open_study
from co2cast.core.errors import InputError
from co2cast.models.forecast import LEVELS, Forecast
from co2cast.regression.scoring import score

__all__ = [
    "LEVELS",
    "Forecast",
    "InputError",
    "average",
    "compare",
    "cross_validate",
    "fit",
    "leave_one_out",
    "open_study",
    "outlook",
    "regression",
    "score",
    "select",
    "semiconjugate",
    "train_test",
]
