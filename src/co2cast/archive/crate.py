"""An archive's description as an RO-Crate: writing it, and reading back what it promises."""

import mimetypes
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from rocrate.model import ContextEntity
from rocrate.rocrate import ROCrate

from co2cast.archive.contents import Item
from co2cast.config.study import Study
from co2cast.files import sha256

UNKNOWN = "Unknown: the config states none"
_WITHHELD = "#withheld/"
_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every machine
_OFFICE = {".docx": "wordprocessingml.document", ".pptx": "presentationml.presentation"}
for _ending, _kind in (_OFFICE | {".xlsx": "spreadsheetml.sheet"}).items():
    _TYPES.add_type(f"application/vnd.openxmlformats-officedocument.{_kind}", _ending)


@dataclass(frozen=True)
class Promise:
    """What an archive says of one file."""

    sha256: str
    withheld: bool
    url: str | None


def write_crate(
    target: Path, name: str, study: Study, items: Mapping[str, Item], licence: str | None
) -> None:
    """Write the files and their description into a zip. A withheld input is only described."""
    crate = ROCrate()

    def context(identifier: str, kind: str, **properties: Any) -> ContextEntity:
        return crate.add(ContextEntity(crate, identifier, {"@type": kind, **properties}))

    crate.name = study.title or name
    crate.description = f"The co2cast study '{name}'. `co2cast verify` rebuilds its tables."
    crate.license = licence or "Not stated. Each input has its own"
    people = enumerate(study.authors, 1)
    if authors := [context(f"#author-{i}", "Person", name=person) for i, person in people]:
        crate.root_dataset["author"] = authors
    used: list[Any] = []
    made: list[Any] = []
    for path, item in sorted(items.items()):
        facts = _facts(path, item)
        if item.withheld:
            entity = context(_WITHHELD + quote(path), "File", localPath=path, **facts)
        else:
            entity = crate.add_file(item.source, path, properties=facts)
        if item.role != "guide":
            (made if item.role == "result" else used).append(entity)
    program = context(
        "#co2cast",
        "SoftwareApplication",
        name="co2cast",
        version=metadata.version("co2cast"),
        runtimePlatform=f"Python {platform.python_version()}",
    )
    run = context("#run", "CreateAction", name="co2cast run")
    run["instrument"], run["object"], run["result"] = program, used, made
    crate.root_dataset["mentions"] = [run]
    crate.write_zip(target)


def read_promises(folder: Path) -> dict[str, Promise]:
    """Return what an unpacked archive says of its files, by path."""
    promises = {}
    for entity in ROCrate(folder).get_entities():
        if entity.type == "File":
            withheld = entity.id.startswith(_WITHHELD)
            path = unquote(entity.id.removeprefix(_WITHHELD))
            promises[path] = Promise(entity["sha256"], withheld, entity.get("contentUrl"))
    return promises


def _facts(path: str, item: Item) -> dict[str, str]:
    facts = {
        "name": Path(path).name,
        "description": "input, which may not be passed on" if item.withheld else item.role,
        "sha256": sha256(item.source),
        "contentSize": str(item.source.stat().st_size),
        "encodingFormat": _TYPES.guess_type(path)[0],
        "license": item.licence or (UNKNOWN if item.role == "input" else None),
        "creditText": item.credit,
        "contentUrl": item.url,
    }
    return {key: value for key, value in facts.items() if value}
