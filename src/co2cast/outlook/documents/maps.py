"""The page's map. It colours the countries by the columns of the table of all, its equal in text.

Shapes are in the Equal Earth projection (Šavrič, Patterson and Jenny, 2018), which keeps areas in
proportion. The scales are Cynthia Brewer's, and safe for the colour-blind.
"""

import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import shapefile

from co2cast.arrays import Floats
from co2cast.core.errors import InputError
from co2cast.core.places import country_code
from co2cast.outlook.documents.cards import cards_in
from co2cast.outlook.documents.phrases import signed
from co2cast.outlook.documents.results import Row
from co2cast.printing import compact, percent

WIDTH = 2400  # of the grid to which points are rounded
DIVERGING = ["#2166ac", "#67a9cf", "#d1e5f0", "#f5f0d8", "#fddbc7", "#ef8a62", "#b2182b"]
AMOUNTS = ["#ffffd4", "#fee391", "#fec44f", "#fe9929", "#d95f0e", "#993404"]
CHANCES, CHANCE_BREAKS = (
    ["#ffffcc", "#a1dab4", "#41b6c4", "#2c7fb8", "#253494"],
    [0.05, 0.25, 0.5, 0.75],
)
BLANK, UNJUDGED = "#dfe3e7", "#7d8790"
ANTARCTICA = "ATA"  # would take a sixth of the height


def describe_map(facts: Mapping[str, Any], files: Sequence[Path], credit: str) -> Row | None:
    """Describe the map, from a .shp and a .dbf file. A study of no countries has none."""
    if not facts["countries"]:
        return None
    rings: dict[str | None, list[Floats]] = {}
    places = {
        code: place
        for code, place in facts["places"].items()
        if place["kind"] == "member" and country_code(code)
    }
    for code, ring in _read(*files):
        if code != ANTARCTICA:
            rings.setdefault(code if code in places else None, []).append(ring)
    if not (own := [each for code, each in rings.items() if code]):
        return None
    # A study of a few countries is shown close up, without their far islands.
    framed = [max(each, key=len) for each in own]
    if is_world := sum(map(len, own)) > len(rings.get(None, [])):
        framed = [ring for each in rings.values() for ring in each]
    points = np.vstack(framed)
    middle, (wide, high) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    size = np.array([max(wide, 2 * high), high]) * (1.01 if is_world else 1.2)

    def path(ring: Floats) -> str:
        grid = np.rint((ring - middle + size / 2) * WIDTH / size[0]).astype(int)
        steps = np.diff(grid, axis=0, prepend=[[0, 0]])
        return f"M{steps[0, 0]} {steps[0, 1]}l{' '.join(map(str, steps[1:].ravel()))}z"

    measures = [each for each in _measures(facts, places) if each["colors"]]
    if not measures:
        return None
    return {
        "size": [WIDTH, round(WIDTH * size[1] / size[0])],
        "shapes": {code: "".join(map(path, each)) for code, each in rings.items() if code},
        "others": "".join(map(path, rings.get(None, []))),
        "blank": BLANK,
        "credit": f"Borders: {credit}; they imply no view on any territory. Equal-area projection.",
        "measures": measures,
    }


def equal_earth(degrees: Floats) -> Floats:
    """Project (longitude, latitude) from the unit sphere, with y downward."""
    longitude, latitude = np.radians(degrees).T
    theta = np.arcsin(np.sqrt(3) / 2 * np.sin(latitude))
    y = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    x = 2 / np.sqrt(3) * longitude * np.cos(theta) / y.deriv()(theta)
    return np.column_stack([x, -y(theta)])


