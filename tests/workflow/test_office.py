"""One small study with hostile text: its notebook, and its files for the office."""

import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from helpers import co2cast, office_text
from small_study import create, planned

from co2cast import api

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("office")]

TEXT = '=1+1 """\n# %%\nraise SystemExit {{< env HOME >}}'
KEYS = {
    "title": TEXT,
    "data.files": [{"path": "my data.csv", "licence": "CC0-1.0"}],
    "data.units": {"co2": "Mt"},
    "regression.twins": False,
    "outlook.origins": [2013],
    "outlook.total": True,
    "outlook.targets": [{"name": TEXT, "country": "NOR", "year": 2022, "level": 450}],
}
FILES = ["notebook.ipynb", "outlook/slides.pptx", "outlook/tables.xlsx", "regression/tables.xlsx"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = create(tmp_path_factory.mktemp("office"), KEYS)
    paths = [f"results/small/{name}" for name in FILES]
    made = co2cast(folder, "run", *paths).partition("Made:")[2].split()
    assert set(paths) <= set(made)
    return folder


def test_the_notebook_finds_the_studys_numbers(folder):
    cells = json.loads((folder / "results/small/notebook.ipynb").read_text())["cells"]
    checks = [cell for cell in cells if "study.agrees(" in "".join(cell["source"])]
    said = "".join(line for cell in checks for line in cell["outputs"][-1]["data"]["text/plain"])
    assert (len(checks), said.count("True"), said.count("False")) == (3, 11, 0)
    assert repr(TEXT) in (folder / "results/small/notebook.py").read_text()


def test_a_changed_key_does_not_agree(folder, monkeypatch):
    monkeypatch.chdir(folder / "results/small")
    study = api.open_study("small", country="CIV")
    deck = study.deck(lag=2, test_years=3, years=[1990, 2007], priors={"g": 2})
    assert study.agrees("deck", deck, "years", "rolling").tolist() == [True, False]
    with pytest.raises(api.InputError, match="no results/other/"):
        api.open_study("other")


def test_the_workbook_holds_the_tables_with_their_unit_and_licence(folder):
    part = folder / "results/small/outlook"
    book = openpyxl.load_workbook(part / "tables.xlsx")
    assert book.sheetnames[:4] == ["Contents", "forecast", "history", "targets"]
    contents = {row[0]: row for row in book["Contents"].values}
    assert (contents["forecast"][2], contents["my data.csv"][2]) == ("Mt", "CC0-1.0")
    assert book["targets"]["C2"].value == TEXT
    ours = pd.read_excel(part / "tables.xlsx", "forecast").query("country == 'NOR'")
    theirs = pd.read_csv(part / "forecast.csv").query("country == 'NOR' and model == 'pooled'")
    columns = ["period", "q0.025", "q0.5", "mean"]
    assert ours[columns].to_numpy() == pytest.approx(theirs[columns].to_numpy(), rel=1e-14)


def test_the_slides_keep_text_as_text_and_name_no_folder_or_time(folder):
    file = folder / "results/small/outlook/slides.pptx"
    assert "raise SystemExit {{< env HOME >}}" in office_text(file)
    with zipfile.ZipFile(file) as packed:
        assert {each.date_time[0] for each in packed.infolist()} == {1980}
        assert [name for name in packed.namelist() if b"/tmp/" in packed.read(name)] == []


def test_the_key_adds_powerpoint_and_the_target_every_notebook(folder):
    assert "render_outlook" not in planned(folder)  # or an outlook alone would need Quarto
    jobs = planned(folder, "all", "notebook", "--config", "slides={powerpoint: true}")
    assert {"render_deck_powerpoint", "render_outlook", "notebook"} <= jobs
    assert not jobs & {"workbook_outlook", "workbook_deck", "execute_notebook"}
