"""What codes, units and odd values are taken for."""

from datetime import date

import numpy as np
import pytest

from co2cast.core.errors import InputError


def places(clean, header, rows):
    table = f"{header},year,co2\n" + "".join(f"{row},2000,1\n" for row in rows.split("|"))
    found = clean(table).countries
    return " ".join(found["country"] + np.where(found["aggregate"], "*", ""))


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        (
            "State,Code",
            "Alabama,AL|California,CA|Delaware,DE|Georgia,GA|Texas,TX",
            "AL CA DE GA TX",
        ),
        ("Code,Name", "AL,Alabama|CA,California|DE,Delaware|GA,Georgia", "AL CA DE GA"),
        ("Entity,Code", "Georgia,GA|Maine,ME|Total,", "GA ME Total*"),
        ("code", "AL|CA|DE|GA|NY|TX", "AL CA DE GA NY TX"),
        ("code", "AL|CA|DE|EU27", "ALB CAN DEU EU27*"),
        ("plant,code", "Canning,CAN|Marl,MAR|Ypres,YPR", "Canning Marl YPR"),
        ("Land,Code", "Deutschland,DE|Frankreich,FR|Österreich,AT", "AUT DEU FRA"),
        ("country,code", "Austria,AU|Germany,GM|France,FR", "AUT DEU FRA"),  # FIPS
        ("country,code", "Austria,AUS|Chad,TCD|Peru,PER", "AUT PER TCD"),
        ("country,code", "France and Monaco,FRA|Congo,COD|Oil fires,", "COD FRA Oil fires*"),
        ("country,code", "Chad,TD|Peru,PE|South America,SA", "PER SA* TCD"),
        ("country code,country", "112,United Kingdom|134,Germany|156,Canada", "CAN DEU GBR"),  # IMF
        (
            "country code,country",
            "4,Afghanistan|583,FS Micronesia|954,Micronesia",
            "AFG FSM Micronesia (954)*",
        ),
        (
            "country,iso3",
            "Chad,TCD|International Shipping,SEA|Global,|Kosovo,KSV",
            "TCD WLD* XIS* XKX",
        ),
        (
            "country",
            "Chad|Bunkers|International aviation|Other Africa",
            "Other Africa* TCD XIA* XIT*",
        ),
        ("sector", "Power|International aviation|Other", "International aviation Other Power"),
    ],
)
def test_codes_are_countries_only_if_the_names_agree(clean, header, rows, expected):
    assert places(clean, header, rows) == expected


def test_rows_without_a_unit_among_rows_with_one_are_named(clean):
    table = "country,year,co2,unit\nCHN,2000,3,Mt\nIND,2000,1000,\nIND,2001,1100,\nIND,2002,,\n"
    with pytest.raises(InputError, match=r"row 3, 4 has no unit.*other rows have 'Mt'"):
        clean(table)
    apart = "indicator,year,value,unit\nco2,2000,3,Mt\nindex,2000,100,\n"
    assert list(clean(apart).variables["unit"]) == ["Mt", ""]


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        ("million metric tons of energy-related carbon dioxide", "Mt CO2"),
        ("All values in million tonnes of carbon per year. Multiply by 4 or so", "Mt carbon"),
        ("Emissions, in kt", "kt"),
        ("Mt Isa mine", ""),
        ("We emit tonnes of it", ""),
    ],
)
def test_a_unit_is_found_under_the_title(clean, title, unit):
    about = clean(f'Table 1\n"{title}"\nstate,2000,2001\nOhio,1,2\n').variables.iloc[0]
    assert about["unit"] == unit
    assert ("not CO2" in about["note"]) == (unit == "Mt carbon")


def series(*values):
    return "year,co2\n" + "".join(f"{2000 + k},{value}\n" for k, value in enumerate(values))


