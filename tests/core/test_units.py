"""What a unit means, and how it converts. Expected sizes are from the units' definitions."""

import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from co2cast.core.errors import InputError
from co2cast.core.unit_parsing import parse_unit
from co2cast.core.units import GT_CO2, GWP_NAMES, MT_CO2, MT_CO2E, TWH, UNKNOWN, Unit
from co2cast.data.read.units import carbon_warning, stated_unit
from co2cast.data.study import units_of

POUND, TOE = 0.45359237e-3, 41.868e9 / 3.6e15
MASSES = {
    1e-3: "kg|kgCO2e|Kilograms",
    POUND: "lbs|lb CO2|pounds",
    2000 * POUND: "short tons|tons (short)",
    1: "t|T|TONNES|metric tons (t) CO2e|Mg CO2|t, equity share|t (100% basis)|CO2e tonnes"
    "|tCO2e (Scope 1/2)|t CO2e as per GHG Protocol|tCO2-e|teqCO2|tonnes per calendar month",
    1e3: "kt|KT|THS_T|Gg CO2eq|kt CO2 equivalent|thousand T_CO2E|'000 tonnes|tonnes ('000)|10³ t"
    "|1,000 t|CO2 * gigagram / a|kilotons|kt (thousand tonnes)|Tonnes, thousands|thousand MT",
    1e6: "Mt|MMTCO2e|MMmt CO2|MtCO₂e/yr|Tg C|MIO_T|Mio. t|Mton CO2eq|10^6 t|Mtpa|m tonnes"
    "|million tonnes carbon dioxide equivalent (MtCO2e)|Mt CO2 (incl. share of aviation)"
    "|Mt CO2, 1.5°C pathway|Million Metric Tons of Carbon Dioxide",
    1e9: "Gt C / yr|GT CO2|PgC yr⁻¹|billion tonnes|gigatonnes",
}
ENERGIES = {
    1: "TWh|twh|terawatt-hours|billion kWh|thousand GWh",
    1e-3: "Million kilowatthours",
    1 / 3600: "TJ|Terajoule",
    1e6 / 3600: "EJ/yr|Exajoules",
    1e6 * TOE: "Mtoe|MTOE|million tonnes of oil equivalent",
    1e3 * TOE: "ktoe|KTOE",
    0.7e6 * TOE: "Mtce",
    1055.05585262 / 3.6: "Quadrillion Btu|quads",
}
PEOPLE = {
    1: "people|Persons|PS|Number",
    1e3: "1000 persons|thousands|THS_PER|1000 No|Persons, Thousands|in thousands|000s",
    1e6: "million people|Millions|m people",
}
MONEY = {
    1: "constant 2015 US$|international-$ in 2011 prices|SEK",
    1e6: "million 2010 US$|CLV10_MEUR|£m|M€",
    1e9: "billion US$2010/yr|$bn|billion U.S. dollars|USD billions",
}


def spelt(table):
    return [(text, size) for size, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("table", "kind"),
    [(MASSES, "is_mass"), (ENERGIES, "is_energy"), (PEOPLE, "is_population"), (MONEY, "is_money")],
)
def test_amounts_have_their_sizes(table, kind):
    units = {text: parse_unit(text) for text, _ in spelt(table)}
    assert [
        text for text, unit in units.items() if not (getattr(unit, kind) and unit.adds_up)
    ] == []
    assert {text: unit.factor for text, unit in units.items()} == pytest.approx(dict(spelt(table)))


@pytest.mark.parametrize(
    "text", ["MT", "MTCO2e", "mt", "tons", "million tons", "lakh tonnes", "kt (thousands)"]
)
def test_a_mass_in_doubt_adds_up_and_does_not_convert(text):
    unit = parse_unit(text)
    assert (unit.is_mass, unit.adds_up, unit.factor, unit.to(unit)) == (True, True, None, 1)
    with pytest.raises(InputError, match="does not convert to 'Mt CO2e'"):
        unit.to(MT_CO2E)


RATIOS = (
    "ppm|%|annual %|% a year|Percent change|tCO2/inhabitant|t/person|kg per 2015 US$|gCO2/kWh"
    "|lb/MWh|t CO2/cap|Index 1990=100|tonnes per resident|kg/m2|t CO₂ / Einwohner|°C|degC|g/km"
    "|Mt/million people|t a head|constant 2015 US$ per capita|tCO2e per FTE|tCO2e/$m revenue"
    "|KG_CO2E_PS|T_HAB|US$2010/t CO2|per 1000 people|t CO2/plant|Mt (per capita)|W/m^2|share"
)


@pytest.mark.parametrize("text", RATIOS.split("|"))
def test_a_ratio_does_not_add_up(text):
    unit = parse_unit(text, "co2")
    assert unit.adds_up is False
    assert not any([unit.is_mass, unit.is_money, unit.is_population, unit.is_emissions])


