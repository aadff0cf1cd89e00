"""The fork server: a process that has imported what the jobs need, and forks once for each.

It lives for one run, so no edit is ever served stale, and it imports no code of a user's. When the
run ends in any way, its standard input closes, and it ends with all its jobs.

It starts with Ctrl-C blocked. So one stays pending, and is passed on to any job that came too late
to get it.
"""

import ast
import atexit
import gc
import importlib
import json
import os
import resource
import secrets
import select
import signal
import socket
import struct
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from co2cast.pipeline.launch import ADDRESS, THREADS, run_script

# Only these are imported ahead of a job. Importing them changes no result.
SHARED = {"co2cast", "snakemake", "numpy", "pandas", "pyarrow", "scipy", "matplotlib", "pydantic"}
SHARED |= {"statsforecast", "statsmodels", "arviz_stats", "pycountry"}


def start(scripts: Mapping[str, Sequence[str]]) -> None:
    """Start the server for this process's jobs, unless they are better off on their own.

    `scripts` are those that will run, each with the modules that it imports late. The server
    imports what they need while jobs run. Forking after that is safe on Linux alone, and the
    imports would count against `ulimit -v`.
    """
    os.environ.pop(ADDRESS, None)
    if sys.platform != "linux" or resource.getrlimit(resource.RLIMIT_AS)[0] >= 0:
        return
    with socket.socket(socket.AF_UNIX) as listener:
        address = f"co2cast-{secrets.token_hex(16)}"
        listener.bind(f"\0{address}")
        listener.listen(1024)
        threads = dict.fromkeys([THREADS, "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        # Arrays of paths come and go, and each would be asked of the system and cleared anew.
        memory = {"MALLOC_TOP_PAD_": str(2**25), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            server = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(listener.fileno()), json.dumps(scripts)],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=memory | os.environ | threads,
            )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    os.environ[ADDRESS] = address
    atexit.register(server.communicate)


def serve(
    listener: socket.socket, scripts: Mapping[str, Sequence[str]]
) -> tuple[dict[str, Any], list[int], int] | None:
    """Serve until the run ends. In a forked child, return its job, its streams and its pipe."""
    running: dict[int, tuple[int, socket.socket, str]] = {}  # by the pipe that closes as it ends
    needs: dict[str, set[str]] = defaultdict(set)  # by script, what its jobs import late
    for path, late in scripts.items():
        needs[Path(path).name].update(late)
    ahead = [name for late in scripts.values() for name in late]
    ahead += [name for path in scripts for name in _imports_of(Path(path))]
    watched: set[socket.socket] = set()
    while sys.stdin not in (
        ready := select.select(
            [sys.stdin, listener, *running, *watched], [], [], 0 if ahead and running else None
        )[0]
    ):
        if not ready:
            _import([ahead.pop(0)])
        for pipe, (pid, client, script) in list(running.items()):
            if client in ready:  # Snakemake has killed the process that waits for this job
                watched.remove(client)
                _kill(pid)
            if pipe in ready:
                with open(pipe) as report:
                    needs[script].update(report.read().split())
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                with client, suppress(OSError):
                    client.sendall(f"{status if status >= 0 else 128 - status}\n".encode())
                watched.discard(client)
                del running[pipe]
        if listener in ready and (asked := _accept(client := listener.accept()[0])):
            job, streams = asked
            script = Path(job["script"]).name.partition(".")[2]  # Snakemake's copy has a prefix
            _import(
                [*_imports_of(Path(job["folder"], job["script"])), *sorted(needs.pop(script, ()))]
            )
            reading, writing = os.pipe()
            if not (pid := os.fork()):
                for each in [listener, client, *(other for _, other, _ in running.values())]:
                    each.close()
                return job, streams, writing
            if _interrupted():
                os.kill(pid, signal.SIGINT)
            for stream in [*streams, writing]:
                os.close(stream)
            running[reading] = pid, client, script
            watched.add(client)
    for pid, _, _ in running.values():
        _kill(pid)
    return None


def _accept(client: socket.socket) -> tuple[dict[str, Any], list[int]] | None:
    """Return a job and its standard streams, if it is whole and comes from this user."""
    _, user, _ = struct.unpack("3i", client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    with suppress(OSError, ValueError), client.makefile() as lines:
        if user == os.getuid():
            streams = socket.recv_fds(client, 1, 3)[1]
            return json.loads(lines.readline()), streams
    client.close()
    return None


def _imports_of(script: Path) -> Iterable[str]:
    with suppress(OSError, SyntaxError):
        for node in ast.parse(script.read_bytes()).body:
            if isinstance(node, ast.ImportFrom):
                yield str(node.module)
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


def _import(modules: Iterable[str]) -> None:
    for name in modules:
        if name.partition(".")[0] in SHARED and name not in sys.modules and not _interrupted():
            with suppress(Exception):  # it may be no module, and the job will tell of a true fault
                importlib.import_module(name)


def _interrupted() -> bool:
    return signal.SIGINT in signal.sigpending()


def _kill(pid: int) -> None:
    """End a job, and whatever it has started."""
    import psutil

    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def _become(job: dict[str, Any], streams: list[int], pipe: int) -> None:
    """Run a job in the forked child, as if it had been started for it."""
    for target, stream in enumerate(streams):
        os.dup2(stream, target)
        os.close(stream)
    os.chdir(job["folder"])
    os.environ.clear()
    os.environ.update(job["environment"])
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # a run in the background ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    inherited, status = set(sys.modules), 0
    try:
        run_script(job["script"])
    except SystemExit as end:
        status = 1 if isinstance(end.code, str) else end.code or 0
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    with open(pipe, "w") as report:
        report.write(" ".join(sys.modules.keys() - inherited))
    os._exit(status)  # taking the inherited modules down would cost a small job's whole time


if __name__ == "__main__":
    gc.disable()
    if forked := serve(socket.socket(fileno=int(sys.argv[1])), json.loads(sys.argv[2])):
        _become(*forked)
    os._exit(0)
