import numpy as np
import pandas as pd
import pytest
from breakdown_tools import WALK, emissions, study_of
from hypothesis import given
from hypothesis import strategies as st
from outlook_tools import backtest_of, panel_of, settings

from co2cast.config.outlook import Outlook
from co2cast.core.errors import InputError
from co2cast.models.forecast import Forecast
from co2cast.outlook.answers.targets import assess, steady_cut
from co2cast.outlook.evaluation.peaks import beside_record

# Four paths for 2020 to 2022.
PATHS = np.array([[90, 80, 70], [100, 90, 80], [100, 100, 100], [110, 120, 130]], dtype=float)


@pytest.fixture
def judge(walks):
    panel = walks(series=1, years=11)
    panel["s00"] = np.arange(200, 99, -10.0)  # 200 in 2009, down to 100 in 2019

    def row(past=panel["s00"], revisions=None, **target):
        [parsed] = settings(targets=[target]).targets
        forecast = Forecast(paths=PATHS[:, None], revisions=revisions)
        return assess(parsed, emissions(forecast, panel_of(panel.assign(s00=past)), "s00"), 3)

    return row


def test_a_level(judge):
    row = judge(year=2021, level=81)
    assert (row["probability"], row["q0.5"], row["settled"]) == (0.25, 95, False)
    assert row["yearly_cut"] == pytest.approx(0.1)


def test_a_cut_from_a_base_year(judge):
    row = judge(year=2022, cut_percent=50, base_year=2009)
    assert (row["limit"], row["probability"]) == (100, 0.75)
    assert row["yearly_cut"] == pytest.approx(0, abs=1e-12)


def test_a_cut_of_everything_allows_exactly_zero(judge):
    past = np.r_[100.011, np.full(10, 100.0)]  # x * 100 / 100 is above x for this base
    assert judge(past=past, year=2022, cut_percent=100, base_year=2009)["limit"] == 0


def test_a_budget_sums_each_path_and_counts_what_is_spent(judge):
    row = judge(years=[2018, 2021], budget=110 + 100 + 90 + 81)
    assert row["probability"] == 0.25
    assert row["yearly_cut"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    "target", [{"year": 2022, "level": 0}, {"years": [2018, 2021], "budget": 5}]
)
def test_no_steady_cut_reaches_zero_or_a_spent_budget(judge, target):
    row = judge(**target)
    assert row["probability"] == 0
    assert np.isnan(row["yearly_cut"])


def test_a_target_in_the_past_is_settled_by_the_data(judge):
    rows = [judge(year=2018, level=level) for level in (109, 110)]
    assert [(row["probability"], row["settled"]) for row in rows] == [(0, True), (1, True)]


@pytest.mark.parametrize("cut", ["50-62.5%", "50\u201362.5 %", "50% to 62.5%", [62.5, 50]])
def test_a_range_has_a_chance_at_each_end(judge, cut):
    row = judge(year=2022, cut_percent=cut, base_year=2009)
    assert (row["limit"], row["probability"]) == (100, 0.75)
    assert (row["limit_high"], row["probability_high"]) == (75, 0.25)


def test_a_cut_from_the_peak_takes_each_paths_own(judge):
    # The first two paths peak at 90 and 100, and end 22.2% and 20% below that.
    row = judge(past=np.linspace(50, 80, 11), year=2022, cut_percent=[20, 22], base_year="peak")
    assert (row["probability"], row["probability_high"]) == (0.5, 0.25)
    assert judge(year=2022, cut_percent=50, base_year="peak")["limit"] == 100


def test_the_yearly_cut_from_a_peak_starts_from_the_peak_so_far(judge):
    # Most paths rise above 80, but one that falls steadily from it does not.
    row = judge(past=np.linspace(50, 80, 11), year=2021, cut_percent=19, base_year="peak")
    assert row["limit"] > 0.81 * 80
    assert row["yearly_cut"] == pytest.approx(0.1)


def test_a_revision_moves_the_base_year_but_not_the_limit_shown_or_a_settled_target(judge):
    doubled = np.full((4, 1, 1), np.log(2)), np.ones((1, 11))
    row = judge(revisions=doubled, year=2022, cut_percent=70, base_year=2009)
    assert (row["limit"], row["probability"]) == (60, 0.75)
    assert judge(revisions=doubled, year=2018, level=110)["probability"] == 1


