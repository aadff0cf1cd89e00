"""Small studies for the tests of the outlook's documents, made in one process."""

import json
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import shapefile
from helpers import ROOT

from co2cast import api
from co2cast.config.breakdown import CarbonBudget
from co2cast.documents.facts import write_facts
from co2cast.outlook.documents.facts import outlook_facts
from co2cast.outlook.documents.maps import describe_map
from co2cast.outlook.documents.page import render_page
from co2cast.outlook.warming.tables import levels_table, yearly_table
from co2cast.tables import read_table, write_table

COVER = {"title": None, "authors": [], "date": None}
CODES = ["POL", "DEU", "KEN"]
BUDGET = {"budgets": {1.5: 170, 3: 90_000}, "first_year": 2020, "source": "Made up"}
BUDGET |= {"land_use": "land", "net_fossil": "net"}
HOSTILE = [
    "<b>bold</b>",
    "</script></template><script>window.ran=1</script>",
    "=1+1",
    "#eval(\"1\") $x$ ]] @a \\ {{< env HOME >}} 'q' a--b &",
    "Long" * 40,
]
SQUARES = [
    ("KEN", "Kenya", 30, -10),
    ("-99", "France", -10, 40),
    ("USA", "United States", -110, 30),
    ("CHN", "China", 90, 20),
    ("CIV", "Côte d'Ivoire", -20, 0),
    ("BRA", "Brazil", -60, -20),
]


def walk(past, horizon, rng):
    """A quick model with joint paths."""
    last = past.response.ffill().iloc[-1].to_numpy()
    return last[:, None] * np.exp(rng.normal(0.02, 0.05, (400, len(last), horizon)).cumsum(axis=2))


def growing(names, years=30, seed=0):
    """Series that grow just as `walk` expects, by year."""
    steps = np.random.default_rng(seed).normal(0.02, 0.05, (years, len(names)))
    return pd.DataFrame(100 * np.exp(steps.cumsum(axis=0)), range(2020 - years, 2020), names)


def tables_of(wide, unit="Mt", **keys):
    """Run the outlook on a table of years by series."""
    long = wide.rename_axis(index="year", columns="series").stack().rename("co2").reset_index()
    return run(long.dropna(), data={"units": {"co2": unit}}, **keys)


def run(table, **keys):
    """Return the outlook's tables as the workflow would read them from disk."""
    keys = {
        "models": [walk, "naive"],
        "horizon": 5,
        "origins": [2008, 2011, 2014],
        "total": True,
    } | keys
    result = api.outlook(table, **keys)
    return stored({**result.tables, "variables": result.known.panel.source.about.reset_index()})


def stored(tables):
    with tempfile.TemporaryDirectory() as folder:
        for name, each in tables.items():
            write_table(each, path := Path(folder, "table.csv"))
            tables[name] = read_table(path)
    return tables


def facts_of(tables, cover=COVER, **options):
    """Return what the templates get."""
    if "budgets" in tables:
        options.setdefault("budget", CarbonBudget(**BUDGET))
    with tempfile.TemporaryDirectory() as folder:
        write_facts(outlook_facts(tables, **options), path := Path(folder, "facts.json"))
        return json.loads(path.read_text(encoding="utf-8")) | {"cover": cover}


@cache
def facts_for(study):
    """Return the facts of one of the studies below, which no test may change."""
    return facts_of(study())


def page_of(facts):
    return render_page([ROOT / "reports/outlook"], facts)


def shapes_in(folder, squares=SQUARES):
    """Write a shapefile of squares of 20 degrees, given by code, name and south-west corner."""
    with shapefile.Writer(Path(folder, "squares"), encoding="latin-1") as file:
        file.field("ISO_A3", "C")
        file.field("NAME", "C")
        for code, name, x, y in squares:
            file.poly([[(x, y), (x, y + 20), (x + 20, y + 20), (x + 20, y), (x, y)]])
            file.record(code, name)
    return [Path(folder, f"squares.{ending}") for ending in ("shp", "dbf")]


def with_map(facts):
    with tempfile.TemporaryDirectory() as folder:
        return facts | {"map": describe_map(facts, shapes_in(folder), "Squares")}


