"""From a study's files to its clean table, with what is known of each variable and country."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from co2cast.config.data import Data
from co2cast.data.limits import MAX_CELLS, check_file
from co2cast.data.merge import Dataset, merge
from co2cast.data.reader import UNTITLED, Observations, answers_to, read_file
from co2cast.data.replies import retirement
from co2cast.data.text import fold
from co2cast.errors import InputError, listing, suggest
from co2cast.files import sha256


@dataclass(frozen=True)
class Cleaned:
    """The tables that `co2cast.data.study` describes, and what the user should be told."""

    clean: pd.DataFrame
    variables: pd.DataFrame
    countries: pd.DataFrame
    notes: list[str]


def clean_data(data: Data, copies: Mapping[str, Path] | None = None) -> Cleaned:
    """Read a study's files. `copies` says where to find any that are not at their own path."""
    tables, files = [], []
    for name in data.paths():
        path = (copies or {}).get(name, Path(name))
        checksum = verified_checksum(path, data.checksum(name))
        found = read_file(path, data.reading(name), data.variables.values())
        tables += found
        files += [(path.name, checksum)] * len(found)
    dataset, chosen = choose(tables, data.variables, data.aggregates)
    for key in ("units", "notes"):
        if unknown := next((name for name in getattr(data, key) if name not in chosen), None):
            raise InputError(f"`{key}` names '{unknown}', no variable. {suggest(unknown, chosen)}")
    variables = _describe(dataset, chosen, files, data)
    return Cleaned(_pivot(dataset, chosen), variables, dataset.countries, dataset.notes)


def verified_checksum(path: Path, expected: str | None) -> str:
    """Return a file's checksum, provided that it is the expected one."""
    check_file(path)
    found = sha256(path)
    if expected not in (None, found):
        raise InputError(
            f"{path} has the sha256 checksum {found}, but the config expects {expected}. The file"
            " is left as it is. Move it away to download the right one, or change `sha256`."
        )
    return found


def choose(
    tables: Sequence[Observations], variables: Mapping[str, str], aggregates: Sequence[str] = ()
) -> tuple[Dataset, dict[str, int]]:
    """Merge the tables, and find each variable's position among the indicators."""
    if not any(len(table.values) for table in tables):
        raise _absent(next(iter(variables.values()), None), tables)
    dataset = merge(tables, aggregates)
    about = dataset.indicators
    if not variables:
        return dataset, _own_names(about)
    names = [answers_to(*row) for row in about[["indicator", "title"]].to_numpy()]
    chosen = {}
    for variable, asked in variables.items():
        key = fold(asked)
        ranks = {j: known.index(key) for j, known in enumerate(names) if key in known}
        best = [j for j, rank in ranks.items() if rank == min(ranks.values())]
        if not best:
            raise _absent(asked, tables)
        if len(best) > 1:
            raise InputError(f"'{asked}' may mean {listing(about['indicator'][best])}. Name one.")
        chosen[variable] = best[0]
    return dataset, chosen


def _own_names(about: pd.DataFrame) -> dict[str, int]:
    """Name variables by their indicators, less a unit as in `co2 (Mt)` where that is clear."""
    short = about["name"].where(about["title"] == about["indicator"], about["indicator"])
    counts = Counter(short)
    names = [s if counts[s] == 1 else i for s, i in zip(short, about["indicator"], strict=True)]
    if taken := sorted({"country", "period"} & set(names)):
        raise InputError(f"An indicator is called '{taken[0]}'. Rename it under `variables`.")
    return {name: position for position, name in enumerate(names)}


def _absent(asked: str | None, tables: Sequence[Observations]) -> InputError:
    where = listing(table.name for table in tables)
    offered = [name for table in tables for name in table.offered]
    notes = "".join(
        f" Note: {note}." for table in tables for note in table.notes if "column" in note
    )
    if asked is None or not offered:
        return InputError(f"There are no numbers in {where}.{notes}")
    if fold(asked) in map(fold, offered):
        return InputError(f"'{asked}' has no values in {where}.{retirement(asked)}")
    advice = retirement(asked) or f" {suggest(asked, offered)}{notes}"
    return InputError(f"There is no indicator '{asked}' in {where}.{advice}")


def _pivot(dataset: Dataset, chosen: Mapping[str, int]) -> pd.DataFrame:
    values = dataset.values
    width = len(dataset.periods)
    row, pairs = pd.factorize(
        values["country"].astype(np.int64) * width + values["period"], sort=True
    )
    if len(pairs) * len(dataset.indicators) > MAX_CELLS:
        raise InputError(
            f"The clean table would pass {MAX_CELLS:,} cells. Choose fewer `variables`."
        )
    cells = np.full((len(dataset.indicators), len(pairs)), np.nan)
    cells[values["indicator"], row] = values["value"]
    labels = {
        "country": dataset.countries["country"].to_numpy()[pairs // width],
        "period": np.array(dataset.periods, object)[pairs % width],
    }
    return pd.DataFrame(labels | {variable: cells[j] for variable, j in chosen.items()})


def _describe(
    dataset: Dataset, chosen: Mapping[str, int], files: Sequence[tuple[str, str]], data: Data
) -> pd.DataFrame:
    indicators, rows = dataset.indicators.to_dict("records"), []
    for variable, position in chosen.items():
        about = indicators[position]
        names, checksums = zip(*dict.fromkeys(files[j] for j in about["tables"]), strict=True)
        rows.append(
            {
                "variable": variable,
                "indicator": about["indicator"],
                "name": variable if fold(about["name"]) == UNTITLED else about["name"],
                "unit": data.units.get(variable, about["unit"]),
                "source": about["source"],
                "vintage": about["vintage"],
                "file": "; ".join(names),
                "sha256": "; ".join(checksums),
                "note": f"{data.notes.get(variable, '')} {about['note']}".strip(),
            }
        )
    return pd.DataFrame(rows)
