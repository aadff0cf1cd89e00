"""Warming, on a few members of the real ensemble."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from warming_tools import climate_keys, draft_future, plain_fair

from co2cast.config.load import validate
from co2cast.config.sources import available, sources
from co2cast.config.warming import Warming
from co2cast.core.errors import InputError
from co2cast.files import sha256
from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.outlook.answers.world import WorldEmissions
from co2cast.outlook.tables import table_of
from co2cast.outlook.warming.emissions import future_emissions, levels_at_join
from co2cast.outlook.warming.ensemble import advance
from co2cast.outlook.warming.files import read_calibration, read_observed, read_pathways
from co2cast.outlook.warming.steps import climate_history, project_warming
from co2cast.outlook.warming.tables import COLUMNS, levels_table
from co2cast.store import load, save

MEMBERS = 3
YEARS = np.arange(2000, 2061)
NO_BUDGETS = {"budgets": table_of("budgets"), "scenarios/budgets": table_of("budgets")}


@pytest.fixture(scope="module")
def settings(real_data, tmp_path_factory):
    return Warming(**climate_keys(real_data, tmp_path_factory.mktemp("climate"), MEMBERS))


@pytest.fixture(scope="module")
def history(settings, tmp_path_factory):
    """As the next job gets it."""
    folder = tmp_path_factory.mktemp("stored") / "history"
    save(climate_history(settings), folder)
    return load(folder)


@pytest.fixture(scope="module")
def calibration(history):
    return history.ensemble.calibration


@pytest.fixture(scope="module")
def pathways(settings, calibration):
    return read_pathways(settings, list(calibration.emissions), 2070)


def growing(level, *rates):
    """Paths that have this level up to 2022, and then grow at these rates."""
    steps = np.maximum(YEARS - 2022, 0)
    return pd.DataFrame([level * (1 + rate) ** steps for rate in rates], columns=YEARS)


def world_of(fossil=None, land_use=None, gwp="AR5GWP100", **gases):
    return WorldEmissions(growing(38, 0) if fossil is None else fossil, land_use, gases, gwp)


def emitted(calibration, world, pathways, aerosols=("ssp245",)):
    """By species, years by members."""
    pollution = [pathways[name] for name in aerosols]
    array = future_emissions(calibration, world, pathways["ssp245"], pollution)
    return {
        name: pd.DataFrame(array[..., column], range(2023, 2071))
        for column, name in enumerate(calibration.emissions)
    }


def notes_of(tables):
    return tables["warming_notes"].groupby("topic")["note"].agg(" ".join).to_dict()


@pytest.mark.slow
def test_a_restart_from_the_stored_history_equals_a_straight_run_of_plain_fair(settings, history):
    restarted = advance(history, draft_future(settings, history, "low"))
    np.testing.assert_allclose(restarted.surface, plain_fair(settings, "low"), rtol=0, atol=1e-9)


def test_storing_the_history_changes_no_digit(settings, history):
    future = draft_future(settings, history, "low")
    kept, stored = (advance(each, future).warming for each in (climate_history(settings), history))
    pd.testing.assert_frame_equal(kept, stored, check_exact=True)


@pytest.mark.slow
def test_the_whole_ensemble_matches_the_reference(real_data, tmp_path):
    settings = Warming(**climate_keys(real_data, tmp_path))
    history = climate_history(settings)
    reference = json.loads((ROOT / "tests/reference/warming_fair.json").read_text())
    for scenario in ("medium-extension", "low"):
        warming = advance(history, draft_future(settings, history, scenario)).warming
        for span, expected in reference[scenario].items():
            means = warming.loc[:, int(span[:4]) : int(span[-4:])].mean(axis=1)
            assert list(means.quantile([0.05, 0.5, 0.95])) == pytest.approx(expected, abs=0.01)


def test_a_year_is_the_mean_of_its_bounds_above_the_members_own_past(history):
    years = (history.surface[:, 100:-1] + history.surface[:, 101:]) / 2
    assert list(history.warming.columns[[0, -1]]) == [1850, 2022]
    np.testing.assert_allclose(history.warming, years - years[:, :51].mean(axis=1, keepdims=True))


def test_the_defaults_are_pinned_to_the_files_that_were_checked(real_data):
    for entry in sources(Warming()):
        assert entry.sha256 == sha256(next(real_data.glob(f"*/{Path(entry.path).name}")))


@given(scope=st.floats(0.8, 1.25), rate=st.floats(-0.1, 0.05), land=st.floats(-3, 8))
def test_emissions_go_on_from_the_history_by_their_own_change(
    calibration, pathways, scope, rate, land
):
    world = world_of(
        growing(37 * scope, rate),
        growing(5, rate) - 5 + land,
        **{"CH4": growing(1e4 * scope, rate), "F-gases": growing(1400 * scope, rate)},
    )
    found, last = emitted(calibration, world, pathways), calibration.emissions.loc[2022]
    for year, steps in {2023: 1, 2060: 38, 2070: 38}.items():
        growth = (1 + rate) ** steps
        for name in ("CO2 FFI", "CH4", "SF6", "HFC-134a"):
            assert found[name].at[year, 0] == pytest.approx(last[name] * growth)
        assert found["CO2 AFOLU"].at[year, 0] == pytest.approx(last["CO2 AFOLU"] + 5 * (growth - 1))


def test_what_the_study_lacks_follows_the_ssp_from_the_history(calibration, pathways):
    found, last = emitted(calibration, world_of(), pathways), calibration.emissions.loc[2022]
    # SSP2-4.5 in the file: 2020, 2030 and 2050.
    methane = 357.17 / np.interp(2022, [2020, 2030], [388.09, 399.45])
    land_use = 0.50092 - np.interp(2022, [2020, 2030], [3.25940, 2.88139])
    assert found["CH4"].at[2050, 0] == pytest.approx(last["CH4"] * methane, rel=1e-4)
    assert found["CO2 AFOLU"].at[2050, 0] == pytest.approx(last["CO2 AFOLU"] + land_use, rel=1e-4)
    for name, table in found.items():
        assert table.at[2023, 0] == pytest.approx(last[name], rel=0.25), name


def test_each_member_has_its_own_path_of_every_gas_and_its_own_aerosols(calibration, pathways):
    rates = np.linspace(-0.02, 0.03, 2 * MEMBERS)
    world = world_of(growing(38, *rates), N2O=growing(2500, *rates))
    found = emitted(calibration, world, pathways, ["ssp126", "ssp245", "ssp370"])
    for name in ("CO2 FFI", "N2O"):
        np.testing.assert_allclose(found[name].loc[2031] / found[name].loc[2030] - 1, rates[::2])
    assert (found["Sulfur"].loc[2050].diff().dropna() > 15).all()
    assert found["CH4"].loc[2050].nunique() == 1


def test_levels_at_the_join_are_in_the_studys_unit(calibration):
    gases = {"CH4": growing(1e4, 0), "N2O": growing(2500, 0), "F-gases": growing(1400, 0)}
    levels = levels_at_join(calibration, world_of(**gases))
    assert levels["CH4"] == pytest.approx((1e4, 378.41 * 28), rel=1e-3)
    assert levels["N2O"] == pytest.approx((2500, 12.61 * 265), rel=1e-3)
    assert levels["F-gases"][1] == pytest.approx(1330, rel=0.05)
    short = levels_at_join(calibration, world_of(gwp="AR6GWP20", CH4=growing(3e4, 0)))
    assert short["CH4"][1] == pytest.approx(378.41 * 81.2, rel=1e-3)


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (world_of(CH4=growing(350, 0)), "all the world's methane, about 10,595 Mt CO2e in 2022"),
        (world_of(N2O=growing(2500, 0).loc[:, 2024:]), "nitrous oxide from 2022 on.*lacks 2022"),
        (world_of(SF6=growing(200, 0)), "cannot use SF6"),
    ],
)
def test_emissions_that_cannot_be_joined_are_refused(calibration, world, words):
    with pytest.raises(InputError, match=words):
        levels_at_join(calibration, world)


def test_a_level_is_passed_in_the_middle_year_of_the_first_twenty_that_reach_it():
    years = np.arange(1850, 2071)
    # The 20 years from Y - 9 of a straight line have its value at Y + 0.5.
    warming = pd.DataFrame([1.5 + 0.02 * (years - y) for y in (2030, 2030, 2040)], columns=years)
    warming.loc[0, 2000] += 2  # one hot year passes nothing
    budgets = pd.DataFrame({"scenario": ["a"], "warming": [1.5], "q0.5": [2029]})
    table = levels_table({"a": warming}, [2, 1.5], budgets).set_index("warming")
    assert list(table.loc[1.5, ["q0.1", "q0.5", "q0.9", "budget_year"]]) == [2030, 2030, 2040, 2029]
    assert list(table.loc[2, ["q0.5", "last_year", "probability_passed"]]) == [2055, 2060, 2 / 3]
    assert table.loc[2, ["q0.9", "budget_year"]].isna().all()


def test_the_tables_and_the_notes_agree(settings, history):
    worlds = {"baseline": world_of(), "cut": world_of(growing(38, -0.2)), "same": world_of()}
    budgets = table_of("budgets", [{"warming": 1.5, "q0.5": 2029, "last_year": 2060}])
    tables = project_warming(history, settings, worlds, NO_BUDGETS | {"budgets": budgets})
    assert {name: list(table) for name, table in tables.items()} == COLUMNS
    warming, said = tables["warming"].set_index(["scenario", "period"]), notes_of(tables)
    assert list(warming.index[[0, -1]]) == [("baseline", "1850"), ("same", "2060")]
    assert (warming[QUANTILE_COLUMNS].diff(axis=1).fillna(0) >= 0).all(axis=None)
    pd.testing.assert_frame_equal(warming.loc["baseline"], warming.loc["same"])
    pd.testing.assert_series_equal(
        warming.loc["baseline"].loc["2022"], warming.loc["cut"].loc["2022"]
    )

    # AR6's very likely range for the warming by 1,000 Gt of CO2 is 0.27 to 0.63 K.
    avoided = (worlds["baseline"].fossil - worlds["cut"].fossil).sum(axis=1)[0]
    cooling = (warming.loc["baseline"] - warming.loc["cut"]).at["2060", "mean"]
    assert 0.27 < 1000 * cooling / avoided < 0.63

    passed = tables["warming_levels"].at[0, "q0.5"]
    assert (
        f"In 2050 the world is {warming.at[('baseline', '2050'), 'q0.5']:.2f}" in said["headline"]
    )
    assert f"passes 1.5 °C in {passed} " in said["levels"]
    assert f"is spent in 2029, and that level is passed in {passed}." in said["budgets"]
    assert "1.24 °C was observed" in said["record"]
    assert said["range"].index("SSP3-7.0") < said["range"].index("SSP1-2.6")
    assert "cooler than the baseline. Under 'same', 2050 is as warm as" in said["scenarios"]
    assert "SSP2-4.5 gives land use, methane" in said["emissions"]
    assert "10-fold" not in said["range"]
    assert "ex-post" not in said["emissions"]
    assert "left_out" not in said


def test_a_study_that_ends_early_runs_wild_or_lacks_the_record_says_so(settings, history):
    lacking = settings.model_copy(update={"observed": None, "aerosols": ["ssp245"], "levels": [10]})
    early = world_of(growing(38, 0, 0).mul([1, 1.02], axis=0), N2O=growing(2500, 0, 0, 0.2))
    tables = project_warming(history, lacking, {"baseline": early}, NO_BUDGETS)
    said = notes_of(tables)
    assert tables["warming_observed"].empty
    assert "Observed warming is left out" in said["left_out"]
    assert "over 10-fold: nitrous oxide in 1." in said["range"]
    assert "ex-post" in said["emissions"]
    assert "passes 10 °C by 2060 in" in said["levels"]
    assert not {"record", "budgets", "scenarios"} & said.keys()


def test_without_its_downloads_a_study_keeps_the_key_and_says_what_is_left_out():
    block = {"data": {"files": ["a.csv"]}, "outlook": {"warming": {}}}
    [study] = validate({"studies": {"s": block}}, "test").studies.values()
    assert study.outlook.warming_years == [2060]
    kept, absent = available(study, lambda entry: "volcanic" not in entry.path)
    saved = kept.model_dump(mode="json", exclude_unset=True)
    [again] = validate({"studies": {"s": saved}}, "test").studies.values()
    assert (len(absent), again.outlook.warming_years) == (1, [])
    settings = again.outlook.warming
    tables = project_warming(climate_history(settings), settings, {}, NO_BUDGETS)
    assert tables["warming"].empty
    assert "lacks the climate model's files for 'natural_forcing'" in notes_of(tables)["left_out"]


def test_observed_warming_is_put_on_the_models_baseline(settings, tmp_path):
    table = pd.read_csv(settings.observed.path)
    table.assign(GMST=table["GMST"] - 0.36).to_csv(tmp_path / "other.csv")
    observed = read_observed(Warming(observed=str(tmp_path / "other.csv")))
    assert observed.loc[2015:2024].mean() == pytest.approx(1.244, abs=0.001)


def test_a_key_on_how_to_read_a_file_is_not_ignored():
    with pytest.raises(ValidationError, match="fixed layout, so leave out 'last_year'"):
        Warming(observed={"path": "a.csv", "last_year": 2000})


@pytest.mark.parametrize(
    ("key", "edit", "words"),
    [
        ("history", lambda t: t[t["variable"] != "SF6"], "lacks a row or a column.*SF6"),
        ("history", lambda t: pd.concat([t, t[:1]]), "has BC twice"),
        ("history", lambda t: t.replace("Gt CO2/yr", "Gt C/yr"), "Give it in Gt CO2/yr"),
        ("history", lambda t: t[:0], "holds no"),
        ("parameters", lambda t: t.assign(sigma_xi=None), "sigma_xi has no number"),
        ("parameters", lambda t: t.assign(sigma_xi="high"), "cannot be read"),
        ("parameters", lambda t: t.drop(columns="sigma_xi"), "lacks.*sigma_xi"),
        ("parameters", lambda t: t.assign(colour=1), "FaIR has no 'colour'"),
        ("natural_forcing", lambda t: t.loc[:, :"2030"], "no number for 2031"),
    ],
)
def test_a_faulty_file_is_named(settings, tmp_path, key, edit, words):
    edit(pd.read_csv(getattr(settings, key).path)).to_csv(tmp_path / "bad.csv", index=False)
    faulty = Warming(**settings.model_dump() | {key: str(tmp_path / "bad.csv")})
    with pytest.raises(InputError, match=f"'outlook.warming.{key}'.*{words}"):
        climate_history(faulty)


def test_a_draft_future_is_never_taken_for_history(settings):
    with pytest.raises(InputError, match=r"differ from 2023 on\. Set 'history_until' to 2022"):
        read_calibration(settings.model_copy(update={"history_until": 2024}))


def test_an_unknown_ssp_is_named(settings):
    with pytest.raises(InputError, match=r"no scenario 'SSP2-45'\. Did you mean 'ssp245'"):
        read_pathways(settings.model_copy(update={"ssp": "SSP2-45"}), ["CH4"], 2070)
