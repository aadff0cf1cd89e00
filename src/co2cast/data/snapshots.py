"""Fetching a snapshot for the first time, and again. Either succeeds whole or changes nothing.

A refresh replaces the old snapshots only when all new ones have arrived and every study's data
reads properly from them. A checksum is tested in every run, whoever put the file there, and a file
that fails is never deleted or replaced. Two addresses cannot share a `file`.
"""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from co2cast.config.data import Data, Query, Snapshot, offline
from co2cast.config.sources import snapshots, sources_in_use
from co2cast.config.study import Study
from co2cast.core.errors import InputError, naming
from co2cast.data.clean import clean_data, read_strictly
from co2cast.data.download import fetch
from co2cast.data.read.where import UnmatchedError
from co2cast.data.sheets import read_file
from co2cast.data.usage import used_by
from co2cast.files import replacing, sha256, verify
from co2cast.pipeline.home import locate


def first_snapshot(
    snapshot: Snapshot, data: Data | None, target: Path, *, brief: bool = False
) -> None:
    """Fetch a snapshot into a scratch file. If a block reads it as data, make sure that it can."""
    try:
        fetch(snapshot, target, brief=brief)
    except InputError as error:
        advice = "" if isinstance(snapshot, Query) and not offline() else f" {snapshot.advice}"
        raise type(error)(f"{error}{advice}") from None
    if data is None:
        return
    reading = data.reading(snapshot.path)
    if isinstance(snapshot, Query):
        read_strictly(target, reading, [snapshot.indicator])
    elif not snapshot.checksums:
        with suppress(UnmatchedError):  # the block's `where` may be meant for another file
            read_file(target, reading, data.variables.values())


def refresh(studies: Sequence[Study]) -> dict[str, bool]:
    """Fetch snapshots again, and say for each whether it changed.

    The old files stay until every study reads properly from the new ones. A file that is pinned by
    a checksum cannot change, so it is only verified.
    """
    wanted: dict[str, Snapshot] = {}
    for study in studies:
        wanted |= snapshots(sources_in_use(study), study.data)
    fresh, changed = {}, {}
    try:
        with ExitStack() as stack:
            for path, snapshot in wanted.items():
                old, pin = Path(path), getattr(snapshot, "checksums", {})
                if pin and old.exists():
                    verify(old, pin)
                    continue
                fresh[path] = stack.enter_context(replacing(old))
                with naming(path):
                    fetch(snapshot, fresh[path])
                changed[path] = not old.exists() or sha256(old) != sha256(fresh[path])
            for study in studies:
                data, uses = study.data, used_by(study)
                if fresh.keys() & data.paths():
                    copies = {path: Path(locate(path)) for path in data.paths()} | fresh
                    response = study.response if uses(study.response) else None
                    clean_data(data, copies, response, uses, data.absent, study.split)
    except InputError as error:
        raise InputError(f"{error} The refresh has changed no file.") from None
    return changed
