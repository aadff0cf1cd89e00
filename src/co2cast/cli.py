"""The `co2cast` command."""

import argparse
import gc
import json
import os
import re
import resource
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

from co2cast.core.errors import InputError, naming, suggest
from co2cast.files import replacing
from co2cast.pipeline.deferred import deferred
from co2cast.pipeline.home import HOME, config_files
from co2cast.pipeline.targets import ASKED

PROFILES = HOME / "workflow" / "profiles"
DOCUMENTS = [f"*/*/{name}" for name in ("slides.*", "report.html", "tables.xlsx")]
DOCUMENTS += ["*/outlook/briefs/*.pdf", "*/outlook/briefs/*.docx", "*/notebook.*", "*.ipynb"]


def main() -> int:
    commands = {"run": run, "init": init, "read": read, "archive": archive, "verify": verify}
    parser = argparse.ArgumentParser(
        prog="co2cast",
        description="Forecasts of CO2 emissions that can be checked.",
        epilog="\n".join(f"{name:9}{command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=metadata.version("co2cast"))
    parser.add_argument("command", choices=commands, help="each has its own --help")
    command = commands[parser.parse_args(sys.argv[1:2]).command]
    try:
        return command(sys.argv[2:])
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `co2cast read FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


def run(arguments: Sequence[str]) -> int:
    """Run the workflow, and list the documents that it made."""
    parser = argparse.ArgumentParser(
        prog="co2cast run",
        usage="%(prog)s [TARGET ...] [options] [Snakemake's options]",
        description=run.__doc__,
        epilog="Targets: deck, regression, outlook, sweep, download, refresh, notebook, a study's"
        " name, or any output path. Default: every document that can be built.",
        allow_abbrev=False,
    )
    _add_place(parser)
    parser.add_argument("--profile", help="`slurm`, or the folder of a Snakemake profile")
    options, rest = parser.parse_known_args(arguments)
    gc.disable()  # searching the modules for garbage would take a third of the start-up
    from co2cast.config.load import read_yaml

    for file in options.configfile:
        read_yaml(file)  # Snakemake reads it too, and its errors name no remedy

    # Ours come last, or a flag that takes several values would swallow the user's targets.
    flags = ["--snakefile", HOME / "Snakefile", "--directory", options.directory]
    flags += [f"--profile={profile}" for profile in _profiles(options.profile)]
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        flags.append("--keep-going")  # Quarto may die of the limit, and that must cost no table
    if options.configfile:
        flags += ["--configfile", *options.configfile]

    folder = options.directory.resolve()
    before = _documents(folder)
    status = _snakemake(["--workflow-profile=none", *rest, *map(str, flags)], folder)
    if made := [file for file, time in _documents(folder).items() if before.get(file) != time]:
        configs = map(read_yaml, config_files(options.configfile, folder))
        made = _in_order(made, [str(name) for each in configs for name in each.get("studies", [])])
        print("Made:", *(options.directory / file for file in made), sep="\n  ")
    return status


def init(arguments: Sequence[str]) -> int:
    """Write a commented starter config, or the sources of the documents."""
    parser = argparse.ArgumentParser(prog="co2cast init", description=init.__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("file", nargs="?", type=Path, default=Path("config.yaml"))
    choice.add_argument(
        "--reports", action="store_true", help="copy the documents' sources to reports/, to edit"
    )
    options = parser.parse_args(arguments)
    if options.reports:
        return _copy_reports()
    if not _write_if_new(starter().encode(), file := options.file):
        raise InputError(f"{file} exists already. Name another file: co2cast init FILE")
    flag = "" if file == Path("config.yaml") else f" --configfile {shlex.quote(str(file))}"
    print(f"Wrote {file}. Build its documents with: co2cast run{flag}")
    return 0


def starter() -> str:
    """Return the starter config, with the releases of the shipped study `world` filled in."""
    template, shipped = (
        (HOME / name).read_text(encoding="utf-8")
        for name in ("workflow/starter.yaml", "config.yaml")
    )
    releases = re.compile(
        r"^    releases:.*\n(?:     .*\n)*", re.MULTILINE
    )  # as text, for its comments
    worlds = releases.findall(shipped.partition("\n  world:")[2])[0]
    return releases.sub(lambda _: worlds, template)


def read(arguments: Sequence[str]) -> int:
    """Print a data file as it is understood."""
    from co2cast.data.show import main  # imports pandas, which the other commands do not need

    return main(list(arguments))


def archive(arguments: Sequence[str]) -> int:
    """Bring a study up to date, and write it into one file for a journal or Zenodo."""
    parser = argparse.ArgumentParser(prog="co2cast archive", description=archive.__doc__)
    parser.add_argument("study", help="its name in the config")
    _add_place(parser)
    parser.add_argument("--licence", help="of your own work, such as CC-BY-4.0")
    parser.add_argument(
        "--include",
        action="append",
        default=[],
        metavar="PATH",
        help="a further file or folder of the working directory, such as one that a model opens",
    )
    _add_resources(parser)
    options = parser.parse_args(arguments)
    from snakemake.utils import update_config

    from co2cast.archive.runs import current_results
    from co2cast.archive.write import write_archive
    from co2cast.config.load import read_yaml, validate

    files = [file.absolute() for file in config_files(options.configfile, options.directory)]

    def settings() -> dict:
        merged: dict = {}
        for file in files:
            update_config(merged, read_yaml(file))
        return merged

    config = validate(before := settings(), ", ".join(file.name for file in files))
    if (name := options.study) not in config.studies:
        raise InputError(f"The config has no study '{name}'. {suggest(name, config.studies)}")
    flags = [*_resources(options), *(f"--configfile={file}" for file in files)]
    options.directory.mkdir(parents=True, exist_ok=True)
    with chdir(options.directory):
        results = current_results(name, flags)
        if settings() != before:
            raise InputError("The config changed during the run, so no archive was written.")
        with _only_run(Path.cwd()):
            file, notes = write_archive(config, name, results, options.include, options.licence)
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    file = options.directory / file
    print(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
    print(f"Before you send it, check it with: co2cast verify {shlex.quote(str(file))}")
    return 0


def verify(arguments: Sequence[str]) -> int:
    """Rebuild an archive offline, and name each table that differs."""
    parser = argparse.ArgumentParser(prog="co2cast verify", description=verify.__doc__)
    parser.add_argument("file", type=Path, help="what `co2cast archive` wrote")
    parser.add_argument(
        "--run-code", action="store_true", help="run its models and templates without asking"
    )
    parser.add_argument(
        "--inputs",
        type=Path,
        default=Path(),
        metavar="FOLDER",
        help="where the inputs are that it leaves out. Default: the working directory",
    )
    parser.add_argument(
        "--into",
        type=Path,
        metavar="FOLDER",
        help="a new folder to work in, and to keep. Default: a temporary one",
    )
    _add_resources(parser)
    options = parser.parse_args(arguments)
    from co2cast.archive.unpack import unpack
    from co2cast.archive.verify import ask_to_run, find_withheld, rebuild, report

    if options.into and os.path.lexists(options.into):
        raise InputError(f"--into: {options.into} exists already. Name a new folder.")
    folder = options.into or Path(tempfile.mkdtemp(prefix="co2cast-verify-"))
    folder.mkdir(parents=True, exist_ok=True)
    keep = False
    try:
        with naming(f"{options.file} is refused"):
            unpacked = unpack(options.file, folder / "archived")
        withheld = find_withheld(unpacked, options.inputs)
        if not options.run_code:
            ask_to_run(unpacked)
        rebuild(unpacked, withheld, folder / "rebuilt", _resources(options))
        same = report(unpacked, folder / "rebuilt")
        keep = bool(options.into) or not same
    finally:
        if keep:
            print(f"Both versions are in {folder}, as archived/ and rebuilt/.")
        else:
            shutil.rmtree(folder)
    return 0 if same else 1


def _add_place(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--configfile",
        type=Path,
        action="append",
        default=[],
        help="default: config.yaml in the working directory, or else the shipped studies",
    )
    parser.add_argument("--directory", "-d", type=Path, default=Path(), help="where to work")


def _add_resources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cores", help="as for `co2cast run`")
    parser.add_argument("--profile", help="as for `co2cast run`")


def _resources(options: argparse.Namespace) -> list[str]:
    """Return the flags for a run in another folder, which must find a profile of this one."""
    profile = options.profile
    profile = os.path.abspath(profile) if profile and os.path.isdir(profile) else profile
    given = {"cores": options.cores, "profile": profile}
    return [f"--{flag}={value}" for flag, value in given.items() if value]


def _copy_reports() -> int:
    sources = sorted(file for file in HOME.glob("reports/[!_]*/**/*") if file.is_file())
    copied = sum(_write_if_new(file.read_bytes(), file.relative_to(HOME)) for file in sources)
    kept = f", and kept the {len(sources) - copied} that were there" * (copied < len(sources))
    print(f"Copied {copied} of the documents' {len(sources)} sources to reports/{kept}.")
    print("A file there takes the shipped one's place. Delete those that you do not edit.")
    return 0


def _write_if_new(content: bytes, target: Path) -> bool:
    if os.path.lexists(target):
        return False
    with replacing(target) as scratch:
        scratch.write_bytes(content)
    return True


def _profiles(chosen: str | None) -> list[Path | str]:
    """Return the profiles to apply. A later one overrides the keys of those before it."""
    site = os.environ.get("SNAKEMAKE_PROFILE")
    own = [site, PROFILES / "slurm"] if chosen == "slurm" else [chosen or site]
    return [PROFILES / "default", *(name for name in own if name and name != "none")]


def _snakemake(arguments: list[str], folder: Path) -> int:
    with deferred("pandas"):
        from snakemake.cli import args_to_api, parse_args
        from snakemake.exceptions import print_exception

    gc.freeze()
    gc.enable()
    with _only_run(folder):
        try:
            parser, options = parse_args(arguments)
            os.environ[ASKED] = json.dumps(options.targets or [])
            return 0 if args_to_api(options, parser) else 1
        except Exception as error:
            print_exception(error)
            return 1
        except SystemExit as end:
            if isinstance(end.code, str):
                raise
            return end.code or 0


@contextmanager
def _only_run(folder: Path) -> Iterator[None]:
    """Snakemake's own lock lets in two runs that start together, and --unlock lifts a live one."""
    (folder / ".snakemake").mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".snakemake" / "co2cast.lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"Another run is working in {folder}. Wait for it to end.") from None


def _documents(folder: Path) -> dict[Path, int]:
    files = sorted(file for pattern in DOCUMENTS for file in folder.glob(f"results/{pattern}"))
    return {file.relative_to(folder): file.stat().st_mtime_ns for file in files}


def _in_order(documents: list[Path], studies: list[str]) -> list[Path]:
    """Put the studies in the config's order, and a report before its briefs."""

    def place(file: Path) -> tuple[int, bool]:
        study = file.parts[1]
        return studies.index(study) if study in studies else len(studies), "briefs" in file.parts

    return sorted(documents, key=place)
