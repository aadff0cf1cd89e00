"""`api.outlook`. test_outlook_workflow.py compares the numbers."""

import pandas as pd
import pytest

from co2cast import api

QUICK = {"models": ["naive"], "origins": [], "horizon": 2}


@pytest.fixture(scope="module")
def wide(bundled):
    return bundled[["FRA", "KEN"]].rename_axis(columns=None)


def test_a_table_may_be_long_or_wide_and_indexed_in_any_way(wide):
    long = wide.rename_axis(index="year", columns="country").stack().rename("co2")
    first = api.outlook(long.reset_index(), **QUICK).forecast
    others = [long.to_frame(), long.reset_index().sample(frac=1, random_state=0)]
    for table in others:
        pd.testing.assert_frame_equal(api.outlook(table, **QUICK).forecast, first)
    for table in (wide, wide.to_timestamp(), wide.set_axis(wide.index.year)):
        made = api.outlook(table, data={"indicator": "co2"}, **QUICK)
        pd.testing.assert_frame_equal(made.forecast, first)


def test_what_the_terminal_would_say_is_logged(wide, caplog):
    table = wide.set_axis(["North", "South"], axis=1).rename_axis(index="year", columns="site")
    table.loc[table.index[-9] :, "North"] *= 1000
    api.outlook(table.stack().rename("co2").reset_index(), **QUICK)
    assert "No total is made" in caplog.text
    assert "note: co2: " in caplog.text  # the change of unit


def test_numbers_with_no_unit_are_summed_only_if_their_name_or_the_config_says_so(wide):
    def made(name, **keys):
        return api.outlook(wide, response=name, data={"indicator": name}, **QUICK, **keys)

    with pytest.raises(api.InputError, match=r"'rain' has no unit.*outlook\.kind"):
        made("rain")
    assert made("rain", kind="ratio").group_forecast.empty
    for each in (made("rain", kind="amount"), made("Emissions"), made("co2")):
        assert set(each.group_forecast["group"]) == {"Total"}


def test_an_earlier_release_is_scored_in_real_time(wide):
    releases = {"2016": 1.02 * wide[:"2015"]}
    made = api.outlook(wide, data={"indicator": "co2"}, releases=releases, **QUICK)
    assert "2016" in set(made.releases["release"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"horizn": 3}, "Did you mean 'horizon'"),
        ({"response": "ch4"}, "Unknown variable 'ch4'"),
        ({"models": [lambda *_: 0]}, "needs a name"),
    ],
)
def test_faults_are_named(wide, keys, message):
    with pytest.raises(api.InputError, match=message):
        api.outlook(wide, data={"indicator": "co2"}, **keys)


def test_a_model_without_paths_says_so(wide):
    made = api.outlook(wide, data={"indicator": "co2"}, **QUICK)
    with pytest.raises(api.InputError, match="'naive' has no paths of KEN"):
        made.paths("Kenya")
    with pytest.raises(AttributeError, match="Did you mean 'forecast'"):
        _ = made.forcast


def test_more_paths_than_fit_in_memory_are_refused(wide, monkeypatch):
    monkeypatch.setattr("co2cast.outlook.check.MOST_SERIES_YEARS", 10 * wide.shape[1])
    with pytest.raises(api.InputError, match=r"over 11 years pass the limit .* within 10 years"):
        api.outlook(wide, data={"indicator": "co2"}, horizon=11)
