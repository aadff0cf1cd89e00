"""What each series is, and what adds up to what."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as trying
from hypothesis import strategies as st
from outlook_tools import model, panel_of, settings, source_of

from co2cast.config.data import Data
from co2cast.config.scope import Scope
from co2cast.core.errors import InputError
from co2cast.core.subtotals import may_hold_a_total
from co2cast.data.clean import clean_data
from co2cast.outlook.forecast.paths import forecast_table, paths_of
from co2cast.outlook.forecast.run import run_model
from co2cast.outlook.models.contract import Model
from co2cast.outlook.panel.describe import panel_tables
from co2cast.outlook.panel.eligibility import lone_zeros
from co2cast.outlook.panel.faults import check_sums
from co2cast.outlook.panel.notes import panel_notes
from co2cast.outlook.panel.panel import chained, make_panel
from co2cast.outlook.panel.source import Source

EIA_COLUMNS = {"country": "Description", "indicator": "Unit"}
AUTO = {"total": "auto"}


def notes(panel):
    return " ".join(note for _, note in panel_notes(panel))


def test_a_ratio_is_neither_summed_nor_divided_by_population(walks):
    table = walks(3)
    panel = panel_of(table, unit="t per capita", pop=table, GDP=table)
    assert (panel.sums, panel.population, panel.plan.gdp) == ({}, None, "GDP")
    assert list(panel_of(table, {"kind": "amount"}, unit="t per capita").sums) == ["Total"]
    with pytest.raises(InputError, match="ratio"):
        panel_of(table, {"groups": {"pair": ["s00", "s01"]}}, unit="t per capita")


def test_an_unknown_unit_stops_only_what_hangs_on_it(bundled):
    table = bundled[["FRA", "KEN"]]
    with pytest.raises(InputError, match=r"'zorks / blip'.*data\.units.*outlook\.kind"):
        check_sums(panel_of(table, AUTO, unit="zorks / blip"))
    for block in ({"total": False}, {"total": True}, AUTO | {"kind": "amount"}):
        check_sums(panel_of(table, block, unit="zorks / blip"))
    monthly = pd.DataFrame({"a": 1.0}, pd.period_range("2001-01", "2005-12", freq="M"))
    with pytest.raises(InputError, match=r"sum or their mean.*data\.units"):
        panel_of(monthly, unit="")
    assert set(panel_of(monthly, {"kind": "amount"}, unit="").response["a"]) == {12}


@pytest.mark.parametrize(
    ("key", "unit"),
    [
        *(("population", unit) for unit in ["%", "Mt", "people per km2"]),
        *(("gdp", unit) for unit in ["US$ per capita", "% a year", "people"]),
        ("gdp_growth", "billion US$"),
        ("clean_power", "GW"),
        ("clean_power", "% of electricity"),
    ],
)
def test_a_variable_whose_unit_belies_its_role_is_refused(walks, key, unit):
    with pytest.raises(InputError, match=rf"outlook\.{key}': 'x' is in '{re.escape(unit)}'"):
        panel_of(walks(2), {key: "x"}, units={"x": unit}, x=walks(2))


@pytest.mark.parametrize(
    ("freq", "unit", "per_year"),
    [
        ("Q", "Mt", [4, 4]),
        ("M", "Mt a month", [12, 12]),
        ("D", "Mt per day", [365, 366]),
        ("M", "Mt per day", [1, 1]),
        ("M", "Mt/yr", [1, 1]),
        ("W", "ppm", [1, 1]),
        ("4W", "ppm", [1, 1]),
        ("B", "Mt", [261, 262]),
    ],
)
def test_only_whole_years_count(freq, unit, per_year):
    table = pd.DataFrame({"a": 1.0}, pd.period_range("2001-07", "2005-06", freq=freq))
    table.iloc[np.flatnonzero(table.index.year == 2003)[1]] = np.nan
    annual = panel_of(table, unit=unit).response["a"]
    assert list(annual.index.year) == [2002, 2003, 2004]
    np.testing.assert_array_equal(annual, [per_year[0], np.nan, per_year[1]])


@pytest.mark.parametrize(("freq", "count", "message"), [("W", 200, "weekly"), ("M", 9, "no whole")])
def test_what_makes_no_years_is_refused(freq, count, message):
    with pytest.raises(InputError, match=message):
        panel_of(pd.DataFrame({"a": 1.0}, pd.period_range("2001-01", periods=count, freq=freq)))


@pytest.mark.parametrize(
    ("values", "lone"),
    [
        ([90, 92, 95, 0, 97, 99], [3]),
        ([90, 92, 95, 97, 0], [4]),
        ([0, 90, 92, 95, 97], [0]),
        ([-90, -92, -95, 0, 0, -97], [3, 4]),
        ([90, 92, 95, 0, 0, 0], []),
        ([50, 40, 30, 20, 10, 0], []),
        ([0, 1, 3, 7, 15, 30], []),
        ([9, 6, 3, 0, -3, -6], []),
    ],
)
def test_only_a_zero_among_large_values_is_in_doubt(values, lone):
    assert np.flatnonzero(lone_zeros(pd.DataFrame({"a": values}, dtype=float))).tolist() == lone


@pytest.mark.parametrize(("series", "years", "decimals"), [(6, 12, 1), (50, 60, 2), (30, 50, 1)])
def test_nested_totals_are_found_whatever_they_are_called(walks, series, years, decimals):
    parts = walks(series, years) * np.geomspace(0.3, 10, series)
    regions = {f"r{k}": list(parts.columns[k::3]) for k in range(3)}
    table = parts.assign(**{name: parts[codes].sum(axis=1) for name, codes in regions.items()})
    panel = panel_of(table.assign(Nation=parts.sum(axis=1)).round(decimals), AUTO)
    assert panel.sums == {"Total": list(parts), **regions}
    assert panel.hierarchy.own_total == "Nation"


@pytest.mark.parametrize(("series", "years"), [(3, 8), (40, 10), (200, 12), (60, 60), (400, 30)])
@pytest.mark.parametrize("common", [0, 0.05])
@pytest.mark.slow
def test_no_total_is_found_by_chance(walks, series, years, common):
    table = walks(series, years, common=common) * np.geomspace(0.01, 10, series)
    assert panel_of(table.round(1), AUTO).sums == {}


@pytest.mark.parametrize("own_moves", [0, 0.04, 0.2])
@pytest.mark.parametrize(("series", "years"), [(6, 10), (20, 30), (50, 10)])
def test_series_scaled_down_from_one_total_are_no_sums_of_each_other(
    walks, series, years, own_moves
):
    shares = np.random.default_rng(0).dirichlet(np.ones(series))
    nation = 50 * walks(1, years, seed=1).to_numpy()
    table = (walks(series, years) / 100) ** own_moves * shares * nation
    assert panel_of(table.round(2), AUTO).sums == {}
    confirmed = table.assign(Nation=table.sum(axis=1))
    assert panel_of(confirmed.round(2), AUTO).sums == {"Total": list(table)}


@pytest.fixture(scope="module")
def all_states(real_data):
    made = clean_data(Data(files=[str(real_data / "formats/eia-states.xlsx")]))
    states = made.clean.pivot(index="period", columns="country", values=made.clean.columns[-1])
    return states.filter(regex="^(?!.*(?i:total))").set_axis(pd.PeriodIndex(states.index, freq="Y"))


@pytest.mark.parametrize("years", [6, 10, 15, 52])
@pytest.mark.parametrize("decimals", [0, 1])
@pytest.mark.parametrize("total", [None, "Nation", "Total"])
@pytest.mark.slow
def test_states_are_never_added_to_their_regions(all_states, years, decimals, total):
    states = all_states.iloc[-years:]
    table = states.assign(**{f"r{k}": states.iloc[:, k::4].sum(axis=1) for k in range(4)})
    table = table.assign(**{total: states.sum(axis=1)} if total else {})
    panel = panel_of(table.round(decimals), AUTO)
    if total and (panel.total or (years, decimals) == (52, 1)):
        np.testing.assert_allclose(panel.history["Total"], states.sum(axis=1), rtol=0.003)
    else:
        assert panel.sums == {}
        assert "'outlook.total: true'" in notes(panel)


COUNTRIES = {"CHN": "China", "IND": "India", "DEU": "Germany", "WLD": "World"}


@pytest.mark.parametrize(
    ("rows", "in_total"),
    [
        (["CHN", "IND", "DEU"], ["CHN", "DEU", "IND"]),
        (["CHN", "IND", "WLD"], ["CHN", "IND"]),
        (["CHN", "IND", "EU27", "Rest of world"], ["CHN", "EU27", "IND", "Rest of world"]),
        (["CHN", "Africa", "Europe"], ["Africa", "CHN", "Europe"]),
        (["CHN", "DEU", "EU27"], None),
        (["CHN", "TUR", "Europe"], None),  # which some publishers draw around Türkiye
        (["EGY", "IND", "Middle East"], None),
        (["CHN", "Europe", "EU27"], None),
        (["CHN", "IND", "Asia", "Europe"], None),
        (["CHN", "IND", "Annex B countries"], None),
        (["CHN", "IND", "Germny"], None),
    ],
)
def test_places_add_up_only_if_they_are_known_to_be_apart(walks, rows, in_total):
    table = walks(len(rows)).set_axis(rows, axis=1)
    table = table.assign(**{"WLD": 9 * table["CHN"]} if "WLD" in rows else {})
    aggregates = set(rows) - {"CHN", "IND", "DEU", "TUR", "EGY", "Germny"}
    panel = panel_of(table, AUTO, names=COUNTRIES, aggregates=aggregates)
    assert panel.sums.get("Total") == in_total
    assert list(panel.series) == (in_total or sorted(rows))


def test_a_region_and_a_borderline_country_add_up_where_the_config_says_so(walks):
    table = walks(3).set_axis(["CHN", "Europe", "TUR"], axis=1)
    assert panel_of(table, aggregates={"Europe"}).sums["Total"] == ["CHN", "Europe", "TUR"]


@pytest.mark.parametrize("name", ["EU", "eu27", "European Union", "EU-27", "Our club"])
def test_a_known_group_stands_for_its_members_under_any_name(bundled, name):
    panel = panel_of(bundled, {"groups": {"Our club": ["EU"]}})
    assert len(panel.sums["Our club"]) == 27
    assert panel.find(name, "key") == "Our club"


def test_a_group_may_spell_out_a_row_of_the_data(walks):
    table = walks(4).assign(North=lambda t: t["s00"] + t["s01"])
    panel = panel_of(table, AUTO | {"groups": {"North": ["s00", "s01"]}})
    assert panel.sums == {"Total": list(table)[:4], "North": ["s00", "s01"]}
    with pytest.raises(InputError, match="has the name of another series"):
        check_sums(panel_of(table, AUTO | {"groups": {"North": ["s00", "s02", "s03"]}}))


@pytest.mark.parametrize("seed", range(4))
def test_no_total_is_found_by_chance_among_series_with_gaps(walks, seed):
    table = walks(30, 15, seed=seed) * np.geomspace(0.01, 10, 30)
    gaps = np.random.default_rng(seed).random(table.shape) < 0.1
    assert panel_of(table.mask(gaps), AUTO).sums == {}


@pytest.mark.parametrize("unit", [1e-12, 1e-8, 1, 1e9])
def test_a_subtotal_is_found_in_any_unit(walks, unit):
    parts = walks(6) * unit
    panel = panel_of(parts.assign(power=parts.iloc[:, :3].sum(axis=1), both=parts.sum(axis=1)))
    assert panel.hierarchy.sums == {"power": list(parts.columns[:3])}


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_series_of_zeros_is_no_sum(walks):
    table = (walks(6) * [1, 1, 1, 1, 1, -9]).assign(nothing=0.0)
    assert panel_of(table, AUTO).sums == {}


def test_a_part_that_is_nearly_all_of_its_subtotal_stays_a_part(walks):
    parts = walks(5) * [1, 0.008, 0.004, 2, 0.5]
    table = parts.assign(power=parts.iloc[:, :3].sum(axis=1), Total=parts.sum(axis=1))
    panel = panel_of(table.round(3), AUTO)
    assert panel.sums == {"Total": list(parts), "power": list(parts)[:3]}


def test_a_total_with_negative_parts_is_found(walks):
    parts = walks(5) * [1, 2, 3, -1, -3.5]
    panel = panel_of(parts.assign(gross=parts.iloc[:, :3].sum(axis=1), net=parts.sum(axis=1)))
    assert panel.sums == {"Total": list(parts), "gross": list(parts)[:3]}


def test_a_total_that_is_split_in_two_ways_counts_once(walks):
    sectors, fuels = walks(4), walks(2, seed=1).set_axis(["coal", "oil"], axis=1)
    total = sectors.sum(axis=1)
    fuels = fuels.mul(total / fuels.sum(axis=1), axis=0)
    assert panel_of(sectors.join(fuels), AUTO).sums == {}
    panel = panel_of(sectors.join(fuels).assign(Total=total), AUTO)
    np.testing.assert_allclose(panel.history["Total"], total)


@pytest.mark.parametrize(
    ("name", "aggregates"), [("Total", []), ("Total energy", ["Total energy"])]
)
def test_what_a_total_holds_beyond_its_parts_is_a_remainder(walks, name, aggregates):
    parts = walks(4)
    total = parts.sum(axis=1) + walks(1, seed=1)["s00"] / 50
    panel = panel_of(parts.assign(**{name: total}), aggregates=aggregates)
    assert panel.sums["Total"] == [*parts, "Unallocated"]
    np.testing.assert_allclose(panel.history["Total"], total)
    assert f"The data's own row '{name}' is {total.iloc[-1]:.1f} Mt in 2019" in notes(panel)


def test_rounding_to_three_digits_takes_no_member_out_of_a_total(walks):
    for seed in range(10):
        parts = walks(6, seed=seed) * np.geomspace(0.01, 30, 6)
        table = parts.assign(Total=parts.sum(axis=1)).map(lambda value: float(f"{value:.3g}"))
        assert set(parts) <= set(panel_of(table, aggregates=["Total"]).sums["Total"])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_total_keeps_out_what_the_table_keeps_out(walks, sign):
    table = (walks(4) * [1, 1, 1, sign]).assign(Total=lambda t: t.iloc[:, :3].sum(axis=1))
    panel = panel_of(table, aggregates=["Total"])
    np.testing.assert_allclose(panel.history["Total"], table["Total"])
    assert "Total leaves out s03" in notes(panel)


@pytest.mark.parametrize(
    ("file", "keys", "response", "year", "total"),
    [
        ("formats/MER_T11_01.csv", {"columns": EIA_COLUMNS}, "", 2023, 4795.383),
        ("formats/owid-co2-by-source.csv", {}, "oil", 2024, 12_470_595_465),
        ("formats/eia-states.xlsx", {}, "", 2021, 4911.228),
        ("gcb/GCB2025v15_MtCO2_flat.csv", {}, "Total", 2024, 38_598.578),
        ("gcb/GCB2025v15_MtCO2_flat.csv", {}, "Coal", 2024, 15_805.254),
    ],
)
def test_our_total_is_the_publishers(real_data, file, keys, response, year, total):
    cleaned = clean_data(Data(files=[str(real_data / file)], **keys))
    name = next(name for name in cleaned.variables["variable"] if response in name)
    panel = make_panel(
        Source.of(cleaned.clean, cleaned.variables, cleaned.countries), name, Scope()
    )
    check_sums(panel)
    assert panel.origin == year
    assert panel.history[panel.total].iloc[-1] == pytest.approx(total, rel=1e-6)
    assert panel.sums[panel.total] == list(panel.series)
    assert panel.series.iloc[-1].drop("Unallocated", errors="ignore").sum() > 0.998 * total


def test_series_that_pass_their_own_total_stop_the_run(walks):
    table = walks(4).assign(Total=2 * walks(1, seed=1)["s00"])
    with pytest.raises(InputError, match=r"below the sum of its series.*data\.aggregates"):
        check_sums(panel_of(table, aggregates=["Total"]))


def test_only_most_of_the_world_is_called_the_world(bundled):
    countries = bundled.drop(columns="XIT", errors="ignore").dropna(axis=1, how="all")
    world = countries.assign(WLD=countries.sum(axis=1))
    assert panel_of(countries).total == "World"
    assert panel_of(countries.drop(columns="CHN")).total == "Total"
    few = panel_of(world[["USA", "FRA", "WLD"]], aggregates=["WLD"], names={"WLD": "World"})
    assert few.sums == {"Total": ["FRA", "USA"]}
    assert "Total is the sum of the series" in notes(few)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s[:"2005"], "Total has no forecast.*s02: ended.*empty_is_zero"),
        (lambda s: s["2017":], "Total has no forecast.*s02: fewer than 5"),
    ],
)
def test_a_member_that_cannot_be_forecast_stops_its_sum(walks, change, message):
    table = walks(3).assign(s02=lambda t: change(t["s02"]))
    with pytest.raises(InputError, match=message):
        check_sums(panel_of(table))
    assert panel_of(table, {"exclude": ["s02"]}).sums == {"Total": ["s00", "s01"]}
    zeros = panel_of(table, {"empty_is_zero": ["s02"]})
    check_sums(zeros)
    np.testing.assert_allclose(zeros.history["Total"], table.sum(axis=1))


@pytest.mark.parametrize(
    ("sizes", "ending", "block", "origin"),
    [
        ([6, 2, 1], ["s01", "s02"], {}, 2015),  # a few series with newer years, however large
        ([6, 2, 1], ["s00"], {}, 2019),
        ([99, 1], ["s01"], {}, 2015),
        ([1, 1], ["s01"], {}, 2015),
        ([1, 1], ["s01"], {"empty_is_zero": ["s01"]}, 2019),
        ([9, 9, 1, 1, 1], ["s02", "s03", "s04"], {}, 2015),
    ],
)
def test_the_origin_is_the_last_year_of_most_series(walks, sizes, ending, block, origin):
    table = walks(len(sizes)) * sizes
    table.loc["2016":, ending] = np.nan
    assert panel_of(table, block).origin == origin


def test_small_series_that_ended_long_ago_do_not_hold_the_origin_back(walks):
    table = walks(3) * [999, 1, 1]
    table.loc["2010":, ["s01", "s02"]] = np.nan
    assert panel_of(table).origin == 2019


def test_a_sum_has_no_value_before_a_member_starts(walks):
    panel = panel_of(
        walks(3).assign(s02=lambda t: t["s02"]["2000":], dust=walks(1)["s00"]["2010":] / 1e4)
    )
    assert panel.history["Total"].first_valid_index().year == 2000
    assert "Total has no value for 1990 to 1999, for want of s02" in notes(panel)
    assert "In some years Total lacks dust" in notes(panel)


def test_a_state_and_its_successors_add_up_under_their_own_total(walks):
    table = walks(4)
    table.loc["2000":, "s00"] = table.loc[:"1999", ["s01", "s02"]] = np.nan
    panel = panel_of(table.assign(Total=table.sum(axis=1)), aggregates=["Total"])
    check_sums(panel)
    np.testing.assert_allclose(panel.history["Total"], table.sum(axis=1))


def test_every_model_sees_the_same_years_and_targets_see_all(walks):
    table = walks(2, years=200)
    assert str(panel_of(table).response.index[0]) == "1960"
    assert str(panel_of(table, {"origins": [1950]}).response.index[0]) == "1920"
    panel = panel_of(table, {"years": [1980, 2010]})
    assert panel.response.index.year[[0, -1]].tolist() == [1980, 2010]
    assert panel.reference.index.year[[0, -1]].tolist() == [1980, 2010]
    assert (panel.history.index[0].year, panel.newer.size) == (1820, 0)


def test_growth_is_chained_back_to_its_last_gap():
    growth = pd.DataFrame({"a": [np.nan, 50, np.nan, 10, -50, np.nan], "b": [0, 0, 10, 10, 0, 0]})
    index = chained(growth)
    np.testing.assert_allclose(index["a"], [np.nan, np.nan, 100, 110, 55, np.nan])
    np.testing.assert_allclose(index["b"], [100, 100, 110, 121, 121, 121])


def awkward_table(walks, seed):
    """Return members with zeros, sinks, gaps and odd ends, and the table with its total rows."""
    rng = np.random.default_rng(seed)
    members = walks(rng.integers(3, 8), seed=seed).round(3)
    for code in members:
        row = rng.integers(2, 28)
        match rng.integers(12):
            case 0:
                members[code] *= -0.3
            case 1:
                members[code] *= np.linspace(1, -0.3, 30).clip(min=0)
            case 2:
                members[code] -= members[code].mean()
            case 3:
                members.loc[members.index[row], code] = rng.choice([0, np.nan])
            case 4:
                members.loc[members.index[: row // 2], code] = np.nan
            case 5:
                members.loc[members.index[-rng.integers(1, 9) :], code] = np.nan
    sums = {"pair": members.iloc[:, :2], "whole": members}
    rows = {
        name: part.sum(axis=1, skipna=False) for name, part in sums.items() if rng.random() < 0.5
    }
    return members, members.assign(**rows)


def flat(past, horizon, rng):
    last = past.response.ffill().iloc[-1].to_numpy()
    return np.tile(last[:, None], (2, 1, horizon))


@trying(max_examples=50)
@given(st.integers(0, 10**6))
@pytest.mark.slow
def test_each_sum_is_the_sum_of_its_named_members_or_the_run_is_refused(walks, seed):
    members, table = awkward_table(walks, seed)
    declared = [name for name in table if name not in members]
    panel = make_panel(
        source_of(table), "co2", settings(groups={"G": ["s00", "s02"]}).scope, declared
    )
    try:
        check_sums(panel)
    except InputError:
        assert members.iloc[-6:].isna().all().any()  # only for a member that has ended
        return
    tables, outcome = panel_tables(panel, "flat"), run_model(Model("flat", flat), panel, 1, 0)
    named = tables["groups"].groupby("group")["country"].agg(list)
    assert named["Total"] == list(members)
    for name, codes in named.items():
        reported = tables["history"].query("country == @name")
        cells = members.loc[reported["period"], codes]
        np.testing.assert_allclose(reported["value"], cells.sum(axis=1), atol=1e-9)
        assert members.ffill().bfill().abs()[cells.isna()].sum(axis=1).max() < 5
        parts = sum(paths_of(outcome, panel, code) for code in codes)
        np.testing.assert_allclose(paths_of(outcome, panel, name), parts)


@trying(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from(["pooled", "drift"]))
def test_nothing_after_an_origin_changes_a_forecast_from_it(walks, seed, name):
    """Not the values, the other variables or the bundled countries, nor which series there are."""
    _, table = awkward_table(walks, seed)
    tables = {"co2": table, "pop": walks(8, seed=1), "gdp": walks(8, seed=2)}
    rng = np.random.default_rng(seed)

    def changed(each):
        each = each.assign(new=each["s00"].abs()["2011":] + 1)
        each.loc["2011":] *= rng.choice([0, 0.5, 3, -1, np.nan], each.loc["2011":].shape)
        return each

    forecasts = []
    for given_ in (tables, {key: changed(each) for key, each in tables.items()}):
        block = {"groups": {"G": ["s00", "s02"]}, "years": [1990, 2019]}
        past = panel_of(given_.pop("co2"), block, **given_).as_of(2010)
        assert past.source.clean.index.max().year == past.reference.index.max().year == 2010
        forecasts.append(forecast_table(run_model(model(name), past, 3, 0), past, 3))
    assert len(forecasts[0])
    pd.testing.assert_frame_equal(*forecasts, check_exact=True)


def test_an_unnamed_total_is_searched_for_only_where_a_series_is_large_enough():
    sites = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (20, 40)))
    assert not may_hold_a_total(sites)
    halves = {"east": sites.loc[:, :19].sum(axis=1), "west": sites.loc[:, 20:].sum(axis=1)}
    assert may_hold_a_total(sites.assign(**halves, firm=sites.sum(axis=1)))
    assert may_hold_a_total(sites.assign(forest=-1.0))
