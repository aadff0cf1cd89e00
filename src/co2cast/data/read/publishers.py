"""What publishers' tables mean but do not say. A table is known by its content alone.

The tests read real downloads of the Global Carbon Budget (flat releases, national workbook, land
use and estimates), EDGAR's booklet, Our World in Data's charts, the World Bank, the EIA (monthly,
states and outlooks), the UN's `popprojMed.txt`, FAOSTAT's population, the IEA's outlook, the
Climate Action Tracker, RCMIP and the UK's inventory.

The other kinds have made-up files in the tests. EDGAR's versions 4.3.2, 5 and 7, Climate Watch, the
UNFCCC, Eurostat's TSV, Carbon Monitor's cities, NOAA's text and daily files and the UN's CSV of
2019 were also checked once on excerpts of real files. The rest follow real headers or descriptions:
PRIMAP-hist from version 2.0, Our World in Data's full table, the Energy Institute, Eurostat's other
formats, SDMX-CSV, OECD.Stat, the IMF, Statistics Canada and the IEA's highlights.

- Where only the lines around a table say which gas or sector it holds, they name its series.
- The UNFCCC's notation keys, such as NO and NE, are gaps. Eurostat's flags count as a status.
- EDGAR's joint rows, such as FRA_MCO, take the first country's code. Its version 5 states no unit.
- NOAA dates a week by its first day, which is printed as it stands.
- Carbon Monitor has no row for all sectors. For one country's total, write `where: {country:
  China}` and `columns: {country: sector}`.
- Climate Watch's JSON is not read, and nor are the Energy Institute's sheets that are not countries
  by year.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from co2cast.core.text import fold
from co2cast.data.read.table import Table


@dataclass(frozen=True)
class Publisher:
    """A kind of table. Headers are given as `letters` has them, and patterns ignore letter case."""

    source: str = ""
    has: str = ""
    """Its headers. As `header=pattern`, one of the column's cells must start so."""
    says: str = ""
    """A pattern found in the lines around it, its header or its first row."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Headers by role, where the usual ones would mislead. A `remark` is not data."""
    country: str = ""
    indicator: str = ""
    """The name of numbers that have none."""
    titles: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    """By a pattern for the indicator, or for the sheet if there is none. The first match holds."""
    captions: str = ""
    """A pattern for a header and its value, where the lines around a table say what it is of."""
    marks: str = ""
    """A pattern to take out of the cells of numbers: flags, and its own signs for a gap."""
    early_years: bool = False
    """Whether years may come before 1000."""
    scenarios: bool = False
    """Whether its scenarios are projections, but for the one called historical."""
    edit: Callable[[Table], Table] = lambda table: table

    def prepared(self, table: Table) -> Table:
        """Return the table as edited, with a column for each caption."""
        found = re.findall(f"(?im){self.captions}", "\n".join(table.lines)) if self.captions else []
        table = self.edit(table)
        width = len(table.header)
        for header, value in found:
            table = table.with_column(header, value)
        return replace(table, captions=tuple(range(width, len(table.header))))


def _without_month_13(table: Table) -> Table:
    """The EIA's month 13 is the year's total."""
    months = table.body[column := table.keys.index("yyyymm")]
    if (totals := months.str.match(r"\d{4}13$")).all():
        return table.with_column(column, months.str[:4])
    return table.without(totals, "of month 13, the EIA's yearly totals")


def _unpacked(table: Table) -> Table:
    r"""Eurostat packs its dimensions under `unit,geo\TIME_PERIOD`, and flags as in `7.2 e`."""
    for j, period in enumerate(table.header[1:], 1):
        flags = table.body[j].str.replace(r"^\S* *", "", regex=True)
        table = table.with_column(f"Y{period}F", flags)
    for i, header in enumerate(table.header[0].partition("\\")[0].split(",")):
        table = table.with_column(header, table.body[0].str.split(r"\s*,\s*").str[i].fillna(""))
    return table.with_column(0, "")


def _with_flags(table: Table) -> Table:
    """In Eurostat's sheets, a column of flags follows each period."""
    pairs = pairwise(["", *table.header])
    return replace(table, header=[cell or f"Y{left}F" * bool(left) for left, cell in pairs])


def _projected(table: Table) -> Table:
    """The EIA's outlooks are projections from their year of issue, and FAOSTAT is from 2030."""
    issue = re.search(_OUTLOOK, fold(" ".join(table.lines)))
    return table.with_column("Estimates start after", str(int(issue[1] if issue else 2030) - 1))


def _with_equivalents(table: Table) -> Table:
    """PRIMAP-hist gives a basket of gases the unit of CO2, and names the weights in its entity."""
    units = table.body[j := table.keys.index("unit")]
    baskets = table.body[table.keys.index("entity")].str.contains("GWP")
    return table.with_column(j, units.mask(baskets, units.str.replace("CO2 ", "CO2e ")))


