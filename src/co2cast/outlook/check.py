"""Whatever would stop the outlook, found before any result is touched."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from co2cast.data.study import read_countries
from co2cast.errors import InputError, listing
from co2cast.outlook.eligibility import obstacles
from co2cast.outlook.groups import read_groups
from co2cast.outlook.origins import backtest_folds
from co2cast.outlook.panel import read_history
from co2cast.outlook.targets import ceilings

MOST_SERIES, MOST_CASES = 5_000, 1_800_000  # the scores of that many cases take under 2 GB


def check_outlook(folder: Path, response: str, outlook: Mapping[str, Any]) -> None:
    """Raise InputError if the study's data and its `outlook` block do not fit together."""
    panel = read_history(folder, response, outlook["population"], outlook["gdp"]).emissions
    series, horizon, models = panel.shape[1], outlook["horizon"], len(outlook["models"])
    if series > MOST_SERIES:
        raise InputError(
            f"The outlook takes at most {MOST_SERIES:,} series, and the data has {series:,}."
            " Split it into several studies."
        )
    folds = backtest_folds(panel.index, outlook["origins"], horizon)
    if (cases := series * models * sum(fold.stop - fold.split for fold in folds)) > MOST_CASES:
        raise InputError(
            f"The backtest would make {cases:,} forecasts ({series:,} series, {len(folds)} origins,"
            f" {models} models), and the limit is {MOST_CASES:,}."
            " Name fewer 'outlook.origins' or 'outlook.models'."
        )
    if (reasons := obstacles(panel)).ne("").all():
        raise InputError(
            f"The outlook can forecast no series of '{response}'"
            f" ({listing((f'{code}: {why}' for code, why in reasons.items()), 3)})."
            " Add data, or remove 'outlook'."
        )
    groups = read_groups(folder, response, panel.columns, outlook["groups"], outlook["total"])
    ceilings(outlook["targets"], panel, groups, read_countries(folder))
