"""The benchmark command's verdicts, with a stand-in for R. Nothing here depends on speed."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

pytestmark = pytest.mark.slow


def benchmark(folder, real_data, *arguments):
    """Run a copy, so that the measurements saved in the checkout stay as they are."""
    shutil.copytree(ROOT / "benchmarks", folder / "benchmarks", dirs_exist_ok=True)
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", "subsets-30", *arguments],
        cwd=folder,
        env=os.environ | {"PATH": str(folder), "CO2CAST_TEST_DATA": str(real_data)},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout


def test_without_r_only_our_side_can_run(tmp_path, real_data):
    status, table = benchmark(tmp_path, real_data)
    assert status == 1
    assert "NOT RUN: needs Rscript" in table
    status, table = benchmark(tmp_path, real_data, "--peers", "skip")
    assert status == 0
    assert "not compared" in table


def test_a_wrong_answer_fails_also_when_the_peer_is_reused(tmp_path, real_data):
    reply = json.dumps({"seconds": 1e6, "answer": [[-1]] * 29 + [list(range(30))]})
    rscript = tmp_path / "Rscript"
    rscript.write_text(f"#!/bin/sh\necho '{reply}'\n")
    rscript.chmod(0o755)
    for peers in "run", "reuse":
        status, table = benchmark(tmp_path, real_data, "--peers", peers)
        assert status == 1
        assert "DIFFER: same subset at 1 of 30 sizes" in table
        rscript.unlink(missing_ok=True)
