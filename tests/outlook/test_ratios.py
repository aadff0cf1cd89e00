"""Emissions per head and per unit of GDP, and the Kaya split."""

import numpy as np
import pandas as pd
import pytest
from breakdown_tools import notes_on, study_of
from outlook_tools import panel_of

from co2cast.outlook.forecast.scenario import Scenario
from co2cast.outlook.panel.divisors import divisor

UNITS = {"pop": "thousand people", "gdp": "million 2010 US$"}


@pytest.fixture
def data(walks):
    co2 = walks(series=5)
    gdp = 500 * np.sqrt(co2 * 100) * (walks(series=5, seed=2) / 100) ** 0.2
    return {"co2": co2, "pop": 20_000 * (walks(series=5, seed=1) / 100) ** 0.2, "gdp": gdp}


def of(table, country, measure):
    return table.query("country == @country and measure == @measure")


def below(made, measure, places):
    return made.quantities.driver(measure, places, Scenario())


def growth_of(levels):
    return 100 * (levels / levels.shift() - 1)


def test_a_sum_has_the_ratio_of_sums_in_the_units_that_people_use(data):
    made = study_of(units=UNITS, **data)
    tables, sums = made.tables(), {name: table.sum(axis=1) for name, table in data.items()}
    past = tables["derived_history"]
    np.testing.assert_allclose(
        of(past, "Total", "per_head")["value"], 1e3 * sums["co2"] / sums["pop"]
    )
    np.testing.assert_allclose(
        of(past, "Total", "intensity")["value"], 1e3 * sums["co2"] / sums["gdp"]
    )
    assert list(past["unit"].unique()) == ["t per person", "kg per 2010 US$"]

    people = below(made, "per_head", list(data["co2"]))
    expected = np.quantile(1e3 * made.paths("Total") / people, 0.1, axis=0)
    np.testing.assert_allclose(of(tables["derived"], "Total", "per_head")["q0.1"], expected)


def test_gdp_moves_with_the_emissions_on_a_path(data):
    made = study_of(**data)
    gdp = below(made, "intensity", ["s00"])
    slope = np.polyfit(np.log(made.paths("s00")[:, 4]), np.log(gdp[:, 4]), 1)[0]
    assert slope == pytest.approx(0.5, abs=0.1)


def test_a_projection_is_joined_by_its_growth(data):
    years = pd.PeriodIndex(["2015", "2020", "2025"], freq="Y")
    un = pd.DataFrame({"s00": 7 * 0.97 ** np.array([0, 5, 10])}, years)
    made = study_of(block={"population_projection": "un"}, un=un, **data)
    people = below(made, "per_head", ["s00"])
    expected = data["pop"]["s00"].iloc[-1] * 0.97 ** np.arange(1, 7)
    np.testing.assert_allclose(np.median(people, axis=0)[:6], expected, rtol=1e-6)
    assert people[:, 5].std() > 0
    assert "for 1 of 5 series" in notes_on(made.tables(), "per_head")


def test_the_kaya_split_adds_up_to_the_change_in_emissions(data):
    made = study_of(**data)
    past, ahead = made.tables()["kaya"].query("country == 's01'").to_dict("records")
    co2, pop, gdp = (np.log(table["s01"]).diff(10).iloc[-1] / 10 for table in data.values())
    factors = ["population", "income_per_head", "co2_per_gdp"]
    assert [past[name] for name in factors] == pytest.approx([pop, gdp - pop, co2 - gdp])
    change = np.log(np.median(made.paths("s01")[:, -1]) / data["co2"]["s01"].iloc[-1]) / 10
    assert sum(ahead[name] for name in factors) == pytest.approx(change)
    assert (past["first_year"], ahead["first_year"], ahead["last_year"]) == (2009, 2019, 2029)


