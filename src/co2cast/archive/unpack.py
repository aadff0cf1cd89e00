"""Opening an archive that anyone may have made. Nothing in it is run, or taken on trust.

An archive is always refused if it is damaged, holds a link, or has a path that leads outside its
folder, whether of a member or in the config. Checksums show damage, and not who made the file.
"""

import os
import shutil
import stat
import zipfile
from dataclasses import dataclass
from pathlib import Path

from co2cast.archive import layout
from co2cast.archive.crate import Promise, read_promises
from co2cast.archive.layout import CONFIG, METADATA, README, REQUIREMENTS, TABLES, files_under
from co2cast.config.load import read_yaml, validate
from co2cast.config.study import Study
from co2cast.core.errors import InputError, listing
from co2cast.files import sha256

_PYTHON = (".py", ".pyc", ".so")


@dataclass(frozen=True)
class Archive:
    """An unpacked archive that is whole, and whose paths all stay in its folder."""

    folder: Path
    name: str
    study: Study
    promises: dict[str, Promise]

    @property
    def results(self) -> list[str]:
        return sorted(path for path in self.promises if path.startswith(f"results/{self.name}/"))

    @property
    def tables(self) -> list[str]:
        return [path for path in self.results if path.endswith(TABLES)]

    @property
    def sources(self) -> list[str]:
        """The files that a rebuild starts from, beside the config."""
        return sorted(
            self.promises.keys() - {*self.results, CONFIG, README, REQUIREMENTS, METADATA}
        )

    @property
    def code(self) -> list[str]:
        """What a rebuild could run: the config's models, and every file that is not its data."""
        data = {path for path, _ in layout.data_files(self.study) if not path.endswith(_PYTHON)}
        data = set(map(os.path.normpath, data))
        models = [model.text for model in layout.own_models(self.study)]
        return [*models, *(path for path in self.sources if path not in data)]


def unpack(file: Path, folder: Path) -> Archive:
    """Unpack an archive into a new folder, or raise InputError if it is damaged or unsafe."""
    with file.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as zipped:
                _check_members(zipped.infolist(), shutil.disk_usage(folder.parent).free)
                zipped.extractall(folder)
            if not (folder / METADATA).is_file():
                raise InputError(f"it has no {METADATA}, so `co2cast archive` did not write it.")
            promises = read_promises(folder)
        except InputError:
            raise
        except Exception as error:  # the errors of zipfile, zlib and rocrate have no common base
            raise InputError(f"it is damaged, or is no archive ({error}). Get it again.") from None
    _check_promises(folder, promises)
    studies = validate(read_yaml(folder / CONFIG), CONFIG).studies
    if len(studies) != 1:
        raise InputError(f"its config has {len(studies)} studies, and an archive holds one.")
    archive = Archive(folder, *next(iter(studies.items())), promises)
    _check_places(archive)
    return archive


def _check_members(members: list[zipfile.ZipInfo], room: int) -> None:
    for member in members:
        _check_inside(member.filename)
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise InputError(f"{member.filename!r} is a link or a device, and no plain file.")
    if len({os.path.normpath(member.filename) for member in members}) < len(members):
        raise InputError("it is damaged: it holds two files of one name.")
    if (size := sum(member.file_size for member in members)) > room / 2:
        raise InputError(
            f"it unpacks to {size / 1e6:,.0f} MB, and a rebuild needs as much again. Name a folder"
            " with more room: --into FOLDER"
        )


def _check_promises(folder: Path, promises: dict[str, Promise]) -> None:
    for path in promises:
        _check_inside(path)
    found = {file.relative_to(folder).as_posix() for file in files_under(folder)} - {METADATA}
    promised = {path for path, promise in promises.items() if not promise.withheld}
    altered = {path for path in found & promised if sha256(folder / path) != promises[path].sha256}
    faults = {
        "it lacks": (promised | {CONFIG, REQUIREMENTS}) - found,
        "its description does not list": found - promised,
        "the checksum is wrong for": altered,
    }
    for fault, paths in faults.items():
        if paths:
            raise InputError(f"it is damaged: {fault} {listing(sorted(paths))}. Get it again.")


def _check_places(archive: Archive) -> None:
    named = [path for path, _ in layout.data_files(archive.study)]
    named += [model.source for model in layout.own_models(archive.study) if model.is_file]
    code = (f"{layout.TEMPLATES}/", f"{layout.MODULES}/")
    for path in [*named, *(path for path in archive.sources if not path.startswith(code))]:
        _check_inside(path)
        if not layout.is_free(path):
            raise InputError(f"it has an input at {path}, a place that the workflow keeps.")
    if not archive.tables or any(archive.promises[path].withheld for path in archive.results):
        raise InputError("it is damaged: its results are missing.")


def _check_inside(path: str) -> None:
    if not layout.stays_inside(path):
        raise InputError(f"its path {path!r} leads outside its folder.")
