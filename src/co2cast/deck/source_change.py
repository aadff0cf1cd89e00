"""A test for a step in the response where its source changes."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from co2cast.deck.designs import FITTED_DESIGNS, build_design
from co2cast.errors import naming
from co2cast.models.averaging import average_models
from co2cast.models.least_squares import least_squares

# By the World Bank's metadata of April 2022: CDIAC before this year, and CAIT from it on.
KNOWN_CHANGES = {"EN.ATM.CO2E.KT": 1990}

COLUMNS = ["design", "year", "estimate", "lower", "upper", "inclusion", "residual_correlation"]


def step_tests(years: pd.DataFrame, lag: int, year: int | None) -> pd.DataFrame:
    """Add a step from `year` on to each design that has years on both sides of it."""
    rows = []
    for name in FITTED_DESIGNS:
        design = build_design(years, name, lag)
        if year is None or not design.years[0] < year <= design.years[-1]:
            continue
        x = np.column_stack([design.x, design.years >= year])
        with naming("deck.source_change"):
            fit = least_squares(x, design.y, [*design.names, f"step in {year}"])
        step, margin = fit.slopes[-1], stdtrit(fit.df, 0.975) * fit.std_errors[-1]
        inclusion = average_models(x, design.y, method="exact").inclusion[-1]
        correlation = fit.residuals[1:] @ fit.residuals[:-1] / fit.residual_ss
        rows.append([name, year, step, step - margin, step + margin, inclusion, correlation])
    return pd.DataFrame(rows, columns=COLUMNS)
