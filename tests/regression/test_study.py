"""A study's `regression` block, from the config to the result tables."""

import numpy as np
import pandas as pd
import pytest

from co2cast import api
from co2cast.config.load import validate
from co2cast.config.regression import Regression
from co2cast.core.errors import InputError
from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.regression.check import check_models
from co2cast.regression.results import fit_study
from co2cast.regression.rows import select
from co2cast.regression.study import make_study

pytestmark = pytest.mark.filterwarnings("ignore:.*(BDay freq|PeriodDtype.B.):FutureWarning")


def study(table, **settings):
    return make_study(table, "y", Regression(**settings))


def tables(table, **settings):
    return fit_study(study(table, twins=False, **settings), seed=1)[1]


def test_ragged_models_use_their_own_rows_but_share_ranking_rows_and_an_origin(economy):
    economy.loc["2014":, "x"] = np.nan
    results = tables(economy, models={"line": "y ~ trend()", "driven": "y ~ lag(x, 0:1)"})
    shared = results["criteria"][["first", "last"]].drop_duplicates()
    assert shared.to_numpy().tolist() == [["2000Q2", "2013Q4"]]
    forecast = results["forecast"]
    assert list(select(forecast, horizon=1)["period"]) == ["2015Q1", "2015Q1"]
    alone = api.fit("y ~ trend()", economy).forecast(8)[QUANTILE_COLUMNS]
    np.testing.assert_allclose(select(forecast, model="line")[QUANTILE_COLUMNS], alone)


def test_ending_the_periods_early_gives_ex_post_forecasts_as_far_as_the_data_goes(economy):
    economy.loc["2014Q2":, "z"] = np.nan
    models = {"x": "y ~ x", "both": "diff(y) ~ x + z", "line": "y ~ trend()"}
    forecast = tables(economy, models=models, periods=[2001, "2014Q1"])["forecast"]
    ex_post = select(forecast, kind="ex_post")
    assert list(ex_post["period"]) == ["2014Q2", "2014Q3", "2014Q4"]
    expected = api.fit("y ~ x", economy["2001":"2014Q1"]).predict(economy["2014Q2":])
    np.testing.assert_allclose(ex_post[QUANTILE_COLUMNS], expected)


def test_a_scenario_may_list_hold_or_grow_a_predictor(economy):
    economy.loc["2014Q4", "x"] = np.nan
    last = economy.x["2014Q3"]
    scenarios = {"list": {"x": [1, 2, 3]}, "hold": {"x": 5}, "grow": {"x": {"growth": 10}}}
    models = {"x": "y ~ x", "line": "y ~ trend()"}
    forecast = tables(economy, models=models, scenarios=scenarios, horizon=2)["forecast"]
    rows = select(forecast, kind="scenario")
    assert list(rows["scenario"]) == ["list", "list", "hold", "hold", "grow", "grow"]
    values = pd.DataFrame({"x": [1, 2, 5, 5, last * 1.1**2, last * 1.1**3]})
    np.testing.assert_allclose(rows[QUANTILE_COLUMNS], api.fit("y ~ x", economy).predict(values))


@pytest.mark.parametrize(
    ("freq", "rows", "terms", "horizon"),
    [
        ("Y", 30, "", 10),
        ("Q", 11, "", 8),
        ("M", 36, " + season()", 12),
        ("W", 160, " + fourier(K=4)", 13),
        ("2W", 80, " + fourier(K=4)", 13),
        ("4W", 40, " + fourier(K=4)", 13),
        ("B", 40, " + season()", 20),
        ("D", 1100, " + season() + fourier(K=4, period=365.25)", 28),
    ],
)
def test_an_empty_block_suits_the_frequency(freq, rows, terms, horizon):
    y = np.random.default_rng(0).standard_normal(rows)
    default = study(pd.DataFrame({"y": y}, pd.period_range("1990", periods=rows, freq=freq)))
    check_models(default, seed=1)
    assert str(default.models["line"].design.formula) == f"y ~ trend(){terms}"
    assert default.horizon == horizon


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": {"a": "y ~ xx"}}, "Model 'a': Unknown variable 'xx'. Did you mean 'x'"),
        ({"models": {"a": "w ~ x"}}, "Unknown response 'w'"),
        ({"periods": [2030, None]}, "no values from 2030"),
        ({"select": "y ~ x", "forced": ["z"]}, "forced term 'z'"),
        ({"select": "y ~ x", "scenarios": {"s": {"z": 1}}}, "Scenario 's': 'z' is no model's"),
        ({"select": "y ~ x", "scenarios": {"s": {"x": [1]}}}, "scenario 's'.*'x' for 2015Q2"),
        ({"folds": {"initial": 4}}, "folds.initial: 4, model 'line': Too few rows"),
        ({"folds": {"test": 59}}, "'test' is 59, but the models share 59 rows"),
    ],
)
def test_the_check_names_what_would_stop_the_part(economy, settings, message):
    with pytest.raises(InputError, match=message):
        check_models(study(economy, **settings), seed=1)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"models": {"a": "y ~ eval(x)"}}, "regression.models.a.*Unknown function 'eval'"),
        ({"models": {"a": "y ~ x", "b": "x ~ y"}}, "the formulas model x, y"),
        ({"models": {"selected": "y ~ x"}, "select": "y ~ x"}, "adds a model named 'selected'"),
        ({"select": "y ~ x + arima()"}, "take errors as independent. Leave 'arima..' out"),
        ({"forced": ["x"]}, "'select', which is missing"),
        ({"semiconjugate": {"model": "a"}}, "semiconjugate.model 'a' is unknown"),
        ({"horizon": 401}, "regression.horizon.*400"),
        ({"folds": {"intial": 5}}, "Did you mean 'initial'"),
        ({"scenarios": {"s": {"x": {"growth": 1, "level": 2}}}}, "give one of"),
    ],
)
def test_the_config_refuses_a_bad_block(block, message):
    with pytest.raises(InputError, match=message):
        validate({"studies": {"s": {"data": {"files": ["a.csv"]}, "regression": block}}})


def test_the_baselines_depend_on_the_rows_and_not_on_time_terms():
    def rows(formula):
        return Regression(models={"a": formula}).row_formulas

    assert rows("y ~ trend(knots=[2000]) + lag(x)") == rows("y ~ lag(x, 1) + step(2003) + arima()")
    assert rows("y ~ lag(x, 1)") != rows("y ~ lag(x, 2)")


@pytest.mark.parametrize("freq", ["2W-FRI", "4W-FRI", "B"])
def test_other_spacings_keep_their_steps(freq):
    dates = pd.date_range("2020-01-03", periods=26, freq=freq)
    y = np.arange(25.0) + 9 * (np.arange(25) >= 10) + np.sin(np.arange(25)) / 100
    fit = api.fit(f"y ~ trend() + step({dates[10]:%Y-%m-%d})", pd.DataFrame({"y": y}, dates[:25]))
    assert dict(fit.forecast(1)["q0.5"]) == {f"{dates[25]:%Y-%m-%d}": pytest.approx(34, abs=0.05)}
    assert api.cross_validate(fit)["period"].iloc[-1] == f"{dates[24]:%Y-%m-%d}"
