"""`api.outlook`, and the examples of its manual. test_outlook_workflow.py compares the numbers."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

from co2cast import api

QUICK = {"models": ["naive"], "origins": [], "horizon": 2}


@pytest.fixture(scope="module")
def wide(bundled):
    return bundled[["FRA", "KEN"]].rename_axis(columns=None)


def examples(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S))


def test_the_manuals_example_runs_and_its_paths_give_its_tables():
    exec(examples("outlook-api.md"), names := {})
    made, norway = names["made"], names["norway"]
    median = made.forecast.query("country == 'NOR' and model == 'pooled'")["q0.5"]
    np.testing.assert_allclose(norway.median(), median)
    assert made.targets["probability"][0] == (norway[2030] <= 35).mean()

    axes = made.plot("Nordics").axes[0]
    assert (axes.get_title(), axes.get_ylabel()[:2]) == ("Nordics: CO2 emissions", "Mt")
    fan = made.group_forecast.query("group == 'Nordics' and model == 'pooled'")
    np.testing.assert_allclose(axes.get_lines()[1].get_ydata(), fan["q0.5"])
    assert made.plot()._repr_png_().startswith(b"\x89PNG")


def test_the_manuals_own_models_join_the_league(wide):
    exec(examples("own-models.md"), names := {})
    models = [names["flat"], names["band"]]
    made = api.outlook(wide, data={"indicator": "co2"}, models=models, origins=[2005])
    assert made.summary["model"].tolist() == ["flat", "band"]
    assert made.group_scores["model"].tolist() == ["flat", "band"]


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