def _with_database(table: Table) -> Table:
    """The World Bank's files name the database but not the Bank."""
    database = table.credit.get("source", "")
    source = database if re.search("(?i)world bank", database) else f"World Bank, {database}"
    return replace(table, credit=table.credit | {"source": source.removesuffix(", ")})


# fmt: off
_OUTLOOK = r"\b(?:ieo|aeo)(20\d\d)"
_BUDGET = Publisher("Global Carbon Project, Global Carbon Budget", units={".*": "Gt CO2"})
_CARBON = r"values in {} tonnes of carbon per year[\s\S]*3\.664"
_EDGAR = Publisher("European Commission, Joint Research Centre, EDGAR", units={
    "fossil_co2_per_capita.*": "t CO2 per person", "fossil_co2_per_gdp.*": "t CO2 per 1,000 US$",
    "ghg_per_capita.*": "t CO2e per person", "ghg_per_gdp.*": "t CO2e per 1,000 US$",
    "fossil_co2.*": "Mt CO2", "ghg_.*|lulucf.*": "Mt CO2e"})
_EUROSTAT = Publisher("Eurostat", marks=r"\s+[a-z@]{1,4}$")
_ENERGY_INSTITUTE = "Energy Institute, Statistical Review of World Energy"
_UN, _EIA = "United Nations, World Population Prospects", "US Energy Information Administration"
_MONITOR = Publisher("Carbon Monitor", roles={"remark": "timestamp", "value": "mtco2perday"},
    units={"value|mtco2 per day": "Mt CO2"})
_NOAA = Publisher("NOAA Global Monitoring Laboratory", roles={"remark": "decimal(date)?"},
    units={"(?!ndays).+": "ppm"}, marks=r"^-(1|0\.99|9+\.9+)$")
_NOAA_MEANS = r"noaa (gml|esrl)(?=[\s\S]*\b{}\b)[\s\S]*\nyear, .*\b(average|mean|trend|ann inc)\b"

