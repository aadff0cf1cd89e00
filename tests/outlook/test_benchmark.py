"""The scores that docs/evidence.md reports, on real panels."""

import importlib

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE, ROOT
from outlook_tools import backtest_of, model, panel_of

from co2cast.outlook.evaluation.scores import on_logs, score_table
from co2cast.outlook.forecast.run import run_model

ORIGINS = list(range(1991, 2010, 2))
PEERS = pd.read_csv(REFERENCE / "outlook_peers.csv", index_col="model")
WORLD_PEERS = pd.read_csv(REFERENCE / "world_peers.csv", index_col="model")
SCORES = ["crps", "coverage_80", "coverage_95"]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def panel(bundled):
    """The benchmark's 180 countries: the bundled ones that are positive in every year."""
    return bundled.loc[:, (bundled > 0).all()]


def backtests(name, panel):
    return backtest_of(model(name), panel_of(panel), ORIGINS, 10, 4444)


def peer_cases(name, panel):
    return on_logs(backtests(name, panel)["backtest"])


@pytest.fixture(scope="module")
def theta(panel):
    return peer_cases("auto_theta", panel)


@pytest.fixture(scope="module")
def world(real_data):
    """The module benchmarks/world.py, which reads the same folder of real data."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        return importlib.import_module("benchmarks.world")


def test_the_bundled_table_holds_the_benchmark(panel, real_data):
    table = pd.read_csv(real_data / "benchmark_panel.csv")
    np.testing.assert_array_equal(panel, table.pivot(index="year", columns="country", values="co2"))


@pytest.mark.parametrize(("peer", "name"), [("naive", "Naive"), ("drift", "RWD")])
def test_quick_peers_match_the_reference(panel, peer, name):
    scores = score_table(peer_cases(peer, panel))
    np.testing.assert_allclose(scores.loc[0, SCORES].tolist(), PEERS.loc[name, SCORES], rtol=0.01)


def test_the_best_peer_matches_the_reference(theta):
    scores = score_table(theta).loc[0, SCORES].tolist()
    np.testing.assert_allclose(scores, PEERS.loc["AutoTheta", SCORES], rtol=0.01)


def test_pooled_beats_the_best_peer_and_is_calibrated(panel, theta):
    made = backtests("pooled", panel)
    cases = on_logs(made["backtest"])
    overall = score_table(cases).iloc[0]
    assert overall["cases"] == 18_000
    assert overall["crps"] <= 0.86 * PEERS["crps"].min()
    assert overall["crps"] <= 1.01 * 0.1423  # gains by tonnes may cost 1% here, and no more
    assert overall["coverage_80"] == pytest.approx(0.80, abs=0.03)
    assert overall["coverage_95"] == pytest.approx(0.95, abs=0.03)
    assert all(score_table(cases, ["horizon"])["crps"] < score_table(theta, ["horizon"])["crps"])
    total = on_logs(made["group_backtest"].rename(columns={"group": "country"}))
    assert 0.7 <= score_table(total).loc[0, "coverage_80"] <= 0.95


def test_ten_year_budgets_are_calibrated(panel):
    ranks = []
    for origin in (1991, 1997, 2003, 2009):
        spent = panel[str(origin + 1) : str(origin + 10)].sum()
        paths = run_model(model("pooled"), panel_of(panel).as_of(origin), 10, 4444).paths
        ranks += list(np.mean(paths.sum(axis=2) < spent.sort_index().to_numpy(), axis=0))
    distance = np.abs(np.array(ranks) - 0.5)
    assert np.mean(distance < 0.4) == pytest.approx(0.80, abs=0.05)
    assert np.mean(distance < 0.475) == pytest.approx(0.95, abs=0.03)


def test_the_world_benchmark_scores_a_peer_as_the_reference_does(world):
    scores = pd.Series(world.TRIALS["world"].scores("naive"))
    np.testing.assert_allclose(scores[WORLD_PEERS.columns], WORLD_PEERS.loc["naive"], atol=1e-4)


def test_pooled_wins_where_the_tonnes_are(world):
    scores = world.TRIALS["world"].scores("pooled")
    assert world.misses(scores) == []
    assert min(scores["china_80"], scores["brics_80"]) >= 0.7
    assert all(pd.Series(scores)[WORLD_PEERS.columns] < WORLD_PEERS.min())


def test_pooled_holds_15_to_26_years_ahead(world):
    ours, naive = (world.TRIALS["long"].scores(name) for name in ("pooled", "naive"))
    assert ours["equal"] <= 0.64 * naive["equal"]
    assert 0.76 <= ours["coverage_80"] <= 0.88
    assert 0.76 <= ours["largest_80"] <= 0.88


def test_states_that_move_together_get_intervals_that_hold(real_data):
    table = pd.read_excel(real_data / "formats" / "eia-states.xlsx", header=4, index_col=0)
    states = table.loc[:"Wyoming", range(1970, 2022)].T.astype(float)
    states.index = pd.period_range("1970", "2021", freq="Y", name="period")
    made = backtest_of(model("pooled"), panel_of(states), "auto", 10, 4444)
    overall = score_table(on_logs(made["backtest"])).iloc[0]
    assert overall["cases"] == 51 * 100
    assert 0.76 <= overall["coverage_80"] <= 0.85
