"""Rebuilding an archive offline, and comparing its tables with those that come out.

Only the CSV and Parquet tables decide. Nothing is installed: without Quarto they alone are rebuilt.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from co2cast.archive import runs, versions
from co2cast.archive.compare import TOLERANCE, difference
from co2cast.archive.layout import CONFIG, DOCUMENTS, MODULES, REQUIREMENTS, TABLES, files_under
from co2cast.archive.unpack import Archive
from co2cast.config.load import read_yaml, validate
from co2cast.core.errors import InputError, listing
from co2cast.documents.quarto import has_quarto
from co2cast.documents.slides import has_beamer
from co2cast.files import sha256


def find_withheld(archive: Archive, folder: Path) -> dict[str, Path]:
    """Return, by path, the user's own copies of the inputs that an archive only describes."""
    found, lacking = {}, []
    for path, promise in archive.promises.items():
        if promise.withheld:
            copies = [file for file in (folder / path, folder / Path(path).name) if file.is_file()]
            if right := [file for file in copies if sha256(file) == promise.sha256]:
                found[path] = right[0]
            else:
                other = f". {copies[0]} is another file" if copies else ""
                origin = promise.url or "the archive's authors"
                lacking.append(f"{Path(path).name} from {origin}, sha256 {promise.sha256}{other}")
    if lacking:
        raise InputError(
            "The archive leaves out inputs that may not be passed on. Save them in a folder, and"
            " name it with --inputs FOLDER:\n  " + "\n  ".join(map(_printable, lacking))
        )
    return found


def ask_to_run(archive: Archive) -> None:
    """Raise InputError unless the archive has no code, or the user agrees to run it."""
    if not archive.code:
        return
    said = "The archive holds or names code, which would run with your rights:"
    said = "\n  ".join([said, *map(_printable, archive.code)])
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{said}\nNobody can be asked here. If you trust it, add --run-code.")
    print(f"{said}\nYou can read it in {archive.folder}. Run it? [y/N] ", end="", file=sys.stderr)
    sys.stderr.flush()
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("The archive's code was not run, so nothing is verified.")


def rebuild(
    archive: Archive, withheld: dict[str, Path], folder: Path, flags: Sequence[str]
) -> None:
    """Build the study in a new folder, from the archive's inputs and none of its results."""
    for path in [CONFIG, *archive.sources]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(withheld.get(path, archive.folder / path), folder / path)
    engine = validate(read_yaml(folder / CONFIG)).slides.engine
    renders = any(path.endswith(".pdf") for path in archive.results)
    targets = [runs.whole(archive.name)]
    if renders and not (has_quarto() and (engine != "beamer" or has_beamer())):
        print("note: Quarto or TeX is missing, so only the tables are rebuilt.", file=sys.stderr)
        targets = archive.tables
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    # A relative entry would come to mean the archive's files.
    paths = [os.path.abspath(path) for path in [str(folder / MODULES), *paths] if path]
    flags = [*flags, "--keep-going"]  # a document that fails must not cost a table
    runs.run(targets, flags, folder, CO2CAST_OFFLINE="1", PYTHONPATH=os.pathsep.join(paths))


def report(archive: Archive, folder: Path) -> bool:
    """Print how the rebuilt results differ, and say whether the tables are the same."""
    files = files_under(folder / "results" / archive.name)
    rebuilt = {file.relative_to(folder).as_posix(): sha256(file) for file in files}
    tables = sorted({*archive.tables, *(path for path in rebuilt if path.endswith(TABLES))})
    changed = [p for p in archive.results if rebuilt.get(p) != archive.promises[p].sha256]
    faults = dict.fromkeys(set(tables) - set(archive.tables), "is missing from the archive")
    for path in set(changed) & set(tables):
        if path not in rebuilt:
            faults[path] = "was not rebuilt"
        elif fault := difference(archive.folder / path, folder / path):
            faults[path] = fault
    for path, fault in sorted(faults.items()):
        print(_printable(f"{path}: {fault}"))

    # Documents that differ, and packages in other versions, are noted and do not decide.
    documents = [path for path in changed if path.endswith(DOCUMENTS)]
    if documents := [path for path in documents if "/figures/" not in path]:
        print(f"note: these documents did not come out byte for byte: {listing(documents)}")
    pins = (archive.folder / REQUIREMENTS).read_text(encoding="utf-8", errors="replace")
    if others := versions.changed(pins):
        print(f"note: the archive was made with {listing(others)}. See its {REQUIREMENTS}.")
    if faults:
        print(f"Not verified: {len(faults)} of {len(tables)} tables differ.")
        return False
    rounded = len(set(changed) & set(tables))
    how = (
        f"{rounded} of them to within {TOLERANCE:g} of each number" if rounded else "byte for byte"
    )
    print(f"Verified: all {len(tables)} tables of {archive.name} are the same, {how}.")
    return True


def _printable(text: str) -> str:
    """An archive's text must not steer the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)
