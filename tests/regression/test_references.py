"""The public API against fable, R's predict.lm, BMS and NIST."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from statsmodels.datasets import longley

from co2cast import api

FABLE = list(json.loads((REFERENCE / "regression_fable.json").read_text()).values())
BMS = json.loads((REFERENCE / "averaging_bms.json").read_text())
CRITERIA = ["adj_r2", "cv", "aic", "aicc", "bic"]


@pytest.mark.parametrize(
    ("case", "file", "period", "formula"),
    [
        (0, "beer", "Quarter", "Beer ~ trend() + season()"),
        (1, "beer", "Quarter", "Beer ~ trend() + fourier(K=1)"),
        (2, "boston_marathon", "Year", "Minutes ~ trend(knots=[1950, 1980])"),
        (3, "us_change", "Quarter", "Consumption ~ Income + Production + Savings + Unemployment"),
    ],
)
def test_fits_equal_fable(real_data, case, file, period, formula):
    expected = FABLE[case]
    fit = api.fit(formula, pd.read_csv(real_data / f"textbook/{file}.csv"), period=period)
    for column in ("estimate", "std_error"):
        np.testing.assert_allclose(fit.coefficients[column], [*expected[column].values()], 1e-7)
    for criteria in (fit.criteria, api.compare({"lone": fit}).loc["lone"]):
        assert list(criteria[CRITERIA]) == pytest.approx([expected[c] for c in CRITERIA], rel=1e-7)
    if intervals := expected.get("forecast_95_student_t"):
        ours = fit.forecast(len(intervals))[["q0.5", "q0.025", "q0.975"]]
        np.testing.assert_allclose(ours, pd.DataFrame(intervals), 1e-7)


def test_every_subset_equals_fable(real_data):
    data = pd.read_csv(real_data / "textbook/us_change.csv")
    fit = api.select("Consumption ~ .", data, period="Quarter", top=16)
    ours = fit.subsets
    expected = pd.read_csv(REFERENCE / "us_change_subsets.csv").sort_values("aicc")
    terms = [sorted(text.split("+")) for text in expected["predictors"].fillna("1")]
    assert [sorted(text.split(" + ")) for text in ours.index] == terms
    np.testing.assert_allclose(ours[CRITERIA], expected[CRITERIA], 1e-7, 1e-12)
    assert list(fit.best_by_size.index) == list(ours.groupby("columns")["r2"].idxmax())


@pytest.mark.parametrize(
    ("case", "formula", "priors", "within"),
    [
        ("attitude: g=n, uniform", "rating ~ .", {}, 1e-6),
        ("uscrime_logged: g=n, uniform", "y ~ .", {}, 1e-6),
        (
            "uscrime_logged: g=n, beta-binomial(1,1)",
            "y ~ .",
            {"model_prior": "beta_binomial"},
            1e-6,
        ),
        ("uscrime_logged: hyper-g a=3, uniform", "y ~ .", {"g": "hyper"}, 1e-3),
    ],
)
def test_averages_equal_bms(real_data, case, formula, priors, within):
    data = pd.read_csv(real_data / f"textbook/{case.split(':')[0]}.csv")
    fit = api.average(formula, data, **priors)
    assert dict(fit.inclusion["inclusion"]) == pytest.approx(BMS[case]["inclusion"], abs=within)
    assert dict(fit.coefficients["estimate"][1:]) == pytest.approx(BMS[case]["mean"], abs=within)


def test_longley_equals_the_certified_values_to_nine_digits():
    certified = [
        (-3482258.63459582, 890420.383607373),
        (15.0618722713733, 84.9149257747669),
        (-0.358191792925910e-01, 0.334910077722432e-01),
        (-2.02022980381683, 0.488399681651699),
        (-1.03322686717359, 0.214274163161675),
        (-0.511041056535807e-01, 0.226073200069370),
        (1829.15146461355, 455.478499142212),
    ]
    fit = api.fit("TOTEMP ~ .", longley.load_pandas().data)
    np.testing.assert_allclose(fit.coefficients[["estimate", "std_error"]], certified, 1e-9)
    assert fit.criteria["sigma"] == pytest.approx(304.854073561965, rel=1e-9)
    assert fit.criteria["r2"] == pytest.approx(0.995479004577296, rel=1e-9)
