"""The outlook's rules, run by the real command."""

import contextlib
import json
import re
import shutil
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from helpers import co2cast, write_config
from report_tools import shapes_in

from co2cast import api
from co2cast.api.outlook import NEWEST
from co2cast.config.outlook import Outlook
from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.tables import read_table, to_csv_text

pytestmark = pytest.mark.slow
shares_a_build = pytest.mark.xdist_group("outlook")

REPORT = "results/mine/outlook/report.html"
OUTLOOK = {
    "horizon": 6,
    "origins": [2005, 2010, 2017],
    "models": ["pooled", "naive", "mine.py:flat"],
    "groups": {"Pair": ["kenya", "FRA"]},
    "targets": [{"country": "pair", "year": 2030, "cut_percent": "40%", "base_year": 1990}],
    "components": ["coal"],
    "estimates": ["early.csv"],
    "gases": ["ch4"],
    "projections": [{"path": "theirs.csv", "base_year": 2015}],
    "scenarios": {"slow": {"gdp_growth": {"KEN": 1}}, "same": {}},
    "carbon_budget": {
        "budgets": {2: 9},
        "first_year": 2020,
        "land_use": "land",
        "net_fossil": "net",
    },
}
GROUPS = OUTLOOK["groups"] | {"Alone": ["POL"]}
UNITS = dict.fromkeys(["co2", "coal"], "Mt CO2") | {
    "pop": "people",
    "gdp": "2010 US$",
    "ch4": "Mt CH4",
}
STUDY = {
    "releases": [{"path": "old.csv"}, {"path": "co2.csv", "name": NEWEST}],
    "data": {"units": UNITS},
}

SPLIT = {"split", "split_history", "scenarios/split"}  # an inventory has them, in its own test

MINE = """
import numpy as np
from sizes import STEP

def flat(past, horizon, rng):
    last = past.response.iloc[-1].to_numpy()
    steps = rng.normal(0, STEP, (1000, len(last), horizon)).cumsum(axis=2)
    return last[:, None] * np.exp(steps)
"""


def run(folder, outlook, seed=4444, study=STUDY, **options):
    write_config(folder, {"seed": seed, "studies": {"mine": study | {"outlook": outlook}}})
    return co2cast(folder, "run", "--cores", 1, REPORT, **options)


def prepare(folder, bundled):
    """Write a small world in which every table has rows: two releases, estimates and a model."""
    folder.mkdir(exist_ok=True)
    co2 = bundled.loc["1980":, ["FRA", "KEN", "POL"]].rename_axis(index="year", columns="country")
    co2 = co2.assign(WLD=co2.sum(axis=1), NAM=bundled["NAM"]["2017":] / 1e4)
    table, rng = co2.stack().to_frame("co2"), np.random.default_rng(0)
    sizes = {
        "ch4": 0.01,
        "coal": 0.4,
        "pop": 2e5,
        "gdp": 5e9,
        "solar": 0.01,
        "net": 9.8e-4,
        "land": 1e-4,
    }
    for name, size in sizes.items():
        table[name] = size * table["co2"] * rng.uniform(0.97, 1.03, len(table))
    table["growth"] = rng.normal(2, 1, len(table))
    table.to_csv(folder / "co2.csv")
    (1.01 * table[:"2017"]).to_csv(folder / "old.csv")
    (folder / "early.csv").write_text("country,year,value\nKEN,2019,10\nKEN,2020,9.5\n")
    (folder / "theirs.csv").write_text(
        "country,year,value\nKEN,2015,10\nKEN,2017,11\nKEN,2019,12\nKEN,2022,14\n"
    )
    (folder / "pledges.csv").write_text("country,year,kind\nKEN,2022,peak\n")
    shapes_in(folder)
    for name, source in {"mine.py": MINE, "sizes.py": "STEP = 0.05"}.items():
        (folder / name).write_text(source)
    return folder


def assert_as_from_nothing(folder, outlook, seed=4444, study=STUDY):
    """Hold every table in a folder against the API's, which starts from nothing."""
    with contextlib.chdir(folder):
        table, old = (pd.read_csv(f, float_precision="round_trip") for f in ("co2.csv", "old.csv"))
        keys = {"data": study["data"], "response": study.get("response", "co2"), "seed": seed}
        made = api.outlook(table, releases={"old.csv": old}, **keys, **outlook)
    assert_same_tables(folder, made)
    return made


def assert_same_tables(folder, made):
    top = (folder / REPORT).parent
    files = {str(path.relative_to(top).with_suffix("")): path for path in top.rglob("*.[cp][sa]*")}
    assert set(made.tables) == set(files)
    for name, path in files.items():
        text = path.read_text() if path.suffix == ".csv" else to_csv_text(read_table(path))
        assert to_csv_text(made.tables[name]) == text, name


