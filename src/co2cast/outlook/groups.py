"""Sums of series: the total, and the groups that the config names."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from co2cast.data.study import find_country, read_countries
from co2cast.errors import InputError, naming
from co2cast.outlook.panel import adds_up

Groups = dict[str, list[str]]

WORLD_COUNTRIES = 150  # a total of fewer is not called the world
KNOWN_SHARE = 0.995


def total_name(series: pd.Index) -> str:
    """Name the sum of all series."""
    return "World" if series.str.fullmatch("[A-Z]{3}").sum() >= WORLD_COUNTRIES else "Total"


def find_series(countries: pd.DataFrame, series: pd.Index, text: str, key: str) -> str:
    """Return the code of the series that `text`, found under a key of the config, names."""
    with naming(f"'{key}'"):
        code = find_country(countries, text)
    if code not in series:
        fault = "is an aggregate" if countries.loc[code, "aggregate"] else "has no response values"
        raise InputError(f"'{key}': '{text}' {fault}. Name countries that have data.")
    return code


def read_groups(
    folder: Path, response: str, series: pd.Index, named: Mapping[str, Sequence[str]], total: bool
) -> Groups:
    """Return the codes in each sum: first the total, and then the config's groups."""
    if not adds_up(folder, response):
        if named:
            raise InputError(f"'{response}' is a ratio, with no sums. Remove 'outlook.groups'.")
        return {}
    countries = read_countries(folder)
    groups = {total_name(series): sorted(series)} if total and len(series) > 1 else {}
    taken = {name.casefold() for name in [*groups, *series]}
    for name, members in named.items():
        key = f"outlook.groups.{name}"
        if name.casefold() in taken:
            raise InputError(f"'{key}' has the name of another series or sum. Rename it.")
        taken.add(name.casefold())
        groups[name] = sorted({find_series(countries, series, text, key) for text in members})
    return groups


def observed_sum(members: pd.DataFrame, origin: pd.Period) -> pd.Series:
    """Sum the members, in the years for which hardly any of the sum at the origin is missing."""
    size = members.loc[:origin].ffill().iloc[-1]
    known = members.notna().to_numpy() @ size.to_numpy() >= KNOWN_SHARE * size.sum()
    return members.sum(axis=1).where(known)
