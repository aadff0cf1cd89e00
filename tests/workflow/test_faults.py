"""Kills, full disks, rival runs and a cluster: each must end in the undisturbed run's bytes."""

import os
import re
import resource
import shutil
import signal
import subprocess
import time

import pandas as pd
import psutil
import pytest
from helpers import CO2CAST, ROOT, co2cast, pdf_text, shell
from small_study import assert_same, clone, configure, create, on_slurm, planned, results

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("faults")]

RELEASES = ["40aade3", "a2db8e9"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = create(tmp_path_factory.mktemp("undisturbed"))
    co2cast(folder, "run", "--cores", "1")
    return folder


def start(folder, *arguments, **options):
    return subprocess.Popen(
        [CO2CAST, "run", *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        **options,
    )


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)


def finished_logs(folder):
    logs = folder.glob("logs/small/*.log")
    return {log: log.stat().st_mtime_ns for log in logs if "done: " in log.read_text()}


def test_names_stay_text_in_every_document(undisturbed):
    study = undisturbed / "results/small"
    text = pdf_text(study / "regression/slides.pdf")
    assert all(name in text for name in ("R&D_%", "Côte d'Ivoire", "<b>", "=1+1"))
    assert "\n'=1+1," in (study / "regression/criteria.csv").read_text()
    assert "Across 3 countries" in pdf_text(study / "deck/slides.pdf")


def test_a_run_killed_three_times_ends_the_same_and_repeats_no_finished_job(undisturbed, tmp_path):
    folder = create(tmp_path / "Zoë's other folder")
    for job in ("deck_years", "deck_tables", "render_deck"):
        process = start(folder, "--cores", "2")
        wait_for(folder / f"logs/small/{job}.log", process)
        if job == "deck_years":
            assert "Another run" in co2cast(folder, "run", "--unlock", succeeds=False)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        co2cast(folder, "run", "--unlock")
        # On each core, one job may have ended too late for Snakemake to hear of it.
        assert len({log.stem for log in finished_logs(folder)} & planned(folder)) <= 2
    co2cast(folder, "run", "--cores", "2")
    assert_same(results(folder), results(undisturbed))


def test_killing_the_run_alone_leaves_no_process_behind(tmp_path):
    process = start(create(tmp_path))
    wait_for(tmp_path / "logs/small/deck_years.log", process)
    started = psutil.Process(process.pid).children(recursive=True)
    assert any("co2cast.pipeline.forks" in " ".join(each.cmdline()) for each in started[:3])
    process.kill()
    process.communicate(timeout=60)  # every process that is left would hold this pipe open
    left = psutil.wait_procs(started, timeout=1)[1]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)


@pytest.mark.parametrize(("starting", "whom"), [("launch", "0"), ("forks", "os.getpid()")])
def test_ctrl_c_as_python_starts_is_not_lost_and_shows_no_traceback(tmp_path, starting, whom):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        f"if 'co2cast.pipeline.{starting}' in sys.orig_argv:\n"
        f"    os.kill({whom}, signal.SIGINT)\n"
    )
    process = start(
        create(tmp_path / "study"),
        "--cores=1",
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "src")])},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    output = process.communicate()[0]
    assert process.returncode
    assert "Traceback" not in output
    assert ("Interrupted." in output) == (whom == "0")  # the whole group, as from a terminal
    assert not finished_logs(tmp_path / "study")


def test_a_run_that_ignores_ctrl_c_goes_on(tmp_path):
    process = start(
        create(tmp_path),
        "results/small/deck/years.csv",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
    )
    wait_for(tmp_path / "logs/small/read.log", process)
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate()[0]
    assert process.returncode == 0, output


def test_two_runs_that_start_together_do_not_mix(undisturbed, tmp_path):
    folder = clone(undisturbed, tmp_path)
    (folder / "results/small/deck/slides.pdf").unlink()
    rivals = [start(folder), start(folder)]
    outputs = "".join(process.communicate()[0] for process in rivals)
    assert sorted(process.returncode for process in rivals) == [0, 1]
    assert "Another run" in outputs
    assert_same(results(folder), results(undisturbed))


