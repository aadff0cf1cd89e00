"""The outlook's tables as its documents read them: as plain rows, and by place.

A place is a series or a sum. Their tables are joined here, so that the rest treats them alike.
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any

import pandas as pd

from co2cast.config.models import STANDARD
from co2cast.config.scenarios import BASELINE
from co2cast.core.hierarchy import is_country
from co2cast.core.places import UNNAMED, Places
from co2cast.outlook.documents.labels import label, reworded
from co2cast.tables import Tables

Row = dict[str, Any]

ALL = "All"
QUANTILES_SHOWN = {"q0.025", "q0.1", "q0.25", "q0.5", "q0.75", "q0.9", "q0.975"}
YEARS_SHOWN = 75
POLICY_YEARS = (2030, 2035, 2050)
# Past forecasts take most of a page's bytes, so a large study shows fewer of them.
ORIGINS_SHOWN, ORIGINS_SHOWN_OF_MANY, MANY = 10, 3, 500
DUST, PARTS = 2e-5, {"component_history": "value", "components": "mean"}
# Rows are slow to make, so large tables are cut to what is shown of them.
MEDIANS_ONLY = {"scenarios", "scenarios/derived"}
ONE_YEAR_ONLY = {"scenarios/differences", "scenarios/peaks"}
PROSE = {"note", "reason", "assumption", "judged_on"}
PAST = ["country", "model", "origin", "period", "q0.1", "q0.5", "q0.9"]


class Results:
    """The tables of one study. Forecasts are by default those of the model listed first."""

    def __init__(self, tables: Tables, model: str | None = None) -> None:
        self._given, self._tables = tables, dict[str, pd.DataFrame]()
        self._rows: dict[str, list[Row]] = {}
        self._by_place: dict[str, dict[str, list[Row]]] = {}
        self._names: dict[str, str] = {}  # for the config's keys
        self.study = self.all("study")[0]
        self.model: str = model or self.study["model"]
        self.joint = next((m for m in self.values("verdict", "model") if m not in STANDARD), None)
        self.scenarios = [s for s in self.values("scenarios", "scenario") if s != BASELINE]
        self.origin: int = self.study["origin"]
        self.subject = label(self.study["subject"])
        self.full_unit: str = self.study["unit"] or ""
        self.unit = self.in_prose(self.full_unit)
        self.variables = {
            row["variable"]: row | {"name": label(row["name"] or row["variable"])}
            for row in self.all("variables")
        }
        self._names |= {key: label(key) for key in self.scenarios}
        self._names |= {key: row["name"] for key, row in self.variables.items()}
        self.series = {row["country"]: row for row in self.all("series")}
        for code, row in self.series.items():  # the data's own names stay as they are
            if row["kind"] == "sum" or code == UNNAMED:
                row["name"] = label(row["name"])
        members = tables["groups"].groupby("group")["country"].agg(list).to_dict()
        self.places = Places({code: row["name"] for code, row in self.series.items()}, members)
        self.has_negatives = any((row["latest"] or 0) < 0 for row in self.series.values())

        history = self._joined("history", "group_history").dropna(subset="value")
        seen = history[history["period"] >= self.study["first_year"]]
        forecasts = self._joined("forecast", "group_forecast")
        forecast = forecasts.query("model == @self.model")
        backtest = self._joined("backtest", "group_backtest", PAST).query("model == @self.model")
        self.origins = sorted(map(int, backtest["origin"].unique()))
        most = ORIGINS_SHOWN if len(self.series) <= MANY else ORIGINS_SHOWN_OF_MANY
        shown = self.origins[:: -(len(self.origins) // (most + 1) + 1)]
        self._tables |= {
            "history": seen.groupby("country").tail(YEARS_SHOWN),
            "highest": history.loc[history.groupby("country")["value"].idxmax()],
            "forecast": forecast,
            "estimates": forecast[forecast["basis"] == "estimate"],
            "past": backtest[backtest["origin"].isin(shown)],
            "place_scores": self._joined("country_scores", "group_scores"),
            "members": tables["groups"].rename(columns={"country": "member", "group": "country"}),
        }
        self.last_year = int(forecast["period"].max()) if len(forecast) else self.origin
        self._tables["ends"] = forecasts[forecasts["period"] == self.last_year]
        self.year = headline_year(self.origin, self.last_year)

    @cached_property
    def countries(self) -> bool:
        """Whether most of the series are countries."""
        codes = [code for code, row in self.series.items() if row["kind"] != "sum"]
        return 2 * sum(map(is_country, codes)) > len(codes)

    @property
    def noun(self) -> str:
        """What to call many of the study's places."""
        return "places" if self.countries else "series"

    @cached_property
    def divisions(self) -> list[str]:
        """The columns by which an inventory is divided."""
        columns = list(self._table("split"))
        return columns[1 : columns.index("period")] if columns else []

    def all(self, table: str) -> list[Row]:
        """Return a table's rows, with None for what is missing. A table not given has none."""
        if table not in self._rows:
            frame = self._table(table)
            cells = frame.to_numpy(object, na_value=None).tolist() if len(frame) else []
            columns = list(frame.columns)
            self._rows[table] = [dict(zip(columns, row, strict=True)) for row in cells]
            for column in PROSE.intersection(columns):
                for row in self._rows[table]:
                    row[column] = row[column] and reworded(row[column], self._names)
        return self._rows[table]

    def one(self, table: str, **where: object) -> Row | None:
        """Return the first row of a small table that has these values."""
        return find(self.all(table), **where)

    def of(self, table: str, code: str) -> list[Row]:
        """Return one place's rows."""
        if table not in self._by_place:
            self._by_place[table] = group(self.all(table), "country")
        return self._by_place[table].get(code, [])

    def values(self, table: str, column: str) -> list[Any]:
        """Return the different values of a column, in the order in which they come."""
        return list(self._table(table)[column].unique()) if table in self._given else []

    def name(self, code: str) -> str:
        """Return what a place is called."""
        return self.series[code]["name"] if code in self.series else code

    def title(self, code: str) -> str:
        """Return a chart's title: the place, and what is measured."""
        return ": ".join(dict.fromkeys([self.name(code), self.subject]))

    def in_prose(self, unit: str) -> str:
        """Return a unit as a sentence has it: Mt for Mt CO2, if the subject says CO2."""
        if index := re.fullmatch(r"index, (\d+) = 100", unit):
            return f"% of {index[1]}’s level"
        gas = re.fullmatch(r"([kMG]?[tg]) (\w+)( per .*)?", unit)
        return gas[1] + (gas[3] or "") if gas and gas[2] in self.subject.split() else unit

    def credits(self, *others: str | None) -> list[str]:
        """Return the sources of the response and of other variables, each once."""
        rows = filter(None, map(self.variables.get, [self.study["response"], *others]))
        parts = (((row["source"] or row["file"]).rstrip("."), row["vintage"]) for row in rows)
        return list(dict.fromkeys(", ".join(filter(None, each)) for each in parts))

    def milestones(self) -> list[int]:
        """Return the few years that a table of a forecast shows."""
        years = range(self.origin + 1, self.last_year + 1)
        step = 1 if len(years) <= 6 else 5 if len(years) <= 27 else 10
        return [y for y in years if y % step == 0 or y in (self.year, self.last_year)]

    def key_years(self) -> list[int]:
        """Return the years of the first screen: those of policy, and else the last milestones."""
        years = {y for y in (*POLICY_YEARS, self.year) if self.origin < y <= self.last_year}
        others = [year for year in reversed(self.milestones()) if year not in years]
        return sorted([*years, *others[: max(0, len(POLICY_YEARS) - len(years))]])

    def _table(self, name: str) -> pd.DataFrame:
        """Read a table only once it is needed, since the API makes some on demand."""
        if name not in self._tables:
            table = _tidied(self._given[name]) if name in self._given else pd.DataFrame()
            if name in MEDIANS_ONLY:
                table = table.drop(columns=list(QUANTILES_SHOWN - {"q0.5"}), errors="ignore")
            if name in ONE_YEAR_ONLY and len(table):
                table = table[table["period"] == self.year]
            self._tables[name] = _without_dust(table, PARTS[name]) if name in PARTS else table
        return self._tables[name]

    def _joined(self, series: str, sums: str, columns: list[str] | None = None) -> pd.DataFrame:
        parts = [self._table(series), self._table(sums).rename(columns={"group": "country"})]
        filled = [part[columns or part.columns] for part in parts if len(part)]
        return pd.concat(filled or parts[:1], ignore_index=True)


