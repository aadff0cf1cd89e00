"""Small studies on which a careless sum or probability is wrong."""

import contextlib
import io
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import co2cast

from co2cast.api.outlook import run_outlook
from co2cast.config.load import read_yaml, validate
from co2cast.core.errors import InputError
from co2cast.data.clean import clean_data
from co2cast.outlook.panel.source import Source
from co2cast.pipeline.home import locate

CASES = Path(__file__).with_name("cases")
EU_TARGET = {"country": "EU", "year": 2030, "cut_percent": 10, "base_year": 2024}


def run(case, data=None, edit=None, **keys):
    """Run a case, with other keys of `outlook` and `data`, or with one change to its data."""
    content = read_yaml(CASES / case / "config.yaml")
    content["studies"]["s"]["outlook"] |= keys
    content["studies"]["s"]["data"] |= data or {}
    study = validate(content).studies["s"]
    with contextlib.chdir(CASES / case):
        files = {path: Path(locate(path)) for path in study.data.paths()}
        if edit:
            text = (CASES / case / "data.csv").read_text()
            assert edit[0] in text
            files["data.csv"] = pd.read_csv(io.StringIO(text.replace(*edit)))
        cleaned = clean_data(study.data, files, study.response)
        return run_outlook(
            Source.of(cleaned.clean, cleaned.variables, cleaned.countries), study, 4444
        )


def past(made, name="Total"):
    return made.group_history.query("group == @name").set_index("period")["value"]


def ahead(made, name="Total"):
    return made.group_forecast.query("group == @name").set_index("period")


def notes(made):
    return " ".join(made.notes["note"])


def test_one_country_with_newer_years_does_not_become_the_world():
    made = run("world-is-germany", revisions="none")
    assert past(made, "World").index[-1] == "2019"
    assert past(made, "World")["2019"] > 36_000
    assert ahead(made, "World").loc["2020", "q0.5"] > 35_000
    assert made.targets["probability"].item() < 0.01
    germany = made.forecast.query("country == 'DEU'").set_index("period")
    assert germany.loc["2025", ["q0.025", "q0.975"]].tolist() == pytest.approx([565, 565])
    assert germany.loc["2026", "q0.1"] < 565 < germany.loc["2026", "q0.975"]
    assert "later values of Germany" in notes(made)
    reasons = made.skipped.set_index("country")["reason"]
    assert reasons["CIV"] == "no values of 'co2' from 1960 to 2019"


def test_a_fuel_that_runs_out_stays_in_the_base_year_and_the_budget():
    made = run("fuel-runs-out", total=True)
    cut, budget = made.targets.to_dict("records")
    assert cut["limit"] == pytest.approx(50, abs=0.5)
    assert past(made).sum() == pytest.approx(2047, abs=1)
    assert budget["probability"] == 0
    assert not made.forecast.query("country == 'Coal'").filter(like="q0").to_numpy().any()


@pytest.mark.parametrize(("case", "year"), [("zero-last-year", 2019), ("zero-base-year", 2010)])
def test_a_lone_zero_that_matters_is_named(case, year):
    with pytest.raises(InputError, match=rf"China in {year}.*outlook\.lone_zeros"):
        run(case)


def test_a_key_says_what_a_lone_zero_is():
    as_gap, as_value = (run("zero-last-year", lone_zeros=word) for word in ("gap", "value"))
    assert as_gap.targets["probability"].item() < 0.05
    assert "2019" not in past(as_gap, "G")
    assert as_value.targets["probability"].item() > 0.9
    assert past(as_value, "G")["2019"] == pytest.approx(5284.697)


def test_a_sink_is_forecast_and_summed():
    made = run("negative-member")
    assert past(made)["2019"] == pytest.approx(1256.7, abs=0.05)
    assert ahead(made).loc["2020", "q0.5"] == pytest.approx(1256.7, rel=0.06)
    sink = made.forecast.query("country == 'USA' and period == '2020'")
    assert sink["model"].tolist() == ["pooled", "naive"]
    assert sink["q0.5"].tolist() == pytest.approx([-528.5, -528.5], rel=0.03)
    assert "USA" in set(made.country_scores["country"])


@pytest.mark.parametrize(
    ("case", "total", "name"),
    [("states-total", 315.4, "United States"), ("all-sectors", 468.2, "All sectors")],
)
def test_a_total_is_not_added_to_its_parts(case, total, name):
    made = run(case)
    assert past(made)["2019"] == pytest.approx(total, abs=0.05)
    assert f"{name} is the sum of" in notes(made)
    assert past(run(case, members=[name], total=True))["2019"] == pytest.approx(2 * total, abs=0.1)


def test_states_are_no_countries():
    made = run("state-codes", total=True)
    assert len(made.groups) == 6
    assert past(made)["2019"] == pytest.approx(1647.6, abs=0.05)


def test_a_concentration_is_averaged_over_months():
    made = run("monthly-ppm")
    monthly = pd.read_csv(CASES / "monthly-ppm/d.csv").iloc[-12:, 1]
    assert made.history["value"].iloc[-1] == pytest.approx(monthly.mean())
    assert made.groups.empty


def test_rows_without_a_unit_are_named():
    with pytest.raises(InputError, match=r"row.*unit|unit.*row"):
        run("blank-unit")


def test_twelve_years_are_enough_for_a_backtest():
    made = run("twelve-years")
    assert made.summary["model"].tolist() == ["pooled", "naive"]
    assert set(made.backtest["origin"]) == {"2017"}
    short = run("twelve-years", years=[2010, 2019]).verdict
    assert short["reason"].item() == "the data has 10 years, and a backtest needs 11"


