"""Finding Quarto, or installing conda-forge's build of it into the user's cache."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from co2cast.errors import InputError

VERSION = "1.9.38"
OLDEST = (1, 9)  # its Typst is the first that places PDF figures


def quarto_environment() -> dict[str, str]:
    """Return an environment in which `quarto` runs, installing it if need be."""
    if _version_on_path() >= OLDEST:
        return dict(os.environ)
    prefix = user_cache_path("co2cast", ensure_exists=True) / f"quarto-{VERSION}"
    installed = prefix / "installed"
    if not installed.exists():
        with FileLock(f"{prefix}.lock"):
            if not installed.exists():
                _install(prefix)
                installed.touch()
    # The build's activation scripts set the same variables, but break on a space in the path.
    programs = {"DENO": "deno", "PANDOC": "pandoc", "TYPST": "typst", "DART_SASS": "sass"}
    return {
        **os.environ,
        **{f"QUARTO_{key}": str(prefix / "bin" / name) for key, name in programs.items()},
        "QUARTO_ESBUILD": str(prefix / "bin" / "esbuild"),
        "QUARTO_DENO_DOM": str(next((prefix / "lib").glob("deno_dom.*"))),
        "QUARTO_SHARE_PATH": str(prefix / "share" / "quarto"),
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }


def _version_on_path() -> tuple[int, ...]:
    if not shutil.which("quarto"):
        return ()
    reply = subprocess.run(["quarto", "--version"], capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", reply)))


def _install(prefix: Path) -> None:
    import asyncio

    import rattler

    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(
            ["conda-forge"], [f"quarto={VERSION}"], virtual_packages=machine
        )
        await rattler.install(records, prefix, show_progress=False)

    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted attempt left
    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors have no common base
        raise InputError(
            f"Could not install Quarto from conda-forge ({str(error).splitlines()[0]})."
            f" Put Quarto {OLDEST[0]}.{OLDEST[1]} or later on PATH: https://quarto.org"
        ) from error