def _read(shapes: Path, names: Path) -> Iterator[tuple[str | None, Floats]]:
    """Yield each ring with its country. Where the code is −99, as Kosovo's, the name decides."""
    try:
        with shapes.open("rb") as shp, names.open("rb") as dbf:
            records = shapefile.Reader(shp=shp, dbf=dbf, encoding="latin-1").shapeRecords()
    except (shapefile.ShapefileException, struct.error, KeyError, ValueError) as error:
        raise InputError(
            f"'outlook.map': {shapes} and {names} are no shapefile's .shp and .dbf ({error})."
        ) from None
    for each in records:
        fields = {key.lower(): str(value) for key, value in each.record.as_dict().items()}
        if not (known := [fields[key] for key in ("iso_a3", "name") if key in fields]):
            raise InputError(f"'outlook.map': {names} needs a field 'iso_a3' or 'name'.")
        points = np.reshape(each.shape.points, (-1, 2))
        if (np.abs(points) > [181, 91]).any():
            raise InputError(f"'outlook.map': {shapes} must be in degrees. Save it as WGS 84.")
        code = next(filter(None, map(country_code, known)), None)
        for ring in np.split(points, list(each.shape.parts)[1:]):
            if len(ring) > 2:
                yield code, equal_earth(ring)


def _measures(facts: Mapping[str, Any], places: Mapping[str, Row]) -> Iterator[Row]:
    def values(column: str, form: str) -> dict[str, float]:
        """Return a column, rounded as the table prints it, so that the two agree at a break."""
        cells = {code: place["cells"][column][1] for code, place in places.items()}
        return {code: float(format(v, form)) for code, v in cells.items() if v is not None}

    subject, origin, year = facts["subject"], facts["origin"], facts["year"]
    changes = values("change", ".2f")
    breaks = sorted(sign * step for step in _round_steps(changes, 3, 0.01) for sign in (1, -1))
    yield _classes(changes, breaks, DIVERGING, signed, "No figure") | {
        "column": "change",
        "label": f"Change by {year}",
        "title": f"{subject}: change from {origin} to {year}",
        "unit": "Central forecast",
        "note": "The table gives each one’s 80% range.",
    }
    units = {place["cells"]["per_head"][2] for place in places.values()} - {None}
    if len(units) == 1 and not (unit := units.pop()).startswith("index"):  # else none compare
        levels = values("per_head", ".3g")
        charts = (place["per_head"]["chart"] for place in places.values() if place["per_head"])
        yield _classes(levels, _round_steps(levels, 5), AMOUNTS, compact, "No figure") | {
            "column": "per_head",
            "label": "Per head",
            "title": f"{subject} per head, {origin} or the latest year",
            "unit": unit,
            "source": next(charts)["source"],
        }
    for column, heading in facts["chance_columns"].items():
        cards = {code: cards_in(facts["places"], place, column) for code, place in places.items()}
        shown = _classes(
            values(column, ".2f"), CHANCE_BREAKS, CHANCES, percent, "None in this study"
        )
        if unjudged := [code for code in cards if cards[code] and code not in shown["colors"]]:
            shown["colors"] |= dict.fromkeys(unjudged, UNJUDGED)
            shown["legend"].insert(-1, {"label": "No probability, or withdrawn", "color": UNJUDGED})
        yield shown | {
            "column": column,
            "label": heading,
            "title": f"{heading}: the chance that it is met",
            "unit": f"If {facts['proviso']}",
            "note": "Each is judged on this study’s data alone, and its card says on what. Of two,"
            " the lower chance is shown. A country with none of its own has its group’s.",
            "tips": {
                code: [f"{card['place']}: {card['title']}. {card['figure']}." for card in own]
                for code, own in cards.items()
                if own
            },
        }


def _round_steps(values: Mapping[str, float], count: int, least: float = 0) -> list[float]:
    """Return steps of the series 1, 2, 5, 10, … that end just below the largest values."""
    top = float(np.quantile(np.abs([*values.values()] or [1]), 0.95)) or 1
    steps = [float(f"{digit}e{power}") for power in range(-20, 20) for digit in (1, 2, 5)]
    steps = [step for step in steps if step >= least]
    return steps[: max(count, bisect_right(steps, top))][-count:]


def _classes(
    values: Mapping[str, float],
    breaks: Sequence[float],
    colors: Sequence[str],
    show: Callable[[float], str],
    blank: str,
) -> Row:
    texts = list(map(show, breaks))
    between = (f"{low} to {high}" for low, high in pairwise(texts))
    labels = [f"Below {texts[0]}", *between, f"{texts[-1]} or more", blank]
    return {
        "colors": {code: colors[bisect_right(breaks, value)] for code, value in values.items()},
        "legend": [
            {"label": label, "color": color}
            for label, color in zip(labels, [*colors, BLANK], strict=True)
        ],
    }
