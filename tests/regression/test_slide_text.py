"""The slides say what the tables hold, also for studies with little in them."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, documented

from co2cast import api
from co2cast.config.regression import Regression
from co2cast.documents.facts import write_facts
from co2cast.documents.markdown import fill
from co2cast.regression.slides import facts as slide_facts
from co2cast.regression.slides.facts import regression_facts
from co2cast.regression.slides.figures.gallery import regression_figures
from co2cast.regression.slides.material import Material, read_results
from co2cast.tables import write_table

NOISE = np.random.default_rng(0).standard_normal(30)
TIME = np.arange(30.0)


COVER = {"title": None, "authors": [], "date": None}


def material_of(folder, columns, unit="Mt", notes="", freq="Y", **block):
    table = pd.DataFrame(columns, dtype=float)
    table.index = pd.period_range("1990", periods=len(table), freq=freq)
    block = {"baselines": ["naive"], "horizon": 2, "folds": {"step": 4}} | block
    tables = api.regression(table, response="y", seed=1, **block)
    tables["verdict"]["country"] = "PER"
    for name, result in tables.items():
        write_table(result, folder / f"{name}.csv")
    known = {"name": "", "unit": unit, "source": "Census", "vintage": "2021", "note": notes}
    variables = pd.DataFrame(known | {"file": "a.csv", "sha256": "0" * 64}, table.columns)
    return Material(read_results(folder.glob("*.csv")), Regression(**block), variables)


def text_of(folder, material, outlook=None, cover=COVER):
    write_facts(regression_facts(material, "Peru", outlook or {}), folder / "facts.json")
    facts = json.loads((folder / "facts.json").read_text())
    return fill(ROOT / "reports/regression/slides.qmd", facts | {"cover": cover}).replace("\\", "")


def slides(folder, columns, **block):
    """Return the slides' text. Every figure that it shows is drawn on the way."""
    material = material_of(folder, columns, **block)
    text, figures = text_of(folder, material), regression_figures(material)
    assert len(figures) == text.count("](figures/")
    for name, draw in figures.items():
        assert f"](figures/{name})" in text
        draw()
    return text


def test_a_good_model_is_called_good(tmp_path):
    text = slides(tmp_path, {"y": 50 + 5 * TIME + NOISE}, models={"line": "y ~ trend()"})
    assert "It did better than the best standard method, **naive**" in text
    assert "no clear sign of autocorrelation" in text
    assert "Census (2021)" in text
    assert "## Scenarios" not in text


def test_a_bad_model_is_called_bad(tmp_path):
    block = {"models": {"mean": "y ~ 1"}, "twins": False, "baselines": []}
    text = slides(tmp_path, {"y": 50 + TIME**2 + NOISE}, **block)
    assert "so they were too narrow" in text
    assert "Its residuals are autocorrelated" in text
    assert "reaches below zero" in text


def test_a_baseline_leads_and_the_coefficients_are_those_of_the_leading_regression(tmp_path):
    y = 900 + np.cumsum(5 + NOISE)
    material = material_of(tmp_path, {"y": y}, models={"mean": "y ~ 1"}, baselines=["drift"])
    text = text_of(tmp_path, material)
    assert f"**drift** forecasts {(y[-1] + 2 * np.diff(y).mean()) / 1000:.3f} Gt" in text
    assert "The leading regression, **mean+arima**" in text
    assert "| mean † |" in text
    shown = text.partition("## Coefficients of mean+arima")[2].partition("## Residuals of mean+")[0]
    terms = material["coefficients"].query("model == 'mean+arima'")["term"]
    assert re.findall(r"^\| ([a-z(]\S+) \|", shown, re.M) == list(terms)


def test_units_are_scaled_in_text_and_figures(tmp_path):
    y = 5e9 + 2e7 * TIME + 1e8 * NOISE
    material = material_of(tmp_path, {"y": y}, unit="t", models={"line": "y ~ trend()"})
    text = text_of(tmp_path, material)
    assert re.search(r"forecasts 5\.\d\d Gt, with a 95% interval of 5\.\d\d to 5\.\d\d Gt", text)
    assert re.search(r"mean CRPS was \d\d\.\d Mt", text)
    assert re.search(r"in Gt:.*\(Intercept\) \| [45]\.\d\d \|", text, re.S)
    assert not re.search(r"\de\+\d|bn t\b", text)
    axes = regression_figures(material)["series"]().axes[0]
    assert axes.get_ylabel() == "y (Gt)"
    np.testing.assert_allclose(axes.lines[0].get_ydata(), y / 1e9)


