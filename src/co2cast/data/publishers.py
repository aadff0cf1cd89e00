"""What publishers' tables mean but do not say."""

import re
from dataclasses import replace

from co2cast.data.table import Table

_WORLD_BANK_CODE = r"[A-Z]{2}\.[A-Z0-9]+\.[A-Z0-9.]+$"
_SHORT_UNITS = {"Million Metric Tons of Carbon Dioxide": "Mt CO2"}


def with_conventions(table: Table) -> Table:
    """Return the table with what its publisher leaves unsaid, if its header shows the publisher."""
    keys = table.keys
    if {"msn", "yyyymm"} <= set(keys):
        return _eia(table)
    if keys[:2] == ["entity", "code"]:
        return _our_world_in_data(table)
    for key in ("indicatorcode", "seriescode"):
        if key in keys and table.body[keys.index(key)].str.match(_WORLD_BANK_CODE).any():
            return _world_bank(table)
    return table


def _eia(table: Table) -> Table:
    """The Monthly Energy Review is about the United States. Its month 13 is the year's total."""
    body, keys, notes = table.body.copy(), table.keys, table.notes
    column = keys.index("yyyymm")
    totals = body[column].str.match(r"\d{4}13$")
    if totals.all():
        body[column] = body[column].str[:4]
    elif totals.any():
        body = body[~totals].copy()
        notes = [*notes, f"left out {totals.sum():,} rows of month 13, the EIA's yearly totals"]
    if "columnorder" in keys:
        body[keys.index("columnorder")] = body[column].str[:0]
    if "unit" in keys:
        body[keys.index("unit")] = body[keys.index("unit")].replace(_SHORT_UNITS)
    credit = {
        "source": "US Energy Information Administration, Monthly Energy Review",
        "name": "USA",
    }
    return replace(table, body=body, credit=credit | table.credit, notes=notes)


def _our_world_in_data(table: Table) -> Table:
    """Exports name no unit. That of the main CO2 series is known."""
    units = [
        "t" if key == "annualco2emissions" else unit
        for key, unit in zip(table.keys, table.units, strict=True)
    ]
    return replace(table, units=units, credit={"source": "Our World in Data"} | table.credit)


def _world_bank(table: Table) -> Table:
    """Files name the database, such as World Development Indicators, but not the Bank."""
    database = table.credit.get("source", "")
    source = database if re.search("(?i)world bank", database) else f"World Bank, {database}"
    return replace(table, credit=table.credit | {"source": source.removesuffix(", ")})