@cache
def countries():
    """Real countries, among them those that a search confuses, and one that has no emissions."""
    codes = "GBR UKR USA UGA CIV COL KEN CHN IND DEU FRA NER NGA TUR STP NRU"
    table = pd.read_csv(ROOT / "data/bundled/emissions.csv")
    targets = [
        {"country": "KEN", "year": 2024, "level": 20},
        {"country": "European Union", "year": 2030, "cut_percent": 55, "base_year": 1990},
    ]
    table = table[table["Country Code"].isin(codes.split())]
    earlier = table.drop(columns=table.loc[:, "2019":].columns)
    return run(
        table,
        groups={"European Union": ["DEU", "FRA"]},
        targets=targets,
        pledges="data/pledges/pledges.csv",
        components=["coal_share", "oil_share"],
        estimates=[pd.DataFrame({"country": "CHN", "year": [2019, 2020], "value": [100, 97]})],
        releases={"Last year’s": earlier.assign(**{"2018": 0.9 * earlier["2018"]})},
    )


@cache
def world():
    """The world as one series, with a budget that is soon spent and one that lasts."""
    fossil = 300 * growing(["co2"]).rename_axis("year")
    table = fossil.assign(country="World", net=fossil["co2"] / 1000 - 1, land=4.0)
    less = {"less": {"emissions": {"year": 2024, "level": 0}}}
    tables = run(table, data={"units": {"co2": "Mt CO2"}}, carbon_budget=BUDGET, scenarios=less)
    return tables | stored(warming_tables(tables["scenarios/budgets"]))


def warming_tables(budgets):
    """Members that warm in straight lines, so that none reaches 2 °C."""
    years = np.arange(1850, 2066)
    lines = pd.DataFrame(np.outer(np.linspace(0.8, 1.2, 41), (years - 1850) / 125), columns=years)
    members = {"baseline": lines, "less": 0.99 * lines}
    notes = [(topic, f"A note on the {topic}.") for topic in ("headline", "budgets", "source")]
    return {
        "warming": yearly_table(members, 2055),
        "warming_levels": levels_table(members, [1.5, 2], budgets),
        "warming_observed": lines.loc[0, :2019].rename_axis("period").reset_index(name="value"),
        "warming_notes": pd.DataFrame(notes, columns=["topic", "note"]),
    }


@cache
def what_ifs():
    """Three countries with methane, whose data ends sooner, two scenarios and a projection."""
    panels = {"co2": growing(CODES), "ch4": growing(CODES, seed=1).loc[:2018] * 10}
    panels["pop"] = growing(CODES, seed=2) * 1e5
    table = pd.DataFrame({name: wide.stack() for name, wide in panels.items()})
    cut = {"country": "POL", "year": 2024, "cut_percent": 10, "base_year": 2018}
    theirs = pd.DataFrame(
        [
            (
                "Agency",
                scenario,
                "POL",
                "Emissions|CO2",
                "Mt CO2/yr",
                year,
                50 * rate ** (year - 2015),
            )
            for scenario, rate in {"Flat": 1, "Steep": 1.15}.items()
            for year in (2015, 2017, 2021, 2024)
        ],
        columns=["Model", "Scenario", "Region", "Variable", "Unit", "year", "value"],
    )
    return run(
        table.rename_axis(["year", "country"]),
        projections=[{"path": theirs, "name": "Agency", "base_year": 2015}],
        data={"units": {"co2": "Mt CO2", "ch4": "kt CH4", "pop": "people"}},
        gases=["ch4"],
        targets=[cut, cut | {"gases": "all"}],
        scenarios={
            "polish_exit": {"emissions": {"country": "POL", "year": 2024, "level": 20}},
            HOSTILE[1]: {},
        },
    )


@cache
def awkward():
    """Hostile names, a sink, a series that runs out, one that is constant, and one with gaps."""
    wide = growing([*HOSTILE, "sink", "spent", "gappy"]).assign(flat=0.3)
    wide["sink"] *= -0.5
    wide["spent"] *= np.linspace(0.2, -0.05, len(wide)).clip(min=0)
    wide["gappy"] /= 1000
    wide.loc[[2003, 2005], "gappy"] = None
    targets = [
        {"name": "<u>mine</u>", "country": HOSTILE[0], "year": 2035, "level": 150},
        {"country": "<pair>/1", "year": 2024, "cut_percent": 100, "base_year": 1990},
        {"years": [2016, 2024], "budget": 1},
        {"country": "=1+1", "year": 2010, "level": 1e6},
    ]
    return tables_of(wide, "<i>t</i>", groups={"<pair>/1": HOSTILE[:2]}, targets=targets)