def test_the_cover_the_notes_and_the_outlook_reach_the_slides(tmp_path):
    columns = {"y": 50 + 5 * TIME + NOISE, "x": TIME, "unused": NOISE}
    notes = ["In carbon.", "The unit jumps in 2001.", "Not used."]
    material = material_of(tmp_path, columns, notes=notes, models={"x": "y ~ x"})
    forecast = pd.DataFrame(
        [("a", "PER", "2020", 1), ("b", "PER", "2020", 2), ("b", "CHL", "2020", 3)],
        columns=["model", "country", "period", "q0.5"],
    ).assign(**{"q0.025": 0.5, "q0.975": 4})
    outlook = {"study": pd.DataFrame({"model": ["b"], "response": "y"}), "forecast": forecast}
    cover = {"title": "Ours", "authors": ["Class 7"], "date": "May 2027", "release": "GCB 2025"}
    text = text_of(tmp_path, material, outlook, cover)
    ours = material["forecast"].query("headline and period == '2020'")["q0.5"].item()
    assert f"**b** puts 2020 at 2.00 Mt (0.500 to 4.00 Mt), against {ours:.1f} Mt here" in text
    assert all(words in text for words in ("Ours", "Class 7", "May 2027", "GCB 2025", *notes[:2]))
    assert notes[2] not in text
    for other in ({"forecast": forecast[2:]}, {"study": outlook["study"].assign(response="x")}):
        assert "outlook" not in text_of(tmp_path, material, outlook | other)

    assert documented(slide_facts) == {"cover", *json.loads((tmp_path / "facts.json").read_text())}


@pytest.mark.parametrize(
    ("columns", "block", "words"),
    [
        (
            {"y": [3, 1, 2]},
            {"models": {"2020": "y ~ trend()"}, "baselines": []},
            ["too short to test", "cannot be tested", "AICc is undefined"],
        ),
        (
            {"y": 2 * TIME + 1, "x": TIME},
            {"models": {"exact": "y ~ x"}, "scenarios": {"2030": {"x": 4}}, "criterion": "sigma"},
            ["**2030** (x at 4): 9.000 Mt in 2021", "ranked by sigma"],
        ),
        (
            {"y": NOISE, "x": np.where(TIME < 27, TIME % 7, np.nan)},
            {"select": "y ~ x", "criterion": "bic"},
            ["1 candidate term can", "predictor that ends before 2019"],
        ),
        (
            {"y": 50 + np.cumsum(NOISE)},
            {"models": {"1.10": "y ~ arima(0, 1, 0)"}, "baselines": []},
            ["**1.10** forecasts", "with ARIMA(0,1,0) errors", "Ljung–Box"],
        ),
    ],
    ids=["three rows", "an exact fit", "nothing selected", "no least squares"],
)
def test_a_study_with_little_in_it(tmp_path, columns, block, words):
    text = slides(tmp_path, columns, **block)
    assert [phrase for phrase in words if phrase not in text] == []


def test_each_criterion_says_what_it_is_measured_on(tmp_path):
    """A model of growth explains nearly all of the level, and little of the growth."""
    y = 5000 * np.exp(np.cumsum(0.04 + 0.02 * NOISE))
    block = {"models": {"level": "log(y) ~ trend()"}, "select": "diff(log(y)) ~ x", "twins": False}
    columns = {"y": y, "x": NOISE + TIME % 7}
    material = material_of(tmp_path, columns, unit="kt", **block)
    text, best = text_of(tmp_path, material), material["criteria"].iloc[0]
    assert "| Model | k | sigma (kt) | root CV (kt) | AIC |" in text
    assert f"| {best['sigma']:.0f} | {best['cv'] ** 0.5:.0f} |" in text
    assert f"{best['adj_r2']:.3f}" not in text
    assert "in logs, where 0.01 is about 1%. [x]{.mono} is in kt" in text

    text = text_of(tmp_path, material_of(tmp_path, columns, criterion="adj_r2", **block))
    assert "| k | adjusted R² of y |" in text
    assert "| Terms | adjusted R² of diff(log(y)) |" in text
    assert "do not compare with the earlier ranking, of [y]" in text


@pytest.mark.parametrize("frequency", ["Y", "M"])
def test_only_data_within_years_hears_of_the_calendar(tmp_path, frequency):
    y, models = 50 + np.cumsum(NOISE), {"walk": "y ~ arima(0, 1, 0)"}
    text = text_of(tmp_path, material_of(tmp_path, {"y": y}, freq=frequency, models=models))
    said = set(re.findall("easter|season|holiday|fourier|month", text.lower()))
    assert len(said) == {"Y": 0, "M": 5}[frequency]
    assert "twin" not in text