def test_the_chance_of_a_peak_is_one_number_in_both_tables(walks):
    made = study_of(walks(series=2), {"targets": [{"peak_by": 2023}, {"peak_by": 2035}]})
    tables = made.targets()
    past = made.panel.history["Total"].max()
    paths = made.paths("Total")
    expected = np.mean(paths[:, 4:].max(axis=1) <= np.maximum(past, paths[:, :4].max(axis=1)))
    peaks = tables["peaks"].query("country == 'Total'").set_index("period")
    assert 0 < expected == peaks.loc["2023", "probability"] == tables["targets"]["probability"][0]
    assert list(peaks.index) == [str(year) for year in range(2019, 2025)]
    assert list(tables["targets"]["until"]) == [2029, 2040]


@pytest.mark.parametrize("measure", ["per_head", "intensity"])
def test_a_ratio_is_judged_on_the_paths_of_its_forecast(walks, measure):
    co2, below = walks(series=3), 1e5 * walks(series=3, seed=1)
    cut = {"year": 2025, "cut_percent": 10, "base_year": 2005, "measure": measure}
    block = {"targets": [cut, {"year": 2045, "level": 1}]}
    made = study_of(co2, block, {"gdp": "thousand US$", "pop": "people"}, pop=below, gdp=below)
    row = made.targets()["targets"].iloc[0]
    assert row["limit"] == pytest.approx(0.9e6 * co2.loc["2005"].sum() / below.loc["2005"].sum())
    derived = made.tables()["derived"].set_index(["country", "measure", "period"]).sort_index()
    forecast = derived.loc["Total", measure, "2025"]
    assert (row["q0.1"], row["q0.9"]) == pytest.approx((forecast["q0.1"], forecast["q0.9"]))
    assert (row["unit"], row["pledge"]) == (forecast["unit"], False)

    block = {"targets": [{"year": 2025, "level": forecast["q0.75"], "measure": measure}]}
    made = study_of(co2, block, {"gdp": "thousand US$", "pop": "people"}, pop=below, gdp=below)
    assert made.targets()["targets"]["probability"].item() == pytest.approx(0.75, abs=0.005)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"measure": "per_head", "name": "Mine"}, r"targets.0' \(Mine\).*s00 needs population"),
        ({"base_year": 1991}, "s00 has no real GDP for 1991"),
        ({"country": "s01"}, "s01 cannot be judged: it has no real GDP"),
        ({"country": "Total"}, "no common unit"),
        ({"cut_percent": None, "base_year": None, "level": 1}, "with GDP in money"),
        ({"base_year": 2025}, "ends in 2019"),
        ({"cut_percent": "45-150%"}, "cut_percent.*up to 100"),
        ({"base_year": "top"}, "such as 2005, or peak"),
    ],
)
def test_a_target_that_lacks_its_data_is_refused_by_name(walks, target, message):
    cut = {"country": "s00", "year": 2030, "cut_percent": 5, "base_year": 2005}
    block = {"gdp_growth": "g", "targets": [cut | {"measure": "intensity"} | target]}
    with pytest.raises(InputError, match=message):
        study_of(walks(series=2), block, g=walks(series=1, years=20) / 100)


@pytest.mark.parametrize("cut", ["0.5%", "-30--9.8%", [45, 50], -5, "0.00001%"])
def test_a_target_survives_the_trip_to_its_job(cut):
    block = settings(targets=[{"year": 2030, "base_year": "peak", "cut_percent": cut}])
    assert Outlook.model_validate(block.model_dump(mode="json")) == block


@given(st.floats(-0.5, 0.9), st.integers(1, 20), st.integers(1, 20))
def test_the_steady_cut_uses_up_the_allowance(cut, first, count):
    ahead = np.arange(first, first + count)
    assert steady_cut(7, ahead, np.sum(7 * (1 - cut) ** ahead)) == pytest.approx(cut, abs=1e-9)


@pytest.mark.slow
def test_chances_of_a_peak_from_the_true_model_come_true_as_often_as_they_say(walks):
    table = walks(series=300, years=22)
    scores = backtest_of(WALK, panel_of(table), [2009], 10, components=[])["peak_scores"]
    assert scores["cases"].sum() == 300 * 6
    peaked = table.idxmax().dt.year.to_numpy()[:, None] <= np.arange(2009, 2015)
    assert np.average(scores["peaked"], weights=scores["cases"]) == pytest.approx(peaked.mean())
    usual = scores[scores["series"] > 30]
    assert len(usual) > 1
    np.testing.assert_allclose(usual["peaked"], usual["probability"], atol=0.07)

    peaks = beside_record(pd.DataFrame({"probability": [0.1, 1.0]}), scores.iloc[:2])
    assert peaks["record_cases"].tolist() == [scores["cases"][1], 0]
    assert peaks["record"][0] == scores["peaked"][1]