@pytest.mark.slow
def test_the_eu_among_countries_is_a_series_like_any_other():
    assert past(run("eu-among-countries"))["2024"] == pytest.approx(25920.2)
    for name in ["European Union (27)", "EU", "eu-27"]:
        made = run("eu-among-countries", edit=("EU27", name), targets=[EU_TARGET])
        assert past(made)["2024"] == pytest.approx(25920.2)
        assert 0 < made.targets["probability"].item() < 1


@pytest.mark.parametrize(
    ("case", "series", "sums", "year", "total"),
    [
        ("regions-and-countries", 6, None, None, None),
        ("rounded-subtotal", 8, ["Energy"], "2024", 826),
        ("census-divisions", 11, ["New England", "middle atlantic"], "2021", 596),
    ],
)
def test_series_that_may_overlap_have_no_total_until_the_config_says(
    case, series, sums, year, total
):
    made = run(case)
    assert (len(made.series), len(made.groups)) == (series, 0)
    assert "'outlook.total: true'" in notes(made)
    with pytest.raises(InputError, match=r"outlook\.total: true"):
        run(case, targets=[{"year": 2030, "level": 1}])
    if sums:
        assert past(run(case, {"aggregates": sums}))[year] == pytest.approx(total)


def test_two_plants_with_equal_figures_both_count():
    made = run("twin-plants")
    assert (len(made.groups), past(made)["2024"]) == (4, pytest.approx(197.4))


def test_a_name_may_start_with_a_hash():
    made = run("hash-names", total=True)
    assert (len(made.groups), past(made)["2024"]) == (4, pytest.approx(782.3))


@pytest.mark.parametrize("unit", ["t/mth", "t; equity share", "tonnes per calendar month", "t"])
def test_tonnes_a_month_add_up_to_a_year(unit):
    made = run("tonnes-a-month", {"units": {"co2": unit.replace(";", ",")}})
    assert made.history["value"].iloc[-1] == pytest.approx(13005.6)
    assert made.targets["probability"].item() < 0.01
    assert not re.search("mth|month", made.study["unit"].item())


@pytest.mark.parametrize("unit", ["lb/MWh", "lbs CO2 per MWh", "g/kWh"])
def test_a_rate_per_energy_has_no_total(unit):
    made = run("pounds-per-mwh", edit=("lb/MWh", unit), total=True)
    assert (made.groups.empty, made.study["amount"].item()) == (True, False)


@pytest.mark.parametrize("unit", ["1000 persons", "thousands", "thousand people", "'000"])
def test_a_population_in_thousands(unit):
    made = run("population-in-thousands", edit=("1000 persons", unit))
    row = made.targets.iloc[0]
    assert (row["latest"], row["unit"]) == (pytest.approx(0.1157, abs=1e-4), "t per person")


def test_a_level_per_head_needs_the_unit_of_the_population():
    with pytest.raises(InputError, match=r"population.*data\.units"):
        run("population-in-thousands", edit=(" (1000 persons)", ""))


def test_shares_without_a_unit_are_asked_for_one():
    with pytest.raises(InputError, match=r"'coal_share' has no unit.*data\.units"):
        run("shares-without-unit")
    made = run("shares-without-unit", {"units": dict.fromkeys(["coal_share", "gas_share"], "%")})
    coal = made.component_history.query("component == 'coal_share'")["value"]
    assert coal.iloc[-1] == pytest.approx(238.9, abs=0.05)


@pytest.mark.parametrize(("component", "unit"), [("coal", "Mtoe"), ("gas", "t per person")])
def test_a_component_in_another_kind_of_unit_is_refused(component, unit):
    with pytest.raises(InputError, match=f"'{unit}' does not convert to 'Mt'"):
        run("component-in-mtoe", components=[component])


@pytest.mark.parametrize(("gwp", "potential"), [("AR5GWP100", 28), ("AR4GWP100", 25)])
def test_methane_counts_by_a_warming_potential_that_is_named(gwp, potential):
    made = run("methane-in-its-own-mass", gwp=gwp)
    methane = made.component_history.query("component == 'ch4'")["value"]
    assert methane.iloc[-1] == pytest.approx(2.094 * potential)
    assert f"{gwp[:3]}, over 100 years" in " ".join(made.breakdown_notes["note"])


@pytest.mark.parametrize("unit", ["constant US$ per capita", "annual %"])
def test_gdp_per_head_or_its_growth_is_not_gdp(unit):
    with pytest.raises(InputError, match=re.escape(f"'gdp' is in '{unit}'")):
        run("gdp-per-head", edit=("constant US$ per capita", unit))


def test_a_peak_of_intensity_is_judged_on_intensity():
    targets = run("pledge-measure").targets.set_index("measure")
    assert targets.loc["intensity", "probability"] > 0.5 > targets.loc["total", "probability"]
    with pytest.raises(InputError, match=r"pledges_metric\.csv: unknown column 'metric'"):
        run("pledge-measure", pledges="pledges_metric.csv")


@pytest.mark.slow
def test_a_variable_of_the_deck_may_be_called_target(tmp_path):
    shutil.copy(CASES / "deck-target/config.yaml", tmp_path)
    co2cast(tmp_path, "run", "--cores", 1, "results/s/deck/facts.json")
    assert "target" in (tmp_path / "results/s/deck/facts.json").read_text()
