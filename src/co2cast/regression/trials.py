"""A study's models and baselines on the same folds."""

from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from co2cast.evaluation.rolling import Fold
from co2cast.regression.backtests import backtest_model, leave_one_out
from co2cast.regression.baselines import applicable, backtest_baseline
from co2cast.regression.folds import common_rows
from co2cast.regression.methods import AllTerms
from co2cast.regression.study import Study
from co2cast.tables import stack

# Wraps a named method's folds, to show how far a long loop is.
Watch = Callable[[Sequence[Fold], str], Iterable[Fold]]


def model_trials(study: Study, seed: int, watch: Watch) -> pd.DataFrame:
    """Test every model by rolling origins and a split, and the named ones by leave-one-out."""
    models = study.models
    tables = {
        (scheme, name): backtest_model(model, watch(folds, name), seed)
        for scheme, folds in study.folds().items()
        for name, model in models.items()
    }
    rows = common_rows([model.design for model in models.values()])
    for name, model in models.items():
        if isinstance(model.method, AllTerms):
            tables["leave_one_out", name] = leave_one_out(model, rows, seed)
    return stack(tables, "scheme", "model").astype({"horizon": "Int64"})


def baseline_trials(study: Study, watch: Watch) -> pd.DataFrame:
    """Test the baselines by rolling origins and a split."""
    design = next(iter(study.models.values())).design
    tables = {
        (scheme, name): backtest_baseline(name, design, watch(folds, name))
        for scheme, folds in study.folds().items()
        for name in applicable(study.settings.baselines, design.periods)
    }
    return stack(tables, "scheme", "model") if tables else pd.DataFrame(columns=["model"])
