"""The same facts in other units and under other names give the same answers."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from report_tools import walk

from co2cast import api
from co2cast.data.bundled import bundled_panel

# By column: its units, each with how many of them make one of the first.
UNITS = {
    "co2": {"Mt CO2": 1, "kt CO2": 1e3, "Gt C / yr": 1e-3 / 3.664, "tonnes of CO2": 1e6},
    "coal": {"Mt CO2": 1, "Gg CO2": 1e3, "million tonnes of carbon": 1 / 3.664},
    "gas": {"%": 1, "fraction": 0.01},
    "pop": {"people": 1, "1000 persons": 1e-3, "millions": 1e-6},
    "gdp": {"million 2010 US$": 1, "billion 2010 US$": 1e-3, "2010 US$": 1e6},
    "solar": {"TWh": 1, "GWh": 1e3, "PJ": 3.6},
}
CODES = ["DEU", "IND", "BRA"]


@cache
def facts():
    def column(name):
        table = bundled_panel(ROOT / "data/bundled/emissions.csv", name).loc["1995":"2016", CODES]
        return table.set_axis(table.index.year).stack().rename_axis(["year", "country"])

    table = pd.DataFrame({name: column(name) for name in ("co2", "pop", "gdp")})
    table["coal"], table["gas"] = table["co2"] * column("coal_share") / 100, column("gas_share")
    return table.assign(solar=table["co2"] * 1.3 ** (table.index.get_level_values(0) - 2025))


@cache
def answers(*units):
    """Return every answer, with amounts in Mt of CO2 and ratios as changes."""
    chosen = dict(zip(UNITS, units, strict=True))
    table = pd.DataFrame(
        {f"{name} [{unit}]": facts()[name] * UNITS[name][unit] for name, unit in chosen.items()}
    )
    per_mt, cut = UNITS["co2"][chosen["co2"]], {"year": 2020, "cut_percent": 5, "base_year": 2015}
    targets = [cut | {"measure": measure} for measure in ("total", "per_head", "intensity")]
    targets.append({"country": "IND", "year": 2020, "level": 2800 * per_mt})
    keys = {"components": ["coal", "gas"], "clean_power": ["solar"], "targets": targets}
    made = api.outlook(table, models=["pooled"], horizon=5, origins=[], **keys)
    carbon = 3.664 if " C " in chosen["co2"] or "carbon" in chosen["co2"] else 1
    return pd.concat(
        [
            *(each["q0.9"] / per_mt for each in (made.forecast, made.group_forecast)),
            made.components["mean"] / per_mt,
            made.derived["q0.1"] * carbon,
            made.targets["probability"],
            made.peaks["probability"],
            made.kaya["co2_per_gdp"],
        ]
    )


@settings(max_examples=6)
@given(st.tuples(*(st.sampled_from(list(units)) for units in UNITS.values())))
@pytest.mark.slow
def test_restating_any_column_in_another_unit_changes_no_answer(units):
    usual = answers(*(next(iter(each)) for each in UNITS.values()))
    assert len(usual) > 100
    np.testing.assert_allclose(answers(*units), usual, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("name", ["Côte d’Ivoire", "ivory coast", "CI", "384", "cote_divoire"])
def test_a_name_that_works_in_one_key_works_in_all(bundled, tmp_path, name):
    table = bundled.loc["2000":, ["BEN", "GHA", "TGO"]].set_axis(["CIV", "GHA", "TGO"], axis=1)
    (pledges := tmp_path / "pledges.csv").write_text(f"country,year,kind\n{name},2022,peak\n")
    made = api.outlook(
        table,
        data={"indicator": "co2"},
        models=[walk],
        origins=[],
        groups={"Two": [name, "Ghana"]},
        members=[name],
        empty_is_zero=[name],
        briefs=[name],
        targets=[{"country": name, "year": 2025, "level": 1}],
        pledges=str(pledges),
    )
    assert made.targets["country"].tolist() == ["CIV", "CIV"]
    assert made.paths(name).equals(made.paths("CIV"))
    assert made.groups.query("group == 'Two'")["country"].tolist() == ["CIV", "GHA"]
