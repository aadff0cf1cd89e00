"""Joining the tables of one or more files. Nothing is overwritten, and a splice is reported.

The files must have one frequency. The same value twice counts once, with a note. Two different
values are an error, and so is one indicator in two units. A table without countries joins the only
country of the other files, or else needs its own `country`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.place_names import GROUP_CODE
from co2cast.core.places import UNNAMED, spellings
from co2cast.core.text import fold
from co2cast.data.periods import frequency, parse_periods
from co2cast.data.read.indicators import UNTITLED, Indicator
from co2cast.data.read.observations import Observations

KEYS = ["country", "indicator", "period"]
# Notes on what is rightly no data, which seldom change a result.
ASIDE = re.compile("not read|read as titles|with no row that|kept apart from|given twice, alike")
KEPT_APART = "kept apart from countries, as aggregates"
ESTIMATES = (
    "the publisher's estimates or projections, which a study leaves out. To take them for data, set"
    " `keep_estimates: true`"
)


@dataclass(frozen=True)
class Dataset:
    """`values` has value, estimate, and country, indicator and period as positions in `labels`.

    It is sorted by those. `countries` has country, name, aggregate and region. For each of the
    `indicators`, `tables` has the positions of its tables, and `splices` a sentence or nothing.
    The `notes` that bear on a result come first.
    """

    values: pd.DataFrame
    countries: pd.DataFrame
    indicators: list[Indicator]
    tables: list[list[int]]
    splices: list[str]
    labels: dict[str, list[str]]
    notes: list[str]


def merge(
    tables: Sequence[Observations], aggregates: Sequence[str] = (), leading: Sequence[int] = ()
) -> Dataset:
    """Join tables, of which at least one has a value. Labels match in any letter case.

    A place keeps its name in the first table that has it, the `leading` ones first.
    """
    _check_frequency([table for table in tables if len(table.values)])
    places = _stack(table.places for table in tables)
    about = _stack(pd.DataFrame({"item": table.indicators}, dtype=object) for table in tables)
    labels = _stack(pd.DataFrame({"period": table.periods}, dtype=object) for table in tables)
    _name_the_unnamed(places, tables)
    places["key"], _ = pd.factorize(places["country"].map(fold), sort=True)
    about["key"], _ = pd.factorize(about["item"].map(lambda item: fold(item.code)))
    labels["key"], _ = pd.factorize(parse_periods(labels["period"]), sort=True)

    def keys(frame: pd.DataFrame, number: int, positions: np.ndarray) -> np.ndarray:
        return frame.loc[frame["table"] == number, "key"].to_numpy(np.int32)[positions]

    def keyed(number: int, table: Observations) -> pd.DataFrame:
        cells = {name: column.to_numpy() for name, column in table.values.items()}
        place = cells.pop("place")
        cells["country"] = keys(places, number, place)
        cells["indicator"] = keys(about, number, cells["indicator"])
        cells["period"] = keys(labels, number, cells["period"])
        cells["table"] = np.full(len(place), number, np.int16)
        cells["claim"] = table.places["claim"].to_numpy(np.int8)[place]
        return pd.DataFrame(cells, copy=False)

    frames = (keyed(number, table) for number, table in enumerate(tables) if len(table.values))
    values = pd.concat(frames, ignore_index=True, copy=False)
    ahead = places["table"].isin(leading)
    countries = _countries(pd.concat([places[ahead], places[~ahead]]), aggregates)
    groups: dict[int, list[tuple[Indicator, int]]] = defaultdict(list)
    for key, item, number in about[["key", "item", "table"]].itertuples(index=False):
        groups[key].append((item, number))
    indicators = [_joined(group, tables) for group in groups.values()]
    names = {
        "country": list(countries["country"]),
        "indicator": [item.code for item in indicators],
        "period": list(labels.groupby("key")["period"].first()),
    }
    values, repeats = _without_repeats(values, tables, names)

    notes = _table_notes(tables)
    splices = _splices(values, tables, names) if len(tables) > 1 else [""] * len(indicators)
    notes += repeats
    if len(marked := values.loc[values["estimate"], "period"]):
        span = " to ".join(dict.fromkeys(names["period"][j] for j in (marked.min(), marked.max())))
        notes.insert(0, f"{len(marked):,} values ({span}) are {ESTIMATES}")
    notes += [
        f"{item.code}: {text}" for item, text in zip(indicators, splices, strict=True) if text
    ]
    notes = sorted(notes + _place_notes(countries), key=lambda note: bool(ASIDE.search(note)))
    del values["table"]
    sources = [sorted({number for _, number in group}) for group in groups.values()]
    return Dataset(values, countries, indicators, sources, splices, names, notes)


def _table_notes(tables: Sequence[Observations]) -> list[str]:
    """Say each thing once, however many tables it is true of."""
    names = defaultdict(list)
    for table in tables:
        for note in table.notes:
            whole = note.startswith(("left out, with", "left out the hidden", "not read: "))
            names[note].append(table.name.partition(", sheet '")[0] if whole else table.name)
    return [f"{listing(found, most=1)}: {note}" for note, found in names.items()]


def _stack(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    numbered = [frame.assign(table=number) for number, frame in enumerate(frames) if len(frame)]
    return pd.concat(numbered, ignore_index=True)


def _check_frequency(tables: Sequence[Observations]) -> None:
    spacing = {frequency(parse_periods(table.periods)): table.name for table in tables}
    if "daily" in spacing:
        spacing.pop("business-day", None)
    if "weekly" in spacing:
        spacing.pop("fortnightly", None)
        spacing.pop("four-weekly", None)
    if len(spacing) > 1:
        found = " but ".join(f"{name} is {freq}" for freq, name in spacing.items())
        raise InputError(f"{found}. A study has one frequency: convert one, or make two studies.")


def _name_the_unnamed(places: pd.DataFrame, tables: Sequence[Observations]) -> None:
    """A table that names no country joins the only country of the other tables."""
    unnamed = places["country"] == UNNAMED
    if not unnamed.any() or unnamed.all():
        return
    if places.loc[~unnamed, "country"].map(fold).nunique() > 1:
        raise InputError(
            f"{tables[places.loc[unnamed, 'table'].iloc[0]].name} names no country, and the other"
            " files hold several. List it under `files` as {path: ..., country: ...}."
        )
    for column in ("country", "name", "aggregate"):
        places.loc[unnamed, column] = places.loc[~unnamed, column].iloc[0]


def _countries(places: pd.DataFrame, aggregates: Sequence[str]) -> pd.DataFrame:
    how = {"country": "first", "name": "first", "aggregate": "any", "region": "first"}
    known = places.assign(region=places["region"].where(places["region"] != ""))
    countries = known.groupby("key").agg(how).fillna({"region": ""})
    for text in aggregates:
        named = countries[["country", "name"]].map(fold).eq(fold(text)).any(axis=1)
        if not named.any():
            raise InputError(
                f"`aggregates`: there is no '{text}'. {suggest(text, countries['name'])}"
            )
        countries["aggregate"] |= named
    return countries


def _place_notes(countries: pd.DataFrame) -> list[str]:
    """Name the places whose standing is inferred. That of a known code needs no word."""
    groups = countries.loc[countries["aggregate"], "country"]
    aggregates = [code for code in groups if not (spellings(code) or GROUP_CODE.fullmatch(code))]
    others = countries.loc[~countries["aggregate"], "country"]
    unknown = [code for code in others if not spellings(code)]
    notes = [f"{KEPT_APART}: {listing(aggregates)}"] if aggregates else []
    if unknown and len(unknown) < len(others):
        notes.append(
            f"taken as countries, though not known: {listing(unknown)}. Check the spelling, and"
            " list groups of countries under `aggregates`"
        )
    return notes


def _joined(entries: list[tuple[Indicator, int]], tables: Sequence[Observations]) -> Indicator:
    """Describe an indicator by its entries, of which each table, unit and source has one."""
    items = [item for item, _ in entries]
    units = {item.unit: j for item, j in entries if item.unit}
    if len(units) > 1:
        found = listing(f"'{unit}' in {tables[j].name}" for unit, j in units.items())
        raise InputError(f"'{items[0].code}' has several units: {found}. Convert to one.")
    return replace(
        items[0],
        unit=next(iter(units), ""),
        source=listing(dict.fromkeys(item.source for item in items if item.source), most=4),
        vintage=listing(dict.fromkeys(item.vintage for item in items if item.vintage), most=4),
    )


def _without_repeats(
    values: pd.DataFrame, tables: Sequence[Observations], names: dict[str, list[str]]
) -> tuple[pd.DataFrame, list[str]]:
    """Sort the values, keep one of each set of repeats, and say so.

    Unequal repeats are an error, unless only one is an estimate, or a table has a country under two
    labels of unequal claim.
    """
    key = np.ravel_multi_index([values[k] for k in KEYS], [len(names[k]) for k in KEYS])
    if (estimate := values["estimate"].to_numpy()).any():
        stands = ~(estimate & np.isin(key, key[~estimate]))
        values, key = values[stands], key[stands]
    order = np.argsort(key, kind="stable")
    later = np.flatnonzero(np.diff(key[order]) == 0) + 1
    first, second = values.iloc[order[later - 1]], values.iloc[order[later]]
    twice = (first["table"].to_numpy() == second["table"]) & (
        first["claim"].to_numpy() != second["claim"]
    )
    if twice.any():
        yields = np.where(
            first["claim"].to_numpy() > second["claim"], order[later], order[later - 1]
        )[twice]
        countries = listing(names["country"][j] for j in second["country"][twice].unique())
        rest = values.iloc[np.delete(np.arange(len(values)), yields)]
        kept, notes = _without_repeats(rest, tables, names)
        note = f"{countries} stands under two labels. The rows with its code and own name hold"
        return kept, [note, *notes]
    # Excel keeps 15 digits.
    differs = ~np.isclose(first["value"], second["value"], rtol=1e-13, atol=0)
    if differs.any():
        position = later[differs.argmax()]
        pair = list(values.iloc[order[position - 1 : position + 1]].itertuples())
        country, indicator, period = (names[k][getattr(pair[0], k)] for k in KEYS)
        found = " and ".join(
            f"{cell.value:.15g} ({tables[cell.table].name}, row {cell.row},"
            f" column {cell.column + 1})"
            for cell in pair
        )
        remedy = "pick rows with `where`, or name what tells them apart as `columns.indicator`"
        if pair[0].table != pair[1].table:
            remedy = (
                "choose one `sheet`" if indicator != UNTITLED else "give each file an `indicator`"
            )
        raise InputError(
            f"'{indicator}' has conflicting duplicates for {country} in {period}: {found}."
            f" Remove one, or {remedy}."
        )
    notes = [f"{len(later):,} values are given twice, alike, and count once"] if len(later) else []
    order = np.delete(order, later)
    kept = {key: values[key].to_numpy()[order] for key in [*KEYS, "value", "estimate", "table"]}
    return pd.DataFrame(kept, copy=False), notes


def _splices(
    values: pd.DataFrame, tables: Sequence[Observations], names: dict[str, list[str]]
) -> list[str]:
    """Say for each indicator where a series first passes from one table to another."""
    steps = values[["country", "indicator", "table"]].diff()
    joints = values[
        (steps["country"] == 0) & (steps["indicator"] == 0) & (steps["table"].abs() > 0)
    ]
    notes = [""] * len(names["indicator"])
    for joint in joints.drop_duplicates("indicator").itertuples():
        notes[joint.indicator] = (
            f"The series is spliced from several tables: {tables[joint.table].name} takes over in"
            f" {names['period'][joint.period]}."
        )
    return notes