def contents(folder):
    return {
        path.name: path.read_bytes()
        for path in (folder / REPORT).parent.glob("*.*")
        if path.stem != "provenance"
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory, bundled):
    folder = prepare(tmp_path_factory.mktemp("outlook"), bundled)
    run(folder, OUTLOOK)
    return folder


@shares_a_build
def test_the_tables_have_their_columns_and_agree(built, bundled):
    folder = (built / REPORT).parent
    backtest, forecast, scores, sums = (
        read_table(folder / name)
        for name in ("backtest.parquet", "forecast.csv", "scores.csv", "group_backtest.csv")
    )
    keys = ["country", "model", "origin", "horizon", "period", "actual"]
    assert list(backtest) == keys + QUANTILE_COLUMNS
    assert list(forecast) == ["country", "model", "period", *QUANTILE_COLUMNS, "mean", "basis"]
    assert list(scores)[:5] == ["model", "horizon", "crps", "coverage_80", "coverage_95"]
    assert len(backtest) == 3 * 3 * (6 + 6 + 2)
    assert len(forecast) == 3 * 3 * 6
    assert backtest["actual"].tolist() == [
        bundled.loc[row.period, row.country] for row in backtest.itertuples()
    ]
    held = backtest["actual"].between(backtest["q0.1"], backtest["q0.9"])
    expected = held.groupby([backtest["model"], backtest["horizon"]], sort=False).mean()
    np.testing.assert_allclose(scores["coverage_80"], expected)
    pair = sums[sums["group"] == "Pair"]
    np.testing.assert_allclose(pair["actual"], bundled[["FRA", "KEN"]].sum(axis=1)[pair["period"]])
    limit = pd.read_csv(folder / "targets.csv")["limit"].item()
    assert limit == pytest.approx(0.6 * bundled.loc["1990", ["FRA", "KEN"]].sum())


@shares_a_build
def test_the_api_gives_every_table_of_the_workflow(built):
    made = assert_as_from_nothing(built, OUTLOOK)
    assert {name for name, table in made.tables.items() if table.empty} == SPLIT
    assert set(made.group_forecast["model"]) == {"pooled", "flat"}
    assert set(made.group_scores["model"]) == {"pooled", "naive", "flat"}


OWN_DATA = {"split", "warming"}  # they need files of their own, and their tests change them
# Changes that must make every job that depends on the panel run again.
AFRESH = [
    *({"revisions": "none"}, {"estimates": []}, {"years": [1990, None]}, {"population": None}),
    *({"gdp": None}, {"gdp_growth": "growth"}, {"clean_power": ["solar"]}, {"gwp": "AR6GWP100"}),
    *({"kind": "amount"}, {"total": True}, {"members": ["KEN"]}, {"empty_is_zero": ["NAM"]}),
    *({"lone_zeros": "value"}, {"exclude": ["WLD"]}, {"groups": dict(reversed(GROUPS.items()))}),
]
# Changes of the other keys, made one after the other.
CHAINS = [
    [
        *({"models": ["mine.py:flat", "naive"]}, {"models": ["naive", "mine.py:flat"]}),
        *({"models": ["mine.py:flat"]}, {"horizon": 10}, {"until": 2025}, {"origins": [2012]}),
        *({"shards": 2}, {"rest": "Oil and gas"}, {"components": []}),
    ],
    [
        *({"targets": [{"peak_by": 2031}]}, {"briefs": ["KEN"]}, {"gases": []}),
        *({"scenarios": dict(reversed(OUTLOOK["scenarios"].items()))}, {"scenarios": {}}),
        *({"projections": []}, {"population_projection": "pop"}, {"pledges": "pledges.csv"}),
        *({"carbon_budget": None}, {"map": {"shapes": "squares.shp", "names": "squares.dbf"}}),
    ],
]


def test_every_key_is_changed_below():
    changed = {key for change in chain(AFRESH, *CHAINS) for key in change}
    assert changed == set(Outlook.model_fields) - OWN_DATA


@pytest.mark.xdist_group("keys")  # a group starts early
@pytest.mark.parametrize("changes", CHAINS)
def test_changing_a_key_gives_what_a_run_from_nothing_gives(tmp_path, bundled, changes):
    again, fresh = prepare(tmp_path / "again", bundled), prepare(tmp_path / "fresh", bundled)
    run(again, outlook := OUTLOOK | {"origins": [2010], "models": ["mine.py:flat"]})
    for change in changes:
        run(again, outlook := outlook | change)
        assert_as_from_nothing(again, outlook)
    run(fresh, outlook)
    assert contents(again) == contents(fresh)


