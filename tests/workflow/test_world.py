"""The study `world`, built from the real files and held against them."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, co2cast, write_config
from pypdf import PdfReader

from co2cast.config.load import read_yaml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("world")]


@pytest.fixture(scope="module")
def world(tmp_path_factory, real_data):
    folder = tmp_path_factory.mktemp("world")
    for files in ("gcb", "drivers", "estimates", "climate", "projections", "formats", "map"):
        shutil.copytree(real_data / files, folder / "data/raw", dirs_exist_ok=True)
        (folder / "data/raw").chmod(0o755)
    study = read_yaml(ROOT / "config.yaml")["studies"]["world"]
    study["outlook"] |= {"origins": [2014], "models": ["pooled", "naive"]}  # a shorter backtest
    write_config(folder, {"studies": {"world": study}})
    said = co2cast(folder, "run", "world")
    assert "Made:\n  results/world/outlook/report.html" in said
    return folder / "results/world/outlook"


def test_the_world_is_the_publishers_and_its_parts_add_up(world, real_data):
    raw = pd.read_csv(real_data / "gcb/GCB2025v15_MtCO2_flat.csv")
    theirs = raw[raw["ISO 3166-1 alpha-3"] == "WLD"].set_index("Year")["Total"].loc[1960:]
    ours = pd.read_csv(world / "group_history.csv").query("group == 'World'").set_index("period")
    np.testing.assert_allclose(ours["value"].loc[1960:], theirs, rtol=1e-5)

    total = pd.read_csv(world / "group_forecast.csv").query("group == 'World'")
    fuels = pd.read_csv(world / "components.csv").query("country == 'World'")
    series = pd.read_csv(world / "forecast.csv").query("model == 'pooled'")
    assert total["period"].tolist() == list(range(2025, 2051))
    np.testing.assert_allclose(fuels.groupby("period")["mean"].sum(), total["mean"])
    np.testing.assert_allclose(series.groupby("period")["mean"].sum(), total["mean"], rtol=1e-5)


def test_the_continents_and_international_transport_make_the_world_which_has_a_map(world):
    latest = pd.read_csv(world / "series.csv", index_col="country")["latest"]
    continents = ["Africa", "Asia", "Europe", "North America", "South America", "Oceania"]
    assert latest[[*continents, "XIS", "XIA"]].sum() == pytest.approx(38598.6, abs=0.1)
    assert "Borders: Natural Earth" in (world / "report.html").read_text(encoding="utf-8")


def test_the_running_years_grow_as_their_estimates_do(world, real_data):
    ours = pd.read_csv(world / "group_forecast.csv").query("group == 'World'").set_index("period")
    assert ours["basis"].loc[:2027].tolist() == ["estimate", "estimate", "forecast"]
    theirs = pd.read_csv(real_data / "estimates/GCB2026_Projections.csv", index_col=0).sum(axis=1)
    growth = ours.loc[2026, "q0.5"] / 38598.6
    assert growth == pytest.approx(theirs[2026] / theirs[2024], abs=0.004)


def test_the_other_gases_are_edgars_and_no_path_spoils_their_means(world):
    past = pd.read_csv(world / "gas_history.csv").query("country == 'World' and period == 2023")
    wanted = {"co2": 38094, "ch4": 10001.1, "n2o": 2486.9, "fgas": 1451.0, "All": 52033}
    assert dict(past[["gas", "value"]].to_numpy()) == pytest.approx(wanted, rel=1e-4)
    coming = pd.read_csv(world / "gases.csv").query("country == 'World'")
    assert coming["mean"].between(coming["q0.25"], coming["q0.75"]).all()


def test_every_scenario_ends_cooler_than_the_baseline(world):
    warming = pd.read_csv(world / "warming.csv").query("period == 2050").set_index("scenario")
    assert (warming["mean"].drop("baseline") < warming.at["baseline", "mean"]).tolist() == [
        True
    ] * 3


def test_170_gigatonnes_last_about_four_years(world):
    budgets = pd.read_csv(world / "budgets.csv", index_col="warming")
    assert budgets.loc[1.5, "q0.5"] in (2029, 2030)


def test_the_documents_can_be_sent(world):
    assert (world / "report.html").stat().st_size < 8e6
    assert [len(PdfReader(brief).pages) for brief in world.glob("briefs/*.pdf")] == [2] * 5
