"""The shipped studies on real data, from the checkout and from each kind of installation."""

import json
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import REFERENCE, ROOT, co2cast, pdf_text, shell
from pypdf import PdfReader
from small_study import assert_same, create, on_slurm, results

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("shipped")]

SLIDES = [f"{s}/{p}/slides.pdf" for s in ("wdi-2022", "bundled") for p in ("deck", "regression")]


def slides_config(**keys):
    return "--config", f"slides={json.dumps({'strict': True, **keys})}"


@pytest.fixture(scope="module")
def shipped(tmp_path_factory, real_data):
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX with beamer")
    folder = tmp_path_factory.mktemp("shipped")
    (folder / "data/raw").mkdir(parents=True)
    shutil.copy(real_data / "wdi-2022-04/us_alldata.csv", folder / "data/raw")
    co2cast(folder, "run", "all", "notebook", *slides_config(engine="beamer"))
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
    assert "apooledBayesianmodel" in pdf_text(shipped / "results" / SLIDES[2]).replace(" ", "")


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
        assert "Beamer" in beamer.metadata.creator
        assert "Typst" in typst.metadata.creator
        assert len(beamer.pages) == len(typst.pages)


def install(folder, source):
    shell(sys.executable, "-m", "venv", folder)
    pip = [folder / "bin/pip", "install", "--quiet", "--no-compile"]
    shell(*pip, "--constraint", ROOT / "requirements.txt", source)
    return folder / "bin/co2cast"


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


def test_installed_from_git_the_starter_config_runs(tmp_path):
    command = install(tmp_path / "environment", f"git+{ROOT.as_uri()}")
    folder = tmp_path / "étude 1"
    folder.mkdir()
    shell(command, "init", cwd=folder)
    output = shell(command, "run", *slides_config(revealjs=True), cwd=folder)
    made = [Path(line.strip()).name for line in output.partition("Made:")[2].split()]
    assert made == ["slides.html", "slides.pdf", "report.html", "slides.html", "slides.pdf"]


def test_the_conda_environment_runs_plain_snakemake(tmp_path):
    if not shutil.which("micromamba"):
        pytest.skip("needs micromamba")
    checkout, prefix = tmp_path / "checkout", tmp_path / "environment"
    shell("git", "clone", ROOT, checkout)
    env = os.environ | {"PIP_COMPILE": "0"}
    shell(
        "micromamba", "create", "-y", "-p", prefix, "-f", "environment.yml", cwd=checkout, env=env
    )
    create(checkout, without=["deck", "outlook"])
    shell("micromamba", "run", "-p", prefix, "snakemake", cwd=checkout)
    assert "Côte d'Ivoire" in pdf_text(checkout / "results/small/regression/slides.pdf")
