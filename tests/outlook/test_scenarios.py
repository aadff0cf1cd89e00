"""What-ifs: each moves what it names, on the baseline's own paths, and reaches every answer."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from outlook_tools import panel_of
from report_tools import walk

from co2cast import api
from co2cast.models.forecast import Forecast
from co2cast.outlook.forecast.drivers import given_gdp
from co2cast.outlook.models.elasticity import learn_elasticity

CODES = ["CHN", "DEU", "FRA", "POL"]
PLEDGES = """country,year,kind,measure,base_year,cut_percent,gases,land_use,status,source
CHN,2022,peak,,,,,,,Plan
CHN,2026,cut_from_peak,,,7,all,,,Plan
CHN,2024,cut,intensity,2005,65,,,,Plan
DEU,2025,cut,,1990,50,all,,,Law
Trio,2026,cut,,1990,45,all,counted,,Law
FRA,2025,cut,,1990,90,,,withdrawn,Law
POL,2025,cut,,1990,90,,decisive,,Law
"""


@pytest.fixture(scope="module")
def table():
    wide = pd.read_csv(ROOT / "data/bundled/emissions.csv").set_index(
        ["Country Code", "Indicator Code"]
    )
    long = wide.loc[CODES].filter(regex=r"^\d{4}$").loc[:, "1990":"2019"].stack().unstack(1)
    long = long.rename_axis(index=["country", "year"], columns=None)
    years = long.index.get_level_values("year").astype(int)
    coal, solar = long["co2"] * long["coal_share"] / 100, long["co2"] * 1.2 ** (years - 2032)
    ch4 = (long["co2"] ** 0.5 / 10).where(years < 2019)
    return long[["co2", "pop", "gdp"]].assign(coal=coal, solar=solar, ch4=ch4)


def outlook(table, **keys):
    units = {"co2": "Mt CO2", "coal": "Mt CO2", "pop": "people", "gdp": "million US$", "ch4": "Mt"}
    keys = {"models": [walk], "origins": [], "groups": {"Trio": CODES[1:]}} | keys
    return api.outlook(table, data={"units": units}, **keys)


@pytest.fixture(scope="module")
def fitted(table, tmp_path_factory):
    (pledges := tmp_path_factory.mktemp("pledges") / "pledges.csv").write_text(PLEDGES)
    keys = {"components": ["coal"], "gases": ["ch4"], "clean_power": ["solar"], "horizon": 8}
    targets = [{"country": "POL", "component": "Coal", "year": 2026, "level": 50}]
    return outlook(table, models=["pooled"], pledges=str(pledges), targets=targets, **keys)


def rows(made, name, scenario="x", **where):
    table = made.tables[name]
    for column, value in ({"scenario": scenario} | where).items():
        table = table[table[column] == value]
    return table.drop(columns="scenario").reset_index(drop=True)


def change(made, place):
    return made.paths(place, "x") - made.paths(place)


def test_an_empty_scenario_equals_the_baseline_exactly(fitted):
    made = fitted.what_if(x={})
    for name in ["targets", "peaks", "components", "derived", "kaya", "gases"]:
        assert len(fitted.tables[name])
        pd.testing.assert_frame_equal(rows(made, f"scenarios/{name}"), fitted.tables[name])
        pd.testing.assert_frame_equal(made.tables[name], fitted.tables[name])
    baseline = rows(made, "scenarios", "baseline", country="POL")
    pd.testing.assert_frame_equal(rows(made, "scenarios", country="POL"), baseline)
    assert baseline["q0.1"].tolist() == fitted.forecast.query("country == 'POL'")["q0.1"].tolist()
    assert not rows(made, "scenarios/differences").filter(like="q0").any(axis=None)


def test_fixing_one_country_moves_the_total_by_its_change_and_no_other(fitted):
    made = fitted.what_if(x={"emissions": {"country": "Poland", "year": 2025, "level": 100}})
    np.testing.assert_allclose(made.paths("POL", "x")[2025], 100)
    np.testing.assert_allclose(change(made, "Total"), change(made, "POL"), atol=1e-8)
    assert not change(made, "DEU").any(axis=None)
    difference = rows(made, "scenarios/differences", country="Total")["q0.1"]
    np.testing.assert_allclose(difference, change(made, "POL").quantile(0.1)[:8], atol=1e-8)
    joint = made.to_xarray()
    assert joint.dims == ("scenario", "path", "series", "year")
    np.testing.assert_allclose(joint.sel(scenario="x").sum("series"), made.paths("Total", "x"))


def test_a_sum_is_reached_by_the_members_that_are_not_fixed_themselves(fitted):
    levels = [{"country": "Trio", "year": 2025, "level": 900}]
    made = fitted.what_if(
        x={"emissions": [*levels, {"country": "DEU", "year": 2025, "level": 600}]}
    )
    np.testing.assert_allclose(made.paths("Trio", "x")[2025], 900)
    np.testing.assert_allclose(made.paths("DEU", "x")[2025], 600)


def test_a_fuel_that_ends_takes_its_own_tonnes_and_no_other_fuels(fitted):
    made = fitted.what_if(
        x={"emissions": [{"country": "POL", "component": "COAL", "year": 2025, "level": 0}]}
    )
    coal, rest = (
        rows(made, "scenarios/components", country="POL", component=name)
        for name in ("coal", "Rest")
    )
    assert coal["q0.975"].eq(0).tolist() == [False] * 5 + [True] * 3
    pd.testing.assert_frame_equal(
        rest, rows(made, "scenarios/components", "baseline", country="POL", component="Rest")
    )
    np.testing.assert_allclose(coal["mean"] + rest["mean"], made.paths("POL", "x").mean()[:8])
    before, after = made.tables["scenarios/targets"].query("component == 'Coal'")["probability"]
    assert (before < 0.2, after) == (True, 1)


def test_clean_power_takes_mostly_coal_and_its_usual_pace_changes_nothing(fitted):
    assert not change(fitted.what_if(x={"clean_power": {"Total": 1}}), "Total").any(axis=None)
    made = fitted.what_if(x={"clean_power": {"Total": 2, "FRA": 1}})
    assert (change(made, "POL").median() < 0).all()
    assert not change(made, "FRA").any(axis=None)
    parts = rows(made, "scenarios/components", country="Total").groupby("period")["mean"].sum()
    np.testing.assert_allclose(parts, made.paths("Total", "x").mean()[:8])


def test_assumed_growth_is_every_paths_gdp_and_emissions_follow(fitted):
    made = fitted.what_if(x={"gdp_growth": {"CHN": {2020: 1, 2024: 3}}})
    kaya = rows(made, "scenarios/kaya", country="CHN", span="forecast").iloc[0]
    rates = np.log1p(np.interp(range(2020, 2028), [2020, 2024], [1, 3]) / 100)
    assert kaya["population"] + kaya["income_per_head"] == pytest.approx(rates.mean())
    assert change(made, "CHN")[2027].median() < 0
    assert not change(made, "DEU").any(axis=None)

    slower = fitted.what_if(x={"gdp_growth": {"Total": {"change": -1}}})
    slopes = np.log(slower.paths("DEU", "x") / slower.paths("DEU"))[2027] / (8 * np.log(0.99))
    assert 0.3 < slopes.median() < 1.2
    assert slopes.std() > 0.05
    methane = (
        rows(slower, "scenarios/gases", s, country="Total", gas="ch4") for s in ("x", "baseline")
    )
    assert (next(methane)["q0.5"] < next(methane)["q0.5"]).all()


def test_pledges_are_met_in_every_path_unless_withdrawn_or_leaning_on_land_use(fitted):
    made = fitted.what_if(x={"pledges": "met"})
    targets = rows(made, "scenarios/targets").query("pledge")
    assert targets["probability"].tolist() == [1, 1, 1, 1, 1, 0, 0]
    assert (fitted.targets.query("pledge")["probability"][:5] < 0.9).all()
    assert (change(made, "Total") <= 0).all(axis=None)
    assert targets["judged_on"].tolist()[:4] == ["CO2", "CO2, CH4", "CO2", "CO2, CH4"]
    assert "leans on land use" in targets["note"].iloc[-1]


def test_a_sum_with_a_pledge_of_its_own_is_still_the_sum_of_its_members(fitted):
    made = fitted.what_if(x={"pledges": "met"})
    assert change(made, "Trio").any(axis=None)
    members = sum(made.paths(code, "x") for code in CODES[1:])
    np.testing.assert_allclose(made.paths("Trio", "x"), members)


def test_a_scenario_changes_no_year_that_has_an_estimate(table):
    early = pd.DataFrame({"country": "POL", "year": [2019, 2020], "value": [100, 95]})
    what_if = {
        "gdp_growth": {"POL": 9},
        "emissions": [{"country": "POL", "year": 2022, "level": 1}],
    }
    made = outlook(table, estimates=early, scenarios={"x": what_if})
    assert change(made, "POL").any().tolist()[:3] == [False, True, True]
    with pytest.raises(api.InputError, match="2020 is already observed or estimated"):
        made.what_if(x={"gdp_growth": {"POL": {2020: 1}}})


def level(**keys):
    return {"country": "DEU", "year": 2025, "level": 500} | keys


@pytest.mark.parametrize(
    ("scenarios", "message"),
    [
        ({"Baseline": {}}, "'baseline' is the forecast itself"),
        ({"x": {"gdp_growth": {"Chna": 1}}}, r"scenarios\.x.*gdp_growth.*Did you mean"),
        ({"x": {"gdp_growth": {"CHN": 1, "China": 2}}}, "twice"),
        ({"x": {"clean_power": {"Atlantis": 2}}}, "clean_power.*Atlantis"),
        ({"x": {"emissions": [level(component="cole")]}}, "Did you mean 'coal'"),
        ({"x": {"emissions": [level(year=2019)]}}, "2019 is already observed"),
        ({"x": {"emissions": [level(), level(level=1)]}}, "two for 2025"),
        ({"x": {"emissions": [level(), level(component="coal")]}}, "each would undo the other"),
        ({"x": {"emissions": [level(), level(country="Trio", level=400)]}}, "above the whole"),
        ({"x": {"emissions": [level(level=900)], "pledges": "met"}}, "breaks the pledge"),
    ],
)
def test_what_cannot_be_assumed_is_refused_by_its_key(fitted, scenarios, message):
    with pytest.raises(api.InputError, match=message):
        fitted.what_if(**scenarios)


def test_future_values_in_the_data_are_assumptions_or_are_refused(table):
    def extended(name, growth):
        years = pd.MultiIndex.from_product([["POL"], map(str, range(2020, 2026))])
        values = table.loc[("POL", "2019"), name] * growth ** np.arange(1, 7)
        return pd.concat([table, pd.DataFrame({name: values}, years)]).rename_axis(
            table.index.names
        )

    low, high = (outlook(extended("gdp", growth)) for growth in (0.95, 1.08))
    assert high.paths("POL")[2025].median() > 1.2 * low.paths("POL")[2025].median()
    pd.testing.assert_frame_equal(high.paths("DEU"), low.paths("DEU"))
    assert high.notes["note"].str.contains("'gdp' up to 2025").any()
    with pytest.raises(api.InputError, match=r"'solar' runs to 2025.*outlook\.scenarios"):
        outlook(extended("solar", 1.3), clean_power=["solar"])


def simulated(rng, years=60, series=150, slope=0.7, spread=0.0):
    """Emissions that take `slope` of each move of GDP, and have steps of their own."""
    gdp, own = rng.normal(0, [[[0.04]], [[0.03]]], (2, years, series)).cumsum(axis=1)
    index = pd.period_range(end="2019", periods=years, freq="Y", name="period")
    emissions = (slope + spread * rng.normal(size=series)) * gdp + own
    return (pd.DataFrame(np.exp(each), index).add_prefix("s") for each in (emissions, gdp))


@pytest.mark.parametrize("spread", [0, 0.3])
def test_the_elasticity_recovers_a_simulation(spread):
    found = learn_elasticity(*simulated(np.random.default_rng(0), spread=spread))
    assert (np.abs(found.mean - 0.7) < 3 * found.error).all()
    assert (found.error < 0.08).all()
    assert found.spread == pytest.approx(spread, abs=0.07)


def test_given_gdp_normal_paths_get_the_closed_form():
    """Given GDP g, log emissions are N(0.7 g, 0.03² h). GDP's own tails are Student's t."""
    rng = np.random.default_rng(1)
    emissions, gdp = simulated(rng)
    panel = panel_of(emissions, gdp=gdp, units={"gdp": "US$"})
    steps = rng.normal(0, np.hypot(0.03, 0.7 * 0.04), (2000, 150, 4)).cumsum(axis=2)
    paths = panel.response.iloc[-1].to_numpy()[:, None] * np.exp(steps)
    growth = pd.DataFrame(0.05, range(4), panel.series.columns)
    after = np.log(given_gdp(Forecast(paths=paths), panel, growth, 0).paths / paths) + steps
    assert after[..., -1].mean() == pytest.approx(0.7 * 0.2, rel=0.1)
    width = np.diff(np.quantile(after[..., -1], [0.1, 0.9], axis=0), axis=0).mean()
    assert width == pytest.approx(2 * 1.2816 * 0.03 * np.sqrt(4), rel=0.12)
