"""A file of real pledges as targets. data/pledges/README.md describes its columns.

The file may have 1,000 rows, with years up to 2050, and be saved in any way that the reader takes.
A pledge is judged on those of its gases that the study has for its country, which `judged_on`
names. There is no open table of land use by country, so a note says where a pledge counts it.

A pledge in tonnes is judged as the change from its own figure for a past year. Without one, or
against business as usual, it is listed with no probability. One whose place or data the study lacks
is left out, with a line in `pledge_notes.csv`. The EU's need a series or group that is the EU.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from co2cast.config.arguments import from_arguments
from co2cast.config.breakdown import MID_CENTURY, Breakdown
from co2cast.config.targets import BusinessAsUsual, Cut, Kind, Peak, Unjudged
from co2cast.core.errors import InputError, listing, naming, suggest
from co2cast.core.places import group_members, place_code
from co2cast.core.text import fold
from co2cast.data.read.records import read_number, read_records
from co2cast.outlook.answers.requirements import require_data
from co2cast.outlook.panel.eligibility import latest_values
from co2cast.outlook.panel.panel import Panel
from co2cast.outlook.tables import Notes
from co2cast.pipeline.home import locate

MOST_PLEDGES, LARGEST = 1000, 20
LEFT_OUT = "Left out"  # starts the notes that the terminal shows

_NEEDED = ["country", "year", "kind"]
_COPIED = [
    "country",
    "name",
    "measure",
    "component",
    "gases",
    "land_use",
    "source",
    "url",
    "scope",
    "date",
    "status",
]
_CUTS, _LEVELS = ["cut_percent", "cut_percent_high"], ["level_mt", "level_mt_low"]
_TERMS = {  # by kind, the other columns that it may fill
    "cut": ["base_year", *_CUTS],
    "cut_from_peak": _CUTS,
    "peak": [],
    "level": ["base_year", *_LEVELS, "reference_mt"],
    "business_as_usual": [*_CUTS, *_LEVELS],
}

Pledge = Kind | Unjudged


def read_pledges(settings: Breakdown, panel: Panel) -> tuple[list[tuple[Pledge, str]], Notes]:
    """Return the pledges that the panel can judge, each with its place, and notes on the others."""
    if (file := settings.pledges) is None:
        return [], [
            ("pledges", "For real pledges, set 'outlook.pledges' to data/pledges/pledges.csv.")
        ]
    with naming(f"'outlook.pledges': {file}"):
        pledges = load_pledges(locate(file))
    placed, listed, elsewhere, notes = [], Counter[str](), [], []
    for row, pledge in pledges.items():
        try:
            place = panel.find(text := str(pledge.country), "country")
        except InputError as error:
            if place_code(text) or group_members(text):
                elsewhere.append(text)
            else:
                notes.append(("pledges", f"{LEFT_OUT}, row {row} of {file}: {error}"))
            continue
        listed.update({place, *(panel.members(place) if place != panel.total else ())})
        try:
            if pledge.span[-1] > MID_CENTURY and not isinstance(pledge, Unjudged):
                raise InputError(
                    f"it needs a year after {MID_CENTURY}. Set it under 'outlook.targets'."
                )
            require_data(pledge, place, panel, settings)
        except InputError as error:
            notes.append(
                ("pledges", f"{LEFT_OUT}, {panel.names[place]}, {pledge.span[0]}: {error}")
            )
        else:
            placed.append((pledge, place))
    if names := listing(dict.fromkeys(elsewhere)):
        notes.append(("pledges", f"{LEFT_OUT}, as the study has no such series or group: {names}."))
    largest = latest_values(panel.series[panel.hierarchy.members]).nlargest(LARGEST).index
    for count, words in [(0, "no pledge"), (1, "only one pledge")]:
        if codes := [code for code in largest if listed[code] == count]:
            text = f"Of the {len(largest)} largest emitters, the file holds {words} for"
            notes.append(("pledges", f"{text} {listing(panel.names[codes], LARGEST)}."))
    return placed, notes


def load_pledges(path: str) -> dict[int, Pledge]:
    """Return the pledges of a file, by row."""
    table = read_records(path, _NEEDED)
    known = list(dict.fromkeys([*_NEEDED, *_COPIED, *_TERMS["cut"], *_TERMS["level"]]))
    for column in table.columns.difference([*known, "note"]):
        raise InputError(f"unknown column '{column}'. {suggest(column, known, len(known))}")
    if len(table) > MOST_PLEDGES:
        raise InputError(f"has {len(table):,} rows, and the limit is {MOST_PLEDGES:,}.")
    pledges = {}
    for row, cells in table.drop(columns="note", errors="ignore").iterrows():
        with naming(f"row {row}"):
            pledges[row] = _pledge(cells[cells != ""].to_dict())
    return pledges


def _pledge(row: Mapping[str, str]) -> Pledge:
    """Return a row as a target. Tonnes of all gases count only as a change since a year."""
    if missing := [column for column in _NEEDED if column not in row]:
        raise InputError(f"fill in {listing(missing)}.")
    if (kind := _word(row["kind"])) not in _TERMS:
        raise InputError(f"'{row['kind']}' is no kind. Choose from: {listing(_TERMS)}.")
    if unused := [column for column in row if column not in _NEEDED + _COPIED + _TERMS[kind]]:
        raise InputError(f"{unused[0]}: a pledge of the kind '{kind}' has none. Empty the cell.")
    keys: dict[str, Any] = {key: row[key] for key in _COPIED if key in row}
    keys |= {key: _word(row[key]) for key in ("measure", "land_use") if key in row}
    keys["gases"] = re.findall(r"[^\s,;+]+", row.get("gases", ""))
    if kind == "peak":
        return from_arguments(Peak, **keys, peak_by=row["year"])
    cuts: list[float | str] = [
        f"{cut}%" if "%" in row[column] else cut for column, cut in _numbers(row, *_CUTS).items()
    ]
    if base := _numbers(row, "reference_mt").get("reference_mt"):
        cuts = [f"{100 * (1 - level / base):.2f}%" for level in _numbers(row, *_LEVELS).values()]
    keys |= {"year": row["year"]} | ({"cut_percent": cuts} if cuts else {})
    if kind == "business_as_usual":
        return from_arguments(BusinessAsUsual, **keys)
    if not cuts and kind != "cut":
        return from_arguments(Unjudged, **keys)
    if base_year := "peak" if kind == "cut_from_peak" else fold(row.get("base_year", "")):
        keys["base_year"] = base_year
    return from_arguments(Cut, **keys)


def _word(cell: str) -> str:
    return re.sub(r"[ -]+", "_", fold(cell))


def _numbers(row: Mapping[str, str], *columns: str) -> dict[str, float]:
    cells = {column: row[column].replace("%", "").strip() for column in columns if column in row}
    return {column: read_number(cell, column) for column, cell in cells.items()}
