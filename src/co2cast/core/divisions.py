"""The labels of a table's cells, as cells by divisions, and the sums of cells that they name.

Divisions are nested, as sector and subsector are, or crossed, as sector and gas are.

A config names a part, in any letter case:

    Transport               a label of any division; of a sector and a subsector, the sector
    Power Industry | CO2    what has all these labels
    CH4, or methane         a gas, however the file spells it
    LULUCF                  a label by what is in its brackets, or before them
    Other | All             one label for each division, where two have the same one
"""

import re
from itertools import combinations

import pandas as pd

from co2cast.core import gases
from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.text import SEPARATOR, fold, letters, split_unit
from co2cast.core.unit_spellings import GASES

ALL = "All"
GAS_HEADERS = r"(greenhouse)?gas(es)?|ghgs?|substance|pollutant|airpol|species"
_POTENTIAL = r"^GWP_\d+_[A-Z]+\d?_"  # as in EDGAR's GWP_100_AR5_CH4


def gas_of(label: str) -> str:
    """Return the gas that a label names, whatever it is weighed in, or nothing."""
    words = re.sub(_POTENTIAL, "", label).replace("_", " ")
    return gases.named(re.sub(GASES["CO2e"], "", words, flags=re.IGNORECASE)) or gases.named(words)


def are_gases(labels: pd.Series) -> bool:
    """Say whether a division is by gas: its header says so, or most labels name different ones."""
    distinct = labels.unique()
    named = {*map(gas_of, distinct)} - {""}
    by_header = re.fullmatch(GAS_HEADERS, letters(str(labels.name)))
    return bool(by_header) or len(named) > max(1, len(distinct) / 2)


def margins(labels: pd.DataFrame) -> dict[tuple[str, ...], list[int]]:
    """Return the cells of every sum, by its labels with ALL for each division that it sums over.

    The whole comes first, and the cells last. A nested label stands only with its parents.
    """
    divisions, rows = range(labels.shape[1]), labels.to_numpy()
    parents = [{j for j in divisions if _is_nested(labels, k, j)} for k in divisions]
    found: dict[tuple[str, ...], list[int]] = {}
    for count in range(len(divisions) + 1):
        for kept in combinations(divisions, count):
            if all(parents[k].issubset(kept) for k in kept):
                for cell, row in enumerate(rows):
                    key = tuple(row[k] if k in kept else ALL for k in divisions)
                    found.setdefault(key, []).append(cell)
    return found


def margin_name(key: tuple[str, ...]) -> str:
    """Return a name such as `Power Industry | CO2`."""
    return SEPARATOR.join(label for label in key if label != ALL) or ALL


def select(labels: pd.DataFrame, text: str) -> list[int]:
    """Return the cells that have a label of any division, or all of several joined by `|`."""
    words = [word.strip() for word in text.split("|")]
    in_order = [_having(labels[name], word) for name, word in zip(labels, words, strict=False)]
    if any(_having(labels[name], text) for name in labels):
        found = [_meant(labels, text)]
    elif len(words) == labels.shape[1] and all(in_order):
        found = in_order
    else:
        found = [_meant(labels, word) for word in words]
    if not (cells := set.intersection(*found)):
        raise InputError(f"No component is all of {listing(map(repr, words))}. Leave one out.")
    return sorted(cells)


def _is_nested(labels: pd.DataFrame, inner: int, outer: int) -> bool:
    pairs = labels.iloc[:, [inner, outer]].drop_duplicates()
    finer, coarser = pairs.iloc[:, 0], pairs.iloc[:, 1]
    crossed = are_gases(finer) != are_gases(coarser)
    return finer.is_unique and not coarser.is_unique and not crossed


def _meant(labels: pd.DataFrame, word: str) -> set[int]:
    """Return the cells of one label. Of a sector and a subsector of one name, it is the sector."""
    found = {name: cells for name in labels if (cells := _having(labels[name], word))}
    if not found:
        known = pd.unique(labels.to_numpy().ravel("F"))
        raise InputError(f"Unknown component '{word}'. {suggest(word, known)}")
    widest = max(found.values(), key=len)
    if not all(cells <= widest for cells in found.values()):
        example = SEPARATOR.join(word if name == next(iter(found)) else ALL for name in labels)
        raise InputError(
            f"'{word}' is a label of each of {listing(found)}. Give one label for every division,"
            f" as in '{example}'."
        )
    return widest


def _having(labels: pd.Series, word: str) -> set[int]:
    """Find a label as it stands, or else by its gas, or by what is in or before its brackets."""
    distinct, wanted = list(labels.unique()), fold(word)
    found = [x for x in distinct if x == word] or [x for x in distinct if fold(x) == wanted]
    if wanted == fold(ALL):
        found = distinct
    elif not found and wanted:
        found = [x for x in distinct if wanted in map(fold, split_unit(x))]
        if _is_only_a_gas(word) and are_gases(labels):
            found = [x for x in distinct if gas_of(x) == gas_of(word)]
    return {cell for cell, label in enumerate(labels) if label in found}


def _is_only_a_gas(word: str) -> bool:
    """Tell `methane` from `fossil methane` and `HFCs`, which are less than their gas."""
    names = "methane", "carbondioxide", "nitrousoxide", letters(gas_of(word))
    return bool(gas_of(word)) and letters(word) in names