PUBLISHERS = [
    Publisher("Global Carbon Project, fossil CO2 emissions dataset (Andrew and Peters)",
        "iso31661alpha3 total coal oil gas cement flaring percapita",  # not the file per head
        titles={"total": "Fossil CO2 emissions", "per capita": "Fossil CO2 emissions per person"},
        units={"per capita": "t CO2 per person", ".*": "Mt CO2"}),
    replace(_BUDGET, has="year luc lucupper luclower emissions totalemissions", country="World",
        titles={"luc": "CO2 from land-use change", "emissions": "Fossil CO2, net of carbonation"}),
    replace(_BUDGET, has="year allothers|restofworld", says=r", india, china, eu27, usa$"),
    *(replace(_BUDGET, says=_CARBON.format(size),
        units={".*per.capita.*": "t carbon per person", ".*": unit})
        for size, unit in [("million", "Mt carbon"), ("billion", "Gt carbon")]),
    replace(_EDGAR, has="edgarcountrycode"),
    replace(_EDGAR, says="^reference: european commission.*edgar", units={}),
    replace(_EDGAR, has="substance macroregion", roles={"name": "macroregion"}),
    Publisher("PRIMAP-hist (Gütschow and others)", "scenario(primaphist)?=HIST entity unit",
        roles={"code": "areaiso3 country", "dimension": "entity", "remark": "provenance"},
        edit=_with_equivalents),
    Publisher("Climate Watch", says=r"^data for, location:|(data )?source, sector, gas\b",
        captions=r"\. (sectors/subsectors|gases): ([^.\n]+)", marks="^false$"),
    Publisher("UNFCCC", says=r"last inventory year|^(party|year)\b.*, base year",
        captions="^(time series) - (.+), in ", marks=r"^((no|ne|na|ie|c),? ?)+$"),
    replace(_EUROSTAT, says=r"^(\w+,)+\w+\\time", edit=_unpacked),
    replace(_EUROSTAT, has="geo timeperiod obsvalue"),
    replace(_EUROSTAT, says=r"^geo \((labels|codes)\)", roles={"name": "time"}, edit=_with_flags,
        captions=r"^(?!time\b)((?:[^,:(\n]|\(.*?\))+), (.+)(?=\n[\s\S]*^time, )"),
    Publisher(_ENERGY_INSTITUTE, "subregion opec oecd cis", units={
        "methane.*_mtco2": "Mt CO2e", ".*_mtco2": "Mt CO2", "co2_combust_per_ej": "Mt CO2 per EJ",
        "primary_[eg]j_pc": "GJ per person", "co2_combust_pc": "t CO2 per person",
        "(?!.*_per_).*_ej": "EJ", ".*_twh": "TWh", ".*_mt": "Mt", "pop": "million people"},
        roles={"remark": "subregion opec eu oecd cis"}),
    Publisher(_ENERGY_INSTITUTE, says="growth rate per annum", marks=r"^[\^♦†w]$"),
    Publisher("Carbon Monitor Cities", says="^city, country, date, sector, value",
        roles={"series": "city", "remark": "country timestamp"}),
    replace(_MONITOR, has="date sector=Ground.Transport|Domestic.Aviation"),
    replace(_MONITOR, says=r"^country, date, sector, (value, timestamp|mtco2 per day)"),
    *(replace(_NOAA, says=_NOAA_MEANS.format(x), units={"(?!ndays).+": x}) for x in ("ppb", "ppt")),
    replace(_NOAA, says=_NOAA_MEANS.format("")),
    replace(_NOAA, has="year month average ndays"),
    Publisher(_UN, says=r"^country_code, (country|name), .*\n900, world, [2-9]\d{6}\b",
        indicator="Population", units={".*": "thousand people"}),
    Publisher(_UN, "variant locid|parentcode",
        units={"pop(male|female|total)|tpopulation.*": "thousand people"},
        roles={"remark": "index sortorder loctype.* type (parent|var)id midperiod agegrps.*"}),
    Publisher("FAO, FAOSTAT", "element item domain|(area|item|element)code",
        roles={"dimension": "item"}, edit=_projected),
    # The IMF's API gives the numbers in full, and as `SCALE` only how to print them.
    Publisher("IMF", r"obsvalue country scale=\d\d?$",
        edit=lambda table: table.with_column(table.column("scale"), "")),
    Publisher(_EIA, says=_OUTLOOK, roles={"remark": "fullname apikey"}, edit=_projected),
    Publisher(f"{_EIA}, Monthly Energy Review", "msn yyyymm", roles={"remark": "columnorder"},
        country="USA", edit=_without_month_13),
    Publisher("IEA", "publication=World.Energy scenario flow", scenarios=True),
    Publisher("Climate Action Tracker", "scenario", "climate action tracker", scenarios=True),
    Publisher(has="model scenario variable", roles={"dimension": "model"}, scenarios=True),
    Publisher(has="scenario=(?i)historic", scenarios=True),
    Publisher("Our World in Data", says="^entity, code, ", early_years=True, units={
        r"annual co2 emissions( from [\w -]+| including land-use change)?": "t",
        r"population( \(historical.*\))?": "people"}),
    Publisher("Our World in Data", "isocode country year co2 co2percapita", units={
        "share_.*|.*_prct|.*_share": "%", "temperature_change.*": "°C", "population": "people",
        "energy_per_capita": "kWh per person", r"\w*co2\w*_per_capita": "t CO2 per person",
        "(ghg|methane|nitrous).*_per_capita": "t CO2e per person", "gdp": "2011 international $",
        r"\w*co2\w*_per_gdp": "kg CO2 per $", r"\w*co2\w*_per_unit_energy": "kg CO2 per kWh",
        r"(?!.*_per_)\w*co2\w*": "Mt CO2", "methane|nitrous_oxide|total_ghg.*": "Mt CO2e",
        "primary_energy_consumption": "TWh"}),
    Publisher(has=r"(indicator|series)code=[A-Z]{2}\.[A-Z0-9]+\.[A-Z0-9.]+$", edit=_with_database),
]
# fmt: on
# Indicators that have one unit, whoever passes them on.
KNOWN_UNITS = {r"sp\.pop\.totl(\.(fe|ma)\.in)?|sp\.(urb|rur)\.totl|population, total": "people"}
# The headers that NOAA's daily and text files lack, as its other files have them.
HEADERLESS = {
    "de-season #days": "year,month,decimal,average,deseasonalized,ndays,sdev,unc",
    "average interpolated trend #days": "year,month,decimal,average,interpolated,trend,ndays",
    "start of week co2": "year,month,day,decimal,average,ndays,1 year ago,10 years ago,"
    "increase since 1800",
    r"noaa (gml|esrl)[\s\S]*\n\d{4}, \d+, \d+, \d{4}\.": "year,month,day,decimal,average",
}


def find_publisher(table: Table) -> Publisher:
    """Return the first publisher whose signs the table has, or one that adds nothing."""
    text = "\n".join(map(fold, table.lines))

    def has(sign: str) -> bool:
        header, _, start = sign.partition("=")
        found = [j for j, key in enumerate(table.keys) if re.fullmatch(header, key)]
        return any(not start or any(re.match(start, x) for x in table.cells(j)) for j in found)

    for publisher in PUBLISHERS:
        if re.search(publisher.says, text, re.MULTILINE) and all(map(has, publisher.has.split())):
            return publisher
    return Publisher()


def look_up(patterns: Mapping[str, str], *names: str) -> str:
    """Return the text under the first pattern that a whole name matches, or nothing."""
    found = (patterns[x] for name in names for x in patterns if re.fullmatch(x, fold(name)))
    return next(found, "")
