"""The user's files behind a study, and its config with their places in an archive.

An archive holds:

- `config.yaml`, the config of this study alone.
- The inputs (data, downloads, masks and pledges) at their paths. One from outside the working
  directory moves to `elsewhere/`, unless it is a value of a sweep: then `archive` stops.
- The user's models, with the modules that they import from beside them, and the files of `reports/`
  that differ from the shipped ones. A model in an installed package is pinned instead.
- `requirements.txt`: the versions of co2cast, of what the models import, and of all that these
  need. co2cast's own code is not included.
- `results/<study>/`: the tables and documents of every part and of the sweep. Files left by an
  earlier config stay out.
- `ro-crate-metadata.json` and `README.md`, with every file's checksum, and each input's licence and
  address. Addresses lose their user, password and query. A secret in a path cannot be recognised.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from co2cast.archive.layout import MODULES, TEMPLATES, data_files, files_under, is_free, own_models
from co2cast.config.data import Download, Licensed
from co2cast.config.models import ModelName
from co2cast.config.study import PARTS, Study
from co2cast.core.errors import InputError
from co2cast.outlook.models.files import model_files
from co2cast.pipeline.home import HOME, document_sources, locate

# As the README beside each says. The authors' masks have no stated licence.
SHIPPED_LICENCES = {"data/bundled/emissions.csv": "CC-BY-4.0", "data/pledges/pledges.csv": "MIT"}


@dataclass(frozen=True)
class Item:
    """A file on this machine, and what an archive says of it."""

    source: Path
    role: str
    licence: str | None = None
    credit: str | None = None
    url: str | None = None
    withheld: bool = False


@dataclass
class Contents:
    """`items` are by their paths in the archive. `places` gives those for the config's paths."""

    items: dict[str, Item] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    private_addresses: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, study: Study, included: Iterable[str] = ()) -> "Contents":
        """Gather what a study reads. `included` are further files, such as those a model opens."""
        contents = cls()
        for path, entry in data_files(study):
            contents._add_data(path, entry)
        for path in study.data.absent:
            contents._place(path)
        for model in own_models(study):
            contents._add_model(model)
        contents._add_templates(study)
        for path in included:
            contents._include(path)
        return contents

    def portable(self, value: Any, key: str = "") -> Any:
        """Return part of a config with the archive's paths, and addresses that hold no secret."""
        if isinstance(value, list):
            return [self.portable(inner, key) for inner in value]
        if isinstance(value, dict):
            block = {name: self.portable(inner, str(name)) for name, inner in value.items()}
            if block.get("url") != value.get("url") and not value.get("file"):
                block["file"] = Download.model_construct(
                    url=value["url"]
                ).path  # it follows the url
            return block
        if not isinstance(value, str):
            return value
        if key.rpartition(".")[2] in ("url", "api"):
            return self._public(value)
        if is_free(value):
            return value
        file, _, function = value.rpartition(":")
        if file.strip().endswith(".py") and (place := self.places.get(_plain(file.strip()))):
            return f"{place}:{function.strip()}"
        return self.places.get(_plain(value), value)

    def _public(self, address: str) -> str:
        """Return an address without its user, password and query, where a key would stand."""
        parts = urlsplit(address)
        if not ("@" in parts.netloc or parts.query or parts.fragment):
            return address
        self.private_addresses.add(address)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def _place(self, path: str) -> str:
        """Keep a path inside the working directory, and move any other into a numbered folder."""
        if (plain := _plain(path)) not in self.places:
            self.places[plain] = plain if is_free(plain) else self._elsewhere(Path(plain).name)
        return self.places[plain]

    def _elsewhere(self, name: str) -> str:
        folders = (f"elsewhere/{number}" for number in count(1))
        taken = {os.path.dirname(place) for place in self.places.values()}
        return f"{next(f for f in folders if f not in taken and not os.path.lexists(f))}/{name}"

    def _add_data(self, path: str, entry: Licensed | None) -> None:
        place, source = self._place(path), Path(locate(path))
        if not source.is_file():  # an entry that no part reads, or one that a variant does without
            return
        # Of several entries for one file, any may give its licence, and any may keep it out.
        earlier = self.items.get(place, Item(source, "input", shipped_licence(source)))
        entry, url = entry or Licensed(), getattr(entry, "url", None)
        self.items[place] = Item(
            source,
            "input",
            entry.licence or earlier.licence,
            getattr(entry, "source", None) or earlier.credit,
            self._public(url) if url else earlier.url,
            earlier.withheld or not entry.redistribute,
        )

    def _add_model(self, model: ModelName) -> None:
        files = [file for file in model_files(model) if file.is_file()]
        if model.is_file:
            beside = Path(model.source).expanduser().parent
            folder = Path(self._place(model.source)).parent
            for file in files:
                self.items[str(folder / os.path.relpath(file, beside))] = Item(file, "model")
        elif files and not {"site-packages", "dist-packages"} & set(files[0].parts):
            top = model.source.partition(".")[0]
            root = next((each.parent for each in files[0].parents if each.name == top), None)
            for file in files if top != "co2cast" else []:
                inside = file.relative_to(root if root and file.stem != top else file.parent)
                self.items[f"{MODULES}/{inside}"] = Item(file, "model")

    def _add_templates(self, study: Study) -> None:
        """Add the sources of this study's documents that are not the shipped ones."""
        unused = {key for key in [*PARTS, "sweep"] if not getattr(study, key)}
        unused |= {"notebook"} if study.outlook else {"notebook", "brief"}
        for document in {each.name for each in HOME.glob(f"{TEMPLATES}/*/")} - unused:
            for file in document_sources(document):
                if not _is_copy(file, HOME / file):
                    self.items[str(file)] = Item(file, "template")

    def _include(self, path: str) -> None:
        if not os.path.exists(path):
            raise InputError(f"--include: {path} does not exist in the working directory.")
        for file in files_under(Path(path)):
            if any(name.startswith(".") for name in file.relative_to(path).parts):
                continue  # hidden in a folder, as `.env` and `.git` are
            if not is_free(place := _plain(str(file))):
                raise InputError(
                    f"--include: {file} cannot keep its path in an archive. Move it to a folder"
                    " of its own in the working directory, such as data/."
                )
            self.items.setdefault(place, Item(file, "input"))


def _plain(path: str) -> str:
    """Return one spelling for each path, which starts from the working directory."""
    return os.path.relpath(os.path.expanduser(path)) if path and "\0" not in path else path


def _is_copy(file: Path, shipped: Path) -> bool:
    if not shipped.is_file() or file.stat().st_size != shipped.stat().st_size:
        return False
    return file.read_bytes() == shipped.read_bytes()


def shipped_licence(file: Path) -> str | None:
    """Return the licence of a file that is a copy of shipped data."""
    known = SHIPPED_LICENCES.items()
    return next((licence for path, licence in known if _is_copy(file, HOME / path)), None)