@shares_a_build
def test_a_key_that_shapes_the_panel_or_the_draws_leaves_no_job_done(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    run(tmp_path, outlook := OUTLOOK | {"groups": GROUPS})
    jobs = {path.stem for path in tmp_path.glob("logs/mine/outlook_*")}
    studies = [STUDY | {"outlook": outlook | change} for change in AFRESH]
    studies += [
        STUDY | {"outlook": outlook} | change
        for change in (
            {"data": {"units": UNITS | {"co2": "kt CO2"}}},
            {"data": {"units": UNITS, "aggregates": ["NAM"]}},
            {"response": "coal"},
        )
    ]

    def left_alone(study, seed=4444):
        write_config(tmp_path, {"seed": seed, "studies": {"mine": study}})
        return jobs - set(
            re.findall(r"logs/mine/(\w+)\.log", co2cast(tmp_path, "run", "-n", REPORT))
        )

    left = [left_alone(study) for study in studies]
    assert (
        left[:2] == [{"outlook_read_projections"}] * 2
    )  # it takes neither revisions nor estimates
    assert not any(left[2:])
    no_draws = {"outlook_knowledge", "outlook_panel", "outlook_read_projections"}
    assert left_alone(STUDY | {"outlook": outlook}, seed=1) == no_draws


def test_an_inventory_gives_the_apis_tables_whichever_division_comes_first(tmp_path, bundled):
    cells = bundled.loc["1995":, ["FRA", "KEN", "POL", "DEU"]].rename_axis(index="year")
    cells.columns = pd.MultiIndex.from_product([["Farms", "Homes"], ["Coal", "Oil"]])
    table = cells.stack([0, 1], future_stack=True).rename_axis(["year", "Sector", "Fuel"])
    table = (
        table.rename("co2")
        .reset_index()
        .assign(country="FRA", year=lambda t: t["year"].astype(str))
    )
    table.to_csv(tmp_path / "co2.csv", index=False)
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "sizes.py").write_text("STEP = 0.05")
    data, half = {"units": {"co2": "Mt CO2"}}, {"component": "Oil", "year": 2024, "level": 9}
    outlook = {
        "origins": [2012],
        "models": ["mine.py:flat"],
        "scenarios": {"s": {"emissions": [half]}},
    }
    for split in (["Sector", "Fuel"], ["Fuel", "Sector"]):
        run(tmp_path, outlook | {"split": split}, study={"data": data | {"files": ["co2.csv"]}})
        with contextlib.chdir(tmp_path):
            made = api.outlook(table, data=data, split=split, **outlook)
        assert_same_tables(tmp_path, made)
        assert all(len(made.tables[name]) for name in SPLIT)


@shares_a_build
def test_shards_change_no_byte(built, tmp_path, bundled):
    prepare(tmp_path, bundled)
    run(tmp_path, OUTLOOK | {"shards": 4})  # one of pooled's shards has no origin
    assert contents(tmp_path) == contents(built)


@shares_a_build
def test_a_bad_target_harms_nothing_and_a_new_one_repeats_no_backtest(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    run(tmp_path, OUTLOOK)
    bad = OUTLOOK | {"targets": [{"country": "Kenia", "year": 2030, "level": 1}]}
    assert "Did you mean 'Kenya'?" in run(tmp_path, bad, succeeds=False)
    assert contents(tmp_path) == contents(built)

    shutil.rmtree(tmp_path / "logs")
    run(tmp_path, OUTLOOK | {"targets": [{"country": "Kenya", "year": 2058, "level": 1}]})
    jobs = {path.stem for path in tmp_path.glob("logs/mine/outlook_*")}
    assert "outlook_forecast" in jobs
    assert {job for job in jobs if "model" in job} == {"outlook_model_pooled_last"}


@shares_a_build
def test_editing_a_model_reruns_it_alone_and_its_faults_reach_the_terminal(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    run(tmp_path, OUTLOOK)
    shutil.rmtree(tmp_path / "logs")
    (tmp_path / "sizes.py").write_text("STEP = 0.07")
    run(tmp_path, OUTLOOK)
    jobs = {path.stem for path in tmp_path.glob("logs/mine/outlook_model_*")}
    assert jobs == {f"outlook_model_flat_{turn}" for turn in (0, "releases", "last")}

    (tmp_path / "sizes.py").write_text("STEP = -1")
    (left := tmp_path / ".snakemake/co2cast/mine/outlook/flat/last.partial-1").mkdir()
    said = run(tmp_path, OUTLOOK, succeeds=False)
    assert re.search(r"The model 'flat', at the origin 20\d\d, failed: .*mine.py, line 7", said)
    assert "Traceback" not in said
    assert not left.exists()  # as a job would leave it, if it were killed for its memory


@shares_a_build
def test_the_provenance_holds_the_files_of_a_model(built):
    record = "results/mine/outlook/provenance.json"
    co2cast(built, "run", record)
    inputs = json.loads((built / record).read_text())["inputs"]
    assert [each["file"] for each in inputs] == [
        "co2.csv",
        "old.csv",
        "theirs.csv",
        "early.csv",
        "mine.py",
        "sizes.py",
    ]