def test_an_index_is_never_summed_but_a_row_of_the_sums_name_serves(data):
    gdp = data.pop("gdp").assign(EUU=lambda table: table["s00"] + table["s01"])
    block = {"gdp_growth": "g", "groups": {"European Union": ["s00", "s01"]}}
    names = {"EUU": "European Union"}
    tables = study_of(
        block=block, g=growth_of(gdp), names=names, aggregates=["EUU"], **data
    ).tables()
    ratio = (data["co2"]["s00"] + data["co2"]["s01"]) / gdp["EUU"]
    past = of(tables["derived_history"], "European Union", "intensity")
    np.testing.assert_allclose(past["value"], 100 * ratio / ratio.iloc[-1])
    assert set(past["unit"]) == {"index, 2019 = 100"}
    assert of(tables["derived"], "Total", "intensity").empty
    assert "Total: left out" in notes_on(tables, "intensity")


def test_a_small_member_without_people_counts_as_the_others_and_a_large_one_stops_the_sum(data):
    data["pop"] = data["pop"].drop(columns="s04")
    assert of(study_of(**data).tables()["derived"], "Total", "per_head").empty
    data["co2"]["s04"] /= 20
    tables = study_of(units=UNITS, **data).tables()
    others = 1e3 * data["co2"].drop(columns="s04").sum(axis=1) / data["pop"].sum(axis=1)
    np.testing.assert_allclose(of(tables["derived_history"], "Total", "per_head")["value"], others)
    first = of(tables["derived"], "Total", "per_head")["q0.5"].iloc[0]
    assert first == pytest.approx(others.iloc[-1] * 1.016, rel=0.01)
    assert "no recent population for s04" in notes_on(tables, "per_head")


@pytest.mark.parametrize("last", ["2019", "2017"])
def test_the_world_is_divided_by_the_datas_own_row(data, last):
    data["co2"]["s04"] /= 20
    co2, people = data["co2"].sum(axis=1), data["pop"].sum(axis=1)
    pop = data["pop"].drop(columns="s04").assign(WLD=people[:last])
    made = study_of(data["co2"].assign(WLD=co2), units=UNITS, pop=pop, aggregates=["WLD"])
    tables, ratio = made.tables(), 1e3 * co2 / people
    past = of(tables["derived_history"], "World", "per_head")["value"]
    np.testing.assert_allclose(past[: len(ratio[:last])], ratio[:last])
    assert past.iloc[-1] == pytest.approx(ratio.iloc[-1], rel=0.01)
    first = of(tables["derived"], "World", "per_head")["q0.5"].iloc[0]
    assert first == pytest.approx(ratio.iloc[-1] * 1.016, rel=0.015)


def test_people_with_no_unit_are_not_called_persons(data):
    tables = study_of(**data).tables()
    assert set(of(tables["derived"], "s00", "per_head")["unit"]) == {"index, 2019 = 100"}
    assert "'data.units'" in notes_on(tables, "per_head")


def test_what_is_lacking_is_left_out_with_a_line(data):
    del data["pop"]
    tables = study_of(units={"gdp": "current US$"}, **data).tables()
    assert tables["derived"].empty
    assert tables["kaya"].empty
    assert "'outlook.population'" in notes_on(tables, "per_head")
    assert "current prices" in notes_on(tables, "intensity")


def test_the_backtest_scores_an_index_as_it_scores_levels(data):
    block = {"origins": [2005, 2010], "horizon": 5}
    levels = study_of(block=block, **data).scores()["derived_scores"]
    growth = growth_of(data.pop("gdp"))
    index = study_of(block=block | {"gdp_growth": "g"}, g=growth, **data).scores()["derived_scores"]
    pd.testing.assert_frame_equal(index, levels, rtol=1e-4)
    assert set(levels["cases"]) == {5 * 2 * 5}
    assert list(levels["model"]) == ["joint", "naive", "drift"] * 2


@pytest.mark.parametrize(("code", "used"), [("NAC", False), ("North America", True)])
def test_a_publishers_region_stands_for_a_sum_only_if_it_has_the_same_countries(walks, code, used):
    co2 = walks(3).set_axis(["CAN", "MEX", "USA"], axis=1)
    growth = co2.assign(**{code: 1}) * 0 + 2.0
    block = {"groups": {"North America": list(co2)}, "gdp_growth": "growth"}
    about = {"names": {code: "North America"}, "aggregates": {code}, "units": {"growth": "%"}}
    panel = panel_of(co2, block, growth=growth, **about)
    assert ("North America" in divisor(panel, "intensity").levels) == used
