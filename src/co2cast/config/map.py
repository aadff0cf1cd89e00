"""The key of the `outlook` block for the page's map."""

from typing import Any

from pydantic import Field

from co2cast.config.base import Section
from co2cast.config.releases import FetchedRelease, Release

_NATURAL_EARTH = (
    "https://raw.githubusercontent.com/geopandas/geopandas/60c9773e44fff8a35344c2a74431e00c5546a4ee"
    "/geopandas/datasets/naturalearth_lowres"
)


def _natural_earth(ending: str, sha256: str) -> Any:
    name = f"naturalearth_lowres.{ending}"
    entry = {"url": f"{_NATURAL_EARTH}/{name}", "file": f"data/raw/{name}", "sha256": sha256}
    about = {"name": "Natural Earth", "licence": "Public domain", "if_available": True}
    return Field(default_factory=lambda: FetchedRelease.model_validate(entry | about))


class Map(Section):
    """The shapes of countries, as two files of a shapefile. Each is a path or a download, as in
    `releases`, and by default Natural Earth's at 1:110m, from the address in config/map.py."""

    shapes: Release = _natural_earth(
        "shp", "1f689e60b357e1e98702d5d9f774e95e77fc6b324487cadf57eb9317d533ce12"
    )
    """The `.shp` file, with polygons in degrees. The map credits this entry's `name`."""
    names: Release = _natural_earth(
        "dbf", "5cfbcaa21ce5fad798abf2ec65ab0db59538f9bb8a37273ef62b6aa8121487fd"
    )
    """The `.dbf` file, which tells the countries by a field `iso_a3` or `name`."""