def headline_year(origin: int, last_year: int) -> int:
    """Return the forecast's last year or, if that is far off, a round one about ten years ahead."""
    return last_year if last_year - origin <= 15 else 5 * round((origin + 10) / 5)


def find(rows: list[Row], **where: object) -> Row | None:
    """Return the first row that has these values."""
    key = itemgetter(*where) if where else lambda _: None
    wanted = key(where)
    return next((row for row in rows if key(row) == wanted), None)


def group(rows: list[Row], *columns: str) -> dict[Any, list[Row]]:
    """Sort rows into lists by their values in some columns, in the order in which they come."""
    groups, key = defaultdict(list), itemgetter(*columns)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def _without_dust(parts: pd.DataFrame, size: str) -> pd.DataFrame:
    """Show as zero what is next to nothing of its year's parts, such as a rest of −1e−13."""
    values = parts.filter([size, "q0.1", "q0.9"]).astype(float)
    whole = values[size].abs().groupby([parts["country"], parts["period"]]).transform("sum")
    return parts.assign(**values.mask(values.abs().lt(DUST * whole, axis=0), 0))


def _tidied(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the quantiles that no document shows, and make whole numbers of columns of years."""
    table = table.drop(columns=list(set(table.filter(regex=r"^q0\.\d+$")) - QUANTILES_SHOWN))
    for name in table.filter(regex="^(period|origin|until|peak_year_so_far|(.*_)?year)$"):
        with suppress(ValueError, TypeError):  # several origins in one cell, say
            table[name] = table[name].astype(float).astype("Int64")
    return table
