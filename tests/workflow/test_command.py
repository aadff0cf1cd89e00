"""The command line, short of running jobs."""

import pytest
from filelock import FileLock
from helpers import co2cast
from small_study import create, planned


def test_init_writes_a_config_and_never_overwrites_one(tmp_path):
    assert "co2cast run" in co2cast(tmp_path, "init")
    assert "my-study/render_deck" in planned(tmp_path)
    (tmp_path / "config.yaml").write_text("mine")
    assert "exists already" in co2cast(tmp_path, "init", succeeds=False)
    assert (tmp_path / "config.yaml").read_text() == "mine"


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
