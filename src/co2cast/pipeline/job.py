"""Running a script's `main` as a job of the workflow.

`main` is a plain function. It receives, by name, whichever of these it asks for:

- the rule's inputs, as a Path or a list of them; the `arguments` in its params; its wildcards;
- `out`, with a Path for each output. They take their real names only when `main` has returned;
- `rng`, the job's random stream, if `seed` is among the arguments;
- `config`, the whole of it. Unlike a param, it reruns nothing when it changes.

An argument that is annotated with a config class, or with a list or an optional of one, arrives as
that class. What `main` prints goes to the rule's log. `say` also reaches the terminal.
"""

import gc
import inspect
import os
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, get_args

from co2cast.core.errors import InputError
from co2cast.files import replacing

Outputs = SimpleNamespace
Item = TypeVar("Item")


def run(main: Callable[..., None], script_globals: Mapping[str, Any]) -> None:
    """Call `main` for the job that Snakemake has put among the script's globals."""
    job = script_globals["snakemake"]
    study = job.wildcards.get("study")
    gc.freeze()  # searching the imported modules for garbage takes a fifth of a small job
    gc.enable()
    prefix = f"error: {study}: " if study else "error: "
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Line-buffered, so that a killed job leaves its log behind.
        with (
            open(job.log[0], "w", encoding="utf-8", buffering=1) as log,
            redirect_stdout(log),
            redirect_stderr(log),
        ):
            _call_and_log(main, job, prefix)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        sys.exit(prefix + _cause(error))
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing is left to tidy


def say(message: str) -> None:
    """Tell the user something in one line, on the terminal and in the log."""
    for target in {sys.stderr, sys.__stderr__}:
        print(message, file=target, flush=True)


def say_notes(study: str, notes: Sequence[str], file: str, most: int = 5) -> None:
    """Tell the first few notes on a study, and which of its result files holds them all."""
    more = [f"{len(notes) - most} more in results/{study}/{file}"] * (len(notes) > most)
    for note in [*notes[:most], *more]:
        say(f"note: {study}: {note}")


def progress(items: Sequence[Item], label: str, every: float = 15) -> Iterator[Item]:
    """Yield the items, and say how far the loop is once `every` seconds have passed."""
    spoke = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - spoke > every:
            say(f"{label}: {done:,} of {len(items):,}")
            spoke = time.monotonic()
        yield item


def _call_and_log(main: Callable[..., None], job: Any, prefix: str) -> None:
    """End the log with a line that starts with `done:` or `error:`."""
    try:
        _call(main, job)
    except Exception as error:
        if not isinstance(error, InputError):
            traceback.print_exc()
        print(prefix + _cause(error))
        raise
    print(_usage())


def _cause(error: Exception) -> str:
    expected = isinstance(error, InputError | OSError)
    return str(error) if expected else f"{type(error).__name__}: {error}"


def _call(main: Callable[..., None], job: Any) -> None:
    wanted = inspect.signature(main, eval_str=True).parameters
    offered = {
        "config": job.config,
        **dict(job.wildcards.items()),
        **(job.params[0] if job.params else {}),
        **{
            name: Path(value) if isinstance(value, str) else [Path(path) for path in value]
            for name, value in job.input.items()
        },
    }
    if "rng" in wanted:
        from co2cast.streams import stream  # imports NumPy, which not every job needs

        # The study's name is left out, so that renaming a study does not change its numbers.
        name = [value for key, value in sorted(job.wildcards.items()) if key != "study"]
        offered["rng"] = stream(offered["seed"], job.rule, *name)
    with ExitStack() as stack:
        offered["out"] = Outputs(
            **{
                name: stack.enter_context(replacing(Path(path)))
                for name, path in job.output.items()
            }
        )
        given = wanted.keys() & offered.keys()
        main(**{name: _typed(offered[name], wanted[name].annotation) for name in given})


def _typed(value: Any, annotation: Any) -> Any:
    if not _holds_settings(annotation):
        return value
    from pydantic import TypeAdapter  # slow to import, unless the script has done so

    return TypeAdapter(annotation).validate_python(value)


def _holds_settings(annotation: Any) -> bool:
    return hasattr(annotation, "model_validate") or any(map(_holds_settings, get_args(annotation)))


def _usage() -> str:
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime
    peak = max(own.ru_maxrss, children.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10)
    threads = os.environ.get("OPENBLAS_NUM_THREADS")  # Snakemake sets it to the job's threads
    return f"done: {seconds:.2f} s of CPU, {peak:.0f} MB at the peak, BLAS threads: {threads}"
