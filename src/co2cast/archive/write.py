"""Writing a study's archive, whole or not at all."""

import csv
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from ruamel.yaml import YAML

from co2cast.archive.contents import Contents, Item
from co2cast.archive.crate import write_crate
from co2cast.archive.layout import CONFIG, README, REQUIREMENTS, files_under, own_models
from co2cast.archive.versions import pinned
from co2cast.config.sources import available
from co2cast.config.study import Config
from co2cast.core.errors import InputError, listing
from co2cast.files import replacing, sha256
from co2cast.pipeline.home import HOME, locate

_GUIDE = """# {name}

A study made with co2cast, as an RO-Crate. Its tables and documents are in `results/{name}/`, and
`config.yaml` builds them. `ro-crate-metadata.json` has the checksum of every file.

To check it, install the versions in `requirements.txt`, and run `co2cast verify archive.zip`.

## Inputs

"""


def write_archive(
    config: Config, name: str, results: list[Path], included: Iterable[str], licence: str | None
) -> tuple[Path, list[str]]:
    """Archive a study whose results are current. Return the file, and notes for the user."""
    study = config.studies[name]
    if not study.sweep:  # whose keys may count the entries of a list, absent ones too
        study, _ = available(study, lambda entry: os.path.exists(locate(entry.path)))
    contents = Contents.of(study, included)
    if moved := [key for key, old in study.sweep.items() if contents.portable(old, key) != old]:
        raise InputError(
            f"The sweep's tables show the values of '{moved[0]}', and an archive cannot keep them."
            " Write paths inside the working directory, and addresses with no password or query."
        )
    target = Path("results", name, "archive.zip")
    if any(item.source.resolve() == target.resolve() for item in contents.items.values()):
        raise InputError(f"{target} is an input of the study. Keep it in another folder.")
    made = {str(file): Item(file, "result") for each in results for file in files_under(each)}

    with replacing(target) as scratch:
        # Copies, so that what is checked and described is what is packed.
        folder = scratch.with_name("contents")
        items = {path: _copy(item, folder / path) for path, item in (contents.items | made).items()}
        items = _credited(items, folder / "results" / name / "data" / "variables.csv")
        for part in study.parts + ["sweep"] * bool(study.sweep):
            _carry_over(folder / "results" / name / part / "provenance.json", contents)

        settings = config.model_dump(mode="json", exclude={"studies"})
        settings["studies"] = {name: study.model_dump(mode="json", exclude_unset=True)}
        YAML().dump(contents.portable(settings), folder / CONFIG)
        models = [item.source for item in items.values() if item.role == "model"]
        modules = [model.source for model in own_models(study) if not model.is_file]
        (folder / REQUIREMENTS).write_text(pinned(models, modules), encoding="utf-8")
        (folder / README).write_text(_guide(name, items), encoding="utf-8")
        roles = {CONFIG: "config", REQUIREMENTS: "pinned versions", README: "guide"}
        items |= {path: Item(folder / path, role) for path, role in roles.items()}

        _refuse_leaks(items, contents.private_addresses)
        write_crate(scratch, name, study, items, licence)
    return target, _notes(contents)


def _copy(item: Item, target: Path) -> Item:
    if item.withheld:
        return item
    target.parent.mkdir(parents=True, exist_ok=True)
    return replace(item, source=shutil.copyfile(item.source, target))


def _credited(items: dict[str, Item], variables: Path) -> dict[str, Item]:
    """Where the config credits nobody for an input, take the publisher that cleaning found."""
    lines = variables.read_text(encoding="utf-8").splitlines() if variables.exists() else []
    found = {row["sha256"]: row["source"] for row in csv.DictReader(lines)}
    return items | {
        path: replace(item, credit=found.get(sha256(item.source)))
        for path, item in items.items()
        if item.role == "input" and not item.credit
    }


def _carry_over(provenance: Path, contents: Contents) -> None:
    """Check that a part's record holds for the files in hand, and give it the archive's paths."""
    record = json.loads(provenance.read_text(encoding="utf-8"))
    files = [item.source for item in contents.items.values()]
    files.append(provenance.with_name(record["document"]["file"]))
    found = {(file.name, sha256(file)) for file in files}
    for each in [*record["inputs"], record["document"]]:
        # Of a model in an installed package, the archive holds the version and not the files.
        known = any(file.name == each["file"] for file in files) and each["file"] != "__init__.py"
        if known and (each["file"], each["sha256"]) not in found:
            raise InputError(
                f"{each['file']} has changed since the {provenance.parent.name} was built, so no"
                f" archive was written. Delete that part's {provenance.name}, and try again."
            )
    record["config"] = contents.portable(record["config"])
    provenance.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _refuse_leaks(items: Mapping[str, Item], addresses: set[str]) -> None:
    """Stop if a file, other than an input, names a folder of this machine or a private address."""
    folders = {f"{each}/" for each in (Path.cwd(), Path.home(), HOME) if each.name}
    for path, item in items.items():
        content = b"" if item.role == "input" else _readable(item.source)
        for text in sorted(folders | addresses):
            needle = os.fsencode(text)
            if needle in content and re.search(rb"(?<![\w.}-])" + re.escape(needle), content):
                what = f"this machine's folder {text}" if text in folders else "a private address"
                raise InputError(
                    f"{path} names {what}, so no archive was written. Take it out of the config or"
                    " the code, or write a path from the working directory."
                )


def _readable(file: Path) -> bytes:
    """Return a file's bytes. Those of Word, PowerPoint and Excel are packed, and are unpacked."""
    if not is_zipfile(file):
        return file.read_bytes()
    with ZipFile(file) as packed:
        return b"\n".join(map(packed.read, packed.namelist()))


def _guide(name: str, items: Mapping[str, Item]) -> str:
    lines = []
    for path, item in sorted(items.items()):
        if item.role == "input":
            said = [item.credit, f"licence: {item.licence or 'unknown'}", item.url]
            said.append("not included, as it may not be passed on" * item.withheld)
            lines.append(f"- `{path}`: {'; '.join(filter(None, said))}\n")
    return _GUIDE.format(name=name) + "".join(lines)


def _notes(contents: Contents) -> list[str]:
    inputs = {path: item for path, item in contents.items.items() if item.role == "input"}
    notes = []
    if unknown := [path for path, item in inputs.items() if not (item.licence or item.withheld)]:
        notes.append(
            f"the archive says that the licence is unknown for {listing(unknown)}. Give a file its"
            " `licence`, or keep it out with `redistribute: false`."
        )
    if withheld := [path for path, item in inputs.items() if item.withheld]:
        notes.append(
            f"left out, and only described: {listing(withheld)}. The tables, such as"
            " data/clean.csv, still hold the numbers that the study takes from such a file."
        )
    if contents.private_addresses:
        notes.append("addresses are given without user, password and query, which can be secret.")
    return notes
