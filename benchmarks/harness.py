"""What a benchmark is, and how one side of it is measured."""

import json
import multiprocessing
import os
import resource
import shutil
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("CO2CAST_TEST_DATA", ROOT.parent / "shared" / "data")).resolve()

# One side does the work, and returns the seconds that it took and an answer that JSON can hold.
Side = Callable[[], tuple[float, Any]]


class Unavailable(Exception):
    """A side cannot run on this machine. The message says what it needs."""


@dataclass(frozen=True)
class Benchmark:
    """A piece of work, who does it, and what we aim for."""

    name: str
    ours: Side
    peer_name: str = ""
    peer: partial | None = None  # a Side; its function and arguments name its saved measurement
    agree: Callable[[Any, Any], tuple[bool, str]] | None = None  # our answer, then the peer's
    least_ratio: float | None = None
    most_seconds: float | None = None
    most_megabytes: float | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    answer: Any


def measure(side: Side) -> Measurement:
    """Run a side in a new process, which inherits no memory from this one."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_with_peak_memory, side).result()


def _with_peak_memory(side: Side) -> Measurement:
    seconds, answer = side()
    users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    kibibytes = max(resource.getrusage(who).ru_maxrss for who in users)
    return Measurement(seconds, kibibytes * 1024 / 1e6, answer)


def cpu_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """Return the mean CPU seconds of a call, and the first call's result.

    Short work is repeated for 3 s, since a machine's speed varies from moment to moment.
    """
    started = time.process_time()
    result, calls = work(), 1
    while (spent := time.process_time() - started) < 3:
        work()
        calls += 1
    return spent / calls, result


def data_file(name: str) -> Path:
    """Return the path of one of the real data files."""
    if not (DATA / name).is_file():
        raise Unavailable(f"needs {name}: set CO2CAST_TEST_DATA to the folder of real data")
    return DATA / name


def run_r(script: str, *arguments: object, folder: Path | None = None) -> tuple[float, Any]:
    """Run a script of benchmarks/peers, whose last line of output is {"seconds", "answer"}."""
    if not (rscript := shutil.which("Rscript")):
        raise Unavailable("needs Rscript on PATH: see benchmarks/environment.yml")
    command = [rscript, ROOT / "benchmarks" / "peers" / script, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    result = json.loads(done.stdout.splitlines()[-1])
    return result["seconds"], result["answer"]