@pytest.mark.parametrize(
    "name",
    [
        *("co2_pc", "CO2PC", "co2PerCapita", "EN.ATM.CO2E.PC", "CO2 per capita (t)", "co2 (ppm)"),
        *("coal_share", "coal %", "carbon intensity", "co2_growth_prct", "tCO2/inhabitant"),
        *("co2_including_luc_per_capita", "CO2 including land use as share of the world"),
    ],
)
def test_a_name_may_state_a_ratio(name):
    assert parse_unit("", name).adds_up is False


@pytest.mark.parametrize(
    "name",
    [
        *("co2", "oil/gas", "CO2 per sector", "EN.GHG.CO2.MT.CE.AR5", "corporate emissions"),
        *("Emissions excluding land use, with 100% of bunkers", "co2_including_luc", "population"),
    ],
)
def test_other_names_leave_the_unit_open(name):
    assert parse_unit("", name).adds_up is None
    assert parse_unit("Mt", name).factor == 1e6


def test_a_stated_unit_wins_over_a_name_unless_that_divides_it():
    assert parse_unit("Mt", "coal_share").is_mass
    assert parse_unit("Mt CO2e", "methane").gas == "CO2e"
    assert parse_unit("t", "CO2 per capita").to(parse_unit("kg per person")) == 1000
    assert not parse_unit("constant 2015 US$", "gdp", "NY.GDP.PCAP.KD").is_money


def test_a_share_has_a_scale_only_where_one_is_stated():
    units = parse_unit("%"), parse_unit("", "coal %"), parse_unit("fraction")
    assert [unit.fraction for unit in units] == [0.01, 0.01, 1]
    assert (parse_unit("", "coal_share").is_share, parse_unit("", "coal_share").fraction) == (
        True,
        None,
    )


@pytest.mark.parametrize(
    ("labels", "nominal", "local"),
    [
        (("current US$",), True, False),
        (("", "gdp", "NY.GDP.MKTP.CD"), True, False),
        (("", "gdp", "NY.GDP.MKTP.KN"), False, True),
        (("CP_MNAC",), True, True),
        (("Billions", "Gross domestic product, current prices"), True, False),
        (("", "gdp_nominal"), True, False),
        (("billion US$2010", "GDP, current policies"), False, False),
    ],
)
def test_money_says_its_prices(labels, nominal, local):
    unit = parse_unit(*labels)
    assert (unit.is_money, unit.is_nominal, unit.is_local_currency) == (True, nominal, local)


@pytest.mark.parametrize(
    ("text", "per", "summed"),
    [
        ("t/mth", "month", "t"),
        ("tonnes per calendar month", "month", "tonnes"),
        ("Mt a month", "month", "Mt"),
        ("t (per quarter)", "quarter", "t"),
        ("Mt CO2/a", "year", "Mt CO2"),
        ("Mt, annual rate", "year", "Mt"),
        ("GtC yr-1", "year", "GtC"),
        ("MtCO2 per day", "day", "MtCO2"),
        ("kt, daily average", "day", "kt"),
        ("Mt CO2", None, "Mt CO2"),
    ],
)
def test_a_rate_in_time_adds_up(text, per, summed):
    unit = parse_unit(text)
    assert (unit.per, unit.adds_up) == (per, True)
    assert unit.without_rate() == parse_unit(summed)


@pytest.mark.parametrize(
    ("labels", "gas", "emissions"),
    [
        (("Mt",), "", False),
        (("Mt", "co2"), "CO2", True),
        (("Mt", "methane"), "CH4", True),
        (("kt", "co2", "Nitrous oxide emissions"), "N2O", True),
        (("kt", "co2", "EN.ATM.CO2E.KT"), "CO2", True),
        (("Mt", "Non-CO2 greenhouse gases"), "CO2e", True),
        (("Mt", "CO2 from methane flaring"), "CO2", True),
        (("", "EN.GHG.ALL.MT.CE.AR5"), "CO2e", True),
        (("CO2 * gigagram / yr", "KYOTOGHG (AR6GWP100)"), "CO2e", True),
        (("kt HFC-134a",), "HFC134a", True),
        (("Mt SO2",), "SO2", False),
        (("kt nox",), "NOx", False),
        (("Mt", "cumulative_co2"), "CO2", False),
        (("Mt CO2", "Carbon captured"), "CO2", False),
        (("kt", "Sulphur emissions"), "", False),
    ],
)
def test_the_gas_comes_from_the_unit_or_a_name(labels, gas, emissions):
    unit = parse_unit(*labels)
    assert (unit.gas, unit.is_emissions) == (gas, emissions)


