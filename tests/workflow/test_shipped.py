"""The shipped studies on real data, from the checkout and from a wheel."""

import json
import shutil
import sys

import pandas as pd
import pytest
from helpers import REFERENCE, ROOT, co2cast, pdf_text, shell
from installing import install, slides_config
from pypdf import PdfReader
from small_study import assert_same, create, on_slurm, results

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("shipped")]

SLIDES = [f"{s}/{p}/slides.pdf" for s in ("wdi-2022", "bundled") for p in ("deck", "regression")]


@pytest.fixture(scope="module")
def shipped(tmp_path_factory, real_data):
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX with beamer")
    folder = tmp_path_factory.mktemp("shipped")
    (folder / "data/raw").mkdir(parents=True)
    shutil.copy(real_data / "wdi-2022-04/us_alldata.csv", folder / "data/raw")
    co2cast(folder, "run", "all", "results/walkthrough.ipynb", *slides_config(engine="beamer"))
    return folder


def test_the_clean_table_is_the_authors(shipped, real_data):
    theirs = pd.read_csv(real_data / "wdi-2022-04/us_df.csv").dropna(subset="year")
    ours = pd.read_csv(shipped / "results/wdi-2022/data/clean.csv").drop(columns="country")
    ours = ours.rename(columns={"period": "year"})
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-13)


@pytest.mark.parametrize("design", ["basic", "lagged"])
def test_the_tables_hold_the_published_numbers(shipped, design):
    def table(name):
        rows = pd.read_csv(shipped / f"results/wdi-2022/deck/{name}.csv")
        return rows[rows["design"] == design]

    expected = json.loads((REFERENCE / "deck.json").read_text())[design]
    run = expected["original_r_run"]
    errors = table("error_study").iloc[0]
    assert errors["replicates"] == run["error_study"]["replicates"]
    assert errors["ols_mse"] == pytest.approx(expected["exact"]["ols_mse"], rel=1e-6)
    exact = table("inclusion").query("method == 'published'").set_index("variable")["exact"]
    assert exact.to_dict() == pytest.approx(expected["exact"]["inclusion"], abs=1e-5)
    for row in table("coefficients").query("method == 'published'").itertuples():
        theirs = run["coefficient_quantiles_025_50_975"][row.variable]
        within = 0.055 * (theirs[2] - theirs[0])  # 4 standard errors of a difference of two runs
        assert [row.lower, row.median, row.upper] == pytest.approx(theirs, abs=within)
    assert table("diagnostics")["rhat"].max() < 1.01


def test_the_conclusions_follow_from_the_numbers(shipped):
    text = pdf_text(shipped / "results/wdi-2022/deck/slides.pdf").replace(" ", "")
    for phrase in [
        "Bayes beats OLS in both designs",
        "neither is clearly better",
        "Bayes wins 16 of 30 origins",
        "8 of 21 and 8 of 11",
        "changes source in 1990",
        "from 0.33 to 0.97",
    ]:
        assert phrase.replace(" ", "") in text
    assert "modelpooledbeats" in pdf_text(shipped / "results" / SLIDES[2]).replace(" ", "")


def test_the_notebook_is_executed(shipped):
    cells = json.loads((shipped / "results/walkthrough.ipynb").read_text())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert any(cell["outputs"] for cell in code)


def test_snakemakes_report_has_captions(shipped):
    co2cast(shipped, "run", "--report", "report.html", *slides_config(engine="beamer"))
    assert "spread of their difference" in (shipped / "report.html").read_text()


def test_typst_renders_the_same_slides_without_faults(shipped, tmp_path):
    folder = shutil.copytree(shipped, tmp_path / "copy")
    co2cast(folder, "run", *slides_config(engine="typst"))
    for file in SLIDES:
        beamer, typst = (PdfReader(place / "results" / file) for place in (shipped, folder))
        assert "pdfTeX" in beamer.metadata.producer
        assert "Typst" in typst.metadata.creator
        assert len(beamer.pages) == len(typst.pages)


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "my énvironment"
    shell(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder.parent, ROOT)
    return install(folder, next(folder.parent.glob("*.whl")))


def installed_files(command):
    files = command.parents[1].glob("lib/*/site-packages/co2cast/**/*")
    return {f: f.stat().st_mtime_ns for f in files if f.is_file() and f.suffix != ".pyc"}


def test_the_wheel_builds_the_checkouts_bytes_in_an_empty_folder(from_wheel, shipped, tmp_path):
    before = installed_files(from_wheel)
    output = shell(from_wheel, "run", *slides_config(engine="beamer"), cwd=tmp_path)
    assert "results/bundled/outlook/report.html" in output
    theirs = {name: content for name, content in results(shipped).items() if "/bundled/" in name}
    assert_same(results(tmp_path), theirs)
    assert before
    assert installed_files(from_wheel) == before


def test_the_wheel_submits_to_slurm(from_wheel, tmp_path):
    _, jobs = on_slurm(create(tmp_path), "results/small/data/clean.csv", command=from_wheel)
    assert list(jobs["STATE"]) == ["COMPLETED"]
    assert len(pd.read_csv(tmp_path / "results/small/data/clean.csv")) == 90