def test_a_fill_value_is_a_gap_unless_the_series_goes_as_low(clean):
    cleaned = clean(series(5, -9999, -0.5, -999.99))
    assert list(cleaned.clean["co2"]) == [5, -0.5]
    assert "gaps: 2 cells of -9999, -999.99" in " ".join(cleaned.notes)
    assert list(clean(series(-950, -999, 20)).clean["co2"]) == [-950, -999, 20]


@pytest.mark.parametrize(
    ("values", "year"),
    [
        ((5, 5.2, 5300, 5100), 2002),
        ((5000, 5200, 5300, 5.1), 2003),
        ((5, 5.2e6, 5.3, 5.1), 2001),
        ((-5, -6, "", -6100), 2003),
        ((1, 0.001, 0.03, 4, 5), None),
        ((5, 5.2, 0, 5.1, 60), None),
        ((3, 4, 0.004, -4, -3), None),
    ],
)
def test_a_jump_of_a_thousand_times_is_told(clean, values, year):
    cleaned = clean(series(*values))
    note = cleaned.variables.loc[0, "note"]
    assert (f"thousand times or more in {year}" in note) if year else not note
    assert cleaned.notes == ([f"co2: {note}"] if year else [])


@pytest.mark.parametrize(("response", "told"), [("coal", True), (None, True), ("co2", False)])
def test_a_jump_in_one_series_of_many_is_told_only_of_the_response(clean, response, told):
    rows = [f"Site {k},{year},1,1\n" for k in range(30) for year in (2000, 2001)]
    table = "site,year,co2,coal\n" + "".join(rows) + "Site 0,2002,1,1000\n"
    assert ("for Site 0 in 2002" in clean(table, response=response).variables["note"][1]) == told


def test_places_are_named_as_in_the_responses_file(clean):
    files = 'country,year,pop\n"Iran, Islamic Rep.",2000,1\n', "country,year,co2\nIran,2000,1\n"
    assert list(clean(*files, response="co2").countries["name"]) == ["Iran"]


@pytest.mark.parametrize("unit", ["Mt CO2", "MT CO2", "thousand tonnes CO2e"])
@pytest.mark.parametrize(
    "table",
    [
        "{},2001,2002|Kenya,5,6|Peru,7,8",
        "2002,2001,{}|6,5,Kenya|8,7,Peru",
        "{},Kenya,Peru|2001,5,7|2002,6,8",
        "Peru,Kenya,{}|7,5,2001|8,6,2002",
        "EMISSIONS IN {}|country,2001,2002|Kenya,5,6|Peru,7,8",
        "year,{}|2001,5|2002,6",
        "year,Emissions {},Staff|2001,5,1|2002,6,1",
    ],
)
def test_a_unit_is_found_in_either_corner_a_title_or_a_header(clean, table, unit):
    assert clean(table.format(unit).replace("|", "\n")).variables["unit"].iloc[0] == unit


@pytest.mark.parametrize(
    "table",
    [
        "Emissions in MT|country,2001,2002|Kenya,5,6",  # Montana
        "year,Price per t CO2|2001,5|2002,6",
        "year,Cost in EUR per tonne CO2|2001,5|2002,6",
        "year,Plant GT|2001,5|2002,6",
        ",2001,2002,Change (%)|Kenya,5,6,20",
    ],
)
def test_what_only_looks_like_a_mass_is_no_unit(clean, table):
    assert clean(table.replace("|", "\n")).variables["unit"].iloc[0] == ""


def test_a_response_in_years_to_come_is_not_taken_for_data(clean):
    now = date.today().year
    table = "year,co2,pop\n" + "".join(f"{now + k},5,7\n" for k in range(-3, 4))
    with pytest.raises(InputError, match=f"up to {now + 3}.*`last_year`"):
        clean(table, response="co2")
    assert len(clean(table, response="co2", last_year=now - 1).clean) == 3
    assert len(clean(table, response="co2", keep_estimates=True).clean) == 7
    projected = f"year,co2,pop\n{now - 1},5,7\n{now},,7\n{now + 1},,8\n"
    assert clean(projected, response="co2").clean["pop"].count() == 3