@pytest.mark.parametrize("text", ["Gt C / yr", "Tg C", "MtC/year", "MMTCE", "tonnes of carbon"])
def test_carbon_is_not_co2(text):
    unit = parse_unit(text, "co2")
    assert unit.to(MT_CO2) == pytest.approx(3.664 * unit.factor / 1e6)
    assert carbon_warning(text)
    assert not carbon_warning("tonnes of carbon dioxide")


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("Mt CH4", "Mt CO2e", 28),
        ("kt N2O/yr", "Mt CO2e", 0.265),
        ("Mt CH4", "Mt CO2e (AR4)", 25),
        ("Mt CO2", "kt CO2e", 1000),
        ("kt", "Mt CH4", 0.001),
        ("t/month", "t/yr", 12),
        ("lb/MWh", "gCO2/kWh", 0.45359237),
        ("million tons", "thousand tons", 1000),
        ("billion USD 2015", "constant 2015 US$", 1e9),
    ],
)
def test_conversions(source, target, factor):
    assert parse_unit(source).to(parse_unit(target)) == pytest.approx(factor)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Mtoe", "Mt"),
        ("t per person", "Mt"),
        ("Mt CH4", "Mt CO2"),
        ("Mt CH4", "Mt"),
        ("Mt CO2e", "Mt CO2"),
        ("Mt CO2e (AR4)", "Mt CO2e (AR6)"),
        ("t HFCs", "t CO2e"),
        ("Mt SO2", "Mt CO2e"),
        ("t/month", "t"),
        ("$", "€"),
        ("2010 US$", "2015 US$"),
        ("widgets", "Mt"),
    ],
)
def test_what_does_not_convert_is_refused_by_both_names(source, target):
    with pytest.raises(InputError) as error:
        parse_unit(source).to(parse_unit(target))
    assert f"'{source}' does not convert to '{target}'" in str(error.value)


def test_methane_with_no_unit_is_not_taken_for_co2e():
    with pytest.raises(InputError, match="no unit"):
        parse_unit("", "ch4").to(parse_unit("", "ghg"))


@pytest.mark.parametrize("gwp", GWP_NAMES)
@pytest.mark.slow
def test_potentials_are_those_of_openscm_units(gwp):
    from openscm_units import unit_registry

    for gas in ("CH4", "N2O", "SF6", "HFC134a"):
        unit, expected = parse_unit(f"kt {gas}"), unit_registry(f"kt {gas}").to("Mt CO2", gwp)
        assert unit.needs_gwp(MT_CO2E)
        assert unit.to(MT_CO2E, gwp) == pytest.approx(expected.magnitude)


CONVERTIBLE = st.sampled_from(
    [
        f"{count}{mass} {gas}{rate}"
        for count in ("", "thousand ", "1000 ", "million ")
        for mass in ("g", "kg", "tonnes", "Gg", "Mt", "lbs", "short tons")
        for gas in ("CO2", "C", "of carbon dioxide")
        for rate in ("/yr", " per month", " a day")
    ]
).map(parse_unit)


@given(CONVERTIBLE, CONVERTIBLE, CONVERTIBLE)
def test_restating_by_way_of_another_unit_changes_nothing(first, second, third):
    assert first.to(second) * second.to(first) == pytest.approx(1)
    assert first.to(second) * second.to(third) == pytest.approx(first.to(third), rel=1e-12, abs=0)


WORDS = [
    *RATIOS.split("|"),
    *(text for text, _ in spelt(MASSES | MONEY)),
    *"/()*,^-0",
    "per",
    "nan",
]
TEXTS = st.text(max_size=12) | st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_text_parses_and_is_stored_whole(text, name):
    unit = parse_unit(text, name)
    assert Unit.load(text, unit.dump()) == unit


def test_the_constants_are_what_their_texts_mean():
    constants = [UNKNOWN, MT_CO2, GT_CO2, MT_CO2E, TWH]
    assert [parse_unit(unit.text) for unit in constants] == constants


def test_a_table_without_parsed_units_has_unknown_ones():
    table = pd.DataFrame({"unit": ["Mt CO2"]}, ["co2"])
    assert units_of(table) == {"co2": Unit("Mt CO2")}
    assert units_of(table.assign(quantity=MT_CO2.dump())) == {"co2": MT_CO2}


def test_the_usual_units_load_no_slow_library():
    code = (
        "import sys, co2cast.printing; from co2cast.core.unit_parsing import parse_unit as p;"
        "[p(text, 'co2') for text in ('', '%', 'thousand people', 'million 2010 US$')];"
        "p('kt CH4').to(p('Mt CO2e/yr')); print({'pint', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("line", "unit"),
    [
        ("Values in the table below are in MtCO2e/year, using AR4", "MtCO2e/year"),
        ("Table 1 (million metric tons carbon dioxide)", "million metric tons carbon dioxide"),
        ("By gas, million tonnes CO2 equivalent (MtCO2e), UK", "million tonnes CO2 equivalent"),
        ("Unit: 1,000 tonnes", "1,000 tonnes"),
        ("Mt CO2", "Mt CO2"),
        ("PG and E plants, table (g)", ""),
    ],
)
def test_a_title_may_state_the_unit(line, unit):
    assert stated_unit(line) == unit


@pytest.mark.parametrize("text", ["CH4", "HFCs", "sources less sinks", "points", "n/a"])
def test_a_remark_is_no_unit(text):
    assert not parse_unit(text).known
