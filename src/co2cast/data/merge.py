"""Joining the tables of one or more files. Nothing is overwritten, and a splice is reported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.data.countries import UNNAMED, country_code
from co2cast.data.periods import frequency, parse_periods
from co2cast.data.reader import UNTITLED, Observations
from co2cast.data.text import fold, split_unit
from co2cast.errors import InputError, listing, suggest

KEYS = ["country", "indicator", "period"]


@dataclass(frozen=True)
class Dataset:
    """`values` has value, and country, indicator and period as positions in the other three.

    It is sorted by those. `countries` has country, name, aggregate and region. `indicators` has
    indicator, title, name, unit, source, vintage, note, and tables (positions of its tables).
    """

    values: pd.DataFrame
    countries: pd.DataFrame
    indicators: pd.DataFrame
    periods: list[str]
    notes: list[str]

    def labels(self, key: str) -> list[str]:
        """Return the texts that the positions in one of `KEYS` stand for."""
        if key == "period":
            return self.periods
        return list((self.countries if key == "country" else self.indicators)[key])


def merge(tables: Sequence[Observations], aggregates: Sequence[str] = ()) -> Dataset:
    """Join tables, of which at least one has a value. Labels match in any letter case."""
    _check_frequency([table for table in tables if len(table.values)])
    places = _stack(table.places for table in tables)
    about = _stack(table.indicators for table in tables)
    labels = _stack(pd.DataFrame({"period": table.periods}, dtype=object) for table in tables)
    _name_the_unnamed(places, tables)
    places["key"], _ = pd.factorize(places["country"].map(fold), sort=True)
    about["key"], _ = pd.factorize(about["indicator"].map(fold))
    labels["key"], periods = pd.factorize(labels["period"], sort=True)

    def keys(frame: pd.DataFrame, number: int, positions: pd.Series) -> np.ndarray:
        return frame.loc[frame["table"] == number, "key"].to_numpy(np.int32)[positions]

    values = pd.concat(
        table.values[["value", "row", "column"]].assign(
            country=keys(places, number, table.values["place"]),
            indicator=keys(about, number, table.values["indicator"]),
            period=keys(labels, number, table.values["period"]),
            table=np.int16(number),
        )
        for number, table in enumerate(tables)
        if len(table.values)
    )
    countries = _countries(places, aggregates)
    indicators = _indicators(about, tables)
    names = {
        "country": countries["country"],
        "indicator": indicators["indicator"],
        "period": periods,
    }
    values, repeats = _without_repeats(values, tables, names)

    notes = [f"{table.name}: {note}" for table in tables for note in table.notes]
    notes += [f"{repeats:,} values are given twice, alike, and count once"] if repeats else []
    if len(tables) > 1:
        indicators["note"] = _splices(values, tables, names)
        notes += [f"{row.indicator}: {row.note}" for row in indicators.itertuples() if row.note]
    notes += _place_notes(countries)
    return Dataset(values[[*KEYS, "value"]], countries, indicators, list(periods), notes)


def _stack(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    numbered = [frame.assign(table=number) for number, frame in enumerate(frames) if len(frame)]
    return pd.concat(numbered, ignore_index=True)


def _check_frequency(tables: Sequence[Observations]) -> None:
    spacing = {frequency(parse_periods(table.periods)): table.name for table in tables}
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
    how = {"country": "first", "name": "first", "aggregate": "any", "region": "max"}
    countries = places.groupby("key").agg(how)
    for text in aggregates:
        named = countries[["country", "name"]].map(fold).eq(fold(text)).any(axis=1)
        if not named.any():
            raise InputError(
                f"`aggregates`: there is no '{text}'. {suggest(text, countries['name'])}"
            )
        countries["aggregate"] |= named
    return countries


def _place_notes(countries: pd.DataFrame) -> list[str]:
    aggregates = countries.loc[countries["aggregate"], "country"]
    others = countries.loc[~countries["aggregate"], "country"]
    unknown = [code for code in others if country_code(code) != code]
    notes = [f"kept apart from countries, as aggregates: {listing(aggregates)}"] * (
        len(aggregates) > 0
    )
    if unknown and len(unknown) < len(others):
        notes.append(
            f"taken as countries, though not known: {listing(unknown)}. Check the spelling, and"
            " list groups of countries under `aggregates`"
        )
    return notes


def _indicators(about: pd.DataFrame, tables: Sequence[Observations]) -> pd.DataFrame:
    """Describe each indicator. A unit is given in a column or row, or ends the title."""
    groups: dict[int, list[dict]] = {}
    for row in about.to_dict("records"):
        row["title"] = row["title"] or row["indicator"]
        name, unit = split_unit(row["title"])
        row["unit"] = row["unit"] or unit
        row["name"] = name if row["unit"] == unit else row["title"]
        groups.setdefault(row["key"], []).append(row)

    described = []
    for rows in groups.values():
        units = {row["unit"]: tables[row["table"]].name for row in rows if row["unit"]}
        if len(units) > 1:
            found = listing(f"'{unit}' in {name}" for unit, name in units.items())
            raise InputError(
                f"'{rows[0]['indicator']}' has several units: {found}. Convert to one."
            )
        credit = {
            label: listing(dict.fromkeys(row[label] for row in rows if row[label]), most=4)
            for label in ("source", "vintage")
        }
        described.append(
            {label: rows[0][label] for label in ("indicator", "title", "name")}
            | {"unit": next(iter(units), ""), **credit, "note": ""}
            | {"tables": sorted({row["table"] for row in rows})}
        )
    return pd.DataFrame(described)


def _without_repeats(
    values: pd.DataFrame, tables: Sequence[Observations], names: dict[str, Sequence[str]]
) -> tuple[pd.DataFrame, int]:
    """Sort the values and keep one of each set of equal repeats. Unequal ones are an error."""
    key = np.ravel_multi_index([values[k] for k in KEYS], [len(names[k]) for k in KEYS])
    order = np.argsort(key, kind="stable")
    later = np.flatnonzero(np.diff(key[order]) == 0) + 1
    value = values["value"].to_numpy()
    # Excel keeps 15 digits.
    differs = ~np.isclose(value[order[later]], value[order[later - 1]], rtol=1e-13, atol=0)
    if differs.any():
        position = later[differs.argmax()]
        pair = list(values.iloc[order[position - 1 : position + 1]].itertuples())
        country, indicator, period = (names[k][getattr(pair[0], k)] for k in KEYS)
        found = " and ".join(
            f"{cell.value:.15g} ({tables[cell.table].name}, row {cell.row},"
            f" column {cell.column + 1})"
            for cell in pair
        )
        remedy = "name the column that tells them apart as `columns.indicator` or `columns.country`"
        if pair[0].table != pair[1].table:
            remedy = (
                "choose one `sheet`" if indicator != UNTITLED else "give each file an `indicator`"
            )
        raise InputError(
            f"'{indicator}' has conflicting duplicates for {country} in {period}: {found}."
            f" Remove one, or {remedy}."
        )
    return values[[*KEYS, "value", "table"]].iloc[np.delete(order, later)], len(later)


def _splices(
    values: pd.DataFrame, tables: Sequence[Observations], names: dict[str, Sequence[str]]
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
