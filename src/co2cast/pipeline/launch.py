"""What starts each job's script: `python -m co2cast.pipeline.launch PYTHON SCRIPT`.

Imports take most of a small job's time. So where the run has a fork server (`forks.py`), the job is
handed to that, and this process only waits for its end. It must itself import next to nothing.
"""

import gc
import json
import os
import runpy
import signal
import socket
import sys

ADDRESS = "CO2CAST_FORK_SERVER"  # the variable that names the server's socket
THREADS = "OPENBLAS_NUM_THREADS"  # Snakemake sets it to the job's threads, and the server has one


def prefix(python: str) -> str:
    """Return what goes before a job's command in the shell.

    Ctrl-C is ignored here, since Python would answer it with a traceback as it starts. It reaches
    the script, which tidies up.
    """
    return f"trap '' INT; exec {python} -P -m co2cast.pipeline.launch "


def run_script(path: str) -> None:
    # Until `job.run` takes over, Ctrl-C has nothing to tidy, and imports leave no garbage.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    runpy.run_path(path, run_name="__main__")


def hand_over(address: str, path: str) -> int | None:
    """Return the job's exit status, or None if there is no server to take it."""
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(f"\0{address}"):
            return None
        socket.send_fds(server, [b"\n"], [0, 1, 2])
        job = {"script": path, "folder": os.getcwd(), "environment": dict(os.environ)}
        server.sendall(json.dumps(job).encode() + b"\n")
        return int(server.makefile().readline() or 1)


if __name__ == "__main__":
    forked = ADDRESS in os.environ and os.environ.get(THREADS) == "1"
    if forked and (status := hand_over(os.environ[ADDRESS], sys.argv[-1])) is not None:
        sys.exit(status)
    run_script(sys.argv[-1])
