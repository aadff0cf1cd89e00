"""Keeping users' files out of the places that the workflow deletes and writes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from co2cast.config.sources import all_snapshots
from co2cast.config.study import PARTS, Config
from co2cast.core.errors import InputError

_MOST_LINKS = 40


def check_inputs(config: Config, config_files: Iterable[Path]) -> None:
    """Raise InputError if a run would write over a file that the config names, or over the config.

    Every text of the config is taken for a path, so that no key can be forgotten.
    """
    named = [("The config", str(file)) for file in config_files]
    named += _texts(config.model_dump(mode="json"), "")
    downloads = list(all_snapshots(config))
    written = {os.path.realpath(place): place for place in _written(config)}
    for key, text in [*named, *(("The download", path) for path in downloads)]:
        for place in _places(text):
            if place in written:
                raise InputError(
                    f"{key}: a run would write over {text}, since {written[place]} is the"
                    " workflow's own. Keep the file in another folder, such as data/."
                )
    refreshed = {os.path.realpath(path) for path in downloads}
    for key, text in named:
        is_no_data = key == "The config" or ".masks." in key or text.endswith(".py")
        if is_no_data and refreshed.intersection(_places(text)):
            raise InputError(f"{key}: a download would write over {text}. Give it another `file`.")


def _written(config: Config) -> Iterator[str]:
    yield from (".snakemake", "results/walkthrough.ipynb")
    yield from ("logs/download", "logs/notebook.log", "logs/refresh.log")
    for study in config.studies:
        yield f"logs/{study}"
        yield from (f"results/{study}/{folder}" for folder in ("data", *PARTS))
        yield from (f"results/{study}/notebook.{ending}" for ending in ("py", "ipynb"))
        yield from [f"results/{study}/sweep"] if config.studies[study].sweep else []


def _texts(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, key)
    elif isinstance(value, str) and "\0" not in value:
        yield key, os.path.expanduser(re.sub(r"(?<=\.py)\s*:\s*\w+$", "", value))  # file.py:model


def _places(text: str) -> Iterator[str]:
    """Yield the true path of a file, of each link on the way to it, and of their folders."""
    path = Path(text)
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        yield from map(str, [path, *path.parents])
        if not os.path.islink(path):
            return
        path = path.parent / path.readlink()
