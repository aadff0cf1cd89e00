"""Conditioning on what is known after the origin: estimates, parts of a year and newer years."""

import numpy as np
import pandas as pd
import pytest
from outlook_tools import panel_of

from co2cast import api
from co2cast.models.forecast import Forecast
from co2cast.outlook.forecast.condition import condition
from co2cast.outlook.knowledge.estimates import RELATIVE_ERROR
from co2cast.outlook.knowledge.observations import Observation

CODES = ["CHN", "USA", "DEU", "FRA", "KEN"]
STEP = 0.05


def walk(past, horizon, rng):
    steps = rng.normal(0, STEP, (2000, past.response.shape[1], horizon))
    steps = np.concatenate([steps, -steps]).cumsum(axis=2)
    return past.response.ffill().iloc[-1].to_numpy()[:, None] * np.exp(steps)


@pytest.fixture(scope="module")
def table(bundled):
    return bundled.loc["1990":, CODES].set_axis(range(1990, 2020)).rename_axis("year")


def run(table, estimates=(), **keys):
    keys = {"models": [walk, "naive"], "horizon": 3, "origins": [], "revisions": "none"} | keys
    data = {"indicator": "co2", "units": {"co2": "Mt CO2"}}
    return api.outlook(table, data=data, estimates=estimates, **keys)


def estimates(*rows):
    return pd.DataFrame(rows, columns=["country", "year", "value"])


def logs(made, place, table):
    return np.log(made.paths(place) / table[place].iloc[-1])


@pytest.mark.parametrize("error", [0, 0.03])
def test_normal_paths_get_the_closed_form(walks, error):
    rng, years = np.random.default_rng(0), np.arange(1, 5)
    mean, covariance = 0.02 * years, STEP**2 * np.minimum.outer(years, years) ** 1.3
    drawn = rng.multivariate_normal(mean, covariance, (40_000, 2))
    forecast = Forecast(paths=np.exp(drawn))
    seen = Observation(["s00"], 2021, np.exp(-0.05), error=error)
    after = np.log(condition(forecast, panel_of(walks(2)), [seen]).paths)

    gain = covariance[1] / (covariance[1, 1] + error**2)
    np.testing.assert_allclose(after[:, 0].mean(0), mean + gain * (-0.05 - mean[1]), atol=2e-3)
    wanted = covariance - np.outer(gain, covariance[1])
    np.testing.assert_allclose(np.cov(after[:, 0].T), wanted, atol=2e-4)
    np.testing.assert_allclose(after[:, 1], drawn[:, 1], atol=1e-12)


@pytest.mark.parametrize("value", [250, 0, -30])
@pytest.mark.parametrize("series", [["s00"], ["s00", "s01", "s02"]])
def test_an_exact_figure_is_met_in_every_path_whatever_the_signs(walks, series, value):
    rng = np.random.default_rng(0)
    paths = 100 * np.exp(rng.normal(0, STEP, (500, 3, 4)).cumsum(axis=2)) - [[0], [100], [150]]
    seen = Observation(series, 2021, value)
    after = condition(Forecast(paths=paths), panel_of(walks(3)), [seen]).paths
    np.testing.assert_allclose(after[:, : len(series), 1].sum(axis=1), value, atol=1e-9)
    assert np.isfinite(after).all()


@pytest.mark.parametrize("places", [[[0]], [[0], [1, 2], [0, 1, 2, 3]], [[0], [1, 2], [2, 3, 4]]])
def test_exact_figures_stay_met_whatever_else_is_known(walks, places):
    rng, panel = np.random.default_rng(0), panel_of(walks(5))
    codes = list(panel.series)
    drawn = 100 * np.exp(rng.normal(0, STEP, (501, 5, 4)).cumsum(axis=2))
    truth = drawn[0] * rng.uniform(0.9, 1.1)
    exact = [
        Observation([codes[i] for i in place], 2020 + step, truth[place, step].sum())
        for place in places
        for step in range(2)
    ]
    estimates = [Observation(codes, year, 1.1, year - 1, error=0.01) for year in (2021, 2022)]
    after = condition(Forecast(paths=drawn[1:]), panel, [*estimates, *exact]).paths
    for each in exact:
        held = after[:, panel.series.columns.isin(each.series), each.year - 2020]
        np.testing.assert_allclose(held.sum(axis=1), each.value, rtol=1e-12)


