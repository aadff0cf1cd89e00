"""The command line, short of running jobs."""

import importlib.util
import re
import sys

import pytest
from filelock import FileLock
from helpers import ROOT, co2cast, shell
from small_study import create, planned

from co2cast.pipeline.deferred import deferred


def test_init_writes_a_config_and_never_overwrites_one(tmp_path):
    assert "co2cast run" in co2cast(tmp_path, "init")
    assert "my-study/render_deck" in planned(tmp_path)
    (tmp_path / "config.yaml").write_text("mine")
    assert "exists already" in co2cast(tmp_path, "init", succeeds=False)
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_init_copies_the_sources_of_every_document_and_keeps_edits(tmp_path):
    (mine := tmp_path / "reports/deck/slides.qmd").parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "kept the 1 that" in co2cast(tmp_path, "init", "--reports")
    assert mine.read_text() == "mine"
    for name in ("regression/slides.qmd", "outlook/report.html", "theme/slides.typ"):
        assert (tmp_path / "reports" / name).read_text() == (ROOT / "reports" / name).read_text()


def test_a_profile_of_ones_own_overrides_the_default_and_its_memory_follows_the_rule(tmp_path):
    (create(tmp_path) / "site").mkdir()
    (tmp_path / "site/config.yaml").write_text("cores: 37\ndefault-resources: {mem_mb_per_cpu: 77}")
    asked = ["results/small/data/clean.csv", "--set-threads", "clean=99"]
    output = co2cast(tmp_path, "run", *asked, "--dry-run", "--profile", "site")
    assert "threads: 37" in output
    by_cpu = re.findall(r"mem_mb_per_cpu=(\d+)", output)
    assert by_cpu
    assert by_cpu == re.findall(r"mem_mb=(\d+)", output)


def test_ctrl_c_during_a_jobs_imports_ends_it_in_silence(tmp_path):
    (script := tmp_path / "job.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    launch = [sys.executable, "-m", "co2cast.pipeline.launch", sys.executable, script]
    assert shell(*launch, succeeds=False) == ""


def test_a_users_config_replaces_the_shipped_studies(tmp_path):
    create(tmp_path / "work")
    (tmp_path / "work/config.yaml").rename(tmp_path / "mine.yaml")
    jobs = planned(tmp_path, "--directory", "work", "--configfile", "mine.yaml", "regression")
    assert "render_regression" in jobs
    assert not [job for job in jobs if "bundled" in job or job == "render_deck"]


def test_offline_the_replication_is_skipped_unless_it_is_asked_for(tmp_path):
    output = co2cast(tmp_path, "run", "--dry-run")
    [line] = [line for line in output.splitlines() if "wdi-2022" in line]
    assert "data/raw/us_alldata.csv" in line
    assert "results/bundled/outlook/report.html" in output
    assert "data/raw/us_alldata.csv" in co2cast(tmp_path, "run", "wdi-2022", succeeds=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--configfile", "none.yaml"], "Cannot read the config none.yaml"), (["deck"], "no 'deck'")],
)
def test_asking_for_what_is_not_there_is_a_short_error(tmp_path, arguments, message):
    output = co2cast(create(tmp_path, without=["deck"]), "run", *arguments, succeeds=False)
    assert message in output
    assert len(output.splitlines()) <= 2


def test_a_folder_in_use_cannot_be_unlocked(tmp_path):
    with FileLock(tmp_path / ".snakemake/co2cast.lock"):
        assert "Another run" in co2cast(tmp_path, "run", "--unlock", succeeds=False)


def test_a_deferred_import_happens_at_the_first_use(tmp_path, monkeypatch):
    (tmp_path / "heavy.py").write_text("answer = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    with deferred("heavy"):
        import heavy
    assert importlib.util.find_spec("heavy") is None
    assert heavy.answer == 42
    assert sys.modules.pop("heavy").answer == 42


def test_planning_a_run_loads_no_pandas(tmp_path):
    loaded = shell(sys.executable, "-X", "importtime", "-m", "co2cast", "run", "-n", cwd=tmp_path)
    assert "snakemake_executor_plugin_slurm.efficiency_report" in loaded
    assert "pandas.core" not in loaded
