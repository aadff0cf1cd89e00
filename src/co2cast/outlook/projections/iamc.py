"""Our forecast and scenarios as an IAMC table, which pyam and the scenario databases read.

It has Model, Scenario, Region, Variable, Unit and a column for each year. The variable is
`Emissions|CO2|Energy and Industrial Processes` if the data calls itself fossil CO2, `Emissions|CO2`
if it says no more than CO2, and otherwise ends in the data's own name. It holds the mean, since
means add up over regions. `...|50.0th Percentile` holds the median, and likewise 2.5, 10, 90 and
97.5. Masses of a gas are in Mt a year.

pyam is no dependency. A slow test loads the export in pyam 3.3.0, which needs ixmp4 0.14.0 and
sqlalchemy below 2.1.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from co2cast.config.scenarios import BASELINE
from co2cast.core.units import MT_CO2, MT_CO2E
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import join_rows

# What follows the variable's name. It stands alone for the mean, which adds up over regions.
STATISTICS = {"mean": ""} | {
    f"q{level}": f"|{100 * level:.1f}th Percentile" for level in (0.025, 0.1, 0.5, 0.9, 0.975)
}


def iamc_table(tables: Mapping[str, pd.DataFrame], panel: Panel, model: str) -> pd.DataFrame:
    """Lay out one model's rows of `forecast` and `group_forecast`, and those of `scenarios`."""
    sums = tables["group_forecast"].rename(columns={"group": "country"})
    own = [each[each["model"] == model] for each in (sums, tables["forecast"])]
    rows = [each.assign(scenario=BASELINE) for each in own]
    rows.append(tables["scenarios"][tables["scenarios"]["scenario"] != BASELINE])
    keys = ["scenario", "country"]
    table = join_rows(rows).reindex(columns=[*keys, "period", *STATISTICS])
    unit, factor = _unit(panel)
    values = table.set_index([*keys, "period"]).rename_axis(columns="statistic").stack() * factor
    wide = values.unstack("period").reindex(values.index.droplevel("period").unique())
    scenario, region, statistic = (wide.index.get_level_values(level) for level in range(3))
    labels = {
        "Model": f"co2cast {model}",
        "Scenario": scenario,
        "Region": region,
        "Variable": [_variable(panel) + STATISTICS[name] for name in statistic],
        "Unit": unit,
    }
    return pd.DataFrame(labels).join(wide.reset_index(drop=True))


def _variable(panel: Panel) -> str:
    """Return the IAMC's name where the data's own says as much, and otherwise build on that."""
    unit, subject = panel.unit, panel.subject.replace("|", "/")
    if not (unit.is_mass and unit.gas):
        return subject
    stem = "Emissions|" + {"C": "CO2", "CO2e": "GHG"}.get(unit.gas, unit.gas)
    plain = rf"(?i)\b({re.escape(unit.gas)}|co2|ghg|carbon dioxide|emissions?|total|annual)\b"
    rest = re.sub(plain, "", subject.replace("₂", "2")).strip(" ,").lower()
    if rest == "fossil" and stem == "Emissions|CO2":
        return f"{stem}|Energy and Industrial Processes"
    return f"{stem}|{subject}" if rest else stem


def _unit(panel: Panel) -> tuple[str, float]:
    """Return the unit as the IAMC writes it, and what takes values there."""
    unit = panel.unit
    if not (unit.is_mass and unit.gas and unit.factor):
        return unit.text, 1.0
    if unit.gas == "CO2e":
        return "Mt CO2-equiv/yr", unit.to(MT_CO2E)
    target = MT_CO2 if unit.gas == "C" else replace(MT_CO2, gas=unit.gas)
    return f"Mt {target.gas}/yr", unit.to(target)