def test_an_estimate_is_growth_with_an_error_and_in_any_unit(table):
    made = run(table, estimates(("China", 2019, 10), ("China", 2020, 9.5)))
    gain, china = 1 / (1 + RELATIVE_ERROR**2), logs(made, "CHN", table)
    assert china[2020].mean() == pytest.approx(gain * np.log(0.95), abs=1e-6)
    assert china[2020].std() == pytest.approx(STEP * np.sqrt(1 - gain), rel=0.05)
    assert china[2022].mean() == pytest.approx(china[2020].mean(), abs=0.004)
    pd.testing.assert_frame_equal(made.paths("USA"), run(table).paths("USA"))
    other = run(table, estimates(("CN", 2018, 1), ("CN", 2019, 2e6), ("CN", 2020, 1.9e6)))
    pd.testing.assert_frame_equal(other.forecast, made.forecast)

    estimated = made.forecast.query("basis == 'estimate'")[["country", "model", "period"]]
    assert estimated.to_numpy().tolist() == [["CHN", "walk", "2020"]]
    assert set(made.group_forecast["basis"]) == {"forecast"}


def test_an_estimate_of_a_sum_or_of_the_rest_moves_its_members_and_all_adds_up(table):
    rest = table[["USA", "KEN"]].sum(axis=1).iloc[-1]
    levels = {"China": table["CHN"].iloc[-1], "Pair": table[["DEU", "FRA"]].iloc[-1].sum()}
    early = pd.DataFrame(levels | {"All others": rest}, pd.Index([2019, 2020, 2021], name="Year"))
    early *= np.array([[1, 1, 1], [1, 0.94, 1.06], [1, 0.9, 1.06]])
    made = run(table, early, groups={"Pair": ["DEU", "FRA"]})
    assert made.paths("Pair")[2021].median() == pytest.approx(0.91 * levels["Pair"], rel=0.005)
    assert logs(made, "DEU", table)[2020].mean() < logs(made, "FRA", table)[2020].mean() < -0.02
    assert logs(made, "USA", table)[2021].mean() == pytest.approx(0.052, abs=0.005)
    np.testing.assert_allclose(made.paths("Total"), sum(map(made.paths, CODES)))
    basis = made.group_forecast.query("group == 'Total'")["basis"]
    assert basis.tolist() == ["estimate", "estimate", "forecast"]


def test_a_rest_of_another_scope_and_places_that_the_study_lacks_are_not_used(table):
    early = pd.DataFrame({"China": 10, "Japan": 1, "Rest of World": [25, 28]}, [2019, 2020])
    made = run(table, early.rename_axis("Year"))
    pd.testing.assert_frame_equal(made.paths("USA"), run(table).paths("USA"))
    assert told("lacks Japan, Rest of World", made)


def told(text, made):
    return made.notes["note"].str.contains(text).any()


def test_a_later_edition_replaces_an_earlier_one_and_an_overtaken_file_is_told_of(table):
    old = estimates(("USA", 2018, 1), ("USA", 2019, 1.1))
    first = estimates(("USA", 2019, 1), ("USA", 2020, 1.1))
    second = estimates(("USA", 2019, 1), ("USA", 2020, 0.97), ("USA", 2021, 0.96))
    made = run(table, [second, old, first])
    pd.testing.assert_frame_equal(made.forecast, run(table, second).forecast)
    assert told("estimates 2 is passed over: it ends in 2019", made)


