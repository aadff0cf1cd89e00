"""Other people's estimates of the years after the data, as observations of growth.

Growth needs no unit, and bears a level or a scope that is not quite the data's.

A place may be a series, a sum, or a known group whose members the study has. "Rest of world" is
what the file's other places leave of the total, if that is the World or the sizes agree within a
quarter. A real place that the study lacks is not used, with a note, and an unknown one stops the
run. So does a change of over 25% a year that is more than twice any in the place's last 20 years.
Years that the data has are passed over, and where files overlap the one that ends later wins.

`basis` is `estimate` only for the place itself: a country inside an estimate for the EU moves with
it, but stays a `forecast`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from co2cast.core.errors import InputError, listing, suggest
from co2cast.core.hierarchy import AVIATION, SHIPPING, TRANSPORT, is_rest
from co2cast.core.places import UNNAMED, group_members, place_code
from co2cast.outlook.knowledge.observations import ABSURD, Observation
from co2cast.outlook.panel.eligibility import RECENT_YEARS
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import Notes
from co2cast.printing import percent

# An estimate's error over the spread of the forecast that it corrects. docs/evidence.md has the
# record of the Global Carbon Budget's, which this comes from.
RELATIVE_ERROR = 1 / 3
SAME_SCOPE = 0.25  # in logs, between a file's rest and ours, each over the places that it names


@dataclass(frozen=True)
class Estimates:
    """A file's `values`, as years by places, with the `names` of those. It may repeat the past."""

    name: str
    values: pd.DataFrame
    names: dict[str, str]
    path: str
    find_row: Callable[[list[str], int], int | None]

    @property
    def last_year(self) -> int:
        return int(self.values.index[-1])

    def fault(self, code: str, year: int, text: str) -> InputError:
        row = self.find_row([code, self.names[code]], year)
        cell = f"{f'row {row}, ' * bool(row)}{self.names[code]} in {year}"
        return InputError(f"'outlook.estimates': {self.path}, {cell}: {text}")


def observed_growth(files: Sequence[Estimates], panel: Panel) -> tuple[list[Observation], Notes]:
    """Return the files' growth after the origin. A later file replaces those that it covers."""
    found: list[Observation] = []
    notes: Notes = []
    for file in sorted(files, key=lambda file: file.last_year):
        if file.last_year <= panel.origin:
            continue
        members, outside = _members(file, panel)
        own = [each for code in members for each in _growth(file, code, members[code], panel)]
        found = [each for each in found if not _covered(each, own)] + own
        if outside:
            text = f"{file.name}: the study lacks {listing(outside)}, whose estimates are not used."
            notes.append(("estimates", text))
    return found, notes


def _covered(observation: Observation, later: Sequence[Observation]) -> bool:
    held = (each.series for each in later if each.year == observation.year)
    return not set(observation.series).difference(*held)


def _members(file: Estimates, panel: Panel) -> tuple[dict[str, list[str]], list[str]]:
    """Return the series behind each of the file's places, and the places that the study lacks."""
    members, outside, rests = {}, [], []
    for code, values in file.values.items():
        name, last = file.names[code], values.last_valid_index()
        bunkers = {SHIPPING, AVIATION} if code == TRANSPORT else None
        group = bunkers or group_members(name) or group_members(code)
        if place := _place(code, name, panel):
            members[code] = panel.members(place)
        elif group and group.issubset(panel.series.columns):
            members[code] = sorted(group)
        elif is_rest(name):
            rests.append(code)
        elif group or place_code(code) or code in panel.source.places.index:
            outside += [name] * int(last > panel.origin)
        elif last > panel.origin:
            known = panel.names[panel.history.columns]
            raise file.fault(code, last, f"there is no such place. {suggest(name, known)}")
    for code in rests:
        named = [each for each in members if len(members[each]) < len(panel.hierarchy.in_total)]
        listed = sorted({series for each in named for series in members[each]})
        rest = [series for series in panel.hierarchy.in_total if series not in listed]
        if rest and len(rests) == 1 and _same_scope(file, code, named, rest, listed, panel):
            members[code] = rest
        else:
            outside.append(file.names[code])
    return members, outside


def _place(code: str, name: str, panel: Panel) -> str | None:
    """A file that names no place is of the study's only series, or of its total."""
    if code == UNNAMED:
        return panel.find(None, "outlook.estimates")
    return panel.places.get(code) or panel.places.get(name)


def _same_scope(
    file: Estimates, code: str, named: list[str], rest: list[str], listed: list[str], panel: Panel
) -> bool:
    """Say whether the file's rest is the study's: if that is the world, or the sizes agree."""
    theirs, ours = file.values.bfill().ffill().iloc[-1], panel.series.ffill().iloc[-1]
    ratios = theirs[code] * ours[listed].sum(), ours[rest].sum() * theirs[named].sum()
    return bool(panel.world or (min(ratios) > 0 and np.ptp(np.log(ratios)) < SAME_SCOPE))


def _growth(file: Estimates, code: str, series: list[str], panel: Panel) -> Iterator[Observation]:
    values, past = file.values[code].dropna(), panel.series[series].sum(axis=1, min_count=1)
    past = past.set_axis(past.index.year).dropna()
    for position in np.flatnonzero(values.index > panel.origin):
        year, base = int(values.index[position]), int(values.index[position - 1])
        if not position or (base <= panel.origin and base not in past.index):
            latest = past.index[-1]
            text = f"an estimate counts as growth. Add this file's own figure for {latest}."
            raise file.fault(code, year, f"there is no earlier year to grow from, and {text}")
        ratio = values[year] / values[base] if values[base] else np.inf
        usual = np.log(past.abs().where(past != 0)).diff().abs().tail(RECENT_YEARS).max()
        if not (ratio > 0 and abs(np.log(ratio)) / (year - base) <= np.fmax(ABSURD, 2 * usual)):
            raise file.fault(
                code,
                year,
                f"a change of {percent(ratio - 1)} from {base} is beyond belief. Give both years"
                " as levels, in one unit.",
            )
        yield Observation(series, year, ratio, base, 0, RELATIVE_ERROR, file.name)
