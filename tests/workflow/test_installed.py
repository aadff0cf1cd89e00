"""The other ways to install: from git, and with conda. Both take what is committed."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from helpers import ROOT, pdf_text, shell
from installing import slides_config
from small_study import create

# As a group they start early, where alone they would leave a core idle at the end.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("installed")]


def test_installed_from_git_the_starter_config_runs(tmp_path):
    """The libraries are borrowed from this environment. The wheel's test installs them anew."""
    prefix = tmp_path / "environment"
    shell(sys.executable, "-m", "venv", "--without-pip", prefix)
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
    shell(*pip, "install", "--quiet", "--no-deps", f"git+{ROOT.as_uri()}")
    [packages] = prefix.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    command = prefix / "bin/co2cast"
    folder = tmp_path / "étude 1"
    folder.mkdir()
    shell(command, "init", cwd=folder)
    output = shell(command, "run", *slides_config(revealjs=True), cwd=folder)
    made = [Path(line.strip()).name for line in output.partition("Made:")[2].split()]
    slides = ["slides.html", "slides.pdf"]
    assert made == [*slides, "report.html", "tables.xlsx", *slides]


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