def test_each_release_gets_its_own_editions_estimates_and_no_later_ones(table):
    own = estimates(("USA", 2017, 1), ("USA", 2018, 1.08))
    later = estimates(("USA", 2017, 1), ("USA", 2018, 0.9), ("USA", 2019, 0.8))
    releases = {"old": table.loc[:2017]}
    made, both = (run(table, files, releases=releases) for files in ([own], [own, later]))
    pd.testing.assert_frame_equal(made.release_backtest, both.release_backtest)
    usa = made.release_backtest.query("country == 'USA' and model == 'walk'")["q0.5"]
    assert usa.iloc[0] == pytest.approx(1.072 * table.loc[2017, "USA"], rel=0.003)
    assert "no_estimates" in set(made.release_summary["scope"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Atlantis,2019,1\nAtlantis,2020,1", "row 5, Atlantis in 2020: there is no such place"),
        ("Kenya,2020,1", "row 4, Kenya in 2020: there is no earlier year.*figure for 2019"),
        ("Kenya,2019,17\nKenya,2020,17000", "row 5, Kenya in 2020: a change of .* beyond belief"),
        ("Kenya,2019,17\nKenya,2020,-2", "row 5, Kenya in 2020: a change of"),
    ],
)
def test_a_fault_names_the_file_and_the_row(table, tmp_path, rows, message):
    (file := tmp_path / "early.csv").write_text(
        f"country,year,value\nChina,2019,10\nChina,2020,10\n{rows}\n"
    )
    with pytest.raises(api.InputError, match=rf"early\.csv, {message}"):
        run(table, file)


def test_newer_years_are_used_by_every_model_and_move_no_origin(table):
    longer = table.copy()
    longer.loc[2020] = 0.9 * table.loc[2019, ["CHN", "USA"]]
    made = run(longer)
    assert made.study["origin"].item() == 2019
    for model in ("walk", "naive"):
        china = made.forecast.query(f"country == 'CHN' and model == '{model}'")
        assert china["basis"].tolist() == ["estimate", "forecast", "forecast"]
        np.testing.assert_allclose(china.filter(like="q0").iloc[0], longer.loc[2020, "CHN"])
        np.testing.assert_allclose(china["q0.5"], longer.loc[2020, "CHN"], rtol=0.01)
        assert china["q0.9"].is_monotonic_increasing
    pd.testing.assert_frame_equal(made.paths("KEN"), run(table).paths("KEN"))


def with_total(table, later, china=np.nan):
    """Add the table's own total, with a year beyond its members'."""
    longer = table.assign(Total=table.sum(axis=1))
    longer.loc[2020, ["Total", "CHN"]] = later, china
    return longer


def test_the_datas_own_total_beyond_its_members_is_met_and_they_add_up_to_it(table):
    later = 0.93 * table.loc[2019].sum()
    made = run(with_total(table, later))
    total = made.group_forecast.set_index("period")
    assert total["basis"].tolist() == ["estimate", "forecast", "forecast"]
    np.testing.assert_allclose(sum(made.paths(code).iloc[:, 0] for code in table), later)
    assert total.loc["2021", "q0.5"] == pytest.approx(later, rel=0.02)
    assert told("Total itself for 2020. Its joint paths go through", made)


def test_a_total_of_a_column_that_is_still_mostly_empty_is_not_taken_for_the_whole(table):
    china = table.loc[2019, "CHN"]
    made = run(with_total(table, china, china))
    assert made.group_forecast["q0.5"].iloc[0] == pytest.approx(table.loc[2019].sum(), rel=0.02)
    assert told("Total itself for 2020. They are not used", made)


def monthly(seed, months):
    """A seasonal series that walks from month to month, and its last year's sum."""
    rng, periods = np.random.default_rng(seed), pd.period_range("2000-01", "2024-12", freq="M")
    values = (2 + np.cos(periods.month / 2)) * np.exp(rng.normal(0, 0.017, 300).cumsum())
    table = pd.DataFrame({"month": periods.astype(str), "co2 (Mt)": values})
    return table[: 288 + months], values[-12:].to_numpy().sum()


@pytest.mark.slow
def test_a_part_of_a_year_narrows_its_forecast_and_the_interval_holds():
    held, widths = [], {2: [], 8: []}
    for seed in range(20):
        for months, found in widths.items():
            table, outcome = monthly(seed, months)
            row = api.outlook(table, models=[walk], origins=[], horizon=1).forecast.iloc[0]
            assert (row["period"], row["basis"]) == ("2024", "estimate")
            held.append(row["q0.1"] < outcome < row["q0.9"])
            found.append(np.log(row["q0.9"] / row["q0.1"]))
    assert 0.65 <= np.mean(held) <= 0.95
    assert np.mean(widths[8]) < np.mean(widths[2]) < 2 * 1.2816 * STEP
