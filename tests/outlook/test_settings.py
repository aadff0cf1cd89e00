import numpy as np
import pandas as pd
import pytest

from co2cast.config.load import validate
from co2cast.errors import InputError
from co2cast.outlook.check import check_outlook
from co2cast.outlook.groups import read_groups, total_name
from co2cast.outlook.origins import origin_years
from co2cast.outlook.panel import adds_up, covariates, read_annual

LEVEL = {"year": 2030, "level": 1}


def outlook(block):
    config = validate({"studies": {"s": {"data": {"files": ["a.csv"]}, "outlook": block}}})
    return config.studies["s"].outlook.model_dump(mode="json")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"horizon": 41}, "outlook.horizon"),
        ({"models": ["arima"]}, "auto_arima"),
        ({"origins": "1991, 1993"}, "list of years"),
        ({"models": ["naive"], "groups": {"a": ["b"]}}, "Add 'pooled'"),
        ({"targets": [{"year": 2030}]}, "a target has"),
        ({"targets": [{"year": 2030, "level": 1, "budget": 2}]}, "a target has"),
        ({"targets": [{"years": [2030, 2020], "budget": 2}]}, "first year first"),
        ({"targets": [{"year": 2030, "base_year": 1990, "cut_percent": 0.55}]}, "Write 55%"),
    ],
)
def test_the_config_refuses(block, message):
    with pytest.raises(InputError, match=message):
        outlook(block)


def test_a_cut_may_carry_its_per_cent_sign():
    target = {"year": 2030, "base_year": 1990, "cut_percent": "55 %"}
    assert outlook({"targets": [target]})["targets"][0]["cut_percent"] == 55


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"origins": [1991, 2019]}, "holds 2019, but the data runs from 1990 to 2019"),
        ({"population": "people"}, "outlook.population"),
        ({"groups": {"pair": ["s00", "s99"]}}, "outlook.groups.pair.*s99"),
        ({"groups": {"S00": ["s00"]}}, "Rename it"),
        ({"targets": [{"country": "World", **LEVEL}]}, "sums are: Total"),
        ({"targets": [{"year": 2060, "level": 1}]}, "Choose 2059 or earlier"),
        ({"targets": [{"year": 2030, "base_year": 1980, "cut_percent": 5}]}, "no value for 1980"),
        ({"targets": [{"country": "flat", **LEVEL}]}, "constant"),
        (
            {"groups": {"a": ["s00", "gone"]}, "targets": [{"country": "a", **LEVEL}]},
            "needs gone, which cannot be forecast .ended",
        ),
        ({"total": False, "targets": [LEVEL]}, "needs a 'country'"),
    ],
)
def test_the_check_refuses(tmp_path, walks, write_data, block, message):
    write_data(tmp_path, co2=walks(3).assign(flat=0.1, gone=walks(1)["s00"][:"2005"]))
    check_outlook(tmp_path, "co2", outlook({"targets": [LEVEL]}))
    with pytest.raises(InputError, match=message):
        check_outlook(tmp_path, "co2", outlook(block))


@pytest.mark.parametrize(
    ("series", "years", "block", "message"),
    [
        (2, 4, {}, "can forecast no series.*fewer than 5 yearly changes"),
        (5001, 2, {}, "at most 5,000 series"),
        (500, 60, {"origins": "all", "horizon": 40}, "1,830,000 forecasts"),
    ],
)
def test_too_little_or_too_much_is_refused(
    tmp_path, walks, write_data, series, years, block, message
):
    with pytest.raises(InputError, match=message):
        check_outlook(write_data(tmp_path, co2=walks(series, years)), "co2", outlook(block))


@pytest.mark.parametrize(
    ("years", "setting", "expected"),
    [
        (60, "auto", list(range(1991, 2010, 2))),
        (18, "auto", [2011, 2013]),
        (10, "auto", []),
        (13, "all", [2016, 2017, 2018]),
    ],
)
def test_origins_follow_the_data(walks, years, setting, expected):
    assert origin_years(walks(1, years).index, setting, 10) == expected


@pytest.mark.parametrize(("freq", "per_year"), [("Q", [4, 4]), ("M", [12, 12]), ("D", [365, 366])])
def test_whole_years_are_summed_and_others_dropped(tmp_path, write_data, freq, per_year):
    panel = pd.DataFrame({"a": 1.0}, pd.period_range("2001-07", "2005-06", freq=freq))
    panel.loc[pd.Period("2003-05-17", freq)] = np.nan
    annual = read_annual(write_data(tmp_path, co2=panel), "co2")["a"]
    assert list(annual.index.year) == [2002, 2003, 2004]
    np.testing.assert_array_equal(annual, [per_year[0], np.nan, per_year[1]])


@pytest.mark.parametrize(
    ("freq", "count", "unit", "message"),
    [("W", 200, "Mt", "weekly"), ("M", 48, "%", "cannot be summed"), ("M", 9, "Mt", "no whole")],
)
def test_what_makes_no_years_is_refused(tmp_path, write_data, freq, count, unit, message):
    panel = pd.DataFrame({"a": 1.0}, pd.period_range("2001-01", periods=count, freq=freq))
    with pytest.raises(InputError, match=message):
        read_annual(write_data(tmp_path, unit, co2=panel), "co2")


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("Mt per year", True), ("kt/yr", True), ("t/person", False), ("kg per 2015 US$", False)],
)
def test_a_flow_adds_up_and_a_ratio_does_not(tmp_path, walks, write_data, unit, expected):
    assert adds_up(write_data(tmp_path, unit, co2=walks(1)), "co2") == expected


def test_a_ratio_is_neither_summed_nor_divided_by_population(tmp_path, walks, write_data):
    panel = walks(3)
    write_data(tmp_path, "t per capita", co2=panel, pop=panel, GDP=panel)
    assert read_groups(tmp_path, "co2", panel.columns, {}, total=True) == {}
    assert covariates(tmp_path, "co2", "auto", "auto") == {"gdp": "GDP"}
    with pytest.raises(InputError, match="ratio"):
        read_groups(tmp_path, "co2", panel.columns, {"pair": ["s00", "s01"]}, total=True)


def test_only_most_of_the_world_is_called_the_world(bundled):
    assert [total_name(bundled.columns), total_name(bundled.columns[:50])] == ["World", "Total"]
