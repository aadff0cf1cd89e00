"""The regions and groups by which a reader may look for a study's places."""

from co2cast.core.place_groups import GROUPS
from co2cast.core.places import group_members
from co2cast.outlook.documents.results import Results, Row, group


def regions(results: Results) -> list[Row]:
    """List the study's sums, the data's own regions, and the known groups that it has part of.

    Each has its `name`, other `spellings`, the `codes` of its members here, and the `sum` that the
    study forecasts for it, if any.
    """
    found = {
        row["name"]: {
            "codes": [each["member"] for each in results.of("members", code)],
            "sum": code,
        }
        for code, row in results.series.items()
        if row["kind"] == "sum" and code != results.study["total"]
    }
    for name, rows in group(list(results.series.values()), "region").items():
        if name and not results.places.get(name):
            found[name] = {"codes": [row["country"] for row in rows]}
    for key in GROUPS if results.countries else ():
        name, *others = key.split("|")
        codes = sorted(results.series.keys() & (group_members(name) or set()))
        if codes and name not in found and not results.places.get(name):
            found[name] = {"codes": codes, "spellings": others}
    return [{"name": name, "spellings": [], "sum": None} | each for name, each in found.items()]
