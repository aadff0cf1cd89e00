"""The library's objects as folders, to hand from one job to the next.

Tables become Parquet files, and arrays NumPy files that are mapped and not read. `index.json` holds
the rest, and says where each belongs.
"""

import json
from dataclasses import fields, is_dataclass
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel


def save(value: Any, folder: Path) -> None:
    """Write a dataclass, a list or a dict, with all that it holds, into a new folder."""
    folder.mkdir()
    numbers = count()

    def stored(part: Any) -> Any:
        if isinstance(part, pd.DataFrame | pd.Series):
            file = folder / f"{next(numbers)}.parquet"
            (part if part.ndim == 2 else part.to_frame("value")).to_parquet(file)
            return {"table" if part.ndim == 2 else "column": file.name}
        if isinstance(part, np.ndarray):  # the first axis, of paths, goes last
            np.save(file := folder / f"{next(numbers)}.npy", np.moveaxis(part, 0, -1))
            return {"array": file.name}
        if isinstance(part, list | tuple):
            return list(map(stored, part))
        if isinstance(part, dict):
            return {"keys": {key: stored(each) for key, each in part.items()}}
        if isinstance(part, BaseModel) or is_dataclass(part):
            keys = dict(part) if isinstance(part, BaseModel) else _fields(part)
            return stored(keys) | {"class": [type(part).__module__, type(part).__name__]}
        return part.item() if isinstance(part, np.generic) else part

    (folder / "index.json").write_text(json.dumps(stored(value)), encoding="utf-8")


def load(folder: Path) -> Any:
    """Read what `save` wrote. Tuples come back as lists."""

    def restored(part: Any) -> Any:
        match part:
            case {"table": file}:
                return pd.read_parquet(folder / file)
            case {"column": file}:
                return pd.read_parquet(folder / file)["value"]
            case {"array": file}:
                return np.moveaxis(np.asarray(np.load(folder / file, mmap_mode="r")), -1, 0)
            case {"class": [module, name], "keys": keys}:
                return getattr(import_module(module), name)(**restored({"keys": keys}))
            case {"keys": keys}:
                return {key: restored(each) for key, each in keys.items()}
        return list(map(restored, part)) if isinstance(part, list) else part

    return restored(json.loads((folder / "index.json").read_text(encoding="utf-8")))


def _fields(instance: Any) -> dict[str, Any]:
    return {each.name: getattr(instance, each.name) for each in fields(instance)}