def test_a_full_disk_leaves_no_part_of_a_result(undisturbed, tmp_path):
    folder = clone(undisturbed, tmp_path)
    report = folder / "results/small/outlook/report.html"
    room = report.stat().st_size // 2
    report.unlink()
    process = start(
        folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert re.search("error: small: .*File too large", process.communicate()[0])
    assert process.returncode == 1
    assert results(folder).items() < results(undisturbed).items()
    co2cast(folder, "run")
    assert_same(results(folder), results(undisturbed))


def test_a_failed_render_leaves_no_slides(undisturbed, tmp_path):
    folder = clone(undisturbed, tmp_path)
    broken = tmp_path / "quarto"
    broken.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo 1.9.38 && exit\n'
        "echo half > slides.pdf; echo ERROR: out of ink; exit 1\n"
    )
    broken.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    output = co2cast(folder, "run", "deck", "--forcerun", "render", succeeds=False, env=env)
    assert "out of ink" in output
    assert not (folder / "results/small/deck/slides.pdf").exists()
    assert results(folder).items() < results(undisturbed).items()
    assert (folder / "my data.csv").read_bytes() == (undisturbed / "my data.csv").read_bytes()


def columns(folder):
    readers = {".csv": pd.read_csv, ".parquet": pd.read_parquet}
    tables = [file for file in folder.glob("results/**/*") if file.suffix in readers]
    return {
        (str(file.relative_to(folder)), column)
        for file in tables
        for column in readers[file.suffix](file)
    }


@pytest.mark.parametrize("commit", RELEASES)
def test_a_folder_that_a_release_built_runs_on_and_loses_no_column(undisturbed, tmp_path, commit):
    folder, release = create(tmp_path / "study"), tmp_path / "release"
    shell("git", "archive", "--output", tmp_path / "release.tar", commit, cwd=ROOT)
    shutil.unpack_archive(tmp_path / "release.tar", release)
    tables = ["deck/facts.json", "regression/facts.json", "outlook/report.html"]
    env = os.environ | {"PYTHONPATH": str(release / "src")}
    co2cast(folder, "run", *(f"results/small/{name}" for name in tables), env=env)
    assert not (folder / "results/small/outlook/peak_scores.csv").exists()  # it was that release
    assert columns(folder) - columns(undisturbed) == set()
    co2cast(folder, "run")
    assert_same(results(folder), results(undisturbed))


def test_a_sharded_run_on_slurm_gives_the_local_results(undisturbed, tmp_path):
    shards = {"deck.replicates_per_job": 2000, "deck.shards": 2, "outlook.shards": 2}
    sweep = {"regression.periods": [[year, None] for year in range(1990, 1994)]}
    sweep["regression.criterion"] = ["aic", "bic", "cv"]
    # Each job starts Snakemake twice, so only the sharded ones and those after them are submitted.
    folder = clone(undisturbed, tmp_path / "on the clüster")
    configure(folder, shards | {"sweep": sweep})
    _, jobs = on_slurm(folder)
    assert pd.read_csv(folder / "results/small/sweep/comparison.csv")["variant"].nunique() == 12
    assert jobs["COMMENT"].str.contains("sweep_trials").sum() == 2
    shutil.rmtree(folder / "results/small/sweep")
    ours, theirs = (
        {name: content for name, content in results(place).items() if "provenance" not in name}
        for place in (folder, undisturbed)
    )
    assert_same(ours, theirs)
    assert set(jobs["STATE"]) == {"COMPLETED"}
    assert jobs["COMMENT"].str.contains("deck_error_shard_wildcards_small_lagged").sum() == 2
    assert jobs["COMMENT"].str.contains("render_wildcards_small_deck").sum() == 1
    assert "BLAS threads: 1" in (folder / "logs/small/deck_backtest_0.log").read_text()


def test_a_job_that_fails_on_slurm_is_retried_with_more_memory_and_explained(tmp_path):
    folder = create(tmp_path, {"data.variables": {"co2": "smoke"}})
    site = ["--default-resources", "mem_mb_per_cpu=500"]
    output, jobs = on_slurm(folder, "--retries", "1", *site, succeeds=False)
    assert re.search("error: small: .*smoke", output)
    first, second = sorted(jobs["MIN_MEMORY"].str.rstrip("M").astype(int))
    assert second == pytest.approx(2 * first, abs=1)
