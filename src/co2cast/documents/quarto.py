"""Running Quarto: the one on PATH, or conda-forge's build, installed into the user's cache."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from co2cast.core.errors import InputError
from co2cast.documents.glyphs import FONTS

VERSION = "1.9.38"
OLDEST = (1, 9)  # its Typst is the first that places PDF figures

# A fixed date makes the same source give the same bytes.
_REPEATABLE = {"SOURCE_DATE_EPOCH": "1650067200", "FORCE_SOURCE_DATE": "1", "TZ": "UTC"}


def run_quarto(folder: Path, *arguments: str) -> str:
    """Run Quarto in a folder, and return what it printed."""
    environment = quarto_environment() | _REPEATABLE | {"TYPST_FONT_PATHS": str(FONTS)}
    environment["PATH"] = os.pathsep.join([_without_tex_manager(folder), environment["PATH"]])
    done = subprocess.run(
        ["quarto", *arguments],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    print(done.stdout)
    if done.returncode:
        _blame_memory_limit(done.stdout)
        lines = re.sub(r"\x1b\[[\d;]*m", "", done.stdout).strip().splitlines()
        first = next((i for i, line in enumerate(lines) if "error" in line.lower()), -4)
        raise InputError(f"Quarto failed: {' '.join(' '.join(lines[first:][:5]).split())}")
    return done.stdout


def _without_tex_manager(folder: Path) -> str:
    """Return a folder with a `tlmgr` that fails at once.

    Quarto would start the real one three times, for half a second, though it is to install nothing.
    """
    (programs := folder.absolute() / ".programs").mkdir(exist_ok=True)
    (programs / "tlmgr").write_text("#!/bin/sh\nexit 1\n")
    (programs / "tlmgr").chmod(0o755)
    return str(programs)


def _blame_memory_limit(output: str) -> None:
    """Quarto's JavaScript engine dies unless it can reserve far more memory than it uses."""
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    starved = re.search(r"(?i)out of memory|\boom\b|failed to reserve|cannot allocate", output)
    if limit != resource.RLIM_INFINITY and starved:
        raise InputError(
            f"Quarto cannot run under this limit on virtual memory (ulimit -v {limit // 1024}): it"
            " reserves tens of GB, though it uses less than one. The tables are kept. Run again"
            " after `ulimit -v unlimited`, or on a machine without the limit, such as a compute"
            " node: only the documents are left to make."
        )


def has_quarto() -> bool:
    """Say whether Quarto can run without a download."""
    return (_prefix() / "installed").exists() or _version_on_path() >= OLDEST


def _prefix() -> Path:
    return user_cache_path("co2cast") / f"quarto-{VERSION}"


def quarto_environment() -> dict[str, str]:
    """Return an environment in which `quarto` runs, installing it if need be."""
    if _version_on_path() >= OLDEST:
        return dict(os.environ)
    prefix = _prefix()
    prefix.parent.mkdir(parents=True, exist_ok=True)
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
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted attempt left
    try:
        install_from_conda_forge([f"quarto={VERSION}"], prefix)
    except Exception as error:  # rattler's errors have no common base
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"Could not install Quarto from conda-forge ({cause}). Name a mirror or a proxy in"
            f" ~/.config/rattler/config.toml, or put Quarto {OLDEST[0]}.{OLDEST[1]} or later on"
            " PATH: https://quarto.org"
        ) from error


def install_from_conda_forge(packages: list[str], prefix: Path | str) -> None:
    """Install packages into a folder, through the user's mirrors and proxy."""
    import asyncio

    import rattler

    # Pixi's locations are those that all of rattler's tools share, and its own.
    config = rattler.Config.load_from_default_locations("pixi")
    client = rattler.Client.from_config(config)

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            packages,
            gateway=rattler.Gateway.from_config(config, client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, client=client, show_progress=False)

    asyncio.run(install())
