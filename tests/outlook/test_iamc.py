"""Our forecast as an IAMC table, and the rules on projections, run by the real command."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from helpers import co2cast, write_config
from installing import uv
from outlook_tools import panel_of

from co2cast.models.forecast import QUANTILE_COLUMNS
from co2cast.outlook.projections.iamc import iamc_table
from co2cast.tables import read_table

shares_a_build = pytest.mark.xdist_group("projections")

OUT = "results/mine/outlook"
THEIRS = "country,scenario,2015,2018,2022\nFrance,Low,100,90,80\nPoland,Low,100,95,90\n"
OUTLOOK = {
    "horizon": 4,
    "origins": [],
    "models": ["pooled"],
    "scenarios": {"cut": {"emissions": [{"country": "POL", "year": 2023, "level": 100}]}},
    "projections": [{"path": "theirs.csv", "name": "Theirs", "base_year": 2015}],
}
PYAM = """
import json, sys, pyam
table = pyam.IamDataFrame(sys.argv[1]).filter(variable="Emissions|CO2")
gap = table.check_aggregate_region("Emissions|CO2", "Total")
rows = table.convert_unit("Mt CO2/yr", "kt CO2/yr").filter(region="POL", year=2023).data
print(json.dumps([gap is None, dict(zip(rows["scenario"], rows["value"]))]))
"""


@pytest.mark.parametrize(
    ("name", "unit", "variable", "written", "factor"),
    [
        ("", "kt CO2", "Emissions|CO2", "Mt CO2/yr", 1e-3),
        (
            "Fossil CO2 emissions",
            "Mt C",
            "Emissions|CO2|Energy and Industrial Processes",
            "Mt CO2/yr",
            3.664,
        ),
        ("Coal", "Mt CO2", "Emissions|CO2|Coal", "Mt CO2/yr", 1),
        ("Total GHG", "Gt CO2e", "Emissions|GHG", "Mt CO2-equiv/yr", 1e3),
        ("CH4", "kt CH4", "Emissions|CH4", "Mt CH4/yr", 1e-3),
        ("Solar", "TWh", "Solar", "TWh", 1),
    ],
)
def test_the_variable_and_the_unit_are_the_iamcs(walks, name, unit, variable, written, factor):
    panel = panel_of(walks(2), unit=unit)
    panel = replace(panel, source=replace(panel.source, about=panel.source.about.assign(name=name)))
    row = {"period": "2020", "mean": 7.0} | {q: 100 * float(q[1:]) for q in QUANTILE_COLUMNS}
    tables = {
        "forecast": pd.DataFrame([row | {"country": "s00", "model": m} for m in ("a", "b")]),
        "group_forecast": pd.DataFrame([row | {"group": "Total", "model": "a"}]),
        "scenarios": pd.DataFrame(
            [row | {"country": "s00", "scenario": s} for s in ("baseline", "x")]
        ),
    }
    table = iamc_table(tables, panel, "a")
    assert list(table) == ["Model", "Scenario", "Region", "Variable", "Unit", "2020"]
    assert set(table["Unit"]) == {written}
    values = table.set_index(["Scenario", "Region", "Variable"], verify_integrity=True)["2020"]
    assert len(values) == 3 * 6
    assert values["baseline", "Total", variable] == pytest.approx(7 * factor)
    assert values["x", "s00", f"{variable}|97.5th Percentile"] == pytest.approx(97.5 * factor)


def run(folder, outlook, **options):
    data = {"files": ["co2.csv"], "indicator": "co2", "units": {"co2": "Mt CO2"}}
    write_config(folder, {"studies": {"mine": {"data": data, "outlook": outlook}}})
    return co2cast(folder, "run", "--cores", 1, f"{OUT}/iamc.csv", **options)


@pytest.fixture(scope="module")
def built(tmp_path_factory, bundled):
    folder = tmp_path_factory.mktemp("projections")
    bundled.loc["1980":, ["FRA", "KEN", "POL"]].rename_axis("year").to_csv(folder / "co2.csv")
    (folder / "theirs.csv").write_text(THEIRS)
    run(folder, OUTLOOK)
    return folder


@pytest.mark.slow
@shares_a_build
def test_the_workflow_compares_and_scores(built, bundled):
    table = read_table(built / OUT / "projections.csv").set_index("country")
    assert table.at["FRA", "value"] == pytest.approx(0.8 * bundled.at["2015", "FRA"])
    assert table["probability_below"].between(0, 1).all()
    assert list(read_table(built / OUT / "projection_scores.csv")["country"]) == [
        "All",
        "FRA",
        "POL",
    ]


@pytest.mark.slow
@shares_a_build
def test_a_fault_changes_no_result(built, tmp_path):
    folder = Path(shutil.copytree(built, tmp_path / "copy"))
    before = {file: file.read_bytes() for file in folder.glob("results/**/*.csv")}
    (folder / "theirs.csv").write_text(THEIRS.replace("Poland", "Polnad"))
    assert "Did you mean 'Poland'?" in run(folder, OUTLOOK, succeeds=False)
    assert {file: file.read_bytes() for file in folder.glob("results/**/*.csv")} == before


@pytest.mark.slow
@shares_a_build
def test_pyam_loads_the_export(built):
    """pyam is large and pins SQLAlchemy, so it gets an environment of its own."""
    packages = ["--with", "pyam-iamc==3.3.0,ixmp4==0.14.0,pandas==2.3.3,sqlalchemy<2.1"]
    python = ["--isolated", "--no-project", "--python", sys.executable, *packages, "python"]
    shown = uv("run", *python, "-c", PYAM, built / OUT / "iamc.csv")
    adds_up, found = json.loads(shown.splitlines()[-1])
    ours = read_table(built / OUT / "scenarios.csv").query("country == 'POL' and period == '2023'")
    assert adds_up
    assert found == pytest.approx(dict(zip(ours["scenario"], 1e3 * ours["mean"], strict=True)))
    assert found["cut"] == pytest.approx(100_000)
